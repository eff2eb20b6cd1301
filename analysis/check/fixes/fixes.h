/* Quick fixes for diagnostics, as text edits. */
#pragma once
#include "analysis/check/checker.h"

typedef struct Fix {
    Str title;
    TextEdits edits;
    Diagnostic diagnostic; /* the one that it mends */
    bool preferred;        /* the likeliest for that diagnostic */
} Fix;

typedef struct Fixes {
    const Fix *items;
    uint32_t count;
} Fixes;

/* The best first. A misspelled id costs a look at every id. */
Fixes fixes_for(Arena *arena, Checker *checker, const Diagnostic *diagnostic);
/* For the warnings and the first few errors on the lines that `span` touches. A warning can
 * also be ignored. Finds the errors first. */
Fixes fixes_in(Arena *arena, Checker *checker, Span span);
