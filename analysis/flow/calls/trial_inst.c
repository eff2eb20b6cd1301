/* The instructions of a trial that do not choose what runs next. */
#include "analysis/eval/graph/node.h"
#include "analysis/flow/calls/trial_state.h"
#include "analysis/ir/pointer.h"

enum { MAX_OPERANDS_ON_STACK = 8 };

static void declare(Trial *trial, InstRef inst) {
    const Ir *ir = trial_ir(trial);
    IdRef id = ir_inst(ir, inst)->result, initializer = ir_arg_id(ir, inst, 1);
    bool is_followed = trial->depth || !trial->around.function;
    is_followed = is_followed && !globals_may_change(trial->summaries->globals, id);
    uint32_t variable = is_followed ? trial_own_variable(trial, inst) : NO_VARIABLE;
    TrialValue initial = initializer ? trial_operand(trial, initializer) : (TrialValue){0};
    trial->has_failed |= trial_is_followed(initial);
    trial_define(trial, inst, (TrialValue){.address = trial_address(trial, id, variable)});
    trial_store(trial, id, initial.value);
}

static TrialValue derive(Trial *trial, InstRef inst) {
    const Ir *ir = trial_ir(trial);
    TrialValue base = trial_operand(trial, ir_arg_id(ir, inst, 0));
    if (!base.address)
        return (TrialValue){0};
    uint32_t first = 1;
    if (opcode_is(ir_inst(ir, inst)->opcode, FAMILY_POINTER_CHAIN)) {
        const Value *element = trial_operand(trial, ir_arg_id(ir, inst, first++)).value;
        if (!value_is_exact(element) || node_index(element) != 0) {
            trial->has_failed |= trial_is_followed(base);
            return (TrialValue){0};
        }
    }
    for (uint32_t i = first; i < ir_arg_count(ir, inst); i++)
        base.address =
            trial_index(trial, base.address, trial_operand(trial, ir_arg_id(ir, inst, i)).value);
    return base;
}

static const Value *load(Trial *trial, InstRef inst, uint32_t arg) {
    TrialValue pointer = trial_operand(trial, ir_arg_id(trial_ir(trial), inst, arg));
    return trial_load(trial, pointer.address);
}

static const Value *stored_by(Trial *trial, InstRef inst) {
    const Ir *ir = trial_ir(trial);
    if (ir_inst(ir, inst)->opcode == SpvOpCopyMemory)
        return load(trial, inst, 1);
    if (ir_inst(ir, inst)->opcode != SpvOpStore)
        return NULL;
    TrialValue stored = trial_operand(trial, ir_arg_id(ir, inst, 1));
    trial->has_failed |= trial_is_followed(stored);
    return stored.value;
}

/* An instruction that is not followed may write through any pointer that it names, or keep it. */
static void let_escape(Trial *trial, InstRef inst) {
    const Ir *ir = trial_ir(trial);
    const Globals *globals = trial->summaries->globals;
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
        IdRef id = ir_arg_id(ir, inst, i);
        if (!type_is(type_of(ir, id), TYPE_POINTER))
            continue;
        trial->has_failed |= trial_is_followed(trial_operand(trial, id));
        trial_store(trial, id, NULL);
    }
    const GlobalSet *unnamed = globals_reached_unnamed(globals, ir_flags(ir, inst));
    if (unnamed)
        trial_forget_globals(trial, unnamed);
}

static const Value *compute(Trial *trial, InstRef inst) {
    const Ir *ir = trial_ir(trial);
    Code code = ir_decode(ir, inst, &trial->args, &trial->literals);
    if (!fold_can_compute(code)) {
        let_escape(trial, inst);
        return NULL;
    }
    uint32_t count = trial->args.count;
    const Type *few_types[MAX_OPERANDS_ON_STACK];
    const Value *few_values[MAX_OPERANDS_ON_STACK];
    bool is_few = count <= MAX_OPERANDS_ON_STACK, knows_any = false;
    const Type **types = is_few ? few_types : ARENA_NEW(&trial->arena, const Type *, count);
    const Value **values = is_few ? few_values : ARENA_NEW(&trial->arena, const Value *, count);
    for (uint32_t i = 0; i < count; i++) {
        TrialValue datum = trial_operand(trial, trial->args.items[i]);
        trial->has_failed |= trial_is_followed(datum);
        values[i] = datum.value;
        types[i] = datum.value ? datum.value->type : type_of(ir, trial->args.items[i]);
        knows_any |= datum.value != NULL;
    }
    if (!knows_any)
        return NULL;
    Operation operation = {.code = code,
                           .mode = globals_mode(trial->summaries->globals, inst),
                           .type = type_declared(ir, ir_inst(ir, inst)->type),
                           .count = count,
                           .literal_count = trial->literals.count,
                           .types = types,
                           .values = values,
                           .literals = trial->literals.items};
    return fold(&trial->arena, &operation).value;
}

void trial_inst(Trial *trial, InstRef ref) {
    const Ir *ir = trial_ir(trial);
    const Inst *inst = ir_inst(ir, ref);
    TrialValue datum = {0};
    if (inst->opcode == SpvOpVariable) {
        declare(trial, ref);
        return;
    }
    bool is_access = inst->opcode == SpvOpLoad || pointer_writes_first_arg(inst->opcode);
    if (is_access && pointer_is_volatile_access(ir, ref))
        let_escape(trial, ref);
    else if (inst->opcode == SpvOpLoad)
        datum.value = parts_move(&trial->arena, load(trial, ref, 0),
                                 globals_mode(trial->summaries->globals, ref));
    else if (is_access)
        trial_store(trial, ir_arg_id(ir, ref, 0), stored_by(trial, ref));
    else if (pointer_derives(ir, ref) && type_is(type_declared(ir, inst->type), TYPE_POINTER))
        datum = derive(trial, ref);
    else
        datum.value = compute(trial, ref);
    if (inst->result)
        trial_define(trial, ref, datum);
}
