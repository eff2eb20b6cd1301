/* In which iteration each exit of a loop is taken. Iterations count from 0, so the iteration in
 * which a loop ends is the number of times that its back edge was taken. */
#pragma once
#include "analysis/cfg/loop.h"
#include "analysis/flow/scev/scev.h"

#define TRIP_NEVER ((Wide)1 << 66)

enum { TRIP_MAX_EXITS = 16 };

/* An unsigned number of iterations. */
typedef struct Count {
    Wide earliest, latest; /* either may be TRIP_NEVER */
    const Poly *formula;   /* invariant in the loop; may be null */
    /* The same without its floor at zero, as people say it: "n" for "max(n, 0)". May be null. */
    const Poly *brief;
    bool at_most;          /* the formula is only a bound */
    bool barring_overflow; /* it holds unless the counter or its bound wraps round */
    const Poly *positive;  /* if set, it holds only where this step is above zero */
    bool now_or_never;     /* it is 0 or TRIP_NEVER */
} Count;

typedef struct Exit {
    BlockRef block;
    Count iteration;
    Relation progress; /* how a counter that never wraps compares with its start; may be zero */
} Exit;

typedef struct Trips {
    LoopRef loop;
    Count backedges;
    Count runs; /* of the body, as a person counts them */
    struct {
        const Exit *items; /* those whose test runs in every iteration */
        uint32_t count;
    } exits;
} Trips;

/* Never null; it belongs to the Scev. */
const Trips *trip_analyse(Scev *scev, LoopRef loop);

/* A question that has done nothing but count one loop. That is most of the work of any question
 * about the loop, so those in a row share it. Zero it; it must not outlive an edit. */
typedef struct CountedLoop {
    InstRef function;
    LoopRef loop;
    Scev scev; /* free it with scev_free */
} CountedLoop;

/* For a question that makes no assumptions, and has worked out nothing yet. It goes on as if it had
 * counted the loop first, and borrows from `counted`. */
void trip_analyse_first(Scev *scev, LoopRef loop, CountedLoop *counted);
/* The last iteration in which `block` can run, or else the last of the loop. May be TRIP_NEVER. */
Wide trip_last_iteration(Scev *scev, LoopRef loop, BlockRef block);
/* The block is in the loop, and runs only in iterations that have passed the exit by. */
bool trip_follows(const Cfg *cfg, LoopRef loop, const Exit *exit, BlockRef block);
/* The block runs in every iteration that takes the back edge. */
bool trip_runs_every_iteration(const Cfg *cfg, LoopRef loop, BlockRef block);
/* Whether a person would say that the body has not begun when the loop ends at this exit: no work
 * comes before it, and something comes after it. */
bool trip_exit_precedes_body(const ScevSource *source, LoopRef loop, BlockRef exiting);
/* The first iteration in which the claim holds. */
Exit trip_solve(Scev *scev, LoopRef loop, Claim leaves);

static inline Count trip_unknown(void) {
    return (Count){.latest = TRIP_NEVER};
}

Count trip_constant(Arena *arena, Wide iterations);
Count trip_earlier(Arena *arena, Count a, Count b);

/* The formula, if it holds without reserve. */
static inline const Poly *trip_exact(const Count *count) {
    return count->at_most || count->barring_overflow || count->positive ? NULL : count->formula;
}

static inline const Poly *trip_brief(const Count *count) {
    return count->brief ? count->brief : count->formula;
}

static inline bool trip_is_constant(const Count *count) {
    return count->earliest == count->latest && count->latest != TRIP_NEVER;
}
