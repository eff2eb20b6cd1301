#include "server/cli/assemble.h"
#include "server/core/tools.h"

/* Assembly goes through the assembler first, and so comes out with the ids of its binary. */
static Status disassemble(const Invocation *invocation, Input *input) {
    const char *path = command_option(invocation, "-o");
    Builder own = {0};
    ToolsOutput text = {.ok = true};
    if (input->is_binary) {
        text_append(input->ir->text, (Span){0, text_length(input->ir->text)}, &own);
        text.bytes = builder_view(&own);
    } else {
        Str binary = {0};
        Status status = assemble_input(invocation, input, &binary);
        if (status != STATUS_OK)
            return status;
        text = tools_disassemble(invocation->arena, binary);
    }
    Status status = text.ok
                        ? output_save(path ? path : "-", text.bytes)
                        : output_error(STATUS_FAILED, "%s: %.*s", input->name, STR_ARG(text.bytes));
    builder_free(&own);
    return status;
}

const Command disassemble_command = {
    .name = "disassemble",
    .summary = "Turn a binary module into assembly",
    .options =
        (const Option[]){{"-o", "OUT", "The file to write; standard output by default"}, {0}},
    .refuses_unread_text = true,
    .run = assemble_protect_input,
    .run_on = disassemble,
};
