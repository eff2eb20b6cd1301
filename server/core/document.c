#include "server/core/document.h"

#include "analysis/base/utf8.h"

const Text *document_text(const Document *document) {
    return module_ir(document->module)->text;
}

Document *document_open(Str uri, Text *text, Encoding encoding, Pacer *pacer) {
    Document *document = memory_zeroed(1, sizeof *document + uri.length + 1);
    document->uri = (Str){memcpy(document + 1, uri.data, uri.length), uri.length};
    document->module = module_open(text, pacer);
    document->checker = checker_new(document->module, (CheckOptions){0});
    document->encoding = encoding;
    return document;
}

void document_close(Document *document) {
    checker_free(document->checker);
    module_close(document->module);
    array_free(&document->sent_tokens);
    tokens_unwatch(&document->token_watch);
    free(document);
}

static uint32_t units_between(const Document *document, uint32_t start, uint32_t end) {
    Str bytes = text_view(document_text(document), (Span){start, end});
    return position_units(document->encoding, bytes.data, bytes.length);
}

Position document_position(Document *document, uint32_t offset) {
    struct DocumentCursor *cursor = &document->cursor;
    if (!cursor->is_set || offset < cursor->line.start || offset > cursor->line.end) {
        uint32_t line = text_line_after(document_text(document), cursor->position.line, offset);
        Span span = text_line(document_text(document), line);
        *cursor = (struct DocumentCursor){true, span.start, span, {line, 0}};
        if (offset > span.end)
            offset = span.end;
    }
    if (offset >= cursor->offset)
        cursor->position.character += units_between(document, cursor->offset, offset);
    else
        cursor->position.character -= units_between(document, offset, cursor->offset);
    cursor->offset = offset;
    Position position = cursor->position;
    /* Counting on from inside a character would take its other bytes for stray ones. */
    if (offset < cursor->line.end && (text_byte(document_text(document), offset) & 0xC0) == 0x80)
        cursor->is_set = false;
    return position;
}

PositionRange document_range(Document *document, Span span) {
    Position start = document_position(document, span.start);
    return (PositionRange){start, document_position(document, span.end)};
}

/* With an offset into the whole text. */
static Column locate(const Document *document, Position position) {
    Span span = text_line(document_text(document), position.line);
    Str line = text_view(document_text(document), span);
    Column column = position_column(document->encoding, line.data, line.length, position.character);
    column.offset += span.start;
    return column;
}

uint32_t document_offset(const Document *document, Position position) {
    return locate(document, position).offset;
}

static PositionRange in_order(PositionRange range) {
    bool reversed = range.start.line != range.end.line
                        ? range.start.line > range.end.line
                        : range.start.character > range.end.character;
    return reversed ? (PositionRange){range.end, range.start} : range;
}

Span document_span(const Document *document, PositionRange range) {
    range = in_order(range);
    return (Span){document_offset(document, range.start), document_offset(document, range.end)};
}

static bool apply(Document *document, TextEdit edit) {
    size_t kept = text_length(document_text(document)) - (edit.span.end - edit.span.start);
    if (kept + edit.text.length > TEXT_MAX_BYTES)
        return false;
    document->cursor.is_set = false;
    const IrChanges *changes = module_edit(document->module, edit.span, edit.text);
    Span written = {edit.span.start, edit.span.start + (uint32_t)edit.text.length};
    tokens_note_edit(&document->token_watch, module_ir(document->module), written, changes);
    return true;
}

bool document_change(Document *document, const PositionRange *range, Str text) {
    if (!range)
        return text.length <= TEXT_MAX_BYTES &&
               apply(document, text_difference(document_text(document), text));
    PositionRange ordered = in_order(*range);
    Column start = locate(document, ordered.start), end = locate(document, ordered.end);
    Span span = {start.offset, end.offset + (end.splits ? 4 : 0)};
    if (!start.splits && !end.splits)
        return apply(document, (TextEdit){span, text});
    /* The editor keeps half of a surrogate pair, which is one unit long. */
    Builder padded = {0};
    builder_text(&padded, start.splits ? UTF8_REPLACEMENT : "");
    builder_add(&padded, text);
    builder_text(&padded, end.splits ? UTF8_REPLACEMENT : "");
    bool applied = apply(document, (TextEdit){span, builder_view(&padded)});
    builder_free(&padded);
    return applied;
}
