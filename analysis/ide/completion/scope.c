#include "analysis/ide/completion/scope.h"

#include "analysis/base/map.h"
#include "analysis/flow/facts.h"

typedef struct ScopeSearch {
    const Ir *ir;
    bool (*visit)(void *data, InstRef definition);
    void *data;
    bool stopped;
    Map climbed; /* the blocks whose dominators have been visited */
} ScopeSearch;

static void offer(ScopeSearch *search, InstRef inst) {
    const Ir *ir = search->ir;
    if (ir_inst(ir, inst)->opcode == SpvOpTypeForwardPointer)
        inst = ir_definition(ir, ir_arg_id(ir, inst, 0));
    if (!search->stopped && ir_inst(ir, inst)->result)
        search->stopped = !search->visit(search->data, inst);
}

/* From `last` up to `first`, inclusive. */
static void offer_upward(ScopeSearch *search, InstRef last, InstRef first) {
    const Ir *ir = search->ir;
    for (InstRef inst = last; inst && !search->stopped && !ir_is_before(ir, inst, first);
         inst = ir_previous(ir, inst))
        offer(search, inst);
}

/* Both ways from `center`, within `function` unless that is 0. */
static void offer_outward(ScopeSearch *search, InstRef center, InstRef function, InstRef except) {
    const Ir *ir = search->ir;
    InstRef ends[2] = {ir_next(ir, center), ir_previous(ir, center)};
    while ((ends[0] || ends[1]) && !search->stopped)
        for (unsigned side = 0; side < 2; side++) {
            InstRef inst = ends[side];
            if (!inst || (function && ir_inst(ir, inst)->function != function)) {
                ends[side] = 0;
                continue;
            }
            if (inst != except)
                offer(search, inst);
            ends[side] = side ? ir_previous(ir, inst) : ir_next(ir, inst);
        }
}

static InstRef last_of_block(const Ir *ir, const Block *block) {
    return block->terminator ? block->terminator : ir_last_of(ir, block->label);
}

/* The whole of `block`, and of each block that dominates it. */
static void offer_dominators(ScopeSearch *search, const Cfg *cfg, BlockRef block) {
    for (; block && !search->stopped && !map_get(&search->climbed, block);
         block = dom_parent(cfg->dominators, block)) {
        map_put(&search->climbed, block, 1);
        offer_upward(search, last_of_block(search->ir, &cfg->blocks[block]),
                     cfg->blocks[block].label);
    }
}

/* A block that nothing branches to yet is taken to follow all above it. */
static void offer_blocks(ScopeSearch *search, const Cfg *cfg, InstRef inst, uint32_t count,
                         IdReach reach) {
    const Ir *ir = search->ir;
    InstRef label = ir_inst(ir, inst)->block;
    BlockRef block = cfg_block(cfg, label), parent = 0;
    if (reach == REACH_INCOMING)
        parent =
            cfg_block_named(cfg, ir, ir_arg_id(ir, inst, count + 1 - ir_inst(ir, inst)->first_arg));
    if (cfg_is_reachable(cfg, parent)) {
        offer_dominators(search, cfg, parent);
    } else if (!cfg_is_reachable(cfg, block)) {
        offer_upward(search, ir_previous(ir, inst), cfg->blocks[1].label);
    } else if (reach == REACH_INCOMING) {
        ARRAY_EACH (predecessor, cfg->blocks[block].predecessors)
            offer_dominators(search, cfg, *predecessor);
    } else {
        offer_upward(search, ir_previous(ir, inst), label);
        offer_dominators(search, cfg, dom_parent(cfg->dominators, block));
    }
}

static void offer_available(ScopeSearch *search, const Cfg *cfg, InstRef inst, uint32_t count,
                            IdReach reach) {
    const Ir *ir = search->ir;
    InstRef function = ir_inst(ir, inst)->function;
    if (cfg)
        offer_blocks(search, cfg, inst, count, reach);
    if (function)
        offer_upward(search, ir_previous(ir, cfg ? cfg->blocks[1].label : inst), function);
    /* Globals may follow functions, whose bodies are skipped. */
    for (InstRef at = ir_previous(ir, function ? function : inst); at && !search->stopped;
         at = ir_previous(ir, at)) {
        if (ir_inst(ir, at)->function)
            at = ir_inst(ir, at)->function;
        offer(search, at);
    }
}

void scope_visit(Module *module, InstRef inst, uint32_t count, IdReach reach,
                 bool (*visit)(void *data, InstRef definition), void *data) {
    const Ir *ir = module_ir(module);
    ScopeSearch search = {.ir = ir, .visit = visit, .data = data};
    InstRef function = ir_inst(ir, inst)->function, label = ir_inst(ir, inst)->block;
    const Cfg *cfg =
        function && label && reach != REACH_MODULE ? facts_cfg(module, function) : NULL;
    BlockList predecessors = cfg ? cfg->blocks[cfg_block(cfg, label)].predecessors : (BlockList){0};
    if (reach == REACH_MODULE) {
        offer_outward(&search, inst, 0, 0);
    } else if (reach == REACH_PREDECESSORS && predecessors.count) {
        ARRAY_EACH (predecessor, predecessors)
            offer(&search, cfg->blocks[*predecessor].label);
    } else if (reach == REACH_PREDECESSORS || reach == REACH_FUNCTION) {
        /* Nothing may branch to the entry block. */
        if (cfg)
            offer_outward(&search, inst, function,
                          reach == REACH_FUNCTION ? cfg->blocks[1].label : 0);
    } else {
        offer_available(&search, cfg, inst, count, reach);
    }
    map_free(&search.climbed);
}
