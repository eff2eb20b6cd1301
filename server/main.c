#include "server/cli/command.h"
#include "server/core/server.h"
#include "server/core/tools/tools.h"
#include "server/core/tools/validator.h"
#include "server/dap/adapter.h"
#include "server/host/stream.h"

#include "analysis/grammar/grammar.h"

static const Command *const commands[] = {
    &check_command,
    &explain_command,
    &pseudo_command,
    &facts_command,
    &format_command,
    &rewrite_command,
    &graph_command,
    &run_command,
    &assemble_command,
    &disassemble_command,
    NULL,
};

static void write_help(Builder *out) {
    builder_text(out, "A language server and analyzer for SPIR-V assembly.\n\n"
                      "Usage: spirv-analyzer [--stdio]                 Serve an editor over LSP\n"
                      "       spirv-analyzer debug                     Serve a debugger over DAP\n"
                      "       spirv-analyzer COMMAND FILE [OPTION]...\n"
                      "       spirv-analyzer COMMAND --help\n"
                      "       spirv-analyzer --version\n\n"
                      "Commands:\n");
    for (const Command *const *command = commands; *command; command++)
        builder_format(out, "  %-12s %s\n", (*command)->name, (*command)->summary);
    builder_text(
        out, "\nFILE is assembly, a binary module, or - for standard input.\n"
             "Exit status: 0 success; 1 the file has errors or is not formatted, the rewrite is\n"
             "refused, or the run has findings; 2 bad usage or an unreadable file.\n");
}

static void write_version(Builder *out) {
    builder_format(out, "spirv-analyzer %s\nSPIR-V grammar %u.%u, revision %u\nSPIRV-Tools %s\n",
                   SPIRV_ANALYZER_VERSION, grammar.major, grammar.minor, grammar.revision,
                   tools_version());
}

static Status print(void (*write)(Builder *out)) {
    Builder text = {0};
    write(&text);
    output_write(builder_view(&text));
    builder_free(&text);
    return STATUS_OK;
}

static int serve(const Service *service) {
    if (stream_is_terminal(STREAM_INPUT))
        (void)output_error(STATUS_OK, "waiting for an editor; see 'spirv-analyzer --help'");
    return transport_serve(service);
}

static Status run(int count, char *const *arguments) {
    const char *first = arguments[0];
    for (const Command *const *command = commands; *command; command++)
        if (!strcmp(first, (*command)->name))
            return command_run(*command, count - 1, arguments + 1);
    if (!strcmp(first, "debug") && count == 2 && !strcmp(arguments[1], "--help"))
        return print(write_help);
    if (!strcmp(first, "debug"))
        return count == 1 ? (Status)serve(&adapter_service)
                          : output_error(STATUS_UNUSABLE,
                                         "debug takes no arguments: the editor names the file; for "
                                         "a terminal there is 'spirv-analyzer run'");
    if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help"))
        return print(write_help);
    if (!strcmp(first, "--version"))
        return print(write_version);
    return output_error(STATUS_UNUSABLE, "unknown %s '%s'; see 'spirv-analyzer --help'",
                        first[0] == '-' ? "option" : "command", first);
}

/* LSP recommends that a server accept both of these. "initialize" names the process too. */
static bool is_server_option(const char *argument) {
    return !strcmp(argument, "--stdio") ||
           str_starts_with(str_of(argument), STR("--clientProcessId="));
}

int main(int count, char **arguments) {
    stream_prepare();
    if (count == 2 && !strcmp(arguments[1], VALIDATOR_ARGUMENT))
        validator_main();
    int next = 1;
    while (next < count && is_server_option(arguments[next]))
        next++;
    if (next >= count)
        return serve(&server_service);
    return run(count - next, arguments + next);
}
