/* Float arithmetic, comparisons, and the functions that need no approximation. */
#include "analysis/eval/fold/loop.h"

#include <math.h>

static Lane add(FoldSite *at, const Lane *x) {
    return lane_add(at, x[0].real, x[1].real);
}

static Lane subtract(FoldSite *at, const Lane *x) {
    return lane_add(at, x[0].real, -x[1].real);
}

static Lane multiply(FoldSite *at, const Lane *x) {
    return lane_multiply(at, x[0].real, x[1].real);
}

static double negative(double x) {
    return -x;
}

/* Devices multiply by the reciprocal, so Vulkan bounds the error only where that is normal. */
static void note_divisor(FoldSite *at, double divisor) {
    double limit = ldexp(1, number_float_layout(at->format).bias - 1);
    if (fabs(divisor) > limit && !(at->mode & MODE_KERNEL))
        at->assumes |= ASSUMES_FLOAT_RANGE;
}

static Lane divide(FoldSite *at, const Lane *x) {
    note_divisor(at, x[1].real);
    return lane_real(at, x[0].real / x[1].real);
}

static Lane guard_remainder(FoldSite *at, const Lane *x) {
    return x[1].known && x[1].real == 0 ? lane_undefined(at, "the remainder of a division by zero")
                                        : (Lane){0};
}

enum { SIGN_OF_DIVISOR = 1 };

static Lane remainder_of(FoldSite *at, const Lane *x) {
    double dividend = x[0].real, divisor = x[1].real, rest = fmod(dividend, divisor);
    note_divisor(at, divisor);
    if (fabs(dividend / divisor) >= ldexp(1, number_float_layout(at->format).bias))
        at->assumes |= ASSUMES_FLOAT_RANGE;
    if (at->row->variant != SIGN_OF_DIVISOR)
        return lane_real(at, rest);
    if (rest == 0)
        return lane_real(at, 0);
    return (rest < 0) != (divisor < 0) ? lane_add(at, rest, divisor) : lane_real(at, rest);
}

static Lane fused(FoldSite *at, const Lane *x) {
    double product = x[0].real * x[1].real, sum = product + x[2].real;
    at->steps.factors = 2;
    if (at->is_bare) /* a product is no single, so its sum must not be rounded twice */
        return lane_real(at, fmaf((float)x[0].real, (float)x[1].real, (float)x[2].real));
    if (at->format.width < 64) /* the product is exact as a double */
        return lane_add(at, product, x[2].real);
    at->steps.adds = true;
    at->steps.has_negative |= signbit(product) || signbit(x[2].real);
    at->inexact |= fma(x[0].real, x[1].real, -product) != 0 || sum - product != x[2].real ||
                   sum - x[2].real != product;
    if (at->mode & MODE_ANY_ROUNDING & ~(Mode)MODE_ROUND_NEAREST_EVEN)
        at->assumes |= ASSUMES_LAST_BIT;
    return lane_real(at, fma(x[0].real, x[1].real, x[2].real));
}

static Lane maybe_fused(FoldSite *at, const Lane *x) {
    Lane apart = lane_add(at, multiply(at, x).real, x[2].real), together = fused(at, x);
    if (apart.bits != together.bits)
        at->assumes |= ASSUMES_EVALUATION_ORDER;
    return together;
}

static Lane compare(FoldSite *at, const Lane *x) {
    double a = x[0].real, b = x[1].real;
    unsigned ordering = a < b    ? OP_IF_LESS
                        : a > b  ? OP_IF_GREATER
                        : a == b ? OP_IF_EQUAL
                                 : OP_IF_UNORDERED;
    return lane_bits((at->row->traits & ordering) != 0);
}

static Lane guard_unordered(FoldSite *at, const Lane *x) {
    return isnan(x[0].real) || isnan(x[1].real) ? compare(at, x) : (Lane){0};
}

/* The variant of a test lists the classes that make it true. */
enum { NORMAL = 1, TINY = 2, INFINITE = 4, NOT_A_NUMBER = 8, NEGATIVE = 16 };

