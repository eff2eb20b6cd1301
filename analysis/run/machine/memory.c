#include "analysis/run/machine/memory.h"

#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/image.h"
#include "analysis/run/machine/race.h"

enum { NARROW_OFFSET_BITS = 24 };

uint64_t memory_narrowed(Run *run, uint64_t address) {
    if (!run->has_narrow_pointers)
        return address;
    int64_t offset = number_signed(address, 32);
    uint64_t index = (address - (uint64_t)offset) >> 32;
    if (index >> (32 - NARROW_OFFSET_BITS) || offset >= 1 << NARROW_OFFSET_BITS)
        finding_abort(run, RUN_MEMORY_LIMIT,
                      "a 32-bit pointer reaches only 255 variables, and 16 MiB of each");
    return (uint32_t)((index << NARROW_OFFSET_BITS) + (uint64_t)offset);
}

uint64_t memory_widened(const Run *run, uint64_t number) {
    if (!run->has_narrow_pointers)
        return number;
    return memory_address((uint32_t)number >> NARROW_OFFSET_BITS,
                          number & number_mask(NARROW_OFFSET_BITS));
}

uint32_t memory_add(Run *run, RunObject object) {
    array_push(&run->objects, object);
    return run->objects.count - 1;
}

Cell *memory_cells(Run *run, RunObject *object) {
    if (object->cells)
        return object->cells;
    uint64_t count = object->size < TOO_MANY_BYTES ? (uint64_t)cells_for(object->size) : UINT64_MAX;
    object->cells = machine_allocate(run, count, sizeof(Cell));
    if (object->cells && object->image)
        image_paint(run->images.items[object->image], object->cells, count);
    return object->cells;
}

bool memory_grow(Run *run, RunObject *object, uint64_t size) {
    if (size >= TOO_MANY_BYTES)
        return false;
    Cell *old = object->cells;
    uint64_t old_count = cells_for(object->size), count = cells_for(size);
    object->size = (uint32_t)size;
    object->cells = NULL;
    if (!old)
        return true;
    run->bytes -= old_count * sizeof(Cell);
    if (memory_cells(run, object))
        memcpy(object->cells, old, (count < old_count ? count : old_count) * sizeof(Cell));
    free(old);
    return object->cells != NULL;
}

static void report_outside(Run *run, Scalar pointer, uint32_t size, uint64_t lane, bool writes) {
    RunFinding *finding = finding_add(run, RUN_OUT_OF_BOUNDS, run->op->inst, lane);
    if (!finding)
        return;
    const Origin *origin = finding_origin(run, pointer.taint);
    /* An address just below an object belongs to that object. */
    uint64_t index = (pointer.bits + TOO_MANY_BYTES) >> 32;
    Builder message = {0};
    builder_format(&message, "this %s ", writes ? "writes" : "reads");
    if (taint_kind(pointer.taint) == TAINT_OUT_OF_BOUNDS) {
        finding->other = origin->inst;
        builder_format(&message, "out of bounds: %s", origin->reason ? origin->reason : "an index");
        builder_format(&message, ", on line %u", machine_line(run, origin->inst));
    } else if (index && index < run->objects.count) {
        const RunObject *object = &run->objects.items[index];
        builder_format(&message, "%u bytes at offset %d of %.*s, which has %u bytes", size,
                       (int)number_signed(pointer.bits, 32), STR_ARG(object->name), object->size);
    } else {
        builder_text(&message, index ? "through a pointer to no object" : "through a null pointer");
    }
    finding->message = builder_finish(&message, &run->arena);
}

Spot memory_find(Run *run, Scalar pointer, uint32_t size, uint64_t lane, bool writes) {
    uint64_t index = pointer.bits >> 32;
    uint32_t offset = (uint32_t)pointer.bits;
    RunObject *object = &run->objects.items[index < run->objects.count ? index : 0];
    bool is_helper = run->subgroup->helpers & lane_bit(lane);
    if (writes && is_helper && !object->slot)
        return (Spot){0};
    bool is_outside = taint_kind(pointer.taint) == TAINT_OUT_OF_BOUNDS;
    if (!is_outside)
        finding_use(run, pointer.taint, lane, "an address");
    bool fits = index && (uint64_t)offset + size <= object->size;
    if (is_outside || (!fits && !taint_is_undefined(pointer.taint)))
        report_outside(run, pointer, size, lane, writes);
    if (!fits || (is_outside && !layout_is_explicit(object->storage)))
        return (Spot){0};
    if (object->slot)
        return (Spot){object, machine_cell(run, object->slot, lane), run->width, offset, lane};
    Cell *cells = memory_cells(run, object);
    object->is_written |= writes && cells;
    return (Spot){cells ? object : NULL, cells, 1, offset, lane};
}

