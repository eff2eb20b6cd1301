/* Findings, and the taints that lead to them. All are about the op in hand. */
#pragma once
#include "analysis/run/machine/machine.h"

/* Null if the like has been reported. Else the caller gives the finding its message. */
RunFinding *finding_add(Run *run, RunFindingKind kind, InstRef inst, uint64_t lane);
/* Ends the run. */
void finding_abort(Run *run, RunFindingKind kind, const char *format, ...) PRINTF_LIKE(3);
/* "invocation 3", for a message. */
const char *finding_invocation(Run *run, uint32_t invocation);

/* Copies the reason, which may be null. Past a limit, new reasons are dropped. */
Taint finding_taint(Run *run, TaintKind kind, InstRef inst, const char *reason);
/* The same taint, remembering that the op in hand stored it. */
Taint finding_taint_stored(Run *run, Taint taint);

static inline const Origin *finding_origin(const Run *run, Taint taint) {
    return &run->origins.items[taint >> TAINT_KIND_BITS];
}

/* Reports an undefined value that reaches `what`, such as "a branch". */
void finding_use(Run *run, Taint taint, uint64_t lane, const char *what);
/* Reports an undefined value or a NaN that the op in hand, or the store that the taint remembers,
 * puts into the output of that name. */
void finding_output(Run *run, Scalar value, NumberFormat format, uint64_t lane, Str name);
