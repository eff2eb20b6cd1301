#include "server/core/embedded.h"
#include "server/core/state.h"

enum { MAX_MESSAGE = 1024, MAX_LINES_IN_VIEW = 1000 };

const Area *const server_areas[] = {
    &reading_area, &views_area,   &navigation_area, &writing_area,
    &actions_area, &running_area, &core_area,       NULL,
};

void request_fail(Request *request, RpcError error, const char *format, ...) {
    char message[MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    request->error = error;
    request->error_message = str_copy(request->arena, str_of(message));
}

Str request_text(const json_t *json) {
    return (Str){json_string_value(json), json_string_length(json)};
}

Str request_string(const json_t *object, const char *key) {
    return request_text(json_object_get(object, key));
}

void request_use(Request *request, Document *document) {
    request->document = document;
    request->settings = document_settings(document);
    request->module = document->module;
    request->ir = module_ir(document->module);
    request->span =
        (Span){0, text_length(document->host ? host_text(document->host) : request->ir->text)};
}

bool request_select(Request *request, const json_t *uri) {
    Document *document = sync_find(request->server, request_text(uri));
    if (document)
        request_use(request, document);
    return document;
}

bool request_select_revision(Request *request, const json_t *uri, uint64_t revision) {
    if (!request_select(request, uri))
        return false;
    Document *file = request->document;
    Documents regions = file->host ? embedded_regions(request->server, file) : (Documents){0};
    ARRAY_EACH (region, regions)
        if ((*region)->revision == revision)
            request_use(request, embedded_enter(request->server, *region));
    return request->document->revision == revision;
}

bool request_select_at(Request *request, const json_t *uri, Position position) {
    if (!request_select(request, uri))
        return false;
    Document *found = request->document;
    if (found->host)
        found = embedded_region_at(request->server, found, document_offset(found, position));
    if (found)
        request_use(request, found);
    return found;
}

Documents request_documents(const Request *request) {
    return (Documents){request->server->documents.items, request->server->documents.count};
}

static const Method *find_method(const char *name) {
    for (const Area *const *area = server_areas; *area; area++)
        for (const Method *method = (*area)->methods; method->name; method++)
            if (!strcmp(method->name, name))
                return method;
    return NULL;
}

MessageReach request_reach(const Message *message) {
    const Method *method = find_method(message->method);
    PositionRange range;
    switch (method ? method->needs : NEEDS_NOTHING) {
    case NEEDS_SERVER:
        return REACH_SERVER;
    case NEEDS_NOTHING:
        return REACH_ANY_DOCUMENT;
    case NEEDS_DOCUMENT:
        return REACH_DOCUMENT;
    case NEEDS_RANGE:
        return position_read_range(json_object_get(message->params, "range"), &range) &&
                       range.end.line - range.start.line <= MAX_LINES_IN_VIEW
                   ? REACH_PLACE
                   : REACH_DOCUMENT;
    case NEEDS_ITEM:
        return REACH_ITEM;
    default:
        return REACH_PLACE;
    }
}

/* Returns what is wrong with the parameters, or null. */
static const char *prepare(Request *request, RequestNeeds needs) {
    const json_t *params = request->params;
    const json_t *uri = json_object_get(json_object_get(params, "textDocument"), "uri");
    if (needs >= NEEDS_DOCUMENT && !request_select(request, uri))
        return "textDocument.uri names no open document";
    PositionRange range;
    if (needs == NEEDS_POSITION) {
        if (!position_read(json_object_get(params, "position"), &range.start))
            return "position needs a line and a character";
        request->offset = document_offset(request->document, range.start);
    } else if (needs == NEEDS_RANGE) {
        if (!position_read_range(json_object_get(params, "range"), &range))
            return "range needs a start and an end";
        request->span = document_span(request->document, range);
    }
    return NULL;
}

static void dispatch(Request *request, const char *name) {
    const Method *method = find_method(name);
    bool initializes = !strcmp(name, "initialize");
    const char *problem = NULL;
    if (request->server->phase == PHASE_STARTING && !initializes)
        request_fail(request, RPC_NOT_INITIALIZED, "the first request must be initialize");
    else if (request->server->phase == PHASE_SHUT_DOWN)
        request_fail(request, RPC_INVALID_REQUEST, "the server has shut down");
    else if (request->server->phase == PHASE_RUNNING && initializes)
        request_fail(request, RPC_INVALID_REQUEST, "the server is initialized already");
    else if (!method)
        request_fail(request, RPC_METHOD_NOT_FOUND, "unknown method %.100s", name);
    else if ((problem = prepare(request, method->needs)))
        request_fail(request, RPC_INVALID_PARAMS, "%s", problem);
    else if (request->document && request->document->host)
        embedded_dispatch(request, method);
    else
        method->handle(request);
    if (request->document && request->document->region.refusal) {
        request_fail(request, RPC_REQUEST_FAILED, "%s", request->document->region.refusal);
        request->document->region.refusal = NULL;
    }
}

bool request_answer(Server *server, const Message *message) {
    Arena arena = {0};
    Writer out = {0};
    Request request = {.params = message->params,
                       .out = &out,
                       .arena = &arena,
                       .client = &server->client,
                       .server = server};
    message_begin_response(&out, message->id);
    writer_key(&out, "result", strlen("result"));
    dispatch(&request, message->method);
    if (server->pacer.has_stopped) {
        builder_free(&out.bytes);
    } else if (request.error) {
        builder_free(&out.bytes);
        server_send_error(server, message->id, request.error, request.error_message.data);
    } else {
        if (!out.needs_comma)
            writer_null(&out, NULL);
        server_send(server, &out);
    }
    arena_free(&arena);
    return !server->pacer.has_stopped;
}
