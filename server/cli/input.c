#include "server/cli/input.h"

#include "analysis/base/str.h"
#include "analysis/check/checker.h"
#include "server/cli/regions.h"
#include "server/core/tools.h"
#include "server/host/file.h"

static void fail(Input *input, Status status, Str problem) {
    input->status = status;
    input->problem = problem;
}

static void open_text(Input *input, Text *text) {
    HostLanguage language =
        input->is_binary ? HOST_NONE : host_language_of_path(str_of(input->path));
    if (language) {
        input->host = host_open(text, language);
        return;
    }
    input->module = module_open(text, NULL);
    input->ir = module_ir(input->module);
}

static void open_binary(Input *input, Arena *arena, Str binary) {
    Arena scratch = {0};
    ToolsOutput text = tools_disassemble(&scratch, binary);
    if (!text.ok)
        fail(input, STATUS_FAILED, str_copy(arena, text.bytes));
    else if (text.bytes.length > TEXT_MAX_BYTES)
        fail(input, STATUS_UNUSABLE, STR("its assembly is over the limit of 512 MiB"));
    else
        open_text(input, text_copy(text.bytes));
    arena_free(&scratch);
}

/* May take the bytes, and leave them empty. */
static void parse(Input *input, Arena *arena, Builder *bytes) {
    Str view = {bytes->data, bytes->length};
    input->is_binary = tools_is_binary(view);
    const char *problem = input->is_binary ? NULL : checker_encoding_problem(view);
    if (input->is_binary) {
        open_binary(input, arena, view);
    } else if (problem) {
        fail(input, STATUS_FAILED, str_of(problem));
    } else {
        open_text(input, text_adopt(bytes->data, (Span){0, (uint32_t)bytes->length}));
        *bytes = (Builder){0};
    }
}

/* command_run has seen that the text has a '='. */
static void assume(Input *input, Arena *arena, const char *text) {
    Str id = {text, strcspn(text, "=")};
    AssumeStatus status = module_assume(input->module, id, str_of(text + id.length + 1));
    if (status != ASSUME_OK)
        fail(input, STATUS_UNUSABLE,
             str_format(arena, "--assume %s: %s", text,
                        status == ASSUME_UNKNOWN_ID ? "the file defines no such id"
                                                    : "the value does not fit the id's type"));
}

Input input_load(const Invocation *invocation, const char *path) {
    bool is_stdin = !strcmp(path, "-");
    Input input = {.path = path, .name = is_stdin ? "<stdin>" : path};
    Builder bytes = {0};
    const char *failure = file_read(is_stdin ? NULL : path, &bytes);
    if (failure)
        fail(&input, STATUS_UNUSABLE, str_format(invocation->arena, "cannot be read: %s", failure));
    else
        parse(&input, invocation->arena, &bytes);
    builder_free(&bytes);
    Str problem = input.host ? regions_choose(invocation, &input) : (Str){0};
    if (problem.length)
        fail(&input, STATUS_UNUSABLE, problem);
    else if (input.module && !input.host && command_option(invocation, "--line"))
        fail(&input, STATUS_UNUSABLE, STR("--line is for assembly inside a file of another kind"));
    ARRAY_EACH (given, invocation->options)
        if (input.status == STATUS_OK && !strcmp(given->option->name, "--assume"))
            assume(&input, invocation->arena, given->value);
    return input;
}

const Text *input_text(const Input *input) {
    return input->ir ? input->ir->text : host_text(input->host);
}

uint32_t input_line(const Input *input, uint32_t offset) {
    return text_line_number(input_text(input), offset);
}

void input_close(Input *input) {
    if (input->host)
        host_close(input->host);
    else if (input->module)
        module_close(input->module);
    input->host = NULL;
    input->module = NULL;
    input->ir = NULL;
}

void input_warn_of_unread_text(const Invocation *invocation, const Input *input) {
    if (!input->module)
        return;
    Diagnostic first = checker_unread_text(invocation->arena, input->module);
    if (first.message.length)
        output_error(STATUS_OK, "%s:%u: warning: %.*s", input->name,
                     input_line(input, first.span.start), STR_ARG(first.message));
}

Status input_save_edited(const Input *input, TextEdits edits, const char *path) {
    Builder text = {0};
    text_append_edited(input_text(input), edits, &text);
    Status status = output_save(path, builder_view(&text));
    builder_free(&text);
    return status;
}
