#include "analysis/ir/opcode.h"

#include "analysis/ir/pointer.h"
#include "analysis/ir/type.h"

Code ir_code(const Ir *ir, InstRef inst, uint32_t *first_arg) {
    const Inst *record = ir_inst(ir, inst);
    *first_arg = 0;
    if (record->opcode == SpvOpSpecConstantOp) {
        *first_arg = 1;
        return (uint16_t)ir_arg_literal(ir, inst, 0);
    }
    if (record->opcode != SpvOpExtInst)
        return record->opcode;
    *first_arg = 2;
    uint64_t instruction = ir_arg_literal(ir, inst, 1);
    if (!record->set || instruction > UINT16_MAX || ir_arg(ir, inst, 1)->form != FORM_NAME)
        return SpvOpExtInst;
    if (record->set == grammar.glsl)
        return CODE_GLSL((Code)instruction);
    return record->set == grammar.opencl ? CODE_OPENCL((Code)instruction) : SpvOpExtInst;
}

Code ir_decode(const Ir *ir, InstRef inst, U32Array *ids, U32Array *literals) {
    uint32_t first = 0, count = ir_arg_count(ir, inst);
    Code code = ir_code(ir, inst, &first);
    const Operand *args = ir_arg(ir, inst, 0);
    ids->count = literals->count = 0;
    for (uint32_t i = first; i < count; i++) {
        U32Array *list = args[i].form == FORM_ID ? ids : literals;
        array_push(list, args[i].value);
    }
    return code;
}

const OpcodeInfo *ir_info(const Ir *ir, InstRef inst) {
    const Inst *record = ir_inst(ir, inst);
    if (!record->set && !(record->flags & INST_DEBUG))
        return opcode_info_in(0, record->opcode);
    const OpcodeInfo *info =
        record->set ? opcode_info_in(record->set, (uint32_t)ir_arg_literal(ir, inst, 1))
                    : opcode_info(record->opcode);
    /* What a non-semantic set does not define changes nothing, like OpNoLine. */
    return info->flags & OP_UNKNOWN && record->flags & INST_DEBUG ? opcode_info(SpvOpNoLine) : info;
}

OpcodeFlags ir_flags(const Ir *ir, InstRef ref) {
    if (ir_inst(ir, ref)->flags & INST_OPAQUE)
        return OP_ANYTHING;
    const OpcodeInfo *info = ir_info(ir, ref);
    OpcodeFlags flags = info->flags;
    if (flags & OP_MAY_NEED_QUAD && ir_declares_capability(ir, SpvCapabilityImageGatherBiasLodAMD))
        flags |= OP_NEEDS_QUAD;
    if (!(flags & OP_CONVERGENT) || flags & OP_UNKNOWN)
        return flags;
    InstRef scope = ir_sound_definition(ir, ir_arg_id(ir, ref, (uint32_t)info->execution_scope));
    if (ir_inst(ir, scope)->opcode == SpvOpConstant &&
        ir_arg_literal(ir, scope, 0) == SpvScopeSubgroup)
        flags = (flags & ~(OpcodeFlags)OP_NEEDS_WORKGROUP) | OP_NEEDS_SUBGROUP;
    if (ir_arg_literal(ir, ref, (uint32_t)info->group_operation) != SpvGroupOperationReduce)
        flags = (flags & ~(OpcodeFlags)OP_UNIFORM_RESULT) | OP_VARYING_RESULT;
    return flags;
}

static bool is_plain_value(const Ir *ir, InstRef definition) {
    const Inst *inst = ir_inst(ir, definition);
    return inst->type && inst->opcode != SpvOpFunction &&
           !opcode_is(inst->opcode, FAMILY_VARIABLE) &&
           !type_is(type_declared(ir, inst->type), TYPE_POINTER);
}

bool ir_computes_from_values(const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    bool is_plain = inst->block && !(inst->flags & ~INST_REMOVED) && ir_flags(ir, ref) & OP_PURE &&
                    !ir_is_global(ir, ref) && inst->opcode != SpvOpUndef &&
                    !pointer_derives(ir, ref) && is_plain_value(ir, ref);
    for (uint32_t i = inst->opcode == SpvOpExtInst; is_plain && i < ir_arg_count(ir, ref); i++) {
        InstRef definition = ir_definition(ir, ir_arg_id(ir, ref, i));
        is_plain = !definition || is_plain_value(ir, definition);
    }
    return is_plain;
}
