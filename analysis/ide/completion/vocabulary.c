#include "analysis/ide/completion/vocabulary.h"

#include "analysis/ir/capability.h"
#include "analysis/ir/type.h"

static bool is_enabled(const Map *enabled, const GrammarEntry *entry) {
    for (uint32_t i = 0; i < entry->capability_count; i++)
        if (map_get(enabled, entry->capabilities[i]))
            return true;
    return !entry->capability_count;
}

static Fit fit_in_function(uint32_t opcode, uint32_t previous) {
    bool in_header = previous == SpvOpFunction || previous == SpvOpFunctionParameter;
    bool usual = opcode != SpvOpFunctionParameter && opcode != SpvOpFunction;
    if (in_header || opcode_has(previous, OP_TERMINATOR))
        usual = opcode == SpvOpLabel || opcode == SpvOpFunctionEnd ||
                (in_header && opcode == SpvOpFunctionParameter);
    else if (opcode_is(previous, FAMILY_MERGE))
        usual = opcode >= SpvOpBranch && opcode <= SpvOpSwitch;
    return usual ? FIT_USUAL : FIT_RARE;
}

static Fit fit_of_opcode(const GrammarEntry *entry, const Inst *previous) {
    const OpcodeInfo *info = opcode_info(entry->value);
    if (previous->function && previous->opcode != SpvOpFunctionEnd)
        return info->section < SECTION_FUNCTIONS ? FIT_NEVER
                                                 : fit_in_function(entry->value, previous->opcode);
    if (info->section == SECTION_FUNCTIONS)
        return entry->value == SpvOpFunction ? FIT_USUAL : FIT_NEVER;
    /* Where an instruction without a row goes is not known. */
    return info->flags & OP_UNKNOWN && !grammar_is_extended(entry->value) ? FIT_RARE : FIT_USUAL;
}

static Fit fit_at(const Ir *ir, const Cursor *cursor, const Map *enabled,
                  const GrammarEntry *entry) {
    Fit fit = fit_of_opcode(entry, ir_inst(ir, cursor->previous));
    if (fit == FIT_NEVER || (cursor->has_result && !grammar_has_result(entry)))
        return FIT_NEVER;
    bool is_rare = entry->is_alias || !is_enabled(enabled, entry) ||
                   cursor->has_result != grammar_has_result(entry);
    return is_rare ? FIT_RARE : fit;
}

void vocabulary_opcodes(const Ir *ir, const Cursor *cursor, VocabularyVisit *visit, void *data) {
    enum { MAX_LOOKED_BACK = 256 };
    ARRAY(const GrammarEntry *) order = {0};
    InstRef above = cursor->previous;
    for (unsigned i = 0; above && i < MAX_LOOKED_BACK; i++, above = ir_previous(ir, above))
        if (!(ir_inst(ir, above)->flags & (INST_DEBUG | INST_OPAQUE)) &&
            ir_inst(ir, above)->block != above)
            array_push(&order, grammar_opcode(ir_inst(ir, above)->opcode));
    array_push(&order, grammar_opcode(SpvOpCapability));
    ARRAY_EACH (entry, grammar.opcodes)
        array_push(&order, entry);

    Map enabled = capability_all_enabled(ir), seen = {0};
    ARRAY_EACH (entry, order) {
        Fit fit =
            map_get(&seen, (uintptr_t)*entry) ? FIT_NEVER : fit_at(ir, cursor, &enabled, *entry);
        if (fit == FIT_NEVER)
            continue;
        map_put(&seen, (uintptr_t)*entry, true);
        visit(data, (SpecItem){.entry = *entry}, fit);
    }
    map_free(&seen);
    map_free(&enabled);
    array_free(&order);
}

static bool takes(const GrammarEntry *entry, KindCategory category) {
    for (uint32_t i = 0; i < entry->slot_count; i++)
        if (grammar.kinds[entry->slots[i].kind].category == category)
            return true;
    return false;
}

/* Some opcodes take only some of the enumerants of their operand's kind. */
static bool suits(const Ir *ir, InstRef inst, const GrammarEntry *entry, bool is_parameter) {
    const Type *type = type_declared(ir, ir_inst(ir, inst)->type);
    switch (is_parameter ? SpvOpNop : ir_inst(ir, inst)->opcode) {
    case SpvOpVariable:
        return !type_is(type, TYPE_POINTER) || type->storage == entry->value;
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
    case SpvOpExecutionMode:
        return !takes(entry, KIND_ID);
    case SpvOpDecorateId:
    case SpvOpExecutionModeId:
        return takes(entry, KIND_ID);
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
        return takes(entry, KIND_STRING);
    default:
        return true;
    }
}

static void visit_enumerants(const Ir *ir, const Cursor *cursor, const GrammarSlot *slot,
                             VocabularyVisit *visit, void *data) {
    const GrammarEntry *opcode = grammar_opcode(ir_inst(ir, cursor->inst)->opcode);
    bool is_parameter = true;
    for (uint32_t i = 0; i < opcode->slot_count; i++)
        is_parameter = is_parameter && opcode->slots[i].kind != slot->kind;
    /* For a capability, the grammar lists those that it implies, and not those that it needs. */
    bool needs_none = opcode->value == SpvOpCapability;
    Map enabled = capability_all_enabled(ir);
    ARRAY_EACH (entry, grammar.kinds[slot->kind].enumerants)
        if (suits(ir, cursor->inst, entry, is_parameter))
            visit(data, (SpecItem){entry, ir_inst(ir, cursor->inst)->set, slot->kind},
                  !entry->is_alias && (needs_none || is_enabled(&enabled, entry)) ? FIT_USUAL
                                                                                  : FIT_RARE);
    map_free(&enabled);
}

void vocabulary_operands(const Ir *ir, const Cursor *cursor, const GrammarSlot *slot,
                         VocabularyVisit *visit, void *data) {
    KindCategory category = grammar.kinds[slot->kind].category;
    SetRef set = ir_import(ir, ir_arg_id(ir, cursor->inst, 0)).set;
    if (category == KIND_ENUM || category == KIND_MASK) {
        visit_enumerants(ir, cursor, slot, visit, data);
    } else if (category == KIND_EXTENDED_OPCODE && set) {
        ARRAY_EACH (entry, grammar.sets[set].instructions)
            visit(data, (SpecItem){.entry = entry, .set = set}, FIT_USUAL);
    } else if (category == KIND_SPEC_OPCODE) {
        ARRAY_EACH (entry, grammar.opcodes)
            if (opcode_has(entry->value, OP_SPECIALIZABLE))
                visit(data, (SpecItem){.entry = entry}, FIT_USUAL);
    }
}
