#include "analysis/rewrite/rewrite.h"

#include "analysis/rewrite/fresh.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

#define GLOBALS                                                                                    \
    "%ptr_shared = OpTypePointer Workgroup %int\n"                                                 \
    "%out = OpVariable %ptr_shared Workgroup\n"
/* With an unknown %x, and a variable %out that keeps values alive. */
#define SHADER(annotations, globals, body)                                                         \
    IN_MODULE(annotations, GLOBALS globals, "%x = OpLoad %int %out\n" body)
#define BODY(body) SHADER("", "", body)

static const char *edited(Fixture *fixture, TextEdits edits) {
    for (uint32_t i = 1; i < edits.count; i++)
        ck_assert_uint_le(edits.items[i - 1].span.end, edits.items[i].span.start);
    Builder text = {0};
    text_append_edited(fixture->ir->text, edits, &text);
    return builder_finish(&text, &fixture->arena).data;
}

static void check_file(RewriteKind kind, const char *source, const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        const char *text = edited(&fixture, rewrite_file(&fixture.arena, fixture.module, kind));
        ck_assert_str_eq(text, expected ? expected : source);
        fixture_free(&fixture);
    }
}

/* An empty title stands for no action, and so for no change. */
static void check_inst(RewriteKind kind, const char *source, const char *id, const char *title,
                       const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        InstRef inst = fixture_inst(&fixture, id);
        ck_assert_str_eq(rewrite_title(&fixture.arena, fixture.module, kind, inst).data, title);
        TextEdits edits = rewrite_inst(&fixture.arena, fixture.module, kind, inst);
        ck_assert_str_eq(edited(&fixture, edits), title[0] ? expected : source);
        fixture_free(&fixture);
    }
}

START_TEST(fold_reuses_a_constant) {
    check_inst(REWRITE_FOLD,
               SHADER("OpName %sum \"sum\"\nOpDecorate %sum NoSignedWrap\n", "",
                      "%sum = OpIAdd %int %int_1 %int_2\n"
                      "OpStore %out %sum\n"),
               "%sum", "Replace %sum with the constant 3", BODY("OpStore %out %int_3\n"));
}
END_TEST

START_TEST(raw_words_may_use_any_result) {
    const char *source = BODY("%sum = OpIAdd %int %int_1 %int_2\nOpStore %out !24\n");
    check_inst(REWRITE_REMOVE, source, "%sum", "", NULL);
    check_file(REWRITE_REMOVE, source, NULL);
}
END_TEST

START_TEST(fold_declares_only_what_is_still_used) {
    check_file(REWRITE_FOLD,
               BODY("%twelve = OpIMul %int %int_3 %int_4\n"
                    "%less = OpISub %int %int_1 %twelve\n"
                    "OpStore %out %less\n"
                    "%half = OpFMul %float %float_2 %float_2\n"
                    "%v = OpCompositeConstruct %vec3 %float_0 %half %half\n"),
               SHADER("",
                      "%int_n11 = OpConstant %int -11\n"
                      "%float_4 = OpConstant %float 4.0\n"
                      "%vec3_0_4_4 = OpConstantComposite %vec3 %float_0 %float_4 %float_4\n",
                      "OpStore %out %int_n11\n"));
}
END_TEST

START_TEST(fold_avoids_taken_names_and_special_constants) {
    check_file(REWRITE_FOLD,
               SHADER("", "%int_7 = OpSpecConstant %int 7\n",
                      "%sum = OpIAdd %int %int_3 %int_4\n"
                      "OpStore %out %sum\n"),
               SHADER("", "%int_7 = OpSpecConstant %int 7\n%int_7_2 = OpConstant %int 7\n",
                      "OpStore %out %int_7_2\n"));
}
END_TEST

