/* The order of a module's sections, and the nesting of functions, blocks and instructions. */
#pragma once
#include "analysis/check/findings.h"

/* Zero it. */
typedef struct Placement {
    uint8_t section;
    InstRef section_start;
    InstRef function, entry, block; /* the open function, its first label, and the open block's */
    InstRef last;                   /* the instruction before, not counting debug lines */
    bool prologue;                  /* only variables or phis since the label */
    bool in_run;                    /* the last instruction was out of place too */
    bool lost;     /* something unreadable or missing may have opened or closed anything */
    bool given_up; /* raw words or graphs: the validator can tell, and we cannot */
    bool has_memory_model;
    bool declarations_in_doubt; /* something unreadable may be a capability or an extension */
} Placement;

/* Call for each instruction in order. False if it is out of place. One that is not whole may have
 * been meant as any other. */
bool placement_check(Placement *placement, Findings *findings, InstRef inst, bool is_whole);
void placement_finish(Placement *placement, Findings *findings);
