/* Values that a node has only in the blocks that one block dominates: x is 3 under `if (x == 3)`
 * and in `case 3`, and what equals a pinned result follows it. */
#include "analysis/flow/scev/claim.h"
#include "analysis/flow/sweep/sweep.h"

/* Only the nearest are looked at, since that is done for every operand. */
enum { MAX_EQUALITIES_TRIED = 8, MAX_CLAIMS_OF_EDGE = 7 };

void sweep_equate(Sweep *sweep, NodeRef node, NodeRef known) {
    array_push(&sweep->equalities, (Equality){node, known, sweep->nearest_equality});
    sweep->nearest_equality = sweep->equalities.count;
}

NodeRef sweep_equal_here(const Sweep *sweep, NodeRef node) {
    uint32_t at = sweep->nearest_equality;
    NodeRef number = node_at(&sweep->graph, node)->number;
    for (unsigned tried = 0; at && tried < MAX_EQUALITIES_TRIED; tried++) {
        const Equality *equality = &sweep->equalities.items[at - 1];
        if (equality->node == number)
            return equality->known;
        at = equality->outer;
    }
    return node;
}

/* The value may have the other signedness. Under RelaxedPrecision only 16 bits may be equal. */
static void learn(Sweep *sweep, NodeRef node, const Value *value) {
    Graph *graph = &sweep->graph;
    const Node *given = node_at(graph, node);
    if (!value_is_scalar(value) || given->mode & MODE_RELAXED_PRECISION ||
        (given->value && (value->assumes || !given->value->assumes)))
        return;
    value = value_scalar(&graph->arena, given->type, value->bits,
                         value->assumes | node_identity_assumes(graph, node));
    const uint32_t key[] = {sweep->block, sweep->equalities.count, 0};
    sweep_equate(sweep, node,
                 value->assumes
                     ? node_intern(graph,
                                   &(Expression){NODE_REFINED, 0, value->type, &node, key, 1, 3}, 0,
                                   value)
                     : node_constant(graph, value));
}

static void learn_from_condition(Sweep *sweep, BlockRef from) {
    const Graph *graph = &sweep->graph;
    ScevSource source = sweep_view(sweep, sweep->block - 1);
    Claim claims[MAX_CLAIMS_OF_EDGE] = {claim_of_edge(&source, from, sweep->block)};
    for (uint32_t at = 0, count = claims[0].node != 0; at < count; at++) {
        Claim claim = claim_plain(graph, claims[at]);
        Comparison comparison = claim_comparison(graph, claim);
        if (comparison.order == ORDER_EQUAL &&
            !(node_at(graph, claim.node)->mode & MODE_RELAXED_PRECISION)) {
            learn(sweep, comparison.left, node_at(graph, comparison.right)->value);
            learn(sweep, comparison.right, node_at(graph, comparison.left)->value);
        }
        Junction junction = comparison.left ? (Junction){0} : claim_junction(&source, claim);
        if (junction.kind == JUNCTION_BOTH && count + 2 <= MAX_CLAIMS_OF_EDGE) {
            claims[count++] = junction.parts[0];
            claims[count++] = junction.parts[1];
        }
    }
}

/* The label's uses are fewer than the cases of a long switch. */
static void learn_from_case(Sweep *sweep, BlockRef from) {
    const Ir *ir = sweep->ir;
    InstRef terminator = sweep->cfg->blocks[from].terminator;
    NodeRef selector = sweep->blocks[from].choice;
    uint32_t arg = 0, mentions = 0;
    IR_EACH_USE (use, ir, ir_inst(ir, sweep->cfg->blocks[sweep->block].label)->result) {
        if (use->inst == terminator) {
            arg = (uint32_t)ir_arg_index(ir, use);
            mentions++;
        }
    }
    const Type *type = node_at(&sweep->graph, selector)->type;
    if (mentions == 1 && arg > 1 && type_is(type, TYPE_INT))
        learn(sweep, selector,
              value_scalar(&sweep->graph.arena, type, ir_arg_literal(ir, terminator, arg - 1), 0));
}

void sweep_enter_equalities(Sweep *sweep) {
    const Cfg *cfg = sweep->cfg;
    BlockRef dominator = dom_parent(cfg->dominators, sweep->block);
    sweep->nearest_equality = sweep->ends[dominator].nearest_equality;
    if (!dominator || cfg->blocks[sweep->block].predecessors.count != 1 ||
        !sweep->blocks[dominator].choice)
        return;
    if (ir_inst(sweep->ir, cfg->blocks[dominator].terminator)->opcode == SpvOpSwitch)
        learn_from_case(sweep, dominator);
    else
        learn_from_condition(sweep, dominator);
}
