/* Checks against the control-flow graph. They say nothing of a function whose edges are in doubt.
 */
#pragma once
#include "analysis/check/findings.h"

/* For a use of a trusted id that is defined in another block of the same function. */
void control_check_dominance(Findings *findings, const Operand *use);
/* For a phi whose ids are all trusted. False if it does not match its block's predecessors. */
bool control_check_phi(Findings *findings, InstRef phi);
