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
/* The one error for a text in which this instruction shows that it is no plain assembly: it has a
 * terminal's colours, or is a module in another notation. Else its message is empty. */
Diagnostic source_other_form(const Findings *findings, InstRef inst);
/* The first of a terminal's colour codes that starts in the span; empty if there is none. */
Span source_colour_code(const Text *text, Span span);
