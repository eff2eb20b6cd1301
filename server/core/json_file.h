/* A file of JSON that a person has saved. */
#pragma once
#include "analysis/base/str.h"

#include <jansson.h>

/* As json_loadb, but it skips a byte-order mark, and names UTF-16 as the cause of a failure. */
json_t *json_file_parse(Str bytes, size_t flags, json_error_t *error);
