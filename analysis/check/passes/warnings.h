/* What the analyses find in valid code: warnings, and blocks that never run. */
#pragma once
#include "analysis/check/findings.h"

/* Remembers each function's notes, up to the first block that an edit affects. */
typedef struct Warnings Warnings;

Warnings *warnings_new(void);
void warnings_free(Warnings *warnings);
void warnings_restart(Warnings *warnings);
/* Goes through about `budget` more instructions, and skips broken functions. True once done. */
bool warnings_advance(Warnings *warnings, Findings *findings, bool fade, uint32_t budget);
/* For each "; @assume" of the text. */
void warnings_check_pins(Findings *findings);
