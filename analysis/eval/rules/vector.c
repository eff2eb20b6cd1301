/* Shuffles, dynamic indices, dot products and transposes. */
#include "analysis/eval/rules/rule.h"

#define UNDEFINED_COMPONENT UINT32_MAX

/* One lane of some vector; no vector if the lane is undefined. */
typedef struct Pick {
    NodeRef vector;
    uint32_t lane;
} Pick;

static bool is_vector_like_result(const RuleSite *site, NodeRef node) {
    const Type *type = site_type(site, node);
    return type_is(type, TYPE_VECTOR) && type->count <= RULE_MAX_LANES &&
           type->element == type_lane(site_type(site, site->node));
}

/* Follows a lane of a shuffle to the operand that it comes from. */
static bool pick_through(RuleSite *site, Pick *pick) {
    NodeRef shuffle = pick->vector;
    if (!site_is(site, shuffle, SpvOpVectorShuffle, 2) ||
        pick->lane >= node_at(site->graph, shuffle)->literal_count || !site_enter(site, shuffle))
        return false;
    *pick = (Pick){0, node_literals(site->graph, shuffle)[pick->lane]};
    for (uint32_t i = 0; i < 2 && pick->lane != UNDEFINED_COMPONENT; i++) {
        pick->vector = site_arg(site, shuffle, i);
        if (!is_vector_like_result(site, pick->vector))
            return false;
        if (pick->lane < site_type(site, pick->vector)->count)
            return true;
        pick->lane -= site_type(site, pick->vector)->count;
    }
    return !pick->vector;
}

/* The result as a copy or one shuffle, if its lanes come from no more than two vectors. */
static Simpler gather(RuleSite *site, const Pick *picks) {
    uint32_t count = site_type(site, site->node)->count;
    NodeRef sources[2] = {0};
    uint32_t components[RULE_MAX_LANES];
    bool in_place = true;
    for (uint32_t i = 0; i < count; i++) {
        components[i] = picks[i].lane;
        if (picks[i].vector) {
            bool second = sources[0] && sources[0] != picks[i].vector;
            if (sources[second] && sources[second] != picks[i].vector)
                return (Simpler){0};
            sources[second] = picks[i].vector;
            components[i] += second ? site_type(site, sources[0])->count : 0;
        }
        in_place &= components[i] == i;
    }
    if (!sources[0])
        return (Simpler){0};
    if (in_place && site_type(site, sources[0]) == site_type(site, site->node))
        return site_copy(site, sources[0]);
    if (!sources[1])
        sources[1] = sources[0];
    if (site_is(site, site->node, SpvOpVectorShuffle, 2)) {
        NodeRef first = site_arg(site, site->node, 0);
        NodeRef second = site_arg(site, site->node, 1);
        if ((sources[0] == first && sources[1] == second) ||
            (sources[0] == second && sources[1] == first))
            return (Simpler){0}; /* only another spelling */
    }
    return site_rearrange(site, SpvOpVectorShuffle, sources[0], sources[1], components, count);
}

/* Looks through those of a shuffle's operands that are given, and are shuffles. */
static Simpler shuffle_through(RuleSite site, NodeRef first, NodeRef second) {
    Pick picks[RULE_MAX_LANES] = {0};
    for (uint32_t i = 0; i < site_type(&site, site.node)->count; i++) {
        Pick *pick = &picks[i];
        *pick = (Pick){site.node, i};
        if (!pick_through(&site, pick))
            return (Simpler){0};
        if (pick->vector && (pick->vector == first || pick->vector == second) &&
            site_is(&site, pick->vector, SpvOpVectorShuffle, 2) && !pick_through(&site, pick))
            return (Simpler){0};
    }
    return gather(&site, picks);
}

static Simpler merge_shuffles(RuleSite *site) {
    if (!site_is(site, site->node, SpvOpVectorShuffle, 2) ||
        !is_vector_like_result(site, site->node))
        return (Simpler){0};
    NodeRef first = site_arg(site, site->node, 0);
    NodeRef second = site_arg(site, site->node, 1);
    Simpler simpler = shuffle_through(*site, first, second);
    /* Through both there may be three or four vectors, and through one only two. */
    if (simpler.node || first == second || !site_is(site, first, SpvOpVectorShuffle, 2) ||
        !site_is(site, second, SpvOpVectorShuffle, 2))
        return simpler;
    simpler = shuffle_through(*site, first, 0);
    return simpler.node ? simpler : shuffle_through(*site, 0, second);
}

