/* Matches a parsed rule and builds its result. Recursion follows the rule, never the graph. */
#include "analysis/eval/graph/known_bits.h"
#include "analysis/eval/rules/rule_pattern.h"

#include <math.h>

typedef struct RuleMatch {
    RuleSite site;
    uint32_t order;     /* which instructions are commuted */
    uint32_t bound;     /* a bit for each letter */
    const Type *scalar; /* of the numbers in brackets: the first type met that is not boolean */
    NodeRef *nodes;     /* by letter */
    bool leaves_no_instruction; /* the result is a letter or a constant */
} RuleMatch;

static const Type boolean = {.kind = TYPE_BOOL, .format = {NUMBER_UNSIGNED, 1}, .scalars = 1};

static bool match_literal(RuleMatch *match, const Term *term, NodeRef node) {
    const Type *type = site_type(&match->site, node);
    uint64_t wanted = 0;
    if (!rule_is_known(match->site.graph, node) || type_lane_count(type) > RULE_MAX_LANES ||
        !rule_literal(term, type_lane(type), &wanted))
        return false;
    uint64_t compared = number_mask(type->format.width) >> (term->kind == TERM_ZERO);
    for (uint32_t lane = 0; lane < type_lane_count(type); lane++) {
        uint64_t bits = 0;
        if (!site_lane(&match->site, node, lane, &bits) || (bits & compared) != wanted)
            return false;
    }
    return true;
}

static bool match_letter(RuleMatch *match, const Term *term, NodeRef node) {
    if (match->bound >> term->letter & 1) {
        site_take_twice(&match->site, node);
        return match->nodes[term->letter] == node;
    }
    match->bound |= 1U << term->letter;
    match->nodes[term->letter] = node;
    return term->kind == TERM_ANY || rule_is_known(match->site.graph, node);
}

/* A row that assumes fast math anyway may start from what such a row made of an operand. A long
 * chain of constants then merges in one step for each link. */
static NodeRef merged_form(RuleSite *site, NodeRef node) {
    Simpler simpler = node_detail(site->graph, node)->simpler;
    if (!(site->assumes & simpler.assumes & ASSUMES_FAST_MATH) || simpler.is_copy ||
        node == site->node ||
        node_at(site->graph, simpler.node)->code != node_at(site->graph, node)->code)
        return node;
    site->assumes |= simpler.assumes;
    return simpler.node;
}

static NodeRef operand(const RuleSite *site, NodeRef node, const Term *term, uint32_t order,
                       uint32_t index) {
    return site_arg(site, node, order & term->swap && index < 2 ? 1 - index : index);
}

static bool match_term(RuleMatch *match, const Term *term, NodeRef node) {
    RuleSite *site = &match->site;
    if (term->kind == TERM_ANY || term->kind == TERM_KNOWN)
        return match_letter(match, term, node);
    if (term->kind != TERM_INSTRUCTION)
        return match_literal(match, term, node);
    if (!site_is(site, node, term->code, term->arg_count))
        return false;
    node = merged_form(site, node);
    const Type *operands =
        type_lane(site_type(site, site_arg(site, node, term->code == SpvOpSelect)));
    if (!match->scalar && !type_is(operands, TYPE_BOOL))
        match->scalar = operands;
    if (match->leaves_no_instruction && term->code != SpvOpSelect && type_is(operands, TYPE_FLOAT))
        site_skip_arithmetic(site, node);
    for (uint32_t i = 0; i < term->arg_count; i++)
        if (!match_term(match, term->args[i], operand(site, node, term, match->order, i)))
            return false;
    return typing_node_fits(site->graph, node) && (node == site->node || site_enter(site, node));
}

/* A rule's [bracketed] terms are folded one component at a time. The values are temporary, and
 * whatever they assume is added to the match. */

/* If merging two float constants overflows or underflows, the rule would change the result
 * completely, which not even fast math allows. */
