/* Tells assembly from other text, and a module from a piece of one, where the host does not say.
 * Both look only at the ends of a text, so a keystroke can afford them. */
#pragma once
#include "analysis/embed/survey.h"

/* Whether it has "Op" and a capital anywhere. Without that, nothing in it looks like assembly. */
bool likeness_has_opcode(Str text);
/* At least half of its first lines, comments aside, start as instructions do. */
bool likeness_is_assembly(const HostScan *survey, const Recipe *recipe, Str source);
/* Whether the text starts with "%id =", or with an opcode that has no result. */
bool likeness_starts_instruction(Str text);
/* It starts with a capability, has a memory model, and ends as a module can. */
bool likeness_is_whole(Str text);