static Simpler construct_to_shuffle(RuleSite *site) {
    uint32_t count = site_type(site, site->node)->count;
    if (!is_vector_like_result(site, site->node) ||
        !site_is(site, site->node, SpvOpCompositeConstruct, count))
        return (Simpler){0};
    Pick picks[RULE_MAX_LANES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        NodeRef part = site_arg(site, site->node, i);
        if (!site_is(site, part, SpvOpCompositeExtract, 1) ||
            node_at(site->graph, part)->literal_count != 1 || !site_enter(site, part))
            return (Simpler){0};
        picks[i] = (Pick){site_arg(site, part, 0), node_literals(site->graph, part)[0]};
        if (!is_vector_like_result(site, picks[i].vector) ||
            picks[i].lane >= site_type(site, picks[i].vector)->count)
            return (Simpler){0};
    }
    return gather(site, picks);
}

static Simpler known_index(RuleSite *site) {
    bool inserts = site_is(site, site->node, SpvOpVectorInsertDynamic, 3);
    if (!inserts && !site_is(site, site->node, SpvOpVectorExtractDynamic, 2))
        return (Simpler){0};
    NodeRef vector = site_arg(site, site->node, 0);
    NodeRef index = site_arg(site, site->node, 1 + inserts);
    uint64_t bits = 0;
    if (!is_vector_like_result(site, vector) || !type_is(site_type(site, index), TYPE_INT) ||
        !site_lane(site, index, 0, &bits) || bits >= site_type(site, vector)->count)
        return (Simpler){0};
    uint32_t lane = (uint32_t)bits;
    if (!inserts)
        return site_extract(site, vector, &lane, 1);
    return site_rearrange(site, SpvOpCompositeInsert, site_arg(site, site->node, 1), vector, &lane,
                          1);
}

static Simpler dot_with_axis(RuleSite site, NodeRef axis, NodeRef other) {
    const Type *type = site_type(&site, axis);
    if (!is_vector_like_result(&site, axis) || type != site_type(&site, other) ||
        type->format.encoding != NUMBER_FLOAT)
        return (Simpler){0};
    uint32_t unit = type->count;
    for (uint32_t lane = 0; lane < type->count; lane++) {
        uint64_t bits = 0;
        if (!site_lane(&site, axis, lane, &bits))
            return (Simpler){0};
        double real = number_to_double(type->format, bits);
        if (real == 1 && unit == type->count)
            unit = lane;
        else if (real != 0)
            return (Simpler){0};
    }
    if (unit < type->count)
        return site_extract(&site, other, &unit, 1);
    return site_constant(&site, value_scalar(&site.graph->arena, type->element, 0, 0));
}

/* With a unit vector it is one component, and with a zero vector zero. */
static Simpler dot_with_constant(RuleSite *site) {
    if (!site_is(site, site->node, SpvOpDot, 2))
        return (Simpler){0};
    NodeRef left = site_arg(site, site->node, 0);
    NodeRef right = site_arg(site, site->node, 1);
    Simpler simpler = dot_with_axis(*site, left, right);
    return simpler.node ? simpler : dot_with_axis(*site, right, left);
}

static Simpler transpose_twice(RuleSite *site) {
    if (!site_is(site, site->node, SpvOpTranspose, 1))
        return (Simpler){0};
    NodeRef inner = site_arg(site, site->node, 0);
    if (!site_is(site, inner, SpvOpTranspose, 1) || !site_enter(site, inner))
        return (Simpler){0};
    return site_copy(site, site_arg(site, inner, 0));
}

static const Rule rows[] = {
    {"merge-shuffles", "VectorShuffle", .function = merge_shuffles},
    {"construct-to-shuffle", "CompositeConstruct", .over = "CompositeExtract",
     .function = construct_to_shuffle},
    {"known-index", "VectorExtractDynamic VectorInsertDynamic", .function = known_index},
    {"dot-with-constant", "Dot", .function = dot_with_constant, .assumes = ASSUMES_FAST_MATH},
    {"transpose-twice", "Transpose", .over = "Transpose", .function = transpose_twice},
};

const RuleTable rules_vector = {rows, COUNT_OF(rows)};
