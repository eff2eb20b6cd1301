/* Strands that may hold one value, as those of `n` do in `n = count; if (id < 3) n = count;`.
 *
 * A choice between such twins still may differ, but is not known to. So a wrong guess here can lose
 * a warning, and never calls a value uniform. */
#include "analysis/flow/uniformity/tracer.h"

/* Past this, two strands that were alike so far are taken for twins. */
enum { MAX_TWIN_STEPS = 32 };

void twins_note(Tracer *tracer, CauseRef cause, Strand original) {
    map_put(&tracer->at.originals, cause, original);
}

static bool are_twins(Tracer *tracer, Strand a, Strand b, unsigned *steps);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_TWIN_STEPS */
static bool have_twin_operands(Tracer *tracer, InstRef a, InstRef b, unsigned *steps) {
    const Ir *ir = tracer->ir;
    for (uint32_t arg = 0; arg < ir_arg_count(ir, a) && *steps < MAX_TWIN_STEPS; arg++) {
        IdRef left = ir_arg_id(ir, a, arg), right = ir_arg_id(ir, b, arg);
        if (!left && ir_arg_literal(ir, a, arg) != ir_arg_literal(ir, b, arg))
            return false;
        if (left == right) {
            ++*steps;
            continue;
        }
        Strands first, second;
        if (!tracer_defined(tracer, ir_definition(ir, left), &first) ||
            !tracer_defined(tracer, ir_definition(ir, right), &second) ||
            first.count != second.count)
            return false;
        for (uint32_t i = 0; i < first.count; i++)
            if (!are_twins(tracer, first.items[i], second.items[i], steps))
                return false;
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_TWIN_STEPS */
static bool are_twins(Tracer *tracer, Strand a, Strand b, unsigned *steps) {
    const Ir *ir = tracer->ir;
    if (a == b || ++*steps > MAX_TWIN_STEPS)
        return true;
    Strand original = map_get(&tracer->at.originals, strand_cause(a));
    if (original)
        return are_twins(tracer, original + a % MAX_STRANDS, b, steps);
    if (map_get(&tracer->at.originals, strand_cause(b)))
        return are_twins(tracer, b, a, steps);
    Cause first = *cause_at(&tracer->causes, strand_cause(a));
    Cause second = *cause_at(&tracer->causes, strand_cause(b));
    /* A caller may pass anything. */
    if (first.kind == CAUSE_PARAMETER || second.kind == CAUSE_PARAMETER)
        return true;
    const Inst *left = ir_inst(ir, first.inst), *right = ir_inst(ir, second.inst);
    if (first.kind != second.kind || a % MAX_STRANDS != b % MAX_STRANDS ||
        left->opcode != right->opcode || left->type != right->type ||
        ir_arg_count(ir, first.inst) != ir_arg_count(ir, second.inst))
        return false;
    /* Two global variables are declared alike, but are two places. */
    return (first.kind != CAUSE_FIXED || left->opcode != SpvOpVariable) &&
           have_twin_operands(tracer, first.inst, second.inst, steps);
}

bool twins_suspected(Tracer *tracer, Strand a, Strand b) {
    unsigned steps = 0;
    bool found = are_twins(tracer, a, b, &steps);
    tracer->at.dependence.work += steps;
    return found;
}
