/* Finds the instruction that a validation layer's or a driver's message names. */
#pragma once
#include "analysis/ir/ir.h"

typedef struct FoundInstruction {
    InstRef inst;
    Str problem; /* a sentence, if there is none */
} FoundInstruction;

/* "42" is an index from 0. "0x1f4" is a byte of the binary, as `spirv-dis --offsets` counts them.
 */
FoundInstruction instruction_find(Arena *arena, const Ir *ir, Str place);
