#include "server/cli/check_files.h"

#include <sys/stat.h>
#include <uv.h>

static bool is_module_name(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && (!strcmp(extension, ".spvasm") || !strcmp(extension, ".spv"));
}

static Status read_folder(Arena *arena, const char *folder, Paths *files, Paths *folders) {
    uv_fs_t request;
    int count = uv_fs_scandir(NULL, &request, folder, 0, NULL);
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (uv_dirent_t entry; count > 0 && !uv_fs_scandir_next(&request, &entry);) {
        const char *path = str_format(arena, "%s%s%s", folder, separator, entry.name).data;
        struct stat info;
        if (entry.name[0] == '.')
            continue;
        if (!lstat(path, &info) && S_ISDIR(info.st_mode))
            array_push(folders, path);
        /* A broken link gets its message later; a pipe would block for ever. */
        else if (is_module_name(entry.name) && (stat(path, &info) || S_ISREG(info.st_mode)))
            array_push(files, path);
    }
    uv_fs_req_cleanup(&request);
    if (count < 0)
        return output_error(STATUS_UNUSABLE, "%s: cannot be read: %s", folder, uv_strerror(count));
    return STATUS_OK;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

Status check_files_add(Arena *arena, Paths *paths, const char *path) {
    struct stat info;
    if (!strcmp(path, "-") || stat(path, &info) || !S_ISDIR(info.st_mode)) {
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
