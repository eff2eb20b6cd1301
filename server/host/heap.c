#include "server/host/heap.h"

#include <stdlib.h>

#if defined(__GLIBC__) && defined(__linux__)

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RESERVE = 64 << 20, LARGEST_IN_HEAP = 32 << 20, LARGE_PAGE = 2 << 20 };
/* More than malloc has at hand at first, and room for its notes on both sides of that. */
enum { FIRST_BLOCK = 160 << 10, FIRST_BLOCK_ROOM = FIRST_BLOCK + (4 << 10) };

void heap_prefer_speed(void) {
    (void)mallopt(M_TOP_PAD, RESERVE);
    (void)mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    char *start = (char *)sbrk(0) + FIRST_BLOCK_ROOM;
    start += -(uintptr_t)start % LARGE_PAGE;
    /* The block makes the heap take the reserve, which costs nothing until it is touched. It goes
     * just below the first large page, since a page that is touched before the advice stays small.
     */
    if (brk(start - FIRST_BLOCK_ROOM))
        return;
    void *volatile block = malloc(FIRST_BLOCK);
    char *end = sbrk(0);
    if (end > start)
        (void)madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
    free(block);
}

#else

void heap_prefer_speed(void) {
}

#endif
