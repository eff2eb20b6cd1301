#include "analysis/run/decode/variables.h"

#include "analysis/run/decode/gifts.h"
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/image.h"
#include "analysis/run/machine/invocation.h"
#include "analysis/run/machine/memory.h"

enum { MAX_DESCRIPTORS = 1 << 18 };

IdRef variables_initializer(const Ir *ir, InstRef variable) {
    uint32_t opcode = ir_inst(ir, variable)->opcode;
    return opcode_is(opcode, FAMILY_VARIABLE)
               ? ir_arg_id(ir, variable, opcode == SpvOpVariable ? 1 : 2)
               : 0;
}

static RunVariable describe(RunDecoder *decoder, IdRef id) {
    const Ir *ir = decoder->ir;
    InstRef inst = ir_definition(ir, id);
    const Type *type = type_of(ir, id);
    RunVariable variable = {.id = id,
                            .name = machine_name(decoder->run, id),
                            .footprint = decoder_footprint(decoder, type),
                            .storage = SpvStorageClassUniformConstant,
                            .is_given = map_get(&decoder->first_gift, id)};
    if (type_is(type, TYPE_POINTER)) {
        bool is_untyped = ir_inst(ir, inst)->opcode == SpvOpUntypedVariableKHR;
        variable.storage = type->storage;
        variable.footprint = decoder_pointee(
            decoder, id, is_untyped ? type_declared(ir, ir_arg_id(ir, inst, 1)) : NULL);
    }
    return variable;
}

static void point_at(RunDecoder *decoder, const RunVariable *variable) {
    Run *run = decoder->run;
    Register pointer = decoder_value(decoder, variable->id);
    if (!decoder_expect(decoder, pointer.footprint->kind == RUN_POINTER))
        return;
    machine_set(run, pointer, 0, 0, (Scalar){memory_address(variable->object, 0), 0});
    run->ids[variable->id].is_constant = true;
    run->ids[variable->id].pointee = variable->footprint;
}

static RunObject object_for(const RunVariable *variable) {
    uint32_t offset = 0;
    const Footprint *array = footprint_open_end(variable->footprint, &offset);
    uint64_t size =
        array ? offset + (uint64_t)RUN_DEFAULT_LENGTH * array->stride : variable->footprint->room;
    /* A block ends with its last member. */
    if (!array && layout_is_explicit(variable->storage))
        size = variable->footprint->size;
    return (RunObject){.size = size < TOO_MANY_BYTES ? (uint32_t)size : TOO_MANY_BYTES,
                       .storage = variable->storage,
                       .footprint = variable->footprint,
                       .name = variable->name,
                       .variable = variable->id};
}

static Taint unset_taint(RunDecoder *decoder, IdRef id) {
    return finding_taint(decoder->run, TAINT_UNSET, ir_definition(decoder->ir, id), NULL);
}

/* Gives the slots. */
static Move add_private(RunDecoder *decoder, RunVariable *variable) {
    Run *run = decoder->run;
    RunObject object = object_for(variable);
    uint32_t cells = cells_for(object.size);
    object.slot = decoder_slots(decoder, cells);
    if (!object.slot)
        return (Move){0};
    Cell blank = variable->storage == SpvStorageClassInput
                     ? 0
                     : cell_of(0, unset_taint(decoder, variable->id));
    for (uint32_t i = 0; i < cells; i++)
        run->start.items[object.slot + i] = blank;
    variable->object = memory_add(run, object);
    return (Move){object.slot, object.slot, cells};
}

uint32_t variables_add_local(RunDecoder *decoder, IdRef id) {
    RunVariable variable = describe(decoder, id);
    variable.storage = SpvStorageClassFunction;
    add_private(decoder, &variable);
    point_at(decoder, &variable);
    return variable.object;
}

static void add_built_in(RunDecoder *decoder, const RunVariable *variable, uint32_t slot) {
    Run *run = decoder->run;
    Decoration found =
        annotation_find(decoder->ir, variable->id, ANNOTATION_NO_MEMBER, SpvDecorationBuiltIn);
    uint32_t built_in = (uint32_t)annotation_parameter(decoder->ir, found);
    Register where = {variable->footprint, slot};
    if (!found.inst || !slot || !footprint_scalars(where.footprint) || !where.footprint->is_plain)
        return;
    if (built_in == SpvBuiltInFragCoord && number_is_float(where.footprint->format)) {
        static const double first_pixel[] = {0.5, 0.5, 0, 1};
        for (uint32_t i = 0; i < COUNT_OF(first_pixel); i++)
            machine_set(run, where, i, 0,
                        (Scalar){number_from_double(where.footprint->format, first_pixel[i],
                                                    ROUND_NEAREST_EVEN),
                                 0});
    } else if (invocation_decides(built_in) && where.footprint->count <= 4) {
        machine_fill(run, where, 0, cell_of(0, TAINT_BUILT_IN));
    } else {
        return;
    }
    array_push(&run->built_ins, (BuiltInSlot){built_in, where, variable->id});
}

