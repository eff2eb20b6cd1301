/* What flow/evolution.h knows of loops, in words. A query sweeps to the end of the loop in
 * question, and then takes bounded time. Texts are plain, and belong to `arena`. */
#pragma once
#include "analysis/flow/evolution.h"

/* An integer that is a polynomial in the iteration number of a loop, modulo its width. */
typedef struct Evolution {
    LoopRef loop;    /* the innermost in which it changes; 0 if it is no such integer */
    Str start, step; /* "0" and "4"; either may be symbolic, or a recurrence itself */
    Str text;        /* "{0,+,4}<%header>" */
    /* At this instruction, for people: "0, 4, … 60" or "%n, %n + 1, …". Some values that are no
     * polynomial have this text alone, such as "64, 32, 16, … 1" and "0.0, 0.5, 1.0". */
    Str values;
    Assumes assumes; /* of `values`; the other texts rest on nothing */
} Evolution;

/* Constant time, and no sweep, for an instruction outside every loop or no scalar number. */
Evolution evolution_of(Arena *arena, Module *module, InstRef inst);
/* The same with only `values` and `assumes`, in less time. */
Evolution evolution_values(Arena *arena, Module *module, InstRef inst);
typedef struct TripWords {
    TripCount count;
    /* How often the body runs: "10", "ceil(%n / 4)", "at most 16". Empty if nothing is known. */
    Str text;
    /* "runs 16 times", "runs TAPS times, 8 by default", "never ends". Empty likewise. */
    Str summary;
} TripWords;

TripWords trip_words(Arena *arena, Module *module, InstRef function, LoopRef loop);
