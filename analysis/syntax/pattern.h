/* Which operand comes next in an instruction. Follows optional, repeated and paired operands, the
 * parameters of enumerants, and the operands of extended and specialization instructions. */
#pragma once
#include "analysis/grammar/grammar.h"

enum { PATTERN_DEPTH = 96 };

typedef struct Pattern {
    const GrammarSlot *pending[PATTERN_DEPTH]; /* a stack: the next slot is the last */
    uint32_t count;
    GrammarImport import; /* the caller sets it before an extended instruction's name */
} Pattern;

/* Starts with the operands that follow the opcode in the text: all but the result. */
void pattern_start(Pattern *pattern, const GrammarEntry *opcode);
/* Null when no operand may follow. A pair is given as its halves. */
const GrammarSlot *pattern_peek(const Pattern *pattern);
/* Whether the instruction may end here. */
bool pattern_is_complete(const Pattern *pattern);
/* Fills the next slot. `value` matters for enumerants, masks and opcodes. */
void pattern_advance(Pattern *pattern, uint32_t value);
