/* The definitions that an operand could name, the nearest first. Never runs the sweep. */
#pragma once
#include "analysis/flow/module.h"
#include "analysis/ide/completion/expectation.h"

/* Visits each until `visit` returns false; one may come more than once. The operand follows
 * `count` operands of `inst`. */
void scope_visit(Module *module, InstRef inst, uint32_t count, IdReach reach,
                 bool (*visit)(void *data, InstRef definition), void *data);
