/* The layout of spirv-dis: an instruction to a line, its opcode in one column, a space between
 * words. Only white space changes. Comments, blank lines and lines with a syntax error stay. */
#pragma once
#include "analysis/ir/ir.h"

/* The least edits for the lines that `span` touches. Costs what those lines cost. */
TextEdits format_edits(Arena *arena, const Ir *ir, Span span);
/* The spaces before an instruction whose result has `length` bytes, or 0 for none. */
Str format_indent(size_t length);
