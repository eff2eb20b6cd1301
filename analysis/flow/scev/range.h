/* Sets of integers of one width, as arcs on the circle that wrap-around makes of them.
 * Every operation gives a superset of the true result, and no range is empty. */
#pragma once
#include "analysis/eval/wide.h"
#include "analysis/flow/scev/order.h"
#include "analysis/syntax/number.h"

typedef struct Range {
    uint64_t first, span; /* first, first + 1, … first + span */
    unsigned width;
} Range;

static inline Wide range_read(uint64_t bits, unsigned width, bool is_signed) {
    return is_signed ? (Wide)number_signed(bits, width) : (Wide)(bits & number_mask(width));
}

static inline Wide range_type_low(unsigned width, bool is_signed) {
    return is_signed ? -((Wide)1 << (width - 1)) : 0;
}

static inline Wide range_type_high(unsigned width, bool is_signed) {
    return range_type_low(width, is_signed) + number_mask(width);
}

/* The type holds every number from `low` to `high`. */
static inline bool range_type_holds(unsigned width, bool is_signed, Wide low, Wide high) {
    return low >= range_type_low(width, is_signed) && high <= range_type_high(width, is_signed);
}

Range range_full(unsigned width);
/* The numbers from `low` to `high`, modulo the width. Full if `high` is below `low`. */
Range range_between(Wide low, Wide high, unsigned width);
Wide range_low(Range range, bool is_signed);
Wide range_high(Range range, bool is_signed);
bool range_contains(Range range, uint64_t bits);
/* Truncated, or else extended. */
Range range_resize(Range range, unsigned width, bool is_signed);

Range range_add(Range a, Range b);
Range range_multiply(Range a, Range b);
Range range_intersect(Range a, Range b);
Range range_union(Range a, Range b);

/* How members of the two can compare. */
Order range_order(Range a, Range b, bool is_signed);
/* The integers that compare so with some member of `other`. Full if there is none. */
Range range_allowed(Order order, bool is_signed, Range other);
/* The least k for which start + k * step lies in the range. False if there is none. */
bool range_first_hit(Range range, uint64_t start, uint64_t step, uint64_t *k);
