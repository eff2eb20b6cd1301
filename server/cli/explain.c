#include "analysis/ide/hints/explain.h"
#include "server/cli/regions.h"

static Status explain(const Invocation *invocation, Input *input) {
    if (input->host)
        return input_save_edited(input, regions_edit_each(invocation->arena, input, explain_edits),
                                 "-");
    explain_write(input->module, output_write);
    return STATUS_OK;
}

const Command explain_command = {
    .name = "explain",
    .summary = "Print the file with its hints as comments",
    .takes_hosts = true,
    .run_on = explain,
};
