/* Gives an id another name, at every mention. */
#pragma once
#include "analysis/ir/ir.h"

typedef struct Rename {
    TextEdits edits;
    const char *refusal; /* why there are no edits, as a sentence; null if it went ahead */
} Rename;

/* The '%' of `name` may be left out. */
Rename rename_id(Arena *arena, const Ir *ir, IdRef id, Str name);
