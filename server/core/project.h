/* A project's own settings: the nearest .spirv-analyzer.json at or above a file. */
#pragma once
#include "server/core/settings.h"

#define PROJECT_FILE ".spirv-analyzer.json"

/* Applies those of the file at `path`, which need not exist. Returns what is wrong with them, or
 * nothing; what could be read is applied all the same. */
Str project_read(Arena *arena, const char *path, Settings *settings);
