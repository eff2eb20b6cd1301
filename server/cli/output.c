#include "server/cli/output.h"

#include "analysis/base/utf8.h"
#include "analysis/ide/markup.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

static bool is_safe(Str text, size_t at, Utf8Character character) {
    if (character.point == '\r')
        return at + 1 < text.length && text.data[at + 1] == '\n';
    return character.is_valid && (!utf8_is_control(character.point) || character.point == '\t' ||
                                  character.point == '\n');
}

/* main reports a failure to write, once. */
static void put(Str text) {
    if (text.length)
        (void)fwrite(text.data, 1, text.length, stdout);
}

void output_write(Str text) {
    if (!isatty(STDOUT_FILENO)) {
        put(text);
        return;
    }
    for (size_t at = 0; at < text.length;) {
        Utf8Character character = utf8_read(text.data + at, text.length - at);
        size_t end = at + character.length;
        put(is_safe(text, at, character) ? str_slice(text, at, end) : STR(UTF8_REPLACEMENT));
        at = end;
    }
}

void output_error_list(const char *format, va_list arguments) {
    char message[8192];
    (void)vsnprintf(message, sizeof message, format, arguments);
    Builder line = {0};
    builder_text(&line, "spirv-analyzer: ");
    markup_line(&line, str_of(message), sizeof message);
    builder_char(&line, '\n');
    (void)fflush(stdout);
    (void)fputs(line.data, stderr);
    builder_free(&line);
}

Status output_error(Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    output_error_list(format, arguments);
    va_end(arguments);
    return status;
}

/* Saving. These return 0 or an errno. */

static int write_and_close(FILE *file, Str bytes, bool to_disk) {
    if (!file)
        return errno;
    bool is_written = (!bytes.length || fwrite(bytes.data, bytes.length, 1, file)) &&
                      !fflush(file) && !(to_disk && fsync(fileno(file)));
    int failure = is_written ? 0 : errno;
    return fclose(file) && !failure ? errno : failure;
}

static mode_t default_permissions(void) {
    mode_t mask = umask(0);
    (void)umask(mask);
    return 0666 & ~mask;
}

/* `old` is null if there is no such file yet. */
static int replace(const char *path, const struct stat *old, Str bytes) {
    const char *slash = strrchr(path, '/');
    Builder temporary = {0};
    builder_format(&temporary, "%.*s.spirv-analyzer-XXXXXX", slash ? (int)(slash + 1 - path) : 0,
                   path);
    int file = mkstemp(temporary.data);
    int failure = file < 0 ? errno : 0;
    if (!failure) {
        /* Only root may give a file away, and some file systems have no permissions. */
        if (old)
            (void)!fchown(file, old->st_uid, old->st_gid);
        (void)fchmod(file, old ? old->st_mode & 0777 : default_permissions());
        failure = write_and_close(fdopen(file, "wb"), bytes, true);
        if (!failure && rename(temporary.data, path))
            failure = errno;
        if (failure)
            (void)remove(temporary.data);
    }
    builder_free(&temporary);
    return failure;
}

static int save(const char *path, Str bytes) {
    struct stat old;
    if (stat(path, &old)) {
        bool is_new = errno == ENOENT && lstat(path, &old);
        /* What is left is an error, which fopen repeats, or a link to a file still to be made. */
        return is_new ? replace(path, NULL, bytes)
                      : write_and_close(fopen(path, "wb"), bytes, true);
    }
    if (!S_ISREG(old.st_mode))
        return write_and_close(fopen(path, "wb"), bytes, false);
    char *target = realpath(path, NULL);
    int failure = !target || access(target, W_OK) ? errno : replace(target, &old, bytes);
    free(target);
    return failure;
}

Status output_save(const char *path, Str bytes) {
    if (!strcmp(path, "-")) {
        output_write(bytes);
        return STATUS_OK;
    }
    int failure = save(path, bytes);
    if (failure)
        return output_error(STATUS_UNUSABLE, "cannot write %s: %s", path,
                            uv_strerror(uv_translate_sys_error(failure)));
    return STATUS_OK;
}
