/* LSP's base protocol: splits a stream of bytes into bodies by their Content-Length headers. */
#pragma once
#include "analysis/base/str.h"

#include <stdbool.h>

#define FRAME_MAX_TEXT "512 MiB"
enum { FRAME_MAX_BODY = 512 << 20, FRAME_MAX_HEADER = 1024 };

/* A zeroed Framer expects a header. */
typedef struct Framer {
    enum { FRAMER_HEADER, FRAMER_BODY, FRAMER_SKIPPING } state;
    char line[FRAME_MAX_HEADER]; /* the end of the header line so far */
    size_t line_length;
    bool has_headers, has_length;
    size_t remaining; /* of the body */
    Builder body;
} Framer;

typedef enum {
    FRAME_INCOMPLETE, /* all the input is used up */
    FRAME_BODY,
    FRAME_NO_LENGTH, /* what follows is ignored, up to the next Content-Length */
    FRAME_TOO_LARGE, /* said as soon as the header ends; the body is skipped and not stored */
} FrameStatus;

/* Consumes input from `*input` on, up to the next thing to report. The caller owns a body. */
FrameStatus frame_read(Framer *framer, const char **input, const char *end, Builder *body);
void frame_free(Framer *framer);

typedef struct FrameHeader {
    char text[48];
    unsigned length;
} FrameHeader;

FrameHeader frame_header(size_t body_length);
