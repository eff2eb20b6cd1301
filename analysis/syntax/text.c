#include "analysis/syntax/text.h"

#include "analysis/base/array.h"
#include "analysis/base/search.h"

#include <assert.h>
#include <stdlib.h>

struct Text {
    char *bytes;
    uint32_t gap_start, gap_end, capacity;
    /* Where each line starts, with a gap of its own. Starts behind it lack `shift`. */
    uint32_t *lines;
    uint32_t lines_before, lines_resume, line_capacity, shift;
    const TextOrigin *origin;
};

static int compare_spans(const void *left, const void *right) {
    const TextEdit *a = left, *b = right;
    uint64_t first = map_pair(a->span.start, a->span.end);
    uint64_t second = map_pair(b->span.start, b->span.end);
    return first < second ? -1 : first > second;
}

void text_sort_edits(TextEdit *edits, uint32_t count) {
    if (count)
        qsort(edits, count, sizeof *edits, compare_spans);
}

void text_free(Text *text) {
    free(text->bytes);
    free(text->lines);
    free(text);
}

void text_set_origin(Text *text, const TextOrigin *origin) {
    text->origin = origin;
}

const TextOrigin *text_origin(const Text *text) {
    static const TextOrigin none;
    return text->origin ? text->origin : &none;
}

uint32_t text_line_number(const Text *text, uint32_t offset) {
    const TextOrigin *origin = text->origin;
    return (origin ? origin->line_of(origin->data, offset) : text_line_of(text, offset)) + 1;
}

uint32_t text_length(const Text *text) {
    return text->capacity - (text->gap_end - text->gap_start);
}

uint32_t text_line_count(const Text *text) {
    return text->line_capacity - (text->lines_resume - text->lines_before);
}

static const char *address(const Text *text, uint32_t offset) {
    return text->bytes + offset + (offset < text->gap_start ? 0 : text->gap_end - text->gap_start);
}

char text_byte(const Text *text, uint32_t offset) {
    if (offset >= text_length(text))
        return '\0';
    return *address(text, offset);
}

static uint32_t line_start(const Text *text, uint32_t line) {
    if (line < text->lines_before)
        return text->lines[line];
    return text->lines[line + (text->lines_resume - text->lines_before)] + text->shift;
}

uint32_t text_line_near(const Text *text, uint32_t line, uint32_t offset) {
    Search search = search_near(line + 1, 1, text_line_count(text));
    while (search_goes_on(&search))
        search_narrow(&search, line_start(text, search.at) <= offset);
    return search.low - 1;
}

uint32_t text_line_of(const Text *text, uint32_t offset) {
    return text_line_near(text, text->lines_before - 1, offset);
}

Span text_line(const Text *text, uint32_t line) {
    uint32_t count = text_line_count(text), length = text_length(text);
    if (line >= count - 1)
        return (Span){line < count ? line_start(text, line) : length, length};
    Span span = {line_start(text, line), line_start(text, line + 1) - 1};
    if (span.end > span.start && text_byte(text, span.end) == '\n' &&
        text_byte(text, span.end - 1) == '\r')
        span.end--;
    return span;
}

Str text_line_end(const Text *text) {
    return text_byte(text, text_line(text, 0).end) == '\r' ? STR("\r\n") : STR("\n");
}

Str text_view(const Text *text, Span span) {
    assert(span.start <= span.end && span.end <= text_length(text));
    assert(span.start >= text->gap_start || span.end <= text->gap_start);
    return (Str){address(text, span.start), span.end - span.start};
}

Span text_line_at(const Text *text, uint32_t offset) {
    return text_line(text, text_line_of(text, offset));
}

uint32_t text_find(const Text *text, Span span, char byte) {
    while (span.start < span.end) {
        bool crosses = span.start < text->gap_start && span.end > text->gap_start;
        uint32_t end = crosses ? text->gap_start : span.end;
        const char *start = address(text, span.start);
        const char *found = memchr(start, byte, end - span.start);
        if (found)
            return span.start + (uint32_t)(found - start);
        span.start = end;
    }
    return span.end;
}

void text_append(const Text *text, Span span, Builder *out) {
    if (span.start < text->gap_start && span.end > text->gap_start) {
        builder_add(out, text_view(text, (Span){span.start, text->gap_start}));
        span.start = text->gap_start;
    }
    builder_add(out, text_view(text, span));
}

void text_append_edited(const Text *text, TextEdits edits, Builder *out) {
    uint32_t done = 0;
    ARRAY_EACH (edit, edits) {
        text_append(text, (Span){done, edit->span.start}, out);
        builder_add(out, edit->text);
        done = edit->span.end;
    }
    text_append(text, (Span){done, text_length(text)}, out);
}

