#include "server/core/project.h"

#include "server/core/json_file.h"
#include "server/host/file.h"

static Str apply(Arena *arena, Str text, Settings *settings) {
    json_error_t error;
    json_t *json = json_file_parse(text, 0, &error);
    if (!json)
        return str_format(arena, "line %d is not JSON: %s", error.line, error.text);
    Builder problems = {0};
    if (json_is_object(json))
        settings_read(settings, json, &problems);
    else
        builder_text(&problems, "it must hold a JSON object");
    json_decref(json);
    return builder_finish(&problems, arena);
}

Str project_read(Arena *arena, const char *path, Settings *settings) {
    const char *project = file_find_above(arena, path, PROJECT_FILE);
    if (!project)
        return (Str){0};
    Builder text = {0};
    const char *failure = file_read(project, &text);
    Str problem = failure ? str_of(failure) : apply(arena, builder_view(&text), settings);
    builder_free(&text);
    return problem.length ? str_format(arena, "%s: %.*s", project, STR_ARG(problem)) : problem;
}
