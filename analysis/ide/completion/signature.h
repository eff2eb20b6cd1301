/* The operands of the instruction at the cursor, as far as those already written decide them. */
#pragma once
#include "analysis/ir/ir.h"

typedef struct Signature {
    Str label;           /* ASCII; empty if no operand belongs at the cursor */
    const char *summary; /* may be null */
    struct {
        const Span *items; /* within the label */
        uint32_t count;
    } parameters;
    uint32_t active;
} Signature;

Signature signature_at(Arena *arena, const Ir *ir, uint32_t offset);
