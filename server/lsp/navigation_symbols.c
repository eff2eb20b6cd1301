/* The outline, symbols across open files, and the call hierarchy. */
#include "analysis/ide/describe.h"
#include "analysis/ide/match.h"
#include "analysis/ide/navigation/navigation.h"
#include "analysis/ide/navigation/outline.h"
#include "analysis/ir/calls.h"
#include "server/lsp/navigation.h"

enum { MAX_FOUND = 256 };

typedef enum {
    SYMBOL_MODULE = 2,
    SYMBOL_NAMESPACE = 3,
    SYMBOL_CLASS = 5,
    SYMBOL_FIELD = 8,
    SYMBOL_FUNCTION = 12,
    SYMBOL_VARIABLE = 13,
    SYMBOL_CONSTANT = 14,
    SYMBOL_KEY = 20,
    SYMBOL_STRUCT = 23,
} SymbolKind;

/* Kinds past the first 18 are only for a client that lists them. */
typedef struct Kinds {
    SymbolKind label, structure;
} Kinds;

static Kinds kinds_for(const Client *client, const char *path) {
    return (Kinds){client_lists_number(client, path, SYMBOL_KEY) ? SYMBOL_KEY : SYMBOL_FIELD,
                   client_lists_number(client, path, SYMBOL_STRUCT) ? SYMBOL_STRUCT : SYMBOL_CLASS};
}

static SymbolKind kind_of(const Ir *ir, Kinds kinds, const Symbol *symbol) {
    if (symbol->section)
        return SYMBOL_NAMESPACE;
    switch (role_of(ir, symbol->inst)) {
    case ROLE_TYPE:
        return ir_inst(ir, symbol->inst)->opcode == SpvOpTypeStruct ? kinds.structure
                                                                    : SYMBOL_CLASS;
    case ROLE_CONSTANT:
        return SYMBOL_CONSTANT;
    case ROLE_FUNCTION:
        return SYMBOL_FUNCTION;
    case ROLE_LABEL:
        return kinds.label;
    case ROLE_IMPORT:
        return SYMBOL_MODULE;
    default:
        return SYMBOL_VARIABLE;
    }
}

static Str name_of(const Ir *ir, const Symbol *symbol) {
    return symbol->section ? str_of(symbol->section)
                           : ir_id_name(ir, ir_inst(ir, symbol->inst)->result);
}

/* The members that a DocumentSymbol and a CallHierarchyItem share. */
static void write_members(Request *request, Kinds kinds, const Symbol *symbol) {
    Writer *out = request->out;
    const Ir *ir = request->ir;
    reply_str(out, "name", name_of(ir, symbol));
    if (!symbol->section)
        reply_str(out, "detail", outline_detail(request->arena, request->module, symbol->inst));
    writer_number(out, "kind", kind_of(ir, kinds, symbol));
    reply_range(out, "range", request->document, symbol->span);
    reply_range(out, "selectionRange", request->document, navigation_name_span(ir, symbol->inst));
}

/* SymbolInformation, which has no detail: `alias` goes into its name. */
static void write_flat(Writer *out, Document *document, Kinds kinds, const Symbol *symbol,
                       const Symbol *container, bool alias) {
    const Ir *ir = module_ir(document->module);
    Builder name = {0};
    builder_add(&name, name_of(ir, symbol));
    if (alias) {
        builder_char(&name, ' ');
        describe_name(&name, ir, ir_inst(ir, symbol->inst)->result);
    }
    writer_object(out, NULL);
    reply_str(out, "name", builder_view(&name));
    writer_number(out, "kind", kind_of(ir, kinds, symbol));
    reply_location(out, "location", document, symbol->span);
    if (symbol->depth)
        reply_str(out, "containerName", name_of(ir, container));
    writer_end_object(out);
    builder_free(&name);
}

/* Past the client's limit, functions are listed without what they hold. */
static Symbols outline_for(Request *request) {
    Symbols all = outline_symbols(request->arena, request->ir);
    json_int_t limit = json_integer_value(client_get(request->client, "experimental.symbolLimit"));
    if (limit <= 0 || all.count <= limit)
        return all;
    Symbol *kept = ARENA_NEW(request->arena, Symbol, all.count);
    uint32_t count = 0;
    ARRAY_EACH (symbol, all)
        if (!symbol->depth || !ir_inst(request->ir, symbol->inst)->function)
            kept[count++] = *symbol;
    return (Symbols){kept, count};
}

