/* Which invocations agree on a value, or reach a block together, and why others do not.
 *
 * It is found for a whole module at once, in linear time, and lasts until the next edit. It reads
 * neither the sweep nor assumed values. */
#pragma once
#include "analysis/flow/module.h"
#include "analysis/flow/uniformity/causes.h"

typedef struct Uniformity Uniformity;

/* Goes through about `budget` more instructions. True once it is all known. */
bool uniformity_advance(Module *module, uint32_t budget);
/* Finds it first, which may pause. Null if that was given up. */
const Uniformity *uniformity_find(Module *module);
/* For the path of a keystroke: null unless it is known already, or the module is small. */
const Uniformity *uniformity_at_hand(Module *module);
/* Whether a branch diverges, though uniformity_at_hand has given null since this was last asked. */
bool uniformity_take_news(Module *module);
/* For module_close. Accepts null. */
void uniformity_free(Uniformity *uniformity);

/* These accept null, and then know nothing. */

/* Of a result, of the block that a label starts, or of the side that a branch takes. 0 for any
 * other instruction, for one that is never reached, and for a pointer into an invocation's own
 * memory. */
CauseRef uniformity_of(const Uniformity *uniformity, InstRef inst);
/* Of the element that an access chain picks from an array of buffers; else 0. */
CauseRef uniformity_of_buffer(const Uniformity *uniformity, InstRef chain);
/* All zero for 0. */
Cause uniformity_cause(const Uniformity *uniformity, CauseRef ref);

static inline Variance uniformity_variance(const Uniformity *uniformity, InstRef inst) {
    return uniformity_cause(uniformity, uniformity_of(uniformity, inst)).variance;
}

enum { MAX_CAUSES_WALKED = 2000 };

/* These ask the sweep too. Work that must not pause gives `work`, to which they add what they do;
 * otherwise it is null. */

/* For an instruction in a block. */
bool uniformity_never_runs(Module *module, InstRef inst, uint64_t *work);
/* For a cause that is known to differ: whether a step on its way is in truth the same for all. */
bool uniformity_is_refuted(Module *module, const Uniformity *uniformity, CauseRef ref,
                           uint64_t *work);
/* The cause's variance. If it is refuted, it only may differ. */
Variance uniformity_judged(Module *module, const Uniformity *uniformity, CauseRef ref);

typedef struct Agreement {
    CauseRef cause; /* 0 if nothing is known */
    Variance variance;
} Agreement;

/* What to tell a person. It also asks the sweep, since all agree on a constant, however it is
 * computed. */
Agreement uniformity_agreement(Module *module, const Uniformity *uniformity, InstRef inst);
/* Whether a test with this outcome shows that its two operands are equal or, if it is a vote, that
 * the subgroup agrees on its second. */
bool uniformity_equates(const Ir *ir, InstRef test, bool outcome);
/* The widest group that agrees: "uniform", "workgroup", "subgroup", or else "varying". */
const char *uniformity_name(Variance variance);
