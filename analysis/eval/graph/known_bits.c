#include "analysis/eval/graph/known_bits.h"

#include "analysis/eval/rules/rule.h"

/* The helpers work in 64 bits. What they say above the result's width is dropped at the end. */

static KnownBits exactly(uint64_t bits) {
    return (KnownBits){~bits, bits};
}

static KnownBits either(KnownBits a, KnownBits b) {
    return (KnownBits){a.zeros & b.zeros, a.ones & b.ones};
}

static KnownBits complement(KnownBits a) {
    return (KnownBits){a.ones, a.zeros};
}

static KnownBits within(KnownBits a, uint64_t mask) {
    return (KnownBits){a.zeros & mask, a.ones & mask};
}

static KnownBits at_most(uint64_t most) {
    return (KnownBits){most ? ~(UINT64_MAX >> __builtin_clzll(most)) : UINT64_MAX, 0};
}

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* A carry is known where the least and the greatest sum agree on it. */
static KnownBits add(KnownBits a, KnownBits b, unsigned carry) {
    uint64_t least = a.ones + b.ones + carry;
    uint64_t most = ~a.zeros + ~b.zeros + carry;
    uint64_t carries_agree = ~((least ^ a.ones ^ b.ones) ^ (most ^ a.zeros ^ b.zeros));
    return within(exactly(least), (a.zeros | a.ones) & (b.zeros | b.ones) & carries_agree);
}

static KnownBits multiply(uint64_t most_a, uint64_t most_b) {
    if (!most_a || !most_b)
        return exactly(0);
    uint64_t most = 0;
    KnownBits bits = at_most(__builtin_mul_overflow(most_a, most_b, &most) ? UINT64_MAX : most);
    bits.zeros |= number_mask(__builtin_ctzll(most_a) + __builtin_ctzll(most_b));
    return bits;
}

/* Fills the bits above `width` with the sign, or with zeros. */
static KnownBits extend(KnownBits a, unsigned width, bool sign) {
    if (!sign)
        return (KnownBits){a.zeros | ~number_mask(width), a.ones};
    return (KnownBits){(uint64_t)number_signed(a.zeros, width),
                       (uint64_t)number_signed(a.ones, width)};
}

static KnownBits shift(Code code, KnownBits base, unsigned count, unsigned width) {
    if (code == SpvOpShiftLeftLogical)
        return (KnownBits){base.zeros << count | number_mask(count), base.ones << count};
    KnownBits shifted = {base.zeros >> count, base.ones >> count};
    return extend(shifted, width - count, code == SpvOpShiftRightArithmetic);
}

/* 0 if the node is no integer or vector of integers. */
static unsigned width_of(const Graph *graph, NodeRef node) {
    const Type *type = type_lane(node_at(graph, node)->type);
    return type_is(type, TYPE_INT) ? type->format.width : 0;
}

KnownBits known_bits_of(const Graph *graph, NodeRef node) {
    const Value *value = node_at(graph, node)->value;
    unsigned width = width_of(graph, node);
    if (!value_is_exact(value) || !width || type_lane_count(value->type) > RULE_MAX_LANES)
        return node_detail(graph, node)->bits;
    if (value_is_scalar(value))
        return within(exactly(value->bits), number_mask(width));
    KnownBits bits = {number_mask(width), number_mask(width)};
    for (uint32_t lane = 0; lane < value->type->count; lane++)
        bits = either(bits, exactly(value_stored_part(value, lane)->bits));
    return bits;
}

/* Whether every lane is known to hold the same number, which is then `*number`. */
static bool is_uniform(const Graph *graph, NodeRef node, uint64_t *number) {
    KnownBits bits = known_bits_of(graph, node);
    unsigned width = width_of(graph, node);
    *number = bits.ones;
    return width && (bits.zeros | bits.ones) == number_mask(width);
}

/* For results whose every lane is a lane of one of these operands. */
static KnownBits any_of(const Graph *graph, NodeRef node, uint32_t first) {
    uint32_t count = node_at(graph, node)->arg_count;
    if (first >= count)
        return (KnownBits){0};
    KnownBits bits = {UINT64_MAX, UINT64_MAX};
    for (uint32_t i = first; i < count && (bits.zeros || bits.ones); i++) {
        NodeRef arg = node_args(graph, node)[i];
        if (width_of(graph, arg) != width_of(graph, node))
            return (KnownBits){0};
        bits = either(bits, known_bits_of(graph, arg));
    }
    return bits;
}

