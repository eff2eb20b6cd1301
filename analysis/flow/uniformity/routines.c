/* Functions from outside: their inputs and outputs, what passes between those, and calls. */
#include "analysis/flow/uniformity/tracer.h"
#include "analysis/ir/annotation.h"

enum { MAX_STEPS_TO_ORIGIN = 256 };

Routine *routine_of(const Tracer *tracer, InstRef function) {
    return &tracer->routines[calls_node(&tracer->calls, function) - tracer->calls.nodes - 1];
}

const Routine *routine_called(const Tracer *tracer, InstRef call) {
    InstRef callee = calls_callee(tracer->ir, call);
    if (!callee || !tracer->routines || ir_inst(tracer->ir, call)->flags & INST_OPAQUE)
        return NULL;
    const Routine *routine = routine_of(tracer, callee);
    return routine->state == ROUTINE_TRACED ? routine : NULL;
}

static void add_inputs(Tracer *tracer, InstRef inst, Port port, Strands *out) {
    for (port.index = 0; port.index < out->count; port.index++) {
        port.cause = tracer_cause(tracer, CAUSE_PARAMETER, inst);
        /* Callers are not known yet, and HLSL's entry points take their ids as parameters. */
        if (out->count <= WORKGROUP_DIMENSIONS)
            cause_at(&tracer->causes, port.cause)->alignment.offset = 1 << port.index;
        array_push(&tracer->at.routine->inputs, port);
        out->items[port.index] = strand_of(port.cause, 0);
    }
}

void routine_begin(Tracer *tracer) {
    const Ir *ir = tracer->ir;
    Tracing *at = &tracer->at;
    Routine *routine = at->routine;
    U32Array parameters = {0};
    tracer->slot_owners.count = tracer->global_slots;
    IR_EACH_IN_FUNCTION (inst, ir, routine->function) {
        const Inst *record = ir_inst(ir, inst);
        if (record->block && record->block != at->cfg->blocks[1].label)
            break;
        if (record->opcode == SpvOpVariable)
            slots_declare(tracer, inst);
        if (record->opcode != SpvOpFunctionParameter || record->block)
            continue;
        if (parameters.count < MAX_SUMMARY_PARAMETERS && slots_declare(tracer, inst))
            routine->followed_parameters |= UINT64_C(1) << parameters.count;
        array_push(&parameters, inst);
    }
    at->slots = locals_fill(&at->store, tracer->slot_owners.count, strand_of(ENTRY_CAUSE, 0));
    array_push(&routine->inputs, (Port){PORT_CONTROL, .cause = at->entry});
    for (uint32_t i = 0; i < parameters.count; i++) {
        InstRef inst = parameters.items[i];
        IdRef id = ir_inst(ir, inst)->result;
        Strands strands = {.count = strands_count(type_declared(ir, ir_inst(ir, inst)->type))};
        add_inputs(tracer, inst, (Port){PORT_ARGUMENT, .parameter = i}, &strands);
        tracer_define(tracer, inst, &strands);
        strands.count = slots_of(tracer, id).count;
        add_inputs(tracer, inst, (Port){PORT_POINTEE, .parameter = i}, &strands);
        slots_store(tracer, id, &strands);
    }
    array_free(&parameters);
}

/* Summaries */

static void add_output(Tracer *tracer, Port port, Strand strand) {
    port.origin = strand_cause(strand);
    array_push(&tracer->at.routine->outputs, port);
}

/* The outputs get the function's last causes, in their order. */
void routine_list_outputs(Tracer *tracer) {
    Tracing *at = &tracer->at;
    Routine *routine = at->routine;
    Strands result;
    control_return(tracer, &result);
    for (uint32_t i = 0; i < result.count; i++)
        add_output(tracer, (Port){PORT_RESULT, .index = i}, result.items[i]);
    for (uint32_t i = 0; i < routine->inputs.count; i++) {
        Port port = routine->inputs.items[i];
        if (port.kind != PORT_POINTEE)
            continue;
        uint32_t first = map_get(&tracer->first_slots, cause_at(&tracer->causes, port.cause)->inst);
        Strand held = slots_get(tracer, first + port.index);
        if (strand_cause(held) != port.cause)
            add_output(tracer, port, held);
    }
    array_sort_unique(&at->written_globals);
    ARRAY_EACH (slot, at->written_globals)
        add_output(tracer, (Port){PORT_GLOBAL, .index = *slot}, slots_get(tracer, *slot));
    ARRAY_EACH (port, routine->outputs) {
        port->cause = tracer_cause(tracer, CAUSE_PLUMBING, 0);
        causes_link(&tracer->causes, port->origin, port->cause, VARIANCE_ALL);
    }
}

