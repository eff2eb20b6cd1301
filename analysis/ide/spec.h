/* What the specifications say about an opcode, an extended instruction or an enumerant. */
#pragma once
#include "analysis/grammar/grammar.h"
#include "analysis/ide/markup.h"

typedef struct SpecItem {
    const GrammarEntry *entry;
    SetRef set;   /* of an extended instruction, or of the one that takes the enumerant */
    KindRef kind; /* of an enumerant */
} SpecItem;

/* What it does, in a line; null if there is no summary. */
const char *spec_summary(SpecItem item);
/* Appends the summary, the operands, what it requires, and a link to its specification. */
void spec_write(Markup *markup, SpecItem item);
