/* Where instructions sit on their lines, so that edits look like the text around them. */
#pragma once
#include "analysis/ir/ir.h"

typedef struct Spacing {
    Str line_end;
    /* Where opcodes start, if results are right-aligned before them as by spirv-dis; else 0. */
    uint32_t opcode_column;
} Spacing;

/* Judged by the start of the file. */
Spacing spacing_of(const Ir *ir);
/* The blanks before an instruction that starts its line; else empty. */
Str spacing_indent(const Ir *ir, InstRef inst);
/* The rest of the instruction's line, if that is at most a comment; else empty. */
Span spacing_trailer(const Ir *ir, InstRef inst);
bool spacing_ends_line(const Ir *ir, InstRef inst);
/* Replaces the instruction from the word at `start` on, and keeps the comments among its words. */
TextEdit spacing_replace_tail(Arena *arena, const Ir *ir, InstRef inst, uint32_t start, Str text);
/* Takes its line too if nothing else is on it. Comments stay, but for the instruction's own pin.
 * Never overlaps an insertion at the end of any instruction's trailer. */
TextEdit spacing_remove(Arena *arena, const Ir *ir, InstRef inst);
/* Takes the blanks before it too. */
TextEdit spacing_remove_operand(const Ir *ir, const Operand *operand);
