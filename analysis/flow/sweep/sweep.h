/* The forward sweep over one function, in the order of its Cfg. Private to flow/.
 *
 * It goes in steps, and can stop after any and rewind to any. A step is part of a block. A small
 * loop first guesses that what it carries round never changes, and runs again while a guess fails;
 * the sweep never rests inside one. A big loop guesses nothing and runs once, so that facts inside
 * it depend on its later blocks only through which locals they write. */
#pragma once
#include "analysis/eval/wide.h"
#include "analysis/flow/calls/trial.h"
#include "analysis/flow/scev/scev_source.h"
#include "analysis/flow/sweep/locals.h"

HANDLE(RecordRef);

/* One for each instruction swept, in order. */
typedef struct Record {
    InstRef inst;
    NodeRef node; /* 0 if it has no value */
    BlockRef block;
    /* If it is redundant, the record that can replace it; else the previous holder of its number.
     */
    RecordRef link;
    RecordRef skip; /* of a holder: an earlier one, as a short cut along the links */
    NodeRef held;   /* of a holder: its number, which outlasts a rewind of the graph */
    bool is_redundant;
    bool is_written; /* `node` describes this very instruction, and was not passed on to it */
    bool reads_unset;
} Record;

/* The state before a step. */
typedef struct Checkpoint {
    GraphMark graph;
    uint32_t records, forks, carried, variable_count, height;
    uint32_t calls, passed, equalities, nearest_equality, steps_spent, endings;
    BlockRef block;
    Locals locals;
    bool is_inside; /* the block has been entered */
} Checkpoint;

/* A phi or a local at the header of a loop that changes it. */
typedef struct Carried {
    InstRef phi;
    uint32_t variable; /* if it is no phi */
    NodeRef node;      /* a NODE_CARRIED, or else the value on entry, guessed not to change */
    bool owns_node;
} Carried;

typedef struct LoopState {
    uint32_t checkpoint; /* the one before its header */
    uint32_t first_carried, carried_count;
    uint64_t plan;    /* a digest of what it took from its blocks before it swept them */
    NodeRef end_node; /* the first that was made after it */
    bool is_small;
    Locals entry; /* before its header */
    /* The one way out, if a trial has run it to its end, and what that rests on. */
    Edge exit;
    Assumes exit_assumes;
} LoopState;

typedef struct BlockEnd {
    Locals locals;
    uint32_t nearest_equality;
} BlockEnd;

/* In the blocks that one block dominates, a node is one of which more is known. */
typedef struct Equality {
    NodeRef node, known;
    uint32_t outer; /* the next that holds there: an index plus one */
} Equality;

#define STEPS_RAN_OUT UINT32_MAX

/* What a call passes. Sweep.passed has a node for each argument: its value, or else what it points
 * to, which is 0 if that is not followed or the callee does not read it. The arguments themselves
 * follow those. */
typedef struct CallRecord {
    RecordRef record;
    Locals locals; /* its globals last, and all of it if the call was folded */
    uint32_t first_passed;
    uint32_t steps;   /* that folding it took, or STEPS_RAN_OUT */
    uint64_t outcome; /* a digest of what folding it found */
} CallRecord;

/* A value that every caller passes. */
typedef struct Incoming {
    uint32_t slot; /* a parameter's number, or MAX_SUMMARY_PARAMETERS plus a global's */
    const Value *value;
} Incoming;

typedef struct Inputs {
    Arena arena;
    const Incoming *items;
    uint32_t count;
    uint64_t digest;
} Inputs;

/* What the facts take from other functions: see flow/links.c. It outlasts sweep_reset. */
typedef struct Links {
    Inputs inputs;
    bool receives;       /* from its callers */
    uint64_t checked_at; /* the module's count of edits */
    uint64_t
        gathered_at; /* its count of revisions; 0 once the calls of the function have changed */
    Map entered;     /* the callees that a trial has run */
    /* The calls whose callees were edited since `suspected_at`, by the clock of the summaries. */
    U32Array suspects;
    Map is_suspect;
    uint64_t suspected_at;
    uint64_t baseline_revision; /* of the same function, when facts_revision last looked */
} Links;

