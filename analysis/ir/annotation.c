#include "analysis/ir/annotation.h"

/* The decoration that the instruction names itself; none if it is of another sort, or broken. */
static Decoration direct(const Ir *ir, InstRef inst) {
    Decoration decoration = {inst, 0, ANNOTATION_NO_MEMBER, 2};
    switch (ir_inst(ir, inst)->opcode) {
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        break;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpMemberDecorateIdEXT:
        decoration.member = (uint32_t)ir_arg_literal(ir, inst, 1);
        decoration.first_parameter = 3;
        break;
    default:
        return (Decoration){0};
    }
    const Operand *kind = ir_arg(ir, inst, decoration.first_parameter - 1);
    decoration.kind = kind->value;
    return kind->form == FORM_NAME ? decoration : (Decoration){0};
}

void annotation_visit(const Ir *ir, IdRef id, void (*visit)(void *data, Decoration decoration),
                      void *data) {
    IR_EACH_ANNOTATION (target, ir, id) {
        Decoration decoration = direct(ir, target->inst);
        if (decoration.inst)
            visit(data, decoration);
        unsigned opcode = ir_inst(ir, target->inst)->opcode;
        if (opcode != SpvOpGroupDecorate && opcode != SpvOpGroupMemberDecorate)
            continue;
        IR_EACH_ANNOTATION (group, ir, ir_arg_id(ir, target->inst, 0)) {
            decoration = direct(ir, group->inst);
            if (opcode == SpvOpGroupMemberDecorate)
                decoration.member = (uint32_t)ir_arg_literal(
                    ir, target->inst, (uint32_t)ir_arg_index(ir, target) + 1);
            if (decoration.inst)
                visit(data, decoration);
        }
    }
}

typedef struct Ranked {
    uint64_t rank;
    Decoration decoration;
} Ranked;

typedef struct Collection {
    const Ir *ir;
    ARRAY(Ranked) found;
} Collection;

static void collect(void *data, Decoration decoration) {
    Collection *collection = data;
    uint64_t index = ir_index(collection->ir, decoration.inst);
    array_push(&collection->found, (Ranked){index << 32 | decoration.member, decoration});
}

static int by_rank(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

Decorations annotation_decorations(Arena *arena, const Ir *ir, IdRef id) {
    Collection collection = {.ir = ir};
    annotation_visit(ir, id, collect, &collection);
    uint32_t count = collection.found.count;
    if (count)
        qsort(collection.found.items, count, sizeof(Ranked), by_rank);
    Decoration *sorted = ARENA_NEW(arena, Decoration, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = collection.found.items[i].decoration;
    array_free(&collection.found);
    return (Decorations){sorted, count};
}

typedef struct DecorationSearch {
    const Ir *ir;
    uint32_t member, kind;
    Decoration first;
} DecorationSearch;

static void consider(void *data, Decoration decoration) {
    DecorationSearch *search = data;
    if (decoration.kind == search->kind && decoration.member == search->member &&
        (!search->first.inst || ir_is_before(search->ir, decoration.inst, search->first.inst)))
        search->first = decoration;
}

Decoration annotation_find(const Ir *ir, IdRef id, uint32_t member, SpvDecoration kind) {
    DecorationSearch search = {.ir = ir, .member = member, .kind = kind};
    annotation_visit(ir, id, consider, &search);
    return search.first;
}

bool annotation_has(const Ir *ir, IdRef id, SpvDecoration kind) {
    return ir_id(ir, id)->annotations && annotation_find(ir, id, ANNOTATION_NO_MEMBER, kind).inst;
}

InstRef annotation_find_opaque(const Ir *ir, IdRef id) {
    InstRef first = 0;
    IR_EACH_ANNOTATION (target, ir, id)
        if (ir_inst(ir, target->inst)->flags & INST_OPAQUE)
            first = ir_earlier(ir, first, target->inst);
    return first;
}

Str annotation_name(Arena *arena, const Ir *ir, IdRef id, uint32_t member) {
    bool whole = member == ANNOTATION_NO_MEMBER;
    InstRef first = 0;
    IR_EACH_ANNOTATION (target, ir, id) {
        InstRef inst = target->inst;
        if (ir_inst(ir, inst)->opcode == (whole ? SpvOpName : SpvOpMemberName) &&
            (whole || ir_arg_literal(ir, inst, 1) == member))
            first = ir_earlier(ir, first, inst);
    }
    return ir_string(arena, ir, ir_arg(ir, first, whole ? 1 : 2));
}
