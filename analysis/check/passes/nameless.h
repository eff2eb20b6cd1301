/* A definition that has lost its name, and the id that this leaves undefined, are one mistake. */
#pragma once
#include "analysis/check/findings.h"

/* At the end. Where just one undefined id could be the name that an error of
 * findings_note_nameless lacks, it becomes a related location of that error. */
void nameless_match(Findings *findings);