/* Which locals the blocks of one outermost loop write, found before they are swept. */
typedef struct Survey {
    LoopRef loop; /* 0 if out of date */
    U32Array writes;
    U32Array first_write, first_inst; /* running totals, by block from the header on */
} Survey;

/* What the sweeps of a module share. */
typedef struct SweepContext {
    const Ir *ir;
    Globals globals;
    Summaries summaries;
    uint32_t spare_steps; /* that each function may spend on trials, whatever its size */
    const RuleBook *rules;
    U32Array record_of; /* by InstRef; right only if that record names the instruction back */
    U32Array args, literals;
} SweepContext;

typedef struct Sweep {
    SweepContext *context;
    const Ir *ir;
    InstRef function;
    uint64_t revision;
    Links links;

    bool is_reshaped; /* a label or a branch has changed, which outdates these: */
    Arena cfg_arena;
    const Cfg *cfg;
    const DomTree *post_dominators;
    Arena draft_arena;
    CfgDraft *draft; /* of the next CFG, while that is being built */

    Arena arena; /* of these three, which follow the CFG's numbers */
    BlockFacts *blocks;
    BlockEnd *ends;
    LoopState *loops;

    Graph graph;
    LocalsStore store;
    /* The first variables are the followed globals. Then, up to this one, comes what the pointer
     * parameters point to. Any two of those may overlap. */
    uint32_t parameter_end;
    ARRAY(Record) records;
    ARRAY(RecordRef) holders; /* by value number: the newest record that holds it first */
    RecordRef forgotten_end;  /* past `records.count`: those up to here may still be listed there */
    ARRAY(Checkpoint) checkpoints;
    ARRAY(Carried) carried;
    ARRAY(CallRecord) calls;
    ARRAY(NodeRef) passed;
    ARRAY(Equality) equalities;
    Survey survey;
    Map guesses; /* within the small loop being run */

    BlockRef block; /* being swept, or next; past the last when all is done */
    bool is_inside;
    Locals locals;
    uint32_t nearest_equality; /* an index plus one */
    uint32_t steps_spent;      /* on trials */
    uint32_t steps_leeway; /* with this many more or fewer spent, no trial would have differed */
    uint32_t endings;      /* see BlockFacts */
    bool is_touched;       /* by an edit, since the last step */
    RecordRef first_stale; /* if so: the earliest record that it touched, or 0 */
    /* The last revision that was swept to the end and then touched, and the first block that edits
     * have affected since. In loops it is the outermost header, as their blocks bear on each other.
     */
    uint64_t finished_revision;
    BlockRef first_changed;
} Sweep;

/* sweep.c */

/* Notes that the instruction, or what follows it, may now give other facts. */
void sweep_touch(Sweep *sweep, InstRef inst);
/* Forgets all that it can find again, but for the CFG. */
void sweep_reset(Sweep *sweep);
void sweep_free(Sweep *sweep);
/* One step toward a current CFG, which costs `work`. True once it is there. */
bool sweep_shape(Sweep *sweep, uint32_t *work);
/* Takes all of those steps. */
const Cfg *sweep_cfg(Sweep *sweep);
/* Rewinds past what edits touched. Call it before anything below. */
void sweep_settle(Sweep *sweep);
/* False if there was nothing left to do. */
bool sweep_step(Sweep *sweep);

/* 0 if the sweep has not come to the instruction. */
static inline RecordRef sweep_record_of(const Sweep *sweep, InstRef inst) {
    const U32Array *table = &sweep->context->record_of;
    RecordRef record = inst < table->count ? table->items[inst] : 0;
    return record < sweep->records.count && sweep->records.items[record].inst == inst ? record : 0;
}

