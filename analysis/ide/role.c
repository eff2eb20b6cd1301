#include "analysis/ide/role.h"

#include "analysis/check/passes/id_kind.h"

Role role_of(const Ir *ir, InstRef definition) {
    static const Role roles[] = {
        [ID_ANY] = ROLE_OTHER,         [ID_TYPE] = ROLE_TYPE,         [ID_VALUE] = ROLE_VALUE,
        [ID_CONSTANT] = ROLE_CONSTANT, [ID_VARIABLE] = ROLE_VARIABLE, [ID_LABEL] = ROLE_LABEL,
        [ID_FUNCTION] = ROLE_FUNCTION, [ID_STRING] = ROLE_STRING,     [ID_IMPORT] = ROLE_IMPORT,
    };
    const Inst *inst = ir_inst(ir, definition);
    if (!inst->result)
        return ROLE_NONE;
    if (inst->opcode == SpvOpFunctionParameter)
        return ROLE_PARAMETER;
    if (inst->opcode == OPCODE_UNKNOWN)
        return ROLE_VALUE;
    return inst->flags & INST_DEBUG ? ROLE_OTHER : roles[id_kind_of(inst)];
}
