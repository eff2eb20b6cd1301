/* Gathers a run's inputs from JSON, from options and from files; docs/running.md has the format.
 * Whatever can fail returns false, and the first failure leaves its message in `problem`. */
#pragma once
#include "analysis/base/array.h"
#include "analysis/run/inputs.h"

#include <jansson.h>

/* The editors take the inputs of a module from the file of its name and this ending. */
#define INPUTS_ENDING ".inputs.json"

/* Zero it and set `arena`, which then owns all that it reads. What is added later wins. */
typedef struct InputsReader {
    Arena *arena;
    RunInputs inputs; /* without its lists, until inputs_finish */
    Str problem;
    /* Private. */
    ARRAY(RunInput) values;
    ARRAY(RunBuffer) buffers;
    Str folder;
} InputsReader;

/* Paths in it start from `folder`, which is empty or ends with a separator. */
bool inputs_add_json(InputsReader *reader, json_t *object, Str folder);
bool inputs_add_file(InputsReader *reader, const char *path);
/* The same for the text that the file would have. */
bool inputs_add_text(InputsReader *reader, const char *path, Str text);
/* "PLACE=VALUE". A value that ends in ".png" is a file. */
bool inputs_add_assumption(InputsReader *reader, Str text);
/* The binding is "SET.BINDING" or "push". */
bool inputs_add_buffer(InputsReader *reader, Str binding, Str path);
/* A key of the JSON object that is about the dispatch, with its numbers as "8,8,1". */
bool inputs_set_numbers(InputsReader *reader, const char *key, const char *label, Str text);
/* Call once, also after a failure. */
RunInputs inputs_finish(InputsReader *reader);
