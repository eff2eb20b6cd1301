#include "analysis/run/machine/footprint.h"

#include "analysis/ir/annotation.h"
#include "analysis/run/machine/machine.h"

const Footprint footprint_nothing = {.align = 1, .is_plain = true};

static uint32_t capped(uint64_t size) {
    return size < TOO_MANY_BYTES ? (uint32_t)size : TOO_MANY_BYTES;
}

static uint32_t aligned(uint64_t size, uint32_t align) {
    return capped((size + align - 1) / align * align);
}

static void describe_leaf(Footprint *footprint, RunValueKind kind, uint32_t cells, uint32_t size) {
    footprint->kind = kind;
    footprint->cells = footprint->scalar_cells = cells;
    footprint->size = footprint->room = footprint->align = size;
    footprint->is_plain = size == cells * CELL_BYTES;
}

static void describe_scalar(Footprint *footprint, RunValueKind kind, Packing packing) {
    uint32_t width = footprint->format.width, cells = width > 32 ? 2 : 1;
    uint32_t bytes = width > 32 ? 8 : width > 16 ? 4 : width > 8 ? 2 : 1;
    describe_leaf(footprint, kind, cells, packing == PACKING_CELLS ? cells * CELL_BYTES : bytes);
}

/* A stride of 0 is the natural one. */
static void describe_sequence(Footprint *footprint, RunValueKind kind, const Footprint *element,
                              uint64_t count, uint64_t stride) {
    footprint->kind = kind;
    footprint->element = element;
    footprint->count = capped(count);
    footprint->stride = capped(stride ? stride : element->room);
    footprint->cells = capped((uint64_t)footprint->count * element->cells);
    footprint->size =
        count ? capped((uint64_t)(footprint->count - 1) * footprint->stride + element->size) : 0;
    footprint->room = capped((uint64_t)footprint->count * footprint->stride);
    footprint->align = element->align;
    footprint->is_plain =
        element->is_plain && footprint->stride == (uint64_t)element->cells * CELL_BYTES;
    if (kind == RUN_VECTOR || kind == RUN_MATRIX) {
        footprint->format = element->format;
        footprint->scalar_cells = element->scalar_cells;
    }
}

static void describe_vector(Footprint *footprint, const Footprint *element, uint64_t count,
                            Packing packing) {
    if (!footprint_is_scalar(element) || !count)
        return;
    describe_sequence(footprint, RUN_VECTOR, element, count, 0);
    if (packing == PACKING_DECLARED)
        footprint->room = footprint->align =
            capped((uint64_t)(count == 3 ? 4 : footprint->count) * element->room);
}

/* The value of a constant that gives a length, once it is specialized. */
static uint64_t length_of(const Run *run, IdRef constant) {
    const RunId *id = &run->ids[constant];
    return id->is_constant && id->value.footprint->kind == RUN_INT
               ? machine_get(run, id->value, 0, 0).bits
               : 0;
}

static const Footprint *footprint_in(Run *run, const Type *type, Packing packing,
                                     const Member *member);

static void describe_matrix(Run *run, Footprint *footprint, Packing packing, const Member *member) {
    const Ir *ir = run->ir;
    const Type *type = footprint->type;
    const Footprint *column = footprint_of(run, type->element, packing);
    if (member && member->row_major) {
        Footprint *spread = ARENA_NEW(&run->arena, Footprint, 1);
        spread->type = column->type;
        describe_sequence(spread, RUN_VECTOR, column->element, column->count,
                          layout_stride(ir, column->type, type, member));
        column = spread;
    }
    describe_sequence(footprint, RUN_MATRIX, column, type->count,
                      member ? layout_stride(ir, type, NULL, member) : 0);
}

static void describe_array(Run *run, Footprint *footprint, Packing packing, const Member *member) {
    const Ir *ir = run->ir;
    const Type *type = footprint->type;
    const Footprint *element = footprint_in(run, type->element, packing, member);
    uint64_t count = type->count;
    if (type->kind == TYPE_ARRAY && !count)
        count = length_of(run, ir_arg_id(ir, ir_definition(ir, type->id), 1));
    bool is_declared = packing == PACKING_DECLARED;
    describe_sequence(footprint, type->kind == TYPE_ARRAY ? RUN_ARRAY : RUN_RUNTIME_ARRAY, element,
                      count, is_declared ? layout_stride(ir, type, NULL, member) : 0);
}

