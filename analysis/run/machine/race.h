/* Finds data races: two accesses to one place by different invocations, of which one writes, not
 * both are atomic, and nothing orders them. Each place remembers its last write and two reads.
 * Where synchronization may order two accesses, it is taken to, so that no race is invented. */
#pragma once
#include "analysis/run/machine/machine.h"

enum { ACCESS_WRITES = 1, ACCESS_IS_ATOMIC = 2, ACCESS_FLAG_BITS = 2 };

typedef struct PastAccess {
    uint32_t invocation; /* plus one; 0 for no access */
    uint32_t time;
    uint32_t how; /* an InstRef above the flags */
} PastAccess;

typedef struct AccessHistory {
    PastAccess write, reads[2];
} AccessHistory;

/* Records an access by the op in hand to an object that is watched. It must be in bounds. */
void race_access(Run *run, RunObject *object, uint32_t offset, uint32_t size, uint64_t lane,
                 unsigned flags);

void race_begin_workgroup(Run *run);
void race_pass_barrier(Run *run);
void race_pass_subgroup_barrier(Run *run);
/* A memory barrier, or the release of an atomic instruction. */
void race_fence(Run *run);
/* An atomic instruction, which may see what others released, and publish what was fenced. */
void race_atomic(Run *run, bool writes);
