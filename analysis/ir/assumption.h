/* Finds the comments that say "; @assume TEXT". */
#pragma once
#include "analysis/ir/filecheck.h"

/* The TEXT, which may be empty, if the '@' at this offset starts such a comment; else all zero. */
Span assumption_at(const Ir *ir, uint32_t at);
/* Whether that is the VALUE of the instruction before it, rather than a PLACE=VALUE. */
bool assumption_is_trailing(const Ir *ir, Span text);
/* The function whose variables a comment at this offset can name first, or 0. */
InstRef assumption_scope(const Ir *ir, uint32_t offset);
/* Appends the defined ids that start a PLACE, in order. Looks through the whole text. */
void assumption_ids(const Ir *ir, CheckedIds *out);
