#include "server/core/json_file.h"

#include "analysis/check/checker.h"

#include <stdio.h>

json_t *json_file_parse(Str bytes, size_t flags, json_error_t *error) {
    Str mark = STR(TEXT_BYTE_ORDER_MARK);
    size_t skipped = str_starts_with(bytes, mark) ? mark.length : 0;
    json_t *json =
        json_loadb(bytes.length ? bytes.data + skipped : "", bytes.length - skipped, flags, error);
    const char *problem = json ? NULL : checker_encoding_problem(bytes);
    if (problem)
        (void)snprintf(error->text, sizeof error->text, "%s", problem);
    return json;
}
