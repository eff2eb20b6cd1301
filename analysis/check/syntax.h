/* Words for the mistakes that the parser marks. */
#pragma once
#include "analysis/check/findings.h"

/* Reports the first mistake of an instruction with INST_HAS_ERROR, unless it follows from another.
 */
void syntax_report(Findings *findings, InstRef inst);
