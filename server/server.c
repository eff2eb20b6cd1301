#include "server/report.h"
#include "server/state.h"

enum {
    MOST_QUEUED = 4096,
    MOST_QUEUED_BYTES = 64 << 20,
    MOST_OVERTAKEN = 64,
    PAUSE_NANOSECONDS = 500000
};

Server *server_new(Host host) {
    Server *server = memory_zeroed(1, sizeof *server);
    server->host = host;
    server->initial_settings = server->settings = settings_default();
    server->reporter = report_start(server);
    return server;
}

void server_free(Server *server) {
    report_stop(server->reporter);
    ARRAY_EACH (document, server->documents)
        document_close(*document);
    for (uint32_t i = server->queue_start; i < server->queue.count; i++)
        message_free(&server->queue.items[i].message);
    array_free(&server->documents);
    array_free(&server->queue);
    frame_free(&server->framer);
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

void server_show(Server *server, ShowType type, Str message) {
    Writer params = {0};
    writer_object(&params, NULL);
    writer_number(&params, "type", type);
    reply_str(&params, "message", message);
    writer_end_object(&params);
    server_notify(server, "window/showMessage", &params);
}

/* Receiving */

static void cancel_if_named(Waiting *waiting, const json_t *id) {
    if (waiting->message.kind == MESSAGE_REQUEST && json_equal(waiting->message.id, id))
        waiting->is_cancelled = true;
}

static void cancel(Server *server, const json_t *id) {
    cancel_if_named(&server->current, id);
    for (uint32_t i = server->queue_start; i < server->queue.count; i++)
        cancel_if_named(&server->queue.items[i], id);
}

static void enqueue(Server *server, Message message) {
    if (message.kind == MESSAGE_NOTIFICATION && !strcmp(message.method, "$/cancelRequest")) {
        cancel(server, json_object_get(message.params, "id"));
        message_free(&message);
        return;
    }
    server->queued_bytes += message.body.length;
    array_push(&server->queue, (Waiting){.message = message});
}

static Message unreadable(const char *reason) {
    return (Message){.kind = MESSAGE_INVALID, .error = RPC_PARSE_ERROR, .reason = reason};
}

void server_receive(Server *server, const char *data, size_t length) {
    const char *end = data + length;
    Bytes body;
    for (FrameStatus status; (status = frame_read(&server->framer, &data, end, &body));) {
        if (status == FRAME_BODY)
            enqueue(server, message_parse(body));
        else if (status == FRAME_NO_LENGTH)
            enqueue(server, unreadable("the message has no Content-Length"));
        else
            enqueue(server, unreadable("the message is over the limit of " FRAME_MAX_TEXT));
    }
}

bool server_is_full(const Server *server) {
    return server->queue.count >= MOST_QUEUED || server->queued_bytes >= MOST_QUEUED_BYTES;
}

bool server_has_messages(const Server *server) {
    return server->queue.count;
}

/* Handling */

static void notice(Server *server, const Message *message) {
    static const struct {
        const char *method;
        void (*handle)(Server *server, const Message *message);
    } notifications[] = {
        {"textDocument/didChange", sync_change},
        {"textDocument/didOpen", sync_open},
        {"textDocument/didClose", sync_close},
        {"initialized", configuration_subscribe},
        {"workspace/didChangeConfiguration", configuration_changed},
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

static void answer(Server *server, const Waiting *waiting, Pace *pace) {
    const Message *message = &waiting->message;
    if (!waiting->is_cancelled) {
        request_answer(server, message, pace);
        if (!pace || !pace->has_stopped)
            return;
    }
    if (waiting->is_cancelled)
        server_send_error(server, message->id, RPC_CANCELLED, "the request was cancelled");
    else
        server_send_error(server, message->id, RPC_CONTENT_MODIFIED, "the document has changed");
}

static const Message *waiting_at(const Server *server, uint32_t place) {
    return &server->queue.items[server->queue_start + place].message;
}

/* How many messages at the front of the queue only ask, and so may be answered in any order. */
static uint32_t count_questions(const Server *server) {
    uint32_t count = 0;
    while (count < server->queue.count - server->queue_start && count < MOST_OVERTAKEN &&
           waiting_at(server, count)->kind == MESSAGE_REQUEST &&
           strcmp(waiting_at(server, count)->method, "shutdown") != 0 &&
           server->phase == PHASE_RUNNING)
        count++;
    return count;
}

/* A person waits for what is asked at the cursor or in view, so that goes ahead of the requests
 * for whole files that editors send in the same breath. Nothing overtakes a change. */
static bool find_local(const Server *server, uint32_t *place) {
    uint32_t count = count_questions(server);
    for (*place = 0; *place < count; ++*place)
        if (request_is_local(waiting_at(server, *place)))
            return true;
    *place = 0;
    return false;
}

static Waiting take(Server *server, uint32_t place) {
    Waiting *first = &server->queue.items[server->queue_start];
    Waiting taken = first[place];
    memmove(first + 1, first, place * sizeof *first);
    if (++server->queue_start == server->queue.count)
        server->queued_bytes = server->queue_start = server->queue.count = 0;
    return taken;
}

static const json_t *uri_of(const Message *message) {
    return json_object_get(json_object_get(message->params, "textDocument"), "uri");
}

/* A change waits for the request in hand, and the client has said that it would ask again. */
static bool is_outdated(const Server *server) {
    const Message *current = &server->current.message;
    uint32_t place = count_questions(server);
    if (place == server->queue.count - server->queue_start)
        return false;
    const Message *next = waiting_at(server, place);
    return next->kind == MESSAGE_NOTIFICATION && !strcmp(next->method, "textDocument/didChange") &&
           json_equal(uri_of(next), uri_of(current)) &&
           client_lists(&server->client, "general.staleRequestSupport.retryOnContentModified",
                        current->method);
}

/* The pace of a long request: answers the local ones that have come since. */
static bool give_way(void *data) {
    Server *server = data;
    if (uv_hrtime() - server->last_pause < PAUSE_NANOSECONDS)
        return true;
    server->host.catch_up(server->host.data);
    for (uint32_t place; find_local(server, &place);) {
        Waiting local = take(server, place);
        answer(server, &local, NULL);
        message_free(&local.message);
    }
    server->last_pause = uv_hrtime();
    return !server->current.is_cancelled && !is_outdated(server);
}

static void handle_next(Server *server) {
    uint32_t place;
    find_local(server, &place);
    server->current = take(server, place);
    server->last_pause = uv_hrtime();
    Message *message = &server->current.message;
    switch (message->kind) {
    case MESSAGE_REQUEST:
        answer(server, &server->current, &(Pace){.go_on = give_way, .data = server});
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
    server->current = (Waiting){0};
}

bool server_step(Server *server) {
    if (!server_has_messages(server)) {
        /* A slice between the pieces of a long message would hold up each of them. */
        bool is_receiving = server->framer.state != FRAMER_HEADER;
        return !is_receiving && server->phase == PHASE_RUNNING && report_step(server->reporter);
    }
    handle_next(server);
    return true;
}

bool server_has_exited(const Server *server) {
    return server->has_exited;
}

void server_watch_client(Server *server) {
    server->has_exited |= server->client_process && uv_kill(server->client_process, 0) == UV_ESRCH;
}

int server_exit_status(const Server *server) {
    return server->phase != PHASE_SHUT_DOWN;
}
