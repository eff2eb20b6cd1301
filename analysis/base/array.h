/* Growable typed arrays on the heap. A zeroed array is empty; growing moves its items. */
#pragma once
#include "analysis/base/memory.h"

#include <stdint.h>
#include <stdlib.h>

#define ARRAY(Item)                                                                                \
    struct {                                                                                       \
        __typeof__(Item) *items;                                                                   \
        uint32_t count, capacity;                                                                  \
    }

typedef ARRAY(uint32_t) U32Array;

void *array_grow(void *items, uint32_t *capacity, uint32_t needed, size_t size);
void *array_zero_extend(void *items, uint32_t *count, uint32_t *capacity, uint32_t needed,
                        size_t size);
/* Makes the gap of a gap buffer at least `extra` items wider, moving those behind it. */
void *array_widen_gap(void *items, size_t size, uint32_t *gap_end, uint32_t *capacity,
                      uint32_t extra);
/* Sorts ascending and drops repeats. */
void array_sort_unique(U32Array *array);

#define array_reserve(array, total)                                                                \
    do {                                                                                           \
        __typeof__(array) reserved_ = (array);                                                     \
        uint32_t total_ = (total);                                                                 \
        if (total_ > reserved_->capacity)                                                          \
            reserved_->items = array_grow(reserved_->items, &reserved_->capacity, total_,          \
                                          sizeof(__typeof__(*reserved_->items)));                  \
    } while (0)

/* The item is read before the array grows, so it may come from the array itself. */
#define array_push(array, ...)                                                                     \
    do {                                                                                           \
        __typeof__(array) pushed_ = (array);                                                       \
        __typeof__(*pushed_->items) item_ = (__VA_ARGS__);                                         \
        array_reserve(pushed_, pushed_->count + 1);                                                \
        pushed_->items[pushed_->count++] = item_;                                                  \
    } while (0)

/* Appends zeroed items until there are at least `total`. */
#define array_extend_to(array, total)                                                              \
    do {                                                                                           \
        __typeof__(array) extended_ = (array);                                                     \
        extended_->items =                                                                         \
            array_zero_extend(extended_->items, &extended_->count, &extended_->capacity, (total),  \
                              sizeof(__typeof__(*extended_->items)));                              \
    } while (0)

#define array_free(array)                                                                          \
    do {                                                                                           \
        __typeof__(array) freed_ = (array);                                                        \
        free((void *)freed_->items);                                                               \
        *freed_ = (__typeof__(*freed_)){0};                                                        \
    } while (0)

/* Points `item` at each item of anything with `items` and `count`, which must not change. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ARRAY_EACH(item, array)                                                                    \
    for (__typeof__(*(array).items) *item = (array).items,                                         \
                                    *item##_end = item ? item + (array).count : item;              \
         item != item##_end; item++)
/* NOLINTEND(bugprone-macro-parentheses) */
