#include "protocol/frame.h"

#include <ctype.h>
#include <stdint.h>

static const char length_name[] = "content-length:";

static bool ends_with_length_name(const char *line, size_t length) {
    size_t name_length = sizeof length_name - 1;
    if (length < name_length)
        return false;
    for (size_t i = 0; i < name_length; i++)
        if (tolower((unsigned char)line[length - name_length + i]) != length_name[i])
            return false;
    return true;
}

/* Reads the line from its end, so that a header is found again after a body of the wrong length. */
static void read_header(Framer *framer, size_t end) {
    const char *line = framer->line;
    size_t start = end;
    while (start && isdigit((unsigned char)line[start - 1]))
        start--;
    size_t name_end = start;
    while (name_end && isblank((unsigned char)line[name_end - 1]))
        name_end--;
    framer->has_headers = true;
    if (start == end || !ends_with_length_name(line, name_end))
        return;
    framer->has_length = true;
    framer->remaining = 0;
    for (size_t i = start; i < end && framer->remaining < SIZE_MAX / 16; i++)
        framer->remaining = framer->remaining * 10 + (size_t)(line[i] - '0');
}

static FrameStatus end_line(Framer *framer) {
    size_t length = framer->line_length;
    framer->line_length = 0;
    while (length && isspace((unsigned char)framer->line[length - 1]))
        length--;
    if (length)
        read_header(framer, length);
    if (length || !framer->has_headers)
        return FRAME_INCOMPLETE;
    bool has_length = framer->has_length;
    framer->has_headers = framer->has_length = false;
    if (!has_length)
        return FRAME_NO_LENGTH;
    framer->state = framer->remaining > FRAME_MAX_BODY ? FRAMER_SKIPPING : FRAMER_BODY;
    return framer->state == FRAMER_SKIPPING ? FRAME_TOO_LARGE : FRAME_INCOMPLETE;
}

static void add_to_line(Framer *framer, char byte) {
    enum { KEPT = FRAME_MAX_HEADER / 2 };
    if (framer->line_length == FRAME_MAX_HEADER) {
        memmove(framer->line, framer->line + FRAME_MAX_HEADER - KEPT, KEPT);
        framer->line_length = KEPT;
    }
    framer->line[framer->line_length++] = byte;
}

static FrameStatus read_body(Framer *framer, const char **input, const char *end, Builder *body) {
    size_t available = (size_t)(end - *input);
    size_t taken = available < framer->remaining ? available : framer->remaining;
    bool keeps = framer->state == FRAMER_BODY;
    if (keeps)
        builder_add(&framer->body, (Str){*input, taken});
    *input += taken;
    framer->remaining -= taken;
    if (framer->remaining)
        return FRAME_INCOMPLETE;
    framer->state = FRAMER_HEADER;
    *body = framer->body;
    framer->body = (Builder){0};
    return keeps ? FRAME_BODY : FRAME_INCOMPLETE;
}

FrameStatus frame_read(Framer *framer, const char **input, const char *end, Builder *body) {
    FrameStatus status = FRAME_INCOMPLETE;
    while (status == FRAME_INCOMPLETE) {
        bool in_body = framer->state != FRAMER_HEADER;
        if (*input == end && !(in_body && !framer->remaining))
            break;
        if (in_body) {
            status = read_body(framer, input, end, body);
            continue;
        }
        char byte = *(*input)++;
        if (byte == '\n')
            status = end_line(framer);
        else
            add_to_line(framer, byte);
    }
    return status;
}

void frame_free(Framer *framer) {
    builder_free(&framer->body);
}

/* After a pause, when its code is out of the cache, printf takes longer than several hints. */
FrameHeader frame_header(size_t body_length) {
    FrameHeader header;
    Builder text = {header.text, 0, sizeof header.text}; /* which has room for any length */
    builder_text(&text, "Content-Length: ");
    builder_number(&text, body_length);
    builder_text(&text, "\r\n\r\n");
    header.length = (unsigned)text.length;
    return header;
}
