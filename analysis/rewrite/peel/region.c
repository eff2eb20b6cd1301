#include "analysis/rewrite/peel/region.h"

#include "analysis/base/map.h"
#include "analysis/cfg/loop.h"
#include "analysis/flow/effects.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/calls.h"
#include "analysis/ir/opcode.h"

BlockRef region_block_of(const PeelRegion *region, InstRef ref) {
    const Inst *inst = ir_inst(region->ir, ref);
    return inst->function == region->cfg->function ? cfg_block(region->cfg, inst->block) : 0;
}

bool region_has_inst(const PeelRegion *region, InstRef inst) {
    return region->holds[region_block_of(region, inst)];
}

bool region_has_id(const PeelRegion *region, IdRef id) {
    return region_has_inst(region, ir_definition(region->ir, id));
}

/* A phi reads its operand at the end of the block that goes with it. */
static BlockRef block_of_use(const PeelRegion *region, const Operand *use) {
    const Ir *ir = region->ir;
    BlockRef block = region_block_of(region, use->inst);
    if (!block || ir_inst(ir, use->inst)->opcode != SpvOpPhi)
        return block;
    IdRef parent = ir_arg_id(ir, use->inst, (uint32_t)ir_arg_index(ir, use) + 1);
    return cfg_block_named(region->cfg, ir, parent);
}

bool region_is_later_use(const PeelRegion *region, const Operand *use) {
    BlockRef block = block_of_use(region, use);
    return cfg_is_reachable(region->cfg, block) && !region->holds[block];
}

Str region_describe(Arena *arena, const Ir *ir, InstRef inst) {
    const GrammarEntry *opcode = grammar_opcode(ir_inst(ir, inst)->opcode);
    return str_format(arena, "the %s on line %u", opcode ? opcode->name : "instruction",
                      ir_line_number(ir, inst));
}

static void include(const PeelRegion *region, bool *holds, U32Array *blocks, BlockRef block) {
    if (block && block != region->exit && !holds[block]) {
        holds[block] = true;
        array_push(blocks, block);
    }
}

/* Older validators allow this beside an OpLoopMerge, but the copy's branch has none beside it. */
static bool header_selects(const PeelRegion *region) {
    BlockList successors = region->cfg->blocks[region->header].successors;
    ARRAY_EACH (successor, successors) {
        if (*successor == region->exit ||
            (*successor == region->cfg->loops[region->loop].continue_target &&
             *successor != region->header))
            return false;
    }
    return successors.count > 1;
}

/* Returns a refusal, or null. */
static const char *find_construct(PeelRegion *region, bool *holds, U32Array *blocks) {
    const Cfg *cfg = region->cfg;
    region->exit = cfg->loops[region->loop].merge;
    if (!region->exit || region->exit == region->header ||
        !cfg->loops[region->loop].continue_target)
        return "its OpLoopMerge does not name a merge block and a continue target";
    if (header_selects(region))
        return "its header chooses between two blocks of its body without an OpSelectionMerge";
    include(region, holds, blocks, region->header);
    for (uint32_t i = 0; i < blocks->count; i++) {
        const Block *block = &cfg->blocks[blocks->items[i]];
        ARRAY_EACH (successor, block->successors)
            include(region, holds, blocks, *successor);
        for (uint32_t arg = 0; arg < 2; arg++)
            include(region, holds, blocks,
                    cfg_block_named(cfg, region->ir, ir_arg_id(region->ir, block->merge, arg)));
    }
    for (uint32_t i = 1; i < blocks->count; i++) {
        ARRAY_EACH (source, cfg->blocks[blocks->items[i]].predecessors) {
            if (cfg_is_reachable(cfg, *source) && !holds[*source])
                return "it is left other than through its merge block";
        }
    }
    return NULL;
}

static void find_natural_loop(Arena *arena, PeelRegion *region, bool *holds, U32Array *blocks) {
    EdgeList exits = loop_exits(arena, region->cfg, region->loop);
    ARRAY_EACH (edge, exits)
        region->has_many_exits |= edge->target != exits.items[0].target;
    region->exit = exits.count && !region->has_many_exits ? exits.items[0].target : 0;
    for (BlockRef block = region->header; block <= region->cfg->loops[region->loop].last; block++)
        include(region, holds, blocks, block);
}

