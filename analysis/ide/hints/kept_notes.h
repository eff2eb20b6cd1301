/* Notes from earlier requests. A note rests on the text alone, so while an operand is typed,
 * only those of its own statement need be written again. */
#pragma once
#include "analysis/ide/hints/hint.h"

/* A zeroed one is empty. */
typedef struct KeptNotes {
    struct KeptNote *slots; /* by InstRef, modulo their number */
    Arena arena;
    uint64_t generation; /* of the slots that count */
} KeptNotes;

void kept_notes_free(KeptNotes *kept);
/* `variant` stands for all that a note depends on beside the text. The result lasts until the next
 * edit; null if there is none. */
const Hint *kept_notes_get(const KeptNotes *kept, InstRef inst, uint32_t variant);
/* Copies it, if there is room. */
void kept_notes_put(KeptNotes *kept, InstRef inst, uint32_t variant, Hint note);
/* Call after every edit. `written` is where its text now stands. */
void kept_notes_follow(KeptNotes *kept, const Ir *ir, Span written, const IrChanges *changes);
