#include "analysis/flow/scev_source.h"

ScevSource scev_source_of(Module *module, InstRef function) {
    return (ScevSource){module_ir(module), facts_cfg(module, function),
                        facts_graph(module, function), module};
}

bool scev_source_finish(const ScevSource *source, LoopRef loop) {
    facts_of(source->module, source->cfg->blocks[source->cfg->loops[loop].last].terminator);
    return true;
}

NodeRef scev_source_condition(const ScevSource *source, BlockRef block) {
    IdRef condition = ir_arg_id(source->ir, source->cfg->blocks[block].terminator, 0);
    InstRef definition = ir_sound_definition(source->ir, condition);
    return ir_inst(source->ir, definition)->function == source->cfg->function
               ? facts_of(source->module, definition).number
               : 0;
}

Liveness scev_source_liveness(const ScevSource *source, BlockRef block) {
    return facts_liveness(source->module, source->cfg->function, block);
}
