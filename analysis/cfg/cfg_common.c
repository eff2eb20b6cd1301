/* What an edit has left of a CFG. */
#include "analysis/cfg/cfg.h"

static bool are_equal(BlockList a, BlockList b) {
    return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

/* Unreachable blocks come last, so their numbers change with any that is added. */
static BlockList reachable_sources(const Cfg *cfg, BlockRef block) {
    BlockList sources = cfg->blocks[block].predecessors;
    return (BlockList){sources.items, cfg_count_below(sources, cfg->reachable_count + 1)};
}

/* All else about a block follows from these, and from the blocks before it. */
static bool is_same(const Cfg *a, const Cfg *b, BlockRef block) {
    const Block *x = &a->blocks[block], *y = &b->blocks[block];
    return x->label == y->label && x->merge == y->merge && x->terminator == y->terminator &&
           x->loop == y->loop && x->predecessors.count == y->predecessors.count &&
           are_equal(x->successors, y->successors) &&
           are_equal(reachable_sources(a, block), reachable_sources(b, block));
}

BlockRef cfg_common_blocks(const Cfg *a, const Cfg *b) {
    BlockRef common = 0, latest_source = 0;
    if (a->incomplete != b->incomplete)
        return 0;
    for (BlockRef block = 1;
         cfg_is_reachable(a, block) && cfg_is_reachable(b, block) && is_same(a, b, block);
         block++) {
        BlockList sources = reachable_sources(a, block);
        ARRAY_EACH (source, sources)
            latest_source = *source > latest_source ? *source : latest_source;
        if (latest_source <= block)
            common = block;
    }
    return common;
}
