/* `check`: workers take files in turn, and the main thread prints their results in order. */
#include "analysis/check/pipeline.h"
#include "analysis/eval/rules/rules.h"
#include "analysis/ide/markup.h"
#include "analysis/syntax/number.h"
#include "server/cli/check_printer.h"
#include "server/cli/folders.h"
#include "server/cli/regions.h"
#include "server/core/tools/validator.h"
#include "server/host/stream.h"
#include "server/host/workers.h"

enum { PROGRESS_AFTER_MS = 1000, PROGRESS_EVERY_MS = 100 };

typedef struct Batch {
    const Invocation *invocation;
    ValidatorOptions validator;
    RuleBook *rules; /* making them costs as much as parsing a small module */
    CheckCodes ignored;
    bool validates, fails_on_warnings, is_pipeline;
    Paths paths;
    CheckResult *results; /* one for each path */
} Batch;

/* The options, and for those that are not given, the project's settings. */
static ValidatorOptions validator_options(ValidatorOptions given, const Settings *settings) {
    ValidatorOptions merged = settings->validator;
    merged.seconds = given.seconds ? given.seconds : merged.seconds;
    merged.megabytes = given.megabytes ? given.megabytes : merged.megabytes;
    merged.rules.given |= given.rules.given;
    for (unsigned i = 0; i < VALIDATION_OPTION_COUNT; i++)
        if (given.rules.given >> i & 1)
            merged.rules.values[i] = given.rules.values[i];
    return merged;
}

static Checker *check_module(const Batch *batch, Validator *validator, const Input *input) {
    Checker *checker = checker_new(input->module, input_check_options(input));
    while (!checker_advance(checker, UINT16_MAX)) {
    }
    if (batch->validates && input->settings.validates && checker_needs_validator(checker)) {
        validator_ask(validator, checker, input->words,
                      validator_options(batch->validator, &input->settings));
        while (!validator_take(validator, checker))
            events_wait(validator->loop);
    }
    return checker;
}

static Input open_file(const Batch *batch, const char *path, CheckResult *result) {
    Invocation invocation = *batch->invocation;
    invocation.arena = &result->arena;
    invocation.rules = batch->rules;
    Input input = input_load(&invocation, path);
    input.settings.ignored |= batch->ignored;
    result->name = input.name;
    result->status = input.status == STATUS_UNUSABLE ? STATUS_UNUSABLE : STATUS_OK;
    result->failure = input.problem;
    return input;
}

static bool next_module(Input *input, uint32_t *next) {
    return input->status == STATUS_OK && input->is_whole && regions_next(input, next);
}

static void close_file(const Batch *batch, Input *input, CheckResult *result) {
    if (input->problem.length && result->status == STATUS_OK)
        check_result_refuse(result, input->is_binary ? CHECK_BAD_BINARY : CHECK_ENCODING,
                            input->problem, input->text, input->damage);
    ARRAY_EACH (problem, result->problems)
        if (batch->fails_on_warnings && problem->kind->severity == SEVERITY_WARNING)
            result->status = STATUS_FAILED;
    input_close(input);
}

static void check_file(const Batch *batch, Validator *validator, const char *path,
                       CheckResult *result) {
    Input input = open_file(batch, path, result);
    for (uint32_t next = 0; next_module(&input, &next);) {
        Checker *checker = check_module(batch, validator, &input);
        check_result_add(result, checker, &input);
        checker_free(checker);
    }
    close_file(batch, &input, result);
}

/* The files stay open together, so one worker checks them all. */
static void check_pipeline(const Batch *batch, Validator *validator) {
    Arena arena = {0};
    uint32_t count = batch->paths.count, checked = 0;
    Input *inputs = ARENA_NEW(&arena, Input, count);
    PipelineModule *modules = ARENA_NEW(&arena, PipelineModule, count);
    for (uint32_t i = 0; i < count; i++) {
        CheckResult *result = &batch->results[i];
        inputs[i] = open_file(batch, batch->paths.items[i], result);
        if (inputs[i].host) {
            result->status = STATUS_UNUSABLE;
            result->failure = STR("--pipeline takes only files that are one module each");
        } else if (next_module(&inputs[i], &(uint32_t){0})) {
            Builder name = {0};
            markup_line(&name, str_of(inputs[i].name), SIZE_MAX);
            modules[i] = (PipelineModule){check_module(batch, validator, &inputs[i]),
                                          builder_finish(&name, &arena).data};
            checked++;
        }
    }
    CheckResult *last = &batch->results[count - 1];
    Str problem = checked == count ? pipeline_check(&last->arena, modules, count) : (Str){0};
    for (uint32_t i = 0; i < count; i++) {
        if (modules[i].checker) {
            check_result_add(&batch->results[i], modules[i].checker, &inputs[i]);
            checker_free(modules[i].checker);
        }
        close_file(batch, &inputs[i], &batch->results[i]);
    }
    if (problem.length) {
        last->status = STATUS_UNUSABLE;
        last->failure = problem;
    }
    arena_free(&arena);
}

static void work(Workers *workers, void *data) {
    const Batch *batch = data;
    Validator validator = {.loop = events_new()};
    for (uint32_t job; workers_take(workers, &job); workers_finish(workers, job))
        if (!batch->is_pipeline)
            check_file(batch, &validator, batch->paths.items[job], &batch->results[job]);
        else if (!job)
            check_pipeline(batch, &validator);
    validator_stop(&validator);
    events_free(validator.loop);
}

typedef struct Progress {
    uint64_t due; /* for the next update; never, without a terminal */
    bool shown;
} Progress;

