#include "server/cli/output.h"

#include "analysis/base/utf8.h"
#include "analysis/ide/markup.h"
#include "server/host/file.h"
#include "server/host/stream.h"

#include <stdio.h>

static bool is_safe(Str text, size_t at, Utf8Character character) {
    if (character.point == '\r')
        return at + 1 < text.length && text.data[at + 1] == '\n';
    return character.is_valid && (!utf8_is_control(character.point) || character.point == '\t' ||
                                  character.point == '\n');
}

void output_write(Str text) {
    if (!stream_is_terminal(STREAM_OUTPUT)) {
        stream_print(STREAM_OUTPUT, text);
        return;
    }
    Builder safe = {0};
    for (size_t at = 0; at < text.length;) {
        Utf8Character character = utf8_read(text.data + at, text.length - at);
        size_t end = at + character.length;
        builder_add(&safe, is_safe(text, at, character) ? str_slice(text, at, end)
                                                        : STR(UTF8_REPLACEMENT));
        at = end;
    }
    stream_print(STREAM_OUTPUT, builder_view(&safe));
    builder_free(&safe);
}

void output_error_list(const char *format, va_list arguments) {
    char message[8192];
    (void)vsnprintf(message, sizeof message, format, arguments);
    Builder line = {0};
    builder_text(&line, "spirv-analyzer: ");
    markup_line(&line, str_of(message), sizeof message);
    builder_char(&line, '\n');
    stream_print(STREAM_ERROR, builder_view(&line));
    builder_free(&line);
}

Status output_error(Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    output_error_list(format, arguments);
    va_end(arguments);
    return status;
}

Status output_save(const char *path, Str bytes) {
    if (!strcmp(path, "-")) {
        output_write(bytes);
        return STATUS_OK;
    }
    const char *failure = file_save(path, bytes);
    return failure ? output_error(STATUS_UNUSABLE, "cannot write %s: %s", path, failure)
                   : STATUS_OK;
}
