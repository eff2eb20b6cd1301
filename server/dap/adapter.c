/* Takes the client's requests in order. While none waits, the run moves on. */
#include "server/dap/adapter.h"

#include "server/dap/session.h"

enum { MAX_WAITING = 1000, ERROR_ID = 1 };

static void *start(Host host) {
    DapSession *session = memory_zeroed(1, sizeof *session);
    *session = (DapSession){.host = host, .first_line = 1, .first_column = 1};
    return session;
}

static int stop(void *data) {
    DapSession *session = data;
    launch_close(session);
    ARRAY_EACH (body, session->inbox)
        builder_free(body);
    array_free(&session->inbox);
    array_free(&session->handles);
    arena_free(&session->handle_arena);
    frame_free(&session->framer);
    free(session);
    return 0;
}

/* Sending */

static Writer begin_message(const char *type) {
    Writer out = {0};
    writer_object(&out, NULL);
    writer_text(&out, "type", type);
    return out;
}

Writer dap_begin_event(const char *name) {
    Writer out = begin_message("event");
    writer_text(&out, "event", name);
    writer_object(&out, "body");
    return out;
}

void dap_send(DapSession *session, Writer *message) {
    writer_end_object(message);
    writer_number(message, "seq", ++session->last_seq);
    writer_end_object(message);
    session->host.send(session->host.data, message->bytes);
    *message = (Writer){0};
}

/* Leaves the body open. */
static Writer begin_response(const json_t *message, Str problem) {
    Writer out = begin_message("response");
    Str command = request_string(message, "command");
    writer_number(&out, "request_seq", dap_number(message, "seq"));
    reply_str(&out, "command", command.data ? command : STR(""));
    writer_bool(&out, "success", !problem.length);
    if (problem.length)
        reply_str(&out, "message", problem);
    writer_object(&out, "body");
    return out;
}

/* The text goes in as a variable, since braces in a format would be taken for one. */
static void send_error(DapSession *session, const json_t *message, Str problem) {
    Writer out = begin_response(message, problem);
    writer_object(&out, "error");
    writer_number(&out, "id", ERROR_ID);
    writer_text(&out, "format", "{reason}");
    writer_object(&out, "variables");
    reply_str(&out, "reason", problem);
    writer_end_object(&out);
    writer_end_object(&out);
    dap_send(session, &out);
}

/* Requests */

uint32_t dap_number(const json_t *object, const char *key) {
    json_int_t number = json_integer_value(json_object_get(object, key));
    return number > 0 && number <= INT32_MAX ? (uint32_t)number : 0;
}

bool dap_read_thread(DapRequest *request, uint32_t *invocation) {
    *invocation = dap_number(request->arguments, "threadId") - dap_thread_id(0);
    if (*invocation >= run_dispatch(request->debugger->run).invocations)
        request->problem = STR("there is no such thread");
    return !request->problem.length;
}

static const DapCommand *find_command(Str name) {
    static const DapCommand *const tables[] = {launch_commands, breakpoint_commands,
                                               motion_commands, inspection_commands};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const DapCommand *command = tables[i]; command->name; command++)
            if (str_equal(name, str_of(command->name)))
                return command;
    return NULL;
}

static void dispatch(DapRequest *request, const DapCommand *command) {
    const Debugger *debugger = request->debugger;
    if (!command)
        request->problem = STR("this request is not supported");
    else if (command->needs != DAP_ANY_TIME && !debugger)
        request->problem = STR("nothing has been launched");
    else if (command->needs == DAP_STOPPED &&
             (debugger->stop.reason == STOP_NONE || debugger->stop.reason == STOP_END))
        request->problem = STR("notStopped"); /* the protocol's own word */
    else
        command->handle(request);
}

static void answer(DapSession *session, const json_t *message) {
    Arena arena = {0};
    Writer out = begin_response(message, (Str){0});
    DapRequest request = {session, session->debugger, json_object_get(message, "arguments"), &out,
                          .arena = &arena};
    dispatch(&request, find_command(request_string(message, "command")));
    if (request.problem.length)
        send_error(session, message, request.problem);
    else
        dap_send(session, &out);
    builder_free(&out.bytes);
    if (request.event) {
        out = dap_begin_event(request.event);
        dap_send(session, &out);
    }
    arena_free(&arena);
}

/* What cannot be read has no number to answer to. */
static void handle(DapSession *session, Builder body) {
    json_t *message = body.length ? json_loadb(body.data, body.length, JSON_ALLOW_NUL, NULL) : NULL;
    Str type = request_string(message, "type");
    builder_free(&body);
    if (str_equal(type, STR("request")) && dap_number(message, "seq")) {
        answer(session, message);
    } else if (!str_equal(type, STR("response"))) {
        Writer out = dap_begin_event("output");
        writer_text(&out, "category", "important");
        writer_text(&out, "output",
                    "spirv-analyzer dropped a message that is no well-formed request.\n");
        dap_send(session, &out);
    }
    json_decref(message);
}

/* The service */

static void receive(void *data, const char *bytes, size_t length) {
    DapSession *session = data;
    const char *end = bytes + length;
    Builder body;
    for (FrameStatus status; (status = frame_read(&session->framer, &bytes, end, &body));)
        array_push(&session->inbox, status == FRAME_BODY ? body : (Builder){0});
}

static bool step(void *data) {
    DapSession *session = data;
    if (!session->inbox.count)
        return motion_step(session);
    Builder body = session->inbox.items[session->taken];
    session->inbox.items[session->taken++] = (Builder){0};
    if (session->taken == session->inbox.count)
        session->taken = session->inbox.count = 0;
    handle(session, body);
    return true;
}

static ServiceState state(const void *data) {
    const DapSession *session = data;
    return (ServiceState){session->inbox.count, session->inbox.count > MAX_WAITING,
                          session->has_exited};
}

const Service adapter_service = {start, receive, step, state, NULL, stop};
