/* The life of a module, and which facts each edit takes away. */
#include "analysis/eval/rules/rules.h"
#include "analysis/flow/calls/summaries.h"
#include "analysis/flow/state.h"
#include "analysis/flow/uniformity/uniformity.h"
#include "analysis/ir/pointer.h"

/* The functions share a number of steps for trials, so that no module takes long. It is shared out
 * by powers of two, since a change forgets all facts. */
static uint32_t spare_steps(const Ir *ir) {
    enum { STEPS_OF_MODULE = 1 << 21, MAX_SPARE_STEPS = 1 << 17 };
    uint32_t steps = MAX_SPARE_STEPS;
    while ((uint64_t)steps * ir_functions(ir).count > STEPS_OF_MODULE)
        steps /= 2;
    return steps;
}

static void drop_sweeps(Module *module) {
    ARRAY_EACH (sweep, module->sweeps)
        if (*sweep)
            module_drop_sweep(module, (*sweep)->function);
}

static void forget_everything(Module *module) {
    drop_sweeps(module);
    globals_rebuild(&module->context.globals);
    summaries_reset(&module->context.summaries);
    module->context.spare_steps = spare_steps(module->ir);
}

/* Its pins are still to be set. */
static Module *analyses_of(Ir *ir, const RuleBook *rules) {
    Module *module = memory_zeroed(1, sizeof *module);
    SweepContext *context = &module->context;
    context->ir = context->globals.ir = context->globals.pins.ir = module->ir = ir;
    context->summaries.globals = &context->globals;
    context->rules = rules;
    module->edits = 1;
    return module;
}

static void free_analyses(Module *module) {
    drop_sweeps(module);
    uniformity_free(module->uniformity);
    array_free(&module->sweeps);
    array_free(&module->spare_sweeps);
    map_free(&module->sweep_index);
    summaries_free(&module->context.summaries);
    globals_free(&module->context.globals);
    array_free(&module->context.record_of);
    array_free(&module->context.args);
    array_free(&module->context.literals);
    free(module);
}

static void lend_pins(Module *module) {
    Pins *borrowed = &module->baseline->context.globals.pins;
    *borrowed = module->context.globals.pins;
    borrowed->only_contradict = true;
}

/* Makes the baseline anew if there are pins, and drops it if there are none. */
static void reset_baseline(Module *module) {
    if (module->baseline)
        free_analyses(module->baseline);
    module->baseline = NULL;
    if (!module->context.globals.pins.has_any)
        return;
    module->baseline = analyses_of(module->ir, module->context.rules);
    /* Its revisions are compared with those of the last baseline. */
    module->baseline->revisions = module->edits << 32;
    lend_pins(module);
    forget_everything(module->baseline);
}

Module *module_open_with_rules(Text *text, Pacer *pacer, const RuleBook *rules) {
    Module *module = analyses_of(ir_open(text, pacer), rules);
    pins_edit(&module->context.globals.pins, (Span){0}, text_length(text));
    forget_everything(module);
    reset_baseline(module);
    return module;
}

Module *module_open(Text *text, Pacer *pacer) {
    RuleBook *rules = rules_new();
    Module *module = module_open_with_rules(text, pacer, rules);
    module->own_rules = rules;
    return module;
}

void module_close(Module *module) {
    Ir *ir = module->ir;
    RuleBook *rules = module->own_rules;
    if (module->baseline)
        free_analyses(module->baseline);
    pins_free(&module->context.globals.pins);
    free_analyses(module);
    rules_free(rules);
    ir_free(ir);
}

const Ir *module_ir(const Module *module) {
    return module->ir;
}

/* Whether the call's facts have changed is found out when its function is next asked about. */
static void suspect(Module *module, InstRef call, uint64_t clock) {
    Sweep *sweep = module_find_sweep(module, ir_inst(module->ir, call)->function);
    if (!sweep || map_get(&sweep->links.is_suspect, call))
        return;
    if (!sweep->links.suspects.count)
        sweep->links.suspected_at = clock;
    array_push(&sweep->links.suspects, call);
    map_put(&sweep->links.is_suspect, call, true);
}

