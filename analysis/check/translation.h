/* SPIRV-Tools' messages, moved to their place in the text and put into its own ids. */
#pragma once
#include "analysis/check/findings.h"
#include "analysis/check/verdict.h"

void translation_report(Findings *findings, const Verdict *verdict, Target target);
