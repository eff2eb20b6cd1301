/* Operand and result types of the common instructions. At most one error for each. */
#pragma once
#include "analysis/check/findings.h"

/* For an instruction whose ids are all trusted, and of the right kinds. */
void types_check(Findings *findings, InstRef inst);
