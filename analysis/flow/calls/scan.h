/* Reads a function's summary off its instructions and the summaries of its callees. */
#pragma once
#include "analysis/flow/calls/summary.h"

/* For a function with a body, whose callees are current. Leaves `folds_unaided` to the caller. */
Summary scan_function(Summaries *summaries, InstRef function);
/* Whether the instruction only computes from values, and adds nothing to this summary of its
 * function. It may be one that the last edit removed. */
bool scan_passes_over(Summaries *summaries, const Summary *summary, InstRef inst);
