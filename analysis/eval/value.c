#include "analysis/eval/value.h"

#include "analysis/base/map.h"

/* How many parts one comparison or meet may visit. Shared parts make trees exponentially large. */
enum { VISIT_BUDGET = 1 << 14 };

static bool is_composite(const Type *type) {
    return type && type->kind >= TYPE_VECTOR && type->kind <= TYPE_STRUCT &&
           type->kind != TYPE_RUNTIME_ARRAY;
}

static const Value *store(Arena *arena, Value value) {
    return arena_copy(arena, &value, 1, sizeof value);
}

/* A digest is a polynomial in the parts' own. Zeros give 0, and one part repeated has a closed
 * form. */
enum { DIGEST_BASE = 0x2F0B4C47 };

static uint32_t digest_of(const Value *part) {
    if (!part)
        return 1;
    uint64_t word = part->form == VALUE_SCALAR ? part->bits : part->digest;
    return word ? map_mix(0, word) : 0;
}

static uint32_t repeated_digest(uint32_t digest, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t power = DIGEST_BASE; count; count >>= 1, power *= power) {
        total = count & 1 ? total * power + digest : total;
        digest *= power + 1;
    }
    return total;
}

const Value *value_scalar(Arena *arena, const Type *type, uint64_t bits, Assumes assumes) {
    return value_computed(arena, type, bits, assumes, (Spread){0});
}

const Value *value_computed(Arena *arena, const Type *type, uint64_t bits, Assumes assumes,
                            Spread spread) {
    if (!type_is_scalar(type))
        return NULL;
    bits &= number_mask(type->format.width);
    return store(arena, (Value){.type = type,
                                .bits = bits,
                                .assumes = assumes,
                                .complete = true,
                                .computed = spread.span != 0,
                                .spread = spread});
}

const Value *value_zero(Arena *arena, const Type *type) {
    if (!is_composite(type))
        return value_scalar(arena, type, 0, 0);
    return store(arena, (Value){.type = type, .form = VALUE_ZERO, .complete = true});
}

const Value *value_repeated(Arena *arena, const Type *type, const Value *part) {
    if (!part || !is_composite(type))
        return NULL;
    uint32_t distinct = type->kind == TYPE_STRUCT ? type->count : 1;
    for (uint32_t i = 0; i < distinct; i++)
        if (type_member(type, i) != part->type)
            return NULL;
    return store(arena, (Value){.type = type,
                                .repeated = part,
                                .assumes = part->assumes,
                                .form = VALUE_REPEATED,
                                .digest = repeated_digest(digest_of(part), type->count),
                                .complete = part->complete,
                                .computed = part->computed});
}

const Value *value_list(Arena *arena, const Type *type, const Value *const *parts, uint32_t count) {
    if (!is_composite(type) || count != type->count)
        return NULL;
    Value list = {.type = type, .form = VALUE_LIST, .complete = true};
    bool any_known = type->kind == TYPE_STRUCT && !count;
    for (uint32_t i = 0; i < count; i++) {
        const Value *part = parts[i];
        if (part && part->type != type_member(type, i))
            return NULL;
        any_known |= part != NULL;
        list.complete &= part && part->complete;
        list.computed |= part && part->computed;
        list.assumes |= part ? part->assumes : 0;
        list.digest = list.digest * DIGEST_BASE + digest_of(part);
    }
    if (!any_known)
        return NULL;
    list.parts =
        (const Value *const *)arena_copy(arena, (const void *)parts, count, sizeof(const Value *));
    return store(arena, list);
}

const Value *value_assuming(Arena *arena, const Value *value, Assumes assumes) {
    if (!value || !(assumes & ~(value->form == VALUE_SCALAR ? value->assumes : value->inherited)))
        return value;
    Value copy = *value;
    copy.assumes |= assumes;
    copy.inherited |= assumes;
    return store(arena, copy);
}

const Value *value_part(Arena *arena, const Value *value, uint64_t index) {
    const Type *member = value ? type_member(value->type, index) : NULL;
    if (!member)
        return NULL;
    if (value->form == VALUE_ZERO)
        return value_assuming(arena, value_zero(arena, member), value->assumes);
    return value_assuming(arena, value_stored_part(value, index), value->inherited);
}

static bool is_uniform(const Value *value) {
    return value->form != VALUE_LIST;
}

/* Both stand for values of `type`, as value_stored_part gives them. */
static bool equal_as(const Type *type, const Value *a, const Value *b, uint32_t *budget) {
    if (a == b || !a || !b)
        return a == b;
    if (a->form == VALUE_ZERO && b->form == VALUE_ZERO)
        return true;
    if (!is_composite(type))
        return a->bits == b->bits;
    if (a->digest != b->digest)
        return false;
    uint32_t count = is_uniform(a) && is_uniform(b) ? 1 : type->count;
    for (uint32_t i = 0; i < count; i++) {
        if (!*budget)
            return false;
        --*budget;
        if (!equal_as(type_member(type, i), value_stored_part(a, i), value_stored_part(b, i),
                      budget))
            return false;
    }
    return true;
}

bool value_equal(const Value *a, const Value *b) {
    uint32_t budget = VISIT_BUDGET;
    return a && b ? a->type == b->type && equal_as(a->type, a, b, &budget) : a == b;
}

static const Value *meet(Arena *arena, const Value *a, const Value *b, uint32_t *budget) {
    if (a == b)
        return a;
    if (!a || !b || a->type != b->type)
        return NULL;
    const Type *type = a->type;
    if (a->form == VALUE_SCALAR && b->computed && a->bits == b->bits)
        return value_computed(arena, type, a->bits, a->assumes | b->assumes,
                              spread_sum(a->spread, b->spread));
    if (a->form == VALUE_SCALAR || (a->form == VALUE_ZERO && b->form == VALUE_ZERO))
        return a->bits == b->bits ? value_assuming(arena, a, b->assumes) : NULL;
    bool uniform = is_uniform(a) && is_uniform(b);
    uint32_t count = uniform ? 1 : type->count;
    if (count > *budget)
        return NULL;
    *budget -= count;
    const Value **parts = ARENA_NEW(arena, const Value *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = meet(arena, value_part(arena, a, i), value_part(arena, b, i), budget);
    return uniform ? value_repeated(arena, type, parts[0]) : value_list(arena, type, parts, count);
}

const Value *value_meet(Arena *arena, const Value *a, const Value *b) {
    uint32_t budget = VALUE_MAX_PARTS;
    return meet(arena, a, b, &budget);
}

uint32_t value_hash(const Value *value) {
    return value ? map_mix(value->type->id, digest_of(value)) : 0;
}

static ValueScalar *flatten_as(const Type *type, const Value *value, ValueScalar *out) {
    if (type_is_scalar(type)) {
        *out = (ValueScalar){value ? value->bits : 0, value != NULL};
        return out + 1;
    }
    for (uint32_t i = 0; type->scalars && i < type->count; i++)
        out = flatten_as(type_member(type, i), value_stored_part(value, i), out);
    return out;
}

bool value_flatten(const Value *value, ValueScalar out[VALUE_MAX_SCALARS]) {
    if (!value || value->type->scalars > VALUE_MAX_SCALARS)
        return false;
    flatten_as(value->type, value, out);
    return true;
}
