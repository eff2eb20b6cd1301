/* The parts of a module: its sections, declarations, functions and blocks. */
#pragma once
#include "analysis/flow/module.h"
#include "analysis/ide/role.h"

typedef struct Symbol {
    const char *section; /* its title, if it is a section */
    InstRef inst;        /* the definition, or a section's first instruction */
    Span span;
    uint8_t depth; /* 1 if it lies in the last symbol of depth 0 before it */
} Symbol;

typedef struct Symbols {
    const Symbol *items; /* in the order of the text */
    uint32_t count;
} Symbols;

Symbols outline_symbols(Arena *arena, const Ir *ir);
/* The runs of global instructions that belong to one section of the module's layout. */
Symbols outline_sections(Arena *arena, const Ir *ir);
/* All of the function or block that this instruction starts, or else the instruction's own span.
 * Logarithmic time. */
Span outline_extent(const Ir *ir, InstRef inst);
/* What to show beside a definition's id: its OpName where that says more, and its type or value. */
Str outline_detail(Arena *arena, Module *module, InstRef inst);
