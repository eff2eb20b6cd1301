#include "tests/fuzz/harness.h"

#include "protocol/frame.h"

#include <stdlib.h>

static const char capabilities[] =
    "{'general': {'positionEncodings': ['utf-8']},"
    " 'workspace': {'workspaceEdit': {'documentChanges': true}},"
    " 'window': {'showDocument': {'support': true}},"
    " 'textDocument': {"
    "  'hover': {'contentFormat': ['markdown']},"
    "  'documentSymbol': {'hierarchicalDocumentSymbolSupport': true},"
    "  'completion': {'completionItem': {'snippetSupport': true}},"
    "  'codeAction': {'dataSupport': true, 'resolveSupport': {'properties': ['edit']},"
    "   'codeActionLiteralSupport': {'codeActionKind': {'valueSet': ['quickfix', 'refactor']}}},"
    "  'publishDiagnostics': {'relatedInformation': true, 'tagSupport': {'valueSet': [1]}}}}";

void harness_require(bool condition, const char *message) {
    if (condition)
        return;
    (void)fprintf(stderr, "%s\n", message);
    abort();
}

/* An id goes back digit for digit, but jansson reads no integer of over 64 bits. */
static void shorten_id(Builder *body) {
    enum { CHARACTERS_KEPT = 18 };
    Str start = STR("{\"jsonrpc\":\"2.0\",\"id\":");
    if (!str_starts_with(builder_view(body), start))
        return;
    char *id = body->data + start.length;
    size_t length = strspn(id, "-0123456789");
    if (length > CHARACTERS_KEPT)
        memset(id + CHARACTERS_KEPT, ' ', length - CHARACTERS_KEPT);
}

static void take(void *data, Builder body) {
    Harness *harness = data;
    shorten_id(&body);
    json_error_t error;
    json_t *message =
        json_loadb(body.data, body.length, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    harness_require(message, error.text);
    builder_free(&body);
    if (json_object_get(message, "method")) {
        json_decref(message);
    } else {
        json_decref(harness->reply);
        harness->reply = message;
    }
}

static void ignore(void *data) {
    (void)data;
}

static bool never(void *data) {
    (void)data;
    return false;
}

void harness_feed(Harness *harness, Str bytes) {
    server_receive(harness->server, bytes.data, bytes.length);
    while (server_has_messages(harness->server))
        server_step(harness->server);
}

static void send_message(Harness *harness, const char *id, const char *method, Str params) {
    Builder body = {0};
    builder_format(&body, "{%s\"method\":\"%s\",\"params\":", id, method);
    builder_add(&body, params);
    builder_char(&body, '}');
    FrameHeader header = frame_header(body.length);
    harness_feed(harness, (Str){header.text, header.length});
    harness_feed(harness, builder_view(&body));
    builder_free(&body);
}

void harness_notify(Harness *harness, const char *method, Str params) {
    send_message(harness, "", method, params);
}

json_t *harness_request(Harness *harness, const char *method, const json_t *params) {
    json_decref(harness->reply);
    harness->reply = NULL;
    char *text = json_dumps(params, JSON_COMPACT | JSON_ENCODE_ANY);
    send_message(harness, "\"id\":1,", method, str_of(text));
    free(text);
    harness_require(harness->reply, "a request got no answer");
    return json_incref(json_object_get(harness->reply, "result"));
}

void harness_start(Harness *harness, bool is_capable) {
    *harness = (Harness){0};
    harness_require(!uv_loop_init(&harness->loop), "no event loop");
    harness->server = server_new((Host){&harness->loop, harness, take, ignore, ignore, never, 0});
    Builder params = {0};
    builder_format(&params,
                   "{'capabilities': %s, 'initializationOptions':"
                   " {'validator.enable': false, 'hints.operandNames': true}}",
                   is_capable ? capabilities : "{}");
    for (char *quote = params.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    send_message(harness, "\"id\":1,", "initialize", builder_view(&params));
    harness_require(json_object_get(harness->reply, "result"), "initialize failed");
    builder_free(&params);
}

void harness_stop(Harness *harness) {
    server_free(harness->server);
    (void)uv_run(&harness->loop, UV_RUN_DEFAULT);
    harness_require(!uv_loop_close(&harness->loop), "a handle is left open");
    json_decref(harness->reply);
}