/* What scalar evolution may read, once the blocks up to `finished` are done. */
static inline ScevSource sweep_view(const Sweep *sweep, BlockRef finished) {
    return (ScevSource){
        sweep->ir, &sweep->context->globals,   sweep->cfg, &sweep->graph, sweep->blocks,
        finished,  sweep->context->spare_steps};
}

/* Thousands of locals stored deep inside thousands of constructs would each need a node at every
 * level. Past a number of nodes in proportion to the code, such locals are not followed further. */
static inline bool sweep_has_room_for_locals(const Sweep *sweep) {
    enum { NODES_PER_INSTRUCTION = 4, SPARE_NODES = 50000 };
    return sweep->graph.nodes.count <
           (uint64_t)sweep->records.count * NODES_PER_INSTRUCTION + SPARE_NODES;
}

/* inst.c */

void sweep_instruction(Sweep *sweep, InstRef ref);
/* The number of an id that the current block uses; a new opaque node if it is not available. */
NodeRef sweep_operand(Sweep *sweep, IdRef id);
/* The same without the equalities of the current block, for a use that lies elsewhere. */
NodeRef sweep_plain_operand(Sweep *sweep, IdRef id);
NodeRef sweep_opaque(Sweep *sweep, const Type *type);
/* A constant, or else an opaque node with as much of a value as is given. */
NodeRef sweep_known(Sweep *sweep, const Type *type, const Value *value);
/* The number of what a RelaxedPrecision result or variable makes of the node. */
NodeRef sweep_relaxed(Sweep *sweep, NodeRef node);

/* holder.c */

/* Makes the record of the next instruction. */
void sweep_add_record(Sweep *sweep, InstRef inst);
/* Makes the newest record a holder of its number, or finds the one that makes it redundant. */
void sweep_hold(Sweep *sweep);
/* An instruction before `user` that dominates it and has this number, or 0. */
InstRef sweep_holder(const Sweep *sweep, RecordRef user, NodeRef number);

/* memory.c */

/* Of the root of a pointer: the number of its variable, or NO_VARIABLE; and its id, or 0. */
uint32_t sweep_variable_of(const Sweep *sweep, NodeRef root);
IdRef sweep_name_of(const Sweep *sweep, NodeRef root);
/* What a variable holds; 0 if it is not followed, and then setting it does nothing. */
NodeRef sweep_contents(Sweep *sweep, uint32_t variable);
void sweep_set_contents(Sweep *sweep, uint32_t variable, NodeRef contents);
/* Globals of which nothing is known share one node without a type, so that forgetting them costs
 * little. This gives the node of one of them, and any other node as it is. */
NodeRef sweep_typed(Sweep *sweep, uint32_t variable, NodeRef held);
void sweep_forget_globals(Sweep *sweep, const GlobalSet *globals);
/* At the start of the function. */
void sweep_declare_globals(Sweep *sweep);
/* What a pointer points to, or 0. */
NodeRef sweep_read(Sweep *sweep, NodeRef pointer);
/* `part` is 0 if nothing is known of it. */
void sweep_write(Sweep *sweep, NodeRef pointer, NodeRef part);
/* Anything may happen to the variable that the node points into, if any, now or later. */
void sweep_escape(Sweep *sweep, NodeRef pointer);

/* These give the instruction's node, or 0 where it is like any other. */
NodeRef sweep_variable(Sweep *sweep, InstRef inst, const Type *type);
NodeRef sweep_parameter(Sweep *sweep, InstRef inst, const Type *type);
NodeRef sweep_access_chain(Sweep *sweep, InstRef inst, const Type *type);
NodeRef sweep_load(Sweep *sweep, InstRef inst, const Type *type);
/* For every instruction of which pointer_writes_first_arg is true. */
void sweep_store(Sweep *sweep, InstRef inst);

/* call.c */