static void describe_struct(Run *run, Footprint *footprint, Packing packing) {
    const Type *type = footprint->type;
    const Member *declared = layout_members(&run->places->layouts, type);
    FootprintMember *members = ARENA_NEW(&run->arena, FootprintMember, type->count + 1);
    bool is_packed = annotation_has(run->ir, type->id, SpvDecorationCPacked);
    *footprint = (Footprint){type,       RUN_STRUCT,        .is_plain = true, .count = type->count,
                             .align = 1, .members = members};
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = packing == PACKING_DECLARED ? &declared[i] : NULL;
        const Footprint *part = footprint_in(run, type->members[i], packing, member);
        uint32_t align = member && !is_packed ? part->align : 1;
        uint32_t offset = member && member->offset != LAYOUT_UNKNOWN
                              ? capped(member->offset)
                              : aligned(footprint->room, align);
        members[i] = (FootprintMember){part, offset, declared[i].identifier};
        footprint->is_plain &= part->is_plain && offset == (uint64_t)footprint->cells * CELL_BYTES;
        footprint->cells = capped((uint64_t)footprint->cells + part->cells);
        footprint->align = align > footprint->align ? align : footprint->align;
        if ((uint64_t)offset + part->size > footprint->size)
            footprint->size = capped((uint64_t)offset + part->size);
        if ((uint64_t)offset + part->room > footprint->room)
            footprint->room = capped((uint64_t)offset + part->room);
    }
    footprint->room = aligned(footprint->room, footprint->align);
}

/* A handle is the index of an image. A sampled image has a second, for its sampler. */
static void describe_other(Run *run, Footprint *footprint, Packing packing) {
    const Ir *ir = run->ir;
    InstRef inst = ir_definition(ir, footprint->type->id);
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    const Type *component = type_declared(ir, ir_arg_id(ir, inst, 0));
    if (opcode == SpvOpTypeVectorIdEXT && type_is_scalar(component)) {
        describe_vector(footprint, footprint_of(run, component, packing),
                        length_of(run, ir_arg_id(ir, inst, 1)), packing);
    } else if (opcode == SpvOpTypeSampledImage) {
        describe_leaf(footprint, RUN_SAMPLED_IMAGE, 2, 2 * CELL_BYTES);
        footprint->scalar_cells = 1;
    } else {
        RunValueKind kind = opcode == SpvOpTypeImage     ? RUN_IMAGE
                            : opcode == SpvOpTypeSampler ? RUN_SAMPLER
                                                         : RUN_OPAQUE;
        describe_leaf(footprint, kind, 1, CELL_BYTES);
    }
}

static void describe(Run *run, Footprint *footprint, Packing packing, const Member *member) {
    const Type *type = footprint->type;
    switch (type->kind) {
    case TYPE_BOOL:
    case TYPE_INT:
    case TYPE_FLOAT:
        footprint->format = type->format;
        describe_scalar(footprint, RUN_BOOL + (type->kind - TYPE_BOOL), packing);
        break;
    case TYPE_POINTER:
        footprint->format = (NumberFormat){NUMBER_UNSIGNED, 64};
        describe_leaf(footprint, RUN_POINTER, 2,
                      packing == PACKING_DECLARED && run->has_narrow_pointers ? CELL_BYTES : 8);
        break;
    case TYPE_VECTOR:
        describe_vector(footprint, footprint_of(run, type->element, packing), type->count, packing);
        break;
    case TYPE_MATRIX:
        describe_matrix(run, footprint, packing, member);
        break;
    case TYPE_ARRAY:
    case TYPE_RUNTIME_ARRAY:
        describe_array(run, footprint, packing, member);
        break;
    case TYPE_STRUCT:
        describe_struct(run, footprint, packing);
        break;
    case TYPE_OTHER:
        describe_other(run, footprint, packing);
        break;
    default:
        break;
    }
}

/* `member` holds the type, and says how matrices in it are laid out. Types nest at most
 * TYPE_MAX_DEPTH deep. */
static const Footprint *footprint_in(Run *run, const Type *type, Packing packing,
                                     const Member *member) {
    if (!type)
        return &footprint_nothing;
    if (!type_is(type_innermost(type), TYPE_MATRIX) || (member && !member->matrix_stride))
        member = NULL;
    uint32_t variant = member ? member->matrix_stride << 2 | member->row_major << 1 : 0;
    uint64_t key = map_pair(type->id, variant | packing);
    uint32_t index = map_get(&run->footprint_index, key);
    if (index)
        return run->footprints.items[index - 1];
    Footprint *footprint = ARENA_NEW(&run->arena, Footprint, 1);
    *footprint = footprint_nothing;
    footprint->type = type;
    describe(run, footprint, packing, member);
    array_push(&run->footprints, footprint);
    map_put(&run->footprint_index, key, run->footprints.count);
    return footprint;
}

const Footprint *footprint_of(Run *run, const Type *type, Packing packing) {
    return footprint_in(run, type, packing, NULL);
}

const Footprint *footprint_array_of(Run *run, const Footprint *element) {
    Footprint *footprint = ARENA_NEW(&run->arena, Footprint, 1);
    describe_sequence(footprint, RUN_RUNTIME_ARRAY, element, 0, 0);
    return footprint;
}

const Footprint *footprint_open_end(const Footprint *footprint, uint32_t *offset) {
    *offset = 0;
    while (footprint->kind == RUN_STRUCT && footprint->count) {
        *offset = capped((uint64_t)*offset + footprint->members[footprint->count - 1].offset);
        footprint = footprint->members[footprint->count - 1].footprint;
    }
    return footprint->kind == RUN_RUNTIME_ARRAY ? footprint : NULL;
}

uint32_t footprint_length_within(const Footprint *array, uint64_t bytes) {
    return array->stride ? capped(bytes / array->stride) : 0;
}
