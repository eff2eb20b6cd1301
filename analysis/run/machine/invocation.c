#include "analysis/run/machine/invocation.h"

#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/memory.h"

#include <math.h>

static void spread(uint64_t index, const uint32_t size[3], uint64_t id[3]) {
    for (unsigned axis = 0; axis < 3; index /= size[axis++])
        id[axis] = index % size[axis];
}

static void local_id(const Run *run, uint32_t invocation, uint64_t id[3]) {
    const uint32_t *size = run->dispatch.workgroup_size;
    uint32_t index = invocation % run->dispatch.count;
    if (!run->has_square_quads) {
        spread(index, size, id);
        return;
    }
    spread(index / 4, (uint32_t[]){size[0] / 2, size[1] / 2, size[2]}, id);
    id[0] = 2 * id[0] + index % 2;
    id[1] = 2 * id[1] + index / 2 % 2;
}

void invocation_global_id(const Run *run, uint32_t invocation, uint64_t id[3]) {
    uint64_t group[3];
    spread(invocation / run->dispatch.count, run->dispatch.groups, group);
    local_id(run, invocation, id);
    for (unsigned axis = 0; axis < 3; axis++)
        id[axis] += group[axis] * run->dispatch.workgroup_size[axis];
}

static LaneMask lanes_related(uint32_t built_in, uint64_t lane) {
    LaneMask own = lane_bit(lane), below = own - 1;
    return built_in == SpvBuiltInSubgroupEqMask   ? own
           : built_in == SpvBuiltInSubgroupGeMask ? ~below
           : built_in == SpvBuiltInSubgroupGtMask ? ~(below | own)
           : built_in == SpvBuiltInSubgroupLeMask ? below | own
                                                  : below;
}

static void compute_built_in(const Run *run, uint32_t built_in, uint64_t lane, uint64_t value[4]) {
    const RunDispatch *dispatch = &run->dispatch;
    const uint32_t *size = dispatch->workgroup_size, *groups = dispatch->groups;
    uint32_t invocation = machine_invocation(run, lane);
    switch (built_in) {
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInWorkgroupSize:
    case SpvBuiltInEnqueuedWorkgroupSize:
    case SpvBuiltInGlobalSize:
        for (unsigned axis = 0; axis < 3; axis++)
            value[axis] = built_in == SpvBuiltInNumWorkgroups ? groups[axis]
                          : built_in == SpvBuiltInGlobalSize  ? (uint64_t)groups[axis] * size[axis]
                                                              : size[axis];
        break;
    case SpvBuiltInWorkgroupId:
        spread(run->workgroup, groups, value);
        break;
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInLocalInvocationIndex:
        local_id(run, invocation, value);
        if (built_in == SpvBuiltInLocalInvocationIndex)
            value[0] += (value[1] + value[2] * size[1]) * size[0];
        break;
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInGlobalLinearId:
        invocation_global_id(run, invocation, value);
        if (built_in == SpvBuiltInGlobalLinearId)
            value[0] += (value[1] + value[2] * size[1] * groups[1]) * size[0] * groups[0];
        break;
    case SpvBuiltInWorkDim:
        value[0] = size[2] * groups[2] > 1 ? 3 : size[1] * groups[1] > 1 ? 2 : 1;
        break;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupMaxSize:
        value[0] = run->is_kernel && built_in == SpvBuiltInSubgroupSize
                       ? (uint64_t)__builtin_popcountll(run->subgroup->present)
                       : dispatch->subgroup_size;
        break;
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInNumEnqueuedSubgroups:
        value[0] = run->subgroups.count;
        break;
    case SpvBuiltInSubgroupId:
        value[0] = (uint64_t)(run->subgroup - run->subgroups.items);
        break;
    case SpvBuiltInSubgroupLocalInvocationId:
        value[0] = lane;
        break;
    case SpvBuiltInHelperInvocation:
        value[0] = run->subgroup->helpers >> lane & 1;
        break;
    case SpvBuiltInVertexIndex:
    case SpvBuiltInVertexId:
        value[0] = invocation;
        break;
    case SpvBuiltInGlobalOffset:
        break;
    default:
        value[0] = lanes_related(built_in, lane) & number_mask(dispatch->subgroup_size);
        value[1] = value[0] >> 32;
    }
}

bool invocation_decides(uint32_t built_in) {
    return (built_in >= SpvBuiltInHelperInvocation && built_in <= SpvBuiltInVertexIndex) ||
           (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask) ||
           built_in == SpvBuiltInVertexId;
}

int64_t invocation_pixel(const Run *run, uint64_t lane, uint32_t axis) {
    ARRAY_EACH (slot, run->built_ins) {
        double at = machine_number(slot->where.footprint->format,
                                   machine_get(run, slot->where, axis, lane).bits);
        if (slot->built_in == SpvBuiltInFragCoord)
            return fabs(at) < INT32_MAX ? (int64_t)floor(at) : -1;
    }
    return (int64_t)(lane >> axis & 1);
}

