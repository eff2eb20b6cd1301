#include "protocol/bytes.h"

#include <stdio.h>
#include <stdlib.h>

void bytes_grow(Bytes *bytes, size_t extra) {
    bytes->capacity = bytes->length + bytes->length / 2 + extra + 256;
    char *grown = realloc(bytes->data, bytes->capacity);
    if (!grown) {
        (void)fputs("spirv-analyzer: no memory for a message\n", stderr);
        _Exit(2);
    }
    bytes->data = grown;
}

void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}
