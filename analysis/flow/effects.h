/* What an instruction does besides giving a result. In doubt, it does something. */
#pragma once
#include "analysis/ir/type.h"

/* Nothing changes if its result is not computed. */
bool effects_is_removable(const Ir *ir, InstRef ref);
/* An OpLoad or OpStore that is not volatile, and takes no part in synchronisation. */
bool effects_is_plain_access(const Ir *ir, InstRef inst);
/* Its outcome, or its legality, depends on which invocations run it together: barriers, group
 * operations, derivatives, indices into arrays of resources. A call counts as such. */
bool effects_is_convergent(const Ir *ir, InstRef ref);
