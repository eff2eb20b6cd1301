/* Completes the PLACE of "; @assume PLACE=VALUE". */
#pragma once
#include "analysis/ide/completion/completion.h"

/* False if the cursor is not in such a place. */
bool places_complete(Arena *arena, const Ir *ir, uint32_t offset, Completions *out);
