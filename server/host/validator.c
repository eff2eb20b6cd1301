#include "server/host/validator.h"

#include "analysis/base/memory.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* The parent writes a Question and the text, and keeps the pipe open. The child writes an
 * VerdictHeader and the message. Both ends are the same program, so structs go as they are. */
typedef struct Question {
    char environment[24];
    uint32_t version, origin, flags, megabytes, length;
} Question;

typedef struct VerdictHeader {
    uint32_t kind, position, version;
} VerdictHeader;

enum { EXIT_CRASHED = 70, EXIT_MEMORY, EXIT_ORPHANED, MEMORY_POLL_MS = 10 };

/* The child */

static void end_with_parent(void *unused) {
    (void)unused;
    (void)getchar();
    _Exit(EXIT_ORPHANED);
}

/* Polling works on every system and under the sanitizers, which a limit on addresses does not. */
static void watch_memory(void *megabytes) {
    size_t resident = 0;
    while (uv_resident_set_memory(&resident) || resident >> 20 < *(const uint32_t *)megabytes)
        uv_sleep(MEMORY_POLL_MS);
    _Exit(EXIT_MEMORY);
}

/* Spares the user a core file for each pause in typing. */
static void end_quietly(int signal_number) {
    (void)signal_number;
    _Exit(EXIT_CRASHED);
}

int validator_main(void) {
    Question question;
    if (fread(&question, sizeof question, 1, stdin) != 1 || question.length > TEXT_MAX_BYTES)
        return EXIT_ORPHANED;
    question.environment[sizeof question.environment - 1] = 0;
    Target target = {tools_environment(str_of(question.environment)), question.version,
                     (TargetOrigin)question.origin};
    Arena arena = {0};
    char *text = arena_alloc(&arena, question.length + 1, 1);
    uv_thread_t watchers[2];
    if (!target.environment || !target_universal(target.version) ||
        fread(text, 1, question.length, stdin) != question.length ||
        uv_thread_create(&watchers[0], end_with_parent, NULL) ||
        uv_thread_create(&watchers[1], watch_memory, &question.megabytes))
        _Exit(EXIT_ORPHANED);
    (void)signal(SIGABRT, end_quietly);
    (void)signal(SIGSEGV, end_quietly);

    Verdict verdict = tools_validate(&arena, (Str){text, question.length}, target, question.flags);
    VerdictHeader answer = {verdict.kind, verdict.position, verdict.version};
    (void)fwrite(&answer, sizeof answer, 1, stdout);
    (void)fwrite(verdict.message.data, 1, verdict.message.length, stdout);
    _Exit(fflush(stdout) ? EXIT_ORPHANED : EXIT_SUCCESS);
}

/* The parent */

struct Validation {
    uv_process_t process;
    uv_pipe_t input, output;
    uv_timer_t timer;
    uv_write_t write;
    Builder question, answer;
    ValidatorOptions options;
    ValidatorDone done; /* null once cancelled */
    void *data;
    int open_handles, start_error;
    int64_t status;
    bool running, timed_out;
    char chunk[4096];
};

static Verdict verdict_of(Arena *arena, const Validation *validation) {
    Str bytes = builder_view(&validation->answer);
    VerdictHeader answer;
    if (validation->status == EXIT_SUCCESS && bytes.length >= sizeof answer) {
        memcpy(&answer, bytes.data, sizeof answer);
        return (Verdict){(VerdictKind)answer.kind, answer.position, answer.version,
                         str_slice(bytes, sizeof answer, bytes.length)};
    }
    Str why = str_format(arena, "the validator of SPIRV-Tools %s crashed", tools_version());
    if (validation->start_error)
        why = str_format(arena, "the validator could not be started (%s)",
                         uv_strerror(validation->start_error));
    else if (validation->timed_out)
        why = str_format(arena, "the validator took more than %u s", validation->options.seconds);
    else if (validation->status == EXIT_MEMORY)
        why = str_format(arena, "the validator needed more than %u MB",
                         validation->options.megabytes);
    return (Verdict){.kind = VERDICT_UNFINISHED, .message = why};
}

/* The last handle closes once the child has ended and all that it wrote is read. */
static void on_closed(uv_handle_t *handle) {
    Validation *validation = handle->data;
    if (--validation->open_handles)
        return;
    if (validation->done) {
        Arena arena = {0};
        Verdict verdict = verdict_of(&arena, validation);
        validation->done(validation->data, &verdict);
        arena_free(&arena);
    }
    builder_free(&validation->question);
    builder_free(&validation->answer);
    free(validation);
}

