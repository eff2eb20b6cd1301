/* PNG files, through libpng. */
#pragma once
#include "analysis/run/inputs.h"

/* Makes the file's pixels a datum in the arena. Returns null, or why it cannot. */
const char *picture_load(Arena *arena, const char *path, Datum *pixels);
