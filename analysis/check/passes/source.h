/* Checks of the file's bytes, below the level of words. */
#pragma once
#include "analysis/check/findings.h"

/* Zero it. */
typedef struct SourceScan {
    uint32_t offset;
    uint32_t nul_end; /* just after the first NUL; 0 if there is none */
    bool nul_reported, return_reported;
} SourceScan;

/* Reports a file that is no assembly at all, and then returns false. */
bool source_begin(Findings *findings);
/* Looks at about `bytes` more. True at the end of the text. */
bool source_advance(SourceScan *scan, Findings *findings, uint32_t bytes);
