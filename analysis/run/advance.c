/* The main loop. */
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/schedule.h"
#include "analysis/run/machine/trace.h"

#define INLINE static inline __attribute__((always_inline))

/* How the loop is compiled: for one lane, for a full subgroup, or for any active lanes. */
typedef enum { LANES_ONE, LANES_ALL, LANES_SOME } LaneForm;

INLINE void move(const Run *run, Cell *registers, size_t width, Move slots, LaneForm form) {
    Cell *to = registers + slots.to * width;
    const Cell *from = registers + slots.from * width;
    if (form == LANES_ONE) {
        size_t i = 0;
        do
            to[i] = from[i];
        while (++i < slots.cells);
    } else if (form == LANES_ALL) {
        memmove(to, from, slots.cells * width * sizeof *to);
    } else {
        machine_scatter(run, to, from, slots.cells);
    }
}

/* The edge that all active lanes take, on a sound condition; else null. */
INLINE const RunEdge *common_edge(const Run *run, const RunOp *op, const Cell *condition,
                                  LaneForm form) {
    Cell any = 0, all = UINT64_MAX;
    size_t count = form == LANES_ONE ? 1 : run->lane_count;
    for (size_t k = 0; k < count; k++) {
        any |= condition[form == LANES_SOME ? run->lanes[k] : k];
        all &= condition[form == LANES_SOME ? run->lanes[k] : k];
    }
    return all == 1 && any == 1 ? op->edges[0] : !any ? op->edges[1] : NULL;
}

/* Executes up to `fuel` ops, and stops early after one that is unusual. Gives how many. */
INLINE uint32_t execute_in(Run *run, uint32_t fuel, LaneForm form) {
    Subgroup *subgroup = run->subgroup;
    Cell *registers = run->registers;
    const size_t width = form == LANES_ONE ? 1 : run->width;
    const uint64_t lanes = form == LANES_ONE ? 1 : run->lane_count, start = run->steps;
    const RunOp *const ops = run->ops.items;
    const RunOp *op = ops + subgroup->at;
    uint32_t done = 0;
    for (; done < fuel; done++) {
        const RunEdge *edge = NULL;
        if (op->quick == QUICK_MOVE) {
            move(run, registers, width, op->move, form);
            op++;
            continue;
        }
        if (form != LANES_SOME && op->quick == QUICK_BULK &&
            !op->bulk->loop(op->bulk, registers, op->bulk_count)) {
            op++;
            continue;
        }
        if (op->quick == QUICK_NOTHING) {
            op++;
            continue;
        }
        if (op->quick == QUICK_JUMP)
            edge = op->edges[0];
        else if (op->quick == QUICK_BRANCH)
            edge = common_edge(run, op, registers + op->move.from * width, form);
        if (edge && edge->rank < subgroup->next_rank && edge->is_light) {
            for (uint32_t i = 0; i < edge->move_count; i++)
                move(run, registers, width, edge->moves[i], form);
            op = ops + edge->target;
            continue;
        }
        run->op = op;
        run->steps = start + done * lanes;
        subgroup->at = (uint32_t)(op - ops) + 1;
        op->execute(run, op);
        op = ops + subgroup->at;
        if (run->is_diverted) {
            done++;
            break;
        }
    }
    subgroup->at = (uint32_t)(op - ops);
    run->steps = start + done * lanes;
    return done;
}

static uint32_t execute(Run *run, uint32_t fuel) {
    run->is_diverted = run->was_heavy = false;
    if (run->width == 1)
        return execute_in(run, fuel, LANES_ONE);
    if (run->subgroup->active == number_mask(run->width))
        return execute_in(run, fuel, LANES_ALL);
    return execute_in(run, fuel, LANES_SOME);
}

static LaneMask active_among(const Run *run, uint32_t invocation) {
    uint32_t lane = invocation - run->subgroup->first;
    if (invocation == RUN_EVERY_INVOCATION)
        return run->subgroup->active;
    return lane < run->width ? run->subgroup->active & lane_bit(lane) : 0;
}

static bool is_asked_to_pause(Run *run, const RunUntil *until, LaneMask lanes) {
    const Subgroup *subgroup = run->subgroup;
    EACH_LANE (lane, lanes & ~run->asked) {
        RunPosition position = {machine_invocation(run, lane), run->ops.items[subgroup->at].inst,
                                subgroup->frames.count, run->steps};
        run->asked |= lane_bit(lane);
        if (until->pauses_at(until->data, position))
            return true;
    }
    return false;
}

/* The ops that bring the clock to `steps`, or just past it; at most `fuel`. */
static uint32_t fuel_until(const Run *run, uint64_t steps, uint32_t fuel) {
    uint64_t lanes = run->lane_count, left = steps - run->steps;
    return left / MAX_SUBGROUP_SIZE < fuel && (left + lanes - 1) / lanes < fuel
               ? (uint32_t)((left + lanes - 1) / lanes)
               : fuel;
}

/* Work beyond the steps has a limit too. It is tested only where no budget can move the test. */
static void check_limits(Run *run, bool is_turn_over) {
    enum { LABOUR_PER_STEP = 4, LEAST_LABOUR = 1 << 24 };
    bool is_worn_out = (is_turn_over || run->was_heavy) && run->labour > LEAST_LABOUR &&
                       run->labour / LABOUR_PER_STEP > run->max_steps;
    if (run->state != RUN_PAUSED || (run->steps < run->max_steps && !is_worn_out))
        return;
    run->op = &run->ops.items[run->subgroup->at];
    finding_abort(run, RUN_STEP_LIMIT, "the run has not ended within %s%llu steps",
                  run->steps < run->max_steps ? "the work of " : "",
                  (unsigned long long)run->max_steps);
}

RunState run_advance(Run *run, const RunUntil *until) {
    enum { OPS_BETWEEN_BUDGET_TESTS = 64 };
    uint64_t start = run->steps + run->labour,
             last = until->steps && until->steps < run->max_steps ? until->steps : run->max_steps;
    uint32_t findings = run->findings.count;
    while (run->state == RUN_PAUSED && run->steps < last &&
           !(until->finding && run->findings.count > findings) &&
           !(until->budget && run->steps + run->labour - start >= until->budget)) {
        LaneMask asked = until->pauses_at ? active_among(run, until->invocation) : 0;
        LaneMask traced = run->trace ? active_among(run, run->watched) : 0;
        if (is_asked_to_pause(run, until, asked))
            break;
        run->asked = 0;
        uint32_t fuel = fuel_until(run, last, asked || traced ? 1 : run->slice);
        if (until->budget)
            fuel = fuel_until(run, run->steps + until->budget,
                              fuel < OPS_BETWEEN_BUDGET_TESTS ? fuel : OPS_BETWEEN_BUDGET_TESTS);
        TracePoint point = traced ? trace_before(run) : (TracePoint){0};
        run->slice -= execute(run, fuel);
        if (traced)
            trace_after(run, point, lane_first(traced));
        bool is_turn_over = !run->slice || run->subgroup->state != SUBGROUP_READY;
        if (is_turn_over && run->state == RUN_PAUSED)
            schedule_next(run);
        check_limits(run, is_turn_over);
    }
    return run->state;
}

uint64_t run_steps(const Run *run) {
    return run->steps;
}
