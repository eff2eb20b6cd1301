/* `check`: workers take files in turn, and the main thread prints their results in order. */
#include "analysis/syntax/number.h"
#include "server/cli/check_files.h"
#include "server/cli/check_printer.h"
#include "server/cli/input.h"
#include "server/host/validator.h"

#include <stdio.h>
#include <unistd.h>

enum { PROGRESS_AFTER_MS = 1000, PROGRESS_EVERY_MS = 100, MILLISECOND = 1000000 };

typedef struct Job {
    CheckResult result;
    bool done;
} Job;

typedef struct Batch {
    const Invocation *invocation;
    ValidatorOptions validator;
    bool validates;
    Paths paths;
    uv_mutex_t lock; /* of what follows */
    uv_cond_t progress;
    Job *jobs;
    uint32_t taken, finished;
} Batch;

static void take_verdict(void *checker, const Verdict *verdict) {
    checker_add_verdict(checker, verdict);
}

static void validate(const Batch *batch, Checker *checker) {
    uv_loop_t loop;
    int failure = uv_loop_init(&loop);
    if (failure) {
        take_verdict(checker, &(Verdict){.kind = VERDICT_UNFINISHED,
                                         .message = str_of(uv_strerror(failure))});
        return;
    }
    validator_start(&loop, checker_ir(checker)->text, checker_target(checker), batch->validator,
                    take_verdict, checker);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

static void check_file(const Batch *batch, const char *path, CheckResult *result) {
    Invocation invocation = *batch->invocation;
    invocation.arena = &result->arena;
    Input input = input_load(&invocation, path);
    result->name = input.name;
    result->status = input.status;
    result->failure = input.problem;
    if (input.status == STATUS_FAILED)
        check_result_refuse(result, input.is_binary ? CHECK_BAD_BINARY : CHECK_ENCODING,
                            input.problem);
    if (input.status == STATUS_OK) {
        Checker *checker =
            checker_new(input.module, (CheckOptions){.environment = invocation.environment,
                                                     .from_binary = input.is_binary});
        while (!checker_advance(checker, UINT16_MAX)) {
        }
        if (batch->validates && !checker_has_errors(checker))
            validate(batch, checker);
        check_result_add(result, checker);
        checker_free(checker);
    }
    input_close(&input);
}

static void work(void *data) {
    Batch *batch = data;
    uv_mutex_lock(&batch->lock);
    while (batch->taken < batch->paths.count) {
        uint32_t index = batch->taken++;
        uv_mutex_unlock(&batch->lock);
        check_file(batch, batch->paths.items[index], &batch->jobs[index].result);
        uv_mutex_lock(&batch->lock);
        batch->jobs[index].done = true;
        batch->finished++;
        uv_cond_signal(&batch->progress);
    }
    uv_mutex_unlock(&batch->lock);
}

typedef struct Progress {
    uint64_t due; /* for the next update; never, without a terminal */
    bool shown;
} Progress;

static void hide_progress(Progress *progress) {
    if (progress->shown)
        (void)fputs("\r\033[K", stderr);
    progress->shown = false;
}

static void wait_for(Batch *batch, const Job *job, Progress *progress) {
    uv_mutex_lock(&batch->lock);
    while (!job->done) {
        (void)uv_cond_timedwait(&batch->progress, &batch->lock,
                                (uint64_t)PROGRESS_EVERY_MS * MILLISECOND);
        if (uv_hrtime() < progress->due)
            continue;
        (void)fprintf(stderr, "\rChecked %u of %u files", batch->finished, batch->paths.count);
        *progress = (Progress){uv_hrtime() + (uint64_t)PROGRESS_EVERY_MS * MILLISECOND, true};
    }
    uv_mutex_unlock(&batch->lock);
}

static Status print_results(Batch *batch, CheckPrinter *printer) {
    /* Not while someone types the input. */
    bool is_watched = isatty(STDERR_FILENO) && strcmp(batch->paths.items[0], "-") != 0;
    uint64_t due = uv_hrtime() + (uint64_t)PROGRESS_AFTER_MS * MILLISECOND;
    Progress progress = {.due = is_watched ? due : UINT64_MAX};
    Status worst = STATUS_OK;
    for (Job *job = batch->jobs; job < batch->jobs + batch->paths.count; job++) {
        wait_for(batch, job, &progress);
        if (job->result.problems.count || job->result.status != STATUS_OK)
            hide_progress(&progress);
        check_printer_add(printer, &job->result);
        worst = job->result.status > worst ? job->result.status : worst;
        check_result_free(&job->result);
    }
    hide_progress(&progress);
    return worst;
}

static Status run_batch(Batch *batch, uint32_t workers, CheckPrinter *printer) {
    if (uv_mutex_init(&batch->lock) || uv_cond_init(&batch->progress))
        return output_error(STATUS_UNUSABLE, "cannot start: the system is out of resources");
    workers = workers < batch->paths.count ? workers : batch->paths.count;
    uv_thread_t *threads = ARENA_NEW(batch->invocation->arena, uv_thread_t, workers);
    batch->jobs = ARENA_NEW(batch->invocation->arena, Job, batch->paths.count);
    uint32_t started = 0;
    while (started < workers && !uv_thread_create(&threads[started], work, batch))
        started++;
    if (!started)
        work(batch);
    Status status = print_results(batch, printer);
    while (started)
        uv_thread_join(&threads[--started]);
    uv_cond_destroy(&batch->progress);
    uv_mutex_destroy(&batch->lock);
    return status;
}

/* Leaves `count` alone if the option is not given. */
static bool read_count(const Invocation *invocation, const char *name, uint32_t *count) {
    const char *value = command_option(invocation, name);
    uint64_t bits = 0;
    if (!value)
        return true;
    if (number_parse(str_of(value), NUMBER_WORD, &bits) != NUMBER_OK || !bits) {
        command_misuse(invocation, "%s takes a whole number above 0, not '%s'", name, value);
        return false;
    }
    *count = (uint32_t)bits;
    return true;
}

static Status run(const Invocation *invocation) {
    Batch batch = {.invocation = invocation,
                   .validates = !command_option(invocation, "--no-validator")};
    uint32_t workers = uv_available_parallelism();
    if (!read_count(invocation, "--jobs", &workers) ||
        !read_count(invocation, "--validator-timeout", &batch.validator.seconds) ||
        !read_count(invocation, "--validator-memory", &batch.validator.megabytes))
        return STATUS_UNUSABLE;
    for (unsigned i = 0; i < TOOLS_FLAG_COUNT; i++)
        if (command_option(invocation, tools_flag(i).option))
            batch.validator.flags |= 1U << i;

    Status worst = STATUS_OK;
    ARRAY_EACH (path, invocation->files)
        if (check_files_add(invocation->arena, &batch.paths, *path) != STATUS_OK)
            worst = STATUS_UNUSABLE;
    int format = command_choice(invocation, "--format");
    CheckPrinter printer = check_printer_start(format < 0 ? FORMAT_TEXT : (CheckFormat)format);
    printer.all_checked = worst == STATUS_OK;
    Status status = batch.paths.count ? run_batch(&batch, workers, &printer) : STATUS_OK;
    check_printer_finish(&printer);
    array_free(&batch.paths);
    return status > worst ? status : worst;
}

#define FLAG_OPTION(setting, option, setter, help) {option, NULL, help},

static const Option options[] = {
    {"--format", "text|json|sarif", "How to print the results; text by default"},
    {"--jobs", "N", "Check N files at once; by default one for each core"},
    {"--no-validator", NULL, "Do not run SPIRV-Tools' validator"},
    {"--validator-timeout", "SECONDS", "The validator's time for one file; 30 by default"},
    {"--validator-memory", "MEGABYTES", "The validator's memory; 2048 by default"},
    TOOLS_FLAGS(FLAG_OPTION){0},
};

const Command check_command = {
    .name = "check",
    .summary = "Report errors and warnings, in files or in folders of them",
    .options = options,
    .files = FILES_MANY,
    .run = run,
};
