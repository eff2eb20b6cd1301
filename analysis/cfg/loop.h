/* The edges of a loop, as written. These read the CFG alone. */
#pragma once
#include "analysis/cfg/cfg.h"

typedef struct Edge {
    BlockRef source, target;
} Edge;

typedef struct EdgeList {
    const Edge *items;
    uint32_t count;
} EdgeList;

/* The loop that `block` heads, or 0. */
static inline LoopRef loop_headed_by(const Cfg *cfg, BlockRef block) {
    LoopRef loop = cfg->blocks[block].loop;
    return cfg->loops[loop].header == block ? loop : 0;
}

/* The sources of its back edges, ascending. Structured control flow has at most one. */
BlockList loop_latches(const Cfg *cfg, LoopRef loop);
/* The edges that leave it, ascending by source. A block that ends in a `break` or a `return` cannot
 * reach the back edge, so it is a target here and no part of the loop. Linear in the answer, or in
 * the loop if an edge of an inner loop is among them. */
EdgeList loop_exits(Arena *arena, const Cfg *cfg, LoopRef loop);
