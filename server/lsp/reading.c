/* Hover, inlay hints and code lenses. */
#include "analysis/ide/hint.h"
#include "analysis/ide/hover.h"
#include "analysis/ide/lens.h"
#include "analysis/ide/markup.h"
#include "server/lsp/actions.h"

#define SHOW_LOCATIONS "spirv-analyzer.showLocations"

enum { INLAY_KIND_PARAMETER = 2, MOST_LISTED_LINES = 20 };

static void hover(Request *request) {
    bool markdown = client_prefers_markdown(request->client, "textDocument.hover.contentFormat");
    Reader reader = reader_open(request->module);
    Hover found = hover_at(&reader, request->offset, markdown);
    if (found.text.length) {
        writer_object(request->out, NULL);
        reply_markup(request->out, "contents", markdown, found.text);
        reply_range(request->out, "range", request->document, found.span);
        writer_end_object(request->out);
    }
    reader_close(&reader);
}

static void write_hint(Request *request, const Hint *hint, Builder *text) {
    Writer *out = request->out;
    writer_object(out, NULL);
    reply_position(out, "position", request->document, hint->offset);
    builder_truncate(text, 0);
    builder_text(text, hint->kind == HINT_OPERAND ? ":" : "");
    builder_add(text, hint->label);
    builder_text(text, hint->kind == HINT_OPERAND_NAME ? ":" : "");
    reply_str(out, "label", builder_view(text));
    if (hint->kind == HINT_OPERAND_NAME) {
        writer_number(out, "kind", INLAY_KIND_PARAMETER);
        writer_bool(out, "paddingRight", true);
    } else if (hint->kind != HINT_OPERAND) {
        writer_bool(out, "paddingLeft", true);
    }
    /* Few hints rest on anything, so tooltips are cheaper sent at once than resolved. */
    if (hint->assumes) {
        builder_truncate(text, 0);
        assumes_explain(text, hint->assumes);
        builder_truncate(text, text->length - 1);
        reply_str(out, "tooltip", builder_view(text));
    }
    writer_end_object(out);
}

static void inlay_hints(Request *request) {
    Reader reader = reader_open(request->module);
    reader.pace = request->pace;
    Hints hints = {0};
    hints_in(&reader, request->span, &request->settings->hints, &hints);
    writer_array(request->out, NULL);
    ARRAY_EACH (hint, hints)
        if (pace_tick(request->pace))
            write_hint(request, hint, &reader.draft);
    writer_end_array(request->out);
    array_free(&hints);
    reader_close(&reader);
}

static void write_lens_command(Request *request, LensAction action, uint32_t offset) {
    Writer *out = request->out;
    writer_object(out, "command");
    reply_str(out, "title", action.title);
    writer_text(out, "command", SHOW_LOCATIONS);
    writer_array(out, "arguments");
    reply_str(out, NULL, request->document->uri);
    reply_position(out, NULL, request->document, offset);
    writer_array(out, NULL);
    ARRAY_EACH (target, action)
        reply_location(out, NULL, request->document, *target);
    writer_end_array(out);
    writer_end_array(out);
    writer_end_object(out);
}

/* The places in a lens's `data`. */
enum { DATA_URI, DATA_REVISION, DATA_INDEX, DATA_KIND };

/* A lens must lie on one line, so it takes the start of its instruction. */
static void write_lens(Request *request, Lens lens, const LensAction *action) {
    Writer *out = request->out;
    uint32_t start = ir_span(request->ir, lens.inst).start;
    writer_object(out, NULL);
    reply_range(out, "range", request->document, (Span){start, start});
    if (action)
        write_lens_command(request, *action, start);
    writer_array(out, "data");
    reply_str(out, NULL, request->document->uri);
    writer_number(out, NULL, request->document->revision);
    writer_number(out, NULL, ir_index(request->ir, lens.inst));
    writer_number(out, NULL, lens.kind);
    writer_end_array(out);
    writer_end_object(out);
}

/* Every client resolves lenses, unless it lists what it resolves and leaves the command out. */
static bool resolves_lenses(const Client *client) {
    const char *path = "textDocument.codeLens.resolveSupport.properties";
    return !client_get(client, path) || client_lists(client, path, "command");
}

static void code_lenses(Request *request) {
    bool is_lazy = resolves_lenses(request->client);
    Reader reader = reader_open(request->module);
    reader.pace = request->pace;
    Lenses lenses = {0};
    lenses_all(&reader, &request->settings->lenses, &lenses);
    writer_array(request->out, NULL);
    ARRAY_EACH (lens, lenses) {
        if (!pace_tick(request->pace))
            break;
        LensAction action = is_lazy ? (LensAction){0} : lens_resolve(&reader, *lens);
        write_lens(request, *lens, is_lazy ? NULL : &action);
    }
    writer_end_array(request->out);
    array_free(&lenses);
    reader_close(&reader);
}

