#include "analysis/flow/scev/scev_source.h"

#include "analysis/flow/state.h"

ScevSource scev_source_of(Module *module, InstRef function) {
    const Sweep *sweep = module_sweep_through(module, function, 0);
    return (ScevSource){module->ir, sweep->cfg, &sweep->graph, sweep, module, 0};
}

bool scev_source_finish(const ScevSource *source, LoopRef loop) {
    BlockRef last = source->cfg->loops[loop].last;
    if (!source->module)
        return last <= source->finished;
    return module_sweep_through(source->module, source->cfg->function, last)->block > last;
}

NodeRef scev_source_condition(const ScevSource *source, BlockRef block) {
    bool is_swept = !source->module || block < source->sweep->block;
    return is_swept ? source->sweep->blocks[block].choice : 0;
}

bool scev_source_is_pinned(const ScevSource *source, Arena *scratch, InstRef global) {
    return globals_pin(&source->sweep->context->globals, scratch, global);
}

Liveness scev_source_liveness(const ScevSource *source, BlockRef block) {
    Deadness deadness = source->sweep->blocks[block].deadness;
    return (Liveness){!deadness.is_dead, deadness.assumes};
}
