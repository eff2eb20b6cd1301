/* Definitions, references, folding and selections, and the area's table of methods. */
#include "server/lsp/navigation.h"

#include "analysis/ide/navigation/navigation.h"
#include "analysis/ide/navigation/regions.h"

enum { HIGHLIGHT_READ = 2, HIGHLIGHT_WRITE = 3 };

static Mentions mentions_at_cursor(const Request *request, MentionFilter filter) {
    const Operand *operand = navigation_id_at(request->ir, request->offset);
    if (!operand)
        return (Mentions){0};
    return navigation_mentions(request->arena, request->ir, operand->value, filter);
}

static void reply_mentions(Request *request, MentionFilter filter) {
    Mentions mentions = mentions_at_cursor(request, filter);
    writer_array(request->out, NULL);
    ARRAY_EACH (mention, mentions)
        if (pace_tick(request->ir->pace))
            reply_location(request->out, NULL, request->document, mention->span);
    writer_end_array(request->out);
}

static void definition(Request *request) {
    reply_mentions(request, MENTIONS_DEFINITIONS);
}

static void references(Request *request) {
    const json_t *context = json_object_get(request->params, "context");
    bool only_uses = json_is_false(json_object_get(context, "includeDeclaration"));
    reply_mentions(request, (only_uses ? MENTIONS_USES : MENTIONS_ALL) | MENTIONS_CHECKS);
}

static void highlights(Request *request) {
    Writer *out = request->out;
    Mentions mentions = mentions_at_cursor(request, MENTIONS_ALL);
    writer_array(out, NULL);
    ARRAY_EACH (mention, mentions) {
        if (!pace_tick(request->ir->pace))
            return;
        writer_object(out, NULL);
        reply_range(out, "range", request->document, mention->span);
        writer_number(out, "kind", mention->writes ? HIGHLIGHT_WRITE : HIGHLIGHT_READ);
        writer_end_object(out);
    }
    writer_end_array(out);
}

static void type_definition(Request *request) {
    const Ir *ir = request->ir;
    const Operand *operand = navigation_id_at(ir, request->offset);
    IdRef types[2];
    uint32_t count = operand ? navigation_types(ir, operand->value, types) : 0;
    writer_array(request->out, NULL);
    for (uint32_t i = 0; i < count; i++)
        reply_location(request->out, NULL, request->document,
                       navigation_name_span(ir, ir_definition(ir, types[i])));
    writer_end_array(request->out);
}

static const char *folding_kind(const Client *client, RegionKind kind) {
    const char *path = "textDocument.foldingRange.foldingRangeKind.valueSet";
    const char *name = kind == REGION_COMMENT ? "comment" : "region";
    bool is_known = !client_get(client, path) || client_lists(client, path, name);
    return kind != REGION_CODE && is_known ? name : NULL;
}

/* Folds are whole lines, which every client takes. */
static void folding(Request *request) {
    Writer *out = request->out;
    const Text *text = request->ir->text;
    json_int_t limit =
        json_integer_value(client_get(request->client, "textDocument.foldingRange.rangeLimit"));
    Regions all = regions_find(request->arena, request->ir, (Span){0, text_length(text)});
    Regions folds = regions_foldable(
        request->arena, text, all, limit > 0 && limit < UINT32_MAX ? (uint32_t)limit : UINT32_MAX);
    writer_array(out, NULL);
    ARRAY_EACH (fold, folds) {
        if (!pace_tick(request->ir->pace))
            return;
        writer_object(out, NULL);
        writer_number(out, "startLine", fold->first_line);
        writer_number(out, "endLine", fold->last_line);
        const char *kind = folding_kind(request->client, fold->kind);
        if (kind)
            writer_text(out, "kind", kind);
        writer_end_object(out);
    }
    writer_end_array(out);
}

static void selections(Request *request) {
    Writer *out = request->out;
    const json_t *positions = json_object_get(request->params, "positions");
    if (!json_is_array(positions)) {
        request_fail(request, RPC_INVALID_PARAMS, "positions is not an array");
        return;
    }
    size_t count = json_array_size(positions);
    uint32_t *offsets = ARENA_NEW(request->arena, uint32_t, count);
    Span within = {UINT32_MAX, 0};
    for (size_t i = 0; i < count; i++) {
        Position position;
        if (!position_read(json_array_get(positions, i), &position)) {
            request_fail(request, RPC_INVALID_PARAMS, "positions[%zu] is not a position", i);
            return;
        }
        offsets[i] = document_offset(request->document, position);
        within.start = offsets[i] < within.start ? offsets[i] : within.start;
        within.end = offsets[i] > within.end ? offsets[i] : within.end;
    }
    Regions regions = count ? regions_find(request->arena, request->ir, within) : (Regions){0};
    writer_array(out, NULL);
    for (size_t i = 0; i < count; i++) {
        Regions around = regions_around(request->arena, request->ir, regions, offsets[i]);
        for (uint32_t level = around.count; level > 0; level--) {
            writer_object(out, level == around.count ? NULL : "parent");
            reply_range(out, "range", request->document, around.items[level - 1].span);
        }
        for (uint32_t level = 0; level < around.count; level++)
            writer_end_object(out);
    }
    writer_end_array(out);
}

static const Method methods[] = {
    {"textDocument/definition", NEEDS_POSITION, definition},
    {"textDocument/typeDefinition", NEEDS_POSITION, type_definition},
    {"textDocument/references", NEEDS_POSITION, references},
    {"textDocument/documentHighlight", NEEDS_POSITION, highlights},
    {"textDocument/documentSymbol", NEEDS_DOCUMENT, navigation_document_symbols},
    {"workspace/symbol", NEEDS_NOTHING, navigation_workspace_symbols},
    {"textDocument/foldingRange", NEEDS_DOCUMENT, folding},
    {"textDocument/selectionRange", NEEDS_POSITIONS, selections},
    {"textDocument/prepareCallHierarchy", NEEDS_POSITION, navigation_prepare_calls},
    {"callHierarchy/incomingCalls", NEEDS_ITEM, navigation_incoming_calls},
    {"callHierarchy/outgoingCalls", NEEDS_ITEM, navigation_outgoing_calls},
    {"textDocument/semanticTokens/full", NEEDS_DOCUMENT, navigation_tokens_full},
    {"textDocument/semanticTokens/full/delta", NEEDS_DOCUMENT, navigation_tokens_delta},
    {"textDocument/semanticTokens/range", NEEDS_RANGE, navigation_tokens_range},
    {0},
};

static void write_capabilities(Writer *out, const Client *client) {
    static const char *const providers[] = {
        "definitionProvider",        "typeDefinitionProvider", "referencesProvider",
        "documentHighlightProvider", "documentSymbolProvider", "workspaceSymbolProvider",
        "foldingRangeProvider",      "selectionRangeProvider", "callHierarchyProvider",
    };
    for (size_t i = 0; i < COUNT_OF(providers); i++)
        writer_bool(out, providers[i], true);
    navigation_tokens_capability(out, client);
}

const Area navigation_area = {methods, write_capabilities};
