/* Messages that arrive while the server is in the middle of work on a whole file. */
#include "analysis/base/memory.h"
#include "analysis/base/str.h"
#include "analysis/check/checker.h"
#include "analysis/flow/facts.h"
#include "protocol/frame.h"
#include "server/core/server.h"
#include "tests/support/suite.h"

#include <jansson.h>
#include <uv.h>

#define BIG "'textDocument':{'uri':'big'}"
#define SMALL "'textDocument':{'uri':'small'}"
#define AT(line) ",'position':{'line':" line ",'character':1}"
#define FROM_LINE(first, last)                                                                     \
    ",'range':{'start':{'line':" first ",'character':0},'end':{'line':" last ",'character':0}}"
#define REQUEST(id, method, params) "{'id':" id ",'method':'" method "','params':{" params "}}"
#define HOVER(id, document) REQUEST(id, "textDocument/hover", document AT("0"))
#define CHANGE(document)                                                                           \
    "{'method':'textDocument/didChange','params':{" document                                       \
    ",'contentChanges':[{'text':' '" FROM_LINE("0", "0") "}]}}"
#define CANCEL(id) "{'method':'$/cancelRequest','params':{'id':" id "}}"
/* No message, but what the editor does. */
#define STOP_READING "stop reading"
/* Stands for the big file's text. */
#define TEXT "$"
#define OPEN_BIG                                                                                   \
    "{'method':'textDocument/didOpen','params':{'textDocument':{'uri':'big','text':'" TEXT "'}}}"

/* So that one pause at the start of the work, or at its end, does not pass the test. */
enum { PAUSES_BEFORE_LATE = 10 };

typedef struct Editor {
    Server *server;
    /* What it sends once the long work has started. An empty string waits for the next pause. */
    const char *const *late;
    unsigned pauses;
    bool is_congested;
    unsigned repeats; /* how many more replies it follows with another hover */
    Builder replies;  /* each one's id, and its error code if it has one */
} Editor;

/* 4,000 numbered constants, and then a function that is one loop of as many instructions. */
static void write_big_text(Builder *out) {
    builder_text(out, "%t = OpTypeInt 32 0\\n");
    for (int i = 1; i <= 4000; i++)
        builder_format(out, "%%%d = OpConstant %%t 0%o\\n", i, i);
    builder_text(out, "%b = OpTypeBool %go = OpUndef %b %f = OpFunction %t None %t %l = OpLabel "
                      "OpBranch %head\\n%head = OpLabel OpLoopMerge %end %head None\\n");
    for (int i = 1; i <= 4000; i++)
        builder_format(out, "%%v%d = OpIMul %%t %%%d %%7\\n", i, i);
    builder_text(out, "OpBranchConditional %go %head %end %end = OpLabel OpReturn OpFunctionEnd");
}

