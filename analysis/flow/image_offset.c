#include "analysis/flow/image_offset.h"

static Str mask_word(Arena *arena, const GrammarTable *names, uint32_t mask) {
    Builder word = {0};
    ARRAY_EACH (entry, *names)
        if (mask & entry->value && !entry->is_alias)
            builder_format(&word, "%s%s", word.length ? "|" : "", entry->name);
    return builder_finish(&word, arena);
}

Simplified image_offset_simplified(Arena *arena, Module *module, InstRef inst) {
    const Ir *ir = module_ir(module);
    uint32_t mask_at = (uint32_t)ir_info(ir, inst)->image_operands;
    uint32_t mask = (uint32_t)ir_arg_literal(ir, inst, mask_at);
    if (ir_inst(ir, inst)->flags & INST_OPAQUE || !(mask & SpvImageOperandsOffsetMask) ||
        mask & SpvImageOperandsConstOffsetMask)
        return (Simplified){0};

    /* Parameters come in the order of their bits, and ConstOffset is the bit below Offset. */
    const GrammarTable *names = &grammar.kinds[ir_arg(ir, inst, mask_at)->kind].enumerants;
    uint32_t offset_at = mask_at + 1;
    ARRAY_EACH (entry, *names)
        if (mask & entry->value && entry->value < SpvImageOperandsOffsetMask && !entry->is_alias)
            offset_at += entry->slot_count;
    InstRef definition = ir_sound_definition(ir, ir_arg_id(ir, inst, offset_at));
    const Value *offset = definition ? facts_of(module, definition).value : NULL;
    if (!offset || !offset->complete || !type_is(type_lane(offset->type), TYPE_INT))
        return (Simplified){0};

    bool is_zero = value_equal(offset, value_zero(arena, offset->type));
    mask ^= SpvImageOperandsOffsetMask | (is_zero ? 0 : SpvImageOperandsConstOffsetMask);
    SimplifiedOperand *operands = ARENA_NEW(arena, SimplifiedOperand, ir_arg_count(ir, inst));
    uint32_t count = 0;
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
        if (i != mask_at && i != offset_at)
            operands[count++].id = ir_arg_id(ir, inst, i);
        else if (i == mask_at && mask)
            operands[count++].word = mask_word(arena, names, mask);
        else if (i == offset_at && !is_zero)
            operands[count++].constant = offset;
    }
    return (Simplified){ir_inst(ir, inst)->opcode, operands, count, offset->assumes};
}
