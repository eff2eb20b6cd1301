/* When the copy of a loop must stop for its last iterations to be left. */
#pragma once
#include "analysis/rewrite/peel/hoist.h"

/* How many iterations come before the last `iterations`, as an unsigned integer that is computed
 * ahead of the loop; 0 if there are no more than that. Where other exits may come first, the
 * iterations are those that the counter's test allows. On failure the term has no type, and
 * `refusal` says why. */
Hoisted hand_over_iteration(Hoister *hoister, uint32_t iterations, Str *refusal);
