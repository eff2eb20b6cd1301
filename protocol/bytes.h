/* A growable run of bytes on the heap. A zeroed Bytes is empty. Running out of memory ends the
 * process, so no caller checks. */
#pragma once
#include <stddef.h>
#include <string.h>

typedef struct Bytes {
    char *data;
    size_t length, capacity;
} Bytes;

void bytes_grow(Bytes *bytes, size_t extra);
void bytes_free(Bytes *bytes);

/* Where `extra` more bytes may be written; the caller then adds to `length`. */
static inline char *bytes_room(Bytes *bytes, size_t extra) {
    if (bytes->capacity - bytes->length <= extra)
        bytes_grow(bytes, extra);
    return bytes->data + bytes->length;
}

static inline void bytes_add(Bytes *bytes, const char *data, size_t length) {
    if (length)
        memcpy(bytes_room(bytes, length), data, length);
    bytes->length += length;
}

static inline void bytes_text(Bytes *bytes, const char *text) {
    bytes_add(bytes, text, strlen(text));
}