static void add_workgroup(RunDecoder *decoder, RunVariable *variable) {
    Run *run = decoder->run;
    RunObject object = object_for(variable);
    bool is_shared =
        decoder->has_workgroup_layout && layout_is_block(decoder->ir, variable->footprint->type);
    bool is_zeroed = variables_initializer(decoder->ir, decoder->inst);
    object.unset = is_zeroed ? 0 : unset_taint(decoder, variable->id);
    if (is_shared && decoder->workgroup_block) {
        RunObject *block = &run->objects.items[variable->object = decoder->workgroup_block];
        block->size = object.size > block->size ? object.size : block->size;
        block->unset = is_zeroed ? 0 : block->unset;
        return;
    }
    variable->object = memory_add(run, object);
    decoder->workgroup_block = is_shared ? variable->object : decoder->workgroup_block;
    array_push(&run->workgroup_objects, variable->object);
}

static bool has_room_for(RunDecoder *decoder, uint64_t descriptors) {
    if (decoder->run->objects.count + decoder->run->images.count + descriptors <= MAX_DESCRIPTORS)
        return true;
    decoder_fail(decoder, "a run takes at most %u variables and descriptors", MAX_DESCRIPTORS);
    return false;
}

static Str element_name(RunDecoder *decoder, const RunVariable *variable, uint32_t index) {
    return variable->footprint->element
               ? str_format(&decoder->run->arena, "%.*s[%u]", STR_ARG(variable->name), index)
               : variable->name;
}

static void add_handles(RunDecoder *decoder, RunVariable *variable, const Footprint *handle) {
    Run *run = decoder->run;
    variable->object = memory_add(run, object_for(variable));
    uint32_t count = run->objects.items[variable->object].size / handle->size;
    Cell *cells = has_room_for(decoder, count)
                      ? memory_cells(run, &run->objects.items[variable->object])
                      : NULL;
    for (uint32_t i = 0; cells && i < count; i++) {
        uint32_t image =
            image_add(run, handle->type, variable->id, element_name(decoder, variable, i));
        for (uint32_t j = 0; j < handle->cells; j++)
            cells[i * handle->cells + j] = image;
    }
}

static void add_blocks(RunDecoder *decoder, RunVariable *variable) {
    Run *run = decoder->run;
    Footprint *array = arena_copy(&run->arena, variable->footprint, 1, sizeof *array);
    array->spans_objects = true;
    array->is_plain = false;
    array->count = array->kind == RUN_ARRAY ? array->count : RUN_DEFAULT_LENGTH;
    variable->footprint = array;
    for (uint32_t i = 0; i < array->count && has_room_for(decoder, 1); i++) {
        RunVariable element = {.name = element_name(decoder, variable, i),
                               .footprint = array->element,
                               .storage = variable->storage};
        uint32_t object = memory_add(run, object_for(&element));
        variable->object = i ? variable->object : object;
    }
}

static void give_bytes(RunDecoder *decoder, RunVariable *variable, Str bytes) {
    Run *run = decoder->run;
    RunObject *object = &run->objects.items[variable->object];
    if (!memory_grow(run, object, bytes.length) || !memory_cells(run, object)) {
        decoder_refuse_inputs(decoder, "the buffer for %.*s is too large", STR_ARG(variable->name));
        return;
    }
    memset(object->cells, 0, cells_for(bytes.length) * sizeof(Cell));
    for (size_t at = 0; at < bytes.length; at++)
        object->cells[at / CELL_BYTES] |= (Cell)(uint8_t)bytes.data[at] << at % CELL_BYTES * 8;
    variable->is_given = true;
}

/* Variables with one binding are views of one buffer. */
static void add_buffer(RunDecoder *decoder, RunVariable *variable) {
    Run *run = decoder->run;
    const Footprint *footprint = variable->footprint;
    bool is_array = layout_is_explicit(variable->storage) && footprint->element &&
                    layout_is_block(decoder->ir, footprint->element->type);
    uint64_t key = map_pair(variable->set, variable->binding);
    uint32_t earlier = variable->has_binding && !is_array ? map_get(&decoder->bindings, key) : 0;
    if (earlier) {
        const RunVariable *first = &run->variables.items[earlier - 1];
        RunObject *object = &run->objects.items[variable->object = first->object];
        if (!first->is_given && object_for(variable).size > object->size)
            memory_grow(run, object, object_for(variable).size);
        variable->is_given |= first->is_given;
        return;
    }
    if (is_array)
        add_blocks(decoder, variable);
    else
        variable->object = memory_add(run, object_for(variable));
    if (variable->has_binding && !is_array)
        map_put(&decoder->bindings, key, run->variables.count + 1);
    for (uint32_t i = 0; i < decoder->inputs->buffer_count && variable->object; i++) {
        const RunBuffer *buffer = &decoder->inputs->buffers[i];
        if (buffer->is_push_constants
                ? variable->storage == SpvStorageClassPushConstant
                : variable->has_binding && map_pair(buffer->set, buffer->binding) == key)
            give_bytes(decoder, variable, buffer->bytes);
    }
}

