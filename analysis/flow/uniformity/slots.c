/* The variables whose contents are followed: those of one invocation that never escape. */
#include "analysis/flow/uniformity/tracer.h"
#include "analysis/ir/pointer.h"

static bool is_followed_by_callee(const Tracer *tracer, const Operand *use) {
    const Routine *callee = routine_called(tracer, use->inst);
    uint32_t parameter = (uint32_t)ir_arg_index(tracer->ir, use) - 1;
    return callee && parameter < MAX_SUMMARY_PARAMETERS &&
           callee->followed_parameters >> parameter & 1;
}

static bool stays_in_sight(const Tracer *tracer, IdRef pointer, unsigned depth) {
    IR_EACH_USE (use, tracer->ir, pointer) {
        const Inst *user = ir_inst(tracer->ir, use->inst);
        PointerUse how = pointer_use(tracer->ir, use);
        if (how == POINTER_ESCAPES && !is_followed_by_callee(tracer, use))
            return false;
        if (how == POINTER_DERIVED &&
            (depth == POINTER_MAX_DEPTH || opcode_is(user->opcode, FAMILY_POINTER_CHAIN) ||
             !stays_in_sight(tracer, user->result, depth + 1)))
            return false;
    }
    return true;
}

bool slots_declare(Tracer *tracer, InstRef variable) {
    const Ir *ir = tracer->ir;
    IdRef id = ir_inst(ir, variable)->result;
    const Type *pointer = type_of(ir, id), *held = type_pointee(ir, pointer);
    bool is_own =
        ir_is_global(ir, variable) || (held && pointer->storage == SpvStorageClassFunction);
    if (!held || !is_own || ir_sound_definition(ir, id) != variable ||
        memory_marks_of(ir, id) & (MEMORY_ALIASED | MEMORY_CHANGING) ||
        !stays_in_sight(tracer, id, 0))
        return false;
    map_put(&tracer->first_slots, variable, tracer->slot_owners.count);
    for (uint32_t i = strands_count(held); i; i--)
        array_push(&tracer->slot_owners, variable);
    return true;
}

static void narrow(const Ir *ir, SlotRange *range, const Type **type, IdRef index) {
    InstRef constant = ir_sound_definition(ir, index);
    uint64_t value = ir_arg_literal(ir, constant, 0);
    const Type *whole = *type;
    bool is_constant = ir_inst(ir, constant)->opcode == SpvOpConstant;
    if (range->is_blurred)
        return;
    if (strands_are_scalars(whole) && is_constant && type_member(whole, value) &&
        type_member(whole, value)->scalars) {
        *type = type_member(whole, value);
        range->first += type_first_scalar(whole, (uint32_t)value);
        range->count = (*type)->scalars;
    } else {
        range->is_blurred = true;
    }
}

SlotRange slots_of(const Tracer *tracer, IdRef pointer) {
    const Ir *ir = tracer->ir;
    InstRef chains[POINTER_MAX_DEPTH], root = ir_definition(ir, pointer);
    uint32_t depth = 0;
    for (; depth < POINTER_MAX_DEPTH && pointer_derives(ir, root); depth++) {
        chains[depth] = root;
        root = ir_definition(ir, ir_arg_id(ir, root, 0));
    }
    uint32_t first = map_get(&tracer->first_slots, root);
    if (!first || (first >= tracer->global_slots &&
                   ir_inst(ir, root)->function != tracer->at.routine->function))
        return (SlotRange){0};
    const Type *type = type_pointee(ir, type_of(ir, ir_inst(ir, root)->result));
    SlotRange range = {.first = first, .count = strands_count(type)};
    while (depth--)
        for (uint32_t arg = 1; arg < ir_arg_count(ir, chains[depth]); arg++)
            narrow(ir, &range, &type, ir_arg_id(ir, chains[depth], arg));
    return range;
}

