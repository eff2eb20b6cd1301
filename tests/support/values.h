/* What the sweep says of the ids %r, %a and %b. Each check opens the text, and also types it in. */
#pragma once

/* `expected` is the value of %r, "?" if there is none, and then what it assumes. */
void values_check(const char *source, const char *expected);

typedef enum { VALUES_APART, VALUES_EQUAL, VALUES_REDUNDANT } ValuesRelation;

/* How %b stands to %a. */
void values_relate(const char *source, ValuesRelation expected);
