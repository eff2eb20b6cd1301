#include "server/cli/input.h"
#include "server/core/facts_json.h"

static Status print_facts(const Invocation *invocation, Input *input) {
    (void)invocation;
    Writer out = {0};
    facts_json_write(&out, input->module, output_write);
    output_write(STR("\n"));
    builder_free(&out.bytes);
    return STATUS_OK;
}

const Command facts_command = {
    .name = "facts",
    .summary = "Print the analysis as JSON",
    .run_on = print_facts,
};
