/* The target that a test or a script names for its module. */
#pragma once
#include "analysis/check/target.h"
#include "analysis/ir/ir.h"

/* From the host file, or else from the first --target-env on a "; RUN:" line; null if neither. */
const Environment *run_line_target(const Ir *ir);
