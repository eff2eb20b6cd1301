/* The fenced code of a Markdown file, also in lists and quotations. */
#include "analysis/base/ascii.h"
#include "analysis/base/scan.h"
#include "analysis/embed/survey.h"

#define ASSEMBLY_LABELS "spvasm spirv spir-v spirv-asm spv SPIR-V SPIRV "
/* People pick these for want of a better one. The first is none at all. */
#define VAGUE_LABELS " text txt plaintext asm assembly llvm "

enum { SHORTEST_FENCE = 3 };

/* Indentation, or the marker of a quotation or of a list's item. */
static bool may_precede_fence(char byte) {
    return ascii_is_digit(byte) || (byte && strchr(" \t>-*+.)", byte));
}

/* False if the line opens no fence. */
static bool read_fence(Str line, Literal *literal, Str *label) {
    uint32_t start = 0;
    while (start < line.length && may_precede_fence(line.data[start]))
        start++;
    uint32_t end = start;
    while (end < line.length && line.data[end] == line.data[start])
        end++;
    Str info = str_slice(line, end, line.length);
    if (end - start < SHORTEST_FENCE ||
        (line.data[start] != '~' &&
         (line.data[start] != '`' || scan_find(info, 0, '`') < info.length)))
        return false;
    *literal = (Literal){.quoting = QUOTING_FENCE,
                         .margin = start,
                         .mark_length = end - start,
                         .mark_distance = (uint32_t)line.length + 1 - start};
    *label = scan_word(&info);
    return true;
}

void survey_markdown(HostScan *survey, Str source) {
    size_t at = survey_start(source);
    while (at < source.length) {
        Literal literal;
        Str label;
        if (!read_fence(scan_line(source, &at), &literal, &label) ||
            !scan_ends_line(source, at - 1))
            continue;
        literal.span.start = (uint32_t)at;
        survey_measure(&literal, source);
        Recipe recipe = {.extent = EXTENT_UNSAID,
                         .is_declared = scan_is_one_of(label, ASSEMBLY_LABELS)};
        if (recipe.is_declared || scan_is_one_of(label, VAGUE_LABELS))
            survey_add_alone(survey, source, literal, recipe);
        /* Unless it opens the next fence, the line that ends this one is passed by. */
        size_t end = at = literal.span.end;
        if (read_fence(scan_line(source, &at), &literal, &label) && label.length)
            at = end;
    }
}
