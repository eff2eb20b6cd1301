/* As much of C++'s tokens as it takes to find strings and the operators between them. */
#pragma once
#include "analysis/embed/survey.h"

/* Any other punctuation is its own byte. The end of a preprocessor line reads as ';'. */
typedef enum {
    CPP_END = 256,
    CPP_NAME, /* with its qualifiers: "std::string" */
    CPP_STRING,
    CPP_VALUE,  /* a number, a character, or a string that is not closed */
    CPP_SHIFT,  /* << */
    CPP_APPEND, /* += */
    CPP_MEMBER, /* '.' or -> */
    CPP_OTHER,  /* ==, ++ and && */
} CppKind;

typedef struct CppToken {
    uint32_t kind;
    union {
        Span span;
        uint32_t literal; /* of a string: its index in the survey */
    };
} CppToken;

typedef struct CppLexer {
    Str source;
    HostScan *survey; /* takes each string as a literal */
    uint32_t at;
    bool in_directive;
} CppLexer;

CppToken cpp_lexer_next(CppLexer *lexer);
