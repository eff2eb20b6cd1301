/* A stretch of a host file that may hold assembly: a C++ string, a script's shader, or the inside
 * of a fence. Each way of quoting is known here, and nowhere else. */
#pragma once
#include "analysis/syntax/text.h"

typedef enum {
    QUOTING_RAW,     /* R"mark( ... )mark" */
    QUOTING_ESCAPED, /* " ... ", with backslashes */
    QUOTING_AMBER,   /* up to the first END, even inside a word */
    QUOTING_SECTION, /* up to a line that starts with '[' */
    QUOTING_FENCE,   /* up to a line of backticks or tildes, or the end of its quotation */
} Quoting;

typedef struct Literal {
    Span span; /* without its delimiters */
    /* The mark of a raw string or of a fence starts this many bytes before the span. */
    uint32_t mark_distance, mark_length;
    uint32_t margin;  /* bytes of indentation and '>' before a fence, and so before its lines */
    uint32_t owner;   /* the region that answers for it, from 1; or 0 */
    uint32_t place;   /* which of that region's parts it is */
    uint32_t readers; /* how many joined texts were made of it, be they assembly or not */
    uint8_t quoting;  /* a Quoting */
    bool is_shared;   /* it is in several regions, so no rewrite of one may change it */
    bool is_edited;   /* since the survey, in a way that the survey does not show */
} Literal;

/* Where the literal's opening mark starts, with its margin. */
static inline uint32_t literal_opening(const Literal *literal) {
    return literal->span.start - literal->mark_distance - literal->margin;
}

#define LITERAL_UNCLOSED UINT32_MAX

/* How long the literal is, by the text from literal_opening on. Its span's end is not read. */
uint32_t literal_measure(const Literal *literal, Str from_opening);

/* The start of a literal's bytes, and what it stands for. */
typedef struct Decoded {
    uint32_t length; /* never 0 */
    Str text;        /* those very bytes, or what an escape means, or nothing */
} Decoded;

/* The piece at `offset` of the literal's bytes, which is 0 or the end of the piece before. */
Decoded literal_decode(const Literal *literal, Str bytes, uint32_t offset);
/* Appends what stands for `text` inside the literal. */
void literal_encode(const Literal *literal, const Text *host, Str text, Builder *out);
