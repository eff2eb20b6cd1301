#include "analysis/ide/navigation/navigation.h"

#include "analysis/ir/assumption.h"
#include "analysis/ir/calls.h"
#include "analysis/ir/filecheck.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/type.h"

const Operand *navigation_id_at(const Ir *ir, uint32_t offset) {
    const Operand *operand = ir_operand_at(ir, offset);
    if (operand)
        return operand->form == FORM_ID ? operand : NULL;
    IdRef checked = filecheck_id_at(ir, offset).id;
    return checked ? ir_operands(ir, ir_definition(ir, checked)) : NULL;
}

Span navigation_word_at(const Ir *ir, uint32_t offset) {
    const Operand *operand = ir_operand_at(ir, offset);
    if (operand)
        return operand->form == FORM_ID ? navigation_id_span(ir, operand) : (Span){0};
    return filecheck_id_at(ir, offset).span;
}

static uint32_t start_of(const Ir *ir, const Operand *operand) {
    return ir_span(ir, operand->inst).start + operand->offset;
}

Span navigation_id_span(const Ir *ir, const Operand *operand) {
    uint32_t start = start_of(ir, operand);
    return (Span){start, start + (uint32_t)ir_id_name(ir, operand->value).length};
}

Span navigation_name_span(const Ir *ir, InstRef inst) {
    return ir_inst(ir, inst)->result ? navigation_id_span(ir, ir_operands(ir, inst))
                                     : ir_opcode_span(ir, inst);
}

static bool is_stored_through(const Ir *ir, const Operand *operand) {
    OpcodeFlags flags = ir_info(ir, operand->inst)->flags;
    return flags & OP_WRITES && !(flags & OP_SIDE_EFFECT) && ir_arg_index(ir, operand) == 0 &&
           !ir_inst(ir, operand->inst)->set;
}

Mentions navigation_mentions(Arena *arena, const Ir *ir, IdRef id, MentionFilter filter) {
    /* Each key is an offset above the bit for `writes`, so that sorting needs no other data. */
    U32Array keys = {0};
    if (filter & MENTIONS_DEFINITIONS)
        IR_EACH_DEFINITION (operand, ir, id)
            array_push(&keys, start_of(ir, operand) << 1 | 1);
    if (filter & MENTIONS_USES) {
        IR_EACH_ANNOTATION (operand, ir, id)
            array_push(&keys, start_of(ir, operand) << 1);
        IR_EACH_USE (operand, ir, id)
            array_push(&keys, start_of(ir, operand) << 1 | is_stored_through(ir, operand));
    }
    CheckedIds checks = {0};
    if (filter & MENTIONS_CHECKS) {
        filecheck_ids(ir, (Span){0, text_length(ir->text)}, &checks);
        assumption_ids(ir, &checks);
    }
    ARRAY_EACH (checked, checks)
        if (checked->id == id)
            array_push(&keys, checked->span.start << 1);
    array_free(&checks);
    array_sort_unique(&keys);

    uint32_t length = (uint32_t)ir_id_name(ir, id).length;
    Mention *items = ARENA_NEW(arena, Mention, keys.count);
    for (uint32_t i = 0; i < keys.count; i++) {
        uint32_t start = keys.items[i] >> 1;
        items[i] = (Mention){{start, start + length}, keys.items[i] & 1};
    }
    Mentions mentions = {items, keys.count};
    array_free(&keys);
    return mentions;
}

uint32_t navigation_types(const Ir *ir, IdRef id, IdRef types[2]) {
    InstRef definition = ir_definition(ir, id);
    const Inst *inst = ir_inst(ir, definition);
    types[0] = inst->opcode == SpvOpFunction   ? ir_arg_id(ir, definition, 1)
               : grammar_is_type(inst->opcode) ? id
                                               : inst->type;
    if (!ir_definition(ir, types[0]))
        return 0;
    const Type *type = type_declared(ir, types[0]);
    types[1] = type_is(type, TYPE_POINTER) ? type->pointee : 0;
    return ir_definition(ir, types[1]) && types[1] != types[0] ? 2 : 1;
}

InstRef navigation_function_at(const Ir *ir, uint32_t offset) {
    const Operand *operand = navigation_id_at(ir, offset);
    InstRef inst = ir_at_offset(ir, offset);
    InstRef function = operand ? calls_function_named(ir, operand->value) : 0;
    if (!function && offset <= ir_span(ir, inst).end)
        function = calls_callee(ir, inst);
    if (!function)
        function = ir_inst(ir, inst)->function;
    return ir_inst(ir, function)->result ? function : 0;
}