static void outdate_summary(Module *module, InstRef function, CalleeState state) {
    uint64_t clock = module->context.summaries.clock;
    U32Array outdated = {0};
    summaries_touch(&module->context.summaries, function, state, &outdated);
    ARRAY_EACH (callee, outdated)
        IR_EACH_USE (use, module->ir, ir_inst(module->ir, *callee)->result)
            suspect(module, use->inst, clock);
    array_free(&outdated);
}

static void forget_function(Module *module, InstRef function) {
    outdate_summary(module, function, CALLEE_EDITED);
    module_drop_sweep(module, function);
}

static void touch(Module *module, InstRef function, InstRef inst, CalleeState state) {
    pace_tick(module->ir->pace);
    outdate_summary(module, function, state);
    Sweep *sweep = module_find_sweep(module, function);
    if (sweep)
        module_touch(module, sweep, inst);
}

/* The instruction has come, gone or moved. If it names a function, that has other callers now. */
static void note_calls(Module *module, InstRef inst) {
    const Ir *ir = module->ir;
    unsigned opcode = ir_inst(ir, inst)->opcode;
    if (opcode == SpvOpFunction || opcode == SpvOpFunctionCall)
        summaries_relink(&module->context.summaries);
    for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count; i++) {
        const Operand *operand = &ir_operands(ir, inst)[i];
        InstRef named = operand->form == FORM_ID ? calls_function_named(ir, operand->value) : 0;
        Sweep *sweep = named ? module_find_sweep(module, named) : NULL;
        if (sweep)
            sweep->links.gathered_at = 0;
    }
}

static void reshape(Module *module, InstRef function) {
    Sweep *sweep = module_find_sweep(module, function);
    if (sweep)
        sweep->is_reshaped = true;
}

static bool shapes_cfg(const Inst *inst) {
    return inst->opcode == SpvOpLabel || opcode_is(inst->opcode, FAMILY_MERGE) ||
           opcode_has(inst->opcode, OP_TERMINATOR) || ir_may_hide_instructions(inst);
}

/* `place` is the instruction itself, or the one before it if it is new. */
static void note_change(Module *module, InstRef changed, InstRef place, CalleeState state) {
    const Inst *inst = ir_inst(module->ir, changed);
    if (inst->opcode == SpvOpFunction || inst->opcode == SpvOpFunctionEnd)
        forget_function(module, inst->function);
    if (shapes_cfg(inst))
        reshape(module, inst->function);
    note_calls(module, changed);
    touch(module, inst->function, place, state);
}

static bool names_block(const Ir *ir, const Operand *use) {
    unsigned opcode = ir_inst(ir, use->inst)->opcode;
    if (opcode == SpvOpBranchConditional || opcode == SpvOpSwitch)
        return ir_arg_index(ir, use) > 0;
    return opcode == SpvOpBranch || opcode_is(opcode, FAMILY_MERGE);
}

static void note_new_meaning(Module *module, IdRef id, CalleeState state) {
    const Ir *ir = module->ir;
    IR_EACH_DEFINITION (definition, ir, id) {
        const Inst *inst = ir_inst(ir, definition->inst);
        if (inst->opcode == SpvOpLabel)
            reshape(module, inst->function);
        touch(module, inst->function, definition->inst, state);
    }
    IR_EACH_USE (use, ir, id) {
        InstRef function = ir_inst(ir, use->inst)->function;
        if (names_block(ir, use))
            reshape(module, function);
        if (ir_inst(ir, use->inst)->opcode == SpvOpFunctionCall && !ir_arg_index(ir, use))
            note_calls(module, use->inst);
        touch(module, function, use->inst, state);
    }
    IR_EACH_ANNOTATION (target, ir, id) {
        InstRef strayed_into = ir_inst(ir, target->inst)->function;
        if (strayed_into)
            touch(module, strayed_into, target->inst, state);
    }
}

