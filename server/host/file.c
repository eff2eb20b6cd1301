#include "server/host/file.h"

#include "server/host/path.h"
#include "server/host/stream.h"

#include <signal.h>
#include <stdlib.h>
#include <uv.h>

enum { MAX_FILE_BYTES = 512 << 20, LEAST_READ = 16 << 10 };

/* Calls one of libuv's uv_fs functions, and waits for it. */
#define CALL(name, ...) finish(&request, uv_fs_##name(NULL, &request, __VA_ARGS__, NULL))

static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static const char *reason(int result) {
    return result < 0 ? uv_strerror(result) : NULL;
}

/* Of the path, or else of the descriptor. All zero if there is no such file. */
static uv_stat_t status_of(const char *path, int descriptor) {
    uv_fs_t request;
    int result = path ? CALL(stat, path) : CALL(fstat, descriptor);
    return result ? (uv_stat_t){0} : request.statbuf;
}

static FileKind kind_of(uv_stat_t status) {
    uint64_t type = status.st_mode & S_IFMT;
    return type == S_IFREG   ? FILE_REGULAR
           : type == S_IFDIR ? FILE_FOLDER
           : status.st_mode  ? FILE_SPECIAL
                             : FILE_MISSING;
}

static bool is_same(uv_stat_t a, uv_stat_t b) {
    return a.st_mode && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

FileKind file_kind(const char *path) {
    return kind_of(status_of(path, STREAM_INPUT));
}

bool file_is_link(const char *path) {
    uv_fs_t request;
    return !CALL(lstat, path) && (request.statbuf.st_mode & S_IFMT) == S_IFLNK;
}

bool file_is_same(const char *path, const char *other) {
    uv_stat_t status = status_of(path, STREAM_INPUT);
    return kind_of(status) == FILE_REGULAR && is_same(status, status_of(other, STREAM_INPUT));
}

const char *file_read(const char *path, Builder *bytes) {
    uv_fs_t request;
    int file = path ? CALL(open, path, UV_FS_O_RDONLY, 0) : STREAM_INPUT;
    if (file < 0)
        return reason(file);
    uint64_t size = status_of(NULL, file).st_size, total = 0;
    int count = 1;
    while (count > 0 && size <= MAX_FILE_BYTES && total <= MAX_FILE_BYTES) {
        char *room = builder_room(bytes, total < size ? size - total + 1 : size ? 1 : LEAST_READ);
        count = stream_read(file, room, bytes->capacity - bytes->length - 1);
        size_t length = count > 0 ? (size_t)count : 0;
        room[length] = '\0';
        bytes->length += length;
        total += length;
    }
    if (path)
        CALL(close, file);
    return count > 0 ? "it is over the limit of 512 MiB" : reason(count);
}

/* Saving */

static int close_after(int file, int failure) {
    uv_fs_t request;
    int closed = CALL(close, file);
    return failure ? failure : closed;
}

static int write_through(const char *path, Str bytes) {
    uv_fs_t request;
    int file = CALL(open, path, UV_FS_O_WRONLY | UV_FS_O_CREAT, 0666);
    return file < 0 ? file : close_after(file, stream_write(file, bytes));
}

/* Writes a new file beside the old one, if there is one, and renames it. */
static int replace(const char *path, uv_stat_t old, Str bytes) {
    uv_fs_t request;
    Builder temporary = {0};
    builder_format(&temporary, "%.*s.spirv-analyzer-%d-", STR_ARG(path_folder(path)),
                   (int)uv_os_getpid());
    builder_number(&temporary, uv_hrtime());
    int file = CALL(open, temporary.data, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL,
                    old.st_mode ? 0600 : 0666);
    int failure = file;
    if (file >= 0) {
        /* Only root may give a file away, and some file systems have no permissions. */
        if (old.st_mode) {
            CALL(fchown, file, (uv_uid_t)old.st_uid, (uv_gid_t)old.st_gid);
            CALL(fchmod, file, (int)(old.st_mode & 0777));
        }
        failure = stream_write(file, bytes);
        failure = close_after(file, failure ? failure : CALL(fsync, file));
        failure = failure ? failure : CALL(rename, temporary.data, path);
        if (failure)
            CALL(unlink, temporary.data);
    }
    builder_free(&temporary);
    return failure;
}

static int write_at(int file, Str bytes, size_t start, size_t end) {
    uv_fs_t request;
    for (int count; start < end; start += (size_t)count) {
        uv_buf_t part = uv_buf_init((char *)bytes.data + start, (unsigned)(end - start));
        count = CALL(write, file, &part, 1, (int64_t)start);
        if (count <= 0)
            return count ? count : UV_EIO;
    }
    return 0;
}

/* A file with several names must stay the same file. Its new end is written first, so that a lack
 * of room shows while the old bytes are still there. */
static int overwrite(const char *path, uv_stat_t old, Str bytes) {
    uv_fs_t request;
    int file = CALL(open, path, UV_FS_O_WRONLY, 0);
    if (file < 0)
        return file;
    size_t end = bytes.length > old.st_size ? old.st_size : bytes.length - (bytes.length > 0);
    int failure = write_at(file, bytes, end, bytes.length);
    failure = failure ? failure : write_at(file, bytes, 0, end);
    int cut = CALL(ftruncate, file, (int64_t)(failure ? old.st_size : bytes.length));
    failure = failure ? failure : cut;
    return close_after(file, failure ? failure : CALL(fsync, file));
}

static int save_regular(const char *path, uv_stat_t old, Str bytes) {
    uv_fs_t request, target;
    if (!old.st_mode)
        return replace(path, old, bytes);
    if (old.st_nlink > 1)
        return overwrite(path, old, bytes);
    int failure = CALL(access, path, W_OK);
    if (failure)
        return failure;
    if (!file_is_link(path))
        return replace(path, old, bytes);
    failure = uv_fs_realpath(NULL, &target, path, NULL);
    return finish(&target, failure ? failure : replace(target.ptr, old, bytes));
}

/* A signal such as Ctrl+C takes effect afterwards, when no half-written file is left. */
static int save_undisturbed(const char *path, uv_stat_t old, Str bytes) {
#ifndef _WIN32
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_BLOCK, &all, &before);
#endif
    int failure = save_regular(path, old, bytes);
#ifndef _WIN32
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
#endif
    return failure;
}

