#include "analysis/run/machine/finding.h"

#include <math.h>
#include <stdarg.h>

enum { MAX_FINDINGS = 1000, MAX_REASONS = 1 << 16 };

static const char *const codes[] = {
    [RUN_OUT_OF_BOUNDS] = "out-of-bounds",
    [RUN_UNSET_VALUE] = "unset-value",
    [RUN_UNDEFINED_VALUE] = "undefined-value",
    [RUN_DIVERGENT_BARRIER] = "divergent-barrier",
    [RUN_DATA_RACE] = "data-race",
    [RUN_NAN_OUTPUT] = "nan-output",
    [RUN_UNREACHABLE] = "unreachable",
    [RUN_UNSUPPORTED] = "unsupported",
    [RUN_STEP_LIMIT] = "step-limit",
    [RUN_MEMORY_LIMIT] = "memory-limit",
};

RunFinding *finding_add(Run *run, RunFindingKind kind, InstRef inst, uint64_t lane) {
    uint64_t key = map_pair(kind, inst);
    if (run->state != RUN_PAUSED || map_get(&run->reported, key) ||
        (run->findings.count >= MAX_FINDINGS && kind < RUN_UNREACHABLE))
        return NULL;
    map_put(&run->reported, key, 1);
    uint32_t invocation = machine_invocation(run, lane);
    array_push(&run->findings, (RunFinding){.kind = kind,
                                            .code = codes[kind],
                                            .inst = inst,
                                            .invocation = invocation,
                                            .other_invocation = invocation,
                                            .steps = run->steps});
    run->is_diverted = true;
    return &run->findings.items[run->findings.count - 1];
}

void finding_abort(Run *run, RunFindingKind kind, const char *format, ...) {
    RunFinding *finding =
        finding_add(run, kind, run->op ? run->op->inst : 0, lane_first(run->subgroup->active));
    if (!finding)
        return;
    Builder message = {0};
    va_list arguments;
    va_start(arguments, format);
    builder_format_list(&message, format, arguments);
    va_end(arguments);
    finding->message = builder_finish(&message, &run->arena);
    run->state = RUN_ABORTED;
}

const char *finding_invocation(Run *run, uint32_t invocation) {
    Builder text = {0};
    run_write_invocation(&text, run, invocation);
    return builder_finish(&text, &run->arena).data;
}

static Taint add_origin(Run *run, uint64_t key, TaintKind kind, Origin origin) {
    array_push(&run->origins, origin);
    Taint taint = (run->origins.count - 1) << TAINT_KIND_BITS | kind;
    map_put(&run->origin_index, key, taint);
    return taint;
}

/* The keys of reasons have the top bit set, and those of stores do not. */
static uint64_t reason_key(TaintKind kind, InstRef inst, const char *reason) {
    uint32_t hash = reason ? str_hash(str_of(reason)) << TAINT_KIND_BITS : 0;
    return map_pair(inst | 1U << 31, hash | kind);
}

Taint finding_taint(Run *run, TaintKind kind, InstRef inst, const char *reason) {
    if (run->origins.count >= MAX_REASONS && reason &&
        !map_get(&run->origin_index, reason_key(kind, inst, reason)))
        reason = NULL;
    uint64_t key = reason_key(kind, inst, reason);
    Taint known = map_get(&run->origin_index, key);
    if (known)
        return known;
    const char *kept = reason ? str_copy(&run->arena, str_of(reason)).data : NULL;
    return add_origin(run, key, kind, (Origin){.inst = inst, .reason = kept});
}

Taint finding_taint_stored(Run *run, Taint taint) {
    Origin origin = *finding_origin(run, taint);
    uint64_t key = map_pair(run->op->inst, taint);
    Taint known = origin.store ? taint : map_get(&run->origin_index, key);
    origin.store = run->op->inst;
    return known ? known : add_origin(run, key, taint_kind(taint), origin);
}

static void report_undefined(Run *run, InstRef inst, Taint taint, uint64_t lane, const char *what,
                             Str name) {
    Origin origin = *finding_origin(run, taint);
    bool is_unset = taint_kind(taint) == TAINT_UNSET;
    RunFinding *finding =
        finding_add(run, is_unset ? RUN_UNSET_VALUE : RUN_UNDEFINED_VALUE, inst, lane);
    if (!finding)
        return;
    finding->other = origin.inst;
    Builder message = {0};
    if (is_unset)
        builder_format(&message, "%.*s is read before it is set, and the value",
                       STR_ARG(machine_name(run, ir_inst(run->ir, origin.inst)->result)));
    else
        builder_format(&message, "the undefined value of line %u", machine_line(run, origin.inst));
    builder_format(&message, " reaches %s%.*s", what, STR_ARG(name));
    if (origin.reason)
        builder_format(&message, ": %s", origin.reason);
    finding->message = builder_finish(&message, &run->arena);
}

void finding_use(Run *run, Taint taint, uint64_t lane, const char *what) {
    if (taint_is_undefined(taint))
        report_undefined(run, run->op->inst, taint, lane, what, STR(""));
}

void finding_output(Run *run, Scalar value, NumberFormat format, uint64_t lane, Str name) {
    Origin origin = *finding_origin(run, value.taint);
    InstRef store = origin.store ? origin.store : run->op->inst;
    if (taint_is_undefined(value.taint)) {
        report_undefined(run, store, value.taint, lane, "the output ", name);
        return;
    }
    if (!value.taint || !number_is_float(format) || !isnan(number_to_double(format, value.bits)))
        return;
    RunFinding *finding = finding_add(run, RUN_NAN_OUTPUT, origin.inst, lane);
    if (finding) {
        finding->other = store;
        finding->message =
            str_format(&run->arena, "%.*s is the first NaN, and reaches the output %.*s on line %u",
                       STR_ARG(ir_id_name(run->ir, ir_inst(run->ir, origin.inst)->result)),
                       STR_ARG(name), machine_line(run, store));
    }
}