static KnownBits infer_binary(const Graph *graph, NodeRef node, unsigned width) {
    const NodeRef *args = node_args(graph, node);
    KnownBits a = known_bits_of(graph, args[0]);
    KnownBits b = known_bits_of(graph, args[1]);
    if (!(a.zeros | a.ones | b.zeros | b.ones) || !typing_node_fits(graph, node))
        return (KnownBits){0};
    uint64_t most_a = ~a.zeros & number_mask(width);
    uint64_t most_b = ~b.zeros & number_mask(width);
    uint64_t count = 0;
    Code code = node_at(graph, node)->code;
    switch (code) {
    case SpvOpBitwiseAnd:
        return (KnownBits){a.zeros | b.zeros, a.ones & b.ones};
    case SpvOpBitwiseOr:
        return (KnownBits){a.zeros & b.zeros, a.ones | b.ones};
    case SpvOpBitwiseXor:
        return within(exactly(a.ones ^ b.ones), (a.zeros | a.ones) & (b.zeros | b.ones));
    case SpvOpIAdd:
        return add(a, b, 0);
    case SpvOpISub:
        return add(a, complement(b), 1);
    case SpvOpIMul:
        return multiply(most_a, most_b);
    /* Nothing is known of a result that may be undefined. */
    case SpvOpUDiv:
        return at_most(b.ones ? most_a / b.ones : UINT64_MAX);
    case SpvOpUMod:
        return at_most(b.ones ? smaller(most_a, most_b - 1) : UINT64_MAX);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        if (is_uniform(graph, args[1], &count) && count < width)
            return shift(code, a, (unsigned)count, width);
        return (KnownBits){0};
    default:
        if (opcode_is(code, FAMILY_MINIMUM) && !opcode_has(code, OP_SIGNED))
            return at_most(smaller(most_a, most_b));
        return opcode_is(code, FAMILY_MINIMUM) || opcode_is(code, FAMILY_MAXIMUM) ? either(a, b)
                                                                                  : (KnownBits){0};
    }
}

static KnownBits infer_unary(const Graph *graph, NodeRef node, unsigned width) {
    NodeRef arg = node_args(graph, node)[0];
    unsigned from = width_of(graph, arg);
    if (!from)
        return (KnownBits){0};
    KnownBits a = known_bits_of(graph, arg);
    Code code = node_at(graph, node)->code;
    if (code == SpvOpUConvert || code == SpvOpSConvert)
        return extend(a, from, code == SpvOpSConvert);
    if (code == SpvOpBitCount)
        return at_most(from);
    if (from != width)
        return (KnownBits){0};
    if (code == SpvOpNot)
        return complement(a);
    if (code == SpvOpSNegate)
        return add(exactly(0), complement(a), 1);
    return code == SpvOpBitcast ? a : (KnownBits){0};
}

static KnownBits infer_bit_field(const Graph *graph, NodeRef node, unsigned width) {
    const NodeRef *args = node_args(graph, node);
    uint64_t offset = 0;
    uint64_t count = 0;
    if (node_at(graph, node)->arg_count != 3 || !is_uniform(graph, args[1], &offset) ||
        !is_uniform(graph, args[2], &count) || count > width || offset > width - count)
        return (KnownBits){0};
    return at_most(number_mask((unsigned)count));
}

static KnownBits infer(const Graph *graph, NodeRef node, unsigned width) {
    switch (node_at(graph, node)->code) {
    case SpvOpSelect:
        return any_of(graph, node, 1);
    case SpvOpVectorShuffle:
        return node_has_undefined_lane(graph, node) ? (KnownBits){0} : any_of(graph, node, 0);
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case NODE_JOIN:
    case NODE_REFINED:
        return any_of(graph, node, 0);
    case SpvOpBitFieldUExtract:
        return infer_bit_field(graph, node, width);
    default:
        if (node_at(graph, node)->arg_count == 1)
            return infer_unary(graph, node, width);
        return node_at(graph, node)->arg_count == 2 ? infer_binary(graph, node, width)
                                                    : (KnownBits){0};
    }
}

KnownBits known_bits_infer(const Graph *graph, NodeRef node) {
    unsigned width = width_of(graph, node);
    /* Relaxed precision and saturation change which bits come out, and so may a forbidden wrap. */
    Mode changes =
        MODE_RELAXED_PRECISION | MODE_SATURATED | MODE_NO_SIGNED_WRAP | MODE_NO_UNSIGNED_WRAP;
    if (!width || node_at(graph, node)->mode & changes || node_detail(graph, node)->undefined)
        return (KnownBits){0};
    return within(infer(graph, node, width), number_mask(width));
}