START_TEST(a_negative_index_stays_an_instruction) {
    static const char *const chains[] = {"OpAccessChain %ptr_int %out %index",
                                         "OpInBoundsPtrAccessChain %ptr_int %out %int_0 %index",
                                         "OpUntypedAccessChainKHR %ptr_int %int %out %index"};
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        Builder source = {0};
        builder_format(&source, "%s%s\nOpReturn\nOpFunctionEnd\n",
                       "%int = OpTypeInt 32 1\n%int_1 = OpConstant %int 1\n"
                       "%f = OpFunction %void None %fn\n%entry = OpLabel\n"
                       "%index = OpSNegate %int %int_1\n%element = ",
                       chains[i]);
        check_file(REWRITE_FOLD, source.data, NULL);
        builder_free(&source);
    }
}
END_TEST

START_TEST(assumptions_are_for_single_actions_only) {
    const char *source = SHADER("", "%n = OpSpecConstant %int 3\n",
                                "%more = OpIAdd %int %n %int_1\n"
                                "OpStore %out %more\n");
    check_file(REWRITE_FOLD, source, NULL);
    check_inst(REWRITE_FOLD, source, "%more",
               "Replace %more with the constant 4 (assumes spec-defaults)",
               SHADER("", "%n = OpSpecConstant %int 3\n", "OpStore %out %int_4\n"));
}
END_TEST

START_TEST(a_pinned_effect_stays) {
    check_inst(REWRITE_FOLD,
               BODY("%old = OpAtomicIAdd %int %out %int_2 %int_0 %x ; @assume 4\n"
                    "OpStore %out %old\n"),
               "%old", "Replace %old with the constant 4 (assumes pinned)",
               BODY("%old = OpAtomicIAdd %int %out %int_2 %int_0 %x ; @assume 4\n"
                    "OpStore %out %int_4\n"));
    check_inst(REWRITE_FOLD, BODY("%y = OpLoad %int %out ; @assume 4\nOpStore %out %y\n"), "%y",
               "Replace %y with the constant 4 (assumes pinned)", BODY("OpStore %out %int_4\n"));
}
END_TEST

START_TEST(comments_and_neighbours_stay) {
    check_file(REWRITE_FOLD,
               BODY("; above\n"
                    "  %a = OpIAdd %int %int_1 %int_1 ; beside\n"
                    "%b = OpIAdd %int ; within\n"
                    "    %a %int_1\n"
                    "%c = OpIAdd %int %b %int_1 OpStore %out %c ; the store\n"),
               BODY("; above\n"
                    "  ; beside\n"
                    " ; within\n"
                    "    \n"
                    " OpStore %out %int_4 ; the store\n"));
}
END_TEST

START_TEST(new_lines_among_lone_returns_end_in_crlf) {
    check_file(REWRITE_FOLD,
               "%int = OpTypeInt 32 1\r%two = OpConstant %int 2\r%f = OpFunction %int None %fn\r"
               "%entry = OpLabel\r%sum = OpIAdd %int %two %two\rOpReturnValue %sum\r",
               "%int = OpTypeInt 32 1\r%two = OpConstant %int 2\r\n%int_4 = OpConstant %int 4\r"
               "%f = OpFunction %int None %fn\r%entry = OpLabel\r\rOpReturnValue %int_4\r");
}
END_TEST

START_TEST(groups_lose_only_the_removed_target) {
    check_file(REWRITE_FOLD,
               SHADER("%group = OpDecorationGroup\nOpGroupDecorate %group %sum %x\n", "",
                      "%sum = OpIAdd %int %int_1 %int_2\nOpStore %out %sum\n"),
               SHADER("%group = OpDecorationGroup\nOpGroupDecorate %group %x\n", "",
                      "OpStore %out %int_3\n"));
}
END_TEST

START_TEST(simplify_keeps_the_name_and_the_comment) {
    check_inst(REWRITE_SIMPLIFY,
               SHADER("OpName %b \"b\"\n", "",
                      "%a = OpIAdd %int %x %int_1\n"
                      "%b = OpIAdd %int %a %int_2 ; kept\n"),
               "%b", "Simplify %b to OpIAdd %x 3",
               SHADER("OpName %b \"b\"\n", "",
                      "%a = OpIAdd %int %x %int_1\n"
                      "%b = OpIAdd %int %x %int_3 ; kept\n"));
    check_file(REWRITE_SIMPLIFY,
               SHADER("OpDecorate %b NoSignedWrap\n", "",
                      "%a = OpIAdd %int %x %int_1\n"
                      "%b = OpIAdd %int %a %int_2\n"),
               NULL);
}
END_TEST

