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

static void insertion_sort(uint32_t *items, uint32_t count) {
    for (uint32_t next = 1; next < count; next++) {
        uint32_t item = items[next], at = next;
        for (; at && items[at - 1] > item; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* The uses of one id can be most of a file, and qsort would hold up other requests for them.
 * An even number of passes leaves the items where they were. */
static void radix_sort(uint32_t *items, uint32_t count) {
    uint32_t *spare = memory_resize(NULL, count, sizeof *spare), *from = items, *to = spare;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(from[i] >> shift & 255) + 1]++;
        for (unsigned digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < count; i++)
            to[starts[from[i] >> shift & 255]++] = from[i];
        uint32_t *sorted = to;
        to = from;
        from = sorted;
    }
    free(spare);
}

void array_sort_unique(U32Array *array) {
    enum { FEW_ITEMS = 64 };
    if (array->count < 2)
        return;
    if (array->count <= FEW_ITEMS)
        insertion_sort(array->items, array->count);
    else
        radix_sort(array->items, array->count);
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
