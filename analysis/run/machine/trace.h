/* What one invocation's instructions gave, iteration by iteration. */
#pragma once
#include "analysis/run/machine/machine.h"

typedef struct Trace Trace;

Trace *trace_new(const Run *run);
/* Accepts null. */
void trace_free(Trace *trace);

/* The op that is about to be executed, and the call that it may return from. */
typedef struct TracePoint {
    uint32_t op, call;
    bool returns;
} TracePoint;

TracePoint trace_before(const Run *run);
/* Call before the subgroup in hand changes. */
void trace_after(Run *run, TracePoint point, uint64_t lane);
