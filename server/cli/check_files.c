#include "server/cli/check_files.h"

static bool is_module_name(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && (!strcmp(extension, ".spvasm") || !strcmp(extension, ".spv"));
}

static Status read_folder(Arena *arena, const char *folder, Paths *files, Paths *folders) {
    Paths entries = {0};
    const char *failure = file_list(arena, folder, &entries);
    ARRAY_EACH (path, entries) {
        FileKind kind = file_kind(*path);
        if (kind == FILE_FOLDER && !file_is_link(*path))
            array_push(folders, *path);
        /* A broken link gets its message later; a pipe would block for ever. */
        else if (is_module_name(*path) && (kind == FILE_REGULAR || kind == FILE_MISSING))
            array_push(files, *path);
    }
    array_free(&entries);
    return failure ? output_error(STATUS_UNUSABLE, "%s: cannot be read: %s", folder, failure)
                   : STATUS_OK;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

Status check_files_add(Arena *arena, Paths *paths, const char *path) {
    if (!strcmp(path, "-") || file_kind(path) != FILE_FOLDER) {
        array_push(paths, path);
        return STATUS_OK;
    }
    uint32_t first = paths->count;
    Status status = STATUS_OK;
    Paths folders = {0};
    array_push(&folders, path);
    while (folders.count)
        if (read_folder(arena, folders.items[--folders.count], paths, &folders) != STATUS_OK)
            status = STATUS_UNUSABLE;
    array_free(&folders);
    if (paths->count > first)
        qsort((void *)(paths->items + first), paths->count - first, sizeof path, compare_paths);
    else if (status == STATUS_OK)
        status = output_error(STATUS_UNUSABLE, "%s: the folder has no .spvasm or .spv file", path);
    return status;
}
