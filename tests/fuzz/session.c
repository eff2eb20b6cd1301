/* A text and a series of edits. Every request follows the last edit, and some follow each; in the
 * end the facts and the diagnostics must equal those of a fresh open.
 *
 * Form feeds separate the parts of the input. An edit is two bytes of line, one of column, one of
 * the length to remove (its top three bits count lines), and then its text. A text that starts with
 * "//", "#!" or "# " is C++, Amber or Markdown. */
#include "server/core/embedded.h"
#include "server/core/facts_json.h"
#include "server/core/state.h"
#include "tests/fuzz/harness.h"

#define URI "file:///fuzzed.spvasm"

enum { EDIT_HEADER = 4, MAX_EDITS = 12, MAX_FOLLOW_UPS = 4 };

/* Requests that take an item of an earlier answer. */
static const struct FollowUp {
    const char *after, *method;
    const char *member; /* of the parameters that holds the item; null if it is they */
} follow_ups[] = {
    {"textDocument/codeLens", "codeLens/resolve", NULL},
    {"textDocument/codeAction", "codeAction/resolve", NULL},
    {"textDocument/completion", "completionItem/resolve", NULL},
    {"textDocument/prepareCallHierarchy", "callHierarchy/incomingCalls", "item"},
    {"textDocument/prepareCallHierarchy", "callHierarchy/outgoingCalls", "item"},
};

/* Bytes that are no UTF-8 go as they are, as Neovim sends them. */
static void add_text(Builder *out, Str text) {
    builder_text(out, "\"text\":\"");
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || byte == '"' || byte == '\\')
            builder_format(out, "\\u%04x", byte);
        else
            builder_char(out, (char)byte);
    }
    builder_char(out, '"');
}

static void notify_with_text(Harness *harness, const char *method, Builder *params, Str text,
                             const char *ending) {
    add_text(params, text);
    builder_text(params, ending);
    harness_notify(harness, method, builder_view(params));
    builder_free(params);
}

static Position edit(Harness *harness, const Document *document, Str part) {
    const unsigned char *header = (const unsigned char *)part.data;
    uint32_t lines = text_line_count(document_text(document));
    Position start = {(header[0] + 256U * header[1]) % (lines + 1), header[2] % 96U};
    Position end = {start.line + header[3] / 32U, start.character + header[3] % 32U};
    Builder params = {0};
    builder_format(
        &params,
        "{\"textDocument\":{\"uri\":\"" URI "\"},\"contentChanges\":[{\"range\":{"
        "\"start\":{\"line\":%u,\"character\":%u},\"end\":{\"line\":%u,\"character\":%u}},",
        start.line, start.character, end.line, end.character);
    notify_with_text(harness, "textDocument/didChange", &params,
                     str_slice(part, EDIT_HEADER, part.length), "}]}");
    return start;
}

static void follow_up(Harness *harness, const struct FollowUp *next, json_t *result) {
    json_t *items = json_is_array(result) ? result : json_object_get(result, "items");
    size_t count = json_array_size(items);
    for (size_t i = 0; i < count; i += 1 + count / MAX_FOLLOW_UPS) {
        json_t *item = json_array_get(items, i);
        json_t *params = next->member ? json_pack("{s:O}", next->member, item) : json_incref(item);
        json_decref(harness_request(harness, next->method, params));
        json_decref(params);
    }
}

static void ask(Harness *harness, const char *method, const json_t *params) {
    json_t *result = harness_request(harness, method, params);
    for (size_t i = 0; i < COUNT_OF(follow_ups); i++)
        if (!strcmp(follow_ups[i].after, method))
            follow_up(harness, &follow_ups[i], result);
    json_decref(result);
}

/* One object with what any request takes. */
static json_t *parameters_at(Position place) {
    static const char *const graphs[] = {"cfg", "dom", "postdom", "calls"};
    json_t *start = json_pack("{s:i,s:i}", "line", place.line, "character", place.character);
    return json_pack("{s:{s:s},s:O,s:[O],s:{s:o,s:{s:i,s:i}},s:{s:b,s:[]},s:s,s:s,s:s,s:s,s:s,s:s}",
                     "textDocument", "uri", URI, "position", start, "positions", start, "range",
                     "start", start, "end", "line", place.line + place.character, "character", 0,
                     "context", "includeDeclaration", 1, "diagnostics", "newName", "%renamed",
                     "query", "a", "previousResultId", "1", "kind", graphs[place.line % 4],
                     "direction", place.line % 2 ? "forward" : "backward", "at",
                     place.line % 2 ? "7" : "0x80");
}