static Lane classify(FoldSite *at, const Lane *x) {
    FloatLayout layout = number_float_layout(x[0].format);
    unsigned classes = isnan(x[0].real)              ? NOT_A_NUMBER
                       : isinf(x[0].real)            ? INFINITE
                       : x[0].bits & layout.exponent ? NORMAL
                                                     : TINY;
    classes |= x[0].bits & layout.sign ? NEGATIVE : 0;
    return lane_bits((at->row->variant & classes) != 0);
}

/* Variants of minimum and maximum. */
enum { MAXIMUM = 1, SKIPS_NAN = 2, BY_MAGNITUDE = 4, FINITE_ONLY = 8 };

/* -0 is below +0, though older revisions let either win. */
static double extreme(FoldSite *at, double a, double b, bool is_maximum) {
    if (isnan(a) || isnan(b)) {
        at->assumes |= at->row->variant & SKIPS_NAN ? 0 : ASSUMES_NAN_OPERAND;
        return isnan(a) ? b : a;
    }
    if (a == b && !signbit(a) != !signbit(b)) {
        at->assumes |= ASSUMES_ZERO_SIGN;
        return is_maximum ? 0.0 : -0.0;
    }
    if (at->row->variant & BY_MAGNITUDE && fabs(a) != fabs(b))
        return (fabs(a) < fabs(b)) == is_maximum ? b : a;
    return (a < b) == is_maximum ? b : a;
}

static Lane min_or_max(FoldSite *at, const Lane *x) {
    if (at->row->variant & FINITE_ONLY && (isinf(x[0].real) || isinf(x[1].real)))
        at->assumes |= ASSUMES_FLOAT_RANGE;
    return lane_real(at, extreme(at, x[0].real, x[1].real, at->row->variant & MAXIMUM));
}

/* Where one bound is unknown the other decides, provided that the two are in order. */
static Lane guard_clamp(FoldSite *at, const Lane *x) {
    if (x[1].known && x[2].known)
        return x[1].real > x[2].real
                   ? lane_undefined(at, "a clamp whose minimum is above its maximum")
                   : (Lane){0};
    Lane bound = x[1].known ? x[1] : x[2];
    if (!x[0].known || !bound.known ||
        !(x[1].known ? x[0].real < bound.real : x[0].real > bound.real))
        return (Lane){0};
    at->assumes |= ASSUMES_DEFINED | (bound.real == 0 ? ASSUMES_ZERO_SIGN : 0) |
                   (at->row->variant & SKIPS_NAN ? 0 : ASSUMES_NAN_OPERAND);
    return lane_real(at, bound.real);
}

static Lane clamp(FoldSite *at, const Lane *x) {
    return lane_real(at, extreme(at, extreme(at, x[0].real, x[1].real, true), x[2].real, false));
}

static double round_even(double x) {
    return copysign(fabs(x - trunc(x)) == 0.5 ? 2 * round(x / 2) : round(x), x);
}

static Lane round_any_way(FoldSite *at, const Lane *x) {
    if (fabs(x[0].real - trunc(x[0].real)) == 0.5)
        at->assumes |= ASSUMES_TIE;
    return lane_real(at, round_even(x[0].real));
}

/* Just below a whole number the difference rounds to 1, where devices stay below it. */
static Lane fraction(FoldSite *at, const Lane *x) {
    Lane result = lane_add(at, x[0].real, -floor(x[0].real));
    if (result.real == 1)
        at->assumes |= ASSUMES_LAST_BIT;
    return result;
}

static Lane sign(FoldSite *at, const Lane *x) {
    double value = x[0].real;
    if (!(at->mode & MODE_KERNEL))
        at->assumes |= isnan(value)                   ? ASSUMES_NAN_OPERAND
                       : value == 0 && signbit(value) ? ASSUMES_ZERO_SIGN
                                                      : 0;
    return lane_real(at, isnan(value) ? 0 : value == 0 ? value : copysign(1, value));
}

static Lane step(FoldSite *at, const Lane *x) {
    if (isnan(x[0].real) || isnan(x[1].real))
        at->assumes |= ASSUMES_NAN_OPERAND;
    return lane_real(at, x[1].real < x[0].real ? 0 : 1);
}

