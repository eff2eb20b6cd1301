/* The names that a misspelled word most likely stands for. */
#pragma once
#include "analysis/grammar/grammar.h"

enum { SPELLING_MAX_GUESSES = 3 };

/* Zero it and set `word`. It borrows the names that it is offered. */
typedef struct Spelling {
    Str word;
    Str guesses[SPELLING_MAX_GUESSES]; /* all equally near */
    uint32_t count, distance;
} Spelling;

/* Counts bytes that are added, dropped, changed or swapped; a change of case counts for less, and
 * `handicap` for least. */
void spelling_offer(Spelling *spelling, Str name, bool handicap);
void spelling_offer_table(Spelling *spelling, const GrammarTable *table);
