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

/* Follows edits, to tell where tokens may have changed. A zeroed watch is off, at no cost. */
typedef struct TokenWatch {
    bool is_on, is_edited;
    uint32_t head, tail;  /* how many bytes at each end of the text have kept their tokens */
    ARRAY(uint8_t) looks; /* by IdRef: what decides the token of its mentions */
} TokenWatch;

/* Forgets the edits so far. Linear time if the watch was off, and else constant. */
void tokens_watch(TokenWatch *watch, const Ir *ir);
/* Call after each edit, with the span of the new text. Costs what the edit changed, and the
 * mentions of any id whose role it changed. */
void tokens_note_edit(TokenWatch *watch, const Ir *ir, Span written, const IrChanges *changes);
/* After an edit: whole lines, with their ends, outside which every token is as it was. */
Span tokens_changed(const TokenWatch *watch, const Ir *ir);
void tokens_unwatch(TokenWatch *watch);
