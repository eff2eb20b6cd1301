/* Semantic tokens: a legend of what the client knows, and LSP's relative encoding. */
#include "analysis/ide/navigation/tokens.h"
#include "server/lsp/navigation.h"

#include <inttypes.h>

enum { TOKEN_NUMBERS = 5 };

typedef enum { DECLARATION, READONLY, STATIC, DEFAULT_LIBRARY, MODIFIER_COUNT } Modifier;

static const char *const modifier_names[] = {"declaration", "readonly", "static", "defaultLibrary"};

static const struct Style {
    const char *types[2]; /* the first that the client knows is used */
    unsigned modifiers;
} styles[TOKEN_CLASS_COUNT] = {
    [ROLE_TYPE] = {{"type"}, 0},
    [ROLE_CONSTANT] = {{"enumMember", "variable"}, 1 << READONLY},
    [ROLE_VARIABLE] = {{"variable"}, 0},
    [ROLE_PARAMETER] = {{"parameter", "variable"}, 0},
    [ROLE_VALUE] = {{"variable"}, 0},
    [ROLE_FUNCTION] = {{"function"}, 0},
    [ROLE_LABEL] = {{"label", "namespace"}, 0},
    [ROLE_IMPORT] = {{"namespace"}, 1 << DEFAULT_LIBRARY},
    [ROLE_STRING] = {{"enumMember", "variable"}, 1 << READONLY},
    [ROLE_OTHER] = {{"variable"}, 0},
    [TOKEN_OPCODE] = {{"keyword"}, 0},
    [TOKEN_INSTRUCTION] = {{"macro", "function"}, 1 << DEFAULT_LIBRARY},
    [TOKEN_ENUMERANT] = {{"property", "enumMember"}, 1 << DEFAULT_LIBRARY},
    [TOKEN_NUMBER] = {{"number"}, 0},
    [TOKEN_STRING] = {{"string"}, 0},
    [TOKEN_COMMENT] = {{"comment"}, 0},
};

typedef struct Legend {
    const char *types[TOKEN_CLASS_COUNT], *modifiers[MODIFIER_COUNT];
    uint32_t type_count, modifier_count;
    uint32_t type_of[TOKEN_CLASS_COUNT]; /* an index plus one; 0 if the class gets no token */
    uint32_t bits_of[1 << MODIFIER_COUNT];
} Legend;

/* A client that lists nothing is taken to know everything. */
static bool knows(const Client *client, const char *path, const char *name) {
    return name && (!json_array_size(client_get(client, path)) || client_lists(client, path, name));
}

static Legend legend_for(const Client *client) {
    const char *path = "textDocument.semanticTokens.tokenTypes";
    Legend legend = {0};
    for (size_t kind = 0; kind < TOKEN_CLASS_COUNT; kind++) {
        const char *name = styles[kind].types[!knows(client, path, styles[kind].types[0])];
        if (!knows(client, path, name))
            continue;
        uint32_t index = 0;
        while (index < legend.type_count && strcmp(legend.types[index], name) != 0)
            index++;
        if (index == legend.type_count)
            legend.types[legend.type_count++] = name;
        legend.type_of[kind] = index + 1;
    }
    for (unsigned modifier = 0; modifier < MODIFIER_COUNT; modifier++) {
        if (!knows(client, "textDocument.semanticTokens.tokenModifiers", modifier_names[modifier]))
            continue;
        for (unsigned set = 0; set < COUNT_OF(legend.bits_of); set++)
            legend.bits_of[set] |= (set >> modifier & 1) << legend.modifier_count;
        legend.modifiers[legend.modifier_count++] = modifier_names[modifier];
    }
    return legend;
}

static void write_names(Writer *out, const char *key, const char *const *names, uint32_t count) {
    writer_array(out, key);
    for (uint32_t i = 0; i < count; i++)
        writer_text(out, NULL, names[i]);
    writer_end_array(out);
}

void navigation_tokens_capability(Writer *out, const Client *client) {
    Legend legend = legend_for(client);
    writer_object(out, "semanticTokensProvider");
    writer_object(out, "legend");
    write_names(out, "tokenTypes", legend.types, legend.type_count);
    write_names(out, "tokenModifiers", legend.modifiers, legend.modifier_count);
    writer_end_object(out);
    writer_bool(out, "range", true);
    writer_object(out, "full");
    writer_bool(out, "delta", true);
    writer_end_object(out);
    writer_end_object(out);
}

