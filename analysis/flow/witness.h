/* Finds an invocation of a workgroup in which an index leaves its bounds. A range only says that
 * this may happen; here the index, and each branch on the way to it, is computed from the
 * invocation's place in the workgroup. Loops are taken in their first iteration. */
#pragma once
#include "analysis/flow/facts.h"

typedef struct Witness {
    IdRef built_in; /* the variable that the index is computed from; 0 if none was found */
    uint32_t invocation[WORKGROUP_DIMENSIONS];
    int64_t value;
    Assumes assumes;
    uint32_t work; /* instructions folded, found or not */
} Witness;

/* The first invocation that gets to `user` with `id` below `first`, or not below `end`. Only for
 * the function of an entry point, once it is swept. Bounded time. */
Witness witness_outside(Module *module, InstRef user, IdRef id, int64_t first, int64_t end);
