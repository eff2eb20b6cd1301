/* Completion, signature help, rename and formatting. */
#include "analysis/ide/completion/completion.h"
#include "analysis/ide/completion/signature.h"
#include "analysis/ide/editing/format.h"
#include "analysis/ide/editing/rename.h"
#include "analysis/ide/navigation/navigation.h"
#include "server/core/request.h"

enum { INSERT_SNIPPET = 2 };

/* Only ITEM_ENUM_MEMBER and ITEM_CONSTANT are past the 18 kinds that every client knows. */
typedef enum {
    ITEM_TEXT = 1,
    ITEM_FUNCTION = 3,
    ITEM_VARIABLE = 6,
    ITEM_CLASS = 7,
    ITEM_MODULE = 9,
    ITEM_VALUE = 12,
    ITEM_KEYWORD = 14,
    ITEM_REFERENCE = 18,
    ITEM_ENUM_MEMBER = 20,
    ITEM_CONSTANT = 21,
} ItemKind;

static ItemKind item_kind(const Client *client, const Completion *item) {
    static const ItemKind by_role[ROLE_COUNT] = {
        [ROLE_NONE] = ITEM_REFERENCE,     [ROLE_TYPE] = ITEM_CLASS,
        [ROLE_CONSTANT] = ITEM_CONSTANT,  [ROLE_VARIABLE] = ITEM_VARIABLE,
        [ROLE_PARAMETER] = ITEM_VARIABLE, [ROLE_VALUE] = ITEM_VALUE,
        [ROLE_FUNCTION] = ITEM_FUNCTION,  [ROLE_LABEL] = ITEM_REFERENCE,
        [ROLE_IMPORT] = ITEM_MODULE,      [ROLE_STRING] = ITEM_TEXT,
        [ROLE_OTHER] = ITEM_VALUE,
    };
    ItemKind kind = !item->spec.entry ? by_role[item->role]
                    : item->spec.kind ? ITEM_ENUM_MEMBER
                    : item->spec.set  ? ITEM_FUNCTION
                                      : ITEM_KEYWORD;
    bool is_known =
        kind <= ITEM_REFERENCE ||
        client_lists_number(client, "textDocument.completion.completionItemKind.valueSet", kind);
    return is_known ? kind : ITEM_VALUE;
}

static void write_item(Request *request, const Completion *item, uint32_t place, Span span) {
    Writer *out = request->out;
    char order[] = "0000";
    for (size_t digit = strlen(order); digit-- > 0; place /= 10)
        order[digit] = (char)('0' + place % 10);
    writer_object(out, NULL);
    reply_str(out, "label", item->label);
    writer_number(out, "kind", item_kind(request->client, item));
    writer_text(out, "sortText", order);
    if (item->detail.length)
        reply_str(out, "detail", item->detail);
    if (item->filter.length)
        reply_str(out, "filterText", item->filter);
    if (item->is_snippet)
        writer_number(out, "insertTextFormat", INSERT_SNIPPET);
    reply_text_edit(out, "textEdit", request->document, (TextEdit){span, item->insert});
    if (item->spec.entry) {
        writer_array(out, "data");
        writer_number(out, NULL, item->spec.set);
        writer_number(out, NULL, item->spec.kind);
        writer_number(out, NULL, item->spec.entry->value);
        writer_end_array(out);
    }
    writer_end_object(out);
}

static void complete(Request *request) {
    Writer *out = request->out;
    bool snippets =
        client_has(request->client, "textDocument.completion.completionItem.snippetSupport");
    Completions list = completion_at(request->arena, request->module, request->offset, snippets);
    /* Where Enter takes a completion, one that changes nothing would swallow the line's end. */
    if (list.count == 1 && str_equal(list.items[0].insert, text_view(request->ir->text, list.span)))
        list.count = 0;
    writer_object(out, NULL);
    writer_bool(out, "isIncomplete", true);
    writer_array(out, "items");
    for (uint32_t i = 0; i < list.count; i++)
        write_item(request, &list.items[i], i, list.span);
    writer_end_array(out);
    writer_end_object(out);
}

/* The reverse of what write_item puts in `data`. */
static SpecItem read_spec(json_t *data) {
    json_int_t set = 0, kind = 0, value = 0;
    if (json_unpack(data, "[III]", &set, &kind, &value) != 0 || set < 0 ||
        set >= grammar.set_count || kind < 0 || kind >= grammar.kind_count)
        return (SpecItem){0};
    const GrammarTable *table = kind  ? &grammar.kinds[kind].enumerants
                                : set ? &grammar.sets[set].instructions
                                      : &grammar.opcodes;
    return (SpecItem){grammar_by_value(table, (uint32_t)value), (SetRef)set, (KindRef)kind};
}

