/* What commands print and save. Text from a file never reaches a terminal as a control. */
#pragma once
#include "analysis/base/str.h"

#include <stdarg.h>

typedef enum {
    STATUS_OK,
    STATUS_FAILED,   /* the file has errors, is not formatted, or the change is refused */
    STATUS_UNUSABLE, /* bad usage, or a file that cannot be read or written */
} Status;

/* To standard output: byte for byte into a file or a pipe. On a terminal, every control but tab
 * and the line ends becomes U+FFFD; the program's own colours go through stream_print.
 * Nothing is buffered, so write in large pieces. */
void output_write(Str text);
/* One line on standard error, after the program's name. Returns `status`. */
Status output_error(Status status, const char *format, ...) PRINTF_LIKE(2);
void output_error_list(const char *format, va_list arguments);
/* As file_save, but "-" is standard output. Reports a failure itself. */
Status output_save(const char *path, Str bytes);
