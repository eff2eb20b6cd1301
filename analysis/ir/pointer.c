#include "analysis/ir/pointer.h"

bool pointer_derives(const Ir *ir, InstRef inst) {
    unsigned opcode = ir_inst(ir, inst)->opcode;
    return opcode_is(opcode, FAMILY_CHAIN) || opcode_is(opcode, FAMILY_POINTER_CHAIN) ||
           opcode == SpvOpCopyObject;
}

/* A copy has a second mask for its source. An alignment of 1 passes for one, which is safe. */
bool pointer_is_volatile_access(const Ir *ir, InstRef inst) {
    unsigned opcode = ir_inst(ir, inst)->opcode;
    uint32_t first = opcode == SpvOpLoad ? 1 : 2;
    if (opcode == SpvOpLoad && ir_arg_literal(ir, inst, 1) & SpvMemoryAccessMakePointerVisibleMask)
        return true;
    uint32_t end = opcode == SpvOpCopyMemory ? ir_arg_count(ir, inst) : first + 1;
    for (uint32_t i = first; i < end; i++)
        if (ir_arg_literal(ir, inst, i) & SpvMemoryAccessVolatileMask)
            return true;
    return false;
}

PointerUse pointer_use(const Ir *ir, const Operand *operand) {
    InstRef ref = operand->inst;
    const Inst *inst = ir_inst(ir, ref);
    if (inst->flags & INST_DEBUG || inst->opcode == SpvOpEntryPoint)
        return POINTER_IGNORED;
    int32_t index = ir_arg_index(ir, operand);
    bool is_source = inst->opcode == SpvOpCopyMemory && index == 1;
    if (inst->flags & INST_OPAQUE || (index != 0 && !is_source) ||
        ir_is_duplicate(ir, inst->result))
        return POINTER_ESCAPES;
    if (inst->opcode == SpvOpLoad || is_source)
        return pointer_is_volatile_access(ir, ref) ? POINTER_ESCAPES : POINTER_READ;
    if (pointer_writes_first_arg(inst->opcode))
        return pointer_is_volatile_access(ir, ref) ? POINTER_ESCAPES : POINTER_WRITTEN;
    return pointer_derives(ir, ref) ? POINTER_DERIVED : POINTER_ESCAPES;
}

InstRef pointer_root(const Ir *ir, IdRef id) {
    for (unsigned depth = 0; depth <= POINTER_MAX_DEPTH; depth++) {
        InstRef inst = ir_definition(ir, id);
        if (!pointer_derives(ir, inst))
            return inst;
        id = ir_arg_id(ir, inst, 0);
    }
    return 0;
}

static bool is_only_read(const Ir *ir, IdRef id, unsigned depth) {
    IR_EACH_USE (use, ir, id) {
        PointerUse how = pointer_use(ir, use);
        if (how == POINTER_DERIVED
                ? depth == POINTER_MAX_DEPTH ||
                      !is_only_read(ir, ir_inst(ir, use->inst)->result, depth + 1)
                : how != POINTER_READ && how != POINTER_IGNORED)
            return false;
    }
    return true;
}

bool pointer_is_only_read(const Ir *ir, IdRef id) {
    return is_only_read(ir, id, 0);
}
