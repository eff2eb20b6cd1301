/* What the sweep knows. A query advances it only as far as the answer needs.
 * A function is named by its OpFunction. Pointers last until the next edit.
 *
 * A query that must sweep may pause, and may be given up (base/pace.h). It then answers that
 * nothing is known, which is never wrong. Keep facts only under a facts_revision, which no such
 * answer has. */
#pragma once
#include "analysis/cfg/dom.h"
#include "analysis/eval/graph/node.h"
#include "analysis/flow/calls/summary.h"
#include "analysis/flow/module.h"
#include "analysis/flow/scev/scev_source.h"

/* These never run the sweep. Building a CFG may pause, but is always finished. */
const Cfg *facts_cfg(Module *module, InstRef function);
const DomTree *facts_post_dominators(Module *module, InstRef function);
/* For work that must not pause: builds the CFG as far as the budget goes, and takes that off it.
 * True once facts_cfg has nothing left to do. */
bool facts_prepare_cfg(Module *module, InstRef function, uint32_t *budget);

/* Nor do these. */

/* What a call of the function may do. */
const Summary *facts_summary(Module *module, InstRef function);
/* As ir_flags, but a call has only what its callee may do, through its arguments and the globals
 * too. OP_UNKNOWN then says that the callee, or something in it, is out of sight. */
OpcodeFlags facts_flags(Module *module, InstRef inst);
/* The constants and the global variables. `followed` names the members of a GlobalSet. */
const Globals *facts_globals(const Module *module);

/* A pinned result is a new value, of which nothing else is known. So that a pin takes no knowledge
 * away, the module is analysed a second time, with only the pins that contradict a known value.
 * This gives that analysis, or null if there are no pins. Queries fall back on it for answers that
 * name no node. */
Module *facts_baseline(const Module *module);

typedef struct Fact {
    const Value *value;
    const Undefined *undefined;
    NodeRef node;   /* in its function's graph, as written; 0 for a global or without a value */
    NodeRef number; /* the value number, within its function; 0 if each use may differ */
    /* Dominates it, has its number, and can legally replace it. */
    InstRef redundant_with;
    bool is_stopped; /* the work was given up, and all else is zero */
    bool is_in_loop;
    bool reads_unset; /* it loads a local that no store can have reached */
} Fact;

/* For any instruction, global or not. */
Fact facts_of(Module *module, InstRef ref);

/* What a call passes: an argument's value, or what it points to if the callee reads that. */
const Value *facts_argument(Module *module, InstRef call, uint32_t index);

typedef struct SimplifiedOperand {
    IdRef id;              /* one that is available at the instruction, */
    const Value *constant; /* or else a constant, which may have no id yet, */
    Str word;              /* or else a number or a name, as the assembler takes it */
} SimplifiedOperand;

typedef struct Simplified {
    uint32_t opcode;                   /* a SpvOp; 0 if nothing simpler is known */
    const SimplifiedOperand *operands; /* those after the result type */
    uint32_t count;
    Assumes assumes;
} Simplified;

/* One cheaper instruction with the same result. None where the whole value is known. */
Simplified facts_simplified(Arena *arena, Module *module, InstRef inst);

typedef struct Liveness {
    bool executable;
    Assumes assumes; /* what it rests on that the block is not */
} Liveness;

/* Where the CFG is incomplete, every block may run. */
Liveness facts_liveness(Module *module, InstRef function, BlockRef block);

/* The function's graph, as far as the sweep has come. Its nodes move when the sweep goes on. */
const Graph *facts_graph(Module *module, InstRef function);
/* An id that holds the node's value and is available at `inst`, or 0. */
IdRef facts_holder(Module *module, InstRef inst, NodeRef node);
/* The part of the function that has been swept, for scalar evolution. */
ScevSource facts_view(Module *module, InstRef function);
/* Sweeps on until the view takes in the block. False if it did already, or the work was given up.
 */
bool facts_extend_view(Module *module, ScevSource *view, BlockRef block);
/* Does what any query of the function must do first, which may sweep its callers, and takes that
 * work off the budget. True once it is all done. */
bool facts_prepare(Module *module, InstRef function, uint32_t *budget);
/* Sweeps about `budget` more instructions of the function. True once it is all done. */
bool facts_advance(Module *module, InstRef function, uint32_t budget);
/* Never repeats, and changes whenever the function does, or what it takes from globals, callers
 * and callees. It also changes when a query is given up, and at every call while the pace has
 * stopped. */
uint64_t facts_revision(Module *module, InstRef function);
/* The first block whose text or facts may have changed since `revision`. It is 0 if the CFG has
 * changed, or if that is not known. */
BlockRef facts_first_changed(Module *module, InstRef function, uint64_t revision);
/* Gives back the memory of a function's facts, but not its CFG; a later query finds them again.
 * Like an edit, it ends the life of pointers into them, so it does nothing while other work waits
 * in a pause. */
void facts_release(Module *module, InstRef function);
