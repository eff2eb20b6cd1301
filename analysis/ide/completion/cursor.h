/* What a person is writing at the cursor. To the assembler lines mean nothing; to a person, a new
 * line starts a new instruction, even where the last one could take more operands. */
#pragma once
#include "analysis/ir/ir.h"

typedef enum {
    SITE_NONE,   /* in a comment, or where "=" belongs */
    SITE_RESULT, /* an id that starts an instruction */
    SITE_OPCODE,
    SITE_OPERAND,
} SiteKind;

typedef struct Site {
    SiteKind kind;
    Span word;        /* under the cursor; may be empty */
    Str typed;        /* its part before the cursor */
    InstRef inst;     /* whose operand it is */
    uint32_t operand; /* how many of its operands come first, the result included */
    InstRef previous; /* the instruction before the one being written */
    bool has_result;  /* an opcode follows "%x =" */
    bool is_last;     /* no word follows on the line */
} Site;

/* Takes the time to read the instruction. */
Site site_at(const Ir *ir, uint32_t offset);
