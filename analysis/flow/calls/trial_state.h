/* What the files of a trial share. */
#pragma once
#include "analysis/flow/calls/trial.h"

static inline const Ir *trial_ir(const Trial *trial) {
    return trial->summaries->globals->ir;
}

/* False once the trial has failed. */
static inline bool trial_spend(Trial *trial, uint32_t steps) {
    trial->steps += steps;
    trial->has_failed |= trial->steps > trial->limit;
    return !trial->has_failed;
}

static inline bool trial_is_followed(TrialValue datum) {
    return datum.address && datum.address->variable != NO_VARIABLE;
}

/* trial_memory.c */

/* Gives an instruction its result, as its decorations and pins leave it. */
void trial_define(Trial *trial, InstRef inst, TrialValue datum);
/* The variable of an OpVariable in a callee. It is the same in every call. */
uint32_t trial_own_variable(Trial *trial, InstRef inst);
const Value *trial_load(Trial *trial, const Address *address);
/* Through any pointer, even one of which nothing is known. */
void trial_store(Trial *trial, IdRef pointer, const Value *value);
/* All that a callee can reach through the pointer. */
void trial_forget(Trial *trial, IdRef pointer);
void trial_forget_globals(Trial *trial, const GlobalSet *globals);
/* Forgets the cells that any path has written since that step. Returns how many there are. */
uint32_t trial_forget_written(Trial *trial, uint32_t since);
TrialMemory trial_copy_memory(Trial *trial);
/* Leaves in `memory` what it and the trial's own agree on. */
void trial_meet_memory(Trial *trial, TrialMemory *memory);

/* trial_inst.c */

/* Any instruction but a phi, a call or a terminator. */
void trial_inst(Trial *trial, InstRef ref);
