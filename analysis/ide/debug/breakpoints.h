/* Breakpoints on instructions, and watchpoints on places. */
#pragma once
#include "analysis/ide/debug/probe.h"

/* A set holds the breakpoints of one file of a LineTable, or else is one of these. */
#define BREAKPOINTS_OF_FUNCTIONS UINT32_MAX
#define BREAKPOINTS_OF_DATA (UINT32_MAX - 1)

enum { MAX_WATCHED_SCALARS = 1024 };

typedef struct Breakpoint {
    uint32_t id, set;
    InstRef inst;
    const Probe *condition; /* may be null */
    /* Of a logpoint, which prints in place of stopping. */
    const struct MessagePart *message;
    uint32_t next; /* another at the same instruction, plus one */
} Breakpoint;

typedef struct Watchpoint {
    uint32_t id, invocation;
    Str text;
    const Probe *place, *condition;
    uint64_t digest; /* of the last value seen; 0 if there was none */
    uint32_t mover;  /* an invocation that took part in the last instruction */
} Watchpoint;

/* Zero it and set `places.layouts.ir`. */
typedef struct Breakpoints {
    Places places;
    Arena arena; /* grows by what a person types, so nothing is taken back */
    ARRAY(Breakpoint) all;
    ARRAY(Watchpoint) watchpoints;
    Map first; /* from an instruction to its place in `all`, plus one */
    uint32_t last_id;
} Breakpoints;

typedef struct AddedBreakpoint {
    uint32_t id;
    Str problem; /* why it was not added */
} AddedBreakpoint;

void breakpoints_free(Breakpoints *breakpoints);
void breakpoints_clear(Breakpoints *breakpoints, uint32_t set);
/* The condition and the message may be empty. In the message, "{i}" stands for the value of i. */
AddedBreakpoint breakpoints_add(Breakpoints *breakpoints, uint32_t set, InstList insts,
                                Str condition, Str message);
/* The place and the condition are read as just before the instruction `at`. */
AddedBreakpoint breakpoints_watch(Breakpoints *breakpoints, uint32_t invocation, InstRef at,
                                  Str place, Str condition);
/* Why this value cannot be watched, or null. */
const char *breakpoints_refuse_watch(RunValue value);

/* These give null after the last. */
const Breakpoint *breakpoints_first_at(const Breakpoints *breakpoints, InstRef inst);
const Breakpoint *breakpoints_next(const Breakpoints *breakpoints, const Breakpoint *breakpoint);
bool breakpoint_applies(const Breakpoint *breakpoint, const Run *run, uint32_t invocation);
void breakpoint_write_message(Builder *out, const Breakpoint *breakpoint, const Run *run,
                              uint32_t invocation);
/* Looks at the place. True if it has changed since the last look, and the condition holds. */
bool watchpoint_look(Watchpoint *watchpoint, const Run *run);
