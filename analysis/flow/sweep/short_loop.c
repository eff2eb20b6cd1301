/* Runs a small loop as a trial, for what it leaves behind and the exit that it takes. Scalar
 * evolution knows counters for less, so a loop is run only while it has more than those to give. */
#include "analysis/flow/scev/trip.h"
#include "analysis/flow/sweep/sweep.h"

/* A variable that is unset before the loop is mostly a temporary of its body, and worth little,
 * unless it is an array that the loop fills. */
enum { MAX_STEPS_FOR_UNSET = 1024 };

typedef struct ShortLoop {
    Sweep *sweep;
    LoopRef loop;
    bool is_counted;              /* its one exit tests a counter */
    ARRAY(const Carried *) goals; /* what it carries that is worth knowing */
} ShortLoop;

static bool is_counter(const Graph *graph, NodeRef ref) {
    if (node_at(graph, ref)->code != NODE_CARRIED || !type_is_scalar(node_at(graph, ref)->type))
        return false;
    NodeRef next = node_literals(graph, ref)[0];
    const Node *step = node_at(graph, next);
    bool adds = step->code == SpvOpIAdd || step->code == SpvOpISub || step->code == SpvOpFAdd ||
                step->code == SpvOpFSub;
    return adds && step->arg_count == 2 && node_args(graph, next)[0] == ref &&
           node_at(graph, node_args(graph, next)[1])->code == NODE_CONSTANT;
}

static bool tests_a_counter(const Sweep *sweep, const Loop *loop) {
    const Graph *graph = &sweep->graph;
    if (loop->left_from_inside || sweep->cfg->blocks[loop->first_exiting].next_exiting)
        return false;
    NodeRef test =
        claim_plain(graph, (Claim){sweep->blocks[loop->first_exiting].choice, true}).node;
    if (!opcode_has(node_at(graph, test)->code, OP_COMPARES) ||
        node_at(graph, test)->arg_count != 2)
        return false;
    const NodeRef *sides = node_args(graph, test);
    for (unsigned i = 0; i < 2; i++)
        if (node_at(graph, sides[1 - i])->origin < loop->header &&
            is_counter(graph, claim_subject(graph, sides[i])))
            return true;
    return false;
}

/* Whether it may be unset before the loop, wholly or in part. */
static bool starts_unset(const Graph *graph, const Carried *carried) {
    NodeRef entry = node_args(graph, carried->node)[0];
    return node_at(graph, entry)->is_arbitrary ||
           node_identity_assumes(graph, entry) & ASSUMES_DEFINED;
}

static void find_goals(ShortLoop *run) {
    Sweep *sweep = run->sweep;
    const Graph *graph = &sweep->graph;
    const LoopState *state = &sweep->loops[run->loop];
    for (uint32_t i = 0; i < state->carried_count; i++) {
        const Carried *carried = &sweep->carried.items[state->first_carried + i];
        const Value *value = node_at(graph, carried->node)->value;
        if (!carried->owns_node || (value && value->complete) || is_counter(graph, carried->node))
            continue;
        NodeRef entry = sweep_after_loop(sweep, node_args(graph, carried->node)[0]);
        if (node_at(graph, entry)->value || starts_unset(graph, carried))
            array_push(&run->goals, carried);
    }
}

static TrialValue operand(void *data, Trial *trial, IdRef id) {
    const ShortLoop *run = data;
    return sweep_lend(run->sweep, trial, run->sweep->loops[run->loop].entry,
                      sweep_plain_operand(run->sweep, id));
}

static const Value *contents(void *data, uint32_t variable) {
    const ShortLoop *run = data;
    Sweep *sweep = run->sweep;
    NodeRef held = locals_get(&sweep->store, sweep->loops[run->loop].entry, variable);
    /* The counter of an earlier loop gets its last value only when it is asked for. */
    held = sweep_after_loop(sweep, held);
    return node_at(&sweep->graph, held)->value;
}

