#include "analysis/run/machine/view.h"

#include "analysis/run/machine/image.h"
#include "analysis/run/machine/memory.h"

RunValue view_register(const Run *run, Register value, const Cell *registers, uint32_t width) {
    if (!registers || !value.footprint || value.footprint->kind == RUN_NO_VALUE)
        return (RunValue){0};
    return (RunValue){run,   value.footprint, registers + (size_t)value.slot * width, registers,
                      width, .step = width,   .size = value.footprint->size};
}

RunValue view_object(const Run *run, uint32_t index, const Footprint *footprint,
                     const Cell *registers, uint32_t width) {
    const RunObject *object = &run->objects.items[index];
    if (!index || (object->slot && !registers))
        return (RunValue){0};
    return (RunValue){run,
                      footprint,
                      object->slot ? registers + (size_t)object->slot * width : object->cells,
                      registers,
                      width,
                      .step = object->slot ? width : 1,
                      .size = object->size,
                      .object = index};
}

RunValueKind run_value_kind(RunValue value) {
    return value.footprint ? value.footprint->kind : RUN_NO_VALUE;
}

const Type *run_value_type(RunValue value) {
    return value.footprint ? value.footprint->type : NULL;
}

uint32_t run_value_count(RunValue value) {
    if (run_value_kind(value) != RUN_RUNTIME_ARRAY || value.footprint->spans_objects)
        return value.footprint ? value.footprint->count : 0;
    return value.size > value.offset
               ? footprint_length_within(value.footprint, value.size - value.offset)
               : 0;
}

RunValue run_value_part(RunValue value, uint64_t index) {
    if (index >= run_value_count(value))
        return (RunValue){0};
    if (value.footprint->spans_objects)
        return view_object(value.run, value.object + (uint32_t)index, value.footprint->element,
                           value.registers, value.width);
    uint64_t offset = value.offset + footprint_offset(value.footprint, index);
    value.offset = offset < TOO_MANY_BYTES ? (uint32_t)offset : TOO_MANY_BYTES;
    value.footprint = footprint_part(value.footprint, index);
    return value;
}

Str run_value_part_name(RunValue value, uint32_t index) {
    return value.footprint && value.footprint->members && index < value.footprint->count
               ? value.footprint->members[index].name
               : STR("");
}

/* What lies past the end of a buffer reads as zero, as it does for the shader. */
static Scalar read_leaf(RunValue value) {
    if (!value.cells || footprint_is_composite(value.footprint) ||
        (uint64_t)value.offset + value.footprint->size > value.size)
        return (Scalar){0};
    Scalar scalar = cells_read(value.cells, value.step, value.offset, value.footprint->size);
    if (value.footprint->kind == RUN_POINTER && value.footprint->size < 8)
        scalar.bits = memory_widened(value.run, scalar.bits);
    return scalar;
}

RunScalar run_value_scalar(RunValue value) {
    if (!value.footprint || !footprint_is_scalar(value.footprint))
        return (RunScalar){.state = SCALAR_UNDEFINED};
    Scalar scalar = read_leaf(value);
    TaintKind kind = taint_kind(scalar.taint);
    return (RunScalar){scalar.bits & number_mask(value.footprint->format.width),
                       value.footprint->format,
                       kind == TAINT_UNSET       ? SCALAR_UNSET
                       : kind == TAINT_UNDEFINED ? SCALAR_UNDEFINED
                                                 : SCALAR_DEFINED};
}

const RunImage *view_image(RunValue value) {
    uint32_t handle = value.footprint && footprint_is_handle(value.footprint)
                          ? (uint32_t)read_leaf(value).bits
                          : 0;
    return handle && handle < value.run->images.count ? value.run->images.items[handle] : NULL;
}

/* Appends the path to what it points to, and gives that. */
static RunValue follow(Builder *path, RunValue pointer) {
    const Run *run = pointer.run;
    Scalar address = read_leaf(pointer);
    uint64_t index = address.bits >> 32;
    uint32_t offset = (uint32_t)address.bits;
    if (address.taint || index >= run->objects.count || offset >= run->objects.items[index].size)
        return (RunValue){0};
    const Type *type = type_pointee(run->ir, pointer.footprint->type);
    const Footprint *footprint =
        memory_write_place(path, run, &run->objects.items[index], offset, type);
    RunValue value = view_object(run, (uint32_t)index, footprint, pointer.registers, pointer.width);
    value.offset = offset;
    return value;
}

RunValue run_value_pointee(RunValue value) {
    Builder path = {0};
    RunValue pointee = run_value_kind(value) == RUN_POINTER ? follow(&path, value) : (RunValue){0};
    builder_free(&path);
    return run_value_type(pointee) && run_value_type(pointee)->id == value.footprint->type->pointee
               ? pointee
               : (RunValue){0};
}

static void write_pointer(Builder *out, RunValue pointer) {
    Scalar address = read_leaf(pointer);
    Builder path = {0};
    follow(&path, pointer);
    if (path.length)
        builder_format(out, "&%s", path.data);
    else
        builder_text(out, address.bits || address.taint ? "out of bounds" : "null");
    builder_free(&path);
}

static void write_leaf(Builder *out, RunValue value) {
    RunScalar scalar = run_value_scalar(value);
    RunValueKind kind = run_value_kind(value);
    if (view_image(value))
        builder_add(out, view_image(value)->name);
    else if (kind == RUN_NO_VALUE || !footprint_is_scalar(value.footprint))
        builder_text(out, kind == RUN_NO_VALUE ? "?" : "opaque");
    else if (scalar.state != SCALAR_DEFINED)
        builder_text(out, scalar.state == SCALAR_UNSET ? "unset" : "undefined");
    else if (kind == RUN_POINTER)
        write_pointer(out, value);
    else if (kind == RUN_BOOL)
        builder_text(out, scalar.bits ? "true" : "false");
    else
        number_write(out, scalar.format, scalar.bits);
}

/* False once `room` runs out. */
static bool write_within(Builder *out, RunValue value, uint32_t *room) {
    if (!*room) {
        builder_text(out, "…");
        return false;
    }
    uint32_t count = run_value_count(value);
    *room -= !count;
    if (!value.footprint || !footprint_is_composite(value.footprint)) {
        write_leaf(out, value);
        return true;
    }
    bool fits = true;
    builder_char(out, '(');
    for (uint32_t i = 0; i < count && fits; i++) {
        builder_text(out, i ? ", " : "");
        fits = write_within(out, run_value_part(value, i), room);
    }
    builder_char(out, ')');
    return fits;
}

void run_value_write(Builder *out, RunValue value, uint32_t most_scalars) {
    write_within(out, value, &most_scalars);
}
