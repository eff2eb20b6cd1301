/* One buffer: its IR, and what the analyses have found out about it so far. */
#pragma once
#include "analysis/flow/pins.h"

typedef struct Module Module;
struct RuleBook;

/* As ir_open. Analyses no function yet. */
Module *module_open(Text *text, Pacer *pacer);
/* The same for one of many modules, which borrow one book of rules to save its memory. */
Module *module_open_with_rules(Text *text, Pacer *pacer, const struct RuleBook *rules);
void module_close(Module *module);
/* Replaces a span of the text and forgets the facts that rest on it. */
const IrChanges *module_edit(Module *module, Span span, Str replacement);
const Ir *module_ir(const Module *module);

/* Takes a PLACE=VALUE as "; @assume" does, and in preference to that. Returns why it cannot, or an
 * empty Str. */
Str module_assume(Arena *arena, Module *module, Str text);
/* Why an "; @assume" in the text is ignored, for each that is. */
PinProblems module_pin_problems(Arena *arena, const Module *module);
