/* Removal of what nothing needs. */
#pragma once
#include "analysis/rewrite/patch.h"

/* It may go, and nothing uses it; or it is a variable that is only stored to. */
bool dead_is_unused(const Ir *ir, InstRef inst);
/* Removes such an instruction, with its stores and its place in entry point interfaces. */
void dead_remove(Patch *patch, InstRef inst);
/* Also removes what only dead instructions use, cycles of phis included. */
void dead_remove_all(Patch *patch);
