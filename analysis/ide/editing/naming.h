/* Names for numbered ids, after their OpName, or the type or value that they declare. */
#pragma once
#include "analysis/flow/module.h"

/* How many numbered ids that the span touches can be named, counting no further than `most`.
 * An empty span is a cursor. */
uint32_t naming_count(Module *module, Span span, uint32_t most);
/* Renames those ids, all through the file. Never runs a function's sweep. */
TextEdits naming_edits(Arena *arena, Module *module, Span span);
