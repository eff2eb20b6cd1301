/* The bytes of a buffer and where its lines start, as a gap buffer. Offsets count bytes and lines
 * count from 0. LF, CRLF and a lone CR each end a line, as in LSP. */
#pragma once
#include "analysis/base/str.h"

/* Larger text is refused before it gets here, so that offsets fit 32 bits with room to spare. */
#define TEXT_MAX_BYTES (UINT32_C(1) << 29)

#define TEXT_BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct Span {
    uint32_t start, end;
} Span;

typedef struct TextEdit {
    Span span;
    Str text;
} TextEdit;

/* Ascending and not overlapping; every span refers to the text before any of them. */
typedef struct TextEdits {
    const TextEdit *items;
    uint32_t count;
} TextEdits;

/* For edits of which no two have the same span. */
void text_sort_edits(TextEdit *edits, uint32_t count);

typedef struct Text Text;

/* Takes over a block of the heap, or null, in which the span is the text. */
Text *text_adopt(char *block, Span span);
Text *text_copy(Str bytes);
void text_free(Text *text);
/* Costs the size of the change plus its distance from the last one. Moves the gap to it. */
void text_replace(Text *text, Span span, Str replacement);
/* Moves the gap to `offset`, so that the text on each side of it is contiguous. */
void text_move_gap(Text *text, uint32_t offset);

/* Where a text comes from that is only part of a file in another language. */
typedef struct TextOrigin {
    uint32_t (*line_of)(const void *data, uint32_t offset); /* in that file, from 0 */
    const void *data;
    const char *target; /* the name of the environment that the file gives it, or null */
    bool has_holes;     /* words for which lexer_is_hole holds stand for text that is not known */
} TextOrigin;

/* Borrows the origin. Call it before the text is parsed. */
void text_set_origin(Text *text, const TextOrigin *origin);
/* All zero for a file of its own. */
const TextOrigin *text_origin(const Text *text);
/* The line of the file that holds `offset`, from 1, as people count. Logarithmic time. */
uint32_t text_line_number(const Text *text, uint32_t offset);

uint32_t text_length(const Text *text);
/* At least 1. */
uint32_t text_line_count(const Text *text);
/* Logarithmic time. */
uint32_t text_line_of(const Text *text, uint32_t offset);
/* The same, but in next to no time if that is a few lines from `line`. */
uint32_t text_line_near(const Text *text, uint32_t line, uint32_t offset);
/* Without the line end. Past the last line: an empty span at the end of the text. */
Span text_line(const Text *text, uint32_t line);
/* The line that holds `offset`, likewise. Logarithmic time. */
Span text_line_at(const Text *text, uint32_t offset);
/* For the lines that an edit adds: LF or CRLF, like the first line's; followed by a NUL. A file of
 * lone CRs gets CRLF, since a lone CR would not end a comment. */
Str text_line_end(const Text *text);
/* The first such byte in the span, which may cross the gap; the span's end if there is none. */
uint32_t text_find(const Text *text, Span span, char byte);
char text_byte(const Text *text, uint32_t offset);
/* Borrowed until the next change. The span must not cross the gap, which the IR keeps out of every
 * line and every instruction; for longer spans use text_append. */
Str text_view(const Text *text, Span span);
void text_append(const Text *text, Span span, Builder *out);
/* Appends the whole text, with the edits applied. */
void text_append_edited(const Text *text, TextEdits edits, Builder *out);
/* The least edit that turns the text into `wanted`. Its text is a slice of `wanted`. */
TextEdit text_difference(const Text *text, Str wanted);
