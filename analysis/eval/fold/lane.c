/* Folds the instructions that work component by component. It checks their types, calls the row's
 * function for each component (a lane), and keeps track of what is unknown or assumed. */
#include "analysis/eval/fold/table.h"
#include "analysis/ir/shape.h"

Lane lane_read(const Value *value, uint32_t index) {
    const Value *part = value_is_scalar(value) ? value : value_stored_part(value, index);
    if (!part)
        return (Lane){0};
    Lane lane = {.bits = part->bits, .format = value->type->format, .known = true};
    lane.assumes = part->assumes | value->inherited;
    if (number_is_float(lane.format))
        lane.real = number_to_double(lane.format, lane.bits);
    if (part->computed && value_is_scalar(part))
        lane.spread = part->spread;
    return lane;
}

void lane_begin(FoldSite *at, NumberFormat format) {
    at->format = format;
    if (!at->undefined)
        at->assumes = at->row->assumes;
    at->steps = (FloatSteps){0};
    at->inexact = false;
}

const Value *lane_finish(FoldSite *at, const Type *type, Lane result) {
    if (!result.known || at->undefined)
        return NULL;
    Spread spread = freedom_finish(at, result);
    return value_computed(at->arena, type, result.bits, at->assumes, spread);
}

const Value *lane_gather(FoldSite *at, const Type *type, const Value *const *parts) {
    return type_is_scalar(type) ? parts[0] : value_list(at->arena, type, parts, type->count);
}

static Lane compute(FoldSite *at, uint32_t index) {
    const Semantics *row = at->row;
    Lane x[MAX_OPERANDS] = {0};
    bool all_known = true;
    for (uint32_t i = 0; i < at->operation->count; i++) {
        x[i] = lane_read(at->operation->values[i], index);
        x[i].format = at->operation->types[i]->format;
        lane_use(at, x[i]);
        all_known &= x[i].known;
    }
    return lane_apply(at, row, x, all_known);
}

static const Value *fold_member(FoldSite *at, const Type *type) {
    const Value *parts[MAX_LANES];
    for (uint32_t i = 0; i < type_lane_count(type); i++) {
        lane_begin(at, type->format);
        parts[i] = lane_finish(at, type_lane(type), compute(at, i));
        if (at->undefined) {
            if (type->kind == TYPE_VECTOR)
                at->undefined = str_format(at->arena, "%s, in component %u", at->undefined, i).data;
            return NULL;
        }
    }
    return lane_gather(at, type, parts);
}

const Value *fold_lanes(FoldSite *at) {
    const Type *type = at->operation->type;
    const OpcodeInfo *info = opcode_info(at->operation->code);
    if (!shape_fits(info, type, at->operation->types, true) ||
        type_lane_count(shape_model(info, type)) > MAX_LANES)
        return NULL;
    if (type->kind != TYPE_STRUCT)
        return fold_member(at, type);
    const Value *members[2] = {0};
    for (at->member = 0; at->member < 2 && !at->undefined; at->member++)
        members[at->member] = fold_member(at, type->members[at->member]);
    return value_list(at->arena, type, members, 2);
}
