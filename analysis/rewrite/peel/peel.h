/* Loop peeling. A copy of the loop goes before it, runs under a counter of its own, and hands over
 * to the original for the remaining iterations. The copy keeps all of the loop's exits, so the
 * meaning never rests on a trip count: a count only chooses the iteration of the hand-over. */
#pragma once
#include "analysis/flow/module.h"

typedef enum { PEEL_FIRST, PEEL_LAST } PeelEnd;

typedef struct Peeling {
    InstRef header; /* its OpLabel */
    PeelEnd end;
    uint32_t iterations; /* at least 1 */
} Peeling;

typedef struct Peeled {
    Str refusal;     /* why not, as a clause; empty on success */
    TextEdits edits; /* none if it is refused */
} Peeled;

/* Whether the instruction is the OpLabel of a loop header. Never runs the sweep. */
bool peel_is_header(Module *module, InstRef label);
/* Linear in the loop, the globals and, for PEEL_LAST, the functions that the loop calls. */
Peeled peel_loop(Arena *arena, Module *module, Peeling peeling);
/* The same refusal, without the cost of writing the copy. */
Str peel_refusal(Arena *arena, Module *module, Peeling peeling);
