/* Lends a trial what the sweep knows, and keeps trials within a budget. */
#include "analysis/flow/sweep/path.h"
#include "analysis/flow/sweep/sweep.h"

/* A function may spend SweepContext.spare_steps, and more for each instruction swept so far. What
 * is spent is rewound with the rest, so the facts do not depend on the edits that led to them. */
enum { MAX_STEPS_OF_ONE_TRIAL = 50000, STEPS_PER_INSTRUCTION = 16 };

static const Address *address_of(Sweep *sweep, Trial *trial, Locals locals, NodeRef pointer) {
    const Graph *graph = &sweep->graph;
    NodeRef root = memory_path_root(graph, pointer);
    IdRef name = sweep_name_of(sweep, root);
    if (!name)
        return NULL;
    uint32_t variable = sweep_variable_of(sweep, root);
    /* A global stays followed in a trial, whose callees name it themselves. */
    if (node_at(graph, root)->code == NODE_LOCAL && !locals_get(&sweep->store, locals, variable))
        variable = NO_VARIABLE;
    const Address *address = trial_address(trial, name, variable);
    for (uint32_t i = 1; root != pointer && i < node_at(graph, pointer)->arg_count; i++)
        address = trial_index(trial, address, node_at(graph, node_args(graph, pointer)[i])->value);
    return address;
}

static TrialValue operand(void *data, Trial *trial, IdRef id) {
    const TrialSite *site = data;
    Sweep *sweep = site->sweep;
    NodeRef node = site->loop ? sweep_plain_operand(sweep, id) : sweep_operand(sweep, id);
    if (type_is(node_at(&sweep->graph, node)->type, TYPE_POINTER))
        return (TrialValue){.address = address_of(sweep, trial, site->locals, node)};
    trial->has_failed |= !node_at(&sweep->graph, node)->type && type_of(sweep->ir, id);
    return (TrialValue){.value = node_at(&sweep->graph, node)->value};
}

static const Value *contents(void *data, uint32_t variable) {
    const TrialSite *site = data;
    Sweep *sweep = site->sweep;
    NodeRef held = locals_get(&sweep->store, site->locals, variable);
    /* The counter of an earlier loop gets its last value only when it is asked for. */
    return node_at(&sweep->graph, sweep_after_loop(sweep, held))->value;
}

uint32_t sweep_trial_limit(const Sweep *sweep) {
    uint64_t allowed =
        sweep->context->spare_steps + (uint64_t)sweep->records.count * STEPS_PER_INSTRUCTION;
    uint64_t left = allowed > sweep->steps_spent ? allowed - sweep->steps_spent : 0;
    return left < MAX_STEPS_OF_ONE_TRIAL ? (uint32_t)left : MAX_STEPS_OF_ONE_TRIAL;
}

Trial sweep_start_trial(TrialSite *site, bool may_assume) {
    Sweep *sweep = site->sweep;
    return (Trial){.summaries = &sweep->context->summaries,
                   .around = {.function = sweep->function,
                              .parameter_end = sweep->parameter_end,
                              .data = site,
                              .operand = operand,
                              .contents = contents},
                   .limit = sweep_trial_limit(sweep),
                   .may_assume = may_assume};
}

void sweep_end_trial(Sweep *sweep, Trial *trial) {
    sweep->steps_spent += trial->steps < trial->limit ? trial->steps : trial->limit;
    sweep->context->summaries.work += trial->steps;
    ARRAY_EACH (callee, trial->entered)
        map_put(&sweep->links.entered, *callee, true);
    trial_free(trial);
}
