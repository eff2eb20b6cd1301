#include "analysis/ide/hints/kept_notes.h"

#include "analysis/ir/opcode.h"

enum { SLOTS = 1024, MAX_BYTES = 256 << 10, MAX_RELATIVES = 48 };

typedef struct KeptNote {
    InstRef inst;
    uint32_t variant;
    uint64_t generation;
    const Hint *hint;
} KeptNote;

void kept_notes_free(KeptNotes *kept) {
    free(kept->slots);
    arena_free(&kept->arena);
}

const Hint *kept_notes_get(const KeptNotes *kept, InstRef inst, uint32_t variant) {
    const KeptNote *slot = kept->slots ? &kept->slots[inst % SLOTS] : NULL;
    return slot && slot->inst == inst && slot->variant == variant &&
                   slot->generation == kept->generation
               ? slot->hint
               : NULL;
}

void kept_notes_put(KeptNotes *kept, InstRef inst, uint32_t variant, Hint note) {
    static const Hint none;
    if (kept->arena.used >= MAX_BYTES)
        return;
    if (!kept->slots)
        kept->slots = memory_zeroed(SLOTS, sizeof *kept->slots);
    const Hint *copy = &none;
    if (note.label.length) {
        note.label = str_copy(&kept->arena, note.label);
        note.links = arena_copy(&kept->arena, note.links, note.link_count, sizeof *note.links);
        copy = arena_copy(&kept->arena, &note, 1, sizeof note);
    }
    kept->slots[inst % SLOTS] = (KeptNote){inst, variant, kept->generation, copy};
}

/* The instructions that values lead to from an edited one, up or down. Of any other instruction, a
 * note reads only what it stores or names. */
typedef struct Relatives {
    const Ir *ir;
    InstRef items[MAX_RELATIVES];
    uint32_t count;
} Relatives;

/* False once there are too many, as are its callers. */
static bool add_relative(Relatives *relatives, InstRef inst) {
    ARRAY_EACH (known, *relatives)
        if (*known == inst)
            return true;
    if (relatives->count == MAX_RELATIVES)
        return false;
    relatives->items[relatives->count++] = inst;
    return true;
}

static bool add_mentions(Relatives *relatives, IdRef id) {
    IR_EACH_DEFINITION (definition, relatives->ir, id)
        if (!add_relative(relatives, definition->inst))
            return false;
    IR_EACH_USE (use, relatives->ir, id)
        if (!add_relative(relatives, use->inst))
            return false;
    return true;
}

/* Notes read through a variable only if it may be a temporary, with one store and one reader. */
static bool carries_value(const Ir *ir, IdRef id) {
    InstRef definition = ir_definition(ir, id);
    const Inst *inst = ir_inst(ir, definition);
    return ir_is_duplicate(ir, id) ||
           (!ir_is_global(ir, definition) && inst->type && inst->opcode != SpvOpFunction &&
            (inst->opcode != SpvOpVariable || ir_id(ir, id)->use_count == 2));
}

static bool find_relatives(Relatives *relatives) {
    const Ir *ir = relatives->ir;
    for (uint32_t next = 0; next < relatives->count; next++) {
        InstRef inst = relatives->items[next];
        /* The notes of phis write out the condition that chooses. */
        if (ir_inst(ir, inst)->opcode == SpvOpBranchConditional)
            return false;
        for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count; i++) {
            const Operand *operand = &ir_operands(ir, inst)[i];
            if (operand->form == FORM_ID && carries_value(ir, operand->value) &&
                !add_mentions(relatives, operand->value))
                return false;
        }
    }
    return true;
}

/* Drops the notes that the edit may have changed. False if that could be any. */
static bool drop_relatives(KeptNotes *kept, const Ir *ir, Span written, const IrChanges *changes) {
    Redefinition edit = ir_redefinition(ir, changes);
    Span span = ir_span(ir, edit.now);
    Relatives relatives = {ir, {edit.old, edit.now}, 2};
    if (!edit.now || written.start < span.start || written.end > span.end ||
        changes->affected.count > 1 || !ir_computes_from_values(ir, edit.old) ||
        !ir_computes_from_values(ir, edit.now) || !find_relatives(&relatives))
        return false;
    ARRAY_EACH (inst, relatives)
        kept->slots[*inst % SLOTS].inst = 0;
    return true;
}

void kept_notes_follow(KeptNotes *kept, const Ir *ir, Span written, const IrChanges *changes) {
    if (!kept->slots ||
        (kept->arena.used < MAX_BYTES && drop_relatives(kept, ir, written, changes)))
        return;
    kept->generation++;
    arena_free(&kept->arena);
}
