#include "analysis/base/pool.h"

/* Large sizes are rounded up to a power of two, so that a growing range leaves few spares. */
static unsigned class_of(uint32_t *size) {
    if (*size <= POOL_EXACT_SIZES)
        return *size;
    unsigned class = POOL_EXACT_SIZES;
    uint32_t rounded = POOL_EXACT_SIZES;
    for (; rounded < *size; rounded *= 2)
        class += 1;
    *size = rounded;
    return class;
}

uint32_t pool_take(Pool *pool, uint32_t size, uint32_t *count) {
    U32Array *spare = &pool->spare[class_of(&size)];
    if (spare->count)
        return spare->items[--spare->count];
    *count += size;
    return *count - size;
}

void pool_give(Pool *pool, uint32_t start, uint32_t size) {
    if (size)
        array_push(&pool->spare[class_of(&size)], start);
}

void pool_free(Pool *pool) {
    for (unsigned class = 0; class < POOL_CLASSES; class += 1)
        array_free(&pool->spare[class]);
}
