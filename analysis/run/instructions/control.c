/* Branches, calls, barriers and the end of an invocation.
 *
 * Lanes that part wait on their edges, and those of the lowest rank go first. Ranks follow the
 * nesting of constructs, so lanes meet again at each merge block and continue target. */
#include "analysis/ir/calls.h"
#include "analysis/run/decode/functions.h"
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/invocation.h"
#include "analysis/run/machine/race.h"

static uint32_t waiting_base(const Subgroup *subgroup) {
    return subgroup->frames.count ? subgroup->frames.items[subgroup->frames.count - 1].waiting : 0;
}

static void note_next_rank(Subgroup *subgroup) {
    uint32_t count = subgroup->waiting.count;
    subgroup->next_rank =
        count > waiting_base(subgroup) ? subgroup->waiting.items[count - 1].rank : UINT64_MAX;
}

static void take_edge(Run *run, const RunEdge *edge, LaneMask lanes) {
    Subgroup *subgroup = run->subgroup;
    if (!lanes)
        return;
    for (uint32_t i = 0; i < edge->move_count; i++)
        machine_move(run, edge->moves[i], lanes);
    uint32_t at = subgroup->waiting.count, base = waiting_base(subgroup);
    while (at > base && subgroup->waiting.items[at - 1].rank < edge->rank)
        at--;
    if (at > base && subgroup->waiting.items[at - 1].rank == edge->rank) {
        subgroup->waiting.items[at - 1].lanes |= lanes;
        return;
    }
    array_push(&subgroup->waiting, (WaitingLanes){0});
    WaitingLanes *place = &subgroup->waiting.items[at];
    memmove(place + 1, place, (subgroup->waiting.count - 1 - at) * sizeof *place);
    *place = (WaitingLanes){edge->rank, edge->target, lanes};
}

/* The active lanes have gone. A function returns once all that entered it are out. */
static void resume(Run *run) {
    Subgroup *subgroup = run->subgroup;
    LaneMask lanes = 0;
    while (!lanes && (subgroup->waiting.count || subgroup->frames.count)) {
        if (subgroup->waiting.count > waiting_base(subgroup)) {
            WaitingLanes next = subgroup->waiting.items[--subgroup->waiting.count];
            subgroup->at = next.op;
            lanes = next.lanes;
        } else {
            CallFrame frame = subgroup->frames.items[--subgroup->frames.count];
            subgroup->at = frame.call + 1;
            lanes = frame.entered & subgroup->alive;
        }
    }
    note_next_rank(subgroup);
    if (lanes != subgroup->active)
        machine_activate(run, lanes);
    if (!lanes)
        subgroup->state = SUBGROUP_DONE;
}

static void execute_jump(Run *run, const RunOp *op) {
    take_edge(run, op->edges[0], run->subgroup->active);
    resume(run);
}

static void execute_branch(Run *run, const RunOp *op) {
    const Cell *condition = machine_cell(run, op->args[0].slot, 0);
    LaneMask active = run->subgroup->active, taken = 0;
    EACH_LANE (lane, active) {
        taken |= (condition[lane] & 1) << lane;
        if (cell_taint(condition[lane]))
            finding_use(run, cell_taint(condition[lane]), lane, "a branch");
    }
    take_edge(run, op->edges[0], taken);
    take_edge(run, op->edges[1], active & ~taken);
    resume(run);
}

typedef struct SwitchCase {
    uint64_t value;
    const RunEdge *edge;
} SwitchCase;

typedef struct SwitchTable {
    const RunEdge *otherwise;
    const SwitchCase *cases; /* ascending */
    uint32_t count;
} SwitchTable;

static int compare_cases(const void *a, const void *b) {
    uint64_t left = ((const SwitchCase *)a)->value, right = ((const SwitchCase *)b)->value;
    return (left > right) - (left < right);
}

static void execute_switch(Run *run, const RunOp *op) {
    const SwitchTable *table = op->data;
    EACH_LANE (lane, run->subgroup->active) {
        Scalar selector = machine_get(run, op->args[0], 0, lane);
        finding_use(run, selector.taint, lane, "a branch");
        const SwitchCase *found = bsearch(&(SwitchCase){selector.bits, NULL}, table->cases,
                                          table->count, sizeof *found, compare_cases);
        take_edge(run, found ? found->edge : table->otherwise, lane_bit(lane));
    }
    resume(run);
}

static void decode_switch(RunDecoder *decoder, RunOp *op) {
    if (!decoder_expect(decoder, op->count >= 2 && op->args[0].footprint->kind == RUN_INT))
        return;
    SwitchTable *table = ARENA_NEW(&decoder->run->arena, SwitchTable, 1);
    SwitchCase *cases = ARENA_NEW(&decoder->run->arena, SwitchCase, op->count / 2);
    *table = (SwitchTable){functions_edge(decoder, decoder_arg_id(decoder, op, 1)), cases,
                           op->count / 2 - 1};
    for (uint32_t i = 0; i < table->count; i++)
        cases[i] = (SwitchCase){ir_arg_literal(decoder->ir, op->inst, 2 * i + 2) &
                                    number_mask(op->args[0].footprint->format.width),
                                functions_edge(decoder, decoder_arg_id(decoder, op, 2 * i + 3))};
    qsort(cases, table->count, sizeof *cases, compare_cases);
    op->data = table;
}

static void decode_branch(RunDecoder *decoder, RunOp *op) {
    bool is_conditional = op->code == SpvOpBranchConditional;
    op->edges[0] = functions_edge(decoder, decoder_arg_id(decoder, op, is_conditional));
    if (is_conditional && decoder_expect(decoder, op_arg(op, 0).footprint->kind == RUN_BOOL)) {
        op->edges[1] = functions_edge(decoder, decoder_arg_id(decoder, op, 2));
        op->move.from = op->args[0].slot;
    }
    op->quick = is_conditional ? QUICK_BRANCH : QUICK_JUMP;
}