START_TEST(simplify_follows_chains_of_copies) {
    check_file(REWRITE_SIMPLIFY,
               BODY("%a = OpIAdd %int %x %int_0\n"
                    "%b = OpIMul %int %a %int_1\n"
                    "OpStore %out %b\n"),
               BODY("OpStore %out %x\n"));
}
END_TEST

START_TEST(reuse_reaches_phis) {
    check_file(REWRITE_REUSE,
               BODY("%a = OpIMul %int %x %x\n"
                    "%b = OpIMul %int %x %x\n"
                    "OpBranch %loop\n"
                    "%loop = OpLabel\n"
                    "%p = OpPhi %int %b %entry %q %loop\n"
                    "%q = OpIAdd %int %p %b\n"
                    "%go = OpSLessThan %bool %q %x\n"
                    "OpLoopMerge %end %loop None\n"
                    "OpBranchConditional %go %loop %end\n"
                    "%end = OpLabel\n"),
               BODY("%a = OpIMul %int %x %x\n"
                    "OpBranch %loop\n"
                    "%loop = OpLabel\n"
                    "%p = OpPhi %int %a %entry %q %loop\n"
                    "%q = OpIAdd %int %p %a\n"
                    "%go = OpSLessThan %bool %q %x\n"
                    "OpLoopMerge %end %loop None\n"
                    "OpBranchConditional %go %loop %end\n"
                    "%end = OpLabel\n"));
}
END_TEST

START_TEST(remove_takes_one_instruction) {
    const char *source = BODY("%a = OpIMul %int %x %x\n%b = OpIMul %int %a %x\n");
    check_inst(REWRITE_REMOVE, source, "%b", "Remove unused %b", BODY("%a = OpIMul %int %x %x\n"));
    check_inst(REWRITE_REMOVE, source, "%a", "", NULL);
    check_inst(REWRITE_REMOVE, source, "%entry", "", NULL);
    check_inst(REWRITE_REMOVE,
               IN_MAIN("%slot = OpVariable %ptr_int Function\nOpStore %slot %int_1\n"), "%slot",
               "Remove unused %slot", IN_MAIN(""));
}
END_TEST

START_TEST(effects_are_not_dead) {
    check_inst(REWRITE_REMOVE, BODY("%y = OpPtrEqual %bool %out %out\n"), "%y", "Remove unused %y",
               BODY(""));
    check_inst(REWRITE_REMOVE, BODY("%y = OpLoad %int %out Volatile\n"), "%y", "", NULL);
    check_inst(REWRITE_REMOVE, SHADER("OpDecorate %out Volatile\n", "", ""), "%x", "", NULL);
    check_inst(REWRITE_REMOVE,
               SHADER("OpMemberDecorate %inner 0 Volatile\n",
                      "%inner = OpTypeStruct %int\n%outer = OpTypeStruct %inner\n"
                      "%ptr_outer = OpTypePointer Workgroup %outer\n"
                      "%nest = OpVariable %ptr_outer Workgroup\n",
                      "%y = OpLoad %outer %nest\n"),
               "%y", "", NULL);
    check_inst(REWRITE_REMOVE, BODY("%y = OpAtomicLoad %int %out %int_2 %int_0\n"), "%y", "", NULL);
    check_inst(REWRITE_REMOVE, BODY("%y = OpFunctionCall %void %main\n"), "%y", "", NULL);
    check_inst(REWRITE_REMOVE, BODY("%y = OpExtInst %float %glsl Frexp %float_1 %out\n"), "%y", "",
               NULL);
}
END_TEST

