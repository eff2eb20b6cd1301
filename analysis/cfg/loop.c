#include "analysis/cfg/loop.h"

BlockList loop_latches(const Cfg *cfg, LoopRef loop) {
    if (!loop)
        return (BlockList){0};
    BlockList sources = cfg->blocks[cfg->loops[loop].header].predecessors;
    uint32_t first = cfg_count_below(sources, cfg->loops[loop].header);
    return (BlockList){sources.items + first,
                       cfg_count_below(sources, cfg->loops[loop].last + 1) - first};
}

EdgeList loop_exits(Arena *arena, const Cfg *cfg, LoopRef loop) {
    ARRAY(Edge) exits = {0};
    bool scans = cfg->loops[loop].left_from_inside;
    for (BlockRef block = scans ? cfg->loops[loop].header : cfg->loops[loop].first_exiting;
         cfg_loop_contains(cfg, loop, block);
         block = scans ? block + 1 : cfg->blocks[block].next_exiting)
        ARRAY_EACH (target, cfg->blocks[block].successors)
            if (!cfg_loop_contains(cfg, loop, *target))
                array_push(&exits, (Edge){block, *target});
    EdgeList list = {ARENA_ITEMS(arena, exits), exits.count};
    array_free(&exits);
    return list;
}
