#include "server/host/path.h"

#include <ctype.h>
#include <stdlib.h>

#ifdef _WIN32
static const bool is_windows = true;
#else
static const bool is_windows = false;
#endif

bool path_is_separator(char byte) {
    return byte == '/' || (is_windows && byte == '\\');
}

static bool has_drive(Str path) {
    return is_windows && path.length >= 2 && isalpha((unsigned char)path.data[0]) &&
           path.data[1] == ':';
}

bool path_has_machine(Str path) {
    /* "\??\UNC\machine" is the kernel's own spelling, which Windows also opens. */
    return is_windows && path.length >= 2 && path_is_separator(path.data[0]) &&
           (path_is_separator(path.data[1]) || path.data[1] == '?');
}

size_t path_root_length(Str path) {
    size_t length = has_drive(path) ? 2 : 0;
    if (!path_has_machine(path))
        return length + (length < path.length && path_is_separator(path.data[length]));
    for (unsigned separators = 0; length < path.length && separators < 4; length++)
        separators += path_is_separator(path.data[length]);
    return length;
}

Str path_folder(const char *path) {
    Str folder = str_of(path);
    size_t least = has_drive(folder) ? 2 : 0;
    while (folder.length > least && !path_is_separator(path[folder.length - 1]))
        folder.length--;
    return folder;
}

void path_write_uri(Builder *uri, const char *path) {
    Str whole = str_of(path);
    if (has_drive(whole) && path_is_separator(path[2])) {
        builder_format(uri, "file:///%.2s", path);
        path += 2;
    } else if (path_is_separator(*path)) {
        builder_text(uri, path_has_machine(whole) ? "file:" : "file://");
    }
    for (const char *at = path; *at; at++) {
        if (path_is_separator(*at))
            builder_char(uri, '/');
        else if (isalnum((unsigned char)*at) || strchr("-._~", *at))
            builder_char(uri, *at);
        else
            builder_format(uri, "%%%02X", (unsigned char)*at);
    }
}

const char *path_of_uri(Arena *arena, Str uri) {
    char *path = strchr(str_copy(arena, uri).data, ':');
    if (!path)
        return NULL;
    path += str_starts_with(str_of(path), STR(":///")) ? 3 : 1;
    if (path[0] != '/')
        return NULL;
    char *to = path;
    for (const char *at = path; *at && *at != '?' && *at != '#'; at++) {
        bool is_escape =
            at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *to++ = is_escape ? (char)strtol((const char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
        at += is_escape ? 2 : 0;
    }
    *to = '\0';
    if (!*path)
        return NULL;
    /* Windows reads the files of another machine as it does its own. */
    if (path_is_separator(path[1]))
        return is_windows && str_starts_with(uri, STR("file:")) ? path : NULL;
    return path + has_drive(str_of(path + 1)); /* "/c:/shaders" */
}
