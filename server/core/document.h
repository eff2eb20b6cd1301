/* An open buffer: its module, and the way between its byte offsets and the client's positions. */
#pragma once
#include "analysis/check/checker.h"
#include "analysis/ide/navigation/tokens.h"
#include "protocol/position.h"

typedef struct Document {
    Str uri; /* followed by a NUL */
    json_int_t version;
    uint64_t revision; /* changes with every edit, and is never used again by any document */
    Module *module;
    Encoding encoding;
    /* The last full answer of semantic tokens, for the next delta. */
    U32Array sent_tokens;
    uint64_t sent_tokens_id;
    uint32_t sent_lines;
    TokenWatch token_watch;
    Checker *checker;
    struct DocumentReport {
        enum { REPORT_DONE, REPORT_CHECKING, REPORT_VALIDATING } stage;
        uint64_t changed_at, due; /* in the loop's milliseconds */
        uint64_t nanoseconds;     /* spent on checks since the change */
    } report;
    /* The last place converted, so that many places on one long line take linear time. */
    struct DocumentCursor {
        bool is_set;
        uint32_t offset;
        Span line;
        Position position;
    } cursor;
} Document;

/* Copies the URI, and takes over the text. */
Document *document_open(Str uri, Text *text, Encoding encoding, Pacer *pacer);
void document_close(Document *document);
const Text *document_text(const Document *document);
/* A null range stands for the whole text. False, with no change, if the text would be too long. */
bool document_change(Document *document, const PositionRange *range, Str text);

/* Logarithmic time, and constant near the place of the last call. */
Position document_position(Document *document, uint32_t offset);
PositionRange document_range(Document *document, Span span);
/* A place past the end of its line, or of the text, stands for that end. */
uint32_t document_offset(const Document *document, Position position);
/* The ends of a reversed range are swapped. */
Span document_span(const Document *document, PositionRange range);
