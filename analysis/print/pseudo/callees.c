/* What a call does to its caller: which arguments it takes by value, and whether it has effects.
 * Each function is looked at once. */
#include "analysis/ir/calls.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/pointer.h"
#include "analysis/print/pseudo/state.h"

enum { MAX_CALL_DEPTH = 32 };

static bool always_gets_copies(const Pseudocoder *coder, IdRef function, uint32_t arg) {
    const Ir *ir = coder->ir;
    bool is_called = false;
    IR_EACH_USE (use, ir, function) {
        if (ir_inst(ir, use->inst)->opcode != SpvOpFunctionCall)
            continue;
        if (access_temporary(&coder->accesses, ir_arg_id(ir, use->inst, arg)).reader != use->inst)
            return false;
        is_called = true;
    }
    return is_called;
}

void callees_find_modes(Pseudocoder *coder, InstRef function) {
    const Ir *ir = coder->ir;
    if (slot_of(coder, function)->has_modes)
        return;
    slot_of(coder, function)->has_modes = true;
    U32Array parameters = {0};
    bool writes_any = false;
    for (InstRef inst = ir_next(ir, function);
         ir_inst(ir, inst)->function == function && !ir_inst(ir, inst)->block;
         inst = ir_next(ir, inst)) {
        if (ir_inst(ir, inst)->opcode != SpvOpFunctionParameter)
            continue;
        array_push(&parameters, inst);
        if (!printer_is_reference(&coder->printer, inst))
            continue;
        Slot *slot = slot_of(coder, inst);
        slot->is_by_value =
            type_declared(ir, ir_inst(ir, inst)->type)->storage == SpvStorageClassUniformConstant ||
            always_gets_copies(coder, ir_inst(ir, function)->result, parameters.count);
        writes_any |= !slot->is_by_value && !pointer_is_only_read(ir, ir_inst(ir, inst)->result);
    }
    /* A caller's local cannot change during a call that writes through no parameter. */
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Type *type = type_declared(ir, ir_inst(ir, parameters.items[i])->type);
        Slot *slot = slot_of(coder, parameters.items[i]);
        slot->is_by_value |=
            !writes_any && type_is(type, TYPE_POINTER) && type->storage == SpvStorageClassFunction;
        if (slot->is_by_value)
            map_put(&coder->by_value, map_pair(function, i + 1), 1);
    }
    array_free(&parameters);
}

bool callees_takes_value(Pseudocoder *coder, InstRef call, uint32_t arg) {
    InstRef callee = calls_callee(coder->ir, call);
    if (callee)
        callees_find_modes(coder, callee);
    return map_get(&coder->by_value, map_pair(callee, arg));
}

static bool is_quiet(Pseudocoder *coder, InstRef function, unsigned depth);

static bool stays_within(Pseudocoder *coder, InstRef inst, unsigned depth) {
    const Ir *ir = coder->ir;
    OpcodeFlags flags = ir_flags(ir, inst);
    InstRef callee = calls_callee(ir, inst);
    if (!(flags & OP_EFFECTS))
        return !(flags & OP_READS) || !access_read(&coder->accesses, inst).is_volatile;
    bool only_writes = callee ? is_quiet(coder, callee, depth + 1)
                              : !access_spaces_written(&coder->accesses, inst) &&
                                    (flags & OP_EFFECTS) == OP_WRITES;
    for (uint32_t i = 0; only_writes && i < ir_arg_count(ir, inst); i++)
        only_writes = !(access_written_through(&coder->accesses, inst, i).spaces &
                        ~(SPACE_LOCAL | SPACE_PARAMETER));
    return only_writes;
}

static bool is_quiet(Pseudocoder *coder, InstRef function, unsigned depth) {
    const Ir *ir = coder->ir;
    Slot *slot = slot_of(coder, function);
    if (slot->has_effects_known || depth == MAX_CALL_DEPTH || coder->printer.has_addresses)
        return slot->is_quiet;
    /* A function that calls itself finds that it is not quiet. */
    slot->has_effects_known = true;
    bool has_body = false;
    IR_EACH_IN_FUNCTION (inst, ir, function) {
        has_body |= ir_inst(ir, inst)->block != 0;
        if (!stays_within(coder, inst, depth))
            return false;
    }
    slot->is_quiet = has_body;
    return has_body;
}

bool callees_is_quiet(Pseudocoder *coder, InstRef inst) {
    InstRef callee =
        ir_inst(coder->ir, inst)->flags & INST_OPAQUE ? 0 : calls_callee(coder->ir, inst);
    return callee && is_quiet(coder, callee, 0);
}
