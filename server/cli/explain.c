#include "analysis/ide/hints/explain.h"
#include "analysis/ide/navigation/instruction.h"
#include "server/cli/regions.h"

static const Option options[] = {
    {"--at", "N", "Only the lines around instruction N, from 0, or around byte 0xN"},
    {0},
};

static ExplainOptions options_of(const Input *input) {
    return (ExplainOptions){input->settings.hints, input->settings.lenses};
}

static TextEdits edits_of(Arena *arena, const Input *input) {
    return explain_edits(arena, input->module, options_of(input));
}

static Status explain(const Invocation *invocation, Input *input) {
    const char *at = command_option(invocation, "--at");
    if (at && input->host && !input->chosen)
        return command_misuse(invocation, "--at needs --line, to say which module it counts in");
    FoundInstruction found =
        at ? instruction_find(invocation->arena, input->ir, str_of(at)) : (FoundInstruction){0};
    if (at && !found.inst)
        return output_error(STATUS_UNUSABLE, "%s: --at %s: %.*s", input->name, at,
                            STR_ARG(found.problem));
    if (input->host && !at)
        return input_save_edited(input, regions_edit_each(invocation->arena, input, edits_of), "-");
    explain_write(input->module, options_of(input), found.inst, output_write);
    return STATUS_OK;
}

const Command explain_command = {
    .name = "explain",
    .summary = "Print the file with its hints as comments",
    .options = options,
    .takes_hosts = true,
    .run_on = explain,
};