static void find_origins(Tracer *tracer) {
    ARRAY_EACH (port, tracer->at.routine->outputs)
        for (unsigned i = 0;
             i < MAX_STEPS_TO_ORIGIN && cause_at(&tracer->causes, port->origin)->from; i++)
            port->origin = cause_at(&tracer->causes, port->origin)->from;
}

/* Marks in `reached` which bits can get from the input to each cause, and lists those causes. */
static void follow_input(Tracer *tracer, CauseRef input, U32Array *found) {
    Causes *causes = &tracer->causes;
    uint32_t first = tracer->at.entry;
    Variance *reached = tracer->at.reached.items;
    reached[input - first] = VARIANCE_ALL;
    array_push(found, input);
    for (uint32_t i = 0; i < found->count; i++) {
        CauseRef from = found->items[i];
        for (uint32_t next = cause_at(causes, from)->first_edge; next;) {
            CauseEdge edge = causes->edges.items[next - 1];
            Variance gained = reached[from - first] & edge.passes & ~reached[edge.to - first];
            reached[edge.to - first] |= gained;
            if (gained)
                array_push(found, edge.to);
            next = edge.next;
            tracer->at.dependence.work++;
        }
    }
}

bool routine_summarize(Tracer *tracer, bool is_hurried) {
    Tracing *at = &tracer->at;
    Routine *routine = at->routine;
    if (!routine->outputs.count || at->summarized == routine->inputs.count ||
        !calls_node(&tracer->calls, routine->function)->callers.count)
        return false;
    uint32_t input = at->summarized++, first_output = routine->outputs.items[0].cause;
    if (!input) {
        find_origins(tracer);
        array_extend_to(&at->reached, tracer->causes.all.count - at->entry);
    }
    if (is_hurried) {
        array_push(&routine->passages, (Passage){input, UINT32_MAX, VARIANCE_UNSURE});
        return true;
    }
    U32Array found = {0};
    follow_input(tracer, routine->inputs.items[input].cause, &found);
    ARRAY_EACH (cause, found) {
        Variance *reached = &at->reached.items[*cause - at->entry];
        if (*cause >= first_output && *reached)
            array_push(&routine->passages, (Passage){input, *cause - first_output, *reached});
        *reached = 0;
    }
    array_free(&found);
    return true;
}

void routine_expose(Tracer *tracer, const Routine *routine) {
    const Ir *ir = tracer->ir;
    IdRef id = ir_inst(ir, routine->function)->result;
    bool is_used = false, is_entry = false;
    bool is_exposed =
        routine->has_unseen_callers || annotation_has(ir, id, SpvDecorationLinkageAttributes);
    IR_EACH_USE (use, ir, id) {
        const Inst *user = ir_inst(ir, use->inst);
        if (user->flags & INST_DEBUG)
            continue;
        is_used = true;
        is_entry |= user->opcode == SpvOpEntryPoint;
        is_exposed |= user->opcode != SpvOpEntryPoint &&
                      (calls_callee(ir, use->inst) != routine->function || ir_arg_index(ir, use));
    }
    ARRAY_EACH (port, routine->inputs)
        if (is_exposed || !is_used)
            causes_raise(&tracer->causes, port->cause, VARIANCE_UNSURE, 0);
        else if (is_entry && port->kind == PORT_ARGUMENT)
            causes_raise(&tracer->causes, port->cause, VARIES_WITH_DATA, 0);
}

/* Calls */

