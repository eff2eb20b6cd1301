#include "analysis/eval/rules/rule_typing.h"

Typing typing_of(Code code) {
    if (code >= SpvOpIEqual && code <= SpvOpSLessThanEqual)
        return (Typing){TYPING_COMPARE, TYPE_INT, 2};
    if (code >= SpvOpFOrdEqual && code <= SpvOpFUnordGreaterThanEqual)
        return (Typing){TYPING_COMPARE, TYPE_FLOAT, 2};
    switch (code) {
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpBitReverse:
    case CODE_GLSL(GLSLstd450SAbs):
        return (Typing){TYPING_ALIKE, TYPE_INT, 1};
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpBitwiseAnd:
    case CODE_GLSL(GLSLstd450UMin):
    case CODE_GLSL(GLSLstd450SMin):
    case CODE_GLSL(GLSLstd450UMax):
    case CODE_GLSL(GLSLstd450SMax):
        return (Typing){TYPING_ALIKE, TYPE_INT, 2};
    case CODE_GLSL(GLSLstd450UClamp):
    case CODE_GLSL(GLSLstd450SClamp):
        return (Typing){TYPING_ALIKE, TYPE_INT, 3};
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftLeftLogical:
        return (Typing){TYPING_SHIFT, TYPE_INT, 2};
    case SpvOpFNegate:
    case CODE_GLSL(GLSLstd450FAbs):
    case CODE_GLSL(GLSLstd450Floor):
    case CODE_GLSL(GLSLstd450Ceil):
    case CODE_GLSL(GLSLstd450Trunc):
        return (Typing){TYPING_ALIKE, TYPE_FLOAT, 1};
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod:
    case CODE_GLSL(GLSLstd450FMin):
    case CODE_GLSL(GLSLstd450FMax):
    case CODE_GLSL(GLSLstd450NMin):
    case CODE_GLSL(GLSLstd450NMax):
        return (Typing){TYPING_ALIKE, TYPE_FLOAT, 2};
    case CODE_GLSL(GLSLstd450FClamp):
    case CODE_GLSL(GLSLstd450NClamp):
    case CODE_GLSL(GLSLstd450FMix):
        return (Typing){TYPING_ALIKE, TYPE_FLOAT, 3};
    case SpvOpVectorTimesScalar:
        return (Typing){TYPING_SCALE, TYPE_FLOAT, 2};
    case SpvOpLogicalNot:
        return (Typing){TYPING_ALIKE, TYPE_BOOL, 1};
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
    case SpvOpLogicalOr:
    case SpvOpLogicalAnd:
        return (Typing){TYPING_ALIKE, TYPE_BOOL, 2};
    case SpvOpSelect:
        return (Typing){TYPING_SELECT, TYPE_OTHER, 3};
    default:
        return (Typing){TYPING_NONE, TYPE_OTHER, 0};
    }
}

static bool has_lanes(const Type *type, TypeKind kind, uint32_t count) {
    return type_is(type_lane(type), kind) && type_lane_count(type) == count;
}

bool typing_alike(const Type *a, const Type *b, TypeKind kind) {
    if (!type_is(type_lane(a), kind))
        return false;
    if (kind == TYPE_INT)
        return has_lanes(b, kind, type_lane_count(a)) && a->format.width == b->format.width;
    return a == b && (kind != TYPE_FLOAT || a->format.encoding == NUMBER_FLOAT);
}

bool typing_fits(const Graph *graph, const Expression *expression) {
    Typing typing = typing_of(expression->code);
    const Type *result = expression->type;
    if (!result || expression->arg_count != typing.arity || expression->literal_count)
        return false;
    const Type *types[3] = {0};
    for (uint32_t i = 0; i < typing.arity; i++)
        types[i] = node_at(graph, expression->args[i])->type;
    uint32_t lanes = type_lane_count(result);
    switch (typing.shape) {
    case TYPING_ALIKE:
        for (uint32_t i = 0; i < typing.arity; i++)
            if (!typing_alike(result, types[i], typing.kind))
                return false;
        return true;
    case TYPING_COMPARE:
        return typing_alike(types[0], types[1], typing.kind) &&
               has_lanes(result, TYPE_BOOL, type_lane_count(types[0]));
    case TYPING_SHIFT:
        return typing_alike(result, types[0], TYPE_INT) && has_lanes(types[1], TYPE_INT, lanes);
    case TYPING_SCALE:
        return typing_alike(result, types[0], TYPE_FLOAT) && types[1] == result->element;
    case TYPING_SELECT:
        return types[1] == result && types[2] == result &&
               (type_is(types[0], TYPE_BOOL) || has_lanes(types[0], TYPE_BOOL, lanes));
    default:
        return false;
    }
}

bool typing_node_fits(const Graph *graph, NodeRef ref) {
    const Node *node = node_at(graph, ref);
    return typing_fits(graph, &(Expression){.code = node->code,
                                            .type = node->type,
                                            .args = node_args(graph, ref),
                                            .arg_count = node->arg_count,
                                            .literal_count = node->literal_count});
}
