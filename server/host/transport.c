/* One thread, and one step of the server in each turn of the loop. Input is read between any two
 * steps, so a request waits for one slice of background work at most. Output never blocks. */
#include "server/host/transport.h"

#include "analysis/base/memory.h"
#include "protocol/frame.h"
#include "server/host/stream.h"

#include <stdlib.h>
#include <uv.h>

enum {
    READ_SIZE = 64 << 10,
    MAX_UNREAD = 64 << 20, /* with more than this unread by the client, the server waits */
    NANOSECONDS_BETWEEN_PAUSES = 500000,
    WATCH_MILLISECONDS = 1000,
    /* How many watches the client may go without reading, once its input has ended, and while the
     * server waits for it. A suspended editor is neither, so it keeps its server. */
    PATIENCE_AT_END = 2,
    PATIENCE_WAITING = 30,
};

typedef struct Transport {
    EventLoop *loop;
    const Service *service;
    void *server; /* what the service started */
    /* A file or a terminal cannot be polled; it is read and written in place. */
    uv_pipe_t input, output;
    bool input_is_pipe, output_is_pipe;
    bool is_reading, input_ended, is_closed;
    uv_idle_t idle;
    uv_timer_t watch;
    size_t sent, read_at_last_watch;
    unsigned idle_watches;
    char buffer[READ_SIZE];
} Transport;

typedef struct Outgoing {
    uv_write_t request;
    FrameHeader header;
    Builder body;
} Outgoing;

static ServiceState state(const Transport *transport) {
    return transport->service->state(transport->server);
}

/* While the idle handle is active the loop does not block, and each turn is followed by a step. */
static void stay_awake(uv_idle_t *idle) {
    (void)idle;
}

static void wake(void *data) {
    Transport *transport = data;
    if (!transport->is_closed)
        (void)uv_idle_start(&transport->idle, stay_awake);
}

static void close_all(Transport *transport) {
    if (transport->is_closed)
        return;
    transport->is_closed = true;
    uv_close((uv_handle_t *)&transport->input, NULL);
    uv_close((uv_handle_t *)&transport->output, NULL);
    uv_close((uv_handle_t *)&transport->idle, NULL);
    uv_close((uv_handle_t *)&transport->watch, NULL);
}

/* Output */

static size_t unread(const Transport *transport) {
    return uv_stream_get_write_queue_size((const uv_stream_t *)&transport->output);
}

static bool is_congested(void *transport) {
    return unread(transport) > MAX_UNREAD;
}

static void written(uv_write_t *request, int status) {
    Transport *transport = request->data;
    builder_free(&((Outgoing *)request)->body);
    free(request);
    if (status < 0)
        close_all(transport);
    wake(transport);
}

static void send_body(void *data, Builder body) {
    Transport *transport = data;
    Outgoing *outgoing = memory_resize(NULL, 1, sizeof *outgoing);
    *outgoing = (Outgoing){.request.data = data, .header = frame_header(body.length), .body = body};
    uv_buf_t parts[] = {{.base = outgoing->header.text, .len = outgoing->header.length},
                        {.base = body.data, .len = body.length}};
    transport->sent += parts[0].len + parts[1].len;
    if (!transport->output_is_pipe) {
        int status = stream_write(STREAM_OUTPUT, (Str){parts[0].base, parts[0].len});
        written(&outgoing->request,
                status ? status : stream_write(STREAM_OUTPUT, builder_view(&body)));
        return;
    }
    int status = uv_write(&outgoing->request, (uv_stream_t *)&transport->output, parts, 2, written);
    if (status < 0)
        written(&outgoing->request, status);
}

/* Input */

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    *buffer = uv_buf_init(((Transport *)handle->loop->data)->buffer, READ_SIZE);
}