static void call_unseen(Tracer *tracer, InstRef call) {
    InstRef callee = calls_callee(tracer->ir, call);
    if (callee)
        routine_of(tracer, callee)->has_unseen_callers = true;
    CauseRef cause = tracer_cause(tracer, CAUSE_VALUE, call);
    causes_raise(&tracer->causes, cause, VARIANCE_UNSURE, 0);
    tracer_define_as(tracer, call, cause);
    /* Kernels cannot be killed. */
    for (uint32_t slot = tracer->globals->modes.common & MODE_KERNEL ? 1 : 0;
         slot < tracer->global_slots; slot++) {
        CauseRef held = tracer_cause(tracer, CAUSE_PLUMBING, 0);
        causes_link(&tracer->causes, cause, held, VARIANCE_ALL);
        slots_set(tracer, slot, strand_of(held, 0));
    }
}

static void pass_inputs(Tracer *tracer, InstRef call, const Routine *callee) {
    Strands strands = {0};
    ARRAY_EACH (port, callee->inputs) {
        IdRef argument = ir_arg_id(tracer->ir, call, port->parameter + 1);
        CauseRef actual;
        if (port->kind == PORT_CONTROL) {
            actual = tracer_cause(tracer, CAUSE_CALL, call);
            causes_link(&tracer->causes, tracer_control(tracer, tracer->at.block), actual,
                        VARIANCE_ALL);
        } else if (port->kind == PORT_GLOBAL) {
            actual = strand_cause(slots_get(tracer, port->index));
        } else {
            if (!port->index && port->kind == PORT_ARGUMENT)
                tracer_operand(tracer, argument, &strands);
            else if (!port->index)
                slots_load(tracer, call, argument, &strands);
            actual = port->index < strands.count ? strand_cause(strands.items[port->index])
                                                 : UNKNOWN_CAUSE;
        }
        array_push(&tracer->descents, (Descent){actual, port->cause});
    }
}

static void take_outputs(Tracer *tracer, InstRef call, const Routine *callee, uint32_t first) {
    Strands result = {0}, pointee;
    for (uint32_t i = 0; i < callee->outputs.count; i++) {
        const Port *port = &callee->outputs.items[i];
        Strand strand = strand_of(first + i, 0);
        IdRef argument = ir_arg_id(tracer->ir, call, port->parameter + 1);
        if (port->kind == PORT_RESULT) {
            result.items[result.count++] = strand;
        } else if (port->kind == PORT_GLOBAL) {
            slots_set(tracer, port->index, strand);
        } else {
            SlotRange range = slots_of(tracer, argument);
            pointee = (Strands){1, {strand}};
            if (!range.is_blurred && port->index < range.count)
                slots_set(tracer, range.first + port->index, strand);
            else
                slots_store(tracer, argument, &pointee);
        }
    }
    tracer_define(tracer, call, &result);
}

void routine_call(Tracer *tracer, InstRef call) {
    const Routine *callee = routine_called(tracer, call);
    /* It pays first, or each of many small functions could overspend by hundreds of globals. */
    tracer->causes.work +=
        callee ? callee->inputs.count + callee->outputs.count : tracer->global_slots;
    if (tracer_is_overdue(tracer))
        return;
    if (!callee) {
        call_unseen(tracer, call);
        return;
    }
    Causes *causes = &tracer->causes;
    uint32_t first_input = tracer->descents.count;
    pass_inputs(tracer, call, callee);
    uint32_t first = causes->all.count;
    ARRAY_EACH (port, callee->outputs) {
        CauseRef outcome = tracer_cause(tracer, CAUSE_OUTCOME, call);
        causes_raise(causes, outcome, cause_at(causes, port->cause)->variance, port->origin);
    }
    ARRAY_EACH (passage, callee->passages) {
        if (tracer_is_overdue(tracer))
            break;
        CauseRef actual = tracer->descents.items[first_input + passage->input].actual;
        bool reaches_all = passage->output == UINT32_MAX;
        for (uint32_t i = 0; i < (reaches_all ? callee->outputs.count : 1); i++)
            causes_link(causes, actual, first + (reaches_all ? i : passage->output),
                        passage->passes);
    }
    take_outputs(tracer, call, callee, first);
}
