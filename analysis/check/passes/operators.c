#include "analysis/check/passes/operators.h"

typedef enum {
    CLASS_ANY,
    /* A scalar or a vector. */
    CLASS_INTS,
    CLASS_UNSIGNEDS,
    CLASS_FLOATS,
    CLASS_BOOLS,
    /* Exactly this shape. */
    CLASS_INT,
    CLASS_FLOAT,
    CLASS_BOOL,
    CLASS_FLOAT_VECTOR,
    CLASS_BOOL_VECTOR,
    CLASS_MATRIX,
} Class;

static const struct {
    const char *name;
    TypeKind scalar_kind;
    bool scalar, vector;
} classes[] = {
    [CLASS_INTS] = {"an integer scalar or vector", TYPE_INT, true, true},
    [CLASS_UNSIGNEDS] = {"an unsigned integer scalar or vector", TYPE_INT, true, true},
    [CLASS_FLOATS] = {"a float scalar or vector", TYPE_FLOAT, true, true},
    [CLASS_BOOLS] = {"a boolean scalar or vector", TYPE_BOOL, true, true},
    [CLASS_INT] = {"an integer scalar", TYPE_INT, true, false},
    [CLASS_FLOAT] = {"a float scalar", TYPE_FLOAT, true, false},
    [CLASS_BOOL] = {"a boolean scalar", TYPE_BOOL, true, false},
    [CLASS_FLOAT_VECTOR] = {"a float vector", TYPE_FLOAT, false, true},
    [CLASS_BOOL_VECTOR] = {"a boolean vector", TYPE_BOOL, false, true},
    [CLASS_MATRIX] = {"a matrix", TYPE_OTHER, false, false},
};

/* What an operand shares with the result, or with the first operand. */
enum {
    SAME_TYPE = 1 << 0,
    SAME_COUNT = 1 << 1,
    SAME_WIDTH = 1 << 2,
    SAME_SCALAR = 1 << 3,
};

typedef struct Want {
    uint8_t class, as_result, as_first;
} Want;

typedef struct OperatorTypes {
    uint8_t result;
    Want first, rest;
} OperatorTypes;

#define SIGNATURE(gives, first_class, first_shares, rest_class, rest_shares)                       \
    {                                                                                              \
        .result = (gives), .first = {first_class, first_shares, 0},                                \
        .rest = {rest_class, rest_shares, 0},                                                      \
    }
#define ALIKE(class, shared) SIGNATURE(class, class, shared, class, shared)
#define CONVERTS(to, from) SIGNATURE(to, from, SAME_COUNT, CLASS_ANY, 0)
#define SCALES(class) SIGNATURE(class, class, SAME_TYPE, CLASS_FLOAT, SAME_SCALAR)
#define MULTIPLIES(gives, left, right) SIGNATURE(gives, left, SAME_SCALAR, right, SAME_SCALAR)

typedef struct OperatorRow {
    uint16_t first, last; /* a run of opcodes */
    OperatorTypes signature;
} OperatorRow;

#define FLOAT_MATH ALIKE(CLASS_FLOATS, SAME_TYPE)
#define INT_MATH ALIKE(CLASS_INTS, SAME_COUNT | SAME_WIDTH)

