/* The forward sweep over one function, in the order of its Cfg. Private to flow/.
 *
 * It goes in steps, and can stop after any and rewind to any. A step is part of a block. A small
 * loop first guesses that what it carries round never changes, and runs again while a guess fails;
 * the sweep never rests inside one. A big loop guesses nothing and runs once, so that facts inside
 * it depend on its later blocks only through which locals they write. */
#pragma once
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
    bool is_redundant;
    bool is_written; /* `node` describes this very instruction, and was not passed on to it */
    bool reads_unset;
} Record;

/* The state before a step. */
typedef struct Checkpoint {
    GraphMark graph;
    uint32_t records, forks, carried, variable_count, height;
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
} LoopState;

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
    const RuleBook *rules;
    U32Array record_of; /* by InstRef; right only if that record names the instruction back */
    U32Array args, literals;
} SweepContext;

typedef struct Sweep {
    SweepContext *context;
    const Ir *ir;
    InstRef function;
    uint64_t revision;

    bool is_reshaped; /* a label or a branch has changed, which outdates these: */
    Arena arena;
    const Cfg *cfg;
    const DomTree *post_dominators;
    BlockFacts *blocks;
    Locals *locals_after; /* by block */
    LoopState *loops;

    Graph graph;
    LocalsStore store;
    /* The first variables are what pointer parameters point to. Any two of those may overlap. */
    uint32_t parameter_count;
    ARRAY(Record) records;
    ARRAY(RecordRef) holders; /* by value number: the newest record that holds it first */
    ARRAY(Checkpoint) checkpoints;
    ARRAY(Carried) carried;
    Survey survey;
    Map guesses; /* within the small loop being run */

    BlockRef block; /* being swept, or next; past the last when all is done */
    bool is_inside;
    Locals locals;
    bool is_touched;       /* by an edit, since the last step */
    RecordRef first_stale; /* if so: the earliest record that it touched, or 0 */
} Sweep;

/* sweep.c */

/* Notes that the instruction, or what follows it, may now give other facts. */
void sweep_touch(Sweep *sweep, InstRef inst);
/* Forgets everything, the CFG too. */
void sweep_reset(Sweep *sweep);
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
        sweep->ir, &sweep->context->globals, sweep->cfg, &sweep->graph, sweep->blocks, finished};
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
NodeRef sweep_opaque(Sweep *sweep, const Type *type);
/* The number of what a RelaxedPrecision result or variable makes of the node. */
NodeRef sweep_relaxed(Sweep *sweep, NodeRef node);

/* holder.c */

/* Makes the newest record a holder of its number, or finds the one that makes it redundant. */
void sweep_hold(Sweep *sweep);
/* An instruction before `user` that dominates it and has this number, or 0. */
InstRef sweep_holder(const Sweep *sweep, RecordRef user, NodeRef number);

/* memory.c: these give the instruction's node, or 0 where it is like any other. */

NodeRef sweep_variable(Sweep *sweep, InstRef inst, const Type *type);
NodeRef sweep_parameter(Sweep *sweep, InstRef inst, const Type *type);
NodeRef sweep_access_chain(Sweep *sweep, InstRef inst, const Type *type);
NodeRef sweep_load(Sweep *sweep, InstRef inst, const Type *type);
/* For every instruction of which pointer_writes_first_arg is true. */
void sweep_store(Sweep *sweep, InstRef inst);
/* Stops following the local that the node points into, if any. */
void sweep_escape(Sweep *sweep, NodeRef pointer);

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
/* The node that `inst` makes or branches on, with its value if scalar evolution decides that. */
NodeRef sweep_refine(Sweep *sweep, NodeRef node, InstRef inst);
/* At the end of a loop whose guesses held. True if it must run again, to use what was found. */
bool sweep_decide_by_ranges(Sweep *sweep, LoopRef loop);
