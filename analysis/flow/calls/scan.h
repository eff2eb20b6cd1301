/* Reads a function's summary off its instructions and the summaries of its callees. */
#pragma once
#include "analysis/flow/calls/summary.h"

/* For a function with a body, whose callees are current. Leaves `folds_unaided` to the caller. */
Summary scan_function(Summaries *summaries, InstRef function);
