/* The text of a rule, parsed and matched. rule.h describes the language. */
#pragma once
#include "analysis/eval/rules/rule.h"

enum { TERM_MAX_ARGS = 3, TERM_LETTERS = 26 };

typedef enum {
    TERM_ANY,   /* x */
    TERM_KNOWN, /* #a */
    TERM_INTEGER,
    TERM_FLOAT,
    TERM_BOOL,
    TERM_ZERO,
    TERM_MIN,
    TERM_MAX,
    TERM_WIDTH,
    TERM_INSTRUCTION, /* (...) */
    TERM_FOLD,        /* [...] */
    TERM_ONES,
    TERM_MAYBE_ONES,
    TERM_IS_POWER_OF_TWO,
} TermKind;

typedef struct Term Term;
struct Term {
    TermKind kind;
    Code code;
    uint8_t letter; /* from 0 */
    uint8_t arg_count;
    uint8_t swap; /* the bit that stands for commuting this instruction, or 0 */
    union {
        const Term *args[TERM_MAX_ARGS];
        int64_t integer;
        uint64_t floats[3]; /* half, single and double */
    };
    const Term *next; /* a further guard */
};

typedef struct RulePattern {
    const Term *left, *right, *guards;
    uint32_t orders; /* how many ways there are to commute the left side */
} RulePattern;

/* Of a row without a function. The tables are ours, so a mistake in them is an assertion. */
RulePattern rule_parse(Arena *arena, const Rule *rule);
/* Takes the next name off `text`; SpvOpNop at its end. */
Code rule_parse_opcode(const char **text);
Simpler rule_match(RuleSite *site, const RulePattern *pattern);
/* The bits that a literal term has in this scalar type. False if it has none there. */
bool rule_literal(const Term *term, const Type *type, uint64_t *bits);
