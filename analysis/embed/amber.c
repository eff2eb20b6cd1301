/* The shaders of an Amber script, in either dialect: AmberScript and VkScript. */
#include "analysis/base/scan.h"
#include "analysis/check/target.h"
#include "analysis/embed/survey.h"

typedef enum { BODY_NONE, BODY_OTHER, BODY_UNSAID, BODY_ASSEMBLY } ScriptBody;

/* SHADER stage name FORMAT [TARGET_ENV target] [FILE path | VIRTUAL_FILE path] */
static ScriptBody read_shader_command(Str rest, Recipe *recipe) {
    scan_word(&rest);
    scan_word(&rest);
    Str format = scan_word(&rest), next = scan_word(&rest);
    if (str_equal(next, STR("TARGET_ENV"))) {
        const Environment *environment = target_environment(scan_word(&rest));
        recipe->target = environment ? environment->name : NULL;
        next = scan_word(&rest);
    }
    if (scan_is_one_of(format, " PASSTHROUGH ") || scan_is_one_of(next, "FILE VIRTUAL_FILE "))
        return BODY_NONE;
    return str_equal(format, STR("SPIRV-ASM")) ? BODY_ASSEMBLY : BODY_OTHER;
}

static ScriptBody read_command(Str line, Literal *literal, Recipe *recipe) {
    if (str_starts_with(line, STR("["))) {
        literal->quoting = QUOTING_SECTION;
        return scan_search(line, STR(" shader spirv]")) < line.length ? BODY_ASSEMBLY : BODY_NONE;
    }
    line.length = scan_find(line, 0, '#');
    Str command = scan_word(&line);
    literal->quoting = QUOTING_AMBER;
    if (str_equal(command, STR("SHADER")))
        return read_shader_command(line, recipe);
    return str_equal(command, STR("VIRTUAL_FILE")) ? BODY_UNSAID : BODY_NONE;
}

void survey_amber(HostScan *survey, Str source) {
    size_t at = survey_start(source);
    while (at < source.length) {
        Literal literal = {0};
        Recipe recipe = {.extent = EXTENT_WHOLE};
        ScriptBody body = read_command(scan_line(source, &at), &literal, &recipe);
        if (body == BODY_NONE || !scan_ends_line(source, at - 1))
            continue;
        literal.span.start = (uint32_t)at;
        survey_measure(&literal, source);
        recipe.is_declared = body == BODY_ASSEMBLY;
        if (body != BODY_OTHER)
            survey_add_alone(survey, source, literal, recipe);
        at = literal.span.end;
    }
}
