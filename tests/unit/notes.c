/* Hints that say what an instruction computes or does. */
#include "tests/support/hinting.h"

/* %a and %b are inputs, and %v, %w and %out are variables, each with its name. */
#define NAMED(annotations, body)                                                                   \
    IN_MODULE(                                                                                     \
        "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n"                          \
        "%print = OpExtInstImport \"NonSemantic.DebugPrintf\"\n"                                   \
        "%text_t = OpString \"t\"\n%format = OpString \"%d\n\"\n"                                  \
        "OpName %a \"a\"\nOpName %b \"b\"\nOpName %v \"v\"\nOpName %w \"w\"\n"                     \
        "OpName %out \"out\"\nOpName %callee \"callee(i1;\"\n" annotations,                        \
        "%in = OpTypePointer Input %int\n%a = OpVariable %in Input\n"                              \
        "%b = OpVariable %in Input\n%private = OpTypePointer Private %int\n"                       \
        "%out = OpVariable %private Private\n"                                                     \
        "%none = OpExtInst %void %debug DebugExpression\n"                                         \
        "%t = OpExtInst %void %debug DebugLocalVariable %text_t %int %int %int %int %int %int\n"   \
        "%takes = OpTypeFunction %int %ptr_int\n%callee = OpFunction %int None %takes\n"           \
        "%arg = OpFunctionParameter %ptr_int\nOpFunctionEnd\n",                                    \
        "%v = OpVariable %ptr_int Function\n%w = OpVariable %ptr_int Function\n"                   \
        "%9 = OpVariable %ptr_int Function\n%1 = OpLoad %int %a\n%2 = OpLoad %int %b\n" body)
#define PLAIN(body) NAMED("", body)
#define GIVE(value) "%give" value " = OpExtInst %void %debug DebugValue %t %" value " %none\n"

static void check_note(const char *source, const char *expected, uint32_t width) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        Reader reader = reader_open(fixture.module);
        Hints hints = {0};
        HintOptions options = {.expressions = true, .paths = true, .width = width};
        hints_of(&reader, ir_at_offset(fixture.ir, fixture.cursor), &options, &hints);
        ck_assert_str_eq(hints.count ? hints.items[hints.count - 1].label.data : "", expected);
        array_free(&hints);
        reader_close(&reader);
        fixture_free(&fixture);
    }
}

static void note(const char *source, const char *expected) {
    check_note(source, expected, HINT_DEFAULTS.width);
}

START_TEST(what_is_used_once_is_written_out_where_it_is_used) {
    note(PLAIN("%3 = OpIAdd %int %1 %2\n%4 = OpIMul %int %3 %int_2\n$0OpStore %out %4\n"),
         "out = (a + b) * 2");
    note(PLAIN("$0%3 = OpIAdd %int %1 %2\n%4 = OpIMul %int %3 %int_2\nOpStore %out %4\n"), "");
    note(PLAIN("$0%3 = OpIAdd %int %1 %2\n%4 = OpIMul %int %3 %3\nOpStore %out %4\n"), "a + b");
    note(PLAIN("%3 = OpIAdd %int %1 %2\n%4 = OpIMul %int %3 %3\n$0OpStore %out %4\n"),
         "out = %3 * %3");
}
END_TEST

#define LONG_SUM(first, last)                                                                      \
    PLAIN("%3 = OpIMul %int %1 %2\n" first                                                         \
          "%4 = OpSDiv %int %3 %int_3\n%5 = OpIMul %int %2 %int_4\n"                               \
          "%6 = OpIAdd %int %4 %5\n" last "OpStore %out %6\n")

START_TEST(what_does_not_fit_gets_a_hint_of_its_own) {
    check_note(LONG_SUM("", "$0"), "out = a * b / 3 + b * 4", 23);
    check_note(LONG_SUM("$0", ""), "", 23);
    check_note(LONG_SUM("", "$0"), "out = %4 + b * 4", 19);
    check_note(LONG_SUM("$0", ""), "a * b / 3", 19);
}
END_TEST

START_TEST(a_variable_names_a_value_only_while_it_holds_it) {
    note(PLAIN("%3 = OpLoad %int %v\nOpStore %w %1\n$0OpStore %out %3\n"), "out = v");
    note(PLAIN("%3 = OpLoad %int %v\nOpStore %v %1\n$0OpStore %out %3\n"), "out = %3");
    note(PLAIN("%3 = OpSNegate %int %1\nOpStore %v %3\n$0%4 = OpNot %int %3\n"), "~v");
    note(PLAIN("%3 = OpSNegate %int %1\nOpStore %v %3\nOpStore %v %2\n$0%4 = OpNot %int %3\n"),
         "~%3");
    note(PLAIN("%3 = OpSNegate %int %1\n$0%4 = OpNot %int %3\nOpStore %v %3\n"), "~%3");
}
END_TEST

