/* Which edges run, and what arrives where they meet. Many edges are joined as a balanced tree, the
 * same one for every phi and local of a block, so that equal phis are one node. */
#include "analysis/flow/branch.h"
#include "analysis/flow/sweep/sweep.h"

/* How many of the block's predecessors come before `limit`. */
static uint32_t predecessors_before(const Sweep *sweep, BlockRef block, BlockRef limit) {
    return cfg_count_below(sweep->cfg->blocks[block].predecessors, limit);
}

/* Whether every way into the block is a forward edge or the back edge of its loop. */
static bool has_plain_entries(const Cfg *cfg, BlockRef block) {
    return !cfg->incomplete && cfg_is_reachable(cfg, block) && !cfg->blocks[block].irreducible;
}

Edges sweep_forward_edges(const Sweep *sweep, BlockRef block) {
    if (!has_plain_entries(sweep->cfg, block))
        return (Edges){block, 0, 0};
    return (Edges){block, 0, predecessors_before(sweep, block, block)};
}

Edges sweep_back_edges(const Sweep *sweep, BlockRef block) {
    if (!has_plain_entries(sweep->cfg, block))
        return (Edges){block, 0, 0};
    uint32_t first = predecessors_before(sweep, block, block);
    return (Edges){block, first,
                   predecessors_before(sweep, block, sweep->cfg->reachable_count + 1) - first};
}

static BlockRef target_of(const Sweep *sweep, InstRef terminator, uint32_t arg) {
    return cfg_block_named(sweep->cfg, sweep->ir, ir_arg_id(sweep->ir, terminator, arg));
}

void sweep_decide(Sweep *sweep, InstRef terminator) {
    const Ir *ir = sweep->ir;
    unsigned opcode = ir_inst(ir, terminator)->opcode;
    if (opcode != SpvOpBranchConditional && opcode != SpvOpSwitch)
        return;
    BlockFacts *state = &sweep->blocks[sweep->block];
    IdRef choice = ir_arg_id(ir, terminator, 0);
    state->choice = sweep_operand(sweep, choice);
    if (ir_inst(ir, ir_definition(ir, choice))->block != ir_inst(ir, terminator)->block)
        state->choice = sweep_refine(sweep, state->choice, terminator);
    state->taken =
        branch_taken(sweep->cfg, ir, terminator, node_at(&sweep->graph, state->choice)->value);
}

/* Whether the edge leaves a loop that a trial saw take another exit. */
static Deadness exit_deadness(const Sweep *sweep, BlockRef from, BlockRef to) {
    const Cfg *cfg = sweep->cfg;
    for (LoopRef loop = cfg->blocks[from].loop;
         loop && sweep->loops[loop].is_small && !cfg_loop_contains(cfg, loop, to);
         loop = cfg->loops[loop].parent) {
        const LoopState *state = &sweep->loops[loop];
        if (state->exit.source && (state->exit.source != from || state->exit.target != to))
            return (Deadness){true, state->exit_assumes};
    }
    return (Deadness){0};
}

/* Of two reasons, one that assumes nothing is the better. */
static Deadness either(Deadness first, Deadness second) {
    return second.is_dead && !(first.is_dead && second.assumes) ? second : first;
}

static Deadness edge_deadness(const Sweep *sweep, BlockRef from, BlockRef to) {
    const BlockFacts *state = &sweep->blocks[from];
    Deadness deadness = state->deadness;
    if (state->taken && state->taken != to)
        deadness = either(deadness,
                          (Deadness){true, node_at(&sweep->graph, state->choice)->value->assumes});
    return either(deadness, exit_deadness(sweep, from, to));
}

typedef struct Fork {
    Sweep *sweep;
    uint32_t key[2]; /* the block, and where its predecessors are split */
    Deadness left, right;
} Fork;

