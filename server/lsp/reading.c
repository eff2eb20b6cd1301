/* Hover, inlay hints and code lenses. */
#include "analysis/ide/hints/hint.h"
#include "analysis/ide/hints/lens.h"
#include "analysis/ide/hover/hover.h"
#include "analysis/ide/markup.h"
#include "server/core/running/live.h"
#include "server/lsp/commands.h"
#include "server/lsp/running.h"

enum { INLAY_KIND_PARAMETER = 2 };
/* Hints follow each keystroke, when the heap is out of the cache and growing step by step is slow.
 */
enum { BYTES_FOR_VIEW = 32 << 10 };

static void hover(Request *request) {
    bool markdown = client_prefers_markdown(request->client, "textDocument.hover.contentFormat");
    Reader reader = reader_open(request->module);
    Hover found = hover_at(&reader, request->offset, markdown);
    const RunView *view = live_status(request->server, request->document).view;
    if (found.text.length && view) {
        Markup page = {.markdown = markdown};
        run_view_write_hover(&page, view, request->offset);
        builder_add(&page.text, found.text);
        found.text = markup_finish(&page, request->arena);
    }
    if (found.text.length) {
        writer_object(request->out, NULL);
        reply_markup(request->out, "contents", markdown, found.text);
        reply_range(request->out, "range", request->document, found.span);
        writer_end_object(request->out);
    }
    reader_close(&reader);
}

/* Where in the reply an id's location stands. A view links to few ids many times, and they are
 * often far from it. */
typedef struct WrittenLink {
    IdRef id;
    size_t start, end;
} WrittenLink;

enum { RECENT_LINKS = 32 };

static void write_link(Request *request, IdRef id, WrittenLink *links) {
    const Ir *ir = request->ir;
    WrittenLink *link = &links[id % RECENT_LINKS];
    if (link->id == id) {
        writer_repeat(request->out, link->start, link->end);
        return;
    }
    size_t start = request->out->bytes.length;
    reply_location(request->out, "location", request->document,
                   ir_operand_span(ir, ir_operands(ir, ir_definition(ir, id))));
    *link = (WrittenLink){id, start, request->out->bytes.length};
}

static void write_label_part(Request *request, Str text, IdRef id, WrittenLink *links) {
    if (!text.length)
        return;
    writer_object(request->out, NULL);
    reply_str(request->out, "value", text);
    if (id)
        write_link(request, id, links);
    writer_end_object(request->out);
}

static void write_label_parts(Request *request, const Hint *hint, WrittenLink *links) {
    uint32_t done = 0;
    writer_array(request->out, "label");
    for (const HintLink *link = hint->links; link < hint->links + hint->link_count; link++) {
        write_label_part(request, str_slice(hint->label, done, link->span.start), 0, links);
        write_label_part(request, str_slice(hint->label, link->span.start, link->span.end),
                         link->id, links);
        done = link->span.end;
    }
    write_label_part(request, str_slice(hint->label, done, hint->label.length), 0, links);
    writer_end_array(request->out);
}

static void write_hint(Request *request, const Hint *hint, Builder *text, WrittenLink *links) {
    Writer *out = request->out;
    writer_object(out, NULL);
    reply_position(out, "position", request->document, hint->offset);
    builder_truncate(text, 0);
    builder_text(text, hint->kind == HINT_OPERAND ? ":" : "");
    builder_add(text, hint->label);
    builder_text(text, hint->kind == HINT_OPERAND_NAME ? ":" : "");
    if (hint->link_count)
        write_label_parts(request, hint, links);
    else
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
    reader.kept_notes = request->document->region.of ? NULL : &request->document->kept_notes;
    Hints hints = {0};
    arena_reserve(&reader.arena, BYTES_FOR_VIEW);
    builder_room(&request->out->bytes, BYTES_FOR_VIEW);
    hints_in(&reader, request->span, &request->settings->hints, &hints);
    const RunView *view = live_status(request->server, request->document).view;
    if (view)
        run_view_add_hints(view, request->arena, request->span, &hints);
    WrittenLink links[RECENT_LINKS] = {0};
    writer_array(request->out, NULL);
    ARRAY_EACH (hint, hints)
        if (pace_tick(request->ir->pace))
            write_hint(request, hint, &reader.draft, links);
    writer_end_array(request->out);
    array_free(&hints);
    reader_close(&reader);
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
        commands_write_lens_action(request, start, *action);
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
    Lenses lenses = {0};
    lenses_in(&reader, request->span, &request->settings->lenses, &lenses);
    writer_array(request->out, NULL);
    running_write_lenses(request);
    ARRAY_EACH (lens, lenses) {
        if (!pace_tick(request->ir->pace))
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
    if (!request_select_revision(request, json_array_get(data, DATA_URI),
                                 number_at(data, DATA_REVISION))) {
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

static const Method methods[] = {
    {"textDocument/hover", NEEDS_POSITION, hover},
    {"textDocument/inlayHint", NEEDS_RANGE, inlay_hints},
    {"textDocument/codeLens", NEEDS_DOCUMENT, code_lenses},
    {"spirv/codeLensRange", NEEDS_RANGE, code_lenses},
    {"codeLens/resolve", NEEDS_ITEM, resolve_lens},
    {0},
};

static void write_capabilities(Writer *out, const Client *client) {
    (void)client;
    writer_bool(out, "hoverProvider", true);
    writer_bool(out, "inlayHintProvider", true);
    writer_object(out, "codeLensProvider");
    writer_bool(out, "resolveProvider", true);
    writer_end_object(out);
}

const Area reading_area = {methods, write_capabilities};
