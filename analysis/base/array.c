#include "analysis/base/array.h"

#include <string.h>

void *array_grow(void *items, uint32_t *capacity, uint32_t needed, size_t size) {
    uint64_t roomy = (uint64_t)*capacity + *capacity / 2 + 8;
    *capacity = roomy > needed && roomy <= UINT32_MAX ? (uint32_t)roomy : needed;
    return memory_resize(items, *capacity, size);
}

void *array_zero_extend(void *items, uint32_t *count, uint32_t *capacity, uint32_t needed,
                        size_t size) {
    if (needed <= *count)
        return items;
    if (needed > *capacity)
        items = array_grow(items, capacity, needed, size);
    memset((char *)items + *count * size, 0, (needed - *count) * size);
    *count = needed;
    return items;
}

static int ascending(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void array_sort_unique(U32Array *array) {
    if (array->count < 2)
        return;
    uint32_t sorted = 1;
    while (sorted < array->count && array->items[sorted - 1] <= array->items[sorted])
        sorted++;
    if (sorted < array->count)
        qsort(array->items, array->count, sizeof *array->items, ascending);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < array->count; i++)
        if (array->items[i] != array->items[kept - 1])
            array->items[kept++] = array->items[i];
    array->count = kept;
}

void *array_widen_gap(void *items, size_t size, uint32_t *gap_end, uint32_t *capacity,
                      uint32_t extra) {
    uint32_t added = extra + (*capacity + extra) / 8 + 16;
    char *grown = memory_resize(items, (size_t)*capacity + added, size);
    memmove(grown + ((size_t)*gap_end + added) * size, grown + *gap_end * size,
            (*capacity - *gap_end) * size);
    *gap_end += added;
    *capacity += added;
    return grown;
}
