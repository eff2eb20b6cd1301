#include "analysis/ide/editing/format.h"
#include "analysis/ide/editing/naming.h"
#include "analysis/ide/editing/rename.h"
#include "analysis/ide/navigation/navigation.h"
#include "tests/support/answer.h"
#include "tests/support/suite.h"

#define INDENT "               "

static Span whole(const Fixture *fixture) {
    return (Span){0, text_length(fixture->ir->text)};
}

static void formatted(Fixture *fixture, Builder *out) {
    text_append_edited(fixture->ir->text,
                       format_edits(&fixture->arena, fixture->ir, whole(fixture)), out);
    Module *again = module_open(text_copy(builder_view(out)), NULL);
    Span all = {0, (uint32_t)out->length};
    ck_assert_uint_eq(format_edits(&fixture->arena, module_ir(again), all).count, 0);
    module_close(again);
    builder_char(out, '$');
}

START_TEST(format_lays_out_words) {
    answer_check(formatted, "%a\t=  OpTypeBool  \n \t\nOpNop\n  %a_very_long_name = OpTypeVoid",
                 "          %a = OpTypeBool\n\n" INDENT "OpNop\n%a_very_long_name = OpTypeVoid\n$");
    answer_check(formatted, "OpNop OpNop\r\nOpName\r\n %a \"x  \r\n y\" ",
                 INDENT "OpNop\r\n" INDENT "OpNop\r\n" INDENT "OpName %a \"x  \r\n y\"\r\n$");
    answer_check(formatted, "\xEF\xBB\xBFOpNop\n", "\xEF\xBB\xBF" INDENT "OpNop\n$");
    answer_check(formatted, "OpCapability !1\n!0x00020011  !2\n",
                 INDENT "OpCapability !1\n" INDENT "!0x00020011 !2\n$");
    answer_check(formatted, "OpNop\rOpNop OpNop ; a",
                 INDENT "OpNop\r" INDENT "OpNop\r\n" INDENT "OpNop ; a\r\n$");
    answer_check(formatted, "", "$");
    answer_check(formatted, " \n ", "\n$");
}
END_TEST

START_TEST(format_keeps_comments) {
    answer_check(formatted, "; a \n   ; b\rOpNop\nOpName   ; c\n%a \"\";d\n; e",
                 "; a \n   ; b\rOpNop\n" INDENT "OpName   ; c\n" INDENT "    %a \"\";d\n; e\n$");
}
END_TEST

START_TEST(format_leaves_broken_lines) {
    answer_check(formatted, " OpTypo  1 \nOpNop  OpStore  %a \nOpNop\n OpName  %a \"x ",
                 " OpTypo  1 \nOpNop  OpStore  %a \n" INDENT "OpNop\n OpName  %a \"x $");
    answer_check(formatted, "%s = OpTypeStruct\n%half\n", "%s = OpTypeStruct\n%half\n$");
}
END_TEST

static void line_edits(Fixture *fixture, Builder *out) {
    TextEdits edits =
        format_edits(&fixture->arena, fixture->ir, (Span){fixture->cursor, fixture->cursor});
    ARRAY_EACH (edit, edits)
        builder_format(out, "%u-%u:%zu ", edit->span.start, edit->span.end, edit->text.length);
}

START_TEST(format_of_a_range_is_minimal) {
    answer_check(line_edits, "OpNop \n        %a =  OpType$0Bool\nOpNop", "7-7:2 19-20:0");
}
END_TEST

/* The new name is the comment on the first line. */
static void renamed(Fixture *fixture, Builder *out) {
    const Text *text = fixture->ir->text;
    Str name = text_view(text, (Span){1, text_line(text, 0).end});
    IdRef id = navigation_id_at(fixture->ir, fixture->cursor)->value;
    Rename rename = rename_id(&fixture->arena, fixture->ir, id, name);
    if (rename.refusal)
        builder_text(out, rename.refusal);
    else
        text_append_edited(text, rename.edits, out);
}

START_TEST(rename_changes_every_mention) {
    answer_check(renamed, ";y\nOpName %x \"%x\" ; %x\n%$0x=OpPhi %t %x %xx\nOpTypo %x",
                 ";y\nOpName %y \"%x\" ; %x\n%y=OpPhi %t %y %xx\nOpTypo %y");
    answer_check(renamed, ";%x\nOpBranch %$0x", ";%x\nOpBranch %x");
    answer_check(renamed, ";8\nOpBranch %$0010", ";8\nOpBranch %8");
}
END_TEST