Scalar memory_read(Run *run, Spot spot, uint32_t offset, const Footprint *scalar, unsigned flags) {
    if (!spot.object)
        return (Scalar){0};
    offset += spot.offset;
    if (spot.object->is_watched)
        race_access(run, spot.object, offset, scalar->size, spot.lane, flags);
    Scalar value = cells_read(spot.cells, spot.step, offset, scalar->size);
    if (scalar->kind == RUN_POINTER && scalar->size < 8)
        value.bits = memory_widened(run, value.bits);
    return value;
}

/* Memory that outlives the run holds no taint: it is reported here, once. */
static Taint taint_in(Run *run, Spot spot, const Footprint *scalar, Scalar value) {
    if (spot.object->storage == SpvStorageClassOutput)
        return finding_taint_stored(run, value.taint);
    if (spot.object->slot || spot.object->storage == SpvStorageClassWorkgroup)
        return value.taint;
    finding_output(run, value, scalar->format, spot.lane, spot.object->name);
    return 0;
}

void memory_write(Run *run, Spot spot, uint32_t offset, const Footprint *scalar, Scalar value,
                  unsigned flags) {
    if (!spot.object)
        return;
    offset += spot.offset;
    if (spot.object->is_watched)
        race_access(run, spot.object, offset, scalar->size, spot.lane, flags | ACCESS_WRITES);
    if (value.taint)
        value.taint = taint_in(run, spot, scalar, value);
    if (scalar->kind == RUN_POINTER && scalar->size < 8)
        value.bits = memory_narrowed(run, value.bits);
    cells_write(spot.cells, spot.step, offset, scalar->size, value);
}

/* Gives the slot after the value. */
static uint32_t transfer(Run *run, Spot spot, uint32_t offset, const Footprint *footprint,
                         uint32_t slot, bool stores) {
    if (footprint_is_composite(footprint)) {
        for (uint32_t i = 0; footprint->cells && i < footprint->count; i++)
            slot = transfer(run, spot, offset + (uint32_t)footprint_offset(footprint, i),
                            footprint_part(footprint, i), slot, stores);
        return slot;
    }
    Cell *cells = machine_cell(run, slot, spot.lane);
    uint32_t size = footprint->cells * CELL_BYTES;
    if (stores)
        memory_write(run, spot, offset, footprint, cells_read(cells, run->width, 0, size), 0);
    else
        cells_write(cells, run->width, 0, size, memory_read(run, spot, offset, footprint, 0));
    return slot + footprint->cells;
}

void memory_transfer(Run *run, Scalar pointer, const Footprint *footprint, uint32_t slot,
                     uint64_t lane, bool stores) {
    Spot spot = memory_find(run, pointer, footprint->size, lane, stores);
    spot.lane = lane;
    transfer(run, spot, 0, footprint, slot, stores);
}

/* The part that holds the offset, or UINT32_MAX. Rows of a matrix may interleave its columns. */
static uint32_t part_at(const Footprint *footprint, uint32_t offset) {
    if (footprint->kind == RUN_MATRIX && footprint->element->stride > footprint->stride)
        offset %= footprint->element->stride;
    if (!footprint->members)
        return footprint->stride &&
                       (!footprint->count || offset / footprint->stride < footprint->count)
                   ? offset / footprint->stride
                   : UINT32_MAX;
    uint32_t best = UINT32_MAX;
    for (uint32_t i = 0; i < footprint->count; i++)
        if (footprint->members[i].offset <= offset &&
            (best == UINT32_MAX || footprint->members[i].offset > footprint->members[best].offset))
            best = i;
    return best;
}

const Footprint *memory_write_place(Builder *out, const Run *run, const RunObject *object,
                                    uint32_t offset, const Type *type) {
    if (object->image) {
        image_write_texel(out, run->images.items[object->image], offset);
        return &footprint_nothing;
    }
    const Footprint *footprint = object->footprint;
    bool is_anonymous = object->variable && footprint->type != type &&
                        layout_is_anonymous(&run->places->layouts, object->variable);
    if (!is_anonymous)
        builder_add(out, object->name);
    while (footprint_is_composite(footprint) && (offset || !type || footprint->type != type)) {
        uint32_t index = part_at(footprint, offset);
        if (index == UINT32_MAX)
            break;
        if (footprint->members)
            builder_format(out, "%s%.*s", is_anonymous ? "" : ".",
                           STR_ARG(footprint->members[index].name));
        else if (footprint->kind == RUN_VECTOR && footprint->count <= 4)
            builder_format(out, ".%c", "xyzw"[index]);
        else
            builder_format(out, "[%u]", index);
        is_anonymous = false;
        offset -= (uint32_t)footprint_offset(footprint, index);
        footprint = footprint_part(footprint, index);
    }
    return offset ? &footprint_nothing : footprint;
}
