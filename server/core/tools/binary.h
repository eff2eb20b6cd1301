/* Reads a binary module, however damaged, into assembly. */
#pragma once
#include "analysis/syntax/text.h"

typedef struct Disassembly {
    Str words; /* up to the end of the last instruction, in this machine's byte order */
    /* With the header and numeric ids, from which tools_assemble makes the same module again. What
     * cannot be read is there as raw words. Empty if not even the header can be read. */
    Builder text;
    Str fault;     /* the first thing that is wrong with the bytes, or empty */
    Span place;    /* of the fault in the text */
    bool is_whole; /* every instruction was read, whatever else is wrong */
} Disassembly;

/* The bytes start with the magic number. The caller frees the text; the rest is in the arena. */
Disassembly binary_disassemble(Arena *arena, Str bytes);
