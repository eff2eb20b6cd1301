/* The one way to the heap. Running out of memory ends the process, so no caller checks. */
#pragma once
#include <stddef.h>

/* Like realloc, for `count` items of `size` bytes. Release with free. */
void *memory_resize(void *block, size_t count, size_t size);
void *memory_zeroed(size_t count, size_t size);

#define COUNT_OF(table) (sizeof(table) / sizeof *(table))
