#include "analysis/ir/filecheck.h"

#include "analysis/base/ascii.h"
#include "analysis/ir/comments.h"

enum { MAX_PREFIXES = 32 };

static bool is_of_word(char byte) {
    return ascii_is_letter(byte) || ascii_is_digit(byte) || byte == '_' || byte == '-';
}

/* The word before the colon in "; WORD: rest"; empty if the comment is not of that form. */
static Str directive_of(Str comment) {
    size_t start = 0;
    while (start < comment.length &&
           (comment.data[start] == ';' || ascii_is_blank(comment.data[start])))
        start++;
    size_t end = start;
    while (end < comment.length && is_of_word(comment.data[end]))
        end++;
    return str_slice(comment, start,
                     end < comment.length && comment.data[end] == ':' ? end : start);
}

/* Takes the first word off the text. */
static Str take_word(Str *text, const char *separators) {
    size_t start = 0;
    while (start < text->length && strchr(separators, text->data[start]))
        start++;
    size_t end = start;
    while (end < text->length && !strchr(separators, text->data[end]))
        end++;
    Str word = str_slice(*text, start, end);
    *text = str_slice(*text, end, text->length);
    return word;
}

/* Fills `values` with those of the options that start with `option`, be their dashes one or two. */
static uint32_t find_options(const Ir *ir, Str option, Str *values, uint32_t most) {
    uint32_t count = 0;
    for (Span rest = comments_gap_after(ir, 0); rest.start < rest.end;) {
        Span comment = comments_next(ir->text, rest);
        Str line = text_view(ir->text, comment);
        rest.start = comment.end;
        if (!str_equal(directive_of(line), STR("RUN")))
            continue;
        while (line.length && count < most) {
            Str word = take_word(&line, " \t=");
            if (str_starts_with(word, option) ||
                str_starts_with(word, str_slice(option, 1, option.length)))
                values[count++] = take_word(&line, " \t=\"'");
        }
    }
    return count;
}

Str filecheck_run_option(const Ir *ir, Str option) {
    Str value = STR("");
    find_options(ir, option, &value, 1);
    return value;
}

typedef struct CheckPrefixes {
    Str lists[MAX_PREFIXES]; /* each with commas between its prefixes */
    uint32_t count;
} CheckPrefixes;

/* A prefix may be followed by "-NEXT", "-DAG" and the like. */
static bool is_check(const CheckPrefixes *prefixes, Str directive) {
    for (uint32_t i = 0; directive.length && i < prefixes->count; i++) {
        for (Str list = prefixes->lists[i]; list.length;) {
            Str prefix = take_word(&list, ",");
            if (prefix.length && str_starts_with(directive, prefix) &&
                (directive.length == prefix.length || directive.data[prefix.length] == '-'))
                return true;
        }
    }
    return false;
}

static void add_ids(const Ir *ir, Span comment, CheckedIds *out) {
    for (uint32_t at = comment.start;
         (at = text_find(ir->text, (Span){at, comment.end}, '%')) < comment.end;) {
        Span span = {at, at + lexer_id_length(text_view(ir->text, (Span){at, comment.end}))};
        IdRef id = ir_find_id(ir, text_view(ir->text, span));
        /* In "%int_{{[0-9]+}}" the name goes on as a pattern. */
        bool goes_on = span.end < comment.end && strchr("{[(\\.*+?", text_byte(ir->text, span.end));
        if (ir_definition(ir, id) && !goes_on)
            array_push(out, (CheckedId){span, id});
        at = span.end;
    }
}

void filecheck_ids(const Ir *ir, Span span, CheckedIds *out) {
    CheckPrefixes prefixes = {{STR("CHECK")}, 1};
    prefixes.count += find_options(ir, STR("--check-prefix"), prefixes.lists + 1, MAX_PREFIXES - 1);
    while (span.start < span.end) {
        Span comment = comments_next(ir->text, span);
        /* Inside an instruction, a ';' may be part of a string. */
        const Operand *operand = comment.start < span.end ? ir_operand_at(ir, comment.start) : NULL;
        uint32_t operand_end = operand ? ir_operand_span(ir, operand).end : 0;
        span.start = operand_end > comment.start ? operand_end : comment.end;
        if (operand_end <= comment.start &&
            is_check(&prefixes, directive_of(text_view(ir->text, comment))))
            add_ids(ir, comment, out);
    }
}

CheckedId filecheck_id_at(const Ir *ir, uint32_t offset) {
    Span line = text_line_at(ir->text, offset);
    CheckedIds ids = {0};
    CheckedId found = {0};
    if (line.start <= offset && text_find(ir->text, line, ';') < offset)
        filecheck_ids(ir, line, &ids);
    ARRAY_EACH (checked, ids)
        if (checked->span.start <= offset && offset <= checked->span.end)
            found = *checked;
    array_free(&ids);
    return found;
}