Strand slots_resolve(Tracer *tracer, uint32_t slot, Strand held) {
    Tracing *at = &tracer->at;
    if (strand_cause(held) != ENTRY_CAUSE)
        return held;
    if (slot >= tracer->global_slots)
        return strand_of(UNSET_CAUSE, 0);
    CauseRef input = map_get(&at->global_inputs, slot);
    if (!input) {
        input = causes_add(&tracer->causes, (Cause){.kind = CAUSE_PARAMETER,
                                                    .inst = tracer->slot_owners.items[slot]});
        array_push(&at->routine->inputs, (Port){PORT_GLOBAL, .index = slot, .cause = input});
        map_put(&at->global_inputs, slot, input);
    }
    return strand_of(input, 0);
}

Strand slots_get(Tracer *tracer, uint32_t slot) {
    Strand held = locals_get(&tracer->at.store, tracer->at.slots, slot);
    return tracer_use(tracer, slots_resolve(tracer, slot, held));
}

void slots_set(Tracer *tracer, uint32_t slot, Strand strand) {
    Tracing *at = &tracer->at;
    tracer->causes.work++;
    if (slot < tracer->global_slots)
        array_push(&at->written_globals, slot);
    at->slots = locals_set(&at->store, at->slots, slot, strand);
}

/* One cause for all of the range and for the choice within it. */
static CauseRef blur(Tracer *tracer, InstRef inst, IdRef pointer, SlotRange range) {
    CauseRef cause = tracer_cause(tracer, inst ? CAUSE_VALUE : CAUSE_PLUMBING, inst);
    tracer_link_operand(tracer, pointer, cause, inst ? VARIANCE_ALL : VARIANCE_UNSURE);
    Strands held = {.count = range.count};
    for (uint32_t i = 0; i < range.count; i++)
        held.items[i] = slots_get(tracer, range.first + i);
    tracer_link_all(tracer, &held, cause,
                    inst ? strands_passed_by_any(tracer, &held) : VARIANCE_UNSURE);
    return cause;
}

void slots_load(Tracer *tracer, InstRef inst, IdRef pointer, Strands *out) {
    SlotRange range = slots_of(tracer, pointer);
    out->count = strands_count(type_pointee(tracer->ir, type_of(tracer->ir, pointer)));
    if (!range.count)
        sources_load(tracer, inst, pointer, out);
    else if (range.is_blurred || range.count != out->count)
        strands_fill(out, blur(tracer, inst, pointer, range), out->count);
    else
        for (uint32_t i = 0; i < range.count; i++)
            out->items[i] = slots_get(tracer, range.first + i);
}

/* Which slot takes the value is not known, so none of them is known to differ afterwards. */
void slots_store(Tracer *tracer, IdRef pointer, const Strands *value) {
    SlotRange range = slots_of(tracer, pointer);
    CauseRef blurred = 0;
    if (range.count && (range.is_blurred || range.count != value->count)) {
        blurred = blur(tracer, 0, pointer, range);
        for (uint32_t i = 0; i < value->count; i++)
            tracer_link(tracer, value->items[i], blurred, VARIANCE_UNSURE);
    }
    for (uint32_t i = 0; i < range.count; i++)
        slots_set(tracer, range.first + i, blurred ? strand_of(blurred, i) : value->items[i]);
}

static void list_range(SlotRange range, U32Array *out) {
    for (uint32_t i = 0; i < range.count; i++)
        array_push(out, range.first + i);
}

void slots_written(const Tracer *tracer, InstRef inst, U32Array *out) {
    const Ir *ir = tracer->ir;
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    if (opcode == SpvOpStore || opcode == SpvOpCopyMemory)
        list_range(slots_of(tracer, ir_arg_id(ir, inst, 0)), out);
    if (opcode != SpvOpFunctionCall) {
        if (opcode == SpvOpVariable)
            list_range(slots_of(tracer, ir_inst(ir, inst)->result), out);
        return;
    }
    const Routine *callee = routine_called(tracer, inst);
    if (!callee) {
        list_range((SlotRange){.count = tracer->global_slots}, out);
        return;
    }
    ARRAY_EACH (port, callee->outputs) {
        if (port->kind == PORT_GLOBAL)
            array_push(out, port->index);
        if (port->kind != PORT_POINTEE)
            continue;
        SlotRange range = slots_of(tracer, ir_arg_id(ir, inst, port->parameter + 1));
        if (!range.is_blurred && port->index < range.count)
            range = (SlotRange){.first = range.first + port->index, .count = 1};
        list_range(range, out);
    }
}
