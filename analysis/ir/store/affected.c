/* Which ids an edit may have given another meaning. */
#include "analysis/ir/store/store.h"

static void affect(Ir *ir, IdRef id) {
    if (!id || ir_id(ir, id)->is_affected)
        return;
    pace_tick(ir->pace);
    ir->ids.items[id].is_affected = true;
    array_push(&ir->store->changes.affected, id);
}

static void affect_targets(Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    affect(ir, inst->result);
    if (inst->opcode == SpvOpName || inst->opcode == SpvOpMemberName)
        return;
    Targets targets = ids_targets(inst);
    for (OperandRef at = targets.first; at < targets.end; at++)
        if (ir->operands.items[at].form == FORM_ID)
            affect(ir, ir->operands.items[at].value);
}

static void affect_global_users(Ir *ir, IdRef id) {
    IR_EACH_USE (use, ir, id) {
        pace_tick(ir->pace);
        const Inst *user = ir_inst(ir, use->inst);
        if (user->opcode == SpvOpGroupDecorate || user->opcode == SpvOpGroupMemberDecorate) {
            if (ir_arg_index(ir, use) == 0)
                affect_targets(ir, use->inst);
        } else if (ir_is_global(ir, use->inst)) {
            affect(ir, user->result);
        }
    }
}

void affected_find(Ir *ir) {
    IrChanges *changes = &ir->store->changes;
    U32Array *affected = &changes->affected;
    if (changes->added.count == ir_count(ir) && !changes->removed.count) {
        ARRAY_EACH (ref, changes->added)
            if (ir_is_global(ir, *ref))
                affect(ir, ir_inst(ir, *ref)->result);
    } else {
        ARRAY_EACH (ref, changes->removed)
            affect_targets(ir, *ref);
        ARRAY_EACH (ref, changes->added)
            affect_targets(ir, *ref);
        ARRAY_EACH (ref, changes->regrouped)
            affect(ir, ir_inst(ir, *ref)->result);
        for (uint32_t i = 0; i < affected->count; i++)
            affect_global_users(ir, affected->items[i]);
    }

    U32Array definitions = {0};
    uint32_t count = 0;
    ARRAY_EACH (id, *affected) {
        ir->ids.items[*id].is_affected = false;
        if (ir_definition(ir, *id))
            array_push(&definitions, ir_definition(ir, *id));
        else
            affected->items[count++] = *id;
    }
    ir_sort(ir, &definitions);
    ARRAY_EACH (ref, definitions)
        affected->items[count++] = ir_inst(ir, *ref)->result;
    array_free(&definitions);
}