static NodeRef join_nodes(void *data, NodeRef a, NodeRef b) {
    const Fork *fork = data;
    Graph *graph = &fork->sweep->graph;
    const Node *left = node_at(graph, a), *right = node_at(graph, b);
    if (a == b)
        return a;
    if (left->type != right->type)
        return sweep_opaque(fork->sweep, NULL);
    const Value *value =
        fork->left.is_dead == fork->right.is_dead
            ? value_meet(&graph->arena, left->value, right->value)
            : value_assuming(&graph->arena, fork->left.is_dead ? right->value : left->value,
                             fork->left.assumes | fork->right.assumes);
    NodeRef joined = node_intern(
        graph, &(Expression){NODE_JOIN, 0, left->type, (NodeRef[]){a, b}, fork->key, 2, 2},
        fork->sweep->block, value);
    return node_at(graph, joined)->number;
}

static NodeRef join_locals(void *data, uint32_t variable, NodeRef a, NodeRef b) {
    Sweep *sweep = ((const Fork *)data)->sweep;
    if (!sweep_has_room_for_locals(sweep))
        return 0;
    if (node_at(&sweep->graph, a)->type != node_at(&sweep->graph, b)->type) {
        a = sweep_typed(sweep, variable, a);
        b = sweep_typed(sweep, variable, b);
    }
    return join_nodes(data, a, b);
}

/* Joins `nodes`, which has one for each predecessor, or else the locals. */
static Joined join(Sweep *sweep, Edges edges, const NodeRef *nodes) {
    if (edges.count == 1) {
        BlockRef from = sweep->cfg->blocks[edges.to].predecessors.items[edges.first];
        return (Joined){nodes ? nodes[edges.first] : sweep->ends[from].locals,
                        edge_deadness(sweep, from, edges.to)};
    }
    uint32_t half = edges.count / 2;
    Joined left = join(sweep, (Edges){edges.to, edges.first, half}, nodes);
    Joined right = join(sweep, (Edges){edges.to, edges.first + half, edges.count - half}, nodes);
    if (deadness_is_sure(left.deadness) != deadness_is_sure(right.deadness))
        return deadness_is_sure(left.deadness) ? right : left;

    Fork fork = {sweep, {edges.to, edges.first + half}, left.deadness, right.deadness};
    Joined joined = {nodes ? join_nodes(&fork, left.what, right.what)
                           : locals_join(&sweep->store, left.what, right.what, join_locals, &fork),
                     {0}};
    if (left.deadness.is_dead && right.deadness.is_dead)
        joined.deadness = (Deadness){true, left.deadness.assumes | right.deadness.assumes};
    return joined;
}

Joined sweep_join_locals(Sweep *sweep, Edges edges) {
    return join(sweep, edges, NULL);
}

Joined sweep_join_phi(Sweep *sweep, Edges edges, InstRef phi) {
    const Ir *ir = sweep->ir;
    BlockList predecessors = sweep->cfg->blocks[edges.to].predecessors;
    uint32_t end = edges.first + edges.count;
    U32Array *nodes = &sweep->context->args;
    nodes->count = 0;
    array_extend_to(nodes, end);
    for (uint32_t i = 0; i + 1 < ir_arg_count(ir, phi); i += 2) {
        BlockRef from = target_of(sweep, phi, i + 1);
        uint32_t at = predecessors_before(sweep, edges.to, from);
        if (at >= edges.first && at < end && predecessors.items[at] == from)
            nodes->items[at] = nodes->items[at] ? sweep_opaque(sweep, NULL)
                                                : sweep_plain_operand(sweep, ir_arg_id(ir, phi, i));
    }
    const Type *type = type_declared(ir, ir_inst(ir, phi)->type);
    for (uint32_t at = edges.first; at < end; at++)
        if (!nodes->items[at] || node_at(&sweep->graph, nodes->items[at])->type != type)
            nodes->items[at] = sweep_opaque(sweep, type);
    return join(sweep, edges, nodes->items);
}