/* The open descriptor that the path stands for, or -1. */
static int descriptor_of(const char *path, uv_stat_t status) {
    Str folder = path_folder(path);
    if (status.st_mode &&
        (str_equal(folder, STR("/dev/fd/")) || str_equal(folder, STR("/proc/self/fd/"))))
        return (int)strtol(path + folder.length, NULL, 10);
    for (int stream = STREAM_OUTPUT; stream <= STREAM_ERROR; stream++)
        if (is_same(status, status_of(NULL, stream)) && file_is_link(path))
            return stream;
    return -1;
}

const char *file_save(const char *path, Str bytes) {
    uv_stat_t old = status_of(path, 0);
    int descriptor = descriptor_of(path, old);
    if (descriptor >= 0)
        return reason(stream_write(descriptor, bytes));
    /* A device, a pipe, or a link to a file that is still to be made. */
    if (old.st_mode ? kind_of(old) != FILE_REGULAR : file_is_link(path))
        return reason(write_through(path, bytes));
    return reason(save_undisturbed(path, old, bytes));
}

/* Folders */

const char *file_list(Arena *arena, const char *folder, Paths *entries) {
    uv_fs_t request;
    int count = uv_fs_scandir(NULL, &request, folder, 0, NULL);
    bool has_backslashes = path_is_separator('\\') && strchr(folder, '\\');
    const char *separator = !folder[path_folder(folder).length] ? "" : has_backslashes ? "\\" : "/";
    for (uv_dirent_t entry; count > 0 && !uv_fs_scandir_next(&request, &entry);)
        if (entry.name[0] != '.')
            array_push(entries, str_format(arena, "%s%s%s", folder, separator, entry.name).data);
    return reason(finish(&request, count));
}

const char *file_make_folder(const char *path) {
    uv_fs_t request;
    Builder above = {0};
    int failure = UV_ENOENT;
    for (const char *at = path; *at; at++) {
        builder_char(&above, *at);
        if (!at[1] || path_is_separator(at[1]))
            failure = CALL(mkdir, above.data, 0777);
    }
    builder_free(&above);
    return file_kind(path) == FILE_FOLDER ? NULL : reason(failure);
}

const char *file_find_above(Arena *arena, const char *path, const char *name) {
    uv_fs_t request;
    Str start = path_folder(path);
    Builder candidate = {0};
    if (!uv_fs_realpath(NULL, &request, start.length ? str_copy(arena, start).data : ".", NULL))
        builder_format(&candidate, "%s/", (const char *)request.ptr);
    uv_fs_req_cleanup(&request);
    const char *found = NULL;
    size_t root = path_root_length(builder_view(&candidate));
    for (size_t length = candidate.length; length && length >= root && !found; length--) {
        if (!path_is_separator(candidate.data[length - 1]))
            continue;
        builder_truncate(&candidate, length);
        builder_text(&candidate, name);
        if (file_kind(candidate.data) == FILE_REGULAR)
            found = str_copy(arena, builder_view(&candidate)).data;
    }
    builder_free(&candidate);
    return found;
}
