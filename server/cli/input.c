#include "server/cli/input.h"

#include "analysis/syntax/hex.h"
#include "server/cli/regions.h"
#include "server/core/binary.h"
#include "server/core/project.h"
#include "server/host/file.h"

static void fail(Input *input, Status status, Str problem) {
    input->status = status;
    input->problem = problem;
}

static void adopt(Input *input, Builder *text) {
    input->text = text_adopt(text->data, (Span){0, (uint32_t)text->length});
    *text = (Builder){0};
}

static void decode_binary(Input *input, Arena *arena, Str bytes) {
    Disassembly made = binary_disassemble(arena, bytes);
    input->words = made.words;
    input->problem = made.fault;
    input->damage = made.place;
    input->is_whole = made.is_whole;
    if (!made.text.length)
        input->status = STATUS_FAILED;
    else if (made.text.length > TEXT_MAX_BYTES)
        fail(input, STATUS_UNUSABLE, STR("its assembly is over the limit of 512 MiB"));
    else
        adopt(input, &made.text);
    builder_free(&made.text);
}

static void decode_hex(Input *input, Arena *arena, Str text) {
    enum { MAX_QUOTED = 40 };
    Builder bytes = {0};
    Span stray = hex_read(text, &bytes);
    Str word = str_slice(text, stray.start, stray.end);
    uint32_t line = 1;
    for (uint32_t at = 0; word.length && at < stray.start; at++)
        line += text.data[at] == '\n';
    if (str_equal(word, STR("{")))
        fail(input, STATUS_FAILED,
             str_format(arena,
                        "a second array starts on line %u; give each module a file of its own",
                        line));
    else if (word.length)
        fail(input, STATUS_FAILED,
             str_format(
                 arena,
                 "the module is in hexadecimal, but '%.*s' on line %u is no number like the others",
                 word.length < MAX_QUOTED ? (int)word.length : MAX_QUOTED, word.data, line));
    else
        decode_binary(input, arena, builder_view(&bytes));
    builder_free(&bytes);
}

/* A C++ file that starts with such an array, and goes on, is a host. */
static bool is_hex(const Input *input, Str text) {
    if (!hex_is_module(text))
        return false;
    Builder bytes = {0};
    Span stray = host_language_of_path(str_of(input->path)) ? hex_read(text, &bytes) : (Span){0};
    builder_free(&bytes);
    return stray.start == stray.end;
}

/* May take the bytes, and leave them empty. */
static void decode(Input *input, Arena *arena, Builder *bytes) {
    Str view = builder_view(bytes);
    const char *problem = checker_encoding_problem(view);
    input->is_binary = hex_is_magic(view) || (!problem && is_hex(input, view));
    if (hex_is_magic(view))
        decode_binary(input, arena, view);
    else if (problem)
        fail(input, STATUS_FAILED, str_of(problem));
    else if (input->is_binary)
        decode_hex(input, arena, view);
    else
        adopt(input, bytes);
}

static void parse(const Invocation *invocation, Input *input) {
    HostLanguage language =
        input->is_binary ? HOST_NONE : host_language_of_path(str_of(input->path));
    if (language) {
        input->host = host_open(input->text, language);
        Str problem = regions_choose(invocation, input);
        if (problem.length)
            fail(input, STATUS_UNUSABLE, problem);
    } else if (command_option(invocation, "--line")) {
        fail(input, STATUS_UNUSABLE, STR("--line is for assembly inside a file of another kind"));
    } else if (!input->is_binary || !invocation->command->skips_parsing_binaries ||
               command_option(invocation, "--assume")) {
        input->module = invocation->rules
                            ? module_open_with_rules(input->text, NULL, invocation->rules)
                            : module_open(input->text, NULL);
        input->ir = module_ir(input->module);
    }
}

static void assume(Input *input, Arena *arena, const char *text) {
    Str problem = module_assume(arena, input->module, str_of(text));
    if (problem.length)
        fail(input, STATUS_UNUSABLE, str_format(arena, "--assume %s: %s", text, problem.data));
}

static void read_settings(const Invocation *invocation, Input *input) {
    input->settings = settings_default();
    if (strcmp(input->path, "-") != 0 && !invocation->command->ignores_settings) {
        Str problem = project_read(invocation->arena, input->path, &input->settings);
        if (problem.length)
            fail(input, STATUS_UNUSABLE, problem);
    }
    if (invocation->environment)
        input->settings.environment = invocation->environment;
}

Input input_load(const Invocation *invocation, const char *path) {
    bool is_stdin = !strcmp(path, "-");
    Input input = {.path = path, .name = is_stdin ? "<stdin>" : path, .is_whole = true};
    Builder bytes = {0};
    const char *failure = file_read(is_stdin ? NULL : path, &bytes);
    if (failure)
        fail(&input, STATUS_UNUSABLE, str_format(invocation->arena, "cannot be read: %s", failure));
    else
        decode(&input, invocation->arena, &bytes);
    builder_free(&bytes);
    read_settings(invocation, &input);
    if (input.status == STATUS_OK)
        parse(invocation, &input);
    ARRAY_EACH (given, invocation->options)
        if (input.status == STATUS_OK && !invocation->command->reads_assumptions &&
            !strcmp(given->option->name, "--assume"))
            assume(&input, invocation->arena, given->value);
    return input;
}

CheckOptions input_check_options(const Input *input) {
    return (CheckOptions){.environment = input->settings.environment,
                          .ignored = input->settings.ignored,
                          .from_binary = input->is_binary,
                          .keeps_version = input->is_binary};
}

const Text *input_text(const Input *input) {
    return input->ir ? input->ir->text : input->text;
}

uint32_t input_line(const Input *input, uint32_t offset) {
    return text_line_number(input_text(input), offset);
}

void input_close(Input *input) {
    if (input->host)
        host_close(input->host);
    else if (input->module)
        module_close(input->module);
    else if (input->text)
        text_free(input->text);
    input->text = NULL;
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
