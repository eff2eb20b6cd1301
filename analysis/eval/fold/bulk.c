#include "analysis/eval/fold/table.h"
#include "analysis/ir/shape.h"

static bool is_bare(const Type *type) {
    return type && type->kind >= TYPE_BOOL && type->kind <= TYPE_MATRIX &&
           (type->format.width == 32 || type_lane(type)->kind == TYPE_BOOL);
}

static bool has_controls(const Operation *operation) {
    const Mode controls = MODE_NO_SIGNED_WRAP | MODE_NO_UNSIGNED_WRAP | MODE_SATURATED |
                          MODE_NOT_NAN | MODE_NOT_INFINITE | MODE_DENORMAL_FLUSH |
                          MODE_ANY_ROUNDING;
    Mode usual = number_is_float(operation->type->format) ? MODE_ROUND_NEAREST_EVEN : 0;
    return operation->mode & controls & ~usual;
}

Bulk bulk_of(const Operation *operation) {
    const Semantics *row = fold_semantics(operation->code);
    const OpcodeInfo *info = opcode_info(operation->code);
    bool fits = row && row->loop && operation->count == info->arity &&
                operation->count <= MAX_BULK_OPERANDS && is_bare(operation->type) &&
                !has_controls(operation);
    for (uint32_t i = 0; fits && i < operation->count; i++)
        fits = is_bare(operation->types[i]);
    Bulk bulk = {.operation = operation};
    if (fits && (row->whole ? linear_measure(&bulk, row)
                            : shape_fits(info, operation->type, operation->types, true))) {
        bulk.loop = row->loop;
        bulk.mask = (uint32_t)number_mask(operation->type->format.width);
    }
    return bulk;
}
