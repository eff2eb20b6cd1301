/* The life of a module, and which facts each edit takes away. */
#include "analysis/eval/rules/rules.h"
#include "analysis/flow/state.h"

#include <assert.h>

Module *module_open_with_rules(Text *text, Pacer *pacer, const RuleBook *rules) {
    Module *module = memory_zeroed(1, sizeof *module);
    module->ir = ir_open(text, pacer);
    module->context.ir = module->context.globals.ir = module->ir;
    module->context.rules = rules;
    globals_rebuild(&module->context.globals);
    return module;
}

Module *module_open(Text *text, Pacer *pacer) {
    RuleBook *rules = rules_new();
    Module *module = module_open_with_rules(text, pacer, rules);
    module->own_rules = rules;
    return module;
}

static void free_sweep(Sweep **sweep) {
    if (*sweep)
        sweep_reset(*sweep);
    free(*sweep);
    *sweep = NULL;
}

void module_close(Module *module) {
    ARRAY_EACH (sweep, module->sweeps)
        free_sweep(sweep);
    array_free(&module->sweeps);
    array_free(&module->spare_sweeps);
    map_free(&module->sweep_index);
    arena_free(&module->pins);
    globals_free(&module->context.globals);
    rules_free(module->own_rules);
    array_free(&module->context.record_of);
    array_free(&module->context.args);
    array_free(&module->context.literals);
    ir_free(module->ir);
    free(module);
}

const Ir *module_ir(const Module *module) {
    return module->ir;
}

static Sweep *find_sweep(const Module *module, InstRef function) {
    uint32_t slot = map_get(&module->sweep_index, function);
    return slot ? module->sweeps.items[slot - 1] : NULL;
}

