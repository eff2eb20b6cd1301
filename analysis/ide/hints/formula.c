#include "analysis/ide/hints/formula.h"

#include "analysis/ide/hints/path.h"
#include "analysis/ide/markup.h"

enum { MAX_OPERANDS = 12, MAX_SCALARS = 4, MAX_WORD = 48 };

typedef struct Operator {
    const char *symbol;
    uint32_t opcode;
    NumberEncoding only_for; /* NUMBER_NONE if the operands' type makes no difference */
} Operator;

static const Operator operators[] = {
    {"", SpvOpCopyObject, NUMBER_NONE},
    {"-", SpvOpSNegate, NUMBER_NONE},
    {"-", SpvOpFNegate, NUMBER_NONE},
    {"~", SpvOpNot, NUMBER_NONE},
    {"!", SpvOpLogicalNot, NUMBER_NONE},
    {"+", SpvOpIAdd, NUMBER_NONE},
    {"+", SpvOpFAdd, NUMBER_NONE},
    {"-", SpvOpISub, NUMBER_NONE},
    {"-", SpvOpFSub, NUMBER_NONE},
    {"*", SpvOpIMul, NUMBER_NONE},
    {"*", SpvOpFMul, NUMBER_NONE},
    {"*", SpvOpVectorTimesScalar, NUMBER_NONE},
    {"*", SpvOpMatrixTimesScalar, NUMBER_NONE},
    {"/", SpvOpFDiv, NUMBER_NONE},
    {"/", SpvOpUDiv, NUMBER_UNSIGNED},
    {"/", SpvOpSDiv, NUMBER_SIGNED},
    {"<<", SpvOpShiftLeftLogical, NUMBER_NONE},
    {">>", SpvOpShiftRightLogical, NUMBER_UNSIGNED},
    {">>", SpvOpShiftRightArithmetic, NUMBER_SIGNED},
    {"&", SpvOpBitwiseAnd, NUMBER_NONE},
    {"|", SpvOpBitwiseOr, NUMBER_NONE},
    {"^", SpvOpBitwiseXor, NUMBER_NONE},
    {"&&", SpvOpLogicalAnd, NUMBER_NONE},
    {"||", SpvOpLogicalOr, NUMBER_NONE},
    {"==", SpvOpLogicalEqual, NUMBER_NONE},
    {"==", SpvOpIEqual, NUMBER_NONE},
    {"==", SpvOpFOrdEqual, NUMBER_NONE},
    {"!=", SpvOpLogicalNotEqual, NUMBER_NONE},
    {"!=", SpvOpINotEqual, NUMBER_NONE},
    {"!=", SpvOpFUnordNotEqual, NUMBER_NONE},
    {"<", SpvOpULessThan, NUMBER_UNSIGNED},
    {"<", SpvOpSLessThan, NUMBER_SIGNED},
    {"<", SpvOpFOrdLessThan, NUMBER_NONE},
    {"<=", SpvOpULessThanEqual, NUMBER_UNSIGNED},
    {"<=", SpvOpSLessThanEqual, NUMBER_SIGNED},
    {"<=", SpvOpFOrdLessThanEqual, NUMBER_NONE},
    {">", SpvOpUGreaterThan, NUMBER_UNSIGNED},
    {">", SpvOpSGreaterThan, NUMBER_SIGNED},
    {">", SpvOpFOrdGreaterThan, NUMBER_NONE},
    {">=", SpvOpUGreaterThanEqual, NUMBER_UNSIGNED},
    {">=", SpvOpSGreaterThanEqual, NUMBER_SIGNED},
    {">=", SpvOpFOrdGreaterThanEqual, NUMBER_NONE},
};

static bool has_encoding(const Ir *ir, const Simplified *form, NumberEncoding encoding) {
    bool is_shift =
        form->opcode == SpvOpShiftRightLogical || form->opcode == SpvOpShiftRightArithmetic;
    for (uint32_t i = 0; i < (is_shift ? 1 : form->count); i++) {
        const SimplifiedOperand *operand = &form->operands[i];
        const Type *type = operand->constant ? operand->constant->type : type_of(ir, operand->id);
        if (!type || type->format.encoding != encoding)
            return false;
    }
    return true;
}

static const char *symbol_of(const Ir *ir, const Simplified *form) {
    for (const Operator *row = operators; form->count && row < operators + COUNT_OF(operators);
         row++)
        if (row->opcode == form->opcode)
            return !row->only_for || has_encoding(ir, form, row->only_for) ? row->symbol : NULL;
    return NULL;
}

static void write_operand(Builder *out, Reader *reader, const SimplifiedOperand *operand) {
    const Ir *ir = reader->ir;
    const Value *value = operand->constant;
    if (operand->id && grammar_is_constant(ir_inst(ir, ir_definition(ir, operand->id))->opcode)) {
        value = reader_value(reader, operand->id);
        value = value_is_exact(value) && value->type->scalars <= MAX_SCALARS ? value : NULL;
    }
    if (value)
        value_write(out, value, MAX_SCALARS);
    else
        markup_line(out, operand->id ? ir_id_name(ir, operand->id) : operand->word, MAX_WORD);
}

static bool write_selection(Builder *out, Reader *reader, const Simplified *form) {
    uint32_t indices[PATH_MAX_INDICES], first = form->opcode == SpvOpVectorShuffle ? 2 : 1;
    if ((form->opcode != SpvOpCompositeExtract && form->opcode != SpvOpVectorShuffle) ||
        form->count <= first || form->count - first > PATH_MAX_INDICES)
        return false;
    Selection selection = {.indices = indices, .count = form->count - first};
    for (uint32_t i = 0; i < form->count; i++) {
        uint64_t index = 0;
        if (i < first && form->operands[i].id)
            selection.from[i] = form->operands[i].id;
        else if (i >= first &&
                 number_parse(form->operands[i].word, NUMBER_WORD, &index) == NUMBER_OK)
            indices[i - first] = (uint32_t)index;
        else
            return false;
    }
    return path_write_selection(out, reader, selection);
}

static void write_call(Builder *out, Reader *reader, const Simplified *form) {
    uint32_t first = form->opcode == SpvOpExtInst && form->count >= 2 ? 2 : 0;
    if (first)
        builder_add(out, form->operands[1].word);
    else if (form->opcode != SpvOpCompositeConstruct)
        builder_text(out, grammar_opcode(form->opcode)->name + strlen("Op"));
    builder_char(out, '(');
    for (uint32_t i = first; i < form->count && i < MAX_OPERANDS; i++) {
        builder_text(out, i > first ? ", " : "");
        write_operand(out, reader, &form->operands[i]);
    }
    builder_text(out, form->count > MAX_OPERANDS ? ", …)" : ")");
}

void formula_write(Builder *out, Reader *reader, const Simplified *form) {
    const char *symbol = symbol_of(reader->ir, form);
    if (symbol && form->count == 1) {
        builder_text(out, symbol);
        write_operand(out, reader, form->operands);
    } else if (symbol && form->count == 2) {
        write_operand(out, reader, &form->operands[0]);
        builder_char(out, ' ');
        builder_text(out, symbol);
        builder_char(out, ' ');
        write_operand(out, reader, &form->operands[1]);
    } else if (form->opcode == SpvOpSelect && form->count == 3) {
        write_operand(out, reader, &form->operands[0]);
        builder_text(out, " ? ");
        write_operand(out, reader, &form->operands[1]);
        builder_text(out, " : ");
        write_operand(out, reader, &form->operands[2]);
    } else if (!write_selection(out, reader, form)) {
        write_call(out, reader, form);
    }
}