static void close_all_but_output(Validation *validation) {
    uv_close((uv_handle_t *)&validation->process, on_closed);
    uv_close((uv_handle_t *)&validation->input, on_closed);
    uv_close((uv_handle_t *)&validation->timer, on_closed);
}

static void on_child_exit(uv_process_t *process, int64_t status, int signal_number) {
    Validation *validation = process->data;
    validation->running = false;
    validation->status = signal_number ? EXIT_CRASHED : status;
    close_all_but_output(validation);
}

static void kill_child(Validation *validation) {
    if (validation->running)
        uv_process_kill(&validation->process, SIGKILL);
}

static void on_timeout(uv_timer_t *timer) {
    Validation *validation = timer->data;
    validation->timed_out = true;
    kill_child(validation);
}

static void lend_chunk(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Validation *validation = handle->data;
    *buffer = uv_buf_init(validation->chunk, sizeof validation->chunk);
}

static void on_output(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    Validation *validation = stream->data;
    if (count < 0)
        uv_close((uv_handle_t *)stream, on_closed);
    else
        builder_add(&validation->answer, (Str){buffer->base, (size_t)count});
}

/* A write fails only when the child has ended, and its end is what gets reported. */
static void on_written(uv_write_t *write, int status) {
    (void)status;
    Validation *validation = write->handle->data;
    builder_free(&validation->question);
}

static int spawn_child(uv_loop_t *loop, Validation *validation) {
    char program[4096] = "", argument[] = VALIDATOR_ARGUMENT;
    size_t length = sizeof program;
    uv_exepath(program, &length); /* an empty path fails below */
    char *arguments[] = {program, argument, NULL};
    uv_stdio_container_t streams[] = {
        {UV_CREATE_PIPE | UV_READABLE_PIPE, {.stream = (uv_stream_t *)&validation->input}},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&validation->output}},
        {.flags = UV_IGNORE},
    };
    uv_process_options_t options = {
        .exit_cb = on_child_exit,
        .file = program,
        .args = arguments,
        .flags = UV_PROCESS_WINDOWS_HIDE,
        .stdio_count = COUNT_OF(streams),
        .stdio = streams,
    };
    return uv_spawn(loop, &validation->process, &options);
}

static void send_question(Validation *validation, const Text *text, Target target) {
    Question question = {
        .version = target.version,
        .origin = target.origin,
        .flags = validation->options.flags,
        .megabytes = validation->options.megabytes,
        .length = text_length(text),
    };
    (void)snprintf(question.environment, sizeof question.environment, "%s",
                   target.environment->name);
    Builder *bytes = &validation->question;
    builder_add(bytes, (Str){(const char *)&question, sizeof question});
    text_append(text, (Span){0, question.length}, bytes);
    uv_buf_t buffer = uv_buf_init(bytes->data, (unsigned)bytes->length);
    uv_write(&validation->write, (uv_stream_t *)&validation->input, &buffer, 1, on_written);
}

Validation *validator_start(uv_loop_t *loop, const Text *text, Target target,
                            ValidatorOptions options, ValidatorDone done, void *data) {
    Validation *validation = memory_zeroed(1, sizeof *validation);
    options.seconds = options.seconds ? options.seconds : VALIDATOR_DEFAULT_SECONDS;
    options.megabytes = options.megabytes ? options.megabytes : VALIDATOR_DEFAULT_MEGABYTES;
    validation->options = options;
    validation->done = done;
    validation->data = data;
    uv_pipe_init(loop, &validation->input, 0);
    uv_pipe_init(loop, &validation->output, 0);
    uv_timer_init(loop, &validation->timer);
    validation->start_error = spawn_child(loop, validation);
    validation->process.data = validation->timer.data = validation;
    validation->input.data = validation->output.data = validation;
    validation->open_handles = 4;
    if (validation->start_error) {
        close_all_but_output(validation);
        uv_close((uv_handle_t *)&validation->output, on_closed);
        return validation;
    }
    validation->running = true;
    uv_read_start((uv_stream_t *)&validation->output, lend_chunk, on_output);
    send_question(validation, text, target);
    uv_update_time(loop);
    uv_timer_start(&validation->timer, on_timeout, (uint64_t)options.seconds * 1000, 0);
    return validation;
}

void validator_cancel(Validation *validation) {
    if (!validation)
        return;
    validation->done = NULL;
    kill_child(validation);
}
