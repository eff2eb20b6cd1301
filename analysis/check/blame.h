/* The validator puts an error of layout on the whole struct, and one of structure on a label or a
 * function. This finds the member or the branch that has to change. */
#pragma once
#include "analysis/check/findings.h"

typedef struct Blame {
    Anchor place;        /* without an instruction if it knows no better than the validator */
    const char *message; /* the validator's, or one that says more; in the findings' arena */
} Blame;

/* `ids` are those that the message mentions, in its order. */
Blame blame_find(Findings *findings, const char *message, const U32Array *ids);
