#include "server/cli/check_result.h"

#include "analysis/base/ascii.h"
#include "analysis/check/fixes/fixes.h"
#include "analysis/ide/markup.h"
#include "analysis/ir/source_line.h"
#include "protocol/position.h"

enum {
    CONTEXT_BYTES = 100, /* of a long line, on each side of the place */
    MAX_FIXED = 20,      /* a fix may look at every id */
};

typedef struct Locator {
    const Text *text;         /* of the file */
    const HostRegion *region; /* that the diagnostics are of, or null */
    Span plain; /* the last line found to be ASCII, so that a huge one is read only once */
    Sources sources;
} Locator;

/* Editors do not show a byte-order mark, so it takes no column. */
static Span visible_line(const Text *text, uint32_t offset) {
    Span line = text_line_at(text, offset);
    if (!line.start && str_starts_with(text_view(text, line), STR(TEXT_BYTE_ORDER_MARK)))
        line.start = (uint32_t)strlen(TEXT_BYTE_ORDER_MARK);
    return line;
}

static uint32_t clamp(uint32_t offset, Span span) {
    return offset < span.start ? span.start : offset > span.end ? span.end : offset;
}

static uint32_t units_in(const Text *text, Span span) {
    Str bytes = text_view(text, span);
    return position_units(ENCODING_UTF16, bytes.data, bytes.length);
}

static uint32_t column_of(Locator *locator, uint32_t offset) {
    Span line = visible_line(locator->text, offset);
    Span before = {line.start, clamp(offset, line)};
    bool is_plain = locator->plain.start == line.start && locator->plain.end == line.end;
    if (!is_plain && units_in(locator->text, line) != line.end - line.start)
        return units_in(locator->text, before) + 1;
    locator->plain = line;
    return before.end - before.start + 1;
}

static Location locate(Locator *locator, Span span) {
    return (Location){text_line_of(locator->text, span.start) + 1, column_of(locator, span.start),
                      text_line_of(locator->text, span.end) + 1, column_of(locator, span.end)};
}

/* Appends the text safely, and to `marker` as much of `fill`. Tabs stay tabs in both. */
static void show(Builder *source, Builder *marker, Str text, char fill) {
    size_t start = source->length;
    for (size_t at = 0, end; at < text.length; at = end + 1) {
        for (end = at; end < text.length && !ascii_is_blank(text.data[end]);)
            end++;
        markup_line(source, str_slice(text, at, end), SIZE_MAX);
        if (end < text.length)
            builder_char(source, text.data[end]);
    }
    for (size_t i = start; fill && i < source->length; i++)
        if ((source->data[i] & 0xC0) != 0x80)
            builder_char(marker, source->data[i] == '\t' ? '\t' : fill);
}

static void quote_source(Problem *problem, Arena *arena, const Text *text, Span span) {
    Span line = visible_line(text, span.start), window = line;
    span.start = clamp(span.start, line);
    if (span.start - line.start > CONTEXT_BYTES)
        window.start = span.start - CONTEXT_BYTES;
    if (line.end - span.start > CONTEXT_BYTES)
        window.end = span.start + CONTEXT_BYTES;
    span.end = clamp(span.end, (Span){span.start, window.end});

    Builder source = {0}, marker = {0};
    show(&source, &marker, window.start > line.start ? STR("...") : STR(""), ' ');
    show(&source, &marker, text_view(text, (Span){window.start, span.start}), ' ');
    size_t caret = marker.length;
    show(&source, &marker, text_view(text, span), '~');
    if (marker.length == caret)
        builder_char(&marker, '~');
    marker.data[caret] = '^';
    show(&source, &marker, text_view(text, (Span){span.end, window.end}), 0);
    builder_text(&source, window.end < line.end ? "..." : "");
    problem->source = builder_finish(&source, arena);
    problem->marker = builder_finish(&marker, arena);
}

