/* A binary module that is written out in hexadecimal: as words or bytes with "0x", perhaps as the
 * initializer of a C array, or as bare pairs of digits. */
#pragma once
#include "analysis/syntax/text.h"

/* Whether the bytes start with SPIR-V's magic number, in either byte order. */
bool hex_is_magic(Str bytes);
/* Whether the first numbers of the text, after any comments and declaration, spell it. */
bool hex_is_module(Str text);
/* Appends the bytes that such a text spells. Returns the first word that does not belong there, or
 * an empty span. */
Span hex_read(Str text, Builder *bytes);