static void send_json(Server *server, const char *quoted) {
    Builder body = {0};
    size_t before = strstr(quoted, "'" TEXT "'") ? strcspn(quoted, TEXT) : strlen(quoted);
    builder_add(&body, (Str){quoted, before});
    if (quoted[before]) {
        write_big_text(&body);
        builder_text(&body, quoted + before + strlen(TEXT));
    }
    for (char *quote = body.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    FrameHeader header = frame_header(body.length);
    server_receive(server, header.text, header.length);
    server_receive(server, body.data, body.length);
    builder_free(&body);
}

static void take_reply(void *data, Builder body) {
    Editor *editor = data;
    json_t *reply = json_loadb(body.data, body.length, 0, NULL);
    ck_assert_ptr_nonnull(reply);
    const json_t *id = json_object_get(reply, "id");
    const json_t *code = json_object_get(json_object_get(reply, "error"), "code");
    if (id)
        builder_format(&editor->replies, " %d", (int)json_integer_value(id));
    if (code)
        builder_format(&editor->replies, ":%d", (int)json_integer_value(code));
    if (id && editor->repeats && editor->repeats--)
        send_json(editor->server, HOVER("3", BIG));
    json_decref(reply);
    builder_free(&body);
}

static void send_late(void *data) {
    Editor *editor = data;
    if (++editor->pauses < PAUSES_BEFORE_LATE)
        return;
    while (*editor->late && **editor->late++) {
        if (!strcmp(editor->late[-1], STOP_READING))
            editor->is_congested = true;
        else
            send_json(editor->server, editor->late[-1]);
    }
}

static bool is_congested(void *editor) {
    return ((const Editor *)editor)->is_congested;
}

static void stay_asleep(void *data) {
    (void)data;
}

static void handle_all(Server *server) {
    while (server_has_messages(server))
        server_step(server);
}

/* The client retries a request only if it is for hints. */
static Builder replies_to(const char *work, const char *const *late, unsigned repeats) {
    uv_loop_t loop;
    ck_assert_int_eq(uv_loop_init(&loop), 0);
    Editor editor = {.late = (const char *[]){NULL}};
    editor.server =
        server_new((Host){&loop, &editor, take_reply, stay_asleep, send_late, is_congested, 0});
    send_json(editor.server,
              "{'id':1,'method':'initialize','params':{'capabilities':{'general':{"
              "'staleRequestSupport':{'retryOnContentModified':['textDocument/inlayHint']}}}}}");
    send_json(editor.server, OPEN_BIG);
    send_json(editor.server, "{'method':'textDocument/didOpen','params':{'textDocument':{"
                             "'uri':'small','text':'%t = OpTypeBool'}}}");
    handle_all(editor.server);
    editor.late = late;
    editor.pauses = 0;
    editor.repeats = repeats;
    if (repeats)
        send_json(editor.server, HOVER("3", BIG));
    send_json(editor.server, work);
    handle_all(editor.server);
    server_free(editor.server);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    return editor.replies;
}

static void check_replies(const char *work, const char *const *late, const char *expected) {
    Builder replies = replies_to(work, late, 0);
    ck_assert_msg(!strcmp(replies.data, expected), "%s: %s", work, replies.data);
    builder_free(&replies);
}

#define LATE(...) ((const char *[]){__VA_ARGS__, NULL})
#define ASK(method, params) REQUEST("2", method, BIG params)
#define ALL_HINTS ASK("textDocument/inlayHint", FROM_LINE("0", "99999"))
#define ACTIONS(first, last, kind)                                                                 \
    ASK("textDocument/codeAction", FROM_LINE(first, last) ",'context':{'only':['" kind "']}")

static const char *const long_requests[] = {
    ALL_HINTS,
    /* These ask for little, but the sweep has a long way to come. */
    ASK("textDocument/inlayHint", FROM_LINE("8000", "8002")),
    ASK("textDocument/hover", AT("8000")),
    ASK("textDocument/semanticTokens/full", ""),
    ASK("textDocument/documentSymbol", ""),
    ASK("textDocument/formatting", ""),
    ASK("textDocument/rename", AT("0") ",'newName':'%u'"),
    ACTIONS("0", "0", "source.spirv.fold"),
    ACTIONS("0", "0", "source.spirv.dce"),
    ACTIONS("1", "4000", "refactor"),    /* naming ids */
    ACTIONS("4002", "4002", "refactor"), /* peeling */
    ASK("spirv/facts", ""),
    ASK("spirv/target", ""),
};

START_TEST(a_request_at_the_cursor_is_answered_meanwhile) {
    for (size_t i = 0; i < COUNT_OF(long_requests); i++)
        check_replies(long_requests[i], LATE(HOVER("3", BIG)), " 1 3 2");
}
END_TEST

START_TEST(a_request_that_has_started_can_be_cancelled) {
    for (size_t i = 0; i < COUNT_OF(long_requests); i++)
        check_replies(long_requests[i], LATE(CANCEL("2")), " 1 2:-32800");
}
END_TEST

START_TEST(a_change_ends_only_what_the_client_would_ask_again) {
    check_replies(ALL_HINTS, LATE(CHANGE(BIG), HOVER("3", BIG)), " 1 2:-32801 3");
    check_replies(ASK("spirv/facts", ""), LATE(CHANGE(BIG), HOVER("3", BIG)), " 1 2 3");
}
END_TEST

START_TEST(another_document_is_edited_and_read_meanwhile) {
    check_replies(ALL_HINTS,
                  LATE(CHANGE(SMALL), REQUEST("3", "spirv/facts", SMALL), HOVER("4", SMALL)),
                  " 1 4 3 2");
    /* This one reads every document. */
    check_replies(REQUEST("2", "workspace/symbol", "'query':'t'"),
                  LATE(CHANGE(SMALL), HOVER("3", SMALL)), " 1 2 3");
}
END_TEST

START_TEST(only_its_own_requests_wait_for_a_text_to_be_parsed) {
    const char *const texts[] = {OPEN_BIG, "{'method':'textDocument/didChange','params':{" BIG
                                           ",'contentChanges':[{'text':'" TEXT
                                           "'" FROM_LINE("0", "0") "}]}}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        check_replies(texts[i], LATE(HOVER("2", BIG), HOVER("3", SMALL)), " 1 3 2");
}
END_TEST

START_TEST(a_request_that_was_let_in_gives_way_in_turn) {
    const char *tokens = ASK("textDocument/semanticTokens/full", "");
    const char *far = REQUEST("3", "textDocument/hover", BIG AT("8000"));
    check_replies(tokens, LATE(far, "", HOVER("4", BIG)), " 1 4 3 2");
    check_replies(tokens, LATE(far, "", CANCEL("3")), " 1 3:-32800 2");
    check_replies(tokens, LATE(far, "", CANCEL("2")), " 1 3 2:-32800");
}
END_TEST

START_TEST(no_replies_pile_up_for_an_editor_that_does_not_read) {
    check_replies(ALL_HINTS, LATE(HOVER("3", BIG), "", STOP_READING, HOVER("4", BIG)), " 1 3 2 4");
}
END_TEST

static bool find_errors_meanwhile(void *data) {
    Checker **waiting = data, *checker = *waiting;
    *waiting = NULL;
    if (checker)
        checker_find_errors(checker);
    return true;
}

START_TEST(errors_that_were_found_in_a_pause_are_not_found_again) {
    Builder text = {0};
    builder_text(&text, "OpCapability Shader\n%int = OpTypeInt 32 0\n");
    for (int i = 0; i < 1000; i++)
        builder_format(&text, "%%c%d = OpConstant %%int %d\n", i, i);
    Checker *waiting = NULL;
    Pacer pace = {.go_on = find_errors_meanwhile, .data = &waiting};
    Module *module = module_open(text_copy(builder_view(&text)), &pace);
    Checker *checker = waiting = checker_new(module, (CheckOptions){0});
    checker_find_errors(checker);
    ck_assert_ptr_null(waiting);
    Diagnostics found = checker_diagnostics(checker);
    ck_assert_uint_eq(found.count, 1);
    ck_assert_str_eq(found.items[0].message.data, "the module has no OpMemoryModel");
    checker_free(checker);
    module_close(module);
    builder_free(&text);
}
END_TEST

typedef struct Onlooker {
    Module *module;
    unsigned pauses, asks_in;
    const Cfg *seen;
} Onlooker;

static bool ask_for_cfg_meanwhile(void *data) {
    Onlooker *onlooker = data;
    if (onlooker->module && ++onlooker->pauses == onlooker->asks_in)
        onlooker->seen =
            facts_cfg(onlooker->module, ir_functions(module_ir(onlooker->module)).items[0]);
    return true;
}

START_TEST(building_a_cfg_pauses_and_is_finished_by_whoever_needs_it) {
    enum { BLOCKS = 8000 };
    Builder text = {0};
    builder_text(&text, "%f = OpFunction %void None %type\n");
    for (int i = 1; i < BLOCKS; i++)
        builder_format(&text, "%%%d = OpLabel OpBranch %%%d\n", i, i + 1);
    builder_format(&text, "%%%d = OpLabel OpBranch %%2 OpFunctionEnd", BLOCKS);
    for (unsigned asks_in = 1; asks_in <= 5; asks_in++) {
        Onlooker onlooker = {.asks_in = asks_in};
        Pacer pacer = {.go_on = ask_for_cfg_meanwhile, .data = &onlooker};
        Module *module = module_open(text_copy(builder_view(&text)), &pacer);
        InstRef function = ir_functions(module_ir(module)).items[0];
        uint32_t budget = 100;
        ck_assert(!facts_prepare_cfg(module, function, &budget));
        /* The draft has read this block already. */
        module_edit(module, ir_span(module_ir(module), ir_next(module_ir(module), function)),
                    STR("%0 = OpLabel OpBranch %1 %1 = OpLabel"));
        onlooker.module = module;
        const Cfg *cfg = facts_cfg(module, function);
        ck_assert_ptr_eq(onlooker.seen, cfg);
        ck_assert_uint_eq(cfg->reachable_count, BLOCKS + 1);
        ck_assert_uint_eq(cfg->loops[1].last - cfg->loops[1].header, BLOCKS - 2);
        module_close(module);
    }
    builder_free(&text);
}
END_TEST

START_TEST(a_client_that_never_stops_asking_starves_no_request) {
    Builder replies = replies_to(ASK("textDocument/formatting", ""), LATE(""), 12000);
    ck_assert_ptr_nonnull(strstr(replies.data, " 3 2 3 3 3"));
    builder_free(&replies);
}
END_TEST

START_TEST(a_request_that_waits_for_a_parse_holds_up_no_other_document) {
    const char *late[42] = {HOVER("3", BIG)};
    for (size_t i = 1; i <= 40; i++)
        late[i] = HOVER("4", SMALL);
    Builder replies = replies_to(OPEN_BIG, late, 0);
    ck_assert_str_eq(replies.data + replies.length - strlen(" 4 3"), " 4 3");
    builder_free(&replies);
}
END_TEST

SUITE("giving way", a_request_that_waits_for_a_parse_holds_up_no_other_document,
      building_a_cfg_pauses_and_is_finished_by_whoever_needs_it,
      a_client_that_never_stops_asking_starves_no_request,
      a_request_at_the_cursor_is_answered_meanwhile, a_request_that_has_started_can_be_cancelled,
      a_change_ends_only_what_the_client_would_ask_again,
      another_document_is_edited_and_read_meanwhile,
      only_its_own_requests_wait_for_a_text_to_be_parsed,
      a_request_that_was_let_in_gives_way_in_turn,
      no_replies_pile_up_for_an_editor_that_does_not_read,
      errors_that_were_found_in_a_pause_are_not_found_again)
