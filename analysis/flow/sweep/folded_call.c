/* Runs a call as a trial. The trial reads nothing but what the call's record keeps, so that it can
 * be run again after an edit in the callee, to see whether the caller's facts still hold. */
#include "analysis/flow/sweep/path.h"
#include "analysis/flow/sweep/sweep.h"

/* Folding calls again must not delay typing. Past this, the caller is swept again as it is asked
 * about. */
enum { MAX_STEPS_REFOLDED = 8192 };

typedef struct FoldedCall {
    Sweep *sweep;
    const CallRecord *record;
    InstRef inst;
    const Summary *summary;
    Arena *arena; /* for the outputs */
} FoldedCall;

static FoldedCall folded_call(Sweep *sweep, const CallRecord *record, Arena *arena) {
    InstRef inst = sweep->records.items[record->record].inst;
    return (FoldedCall){sweep, record, inst, summary_of_call(&sweep->context->summaries, inst),
                        arena};
}

static NodeRef argument_of(const FoldedCall *call, uint32_t index) {
    return call->sweep->passed
        .items[call->record->first_passed + call->summary->parameter_count + index];
}

static TrialValue operand(void *data, Trial *trial, IdRef id) {
    const FoldedCall *call = data;
    for (uint32_t i = 0; i < call->summary->parameter_count; i++)
        if (ir_arg_id(call->sweep->ir, call->inst, i + 1) == id)
            return sweep_lend(call->sweep, trial, call->record->locals, argument_of(call, i));
    return (TrialValue){0};
}

static const Value *contents(void *data, uint32_t variable) {
    const FoldedCall *call = data;
    const Sweep *sweep = call->sweep;
    return node_at(&sweep->graph, locals_get(&sweep->store, call->record->locals, variable))->value;
}

static Trial start_trial(FoldedCall *call, bool may_assume) {
    Surroundings around = {.data = call, .operand = operand, .contents = contents};
    return sweep_start_trial(call->sweep, around, may_assume);
}

/* Outputs */

static void keep_better(const FoldedCall *call, const Trial *trial, const Value *found,
                        const Value **kept) {
    if (found && !(*kept && (*kept)->complete))
        *kept = trial_keep(call->arena, trial, found);
}

static void take_output(const FoldedCall *call, Trial *trial, uint32_t variable, Indices indices,
                        CallOutput *output) {
    output->is_untouched |= !trial->assumes && !trial_has_written(trial, variable);
    if (!output->is_untouched)
        keep_better(call, trial,
                    parts_extract(&trial->arena, trial_contents(trial, variable), indices),
                    &output->value);
}

/* Adds what the trial finds to the outputs. */
static void run(const FoldedCall *call, Trial *trial, CallOutputs *outputs) {
    const Sweep *sweep = call->sweep;
    if (!trial_call(trial, call->inst))
        return;
    keep_better(call, trial, trial_result(trial, call->inst), &outputs->result);
    for (uint32_t i = 0; i < call->summary->parameter_count; i++) {
        const Address *address =
            trial_operand(trial, ir_arg_id(sweep->ir, call->inst, i + 1)).address;
        bool is_whole = sweep->context->globals.has_addresses;
        if (address && address->variable != NO_VARIABLE && (is_whole || !address->may_stray) &&
            call->summary->parameters[i] & USAGE_WRITES)
            take_output(call, trial, address->variable, is_whole ? (Indices){0} : address->indices,
                        &outputs->arguments[i]);
    }
    GLOBAL_SET_EACH (number, &call->summary->writes)
        take_output(call, trial, number, (Indices){0}, &outputs->globals[number]);
}

static uint64_t stir_output(uint64_t digest, CallOutput output) {
    return parts_digest(map_stir(digest, output.is_untouched), output.value);
}

static uint64_t digest_of(const Summary *summary, const CallOutputs *outputs) {
    uint64_t digest = parts_digest(0, outputs->result);
    for (uint32_t i = 0; i < summary->parameter_count; i++)
        digest = stir_output(digest, outputs->arguments[i]);
    GLOBAL_SET_EACH (number, &summary->writes)
        digest = stir_output(digest, outputs->globals[number]);
    return digest;
}

/* The first time */

/* The counter of an earlier loop gets its last value only when it is asked for. */
static void settle_variable(Sweep *sweep, uint32_t variable) {
    NodeRef held = variable == NO_VARIABLE ? 0 : locals_get(&sweep->store, sweep->locals, variable);
    NodeRef last = held ? sweep_after_loop(sweep, held) : 0;
    if (last != held)
        sweep_set_contents(sweep, variable, last);
}

