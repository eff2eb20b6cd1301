#include "server/cli/input.h"

#include "analysis/check/checker.h"
#include "server/tools.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <uv.h>

static void fail(Input *input, Status status, Str problem) {
    input->status = status;
    input->problem = problem;
}

/* Returns why it failed, or null. */
static const char *read_all(FILE *file, Builder *bytes) {
    static const char too_large[] = "it is over the limit of 512 MiB";
    struct stat info;
    if (!file || fstat(fileno(file), &info))
        return uv_strerror(uv_translate_sys_error(errno));
    if (info.st_size > (off_t)TEXT_MAX_BYTES)
        return too_large;
    char chunk[64 << 10];
    while (!feof(file) && !ferror(file) && bytes->length <= TEXT_MAX_BYTES)
        builder_add(bytes, (Str){chunk, fread(chunk, 1, sizeof chunk, file)});
    if (ferror(file))
        return uv_strerror(uv_translate_sys_error(errno));
    return bytes->length > TEXT_MAX_BYTES ? too_large : NULL;
}

static void parse(Input *input, Arena *arena, Str bytes) {
    Arena scratch = {0};
    input->is_binary = tools_is_binary(bytes);
    ToolsOutput text = {.ok = true, .bytes = bytes};
    const char *problem = input->is_binary ? NULL : checker_encoding_problem(bytes);
    if (input->is_binary)
        text = tools_disassemble(&scratch, bytes);
    if (problem || !text.ok) {
        fail(input, STATUS_FAILED, str_copy(arena, problem ? str_of(problem) : text.bytes));
    } else if (text.bytes.length > TEXT_MAX_BYTES) {
        fail(input, STATUS_UNUSABLE, STR("its assembly is over the limit of 512 MiB"));
    } else {
        input->module = module_open(text.bytes);
        input->ir = module_ir(input->module);
    }
    arena_free(&scratch);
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
    FILE *file = is_stdin ? stdin : fopen(path, "rb");
    Builder bytes = {0};
    const char *failure = read_all(file, &bytes);
    if (file && !is_stdin)
        (void)fclose(file);
    if (failure)
        fail(&input, STATUS_UNUSABLE, str_format(invocation->arena, "cannot be read: %s", failure));
    else
        parse(&input, invocation->arena, builder_view(&bytes));
    builder_free(&bytes);
    ARRAY_EACH (given, invocation->options)
        if (input.status == STATUS_OK && !strcmp(given->option->name, "--assume"))
            assume(&input, invocation->arena, given->value);
    return input;
}

uint32_t input_line(const Input *input, uint32_t offset) {
    return text_line_of(input->ir->text, offset) + 1;
}

void input_close(Input *input) {
    if (input->module)
        module_close(input->module);
    input->module = NULL;
    input->ir = NULL;
}

void input_warn_of_unread_text(const Invocation *invocation, const Input *input) {
    Diagnostic first = checker_unread_text(invocation->arena, input->module);
    if (first.message.length)
        output_error(STATUS_OK, "%s:%u: warning: %.*s", input->name,
                     input_line(input, first.span.start), STR_ARG(first.message));
}

void input_print_edited(const Input *input, TextEdits edits) {
    enum { PIECE_BYTES = 64 << 10 };
    const Text *text = input->ir->text;
    Builder piece = {0};
    uint32_t done = 0;
    ARRAY_EACH (edit, edits) {
        text_append(text, (Span){done, edit->span.start}, &piece);
        builder_add(&piece, edit->text);
        done = edit->span.end;
        /* A terminal is shown a CR only together with its LF. */
        if (piece.length >= PIECE_BYTES && piece.data[piece.length - 1] != '\r') {
            output_write(builder_view(&piece));
            builder_truncate(&piece, 0);
        }
    }
    text_append(text, (Span){done, text_length(text)}, &piece);
    output_write(builder_view(&piece));
    builder_free(&piece);
}