enum { COMPARED_AT_ONCE = 1024 };

/* Whether the text holds `wanted` at `offset`. */
static bool holds(const Text *text, uint32_t offset, Str wanted) {
    size_t before = offset < text->gap_start ? text->gap_start - offset : 0;
    if (before > wanted.length)
        before = wanted.length;
    return !memcmp(address(text, offset), wanted.data, before) &&
           !memcmp(address(text, offset + (uint32_t)before), wanted.data + before,
                   wanted.length - before);
}

TextEdit text_difference(const Text *text, Str wanted) {
    uint32_t start = 0, end = text_length(text), wanted_end = (uint32_t)wanted.length;
    for (uint32_t step = COMPARED_AT_ONCE; step; step /= COMPARED_AT_ONCE)
        while (start + step <= end && start + step <= wanted_end &&
               holds(text, start, str_slice(wanted, start, start + step)))
            start += step;
    for (uint32_t step = COMPARED_AT_ONCE; step; step /= COMPARED_AT_ONCE)
        while (start + step <= end && start + step <= wanted_end &&
               holds(text, end - step, str_slice(wanted, wanted_end - step, wanted_end))) {
            end -= step;
            wanted_end -= step;
        }
    return (TextEdit){{start, end},
                      start < wanted_end ? str_slice(wanted, start, wanted_end) : STR("")};
}

void text_move_gap(Text *text, uint32_t offset) {
    uint32_t size = text->gap_end - text->gap_start;
    if (offset < text->gap_start)
        memmove(text->bytes + offset + size, text->bytes + offset, text->gap_start - offset);
    else
        memmove(text->bytes + text->gap_start, text->bytes + text->gap_end,
                offset - text->gap_start);
    text->gap_start = offset;
    text->gap_end = offset + size;
}

/* Whether a line starts at an offset depends on the bytes on both sides of it. */
static void drop_line_starts(Text *text, Span span) {
    while (text->lines_before > 1 && text->lines[text->lines_before - 1] >= span.start)
        text->lines[--text->lines_resume] = text->lines[--text->lines_before] - text->shift;
    while (text->lines_resume < text->line_capacity) {
        uint32_t start = text->lines[text->lines_resume] + text->shift;
        if (start > span.end)
            break;
        if (start < span.start)
            text->lines[text->lines_before++] = start;
        text->lines_resume++;
    }
}

static void add_line_start(Text *text, uint32_t offset) {
    if (text->lines_before == text->lines_resume)
        text->lines = array_widen_gap(text->lines, sizeof *text->lines, &text->lines_resume,
                                      &text->line_capacity, 1);
    text->lines[text->lines_before++] = offset;
}

static void note_line_end(Text *text, uint32_t offset) {
    char byte = text_byte(text, offset);
    if (byte == '\n' || (byte == '\r' && text_byte(text, offset + 1) != '\n'))
        add_line_start(text, offset + 1);
}

static void note_line_ends(Text *text, Span span) {
    uint32_t cr = text_find(text, span, '\r');
    for (uint32_t at = span.start; at < span.end; at++) {
        at = text_find(text, (Span){at, cr}, '\n');
        if (at < cr) {
            add_line_start(text, at + 1);
        } else if (at < span.end) {
            note_line_end(text, at);
            cr = text_find(text, (Span){at + 1, span.end}, '\r');
        }
    }
}

void text_replace(Text *text, Span span, Str replacement) {
    assert(span.start <= span.end && span.end <= text_length(text));
    uint32_t length = (uint32_t)replacement.length;
    text_move_gap(text, span.start);
    text->gap_end += span.end - span.start;
    if (text->gap_end - text->gap_start < length)
        text->bytes = array_widen_gap(text->bytes, 1, &text->gap_end, &text->capacity, length);
    text->gap_end -= length;
    if (length)
        memcpy(text->bytes + text->gap_end, replacement.data, length);

    drop_line_starts(text, span);
    text->shift += length - (span.end - span.start);
    if (span.start)
        note_line_end(text, span.start - 1);
    note_line_ends(text, (Span){span.start, span.start + length});
}

Text *text_adopt(char *block, Span span) {
    Text *text = memory_zeroed(1, sizeof *text);
    *text = (Text){.bytes = memory_resize(block, span.end, 1),
                   .gap_end = span.start,
                   .capacity = span.end,
                   .lines = memory_zeroed(1, sizeof *text->lines),
                   .lines_before = 1,
                   .lines_resume = 1,
                   .line_capacity = 1};
    note_line_ends(text, (Span){0, text_length(text)});
    return text;
}

Text *text_copy(Str bytes) {
    Builder copy = {0};
    builder_add(&copy, bytes);
    return text_adopt(copy.data, (Span){0, (uint32_t)copy.length});
}
