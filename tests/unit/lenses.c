#include "analysis/ide/hints/lens.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

static void write_first_word(Builder *out, const Ir *ir, Span span) {
    Str text = text_view(ir->text, span);
    const char *space = memchr(text.data, ' ', text.length);
    builder_add(out, space ? (Str){text.data, (size_t)(space - text.data)} : text);
}

/* A line for each lens: where it is, its title, and where a click leads. */
static void check_way(FixtureWay way, LensOptions options, const char *source,
                      const char *expected) {
    Fixture fixture = fixture_new(source, way);
    Reader reader = reader_open(fixture.module);
    Lenses lenses = {0};
    lenses_all(&reader, &options, &lenses);
    Builder shown = {0};
    ARRAY_EACH (lens, lenses) {
        LensAction action = lens_resolve(&reader, *lens);
        write_first_word(&shown, fixture.ir, ir_span(fixture.ir, lens->inst));
        builder_format(&shown, " {%.*s}", STR_ARG(action.title));
        ARRAY_EACH (target, action) {
            builder_char(&shown, ' ');
            write_first_word(&shown, fixture.ir, *target);
        }
        builder_char(&shown, '\n');
    }
    ck_assert_str_eq(shown.length ? shown.data : "", expected);
    builder_free(&shown);
    array_free(&lenses);
    reader_close(&reader);
    fixture_free(&fixture);
}

static void check(LensOptions options, const char *source, const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++)
        check_way(way, options, source, expected);
}

START_TEST(functions_show_their_size_and_callers) {
    check(
        (LensOptions){.functions = true},
        IN_MAIN(
            "%a = OpFunctionCall %void %f\n%b = OpFunctionCall %void %f\n") "%f = OpFunction %void "
                                                                            "None %fn\n%start = "
                                                                            "OpLabel\nOpReturn\nOpF"
                                                                            "unctionEnd\n"
                                                                            "%g = OpFunction %void "
                                                                            "None %fn\n",
        "%main {1 block, 6 instructions} %entry\n%main {entry point} OpEntryPoint\n"
        "%f {1 block, 4 instructions} %start\n%f {1 caller (2 calls)} %a %b\n"
        "%g {0 blocks, 1 instruction} %g\n%g {0 callers} %g\n");
}
END_TEST

START_TEST(only_blocks_where_paths_join_have_lenses) {
    check((LensOptions){.blocks = true}, UNKNOWNS(DIAMOND("%c")),
          "%join {predecessors %then, %else} OpBranch OpBranch\n%join {dominator %entry} %entry\n");
}
END_TEST

START_TEST(loops_say_how_often_they_run) {
    LensOptions options = {.loops = true, .blocks = true};
    check(options, UNKNOWNS(COUNTING("%int_4", "")),
          "%header {runs 4 times} OpBranchConditional\n");
    check(options, UNKNOWNS(COUNTING("%bound", "%bound = OpFunctionCall %int %main\n")),
          "%header {loop with 1 exit} OpBranchConditional\n");
    check(options, IN_MAIN("OpBranch %spin\n%spin = OpLabel\nOpBranch %spin\n%after = OpLabel\n"),
          "%spin {never ends} %spin\n");
}
END_TEST

START_TEST(only_repeated_work_is_called_the_same) {
    check((LensOptions){.redundant = true},
          BUFFERS("%a = OpIMul %int %x %int_3\n%b = OpIMul %int %int_3 %x\n"
                  "%again = OpLoad %int %input\n%itself = OpIAdd %int %x %int_0\n"
                  "%p = OpAccessChain %ptr_float %lone %int_0\n%q = OpAccessChain %ptr_float %lone "
                  "%int_0\n"
                  "%k = OpIAdd %int %int_3 %int_4\n%l = OpIAdd %int %int_3 %int_4\n"),
          "%b {same as %a} %a\n");
}
END_TEST

START_TEST(source_lines_are_shown_where_they_change) {
    check((LensOptions){.source_lines = true},
          IN_MODULE("%file = OpString \"src/a.comp\"\nOpSource GLSL 450 %file \"one\ntwo\"\n", "",
                    "OpLine %file 1 0\nOpLine %file 1 9\nOpLine %file 2 0\nOpLine %file 3 0\n"
                    "OpLine %file 0 0\nOpLine %lost 1 0\nOpLine %file\n"),
          "OpLine {a.comp:1  one} one\nOpLine {a.comp:2  two} two\nOpLine {a.comp:3} %file\n"
          "OpLine {%lost:1} OpLine\n");
}
END_TEST

START_TEST(a_huge_module_keeps_the_lenses_of_functions_and_loops) {
    Builder source = {0};
    for (unsigned i = 0; i < LENS_DETAIL_LIMIT; i++)
        builder_text(&source, "OpNoLine\n");
    builder_text(&source, UNKNOWNS(COUNTING("%int_4", "") DIAMOND("%c")));
    check_way(FIXTURE_OPENED, (LensOptions){.loops = true, .blocks = true}, source.data,
              "%header {runs 4 times} OpBranchConditional\n");
    builder_free(&source);
}
END_TEST

SUITE("lenses", functions_show_their_size_and_callers, only_blocks_where_paths_join_have_lenses,
      loops_say_how_often_they_run, only_repeated_work_is_called_the_same,
      source_lines_are_shown_where_they_change,
      a_huge_module_keeps_the_lenses_of_functions_and_loops)
