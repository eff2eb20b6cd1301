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
    default:
        if (opcode_is(definition->opcode, FAMILY_VARIABLE))
            return ID_VARIABLE;
        if (!definition->type)
            return grammar_is_type(definition->opcode) ? ID_TYPE : ID_ANY;
        return grammar_is_constant(definition->opcode) ? ID_CONSTANT : ID_VALUE;
    }
}

IdKind id_kind_needed(const Ir *ir, const Operand *use) {
    static const IdKind by_meaning[MEANS_ANY_ID + 1] = {
        [MEANS_TYPE] = ID_TYPE,          [MEANS_FUNCTION_TYPE] = ID_TYPE,
        [MEANS_LABEL] = ID_LABEL,        [MEANS_FUNCTION] = ID_FUNCTION,
        [MEANS_INTERFACE] = ID_VARIABLE, [MEANS_CONSTANT] = ID_CONSTANT,
        [MEANS_STRING] = ID_STRING,      [MEANS_IMPORT] = ID_IMPORT,
        [MEANS_PART] = ID_VALUE,         [MEANS_INITIALIZER] = ID_VALUE,
    };
    const Inst *user = ir_inst(ir, use->inst);
    int32_t index = ir_arg_index(ir, use);
    if (index < 0)
        return ID_TYPE;
    if (user->opcode == SpvOpExtInst && index)
        return user->set == grammar.glsl ? ID_VALUE : ID_ANY;
    ShapeMeaning meaning =
        shape_meaning(opcode_operand(opcode_info(user->opcode), (uint32_t)index));
    if (meaning == MEANS_INCOMING)
        return index % 2 ? ID_LABEL : ID_VALUE;
    if (by_meaning[meaning] || meaning >= MEANS_GLOBAL)
        return by_meaning[meaning];
    /* The instructions of extensions may name types and functions anywhere. */
    return user->block && user->opcode < FIRST_EXTENSION_OPCODE ? ID_VALUE : ID_ANY;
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
