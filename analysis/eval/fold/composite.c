/* Building composites, taking them apart, and choosing between values. */
#include "analysis/eval/fold/table.h"

static const Value *copy(FoldSite *at) {
    return at->operation->values[0];
}

static const Value *construct(FoldSite *at) {
    const Operation *operation = at->operation;
    const Type *type = operation->type;
    if (type->kind != TYPE_VECTOR || type->count > MAX_LANES)
        return value_list(at->arena, type, operation->values, operation->count);
    const Value *parts[MAX_LANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < operation->count; i++) {
        const Type *piece = operation->types[i];
        const Value *value = operation->values[i];
        if (type_lane(piece) != type->element || type_lane_count(piece) > type->count - count)
            return NULL;
        for (uint32_t j = 0; j < type_lane_count(piece); j++)
            parts[count++] = piece == type->element ? value : value_part(at->arena, value, j);
    }
    return value_list(at->arena, type, parts, count);
}

static const Value *replicate(FoldSite *at) {
    return value_repeated(at->arena, at->operation->type, at->operation->values[0]);
}

static const Value *extract(FoldSite *at) {
    const Value *value = at->operation->values[0];
    for (uint32_t i = 0; value && i < at->operation->literal_count; i++)
        value = value_part(at->arena, value, at->operation->literals[i]);
    return value;
}

/* `whole` with `part` at the end of a path. Each step goes one level down the type. */
static const Value *replaced(Arena *arena, const Type *type, const Value *whole, const Value *part,
                             const uint32_t *path, uint32_t length) {
    if (!length)
        return part;
    const Value *old = value_part(arena, whole, *path);
    const Value *fresh = replaced(arena, type_member(type, *path), old, part, path + 1, length - 1);
    if (fresh == old || (value_is_literal(fresh) && value_is_literal(old) && value_is_scalar(old) &&
                         fresh->bits == old->bits))
        return whole;
    if (*path >= type->count || type->count > VALUE_MAX_PARTS)
        return NULL;
    const Value *parts[VALUE_MAX_PARTS];
    bool is_uniform = whole && whole->form != VALUE_LIST && type->kind != TYPE_STRUCT;
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = is_uniform ? old : value_part(arena, whole, i);
    parts[*path] = fresh;
    return value_list(arena, type, parts, type->count);
}

static const Value *insert(FoldSite *at) {
    const Operation *operation = at->operation;
    const Type *place = operation->type;
    for (uint32_t i = 0; place && i < operation->literal_count; i++)
        place = type_member(place, operation->literals[i]);
    if (place != operation->types[0] || operation->types[1] != operation->type)
        return NULL;
    return replaced(at->arena, operation->type, operation->values[1], operation->values[0],
                    operation->literals, operation->literal_count);
}

/* The last operand, if it is a known index into the first. */
static const Value *dynamic_index(FoldSite *at) {
    const Operation *operation = at->operation;
    const Value *index = operation->values[operation->count - 1];
    const Type *vector = operation->types[0];
    if (!index || index->type->kind != TYPE_INT || vector->kind != TYPE_VECTOR)
        return NULL;
    if (index->bits < vector->count)
        return index;
    Builder reason = {0};
    builder_text(&reason, "index ");
    number_write(&reason, index->type->format, index->bits);
    builder_format(&reason, " in a vector of %u components", vector->count);
    at->assumes = index->assumes;
    lane_undefined(at, builder_finish(&reason, at->arena).data);
    return NULL;
}

static const Value *extract_dynamic(FoldSite *at) {
    const Value *index = dynamic_index(at);
    if (!index)
        return NULL;
    const Value *part = value_part(at->arena, at->operation->values[0], index->bits);
    return value_assuming(at->arena, part, index->assumes);
}

static const Value *insert_dynamic(FoldSite *at) {
    const Operation *operation = at->operation;
    const Value *index = dynamic_index(at);
    if (!index || operation->types[0]->element != operation->types[1])
        return NULL;
    const Value *vector = replaced(at->arena, operation->types[0], operation->values[0],
                                   operation->values[1], &(uint32_t){(uint32_t)index->bits}, 1);
    return value_assuming(at->arena, vector, index->assumes);
}

/* Whether the result and the first `count` operands are vectors of one component type. */
static bool are_like_vectors(const Operation *operation, uint32_t count) {
    bool alike = operation->type->kind == TYPE_VECTOR && operation->type->count <= MAX_LANES;
    for (uint32_t i = 0; i < count; i++)
        alike &= operation->types[i]->kind == TYPE_VECTOR &&
                 operation->types[i]->element == operation->type->element;
    return alike;
}

