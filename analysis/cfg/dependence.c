#include "analysis/cfg/dependence.h"

#include "analysis/ir/opcode.h"

/* A task shader ends by launching its mesh shaders, all invocations together. */
static bool is_regular_end(const Ir *ir, InstRef terminator) {
    OpcodeFlags flags = ir_flags(ir, terminator);
    return ir_inst(ir, terminator)->opcode != SpvOpUnreachable &&
           (!(flags & OP_MAY_END) || flags & OP_NEEDS_WORKGROUP);
}

static const DomTree *build_post_dominators(Arena *arena, const Ir *ir, const Cfg *cfg) {
    bool *is_exit = ARENA_NEW(arena, bool, (size_t)cfg->block_count + 1), has_exit = false;
    for (BlockRef block = 1; block <= cfg->reachable_count; block++) {
        is_exit[block] = !cfg->blocks[block].successors.count &&
                         is_regular_end(ir, cfg->blocks[block].terminator);
        has_exit |= is_exit[block];
    }
    return dom_build_post_to(arena, cfg, has_exit ? is_exit : NULL);
}

static bool is_past(const Cfg *cfg, LoopRef loop, BlockRef block) {
    BlockRef merge = cfg->loops[loop].merge;
    return !cfg_loop_contains(cfg, loop, block) && (!merge || merge == block);
}

Dependence dependence_build(Arena *arena, const Ir *ir, const Cfg *cfg) {
    LoopRef *open_loops = ARENA_NEW(arena, LoopRef, (size_t)cfg->block_count + 1);
    Dependence dependence = {.cfg = cfg,
                             .post_dominators = build_post_dominators(arena, ir, cfg),
                             .open_loops = open_loops,
                             .ways = ARENA_NEW(arena, uint32_t, (size_t)cfg->block_count + 1)};
    for (BlockRef block = 1; block <= cfg->reachable_count; block++) {
        LoopRef loop = open_loops[dom_parent(cfg->dominators, block)];
        while (loop && is_past(cfg, loop, block))
            loop = dependence_outer_loop(&dependence, loop);
        LoopRef headed = loop_headed_by(cfg, block);
        open_loops[block] = headed && loop_latches(cfg, headed).count ? headed : loop;
    }
    return dependence;
}

void dependence_controlled(Dependence *dependence, BlockRef branch, U32Array *out) {
    const DomTree *tree = dependence->post_dominators;
    BlockRef join = dom_parent(tree, branch);
    out->count = 0;
    ARRAY_EACH (successor, dependence->cfg->blocks[branch].successors) {
        if (dependence_is_doomed(dependence, *successor))
            continue;
        for (BlockRef block = *successor; block && block != join && !dependence->ways[block];
             block = dom_parent(tree, block)) {
            dependence->ways[block] = true;
            array_push(out, block);
        }
    }
    ARRAY_EACH (block, *out)
        dependence->ways[*block] = 0;
    dependence->work += out->count;
}

/* A walk against the edges. Each block is marked with the one way that it leads to. A block that
 * leads to two is a chooser, and is a way of its own for the blocks before it. */
typedef struct WayWalk {
    Dependence *dependence;
    U32Array *choosers;
    uint32_t pending;
    BlockRef last;
} WayWalk;

static void lead(WayWalk *walk, BlockRef block, uint32_t way) {
    uint32_t *mark = &walk->dependence->ways[block];
    walk->dependence->work++;
    if (!*mark) {
        *mark = way;
        walk->pending++;
        walk->last = block > walk->last ? block : walk->last;
    } else if (*mark != way && *mark != block) {
        *mark = block;
        array_push(walk->choosers, block);
    }
}

static void walk_back(WayWalk *walk) {
    Dependence *dependence = walk->dependence;
    for (BlockRef block = walk->last; walk->pending; block--, dependence->work++) {
        uint32_t way = dependence->ways[block];
        dependence->ways[block] = 0;
        if (!way || !--walk->pending)
            continue;
        ARRAY_EACH (predecessor, dependence->cfg->blocks[block].predecessors)
            if (*predecessor < block)
                lead(walk, *predecessor, way);
    }
}

static WayWalk start_walk(Dependence *dependence, BlockList sources, U32Array *out) {
    WayWalk walk = {.dependence = dependence, .choosers = out};
    out->count = 0;
    ARRAY_EACH (source, sources)
        lead(&walk, *source, dependence->cfg->block_count + *source);
    return walk;
}

void dependence_choosers(Dependence *dependence, BlockList sources, U32Array *out) {
    WayWalk walk = start_walk(dependence, sources, out);
    walk_back(&walk);
}

void dependence_loop_choosers(Dependence *dependence, LoopRef loop, U32Array *out) {
    const Cfg *cfg = dependence->cfg;
    WayWalk walk = start_walk(dependence, loop_latches(cfg, loop), out);
    Arena scratch = {0};
    EdgeList exits = loop_exits(&scratch, cfg, loop);
    ARRAY_EACH (edge, exits)
        if (!dependence_is_doomed(dependence, edge->target) ||
            dependence_is_doomed(dependence, edge->source))
            lead(&walk, edge->source, UINT32_MAX);
    arena_free(&scratch);
    walk_back(&walk);
}
