/* A call: what it passes, what its callee's summary says that it changes, and the values that a
 * trial finds for those. */
#include "analysis/flow/calls/summaries.h"
#include "analysis/flow/sweep/path.h"
#include "analysis/flow/sweep/sweep.h"

/* What is undefined about the values that an output may be made from. */
typedef struct Doubt {
    bool is_arbitrary;
    Assumes identity; /* ASSUMES_DEFINED if one may be unset */
} Doubt;

typedef struct SweptCall {
    Sweep *sweep;
    InstRef inst;
    const Summary *summary;
    uint32_t count;
    const NodeRef *arguments, *inputs; /* see CallRecord */
    bool knows_an_input, writes;
    Doubt doubt; /* of what the callee reads */
} SweptCall;

static Usage usage_of(const SweptCall *call, uint32_t argument) {
    const Ir *ir = call->sweep->ir;
    return summary_usage(ir, call->summary, ir_arg(ir, call->inst, argument + 1));
}

static bool is_pointer(const Sweep *sweep, NodeRef node) {
    return type_is(node_at(&sweep->graph, node)->type, TYPE_POINTER);
}

/* What a callee can reach through the pointer. With a physical one it may step through all of the
 * variable. */
static NodeRef extent_of(const Sweep *sweep, NodeRef pointer) {
    return sweep->context->globals.has_addresses ? memory_path_root(&sweep->graph, pointer)
                                                 : pointer;
}

static Doubt doubt_with(const SweptCall *call, Doubt doubt, NodeRef source) {
    const Graph *graph = &call->sweep->graph;
    if (call->summary->kind == SUMMARY_KNOWN) {
        doubt.is_arbitrary |= node_at(graph, source)->is_arbitrary;
        doubt.identity |= node_identity_assumes(graph, source) & ASSUMES_DEFINED;
    }
    return doubt;
}

static void note_input(SweptCall *call, NodeRef input) {
    call->knows_an_input |= node_at(&call->sweep->graph, input)->value != NULL;
    call->doubt = doubt_with(call, call->doubt, input);
}

static void read_inputs(SweptCall *call) {
    Sweep *sweep = call->sweep;
    const Ir *ir = sweep->ir;
    uint32_t first = sweep->passed.count;
    call->count = ir_arg_count(ir, call->inst) ? ir_arg_count(ir, call->inst) - 1 : 0;
    array_extend_to(&sweep->passed, first + call->count * 2);
    for (uint32_t i = 0; i < call->count; i++) {
        NodeRef input = sweep_operand(sweep, ir_arg_id(ir, call->inst, i + 1));
        sweep->passed.items[first + call->count + i] = input;
        if (is_pointer(sweep, input)) {
            call->writes |= (usage_of(call, i) & USAGE_WRITES) != 0;
            input = usage_of(call, i) & USAGE_READS ? sweep_read(sweep, input) : 0;
        }
        sweep->passed.items[first + i] = input;
        note_input(call, input);
    }
    if (call->count) {
        call->inputs = sweep->passed.items + first;
        call->arguments = call->inputs + call->count;
    }
    array_push(&sweep->calls, (CallRecord){.record = sweep->records.count - 1,
                                           .locals = sweep->locals,
                                           .first_passed = first});
    if (sweep->context->globals.followed.count)
        sweep->store.frozen = sweep->store.forks.count;
    GLOBAL_SET_EACH (number, &call->summary->reads)
        note_input(call, locals_get(&sweep->store, sweep->locals, number));
    call->writes |= !global_set_is_empty(&call->summary->writes);
}

/* Value numbers */

/* Whether a write by the callee may change another of its inputs. */
static bool may_overlap(const SweptCall *call) {
    const Sweep *sweep = call->sweep;
    uint32_t seen[MAX_SUMMARY_PARAMETERS], count = 0;
    for (uint32_t at = 0; at < call->count; at++) {
        NodeRef argument = call->arguments[at];
        if (!is_pointer(sweep, argument))
            continue;
        uint32_t variable = sweep_variable_of(sweep, memory_path_root(&sweep->graph, argument));
        if (globals_may_be_followed(&sweep->context->globals,
                                    node_at(&sweep->graph, argument)->type))
            return true;
        if (variable == NO_VARIABLE)
            continue;
        for (uint32_t i = 0; i < count; i++)
            if (seen[i] == variable ||
                (seen[i] < sweep->parameter_end && variable < sweep->parameter_end))
                return true;
        seen[count++] = variable;
    }
    return false;
}

