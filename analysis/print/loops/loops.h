/* What flow/evolution.h knows of loops, in words. A query sweeps to the end of the loop in
 * question, and then takes bounded time. Texts are plain, and belong to `arena`. */
#pragma once
#include "analysis/flow/trip_count.h"
#include "analysis/print/view.h"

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
Evolution evolution_of(Arena *arena, Module *module, InstRef inst, CountedLoop *counted);
/* The same with only `values` and `assumes`, in less time. */
Evolution evolution_values(Arena *arena, Module *module, InstRef inst, CountedLoop *counted);

typedef enum {
    TRIPS_AS_FORMULA,  /* "10", "ceil(%n / 4)", "at most 16" */
    TRIPS_AS_SENTENCE, /* "runs 16 times", "runs TAPS times, 8 by default", "never ends" */
} TripWording;

typedef struct TripWords {
    TripCount count;
    Str text; /* how often the body runs; empty if nothing is known */
} TripWords;

/* The text belongs to the viewer's arena. */
TripWords trip_words(Viewer *viewer, InstRef function, LoopRef loop, CountedLoop *counted,
                     TripWording wording);
