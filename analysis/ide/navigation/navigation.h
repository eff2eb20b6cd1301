/* From an id to the places that define and mention it. */
#pragma once
#include "analysis/ir/ir.h"

typedef enum {
    MENTIONS_DEFINITIONS = 1 << 0,
    MENTIONS_USES = 1 << 1, /* names and decorations too */
    MENTIONS_ALL = MENTIONS_DEFINITIONS | MENTIONS_USES,
    MENTIONS_CHECKS =
        1 << 2, /* also those in CHECK and @assume comments, for which every comment is read */
} MentionFilter;

typedef struct Mention {
    Span span;
    bool writes; /* it defines the id, or stores through it */
} Mention;

typedef struct Mentions {
    const Mention *items; /* in the order of the text */
    uint32_t count;
} Mentions;

/* The id that `offset` is in or just after, or null. For one in a CHECK line, the result of its
 * definition. */
const Operand *navigation_id_at(const Ir *ir, uint32_t offset);
/* The span of the word itself; empty if it is no id. */
Span navigation_word_at(const Ir *ir, uint32_t offset);
/* Of an id operand, in constant time. */
Span navigation_id_span(const Ir *ir, const Operand *operand);
/* The span of its result, or else of its opcode. */
Span navigation_name_span(const Ir *ir, InstRef inst);
Mentions navigation_mentions(Arena *arena, const Ir *ir, IdRef id, MentionFilter filter);
/* The type of a value, or a type itself; then, for a pointer, what it points to. A function's is
 * its OpTypeFunction. Fills `types` and returns how many there are. */
uint32_t navigation_types(const Ir *ir, IdRef id, IdRef types[2]);
/* The function that is named or called at `offset`, or else the one around it; 0 if none. */
InstRef navigation_function_at(const Ir *ir, uint32_t offset);
