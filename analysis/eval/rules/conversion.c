/* Chains of conversions. */
#include "analysis/eval/rules/rule.h"

/* The operand of an instruction that has just one; else 0, which has no type. */
static NodeRef only_operand(const RuleSite *site, NodeRef node) {
    return node_at(site->graph, node)->arg_count == 1 ? site_arg(site, node, 0) : 0;
}

static Simpler convert(RuleSite *site, Code code, NodeRef source) {
    return site_instruction(site, (Expression){.code = code, .args = &source, .arg_count = 1});
}

static Simpler same_type(RuleSite *site) {
    NodeRef source = only_operand(site, site->node);
    return source ? site_extract(site, source, NULL, 0) : (Simpler){0};
}

static Simpler merge_bitcasts(RuleSite *site) {
    NodeRef inner = only_operand(site, site->node);
    if (!inner || !site_is(site, inner, SpvOpBitcast, 1) || !site_enter(site, inner))
        return (Simpler){0};
    NodeRef source = site_arg(site, inner, 0);
    const Type *from = site_type(site, source);
    const Type *to = site_type(site, site->node);
    uint64_t size = type_bits(to);
    if (!size || type_bits(from) != size || type_bits(site_type(site, inner)) != size)
        return (Simpler){0};
    /* One count of components must be a multiple of the other. */
    if (type_lane_count(from) % type_lane_count(to) && type_lane_count(to) % type_lane_count(from))
        return (Simpler){0};
    return from == to ? site_copy(site, source) : convert(site, SpvOpBitcast, source);
}

/* The width of an integer with as many lanes as the site's result; else 0. */
static unsigned integer_width(const RuleSite *site, NodeRef node) {
    const Type *type = site_type(site, node);
    bool fits = type_is(type_lane(type), TYPE_INT) &&
                type_lane_count(type) == type_lane_count(site_type(site, site->node));
    return fits ? type->format.width : 0;
}

static Simpler merge_resizes(RuleSite *site) {
    NodeRef inner = only_operand(site, site->node);
    bool zero_extends = site_is(site, inner, SpvOpUConvert, 1);
    if ((!zero_extends && !site_is(site, inner, SpvOpSConvert, 1)) || !site_enter(site, inner))
        return (Simpler){0};
    NodeRef source = site_arg(site, inner, 0);
    unsigned from = integer_width(site, source);
    unsigned between = integer_width(site, inner);
    unsigned to = integer_width(site, site->node);
    Code outer = node_at(site->graph, site->node)->code;
    if (!from || !between || !to || (between < from && between < to))
        return (Simpler){0};
    if (to == from)
        return site_copy(site, source);
    if (to < from)
        return convert(site, outer, source);
    /* Widening twice is one step only if both fill the new bits the same way. */
    return site_is(site, inner, outer, 1) ? convert(site, outer, source) : (Simpler){0};
}

static const Rule rows[] = {
    {"same-type", "CopyObject Bitcast", .function = same_type},
    {"merge-bitcasts", "Bitcast", .over = "Bitcast", .function = merge_bitcasts},
    {"merge-resizes", "UConvert SConvert", .function = merge_resizes},
};

const RuleTable rules_conversion = {rows, COUNT_OF(rows)};
