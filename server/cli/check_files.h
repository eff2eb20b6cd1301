/* The files that the arguments of `check` stand for. */
#pragma once
#include "server/cli/output.h"
#include "server/host/file.h"

/* Appends `path` or, for a folder, the .spvasm and .spv files under it, sorted. Hidden folders and
 * links to folders below it are passed over. Reports a folder that is unreadable or has none. */
Status check_files_add(Arena *arena, Paths *paths, const char *path);
