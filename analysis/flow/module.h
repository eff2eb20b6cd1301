/* One buffer: its IR, and what the analyses have found out about it so far. */
#pragma once
#include "analysis/ir/ir.h"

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

typedef enum { ASSUME_OK, ASSUME_UNKNOWN_ID, ASSUME_BAD_VALUE } AssumeStatus;

/* Pins a result as "; @assume VALUE" does, and in preference to it. */
AssumeStatus module_assume(Module *module, Str id, Str value);
