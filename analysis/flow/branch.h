/* Which way a known value sends a branch. */
#pragma once
#include "analysis/cfg/cfg.h"
#include "analysis/eval/value.h"

/* The successor of an OpBranchConditional or an OpSwitch with this choice; 0 if that is not known.
 */
BlockRef branch_taken(const Cfg *cfg, const Ir *ir, InstRef terminator, const Value *choice);