START_TEST(a_call_changes_globals_and_what_it_is_given) {
#define AROUND_CALL(variable)                                                                      \
    PLAIN("%3 = OpLoad %int " variable                                                             \
          "\n%4 = OpFunctionCall %int %callee %v\n$0%5 = OpNot %int %3\n")
    note(AROUND_CALL("%w"), "~w");
    note(AROUND_CALL("%v"), "~%3");
    note(AROUND_CALL("%out"), "~%3");
}
END_TEST

START_TEST(every_path_to_the_place_counts) {
    note(PLAIN("%3 = OpLoad %int %v\n" DIAMOND("%true") "$0OpStore %out %3\n"), "out = v");
    note(PLAIN("%3 = OpLoad %int %v\nOpBranchConditional %true %x %y\n%x = OpLabel\nOpStore %v %1\n"
               "OpBranch %y\n%y = OpLabel\n$0OpStore %out %3\n"),
         "out = %3");
    /* The store below comes first in the second iteration. */
    note(PLAIN("%3 = OpLoad %int %v\nOpBranch %x\n%x = OpLabel\n$0OpStore %out %3\nOpStore %v %1\n"
               "OpBranchConditional %true %x %y\n%y = OpLabel\n"),
         "out = %3");
    note(PLAIN("%3 = OpLoad %int %v\nOpStore %broken\n$0OpStore %out %3\n"), "out = %3");
}
END_TEST

START_TEST(a_name_passes_to_the_next_value_that_is_given_it) {
#define TWO_VALUES "%3 = OpSNegate %int %1\n%4 = OpSNegate %int %2\n"
    note(PLAIN(TWO_VALUES GIVE("3") "$0%5 = OpIMul %int %3 %3\n"), "t * t");
    note(PLAIN(TWO_VALUES "$0%5 = OpIMul %int %3 %3\n" GIVE("3")), "%3 * %3");
    note(PLAIN(TWO_VALUES GIVE("3") GIVE("4") "%5 = OpIMul %int %3 %3\n$0%6 = OpIMul %int %5 %4\n"),
         "%3 * %3 * t");
    note(NAMED("OpName %3 \"t\"\nOpName %4 \"t\"\n", TWO_VALUES "$0%5 = OpIMul %int %3 %4\n"),
         "-a * t");
    note(NAMED("OpName %3 \"v\"\n", TWO_VALUES "OpStore %v %4\n$0%5 = OpIMul %int %3 %3\n"),
         "%3 * %3");
    note(NAMED("OpName %9 \"v\"\n", "%3 = OpLoad %int %9\n$0OpStore %v %3\n"), "v = %9");
}
END_TEST

START_TEST(a_call_shows_its_arguments_and_not_their_copies) {
#define COPIED(store, call)                                                                        \
    NAMED("OpName %9 \"param\"\n", "%3 = OpIAdd %int %1 %2\n" store "OpStore %9 %3\n" call         \
                                   "%4 = OpFunctionCall %int %callee %9\n")
    note(COPIED("", "$0"), "callee(a + b)");
    note(COPIED("$0", ""), "");
    note(PLAIN("$0%3 = OpExtInst %void %print 1 %format %1\n"), "debugPrintfEXT(\"%d\\n\", a)");
}
END_TEST

START_TEST(branches_labels_and_phis_read_as_source) {
#define CHOICE(branch, label, phi)                                                                 \
    PLAIN("%3 = OpULessThan %bool %1 %2\nOpSelectionMerge %join None\n" branch                     \
          "OpBranchConditional %3 %then %else\n%then = OpLabel\n%4 = OpSNegate %int %1\n"          \
          "OpBranch %join\n" label "%else = OpLabel\nOpBranch %join\n%join = OpLabel\n" phi        \
          "%5 = OpPhi %int %2 %else %4 %then\n")
    note(CHOICE("$0", "", ""), "if uint(a) < uint(b)");
    note(CHOICE("", "$0", ""), "else");
    note(CHOICE("", "", "$0"), "uint(a) < uint(b) ? -a : b");
#define CASES(first, second, jump)                                                                 \
    PLAIN("OpSelectionMerge %end None\nOpSwitch %1 %y 2 %x -1 %x 7 %y\n" first                     \
          "%x = OpLabel\n" jump "OpBranch %end\n" second                                           \
          "%y = OpLabel\nOpBranch %end\n%end = OpLabel\n")
    note(CASES("$0", "", ""), "case 2, -1");
    note(CASES("", "$0", ""), "case 7, default");
    note(CASES("", "", "$0"), "break");
}
END_TEST

