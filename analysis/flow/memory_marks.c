#include "analysis/flow/memory_marks.h"

#include "analysis/base/map.h"
#include "analysis/ir/annotation.h"

typedef struct MarkSearch {
    const Ir *ir;
    MemoryMarks found;
    Map members; /* by member: the bits that all must have */
} MarkSearch;

static MemoryMarks mark_of(const Ir *ir, Decoration decoration) {
    uint64_t parameter = annotation_parameter(ir, decoration);
    switch (decoration.kind) {
    case SpvDecorationBuiltIn:
        return parameter == SpvBuiltInHelperInvocation || parameter == SpvBuiltInRayTmaxKHR
                   ? MEMORY_CHANGING
                   : 0;
    case SpvDecorationVolatile:
        return MEMORY_CHANGING;
    case SpvDecorationBufferBlock:
        return MEMORY_BUFFER_BLOCK;
    case SpvDecorationAliased:
        return MEMORY_ALIASED;
    case SpvDecorationCoherent:
        return MEMORY_COHERENT;
    case SpvDecorationNonWritable:
        return MEMORY_NON_WRITABLE;
    case SpvDecorationRestrict:
        return MEMORY_RESTRICT;
    default:
        return 0;
    }
}

static void note_mark(void *data, Decoration decoration) {
    MarkSearch *marks = data;
    MemoryMarks mark = mark_of(marks->ir, decoration);
    if (decoration.member == ANNOTATION_NO_MEMBER || mark & MEMORY_OF_ANY_PART)
        marks->found |= mark;
    else if (mark)
        map_put(&marks->members, decoration.member,
                map_get(&marks->members, decoration.member) | mark);
}

MemoryMarks memory_marks_of(const Ir *ir, IdRef id) {
    if (!ir_id(ir, id)->annotations)
        return 0;
    MarkSearch marks = {.ir = ir};
    annotation_visit(ir, id, note_mark, &marks);
    const Type *type = type_declared(ir, id);
    MemoryMarks of_all = type_is(type, TYPE_STRUCT) && type->count ? UINT8_MAX : 0;
    for (uint32_t i = 0; of_all && i < type->count; i++)
        of_all &= (MemoryMarks)map_get(&marks.members, i);
    map_free(&marks.members);
    return marks.found | of_all;
}
