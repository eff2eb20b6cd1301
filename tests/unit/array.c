#include "analysis/base/array.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <stdbool.h>

/* Spreads a small number over all four bytes, and keeps the order. */
static uint32_t spread(uint32_t rank) {
    return rank * UINT32_C(4194301);
}

START_TEST(sorting_keeps_one_of_each_in_order) {
    enum { RANKS = 1024 };
    Random random = {1};
    for (uint32_t count = 0; count < 300; count++) {
        bool is_present[RANKS] = {0};
        U32Array array = {0};
        while (array.count < count) {
            uint32_t rank = random_below(&random, RANKS);
            is_present[rank] = true;
            array_push(&array, spread(rank));
        }
        array_sort_unique(&array);
        uint32_t at = 0;
        for (uint32_t rank = 0; rank < RANKS; rank++)
            if (is_present[rank] && (at == array.count || array.items[at++] != spread(rank)))
                ck_abort_msg("of %u items, number %u is wrong", count, at);
        ck_assert_uint_eq(array.count, at);
        array_free(&array);
    }
}
END_TEST

SUITE("array", sorting_keeps_one_of_each_in_order)
