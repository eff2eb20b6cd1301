#include "analysis/syntax/text.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

static Str random_text(Arena *arena, Random *random) {
    static const char alphabet[] = "ab \r\n\n";
    uint32_t length =
        random_below(random, 20) ? random_below(random, 6) : random_below(random, 3000);
    char *text = arena_alloc(arena, length, 1);
    for (uint32_t i = 0; i < length; i++)
        text[i] = alphabet[random_below(random, sizeof alphabet - 1)];
    return (Str){text, length};
}

static void check_lines(const Text *text, Str model) {
    uint32_t line = 0, start = 0;
    for (uint32_t at = 0; at <= model.length; at++) {
        if (at < model.length && model.data[at] != '\n' && model.data[at] != '\r')
            continue;
        Span span = text_line(text, line);
        if (span.start != start || span.end != at || text_line_of(text, start) != line ||
            text_line_of(text, at) != line || text_line_near(text, at % (line + 3), at) != line)
            ck_abort_msg("line %u is %u..%u, not %u..%u", line, start, at, span.start, span.end);
        at += at + 1 < model.length && model.data[at] == '\r' && model.data[at + 1] == '\n';
        start = at + 1;
        line++;
    }
    ck_assert_uint_eq(text_line_count(text), line);
}

START_TEST(follows_a_plain_string_through_random_edits) {
    Random random = {1};
    Arena arena = {0};
    Text *text = text_copy(STR(""));
    Str model = STR("");
    for (int round = 0; round < 3000; round++) {
        uint32_t start = random_below(&random, model.length + 1);
        uint32_t most = (uint32_t)model.length - start;
        uint32_t end = start + random_below(&random, round % 20 && most > 4 ? 4 : most + 1);
        Str added = random_text(&arena, &random);
        model = str_format(&arena, "%.*s%.*s%s", (int)start, model.data, STR_ARG(added),
                           model.data + end);
        TextEdit edit = round % 2 ? text_difference(text, model) : (TextEdit){{start, end}, added};
        ck_assert_uint_le(edit.span.end - edit.span.start, end - start);
        text_replace(text, edit.span, edit.text);
        text_move_gap(text, random_below(&random, model.length + 1));

        Builder whole = {0};
        text_append_edited(text, (TextEdits){0}, &whole);
        ck_assert(str_equal(builder_view(&whole), model));
        builder_free(&whole);
        check_lines(text, model);
    }
    text_free(text);
    arena_free(&arena);
}
END_TEST

SUITE("text", follows_a_plain_string_through_random_edits)
