/* Finds comments, which the IR does not keep. */
#pragma once
#include "analysis/ir/ir.h"

/* The first comment that starts in `between`, a stretch that holds no words; empty, at the end of
 * the stretch, if there is none. */
Span comments_next(const Text *text, Span between);
/* From the end of the instruction to the start of the next, or to the end of the text. For 0, what
 * precedes the first instruction. */
Span comments_gap_after(const Ir *ir, InstRef inst);
/* Whether the next instruction starts on the line where this one ends. False for 0. */
bool comments_gap_is_inline(const Ir *ir, InstRef inst);
