#include "analysis/grammar/spelling.h"

#include "analysis/base/ascii.h"

enum { LONGEST_NAME = 127, COST_OF_CASE = 2, COST_OF_EDIT = 32, MAX_EDITS = 3 };

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t cost_of_change(char from, char to) {
    if (from == to)
        return 0;
    return ascii_is_letter(from) && (from ^ to) == 0x20 ? COST_OF_CASE : COST_OF_EDIT;
}

/* The optimal string alignment distance, or something over `limit` once it must exceed that. */
static uint32_t distance(Str a, Str b, uint32_t limit) {
    uint32_t rows[3][LONGEST_NAME + 1];
    for (uint32_t j = 0; j <= b.length; j++)
        rows[0][j] = j * COST_OF_EDIT;
    for (uint32_t i = 1; i <= a.length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        uint32_t best = row[0] = i * COST_OF_EDIT;
        for (uint32_t j = 1; j <= b.length; j++) {
            row[j] = least(least(above[j], row[j - 1]) + COST_OF_EDIT,
                           above[j - 1] + cost_of_change(a.data[i - 1], b.data[j - 1]));
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                row[j] = least(row[j], two_above[j - 2] + COST_OF_EDIT);
            best = least(best, row[j]);
        }
        if (best > limit)
            return best;
    }
    return rows[a.length % 3][b.length];
}

void spelling_offer(Spelling *spelling, Str name, bool handicap) {
    Str word = spelling->word;
    /* One edit for every three bytes, and room for changes of case on top. */
    uint32_t edits = least((uint32_t)word.length / 3, MAX_EDITS);
    if (name.length > LONGEST_NAME || name.length > word.length + edits ||
        word.length > name.length + edits)
        return;
    uint32_t limit = spelling->count ? spelling->distance : (edits + 1) * COST_OF_EDIT - 1;
    uint32_t found = distance(word, name, limit) + handicap;
    if (found > limit)
        return;
    if (found < limit)
        spelling->count = 0;
    spelling->distance = found;
    if (spelling->count < SPELLING_MAX_GUESSES)
        spelling->guesses[spelling->count++] = name;
}

void spelling_offer_table(Spelling *spelling, const GrammarTable *table) {
    for (uint32_t i = 0; i < table->count; i++)
        spelling_offer(spelling, str_of(table->items[i].name), table->items[i].is_alias);
}
