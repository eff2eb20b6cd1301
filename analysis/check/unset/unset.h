/* Finds values that are used before they are set, and outputs that are left unset. It follows each
 * entry point through its calls, so it concerns a module as a whole. */
#pragma once
#include "analysis/check/findings.h"

/* One search, which an edit ends: after that it may only be freed. */
typedef struct UnsetSearch UnsetSearch;

/* Goes through about `budget` more instructions. `*search` starts as null. True once done. */
bool unset_advance(UnsetSearch **search, Findings *findings, uint32_t budget);
/* Accepts null. */
void unset_free(UnsetSearch *search);
