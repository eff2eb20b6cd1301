/* A trial runs a call or a loop through the folder, on the values that are known, within a limit of
 * steps. It reads the IR and summaries, and no sweep, so it may be used in the middle of one.
 *
 * Where a condition is not known it takes both ways, and keeps what they agree on. Where the exit
 * of a loop is not known, it forgets what the loop writes and goes on. What it finds therefore
 * holds for every execution that gets to the end. */
#pragma once
#include "analysis/cfg/loop.h"
#include "analysis/flow/calls/summary.h"

#define NO_VARIABLE UINT32_MAX

/* What a pointer points to. The variables have the sweep's numbers: first the globals that it
 * follows, then what its parameters point to, which may overlap, and then its locals. */
typedef struct Address {
    uint32_t variable;        /* or NO_VARIABLE for memory that is not followed */
    IdRef name;               /* what assumed values call the memory, */
    uint32_t name_depth;      /* after this many of the indices */
    const Type *whole, *type; /* of the variable, and of the part; the second may be null */
    Indices indices;
    bool may_stray; /* it may lie anywhere in the variable */
    Mode mode;      /* of a store */
} Address;

/* All zero if nothing is known. */
typedef struct TrialValue {
    const Value *value;
    const Address *address;
} TrialValue;

typedef struct Trial Trial;

/* The function that the call or the loop stands in. */
typedef struct Surroundings {
    InstRef function;
    uint32_t parameter_end; /* the first variable after the parameters */
    void *data;
    TrialValue (*operand)(void *data, Trial *trial, IdRef id);
    const Value *(*contents)(void *data, uint32_t variable);
    /* Asked before each further iteration of the loop. */
    bool (*is_worth_going_on)(void *data, Trial *trial);
} Surroundings;

typedef struct TrialCell {
    uint32_t variable;
    uint32_t written_at; /* the last step that wrote it on any path, or 0 */
    const Value *initial;
} TrialCell;

/* What the cells hold on one path. Those past `count` hold their initial values. */
typedef struct TrialMemory {
    const Value **values;
    uint32_t count, capacity;
} TrialMemory;

/* Zero it, and set the first four members; a trial of a whole function has no surroundings. The
 * callees of what it runs must be current. One Trial serves one run. */
struct Trial {
    Summaries *summaries;
    Surroundings around;
    uint32_t limit;
    bool may_assume; /* lets a value that assumes something decide a branch */

    bool withheld;   /* it met such a value, and did not */
    bool has_failed; /* it ran out of steps, or lost track of a pointer */
    Assumes assumes; /* of the branches that it decided */
    uint32_t steps;
    U32Array entered; /* the functions that the outermost code called, and it ran */
    Arena arena;      /* owns all values that it gives */

    /* Private. */
    uint32_t depth, own_variables;
    Map slots, cell_of; /* from an instruction or a variable to an index, plus one */
    ARRAY(TrialValue) data;
    ARRAY(TrialCell) cells;
    TrialMemory memory;
    U32Array args, literals;
};

void trial_free(Trial *trial);
/* True if the call returns, and its outputs can be read below. */
bool trial_call(Trial *trial, InstRef call);
/* Enters a loop from the block before it. Gives the one edge by which it leaves, or zeros. */
Edge trial_loop(Trial *trial, const Cfg *cfg, BlockRef from, LoopRef loop);
/* Runs a function on unknown inputs, as if no parameter pointed to a global. True if any of its
 * outputs is then known, which only says that a trial of a call may find one. */
bool trial_function(Trial *trial, InstRef function);

/* trial_memory.c */

/* The address of a variable or a pointer parameter. `variable` is its number, if it is followed. */
const Address *trial_address(Trial *trial, IdRef id, uint32_t variable);
/* One step further into the memory. The index may be unknown. */
const Address *trial_index(Trial *trial, const Address *base, const Value *index);
/* What an id is now. */
TrialValue trial_operand(Trial *trial, IdRef id);
/* What an instruction gave when it last ran. */
const Value *trial_result(const Trial *trial, InstRef inst);
/* What followed memory holds now. */
const Value *trial_contents(Trial *trial, uint32_t variable);
/* Whether any path has written the variable. */
bool trial_has_written(const Trial *trial, uint32_t variable);
/* What a fact of the run rests on, given what it rests on itself. */
Assumes trial_marks(const Trial *trial, Assumes own);
/* One of the values above, with the marks of the whole run, in an arena that outlives the trial. */
const Value *trial_keep(Arena *arena, const Trial *trial, const Value *value);
