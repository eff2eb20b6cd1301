#include "server/host/child.h"

#include "analysis/base/memory.h"
#include "server/host/file.h"
#include "server/host/stream.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

/* Goes before each question and answer. Both ends are the same program, so it goes as it is. */
typedef struct Envelope {
    uint64_t length;
    uint32_t megabytes;
    int32_t parent;
} Envelope;

enum { EXIT_CRASHED = 70, EXIT_MEMORY, EXIT_ORPHANED };
enum { WATCH_MILLISECONDS = 10, READ_SIZE = 4096, PIECE_SIZE = 128 << 10 };

/* The child */

typedef struct Watch {
    _Atomic uint32_t megabytes;
    int32_t parent;
} Watch;

/* Polling works on every system and under the sanitizers, which a limit on addresses does not. */
static void keep_watch(void *data) {
    for (Watch *watch = data; uv_os_getppid() == watch->parent; uv_sleep(WATCH_MILLISECONDS)) {
        size_t resident = 0;
        if (!uv_resident_set_memory(&resident) && resident >> 20 >= watch->megabytes)
            _Exit(EXIT_MEMORY);
    }
    _Exit(EXIT_ORPHANED);
}

/* Spares the user a core file for each pause in typing. */
static void end_quietly(int signal_number) {
    (void)signal_number;
    _Exit(EXIT_CRASHED);
}

static void receive(void *data, size_t length) {
    for (size_t done = 0; done < length;) {
        int count = stream_read(STREAM_INPUT, (char *)data + done, length - done);
        if (count <= 0)
            _Exit(EXIT_ORPHANED);
        done += (size_t)count;
    }
}

void child_serve(void (*reply)(Str question, Builder *answer)) {
    (void)signal(SIGABRT, end_quietly);
    (void)signal(SIGSEGV, end_quietly);
    Envelope envelope;
    receive(&envelope, sizeof envelope);
    Watch watch = {envelope.megabytes, envelope.parent};
    uv_thread_t watcher;
    if (uv_thread_create(&watcher, keep_watch, &watch))
        _Exit(EXIT_CRASHED);
    for (Builder question = {0}, answer = {0};; receive(&envelope, sizeof envelope)) {
        watch.megabytes = envelope.megabytes;
        receive(builder_room(&question, envelope.length), envelope.length);
        builder_truncate(&answer, 0);
        builder_add(&answer, (Str){(const char *)&envelope, sizeof envelope});
        reply((Str){question.data, envelope.length}, &answer);
        envelope.length = answer.length - sizeof envelope;
        memcpy(answer.data, &envelope, sizeof envelope);
        stream_print(STREAM_OUTPUT, builder_view(&answer));
    }
}

/* The parent */

struct Child {
    uv_process_t process;
    uv_pipe_t input, output;
    uv_timer_t timer;
    unsigned holders; /* the handles that are still open */
    bool is_running, is_stopped;
    Waker waker;
    ChildLimits limits;
    ChildFeed rest; /* of the question */
    uint32_t sent;  /* of that rest */
    Builder answer, failure;
};

typedef struct Piece {
    uv_write_t request;
    Builder bytes;
} Piece;

static void wake(const Child *child) {
    if (child->waker.wake && !child->is_stopped)
        child->waker.wake(child->waker.data);
}

static void on_closed(uv_handle_t *handle) {
    Child *child = handle->data;
    if (--child->holders)
        return;
    builder_free(&child->answer);
    builder_free(&child->failure);
    free(child);
}

static void on_child_exit(uv_process_t *process, int64_t status, int signal_number) {
    Child *child = process->data;
    child->is_running = false;
    if (!child->failure.length && !signal_number && status == EXIT_MEMORY)
        builder_format(&child->failure, "needed more than %u MB", child->limits.megabytes);
    else if (!child->failure.length)
        builder_text(&child->failure, "crashed");
    uv_close((uv_handle_t *)process, on_closed);
    wake(child);
}

static void kill_child(Child *child) {
    if (child->is_running)
        (void)uv_process_kill(&child->process, SIGKILL);
}

static void on_timeout(uv_timer_t *timer) {
    Child *child = timer->data;
    if (!child->failure.length)
        builder_format(&child->failure, "took more than %u s", child->limits.seconds);
    kill_child(child);
}

static void lend_room(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Child *child = handle->data;
    *buffer = uv_buf_init(builder_room(&child->answer, READ_SIZE), READ_SIZE);
}

static void on_output(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    (void)buffer;
    Child *child = stream->data;
    if (count < 0)
        (void)uv_read_stop(stream);
    else
        child->answer.length += (size_t)count;
    if (child_answer(child, &(Str){0})) {
        (void)uv_timer_stop(&child->timer);
        wake(child);
    }
}