#define BARE(interface, annotations, globals, body)                                                \
    "OpEntryPoint GLCompute %main \"main\" %input" interface "\n" annotations                      \
    "OpDecorate %size BuiltIn WorkgroupSize\n"                                                     \
    "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n"                         \
    "%uint = OpTypeInt 32 0\n%uvec3 = OpTypeVector %uint 3\n%one = OpConstant %uint 1\n"           \
    "%size = OpConstantComposite %uvec3 %one %one %one\n%option = OpSpecConstantTrue %bool\n"      \
    "%ptr_input = OpTypePointer Input %uint\n%input = OpVariable %ptr_input Input\n" globals       \
    "%main = OpFunction %void None %fn\n%entry = OpLabel\nOpBranch %loop\n%loop = OpLabel\n" body  \
    "OpLoopMerge %end %loop None\nOpBranchConditional %option %loop %end\n"                        \
    "%end = OpLabel\nOpReturn\nOpFunctionEnd\n"

START_TEST(remove_all_keeps_the_interface) {
    check_file(REWRITE_REMOVE,
               BARE(" %written", "OpName %i \"i\"\nOpMemberName %pair 0 \"first\"\n",
                    "%pair = OpTypeStruct %uint %uint\n"
                    "%zero = OpConstant %uint 0\n"
                    "%ptr_pair = OpTypePointer Private %pair\n"
                    "%ptr_uint = OpTypePointer Private %uint\n"
                    "%written = OpVariable %ptr_pair Private\n",
                    "%i = OpPhi %uint %zero %entry %next %loop\n"
                    "%next = OpIAdd %uint %i %one\n"
                    "%member = OpAccessChain %ptr_uint %written %zero\n"
                    "OpStore %member %next\n"),
               BARE("", "", "", ""));
}
END_TEST

START_TEST(broken_code_is_left_alone) {
    const char *half_typed = BODY("%sum = OpIAdd %int %int_1 %int_2\n"
                                  "OpStor %out %sum\n");
    check_file(REWRITE_FOLD, half_typed, NULL);
    check_inst(REWRITE_REMOVE, half_typed, "%sum", "", NULL);
    const char *doubled = BODY("%sum = OpIAdd %int %int_1 %int_2\n"
                               "%sum = OpIAdd %int %int_1 %int_1\n");
    check_file(REWRITE_FOLD, doubled, NULL);
    check_inst(REWRITE_REMOVE, doubled, "%sum", "", NULL);
    check_file(REWRITE_FOLD,
               BODY("%sum = OpIAdd %int %int_1 %int_2\nOpStore %nowhere %sum\n%y = OpIMu\n"),
               BODY("OpStore %nowhere %int_3\n%y = OpIMu\n"));
    for (RewriteKind kind = 0; kind < REWRITE_KINDS; kind++)
        check_file(kind, "; nothing", NULL);
}
END_TEST

START_TEST(fresh_ids_are_legal_and_unused) {
    Fixture fixture = fixture_new("%a = OpTypeVoid\n%a_3 = OpTypeBool\n", FIXTURE_OPENED);
    Fresh fresh = {.arena = &fixture.arena, .ir = fixture.ir};
    const char *rows[][2] = {{"a", "%a_2"},   {"%a", "%a_4"},   {"a_4", "%a_4_2"},
                             {"17", "%id17"}, {"", "%id"},      {"größe(f1;", "%gr_e_f1"},
                             {"x.y", "%x_y"}, {"x y", "%x_y_2"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ck_assert_str_eq(fresh_id(&fresh, str_of(rows[i][0])).data, rows[i][1]);
    fresh_free(&fresh);
    fixture_free(&fixture);
}
END_TEST

SUITE("rewrite", fold_reuses_a_constant, raw_words_may_use_any_result,
      fold_declares_only_what_is_still_used, fold_avoids_taken_names_and_special_constants,
      a_negative_index_stays_an_instruction, assumptions_are_for_single_actions_only,
      a_pinned_effect_stays, comments_and_neighbours_stay, new_lines_among_lone_returns_end_in_crlf,
      groups_lose_only_the_removed_target, simplify_keeps_the_name_and_the_comment,
      simplify_follows_chains_of_copies, reuse_reaches_phis, remove_takes_one_instruction,
      effects_are_not_dead, remove_all_keeps_the_interface, broken_code_is_left_alone,
      fresh_ids_are_legal_and_unused)