typedef struct TokenEncoder {
    Document *document, *source; /* the editor's, and that of the module */
    Legend legend;
    Span view;      /* in the editor's text */
    Span in_module; /* the part of it that is being encoded */
    Position last;
    U32Array data;
} TokenEncoder;

static void encode_piece(TokenEncoder *encoder, Token token, PositionRange range) {
    unsigned modifiers = styles[token.kind].modifiers | (unsigned)token.defines << DECLARATION |
                         (unsigned)(token.kind == ROLE_VARIABLE && token.is_global) << STATIC;
    uint32_t lines = range.start.line - encoder->last.line;
    array_reserve(&encoder->data, encoder->data.count + TOKEN_NUMBERS);
    uint32_t *numbers = encoder->data.items + encoder->data.count;
    numbers[0] = lines;
    numbers[1] = range.start.character - (lines ? 0 : encoder->last.character);
    numbers[2] = range.end.character - range.start.character;
    numbers[3] = encoder->legend.type_of[token.kind] - 1;
    numbers[4] = encoder->legend.bits_of[modifiers];
    encoder->data.count += TOKEN_NUMBERS;
    encoder->last = range.start;
}

/* A string is sent line by line, which every client takes, and only for the lines in view. */
static void encode(void *data, Token token) {
    TokenEncoder *encoder = data;
    if (!encoder->legend.type_of[token.kind])
        return;
    /* In a host file, a comment or a string may go on in the next literal. */
    if (encoder->source != encoder->document) {
        Span limit = encoder->in_module;
        token.span.start = token.span.start > limit.start ? token.span.start : limit.start;
        token.span.end = token.span.end < limit.end ? token.span.end : limit.end;
        if (token.span.start >= token.span.end)
            return;
        token.span = document_file_span(encoder->source, token.span);
    }
    PositionRange range = document_range(encoder->document, token.span);
    if (range.start.line == range.end.line) {
        encode_piece(encoder, token, range);
        return;
    }
    const Text *text = document_text(encoder->document);
    uint32_t first = text_line_of(text, encoder->view.start);
    for (uint32_t line = first > range.start.line ? first : range.start.line;
         line <= range.end.line; line++) {
        Span piece = text_line(text, line);
        if (piece.start >= encoder->view.end)
            break;
        piece.start = line == range.start.line ? token.span.start : piece.start;
        piece.end = line == range.end.line ? token.span.end : piece.end;
        if (piece.end > piece.start)
            encode_piece(encoder, token, document_range(encoder->document, piece));
    }
}

/* The caller frees the result. */
static U32Array encode_view(Request *request, Span view) {
    TokenEncoder encoder = {
        .document = request->document, .legend = legend_for(request->client), .view = view};
    DocumentViews views = request_views(request, view);
    ARRAY_EACH (part, views) {
        encoder.source = part->document;
        encoder.in_module = part->span;
        tokens_visit(module_ir(part->document->module), part->span, encode, &encoder);
    }
    return encoder.data;
}

static void write_data(const Request *request, const U32Array *data, uint32_t start, uint32_t end) {
    Writer *out = request->out;
    writer_array(out, "data");
    for (uint32_t i = start; i < end && (i % TOKEN_NUMBERS || pace_tick(request->ir->pace)); i++)
        writer_number(out, NULL, data->items[i]);
    writer_end_array(out);
}

static Str result_id(const Request *request) {
    return str_format(request->arena, "%" PRIu64, request->document->sent_tokens_id);
}

/* Opens the reply, whose tokens are the base of the next delta. */
static void begin_result(Request *request) {
    Document *document = request->document;
    document->sent_tokens_id = document->revision;
    document->sent_lines = text_line_count(document_text(document));
    document_watch_tokens(document);
    writer_object(request->out, NULL);
    reply_str(request->out, "resultId", result_id(request));
}

/* If the work was given up, the client will not get the tokens, so no delta may build on them. */
static void end_result(Request *request) {
    writer_end_object(request->out);
    if (!pace_tick(request->ir->pace))
        array_free(&request->document->sent_tokens);
}

void navigation_tokens_full(Request *request) {
    U32Array *sent = &request->document->sent_tokens;
    array_free(sent);
    *sent = encode_view(request, request->span);
    begin_result(request);
    write_data(request, sent, 0, sent->count);
    end_result(request);
}

