/* The modules of an Input, of which a host file has any number. */
#pragma once
#include "server/cli/input.h"

/* Call once the host is open. Enters the region of --line, or the only one; a command that takes
 * hosts needs neither. Returns why that failed, or an empty Str. */
Str regions_choose(const Invocation *invocation, Input *input);
/* Sets `module` and `ir` to the next module, for a command that takes hosts. Start `*next` at 0.
 * False after the last. */
bool regions_next(Input *input, uint32_t *next);
/* Edits of the whole file: what `make` gives for each module. They must change only layout and
 * comments, since those that the host cannot take are left out. */
TextEdits regions_edit_each(Arena *arena, Input *input, TextEdits (*make)(Arena *, const Input *));
