/* How values change from one round of a loop to the next, and how often each loop runs.
 *
 * A query sweeps to the end of the loop in question, and then takes bounded time. Texts are plain,
 * name ids as the file spells them, and belong to `arena`. */
#pragma once
#include "analysis/flow/facts.h"
#include "analysis/flow/loop.h"

/* An integer that is a polynomial in the round number of a loop, modulo its width. */
typedef struct Evolution {
    LoopRef loop;    /* the innermost in which it changes; 0 if it is no such integer */
    Str start, step; /* "0" and "4"; either may be symbolic, or a recurrence itself */
    Str text;        /* "{0,+,4}<%header>" */
    Str values;      /* at this instruction, for people: "0, 4, … 60" or "%n, %n + 1, …" */
    Assumes assumes; /* of `values`; the other texts rest on nothing */
} Evolution;

/* Constant time, and no sweep, for an instruction outside every loop or of another type. */
Evolution evolution_of(Arena *arena, Module *module, InstRef inst);
/* The outermost loop around `inst` in which its value never changes, or 0. */
LoopRef evolution_invariant_in(Module *module, InstRef inst);

/* Values that an operand is sure to take, once its loop is entered and if the loop's body ends. */
typedef struct ReachedValues {
    LoopRef loop;        /* 0 if none are known */
    int64_t first, last; /* read as signed; those between them do not wrap round */
    Assumes assumes;
} ReachedValues;

/* For `id` as an operand of `user`, which must run on every round of a loop with a known count. */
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

/* The test of a loop that goes on while `counter` compares so with `bound`. It runs on every round,
 * it is the loop's only exit that can be taken, and it rests on nothing. */
typedef struct ExitTest {
    BlockRef block;  /* ends in the OpBranchConditional; 0 if the loop has no such test */
    InstRef compare; /* the instruction that has the two ids below as its operands */
    /* With the counter on the left and any negation applied, such as SpvOpSLessThan. */
    uint32_t opcode;
    IdRef counter; /* grows by `step` from each round to the next */
    IdRef bound;   /* the same in every round, though it may be computed inside the loop */
    int64_t step;  /* not 0 */
    /* The counter cannot wrap round, in the signedness of `opcode`, before the test fails. */
    bool never_wraps;
    bool at_bottom; /* the body runs before the test, and so once more than the back edge */
} ExitTest;

ExitTest trip_exit_test(Module *module, InstRef function, LoopRef loop);
