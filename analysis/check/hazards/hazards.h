/* The warnings about what goes wrong between invocations. They concern a module as a whole. */
#pragma once
#include "analysis/check/findings.h"

/* One search, which an edit ends: after that it may only be freed. */
typedef struct Hazards Hazards;

/* Goes through about `budget` more instructions. `*hazards` starts as null. True once done. */
bool hazards_advance(Hazards **hazards, Findings *findings, uint32_t budget);
/* Accepts null. */
void hazards_free(Hazards *hazards);
