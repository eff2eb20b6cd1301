/* Turns the bytes of a file into text, be they assembly, a binary module or one in hexadecimal. */
#pragma once
#include "analysis/syntax/text.h"

typedef struct DecodedFile {
    Text *text; /* the caller's; null if there is none, and `problem` says why */
    bool is_binary, is_too_large;
    bool is_whole; /* every instruction of the file is in the text */
    Str words;     /* of a binary, as tools.h has them */
    /* A phrase without the file's name. Beside a text, it is what is wrong with a binary that could
     * be read in part or in whole. */
    Str problem;
    Span damage; /* where in the text that problem is */
} DecodedFile;

/* May take the bytes, and leave them empty. */
DecodedFile decoding_read(Arena *arena, Str path, Builder *bytes);
