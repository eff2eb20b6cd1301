#include "server/core/running/run_inputs.h"

#include "analysis/base/ascii.h"
#include "server/core/json_file.h"
#include "server/core/request.h"
#include "server/core/running/picture.h"
#include "server/host/file.h"
#include "server/host/path.h"

#include <math.h>

enum { MAX_NESTING = 100 };

static bool fail(InputsReader *reader, const char *format, ...) PRINTF_LIKE(2);
static bool fail(InputsReader *reader, const char *format, ...) {
    Builder message = {0};
    va_list arguments;
    va_start(arguments, format);
    builder_format_list(&message, format, arguments);
    va_end(arguments);
    if (!reader->problem.length)
        reader->problem = builder_finish(&message, reader->arena);
    builder_free(&message);
    return false;
}

static const char *path_of(const InputsReader *reader, Str path) {
    Str folder = path_root_length(path) || !reader->folder.length ? STR("") : reader->folder;
    return str_format(reader->arena, "%.*s%.*s", STR_ARG(folder), STR_ARG(path)).data;
}

static bool read_text(InputsReader *reader, Str text, Datum *datum) {
    *datum = (Datum){.text = str_copy(reader->arena, text)};
    if (!str_has_ending(text, ".png"))
        return true;
    const char *path = path_of(reader, text), *failure = picture_load(reader->arena, path, datum);
    return !failure || fail(reader, "%s cannot be read: %s", path, failure);
}

