/* The shaders of an Amber script, in either dialect: AmberScript and VkScript. */
#include "analysis/check/target.h"
#include "analysis/embed/lines.h"
#include "analysis/embed/survey.h"

typedef enum { BODY_NONE, BODY_OTHER, BODY_UNSAID, BODY_ASSEMBLY } ScriptBody;

/* SHADER stage name FORMAT [TARGET_ENV target] [FILE path | VIRTUAL_FILE path] */
static ScriptBody read_shader_command(Str rest, Recipe *recipe) {
    lines_take_word(&rest);
    lines_take_word(&rest);
    Str format = lines_take_word(&rest), next = lines_take_word(&rest);
    if (str_equal(next, STR("TARGET_ENV"))) {
        const Environment *environment = target_environment(lines_take_word(&rest));
        recipe->target = environment ? environment->name : NULL;
        next = lines_take_word(&rest);
    }
    if (lines_is_one_of(format, " PASSTHROUGH ") || lines_is_one_of(next, "FILE VIRTUAL_FILE "))
        return BODY_NONE;
    return str_equal(format, STR("SPIRV-ASM")) ? BODY_ASSEMBLY : BODY_OTHER;
}

static ScriptBody read_command(Str line, Literal *literal, Recipe *recipe) {
    if (str_starts_with(line, STR("["))) {
        literal->quoting = QUOTING_SECTION;
        return lines_search(line, STR(" shader spirv]")) < line.length ? BODY_ASSEMBLY : BODY_NONE;
    }
    line.length = lines_find(line, 0, '#');
    Str command = lines_take_word(&line);
    literal->quoting = QUOTING_AMBER;
    if (str_equal(command, STR("SHADER")))
        return read_shader_command(line, recipe);
    return str_equal(command, STR("VIRTUAL_FILE")) ? BODY_UNSAID : BODY_NONE;
}

void survey_amber(Survey *survey, Str source) {
    size_t at = str_starts_with(source, STR(TEXT_BYTE_ORDER_MARK)) ? 3 : 0;
    while (at < source.length) {
        Literal literal = {0};
        Recipe recipe = {.extent = EXTENT_WHOLE};
        ScriptBody body = read_command(lines_take(source, &at), &literal, &recipe);
        if (body == BODY_NONE || source.data[at - 1] != '\n')
            continue;
        literal.span.start = (uint32_t)at;
        survey_measure(&literal, source);
        recipe.is_declared = body == BODY_ASSEMBLY;
        if (body != BODY_OTHER)
            survey_add_alone(survey, source, literal, recipe);
        at = literal.span.end;
    }
}
