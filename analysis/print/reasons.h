/* Why something differs between invocations, as steps that a person can follow. */
#pragma once
#include "analysis/flow/uniformity/uniformity.h"
#include "analysis/print/view.h"

/* A sentence in three pieces, of which the middle one is code and may be empty. */
typedef struct Reason {
    InstRef inst;
    const char *before;
    Str code;
    const char *after;
} Reason;

enum { MAX_REASON_STEPS = 7 };

/* From the effect back to the built-in or the input. A long chain loses its middle. */
typedef struct Reasons {
    Reason items[MAX_REASON_STEPS];
    uint32_t count;
    Str source; /* the code of the last step, if the chain starts there */
} Reasons;

/* The texts are in the viewer's arena. */
Reasons reasons_for(Viewer *viewer, const Uniformity *uniformity, CauseRef ref);
