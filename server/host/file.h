/* Files and folders. Whatever can fail returns null, or why it failed: "permission denied". */
#pragma once
#include "analysis/base/array.h"
#include "analysis/base/str.h"

typedef enum {
    FILE_MISSING, /* or out of reach */
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_SPECIAL, /* a device, a pipe or a socket */
} FileKind;

/* Of what the path leads to, through symbolic links. */
FileKind file_kind(const char *path);
bool file_is_link(const char *path);
/* Whether both lead to one regular file. A null path is standard input. */
bool file_is_same(const char *path, const char *other);

/* Appends all of the file, or of standard input for a null path. Refuses more than 512 MiB. */
const char *file_read(const char *path, Builder *bytes);
/* Replaces the file whole or not at all, and keeps its links, owner and permissions. A name for an
 * open stream, such as /dev/stdout, writes to that stream. */
const char *file_save(const char *path, Str bytes);

typedef ARRAY(const char *) Paths;

/* Appends the path of each entry of the folder, but for hidden ones. */
const char *file_list(Arena *arena, const char *folder, Paths *entries);
/* Makes the folder, and those above it, where they are missing. */
const char *file_make_folder(const char *path);
/* The regular file of this name in the folder of `path`, or else in the nearest folder above that
 * has one; null if none has. */
const char *file_find_above(Arena *arena, const char *path, const char *name);
