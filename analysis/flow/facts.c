#include "analysis/flow/calls/summaries.h"
#include "analysis/flow/state.h"

const Cfg *facts_cfg(Module *module, InstRef function) {
    Sweep *sweep = module_sweep(module, function);
    module_shape(module, sweep, NULL);
    return sweep_cfg(sweep);
}

bool facts_prepare_cfg(Module *module, InstRef function, uint32_t *budget) {
    return module_shape(module, module_sweep(module, function), budget);
}

const DomTree *facts_post_dominators(Module *module, InstRef function) {
    Sweep *sweep = module_sweep(module, function);
    const Cfg *cfg = facts_cfg(module, function);
    if (!sweep->post_dominators)
        sweep->post_dominators = dom_build_post(&sweep->cfg_arena, cfg);
    return sweep->post_dominators;
}

const Summary *facts_summary(Module *module, InstRef function) {
    return &summaries_refresh(&module->context.summaries, function)->summary;
}

OpcodeFlags facts_flags(Module *module, InstRef inst) {
    if (ir_inst(module->ir, inst)->opcode != SpvOpFunctionCall)
        return globals_flags(&module->context.globals, inst);
    const Summary *summary = summaries_of_call(&module->context.summaries, inst);
    Usage usage = (global_set_is_empty(&summary->reads) ? 0 : USAGE_READS) |
                  (global_set_is_empty(&summary->writes) ? 0 : USAGE_WRITES);
    for (uint32_t i = 0; i < summary->parameter_count; i++)
        if (type_is(type_of(module->ir, ir_arg_id(module->ir, inst, i + 1)), TYPE_POINTER))
            usage |= summary->parameters[i];
    return summary->flags | (usage & USAGE_READS ? OP_READS : 0) |
           (usage & USAGE_WRITES ? OP_WRITES : 0);
}

const Globals *facts_globals(const Module *module) {
    return &module->context.globals;
}

/* Whether it takes the sweep to know anything of it. */
static bool is_swept(const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    return inst->result && !ir_is_global(ir, ref) && inst->opcode != SpvOpLabel &&
           inst->opcode != SpvOpFunction && !(inst->flags & INST_DEBUG);
}

Module *facts_baseline(const Module *module) {
    return module->baseline;
}

static Fact with_baseline(Fact fact, Fact plain) {
    if (plain.value && !(fact.value && (fact.value->complete || !plain.value->complete)))
        fact.value = plain.value;
    if (!fact.value && !fact.undefined)
        fact.undefined = plain.undefined;
    if (!fact.redundant_with)
        fact.redundant_with = plain.redundant_with;
    return plain.is_stopped ? plain : fact;
}

Fact facts_of(Module *module, InstRef ref) {
    const Ir *ir = module->ir;
    const Inst *inst = ir_inst(ir, ref);
    if (ir_is_global(ir, ref)) {
        Folded folded = globals_get(&module->context.globals, inst->result)->folded;
        return (Fact){.value = folded.value, .undefined = folded.undefined};
    }
    if (!is_swept(ir, ref))
        return (Fact){0};

    const Sweep *sweep = module_sweep_to(module, ref);
    if (!sweep)
        return (Fact){.is_stopped = true};
    const Record *record = &sweep->records.items[sweep_record_of(sweep, ref)];
    const Node *node = node_at(&sweep->graph, record->node);
    Fact fact = {.value = node->value,
                 .node = record->node,
                 .number = node_at(&sweep->graph, node->number)->is_arbitrary ? 0 : node->number,
                 .is_in_loop = sweep->cfg->blocks[record->block].loop,
                 .reads_unset = record->reads_unset};
    if (record->is_written)
        fact.undefined = node_detail(&sweep->graph, record->node)->undefined;
    if (record->is_redundant)
        fact.redundant_with = sweep->records.items[record->link].inst;
    return module->baseline ? with_baseline(fact, facts_of(module->baseline, ref)) : fact;
}

