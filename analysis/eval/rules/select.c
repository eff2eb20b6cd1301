/* OpSelect, and instructions that take one. */
#include "analysis/eval/rules/rule.h"

enum { MAX_OPERANDS = 3 };

static bool selects_constants(const RuleSite *site, NodeRef node) {
    return site_is(site, node, SpvOpSelect, 3) && !rule_is_known(site->graph, node) &&
           rule_is_known(site->graph, site_arg(site, node, 1)) &&
           rule_is_known(site->graph, site_arg(site, node, 2));
}

/* The site's instruction, folded with one arm in the place of the select. */
static const Value *fold_arm(RuleSite *site, NodeRef select, uint32_t arm) {
    const Node *node = node_at(site->graph, site->node);
    const Value *values[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->arg_count; i++) {
        NodeRef arg = site_arg(site, site->node, i);
        values[i] = node_at(site->graph, arg == select ? site_arg(site, arg, arm) : arg)->value;
    }
    const Value *value = node_fold(site->graph, &site->graph->arena, site->node, values).value;
    if (!value || !value->complete)
        return NULL;
    site->assumes |= value->assumes;
    return value;
}

/* Before SPIR-V 1.4 a condition has as many lanes as the result, so keep to shapes in use. */
static bool condition_fits(const RuleSite *site, NodeRef select) {
    const Node *node = node_at(site->graph, site->node);
    if (!type_is_scalar(type_lane(node->type)) || type_lane_count(node->type) > RULE_MAX_LANES)
        return false;
    if (type_is(site_type(site, site_arg(site, select, 0)), TYPE_VECTOR))
        return typing_node_fits(site->graph, site->node);
    return type_is_scalar(node->type) || type_is(site_type(site, select), TYPE_VECTOR);
}

/* A scalar or a vector as a constant. What it assumes has gone to the site. */
static NodeRef written_out(RuleSite *site, const Value *value) {
    uint64_t bits[RULE_MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < type_lane_count(value->type); lane++)
        bits[lane] = (value_is_scalar(value) ? value : value_stored_part(value, lane))->bits;
    return node_constant(site->graph, rule_lanes(&site->graph->arena, value->type, bits));
}

/* f(c ? a : b, k) is c ? f(a, k) : f(b, k). */
static Simpler through_select(RuleSite *site) {
    const Node *node = node_at(site->graph, site->node);
    if (node->arg_count > MAX_OPERANDS || node->code == SpvOpSelect)
        return (Simpler){0};
    NodeRef select = 0;
    for (uint32_t i = 0; i < node->arg_count; i++) {
        NodeRef arg = site_arg(site, site->node, i);
        if (!select && selects_constants(site, arg))
            select = arg;
        else if (arg != select && !rule_is_known(site->graph, arg))
            return (Simpler){0};
    }
    if (!select || !typing_node_fits(site->graph, select) || !condition_fits(site, select) ||
        !site_enter(site, select))
        return (Simpler){0};
    const Value *yes = fold_arm(site, select, 1);
    const Value *no = fold_arm(site, select, 2);
    if (!yes || !no)
        return (Simpler){0};
    if (value_equal(yes, no))
        return site_copy(site, written_out(site, yes));
    NodeRef args[] = {site_arg(site, select, 0), 0, 0};
    args[1] = written_out(site, yes);
    args[2] = written_out(site, no);
    return site_instruction(site, (Expression){.code = SpvOpSelect, .args = args, .arg_count = 3});
}

static Simpler select_to_shuffle(RuleSite *site) {
    const Type *type = site_type(site, site->node);
    if (!type_is(type, TYPE_VECTOR) || type->count > RULE_MAX_LANES ||
        !typing_node_fits(site->graph, site->node))
        return (Simpler){0};
    uint32_t components[RULE_MAX_LANES];
    for (uint32_t lane = 0; lane < type->count; lane++) {
        uint64_t first = 0;
        if (!site_lane(site, site_arg(site, site->node, 0), lane, &first))
            return (Simpler){0};
        components[lane] = first ? lane : type->count + lane;
    }
    return site_rearrange(site, SpvOpVectorShuffle, site_arg(site, site->node, 1),
                          site_arg(site, site->node, 2), components, type->count);
}

static const Rule rows[] = {
    {"select-same", "(Select c x x)", "x"},
    {"select-first", "(Select true x y)", "x"},
    {"select-second", "(Select false x y)", "y"},
    {"select-condition", "(Select c true false)", "c"},
    {"select-negation", "(Select c false true)", "(LogicalNot c)"},
    {"select-or", "(Select c true x)", "(LogicalOr c x)"},
    {"select-and", "(Select c x false)", "(LogicalAnd c x)"},
    {"select-by-negation", "(Select (LogicalNot c) x y)", "(Select c y x)"},
    {"select-again-first", "(Select c (Select c x y) z)", "(Select c x z)"},
    {"select-again-second", "(Select c x (Select c y z))", "(Select c x z)"},
    {"select-if-equal", "(Select (IEqual x y) x y)", "y"},
    {"select-if-unequal", "(Select (INotEqual x y) x y)", "x"},
    {"select-to-shuffle", "Select", .function = select_to_shuffle},
    {"through-select", "*", .over = "Select", .function = through_select},
};

const RuleTable rules_select = {rows, COUNT_OF(rows)};