static void finish(RunDecoder *decoder, RunVariable *variable) {
    Run *run = decoder->run;
    point_at(decoder, variable);
    IdRef initializer = variables_initializer(decoder->ir, decoder->inst);
    if (initializer && variable->storage != SpvStorageClassWorkgroup) {
        Register value = decoder_value(decoder, initializer);
        if (decoder_expect(decoder, value.footprint->cells == variable->footprint->cells) &&
            decoder_is_sound(decoder))
            memory_transfer(run, (Scalar){memory_address(variable->object, 0), 0},
                            variable->footprint, value.slot, 0, true);
        run->objects.items[variable->object].is_written = false;
    }
    array_push(&run->variables, *variable);
    gifts_give_variable(decoder, variable);
}

static void add_memory(RunDecoder *decoder, RunVariable *variable) {
    Run *run = decoder->run;
    const Footprint *innermost = variable->footprint;
    while (innermost->kind == RUN_ARRAY || innermost->kind == RUN_RUNTIME_ARRAY)
        innermost = innermost->element;
    switch (variable->storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
    case SpvStorageClassPrivate:
    case SpvStorageClassFunction: {
        Move slots = add_private(decoder, variable);
        array_push(&run->fresh, slots);
        if (variable->storage == SpvStorageClassInput)
            add_built_in(decoder, variable, slots.to);
        if (variable->storage == SpvStorageClassOutput && variable->object)
            array_push(&run->output_objects, variable->object);
        break;
    }
    case SpvStorageClassWorkgroup:
        add_workgroup(decoder, variable);
        break;
    default:
        if (footprint_is_handle(innermost))
            add_handles(decoder, variable, innermost);
        else
            add_buffer(decoder, variable);
    }
    variable->is_storage_buffer =
        variable->storage == SpvStorageClassStorageBuffer ||
        variable->storage == SpvStorageClassCrossWorkgroup ||
        (innermost->type &&
         annotation_has(decoder->ir, innermost->type->id, SpvDecorationBufferBlock));
    if (!variable->is_storage_buffer && (variable->storage == SpvStorageClassUniform ||
                                         variable->storage == SpvStorageClassUniformConstant ||
                                         variable->storage == SpvStorageClassPushConstant))
        run->objects.items[variable->object].is_read_only = true;
    finish(decoder, variable);
}

void variables_add_global(RunDecoder *decoder, IdRef id) {
    const Ir *ir = decoder->ir;
    RunVariable variable = describe(decoder, id);
    Decoration binding = annotation_find(ir, id, ANNOTATION_NO_MEMBER, SpvDecorationBinding);
    variable.has_binding = binding.inst;
    variable.binding = (uint32_t)annotation_parameter(ir, binding);
    variable.set = (uint32_t)annotation_parameter(
        ir, annotation_find(ir, id, ANNOTATION_NO_MEMBER, SpvDecorationDescriptorSet));
    /* Older kernels keep their built-ins among the constants. */
    if (decoder->run->is_kernel && variable.storage == SpvStorageClassUniformConstant &&
        annotation_has(ir, id, SpvDecorationBuiltIn))
        variable.storage = SpvStorageClassInput;
    if (decoder_expect(decoder, type_is(type_of(ir, id), TYPE_POINTER)))
        add_memory(decoder, &variable);
}

void variables_add_constant(RunDecoder *decoder, IdRef id) {
    array_push(&decoder->run->variables, describe(decoder, id));
}

void variables_add_argument(RunDecoder *decoder, IdRef id, uint32_t position) {
    Run *run = decoder->run;
    RunVariable variable = describe(decoder, id);
    if (type_is(type_of(decoder->ir, id), TYPE_POINTER)) {
        variable.has_binding = true;
        variable.binding = position;
        if (variable.storage == SpvStorageClassFunction)
            variable.storage = SpvStorageClassInput;
        else
            variable.footprint = footprint_array_of(run, variable.footprint);
        add_memory(decoder, &variable);
        run->ids[id].pointee = NULL;
        return;
    }
    Register value = decoder_value(decoder, id);
    if (footprint_is_handle(value.footprint)) {
        machine_fill(run, value, 0, image_add(run, value.footprint->type, id, variable.name));
        gifts_give_handle(decoder, id, value);
    }
    run->ids[id].is_constant = true;
    array_push(&run->variables, variable);
}

uint32_t variables_add_pointee(RunDecoder *decoder, const Footprint *footprint, Str name) {
    RunVariable variable = {
        .name = name, .footprint = footprint, .storage = SpvStorageClassPhysicalStorageBuffer};
    return has_room_for(decoder, 1) ? memory_add(decoder->run, object_for(&variable)) : 0;
}
