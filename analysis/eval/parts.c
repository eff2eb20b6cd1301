#include "analysis/eval/parts.h"

#include "analysis/eval/fold/fold.h"

const Value *parts_extract(Arena *arena, const Value *whole, Indices indices) {
    for (uint32_t i = 0; i < indices.count && whole; i++)
        whole =
            indices.items[i] == INDEX_UNKNOWN ? NULL : value_part(arena, whole, indices.items[i]);
    return value_assuming(arena, whole, indices.assumes);
}

const Value *parts_insert(Arena *arena, const Type *type, const Value *whole, Indices indices,
                          const Value *part) {
    uint32_t known = 0;
    const Type *inner = type;
    for (; inner && known < indices.count && indices.items[known] != INDEX_UNKNOWN; known++)
        inner = type_member(inner, indices.items[known]);
    if (known < indices.count || (part && part->type != inner))
        part = NULL;
    if (known && inner) {
        Operation insertion = {.code = SpvOpCompositeInsert,
                               .type = type,
                               .count = 2,
                               .literal_count = known,
                               .types = (const Type *[]){inner, type},
                               .values = (const Value *[]){part, whole},
                               .literals = indices.items};
        part = fold(arena, &insertion).value;
    }
    return value_assuming(arena, part, indices.assumes);
}

const Value *parts_move(Arena *arena, const Value *value, Mode mode) {
    if (!value || !mode)
        return value;
    Operation copy = {.code = SpvOpCopyObject,
                      .mode = mode,
                      .type = value->type,
                      .count = 1,
                      .types = &value->type,
                      .values = &value};
    return fold(arena, &copy).value;
}

static uint32_t stored_count(const Value *value) {
    return value->form == VALUE_LIST ? value->type->count : value->form == VALUE_REPEATED;
}

static const Value *copy(Arena *arena, const Value *value, uint32_t *room) {
    if (!value || stored_count(value) > *room)
        return NULL;
    uint32_t count = stored_count(value);
    if (!count)
        return arena_copy(arena, value, 1, sizeof *value);
    *room -= count;
    const Value **parts = memory_resize(NULL, count, sizeof(const Value *));
    for (uint32_t i = 0; i < count; i++)
        parts[i] = copy(arena, value_stored_part(value, i), room);
    const Value *whole = value->form == VALUE_LIST ? value_list(arena, value->type, parts, count)
                                                   : value_repeated(arena, value->type, parts[0]);
    free((void *)parts);
    return value_assuming(arena, whole, value->inherited);
}

const Value *parts_copy(Arena *arena, const Value *value, uint32_t most) {
    return copy(arena, value, &most);
}

uint64_t parts_digest(uint64_t digest, const Value *value) {
    if (!value)
        return map_stir(digest, 0);
    digest = map_stir(digest, map_pair(value->type->id, value->form));
    digest = map_stir(digest, map_pair(value->assumes, value->inherited));
    if (value->form == VALUE_SCALAR) {
        uint64_t spread = 0;
        memcpy(&spread, &value->spread, sizeof value->spread);
        digest = map_stir(map_stir(digest, value->bits), spread);
    }
    for (uint32_t i = 0; i < stored_count(value); i++)
        digest = parts_digest(digest, value_stored_part(value, i));
    return digest;
}
