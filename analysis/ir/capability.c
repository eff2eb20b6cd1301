#include "analysis/ir/capability.h"

const GrammarEntry *capability_entry(uint32_t value) {
    return grammar_by_value(&grammar.kinds[grammar_kind_named("Capability")].enumerants, value);
}

void capability_enable(Map *enabled, uint32_t capability) {
    U32Array pending = {0};
    array_push(&pending, capability);
    while (pending.count) {
        const GrammarEntry *entry = capability_entry(pending.items[--pending.count]);
        if (!entry || map_get(enabled, entry->value))
            continue;
        map_put(enabled, entry->value, true);
        for (uint32_t i = 0; i < entry->capability_count; i++)
            array_push(&pending, entry->capabilities[i]);
    }
    array_free(&pending);
}

Map capability_all_enabled(const Ir *ir) {
    Map enabled = {0};
    InstList preamble = ir_preamble(ir);
    ARRAY_EACH (inst, preamble)
        if (ir_inst(ir, *inst)->opcode == SpvOpCapability &&
            ir_arg(ir, *inst, 0)->form == FORM_NAME)
            capability_enable(&enabled, ir_arg(ir, *inst, 0)->value);
    return enabled;
}