static Lane mix(FoldSite *at, const Lane *x) {
    double from = x[0].real, to = x[1].real, share = x[2].real;
    double gained = lane_multiply(at, to, share).real;
    /* The other two ways to write it must be exact too. */
    lane_multiply(at, lane_add(at, to, -from).real, share);
    lane_sum(at, (double[]){from, -lane_multiply(at, from, share).real, gained}, 3);
    double kept = lane_multiply(at, from, lane_add(at, 1, -share).real).real;
    if (at->mode & MODE_KERNEL && !(share >= 0 && share <= 1))
        return lane_undefined(at, "a mix by a share outside 0 to 1");
    /* A device may leave out a term that is zero, and then the other one gives the sign. */
    if (kept == 0 && gained == 0 && (signbit(kept) || signbit(gained)))
        at->assumes |= ASSUMES_ZERO_SIGN;
    return lane_formula(at, lane_add(at, kept, gained));
}

static Lane split_whole(FoldSite *at, const Lane *x) {
    double whole, part = modf(x[0].real, &whole);
    if (isinf(whole) && !at->member)
        at->assumes |= ASSUMES_FLOAT_RANGE;
    /* Devices multiply by the sign of x, which is +0 for either zero. */
    if (x[0].real == 0 && x[0].bits)
        at->assumes |= ASSUMES_ZERO_SIGN;
    return lane_real(at, at->member ? whole : part);
}

static Lane split_exponent(FoldSite *at, const Lane *x) {
    if (!isfinite(x[0].real))
        return lane_undefined(at, "the exponent of an infinity or a NaN");
    int exponent;
    double significand = frexp(x[0].real, &exponent);
    return at->member ? lane_bits((uint64_t)exponent) : lane_real(at, significand);
}

static Lane scale(FoldSite *at, const Lane *x) {
    /* Past this, every format overflows or underflows, yet a double still holds a narrower one. */
    int64_t limit = at->format.width < 64 ? 512 : 4096, exponent = lane_signed(x[1]);
    exponent = exponent > limit ? limit : exponent < -limit ? -limit : exponent;
    return lane_real(at, ldexp(x[0].real, (int)exponent));
}

static Lane guard_scale(FoldSite *at, const Lane *x) {
    int bias = number_float_layout(at->format).bias;
    if (!x[1].known)
        return (Lane){0};
    if (lane_signed(x[1]) > bias + 1)
        return lane_undefined(at, "an exponent too large for the type");
    if (lane_signed(x[1]) < 1 - bias)
        at->assumes |= ASSUMES_FLOAT_RANGE;
    else if (isfinite(x[0].real) && x[0].real != 0 && ilogb(x[0].real) + lane_signed(x[1]) > bias)
        return lane_undefined(at, "a product too large for the type");
    return (Lane){0};
}

static Lane next_after(FoldSite *at, const Lane *x) {
    double from = x[0].real, toward = x[1].real;
    if (!(from < toward || from > toward))
        return lane_real(at, isnan(from) ? from : toward);
    uint64_t bits = (from < toward) == (from > 0) ? x[0].bits + 1 : x[0].bits - 1;
    if (from == 0)
        bits = (x[1].bits & number_float_layout(at->format).sign) | 1;
    return lane_real(at, number_to_double(at->format, bits));
}

static Lane positive_difference(FoldSite *at, const Lane *x) {
    return x[0].real <= x[1].real ? lane_real(at, 0) : subtract(at, x);
}

static Lane integer_exponent(FoldSite *at, const Lane *x) {
    (void)at;
    /* The implementation chooses the others. */
    return isfinite(x[0].real) && x[0].real != 0 ? lane_bits((uint64_t)ilogb(x[0].real))
                                                 : (Lane){0};
}

enum { EXACT = LAW_KEEPS_DENORMALS | LAW_KEEPS_SPECIALS, SYMMETRIC = EXACT | LAW_COMMUTES };

#define COMPARE .guard = guard_unordered, .lane = compare
#define FOLD(names, shapes, ...) LOOP_DEFINE(loop_lanes, NUMBER_FLOAT, shapes __VA_ARGS__)
#include "analysis/opcodes/rows/float.def"
#undef FOLD

#define FOLD(names, shapes, ...) {shapes __VA_ARGS__, .loop = LOOP_NAME},
const Semantics fold_float_rows[] = {
#include "analysis/opcodes/rows/float.def" /* NOLINT(readability-duplicate-include) */
};
