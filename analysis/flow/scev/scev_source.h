/* What scalar evolution reads of the sweep: during it, for the folder, or after it, for people. */
#pragma once
#include "analysis/flow/facts.h"

typedef struct ScevSource {
    const Ir *ir;
    const Cfg *cfg;
    const Graph *graph;
    const struct Sweep *sweep;
    Module *module;    /* null during the sweep, */
    BlockRef finished; /* when only loops that end by this block may be looked into */
} ScevSource;

ScevSource scev_source_of(Module *module, InstRef function);
/* True if the loop has been swept to its end. A query for people sweeps that far, which moves the
 * nodes. */
bool scev_source_finish(const ScevSource *source, LoopRef loop);
/* Of the conditional branch that ends a block; 0 if the sweep was stopped before that. */
NodeRef scev_source_condition(const ScevSource *source, BlockRef block);
bool scev_source_is_pinned(const ScevSource *source, Arena *scratch, InstRef global);
Liveness scev_source_liveness(const ScevSource *source, BlockRef block);

/* What a NODE_CARRIED of a finished loop is in the next round. */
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
