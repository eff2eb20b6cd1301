/* Each quick fix, applied. */
#include "analysis/check/fixes/fixes.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

static void expect_no_errors(Str text) {
    Module *module = module_open(text_copy(text), NULL);
    Checker *checker = checker_new(module, (CheckOptions){0});
    ck_assert_msg(!checker_has_errors(checker), "%s",
                  checker_diagnostics(checker).items[0].message.data);
    checker_free(checker);
    module_close(module);
}

/* The fixes on the cursor's line have these titles, and each leaves no error. The first one's
 * result holds `outcome`. */
static void expect_fixes(const char *source, const char *titles, const char *outcome) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        Checker *checker = checker_new(fixture.module, (CheckOptions){0});
        Fixes fixes = fixes_in(&fixture.arena, checker, (Span){fixture.cursor, fixture.cursor});
        Builder found = {0};
        ARRAY_EACH (fix, fixes) {
            builder_format(&found, "%s%s", found.length ? "; " : "", fix->title.data);
            Builder text = {0};
            text_append_edited(fixture.ir->text, fix->edits, &text);
            expect_no_errors(builder_view(&text));
            ck_assert(fix->preferred == (fix == fixes.items));
            ck_assert_msg(!fix->preferred || strstr(text.data, outcome), "%s", text.data);
            builder_free(&text);
        }
        ck_assert_str_eq(builder_finish(&found, &fixture.arena).data, titles);
        checker_free(checker);
        fixture_free(&fixture);
    }
}

START_TEST(the_nearest_id_that_fits) {
    expect_fixes(IN_MODULE("OpName %sevn \"n\"\n",
                           "%seven = OpConstant %int 7\n%sev = OpTypeSampler\n",
                           "$0%a = OpIAdd %int %sevn %sevn\n%seen = OpSNegate %int %a\n"),
                 "Change to %seven", "OpName %seven");
    expect_fixes(IN_MAIN("$0%a = OpSNegate %itn %int_1\n"), "Change to %int", "OpSNegate %int ");
    expect_fixes(IN_MAIN("$0%a = OpSNegate %int %nothing_like_it\n"), "", "");
}
END_TEST

START_TEST(the_nearest_name) {
    expect_fixes(IN_MAIN("$0%a = OpIadd %int %int_1 %int_1\n"), "Change to OpIAdd",
                 "= OpIAdd %int");
    expect_fixes(IN_MAIN("$0opNop\n"), "Change to OpNop", "\nOpNop\n");
    expect_fixes(IN_MAIN("$0%a = OpExtInst %float %glsl Flor %float_1\n"), "Change to Floor",
                 "%glsl Floor ");
    expect_fixes(
        IN_MAIN("%p = OpVariable %ptr_int Function\n$0OpStore %p %int_1 Volatile|Nontemporl\n"),
        "Change to Nontemporal", "Volatile|Nontemporal\n");
    expect_fixes(IN_MODULE("", "$0%c = OpSpecConstantOp %int SNegat %int_1\n", ""),
                 "Change to SNegate", "%int SNegate %int_1");
    expect_fixes(IN_MODULE("", "$0%c = OpSpecConstantOp %int Lod %int_1\n", ""), "", "");
    /* Dot is as near as Not, but no constant may compute it. */
    expect_fixes(IN_MODULE("", "$0%c = OpSpecConstantOp %int Hot %int_1\n", ""), "Change to Not",
                 "%int Not %int_1");
    expect_fixes("OpCapability Shader\n$0%glsl = OpExtInstImport \"GLSL.std.460\"\nOpMemoryModel "
                 "Logical GLSL450\n",
                 "Change to \"GLSL.std.450\"", "450\"\n");
}
END_TEST

START_TEST(a_declaration_goes_in_its_section) {
    expect_fixes("  OpCapability Shader ; why\r\n  OpMemoryModel Logical GLSL450\r\n$0%d = "
                 "OpTypeFloat 64\r\n",
                 "Add the capability Float64",
                 "; why\r\n  OpCapability Float64\r\n  OpMemoryModel");
    /* Kernel would do too, but not in a shader. */
    expect_fixes(IN_MAIN("$0%levels = OpImageQueryLevels %int %int_1\n"),
                 "Add the capability ImageQuery", "OpCapability ImageQuery\n");
    expect_fixes("; note\n  $0OpMemoryModel Logical GLSL450\n", "Add the capability Shader",
                 "; note\n  OpCapability Shader\n  OpMemoryModel");
    expect_fixes(
        "OpCapability Shader OpMemoryModel Logical GLSL450 $0%q = OpTypeRayQueryKHR",
        "Add the capability RayQueryKHR and the extension SPV_KHR_ray_query",
        "Shader\nOpCapability RayQueryKHR\nOpExtension \"SPV_KHR_ray_query\" OpMemoryModel");
    expect_fixes(
        "; Version: 1.0\nOpCapability Shader\n$0OpCapability DrawParameters\nOpMemoryModel Logical "
        "GLSL450\n",
        "Add the extension SPV_KHR_shader_draw_parameters; Change the version header to 1.3",
        "DrawParameters\nOpExtension \"SPV_KHR_shader_draw_parameters\"\n");
}
END_TEST

