/* What a Module is made of. Private to flow/. */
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
    uint64_t revisions;
    bool is_editing;
    Arena pins;
};

/* Made on first use, and not yet settled. */
Sweep *module_sweep(Module *module, InstRef function);
/* Rewound past what edits have touched. */
Sweep *module_settled_sweep(Module *module, InstRef function);
/* Settled, and advanced until it has the instruction or has ended. Null if the work was given up
 * first, so that nothing can be built on a sweep that fell short. */
const Sweep *module_sweep_to(Module *module, InstRef inst);
/* Settled, and advanced past the end of the block; null likewise. */
const Sweep *module_sweep_through(Module *module, InstRef function, BlockRef block);