static void received(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    Transport *transport = stream->loop->data;
    if (count > 0)
        transport->service->receive(transport->server, buffer->base, (size_t)count);
    transport->input_ended = count < 0;
    if (transport->input_ended || state(transport).is_full) {
        (void)uv_read_stop(stream);
        transport->is_reading = false;
    }
    wake(transport);
}

static void read_file(Transport *transport) {
    uv_buf_t buffer = uv_buf_init(transport->buffer, READ_SIZE);
    int count = stream_read(STREAM_INPUT, transport->buffer, READ_SIZE);
    received((uv_stream_t *)&transport->input, count ? count : UV_EOF, &buffer);
}

static void keep_reading(Transport *transport) {
    if (transport->is_reading || transport->input_ended || state(transport).has_messages)
        return;
    if (transport->input_is_pipe) {
        transport->is_reading = true;
        transport->input_ended =
            uv_read_start((uv_stream_t *)&transport->input, lend_buffer, received) < 0;
    } else {
        read_file(transport);
    }
}

/* The loop */

/* The message in hand may itself have filled the queue, and so have stopped the reading. */
static void catch_up(void *data) {
    Transport *transport = data;
    if (transport->input_is_pipe && !transport->is_closed)
        keep_reading(transport);
    (void)uv_run(transport->loop, UV_RUN_NOWAIT);
}

/* Runs outside the loop's callbacks, so that a long request can turn the loop itself. */
static void step(Transport *transport) {
    uv_idle_t *idle = &transport->idle;
    keep_reading(transport);
    bool is_over =
        state(transport).has_exited || (transport->input_ended && !state(transport).has_messages);
    if (is_over && !unread(transport)) {
        close_all(transport);
    } else if (is_over || is_congested(transport)) {
        (void)uv_idle_stop(idle);
    } else if (!transport->service->step(transport->server) && transport->is_reading) {
        (void)uv_idle_stop(idle);
    }
}

static void watch(uv_timer_t *timer) {
    Transport *transport = timer->loop->data;
    size_t read = transport->sent - unread(transport);
    bool is_stuck = unread(transport) && read == transport->read_at_last_watch;
    transport->read_at_last_watch = read;
    transport->idle_watches = is_stuck ? transport->idle_watches + 1 : 0;
    if (transport->service->watch)
        transport->service->watch(transport->server);
    bool is_ending = transport->input_ended || state(transport).has_exited;
    if ((is_ending && transport->idle_watches >= PATIENCE_AT_END) ||
        (is_congested(transport) && transport->idle_watches >= PATIENCE_WAITING))
        close_all(transport);
    if (is_ending)
        wake(transport);
}

static bool open_pipe(uv_loop_t *loop, uv_pipe_t *pipe, uv_file file) {
    uv_handle_type type = uv_guess_handle(file);
    (void)uv_pipe_init(loop, pipe, false);
    return (type == UV_NAMED_PIPE || type == UV_TCP) && !uv_pipe_open(pipe, file);
}

int transport_serve(const Service *service) {
    Transport *transport = memory_zeroed(1, sizeof *transport);
    EventLoop *loop = transport->loop = events_new();
    loop->data = transport;
    transport->input_is_pipe = open_pipe(loop, &transport->input, 0);
    transport->output_is_pipe = open_pipe(loop, &transport->output, 1);
    transport->service = service;
    transport->server = service->start((Host){loop, transport, send_body, wake, catch_up,
                                              is_congested, NANOSECONDS_BETWEEN_PAUSES});
    (void)uv_idle_init(loop, &transport->idle);
    (void)uv_timer_init(loop, &transport->watch);
    (void)uv_timer_start(&transport->watch, watch, WATCH_MILLISECONDS, WATCH_MILLISECONDS);
    wake(transport);
    while (!transport->is_closed) {
        (void)uv_run(loop, UV_RUN_ONCE);
        if (uv_is_active((uv_handle_t *)&transport->idle))
            step(transport);
    }

    int status = service->stop(transport->server);
    events_free(loop);
    free(transport);
    return status;
}
