/* Ranges against enumeration at a small width, and polynomials against their values. */
#include "analysis/flow/scev/poly.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { WIDTH = 4, SIZE = 1 << WIDTH };

static Range nth_range(unsigned index) {
    return range_between(index / SIZE, index / SIZE + index % SIZE, WIDTH);
}

static bool pair_is_covered(Range a, Range b, uint64_t x, uint64_t y) {
    bool covered = range_contains(range_add(a, b), x + y) &&
                   range_contains(range_multiply(a, b), x * y) &&
                   range_contains(range_union(a, b), x) && range_contains(range_union(a, b), y) &&
                   (x != y || range_contains(range_intersect(a, b), x));
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        Wide left = range_read(x, WIDTH, is_signed);
        Wide right = range_read(y, WIDTH, is_signed);
        Order order = left < right ? ORDER_LESS : left > right ? ORDER_GREATER : ORDER_EQUAL;
        covered &= range_order(a, b, is_signed) & order &&
                   range_contains(range_resize(a, 8, is_signed), (uint64_t)left) &&
                   range_contains(range_resize(a, 3, is_signed), x);
        for (Order asked = 1; asked <= ORDER_ANY; asked++)
            covered &= !(asked & order) || range_contains(range_allowed(asked, is_signed, b), x);
    }
    return covered;
}

START_TEST(every_operation_covers_its_results) {
    Random random = {1};
    for (int round = 0; round < 4000; round++) {
        Range a = nth_range(random_below(&random, SIZE * SIZE));
        Range b = nth_range(random_below(&random, SIZE * SIZE));
        bool covered = true;
        for (uint64_t i = 0; i <= a.span; i++)
            for (uint64_t j = 0; j <= b.span; j++)
                covered &= pair_is_covered(a, b, (a.first + i) % SIZE, (b.first + j) % SIZE);
        ck_assert(covered);
    }
}
END_TEST

START_TEST(the_first_hit_is_the_one_that_stepping_finds) {
    for (unsigned index = 0; index < SIZE * SIZE; index++) {
        Range range = nth_range(index);
        bool agrees = true;
        for (uint64_t start = 0; start < SIZE; start++) {
            for (uint64_t step = 0; step < SIZE; step++) {
                uint64_t expected = 0;
                while (expected < SIZE && !range_contains(range, start + expected * step))
                    expected++;
                uint64_t found = 0;
                agrees &= (range_first_hit(range, start, step, &found) ? found : SIZE) == expected;
            }
        }
        ck_assert(agrees);
    }
}
END_TEST

/* An odd step visits every value once, so the round that gave a target is the first. */
START_TEST(a_hit_after_many_wraps_of_64_bits) {
    Random random = {2};
    for (int round = 0; round < 1000; round++) {
        uint64_t start = random_bits(&random);
        uint64_t step = random_bits(&random) | 1;
        uint64_t expected = random_bits(&random);
        uint64_t target = start + expected * step;
        uint64_t found = 0;
        ck_assert(range_first_hit(range_between(target, target, 64), start, step, &found));
        ck_assert_uint_eq(found, expected);
    }
}
END_TEST

static const Poly *random_recurrence(Arena *arena, Random *random) {
    Recurrence recurrence = {.count = 3};
    for (uint32_t i = 0; i < recurrence.count; i++)
        recurrence.parts[i] = poly_constant(arena, random_bits(random), 64);
    return poly_join(arena, &recurrence, 1, 1);
}

static uint64_t value_at(Arena *arena, const Poly *poly, uint64_t round) {
    const Poly *value = poly_at_iteration(arena, poly, 1, round);
    ck_assert(poly_is_constant(value));
    return poly_constant_term(value);
}

START_TEST(products_and_truncations_of_recurrences_are_exact) {
    Random random = {3};
    Arena arena = {0};
    for (int i = 0; i < 300; i++) {
        const Poly *a = random_recurrence(&arena, &random);
        const Poly *b = random_recurrence(&arena, &random);
        const Poly *product = poly_multiply(&arena, a, b);
        uint64_t round = random_bits(&random) >> random_below(&random, 64);
        uint64_t expected = value_at(&arena, a, round) * value_at(&arena, b, round);
        ck_assert_uint_eq(value_at(&arena, product, round), expected);
        ck_assert_uint_eq(value_at(&arena, poly_resize(&arena, product, 8, false), round),
                          expected & 0xff);
        ck_assert(poly_equal(product, poly_multiply(&arena, b, a)));
    }
    arena_free(&arena);
}
END_TEST

SUITE("range", every_operation_covers_its_results, the_first_hit_is_the_one_that_stepping_finds,
      a_hit_after_many_wraps_of_64_bits, products_and_truncations_of_recurrences_are_exact)
