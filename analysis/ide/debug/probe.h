/* What a person asks of a paused run: a place, such as "lights[i].color" or "%17", or a condition,
 * such as "i == 3 && !(x < 0.5)". "$invocation" is the number of the invocation. */
#pragma once
#include "analysis/ide/debug/scope.h"
#include "analysis/run/run.h"

typedef struct Probe Probe;

typedef struct ParsedProbe {
    const Probe *probe; /* null if there is a problem */
    Str problem;
} ParsedProbe;

typedef enum { PROBE_FOR_VALUE, PROBE_FOR_TRUTH } ProbeUse;

/* Names are looked up now, so the probe serves any run of the module. */
ParsedProbe probe_parse(Arena *arena, const DebugScope *scope, Str text, ProbeUse use);
/* No value unless the probe is a place that has one now. */
RunValue probe_value(const Probe *probe, const Run *run, uint32_t invocation);
/* The id that a place starts with; 0 for any other probe. */
IdRef probe_root(const Probe *probe);
/* False also if that rests on a value that is unset, undefined or missing. */
bool probe_holds(const Probe *probe, const Run *run, uint32_t invocation);
/* Appends its value, or "unknown". */
void probe_write(Builder *out, const Probe *probe, const Run *run, uint32_t invocation);
