#include "server/cli/assemble.h"

#include "analysis/check/checker.h"
#include "analysis/syntax/lexer.h"
#include "server/core/tools.h"
#include "server/host/file.h"

/* The default limit of the validator, and of many drivers. */
enum { ID_BOUND_LIMIT = 0x3FFFFF };

/* A name that the assembler would take for a number that is no valid id, or is another's too, as
 * %010 is %8. 0 if there is none. */
static IdRef unusable_number(const Ir *ir) {
    for (IdRef id = 1; id < ir->ids.count; id++) {
        if (!ir_is_mentioned(ir, id))
            continue;
        Str name = ir_id_name(ir, id);
        uint64_t number = 0;
        if (lexer_id_number(name, &number) && (name.data[1] == '0' || number >= ID_BOUND_LIMIT))
            return id;
    }
    return 0;
}

static Status report(const Input *input, uint32_t offset, Str message) {
    return output_error(STATUS_FAILED, "%s:%u: %.*s", input->name, input_line(input, offset),
                        STR_ARG(message));
}

/* An invalid module assembles, since people need those for tests. Text that the assembler would
 * silently drop does not. */
static Status report_lost_text(const Input *input, Diagnostics diagnostics) {
    ARRAY_EACH (diagnostic, diagnostics)
        if (diagnostic->code == CHECK_NUL_BYTE || diagnostic->code == CHECK_EMPTY_FILE ||
            diagnostic->code == CHECK_LONE_CARRIAGE_RETURN)
            return report(input, diagnostic->span.start, diagnostic->message);
    return STATUS_OK;
}

/* Our own words for the same mistake, where we have them, are the clearer. */
static Status report_rejection(const Input *input, Diagnostics diagnostics, ToolsOutput output) {
    Status status = STATUS_OK;
    ARRAY_EACH (diagnostic, diagnostics)
        if (diagnostic_kind(diagnostic->code)->severity == SEVERITY_ERROR &&
            ir_inst(input->ir, diagnostic->inst)->flags & INST_HAS_ERROR)
            status = report(input, diagnostic->span.start, diagnostic->message);
    return status == STATUS_OK ? report(input, output.offset, output.bytes) : status;
}

Status assemble_input(const Invocation *invocation, Input *input, Str *binary) {
    if (!input->is_whole)
        return STATUS_FAILED;
    Checker *checker = checker_new(input->module, input_check_options(invocation, input));
    checker_find_errors(checker);
    Target target = checker_target(checker);
    Diagnostics diagnostics = checker_diagnostics(checker);
    Status status = report_lost_text(input, diagnostics);
    if (status == STATUS_OK) {
        IdRef unusable = unusable_number(input->ir);
        Builder text = {0};
        text_append(input->ir->text, (Span){0, text_length(input->ir->text)}, &text);
        ToolsOutput output =
            tools_assemble(invocation->arena, builder_view(&text), target.version, !unusable);
        builder_free(&text);
        *binary = output.bytes;
        if (!output.ok)
            status = report_rejection(input, diagnostics, output);
        else if (unusable)
            output_error(STATUS_OK,
                         "%s: ids are numbered afresh, since %.*s cannot keep its number",
                         input->name, STR_ARG(ir_id_name(input->ir, unusable)));
    }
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
