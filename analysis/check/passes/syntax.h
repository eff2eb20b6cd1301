/* Words for the mistakes that the parser marks. */
#pragma once
#include "analysis/check/findings.h"

/* False if the instruction is not as its author meant it. Reports its first mistake, unless that
 * follows from another. */
bool syntax_check(Findings *findings, InstRef inst);
/* Its "=" starts a line, so its result is really the last operand of the line before. */
bool syntax_steals_result(const Ir *ir, InstRef inst);
/* An id that was not read as a result may be one: it is in raw words, or its "=" is lost. */
bool syntax_may_be_result(const Ir *ir, const Operand *mention);
