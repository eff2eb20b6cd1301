/* A module's hints as trailing comments, which change nothing for the assembler. */
#pragma once
#include "analysis/flow/module.h"

/* Insertions at the ends of lines, for a module that has not been edited, so that its text is in
 * one piece. Releases each function's facts when it is done with them. */
TextEdits explain_edits(Arena *arena, Module *module);
