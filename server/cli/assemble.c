#include "server/cli/assemble.h"

#include "analysis/check/checker.h"
#include "analysis/ir/encode.h"
#include "server/core/tools/assembly.h"
#include "server/host/file.h"

static Status report(const Input *input, uint32_t offset, Str message) {
    return output_error(STATUS_FAILED, "%s:%u: %.*s", input->name, input_line(input, offset),
                        STR_ARG(message));
}

/* An invalid module assembles, since people need those for tests. Text that the assembler would
 * silently drop does not. */
static Status report_lost_text(const Invocation *invocation, const Input *input) {
    Diagnostic first = checker_unread_text(invocation->arena, input->module);
    bool is_lost = first.code == CHECK_NUL_BYTE || first.code == CHECK_EMPTY_FILE ||
                   first.code == CHECK_LONE_CARRIAGE_RETURN;
    return first.message.length && is_lost ? report(input, first.span.start, first.message)
                                           : STATUS_OK;
}

/* Our own words for the same mistake, where we have them, are the clearer. */
static Status report_rejection(const Input *input, Checker *checker, ToolsOutput output) {
    Status status = STATUS_OK;
    Diagnostics diagnostics = checker_diagnostics(checker);
    ARRAY_EACH (diagnostic, diagnostics)
        if (diagnostic->code == CHECK_COLOUR_CODES || diagnostic->code == CHECK_NOT_ASSEMBLY ||
            (diagnostic_kind(diagnostic->code)->severity == SEVERITY_ERROR &&
             ir_inst(input->ir, diagnostic->inst)->flags & INST_HAS_ERROR))
            status = report(input, diagnostic->span.start, diagnostic->message);
    return status == STATUS_OK ? report(input, output.offset, output.bytes) : status;
}

Status assemble_input(const Invocation *invocation, Input *input, Str *binary) {
    Status status = input->is_whole ? report_lost_text(invocation, input) : STATUS_FAILED;
    if (status != STATUS_OK)
        return status;
    Checker *checker = checker_new(input->module, input_check_options(input));
    IdRef unusable = encode_find_unusable(input->ir);
    ToolsOutput output =
        assembly_run(invocation->arena, input->ir,
                     (AssemblyOptions){.version = checker_target(checker).version,
                                       .keeps_numbers = !unusable,
                                       .is_in_doubt = checker_has_errors(checker)});
    *binary = output.bytes;
    if (!output.ok)
        status = report_rejection(input, checker, output);
    else if (unusable)
        output_error(STATUS_OK, "%s: ids are numbered afresh, since %.*s cannot keep its number",
                     input->name, STR_ARG(ir_id_name(input->ir, unusable)));
    checker_free(checker);
    return status;
}

Status assemble_protect_input(const Invocation *invocation) {
    const char *from = invocation->files.items[0], *to = command_option(invocation, "-o");
    if (!to || !strcmp(to, "-") || !file_is_same(strcmp(from, "-") != 0 ? from : NULL, to))
        return STATUS_OK;
    return command_misuse(invocation, "-o %s would overwrite the input", to);
}

static Status require_output(const Invocation *invocation) {
    if (command_option(invocation, "-o"))
        return assemble_protect_input(invocation);
    return command_misuse(invocation, "assemble needs -o OUT, or -o - for standard output");
}

static Status assemble(const Invocation *invocation, Input *input) {
    Str binary = {0};
    Status status = assemble_input(invocation, input, &binary);
    return status == STATUS_OK ? output_save(command_option(invocation, "-o"), binary) : status;
}

const Command assemble_command = {
    .name = "assemble",
    .summary = "Turn assembly into a binary module",
    .options = (const Option[]){{"-o", "OUT", "The file to write, or - for standard output"}, {0}},
    .refuses_unread_text = true,
    .run = require_output,
    .run_on = assemble,
};
