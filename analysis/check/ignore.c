#include "analysis/check/ignore.h"

#include "analysis/grammar/spelling.h"
#include "analysis/ir/comments.h"

#define MARKER "@ignore"

_Static_assert(CHECK_CODE_COUNT <= 64, "CheckCodes needs more bits");

Str ignore_add(Arena *arena, CheckCodes *codes, Str name) {
    Spelling spelling = {.word = name};
    for (CheckCode code = 0; code < CHECK_CODE_COUNT; code++) {
        const CheckKind *kind = diagnostic_kind(code);
        spelling_offer(&spelling, str_of(kind->code), false);
        if (!str_equal(name, str_of(kind->code)))
            continue;
        if (kind->severity == SEVERITY_ERROR)
            return str_format(arena, "%s is an error, and errors cannot be ignored", kind->code);
        *codes |= UINT64_C(1) << code;
        return (Str){0};
    }
    if (!spelling.count)
        return str_format(arena, "no finding has the code '%.*s'", STR_ARG(name));
    return str_format(arena, "no finding has the code '%.*s'; the nearest is %.*s", STR_ARG(name),
                      STR_ARG(spelling.guesses[0]));
}

/* From the end of the instruction to the end of its line, or to the next instruction. */
static Span rest_of_line(const Ir *ir, InstRef inst) {
    Span rest = comments_gap_after(ir, inst);
    uint32_t end = text_line_at(ir->text, rest.start).end;
    return (Span){rest.start, end < rest.end ? end : rest.end};
}

/* A ';' starts each remark of the comment, so that "; @assume 3 ; @ignore CODE" says both. */
bool ignore_is_asked(const Ir *ir, InstRef inst, CheckCode code) {
    Str comment = text_view(ir->text, comments_next(ir->text, rest_of_line(ir, inst)));
    enum { AT_START, IN_CODES, IN_PROSE } state = AT_START;
    for (size_t at = 0, end; at < comment.length; at = end + 1) {
        for (end = at; end < comment.length && !strchr(" \t,;", comment.data[end]);)
            end++;
        Str word = str_slice(comment, at, end);
        if (state == IN_CODES && str_equal(word, str_of(diagnostic_kind(code)->code)))
            return true;
        if (state == AT_START && word.length)
            state = str_equal(word, STR(MARKER)) ? IN_CODES : IN_PROSE;
        if (end < comment.length && comment.data[end] == ';')
            state = AT_START;
    }
    return false;
}

TextEdit ignore_edit(Arena *arena, const Ir *ir, InstRef inst, CheckCode code) {
    uint32_t end = rest_of_line(ir, inst).end;
    if (end != text_line_at(ir->text, end).end)
        return (TextEdit){0};
    return (TextEdit){{end, end},
                      str_format(arena, "  ; " MARKER " %s", diagnostic_kind(code)->code)};
}