static int spawn(EventLoop *loop, Child *child, const char *argument) {
    char program[4096] = "";
    (void)uv_exepath(program, &(size_t){sizeof program}); /* an empty path fails below */
    /* Where there is such a link, it leads to this very program even after an upgrade. */
    static const char running[] = "/proc/self/exe";
    bool is_replaced = file_is_link(running) && !file_is_same(program, running);
    char *arguments[] = {program, (char *)argument, NULL};
    uv_stdio_container_t streams[] = {
        {UV_CREATE_PIPE | UV_READABLE_PIPE, {.stream = (uv_stream_t *)&child->input}},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&child->output}},
        {.flags = UV_IGNORE},
    };
    uv_process_options_t options = {
        .exit_cb = on_child_exit,
        .file = is_replaced ? running : program,
        .args = arguments,
        .flags = UV_PROCESS_WINDOWS_HIDE,
        .stdio_count = COUNT_OF(streams),
        .stdio = streams,
    };
    return uv_spawn(loop, &child->process, &options);
}

Child *child_start(EventLoop *loop, const char *argument, Waker waker) {
    Child *child = memory_zeroed(1, sizeof *child);
    (void)uv_pipe_init(loop, &child->input, false);
    (void)uv_pipe_init(loop, &child->output, false);
    (void)uv_timer_init(loop, &child->timer);
    int failure = spawn(loop, child, argument);
    child->process.data = child->input.data = child->output.data = child->timer.data = child;
    child->holders = 4;
    child->waker = waker;
    child->is_running = !failure;
    if (failure) {
        builder_format(&child->failure, "could not be started (%s)", uv_strerror(failure));
        uv_close((uv_handle_t *)&child->process, on_closed);
    } else {
        (void)uv_read_start((uv_stream_t *)&child->output, lend_room, on_output);
    }
    return child;
}

static void send_piece(Child *child, Builder bytes);

/* A write fails only when the child has ended, and its end is what gets reported. */
static void on_written(uv_write_t *request, int status) {
    Child *child = request->data;
    builder_free(&((Piece *)request)->bytes);
    free(request);
    if (!status && !child->is_stopped && child->sent < child->rest.length)
        send_piece(child, (Builder){0});
}

/* Sends the bytes, and the next piece of the rest. To copy all of a huge text at once would hold up
 * a keystroke. */
static void send_piece(Child *child, Builder bytes) {
    uint32_t start = child->sent, left = child->rest.length - start;
    child->sent += left < PIECE_SIZE ? left : PIECE_SIZE;
    if (left)
        child->rest.append(child->rest.source, start, child->sent, &bytes);
    Piece *piece = memory_resize(NULL, 1, sizeof *piece);
    *piece = (Piece){.request.data = child, .bytes = bytes};
    uv_buf_t buffer = uv_buf_init(bytes.data, (unsigned)bytes.length);
    if (!child->is_running ||
        uv_write(&piece->request, (uv_stream_t *)&child->input, &buffer, 1, on_written))
        on_written(&piece->request, UV_EPIPE);
}

void child_ask(Child *child, Str start, ChildFeed rest, ChildLimits limits) {
    child->rest = rest;
    child->sent = 0;
    child->answer.length = 0;
    child->limits = limits;
    Envelope envelope = {start.length + rest.length, limits.megabytes, uv_os_getpid()};
    Builder bytes = {0};
    builder_add(&bytes, (Str){(const char *)&envelope, sizeof envelope});
    builder_add(&bytes, start);
    send_piece(child, bytes);
    uv_update_time(child->timer.loop);
    (void)uv_timer_start(&child->timer, on_timeout, (uint64_t)limits.seconds * 1000, 0);
}

bool child_answer(const Child *child, Str *answer) {
    Str bytes = builder_view(&child->answer);
    Envelope envelope;
    if (bytes.length < sizeof envelope)
        return false;
    memcpy(&envelope, bytes.data, sizeof envelope);
    *answer = str_slice(bytes, sizeof envelope, bytes.length);
    return answer->length == envelope.length;
}

const char *child_failure(const Child *child) {
    return child->is_running ? NULL : child->failure.data;
}

void child_stop(Child *child) {
    child->is_stopped = true;
    kill_child(child);
    uv_close((uv_handle_t *)&child->input, on_closed);
    uv_close((uv_handle_t *)&child->output, on_closed);
    uv_close((uv_handle_t *)&child->timer, on_closed);
}

bool process_exists(int id) {
    return uv_kill(id, 0) != UV_ESRCH;
}
