/* Hands out ranges of an array that the caller owns, and reuses those given back. */
#pragma once
#include "analysis/base/array.h"

enum { POOL_EXACT_SIZES = 32, POOL_CLASSES = POOL_EXACT_SIZES + 28 };

/* A zeroed Pool is empty. */
typedef struct Pool {
    U32Array spare[POOL_CLASSES];
} Pool;

/* The start of `size` items: a spare range, or a new one at `*count`, which then grows. */
uint32_t pool_take(Pool *pool, uint32_t size, uint32_t *count);
void pool_give(Pool *pool, uint32_t start, uint32_t size);
void pool_free(Pool *pool);