START_TEST(a_path_keeps_its_name_however_far_the_load_is) {
#define BONES(body)                                                                                \
    IN_MODULE("OpName %1 \"bones\"\nOpDecorate %7 Location 3\n",                                   \
              "%mat3 = OpTypeMatrix %vec3 3\n%in = OpTypePointer Input %mat3\n"                    \
              "%1 = OpVariable %in Input\n%7 = OpVariable %in Input\n",                            \
              body)
    note(BONES("%2 = OpLoad %mat3 %1\n" DIAMOND(
             "%true") "OpFrobnicate\n%3 = OpCompositeExtract %vec3 %2 1\n"
                      "$0%4 = OpCompositeExtract %float %3 2\n"),
         "bones[1].z");
    note(BONES("%2 = OpLoad %mat3 %7\n$0%3 = OpCompositeExtract %vec3 %2 1\n"), "in_location3[1]");
    note(BONES("%2 = OpLoad %mat3 %1\n%3 = OpMatrixTimesMatrix %mat3 %2 %2\n%5 = OpTranspose %mat3 "
               "%3\n"
               "$0%4 = OpCompositeExtract %vec3 %3 1\n"),
         "");
}
END_TEST

START_TEST(ray_flags_are_decoded) {
    check(IN_MODULE("", "%5 = OpConstant %uint 5\n",
                    "$0OpRayQueryInitializeKHR %q %s %5 %m %o %l %d %h\n"),
          "OpRayQueryInitializeKHR %q %s %5{OpaqueKHR|TerminateOnFirstHitKHR} %m %o %l %d %h"
          "{rayQueryInitializeEXT(%q, %s, gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirs…}");
}
END_TEST

START_TEST(cycles_in_broken_text_end) {
    note(PLAIN("%3 = OpIAdd %int %4 %1\n%4 = OpIAdd %int %3 %2\n$0OpStore %out %4\n"),
         "out = %4 + a + b");
    note(PLAIN("$0%3 = OpSNegate %int %3\n"), "-%3");
}
END_TEST

#define COMPARED(coordinate)                                                                       \
    IN_MODULE(                                                                                     \
        "OpName %map \"map\"\n",                                                                   \
        "%image = OpTypeImage %float 2D 1 0 0 1 Unknown\n%both = OpTypeSampledImage %image\n"      \
        "%in = OpTypePointer UniformConstant %both\n%map = OpVariable %in UniformConstant\n%half " \
        "= OpConstant %float 0.5\n"                                                                \
        "%pair = OpTypeVector %float 2\n%uv = OpConstantComposite %pair %half %half\n",            \
        "%1 = OpLoad %both %map\n$0%r = OpImageSampleDrefImplicitLod %float %1 " coordinate        \
        " %half\n")

START_TEST(a_depth_is_packed_only_with_a_coordinate_that_has_a_type) {
    note(COMPARED("%uv"), "texture(map, vec3(vec2(0.5), 0.5))");
    note(COMPARED("%typing"), "texture(map, %typing, 0.5)");
}
END_TEST

START_TEST(a_type_or_a_label_that_cannot_be_is_left_out) {
    note(IN_MODULE("", "%wide = OpTypeVector %bool 300\n", "$0%r = OpLogicalAnd %wide %x %y\n"),
         "%x && %y");
    note(IN_MAIN("OpLoopMerge %gone %entry None\nOpBranch %b\n%b = OpLabel\n$0OpBranch %gone\n"),
         "");
}
END_TEST

SUITE("notes", a_type_or_a_label_that_cannot_be_is_left_out,
      a_depth_is_packed_only_with_a_coordinate_that_has_a_type,
      what_is_used_once_is_written_out_where_it_is_used, what_does_not_fit_gets_a_hint_of_its_own,
      a_variable_names_a_value_only_while_it_holds_it, a_call_changes_globals_and_what_it_is_given,
      every_path_to_the_place_counts, a_name_passes_to_the_next_value_that_is_given_it,
      a_call_shows_its_arguments_and_not_their_copies, branches_labels_and_phis_read_as_source,
      a_path_keeps_its_name_however_far_the_load_is, ray_flags_are_decoded,
      cycles_in_broken_text_end)