/* For any OpFunctionCall. Gives the number of its result, or 0 if it has none. */
NodeRef sweep_call(Sweep *sweep, InstRef inst, const Type *type);
/* Null if the sweep has not come to the call. */
const CallRecord *sweep_call_record(const Sweep *sweep, InstRef call);

/* folded_call.c */

/* What a call leaves in one variable. */
typedef struct CallOutput {
    const Value *value;
    bool is_untouched;
} CallOutput;

typedef struct CallOutputs {
    const Value *result;
    CallOutput arguments[MAX_SUMMARY_PARAMETERS], globals[MAX_FOLLOWED_GLOBALS];
} CallOutputs;

/* Runs the newest call as a trial, and fills in zeroed outputs. */
void sweep_fold_call(Sweep *sweep, CallOutputs *outputs);
/* For a sweep that no edit has touched, and ascending indices of its calls, whose callees have new
 * bodies but the old summaries. Folds them again. Gives the first that may now come out otherwise,
 * or 0. */
InstRef sweep_refold_calls(Sweep *sweep, const U32Array *calls);

/* trials.c */

/* What a trial makes of a node, where the locals are those given. */
TrialValue sweep_lend(const Sweep *sweep, Trial *trial, Locals locals, NodeRef node);
/* Whether the next trial may take this many steps. */
bool sweep_affords(Sweep *sweep, Wide steps);
/* The callbacks and their data are all that `around` needs. */
Trial sweep_start_trial(const Sweep *sweep, Surroundings around, bool may_assume);
/* Pays for the trial, and frees it. */
void sweep_end_trial(Sweep *sweep, Trial *trial);

/* short_loop.c */

/* At the end of a loop whose guesses held. */
void sweep_run_short_loop(Sweep *sweep, LoopRef ref);

/* equalities.c */

/* On entering a block of a complete CFG. */
void sweep_enter_equalities(Sweep *sweep);
/* From here on, in all that this instruction dominates. */
void sweep_equate(Sweep *sweep, NodeRef node, NodeRef known);
/* The node as the current instruction sees it. */
NodeRef sweep_equal_here(const Sweep *sweep, NodeRef node);

/* join.c */

/* A range of one block's predecessors. */
typedef struct Edges {
    BlockRef to;
    uint32_t first, count;
} Edges;

typedef struct Joined {
    uint32_t what; /* a NodeRef or a Locals */
    Deadness deadness;
} Joined;

Edges sweep_forward_edges(const Sweep *sweep, BlockRef block);
Edges sweep_back_edges(const Sweep *sweep, BlockRef block);
/* These need at least one edge. */
Joined sweep_join_locals(Sweep *sweep, Edges edges);
Joined sweep_join_phi(Sweep *sweep, Edges edges, InstRef phi);
/* Notes which way the current block's terminator goes. */
void sweep_decide(Sweep *sweep, InstRef terminator);

/* loop.c */

void sweep_enter_loop(Sweep *sweep, LoopRef loop);
NodeRef sweep_carry_phi(Sweep *sweep, InstRef phi, NodeRef entry);
/* False if the loop must run again. */
bool sweep_leave_loop(Sweep *sweep, LoopRef loop);
/* Whether a loop that was entered before an edit would be entered just so again. */
bool sweep_loop_plan_holds(Sweep *sweep, LoopRef loop);

/* refine.c */

/* A number as the current block sees it, which may be the last value that a loop gave it. */
NodeRef sweep_after_loop(Sweep *sweep, NodeRef node);
/* Notes the last value that a loop gave a number. Returns what sweep_after_loop now makes of it. */
NodeRef sweep_note_final(Sweep *sweep, NodeRef node, LoopRef loop, const Value *value);
/* The node that `inst` makes or branches on, with its value if scalar evolution decides that. */
NodeRef sweep_refine(Sweep *sweep, NodeRef node, InstRef inst);
/* At the end of a loop whose guesses held. True if it must run again, to use what was found. */
bool sweep_decide_by_ranges(Sweep *sweep, LoopRef loop);
