#include "analysis/check/passes/operators.h"

#include "analysis/ir/opcode.h"
#include "analysis/ir/shape.h"

/* The shapes that are judged here. Any other is left to types.c, or to the validator. */
static const struct {
    Shape shape;
    const char *name;
} classes[] = {
    {SHAPE_INT | SHAPE_SCALAR | SHAPE_VECTOR, "an integer scalar or vector"},
    {SHAPE_UNSIGNED | SHAPE_SCALAR | SHAPE_VECTOR, "an unsigned integer scalar or vector"},
    {SHAPE_FLOAT | SHAPE_SCALAR | SHAPE_VECTOR, "a float scalar or vector"},
    {SHAPE_BOOL | SHAPE_SCALAR | SHAPE_VECTOR, "a boolean scalar or vector"},
    {SHAPE_INT | SHAPE_SCALAR, "an integer scalar"},
    {SHAPE_FLOAT | SHAPE_SCALAR, "a float scalar"},
    {SHAPE_BOOL | SHAPE_SCALAR, "a boolean scalar"},
    {SHAPE_FLOAT | SHAPE_VECTOR, "a float vector"},
    {SHAPE_BOOL | SHAPE_VECTOR, "a boolean vector"},
    {SHAPE_MATRIX, "a matrix"},
};

/* What the shape asks for, if `type` is not that; else null. */
static const char *unmet_class(Shape shape, const Type *type) {
    if (shape_admits(shape, type))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (classes[i].shape == (shape & ~(Shape)(SHAPE_TIES | SHAPE_OF_FIRST)))
            return classes[i].name;
    return NULL;
}

/* The words that go before the model's type in a message. */
static const char *tie_words(Shape tie) {
    return tie == SHAPE_SAME_TYPE    ? ""
           : tie == SHAPE_SAME_COUNT ? "as many components as"
           : tie == SHAPE_SAME_WIDTH ? "the same width as"
                                     : "the same scalar type as";
}

/* Argument `arg` does not match the result. Whether the other operands side with it, so that the
 * result type is the mistake. */
static bool operands_agree(const Subject *subject, const OpcodeInfo *info, uint32_t first,
                           uint32_t arg) {
    for (uint32_t i = first; i < ir_arg_count(subject->ir, subject->inst); i++) {
        Shape shape = i == arg ? 0 : opcode_operand(info, i - first);
        const Type *type = mismatch_type_of(subject, i);
        bool is_factor = (shape & SHAPE_FORMS) == SHAPE_SCALAR;
        if (shape & SHAPE_OF_FIRST ? types_differ(type, mismatch_type_of(subject, arg))
                                   : shape & SHAPE_TIES && type && !is_factor &&
                                         !shape_broken_tie(shape, type, subject->result))
            return false;
    }
    return true;
}

static bool check_shapes(const Subject *subject, const OpcodeInfo *info, uint32_t first) {
    const Type *result = subject->result;
    const char *need = result ? unmet_class(info->result, result) : NULL;
    if (need)
        return mismatch_result(subject, need, NULL);
    for (uint32_t i = first; i < ir_arg_count(subject->ir, subject->inst); i++) {
        Shape shape = opcode_operand(info, i - first);
        const Type *type = mismatch_type_of(subject, i);
        if (!shape || shape_meaning(shape) != MEANS_VALUE || !mismatch_can_judge(type))
            return true;
        need = unmet_class(shape, type);
        if (need)
            return mismatch_operand(subject, i, need, NULL);
        const Type *model =
            shape & SHAPE_OF_FIRST ? mismatch_type_of(subject, first) : shape_model(info, result);
        Shape tie = shape_broken_tie(shape, type, model);
        if (tie && model == result && !(shape & SHAPE_OF_FIRST) &&
            operands_agree(subject, info, first, i))
            return mismatch_result(subject, tie_words(tie), type);
        if (tie)
            return mismatch_operand(subject, i, tie_words(tie), model);
    }
    return true;
}

/* A vector is a row on the left of a product, and a column on the right. */
static bool check_product(const Subject *subject) {
    const Type *left = mismatch_type_of(subject, 0), *right = mismatch_type_of(subject, 1);
    if (!mismatch_can_judge(left) || !mismatch_can_judge(right))
        return true;
    const Type *column = right->kind == TYPE_MATRIX ? right->element : right;
    if (column->count != left->count)
        return mismatch_operand(
            subject, 1, findings_format(subject->findings, "%u rows, to multiply", left->count),
            left);
    uint32_t count = right->kind == TYPE_MATRIX ? right->count : left->element->count;
    const Type *result = subject->result;
    if (result->kind == TYPE_VECTOR)
        return result->count == count ||
               mismatch_result(subject, findings_format(subject->findings, "%u components", count),
                               NULL);
    return (result->count == count && result->element->count == left->element->count) ||
           mismatch_result(subject, findings_format(subject->findings, "%u columns of", count),
                           left->element);
}

static bool check_bitcast(const Subject *subject) {
    const Type *from = mismatch_type_of(subject, 0);
    uint64_t bits = type_bits(from);
    if (!bits || !type_bits(subject->result) || bits == type_bits(subject->result))
        return true;
    return mismatch_result(subject, "as many bits as", from);
}

bool operators_check(const Subject *subject) {
    const Inst *inst = ir_inst(subject->ir, subject->inst);
    if (inst->type && !mismatch_can_judge(subject->result))
        return true;
    if (inst->opcode == SpvOpBitcast)
        return check_bitcast(subject);
    if (!check_shapes(subject, ir_info(subject->ir, subject->inst), inst->set ? 2 : 0))
        return false;
    return inst->opcode < SpvOpVectorTimesMatrix || inst->opcode > SpvOpMatrixTimesMatrix ||
           check_product(subject);
}
