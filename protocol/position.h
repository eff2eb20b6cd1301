/* LSP positions, and how their columns count the bytes of a line. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { ENCODING_UTF16, ENCODING_UTF8 } Encoding;

typedef struct Position {
    uint32_t line, character;
} Position;

typedef struct PositionRange {
    Position start, end;
} PositionRange;

/* False if the JSON has another shape. Numbers out of range are clamped. */
bool position_read(const json_t *json, Position *position);
bool position_read_range(const json_t *json, PositionRange *range);

/* How many units the bytes take. In UTF-16, each byte that is no UTF-8 is one unit. */
uint32_t position_units(Encoding encoding, const char *data, size_t length);

typedef struct Column {
    uint32_t offset; /* in bytes; at most the length of the line */
    bool splits;     /* it lies between the two surrogates of the character at `offset` */
} Column;

Column position_column(Encoding encoding, const char *line, size_t length, uint32_t character);