static void settle_variables(const FoldedCall *call) {
    Sweep *sweep = call->sweep;
    GlobalSet globals = call->summary->reads;
    global_set_add_all(&globals, &call->summary->writes);
    GLOBAL_SET_EACH (number, &globals)
        settle_variable(sweep, number);
    for (uint32_t i = 0; i < call->summary->parameter_count; i++)
        settle_variable(
            sweep, sweep_variable_of(sweep, memory_path_root(&sweep->graph, argument_of(call, i))));
}

/* First without assumptions, so that what needs none has no mark. */
void sweep_fold_call(Sweep *sweep, CallOutputs *outputs) {
    CallRecord *record = &sweep->calls.items[sweep->calls.count - 1];
    FoldedCall call = folded_call(sweep, record, &sweep->graph.arena);
    settle_variables(&call);
    record->locals = sweep->locals;
    sweep->store.frozen = sweep->store.forks.count;
    for (bool may_assume = false, is_open = true; is_open; may_assume = true) {
        Trial trial = start_trial(&call, may_assume);
        run(&call, &trial, outputs);
        is_open = trial.withheld;
        bool has_run_out = trial.steps > trial.limit || record->steps == STEPS_RAN_OUT;
        record->steps = has_run_out ? STEPS_RAN_OUT : record->steps + trial.steps;
        sweep_end_trial(sweep, &trial);
    }
    record->outcome = digest_of(call.summary, outputs);
}

/* Again */

/* The steps that the call takes now, if they are within the limit and its outcome is the same. */
static uint32_t refold(Sweep *sweep, const CallRecord *record, uint32_t limit) {
    Arena arena = {0};
    FoldedCall call = folded_call(sweep, record, &arena);
    CallOutputs outputs = {0};
    uint32_t steps = 0;
    for (bool may_assume = false, is_open = true; is_open && steps <= limit; may_assume = true) {
        Trial trial = start_trial(&call, may_assume);
        trial.limit = limit - steps;
        run(&call, &trial, &outputs);
        is_open = trial.withheld;
        steps += trial.steps;
        trial_free(&trial);
    }
    sweep->context->summaries.work += steps;
    bool is_same = steps <= limit && digest_of(call.summary, &outputs) == record->outcome;
    arena_free(&arena);
    return is_same ? steps : STEPS_RAN_OUT;
}

/* Makes it as if the call had taken `steps` all along. False if another trial might then have come
 * out otherwise. */
static bool recharge(Sweep *sweep, CallRecord *record, uint32_t steps) {
    uint32_t change = steps - record->steps;
    uint32_t distance = steps > record->steps ? change : -change;
    if (distance > sweep->steps_leeway)
        return false;
    sweep->steps_leeway -= distance;
    sweep->steps_spent += change;
    record->steps = steps;
    return true;
}

/* The guesses and the trial of a small loop rest on runs of its calls that have left no record. */
static bool is_in_small_loop(const Sweep *sweep, RecordRef record) {
    return sweep->loops[sweep->cfg->blocks[sweep->records.items[record].block].loop].is_small;
}

InstRef sweep_refold_calls(Sweep *sweep, const U32Array *calls) {
    uint32_t left = MAX_STEPS_REFOLDED, spent = sweep->steps_spent, next = 0;
    InstRef changed = 0;
    ARRAY_EACH (call, *calls) {
        RecordRef at = sweep->calls.items[*call].record;
        for (; next < sweep->checkpoints.count && sweep->checkpoints.items[next].records <= at;
             next++)
            sweep->checkpoints.items[next].steps_spent += sweep->steps_spent - spent;
        CallRecord *record = &sweep->calls.items[*call];
        bool may_hold = !is_in_small_loop(sweep, at) && record->steps <= left;
        uint32_t steps = !may_hold       ? STEPS_RAN_OUT
                         : record->steps ? refold(sweep, record, left)
                                         : 0;
        if (steps == STEPS_RAN_OUT || !recharge(sweep, record, steps)) {
            changed = sweep->records.items[at].inst;
            break;
        }
        left -= steps;
    }
    for (; spent != sweep->steps_spent && next < sweep->checkpoints.count; next++)
        sweep->checkpoints.items[next].steps_spent += sweep->steps_spent - spent;
    return changed;
}