static bool is_in_range(Code code, const Value *value) {
    if (value->type->kind != TYPE_FLOAT || code == SpvOpFNegate)
        return true;
    double real = number_to_double(value->type->format, value->bits);
    if (real == 0)
        return code == SpvOpFAdd || code == SpvOpFSub;
    return isfinite(real) && !number_is_denormal(value->type->format, value->bits);
}

static const Value *evaluate(RuleMatch *match, const Term *term, uint32_t lane);

static const Value *evaluate_fold(RuleMatch *match, const Term *term, uint32_t lane) {
    const Value *values[TERM_MAX_ARGS] = {0};
    const Type *types[TERM_MAX_ARGS] = {0};
    for (uint32_t i = 0; i < term->arg_count; i++) {
        values[i] = evaluate(match, term->args[i], lane);
        if (!values[i])
            return NULL;
        types[i] = values[i]->type;
    }
    Operation operation = {
        .code = term->code,
        .mode = MODE_ROUND_NEAREST_EVEN | MODE_KEEPS_SPECIALS,
        .type = opcode_has(term->code, OP_COMPARES) ? &boolean : types[term->code == SpvOpSelect],
        .count = term->arg_count,
        .types = types,
        .values = values,
    };
    const Value *value = fold(&match->site.graph->arena, &operation).value;
    if (!value || !is_in_range(term->code, value))
        return NULL;
    match->site.assumes |= value->assumes;
    return value;
}

static const Value *evaluate_letter(RuleMatch *match, const Term *term, uint32_t lane) {
    NodeRef node = match->nodes[term->letter];
    const Type *type = type_lane(site_type(&match->site, node));
    uint64_t bits = 0;
    if (!site_lane(&match->site, node, lane, &bits))
        return NULL;
    /* Integers are all read in one type, although a shift count may have another width. */
    if (!type_is(type, TYPE_BOOL))
        type = match->scalar;
    if (!type || bits > number_mask(type->format.width))
        return NULL;
    return value_scalar(&match->site.graph->arena, type, bits, 0);
}

static const Value *evaluate(RuleMatch *match, const Term *term, uint32_t lane) {
    Arena *arena = &match->site.graph->arena;
    switch (term->kind) {
    case TERM_ANY:
        return evaluate_letter(match, term, lane);
    case TERM_FOLD:
        return evaluate_fold(match, term, lane);
    case TERM_ONES:
    case TERM_MAYBE_ONES: {
        NodeRef node = match->nodes[term->args[0]->letter];
        if (rule_is_known(match->site.graph, node))
            return evaluate_letter(match, term->args[0], lane);
        KnownBits known = known_bits_of(match->site.graph, node);
        uint64_t bits = term->kind == TERM_ONES ? known.ones : ~known.zeros;
        return value_scalar(arena, match->scalar, bits & number_mask(match->scalar->format.width),
                            0);
    }
    case TERM_IS_POWER_OF_TWO: {
        const Value *value = evaluate(match, term->args[0], lane);
        uint64_t fraction = number_mask(number_float_layout(match->scalar->format).fraction_bits);
        return value ? value_scalar(arena, &boolean, !(value->bits & fraction), 0) : NULL;
    }
    default: {
        const Type *type = term->kind == TERM_BOOL ? &boolean : match->scalar;
        uint64_t bits = 0;
        return rule_literal(term, type, &bits) ? value_scalar(arena, type, bits, 0) : NULL;
    }
    }
}

static bool evaluate_bits(RuleMatch *match, const Term *term, uint32_t lane, uint64_t *bits) {
    Arena *arena = &match->site.graph->arena;
    size_t mark = arena->used;
    const Value *value = evaluate(match, term, lane);
    *bits = value ? value->bits : 0;
    arena_rewind(arena, mark);
    return value != NULL;
}

