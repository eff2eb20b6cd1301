/* Whether the pass that leaves a loop is a run of its body, or only a last test. */
#include "analysis/flow/scev/trip.h"
#include "analysis/ir/opcode.h"

/* More instructions than this before an exit are work, whatever they do. */
enum { MAX_TEST_LENGTH = 512 };

static bool is_empty(const Ir *ir, const Block *block) {
    IR_EACH_IN_BLOCK (inst, ir, block->label)
        if (inst != block->label && inst != block->merge && inst != block->terminator &&
            !ir_only_describes(ir, inst))
            return false;
    return true;
}

/* Whether the value is what the block's branch compares, or one step from that, as the new `i` is
 * in `while (--i > 0)` and in `while (i-- > 0)`. */
static bool is_own_counter(const Ir *ir, IdRef value, const Block *test) {
    InstRef comparison = ir_sound_definition(ir, ir_arg_id(ir, test->terminator, 0));
    InstRef step = ir_sound_definition(ir, value);
    IdRef stepped = ir_is_global(ir, ir_definition(ir, ir_arg_id(ir, step, 1)))
                        ? ir_arg_id(ir, step, 0)
                        : value;
    for (uint32_t side = 0; side < 2 && ir_flags(ir, comparison) & OP_COMPARES; side++)
        if (ir_arg_id(ir, comparison, side) == value || ir_arg_id(ir, comparison, side) == stepped)
            return true;
    return false;
}

/* Whether the result goes round the loop and also leaves it, as a running sum does. */
static bool is_running_result(const ScevSource *source, LoopRef loop, InstRef inst) {
    const Ir *ir = source->ir;
    bool goes_round = false, leaves = false;
    uint32_t seen = 0;
    IR_EACH_USE (use, ir, ir_inst(ir, inst)->result) {
        if (++seen > MAX_TEST_LENGTH)
            return false;
        if (ir_is_global(ir, use->inst) || ir_only_describes(ir, use->inst))
            continue;
        BlockRef block = cfg_block_of(source->cfg, ir, use->inst);
        goes_round |=
            block == source->cfg->loops[loop].header && ir_inst(ir, use->inst)->opcode == SpvOpPhi;
        leaves |= !cfg_loop_contains(source->cfg, loop, block);
    }
    return goes_round && leaves;
}

/* The new value of a variable, be that a local or a phi, or 0. */
static IdRef update_by(const ScevSource *source, LoopRef loop, InstRef ref) {
    const Inst *inst = ir_inst(source->ir, ref);
    if (inst->opcode == SpvOpStore) {
        const Type *pointer = type_of(source->ir, ir_arg_id(source->ir, ref, 0));
        bool is_local =
            type_is(pointer, TYPE_POINTER) && pointer->storage == SpvStorageClassFunction;
        return is_local ? ir_arg_id(source->ir, ref, 1) : 0;
    }
    bool computes =
        inst->type && inst->opcode != SpvOpPhi && !(ir_flags(source->ir, ref) & OP_EFFECTS);
    return computes && is_running_result(source, loop, ref) ? inst->result : 0;
}

/* Whether anything up to an exit has an effect. The test of a `while` may step its own counter. */
static bool has_work_before(const ScevSource *source, LoopRef loop, BlockRef exiting) {
    const Ir *ir = source->ir;
    const Block *test = &source->cfg->blocks[exiting];
    bool is_break = ir_inst(ir, test->merge)->opcode == SpvOpSelectionMerge;
    uint32_t seen = 0;
    for (BlockRef block = source->cfg->loops[loop].header; block <= exiting; block++) {
        IR_EACH_IN_BLOCK (inst, ir, source->cfg->blocks[block].label) {
            if (ir_only_describes(ir, inst))
                continue;
            IdRef update = update_by(source, loop, inst);
            if (++seen > MAX_TEST_LENGTH || (update ? is_break || !is_own_counter(ir, update, test)
                                                    : ir_flags(ir, inst) & OP_EFFECTS))
                return true;
        }
    }
    return false;
}

bool trip_exit_precedes_body(const ScevSource *source, LoopRef loop, BlockRef exiting) {
    const Cfg *cfg = source->cfg;
    const Block *block = &cfg->blocks[exiting];
    BlockRef header = cfg->loops[loop].header;
    BlockRef stays =
        block->successors.items[!cfg_loop_contains(cfg, loop, block->successors.items[0])];
    const Block *next = &cfg->blocks[stays];
    bool is_last =
        stays == header || (next->successors.count == 1 && next->successors.items[0] == header &&
                            is_empty(source->ir, next));
    return !is_last && !has_work_before(source, loop, exiting);
}
