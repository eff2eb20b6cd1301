#include "analysis/flow/state.h"

#include <assert.h>

Sweep *module_find_sweep(const Module *module, InstRef function) {
    uint32_t slot = map_get(&module->sweep_index, function);
    return slot ? module->sweeps.items[slot - 1] : NULL;
}

Sweep *module_sweep(Module *module, InstRef function) {
    assert(!module->is_editing);
    if (module->latest && module->latest->function == function)
        return module->latest;
    Sweep *sweep = module->latest = module_find_sweep(module, function);
    if (sweep)
        return sweep;
    sweep = memory_zeroed(1, sizeof *sweep);
    *sweep = (Sweep){.context = &module->context,
                     .ir = module->ir,
                     .function = function,
                     .revision = ++module->revisions};
    U32Array *spare = &module->spare_sweeps;
    uint32_t slot = spare->count ? spare->items[--spare->count] : module->sweeps.count + 1;
    array_extend_to(&module->sweeps, slot);
    module->sweeps.items[slot - 1] = sweep;
    map_put(&module->sweep_index, function, slot);
    return sweep;
}

void module_drop_sweep(Module *module, InstRef function) {
    uint32_t slot = map_get(&module->sweep_index, function);
    if (!slot)
        return;
    module->latest = NULL;
    sweep_free(module->sweeps.items[slot - 1]);
    free(module->sweeps.items[slot - 1]);
    module->sweeps.items[slot - 1] = NULL;
    array_push(&module->spare_sweeps, slot);
    map_put(&module->sweep_index, function, 0);
}

void module_touch(Module *module, Sweep *sweep, InstRef inst) {
    sweep_touch(sweep, inst);
    sweep->revision = ++module->revisions;
}

bool module_spend(Module *module, uint64_t work, uint32_t *budget) {
    if (!budget)
        return pace_advance(module->ir->pace, work < UINT16_MAX ? (unsigned)work : UINT16_MAX);
    *budget -= work < *budget ? (uint32_t)work : *budget;
    return *budget;
}

bool module_shape(Module *module, Sweep *sweep, uint32_t *budget) {
    for (uint32_t work; !sweep_shape(sweep, &work);)
        if (!module_spend(module, work, budget))
            return false;
    return true;
}

bool module_advance(Module *module, Sweep *sweep, InstRef inst, BlockRef block, uint32_t *budget) {
    assert(module_is_linked(module, sweep));
    if (!module_shape(module, sweep, budget) && budget)
        return false;
    sweep_settle(sweep);
    while (!sweep_record_of(sweep, inst) && sweep->block <= block) {
        uint64_t before = sweep->records.count + module->context.summaries.work;
        if (!sweep_step(sweep))
            break;
        uint64_t work = sweep->records.count + module->context.summaries.work - before;
        if (module_spend(module, work, budget))
            continue;
        if (!budget)
            sweep->revision = ++module->revisions;
        return false;
    }
    return true;
}
