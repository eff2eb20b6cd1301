#include "analysis/run/machine/schedule.h"

#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/invocation.h"
#include "analysis/run/machine/memory.h"
#include "analysis/run/machine/race.h"

/* Subgroups take turns of this many ops, so that one may wait in a loop for another. */
enum { SLICE = 1 << 14 };

static void begin_workgroup(Run *run) {
    RunDispatch *dispatch = &run->dispatch;
    dispatch->first = run->workgroup * dispatch->count;
    for (uint32_t i = 0; i < run->subgroups.count; i++) {
        Subgroup *subgroup = &run->subgroups.items[i];
        uint32_t rest = dispatch->count - i * run->width;
        subgroup->state = SUBGROUP_NEW;
        subgroup->first = dispatch->first + i * run->width;
        subgroup->present = number_mask(rest < run->width ? rest : run->width);
    }
    run->subgroup = run->subgroups.items;
    ARRAY_EACH (index, run->workgroup_objects) {
        RunObject *object = &run->objects.items[*index];
        Cell *cells = memory_cells(run, object);
        uint32_t count = cells_for(object->size);
        for (uint32_t i = 0; cells && i < count; i++)
            cells[i] = cell_of(0, object->unset);
        machine_labour(run, count / run->width);
    }
    race_begin_workgroup(run);
}

static void switch_to(Run *run, Subgroup *subgroup) {
    run->subgroup = subgroup;
    run->registers = subgroup->registers;
    run->slice = SLICE;
    if (subgroup->state == SUBGROUP_NEW)
        invocation_start(run);
    machine_activate(run, subgroup->active);
}

static bool is_at_same_barrier(const Subgroup *a, const Subgroup *b) {
    bool is_same =
        b->state == SUBGROUP_AT_BARRIER && a->at == b->at && a->frames.count == b->frames.count;
    for (uint32_t i = 0; is_same && i < a->frames.count; i++)
        is_same = a->frames.items[i].call == b->frames.items[i].call;
    return is_same;
}

static void check_barrier(Run *run, Subgroup *first) {
    ARRAY_EACH (other, run->subgroups) {
        LaneMask absent = other->present & ~(is_at_same_barrier(first, other) ? other->active : 0);
        if (!absent)
            continue;
        run->subgroup = first;
        uint64_t lane = lane_first(absent);
        RunFinding *finding =
            finding_add(run, RUN_DIVERGENT_BARRIER, run->ops.items[first->at - 1].inst,
                        lane_first(first->active));
        if (!finding)
            return;
        finding->steps = first->arrived_at;
        finding->other_invocation = other->first + (uint32_t)lane;
        const char *who = finding_invocation(run, finding->other_invocation);
        if (other->state == SUBGROUP_AT_BARRIER && other->active & lane_bit(lane)) {
            finding->other = run->ops.items[other->at - 1].inst;
            finding->message = str_format(
                &run->arena, "only some of the workgroup reach this barrier: %s waits %s line %u",
                who, other->at == first->at ? "in another call, on" : "at the one on",
                machine_line(run, finding->other));
        } else {
            finding->message =
                str_format(&run->arena, "only some of the workgroup reach this barrier: %s %s", who,
                           other->alive & lane_bit(lane) ? "takes another path" : "has ended");
        }
        return;
    }
}

/* Whoever waits goes on, even if others never came. False if nobody waits. */
static bool pass_barrier(Run *run) {
    bool has_passed = false;
    ARRAY_EACH (subgroup, run->subgroups) {
        if (subgroup->state != SUBGROUP_AT_BARRIER)
            continue;
        if (!has_passed)
            check_barrier(run, subgroup);
        has_passed = true;
        subgroup->state = SUBGROUP_READY;
    }
    race_pass_barrier(run);
    return has_passed;
}

/* The first that can run, from this index on and round again. */
static Subgroup *find_ready(Run *run, uint32_t first) {
    for (uint32_t i = 0; i < run->subgroups.count; i++) {
        Subgroup *subgroup = &run->subgroups.items[(first + i) % run->subgroups.count];
        if (subgroup->state <= SUBGROUP_READY)
            return subgroup;
    }
    return NULL;
}

void schedule_start(Run *run) {
    run->op = run->ops.items;
    begin_workgroup(run);
    switch_to(run, run->subgroups.items);
}

void schedule_next(Run *run) {
    Subgroup *subgroup = run->subgroup;
    if (subgroup->state == SUBGROUP_DONE) {
        array_push(&run->spare_registers, subgroup->registers);
        subgroup->registers = NULL;
    }
    Subgroup *next = find_ready(run, (uint32_t)(subgroup - run->subgroups.items) + 1);
    if (!next && !pass_barrier(run)) {
        if (run->workgroup + 1 == run->workgroup_count) {
            run->state = RUN_FINISHED;
            return;
        }
        run->workgroup++;
        begin_workgroup(run);
    }
    switch_to(run, next ? next : find_ready(run, 0));
}
