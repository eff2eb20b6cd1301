#include "server/cli/assemble.h"
#include "server/core/tools/binary.h"

/* Assembly goes through the assembler first, and so comes out with the ids of its binary. */
static Status disassemble(const Invocation *invocation, Input *input) {
    const char *path = command_option(invocation, "-o");
    Builder text = {0};
    Str binary = {0};
    Status status = input->is_binary ? STATUS_OK : assemble_input(invocation, input, &binary);
    if (input->is_binary) {
        text_append_edited(input->text, (TextEdits){0}, &text);
    } else if (status == STATUS_OK) {
        Disassembly made = binary_disassemble(invocation->arena, binary);
        text = made.text;
        if (made.fault.length)
            status = output_error(STATUS_FAILED, "%s: %.*s", input->name, STR_ARG(made.fault));
    }
    if (status == STATUS_OK)
        status = output_save(path ? path : "-", builder_view(&text));
    builder_free(&text);
    return status;
}

const Command disassemble_command = {
    .name = "disassemble",
    .summary = "Turn a binary module into assembly",
    .options =
        (const Option[]){{"-o", "OUT", "The file to write; standard output by default"}, {0}},
    .refuses_unread_text = true,
    .skips_parsing_binaries = true,
    .ignores_settings = true,
    .run = assemble_protect_input,
    .run_on = disassemble,
};