START_TEST(the_interface_and_the_header) {
    expect_fixes("; Version: 1.5\n" IN_MODULE(
                     "", "%p = OpTypePointer Private %int\n%g = OpVariable %p Private\n",
                     "$0OpStore %g %int_1\n"),
                 "Add %g to the entry point's interface; Change the version header to 1.3",
                 "\"main\" %g\n");
    expect_fixes("; Version: 1.6\n" IN_MODULE("$0OpDecorate %s BufferBlock\n",
                                              "%s = OpTypeStruct %int\n", ""),
                 "Change the version header to 1.3", "; Version: 1.3\n");
    expect_fixes("; Version: 1.0\n" IN_MODULE("$0OpModuleProcessed \"by hand\"\n", "", ""),
                 "Change the version header to 1.1", "; Version: 1.1\n");
}
END_TEST

START_TEST(no_fix_renumbers_what_raw_words_may_name) {
#define RAW_UNDEF "!0x00030001 !6 %raw\n"
    expect_fixes(IN_MODULE("OpName %flaot \"f\"\n", RAW_UNDEF, "$0%a = OpUndef %flaot\n"), "", "");
    expect_fixes("; Version: 1.5\n" IN_MODULE(
                     "", RAW_UNDEF "%p = OpTypePointer Private %int\n%g = OpVariable %p Private\n",
                     "$0OpStore %g %int_1\n"),
                 "Change the version header to 1.3", "; Version: 1.3\n");
}
END_TEST

START_TEST(a_name_goes_only_where_it_is_in_scope) {
    Fixture fixture =
        fixture_new(IN_MODULE("",
                              "%other = OpFunction %void None %fn\n%start = OpLabel\n"
                              "%seven = OpUndef %int\n$0%a = OpIAdd %int %sevn %sevn\n"
                              "OpReturn\nOpFunctionEnd\n",
                              "%b = OpNot %int %sevn\n"),
                    FIXTURE_OPENED);
    Checker *checker = checker_new(fixture.module, (CheckOptions){0});
    Fixes fixes = fixes_in(&fixture.arena, checker, (Span){fixture.cursor, fixture.cursor});
    ck_assert_uint_eq(fixes.count, 1);
    Builder text = {0};
    text_append_edited(fixture.ir->text, fixes.items[0].edits, &text);
    ck_assert(strstr(text.data, "OpIAdd %int %seven %seven\n"));
    ck_assert(strstr(text.data, "OpNot %int %sevn\n"));
    builder_free(&text);
    checker_free(checker);
    fixture_free(&fixture);
}
END_TEST

START_TEST(warnings_that_are_found_later_crowd_out_no_fix) {
    Fixture fixture =
        fixture_new(IN_MODULE("",
                              "%other = OpFunction %void None %fn\n%start = OpLabel\n"
                              "%a = OpSDiv %int %int_1 %int_0\n%b = OpSDiv %int %int_2 %int_0\n"
                              "%c = OpSMod %int %int_1 %int_0\n%d = OpSMod %int %int_2 %int_0\n"
                              "%e = OpSRem %int %int_1 %int_0\n%f = OpSRem %int %int_2 %int_0\n"
                              "%g = OpSDiv %int %int_3 %int_0\n%h = OpSMod %int %int_3 %int_0\n"
                              "OpReturn\nOpFunctionEnd\n",
                              "%i = OpSNegat %int %int_1\n"),
                    FIXTURE_OPENED);
    Checker *checker = checker_new(fixture.module, (CheckOptions){0});
    ck_assert(checker_advance(checker, UINT32_MAX));
    ck_assert_uint_eq(checker_diagnostics(checker).count, 9);
    Fixes fixes = fixes_in(&fixture.arena, checker, (Span){0, text_length(fixture.ir->text)});
    uint32_t found = 0;
    ARRAY_EACH (fix, fixes)
        found += str_equal(fix->title, STR("Change to OpSNegate"));
    ck_assert_uint_eq(found, 1);
    checker_free(checker);
    fixture_free(&fixture);
}
END_TEST

SUITE("check_fixes", the_nearest_id_that_fits, the_nearest_name, a_declaration_goes_in_its_section,
      the_interface_and_the_header, no_fix_renumbers_what_raw_words_may_name,
      a_name_goes_only_where_it_is_in_scope, warnings_that_are_found_later_crowd_out_no_fix)