Sweep *module_sweep(Module *module, InstRef function) {
    assert(!module->is_editing);
    if (module->latest && module->latest->function == function)
        return module->latest;
    Sweep *sweep = module->latest = find_sweep(module, function);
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

Sweep *module_settled_sweep(Module *module, InstRef function) {
    Sweep *sweep = module_sweep(module, function);
    sweep_settle(sweep);
    return sweep;
}

/* Takes steps until the sweep has the instruction, is past the block, or has ended. */
static const Sweep *advance(Module *module, InstRef function, InstRef inst, BlockRef block) {
    Sweep *sweep = module_settled_sweep(module, function);
    while (!sweep_record_of(sweep, inst) && sweep->block <= block) {
        uint32_t before = sweep->records.count;
        if (!sweep_step(sweep))
            break;
        if (!pace_advance(module->ir->pace, sweep->records.count - before)) {
            sweep->revision = ++module->revisions;
            return NULL;
        }
    }
    return sweep;
}

const Sweep *module_sweep_to(Module *module, InstRef inst) {
    if (module->latest && !module->latest->is_touched && sweep_record_of(module->latest, inst))
        return module->latest;
    return advance(module, ir_inst(module->ir, inst)->function, inst, UINT32_MAX);
}

const Sweep *module_sweep_through(Module *module, InstRef function, BlockRef block) {
    return advance(module, function, 0, block);
}

static void forget_function(Module *module, InstRef function) {
    uint32_t slot = map_get(&module->sweep_index, function);
    if (!slot)
        return;
    module->latest = NULL;
    free_sweep(&module->sweeps.items[slot - 1]);
    array_push(&module->spare_sweeps, slot);
    map_put(&module->sweep_index, function, 0);
}

static void forget_everything(Module *module) {
    ARRAY_EACH (sweep, module->sweeps)
        if (*sweep)
            forget_function(module, (*sweep)->function);
    globals_rebuild(&module->context.globals);
}

static void touch(Module *module, InstRef function, InstRef inst) {
    pace_tick(module->ir->pace);
    Sweep *sweep = find_sweep(module, function);
    if (!sweep)
        return;
    sweep->revision = ++module->revisions;
    sweep_touch(sweep, inst);
}

static void reshape(Module *module, InstRef function) {
    Sweep *sweep = find_sweep(module, function);
    if (sweep)
        sweep->is_reshaped = true;
}

static bool shapes_cfg(const Inst *inst) {
    return inst->opcode == SpvOpLabel || grammar_is_merge(inst->opcode) ||
           opcode_has(inst->opcode, OP_TERMINATOR) || ir_may_hide_instructions(inst);
}

/* `place` is the instruction itself, or the one before it if it is new. */
static void note_change(Module *module, InstRef changed, InstRef place) {
    const Inst *inst = ir_inst(module->ir, changed);
    if (inst->opcode == SpvOpFunction || inst->opcode == SpvOpFunctionEnd)
        forget_function(module, inst->function);
    if (shapes_cfg(inst))
        reshape(module, inst->function);
    touch(module, inst->function, place);
}

static bool names_block(const Ir *ir, const Operand *use) {
    unsigned opcode = ir_inst(ir, use->inst)->opcode;
    if (opcode == SpvOpBranchConditional || opcode == SpvOpSwitch)
        return ir_arg_index(ir, use) > 0;
    return opcode == SpvOpBranch || grammar_is_merge(opcode);
}

static void note_new_meaning(Module *module, IdRef id) {
    const Ir *ir = module->ir;
    IR_EACH_DEFINITION (definition, ir, id) {
        const Inst *inst = ir_inst(ir, definition->inst);
        if (inst->opcode == SpvOpLabel)
            reshape(module, inst->function);
        touch(module, inst->function, definition->inst);
    }
    IR_EACH_USE (use, ir, id) {
        InstRef function = ir_inst(ir, use->inst)->function;
        if (names_block(ir, use))
            reshape(module, function);
        touch(module, function, use->inst);
    }
}

static bool may_reach_far(const Ir *ir, InstRef inst) {
    return ir_is_global(ir, inst) || !ir_inst(ir, inst)->result ||
           ir_may_hide_ids(ir_inst(ir, inst));
}

static bool changes_globals(const Ir *ir, const IrChanges *changes) {
    bool found = changes->regrouped.count;
    ARRAY_EACH (inst, changes->removed)
        found |= may_reach_far(ir, *inst);
    ARRAY_EACH (inst, changes->added)
        found |= may_reach_far(ir, *inst);
    ARRAY_EACH (id, changes->affected)
        found |= ir_is_global(ir, ir_definition(ir, *id));
    return found;
}

const IrChanges *module_edit(Module *module, Span span, Str replacement) {
    const Ir *ir = module->ir;
    module->is_editing = true;
    const IrChanges *changes = ir_edit(module->ir, span, replacement);
    U32Array variables = {0};
    globals_update(&module->context.globals, changes, &variables);

    ARRAY_EACH (function, changes->left_functions)
        forget_function(module, *function);
    ARRAY_EACH (inst, changes->regrouped)
        forget_function(module, ir_inst(ir, *inst)->function);
    ARRAY_EACH (inst, changes->removed)
        note_change(module, *inst, *inst);
    ARRAY_EACH (inst, changes->added)
        note_change(module, *inst, ir_previous(ir, *inst));
    ARRAY_EACH (inst, changes->reblocked)
        touch(module, ir_inst(ir, *inst)->function, ir_previous(ir, *inst));
    ARRAY_EACH (id, changes->affected)
        note_new_meaning(module, *id);
    ARRAY_EACH (id, variables)
        note_new_meaning(module, *id);
    array_free(&variables);
    if (changes_globals(ir, changes) && globals_are_stale(&module->context.globals))
        forget_everything(module);
    module->is_editing = false;
    return changes;
}

AssumeStatus module_assume(Module *module, Str id, Str value) {
    IdRef ref = ir_find_id(module->ir, id);
    if (!ir_definition(module->ir, ref))
        return ASSUME_UNKNOWN_ID;
    if (ir_inst(module->ir, ir_definition(module->ir, ref))->opcode == SpvOpFunction ||
        !value_parse(&module->pins, type_of(module->ir, ref), value, ASSUMES_PINNED))
        return ASSUME_BAD_VALUE;
    array_push(&module->context.globals.pins,
               (Pin){str_copy(&module->pins, id), str_copy(&module->pins, value)});
    forget_everything(module);
    return ASSUME_OK;
}
