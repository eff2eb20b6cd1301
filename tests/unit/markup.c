#include "analysis/ide/markup.h"
#include "analysis/base/array.h"
#include "analysis/ide/spec.h"
#include "tests/support/suite.h"

static void check_line(Str text, size_t most, const char *expected) {
    Builder line = {0};
    markup_line(&line, text, most);
    ck_assert_str_eq(line.data, expected);
    builder_free(&line);
}

static void check_markup(Markup *markup, const char *expected) {
    Arena arena = {0};
    ck_assert_str_eq(markup_finish(markup, &arena).data, expected);
    arena_free(&arena);
}

START_TEST(a_line_has_no_controls_or_malformed_bytes) {
    check_line(STR("a\r\n\t b"), 80, "a b");
    check_line(STR("\x1b[2J\0\x7f"), 80, "\uFFFD[2J\uFFFD\uFFFD");
    check_line(STR("é😀"), 80, "é😀");
    check_line(STR("\xc0\xaf|\xed\xa0\x80|\xe2\x82"), 80,
               "\uFFFD\uFFFD|\uFFFD\uFFFD\uFFFD|\uFFFD\uFFFD");
    check_line(STR("\xc2\x9b"), 80, "\uFFFD\uFFFD");
}
END_TEST

START_TEST(a_line_is_cut_between_characters) {
    check_line(STR("abcdef"), 4, "abcd…");
    check_line(STR("abcd"), 4, "abcd");
    check_line(STR("abcéf"), 4, "abcé…");
}
END_TEST

START_TEST(text_never_becomes_markdown) {
    Markup markup = {.markdown = true};
    markup_text(&markup, STR("[a](b) <i> *c* _d_ e_f"));
    check_markup(&markup, "\\[a\\](b) \\<i> \\*c\\* \\_d\\_ e_f");
    markup_code(&markup, STR("`a``\n\n# b"));
    check_markup(&markup, "``` `a`` # b ```");
    markup_block(&markup, "glsl", STR("a\r\n```\rb"));
    check_markup(&markup, "````glsl\na\n```\nb\n````");
}
END_TEST

START_TEST(plain_text_has_no_markup) {
    Markup markup = {0};
    markup_block(&markup, "glsl", STR("a * b"));
    markup_item(&markup);
    markup_code(&markup, STR("_c_"));
    markup_item(&markup);
    markup_link(&markup, STR("Page"), STR("https://example.com/"));
    check_markup(&markup, "a * b\n\n- _c_\n- Page: https://example.com/");
}
END_TEST

START_TEST(every_core_and_glsl_instruction_has_a_summary) {
    ARRAY_EACH (entry, grammar.opcodes)
        if (entry->version != GRAMMAR_NO_VERSION && !entry->extension_count && entry->value < 4096)
            ck_assert_msg(spec_summary((SpecItem){.entry = entry}), "%s", entry->name);
    ARRAY_EACH (entry, grammar.sets[grammar.glsl].instructions)
        ck_assert_msg(spec_summary((SpecItem){entry, grammar.glsl, 0}), "%s", entry->name);
}
END_TEST

SUITE("markup", a_line_has_no_controls_or_malformed_bytes, a_line_is_cut_between_characters,
      text_never_becomes_markdown, plain_text_has_no_markup,
      every_core_and_glsl_instruction_has_a_summary)
