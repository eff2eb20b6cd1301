/* What a person is writing at the cursor. To the assembler lines mean nothing; to a person, a new
 * line starts a new instruction, even where the last one could take more operands. */
#pragma once
#include "analysis/ir/ir.h"

typedef enum {
    CURSOR_NONE,   /* in a comment, or where "=" belongs */
    CURSOR_RESULT, /* an id that starts an instruction */
    CURSOR_OPCODE,
    CURSOR_OPERAND,
} CursorKind;

typedef struct Cursor {
    CursorKind kind;
    Span word;        /* under the cursor; may be empty */
    Str typed;        /* its part before the cursor */
    InstRef inst;     /* whose operand it is */
    uint32_t operand; /* how many of its operands come first, the result included */
    InstRef previous; /* the instruction before the one being written */
    bool has_result;  /* an opcode follows "%x =" */
    bool is_last;     /* no word follows on the line */
} Cursor;

/* Takes the time to read the instruction. */
Cursor cursor_at(const Ir *ir, uint32_t offset);
