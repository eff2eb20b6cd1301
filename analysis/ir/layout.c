#include "analysis/ir/layout.h"

#include "analysis/ir/annotation.h"
#include "analysis/ir/names.h"

void layout_free(Layouts *layouts) {
    arena_free(&layouts->arena);
    map_free(&layouts->places);
    map_free(&layouts->blocks);
    array_free(&layouts->structs);
}

static void read_names(Layouts *layouts, const Type *type, Member *members) {
    const Ir *ir = layouts->ir;
    U32Array names = {0};
    IR_EACH_ANNOTATION (target, ir, type->id) {
        const Inst *inst = ir_inst(ir, target->inst);
        if (inst->opcode == SpvOpMemberName && !(inst->flags & INST_OPAQUE))
            array_push(&names, target->inst);
    }
    ir_sort(ir, &names);
    ARRAY_EACH (name, names) {
        uint64_t index = ir_arg_literal(ir, *name, 1);
        if (index < type->count && !members[index].name.length)
            members[index].name = ir_string(&layouts->arena, ir, ir_arg(ir, *name, 2));
    }
    array_free(&names);
}

static void read_decoration(Arena *arena, const Ir *ir, Decoration decoration, Member *member) {
    uint32_t parameter = (uint32_t)annotation_parameter(ir, decoration);
    if (decoration.kind == SpvDecorationOffset && member->offset == LAYOUT_UNKNOWN)
        member->offset = parameter;
    else if (decoration.kind == SpvDecorationMatrixStride && !member->matrix_stride)
        member->matrix_stride = parameter;
    else if (decoration.kind == SpvDecorationRowMajor)
        member->row_major = true;
    else if (decoration.kind == SpvDecorationBuiltIn && !member->built_in.length)
        member->built_in = names_built_in(arena, parameter);
}

static void spell(Arena *arena, Member *member, uint32_t index) {
    if (!member->name.length)
        member->name = member->built_in;
    member->identifier = names_identifier(arena, member->name);
    if (!member->identifier.length)
        member->identifier = str_format(arena, "_%u", index);
}

const Member *layout_members(Layouts *layouts, const Type *type) {
    uint32_t place = map_get(&layouts->places, type->id);
    if (place)
        return layouts->structs.items[place - 1];
    Member *members = ARENA_NEW(&layouts->arena, Member, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        members[i].offset = LAYOUT_UNKNOWN;
    read_names(layouts, type, members);
    Decorations decorations = annotation_decorations(&layouts->arena, layouts->ir, type->id);
    ARRAY_EACH (decoration, decorations)
        if (decoration->member < type->count)
            read_decoration(&layouts->arena, layouts->ir, *decoration,
                            &members[decoration->member]);
    for (uint32_t i = 0; i < type->count; i++)
        spell(&layouts->arena, &members[i], i);
    array_push(&layouts->structs, members);
    map_put(&layouts->places, type->id, layouts->structs.count);
    return members;
}

bool layout_is_block(const Ir *ir, const Type *type) {
    return type_is(type, TYPE_STRUCT) && (annotation_has(ir, type->id, SpvDecorationBlock) ||
                                          annotation_has(ir, type->id, SpvDecorationBufferBlock));
}

uint32_t layout_block_kind(Layouts *layouts, const Type *type) {
    if (!type_is(type, TYPE_STRUCT))
        return 0;
    uint32_t known = map_get(&layouts->blocks, type->id);
    if (!known) {
        known = 1 + (annotation_has(layouts->ir, type->id, SpvDecorationBufferBlock)
                         ? SpvDecorationBufferBlock
                     : layout_is_block(layouts->ir, type) ? SpvDecorationBlock
                                                          : 0);
        map_put(&layouts->blocks, type->id, known);
    }
    return known - 1;
}

bool layout_is_anonymous(Layouts *layouts, IdRef variable) {
    const Ir *ir = layouts->ir;
    const Type *type = type_pointee(ir, type_of(ir, variable));
    if (!type_is(type, TYPE_STRUCT) || !type->count)
        return false;
    bool has_name = false;
    IR_EACH_ANNOTATION (target, ir, variable)
        has_name |= ir_inst(ir, target->inst)->opcode == SpvOpName;
    const Member *first = layout_members(layouts, type);
    if (!has_name)
        return first->built_in.length && type_of(ir, variable)->storage == SpvStorageClassOutput;
    size_t mark = layouts->arena.used;
    bool is_empty = !annotation_name(&layouts->arena, ir, variable, ANNOTATION_NO_MEMBER).length;
    arena_rewind(&layouts->arena, mark);
    return is_empty && first->name.length;
}

bool layout_is_explicit(uint32_t storage) {
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassPhysicalStorageBuffer ||
           storage == SpvStorageClassShaderRecordBufferKHR;
}

uint64_t layout_stride(const Ir *ir, const Type *type, const Type *parent, const Member *member) {
    if (type_is_array(type)) {
        Decoration stride =
            annotation_find(ir, type->id, ANNOTATION_NO_MEMBER, SpvDecorationArrayStride);
        return annotation_parameter(ir, stride);
    }
    bool row_major = member && member->row_major;
    uint64_t scalar = type->format.width / 8, matrix_stride = member ? member->matrix_stride : 0;
    if (type->kind == TYPE_MATRIX)
        return row_major ? scalar : matrix_stride;
    return row_major && type_is(parent, TYPE_MATRIX) ? matrix_stride : scalar;
}

static uint64_t known_or_unknown(uint64_t size) {
    return size ? size : LAYOUT_UNKNOWN;
}

/* Of anything but a struct. */
static uint64_t size_of_leaf(const Ir *ir, const Type *type, const Member *member) {
    switch (type ? type->kind : TYPE_OTHER) {
    case TYPE_INT:
    case TYPE_FLOAT:
    case TYPE_VECTOR:
        return known_or_unknown((uint64_t)type_lane_count(type) * (type->format.width / 8));
    case TYPE_MATRIX:
        if (!member)
            return LAYOUT_UNKNOWN;
        return known_or_unknown((uint64_t)member->matrix_stride *
                                (member->row_major ? type->element->count : type->count));
    case TYPE_ARRAY:
        return known_or_unknown(type->count * layout_stride(ir, type, NULL, member));
    case TYPE_RUNTIME_ARRAY:
        return member ? 0 : LAYOUT_UNKNOWN;
    case TYPE_POINTER:
        return type->storage == SpvStorageClassPhysicalStorageBuffer ? 8 : LAYOUT_UNKNOWN;
    default:
        return LAYOUT_UNKNOWN;
    }
}

uint64_t layout_size(Layouts *layouts, const Type *type) {
    uint64_t start = 0;
    const Member *member = NULL;
    while (type_is(type, TYPE_STRUCT) && type->count) {
        const Member *members = layout_members(layouts, type);
        uint32_t last = 0;
        for (uint32_t i = 1; i < type->count; i++)
            if (members[i].offset >= members[last].offset)
                last = i;
        member = &members[last];
        if (member->offset == LAYOUT_UNKNOWN)
            return LAYOUT_UNKNOWN;
        start += member->offset;
        type = type->members[last];
    }
    uint64_t size = size_of_leaf(layouts->ir, type, member);
    return size >= LAYOUT_UNKNOWN - start ? LAYOUT_UNKNOWN : start + size;
}
