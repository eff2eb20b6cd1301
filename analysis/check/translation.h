/* SPIRV-Tools' messages, moved to their place in the text and put into its own ids. */
#pragma once
#include "analysis/check/findings.h"
#include "analysis/check/verdict.h"

/* With `has_own_numbers`, the validator's id 7 is %7, and not the seventh id of the text. */
void translation_report(Findings *findings, const Verdict *verdict, Target target,
                        bool has_own_numbers);