const Value *facts_argument(Module *module, InstRef call, uint32_t index) {
    const Ir *ir = module->ir;
    const Sweep *sweep = ir_inst(ir, call)->function ? module_sweep_to(module, call) : NULL;
    const CallRecord *record = sweep ? sweep_call_record(sweep, call) : NULL;
    if (!record || index + 1 >= ir_arg_count(ir, call))
        return NULL;
    return node_at(&sweep->graph, sweep->passed.items[record->first_passed + index])->value;
}

/* Whether a pin makes a branch above the block go the way that it never goes without the pin. */
static bool is_rerouted(Module *module, const Sweep *sweep, BlockRef block) {
    enum { MAX_DOMINATORS_TRIED = 64 };
    const Sweep *plain = module_sweep(module->baseline, sweep->function);
    for (unsigned tried = 0; block > 1 && tried < MAX_DOMINATORS_TRIED; tried++) {
        block = dom_parent(sweep->cfg->dominators, block);
        BlockRef taken = sweep->blocks[block].taken, plainly = plain->blocks[block].taken;
        if (taken && plainly && taken != plainly)
            return true;
    }
    return block > 1;
}

Liveness facts_liveness(Module *module, InstRef function, BlockRef block) {
    const Cfg *cfg = facts_cfg(module, function);
    if (cfg->incomplete || !cfg_is_reachable(cfg, block))
        return (Liveness){.executable = cfg->incomplete};
    const Sweep *sweep = module_sweep_to(module, cfg->blocks[block].label);
    Deadness deadness = sweep ? sweep->blocks[block].deadness : (Deadness){0};
    if (sweep && !deadness.is_dead && module->baseline) {
        Liveness plain = facts_liveness(module->baseline, function, block);
        if (!plain.executable && !is_rerouted(module, sweep, block))
            return plain;
    }
    return (Liveness){!deadness.is_dead, deadness.assumes};
}

const Graph *facts_graph(Module *module, InstRef function) {
    return &module_settled_sweep(module, function)->graph;
}

IdRef facts_holder(Module *module, InstRef inst, NodeRef node) {
    const Sweep *sweep = module_sweep_to(module, inst);
    if (!sweep)
        return 0;
    NodeRef number = node_at(&sweep->graph, node)->number;
    if (node_at(&sweep->graph, number)->code == NODE_GLOBAL)
        return node_literals(&sweep->graph, number)[0];
    return ir_inst(module->ir, sweep_holder(sweep, sweep_record_of(sweep, inst), number))->result;
}

ScevSource facts_view(Module *module, InstRef function) {
    const Sweep *sweep = module_settled_sweep(module, function);
    return sweep_view(sweep, sweep->block - 1);
}

bool facts_extend_view(Module *module, ScevSource *view, BlockRef block) {
    if (block <= view->finished || !module_sweep_through(module, view->cfg->function, block))
        return false;
    *view = facts_view(module, view->cfg->function);
    return true;
}

bool facts_prepare(Module *module, InstRef function, uint32_t *budget) {
    return module_link(module, function, budget) &&
           (!module->baseline || module_link(module->baseline, function, budget));
}

bool facts_advance(Module *module, InstRef function, uint32_t budget) {
    for (; module; module = module->baseline)
        if (!module_link(module, function, &budget) ||
            !module_advance(module, module_sweep(module, function), 0, UINT32_MAX, &budget))
            return false;
    return true;
}

uint64_t facts_revision(Module *module, InstRef function) {
    uint64_t baseline = module->baseline ? facts_revision(module->baseline, function) : 0;
    if (pace_has_stopped(module->ir->pace) || !module_link(module, function, NULL))
        return ++module->revisions;
    Sweep *sweep = module_sweep(module, function);
    if (baseline != sweep->links.baseline_revision)
        sweep->revision = ++module->revisions;
    sweep->links.baseline_revision = baseline;
    return sweep->revision;
}

BlockRef facts_first_changed(Module *module, InstRef function, uint64_t revision) {
    const Sweep *sweep = module_settled_sweep(module, function);
    return sweep->finished_revision == revision && !module->baseline ? sweep->first_changed : 0;
}

void facts_release(Module *module, InstRef function) {
    for (; module && !module->ir->pace->paused; module = module->baseline)
        sweep_reset(module_sweep(module, function));
}
