/* What may be written at the cursor, the likeliest first. Never runs a function's sweep. */
#pragma once
#include "analysis/flow/module.h"
#include "analysis/ide/role.h"
#include "analysis/ide/spec.h"

enum { COMPLETION_MAX_IDS = 50 };

typedef struct Completion {
    Str label, detail;
    Str insert;    /* replaces the span */
    Str filter;    /* what the typed text matched, if that is not the label */
    Role role;     /* of an id */
    SpecItem spec; /* of a name of the grammar */
    bool is_snippet;
} Completion;

typedef struct Completions {
    const Completion *items;
    uint32_t count;
    Span span; /* within the cursor's line */
} Completions;

/* The list rests on what is typed so far, so ask again as that changes. */
Completions completion_at(Arena *arena, Module *module, uint32_t offset, bool snippets);
