#include "analysis/ide/explain.h"
#include "server/cli/input.h"

static Status explain(const Invocation *invocation, Input *input) {
    input_print_edited(input, explain_edits(invocation->arena, input->module));
    return STATUS_OK;
}

const Command explain_command = {
    .name = "explain",
    .summary = "Print the file with its hints as comments",
    .run_on = explain,
};
