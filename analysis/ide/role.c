#include "analysis/ide/role.h"

Role role_of(const Ir *ir, InstRef definition) {
    const Inst *inst = ir_inst(ir, definition);
    if (!inst->result)
        return ROLE_NONE;
    switch (inst->opcode) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        return ROLE_VARIABLE;
    case SpvOpFunctionParameter:
        return ROLE_PARAMETER;
    case SpvOpFunction:
        return ROLE_FUNCTION;
    case SpvOpLabel:
        return ROLE_LABEL;
    case SpvOpExtInstImport:
        return ROLE_IMPORT;
    case SpvOpString:
        return ROLE_STRING;
    case OPCODE_UNKNOWN:
        return ROLE_VALUE;
    default:
        break;
    }
    if (inst->flags & INST_DEBUG)
        return ROLE_OTHER;
    if (inst->type)
        return grammar_is_constant(inst->opcode) ? ROLE_CONSTANT : ROLE_VALUE;
    return grammar_is_type(inst->opcode) ? ROLE_TYPE : ROLE_OTHER;
}