/* A helper lies a pixel to the right of the fragment, or below it. */
static void move_to_pixel(Run *run, Register coordinate, uint64_t lane) {
    NumberFormat format = coordinate.footprint->format;
    for (uint32_t axis = 0; axis < 2 && number_is_float(format); axis++) {
        double at = machine_number(format, machine_get(run, coordinate, axis, lane).bits) +
                    (double)(lane >> axis & 1);
        machine_set(run, coordinate, axis, lane,
                    (Scalar){number_from_double(format, at, ROUND_NEAREST_EVEN), 0});
    }
}

static void give_inputs(Run *run, uint64_t lane) {
    ARRAY_EACH (slot, run->built_ins) {
        uint64_t value[4] = {0};
        if (slot->built_in == SpvBuiltInFragCoord) {
            move_to_pixel(run, slot->where, lane);
            continue;
        }
        compute_built_in(run, slot->built_in, lane, value);
        for (uint32_t i = 0; i < COUNT_OF(value); i++)
            if (machine_get(run, slot->where, i, lane).taint == TAINT_BUILT_IN)
                machine_set(run, slot->where, i, lane, (Scalar){value[i], 0});
    }
    uint32_t next = map_get(&run->given_to, machine_invocation(run, lane));
    for (; next; next = run->given.items[next - 1].next)
        *machine_cell(run, run->given.items[next - 1].slot, lane) = run->given.items[next - 1].cell;
}

/* Pages that stay zero are not touched. */
static void broadcast(Run *run, uint32_t first, uint32_t count, bool is_zero) {
    for (uint32_t slot = first; slot < first + count; slot++) {
        Cell cell = run->start.items[slot], *lanes = machine_cell(run, slot, 0);
        for (uint32_t lane = 0; (cell || !is_zero) && lane < run->width; lane++)
            lanes[lane] = cell;
    }
    machine_labour(run, count);
}

void invocation_start(Run *run) {
    Subgroup *subgroup = run->subgroup;
    bool is_spare = run->spare_registers.count;
    run->registers = subgroup->registers =
        is_spare ? run->spare_registers.items[--run->spare_registers.count]
                 : machine_allocate(run, (uint64_t)run->start.count * run->width, sizeof(Cell));
    if (!subgroup->registers)
        return;
    if (!is_spare)
        broadcast(run, 0, run->start.count, true);
    ARRAY_EACH (range, run->fresh)
        broadcast(run, range->to, is_spare ? range->cells : 0, false);
    run->labour += run->fresh.count;
    subgroup->state = SUBGROUP_READY;
    subgroup->at = 0;
    subgroup->active = subgroup->alive = subgroup->present;
    subgroup->helpers =
        run->dispatch.model == SpvExecutionModelFragment ? subgroup->present & ~lane_bit(0) : 0;
    subgroup->next_rank = UINT64_MAX;
    subgroup->synced_at = 0;
    EACH_LANE (lane, subgroup->present)
        give_inputs(run, lane);
}

static LaneMask watched_among(const Run *run, LaneMask lanes) {
    uint32_t lane = run->watched - run->subgroup->first;
    return lane < run->width ? lanes & lane_bit(lane) : 0;
}

void invocation_demote(Run *run, LaneMask lanes) {
    run->is_discarded |= watched_among(run, lanes) != 0;
    run->subgroup->helpers |= lanes;
    ARRAY_EACH (slot, run->built_ins)
        if (slot->built_in == SpvBuiltInHelperInvocation)
            EACH_LANE (lane, lanes)
                machine_set(run, slot->where, 0, lane, (Scalar){1, 0});
}

/* What was never stored is left to the static check, as a later stage may not read it. */
static void check_output(Run *run, const RunObject *object, uint64_t lane) {
    const Cell *cells = machine_cell(run, object->slot, lane);
    for (uint32_t offset = 0; offset + CELL_BYTES <= object->size; offset += CELL_BYTES) {
        Taint taint = cell_taint(cells[(size_t)offset / CELL_BYTES * run->width]);
        if (!finding_origin(run, taint)->store)
            continue;
        Builder name = {0};
        const Footprint *scalar = memory_write_place(&name, run, object, offset, NULL);
        if (footprint_is_scalar(scalar) && offset + scalar->size <= object->size)
            finding_output(run, cells_read(cells, run->width, offset, scalar->size), scalar->format,
                           lane, builder_view(&name));
        builder_free(&name);
    }
    machine_labour(run, object->size / CELL_BYTES);
}

void invocation_end(Run *run, LaneMask lanes) {
    ARRAY_EACH (object, run->output_objects)
        EACH_LANE (lane, lanes & ~run->subgroup->helpers)
            check_output(run, &run->objects.items[*object], lane);
    EACH_LANE (lane, watched_among(run, lanes)) {
        run->last_registers = memory_zeroed(run->start.count, sizeof(Cell));
        ARRAY_EACH (range, run->fresh)
            for (uint32_t slot = range->to; slot < range->to + range->cells; slot++)
                run->last_registers[slot] = *machine_cell(run, slot, lane);
    }
    run->subgroup->alive &= ~lanes;
}
