#include "server/host/stream.h"

#include "analysis/base/memory.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { MAX_TRANSFER = 1 << 30, RETRY_MILLISECONDS = 1 };

#ifdef _WIN32

/* libuv reads and writes the handles themselves, so no line end is ever translated. */
void stream_prepare(void) {
    uv_disable_stdio_inheritance(); /* or a child would hold the editor's pipes open */
    for (int stream = STREAM_OUTPUT; stream <= STREAM_ERROR; stream++) {
        DWORD mode;
        if (GetConsoleMode(uv_get_osfhandle(stream), &mode))
            (void)SetConsoleMode(uv_get_osfhandle(stream),
                                 mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

/* A console would take bytes to be in its code page, which belongs to the shell. */
static int show(Stream stream, Str text) {
    if (!text.length || !stream_is_terminal(stream))
        return stream_write((int)stream, text);
    wchar_t *wide = memory_resize(NULL, text.length, sizeof *wide);
    DWORD count =
        (DWORD)MultiByteToWideChar(CP_UTF8, 0, text.data, (int)text.length, wide, (int)text.length);
    bool is_shown = WriteConsoleW(uv_get_osfhandle((int)stream), wide, count, &count, NULL);
    free(wide);
    return is_shown ? 0 : UV_EIO;
}

#else

void stream_prepare(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

static int show(Stream stream, Str text) {
    return stream_write((int)stream, text);
}

#endif

bool stream_is_terminal(Stream stream) {
    return uv_guess_handle((uv_file)stream) == UV_TTY;
}

bool stream_takes_colour(Stream stream) {
    const char *no_colour = getenv("NO_COLOR");
    return stream_is_terminal(stream) && !(no_colour && *no_colour);
}

/* The mode of a descriptor is shared with other processes, so it is left as it is. */
static int transfer(__typeof__(uv_fs_read) *move, int descriptor, char *data, size_t length) {
    uv_buf_t buffer = uv_buf_init(data, length < MAX_TRANSFER ? (unsigned)length : MAX_TRANSFER);
    for (;; uv_sleep(RETRY_MILLISECONDS)) {
        uv_fs_t request;
        int count = move(NULL, &request, descriptor, &buffer, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (count != UV_EAGAIN && count != UV_EINTR)
            return count;
    }
}

int stream_read(int descriptor, char *data, size_t room) {
    return transfer(uv_fs_read, descriptor, data, room);
}

int stream_write(int descriptor, Str bytes) {
    while (bytes.length) {
        int count = transfer(uv_fs_write, descriptor, (char *)bytes.data, bytes.length);
        if (count <= 0)
            return count ? count : UV_EIO;
        bytes = str_slice(bytes, (size_t)count, bytes.length);
    }
    return 0;
}

void stream_print(Stream stream, Str bytes) {
    int failure = show(stream, bytes);
    if (!failure || stream != STREAM_OUTPUT)
        return;
    if (failure != UV_EPIPE)
        (void)fprintf(stderr, "spirv-analyzer: cannot write to standard output: %s\n",
                      uv_strerror(failure));
    _Exit(2);
}