/* Each edge leaves its value in slots of the phi's own, so that phis do not disturb each other. */
static void decode_phi(RunDecoder *decoder, RunOp *op) {
    const Ir *ir = decoder->ir;
    Register incoming = decoder_register(decoder, op->result.footprint);
    uint32_t cells = incoming.footprint->cells;
    for (uint32_t i = 0; cells && i + 1 < op->count; i += 2) {
        InstRef from = ir_sound_definition(ir, decoder_arg_id(decoder, op, i + 1));
        RunEdge *edge = decoder_edge(decoder, from, ir_inst(ir, op->inst)->block);
        if (decoder_expect(decoder, op->args[i].footprint->cells == cells))
            array_push(&decoder->edge_moves,
                       (EdgeMove){edge, {incoming.slot, op->args[i].slot, cells}});
    }
    decoder_as_move(op, (Move){op->result.slot, incoming.slot, cells});
}

static void execute_call(Run *run, const RunOp *op) {
    Subgroup *subgroup = run->subgroup;
    const RunEdge *edge = op->data;
    for (uint32_t i = 0; i < edge->move_count; i++)
        machine_move(run, edge->moves[i], run->subgroup->active);
    array_push(&subgroup->frames,
               (CallFrame){subgroup->at - 1, subgroup->waiting.count, subgroup->active});
    subgroup->at = edge->target;
    subgroup->next_rank = UINT64_MAX;
}

/* A call of an import gets no Execute. */
static void decode_call(RunDecoder *decoder, RunOp *op) {
    const Ir *ir = decoder->ir;
    InstRef callee = calls_callee(ir, op->inst), parameter = callee;
    bool is_sound = callee && callee == ir_sound_definition(ir, ir_inst(ir, callee)->result);
    if (!decoder_expect(decoder, is_sound) || !functions_has_body(ir, callee))
        return;
    RunEdge *edge = decoder_edge(decoder, op->inst, callee);
    for (uint32_t i = 1; i < op->count; i++) {
        parameter = functions_next_parameter(ir, parameter);
        if (!decoder_expect(decoder, parameter))
            return;
        IdRef id = ir_inst(ir, parameter)->result;
        Register to = decoder_value(decoder, id);
        if (decoder_expect(decoder, to.footprint->cells == op->args[i].footprint->cells) &&
            to.footprint->cells && !decoder->run->ids[id].is_constant)
            array_push(&decoder->edge_moves,
                       (EdgeMove){edge, {to.slot, op->args[i].slot, to.footprint->cells}});
    }
    op->data = edge;
    op->execute = execute_call;
}

static void execute_return(Run *run, const RunOp *op) {
    Subgroup *subgroup = run->subgroup;
    if (subgroup->frames.count) {
        Register to =
            run->ops.items[subgroup->frames.items[subgroup->frames.count - 1].call].result;
        if (to.footprint->cells && to.footprint->cells == op_arg(op, 0).footprint->cells)
            machine_move(run, (Move){to.slot, op->args[0].slot, to.footprint->cells},
                         run->subgroup->active);
    } else {
        invocation_end(run, subgroup->active);
    }
    resume(run);
}

static void execute_demote(Run *run, const RunOp *op) {
    (void)op;
    invocation_demote(run, run->subgroup->active);
}

static void execute_kill(Run *run, const RunOp *op) {
    execute_demote(run, op);
    invocation_end(run, run->subgroup->active);
    resume(run);
}

static void tell_if_helper(Run *run, const RunOp *op, uint64_t lane) {
    machine_set(run, op->result, 0, lane, (Scalar){run->subgroup->helpers >> lane & 1, 0});
}

static void execute_unreachable(Run *run, const RunOp *op) {
    (void)op;
    finding_abort(run, RUN_UNREACHABLE, "control reaches OpUnreachable");
}

static void execute_fence(Run *run, const RunOp *op) {
    (void)op;
    race_fence(run);
}

/* The scheduler sees who has come to a barrier of the workgroup. */
static void execute_barrier(Run *run, const RunOp *op) {
    uint64_t scope = machine_get(run, op_arg(op, 0), 0, 0).bits;
    if (machine_get(run, op_arg(op, 2), 0, 0).bits)
        race_fence(run);
    if (scope == SpvScopeSubgroup) {
        race_pass_subgroup_barrier(run);
    } else if (scope != SpvScopeInvocation) {
        run->subgroup->state = SUBGROUP_AT_BARRIER;
        run->subgroup->arrived_at = run->steps;
        run->is_diverted = true;
    }
}

static const Handler rows[] = {
    {SpvOpBranch, decode_branch, .execute = execute_jump},
    {SpvOpBranchConditional, decode_branch, .execute = execute_branch},
    {SpvOpSwitch, decode_switch, .execute = execute_switch},
    {SpvOpPhi, decode_phi},
    {SpvOpFunctionCall, decode_call},
    {SpvOpReturn, .execute = execute_return},
    {SpvOpReturnValue, .execute = execute_return},
    {SpvOpKill, .execute = execute_kill},
    {SpvOpTerminateInvocation, .execute = execute_kill},
    {SpvOpDemoteToHelperInvocation, .execute = execute_demote},
    {SpvOpIsHelperInvocationEXT, .each_lane = tell_if_helper},
    {SpvOpUnreachable, .execute = execute_unreachable},
    {SpvOpMemoryBarrier, .execute = execute_fence},
    {SpvOpControlBarrier, .execute = execute_barrier},
};

const HandlerTable control_handlers = {rows, COUNT_OF(rows)};
