#include "analysis/ide/hints/explain.h"
#include "server/cli/input.h"

static Status explain(const Invocation *invocation, Input *input) {
    (void)invocation;
    explain_write(input->module, output_write);
    return STATUS_OK;
}

const Command explain_command = {
    .name = "explain",
    .summary = "Print the file with its hints as comments",
    .run_on = explain,
};
