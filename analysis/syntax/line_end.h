/* The line end for lines that an edit adds. */
#pragma once
#include "analysis/syntax/text.h"

/* LF or CRLF, like the first line's; followed by a NUL. A file of lone CRs gets CRLF, since a lone
 * CR would not end a comment. */
Str line_end_of(const Text *text);