/* Fills `inputs` with all that the result depends on. False if some of that has no node. */
static bool list_inputs(const SweptCall *call, U32Array *inputs) {
    Sweep *sweep = call->sweep;
    if (!call->summary->is_repeatable || !sweep_has_room_for_locals(sweep) ||
        (call->writes && may_overlap(call)))
        return false;
    bool is_complete = true;
    for (uint32_t i = 0; i < call->count; i++) {
        NodeRef argument = call->arguments[i], input = call->inputs[i];
        if (is_pointer(sweep, argument) && !(usage_of(call, i) & USAGE_READS))
            continue;
        if (is_pointer(sweep, argument) && extent_of(sweep, argument) != argument) {
            array_push(inputs, argument);
            input = sweep_read(sweep, extent_of(sweep, argument));
        }
        /* An image or a sampler that this function was itself given. */
        if (!input &&
            node_at(&sweep->graph, argument)->type->storage == SpvStorageClassUniformConstant)
            input = argument;
        array_push(inputs, input);
        is_complete &= input != 0;
    }
    /* Without its type, an unknown global needs no node of its own. */
    GLOBAL_SET_EACH (number, &call->summary->reads) {
        array_push(inputs, locals_get(&sweep->store, sweep->locals, number));
        is_complete &= inputs->items[inputs->count - 1] != 0;
    }
    return is_complete;
}

/* Outputs */

static NodeRef output_node(Sweep *sweep, const Type *type, const Value *value, Doubt doubt) {
    NodeRef node = sweep_known(sweep, type, value);
    if (value_is_exact(node_at(&sweep->graph, node)->value))
        return node;
    node_loosen_identity(&sweep->graph, node, doubt.identity);
    return doubt.is_arbitrary ? node_make_arbitrary(&sweep->graph, node) : node;
}

static void write_argument(const SweptCall *call, uint32_t index, CallOutput output) {
    Sweep *sweep = call->sweep;
    NodeRef pointer = extent_of(sweep, call->arguments[index]);
    const Type *type = node_at(&sweep->graph, pointer)->type;
    Usage usage = usage_of(call, index);
    if (usage & USAGE_ESCAPES) {
        sweep_escape(sweep, pointer);
    } else if (usage & USAGE_WRITES && !output.is_untouched &&
               (!type || type->kind == TYPE_POINTER)) {
        Doubt doubt = usage & USAGE_ALWAYS_WRITES || (output.value && output.value->complete)
                          ? call->doubt
                          : doubt_with(call, call->doubt, sweep_read(sweep, pointer));
        sweep_write(sweep, pointer,
                    output_node(sweep, type_pointee(sweep->ir, type), output.value, doubt));
    }
}

/* What a trial found is the state at the end, so it holds even where two outputs overlap. */
static void write_outputs(const SweptCall *call, const CallOutputs *outputs) {
    Sweep *sweep = call->sweep;
    GlobalSet unknown = {0};
    GLOBAL_SET_EACH (number, &call->summary->writes) {
        const CallOutput *output = &outputs->globals[number];
        if (output->value && !output->is_untouched)
            sweep_set_contents(sweep, number,
                               output_node(sweep, output->value->type, output->value, call->doubt));
        else if (!output->is_untouched)
            global_set_add(&unknown, number);
    }
    sweep_forget_globals(sweep, &unknown);
    for (uint32_t i = 0; i < call->count; i++)
        write_argument(call, i,
                       i < MAX_SUMMARY_PARAMETERS ? outputs->arguments[i] : (CallOutput){0});
}

NodeRef sweep_call(Sweep *sweep, InstRef inst, const Type *type) {
    SweptCall call = {.sweep = sweep,
                      .inst = inst,
                      .summary = summaries_of_call(&sweep->context->summaries, inst)};
    call.doubt = (Doubt){call.summary->uses_undef, call.summary->reads_unset ? ASSUMES_DEFINED : 0};
    read_inputs(&call);
    bool has_result = type && type->kind != TYPE_VOID;
    U32Array inputs = {0};
    bool is_numbered = has_result && type->kind != TYPE_POINTER && list_inputs(&call, &inputs);
    const uint32_t callee = ir_arg_id(sweep->ir, inst, 0);
    Expression expression = {NODE_CALL, 0, type, inputs.items, &callee, inputs.count, 1};
    NodeRef result = is_numbered ? node_find(&sweep->graph, &expression) : 0;

    CallOutputs outputs = {0};
    if (summary_is_worth_folding(call.summary, call.knows_an_input) && (!result || call.writes))
        sweep_fold_call(sweep, &outputs);
    if (is_numbered && !result) {
        bool fits = outputs.result && outputs.result->type == type;
        result = node_intern(&sweep->graph, &expression, 0, fits ? outputs.result : NULL);
        node_loosen_identity(&sweep->graph, result, call.summary->identity);
    } else if (has_result && !result) {
        result = output_node(sweep, type, outputs.result, call.doubt);
    }
    write_outputs(&call, &outputs);
    array_free(&inputs);
    return node_at(&sweep->graph, result)->number;
}

const CallRecord *sweep_call_record(const Sweep *sweep, InstRef call) {
    RecordRef record = sweep_record_of(sweep, call);
    uint32_t low = 0, high = sweep->calls.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sweep->calls.items[middle].record < record)
            low = middle + 1;
        else
            high = middle;
    }
    return low < sweep->calls.count && sweep->calls.items[low].record == record
               ? &sweep->calls.items[low]
               : NULL;
}
