/* What went into a run, and what has come out. */
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/image.h"
#include "analysis/run/machine/view.h"

typedef ARRAY(RunPlace) PlaceList;

RunFindings run_findings(const Run *run) {
    return (RunFindings){run->findings.items, run->findings.count};
}

RunPrints run_prints(const Run *run) {
    return (RunPrints){run->prints.items, run->prints.count, run->dropped_prints};
}

bool run_is_discarded(const Run *run) {
    return run->is_discarded;
}

/* Whether anything was stored in a part of an Output variable. */
static bool is_any_set(RunValue value) {
    for (uint32_t at = value.offset;
         value.cells && at - value.offset < value.footprint->size && at < value.size;
         at += CELL_BYTES) {
        Taint taint = cell_taint(value.cells[at / CELL_BYTES]);
        if (taint_kind(taint) != TAINT_UNSET || finding_origin(value.run, taint)->store)
            return true;
    }
    return false;
}

/* A block without a name is listed by its members. */
static void add_place(PlaceList *list, const Run *run, RunPlace place, bool only_if_set) {
    bool is_anonymous = place.id && run_value_kind(place.value) == RUN_STRUCT &&
                        layout_is_anonymous(&run->places->layouts, place.id);
    for (uint32_t i = 0; i < (is_anonymous ? run_value_count(place.value) : 1); i++) {
        RunPlace part = place;
        if (is_anonymous) {
            part.name = run_value_part_name(place.value, i);
            part.value = run_value_part(place.value, i);
        }
        if (!only_if_set || is_any_set(part.value))
            array_push(list, part);
    }
}

/* Where two places have one name, neither can be found by it, so both go by their ids. */
static void tell_apart(Arena *arena, const Run *run, PlaceList *list) {
    Map counts = {0};
    ARRAY_EACH (root, *place_globals(run->places))
        map_put(&counts, str_hash(root->name), map_get(&counts, str_hash(root->name)) + 1);
    ARRAY_EACH (place, *list) {
        if (!place->id || map_get(&counts, str_hash(place->name)) < 2)
            continue;
        bool is_member = layout_is_anonymous(&run->places->layouts, place->id);
        place->name = str_format(arena, "%.*s%s%.*s", STR_ARG(ir_id_name(run->ir, place->id)),
                                 is_member ? "." : "", is_member ? (int)place->name.length : 0,
                                 place->name.data);
    }
    map_free(&counts);
}

static bool comes_from_outside(const Run *run, const RunVariable *variable) {
    ARRAY_EACH (slot, run->built_ins)
        if (slot->variable == variable->id)
            return slot->built_in == SpvBuiltInFragCoord;
    InstRef inst = ir_definition(run->ir, variable->id);
    if (ir_inst(run->ir, inst)->opcode == SpvOpVariable && ir_arg_id(run->ir, inst, 1))
        return false;
    return variable->storage != SpvStorageClassOutput &&
           variable->storage != SpvStorageClassPrivate &&
           variable->storage != SpvStorageClassWorkgroup &&
           (!variable->footprint->cells || variable->footprint->kind != RUN_OPAQUE);
}

static bool has_default(const Run *run, const RunVariable *variable) {
    IdRef id = variable->id;
    Decoration built_in = annotation_find(run->ir, id, ANNOTATION_NO_MEMBER, SpvDecorationBuiltIn);
    return grammar_is_constant(ir_inst(run->ir, ir_definition(run->ir, id))->opcode) ||
           annotation_parameter(run->ir, built_in) == SpvBuiltInFragCoord ||
           variable->footprint->kind == RUN_SAMPLER;
}

RunPlaces run_inputs(Arena *arena, const Run *run) {
    PlaceList list = {0};
    ARRAY_EACH (variable, run->variables) {
        RunValue value =
            variable->object
                ? view_object(run, variable->object, variable->footprint, run->start.items, 1)
                : view_register(run, run->ids[variable->id].value, run->start.items, 1);
        if (comes_from_outside(run, variable))
            add_place(&list, run,
                      (RunPlace){variable->name, variable->id, value,
                                 !variable->is_given && !has_default(run, variable)},
                      false);
    }
    tell_apart(arena, run, &list);
    return (RunPlaces){ARENA_TAKE(arena, list), list.count};
}

static const Footprint *texels_footprint(Arena *arena, const RunImage *image) {
    Footprint *footprints = ARENA_NEW(arena, Footprint, 3);
    footprints[0] =
        (Footprint){.kind = RUN_RUNTIME_ARRAY, .stride = TEXEL_BYTES, .element = &footprints[1]};
    footprints[1] = (Footprint){.kind = RUN_VECTOR,
                                .count = TEXEL_CHANNELS,
                                .stride = CELL_BYTES,
                                .element = &footprints[2]};
    footprints[2] = (Footprint){.kind = number_is_float(image->format) ? RUN_FLOAT : RUN_INT,
                                .format = image->format,
                                .size = CELL_BYTES};
    return footprints;
}

RunPlaces run_outputs(Arena *arena, const Run *run) {
    PlaceList list = {0};
    for (uint32_t i = 1; run->ops.count && i < run->objects.count; i++) {
        const RunObject *object = &run->objects.items[i];
        const Footprint *footprint = object->image
                                         ? texels_footprint(arena, run->images.items[object->image])
                                         : object->footprint;
        RunPlace place = {object->name, object->variable,
                          view_object(run, i, footprint, run->last_registers, 1), false};
        if (object->storage == SpvStorageClassOutput && !run->is_discarded)
            add_place(&list, run, place, true);
        else if (object->is_written && !object->slot && object->storage != SpvStorageClassWorkgroup)
            add_place(&list, run, place, false);
    }
    tell_apart(arena, run, &list);
    return (RunPlaces){ARENA_TAKE(arena, list), list.count};
}

RunBuffers run_buffers(Arena *arena, const Run *run) {
    RunBuffer *buffers = ARENA_NEW(arena, RunBuffer, run->variables.count);
    uint32_t count = 0;
    Map seen = {0};
    ARRAY_EACH (variable, run->variables) {
        const RunObject *object = &run->objects.items[variable->object];
        if (!variable->is_storage_buffer || !variable->has_binding ||
            object->size >= TOO_MANY_BYTES || map_get(&seen, variable->object))
            continue;
        map_put(&seen, variable->object, 1);
        char *bytes = ARENA_NEW(arena, char, object->size);
        for (uint32_t at = 0; object->cells && at < object->size; at++)
            bytes[at] = (char)(object->cells[at / CELL_BYTES] >> at % CELL_BYTES * 8);
        buffers[count++] =
            (RunBuffer){false, variable->set, variable->binding, {bytes, object->size}};
    }
    map_free(&seen);
    return (RunBuffers){buffers, count};
}
