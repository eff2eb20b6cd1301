/* Results that nothing uses. */
#pragma once
#include "analysis/check/findings.h"

/* Fades the instruction if the module would do the same without it. */
void unused_check(Findings *findings, InstRef inst);
