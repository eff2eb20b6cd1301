/* Hover. Its cost does not depend on how often an id is used. */
#pragma once
#include "analysis/ide/reader.h"

typedef struct Hover {
    Span span; /* the word that it is about */
    Str text;  /* empty if there is nothing to say */
} Hover;

Hover hover_at(Reader *reader, uint32_t offset, bool markdown);
