#include "server/cli/folders.h"

static bool is_module_name(const char *name, bool with_binaries) {
    return str_has_ending(str_of(name), ".spvasm") ||
           (with_binaries && str_has_ending(str_of(name), ".spv"));
}

static Status read_folder(Arena *arena, const char *folder, bool with_binaries, Paths *files,
                          Paths *folders) {
    Paths entries = {0};
    const char *failure = file_list(arena, folder, &entries);
    ARRAY_EACH (path, entries) {
        FileKind kind = file_kind(*path);
        if (kind == FILE_FOLDER && !file_is_link(*path))
            array_push(folders, *path);
        /* A broken link gets its message later; a pipe would block for ever. */
        else if (is_module_name(*path, with_binaries) &&
                 (kind == FILE_REGULAR || kind == FILE_MISSING))
            array_push(files, *path);
    }
    array_free(&entries);
    return failure ? output_error(STATUS_UNUSABLE, "%s: cannot be read: %s", folder, failure)
                   : STATUS_OK;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

Status folders_expand(Arena *arena, Paths *paths, const char *path, bool with_binaries) {
    if (!strcmp(path, "-") || file_kind(path) != FILE_FOLDER) {
        array_push(paths, path);
        return STATUS_OK;
    }
    uint32_t first = paths->count;
    Status status = STATUS_OK;
    Paths folders = {0};
    array_push(&folders, path);
    while (folders.count)
        if (read_folder(arena, folders.items[--folders.count], with_binaries, paths, &folders) !=
            STATUS_OK)
            status = STATUS_UNUSABLE;
    array_free(&folders);
    if (paths->count > first)
        qsort((void *)(paths->items + first), paths->count - first, sizeof path, compare_paths);
    else if (status == STATUS_OK)
        status = output_error(STATUS_UNUSABLE, "%s: the folder has no .spvasm%s file", path,
                              with_binaries ? " or .spv" : "");
    return status;
}
