/* JSON written straight into a buffer, for replies too long to build as a tree.
 *
 * Each call writes one value, or opens one, and puts in the commas. `key` names the member when
 * inside an object, and needs no escapes; it is null in an array, at the top and after writer_key.
 * A zeroed Writer is empty. */
#pragma once
#include "analysis/base/str.h"
#include "protocol/position.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct Writer {
    Builder bytes;
    bool needs_comma;
} Writer;

void writer_object(Writer *out, const char *key);
void writer_end_object(Writer *out);
void writer_array(Writer *out, const char *key);
void writer_end_array(Writer *out);
/* For a key that is not the program's own. */
void writer_key(Writer *out, const char *data, size_t length);

void writer_null(Writer *out, const char *key);
void writer_bool(Writer *out, const char *key, bool value);
void writer_number(Writer *out, const char *key, uint64_t value);
/* These take any bytes, and write U+FFFD for those that are no UTF-8. */
void writer_string(Writer *out, const char *key, const char *data, size_t length);
/* The same in pieces, none of which may end inside a character. */
void writer_begin_string(Writer *out, const char *key);
void writer_characters(Writer *out, const char *data, size_t length);
void writer_end_string(Writer *out);
void writer_text(Writer *out, const char *key, const char *text);
void writer_position(Writer *out, const char *key, Position position);
void writer_range(Writer *out, const char *key, PositionRange range);
/* Moves in the one value that `value` holds, and leaves that writer empty. */
void writer_nested(Writer *out, const char *key, Writer *value);
/* Moves the items of the array that `list` holds into the open array, and leaves that writer
 * empty. False, with no change, if it holds another value. */
bool writer_splice(Writer *out, Writer *list);
/* Writes again what lies between two lengths that `bytes` has had: whole members, each with the
 * comma before it. */
void writer_repeat(Writer *out, size_t start, size_t end);
/* Starts a new line. Another member or item must follow. */
void writer_break(Writer *out);
/* Takes over the reference. A null pointer is written as null. */
void writer_json(Writer *out, const char *key, json_t *value);
