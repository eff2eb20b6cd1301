/* The start and the end of invocations: their built-ins, and their outputs. */
#pragma once
#include "analysis/run/machine/machine.h"

/* Whether the dispatch gives this SpvBuiltIn its value. */
bool invocation_decides(uint32_t built_in);
/* Its GlobalInvocationId. */
void invocation_global_id(const Run *run, uint32_t invocation, uint64_t id[3]);
/* A fragment's pixel, along x or y. */
int64_t invocation_pixel(const Run *run, uint64_t lane, uint32_t axis);

/* Gives the subgroup in hand its registers and its inputs. The run may end for want of memory. */
void invocation_start(Run *run);
void invocation_demote(Run *run, LaneMask lanes);
/* Checks the outputs of those that are no helpers. */
void invocation_end(Run *run, LaneMask lanes);
