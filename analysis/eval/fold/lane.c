/* The engine of component-wise rows: types, vectors, unknown lanes and assumptions. */
#include "analysis/eval/fold/table.h"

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

Lane lane_undefined(FoldSite *at, const char *reason) {
    if (!at->undefined)
        at->undefined = reason;
    return (Lane){0};
}

Wide lane_clamp(const FoldSite *at, Wide value, bool is_signed) {
    Wide most = number_mask(at->format.width) >> is_signed;
    Wide least = is_signed ? -most - 1 : 0;
    return value < least ? least : value > most ? most : value;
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

/* What the types seen so far ask of the rest of a signature. Zero is free. */
typedef struct Binding {
    uint32_t lanes;
    uint8_t integer_width, any_width;
    NumberFormat real;
} Binding;

static bool bind_width(uint8_t *bound, uint8_t width) {
    *bound = *bound ? *bound : width;
    return *bound == width;
}

static bool bind(Binding *binding, char letter, const Type *type) {
    const Type *lane = type_lane(type);
    if (!type_is_scalar(lane))
        return false;
    binding->lanes = binding->lanes ? binding->lanes : type_lane_count(type);
    if (letter == 'k' || letter == 's' ? type != lane : binding->lanes != type_lane_count(type))
        return false;
    NumberFormat format = lane->format;
    switch (letter) {
    case 'b':
        return lane->kind == TYPE_BOOL;
    case 'n':
        return lane->kind != TYPE_BOOL && bind_width(&binding->any_width, format.width);
    case 'i':
        return lane->kind == TYPE_INT && bind_width(&binding->integer_width, format.width);
    case 'j':
    case 'k':
        return lane->kind == TYPE_INT;
    case 'g':
        return lane->kind == TYPE_FLOAT;
    default:
        binding->real = binding->real.width ? binding->real : format;
        return lane->kind == TYPE_FLOAT && binding->real.width == format.width &&
               binding->real.encoding == format.encoding;
    }
}

static bool fits_signature(const Operation *operation, const char *letters) {
    Binding binding = {0};
    const Type *type = operation->type;
    if (letters[1] == '=') {
        if (!bind(&binding, *letters++, type))
            return false;
    } else if (type->kind != TYPE_STRUCT || type->count != 2 ||
               !bind(&binding, *letters++, type->members[0]) ||
               !bind(&binding, *letters++, type->members[1])) {
        return false;
    }
    for (uint32_t i = 0; i < operation->count; i++)
        if (!*++letters || !bind(&binding, *letters, operation->types[i]))
            return false;
    return !letters[1] && binding.lanes <= MAX_LANES;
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
    Lane early = row->guard ? row->guard(at, x) : (Lane){0};
    if (early.known || at->undefined || !all_known)
        return early;
    if (row->lane)
        return row->lane(at, x);
    return lane_real(at, row->unary ? row->unary(x[0].real) : row->binary(x[0].real, x[1].real));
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
    if (!fits_signature(at->operation, at->row->signature))
        return NULL;
    if (type->kind != TYPE_STRUCT)
        return fold_member(at, type);
    const Value *members[2] = {0};
    for (at->member = 0; at->member < 2 && !at->undefined; at->member++)
        members[at->member] = fold_member(at, type->members[at->member]);
    return value_list(at->arena, type, members, 2);
}
