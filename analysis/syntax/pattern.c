#include "analysis/syntax/pattern.h"

/* Operands that the grammar gives no room here are refused as surplus. */
static void push(Pattern *pattern, const GrammarSlot *slot) {
    if (pattern->count < PATTERN_DEPTH)
        pattern->pending[pattern->count++] = slot;
}

static void push_slots(Pattern *pattern, const GrammarEntry *entry, unsigned first) {
    for (unsigned slot = entry ? entry->slot_count : 0; slot > first; slot--)
        if (grammar.kinds[entry->slots[slot - 1].kind].category != KIND_RESULT)
            push(pattern, &entry->slots[slot - 1]);
}

void pattern_start(Pattern *pattern, const GrammarEntry *opcode) {
    pattern->count = 0;
    pattern->import = (GrammarImport){0};
    push_slots(pattern, opcode, 0);
}

const GrammarSlot *pattern_peek(const Pattern *pattern) {
    if (!pattern->count)
        return NULL;
    const GrammarSlot *slot = pattern->pending[pattern->count - 1];
    const GrammarKind *kind = &grammar.kinds[slot->kind];
    return kind->category == KIND_PAIR ? &kind->parts[0] : slot;
}

bool pattern_is_complete(const Pattern *pattern) {
    return !pattern->count || pattern->pending[pattern->count - 1]->quantifier;
}

/* The core grammar ends an extended instruction with any number of ids. Its own operands take
 * their place, except that a non-semantic set may add more in a later revision. */
static void push_extended(Pattern *pattern, uint32_t value) {
    const GrammarEntry *entry =
        grammar_by_value(&grammar.sets[pattern->import.set].instructions, value);
    if (!entry || !pattern->import.takes_names)
        return;
    if (!pattern->import.non_semantic)
        pattern->count = 0;
    push_slots(pattern, entry, 0);
}

void pattern_advance(Pattern *pattern, uint32_t value) {
    if (!pattern->count)
        return;
    const GrammarSlot *slot = pattern->pending[pattern->count - 1];
    const GrammarKind *kind = &grammar.kinds[slot->kind];
    if (slot->quantifier != '*')
        pattern->count--;
    switch (kind->category) {
    case KIND_PAIR:
        push(pattern, &kind->parts[1]);
        break;
    case KIND_ENUM:
        push_slots(pattern, grammar_by_value(&kind->enumerants, value), 0);
        break;
    case KIND_MASK:
        /* Parameters follow in ascending order of their bits. */
        for (uint32_t bit = UINT32_C(1) << 31; bit && value; bit >>= 1)
            if (value & bit)
                push_slots(pattern, grammar_by_value(&kind->enumerants, bit), 0);
        break;
    case KIND_EXTENDED_OPCODE:
        push_extended(pattern, value);
        break;
    case KIND_SPEC_OPCODE:
        push_slots(pattern, grammar_opcode(value), 2);
        break;
    default:
        break;
    }
}