START_TEST(rename_refuses_clashes_and_illegal_names) {
    const char *illegal = "An id is % and one or more of A-Z, a-z, 0-9 and _.";
    answer_check(renamed, ";%t\n%t = OpTypeBool\n%$0x = OpUndef %t",
                 "%t is already defined on line 2.");
    answer_check(renamed, ";t\n%$0x = OpUndef %t", "%t is already in use.");
    answer_check(renamed, ";0x8\n%$0x = OpUndef %8", "%8 is already in use.");
    answer_check(renamed, ";0\n%$0x = OpLabel", "No id can have the number 0.");
    answer_check(renamed, ";a.b\n%$0x = OpLabel", illegal);
    answer_check(renamed, ";\n%$0x = OpLabel", illegal);
}
END_TEST

START_TEST(rename_keeps_the_numbers_that_raw_words_may_name) {
    const char *refusal =
        "The raw words on line 3 may name ids by number, and this would renumber ids.";
    answer_check(renamed, ";t\n%$07 = OpTypeBool\n%x = OpUndef !7", refusal);
    answer_check(renamed, ";7\n%$0t = OpTypeBool\n%x = OpUndef !1", refusal);
    answer_check(renamed, ";u\n%$0t = OpTypeBool\n%x = OpUndef !1",
                 ";u\n%u = OpTypeBool\n%x = OpUndef !1");
}
END_TEST

static void named(Fixture *fixture, Builder *out) {
    Span span = fixture->cursor ? (Span){fixture->cursor, fixture->cursor} : whole(fixture);
    TextEdits edits = naming_edits(&fixture->arena, fixture->module, span);
    ck_assert_uint_eq(naming_count(fixture->module, span, 1), edits.count > 0);
    text_append_edited(fixture->ir->text, edits, out);
}

START_TEST(naming_goes_by_name_type_and_value) {
    answer_check(named,
                 "OpEntryPoint Vertex %9 \"go\"\nOpName %8 \"blend(vf4;\"\nOpName %10 \"float\"\n"
                 "OpDecorate %7 BuiltIn PointSize\n%1 = OpTypeFloat 32\n%2 = OpTypeVector %1 2\n"
                 "%3 = OpConstant %1 -1.5\n%4 = OpConstantComposite %2 %3 %3\n"
                 "%5 = OpSpecConstant %1 1\n%6 = OpTypePointer Output %1\n"
                 "%7 = OpVariable %6 Output\n%8 = OpTypo\n%9 = OpFunction %1 None %99\n"
                 "%10 = OpLabel\n%11 = OpUndef %1",
                 "OpEntryPoint Vertex %go \"go\"\nOpName %blend \"blend(vf4;\"\n"
                 "OpName %float \"float\"\nOpDecorate %PointSize BuiltIn PointSize\n"
                 "%float_2 = OpTypeFloat 32\n%vec2 = OpTypeVector %float_2 2\n"
                 "%float_n1_5 = OpConstant %float_2 -1.5\n"
                 "%vec2_n1_5_n1_5 = OpConstantComposite %vec2 %float_n1_5 %float_n1_5\n"
                 "%spec_float = OpSpecConstant %float_2 1\n"
                 "%ptr_Output_float = OpTypePointer Output %float_2\n"
                 "%PointSize = OpVariable %ptr_Output_float Output\n%blend = OpTypo\n"
                 "%go = OpFunction %float_2 None %99\n%float = OpLabel\n%11 = OpUndef %float_2");
    answer_check(named, "          %1 = OpTypeInt 32 0\n%2 = OpConstant %$01 7",
                 "       %uint = OpTypeInt 32 0\n%2 = OpConstant %uint 7");
    answer_check(named, "%1 = OpTypeBool\n%$02 = OpUndef %1", "%1 = OpTypeBool\n%2 = OpUndef %1");
}
END_TEST

START_TEST(naming_keeps_the_numbers_that_raw_words_may_name) {
    const char *text = "%1 = OpTypeFloat 32\n!0x40017 !2 !1 !4";
    answer_check(named, text, text);
}
END_TEST

SUITE("editing", format_lays_out_words, format_keeps_comments, format_leaves_broken_lines,
      format_of_a_range_is_minimal, rename_changes_every_mention,
      rename_refuses_clashes_and_illegal_names, rename_keeps_the_numbers_that_raw_words_may_name,
      naming_goes_by_name_type_and_value, naming_keeps_the_numbers_that_raw_words_may_name)
