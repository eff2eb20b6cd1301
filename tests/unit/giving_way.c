/* Messages that arrive while the server is in the middle of a request for a whole file. */
#include "analysis/base/memory.h"
#include "analysis/base/str.h"
#include "protocol/frame.h"
#include "server/server.h"
#include "tests/support/suite.h"

#include <jansson.h>

#define DOCUMENT "'textDocument':{'uri':'a'}"
#define RANGE "'range':{'start':{'line':0,'character':0},'end':{'line':0,'character':0}}"
#define HOVER                                                                                      \
    "{'id':3,'method':'textDocument/hover','params':{" DOCUMENT                                    \
    ",'position':{'line':0,'character':1}}}"
#define CHANGE                                                                                     \
    "{'method':'textDocument/didChange','params':{" DOCUMENT ",'contentChanges':[{" RANGE          \
    ",'text':' '}]}}"

typedef struct Editor {
    Server *server;
    const char *const *late; /* what it sends once the long request has started */
    Builder replies;         /* each one's id, and its error code if it has one */
} Editor;

static void send_json(Server *server, const char *quoted) {
    Builder body = {0};
    builder_text(&body, quoted);
    for (char *quote = body.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    FrameHeader header = frame_header(body.length);
    server_receive(server, header.text, header.length);
    server_receive(server, body.data, body.length);
    builder_free(&body);
}

static void take_reply(void *data, Bytes body) {
    Editor *editor = data;
    json_t *reply = json_loadb(body.data, body.length, 0, NULL);
    ck_assert_ptr_nonnull(reply);
    const json_t *code = json_object_get(json_object_get(reply, "error"), "code");
    builder_format(&editor->replies, " %d", (int)json_integer_value(json_object_get(reply, "id")));
    if (code)
        builder_format(&editor->replies, ":%d", (int)json_integer_value(code));
    json_decref(reply);
    bytes_free(&body);
}

static void send_late(void *data) {
    Editor *editor = data;
    while (*editor->late)
        send_json(editor->server, *editor->late++);
}

static void stay_asleep(void *data) {
    (void)data;
}

/* Request 2 is about a big file. The client retries it only if it is for hints. */
static void check_replies(const char *request, const char *const *late, const char *expected) {
    Arena arena = {0};
    uv_loop_t loop;
    ck_assert_int_eq(uv_loop_init(&loop), 0);
    Editor editor = {.late = late};
    editor.server = server_new((Host){&loop, &editor, take_reply, stay_asleep, send_late});
    send_json(editor.server,
              "{'id':1,'method':'initialize','params':{'capabilities':{'general':{"
              "'staleRequestSupport':{'retryOnContentModified':['textDocument/inlayHint']}}}}}");
    Builder open = {0};
    builder_text(&open,
                 "{'method':'textDocument/didOpen','params':{'textDocument':{'uri':'a','text':'%t "
                 "= OpTypeInt 32 0\\n");
    for (int i = 0; i < 20000; i++)
        builder_format(&open, "%%c%d = OpConstant %%t 0%o\\n", i, i);
    builder_text(&open, "%f = OpFunction %t None %t\\n%l = OpLabel\\n");
    for (int i = 0; i < 20000; i++)
        builder_format(&open, "%%v%d = OpIMul %%t %%c%d %%c7\\n", i, i);
    builder_text(&open, "'}}}");
    send_json(editor.server, builder_finish(&open, &arena).data);
    send_json(editor.server, request);
    while (server_has_messages(editor.server))
        server_step(editor.server);
    Str replies = builder_finish(&editor.replies, &arena);
    ck_assert_msg(!strcmp(replies.data, expected), "%s: %s", request, replies.data);
    server_free(editor.server);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    arena_free(&arena);
}

#define ASK(method, params) "{'id':2,'method':'" method "','params':{" DOCUMENT params "}}"
#define FROM_LINE(first, last)                                                                     \
    ",'range':{'start':{'line':" first ",'character':0},'end':{'line':" last ",'character':0}}"
#define ALL_HINTS ASK("textDocument/inlayHint", FROM_LINE("0", "99999"))

static const char *const long_requests[] = {
    ALL_HINTS,
    /* A short view, but the sweep has a long way to come. */
    ASK("textDocument/inlayHint", FROM_LINE("40000", "40002")),
    ASK("textDocument/semanticTokens/full", ""),
    ASK("textDocument/documentSymbol", ""),
    ASK("textDocument/formatting", ""),
    ASK("textDocument/rename", ",'position':{'line':0,'character':1},'newName':'%u'"),
    ASK("textDocument/codeAction", FROM_LINE("0", "0") ",'context':{'only':['source.spirv.fold']}"),
    ASK("textDocument/codeAction", FROM_LINE("0", "0") ",'context':{'only':['source.spirv.dce']}"),
    ASK("spirv/facts", ""),
    ASK("spirv/target", ""),
};

START_TEST(a_request_at_the_cursor_is_answered_meanwhile) {
    for (size_t i = 0; i < COUNT_OF(long_requests); i++)
        check_replies(long_requests[i], (const char *[]){HOVER, NULL}, " 1 3 2");
}
END_TEST

START_TEST(a_request_that_has_started_can_be_cancelled) {
    for (size_t i = 0; i < COUNT_OF(long_requests); i++)
        check_replies(long_requests[i],
                      (const char *[]){"{'method':'$/cancelRequest','params':{'id':2}}", NULL},
                      " 1 2:-32800");
}
END_TEST

START_TEST(a_change_ends_only_what_the_client_would_ask_again) {
    check_replies(ALL_HINTS, (const char *[]){CHANGE, HOVER, NULL}, " 1 2:-32801 3");
    check_replies(ASK("spirv/facts", ""), (const char *[]){CHANGE, HOVER, NULL}, " 1 2 3");
}
END_TEST

SUITE("giving way", a_request_at_the_cursor_is_answered_meanwhile,
      a_request_that_has_started_can_be_cancelled,
      a_change_ends_only_what_the_client_would_ask_again)
