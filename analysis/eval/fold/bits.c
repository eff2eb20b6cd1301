/* Booleans, bits and bit fields. A boolean is an integer of one bit. */
#include "analysis/eval/fold/loop.h"

/* The variant of a bitwise row is its truth table, with bit 2a+b for the inputs a and b. */
enum { AND = 8, OR = 14, XOR = 6, XNOR = 9, NOT = 3 };

static Lane bitwise(FoldSite *at, const Lane *x) {
    unsigned table = at->row->variant;
    uint64_t a = x[0].bits, b = x[1].bits;
    return lane_bits((table & 1 ? ~a & ~b : 0) | (table & 2 ? ~a & b : 0) |
                     (table & 4 ? a & ~b : 0) | (table & 8 ? a & b : 0));
}

/* A guard. One operand of AND or OR can decide, and then the result rests on it alone. */
static Lane absorbed(FoldSite *at, const Lane *x) {
    uint64_t absorber = at->row->variant == AND ? 0 : number_mask(at->format.width);
    const Lane *best = NULL;
    for (unsigned i = 0; i < 2; i++)
        if (x[i].known && x[i].bits == absorber && (!best || !x[i].assumes))
            best = &x[i];
    if (best)
        at->assumes = best->assumes;
    return best ? *best : (Lane){0};
}

static const Value *any_or_all(FoldSite *at) {
    const Operation *operation = at->operation;
    const Type *vector = operation->types[0];
    if (!type_is(vector, TYPE_VECTOR) || vector->element != operation->type ||
        operation->type->kind != TYPE_BOOL || vector->count > MAX_LANES)
        return NULL;
    lane_begin(at, vector->format);
    Lane pair[2] = {lane_read(operation->values[0], 0)};
    for (uint32_t i = 1; i < vector->count; i++) {
        pair[1] = lane_read(operation->values[0], i);
        at->assumes = pair[0].assumes | pair[1].assumes;
        Lane decided = absorbed(at, pair);
        pair[0] = decided.known || !pair[0].known || !pair[1].known ? decided : bitwise(at, pair);
        pair[0].assumes = at->assumes;
    }
    at->assumes = pair[0].assumes;
    return lane_finish(at, operation->type, pair[0]);
}

static Lane guard_field(FoldSite *at, const Lane *x) {
    const Lane *offset = &x[at->operation->count - 2], *count = offset + 1;
    unsigned width = at->format.width;
    if ((Wide)offset->bits + count->bits <= width)
        return (Lane){0};
    return lane_undefined(at,
                          str_format(at->arena, "a bit field that ends past bit %u", width).data);
}

static Lane insert_field(FoldSite *at, const Lane *x) {
    (void)at;
    if (!x[3].bits)
        return x[0];
    uint64_t field = number_mask((unsigned)x[3].bits) << x[2].bits;
    return lane_bits((x[0].bits & ~field) | (x[1].bits << x[2].bits & field));
}

static Lane extract_field(FoldSite *at, const Lane *x) {
    unsigned count = (unsigned)x[2].bits;
    if (!count)
        return lane_bits(0);
    uint64_t field = x[0].bits >> x[1].bits & number_mask(count);
    return lane_bits(lane_is_signed(at) ? (uint64_t)number_signed(field, count) : field);
}

static Lane reverse(FoldSite *at, const Lane *x) {
    uint64_t bits = 0;
    for (unsigned i = 0; i < at->format.width; i++)
        bits = bits << 1 | (x[0].bits >> i & 1);
    return lane_bits(bits);
}

static Lane count_ones(FoldSite *at, const Lane *x) {
    (void)at;
    return lane_bits((uint64_t)__builtin_popcountll(x[0].bits));
}

static uint64_t bit_length(uint64_t bits) {
    return bits ? 64 - (uint64_t)__builtin_clzll(bits) : 0;
}

static Lane lowest_one(FoldSite *at, const Lane *x) {
    (void)at;
    return lane_bits(bit_length(x[0].bits & -x[0].bits) - 1);
}

static Lane highest_bit(FoldSite *at, const Lane *x) {
    bool negative = lane_is_signed(at) && lane_signed(x[0]) < 0;
    return lane_bits(bit_length(negative ? ~(uint64_t)lane_signed(x[0]) : x[0].bits) - 1);
}

static Lane leading_zeros(FoldSite *at, const Lane *x) {
    return lane_bits(at->format.width - bit_length(x[0].bits));
}

static Lane trailing_zeros(FoldSite *at, const Lane *x) {
    return x[0].bits ? lowest_one(at, x) : lane_bits(at->format.width);
}

static Lane rotate(FoldSite *at, const Lane *x) {
    unsigned width = at->format.width, count = (unsigned)(x[1].bits % width);
    return lane_bits(count ? x[0].bits << count | x[0].bits >> (width - count) : x[0].bits);
}

static Lane upsample(FoldSite *at, const Lane *x) {
    unsigned half = x[0].format.width;
    return at->format.width == 2 * half ? lane_bits(x[0].bits << half | x[1].bits) : (Lane){0};
}

static Lane select_bits(FoldSite *at, const Lane *x) {
    (void)at;
    return lane_bits((x[0].bits & ~x[2].bits) | (x[1].bits & x[2].bits));
}

/* A vector is chosen by its highest bits, and a scalar by any. */
static Lane select_lane(FoldSite *at, const Lane *x) {
    bool is_of_vectors = at->operation->is_component || at->operation->type->kind == TYPE_VECTOR;
    return (is_of_vectors ? lane_signed(x[2]) < 0 : x[2].bits != 0) ? x[1] : x[0];
}

enum { BITWISE = LAW_COMMUTES | LAW_MODULAR, ABSORBS = BITWISE | LAW_ABSORBS };

#define FOLD(names, shapes, ...) LOOP_DEFINE(loop_lanes, NUMBER_UNSIGNED, shapes __VA_ARGS__)
#include "analysis/opcodes/rows/bits.def"
#undef FOLD

#define FOLD(names, shapes, ...) {shapes __VA_ARGS__, .loop = LOOP_NAME},
const Semantics fold_bits_rows[] = {
#include "analysis/opcodes/rows/bits.def" /* NOLINT(readability-duplicate-include) */
};
