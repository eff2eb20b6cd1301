#include "server/core/report.h"
#include "server/core/running/live.h"
#include "server/core/state.h"

enum {
    MAX_NESTED_TASKS = 8,
    SHORT_TEXT_BYTES = 128 << 10, /* some 2,500 lines, on which any request is over in a moment */
};

static bool give_way(void *data);

Server *server_new(Host host) {
    Server *server = memory_zeroed(1, sizeof *server);
    server->host = host;
    server->pacer = (Pacer){.go_on = give_way, .data = server};
    server->reporter = report_start(server);
    server->live = live_new(server);
    return server;
}

void server_free(Server *server) {
    report_stop(server->reporter);
    live_free(server->live);
    ARRAY_EACH (document, server->documents)
        document_close(*document);
    array_free(&server->documents);
    queue_free(&server->queue);
    frame_free(&server->framer);
    configuration_free(server);
    client_free(&server->client);
    free(server);
}

/* Sending */

void server_send(Server *server, Writer *message) {
    writer_end_object(message);
    server->host.send(server->host.data, message->bytes);
    *message = (Writer){0};
}

void server_send_error(Server *server, json_t *id, RpcError error, const char *reason) {
    Writer out = {0};
    message_begin_error(&out, id, error, reason);
    server_send(server, &out);
}

static void send_call(Server *server, const char *method, uint64_t id, Writer *params) {
    Writer out = {0};
    message_begin_call(&out, method, id);
    if (params->bytes.length)
        writer_nested(&out, "params", params);
    server_send(server, &out);
}

void server_notify(Server *server, const char *method, Writer *params) {
    send_call(server, method, 0, params);
}

void server_ask(Server *server, const char *method, Writer *params) {
    send_call(server, method, ++server->last_call, params);
}

void server_refresh_hints(Server *server) {
    if (client_has(&server->client, "workspace.inlayHint.refreshSupport"))
        server_ask(server, "workspace/inlayHint/refresh", &(Writer){0});
}

void server_refresh_lenses(Server *server) {
    if (client_has(&server->client, "workspace.codeLens.refreshSupport"))
        server_ask(server, "workspace/codeLens/refresh", &(Writer){0});
}

void server_show(Server *server, ShowType type, Str message) {
    Writer params = {0};
    writer_object(&params, NULL);
    writer_number(&params, "type", type);
    reply_str(&params, "message", message);
    writer_end_object(&params);
    server_notify(server, "window/showMessage", &params);
}

/* Receiving */

/* What a document's size will be when the message has its turn is only a guess, and a wrong one
 * costs only time. */
static Waiting classify(const Server *server, Message message) {
    const json_t *uri = json_object_get(json_object_get(message.params, "textDocument"), "uri");
    Waiting waiting = {.message = message, .uri = json_is_string(uri) ? uri : NULL};
    if (message.kind == MESSAGE_REQUEST) {
        const Document *document = sync_find(server, request_text(uri));
        MessageReach reach = request_reach(&message);
        waiting.uri = reach == REACH_PLACE || reach == REACH_DOCUMENT ? waiting.uri : NULL;
        waiting.is_question = reach != REACH_SERVER;
        waiting.is_local = reach == REACH_PLACE || reach == REACH_ITEM;
        waiting.is_short = waiting.is_local ||
                           (document && text_length(document_text(document)) <= SHORT_TEXT_BYTES);
    } else if (message.kind == MESSAGE_NOTIFICATION &&
               str_starts_with(str_of(message.method), STR("textDocument/"))) {
        waiting.is_short = message.body.length <= SHORT_TEXT_BYTES;
    } else {
        waiting.uri = NULL;
    }
    return waiting;
}

static void enqueue(Server *server, Message message) {
    if (message.kind == MESSAGE_NOTIFICATION && !strcmp(message.method, "$/cancelRequest")) {
        queue_cancel(&server->queue, json_object_get(message.params, "id"));
        message_free(&message);
    } else {
        queue_push(&server->queue, classify(server, message));
    }
}

static Message unreadable(const char *reason) {
    return (Message){.kind = MESSAGE_INVALID, .error = RPC_PARSE_ERROR, .reason = reason};
}

void server_receive(Server *server, const char *data, size_t length) {
    const char *end = data + length;
    Builder body;
    for (FrameStatus status; (status = frame_read(&server->framer, &data, end, &body));) {
        if (status == FRAME_BODY)
            enqueue(server, message_parse(body));
        else if (status == FRAME_NO_LENGTH)
            enqueue(server, unreadable("the message has no Content-Length"));
        else
            enqueue(server, unreadable("the message is over the limit of " FRAME_MAX_TEXT));
    }
}

bool server_has_messages(const Server *server) {
    return !queue_is_empty(&server->queue);
}

/* Handling */

