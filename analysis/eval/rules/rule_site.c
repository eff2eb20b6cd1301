#include "analysis/eval/rules/rule.h"

enum {
    MODE_ANY_WRAP = MODE_NO_SIGNED_WRAP | MODE_NO_UNSIGNED_WRAP,
    /* The rows are true of rounding to nearest even, with denormals kept and nothing saturated. */
    MODE_OTHER_ARITHMETIC =
        (MODE_ANY_ROUNDING & ~MODE_ROUND_NEAREST_EVEN) | MODE_SOME_FLUSH | MODE_SATURATED,
};

bool site_enter(RuleSite *site, NodeRef node) {
    Mode mode = node_at(site->graph, node)->mode;
    site->mode |= mode & ~(Mode)MODE_ANY_WRAP;
    if (mode & MODE_RELAXED_PRECISION)
        site->assumes |= ASSUMES_RELAXED;
    /* An instruction may wrap, or meet a float that its flags forbid, where the answer does not. */
    if (node != site->node && (mode | node_at(site->graph, site->node)->mode) & MODE_ANY_WRAP)
        site->assumes |= ASSUMES_DEFINED;
    if (mode & MODE_ANY_FAST_MATH_FLAG && !(site->assumes & ASSUMES_APPROXIMATE))
        site->assumes |= ASSUMES_SPECIAL_FLOATS;
    return !(mode & MODE_OTHER_ARITHMETIC) && !node_detail(site->graph, node)->undefined;
}

void site_take_twice(RuleSite *site, NodeRef node) {
    Assumes needed = node_identity_assumes(site->graph, node);
    /* Fast math covers the order of rounding. */
    site->assumes |= site->assumes & ASSUMES_FAST_MATH ? needed & ~ASSUMES_REARRANGED : needed;
}

void site_skip_arithmetic(RuleSite *site, NodeRef node) {
    if (!mode_keeps_every_float(node_at(site->graph, node)->mode) &&
        !(site->assumes & ASSUMES_APPROXIMATE & ~ASSUMES_OPEN_ZERO))
        site->assumes |= ASSUMES_SPECIAL_FLOATS;
}

bool site_lane(RuleSite *site, NodeRef node, uint32_t lane, uint64_t *bits) {
    const Value *value = node_at(site->graph, node)->value, *part = value;
    if (value && !value_is_scalar(value))
        part =
            type_is_scalar(type_member(value->type, lane)) ? value_stored_part(value, lane) : NULL;
    if (part) {
        *bits = part->bits;
        site->assumes |= part->assumes | value->inherited;
    }
    return part;
}

const Value *rule_lanes(Arena *arena, const Type *type, const uint64_t bits[RULE_MAX_LANES]) {
    if (!type_is(type, TYPE_VECTOR))
        return value_scalar(arena, type, bits[0], 0);
    const Value *parts[RULE_MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < type->count; lane++)
        parts[lane] = value_scalar(arena, type->element, bits[lane], 0);
    return value_list(arena, type, parts, type->count);
}

static bool may_assume(const RuleSite *site, Assumes assumes) {
    if (site->exact_only && assumes)
        return false;
    return !(assumes & ASSUMES_ANY_FAST_MATH) || mode_allows_fast_math(site->mode);
}

/* NoContraction keeps what comes before an instruction apart from what comes after it. Without the
 * instruction, what comes before must keep apart by itself, or be no arithmetic at all. */
static bool stays_apart(const RuleSite *site, NodeRef node) {
    const Node *source = node_at(site->graph, node);
    return !(site->mode & ~source->mode & MODE_NO_CONTRACTION) || source->code == NODE_CONSTANT ||
           source->code == NODE_GLOBAL || source->code == SpvOpLoad ||
           !type_is(type_lane(source->type), TYPE_FLOAT);
}

Simpler site_copy(RuleSite *site, NodeRef node) {
    const Type *from = site_type(site, node);
    const Type *to = site_type(site, site->node);
    if (from == to && may_assume(site, site->assumes) && stays_apart(site, node))
        return (Simpler){.node = node, .is_copy = true, .assumes = site->assumes};
    /* Integer instructions may give another signedness than they take. */
    if (from != to && type_is(type_lane(from), TYPE_INT) && type_is(type_lane(to), TYPE_INT) &&
        from->format.width == to->format.width && type_bits(from) == type_bits(to))
        return site_instruction(site,
                                (Expression){.code = SpvOpBitcast, .args = &node, .arg_count = 1});
    return (Simpler){0};
}

Simpler site_constant(RuleSite *site, const Value *value) {
    if (!value || !may_assume(site, site->assumes | value->assumes))
        return (Simpler){0};
    site->assumes |= value->assumes;
    return site_copy(site, node_constant(site->graph, value));
}

/* The new instruction takes the place of the old, under the old one's decorations. It could wrap
 * where the old one did not, or be computed loosely where an operand of the old one could not. */
static bool decorations_fit(const RuleSite *site) {
    Mode own = node_at(site->graph, site->node)->mode;
    Mode lost = site->mode & ~own;
    return !(own & MODE_ANY_WRAP) && (mode_allows_fast_math(lost) || lost & MODE_KERNEL);
}

Simpler site_instruction(RuleSite *site, Expression expression) {
    if (!may_assume(site, site->assumes) || !decorations_fit(site))
        return (Simpler){0};
    /* Devices see through a negation, whatever its decorations. */
    if (expression.code == SpvOpFNegate && !stays_apart(site, expression.args[0]))
        return (Simpler){0};
    expression.type = site_type(site, site->node);
    expression.mode = site->mode;
    NodeRef made = node_apply(site->graph, &expression);
    if (!made || made == site->node || node_detail(site->graph, made)->undefined)
        return (Simpler){0};
    NodeRef number = node_at(site->graph, made)->number;
    if (node_at(site->graph, number)->code == NODE_CONSTANT)
        return site_copy(site, number);

    /* Go on to the simplest form, but never from an answer that a rewrite may use to one that it
     * may not. */
    Simpler further = node_detail(site->graph, made)->simpler;
    if (!further.node || further.node == site->node || !may_assume(site, further.assumes) ||
        (assumes_only_freedoms(site->assumes) && !assumes_only_freedoms(further.assumes)))
        return (Simpler){.node = made, .assumes = site->assumes};
    further.assumes |= site->assumes;
    return further;
}

Simpler site_rearrange(RuleSite *site, Code code, NodeRef first, NodeRef second,
                       const uint32_t *literals, uint32_t count) {
    return site_instruction(site, (Expression){code, .args = (NodeRef[]){first, second}, literals,
                                               second ? 2 : 1, count});
}

Simpler site_extract(RuleSite *site, NodeRef whole, const uint32_t *path, uint32_t depth) {
    const Type *type = site_type(site, whole);
    for (uint32_t i = 0; type && i < depth; i++)
        type = type_member(type, path[i]);
    if (type != site_type(site, site->node))
        return (Simpler){0};
    return depth ? site_rearrange(site, SpvOpCompositeExtract, whole, 0, path, depth)
                 : site_copy(site, whole);
}
