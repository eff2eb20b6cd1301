/* The names of the grammar that fit a place: opcodes, extended instructions and enumerants. */
#pragma once
#include "analysis/ide/completion/cursor.h"
#include "analysis/ide/spec.h"

typedef enum {
    FIT_NEVER,
    FIT_RARE, /* an alias, out of the usual order, or in need of an undeclared capability */
    FIT_USUAL,
} Fit;

typedef void VocabularyVisit(void *data, SpecItem item, Fit fit);

/* Those that are in use above the cursor come first, the nearest first. */
void vocabulary_opcodes(const Ir *ir, const Cursor *cursor, VocabularyVisit *visit, void *data);
/* For an operand that takes names; does nothing for any other. */
void vocabulary_operands(const Ir *ir, const Cursor *cursor, const GrammarSlot *slot,
                         VocabularyVisit *visit, void *data);