static Span in_file(const Locator *locator, Span span) {
    return locator->region ? region_host_span(locator->region, span) : span;
}

static const char *printable(Arena *arena, Str text) {
    Builder line = {0};
    markup_line(&line, text, SIZE_MAX);
    return builder_finish(&line, arena).data;
}

static struct Origin origin_of(Arena *arena, Sources *sources, Span span) {
    const Ir *ir = sources->ir;
    InstRef inst = ir_at_offset(ir, span.start);
    /* The line of a block is set after its label. */
    if (ir_inst(ir, inst)->opcode == SpvOpLabel)
        inst = ir_last_of(ir, inst);
    SourceLine line = ir_inst(ir, inst)->block ? source_line_of(ir, inst) : (SourceLine){0};
    SourceText source = line.file ? source_line_text(arena, sources, line) : (SourceText){0};
    if (!source.file.length)
        return (struct Origin){0};
    return (struct Origin){printable(arena, source.file), printable(arena, source.text),
                           line.number};
}

static Remark remark_of(Arena *arena, Locator *locator, Span span, Str message) {
    return (Remark){locate(locator, in_file(locator, span)), str_copy(arena, message).data,
                    origin_of(arena, &locator->sources, span)};
}

static void add_fixes(Problem *problem, Arena *arena, Checker *checker,
                      const Diagnostic *diagnostic) {
    Arena scratch = {0};
    Fixes fixes = fixes_for(&scratch, checker, diagnostic);
    const char **titles = ARENA_NEW(arena, const char *, fixes.count);
    for (uint32_t i = 0; i < fixes.count; i++)
        titles[i] = str_copy(arena, fixes.items[i].title).data;
    problem->fixes = titles;
    problem->fix_count = fixes.count;
    arena_free(&scratch);
}

void check_result_add(CheckResult *result, Checker *checker, const Input *input) {
    Arena *arena = &result->arena;
    Locator locator = {.text = input->host ? host_text(input->host) : input->ir->text,
                       .region = input->region,
                       .sources.ir = input->ir};
    Diagnostics diagnostics = checker_diagnostics(checker);
    ARRAY_EACH (diagnostic, diagnostics) {
        if (input->region && !region_shows(input->region, diagnostic, &result->seen))
            continue;
        Remark *related = ARENA_NEW(arena, Remark, diagnostic->related_count);
        for (uint32_t i = 0; i < diagnostic->related_count; i++)
            related[i] = remark_of(arena, &locator, diagnostic->related[i].span,
                                   diagnostic->related[i].message);
        Problem problem = {
            .kind = diagnostic_kind(diagnostic->code),
            .remark = remark_of(arena, &locator, diagnostic->span, diagnostic->message),
            .related = related,
            .related_count = diagnostic->related_count,
        };
        if (diagnostic->span.end)
            quote_source(&problem, arena, locator.text, in_file(&locator, diagnostic->span));
        if (result->problems.count < MAX_FIXED)
            add_fixes(&problem, arena, checker, diagnostic);
        array_push(&result->problems, problem);
        if (problem.kind->severity == SEVERITY_ERROR ||
            diagnostic->code == CHECK_VALIDATOR_UNFINISHED)
            result->status = STATUS_FAILED;
    }
    source_line_free(&locator.sources);
}

void check_result_refuse(CheckResult *result, CheckCode code, Str message, const Text *text,
                         Span span) {
    Problem problem = {
        .kind = diagnostic_kind(code),
        .remark = {.location = {1, 1, 1, 1}, .message = printable(&result->arena, message)}};
    if (text)
        problem.remark.location = locate(&(Locator){.text = text}, span);
    if (span.start < span.end)
        quote_source(&problem, &result->arena, text, span);
    array_push(&result->problems, problem);
    result->status = STATUS_FAILED;
}

void check_result_free(CheckResult *result) {
    arena_free(&result->arena);
    array_free(&result->problems);
    map_free(&result->seen);
}