static void notice(Server *server, Message *message) {
    static const struct {
        const char *method;
        void (*handle)(Server *server, Message *message);
    } notifications[] = {
        {"textDocument/didChange", sync_change},
        {"textDocument/didOpen", sync_open},
        {"textDocument/didClose", sync_close},
        {"initialized", configuration_subscribe},
        {"workspace/didChangeConfiguration", configuration_changed},
        {"workspace/didChangeWatchedFiles", configuration_file_changed},
        {"spirv/didChangeInputs", live_inputs_changed},
    };
    server->has_exited |= !strcmp(message->method, "exit");
    for (size_t i = 0; i < COUNT_OF(notifications) && server->phase == PHASE_RUNNING; i++)
        if (!strcmp(message->method, notifications[i].method))
            notifications[i].handle(server, message);
}

/* Editors only log an error without an id, yet what was lost may have been a change. */
static void reject(Server *server, const Message *message) {
    server_send_error(server, message->id, message->error, message->reason);
    if (message->error != RPC_PARSE_ERROR || server->phase != PHASE_RUNNING)
        return;
    Arena arena = {0};
    server_show(server, SHOW_ERROR,
                str_format(&arena,
                           "spirv-analyzer dropped a message from the editor: %s. If results look "
                           "out of place, reopen the file.",
                           message->reason));
    arena_free(&arena);
}

static void answer(Server *server, const Waiting *waiting) {
    const Message *message = &waiting->message;
    if (!waiting->is_cancelled && request_answer(server, message))
        return;
    if (waiting->is_cancelled)
        server_send_error(server, message->id, RPC_CANCELLED, "the request was cancelled");
    else
        server_send_error(server, message->id, RPC_CONTENT_MODIFIED, "the document has changed");
}

static void handle(Server *server, uint32_t place) {
    Queue *queue = &server->queue;
    Task task = {queue_take(queue, place), queue->task, queue->task ? queue->task->depth + 1 : 1};
    Message *message = &task.waiting.message;
    bool outer_has_stopped = server->pacer.has_stopped;
    queue->task = &task;
    server->pacer.has_stopped = false;
    server->last_pause = clock_nanoseconds();
    switch (message->kind) {
    case MESSAGE_REQUEST:
        answer(server, &task.waiting);
        break;
    case MESSAGE_NOTIFICATION:
        notice(server, message);
        break;
    case MESSAGE_RESPONSE:
        configuration_answered(server, message);
        break;
    case MESSAGE_INVALID:
        reject(server, message);
        break;
    }
    message_free(message);
    queue->task = task.outer;
    server->pacer.has_stopped = outer_has_stopped;
}

/* A change waits for the request, and the client has said that it would ask again. */
static bool is_outdated(const Server *server, const Waiting *waiting) {
    return waiting->is_question && queue_has_change(&server->queue, waiting->uri) &&
           client_lists(&server->client, "general.staleRequestSupport.retryOnContentModified",
                        waiting->message.method);
}

/* The pace of all long work: handles the short messages that have come since. Background checks
 * have no task, and end their slices themselves. */
static bool give_way(void *data) {
    Server *server = data;
    Task *task = server->queue.task;
    if (!task || clock_nanoseconds() - server->last_pause < server->host.nanoseconds_between_pauses)
        return true;
    server->host.catch_up(server->host.data);
    for (uint32_t place; task->depth < MAX_NESTED_TASKS &&
                         !server->host.is_congested(server->host.data) &&
                         queue_find_short(&server->queue, &place);)
        handle(server, place);
    task->waiting.passes = 0;
    server->last_pause = clock_nanoseconds();
    return !task->waiting.is_cancelled && !is_outdated(server, &task->waiting);
}

bool server_step(Server *server) {
    if (!server_has_messages(server)) {
        /* A slice between the pieces of a long message would hold up each of them. */
        bool is_receiving = server->framer.state != FRAMER_HEADER;
        return !is_receiving && server->phase == PHASE_RUNNING &&
               (report_step(server->reporter) || live_step(server));
    }
    uint32_t place = 0;
    queue_find_short(&server->queue, &place);
    handle(server, place);
    return true;
}

/* The service */

static void *start(Host host) {
    return server_new(host);
}

static void receive(void *server, const char *data, size_t length) {
    server_receive(server, data, length);
}

static bool step(void *server) {
    return server_step(server);
}

static ServiceState state(const void *data) {
    const Server *server = data;
    return (ServiceState){server_has_messages(server), queue_is_full(&server->queue),
                          server->has_exited};
}

static void watch(void *data) {
    Server *server = data;
    server->has_exited |= server->client_process && !process_exists(server->client_process);
    live_watch(server);
}

static int stop(void *data) {
    Server *server = data;
    int status = server->phase != PHASE_SHUT_DOWN;
    server_free(server);
    return status;
}

const Service server_service = {start, receive, step, state, watch, stop};