/* A place between two tokens. */
typedef struct Mark {
    uint32_t index;
    uint32_t line; /* of the token before it */
} Mark;

static Mark skip_to_line(const U32Array *data, Mark mark, uint32_t line) {
    for (; mark.index < data->count && mark.line + data->items[mark.index] < line;
         mark.index += TOKEN_NUMBERS)
        mark.line += data->items[mark.index];
    return mark;
}

/* The numbers from `start` to `end` of those sent give way to `data`. */
typedef struct Splice {
    uint32_t start, end;
    U32Array data;
} Splice;

/* Encodes the changed lines again, and the token after them, whose place is relative to theirs. */
static Splice find_splice(Request *request, Span changed) {
    const Document *document = request->document;
    const U32Array *sent = &document->sent_tokens;
    const Text *text = document_text(document);
    uint32_t added_lines = text_line_count(text) - document->sent_lines; /* may wrap */
    uint32_t old_end_line = changed.end == text_length(text)
                                ? UINT32_MAX
                                : text_line_of(text, changed.end) - added_lines;
    Mark start = skip_to_line(sent, (Mark){0}, text_line_of(text, changed.start));
    Mark end = skip_to_line(sent, start, old_end_line);
    Splice splice = {start.index, end.index, encode_view(request, changed)};
    uint32_t last_line =
        splice.data.count ? skip_to_line(&splice.data, (Mark){0}, UINT32_MAX).line : start.line;
    if (splice.data.count)
        splice.data.items[0] -= start.line;
    if (end.index < sent->count) {
        array_push(&splice.data, end.line + sent->items[splice.end++] + added_lines - last_line);
        while (splice.end % TOKEN_NUMBERS)
            array_push(&splice.data, sent->items[splice.end++]);
    }
    return splice;
}

static bool is_same_token(const uint32_t *a, const uint32_t *b) {
    return !memcmp(a, b, TOKEN_NUMBERS * sizeof *a);
}

/* Without the tokens at either end that it would only write again. */
static void write_splice(const Request *request, Splice splice) {
    Writer *out = request->out;
    const U32Array *sent = &request->document->sent_tokens;
    uint32_t first = 0, last = splice.data.count;
    for (; first < last && splice.start < splice.end &&
           is_same_token(sent->items + splice.start, splice.data.items + first);
         first += TOKEN_NUMBERS)
        splice.start += TOKEN_NUMBERS;
    for (; first < last && splice.start < splice.end &&
           is_same_token(sent->items + splice.end - TOKEN_NUMBERS,
                         splice.data.items + last - TOKEN_NUMBERS);
         last -= TOKEN_NUMBERS)
        splice.end -= TOKEN_NUMBERS;
    if (first == last && splice.start == splice.end)
        return;
    writer_object(out, NULL);
    writer_number(out, "start", splice.start);
    writer_number(out, "deleteCount", splice.end - splice.start);
    write_data(request, &splice.data, first, last);
    writer_end_object(out);
}

static void apply_splice(U32Array *sent, Splice splice) {
    uint32_t tail = sent->count - splice.end, moved_to = splice.start + splice.data.count;
    array_reserve(sent, moved_to + tail);
    memmove(sent->items + moved_to, sent->items + splice.end, tail * sizeof *sent->items);
    for (uint32_t i = 0; i < splice.data.count; i++)
        sent->items[splice.start + i] = splice.data.items[i];
    sent->count = moved_to + tail;
}

void navigation_tokens_delta(Request *request) {
    Document *document = request->document;
    Str previous = request_string(request->params, "previousResultId");
    if (!document->sent_tokens.count || !str_equal(previous, result_id(request))) {
        navigation_tokens_full(request);
        return;
    }
    Span changed;
    Splice splice =
        document_changed_tokens(document, &changed) ? find_splice(request, changed) : (Splice){0};
    begin_result(request);
    writer_array(request->out, "edits");
    write_splice(request, splice);
    writer_end_array(request->out);
    apply_splice(&document->sent_tokens, splice);
    array_free(&splice.data);
    end_result(request);
}

void navigation_tokens_range(Request *request) {
    U32Array data = encode_view(request, request->span);
    writer_object(request->out, NULL);
    write_data(request, &data, 0, data.count);
    writer_end_object(request->out);
    array_free(&data);
}
