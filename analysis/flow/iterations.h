/* An instruction's value as a polynomial in the iterations of its loops, and the iterations in
 * which it runs. evolution.h answers questions with these, and print/loops puts them into words. */
#pragma once
#include "analysis/flow/facts.h"
#include "analysis/flow/scev/trip.h"

/* An instruction in a loop. */
typedef struct LoopInst {
    Module *module;
    ScevSource source;
    InstRef inst;
    BlockRef block;
    LoopRef loop;         /* the innermost; 0 if it is in none */
    NodeRef node;         /* of the value in question */
    CountedLoop *counted; /* for questions that will need the count of the loop; else null */
} LoopInst;

/* The iterations of a loop in which a block runs. */
typedef struct Iterations {
    Wide first, last; /* the last may be TRIP_NEVER */
    bool is_all;      /* it runs in every one up to the last, if there is one */
} Iterations;

/* For the result of `value`, as `inst` sees it. Sweeps as far as that needs. */
LoopInst iterations_site(Module *module, InstRef inst, InstRef value);
/* Ends a question. True if it must be asked again, now that the loops that it awaited are swept. */
bool iterations_ask_again(LoopInst *site, Scev *scev);
/* The first step of a question: the value as a polynomial. Null if it is sure to be none in the
 * iterations of a loop around it. */
const Poly *iterations_poly(const LoopInst *site, Scev *scev);
Iterations iterations_of_block(Scev *scev, LoopRef loop, BlockRef block);
/* Drops the iterations at either end in which guards keep a counter of constants from the block. */
Iterations iterations_narrowed(Scev *scev, Iterations iterations, const Poly *poly, BlockRef block);
