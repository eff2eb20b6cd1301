/* How values change from one round of a loop to the next, and how often each loop runs.
 *
 * A query sweeps to the end of the loop in question, and then takes bounded time. Texts are plain,
 * name ids as the file spells them, and belong to `arena`. */
#pragma once
#include "analysis/cfg/loop.h"
#include "analysis/flow/facts.h"

/* An integer that is a polynomial in the round number of a loop, modulo its width. */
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
/* The outermost loop around `inst` in which its value never changes, or 0. */
LoopRef evolution_invariant_in(Module *module, InstRef inst);

/* What a value gains in each round: `constant`, times `node` if that is not 0. */
typedef struct Step {
    bool is_linear; /* the value is {start,+,step} in this loop, and that rests on nothing */
    int64_t constant;
    NodeRef node; /* invariant in the loop, and as wide as the value */
} Step;

Step evolution_step(Module *module, InstRef inst, LoopRef loop);

/* Values that an operand is sure to take, once its loop is entered and if the loop's body ends. */
typedef struct ReachedValues {
    LoopRef loop;        /* the outermost that moves it; 0 if none are known */
    int64_t first, last; /* its two extremes, read as signed; the greater first if it only falls */
    Assumes assumes;
} ReachedValues;

/* For `id` as an operand of `user`, which must run in every round of loops with known counts. */
ReachedValues evolution_reached(Module *module, InstRef user, IdRef id);

typedef struct TripCount {
    bool is_exact;   /* the back edge is taken `backedges` times */
    bool is_bounded; /* and never more than `max_backedges`; set whenever `is_exact` is */
    bool never_ends; /* it is entered, and no exit can be taken */
    uint64_t backedges, max_backedges;
    /* How often the body runs: "10", "ceil(%n / 4)", "at most 16". Empty if nothing is known. */
    Str text;
    /* "runs 16 times", "runs TAPS times, 8 by default", "never ends". Empty likewise. */
    Str summary;
    Assumes assumes; /* of the numbers and of `never_ends` */
} TripCount;

TripCount trip_count(Arena *arena, Module *module, InstRef function, LoopRef loop);
