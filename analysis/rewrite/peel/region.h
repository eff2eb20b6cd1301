/* The blocks that peeling copies: a structured loop's whole construct, with the blocks that break
 * or return and the unreachable ones that its merge instructions name, or else the natural loop. */
#pragma once
#include "analysis/flow/facts.h"

typedef struct PeelRegion {
    const Ir *ir;
    const Cfg *cfg;
    LoopRef loop;
    BlockRef header;
    BlockRef exit;      /* the one block that it can leave to; 0 if there is none */
    InstRef loop_merge; /* 0 in unstructured code */
    InstList insts;     /* the header's, and then the others in the order of the text */
    const bool *holds;  /* by BlockRef */
    /* The header or the block after it, if that tests whether to run the body at all; else 0. */
    BlockRef top_test;
    bool has_many_exits; /* only in unstructured code; `exit` is then 0 */
    /* It has an exit, and an early one from the copy cannot just enter the original: that is for a
     * loop that leaves only by its top test, where running up to that test again changes nothing.
     */
    bool needs_join;
    Str refusal; /* if this is not empty, nothing else is set */
} PeelRegion;

PeelRegion region_find(Arena *arena, Module *module, InstRef label);

static inline IdRef region_label(const PeelRegion *region, BlockRef block) {
    return ir_inst(region->ir, region->cfg->blocks[block].label)->result;
}

/* 0 for an instruction outside the function. */
BlockRef region_block_of(const PeelRegion *region, InstRef ref);
bool region_has_inst(const PeelRegion *region, InstRef inst);
bool region_has_id(const PeelRegion *region, IdRef id);
/* A label, a merge, a terminator or debug information: it neither computes nor prints. */
bool region_is_frame(const PeelRegion *region, InstRef ref);
/* A use of one of its results that runs after the loop, other than by a phi on an exit edge. */
bool region_is_later_use(const PeelRegion *region, const Operand *use);
/* The first instruction that it runs, in called functions too, for which it matters which
 * invocations run together; or 0. */
InstRef region_find_convergent(const PeelRegion *region);
/* Such as "the OpStore on line 12". */
Str region_describe(Arena *arena, const Ir *ir, InstRef inst);
