/* The findings that a person has asked not to see. An error cannot be ignored, since the checks
 * that come after it are not made. */
#pragma once
#include "analysis/check/diagnostic.h"

/* A bit for each CheckCode. */
typedef uint64_t CheckCodes;

/* Adds the code of this name. Returns why it cannot, or nothing. */
Str ignore_add(Arena *arena, CheckCodes *codes, Str name);
/* Whether a comment after the instruction, on its last line, says "@ignore" and names the code. */
bool ignore_is_asked(const Ir *ir, InstRef inst, CheckCode code);
/* Writes such a comment. Its text is empty if another instruction follows on the line. */
TextEdit ignore_edit(Arena *arena, const Ir *ir, InstRef inst, CheckCode code);