void navigation_document_symbols(Request *request) {
    Writer *out = request->out;
    const Client *client = request->client;
    bool nests =
        client_has(client, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport");
    Kinds kinds = kinds_for(client, "textDocument.documentSymbol.symbolKind.valueSet");
    Symbols symbols = outline_for(request);
    const Symbol *container = symbols.items;
    writer_array(out, NULL);
    for (uint32_t i = 0; i < symbols.count && pace_tick(request->ir->pace); i++) {
        const Symbol *symbol = &symbols.items[i];
        if (!symbol->depth)
            container = symbol;
        if (!nests) {
            write_flat(out, request->document, kinds, symbol, container, false);
            continue;
        }
        writer_object(out, NULL);
        write_members(request, kinds, symbol);
        if (symbol->depth)
            writer_end_object(out);
        else
            writer_array(out, "children");
        if (i + 1 == symbols.count || !symbol[1].depth) {
            writer_end_array(out);
            writer_end_object(out);
        }
    }
    writer_end_array(out);
}

typedef struct Found {
    Document *document;
    const Symbol *symbol, *container;
    bool alias;
} Found;

void navigation_workspace_symbols(Request *request) {
    Str query = request_string(request->params, "query");
    ARRAY(Found) by_match[MATCH_EXACT + 1] = {0};
    Documents documents = request_documents(request);
    ARRAY_EACH (document, documents) {
        const Ir *ir = module_ir((*document)->module);
        Symbols symbols = outline_symbols(request->arena, ir);
        const Symbol *container = symbols.items;
        ARRAY_EACH (symbol, symbols) {
            if (!symbol->depth)
                container = symbol;
            if (symbol->section || !pace_tick(ir->pace))
                continue;
            IdMatch found = match_id(request->arena, ir, query, ir_inst(ir, symbol->inst)->result);
            if (found.match && by_match[found.match].count < MAX_FOUND)
                array_push(&by_match[found.match],
                           (Found){*document, symbol, container, found.alias.length > 0});
        }
    }
    Kinds kinds = kinds_for(request->client, "workspace.symbol.symbolKind.valueSet");
    uint32_t written = 0;
    writer_array(request->out, NULL);
    for (int match = MATCH_EXACT; match > MATCH_NONE; match--) {
        ARRAY_EACH (found, by_match[match])
            if (written++ < MAX_FOUND)
                write_flat(request->out, found->document, kinds, found->symbol, found->container,
                           found->alias);
        array_free(&by_match[match]);
    }
    writer_end_array(request->out);
}

static void write_call_item(Request *request, const char *key, InstRef function) {
    writer_object(request->out, key);
    write_members(request, (Kinds){0},
                  &(Symbol){.inst = function, .span = outline_extent(request->ir, function)});
    reply_str(request->out, "uri", request->document->uri);
    writer_end_object(request->out);
}

void navigation_prepare_calls(Request *request) {
    InstRef function = navigation_function_at(request->ir, request->offset);
    if (!function)
        return;
    writer_array(request->out, NULL);
    write_call_item(request, NULL, function);
    writer_end_array(request->out);
}

/* The item is found by its name, which outlasts the edits that move it. */
static void reply_calls(Request *request, const char *key,
                        CallList (*list)(Arena *, const Ir *, InstRef)) {
    const json_t *item = json_object_get(request->params, "item");
    Str name = request_string(item, "name");
    PositionRange range = {0};
    position_read_range(json_object_get(item, "selectionRange"), &range);
    if (!name.length || !request_select_at(request, json_object_get(item, "uri"), range.start))
        return;
    Writer *out = request->out;
    const Ir *ir = request->ir;
    InstRef function = calls_function_named(ir, ir_find_id(ir, name));
    if (!function)
        return;
    CallList calls = list(request->arena, ir, function);
    writer_array(out, NULL);
    ARRAY_EACH (call, calls) {
        writer_object(out, NULL);
        write_call_item(request, key, call->function);
        writer_array(out, "fromRanges");
        ARRAY_EACH (site, call->sites)
            reply_range(out, NULL, request->document, navigation_id_span(ir, ir_arg(ir, *site, 0)));
        writer_end_array(out);
        writer_end_object(out);
    }
    writer_end_array(out);
}

void navigation_incoming_calls(Request *request) {
    reply_calls(request, "from", calls_incoming);
}

void navigation_outgoing_calls(Request *request) {
    reply_calls(request, "to", calls_outgoing);
}
