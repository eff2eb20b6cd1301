/* Which characters of a user's text are safe to show. */
#pragma once
#include "analysis/base/str.h"

/* The bytes of the character at `at`; 0 for a control, a mark that reorders text, or bad UTF-8. */
size_t printable_length(Str text, size_t at);
