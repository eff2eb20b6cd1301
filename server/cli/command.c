#include "server/cli/command.h"

#include "server/cli/folders.h"
#include "server/cli/input.h"
#include "server/core/tools/tools.h"
#include "server/host/heap.h"
#include "server/host/stream.h"

static const Option shared_options[] = {
    {"--target-env", "ENV", "The target, by a name that spirv-val takes"},
    {"--assume", "PLACE=VALUE", "Pin a result, a variable or a part of one" MAY_BE_REPEATED},
    {"--line", "N", "In a C++, Amber or Markdown file, only the module at line N"},
    {"--help", NULL, "Print this help"},
    {0},
};

enum { HELP_COLUMN = 36 };

static void describe_options(const Option *options, Builder *out) {
    for (const Option *option = options; option && option->name; option++) {
        size_t start = out->length;
        builder_format(out, "  %s %s", option->name, option->value ? option->value : "");
        int padding = HELP_COLUMN - (int)(out->length - start);
        builder_format(out, "%*s %s\n", padding > 0 ? padding : 0, "", option->help);
    }
}

static Status print_help(const Command *command) {
    Builder help = {0};
    builder_format(&help, "%s.\n\nUsage: spirv-analyzer %s FILE%s [OPTION]...\n\n",
                   command->summary, command->name, command->files == FILES_MANY ? "..." : "");
    builder_text(&help,
                 "FILE is assembly, a binary module, or - for standard input.\n\nOptions:\n");
    describe_options(command->options, &help);
    describe_options(shared_options, &help);
    output_write(builder_view(&help));
    builder_free(&help);
    return STATUS_OK;
}

Status command_misuse(const Invocation *invocation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    output_error_list(format, arguments);
    va_end(arguments);
    stream_print(STREAM_ERROR, str_format(invocation->arena, "See 'spirv-analyzer %s --help'.\n",
                                          invocation->command->name));
    return STATUS_UNUSABLE;
}

static const GivenOption *find_given(const Invocation *invocation, const char *name) {
    ARRAY_EACH (given, invocation->options)
        if (!strcmp(given->option->name, name))
            return given;
    return NULL;
}

const char *command_option(const Invocation *invocation, const char *name) {
    const GivenOption *given = find_given(invocation, name);
    return given ? given->value : NULL;
}

const char *command_id(const Invocation *invocation, const char *name) {
    const char *id = command_option(invocation, name);
    return id && id[0] != '%' ? str_format(invocation->arena, "%%%s", id).data : id;
}

static int choice_of(const GivenOption *given) {
    const char *choices = given->option->value;
    for (int index = 0; *choices; index++) {
        Str choice = {choices, strcspn(choices, "|")};
        if (str_equal(choice, str_of(given->value)))
            return index;
        choices += choice.length + (choices[choice.length] == '|');
    }
    return -1;
}

int command_choice(const Invocation *invocation, const char *name) {
    const GivenOption *given = find_given(invocation, name);
    return given ? choice_of(given) : -1;
}

/* Parsing */

static const Option *find_option(const Option *options, Str name) {
    for (const Option *option = options; option && option->name; option++)
        if (str_equal(str_of(option->name), name))
            return option;
    return NULL;
}

static Status add_option(Invocation *invocation, GivenOption given) {
    const Option *option = given.option;
    bool assumes = !strcmp(option->name, "--assume");
    if (option->value && strchr(option->value, '|') && choice_of(&given) < 0)
        return command_misuse(invocation, "%s takes %s, not '%s'", option->name, option->value,
                              given.value);
    if (assumes && !strchr(given.value, '='))
        return command_misuse(invocation, "--assume takes PLACE=VALUE, not '%s'", given.value);
    if (!strstr(option->help, MAY_BE_REPEATED) && find_given(invocation, option->name))
        return command_misuse(invocation, "%s is given twice", option->name);
    array_push(&invocation->options, given);
    return STATUS_OK;
}