static InstList list_insts(Arena *arena, const PeelRegion *region, U32Array blocks) {
    U32Array labels = {0};
    ARRAY_EACH (block, blocks)
        array_push(&labels, region->cfg->blocks[*block].label);
    ir_sort(region->ir, &labels);
    InstRef header = region->cfg->blocks[region->header].label;
    U32Array insts = {0};
    IR_EACH_IN_BLOCK (inst, region->ir, header)
        array_push(&insts, inst);
    ARRAY_EACH (label, labels) {
        if (*label == header || !pace_tick(region->ir->pace))
            continue;
        IR_EACH_IN_BLOCK (inst, region->ir, *label)
            array_push(&insts, inst);
    }
    array_free(&labels);
    return (InstList){ARENA_TAKE(arena, insts), insts.count};
}

static bool is_sound(const Ir *ir, InstRef inst) {
    if (ir_inst(ir, inst)->flags & (INST_OPAQUE | INST_RAW))
        return false;
    const Operand *operands = ir_operands(ir, inst);
    for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count; i++) {
        IdRef id = operands[i].form == FORM_ID ? operands[i].value : 0;
        if (id && (!ir_definition(ir, id) || ir_is_duplicate(ir, id)))
            return false;
    }
    return true;
}

/* It has one value for each predecessor of its block. */
static bool is_whole_phi(const PeelRegion *region, InstRef phi) {
    const Cfg *cfg = region->cfg;
    BlockRef block = region_block_of(region, phi);
    BlockList predecessors = cfg->blocks[block].predecessors;
    U32Array parents = {0};
    for (uint32_t i = 1; i < ir_arg_count(region->ir, phi); i += 2)
        array_push(&parents, cfg_block_named(cfg, region->ir, ir_arg_id(region->ir, phi, i)));
    array_sort_unique(&parents);
    bool is_whole = ir_arg_count(region->ir, phi) == 2 * predecessors.count &&
                    parents.count == predecessors.count;
    for (uint32_t i = 0; is_whole && i < parents.count; i++)
        is_whole = parents.items[i] == predecessors.items[i];
    array_free(&parents);
    return is_whole;
}

static bool is_editable(const PeelRegion *region, InstRef inst) {
    return is_sound(region->ir, inst) &&
           (ir_inst(region->ir, inst)->opcode != SpvOpPhi || is_whole_phi(region, inst));
}

/* Of those that peeling copies or changes; or any, once the work is given up. */
static InstRef find_malformed(const PeelRegion *region) {
    const Ir *ir = region->ir;
    ARRAY_EACH (inst, region->insts) {
        if (!is_editable(region, *inst) || !pace_tick(ir->pace))
            return *inst;
        IR_EACH_USE (use, ir, ir_inst(ir, *inst)->result) {
            bool is_stray = ir_inst(ir, *inst)->type && region_is_later_use(region, use) &&
                            !dom_dominates(region->cfg->dominators, region_block_of(region, *inst),
                                           block_of_use(region, use));
            if (is_stray || ir_inst(ir, use->inst)->flags & INST_OPAQUE)
                return use->inst;
        }
        InstRef annotation = annotation_find_opaque(ir, ir_inst(ir, *inst)->result);
        if (annotation)
            return annotation;
    }
    IR_EACH_IN_BLOCK (inst, ir, region->cfg->blocks[region->exit].label) {
        if (ir_inst(ir, inst)->opcode == SpvOpPhi && !is_editable(region, inst))
            return inst;
    }
    return 0;
}

static BlockRef find_top_test(const PeelRegion *region) {
    const Ir *ir = region->ir;
    const Cfg *cfg = region->cfg;
    BlockRef at = region->header;
    if (cfg->blocks[at].successors.count == 1)
        at = cfg->blocks[at].successors.items[0];
    const Block *block = &cfg->blocks[at];
    InstRef condition = ir_definition(ir, ir_arg_id(ir, block->terminator, 0));
    if (ir_inst(ir, block->terminator)->opcode != SpvOpBranchConditional ||
        grammar_is_constant(ir_inst(ir, condition)->opcode) || block->loop != region->loop ||
        at == cfg->loops[region->loop].continue_target)
        return 0;
    bool leaves = false;
    ARRAY_EACH (successor, block->successors) {
        if (*successor == region->header)
            return 0;
        leaves |= !region->holds[*successor];
    }
    return leaves ? at : 0;
}

