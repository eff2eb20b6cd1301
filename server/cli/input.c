#include "server/cli/input.h"

#include "analysis/ir/calls.h"
#include "server/cli/regions.h"
#include "server/core/project.h"
#include "server/core/tools/decoding.h"
#include "server/host/file.h"

static void fail(Input *input, Status status, Str problem) {
    input->status = status;
    input->problem = problem;
}

static void decode(Input *input, Arena *arena, Builder *bytes) {
    DecodedFile file = decoding_read(arena, str_of(input->path), bytes);
    input->is_binary = file.is_binary;
    input->is_whole = file.is_whole;
    input->words = file.words;
    input->text = file.text;
    input->damage = file.damage;
    input->problem = file.problem;
    input->status = file.text ? STATUS_OK : file.is_too_large ? STATUS_UNUSABLE : STATUS_FAILED;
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

/* The module's text, or the host's if no module is entered. */
static const Text *input_text(const Input *input) {
    return input->ir ? input->ir->text : input->text;
}

uint32_t input_line(const Input *input, uint32_t offset) {
    return text_line_number(input_text(input), offset);
}

Status input_function(const Invocation *invocation, const Input *input, InstRef *function) {
    const char *id = command_id(invocation, "--function");
    *function = id ? calls_function_named(input->ir, ir_find_id(input->ir, str_of(id))) : 0;
    return id && !*function
               ? output_error(STATUS_UNUSABLE, "%s has no function %s", input->name, id)
               : STATUS_OK;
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
