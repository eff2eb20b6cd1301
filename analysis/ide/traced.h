/* The trace of a run, as text beside the code. */
#pragma once
#include "analysis/run/run.h"

/* What marks a value from a run, apart from the "=" and "≈" of static facts. */
#define TRACED_MARK "▸"

/* Appends the instruction's values, on one line that is safe to show: "7", or for a loop
 * "0, 1, 2, …, 9 (10 times)". False if it has none, or is a literal. */
bool traced_write(Builder *out, const Ir *ir, const Run *run, InstRef inst);
/* Those values and the findings as trailing comments, and "not run" on each block that was not. */
TextEdits traced_edits(Arena *arena, const Ir *ir, const Run *run);
/* For RunInputs.entry: the entry point that is declared on the line, or whose function holds it.
 * Empty if there is none, or no other to choose from. */
Str traced_entry_on_line(const Ir *ir, uint32_t line);
