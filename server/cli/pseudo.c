#include "analysis/print/pseudo/pseudo.h"

#include "server/cli/input.h"

static const Option options[] = {
    {"--function", "%ID", "Only this function"},
    {0},
};

static Status run_on(const Invocation *invocation, Input *input) {
    InstRef function;
    if (input_function(invocation, input, &function) != STATUS_OK)
        return STATUS_UNUSABLE;
    Pseudo pseudo = pseudo_of(input->ir, function);
    output_write(builder_view(&pseudo.text));
    pseudo_free(&pseudo);
    return STATUS_OK;
}

const Command pseudo_command = {
    .name = "pseudo",
    .summary = "Print the module as pseudo-code, in the manner of GLSL",
    .options = options,
    .ignores_settings = true,
    .run_on = run_on,
};
