/* Lends a trial what the sweep knows, and keeps trials within a budget. */
#include "analysis/flow/sweep/path.h"
#include "analysis/flow/sweep/sweep.h"

/* A function may spend SweepContext.spare_steps, and more for each instruction swept so far. What
 * is spent is rewound with the rest, so the facts do not depend on the edits that led to them. */
enum { MAX_STEPS_OF_ONE_TRIAL = 50000, STEPS_PER_INSTRUCTION = 16 };

static const Address *address_of(const Sweep *sweep, Trial *trial, Locals locals, NodeRef pointer) {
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

TrialValue sweep_lend(const Sweep *sweep, Trial *trial, Locals locals, NodeRef node) {
    if (type_is(node_at(&sweep->graph, node)->type, TYPE_POINTER))
        return (TrialValue){.address = address_of(sweep, trial, locals, node)};
    trial->has_failed |= !node_at(&sweep->graph, node)->type;
    return (TrialValue){.value = node_at(&sweep->graph, node)->value};
}

static uint64_t steps_left(const Sweep *sweep) {
    uint64_t allowed =
        sweep->context->spare_steps + (uint64_t)sweep->records.count * STEPS_PER_INSTRUCTION;
    return allowed > sweep->steps_spent ? allowed - sweep->steps_spent : 0;
}

static void narrow_leeway(Sweep *sweep, uint64_t leeway) {
    if (leeway < sweep->steps_leeway)
        sweep->steps_leeway = (uint32_t)leeway;
}

bool sweep_affords(Sweep *sweep, Wide steps) {
    if (steps > MAX_STEPS_OF_ONE_TRIAL)
        return false;
    Wide spare = (Wide)steps_left(sweep) - steps;
    narrow_leeway(sweep, (uint64_t)(spare < 0 ? -spare - 1 : spare));
    return spare >= 0;
}

Trial sweep_start_trial(const Sweep *sweep, Surroundings around, bool may_assume) {
    uint64_t left = steps_left(sweep);
    around.function = sweep->function;
    around.parameter_end = sweep->parameter_end;
    return (Trial){.summaries = &sweep->context->summaries,
                   .around = around,
                   .limit = left < MAX_STEPS_OF_ONE_TRIAL ? (uint32_t)left : MAX_STEPS_OF_ONE_TRIAL,
                   .may_assume = may_assume};
}

void sweep_end_trial(Sweep *sweep, Trial *trial) {
    sweep->steps_spent += trial->steps < trial->limit ? trial->steps : trial->limit;
    narrow_leeway(sweep, steps_left(sweep));
    sweep->context->summaries.work += trial->steps;
    ARRAY_EACH (callee, trial->entered)
        map_put(&sweep->links.entered, *callee, true);
    trial_free(trial);
}
