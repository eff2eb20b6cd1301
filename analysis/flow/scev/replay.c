#include "analysis/flow/scev/replay.h"

/* Thousands of functions get less each, as they do for trials. */
static uint32_t most_folds(const Replay *replay) {
    enum { MIN_FOLDS = 256, MAX_FOLDS = 1024 };
    uint32_t share = replay->scev->source->spare_steps;
    return share < MIN_FOLDS ? MIN_FOLDS : share > MAX_FOLDS ? MAX_FOLDS : share;
}

static const ReplayNode *find(const Replay *replay, NodeRef node) {
    for (const ReplayNode *entry = replay->nodes; entry < replay->nodes + replay->count; entry++)
        if (entry->node == node)
            return entry;
    return NULL;
}

static bool add(Replay *replay, NodeRef node) {
    if (find(replay, node))
        return true;
    if (!node || replay->count == REPLAY_MAX_NODES)
        return false;
    replay->nodes[replay->count++] = (ReplayNode){.node = node};
    return true;
}

/* The value of a node that is older than the loop, which may be the result of an earlier one. */
static const Value *value_on_entry(Scev *scev, NodeRef node, BlockRef header) {
    const Value *value = scev_value(scev, node);
    const Poly *poly = value ? NULL : scev_at(scev, node, header);
    if (!poly_is_constant(poly))
        return value;
    const Type *type = node_at(scev->source->graph, node)->type;
    return value_scalar(&scev->arena, type, poly_constant_term(poly), 0);
}

/* Adds what the entry depends on. */
static bool expand(Replay *replay, ReplayNode *entry, BlockRef header) {
    const ScevSource *source = replay->scev->source;
    Node node = *node_at(source->graph, entry->node);
    if (node.origin < header || scev_value(replay->scev, entry->node)) {
        entry->is_invariant = true;
        entry->value = value_on_entry(replay->scev, entry->node, header);
        return entry->value;
    }
    const NodeRef *args = node_args(source->graph, entry->node);
    if (node.code == NODE_CARRIED && node.origin == header) {
        entry->value = value_on_entry(replay->scev, args[0], header);
        if (!entry->value || !scev_await(replay->scev, source->cfg->blocks[header].loop))
            return false;
        entry->next = scev_source_next(source, entry->node);
        return add(replay, entry->next);
    }
    if ((node.code != NODE_REFINED && !node_can_fold(node.code)) ||
        node.arg_count > REPLAY_MAX_ARGS)
        return false;
    for (uint32_t i = 0; i < node.arg_count; i++)
        if (!add(replay, args[i]))
            return false;
    return true;
}

static const Value *compute(Replay *replay, NodeRef ref) {
    const Graph *graph = replay->scev->source->graph;
    const Node *node = node_at(graph, ref);
    const Value *values[REPLAY_MAX_ARGS] = {0};
    for (uint32_t i = 0; i < node->arg_count; i++)
        values[i] = find(replay, node_args(graph, ref)[i])->value;
    if (node->code == NODE_REFINED)
        return values[0];
    return node_fold(graph, &replay->scev->arena, ref, values).value;
}

/* Only the goal must be known: the iteration that leaves the loop may index past the end of a
 * table, in a block that it never comes to. */
static bool run_iteration(Replay *replay) {
    for (ReplayNode *entry = replay->nodes; entry < replay->nodes + replay->count; entry++) {
        if (entry->is_invariant || entry->next)
            continue;
        replay->folds++;
        entry->value = compute(replay, entry->node);
        Assumes assumes = entry->value ? entry->value->assumes : 0;
        if (entry->node != replay->goal)
            assumes &= ~(Assumes)ASSUMES_OPEN_ZERO;
        if (assumes & ASSUMES_ANY_ROUNDING & ~ASSUMES_OPEN_ZERO)
            assumes |= ASSUMES_ROUNDED_IN_LOOP;
        if (!scev_assume(replay->scev, assumes))
            entry->value = NULL;
    }
    return value_is_scalar(replay_value(replay));
}

static int by_age(const void *a, const void *b) {
    NodeRef first = ((const ReplayNode *)a)->node;
    NodeRef second = ((const ReplayNode *)b)->node;
    return (first > second) - (first < second);
}

bool replay_start(Replay *replay, Scev *scev, LoopRef loop, NodeRef goal) {
    *replay = (Replay){.scev = scev, .goal = goal};
    const ScevSource *source = scev->source;
    if (source->cfg->incomplete || !add(replay, goal))
        return false;
    for (uint32_t i = 0; i < replay->count; i++)
        if (!expand(replay, &replay->nodes[i], source->cfg->loops[loop].header))
            return false;
    qsort(replay->nodes, replay->count, sizeof *replay->nodes, by_age);
    return run_iteration(replay);
}

bool replay_advance(Replay *replay) {
    if (++replay->folds > most_folds(replay))
        return false;
    const Value *next[REPLAY_MAX_NODES] = {0};
    replay->is_settled = true;
    for (uint32_t i = 0; i < replay->count; i++) {
        const ReplayNode *entry = &replay->nodes[i];
        next[i] = entry->next ? find(replay, entry->next)->value : entry->value;
        replay->is_settled &= !entry->next || value_equal(next[i], entry->value);
    }
    if (replay->is_settled)
        return false;
    for (uint32_t i = 0; i < replay->count; i++)
        replay->nodes[i].value = next[i];
    return run_iteration(replay);
}

bool replay_skip(Replay *replay, Wide iterations) {
    if (iterations > most_folds(replay))
        return false;
    for (; iterations; iterations--)
        if (!replay_advance(replay))
            return replay->is_settled;
    return true;
}

const Value *replay_value(const Replay *replay) {
    return find(replay, replay->goal)->value;
}
