#include "analysis/ide/navigation/diagram.h"
#include "server/cli/input.h"

static const Option options[] = {
    /* In the order of DiagramKind. */
    {"--kind", "cfg|dom|postdom|calls", "Which graph to print (default: cfg)"},
    {"--function", "%ID", "Only this function; for calls, what it reaches"},
    {0},
};

static Status run_on(const Invocation *invocation, Input *input) {
    InstRef function;
    if (input_function(invocation, input, &function) != STATUS_OK)
        return STATUS_UNUSABLE;
    int kind = command_choice(invocation, "--kind");
    Builder dot = {0};
    diagram_write_dot(&dot, input->module, kind < 0 ? DIAGRAM_CFG : (DiagramKind)kind, function);
    output_write(builder_view(&dot));
    builder_free(&dot);
    return STATUS_OK;
}

const Command graph_command = {
    .name = "graph",
    .summary = "Print control flow, dominators or calls as Graphviz DOT",
    .options = options,
    .ignores_settings = true,
    .run_on = run_on,
};