static void resolve_completion(Request *request) {
    if (!json_is_object(request->params)) {
        request_fail(request, RPC_INVALID_PARAMS, "the parameters are not a completion item");
        return;
    }
    json_t *item = json_deep_copy(request->params);
    SpecItem spec = read_spec(json_object_get(item, "data"));
    if (spec.entry) {
        const char *formats = "textDocument.completion.completionItem.documentationFormat";
        bool markdown = client_prefers_markdown(request->client, formats);
        Markup markup = {.markdown = markdown};
        spec_write(&markup, spec);
        Str text = markup_finish(&markup, request->arena);
        json_object_set_new(item, "documentation",
                            markdown ? json_pack("{ssss}", "kind", "markdown", "value", text.data)
                                     : json_string(text.data));
    }
    writer_json(request->out, NULL, item);
}

static void help_with_signature(Request *request) {
    Writer *out = request->out;
    Signature signature = signature_at(request->arena, request->ir, request->offset);
    if (!signature.label.length)
        return;
    bool by_offsets = client_has(request->client, "textDocument.signatureHelp.signatureInformation."
                                                  "parameterInformation.labelOffsetSupport");
    writer_object(out, NULL);
    writer_array(out, "signatures");
    writer_object(out, NULL);
    reply_str(out, "label", signature.label);
    if (signature.summary)
        writer_text(out, "documentation", signature.summary);
    writer_array(out, "parameters");
    ARRAY_EACH (parameter, signature.parameters) {
        writer_object(out, NULL);
        if (by_offsets) {
            writer_array(out, "label");
            writer_number(out, NULL, parameter->start);
            writer_number(out, NULL, parameter->end);
            writer_end_array(out);
        } else {
            reply_str(out, "label", str_slice(signature.label, parameter->start, parameter->end));
        }
        writer_end_object(out);
    }
    writer_end_array(out);
    writer_end_object(out);
    writer_end_array(out);
    writer_number(out, "activeSignature", 0);
    writer_number(out, "activeParameter", signature.active);
    writer_end_object(out);
}

static void prepare_rename(Request *request) {
    const Operand *operand = navigation_id_at(request->ir, request->offset);
    if (!operand)
        return;
    writer_object(request->out, NULL);
    reply_range(request->out, "range", request->document,
                navigation_word_at(request->ir, request->offset));
    reply_str(request->out, "placeholder", ir_id_name(request->ir, operand->value));
    writer_end_object(request->out);
}

static void perform_rename(Request *request) {
    const Operand *operand = navigation_id_at(request->ir, request->offset);
    Str name = request_string(request->params, "newName");
    if (!name.data) {
        request_fail(request, RPC_INVALID_PARAMS, "newName is not a string");
        return;
    }
    Rename renamed = operand ? rename_id(request->arena, request->ir, operand->value, name)
                             : (Rename){.refusal = "Only an id can be renamed."};
    if (renamed.refusal)
        request_fail(request, RPC_REQUEST_FAILED, "%s", renamed.refusal);
    else
        reply_workspace_edit(request->out, NULL, request->client, request->document, renamed.edits);
}

static void format_range(Request *request) {
    reply_text_edits(request->out, NULL, request->document,
                     format_edits(request->arena, request->ir, request->span));
}

static const Method methods[] = {
    {"textDocument/completion", NEEDS_POSITION, complete},
    {"completionItem/resolve", NEEDS_ITEM, resolve_completion},
    {"textDocument/signatureHelp", NEEDS_POSITION, help_with_signature},
    {"textDocument/prepareRename", NEEDS_POSITION, prepare_rename},
    {"textDocument/rename", NEEDS_POSITION, perform_rename},
    {"textDocument/formatting", NEEDS_DOCUMENT, format_range},
    {"textDocument/rangeFormatting", NEEDS_RANGE, format_range},
    {0},
};

static void write_capabilities(Writer *out, const Client *client) {
    writer_json(
        out, "completionProvider",
        json_pack("{s[sss]sb}", "triggerCharacters", "%", "|", ".", "resolveProvider", true));
    writer_json(out, "signatureHelpProvider", json_pack("{s[s]}", "triggerCharacters", " "));
    writer_json(out, "renameProvider",
                client_has(client, "textDocument.rename.prepareSupport")
                    ? json_pack("{sb}", "prepareProvider", true)
                    : json_true());
    writer_bool(out, "documentFormattingProvider", true);
    writer_bool(out, "documentRangeFormattingProvider", true);
}

const Area writing_area = {methods, write_capabilities};
