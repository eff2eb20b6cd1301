#include "analysis/flow/pointer.h"

static bool derives(const Ir *ir, InstRef inst) {
    unsigned opcode = ir_inst(ir, inst)->opcode;
    return grammar_is_access_chain(opcode) || opcode == SpvOpCopyObject;
}

PointerUse pointer_use(const Ir *ir, const Operand *operand) {
    InstRef ref = operand->inst;
    const Inst *inst = ir_inst(ir, ref);
    if (inst->flags & INST_DEBUG || inst->opcode == SpvOpEntryPoint)
        return POINTER_IGNORED;
    if (inst->flags & INST_OPAQUE || ir_arg_index(ir, operand) != 0 ||
        ir_is_duplicate(ir, inst->result))
        return POINTER_ESCAPES;
    if (inst->opcode == SpvOpLoad)
        return ir_arg_literal(ir, ref, 1) & SpvMemoryAccessVolatileMask ? POINTER_ESCAPES
                                                                        : POINTER_READ;
    if (inst->opcode == SpvOpStore)
        return ir_arg_literal(ir, ref, 2) & SpvMemoryAccessVolatileMask ? POINTER_ESCAPES
                                                                        : POINTER_WRITTEN;
    return derives(ir, ref) ? POINTER_DERIVED : POINTER_ESCAPES;
}

InstRef pointer_root(const Ir *ir, IdRef id) {
    for (unsigned depth = 0; depth <= POINTER_MAX_DEPTH; depth++) {
        InstRef inst = ir_definition(ir, id);
        if (!derives(ir, inst))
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
