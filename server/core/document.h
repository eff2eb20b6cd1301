/* An open buffer: its module, and the way between its byte offsets and the client's positions.
 * The module of a host file is empty, and each of its regions is a document too: see embedded.h. */
#pragma once
#include "analysis/check/checker.h"
#include "analysis/embed/host.h"
#include "analysis/ide/hints/kept_notes.h"
#include "analysis/ide/navigation/tokens.h"
#include "protocol/position.h"
#include "server/core/settings.h"

struct LineMark {
    uint32_t offset, character;
};

typedef struct Document {
    Str uri; /* followed by a NUL */
    json_int_t version;
    uint64_t revision; /* changes with every edit, and is never used again by any document */
    Module *module;
    Encoding encoding;
    Settings settings; /* not of a region: see document_settings */
    /* The last full answer of semantic tokens, for the next delta. */
    U32Array sent_tokens;
    uint64_t sent_tokens_id;
    uint32_t sent_lines;
    TokenWatch token_watch;
    KeptNotes kept_notes; /* not of a region, whose edits come through its host */
    Checker *checker;
    struct DocumentReport {
        /* Only a region is ever outdated: its checker has yet to be restarted. */
        enum { REPORT_DONE, REPORT_OUTDATED, REPORT_CHECKING, REPORT_VALIDATING } stage;
        uint64_t changed_at; /* by clock_milliseconds */
        uint64_t due;        /* by clock_nanoseconds */
        bool has_begun;
        bool has_errors_first; /* they are to be published before the analyses' findings */
        bool seeks_divergence; /* for hints, once the diagnostics are out */
    } report;
    /* What the last published diagnostics held. */
    struct DocumentShown {
        bool is_set, has_errors, has_analysed;
    } shown;
    /* The last place converted, so that many places on one long line take linear time. */
    struct DocumentCursor {
        bool is_set;
        uint32_t offset;
        Span line;
        Position position;
    } cursor;
    /* A line that was lately found in each stretch of the text, where a far search starts. */
    uint32_t far_lines[64];
    /* Columns at even steps along the last long line, for places that lie far apart on it. */
    ARRAY(struct LineMark) marks;
    uint32_t marked_line; /* where that line starts */
    /* Of a host file. */
    HostFile *host;
    ARRAY(struct Document *) regions;
    uint64_t generation, matched_revision; /* of the host's regions, and its own, as last seen */
    /* Of a region. */
    struct DocumentRegion {
        HostRegion *of;
        struct Document *file;
        uint32_t id, revision;
        const char *refusal; /* why the edits of the reply in hand were left out */
    } region;
} Document;

/* The open file: a region's host, or else the document itself. */
static inline Document *document_file(const Document *document) {
    return document->region.of ? document->region.file : (Document *)document;
}

static inline const Settings *document_settings(const Document *document) {
    return &document_file(document)->settings;
}

/* Copies the URI, and takes over the text. */
Document *document_open(Str uri, Text *text, HostLanguage language, Encoding encoding,
                        Pacer *pacer);
/* Without a module or a checker as yet. */
Document *document_of_region(Document *file, HostRegion *region);
void document_close(Document *document);
/* As the editor has it: of a region, the host's. */
const Text *document_text(const Document *document);
/* A null range stands for the whole text. False, with no change, if the text would be too long. */
bool document_change(Document *document, const PositionRange *range, Str text);

/* Starts to follow edits anew. The next gives whole lines, outside which the tokens of the text
 * are as they were then; false if there was no edit. */
void document_watch_tokens(Document *document);
bool document_changed_tokens(Document *document, Span *changed);

/* Where a span of the module is in document_text. */
Span document_file_span(const Document *document, Span span);
/* These take offsets of the module. Logarithmic time, and constant near the last place. */
Position document_position(Document *document, uint32_t offset);
PositionRange document_range(Document *document, Span span);
/* These give offsets of document_text. A place past the end of its line, or of the text, stands for
 * that end. */
uint32_t document_offset(const Document *document, Position position);
/* The ends of a reversed range are swapped. */
Span document_span(const Document *document, PositionRange range);
