#include "server/host/heap.h"

#include <stdlib.h>

#if defined(__GLIBC__) && defined(__linux__)

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RESERVE = 64 << 20, LARGEST_IN_HEAP = 32 << 20, LARGE_PAGE = 2 << 20 };

void heap_prefer_speed(void) {
    (void)mallopt(M_TOP_PAD, RESERVE);
    (void)mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    char *start = sbrk(0);
    start += -(uintptr_t)start % LARGE_PAGE;
    /* This makes the heap take the reserve, which costs nothing until it is touched. */
    void *volatile block = malloc(LARGE_PAGE);
    char *end = sbrk(0);
    if (end > start)
        (void)madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
    free(block);
}

#else

void heap_prefer_speed(void) {
}

#endif
