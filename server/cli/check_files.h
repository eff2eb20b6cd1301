/* The files that the arguments of `check` stand for. */
#pragma once
#include "analysis/base/array.h"
#include "server/cli/output.h"

typedef ARRAY(const char *) Paths;

/* Appends `path` or, for a folder, the .spvasm and .spv files under it, sorted. Hidden folders and
 * links to folders below it are passed over. Reports a folder that is unreadable or has none. */
Status check_files_add(Arena *arena, Paths *paths, const char *path);
