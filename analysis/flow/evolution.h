/* How values change from one iteration of a loop to the next, and how often each loop runs.
 *
 * A query sweeps to the end of the loop in question, and then takes bounded time. */
#pragma once
#include "analysis/cfg/loop.h"
#include "analysis/flow/facts.h"

struct CountedLoop;

/* The outermost loop around `inst` in which its value never changes, or 0. */
LoopRef evolution_invariant_in(Module *module, InstRef inst);

/* What a value gains in each iteration: `constant`, times `node` if that is not 0. */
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

/* For `id` as an operand of `user`, which must run in every iteration of loops with known counts.
 * `counted` may be null. */
ReachedValues evolution_reached(Module *module, InstRef user, IdRef id,
                                struct CountedLoop *counted);

typedef struct TripCount {
    bool is_exact;   /* the back edge is taken `backedges` times */
    bool is_bounded; /* and never more than `max_backedges`; set whenever `is_exact` is */
    bool never_ends; /* it is entered, and no exit can be taken */
    uint64_t backedges, max_backedges;
    Assumes assumes; /* of the numbers and of `never_ends` */
} TripCount;

TripCount trip_count(Module *module, InstRef function, LoopRef loop);