/* Ascending. */
static const OperatorRow core_rows[] = {
    {SpvOpCopyObject, SpvOpCopyObject, ALIKE(CLASS_ANY, SAME_TYPE)},
    {SpvOpConvertFToU, SpvOpConvertFToU, CONVERTS(CLASS_UNSIGNEDS, CLASS_FLOATS)},
    {SpvOpConvertFToS, SpvOpConvertFToS, CONVERTS(CLASS_INTS, CLASS_FLOATS)},
    {SpvOpConvertSToF, SpvOpConvertUToF, CONVERTS(CLASS_FLOATS, CLASS_INTS)},
    {SpvOpUConvert, SpvOpUConvert, CONVERTS(CLASS_UNSIGNEDS, CLASS_INTS)},
    {SpvOpSConvert, SpvOpSConvert, CONVERTS(CLASS_INTS, CLASS_INTS)},
    {SpvOpFConvert, SpvOpFConvert, CONVERTS(CLASS_FLOATS, CLASS_FLOATS)},
    {SpvOpQuantizeToF16, SpvOpQuantizeToF16, FLOAT_MATH},
    {SpvOpSNegate, SpvOpSNegate, INT_MATH},
    {SpvOpFNegate, SpvOpFNegate, FLOAT_MATH},
    {SpvOpIAdd, SpvOpIAdd, INT_MATH},
    {SpvOpFAdd, SpvOpFAdd, FLOAT_MATH},
    {SpvOpISub, SpvOpISub, INT_MATH},
    {SpvOpFSub, SpvOpFSub, FLOAT_MATH},
    {SpvOpIMul, SpvOpIMul, INT_MATH},
    {SpvOpFMul, SpvOpFMul, FLOAT_MATH},
    {SpvOpUDiv, SpvOpUDiv, ALIKE(CLASS_UNSIGNEDS, SAME_TYPE)},
    {SpvOpSDiv, SpvOpSDiv, INT_MATH},
    {SpvOpFDiv, SpvOpFDiv, FLOAT_MATH},
    {SpvOpUMod, SpvOpUMod, ALIKE(CLASS_UNSIGNEDS, SAME_TYPE)},
    {SpvOpSRem, SpvOpSMod, INT_MATH},
    {SpvOpFRem, SpvOpFMod, FLOAT_MATH},
    {SpvOpVectorTimesScalar, SpvOpVectorTimesScalar, SCALES(CLASS_FLOAT_VECTOR)},
    {SpvOpMatrixTimesScalar, SpvOpMatrixTimesScalar, SCALES(CLASS_MATRIX)},
    {SpvOpVectorTimesMatrix, SpvOpVectorTimesMatrix,
     MULTIPLIES(CLASS_FLOAT_VECTOR, CLASS_FLOAT_VECTOR, CLASS_MATRIX)},
    {SpvOpMatrixTimesVector, SpvOpMatrixTimesVector,
     MULTIPLIES(CLASS_FLOAT_VECTOR, CLASS_MATRIX, CLASS_FLOAT_VECTOR)},
    {SpvOpMatrixTimesMatrix, SpvOpMatrixTimesMatrix,
     MULTIPLIES(CLASS_MATRIX, CLASS_MATRIX, CLASS_MATRIX)},
    {SpvOpDot,
     SpvOpDot,
     {CLASS_FLOAT, {CLASS_FLOAT_VECTOR, SAME_SCALAR, 0}, {CLASS_FLOAT_VECTOR, 0, SAME_TYPE}}},
    {SpvOpAny, SpvOpAll, {.result = CLASS_BOOL, .first = {.class = CLASS_BOOL_VECTOR}}},
    {SpvOpIsNan, SpvOpSignBitSet, CONVERTS(CLASS_BOOLS, CLASS_FLOATS)},
    {SpvOpLogicalEqual, SpvOpLogicalNot, ALIKE(CLASS_BOOLS, SAME_TYPE)},
    {SpvOpSelect, SpvOpSelect, {CLASS_ANY, {CLASS_BOOLS, 0, 0}, {CLASS_ANY, SAME_TYPE, 0}}},
    {SpvOpIEqual,
     SpvOpSLessThanEqual,
     {CLASS_BOOLS, {CLASS_INTS, SAME_COUNT, 0}, {CLASS_INTS, 0, SAME_COUNT | SAME_WIDTH}}},
    {SpvOpFOrdEqual,
     SpvOpFUnordGreaterThanEqual,
     {CLASS_BOOLS, {CLASS_FLOATS, SAME_COUNT, 0}, {CLASS_FLOATS, 0, SAME_TYPE}}},
    {SpvOpShiftRightLogical,
     SpvOpShiftLeftLogical,
     {CLASS_INTS, {CLASS_INTS, SAME_COUNT | SAME_WIDTH, 0}, {CLASS_INTS, SAME_COUNT, 0}}},
    {SpvOpBitwiseOr, SpvOpNot, INT_MATH},
    {SpvOpBitFieldSExtract,
     SpvOpBitReverse,
     {CLASS_INTS, {CLASS_INTS, SAME_TYPE, 0}, {CLASS_INT, 0, 0}}},
    {SpvOpBitCount, SpvOpBitCount, CONVERTS(CLASS_INTS, CLASS_INTS)},
    {SpvOpDPdx, SpvOpFwidthCoarse, FLOAT_MATH},
    {SpvOpBranchConditional, SpvOpBranchConditional, {.first = {.class = CLASS_BOOL}}},
    {SpvOpSwitch, SpvOpSwitch, {.first = {.class = CLASS_INT}}},
};

static const OperatorRow glsl_rows[] = {
    {GLSLstd450Round, GLSLstd450FAbs, FLOAT_MATH},
    {GLSLstd450SAbs, GLSLstd450SAbs, INT_MATH},
    {GLSLstd450FSign, GLSLstd450FSign, FLOAT_MATH},
    {GLSLstd450SSign, GLSLstd450SSign, INT_MATH},
    {GLSLstd450Floor, GLSLstd450InverseSqrt, FLOAT_MATH},
    {GLSLstd450FMin, GLSLstd450FMin, FLOAT_MATH},
    {GLSLstd450UMin, GLSLstd450SMin, INT_MATH},
    {GLSLstd450FMax, GLSLstd450FMax, FLOAT_MATH},
    {GLSLstd450UMax, GLSLstd450SMax, INT_MATH},
    {GLSLstd450FClamp, GLSLstd450FClamp, FLOAT_MATH},
    {GLSLstd450UClamp, GLSLstd450SClamp, INT_MATH},
    {GLSLstd450FMix, GLSLstd450FMix, FLOAT_MATH},
    {GLSLstd450Step, GLSLstd450Fma, FLOAT_MATH},
    {GLSLstd450Length,
     GLSLstd450Distance,
     {CLASS_FLOAT, {CLASS_FLOATS, SAME_SCALAR, 0}, {CLASS_FLOATS, 0, SAME_TYPE}}},
    {GLSLstd450Cross, GLSLstd450Reflect, FLOAT_MATH},
    {GLSLstd450NMin, GLSLstd450NClamp, FLOAT_MATH},
};

