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
    Bulk bulk = {.operation = operation};
    if (!row || !row->loop || operation->count != info->arity ||
        operation->count > MAX_BULK_OPERANDS)
        return bulk;
    bool are_bare = is_bare(operation->type), are_scalars = type_is_scalar(operation->type);
    for (uint32_t i = 0; i < operation->count; i++) {
        are_bare &= is_bare(operation->types[i]);
        are_scalars &= type_is_scalar(operation->types[i]);
    }
    if (row->whole ? !are_bare || !linear_measure(&bulk, row)
                   : !(are_bare || are_scalars) ||
                         !shape_fits(info, operation->type, operation->types, true))
        return bulk;
    bulk.scalar_row = are_scalars && !row->whole ? row : NULL;
    bulk.loop = are_bare && !has_controls(operation) ? row->loop : NULL;
    bulk.mask = (uint32_t)number_mask(operation->type->format.width);
    return bulk;
}

bool bulk_scalar(const Bulk *bulk, const uint64_t *operands, uint64_t *result) {
    const Operation *operation = bulk->operation;
    FoldSite at = {.arena = bulk->arena,
                   .operation = operation,
                   .row = bulk->scalar_row,
                   .mode = operation->mode,
                   .format = operation->type->format};
    Lane x[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < operation->count; i++) {
        x[i] = (Lane){.bits = operands[i], .format = operation->types[i]->format, .known = true};
        if (!number_is_float(x[i].format))
            continue;
        x[i].real = number_to_double(x[i].format, x[i].bits);
        /* All else that it does is to note assumptions. */
        if (at.mode & (MODE_NOT_NAN | MODE_NOT_INFINITE))
            lane_use(&at, x[i]);
    }
    Lane lane = lane_apply(&at, at.row, x, true);
    *result = lane.bits & number_mask(at.format.width);
    return lane.known && !at.undefined;
}