/* Reads "--name", "--name=VALUE" or "--name VALUE", and leaves `*at` on its last word. */
static Status read_option(Invocation *invocation, char *const **at, char *const *end) {
    const char *word = **at, *equals = strchr(word, '=');
    Str name = str_equal(str_of(word), STR("-h")) ? STR("--help") : (Str){word, strcspn(word, "=")};
    const Option *option = find_option(invocation->command->options, name);
    if (!option)
        option = find_option(shared_options, name);
    if (!option)
        return command_misuse(invocation, "unknown option '%.*s'", STR_ARG(name));
    if (!option->value && equals)
        return command_misuse(invocation, "%s takes no value", option->name);
    if (option->value && !equals && *at + 1 == end)
        return command_misuse(invocation, "%s needs a value: %s", option->name, option->value);
    const char *value = equals ? equals + 1 : option->value ? *++*at : "";
    return add_option(invocation, (GivenOption){option, value});
}

static Status read_arguments(Invocation *invocation, char *const *at, char *const *end) {
    bool takes_options = true;
    Status status = STATUS_OK;
    for (; at != end && status == STATUS_OK; at++) {
        if (!takes_options || (*at)[0] != '-' || !(*at)[1])
            array_push(&invocation->files, *at);
        else if (!strcmp(*at, "--"))
            takes_options = false;
        else
            status = read_option(invocation, &at, end);
    }
    return status;
}

static Status read_environment(Invocation *invocation) {
    const char *name = command_option(invocation, "--target-env");
    invocation->environment = name ? tools_environment(str_of(name)) : NULL;
    if (!name || invocation->environment)
        return STATUS_OK;
    Builder names = {0};
    tools_list_environments(&names);
    Status status =
        command_misuse(invocation, "unknown target '%s'; the targets are %s", name, names.data);
    builder_free(&names);
    return status;
}

/* Running */

static Status run_on_file(const Invocation *invocation, const char *path) {
    size_t mark = invocation->arena->used;
    Input input = input_load(invocation, path);
    /* What can be read of a damaged binary is still shown. */
    Status status = input.status == STATUS_OK && !input.is_whole ? STATUS_FAILED : input.status;
    if (input.problem.length)
        output_error(status, "%s: %s%.*s", input.name, status == STATUS_OK ? "warning: " : "",
                     STR_ARG(input.problem));
    else if (!invocation->command->refuses_unread_text)
        input_warn_of_unread_text(invocation, &input);
    if (input.status == STATUS_OK) {
        Status own = invocation->command->run_on(invocation, &input);
        status = own > status ? own : status;
    }
    input_close(&input);
    arena_rewind(invocation->arena, mark);
    return status;
}

static Status run(Invocation *invocation) {
    const Command *command = invocation->command;
    if (command_option(invocation, "--help"))
        return print_help(command);
    if (!invocation->files.count)
        return command_misuse(invocation, "%s needs a FILE, or - for standard input",
                              command->name);
    if (invocation->files.count > 1 && command->files == FILES_ONE)
        return command_misuse(invocation, "%s takes one FILE", command->name);
    Status worst = read_environment(invocation);
    if (worst == STATUS_OK && command->run)
        worst = command->run(invocation);
    if (worst != STATUS_OK || !command->run_on)
        return worst;
    heap_prefer_speed();
    if (command->files == FILES_ONE)
        return run_on_file(invocation, invocation->files.items[0]);
    Paths paths = {0};
    ARRAY_EACH (path, invocation->files)
        if (folders_expand(invocation->arena, &paths, *path, false) != STATUS_OK)
            worst = STATUS_UNUSABLE;
    ARRAY_EACH (path, paths) {
        Status status = run_on_file(invocation, *path);
        worst = status > worst ? status : worst;
    }
    array_free(&paths);
    return worst;
}

Status command_run(const Command *command, int count, char *const *arguments) {
    Arena arena = {0};
    Invocation invocation = {.command = command, .arena = &arena};
    Status status = read_arguments(&invocation, arguments, arguments + count);
    if (status == STATUS_OK)
        status = run(&invocation);
    array_free(&invocation.files);
    array_free(&invocation.options);
    arena_free(&arena);
    return status;
}
