/* How this system spells paths. Nothing here looks at a file. */
#pragma once
#include "analysis/base/str.h"

bool path_is_separator(char byte);
/* Whether it starts with a machine's name, as one on Windows may. */
bool path_has_machine(Str path);
/* The length of the part that has nothing above it: "/", and on Windows also "C:\", "C:" or
 * "\\machine\share\". It is 0 for a path that may be put after a folder. */
size_t path_root_length(Str path);
/* What precedes the last name of the path, with its separator; may be empty. */
Str path_folder(const char *path);
/* The path in a URI of any scheme; null if it has no absolute path, or one that is out of reach
 * on another machine. */
const char *path_of_uri(Arena *arena, Str uri);
/* Appends a URI reference, which has the scheme "file" if the path is absolute. */
void path_write_uri(Builder *uri, const char *path);
