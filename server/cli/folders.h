/* The files that a folder on the command line stands for. */
#pragma once
#include "server/cli/output.h"
#include "server/host/file.h"

/* Appends `path` or, for a folder, the .spvasm files under it, sorted, and the .spv files too if
 * asked. Hidden folders and links to folders below it are passed over. Reports a folder that is
 * unreadable or has none. */
Status folders_expand(Arena *arena, Paths *paths, const char *path, bool with_binaries);
