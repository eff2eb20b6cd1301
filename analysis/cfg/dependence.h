/* Control dependence: which branches decide whether a block runs, and by which edge it is entered.
 * For a complete CFG without irreducible cycles. It borrows the CFG and dies with it. */
#pragma once
#include "analysis/cfg/dom.h"
#include "analysis/cfg/loop.h"

typedef struct Dependence {
    const Cfg *cfg;
    /* To the function's regular ends. A path into a kill is no way round the blocks that follow. */
    const DomTree *post_dominators;
    /* By block: the innermost loop that has not merged yet. A block that ends in a `break` cannot
     * reach the back edge, but still runs in one particular iteration. */
    const LoopRef *open_loops;
    uint32_t *ways; /* private */
    uint64_t work;  /* blocks looked at so far */
} Dependence;

Dependence dependence_build(Arena *arena, const Ir *ir, const Cfg *cfg);

/* Whether no regular end can be reached from it. */
static inline bool dependence_is_doomed(const Dependence *dependence, BlockRef block) {
    return !dom_dominates(dependence->post_dominators, block, block);
}

/* The open loop around an open loop. */
static inline LoopRef dependence_outer_loop(const Dependence *dependence, LoopRef loop) {
    const Cfg *cfg = dependence->cfg;
    return dependence->open_loops[dom_parent(cfg->dominators, cfg->loops[loop].header)];
}

/* Each of these replaces the items of `out`. */

/* The blocks that one side of the branch is sure to run, and another may avoid (Ferrante,
 * Ottenstein and Warren, 1987). Doomed blocks are not among them. */
void dependence_controlled(Dependence *dependence, BlockRef branch, U32Array *out);
/* The branches that choose which of these blocks is the last to run before a join. Back edges are
 * not followed: where such a branch is in a loop that the join is not in, the loop's exits choose
 * too. */
void dependence_choosers(Dependence *dependence, BlockList sources, U32Array *out);
/* Likewise those that choose between another iteration and an exit that is not doomed. */
void dependence_loop_choosers(Dependence *dependence, LoopRef loop, U32Array *out);
