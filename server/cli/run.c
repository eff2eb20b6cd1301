#include "analysis/ide/markup.h"
#include "analysis/ide/outcome.h"
#include "analysis/ide/traced.h"
#include "server/cli/input.h"
#include "server/core/running/run_inputs.h"
#include "server/core/running/run_json.h"
#include "server/host/file.h"

static const Option options[] = {
    {"--entry", "NAME", "The entry point, if there are several"},
    {"--inputs", "FILE.json", "Values, images and the dispatch, as --template prints them"},
    {"--template", NULL, "Print a file of inputs to fill in, and do not run"},
    {"--buffer", "SET.BINDING=PATH", "Raw bytes for a buffer, or for 'push'" MAY_BE_REPEATED},
    {"--groups", "X,Y,Z", "The workgroups to dispatch; 1,1,1 by default"},
    {"--workgroup-size", "X,Y,Z", "For a kernel that does not state it"},
    {"--subgroup-size", "N", "A power of two up to 64; 32 by default"},
    {"--save", "FOLDER", "Write each storage buffer there as SET.BINDING.bin"},
    {"--explain", NULL, "Print the file with one invocation's values as comments"},
    {"--invocation", "N", "Whose values and outputs to show; 0 by default"},
    {"--max-steps", "N", "Instructions, summed over the invocations; 250000000 by default"},
    {"--format", "text|json", "How to print the results"},
    {0},
};

static bool read_option(InputsReader *reader, const GivenOption *given) {
    static const char *const numeric[][2] = {
        {"--groups", "groups"},
        {"--workgroup-size", "workgroupSize"},
        {"--subgroup-size", "subgroupSize"},
        {"--max-steps", "maxSteps"},
        {"--invocation", "invocation"},
    };
    const char *name = given->option->name;
    Str value = str_of(given->value);
    for (size_t i = 0; i < COUNT_OF(numeric); i++)
        if (!strcmp(name, numeric[i][0]))
            return inputs_set_numbers(reader, numeric[i][1], name, value);
    if (!strcmp(name, "--entry"))
        reader->inputs.entry = value;
    if (!strcmp(name, "--assume"))
        return inputs_add_assumption(reader, value);
    if (strcmp(name, "--buffer") != 0)
        return true;
    size_t equals = strcspn(given->value, "=");
    if (equals < value.length)
        return inputs_add_buffer(reader, str_slice(value, 0, equals),
                                 str_slice(value, equals + 1, value.length));
    reader->problem = str_format(
        reader->arena, "--buffer takes SET.BINDING=PATH or push=PATH, not '%s'", given->value);
    return false;
}

/* Options win over the file. */
static Status read_inputs(const Invocation *invocation, RunInputs *inputs) {
    InputsReader reader = {.arena = invocation->arena};
    const char *path = command_option(invocation, "--inputs");
    bool is_read = !path || inputs_add_file(&reader, path);
    ARRAY_EACH (given, invocation->options)
        is_read = is_read && read_option(&reader, given);
    *inputs = inputs_finish(&reader);
    inputs->traces = command_option(invocation, "--explain");
    return is_read ? STATUS_OK : output_error(STATUS_UNUSABLE, "%.*s", STR_ARG(reader.problem));
}

static Status refuse_errors(const Input *input) {
    Checker *checker = checker_new(input->module, input_check_options(input));
    Status status = STATUS_OK;
    checker_find_errors(checker);
    Diagnostics diagnostics = checker_diagnostics(checker);
    ARRAY_EACH (diagnostic, diagnostics) {
        if (status != STATUS_OK || diagnostic_kind(diagnostic->code)->severity != SEVERITY_ERROR)
            continue;
        status = outcome_overlooks(diagnostic->code) ? STATUS_OK : STATUS_FAILED;
        output_error(status, "%s:%u: %s: %.*s", input->name,
                     input_line(input, diagnostic->span.start),
                     status == STATUS_OK ? "warning" : "cannot run a module with errors",
                     STR_ARG(diagnostic->message));
    }
    checker_free(checker);
    return status;
}

static void write_text(Builder *out, Arena *arena, const Input *input, const Run *run) {
    RunPrints prints = run_prints(run);
    RunFindings findings = run_findings(run);
    ARRAY_EACH (print, prints)
        outcome_write_print(out, print);
    outcome_write_outputs(out, arena, run);
    ARRAY_EACH (finding, findings) {
        markup_line(out, str_of(input->name), SIZE_MAX);
        builder_format(out, ":%u: ", ir_line_number(input->ir, finding->inst));
        outcome_write_finding(out, run, finding);
        builder_char(out, '\n');
    }
    outcome_write_zeroed(out, arena, run, "See --template.");
    outcome_write_end(out, run);
    builder_text(out, ".\n");
}

static Status save_buffers(Arena *arena, const Run *run, const char *folder) {
    const char *failure = file_make_folder(folder);
    if (failure)
        return output_error(STATUS_UNUSABLE, "%s: cannot be made: %s", folder, failure);
    RunBuffers buffers = run_buffers(arena, run);
    Status status = STATUS_OK;
    ARRAY_EACH (buffer, buffers)
        if (status == STATUS_OK)
            status = output_save(
                str_format(arena, "%s/%u.%u.bin", folder, buffer->set, buffer->binding).data,
                buffer->bytes);
    return status;
}

static Status execute(const Invocation *invocation, const Input *input, Run *run) {
    Writer out = {0};
    const char *folder = command_option(invocation, "--save");
    bool is_finished = run_advance(run, &(RunUntil){0}) == RUN_FINISHED;
    if (command_option(invocation, "--explain")) {
        input_save_edited(input, traced_edits(invocation->arena, input->ir, run), "-");
    } else if (command_choice(invocation, "--format") == 1) {
        run_json_report(&out, input->ir, run);
        builder_char(&out.bytes, '\n');
    } else {
        write_text(&out.bytes, invocation->arena, input, run);
    }
    output_write(builder_view(&out.bytes));
    builder_free(&out.bytes);
    Status status =
        folder && is_finished ? save_buffers(invocation->arena, run, folder) : STATUS_OK;
    return status == STATUS_OK && run_findings(run).count ? STATUS_FAILED : status;
}

static Status print_template(const Run *run) {
    Builder text = {0};
    run_json_template(&text, run);
    output_write(builder_view(&text));
    builder_free(&text);
    return STATUS_OK;
}

static Status run_module(const Invocation *invocation, Input *input) {
    if (command_option(invocation, "--explain") && command_choice(invocation, "--format") == 1)
        return command_misuse(invocation, "--explain prints assembly, not JSON");
    RunInputs inputs;
    Status status = read_inputs(invocation, &inputs);
    if (status == STATUS_OK)
        status = refuse_errors(input);
    if (status != STATUS_OK)
        return status;
    Run *run = run_open(input->ir, &inputs);
    RunProblem problem = run_problem(run);
    status = run_state(run) == RUN_BAD_INPUTS ? STATUS_UNUSABLE : STATUS_FAILED;
    if (problem.inst)
        output_error(status, "%s:%u: %.*s", input->name, ir_line_number(input->ir, problem.inst),
                     STR_ARG(problem.message));
    else if (problem.message.length)
        output_error(status, "%s: %.*s", input->name, STR_ARG(problem.message));
    else
        status = command_option(invocation, "--template") ? print_template(run)
                                                          : execute(invocation, input, run);
    run_free(run);
    return status;
}

const Command run_command = {
    .name = "run",
    .summary = "Run an entry point, and check it as it runs",
    .options = options,
    .refuses_unread_text = true,
    .reads_assumptions = true,
    .run_on = run_module,
};