static void ask_all(Harness *harness, Position place, bool only_near) {
    json_t *params = parameters_at(place);
    for (const Area *const *area = server_areas; *area; area++)
        for (const Method *method = (*area)->methods; method->name; method++)
            if (only_near ? method->needs >= NEEDS_POSITION : strcmp(method->name, "shutdown") != 0)
                ask(harness, method->name, params);
    json_decref(params);
}

static void write_module_findings(Writer *out, Document *document) {
    checker_restart(document->checker, (CheckOptions){.fade = true});
    while (!checker_advance(document->checker, 50))
        continue;
    Diagnostics diagnostics = checker_diagnostics(document->checker);
    ARRAY_EACH (diagnostic, diagnostics) {
        writer_break(out);
        reply_diagnostic(out, NULL, &(Client){0}, document, diagnostic);
    }
    facts_json_write(out, document->module, NULL);
}

static void write_findings(Writer *out, Server *server, Document *document) {
    if (!document->host) {
        write_module_findings(out, document);
        return;
    }
    Documents regions = embedded_regions(server, document);
    ARRAY_EACH (region, regions)
        write_module_findings(out, embedded_enter(server, *region));
}

static const char *language_of(Str text) {
    return str_starts_with(text, STR("//"))   ? "cpp"
           : str_starts_with(text, STR("#!")) ? "amber"
           : str_starts_with(text, STR("# ")) ? "markdown"
                                              : "spvasm";
}

/* Shows the first line that differs. */
static void require_equal(Str edited, Str fresh) {
    if (str_equal(edited, fresh))
        return;
    size_t line = 0;
    for (size_t i = 0; i < edited.length && i < fresh.length && edited.data[i] == fresh.data[i];
         i++)
        if (edited.data[i] == '\n')
            line = i + 1;
    (void)fprintf(stderr, "edited: %.*s\n\nfresh: %.*s\n\n",
                  (int)(edited.length - line < 400 ? edited.length - line : 400),
                  edited.data + line, (int)(fresh.length - line < 400 ? fresh.length - line : 400),
                  fresh.data + line);
    harness_require(false, "an edited buffer differs from a fresh one");
}

static void compare_with_fresh(Server *server, Document *edited) {
    const Text *text = document_text(edited);
    Builder bytes = {0};
    text_append(text, (Span){0, text_length(text)}, &bytes);
    Document *fresh = document_open(edited->uri, text_copy(builder_view(&bytes)),
                                    edited->host ? host_language(edited->host) : HOST_NONE,
                                    edited->encoding, NULL);
    fresh->revision = edited->revision;
    Writer found = {0}, expected = {0};
    write_findings(&found, server, edited);
    write_findings(&expected, server, fresh);
    require_equal((Str){found.bytes.data, found.bytes.length},
                  (Str){expected.bytes.data, expected.bytes.length});
    builder_free(&found.bytes);
    builder_free(&expected.bytes);
    document_close(fresh);
    builder_free(&bytes);
}

static Str next_part(Str *rest) {
    const char *end = rest->length ? memchr(rest->data, '\f', rest->length) : NULL;
    Str part = {rest->data, end ? (size_t)(end - rest->data) : rest->length};
    *rest = str_slice(*rest, part.length + (end != NULL), rest->length);
    return part;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str rest = {(const char *)data, size};
    Harness harness;
    harness_start(&harness, size & 1);
    Builder params = {0};
    Str text = next_part(&rest);
    builder_format(&params, "{\"textDocument\":{\"uri\":\"" URI "\",\"languageId\":\"%s\",",
                   language_of(text));
    notify_with_text(&harness, "textDocument/didOpen", &params, text, "}}");
    Document *document = sync_find(harness.server, STR(URI));
    Writer before = {0};
    write_findings(&before, harness.server, document);
    builder_free(&before.bytes);

    Position place = {0};
    for (int edits = 0; rest.length && edits < MAX_EDITS; edits++) {
        Str part = next_part(&rest);
        if (part.length < EDIT_HEADER)
            continue;
        place = edit(&harness, document, part);
        if (part.length & 1)
            ask_all(&harness, place, true);
    }
    ask_all(&harness, place, false);
    compare_with_fresh(harness.server, document);
    harness_stop(&harness);
    return 0;
}