/* A whole number may be meant for an integer, however it is written. */
static Str scalar_text(Arena *arena, const json_t *value) {
    double real = json_real_value(value);
    if (json_is_integer(value))
        return str_format(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return str_format(arena, real == trunc(real) && fabs(real) < 0x1p64 ? "%.0f" : "%.17g",
                          real);
    return str_of(json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
}

static bool read_datum(InputsReader *reader, json_t *value, Datum *datum, unsigned depth) {
    if (depth > MAX_NESTING)
        return fail(reader, "a value is nested more than %u deep", MAX_NESTING);
    if (json_is_string(value))
        return read_text(reader, request_text(value), datum);
    if (!json_is_array(value) && !json_is_object(value)) {
        *datum = (Datum){.text = scalar_text(reader->arena, value)};
        return true;
    }
    uint32_t count = (uint32_t)(json_array_size(value) + json_object_size(value));
    Datum *items = ARENA_NEW(reader->arena, Datum, count);
    *datum =
        (Datum){json_is_array(value) ? DATUM_LIST : DATUM_RECORD, .items = items, .count = count};
    void *member = json_object_iter(value);
    for (uint32_t i = 0; i < count; i++, member = json_object_iter_next(value, member)) {
        if (!read_datum(reader, member ? json_object_iter_value(member) : json_array_get(value, i),
                        &items[i], depth + 1))
            return false;
        if (member)
            items[i].name = str_copy(reader->arena, str_of(json_object_iter_key(member)));
    }
    return true;
}

static bool add_value(InputsReader *reader, const char *place, json_t *value, uint32_t invocation) {
    RunInput input = {.place = str_copy(reader->arena, str_of(place)), .invocation = invocation};
    if (!read_datum(reader, value, &input.value, 0))
        return false;
    array_push(&reader->values, input);
    return true;
}

/* Decimal numbers with `separator` between them. Gives how many, or 0 if that is not all. */
static uint32_t read_numbers(Str text, char separator, uint64_t *numbers, uint32_t most) {
    uint32_t count = 0;
    for (size_t at = 0; count < most; at++) {
        size_t start = at;
        for (numbers[count] = 0;
             at < text.length && ascii_is_digit(text.data[at]) && at - start < 18; at++)
            numbers[count] = numbers[count] * 10 + (uint64_t)(text.data[at] - '0');
        if (at == start || (at < text.length && text.data[at] != separator))
            return 0;
        count++;
        if (at == text.length)
            return count;
    }
    return 0;
}

bool inputs_set_numbers(InputsReader *reader, const char *key, const char *label, Str text) {
    RunInputs *inputs = &reader->inputs;
    uint32_t *triple = !strcmp(key, "groups")          ? inputs->groups
                       : !strcmp(key, "workgroupSize") ? inputs->workgroup_size
                                                       : NULL;
    bool is_index = !strcmp(key, "invocation"), is_steps = !strcmp(key, "maxSteps");
    uint64_t numbers[3] = {1, 1, 1};
    bool fits = read_numbers(text, ',', numbers, triple ? 3 : 1);
    for (unsigned i = 0; i < 3; i++)
        fits &= (numbers[i] || is_index) && (numbers[i] <= INT32_MAX || is_steps);
    if (!fits)
        return fail(reader, "%s takes %s, not '%.*s'", label,
                    triple     ? "one to three positive numbers"
                    : is_index ? "a number from 0"
                               : "a positive number",
                    STR_ARG(text));
    for (unsigned i = 0; triple && i < 3; i++)
        triple[i] = (uint32_t)numbers[i];
    if (is_steps)
        inputs->max_steps = numbers[0];
    else if (!triple)
        *(is_index ? &inputs->invocation : &inputs->subgroup_size) = (uint32_t)numbers[0];
    return true;
}

static bool set_numbers(InputsReader *reader, const char *key, const json_t *value) {
    Builder text = {0};
    for (size_t i = 0; i < json_array_size(value); i++)
        builder_format(&text, "%s%s", i ? "," : "",
                       scalar_text(reader->arena, json_array_get(value, i)).data);
    if (!json_is_array(value))
        builder_add(&text, json_is_string(value) ? request_text(value)
                                                 : scalar_text(reader->arena, value));
    return inputs_set_numbers(reader, key, key, builder_finish(&text, reader->arena));
}

bool inputs_add_buffer(InputsReader *reader, Str binding, Str path) {
    uint64_t numbers[2] = {0};
    RunBuffer buffer = {.is_push_constants = str_equal(binding, STR("push"))};
    if (!buffer.is_push_constants &&
        (read_numbers(binding, '.', numbers, 2) != 2 || (numbers[0] | numbers[1]) > UINT32_MAX))
        return fail(reader, "a buffer is bound to SET.BINDING or to push, not to '%.*s'",
                    STR_ARG(binding));
    buffer.set = (uint32_t)numbers[0];
    buffer.binding = (uint32_t)numbers[1];
    Builder bytes = {0};
    const char *failure = file_read(path_of(reader, path), &bytes);
    buffer.bytes = builder_finish(&bytes, reader->arena);
    array_push(&reader->buffers, buffer);
    return !failure || fail(reader, "%s cannot be read: %s", path_of(reader, path), failure);
}

static bool add_values(InputsReader *reader, const char *key, json_t *object, uint32_t invocation) {
    const char *place;
    json_t *value;
    json_object_foreach(object, place, value) {
        if (!add_value(reader, place, value, invocation))
            return false;
    }
    return json_is_object(object) ||
           fail(reader, "%s must be an object that maps places to values", key);
}

/* A member of "invocations" or of "buffers". */
static bool add_numbered(InputsReader *reader, bool is_buffer, const char *key, json_t *value) {
    uint64_t invocation = 0;
    if (is_buffer)
        return json_is_string(value) ? inputs_add_buffer(reader, str_of(key), request_text(value))
                                     : fail(reader, "the buffer %s must be a path", key);
    if (!read_numbers(str_of(key), ',', &invocation, 1) || invocation > INT32_MAX)
        return fail(reader, "invocations are named by their numbers, not as '%s'", key);
    return add_values(reader, "each of the invocations", value, (uint32_t)invocation);
}

static bool add_member(InputsReader *reader, const char *key, json_t *value) {
    static const char *const numeric[] = {"groups", "workgroupSize", "subgroupSize", "maxSteps",
                                          "invocation"};
    for (size_t i = 0; i < COUNT_OF(numeric); i++)
        if (!strcmp(key, numeric[i]))
            return set_numbers(reader, key, value);
    if (!strcmp(key, "entry")) {
        reader->inputs.entry = str_copy(reader->arena, request_text(value));
        return json_is_string(value) || fail(reader, "entry must be a name");
    }
    if (!strcmp(key, "values"))
        return add_values(reader, key, value, RUN_EVERY_INVOCATION);
    if (strcmp(key, "invocations") != 0 && strcmp(key, "buffers") != 0)
        return add_value(reader, key, value, RUN_EVERY_INVOCATION);
    const char *name;
    json_t *member;
    json_object_foreach(value, name, member) {
        if (!add_numbered(reader, !strcmp(key, "buffers"), name, member))
            return false;
    }
    return json_is_object(value) || fail(reader, "%s must be an object", key);
}

bool inputs_add_json(InputsReader *reader, json_t *object, Str folder) {
    const char *key;
    json_t *value;
    reader->folder = folder;
    bool is_read = json_is_object(object) || fail(reader, "the inputs must be a JSON object");
    json_object_foreach(object, key, value) {
        is_read = is_read && add_member(reader, key, value);
    }
    reader->folder = (Str){0};
    return is_read;
}

bool inputs_add_text(InputsReader *reader, const char *path, Str text) {
    json_error_t error;
    json_t *object = json_file_parse(text, JSON_REJECT_DUPLICATES, &error);
    if (!object)
        return fail(reader, "%s:%d:%d: %s", path, error.line, error.column, error.text);
    bool is_read = inputs_add_json(reader, object, path_folder(path));
    json_decref(object);
    if (!is_read)
        reader->problem = str_format(reader->arena, "%s: %.*s", path, STR_ARG(reader->problem));
    return is_read;
}

bool inputs_add_file(InputsReader *reader, const char *path) {
    Builder bytes = {0};
    const char *failure = file_read(path, &bytes);
    bool is_read = failure ? fail(reader, "%s cannot be read: %s", path, failure)
                           : inputs_add_text(reader, path, builder_view(&bytes));
    builder_free(&bytes);
    return is_read;
}

bool inputs_add_assumption(InputsReader *reader, Str text) {
    const char *equals = text.length ? memchr(text.data, '=', text.length) : NULL;
    if (!equals)
        return fail(reader, "an assumption is PLACE=VALUE, not '%.*s'", STR_ARG(text));
    size_t at = (size_t)(equals - text.data);
    RunInput input = {.place = str_copy(reader->arena, str_slice(text, 0, at)),
                      .invocation = RUN_EVERY_INVOCATION};
    if (!read_text(reader, str_slice(text, at + 1, text.length), &input.value))
        return false;
    array_push(&reader->values, input);
    return true;
}

RunInputs inputs_finish(InputsReader *reader) {
    RunInputs inputs = reader->inputs;
    inputs.values = ARENA_ITEMS(reader->arena, reader->values);
    inputs.value_count = reader->values.count;
    inputs.buffers = ARENA_ITEMS(reader->arena, reader->buffers);
    inputs.buffer_count = reader->buffers.count;
    array_free(&reader->values);
    array_free(&reader->buffers);
    return inputs;
}
