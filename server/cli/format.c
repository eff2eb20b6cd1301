#include "analysis/ide/editing/format.h"
#include "server/cli/regions.h"

static const Option options[] = {
    {"--check", NULL, "Change nothing; fail if a file is not formatted"},
    {"--write", NULL, "Replace each file that is not formatted"},
    {0},
};

static Status check_usage(const Invocation *invocation) {
    if (command_option(invocation, "--check") && command_option(invocation, "--write"))
        return command_misuse(invocation, "--check and --write exclude each other");
    return STATUS_OK;
}

static Status save(const Input *input, TextEdits edits) {
    if (input->is_binary)
        return output_error(STATUS_UNUSABLE, "%s is a binary module; --write is for assembly",
                            input->name);
    if (!edits.count && strcmp(input->path, "-") != 0)
        return STATUS_OK;
    return input_save_edited(input, edits, input->path);
}

static Status report_broken(const Input *input) {
    const Ir *ir = input->ir;
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst))
        if (ir_inst(ir, inst)->flags & INST_HAS_ERROR)
            return output_error(STATUS_FAILED,
                                "%s:%u: syntax error; such lines are left as they are", input->name,
                                input_line(input, ir_span(ir, inst).start));
    return STATUS_OK;
}

static TextEdits format_module(Arena *arena, const Input *input) {
    return format_edits(arena, input->ir, (Span){0, text_length(input->ir->text)});
}

static Status run_on(const Invocation *invocation, Input *input) {
    TextEdits edits = regions_edit_each(invocation->arena, input, format_module);
    Status status = STATUS_OK;
    if (command_option(invocation, "--write"))
        status = save(input, edits);
    else if (!command_option(invocation, "--check"))
        status = input_save_edited(input, edits, "-");
    else if (edits.count)
        status = output_error(STATUS_FAILED, "%s:%u: not formatted", input->name,
                              input_line(input, edits.items[0].span.start));
    /* A test may be broken on purpose. */
    Status syntax = input->host ? STATUS_OK : report_broken(input);
    return status != STATUS_OK ? status : syntax;
}

const Command format_command = {
    .name = "format",
    .summary = "Lay out assembly as spirv-dis does, in files or in folders of them",
    .options = options,
    .files = FILES_MANY,
    .takes_hosts = true,
    .run = check_usage,
    .ignores_settings = true,
    .run_on = run_on,
};
