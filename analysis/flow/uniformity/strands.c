/* The strands of results, and what becomes of them between definition and use. */
#include "analysis/flow/uniformity/tracer.h"

/* An entry of `values` is a first strand, which the others follow in order, or has this bit and is
 * an index of `strands`. */
#define LISTED UINT32_C(0x80000000)

CauseRef tracer_cause(Tracer *tracer, CauseKind kind, InstRef inst) {
    return causes_add(&tracer->causes,
                      (Cause){.inst = inst, .loop = tracer->at.loop, .kind = (uint8_t)kind});
}

void strands_fill(Strands *out, CauseRef cause, uint32_t count) {
    out->count = count;
    for (uint32_t i = 0; i < count; i++)
        out->items[i] = strand_of(cause, i);
}

static uint32_t count_of(const Ir *ir, InstRef inst) {
    return strands_count(type_declared(ir, ir_inst(ir, inst)->type));
}

void tracer_define(Tracer *tracer, InstRef inst, const Strands *strands) {
    bool is_run = true;
    for (uint32_t i = 1; i < strands->count; i++)
        is_run &= strands->items[i] == strands->items[0] + i;
    if (strands->count != count_of(tracer->ir, inst)) {
        tracer_define_as(tracer, inst, UNKNOWN_CAUSE);
    } else if (is_run) {
        tracer->values.items[inst] = strands->items[0];
    } else {
        tracer->values.items[inst] = LISTED | tracer->strands.count;
        for (uint32_t i = 0; i < strands->count; i++)
            array_push(&tracer->strands, strands->items[i]);
    }
}

void tracer_define_as(Tracer *tracer, InstRef inst, CauseRef cause) {
    tracer->values.items[inst] = strand_of(cause, 0);
}

bool tracer_defined(const Tracer *tracer, InstRef inst, Strands *out) {
    uint32_t value = tracer->values.items[inst];
    out->count = count_of(tracer->ir, inst);
    for (uint32_t i = 0; i < out->count; i++)
        out->items[i] = value & LISTED ? tracer->strands.items[(value ^ LISTED) + i] : value + i;
    return value;
}

/* Invocations that agree in each iteration still differ if they left in different ones. Compilers
 * move the last step of a waterfall loop out of it, so that is not held against a group's result.
 */
static CauseRef past_loops(Tracer *tracer, CauseRef ref) {
    Tracing *at = &tracer->at;
    for (LoopRef open = at->loop;; tracer->causes.work++) {
        Cause cause = *cause_at(&tracer->causes, ref);
        while (open > cause.loop) {
            open = dependence_outer_loop(&at->dependence, open);
            tracer->causes.work++;
        }
        if (open == cause.loop)
            return ref;
        CauseRef after = map_get(&at->departures, ref);
        if (!after) {
            after = causes_add(&tracer->causes,
                               (Cause){.kind = CAUSE_PLUMBING,
                                       .loop = dependence_outer_loop(&at->dependence, cause.loop)});
            causes_link(&tracer->causes, ref, after, VARIANCE_ALL);
            bool may_agree = cause.kind == CAUSE_GROUP || map_get(&at->steady, ref);
            causes_link(&tracer->causes, at->loops[cause.loop].exit, after,
                        may_agree ? VARIANCE_UNSURE : VARIANCE_ALL);
            twins_note(tracer, after, strand_of(ref, 0));
            map_put(&at->departures, ref, after);
        }
        ref = after;
    }
}

static Strand in_open_loop(Tracer *tracer, Strand strand) {
    uint32_t loop = cause_at(&tracer->causes, strand_cause(strand))->loop;
    if (!loop || loop == tracer->at.loop)
        return strand;
    return strand_of(past_loops(tracer, strand_cause(strand)), strand % MAX_STRANDS);
}

Strand tracer_use(Tracer *tracer, Strand strand) {
    Tracing *at = &tracer->at;
    strand = in_open_loop(tracer, strand);
    uint32_t place = at->equations.count ? map_get(&at->equation_of, strand) : 0;
    if (!place)
        return strand;
    Equation equation = at->equations.items[place - 1];
    bool holds = dom_dominates(at->cfg->dominators, equation.block, at->block);
    return holds ? in_open_loop(tracer, equation.replacement) : strand;
}

static CauseRef global_cause(Tracer *tracer, InstRef inst) {
    const Inst *record = ir_inst(tracer->ir, inst);
    if (record->opcode == SpvOpUndef)
        return UNSET_CAUSE;
    bool is_data = opcode_has(record->opcode, OP_SPEC_CONSTANT) &&
                   !globals_get(tracer->globals, record->result)->is_built_in;
    return causes_add(
        &tracer->causes,
        (Cause){.inst = inst, .kind = CAUSE_FIXED, .variance = is_data ? VARIES_WITH_DATA : 0});
}

void tracer_operand(Tracer *tracer, IdRef id, Strands *out) {
    const Ir *ir = tracer->ir;
    InstRef inst = ir_sound_definition(ir, id);
    bool is_global = inst && ir_is_global(ir, inst);
    if (is_global && !tracer->values.items[inst])
        tracer_define_as(tracer, inst, global_cause(tracer, inst));
    if (!tracer_defined(tracer, inst, out) ||
        (!is_global && ir_inst(ir, inst)->function != tracer->at.routine->function))
        strands_fill(out, UNKNOWN_CAUSE, strands_count(type_of(ir, id)));
    for (uint32_t i = 0; !is_global && i < out->count; i++)
        out->items[i] = tracer_use(tracer, out->items[i]);
}

void tracer_link_all(Tracer *tracer, const Strands *strands, CauseRef to, Variance passes) {
    for (uint32_t i = 0; i < strands->count; i++)
        if (!i || strand_cause(strands->items[i]) != strand_cause(strands->items[i - 1]))
            tracer_link(tracer, strands->items[i], to, passes);
}

void tracer_link_operand(Tracer *tracer, IdRef id, CauseRef to, Variance passes) {
    Strands strands;
    tracer_operand(tracer, id, &strands);
    tracer_link_all(tracer, &strands, to, passes);
}

Variance strands_passed_by_any(const Tracer *tracer, const Strands *strands) {
    Variance common = VARIANCE_ALL;
    bool has_one_cause = true;
    for (uint32_t i = 0; i < strands->count; i++) {
        common &= cause_at(&tracer->causes, strand_cause(strands->items[i]))->variance;
        has_one_cause &= strand_cause(strands->items[i]) == strand_cause(strands->items[0]);
    }
    return has_one_cause ? VARIANCE_ALL : common | VARIANCE_UNSURE;
}

uint32_t strands_loop(const Tracer *tracer, const Strands *strands, uint32_t loop) {
    for (uint32_t i = 0; i < strands->count; i++)
        if (cause_at(&tracer->causes, strand_cause(strands->items[i]))->loop > loop)
            loop = cause_at(&tracer->causes, strand_cause(strands->items[i]))->loop;
    return loop;
}