/* Counts through the first operand and on into the second. Unknown past both. */
static const Value *component(FoldSite *at, uint64_t index) {
    uint32_t first = at->operation->types[0]->count;
    return value_part(at->arena, at->operation->values[index >= first],
                      index >= first ? index - first : index);
}

static const Value *shuffle(FoldSite *at) {
    const Operation *operation = at->operation;
    if (!are_like_vectors(operation, 2) || operation->literal_count != operation->type->count)
        return NULL;
    const Value *parts[MAX_LANES];
    for (uint32_t i = 0; i < operation->literal_count; i++)
        parts[i] = component(at, operation->literals[i]);
    return value_list(at->arena, operation->type, parts, operation->literal_count);
}

/* OpenCL.std's, whose last operand holds the components. Only their low bits count. */
static const Value *shuffle_by_mask(FoldSite *at) {
    const Operation *operation = at->operation;
    uint32_t sources = operation->count - 1;
    const Type *mask = operation->types[sources];
    uint64_t total = (uint64_t)sources * operation->types[0]->count;
    if (!are_like_vectors(operation, sources) || total & (total - 1) ||
        operation->types[0] != operation->types[sources - 1] ||
        !type_is(type_lane(mask), TYPE_INT) || type_lane_count(mask) != operation->type->count)
        return NULL;
    const Value *parts[MAX_LANES] = {0};
    for (uint32_t i = 0; i < operation->type->count; i++) {
        Lane index = lane_read(operation->values[sources], i);
        if (index.known)
            parts[i] =
                value_assuming(at->arena, component(at, index.bits & (total - 1)), index.assumes);
    }
    return lane_gather(at, operation->type, parts);
}

static const Value *choose(Arena *arena, Lane condition, const Value *yes, const Value *no) {
    if (!condition.known)
        return value_meet(arena, yes, no);
    return value_assuming(arena, condition.bits ? yes : no, condition.assumes);
}

static const Value *select_value(FoldSite *at) {
    const Operation *operation = at->operation;
    const Type *type = operation->type, *condition = operation->types[0];
    const Value *const *values = operation->values;
    if (!type_is(type_lane(condition), TYPE_BOOL) || operation->types[1] != type ||
        operation->types[2] != type)
        return NULL;
    if (condition->kind == TYPE_BOOL)
        return choose(at->arena, lane_read(values[0], 0), values[1], values[2]);
    if (!are_like_vectors(operation, 0) || type->count != condition->count)
        return NULL;
    const Value *parts[MAX_LANES];
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = choose(at->arena, lane_read(values[0], i), value_part(at->arena, values[1], i),
                          value_part(at->arena, values[2], i));
    return value_list(at->arena, type, parts, type->count);
}

static const Value *retyped(Arena *arena, const Type *type, const Value *value, uint32_t *budget) {
    if (!value || value->type == type)
        return value;
    if ((type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT) ||
        type->kind != value->type->kind || type->count != value->type->count)
        return NULL;
    bool is_uniform = value->form != VALUE_LIST && type->kind == TYPE_ARRAY;
    uint32_t count = is_uniform ? 1 : type->count;
    if (count > *budget)
        return NULL;
    *budget -= count;
    const Value **parts = ARENA_NEW(arena, const Value *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = retyped(arena, type_member(type, i), value_part(arena, value, i), budget);
    return is_uniform ? value_repeated(arena, type, parts[0])
                      : value_list(arena, type, parts, count);
}

static const Value *copy_logical(FoldSite *at) {
    uint32_t budget = VALUE_MAX_PARTS;
    return retyped(at->arena, at->operation->type, at->operation->values[0], &budget);
}

static const Value *transpose(FoldSite *at) {
    const Type *type = at->operation->type, *from = at->operation->types[0];
    if (type->kind != TYPE_MATRIX || from->kind != TYPE_MATRIX || type->count > MAX_LANES ||
        from->count > MAX_LANES || type->count != from->element->count)
        return NULL;
    const Value *columns[MAX_LANES], *cells[MAX_LANES];
    for (uint32_t column = 0; column < type->count; column++) {
        for (uint32_t row = 0; row < from->count; row++)
            cells[row] =
                value_part(at->arena, value_part(at->arena, at->operation->values[0], row), column);
        columns[column] = value_list(at->arena, type->element, cells, from->count);
    }
    return value_list(at->arena, type, columns, type->count);
}

#define MOVES .laws = LAW_MOVES
#define KEEPS_PARTS .laws = (LAW_MOVES | LAW_KEEPS_PARTS)
#define FOLD(names, shapes, ...) {shapes __VA_ARGS__},
const Semantics fold_composite_rows[] = {
#include "analysis/opcodes/rows/composite.def"
};