static int compare_row(const void *key, const void *item) {
    uint32_t opcode = *(const uint32_t *)key;
    const OperatorRow *row = item;
    return opcode < row->first ? -1 : opcode > row->last;
}

static bool is_in_class(const Type *type, Class class) {
    if (class == CLASS_ANY || class == CLASS_MATRIX)
        return class == CLASS_ANY || type->kind == TYPE_MATRIX;
    if (class == CLASS_UNSIGNEDS && type->format.encoding != NUMBER_UNSIGNED)
        return false;
    return type_lane(type)->kind == classes[class].scalar_kind &&
           (type->kind == TYPE_VECTOR ? classes[class].vector : classes[class].scalar);
}

static const Type *scalar_of(const Type *type) {
    return type_lane(type->kind == TYPE_MATRIX ? type->element : type);
}

/* How `type` fails to be like `model`, as words to go before the model; null if it does not. */
static const char *difference(const Type *type, const Type *model, unsigned shared) {
    if (shared & SAME_TYPE && mismatch_differ(type, model))
        return "";
    if (shared & SAME_COUNT && type_lane_count(type) != type_lane_count(model))
        return "as many components as";
    if (shared & SAME_WIDTH && type->format.width != model->format.width)
        return "the same width as";
    if (shared & SAME_SCALAR && mismatch_differ(scalar_of(type), scalar_of(model)))
        return "the same scalar type as";
    return NULL;
}

/* If the operands that must be like the result are like each other, the result is the odd one. */
static bool operands_agree(const Subject *subject, const OperatorTypes *signature, uint32_t first,
                           uint32_t arg) {
    for (uint32_t i = first; i < ir_arg_count(subject->ir, subject->inst); i++) {
        Want want = i == first ? signature->first : signature->rest;
        const Type *type = mismatch_type_of(subject, i);
        if (i != arg && want.as_result && type &&
            !difference(type, subject->result, want.as_result) && want.class != CLASS_FLOAT)
            return false;
        if (i != arg && want.as_first && mismatch_differ(type, mismatch_type_of(subject, arg)))
            return false;
    }
    return true;
}

static bool check_signature(const Subject *subject, const OperatorTypes *signature,
                            uint32_t first) {
    if (subject->result && !is_in_class(subject->result, signature->result))
        return mismatch_result(subject, classes[signature->result].name, NULL);
    uint32_t end = subject->result ? ir_arg_count(subject->ir, subject->inst) : first + 1;
    for (uint32_t i = first; i < end; i++) {
        Want want = i == first ? signature->first : signature->rest;
        const Type *type = mismatch_type_of(subject, i);
        if (!mismatch_can_judge(type))
            return true;
        if (!is_in_class(type, want.class))
            return mismatch_operand(subject, i, classes[want.class].name, NULL);
        const char *need =
            subject->result ? difference(type, subject->result, want.as_result) : NULL;
        if (need && operands_agree(subject, signature, first, i))
            return mismatch_result(subject, need, type);
        if (need)
            return mismatch_operand(subject, i, need, subject->result);
        need = difference(type, mismatch_type_of(subject, first), want.as_first);
        if (need)
            return mismatch_operand(subject, i, need, mismatch_type_of(subject, first));
    }
    return true;
}

/* A vector is a row on the left of a product, and a column on the right. */
static bool check_product(const Subject *subject) {
    const Type *left = mismatch_type_of(subject, 0), *right = mismatch_type_of(subject, 1);
    if (!mismatch_can_judge(left) || !mismatch_can_judge(right))
        return true;
    const Type *column = right->kind == TYPE_MATRIX ? right->element : right;
    Arena *arena = &subject->findings->arena;
    if (column->count != left->count)
        return mismatch_operand(subject, 1,
                                str_format(arena, "%u rows, to multiply", left->count).data, left);
    uint32_t count = right->kind == TYPE_MATRIX ? right->count : left->element->count;
    const Type *result = subject->result;
    if (result->kind == TYPE_VECTOR)
        return result->count == count ||
               mismatch_result(subject, str_format(arena, "%u components", count).data, NULL);
    return (result->count == count && result->element->count == left->element->count) ||
           mismatch_result(subject, str_format(arena, "%u columns of", count).data, left->element);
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
    bool is_glsl = inst->opcode == SpvOpExtInst && inst->set == grammar.glsl;
    uint32_t opcode = is_glsl ? ir_arg(subject->ir, subject->inst, 1)->value : inst->opcode;
    const OperatorRow *row =
        bsearch(&opcode, is_glsl ? glsl_rows : core_rows,
                is_glsl ? COUNT_OF(glsl_rows) : COUNT_OF(core_rows), sizeof *row, compare_row);
    if (row && !check_signature(subject, &row->signature, is_glsl ? 2 : 0))
        return false;
    return inst->opcode < SpvOpVectorTimesMatrix || inst->opcode > SpvOpMatrixTimesMatrix ||
           check_product(subject);
}