static uint64_t number_at(const json_t *array, size_t index) {
    const json_t *number = json_array_get(array, index);
    return json_is_integer(number) ? (uint64_t)json_integer_value(number) : UINT64_MAX;
}

static void resolve_lens(Request *request) {
    const json_t *data = json_object_get(request->params, "data");
    uint64_t index = number_at(data, DATA_INDEX), kind = number_at(data, DATA_KIND);
    if (kind >= LENS_KINDS || index > UINT32_MAX) {
        request_fail(request, RPC_INVALID_PARAMS, "this is not a lens of this server");
        return;
    }
    if (!request_select(request, json_array_get(data, DATA_URI)) ||
        number_at(data, DATA_REVISION) != request->document->revision) {
        request_fail(request, RPC_CONTENT_MODIFIED, "the document has changed since this lens");
        return;
    }
    Reader reader = reader_open(request->module);
    Lens lens = {(LensKind)kind, ir_at_index(request->ir, (uint32_t)index)};
    LensAction action = lens_resolve(&reader, lens);
    if (action.title.length)
        write_lens(request, lens, &action);
    else
        request_fail(request, RPC_INVALID_PARAMS, "there is no such lens");
    reader_close(&reader);
}

static void list_lines(Request *request, const json_t *locations) {
    size_t count = json_array_size(locations);
    Builder message = {0};
    builder_text(&message, count == 1 ? "See line " : "See lines ");
    for (size_t i = 0; i < count && i < MOST_LISTED_LINES; i++) {
        Range range = {0};
        position_read_range(json_object_get(json_array_get(locations, i), "range"), &range);
        builder_format(&message, i ? ", %u" : "%u", range.start.line + 1);
    }
    if (count > MOST_LISTED_LINES)
        builder_format(&message, " and %zu more", count - MOST_LISTED_LINES);
    server_show(request->server, SHOW_INFO, builder_view(&message));
    builder_free(&message);
}

/* For a client that leaves the command to the server: goes to the first place if it can, and names
 * the lines that it cannot go to. */
static void execute_command(Request *request) {
    const json_t *arguments = json_object_get(request->params, "arguments");
    const json_t *locations = json_array_get(arguments, 2);
    Range first = {0};
    Str command = request_string(request->params, "command");
    if (str_equal(command, STR(APPLY_EDIT)) && actions_are_commands(request->client)) {
        actions_apply_edit(request, json_array_get(arguments, 0));
        return;
    }
    if (!str_equal(command, STR(SHOW_LOCATIONS))) {
        request_fail(request, RPC_INVALID_PARAMS, "there is no such command");
        return;
    }
    if (!request_select(request, json_array_get(arguments, 0)) ||
        !position_read_range(json_object_get(json_array_get(locations, 0), "range"), &first)) {
        request_fail(request, RPC_INVALID_PARAMS,
                     "the arguments must be an open document's URI, a position and locations");
        return;
    }
    bool can_go = client_has(request->client, "window.showDocument.support");
    if (can_go) {
        Writer params = {0};
        writer_object(&params, NULL);
        reply_str(&params, "uri", request->document->uri);
        writer_bool(&params, "takeFocus", true);
        writer_range(&params, "selection", first);
        writer_end_object(&params);
        server_ask(request->server, "window/showDocument", &params);
    }
    if (!can_go || json_array_size(locations) > 1)
        list_lines(request, locations);
}

static const Method methods[] = {
    {"textDocument/hover", NEEDS_POSITION, hover},
    {"textDocument/inlayHint", NEEDS_RANGE, inlay_hints},
    {"textDocument/codeLens", NEEDS_DOCUMENT, code_lenses},
    {"codeLens/resolve", NEEDS_NOTHING, resolve_lens},
    {"workspace/executeCommand", NEEDS_NOTHING, execute_command},
    {0},
};

static void write_capabilities(Writer *out, const Client *client) {
    writer_bool(out, "hoverProvider", true);
    writer_bool(out, "inlayHintProvider", true);
    writer_object(out, "codeLensProvider");
    writer_bool(out, "resolveProvider", true);
    writer_end_object(out);
    /* VS Code would register the command a second time, over the extension's own. */
    bool shows = !client_lists(client, "experimental.commands.commands", SHOW_LOCATIONS);
    if (!shows && !actions_are_commands(client))
        return;
    writer_object(out, "executeCommandProvider");
    writer_array(out, "commands");
    if (shows)
        writer_text(out, NULL, SHOW_LOCATIONS);
    if (actions_are_commands(client))
        writer_text(out, NULL, APPLY_EDIT);
    writer_end_array(out);
    writer_end_object(out);
}

const Area reading_area = {methods, write_capabilities};
