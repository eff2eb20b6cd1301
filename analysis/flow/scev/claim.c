#include "analysis/flow/scev/claim.h"

enum { MAX_NEGATIONS = 4, MAX_STRIPPED = 4 };

Claim claim_plain(const Graph *graph, Claim claim) {
    for (int i = 0; i < MAX_NEGATIONS; i++) {
        const Node *node = node_at(graph, claim.node);
        if ((node->code != SpvOpLogicalNot && node->code != NODE_REFINED) || node->arg_count != 1)
            break;
        claim =
            (Claim){node_args(graph, claim.node)[0], claim.holds == (node->code == NODE_REFINED)};
    }
    return claim;
}

Comparison claim_comparison(const Graph *graph, Claim claim) {
    const Node *node = node_at(graph, claim.node);
    OrderTest test = order_test_of(node->code);
    if (!test.order || node->arg_count != 2 || !type_is(node->type, TYPE_BOOL))
        return (Comparison){0};
    const NodeRef *args = node_args(graph, claim.node);
    unsigned width = scev_width(graph, args[0]);
    if (!width || width != scev_width(graph, args[1]))
        return (Comparison){0};
    return (Comparison){args[0], args[1], test.order ^ (claim.holds ? 0 : ORDER_ANY),
                        test.is_signed};
}

NodeRef claim_subject(const Graph *graph, NodeRef ref) {
    for (int i = 0; i < MAX_STRIPPED; i++) {
        const Node *node = node_at(graph, ref);
        const NodeRef *args = node_args(graph, ref);
        bool is_linear = node->code == SpvOpIAdd || node->code == SpvOpISub ||
                         node->code == SpvOpIMul || node->code == SpvOpShiftLeftLogical;
        if (node->arg_count != 1 &&
            !(is_linear && node->arg_count == 2 && node_at(graph, args[1])->value))
            break;
        if (node->code == NODE_CARRIED || node->code == SpvOpLoad || node->code == NODE_CALL ||
            node->code == NODE_CONTENTS || node->code == SpvOpCompositeExtract)
            break;
        ref = args[0];
    }
    return node_at(graph, ref)->code == NODE_CONSTANT ? 0 : ref;
}

bool claim_is_past_counter(const ScevSource *source, NodeRef ref, BlockRef block) {
    const Node *node = node_at(source->graph, ref);
    return node->code == NODE_CARRIED &&
           !cfg_loop_contains(source->cfg, source->cfg->blocks[node->origin].loop, block);
}

static bool are_same(const Graph *graph, Claim a, Claim b) {
    a = claim_plain(graph, a);
    b = claim_plain(graph, b);
    if (a.node == b.node)
        return a.holds == b.holds;
    Comparison x = claim_comparison(graph, a);
    Comparison y = claim_comparison(graph, b);
    if (x.left != y.left)
        y = (Comparison){y.right, y.left, order_swapped(y.order), y.is_signed};
    return x.left && x.left == y.left && x.right == y.right && x.order == y.order &&
           x.is_signed == y.is_signed;
}

/* Whenever `given` holds, so does `claim`. */
static bool follows(const Graph *graph, Claim given, Claim claim) {
    const Value *value = node_at(graph, claim.node)->value;
    if (value_is_exact(value) && value_is_scalar(value))
        return (value->bits != 0) == claim.holds;
    return are_same(graph, given, claim);
}

/* For `choice ? chosen : other`, where the choice settles the claim about `chosen`. */
static Junction of_choice(const Graph *graph, Claim choice, Claim chosen, Claim other) {
    if (follows(graph, choice, chosen))
        return (Junction){JUNCTION_EITHER, {choice, other}};
    if (follows(graph, choice, claim_negated(chosen)))
        return (Junction){JUNCTION_BOTH, {claim_negated(choice), other}};
    return (Junction){0};
}

/* The first predecessor is the dominator, so any path that misses its edge takes the other. */
static Junction of_short_circuit(const ScevSource *source, BlockRef join, Claim first,
                                 Claim second) {
    BlockList sources = source->cfg->blocks[join].predecessors;
    if (sources.count != 2 || sources.items[1] >= join ||
        sources.items[0] != dom_parent(source->cfg->dominators, join))
        return (Junction){0};
    Claim skips = claim_of_edge(source, sources.items[0], join);
    return skips.node ? of_choice(source->graph, skips, first, second) : (Junction){0};
}

Junction claim_junction(const ScevSource *source, Claim claim) {
    const Graph *graph = source->graph;
    const Node *node = node_at(graph, claim.node);
    if (node->arg_count < 2 || !type_is(node->type, TYPE_BOOL))
        return (Junction){0};
    const NodeRef *args = node_args(graph, claim.node);
    Claim first = {args[0], claim.holds};
    Claim second = {args[1], claim.holds};
    if (node->code == SpvOpLogicalAnd || node->code == SpvOpLogicalOr)
        return (Junction){(node->code == SpvOpLogicalAnd) == claim.holds ? JUNCTION_BOTH
                                                                         : JUNCTION_EITHER,
                          {first, second}};
    if (node->code == NODE_JOIN)
        return of_short_circuit(source, scev_join_block(graph, claim.node), first, second);
    if (node->code != SpvOpSelect || node->arg_count != 3)
        return (Junction){0};
    Claim third = {args[2], claim.holds};
    Junction junction = of_choice(graph, (Claim){args[0], true}, second, third);
    return junction.kind ? junction : of_choice(graph, (Claim){args[0], false}, third, second);
}

Claim claim_of_edge(const ScevSource *source, BlockRef from, BlockRef to) {
    const Block *block = &source->cfg->blocks[from];
    if (block->successors.count != 2 ||
        ir_inst(source->ir, block->terminator)->opcode != SpvOpBranchConditional)
        return (Claim){0};
    NodeRef condition = scev_source_condition(source, from);
    if (!type_is(node_at(source->graph, condition)->type, TYPE_BOOL))
        return (Claim){0};
    return (Claim){condition, block->successors.items[0] == to};
}

Guards claim_guards(const ScevSource *source, BlockRef block) {
    const Cfg *cfg = source->cfg;
    Guards guards = {0};
    uint32_t expanded = 0;
    BlockRef guarded = cfg->incomplete ? 0 : cfg->blocks[block].guarded;
    for (int seen = 0; guarded && seen < CLAIM_MAX_GUARDS && guards.count < CLAIM_MAX_GUARDS;
         seen++) {
        BlockRef from = cfg->blocks[guarded].predecessors.items[0];
        Claim claim = claim_of_edge(source, from, guarded);
        if (claim.node)
            guards.items[guards.count++] = claim_plain(source->graph, claim);
        for (; expanded < guards.count && guards.count + 2 <= CLAIM_MAX_GUARDS; expanded++) {
            Junction junction = claim_junction(source, guards.items[expanded]);
            for (int i = 0; i < 2 && junction.kind == JUNCTION_BOTH; i++)
                guards.items[guards.count++] = claim_plain(source->graph, junction.parts[i]);
        }
        guarded = cfg->blocks[from].guarded;
    }
    return guards;
}