static bool guards_hold(RuleMatch *match, const Term *guards) {
    uint32_t lanes = type_lane_count(site_type(&match->site, match->site.node));
    for (const Term *guard = guards; guard; guard = guard->next)
        for (uint32_t lane = 0; lane < lanes; lane++) {
            uint64_t holds = 0;
            if (!evaluate_bits(match, guard, lane, &holds) || !holds)
                return false;
        }
    return true;
}

/* The result */

static const Value *build_constant(RuleMatch *match, const Term *term, const Type *type) {
    uint64_t bits[RULE_MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < type_lane_count(type); lane++)
        if (!evaluate_bits(match, term, lane, &bits[lane]))
            return NULL;
    return rule_lanes(&match->site.graph->arena, type, bits);
}

/* The type for a constant operand: that of the operand beside it, unless the two may differ. */
static const Type *operand_type(const RuleMatch *match, const Term *instruction, uint32_t index) {
    const Type *result = site_type(&match->site, match->site.node);
    const Term *beside = instruction->args[index ? 0 : instruction->arg_count - 1];
    Shape second = opcode_operand(opcode_info(instruction->code), 1);
    if (index && second & SHAPE_SAME_SCALAR)
        return type_lane(result);
    if (instruction->code == SpvOpSelect ||
        (!index && !(second & (SHAPE_SAME_TYPE | SHAPE_SAME_WIDTH))))
        return result;
    return site_type(&match->site, match->nodes[beside->letter]);
}

static Simpler build(RuleMatch *match, const Term *right) {
    RuleSite *site = &match->site;
    const Type *type = site_type(site, site->node);
    if (right->kind == TERM_ANY)
        return site_copy(site, match->nodes[right->letter]);
    if (right->kind != TERM_INSTRUCTION)
        return site_constant(site, build_constant(match, right, type));

    NodeRef args[TERM_MAX_ARGS] = {0};
    for (uint32_t i = 0; i < right->arg_count; i++) {
        const Term *arg = right->args[i];
        if (arg->kind == TERM_ANY) {
            args[i] = match->nodes[arg->letter];
            continue;
        }
        const Value *value = build_constant(match, arg, operand_type(match, right, i));
        if (!value)
            return (Simpler){0};
        args[i] = node_constant(site->graph, value);
    }
    Expression expression = {
        .code = right->code, .type = type, .args = args, .arg_count = right->arg_count};
    return typing_fits(site->graph, &expression) ? site_instruction(site, expression)
                                                 : (Simpler){0};
}

/* Most attempts fail here, on the opcodes of the operands and on which of them are known. */
static bool outline_fits(const Graph *graph, const Term *term, NodeRef node) {
    if (term->kind == TERM_INSTRUCTION)
        return node_at(graph, node)->code == term->code;
    return term->kind == TERM_ANY || rule_is_known(graph, node);
}

static bool may_match(const RuleSite *site, const Term *root, uint32_t order) {
    if (node_at(site->graph, site->node)->arg_count != root->arg_count)
        return false;
    for (uint32_t i = 0; i < root->arg_count; i++)
        if (!outline_fits(site->graph, root->args[i], operand(site, site->node, root, order, i)))
            return false;
    return true;
}

Simpler rule_match(RuleSite *site, const RulePattern *pattern) {
    if (type_lane_count(site_type(site, site->node)) > RULE_MAX_LANES)
        return (Simpler){0};
    NodeRef nodes[TERM_LETTERS];
    for (uint32_t order = 0; order < pattern->orders; order++) {
        if (!may_match(site, pattern->left, order))
            continue;
        RuleMatch match = {.site = *site,
                           .order = order,
                           .nodes = nodes,
                           .leaves_no_instruction = pattern->right->kind != TERM_INSTRUCTION};
        if (!match_term(&match, pattern->left, site->node) ||
            (match.site.exact_only && match.site.assumes) || !guards_hold(&match, pattern->guards))
            continue;
        Simpler simpler = build(&match, pattern->right);
        if (simpler.node)
            return simpler;
    }
    return (Simpler){0};
}
