/* What each word and comment is, for colouring. */
#pragma once
#include "analysis/ide/role.h"

/* An id's class is its Role; the other classes follow. */
typedef enum {
    TOKEN_OPCODE = ROLE_COUNT,
    TOKEN_INSTRUCTION, /* of an extended set, or of OpSpecConstantOp */
    TOKEN_ENUMERANT,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_COMMENT,
    TOKEN_CLASS_COUNT,
} TokenClass;

typedef struct Token {
    Span span;    /* a string may have several lines */
    uint8_t kind; /* a Role or a TokenClass */
    bool defines, is_global;
} Token;

/* Visits the tokens that overlap `span`, in order. Mistakes and undefined ids have none. Costs
 * what the instructions in the span cost. */
void tokens_visit(const Ir *ir, Span span, void (*visit)(void *data, Token token), void *data);
