#include "analysis/run/machine/trace.h"

#include "analysis/run/machine/view.h"

enum { MAX_TRACED_CELLS = 1024, MAX_TRACE_CELLS = 8 << 20 };

typedef struct OpTrace {
    uint64_t count;
    uint64_t last;  /* the iteration of the last value, plus one */
    uint32_t early; /* how many values before the last are kept */
    const Footprint *footprint;
    ARRAY(Cell) cells;
} OpTrace;

struct Trace {
    uint64_t cells;
    uint32_t count;
    OpTrace ops[];
};

Trace *trace_new(const Run *run) {
    Trace *trace = memory_zeroed(1, sizeof *trace + run->ops.count * sizeof(OpTrace));
    trace->count = run->ops.count;
    return trace;
}

void trace_free(Trace *trace) {
    for (uint32_t i = 0; trace && i < trace->count; i++)
        array_free(&trace->ops[i].cells);
    free(trace);
}

TracePoint trace_before(const Run *run) {
    const Subgroup *subgroup = run->subgroup;
    uint32_t depth = subgroup->frames.count;
    return (TracePoint){subgroup->at, depth ? subgroup->frames.items[depth - 1].call : 0,
                        depth && run->ops.items[subgroup->at].code == SpvOpReturnValue};
}

/* What the op gives, stores, returns or branches on. An assumed result is not where its op puts it.
 */
static Register shown_by(const Run *run, const RunOp *op) {
    const RunId *result = &run->ids[ir_inst(run->ir, op->inst)->result];
    const OpcodeInfo *info = opcode_info(op->code);
    if (!result->value.footprint || info->family == FAMILY_VARIABLE)
        return op_arg(op, info->flags & OP_TERMINATOR ? 0 : (uint32_t)info->stored);
    return result->value;
}

static void keep_value(Run *run, uint32_t index, uint64_t lane) {
    Register value = shown_by(run, &run->ops.items[index]);
    OpTrace *trace = &run->trace->ops[index];
    uint32_t cells = value.footprint->cells;
    if (!cells || cells > MAX_TRACED_CELLS)
        return;
    if (trace->last == trace->early + 1 && trace->early < MAX_TRACED_ITERATIONS &&
        run->trace->cells < MAX_TRACE_CELLS) {
        trace->early++;
        run->trace->cells += cells;
    }
    array_extend_to(&trace->cells, (trace->early + 1) * cells);
    for (uint32_t i = 0; i < cells; i++)
        trace->cells.items[trace->early * cells + i] = *machine_cell(run, value.slot + i, lane);
    trace->footprint = value.footprint;
    trace->last = trace->count;
}

void trace_after(Run *run, TracePoint point, uint64_t lane) {
    const RunOp *op = &run->ops.items[point.op];
    run->trace->ops[point.op].count++;
    if (run->state == RUN_PAUSED && (op->code != SpvOpFunctionCall || op->quick == QUICK_NOTHING))
        keep_value(run, point.op, lane);
    if (point.returns)
        keep_value(run, point.call, lane);
}

static const OpTrace *trace_of(const Run *run, InstRef inst) {
    return run->trace && run->op_of[inst] ? &run->trace->ops[run->op_of[inst] - 1] : NULL;
}

uint64_t run_trace_count(const Run *run, InstRef inst) {
    const OpTrace *trace = trace_of(run, inst);
    return trace ? trace->count : 0;
}

RunValue run_trace_value(const Run *run, InstRef inst, uint64_t iteration) {
    const OpTrace *trace = trace_of(run, inst);
    if (run->trace && !iteration && ir_is_global(run->ir, inst)) {
        const RunId *id = &run->ids[ir_inst(run->ir, inst)->result];
        if (id->is_constant && !opcode_is(ir_inst(run->ir, inst)->opcode, FAMILY_VARIABLE))
            return view_register(run, id->value, run->start.items, 1);
    }
    if (!trace || !run_executes(run, inst) ||
        (iteration >= trace->early && iteration + 1 != trace->last))
        return (RunValue){0};
    uint32_t slot =
        (iteration < trace->early ? (uint32_t)iteration : trace->early) * trace->footprint->cells;
    RunValue value = view_register(run, (Register){trace->footprint, slot}, trace->cells.items, 1);
    value.registers = NULL;
    return value;
}
