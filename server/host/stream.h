/* The standard streams, and other open descriptors. These wait even for one that does not block,
 * and keep no buffer: write in large pieces. */
#pragma once
#include "analysis/base/str.h"

typedef enum { STREAM_INPUT, STREAM_OUTPUT, STREAM_ERROR } Stream;

/* Call once, first. A closed pipe or a limit on file size is then an error, and not a signal, and
 * a terminal takes colours. */
void stream_prepare(void);
bool stream_is_terminal(Stream stream);
/* A terminal, unless NO_COLOR is set. */
bool stream_takes_colour(Stream stream);
/* If standard output fails, the program ends with status 2. It says why, unless the reader left. */
void stream_print(Stream stream, Str bytes);

/* For server/host itself. Failures are libuv's negative codes. */

/* How many bytes it read; 0 at the end. */
int stream_read(int descriptor, char *data, size_t room);
int stream_write(int descriptor, Str bytes);
