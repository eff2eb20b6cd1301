/* Comparisons that the bounds of their operands decide: the limits of the type, known bits, and
 * the constants of a clamp, a minimum, a maximum or a modulo. */
#include "analysis/eval/graph/known_bits.h"
#include "analysis/eval/rules/rule.h"

#include <math.h>

/* How two numbers can relate, as a set. */
enum {
    LESS = OP_IF_LESS,
    EQUAL = OP_IF_EQUAL,
    GREATER = OP_IF_GREATER,
    UNORDERED = OP_IF_UNORDERED
};

/* How bits are read as a number. There is none for equality, where the sign does not matter. */
typedef enum { ORDER_NONE, ORDER_UNSIGNED, ORDER_SIGNED, ORDER_FLOAT } Order;

static Order order_of_operands(const OpcodeInfo *info) {
    if (info->operands[0] & SHAPE_FLOAT)
        return ORDER_FLOAT;
    return info->flags & OP_SIGNED ? ORDER_SIGNED : ORDER_UNSIGNED;
}

static Order order_of(const OpcodeInfo *comparison) {
    Order order = order_of_operands(comparison);
    bool is_symmetric = !(comparison->flags & LESS) == !(comparison->flags & GREATER);
    return is_symmetric && order != ORDER_FLOAT ? ORDER_NONE : order;
}

/* A bit for each operand that bounds the result from below, and for each that does from above. */
typedef struct Limiter {
    unsigned lower, upper;
} Limiter;

static const Limiter limiters[FAMILY_COUNT] = {
    [FAMILY_MINIMUM] = {0, 3}, [FAMILY_MAXIMUM] = {3, 0}, [FAMILY_CLAMP] = {1 << 1, 1 << 2}};

/* Bounds are kept as ranks: unsigned numbers that sort as the values do, so that one comparison
 * serves unsigned, signed and float operands. Both zeros of a float have the rank `sign`. */
typedef struct Bounds {
    uint64_t low, high;
    bool may_be_nan;
} Bounds;

typedef struct BoundsLane {
    RuleSite *site;
    uint32_t index;
    Order order;
    NumberFormat format;
    uint64_t sign;
} BoundsLane;

static bool rank_of(const BoundsLane *lane, NodeRef node, uint64_t *rank) {
    uint64_t bits = 0;
    if (!site_lane(lane->site, node, lane->index, &bits))
        return false;
    if (lane->order != ORDER_FLOAT) {
        *rank = lane->order == ORDER_SIGNED ? bits ^ lane->sign : bits;
        return true;
    }
    uint64_t magnitude = bits & ~lane->sign;
    *rank = bits & lane->sign ? lane->sign - magnitude : lane->sign + magnitude;
    /* NaN has no rank, and a device may take a denormal for zero. */
    return !isnan(number_to_double(lane->format, bits)) && !number_is_denormal(lane->format, bits);
}

static Bounds bounds_of_bits(const BoundsLane *lane, NodeRef node) {
    KnownBits known = known_bits_of(lane->site->graph, node);
    uint64_t maybe = ~known.zeros & number_mask(lane->format.width);
    if (lane->order != ORDER_SIGNED)
        return (Bounds){known.ones, maybe, lane->order == ORDER_FLOAT};
    return (Bounds){(known.ones & ~lane->sign) | (known.zeros & lane->sign),
                    (maybe & ~lane->sign) | (~known.ones & lane->sign), false};
}

static void narrow(const BoundsLane *lane, NodeRef node, Limiter limiter, Bounds *bounds) {
    RuleSite *site = lane->site;
    for (uint32_t i = 0; i < node_at(site->graph, node)->arg_count; i++) {
        uint64_t rank = 0;
        if (!((limiter.lower | limiter.upper) >> i & 1) ||
            !rank_of(lane, site_arg(site, node, i), &rank))
            continue;
        /* A clamp is undefined unless its bounds are in order. */
        if (limiter.lower && limiter.upper &&
            !rule_is_known(site->graph, site_arg(site, node, 3 - i)))
            site->assumes |= ASSUMES_DEFINED;
        rank -= node_at(site->graph, node)->code == SpvOpUMod; /* below its divisor */
        if (limiter.lower >> i & 1 && rank > bounds->low)
            bounds->low = rank;
        if (limiter.upper >> i & 1 && rank < bounds->high)
            bounds->high = rank;
    }
}

