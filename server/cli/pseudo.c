#include "analysis/print/pseudo/pseudo.h"

#include "analysis/ir/calls.h"
#include "server/cli/input.h"

static const Option options[] = {
    {"--function", "%ID", "Only this function"},
    {0},
};

static Status run_on(const Invocation *invocation, Input *input) {
    const char *id = command_id(invocation, "--function");
    InstRef function = id ? calls_function_named(input->ir, ir_find_id(input->ir, str_of(id))) : 0;
    if (id && !function)
        return output_error(STATUS_UNUSABLE, "%s has no function %s", input->name, id);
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
