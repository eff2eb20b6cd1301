/* Integer arithmetic and comparisons. */
#include "analysis/eval/fold/loop.h"

enum { ROUND_HALF_UP = 1 }; /* the variant of an average */

static Wide wide(const FoldSite *at, Lane lane) {
    return lane_wide(lane, lane_is_signed(at));
}

static Lane wrapped(Wide value) {
    return lane_bits((uint64_t)value);
}

static Lane saturated(const FoldSite *at, Wide value) {
    return wrapped(lane_clamp(at, value, lane_is_signed(at)));
}

/* Exact, but for unsigned products past 2^126, which stay too large for any type. */
static Wide product(Wide a, Wide b) {
    Wide result;
    const Wide huge = (Wide)1 << 126;
    return __builtin_mul_overflow(a, b, &result) || result > huge ? huge : result;
}

/* Gives `bits`, unless a NoSignedWrap or NoUnsignedWrap decoration is broken. The last two
 * arguments are the unwrapped result, with the operands read as signed and as unsigned. */
static Lane unless_wrapping(FoldSite *at, uint64_t bits, Wide as_signed, Wide as_unsigned) {
    if (at->mode & MODE_NO_SIGNED_WRAP && lane_clamp(at, as_signed, true) != as_signed)
        return lane_undefined(at, "signed overflow under NoSignedWrap");
    if (at->mode & MODE_NO_UNSIGNED_WRAP && lane_clamp(at, as_unsigned, false) != as_unsigned)
        return lane_undefined(at, "unsigned overflow under NoUnsignedWrap");
    return lane_bits(bits);
}

static Lane add(FoldSite *at, const Lane *x) {
    return unless_wrapping(at, x[0].bits + x[1].bits, (Wide)lane_signed(x[0]) + lane_signed(x[1]),
                           (Wide)x[0].bits + x[1].bits);
}

static Lane subtract(FoldSite *at, const Lane *x) {
    return unless_wrapping(at, x[0].bits - x[1].bits, (Wide)lane_signed(x[0]) - lane_signed(x[1]),
                           (Wide)x[0].bits - x[1].bits);
}

static Lane multiply(FoldSite *at, const Lane *x) {
    return unless_wrapping(at, x[0].bits * x[1].bits, product(lane_signed(x[0]), lane_signed(x[1])),
                           product(x[0].bits, x[1].bits));
}

static Lane multiply_by_signed_low_half(FoldSite *at, const Lane *x) {
    (void)at;
    return lane_bits(x[0].bits * (uint64_t)number_signed(x[1].bits & 0xFFFF, 16));
}

static Lane negate(FoldSite *at, const Lane *x) {
    return unless_wrapping(at, -x[0].bits, -(Wide)lane_signed(x[0]), 0);
}

static Lane guard_shift(FoldSite *at, const Lane *x) {
    unsigned width = at->format.width;
    if (!x[1].known || x[1].bits < width)
        return (Lane){0};
    Builder reason = {0};
    builder_text(&reason, "shift by ");
    number_write(&reason, x[1].format, x[1].bits);
    builder_format(&reason, " in a%s %u-bit type", width == 8 ? "n" : "", width);
    return lane_undefined(at, builder_finish(&reason, at->arena).data);
}

static Lane shift_left(FoldSite *at, const Lane *x) {
    Wide factor = (Wide)1 << x[1].bits;
    return unless_wrapping(at, x[0].bits << x[1].bits, product(lane_signed(x[0]), factor),
                           product(x[0].bits, factor));
}

static Lane shift_right(FoldSite *at, const Lane *x) {
    return wrapped((Wide)((UnsignedWide)wide(at, x[0]) >> x[1].bits));
}

static Lane guard_division(FoldSite *at, const Lane *x) {
    if (x[1].known && !x[1].bits)
        return lane_undefined(at, "integer division by zero");
    if (lane_is_signed(at) && x[0].known && x[1].known && lane_signed(x[1]) == -1 &&
        x[0].bits == UINT64_C(1) << (at->format.width - 1))
        return lane_undefined(at, "the lowest integer divided by -1 overflows");
    return (Lane){0};
}

