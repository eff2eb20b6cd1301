/* What scalar evolution reads of a sweep: a view of the part that is done. It never makes the sweep
 * go on. A question that needs more says so in Scev.awaited, and its caller decides. */
#pragma once
#include "analysis/cfg/dom.h"
#include "analysis/eval/graph/node.h"
#include "analysis/flow/globals.h"

/* That a block or an edge never runs, and what that rests on. */
typedef struct Deadness {
    bool is_dead;
    Assumes assumes;
} Deadness;

static inline bool deadness_is_sure(Deadness deadness) {
    return deadness.is_dead && !deadness.assumes;
}

/* What the sweep has found out about one block. */
typedef struct BlockFacts {
    Deadness deadness;
    NodeRef choice;   /* its branch's condition or its switch's selector; else 0 */
    BlockRef taken;   /* the one successor, if `choice` is known */
    uint32_t endings; /* how many instructions, up to its end, may end the invocation */
} BlockFacts;

typedef struct ScevSource {
    const Ir *ir;
    const Globals *globals;
    const Cfg *cfg;
    const Graph *graph;
    const BlockFacts *blocks; /* by BlockRef */
    BlockRef finished;        /* the blocks up to this one have been swept to their end */
    uint32_t spare_steps; /* the function's share of what the module may spend on running code */
} ScevSource;

/* Of the conditional branch that ends a block; 0 if the sweep has not come that far. */
static inline NodeRef scev_source_condition(const ScevSource *source, BlockRef block) {
    return block <= source->finished ? source->blocks[block].choice : 0;
}

/* Whether the invocation may end inside the loop, as in a callee that discards. */
static inline bool scev_source_may_end(const ScevSource *source, LoopRef loop) {
    const Loop *blocks = &source->cfg->loops[loop];
    return blocks->last > source->finished ||
           source->blocks[blocks->last].endings != source->blocks[blocks->header - 1].endings;
}

/* What a NODE_CARRIED of a finished loop is in the next iteration. */
static inline NodeRef scev_source_next(const ScevSource *source, NodeRef carried) {
    return node_literals(source->graph, carried)[0];
}

/* The block whose predecessors a NODE_JOIN chooses between. */
static inline BlockRef scev_join_block(const Graph *graph, NodeRef join) {
    return node_literals(graph, join)[0];
}

/* 0 unless the node is a scalar integer. */
static inline unsigned scev_width(const Graph *graph, NodeRef node) {
    const Type *type = node_at(graph, node)->type;
    return type_is(type, TYPE_INT) ? type->format.width : 0;
}