/* The constant whose number is all that the edit has changed, or 0. */
static IdRef renumbered_constant(const Ir *ir, Redefinition edit) {
    const Inst *old = ir_inst(ir, edit.old), *now = ir_inst(ir, edit.now);
    return old->opcode == SpvOpConstant && now->opcode == SpvOpConstant ? now->result : 0;
}

/* A summary depends on a constant's number only where that is an index or a scope. */
static void note_new_number(Module *module, IdRef constant) {
    const Ir *ir = module->ir;
    IR_EACH_USE (use, ir, constant) {
        bool is_read =
            pointer_derives(ir, use->inst) || ir_info(ir, use->inst)->flags & OP_CONVERGENT;
        touch(module, ir_inst(ir, use->inst)->function, use->inst,
              is_read ? CALLEE_EDITED : CALLEE_OUTDATED);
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

static void follow_edit(Module *module, const IrChanges *changes, bool has_new_pins) {
    const Ir *ir = module->ir;
    module->edits++;
    U32Array variables = {0};
    globals_update(&module->context.globals, changes, &variables);

    Redefinition edit = ir_redefinition(ir, changes);
    bool keeps_summary = summaries_outlast(&module->context.summaries, edit.old, edit.now);
    CalleeState state = keeps_summary ? CALLEE_OUTDATED : CALLEE_EDITED;

    ARRAY_EACH (function, changes->left_functions)
        forget_function(module, *function);
    ARRAY_EACH (inst, changes->regrouped) {
        forget_function(module, ir_inst(ir, *inst)->function);
        note_calls(module, *inst);
    }
    ARRAY_EACH (inst, changes->removed)
        note_change(module, *inst, *inst, state);
    ARRAY_EACH (inst, changes->added)
        note_change(module, *inst, ir_previous(ir, *inst), state);
    ARRAY_EACH (inst, changes->reblocked)
        touch(module, ir_inst(ir, *inst)->function, ir_previous(ir, *inst), CALLEE_EDITED);
    IdRef renumbered = renumbered_constant(ir, edit);
    ARRAY_EACH (id, changes->affected) {
        if (*id == renumbered)
            note_new_number(module, *id);
        else
            note_new_meaning(module, *id,
                             *id == ir_inst(ir, edit.now)->result ? state : CALLEE_EDITED);
    }
    ARRAY_EACH (id, variables)
        note_new_meaning(module, *id, CALLEE_EDITED);
    array_free(&variables);
    if (has_new_pins || spare_steps(ir) != module->context.spare_steps ||
        module->context.globals.is_outdated ||
        (changes_globals(ir, changes) && globals_are_stale(&module->context.globals)))
        forget_everything(module);
}

const IrChanges *module_edit(Module *module, Span span, Str replacement) {
    Pins *pins = &module->context.globals.pins;
    module->is_editing = true;
    const IrChanges *changes = ir_edit(module->ir, span, replacement);
    bool has_new_pins = pins_edit(pins, span, (uint32_t)replacement.length);
    follow_edit(module, changes, has_new_pins);
    if (module->baseline && pins->has_any) {
        lend_pins(module);
        follow_edit(module->baseline, changes, has_new_pins);
    } else {
        reset_baseline(module);
    }
    module->is_editing = false;
    return changes;
}

Str module_assume(Arena *arena, Module *module, Str text) {
    Str problem = pins_give(arena, &module->context.globals.pins, text);
    if (!problem.length) {
        module->edits++;
        forget_everything(module);
        reset_baseline(module);
    }
    return problem;
}

PinProblems module_pin_problems(Arena *arena, const Module *module) {
    return pins_problems(arena, &module->context.globals.pins);
}
