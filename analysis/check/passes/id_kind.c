#include "analysis/check/passes/id_kind.h"

#include "analysis/check/findings.h"

IdKind id_kind_of(const Inst *definition) {
    switch (definition->opcode) {
    case SpvOpLabel:
        return ID_LABEL;
    case SpvOpFunction:
        return ID_FUNCTION;
    case SpvOpString:
        return ID_STRING;
    case SpvOpExtInstImport:
        return ID_IMPORT;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        return ID_VARIABLE;
    default:
        if (!definition->type)
            return grammar_is_type(definition->opcode) ? ID_TYPE : ID_ANY;
        return grammar_is_constant(definition->opcode) ? ID_CONSTANT : ID_VALUE;
    }
}

/* These name a kernel by its function, or a type. */
static bool takes_more_than_values(uint32_t opcode) {
    return (opcode >= SpvOpEnqueueKernel &&
            opcode <= SpvOpGetKernelPreferredWorkGroupSizeMultiple) ||
           opcode == SpvOpGetKernelLocalSizeForSubgroupCount ||
           opcode == SpvOpGetKernelMaxNumSubgroups || opcode == SpvOpSizeOf ||
           opcode >= FIRST_EXTENSION_OPCODE;
}

IdKind id_kind_needed(const Ir *ir, const Operand *use) {
    const Inst *user = ir_inst(ir, use->inst);
    int32_t index = ir_arg_index(ir, use);
    if (index < 0)
        return ID_TYPE;
    switch (user->opcode) {
    case SpvOpBranch:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return ID_LABEL;
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return index ? ID_LABEL : ID_VALUE;
    case SpvOpPhi:
        return index % 2 ? ID_LABEL : ID_VALUE;
    case SpvOpFunctionCall:
        return index ? ID_VALUE : ID_FUNCTION;
    case SpvOpEntryPoint:
        return index == 1 ? ID_FUNCTION : ID_VARIABLE;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return index ? ID_ANY : ID_FUNCTION;
    case SpvOpTypeArray:
        return index ? ID_CONSTANT : ID_TYPE;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeStruct:
    case SpvOpTypePointer:
    case SpvOpTypeFunction:
    case SpvOpFunction:
    case SpvOpMemberName:
    case SpvOpMemberDecorate:
        return ID_TYPE;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpVariable:
        return ID_VALUE;
    case SpvOpLine:
        return ID_STRING;
    case SpvOpExtInst:
        if (!index)
            return ID_IMPORT;
        return user->set == grammar.glsl ? ID_VALUE : ID_ANY;
    case SpvOpName:
    case SpvOpDecorate:
        return ID_ANY;
    default:
        return user->block && !takes_more_than_values(user->opcode) ? ID_VALUE : ID_ANY;
    }
}

bool id_kind_fits(IdKind needed, const Inst *definition) {
    IdKind kind = id_kind_of(definition);
    if (needed == ID_ANY || kind == ID_ANY || kind == needed)
        return true;
    if (needed == ID_CONSTANT)
        return kind == ID_VALUE && definition->opcode >= FIRST_EXTENSION_OPCODE;
    return needed == ID_VALUE && (kind == ID_CONSTANT || kind == ID_VARIABLE);
}

const char *id_kind_name(IdKind kind) {
    static const char *const names[] = {
        [ID_TYPE] = "a type",         [ID_VALUE] = "a value",
        [ID_CONSTANT] = "a constant", [ID_VARIABLE] = "a variable",
        [ID_LABEL] = "a label",       [ID_FUNCTION] = "a function",
        [ID_STRING] = "a string",     [ID_IMPORT] = "an imported instruction set",
    };
    return names[kind];
}
