/* Writes the functions of a binary module as `spirv-dis --raw-id` does, in a fraction of its time.
 * It knows only what compilers commonly put there, and leaves the rest to SPIRV-Tools. */
#pragma once
#include "analysis/base/str.h"

/* Takes a header and whole instructions, in this machine's byte order. Appends the text from the
 * first OpFunction on, and returns how many words precede that. Returns `count`, and appends
 * nothing, if a function holds a fault, a string, a float, a name with aliases, or a non-semantic
 * instruction. */
uint32_t disassembler_write_functions(Builder *out, const uint32_t *words, uint32_t count);
