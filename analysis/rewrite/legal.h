/* Whether a module stays valid when a result becomes a constant, or another instruction. */
#pragma once
#include "analysis/flow/facts.h"

/* The module may declare the value, and every use of the result of `inst` may take it. */
bool legal_constant(const Ir *ir, InstRef inst, const Value *value);
/* The module's capabilities allow `simpler` in the place of `inst`. */
bool legal_instruction(const Ir *ir, InstRef inst, Simplified simpler);
