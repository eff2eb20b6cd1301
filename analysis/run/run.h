/* The interpreter: one run of one entry point.
 *
 * A run borrows the IR and must be freed before the next edit; after an edit, only run_free is
 * allowed. It accepts any module, however broken. It is deterministic, whatever the budgets and
 * stops, and its count of steps is a clock: to go back, open it again and advance to an earlier
 * count. Strings and lists last as long as the run unless an arena is passed. */
#pragma once
#include "analysis/run/inputs.h"
#include "analysis/run/value.h"

typedef struct Run Run;

typedef enum {
    RUN_PAUSED,     /* it can go on */
    RUN_FINISHED,   /* every invocation has ended */
    RUN_ABORTED,    /* it cannot go on; the last finding says why */
    RUN_BAD_MODULE, /* it never started; see run_problem */
    RUN_BAD_INPUTS, /* likewise */
} RunState;

/* Decodes what the entry point reaches, in linear time, and stops before the first instruction.
 * Never null. */
Run *run_open(const Ir *ir, const RunInputs *inputs);
void run_free(Run *run);
RunState run_state(const Run *run);

typedef struct RunProblem {
    Str message;
    InstRef inst; /* or 0 */
} RunProblem;

RunProblem run_problem(const Run *run);

/* Advancing */

/* Where an invocation is about to execute an instruction. */
typedef struct RunPosition {
    uint32_t invocation;
    InstRef inst;
    uint32_t depth; /* of calls; 0 in the entry point */
    uint64_t steps; /* the clock */
} RunPosition;

/* When to pause. A zeroed RunUntil never does. */
typedef struct RunUntil {
    /* About this much more work, in steps. 10,000 is well under a millisecond for most code. */
    uint64_t budget;
    /* Once the clock has reached this. It lands exactly on any count that it has shown before. */
    uint64_t steps;
    bool finding; /* after an instruction that adds a finding */
    /* Asked before each instruction of `invocation`, which may be RUN_EVERY_INVOCATION, and may
     * query the run. It is not asked again about a position at which it has paused the run. */
    bool (*pauses_at)(void *data, RunPosition position);
    void *data;
    uint32_t invocation;
} RunUntil;

RunState run_advance(Run *run, const RunUntil *until);
/* Instructions executed, summed over the invocations. Labels, merges and debug instructions are
 * not executed. */
uint64_t run_steps(const Run *run);
/* Whether the run ever stops before this instruction, if control gets there. */
bool run_executes(const Run *run, InstRef inst);

/* Invocations. Workgroups run one after another, and a subgroup's invocations move together. */

typedef struct RunDispatch {
    InstRef entry_point;
    uint32_t model; /* a SpvExecutionModel */
    uint32_t groups[3], workgroup_size[3], subgroup_size;
    uint32_t invocations;  /* in all */
    uint32_t first, count; /* the invocations of the workgroup in hand */
    uint32_t next;         /* the first invocation to execute the next instruction */
} RunDispatch;

RunDispatch run_dispatch(const Run *run);
/* What RunInputs.entry can name it by. */
Str run_entry_name(const Run *run);
/* Whether the run can execute entry points of this SpvExecutionModel. */
bool run_supports(uint32_t model);
/* Appends "invocation 37 (5, 2, 0)", with the global id where there is more than one dimension. */
void run_write_invocation(Builder *out, const Run *run, uint32_t invocation);

/* Whether the invocation takes part in the next instruction. */
bool run_is_active(const Run *run, uint32_t invocation);
bool run_has_ended(const Run *run, uint32_t invocation);
/* Innermost first: the instruction that the invocation executes next, then the calls that led
 * there. Empty if its subgroup has not started, or if it has ended. */
InstList run_stack(Arena *arena, const Run *run, uint32_t invocation);
/* The value that an id has for an invocation now: a global, or a result that dominates a position
 * of its stack. A variable gives what it holds, and no pointer. Else no value. */
RunValue run_value_of(const Run *run, uint32_t invocation, IdRef id);

/* The trace of RunInputs.invocation, if RunInputs.traces */

enum { MAX_TRACED_ITERATIONS = 100 };

/* How often it has executed the instruction. A label, a merge or a debug instruction counts with
 * the next one that is executed, and an OpFunction and its parameters with the first. */
uint64_t run_trace_count(const Run *run, InstRef inst);
/* What the instruction gave, stored, returned or branched on, the `iteration`th time, from 0. The
 * first MAX_TRACED_ITERATIONS and the last are kept, unless the value is huge. A constant is
 * iteration 0. A variable and a parameter have no value here. */
RunValue run_trace_value(const Run *run, InstRef inst, uint64_t iteration);

/* Results */

typedef enum {
    RUN_OUT_OF_BOUNDS,
    RUN_UNSET_VALUE,
    RUN_UNDEFINED_VALUE,
    RUN_DIVERGENT_BARRIER,
    RUN_DATA_RACE,
    RUN_NAN_OUTPUT,
    /* These end the run. */
    RUN_UNREACHABLE,
    RUN_UNSUPPORTED,
    RUN_STEP_LIMIT,
    RUN_MEMORY_LIMIT,
} RunFindingKind;

/* The first of its kind at its instruction. */
typedef struct RunFinding {
    RunFindingKind kind;
    const char *code; /* such as "data-race" */
    Str message;
    InstRef inst;
    uint32_t invocation;
    /* The earlier access of a race, the origin of an undefined value, or the store of a NaN. */
    InstRef other;
    uint32_t other_invocation;
    Str place;      /* of a race, such as "s[63]" */
    uint64_t steps; /* the clock before the instruction during which it was found */
} RunFinding;

typedef struct RunFindings {
    const RunFinding *items;
    uint32_t count;
} RunFindings;

/* In the order found. The list lasts until the run next advances. */
RunFindings run_findings(const Run *run);

typedef struct RunPrint {
    Str text;
    InstRef inst;
    uint32_t invocation;
} RunPrint;

typedef struct RunPrints {
    const RunPrint *items;
    uint32_t count;
    uint64_t dropped; /* past the limit */
} RunPrints;

/* From DebugPrintf and printf. The list lasts until the run next advances. */
RunPrints run_prints(const Run *run);
/* Whether RunInputs.invocation was killed or demoted. */
bool run_is_discarded(const Run *run);

typedef struct RunPlace {
    Str name;       /* a place that RunInput accepts */
    IdRef id;       /* its variable, constant or parameter */
    RunValue value; /* for an image among the outputs, an array of its texels */
    bool is_zeroed; /* an input of which nothing is given, and that has no default */
} RunPlace;

typedef struct RunPlaces {
    const RunPlace *items;
    uint32_t count;
} RunPlaces;

/* What the entry point reads from outside, but for the built-ins that the dispatch decides. */
RunPlaces run_inputs(Arena *arena, const Run *run);
/* What it has written: buffers, images, and the Output variables of an invocation that has ended
 * and was not discarded. */
RunPlaces run_outputs(Arena *arena, const Run *run);
/* An image's or a sampler's properties, as a record that RunInput accepts. */
Datum run_image_properties(Arena *arena, RunValue value);

typedef struct RunBuffers {
    const RunBuffer *items;
    uint32_t count;
} RunBuffers;

/* The bytes that each storage buffer holds now. */
RunBuffers run_buffers(Arena *arena, const Run *run);
