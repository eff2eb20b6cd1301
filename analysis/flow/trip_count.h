/* The formulas behind a loop's count, for those who need more than its numbers. */
#pragma once
#include "analysis/flow/evolution.h"
#include "analysis/flow/scev/trip.h"

/* A bound that only the width of a type gives tells a person nothing. */
enum { MAX_TELLING_BOUND = 1 << 24 };

/* The loop without assumptions, and with them where that says more. */
typedef struct Counts {
    Scev plain, assuming;
    const Trips *trips, *assumed; /* the second may be null */
    bool may_be_endless;
} Counts;

/* As trip_count. The formulas last only while `visit` runs. It may run again, when more of the
 * function has been swept, and then the last time counts. `counted` may be null. */
TripCount trip_count_visiting(Module *module, InstRef function, LoopRef loop, CountedLoop *counted,
                              void (*visit)(void *data, Counts *counts), void *data);