static Lane divide(FoldSite *at, const Lane *x) {
    return wrapped(wide(at, x[0]) / wide(at, x[1]));
}

static Wide truncated_remainder(FoldSite *at, const Lane *x) {
    if ((wide(at, x[0]) < 0 || wide(at, x[1]) < 0) && !(at->mode & MODE_KERNEL))
        at->assumes |= ASSUMES_NEGATIVE_REMAINDER;
    return wide(at, x[0]) % wide(at, x[1]);
}

static Lane remainder_of(FoldSite *at, const Lane *x) {
    return wrapped(truncated_remainder(at, x));
}

static Lane modulo(FoldSite *at, const Lane *x) {
    Wide rest = truncated_remainder(at, x), divisor = wide(at, x[1]);
    return wrapped(rest && (rest < 0) != (divisor < 0) ? rest + divisor : rest);
}

static Lane add_with_carry(FoldSite *at, const Lane *x) {
    return wrapped(((Wide)x[0].bits + x[1].bits) >> (at->member * at->format.width));
}

static Lane subtract_with_borrow(FoldSite *at, const Lane *x) {
    return lane_bits(at->member ? x[0].bits < x[1].bits : x[0].bits - x[1].bits);
}

/* With a third operand, adds it. */
static Lane multiply_high(FoldSite *at, const Lane *x) {
    UnsignedWide whole = (UnsignedWide)wide(at, x[0]) * (UnsignedWide)wide(at, x[1]);
    return lane_bits((uint64_t)(whole >> at->format.width) + x[2].bits);
}

static Lane multiply_extended(FoldSite *at, const Lane *x) {
    return at->member ? multiply_high(at, x) : lane_bits(x[0].bits * x[1].bits);
}

static Lane compare(FoldSite *at, const Lane *x) {
    Wide a = wide(at, x[0]), b = wide(at, x[1]);
    return lane_bits((at->row->traits & (a < b   ? OP_IF_LESS
                                         : a > b ? OP_IF_GREATER
                                                 : OP_IF_EQUAL)) != 0);
}

static Lane absolute(FoldSite *at, const Lane *x) {
    return wrapped(wide(at, x[0]) < 0 ? -wide(at, x[0]) : wide(at, x[0]));
}

static Lane sign(FoldSite *at, const Lane *x) {
    return wrapped((wide(at, x[0]) > 0) - (wide(at, x[0]) < 0));
}

static Lane minimum(FoldSite *at, const Lane *x) {
    return wide(at, x[1]) < wide(at, x[0]) ? x[1] : x[0];
}

static Lane maximum(FoldSite *at, const Lane *x) {
    return wide(at, x[0]) < wide(at, x[1]) ? x[1] : x[0];
}

/* One bound decides, provided that the two are in order. */
static Lane guard_clamp(FoldSite *at, const Lane *x) {
    if (!x[1].known || !x[2].known)
        at->assumes |= ASSUMES_DEFINED;
    else if (wide(at, x[1]) > wide(at, x[2]))
        return lane_undefined(at, "a clamp whose minimum is above its maximum");
    if (x[0].known && x[1].known && wide(at, x[0]) <= wide(at, x[1]))
        return x[1];
    return x[0].known && x[2].known && wide(at, x[0]) >= wide(at, x[2]) ? x[2] : (Lane){0};
}

static Lane within_bounds(FoldSite *at, const Lane *x) {
    (void)at;
    return x[0];
}

static Lane distance(FoldSite *at, const Lane *x) {
    Wide difference = wide(at, x[0]) - wide(at, x[1]);
    return wrapped(difference < 0 ? -difference : difference);
}

static Lane add_saturated(FoldSite *at, const Lane *x) {
    return saturated(at, wide(at, x[0]) + wide(at, x[1]));
}

static Lane subtract_saturated(FoldSite *at, const Lane *x) {
    return saturated(at, wide(at, x[0]) - wide(at, x[1]));
}

static Lane multiply_add_saturated(FoldSite *at, const Lane *x) {
    return saturated(at, product(wide(at, x[0]), wide(at, x[1])) + wide(at, x[2]));
}

