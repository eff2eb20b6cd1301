#include "analysis/ir/shape.h"

static const Type *scalar_of(const Type *type) {
    return type_lane(type->kind == TYPE_MATRIX ? type->element : type);
}

bool shape_admits(Shape shape, const Type *type) {
    static const Shape forms[TYPE_FUNCTION + 1] = {[TYPE_OTHER] = SHAPE_OPAQUE,
                                                   [TYPE_VOID] = SHAPE_VOID,
                                                   [TYPE_BOOL] = SHAPE_SCALAR,
                                                   [TYPE_INT] = SHAPE_SCALAR,
                                                   [TYPE_FLOAT] = SHAPE_SCALAR,
                                                   [TYPE_VECTOR] = SHAPE_VECTOR,
                                                   [TYPE_MATRIX] = SHAPE_MATRIX,
                                                   [TYPE_ARRAY] = SHAPE_ARRAY,
                                                   [TYPE_RUNTIME_ARRAY] = SHAPE_RUNTIME_ARRAY,
                                                   [TYPE_STRUCT] = SHAPE_STRUCT,
                                                   [TYPE_POINTER] = SHAPE_POINTER};
    static const Shape kinds[TYPE_FUNCTION + 1] = {
        [TYPE_BOOL] = SHAPE_BOOL, [TYPE_INT] = SHAPE_UNSIGNED, [TYPE_FLOAT] = SHAPE_FLOAT};
    Shape kind =
        type->format.encoding == NUMBER_SIGNED ? SHAPE_SIGNED : kinds[type_lane(type)->kind];
    return (shape & forms[type->kind] || !(shape & SHAPE_FORMS)) &&
           (shape & kind || !(shape & SHAPE_SCALAR_KINDS));
}

Shape shape_broken_tie(Shape shape, const Type *type, const Type *model) {
    if (shape & SHAPE_SAME_TYPE && types_differ(type, model))
        return SHAPE_SAME_TYPE;
    if (type == model || !model || !type_is_scalar(scalar_of(model)))
        return 0;
    if (shape & SHAPE_SAME_COUNT && type_lane_count(type) != type_lane_count(model))
        return SHAPE_SAME_COUNT;
    if (shape & SHAPE_SAME_WIDTH && type->format.width != model->format.width)
        return SHAPE_SAME_WIDTH;
    return shape & SHAPE_SAME_SCALAR && types_differ(scalar_of(type), scalar_of(model))
               ? SHAPE_SAME_SCALAR
               : 0;
}

const Type *shape_model(const OpcodeInfo *info, const Type *result) {
    if (!(info->result & SHAPE_PAIR))
        return result;
    return type_is(result, TYPE_STRUCT) && result->count == 2 ? result->members[0] : NULL;
}

static inline bool fits(Shape shape, const Type *type, const Type *model, bool any_sign) {
    if (any_sign && shape & SHAPE_INT) {
        shape |= SHAPE_INT | (shape & SHAPE_SAME_TYPE ? SHAPE_SAME_COUNT | SHAPE_SAME_WIDTH : 0);
        shape &= ~(Shape)SHAPE_SAME_TYPE;
    }
    return type && shape_admits(shape, type) &&
           (type == model || !shape_broken_tie(shape, type, model));
}

bool shape_fits(const OpcodeInfo *info, const Type *result, const Type *const *operands,
                bool any_sign) {
    const Type *model = shape_model(info, result);
    if (!fits(info->result, model, model, any_sign))
        return false;
    Shape second = info->result & SHAPE_SECOND_INT
                       ? SHAPE_INT | SHAPE_SCALAR | SHAPE_VECTOR | SHAPE_SAME_COUNT
                       : info->result | SHAPE_SAME_TYPE;
    if (model != result && !fits(second, result->members[1], model, any_sign))
        return false;
    for (uint32_t i = 0; i < info->arity; i++) {
        Shape shape = opcode_operand(info, i);
        /* Most operands have the result's type, which has been tested already. */
        if (operands[i] == model && (shape & ~(Shape)SHAPE_TIES) == info->result)
            continue;
        if (!fits(shape, operands[i], shape & SHAPE_OF_FIRST ? operands[0] : model, any_sign))
            return false;
    }
    return true;
}
