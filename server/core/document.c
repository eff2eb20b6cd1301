#include "server/core/document.h"

#include "analysis/base/utf8.h"

enum { BYTES_BETWEEN_MARKS = 256, BYTES_IN_STRETCH = 4096 };

const Text *document_text(const Document *document) {
    const HostFile *host = document_file(document)->host;
    return host ? host_text(host) : module_ir(document->module)->text;
}

Document *document_open(Str uri, Text *text, HostLanguage language, Encoding encoding,
                        Pacer *pacer) {
    Document *document = memory_zeroed(1, sizeof *document + uri.length + 1);
    document->uri = (Str){memcpy(document + 1, uri.data, uri.length), uri.length};
    document->host = language ? host_open(text, language) : NULL;
    document->module = module_open(language ? text_copy(STR("")) : text, pacer);
    document->checker = checker_new(document->module, (CheckOptions){0});
    document->encoding = encoding;
    return document;
}

Document *document_of_region(Document *file, HostRegion *region) {
    Document *document = memory_zeroed(1, sizeof *document);
    *document = (Document){.uri = file->uri,
                           .region = {.of = region, .file = file, .id = region_id(region)}};
    return document;
}

void document_close(Document *document) {
    ARRAY_EACH (region, document->regions)
        document_close(*region);
    array_free(&document->regions);
    if (document->checker)
        checker_free(document->checker);
    if (!document->region.of)
        module_close(document->module);
    if (document->host)
        host_close(document->host);
    array_free(&document->sent_tokens);
    array_free(&document->marks);
    tokens_unwatch(&document->token_watch);
    kept_notes_free(&document->kept_notes);
    free(document);
}

void document_watch_tokens(Document *document) {
    if (document->host)
        host_take_changes(document->host);
    else
        tokens_watch(&document->token_watch, module_ir(document->module));
}

bool document_changed_tokens(Document *document, Span *changed) {
    const Text *text = document_text(document);
    if (document->host) {
        Span span = host_take_changes(document->host);
        *changed = (Span){text_line_at(text, span.start).start,
                          text_line(text, text_line_of(text, span.end) + 1).start};
        return document->sent_tokens_id != document->revision;
    }
    if (document->token_watch.is_edited)
        *changed = tokens_changed(&document->token_watch, module_ir(document->module));
    return document->token_watch.is_edited;
}

Span document_file_span(const Document *document, Span span) {
    return document->region.of ? region_host_span(document->region.of, span) : span;
}

static uint32_t units_between(const Document *document, uint32_t start, uint32_t end) {
    Str bytes = text_view(document_text(document), (Span){start, end});
    return position_units(document->encoding, bytes.data, bytes.length);
}

/* Puts the cursor at the last mark of its line that is not past the offset. */
static void jump_near(Document *document, uint32_t offset) {
    struct DocumentCursor *cursor = &document->cursor;
    Span line = cursor->line;
    if (document->marked_line != line.start)
        document->marks.count = 0;
    document->marked_line = line.start;
    if (!document->marks.count)
        array_push(&document->marks, (struct LineMark){line.start, 0});
    uint32_t wanted = (offset - line.start) / BYTES_BETWEEN_MARKS;
    while (document->marks.count <= wanted) {
        struct LineMark last = document->marks.items[document->marks.count - 1];
        uint32_t next = line.start + document->marks.count * BYTES_BETWEEN_MARKS;
        while (next > last.offset && (text_byte(document_text(document), next) & 0xC0) == 0x80)
            next--;
        last.character += units_between(document, last.offset, next);
        array_push(&document->marks, (struct LineMark){next, last.character});
    }
    cursor->offset = document->marks.items[wanted].offset;
    cursor->position.character = document->marks.items[wanted].character;
}

static uint32_t line_of(Document *document, uint32_t offset) {
    const struct DocumentCursor *cursor = &document->cursor;
    uint32_t stretch = offset / BYTES_IN_STRETCH;
    uint32_t *recent = &document->far_lines[stretch % COUNT_OF(document->far_lines)];
    bool is_near = stretch - cursor->offset / BYTES_IN_STRETCH <= 1;
    uint32_t guess = is_near ? cursor->position.line : *recent;
    return *recent = text_line_near(document_text(document), guess, offset);
}

static Position position_in_file(Document *document, uint32_t offset) {
    struct DocumentCursor *cursor = &document->cursor;
    if (!cursor->is_set || offset < cursor->line.start || offset > cursor->line.end) {
        uint32_t line = line_of(document, offset);
        Span span = text_line(document_text(document), line);
        *cursor = (struct DocumentCursor){true, span.start, span, {line, 0}};
        if (offset > span.end)
            offset = span.end;
    }
    if (offset > cursor->offset + BYTES_BETWEEN_MARKS ||
        offset + BYTES_BETWEEN_MARKS < cursor->offset)
        jump_near(document, offset);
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

Position document_position(Document *document, uint32_t offset) {
    if (!document->region.of)
        return position_in_file(document, offset);
    return document_range(document, (Span){offset, offset}).start;
}

PositionRange document_range(Document *document, Span span) {
    Document *file = document_file(document);
    span = document_file_span(document, span);
    Position start = position_in_file(file, span.start);
    return (PositionRange){start, position_in_file(file, span.end)};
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
    document->marks.count = 0;
    if (document->host) {
        host_edit(document->host, edit.span, edit.text);
        return true;
    }
    const IrChanges *changes = module_edit(document->module, edit.span, edit.text);
    Span written = {edit.span.start, edit.span.start + (uint32_t)edit.text.length};
    tokens_note_edit(&document->token_watch, module_ir(document->module), written, changes);
    kept_notes_follow(&document->kept_notes, module_ir(document->module), written, changes);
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