bool region_is_frame(const PeelRegion *region, InstRef ref) {
    const Inst *inst = ir_inst(region->ir, ref);
    OpcodeFlags flags = ir_flags(region->ir, ref);
    return flags & OP_TERMINATOR ||
           ((flags & OP_STRUCTURAL || inst->flags & INST_DEBUG) && !(flags & OP_EFFECTS));
}

static bool is_repeatable(const PeelRegion *region, BlockRef block) {
    const Ir *ir = region->ir;
    IR_EACH_IN_BLOCK (inst, ir, region->cfg->blocks[block].label) {
        if (!region_is_frame(region, inst) &&
            (!effects_is_removable(ir, inst) || effects_is_convergent(ir, inst)))
            return false;
    }
    return true;
}

static bool can_retest(const PeelRegion *region) {
    bool leaves = false;
    ARRAY_EACH (source, region->cfg->blocks[region->exit].predecessors) {
        if (!region->holds[*source] || !cfg_is_reachable(region->cfg, *source))
            continue;
        if (*source != region->top_test)
            return false;
        leaves = true;
    }
    return !leaves ||
           (is_repeatable(region, region->header) && is_repeatable(region, region->top_test));
}

PeelRegion region_find(Arena *arena, Module *module, InstRef label) {
    const Ir *ir = module_ir(module);
    if (ir_inst(ir, label)->opcode != SpvOpLabel || !ir_inst(ir, label)->function)
        return (PeelRegion){.refusal = STR("it is not a block of a function")};
    const Cfg *cfg = facts_cfg(module, ir_inst(ir, label)->function);
    BlockRef header = cfg_block(cfg, label);
    PeelRegion region = {
        .ir = ir, .cfg = cfg, .header = header, .loop = loop_headed_by(cfg, header)};
    if (cfg->incomplete)
        return (PeelRegion){.refusal = STR("a branch of its function is missing or malformed")};
    if (!cfg_is_reachable(cfg, header))
        return (PeelRegion){.refusal = STR("it is unreachable")};
    if (!region.loop)
        return (PeelRegion){.refusal = STR("it is not the header of a loop")};
    if (header == 1)
        return (PeelRegion){.refusal = STR("its header is the first block of its function")};

    if (ir_inst(ir, cfg->blocks[header].merge)->opcode == SpvOpLoopMerge)
        region.loop_merge = cfg->blocks[header].merge;
    bool *holds = ARENA_NEW(arena, bool, cfg->block_count + 1);
    region.holds = holds;
    U32Array blocks = {0};
    const char *refusal = NULL;
    if (region.loop_merge)
        refusal = find_construct(&region, holds, &blocks);
    else
        find_natural_loop(arena, &region, holds, &blocks);
    region.insts = list_insts(arena, &region, blocks);
    array_free(&blocks);
    if (refusal)
        return (PeelRegion){.refusal = str_of(refusal)};
    InstRef malformed = find_malformed(&region);
    if (malformed)
        return (PeelRegion){.refusal = str_format(arena, "%s is malformed",
                                                  region_describe(arena, ir, malformed).data)};
    region.top_test = find_top_test(&region);
    region.needs_join = region.exit && !can_retest(&region);
    return region;
}

/* A call to a function with a body is judged by that body. Any other instruction is judged here. */
static bool is_convergent(const Ir *ir, InstRef inst) {
    InstRef callee = calls_callee(ir, inst);
    bool has_body = callee && ir_sound_definition(ir, ir_inst(ir, callee)->result) &&
                    ir_inst(ir, ir_previous(ir, ir_last_of(ir, callee)))->block;
    return !has_body && effects_is_convergent(ir, inst);
}

InstRef region_find_convergent(const PeelRegion *region) {
    const Ir *ir = region->ir;
    ARRAY_EACH (inst, region->insts)
        if (is_convergent(ir, *inst))
            return *inst;
    U32Array functions = {0};
    ARRAY_EACH (inst, region->insts)
        if (calls_callee(ir, *inst))
            array_push(&functions, calls_callee(ir, *inst));
    if (!functions.count)
        return 0;
    CallGraph graph = calls_graph(ir);
    calls_reach(&graph, &functions);
    calls_graph_free(&graph);
    InstRef found = 0;
    for (uint32_t i = 0; i < functions.count && !found; i++)
        IR_EACH_IN_FUNCTION (inst, ir, functions.items[i])
            if (!found && is_convergent(ir, inst))
                found = inst;
    array_free(&functions);
    return found;
}
