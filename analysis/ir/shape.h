/* Types, tested against the shapes of the table of opcodes. */
#pragma once
#include "analysis/ir/type.h"

/* Whether the type has one of the shape's forms, and one of its kinds of scalar. */
bool shape_admits(Shape shape, const Type *type);
/* The first of the shape's ties that `type` does not keep with `model`, or 0. A model that is null
 * binds nothing, and one that holds no numbers or booleans binds only SHAPE_SAME_TYPE. */
Shape shape_broken_tie(Shape shape, const Type *type, const Type *model);
/* What operands are tied to: the result type, or the first member of a pair. May be null. */
const Type *shape_model(const OpcodeInfo *info, const Type *result);
/* Whether the result and as many operands as the instruction takes have its shapes. Any of the
 * types may be null. With `any_sign`, integers of one size stand in for each other. */
bool shape_fits(const OpcodeInfo *info, const Type *result, const Type *const *operands,
                bool any_sign);
