/* What a Module is made of, and its table of sweeps. Private to flow/. */
#pragma once
#include "analysis/flow/facts.h"
#include "analysis/flow/sweep/sweep.h"

struct Module {
    Ir *ir;
    SweepContext context;
    RuleBook *own_rules;   /* null if the context borrows another's */
    ARRAY(Sweep *) sweeps; /* of the functions that were asked about; some slots are null */
    U32Array spare_sweeps;
    Map sweep_index; /* from an OpFunction to its slot plus one */
    Sweep *latest;   /* the last one asked for, since most questions are about the same */
    struct Uniformity *uniformity; /* may be null, or of an earlier edit */
    bool has_missed_uniformity;
    Module *baseline; /* see facts_baseline; it borrows the IR, the rules and the pins */
    uint64_t revisions;
    uint64_t edits; /* from 1 */
    bool is_editing;
};

/* state.c */

/* Null if nothing has asked about the function. */
Sweep *module_find_sweep(const Module *module, InstRef function);
/* Made on first use, and not yet settled. */
Sweep *module_sweep(Module *module, InstRef function);
void module_drop_sweep(Module *module, InstRef function);
/* Notes that the instruction, or what follows it, may now give other facts. */
void module_touch(Module *module, Sweep *sweep, InstRef inst);

/* Whether the sweep has heard of all edits to its callers and callees. */
static inline bool module_is_linked(const Module *module, const Sweep *sweep) {
    return sweep->links.checked_at == module->edits;
}

/* Pays for work from the budget or, without one, by the pace. False once the budget is spent, or
 * the work is given up. */
bool module_spend(Module *module, uint64_t work, uint32_t *budget);
/* Builds its CFG, if that is not current. False if module_spend says so first. */
bool module_shape(Module *module, Sweep *sweep, uint32_t *budget);
/* For a linked sweep. Takes steps until it has the instruction, is past the block, or has ended.
 * False if module_spend says so first. */
bool module_advance(Module *module, Sweep *sweep, InstRef inst, BlockRef block, uint32_t *budget);

/* links.c */

/* Tells the sweep what has changed in its callees, and what its callers now pass. That may sweep
 * them. False as for module_advance. */
bool module_link(Module *module, InstRef function, uint32_t *budget);
/* Linked, and rewound past what edits have touched. If the work is given up it is not linked, and
 * holds only what is true whatever its callers pass. */
Sweep *module_settled_sweep(Module *module, InstRef function);
/* Settled, and advanced until it has the instruction or has ended. Null if the work was given up
 * first, so that nothing can be built on a sweep that fell short. */
const Sweep *module_sweep_to(Module *module, InstRef inst);
/* Settled, and advanced past the end of the block; null likewise. */
const Sweep *module_sweep_through(Module *module, InstRef function, BlockRef block);