static Bounds bounds_of(const BoundsLane *lane, NodeRef node) {
    RuleSite *site = lane->site;
    uint64_t rank = 0;
    if (rank_of(lane, node, &rank))
        return (Bounds){rank, rank, false};
    Bounds bounds = bounds_of_bits(lane, node);
    Code code = node_at(site->graph, node)->code;
    if (code == CODE_GLSL(GLSLstd450FAbs) && typing_node_fits(site->graph, node))
        bounds.low = lane->sign;
    const OpcodeInfo *info = opcode_info(code);
    Limiter limiter = code == SpvOpUMod ? (Limiter){0, 1 << 1} : limiters[info->family];
    if ((limiter.lower || limiter.upper) && order_of_operands(info) == lane->order &&
        typing_node_fits(site->graph, node) && site_enter(site, node))
        narrow(lane, node, limiter, &bounds);
    return bounds;
}

static unsigned relations_in_order(const BoundsLane *lane, NodeRef left, NodeRef right) {
    Bounds a = bounds_of(lane, left);
    Bounds b = bounds_of(lane, right);
    return (a.low < b.high ? LESS : 0) | (a.high > b.low ? GREATER : 0) |
           (a.low <= b.high && b.low <= a.high ? EQUAL : 0) |
           (a.may_be_nan || b.may_be_nan ? UNORDERED : 0);
}

static unsigned relations(BoundsLane lane, NodeRef left, NodeRef right) {
    if (left == right) {
        site_take_twice(lane.site, left);
        return lane.order == ORDER_FLOAT ? EQUAL | UNORDERED : EQUAL;
    }
    if (lane.order != ORDER_NONE)
        return relations_in_order(&lane, left, right);
    KnownBits a = known_bits_of(lane.site->graph, left);
    KnownBits b = known_bits_of(lane.site->graph, right);
    if (a.ones & b.zeros || a.zeros & b.ones)
        return LESS | GREATER;
    for (lane.order = ORDER_UNSIGNED; lane.order <= ORDER_SIGNED; lane.order++)
        if (!(relations_in_order(&lane, left, right) & EQUAL))
            return LESS | GREATER;
    return LESS | EQUAL | GREATER;
}

static Simpler compare_bounds(RuleSite *site) {
    const Node *node = node_at(site->graph, site->node);
    uint32_t lanes = type_lane_count(node->type);
    if (lanes > RULE_MAX_LANES || !typing_node_fits(site->graph, site->node))
        return (Simpler){0};
    const OpcodeInfo *comparison = opcode_info(node->code);
    NodeRef left = site_arg(site, site->node, 0);
    NodeRef right = site_arg(site, site->node, 1);
    NumberFormat format = site_type(site, left)->format;
    BoundsLane lane = {site, 0, order_of(comparison), format, UINT64_C(1) << (format.width - 1)};
    uint64_t bits[RULE_MAX_LANES] = {0};
    for (; lane.index < lanes; lane.index++) {
        unsigned possible = relations(lane, left, right);
        unsigned holds = possible & comparison->flags;
        unsigned fails = possible & ~comparison->flags;
        if (holds && fails) {
            /* Comparing a float with itself is how programs ask whether it is NaN. */
            if (left == right || (holds != UNORDERED && fails != UNORDERED))
                return (Simpler){0};
            site->assumes |= ASSUMES_FAST_MATH;
            holds &= ~(unsigned)UNORDERED;
        }
        bits[lane.index] = holds != 0;
    }
    if (order_of(comparison) == ORDER_FLOAT)
        site_skip_arithmetic(site, site->node);
    return site_constant(site, rule_lanes(&site->graph->arena, node->type, bits));
}

static const Rule rows[] = {
    {"bounds", "", .function = compare_bounds, .flags = OP_COMPARES},
};

const RuleTable rules_bounds = {rows, COUNT_OF(rows)};
