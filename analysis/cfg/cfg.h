/* The blocks of one function, their edges and their loops. Accepts any function, however broken.
 * It reads only labels, merges, terminators and raw words, and lasts until one of those changes.
 *
 * Blocks are numbered from 1 in the order of the sweep: the entry first, each block after those
 * that reach it by forward edges, each loop contiguous, and otherwise as close to the order of the
 * text as that allows. Unreachable blocks come last, in the order of the text. */
#pragma once
#include "analysis/ir/ir.h"

HANDLE(BlockRef);
HANDLE(LoopRef);

typedef struct BlockList {
    const BlockRef *items;
    uint32_t count;
} BlockList;

typedef struct Block {
    InstRef label;
    InstRef merge, terminator; /* the first of each in the block, or 0 */
    BlockList successors;      /* without repeats, in the order of the terminator's operands */
    BlockList predecessors;    /* without repeats, ascending */
    LoopRef loop;              /* the innermost that holds it */
    BlockRef next_exiting;     /* see Loop.first_exiting */
    /* Its nearest dominator, or itself, that is entered by one side of a two-way branch alone. */
    BlockRef guarded;
    /* An edge from a reachable block that is not earlier comes here, yet this block does not
     * dominate that one: it lies on a cycle with several entries. */
    bool irreducible;
} Block;

/* A natural loop: a header and all that reaches its back edges without passing it. A reachable
 * OpLoopMerge without a reachable back edge makes a loop too, of its header alone. */
typedef struct Loop {
    BlockRef header, last;           /* its blocks are header..last */
    BlockRef merge, continue_target; /* from OpLoopMerge, or 0 */
    LoopRef parent;
    uint32_t depth; /* 1 for an outermost loop */
    /* Starts the ascending list of its blocks that have an edge out of it, but for those in inner
     * loops; if one of those has, it is `left_from_inside`. */
    BlockRef first_exiting;
    bool left_from_inside;
} Loop;

typedef struct DomTree DomTree;

typedef struct Cfg {
    InstRef function;
    const Block *blocks; /* 1..block_count; block 0 is all zero */
    const Loop *loops;   /* 1..loop_count, ascending by header; loop 0 is all zero */
    uint32_t block_count, loop_count;
    uint32_t reachable_count; /* blocks 1..reachable_count are reachable */
    /* A terminator is missing, opaque or doubled, a target is no unique label of this function,
     * or raw words may hide a branch, so edges may be missing. */
    bool incomplete;
    bool irreducible; /* one of its blocks is */
    const DomTree *dominators;
    const struct CfgIndex *index;
} Cfg;

/* Near-linear time. Does not recurse. */
const Cfg *cfg_build(Arena *arena, const Ir *ir, InstRef function);

/* The same in steps, all with one arena. An edit of the function ends a draft: it may only be
 * freed. */
typedef struct CfgDraft CfgDraft;

CfgDraft *cfg_draft_new(Arena *arena, const Ir *ir, InstRef function);
/* Reads some instructions, or makes one pass over the blocks. The last step gives the CFG, and the
 * others null. `work` is its cost, in instructions swept. */
const Cfg *cfg_draft_step(Arena *arena, CfgDraft *draft, uint32_t *work);
/* Accepts null. */
void cfg_draft_free(CfgDraft *draft);

/* The block that this OpLabel starts, or 0. Constant time. */
BlockRef cfg_block(const Cfg *cfg, InstRef label);
/* The block that `id` labels in this function, or 0. */
BlockRef cfg_block_named(const Cfg *cfg, const Ir *ir, IdRef id);
/* The block that holds `inst`, or 0. What precedes the first block counts as the entry's. */
BlockRef cfg_block_of(const Cfg *cfg, const Ir *ir, InstRef inst);

/* How many blocks from the entry on are the same in both, with their edges, and are entered from no
 * later block that can run. Whole loops are among them or not. */
BlockRef cfg_common_blocks(const Cfg *a, const Cfg *b);

/* How many of the ascending blocks, such as predecessors, are below `limit`. Logarithmic time. */
uint32_t cfg_count_below(BlockList blocks, BlockRef limit);

static inline bool cfg_is_reachable(const Cfg *cfg, BlockRef block) {
    return block && block <= cfg->reachable_count;
}

static inline bool cfg_loop_contains(const Cfg *cfg, LoopRef loop, BlockRef block) {
    return loop && block >= cfg->loops[loop].header && block <= cfg->loops[loop].last;
}
