/* What a Module is made of. Private to flow/. */
#pragma once
#include "analysis/flow/sweep/sweep.h"

struct Module {
    Ir *ir;
    SweepContext context;
    ARRAY(Sweep *) sweeps; /* of the functions that were asked about; some slots are null */
    U32Array spare_sweeps;
    Map sweep_index; /* from an OpFunction to its slot plus one */
    Sweep *latest;   /* the last one asked for, since most questions are about the same */
    uint64_t revisions;
    Arena pins;
};

/* Made on first use, and not yet settled. */
Sweep *module_sweep(Module *module, InstRef function);
/* Settled, and advanced until it has the instruction or has ended, or the pace stops it. */
Sweep *module_sweep_to(Module *module, InstRef inst);
/* Settled, and advanced past the end of the block, likewise. */
Sweep *module_sweep_through(Module *module, InstRef function, BlockRef block);