static Lane average(FoldSite *at, const Lane *x) {
    Wide sum = wide(at, x[0]) + wide(at, x[1]) + (at->row->variant & ROUND_HALF_UP ? 1 : 0);
    return wrapped((Wide)((UnsignedWide)sum >> 1));
}

/* With a third operand, adds it. For factors of over 24 bits, the device chooses the result. */
static Lane multiply_24(FoldSite *at, const Lane *x) {
    Wide least = lane_is_signed(at) ? -(1 << 23) : 0;
    for (unsigned i = 0; i < 2; i++)
        if (wide(at, x[i]) < least || wide(at, x[i]) >= least + (1 << 24))
            at->assumes |= ASSUMES_DEVICE;
    return lane_bits(x[0].bits * x[1].bits + x[2].bits);
}

/* A dot product has the sign of its first vector. The variant gives that of the second. */
enum { SECOND_SIGNED = 1 };

/* A factor of a dot product: a vector's component, or a byte of a packed scalar. */
static Lane dot_factor(FoldSite *at, uint32_t operand, uint32_t index) {
    Lane lane = lane_read(at->operation->values[operand], index);
    lane_use(at, lane);
    if (at->operation->literal_count) {
        lane.bits = lane.bits >> 8 * index & 0xFF;
        lane.format.width = 8;
    }
    return lane;
}

static bool is_dot_well_typed(const Operation *operation) {
    const Type *a = operation->types[0], *b = operation->types[1];
    if (operation->type->kind != TYPE_INT || !type_is(type_lane(a), TYPE_INT) ||
        !type_is(type_lane(b), TYPE_INT) || a->format.width != b->format.width ||
        type_lane_count(a) != type_lane_count(b) || type_lane_count(a) > MAX_LANES ||
        (operation->count == 3 && operation->types[2] != operation->type))
        return false;
    if (operation->literal_count)
        return a->kind == TYPE_INT && a->format.width == 32 && !operation->literals[0];
    return a->kind == TYPE_VECTOR && a->format.width <= operation->type->format.width;
}

static const Value *dot(FoldSite *at) {
    const Operation *operation = at->operation;
    if (!is_dot_well_typed(operation))
        return NULL;
    lane_begin(at, operation->type->format);
    uint64_t bits = 0;
    Wide sums[2] = {0}; /* of the positive products and of the negative, each just past its limit */
    for (uint32_t i = 0; i < (operation->literal_count ? 4 : operation->types[0]->count); i++) {
        Lane a = dot_factor(at, 0, i), b = dot_factor(at, 1, i);
        if (!a.known || !b.known)
            return NULL;
        Wide left = wide(at, a), right = lane_wide(b, at->row->variant & SECOND_SIGNED);
        Wide term = product(left, right), kept = lane_clamp(at, term, lane_is_signed(at));
        bits += (uint64_t)left * (uint64_t)right;
        sums[term < 0] += kept == term ? term : 2 * kept;
    }
    if (operation->count == 2)
        return lane_finish(at, operation->type, lane_bits(bits));

    /* Only the final addition saturates. Overflow before it is undefined, in whatever order. */
    bool positive_fit = lane_clamp(at, sums[0], lane_is_signed(at)) == sums[0];
    bool negative_fit = lane_clamp(at, sums[1], lane_is_signed(at)) == sums[1];
    if ((!positive_fit && !sums[1]) || (!negative_fit && !sums[0]))
        lane_undefined(at, "the dot product overflows before it is accumulated");
    Lane accumulator = lane_read(operation->values[2], 0);
    if (!positive_fit || !negative_fit || !accumulator.known)
        return NULL;
    lane_use(at, accumulator);
    return lane_finish(at, operation->type,
                       saturated(at, sums[0] + sums[1] + wide(at, accumulator)));
}

#define FOLD(names, shapes, ...) LOOP_DEFINE(loop_lanes, NUMBER_UNSIGNED, shapes __VA_ARGS__)
#include "analysis/opcodes/rows/integer.def"
#undef FOLD

#define FOLD(names, shapes, ...) {shapes __VA_ARGS__, .loop = LOOP_NAME},
const Semantics fold_integer_rows[] = {
#include "analysis/opcodes/rows/integer.def" /* NOLINT(readability-duplicate-include) */
};
