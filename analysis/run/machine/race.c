#include "analysis/run/machine/race.h"

#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/memory.h"

/* Whether an atomic instruction may have carried the earlier access to this workgroup. */
static bool may_be_released(const Run *run, PastAccess past) {
    const Ordering *ordering = &run->ordering;
    uint32_t workgroup = (past.invocation - 1) / run->dispatch.count;
    return ordering->acquired > past.time && workgroup < ordering->released.count &&
           ordering->released.items[workgroup] > past.time;
}

static inline bool is_ordered(const Run *run, const RunObject *object, PastAccess past,
                              PastAccess now) {
    const Ordering *ordering = &run->ordering;
    if (!past.invocation || past.invocation == now.invocation)
        return true;
    if (past.time < ordering->workgroup_began)
        return object->storage == SpvStorageClassWorkgroup || may_be_released(run, past);
    return past.time < ordering->barrier_passed ||
           (past.time < run->subgroup->synced_at &&
            past.invocation - 1 - run->subgroup->first < run->width) ||
           may_be_released(run, past);
}

static const char *verb(PastAccess access) {
    static const char *const verbs[] = {"reads", "writes", "atomically reads", "atomically writes"};
    return verbs[access.how & (ACCESS_WRITES | ACCESS_IS_ATOMIC)];
}

static void report(Run *run, const RunObject *object, uint32_t offset, PastAccess past,
                   PastAccess now) {
    RunFinding *finding =
        finding_add(run, RUN_DATA_RACE, run->op->inst, now.invocation - 1 - run->subgroup->first);
    if (!finding)
        return;
    finding->other = past.how >> ACCESS_FLAG_BITS;
    finding->other_invocation = past.invocation - 1;
    Builder message = {0};
    memory_write_place(&message, run, object, offset, NULL);
    finding->place = builder_finish(&message, &run->arena);
    builder_format(&message, "this %s %.*s, which %s %s on line %u, with no barrier between",
                   verb(now), STR_ARG(finding->place), finding_invocation(run, past.invocation - 1),
                   verb(past), machine_line(run, finding->other));
    finding->message = builder_finish(&message, &run->arena);
}

static inline void check(Run *run, const RunObject *object, uint32_t offset, PastAccess past,
                         PastAccess now) {
    if (!is_ordered(run, object, past, now) && !(past.how & now.how & ACCESS_IS_ATOMIC))
        report(run, object, offset, past, now);
}

void race_access(Run *run, RunObject *object, uint32_t offset, uint32_t size, uint64_t lane,
                 unsigned flags) {
    uint32_t grain = run->ordering.grain;
    if (!object->history)
        object->history = machine_allocate(run, (object->size >> grain) + 1, sizeof(AccessHistory));
    if (!object->history || !size || run->subgroup->helpers & lane_bit(lane))
        return;
    PastAccess now = {machine_invocation(run, lane) + 1, run->ordering.time,
                      (uint32_t)run->op->inst << ACCESS_FLAG_BITS | flags};
    for (uint32_t unit = offset >> grain; unit <= (offset + size - 1) >> grain; unit++) {
        AccessHistory *history = &object->history[unit];
        check(run, object, unit << grain, history->write, now);
        if (flags & ACCESS_WRITES) {
            check(run, object, unit << grain, history->reads[0], now);
            check(run, object, unit << grain, history->reads[1], now);
            /* An invocation's own atomic must not hide its plain store from the others' atomics. */
            bool hides = flags & ACCESS_IS_ATOMIC && history->write.invocation == now.invocation &&
                         history->write.time == now.time &&
                         !(history->write.how & ACCESS_IS_ATOMIC);
            *(hides ? &history->reads[0] : &history->write) = now;
        } else {
            /* Of two readers that nothing orders, one differs from any later writer. */
            history->reads[!is_ordered(run, object, history->reads[0], now)] = now;
        }
    }
}

/* Should time run out, no more races are looked for. */
static uint32_t tick(Run *run) {
    if (run->ordering.time < UINT32_MAX)
        return ++run->ordering.time;
    ARRAY_EACH (object, run->objects)
        object->is_watched = false;
    return UINT32_MAX;
}

void race_begin_workgroup(Run *run) {
    Ordering *ordering = &run->ordering;
    ordering->workgroup_began = tick(run);
    ordering->fenced = ordering->acquired = 0;
}

void race_pass_barrier(Run *run) {
    run->ordering.barrier_passed = tick(run);
}

void race_pass_subgroup_barrier(Run *run) {
    run->subgroup->synced_at = tick(run);
}

void race_fence(Run *run) {
    run->ordering.fenced = tick(run);
}

void race_atomic(Run *run, bool writes) {
    Ordering *ordering = &run->ordering;
    if (writes && ordering->fenced) {
        array_extend_to(&ordering->released, run->workgroup + 1);
        ordering->released.items[run->workgroup] = ordering->fenced;
    }
    if (ordering->released.count)
        ordering->acquired = tick(run);
}
