/* Every id is defined once, in time, and as the kind of thing that each of its uses needs. */
#pragma once
#include "analysis/check/findings.h"

void ids_check_result(Findings *findings, InstRef inst);
/* False if the use is wrong, or its id is not trusted. */
bool ids_check_use(Findings *findings, const Operand *use);
/* Whether the result of `definition` is in scope at `use`, and of the right kind for it. */
bool ids_could_fill(const Ir *ir, const Operand *use, InstRef definition);
