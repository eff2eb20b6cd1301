#include "analysis/run/machine/machine.h"

#include "analysis/ir/names.h"
#include "analysis/run/machine/finding.h"

double machine_number(NumberFormat format, uint64_t bits) {
    if (number_is_float(format))
        return number_to_double(format, bits);
    return format.encoding == NUMBER_SIGNED ? (double)number_signed(bits, format.width)
                                            : (double)bits;
}

Register machine_part(Register whole, uint64_t index) {
    const Footprint *footprint = whole.footprint;
    if (index >= footprint->count)
        return (Register){&footprint_nothing, 0};
    return (Register){footprint_part(footprint, index),
                      whole.slot + (uint32_t)(footprint_offset(footprint, index) / CELL_BYTES)};
}

void machine_move(Run *run, Move move, LaneMask lanes) {
    size_t width = run->width;
    Cell *to = machine_cell(run, move.to, 0);
    const Cell *from = machine_cell(run, move.from, 0);
    if (lanes == run->subgroup->alive) {
        memmove(to, from, move.cells * width * sizeof *to);
    } else {
        for (uint32_t i = 0; i < move.cells; i++, to += width, from += width)
            EACH_LANE (lane, lanes)
                to[lane] = from[lane];
    }
    machine_labour(run, move.cells);
}

void machine_fill(Run *run, Register to, uint64_t lane, Cell cell) {
    for (uint32_t i = 0; i < to.footprint->cells; i++)
        *machine_cell(run, to.slot + i, lane) = cell;
}

void machine_copy(Run *run, Register to, uint64_t to_lane, Register from, uint64_t from_lane,
                  Taint taint) {
    for (uint32_t i = 0; i < to.footprint->cells && i < from.footprint->cells; i++) {
        Cell cell = *machine_cell(run, from.slot + i, from_lane);
        *machine_cell(run, to.slot + i, to_lane) =
            cell_of(cell, taint_join(cell_taint(cell), taint));
    }
}

void machine_activate(Run *run, LaneMask lanes) {
    run->subgroup->active = lanes;
    run->is_diverted = true;
    run->span_count = run->lane_count = 0;
    EACH_LANE (lane, lanes)
        run->lanes[run->lane_count++] = (uint8_t)lane;
    while (lanes) {
        LaneMask rest = lanes & (lanes + (lanes & -lanes));
        uint32_t first = (uint32_t)__builtin_ctzll(lanes);
        run->spans[run->span_count++] =
            (LaneSpan){first, 64 - (uint32_t)__builtin_clzll(lanes ^ rest) - first};
        lanes = rest;
    }
}

void machine_labour(Run *run, uint64_t cells) {
    enum { FREE_CELLS = 256, CELLS_PER_STEP = 16 };
    if (cells > FREE_CELLS) {
        run->labour += cells * run->width / CELLS_PER_STEP;
        run->is_diverted = run->was_heavy = true;
    }
}

void *machine_allocate(Run *run, uint64_t count, size_t size) {
    if (count > (run->max_bytes - run->bytes) / size) {
        finding_abort(run, RUN_MEMORY_LIMIT, "the run needs more than %u MiB of memory",
                      (unsigned)(run->max_bytes >> 20));
        return NULL;
    }
    run->bytes += count * size;
    return memory_zeroed(count + 1, size);
}

Str machine_name(Run *run, IdRef id) {
    Str name = names_of(&run->arena, run->ir, id);
    return name.length ? name : str_copy(&run->arena, ir_id_name(run->ir, id));
}
