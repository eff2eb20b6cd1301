/* A binary search that starts where the answer is likely to be, and takes time by the distance from
 * there. Most places that are asked about lie near the last edit, and far ones are not in the
 * cache.
 *
 *     while (search_goes_on(&search))
 *         search_narrow(&search, items[search.at] <= wanted);
 *
 * After that, `low` is the first item for which the test fails, or the end. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct Search {
    uint32_t low, high;
    uint32_t at;     /* to test next */
    uint64_t stride; /* grows until it overshoots what is left, which is halved from then on */
} Search;

/* Among the items from `low` to before `high`. `guess` need not be one of them. */
static inline Search search_near(uint32_t guess, uint32_t low, uint32_t high) {
    return (Search){low, high, guess < low ? low : guess < high ? guess : high - 1, 1};
}

static inline bool search_goes_on(const Search *search) {
    return search->low < search->high;
}

/* `lies_above` says that the answer is past `at`. */
static inline void search_narrow(Search *search, bool lies_above) {
    if (lies_above)
        search->low = search->at + 1;
    else
        search->high = search->at;
    uint32_t half = (search->high - search->low) / 2;
    if (search->stride > half) {
        search->at = search->low + half;
        return;
    }
    search->at = (uint32_t)(lies_above ? search->at + search->stride : search->at - search->stride);
    search->stride *= 8;
}
