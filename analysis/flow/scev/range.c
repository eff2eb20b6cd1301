#include "analysis/flow/scev/range.h"

Range range_full(unsigned width) {
    return (Range){0, number_mask(width), width};
}

Range range_between(Wide low, Wide high, unsigned width) {
    if (high < low || (UnsignedWide)high - (UnsignedWide)low >= number_mask(width))
        return range_full(width);
    return (Range){(uint64_t)low & number_mask(width), (uint64_t)(high - low), width};
}

static bool crosses_limit(Range range, bool is_signed) {
    return range_read(range.first, range.width, is_signed) + range.span >
           range_type_high(range.width, is_signed);
}

Wide range_low(Range range, bool is_signed) {
    return crosses_limit(range, is_signed) ? range_type_low(range.width, is_signed)
                                           : range_read(range.first, range.width, is_signed);
}

Wide range_high(Range range, bool is_signed) {
    return crosses_limit(range, is_signed) ? range_type_high(range.width, is_signed)
                                           : range_low(range, is_signed) + range.span;
}

/* How far round the circle `bits` lies from the start of the range. */
static uint64_t offset_in(Range range, uint64_t bits) {
    return (bits - range.first) & number_mask(range.width);
}

bool range_contains(Range range, uint64_t bits) {
    return offset_in(range, bits) <= range.span;
}

Range range_resize(Range range, unsigned width, bool is_signed) {
    if (width <= range.width)
        return range_between(range.first, (Wide)range.first + range.span, width);
    return range_between(range_low(range, is_signed), range_high(range, is_signed), width);
}

Range range_add(Range a, Range b) {
    Wide first = (Wide)a.first + b.first;
    return range_between(first, first + a.span + b.span, a.width);
}

Range range_multiply(Range a, Range b) {
    if (!a.span && a.first == 1)
        return b;
    if (!b.span && b.first == 1)
        return a;
    /* Any reading of the bits would be right. The signed one keeps small numbers small. */
    if (a.span > INT64_MAX || b.span > INT64_MAX)
        return range_full(a.width);
    UnsignedWide most = 0;
    Wide corners[4];
    for (unsigned i = 0; i < 4; i++) {
        Wide x = range_read(a.first, a.width, true) + (i & 1 ? a.span : 0);
        Wide y = range_read(b.first, b.width, true) + (i & 2 ? b.span : 0);
        most |= (UnsignedWide)(x < 0 ? -x : x) * (UnsignedWide)(y < 0 ? -y : y);
        corners[i] = (Wide)((UnsignedWide)x * (UnsignedWide)y);
    }
    if (most >> 126)
        return range_full(a.width);
    Wide low = corners[0];
    Wide high = corners[0];
    for (unsigned i = 1; i < 4; i++) {
        low = corners[i] < low ? corners[i] : low;
        high = corners[i] > high ? corners[i] : high;
    }
    return range_between(low, high, a.width);
}

static Range smaller(Range a, Range b) {
    return b.span < a.span ? b : a;
}

/* The overlap that begins where `later` does, which must be within `earlier`. */
static Range overlap_from(Range earlier, Range later) {
    uint64_t left = earlier.span - offset_in(earlier, later.first);
    return (Range){later.first, left < later.span ? left : later.span, later.width};
}

Range range_intersect(Range a, Range b) {
    bool b_starts_in_a = range_contains(a, b.first);
    /* Arcs that overlap at both ends have no smaller cover, and disjoint ones have any. */
    if (b_starts_in_a == range_contains(b, a.first))
        return smaller(a, b);
    return b_starts_in_a ? overlap_from(a, b) : overlap_from(b, a);
}

static Range cover_from(Range start, Range other) {
    Wide reach = (Wide)offset_in(start, other.first) + other.span;
    return range_between(start.first, start.first + (reach > start.span ? reach : start.span),
                         start.width);
}

Range range_union(Range a, Range b) {
    return smaller(cover_from(a, b), cover_from(b, a));
}

Order range_order(Range a, Range b, bool is_signed) {
    return (range_low(a, is_signed) < range_high(b, is_signed) ? ORDER_LESS : 0) |
           (range_contains(a, b.first) || range_contains(b, a.first) ? ORDER_EQUAL : 0) |
           (range_high(a, is_signed) > range_low(b, is_signed) ? ORDER_GREATER : 0);
}

Range range_allowed(Order order, bool is_signed, Range other) {
    unsigned width = other.width;
    if (order == ORDER_EQUAL)
        return other;
    if (order == (ORDER_LESS | ORDER_GREATER) && !other.span)
        return range_between((Wide)other.first + 1, (Wide)other.first + number_mask(width), width);
    if (!order_has_direction(order))
        return range_full(width);
    int strict = !(order & ORDER_EQUAL);
    if (order & ORDER_LESS)
        return range_between(range_type_low(width, is_signed),
                             range_high(other, is_signed) - strict, width);
    return range_between(range_low(other, is_signed) + strict, range_type_high(width, is_signed),
                         width);
}

/* The least k with low <= k * step mod modulus <= high, or 0 if there is none; 0 < low <= high <
 * modulus. If no multiple of the step lies there at once, the number of wraps is the answer to the
 * same question modulo the step. That is Euclid's descent, so at most 93 levels deep. */
static UnsignedWide first_multiple(UnsignedWide step, UnsignedWide modulus, UnsignedWide low,
                                   UnsignedWide high) {
    if (!step)
        return 0;
    UnsignedWide k = (low + step - 1) / step;
    if (k * step <= high)
        return k;
    UnsignedWide wraps =
        first_multiple(modulus % step, step, step - high % step, step - low % step);
    return wraps ? (low + modulus * wraps + step - 1) / step : 0;
}

bool range_first_hit(Range range, uint64_t start, uint64_t step, uint64_t *k) {
    *k = 0;
    if (range_contains(range, start))
        return true;
    uint64_t mask = number_mask(range.width);
    UnsignedWide low = (range.first - start) & mask;
    *k = (uint64_t)first_multiple(step & mask, (UnsignedWide)mask + 1, low, low + range.span);
    return *k != 0;
}
