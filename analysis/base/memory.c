#include "analysis/base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void *required(void *block) {
    if (!block) {
        (void)fputs("spirv-analyzer: out of memory\n", stderr);
        _Exit(2);
    }
    return block;
}

void *memory_resize(void *block, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size)
        return required(NULL);
    size_t bytes = count * size;
    return required(realloc(block, bytes ? bytes : 1));
}

void *memory_zeroed(size_t count, size_t size) {
    return required(calloc(count ? count : 1, size ? size : 1));
}