static bool is_worth_going_on(void *data, Trial *trial) {
    const ShortLoop *run = data;
    const Sweep *sweep = run->sweep;
    if (!run->is_counted)
        return true;
    ARRAY_EACH (goal, run->goals) {
        const Carried *carried = *goal;
        const Value *value = carried->phi ? trial_result(trial, carried->phi)
                                          : trial_contents(trial, carried->variable);
        bool is_temporary = starts_unset(&sweep->graph, carried) &&
                            !type_is_array(node_at(&sweep->graph, carried->node)->type);
        if (value && (!is_temporary || trial->steps < MAX_STEPS_FOR_UNSET))
            return true;
    }
    return false;
}

/* By its count, where scalar evolution has one. */
static bool is_too_long(Sweep *sweep, LoopRef loop) {
    ScevSource source = sweep_view(sweep, sweep->block);
    Scev scev;
    scev_start(&scev, &source, true);
    Wide iterations = trip_analyse(&scev, loop)->backedges.earliest;
    scev_free(&scev);
    const Loop *blocks = &sweep->cfg->loops[loop];
    return !sweep_affords(sweep, iterations * (blocks->last - blocks->header + 1));
}

/* The node as the code after the loop sees it. While a second trial may follow, only a whole value
 * is taken. */
static NodeRef settle(const ShortLoop *run, const Trial *trial, NodeRef node, const Value *value) {
    Sweep *sweep = run->sweep;
    const Node *given = node_at(&sweep->graph, node);
    if (!value || value->type != given->type || (given->value && given->value->complete) ||
        (!value->complete && (given->value || trial->withheld)))
        return node;
    return sweep_note_final(sweep, node, run->loop, trial_keep(&sweep->graph.arena, trial, value));
}

static void take_results(const ShortLoop *run, Trial *trial, Edge exit) {
    Sweep *sweep = run->sweep;
    LoopState *state = &sweep->loops[run->loop];
    if (!state->exit.source) {
        state->exit = exit;
        state->exit_assumes = trial_marks(trial, 0);
    }
    /* What dominates the exit has run in the last iteration. */
    for (RecordRef at = sweep->checkpoints.items[state->checkpoint].records;
         at < sweep->records.count; at++) {
        const Record *record = &sweep->records.items[at];
        NodeRef number = node_at(&sweep->graph, record->node)->number;
        if (node_at(&sweep->graph, number)->origin >= sweep->cfg->loops[run->loop].header &&
            dom_dominates(sweep->cfg->dominators, record->block, exit.source))
            settle(run, trial, number, trial_result(trial, record->inst));
    }
    Locals *locals = &sweep->ends[exit.source].locals;
    sweep->store.frozen = sweep->store.forks.count;
    for (uint32_t i = 0; i < state->carried_count; i++) {
        const Carried *carried = &sweep->carried.items[state->first_carried + i];
        NodeRef held = carried->phi ? 0 : locals_get(&sweep->store, *locals, carried->variable);
        held = sweep_typed(sweep, carried->variable, held);
        if (held)
            *locals =
                locals_set(&sweep->store, *locals, carried->variable,
                           settle(run, trial, held, trial_contents(trial, carried->variable)));
    }
}

void sweep_run_short_loop(Sweep *sweep, LoopRef ref) {
    const Cfg *cfg = sweep->cfg;
    const Loop *loop = &cfg->loops[ref];
    const LoopState *state = &sweep->loops[ref];
    if (!state->is_small || !state->carried_count ||
        deadness_is_sure(sweep->blocks[loop->header].deadness) ||
        sweep_forward_edges(sweep, loop->header).count != 1 ||
        (!loop->first_exiting && !loop->left_from_inside))
        return;
    ShortLoop run = {.sweep = sweep, .loop = ref, .is_counted = tests_a_counter(sweep, loop)};
    find_goals(&run);
    bool is_open = (!run.is_counted || run.goals.count) && !is_too_long(sweep, ref);
    Surroundings around = {.data = &run,
                           .operand = operand,
                           .contents = contents,
                           .is_worth_going_on = is_worth_going_on};
    for (bool may_assume = false; is_open; may_assume = true) {
        Trial trial = sweep_start_trial(sweep, around, may_assume);
        Edge exit = trial_loop(&trial, cfg, cfg->blocks[loop->header].predecessors.items[0], ref);
        if (exit.source)
            take_results(&run, &trial, exit);
        is_open = trial.withheld;
        sweep_end_trial(sweep, &trial);
    }
    array_free(&run.goals);
}