static void show_progress(Progress *progress, uint32_t finished, uint32_t total) {
    if (clock_milliseconds() < progress->due)
        return;
    Builder line = {0};
    builder_format(&line, "\rChecked %u of %u files", finished, total);
    stream_print(STREAM_ERROR, builder_view(&line));
    builder_free(&line);
    *progress = (Progress){clock_milliseconds() + PROGRESS_EVERY_MS, true};
}

static void hide_progress(Progress *progress) {
    if (progress->shown)
        stream_print(STREAM_ERROR, STR("\r\033[K"));
    progress->shown = false;
}

static Status run_batch(Batch *batch, uint32_t threads, CheckPrinter *printer) {
    uint32_t count = batch->paths.count;
    batch->results = ARENA_NEW(batch->invocation->arena, CheckResult, count);
    batch->rules = rules_new();
    Workers *workers = workers_start(batch->is_pipeline ? 1 : threads, count, work, batch);
    /* Not while someone types the input. */
    bool is_watched = stream_is_terminal(STREAM_ERROR) && strcmp(batch->paths.items[0], "-") != 0;
    Progress progress = {.due = is_watched ? clock_milliseconds() + PROGRESS_AFTER_MS : UINT64_MAX};
    Status worst = STATUS_OK;
    for (uint32_t job = 0; job < count; job++) {
        do
            show_progress(&progress, workers_finished(workers), count);
        while (!workers_wait(workers, job, PROGRESS_EVERY_MS));
        CheckResult *result = &batch->results[job];
        if (result->problems.count || result->status != STATUS_OK)
            hide_progress(&progress);
        check_printer_add(printer, result);
        worst = result->status > worst ? result->status : worst;
        check_result_free(result);
    }
    hide_progress(&progress);
    workers_free(workers);
    rules_free(batch->rules);
    return worst;
}

/* Leaves `count` alone if the option is not given. */
static bool read_count(const Invocation *invocation, const char *name, uint32_t least,
                       uint32_t *count) {
    const char *value = command_option(invocation, name);
    uint64_t bits = 0;
    if (!value)
        return true;
    if (number_parse(str_of(value), NUMBER_WORD, &bits) != NUMBER_OK || bits < least) {
        command_misuse(invocation, "%s takes a whole number%s, not '%s'", name,
                       least ? " above 0" : "", value);
        return false;
    }
    *count = (uint32_t)bits;
    return true;
}

static Status read_ignored(const Invocation *invocation, CheckCodes *ignored) {
    ARRAY_EACH (given, invocation->options) {
        if (strcmp(given->option->name, "--ignore") != 0)
            continue;
        for (const char *at = given->value; *at; at += *at == ',') {
            Str name = {at, strcspn(at, ",")};
            Str problem = ignore_add(invocation->arena, ignored, name);
            if (problem.length)
                return command_misuse(invocation, "--ignore: %s", problem.data);
            at += name.length;
        }
    }
    return STATUS_OK;
}

static Status run(const Invocation *invocation) {
    Batch batch = {.invocation = invocation,
                   .validates = !command_option(invocation, "--no-validator"),
                   .is_pipeline = command_option(invocation, "--pipeline"),
                   .fails_on_warnings = command_option(invocation, "--warnings-as-errors")};
    if (read_ignored(invocation, &batch.ignored) != STATUS_OK)
        return STATUS_UNUSABLE;
    uint32_t threads = 0;
    if (!read_count(invocation, "--jobs", 1, &threads) ||
        !read_count(invocation, "--validator-timeout", 1, &batch.validator.seconds) ||
        !read_count(invocation, "--validator-memory", 1, &batch.validator.megabytes))
        return STATUS_UNUSABLE;
    ValidationRules *rules = &batch.validator.rules;
    for (unsigned i = 0; i < VALIDATION_OPTION_COUNT; i++) {
        const char *name = validation_option(i).option;
        if (i >= VALIDATION_SWITCH_COUNT && !read_count(invocation, name, 0, &rules->values[i]))
            return STATUS_UNUSABLE;
        rules->given |= command_option(invocation, name) ? 1U << i : 0;
    }

    Status worst = STATUS_OK;
    ARRAY_EACH (path, invocation->files)
        if (folders_expand(invocation->arena, &batch.paths, *path, true) != STATUS_OK)
            worst = STATUS_UNUSABLE;
    int format = command_choice(invocation, "--format");
    CheckPrinter printer = check_printer_start(format < 0 ? FORMAT_TEXT : (CheckFormat)format);
    printer.all_checked = worst == STATUS_OK;
    Status status = batch.paths.count ? run_batch(&batch, threads, &printer) : STATUS_OK;
    check_printer_finish(&printer);
    array_free(&batch.paths);
    return status > worst ? status : worst;
}

#define SWITCH_OPTION(setting, option, setter, help) {option, NULL, help},
#define LIMIT_OPTION(setting, option, name, help) {option, "N", help},

static const Option options[] = {
    {"--format", "text|json|sarif", "How to print the results; text by default"},
    {"--pipeline", NULL, "Also check the files' stages against each other"},
    {"--warnings-as-errors", NULL, "Fail on a warning too"},
    {"--ignore", "CODE", "Leave out the warnings and notes with this code" MAY_BE_REPEATED},
    {"--jobs", "N", "Check N files at once; by default one for each core"},
    {"--no-validator", NULL, "Do not run SPIRV-Tools' validator"},
    {"--validator-timeout", "SECONDS", "The validator's time for one file; 30 by default"},
    {"--validator-memory", "MEGABYTES", "The validator's memory; 2048 by default"},
    VALIDATION_SWITCHES(SWITCH_OPTION) VALIDATION_LIMITS(LIMIT_OPTION){0},
};

const Command check_command = {
    .name = "check",
    .summary = "Report errors and warnings, in files or in folders of them",
    .options = options,
    .files = FILES_MANY,
    .takes_hosts = true,
    .run = run,
};
