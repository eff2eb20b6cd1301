#include "analysis/embed/survey.h"

#include "analysis/embed/likeness.h"

void survey_free(HostScan *survey) {
    array_free(&survey->literals);
    array_free(&survey->parts);
    array_free(&survey->recipes);
}

bool survey_measure(Literal *literal, Str source) {
    uint32_t length =
        literal_measure(literal, str_slice(source, literal_opening(literal), source.length));
    literal->span.end = literal->span.start + length;
    return length != LITERAL_UNCLOSED;
}

void survey_add_alone(HostScan *survey, Str source, Literal literal, Recipe recipe) {
    recipe.first_part = survey->parts.count;
    recipe.part_count = literal.readers = 1;
    array_push(&survey->parts, survey->literals.count);
    array_push(&survey->literals, literal);
    if (!likeness_is_assembly(survey, &recipe, source))
        return;
    array_push(&survey->recipes, recipe);
    survey->literals.items[survey->literals.count - 1].owner = survey->recipes.count;
}
