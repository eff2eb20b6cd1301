#include "analysis/flow/facts.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"
#include "tests/support/values.h"

#define GLOBALS                                                                                    \
    "%spec = OpSpecConstant %int 1\n%flag = OpSpecConstantTrue %bool\n"                            \
    "%row = OpTypeArray %int %int_3\n%ptr_row = OpTypePointer Function %row\n"                     \
    "%ptr_in = OpTypePointer Input %int\n%in = OpVariable %ptr_in Input\n"                         \
    "%ptr_own = OpTypePointer Private %int\n%own = OpVariable %ptr_own Private %int_4\n"
#define LOCALS                                                                                     \
    "%v = OpVariable %ptr_int Function %int_1\n%t = OpVariable %ptr_row Function\n"                \
    "%x = OpLoad %int %in\n%maybe = OpSLessThan %bool %x %int_3\n"
#define WITH(annotations, body) IN_MODULE(annotations, GLOBALS, LOCALS body)
#define BODY(body) WITH("", body)
#define ELEMENT(name, index) name " = OpAccessChain %ptr_int %t " index "\n"
#define LOAD "%r = OpLoad %int %v\n"
#define IF(condition, yes, no)                                                                     \
    "OpSelectionMerge %join None\nOpBranchConditional " condition " %yes %no\n"                    \
    "%yes = OpLabel\n" yes "OpBranch %join\n%no = OpLabel\n" no                                    \
    "OpBranch %join\n%join = OpLabel\n"
#define LOOP(phis, body)                                                                           \
    "OpBranch %head\n%head = OpLabel\n" phis "OpLoopMerge %done %latch None\n"                     \
    "OpBranchConditional %maybe %body %done\n%body = OpLabel\n" body                               \
    "OpBranch %latch\n%latch = OpLabel\nOpBranch %head\n%done = OpLabel\n"

START_TEST(loads_see_stores) {
    values_check(BODY(LOAD), "1");
    values_check(BODY("OpStore %v %int_3\n" LOAD), "3");
    values_check(BODY("%p = OpCopyObject %ptr_int %v\nOpStore %p %spec\n" LOAD), "1 spec-defaults");
    values_check(BODY("%p = OpAccessChain %ptr_int %t %int_1\nOpStore %p %int_4\n"
                      "%r = OpLoad %row %t\n"),
                 "(?, 4, ?)");
    values_check(BODY("%p = OpAccessChain %ptr_int %t %spec\nOpStore %p %int_4\n"
                      "%q = OpAccessChain %ptr_int %t %int_1\n%r = OpLoad %int %q\n"),
                 "4 spec-defaults");
}
END_TEST

START_TEST(only_a_load_that_no_store_reaches_is_unset) {
    Fixture f = fixture_new(BODY("%w = OpVariable %ptr_int Function\n%a = OpLoad %int %w\n"
                                 "OpStore %v %a\n" LOAD),
                            FIXTURE_OPENED);
    ck_assert(facts_of(f.module, fixture_inst(&f, "%a")).reads_unset);
    ck_assert(!facts_of(f.module, fixture_inst(&f, "%r")).reads_unset);
    fixture_free(&f);
}
END_TEST

START_TEST(nothing_is_forwarded_across_what_may_write) {
    values_check(BODY("%c = OpFunctionCall %void %main %v\n" LOAD), "?");
    values_check(BODY("%c = OpAtomicIIncrement %int %v %int_1 %int_0\n" LOAD), "?");
    values_check(BODY("%c = OpExtInst %float %glsl Frexp %float_1 %v\n" LOAD), "?");
    values_check(BODY("%p = OpSelect %ptr_int %maybe %v %v\nOpStore %v %int_2\n" LOAD), "?");
    values_check(BODY("OpFromTheFuture %v\n" LOAD), "?");
    values_check(BODY("OpStore %half_typ %int_2\n" LOAD), "?");
    values_check(BODY("OpStore %v %int_2 Volatile\n" LOAD), "?");
    values_check(BODY("%r = OpLoad %int %v Volatile\n"), "?");
    values_check(WITH("OpDecorate %v Volatile\n", LOAD), "?");
    values_check(
        BODY("%p = OpAccessChain %ptr_int %t %int_1\nOpStore %p %int_4\n"
             "%q = OpAccessChain %ptr_int %t %x\nOpStore %q %int_2\n%r = OpLoad %int %p\n"),
        "?");
    values_check(BODY(LOOP("", LOAD "%c = OpFunctionCall %void %main %v\n")), "?");
    values_check(BODY(LOAD "%c = OpFunctionCall %void %main %v\n"), "1");
    values_check(WITH("%dbg = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n",
                      "%d = OpExtInst %void %dbg 28 %x %v %x\n" LOAD),
                 "1");
}
END_TEST

START_TEST(raw_words_may_write_any_variable) {
    values_check(BODY("OpUnknown(62, 3) 30 14\n" LOAD), "?");
    values_check(BODY(LOOP("", LOAD "!0x0003003e !30 !14\n")), "?");
    values_check(BODY("%y = OpLoad %int %v !0\n" LOAD), "1");
    Fixture f = fixture_new(BODY("%r = OpLoad %int %own\n%c = OpFunctionCall %void %main\n"),
                            FIXTURE_OPENED);
    ck_assert_ptr_nonnull(facts_of(f.module, fixture_inst(&f, "%r")).value);
    fixture_replace(&f, "Call %void %main", "Call %void %main !29");
    ck_assert_ptr_null(facts_of(f.module, fixture_inst(&f, "%r")).value);
    fixture_replace(&f, " !29", "");
    ck_assert_ptr_nonnull(facts_of(f.module, fixture_inst(&f, "%r")).value);
    fixture_free(&f);
}
END_TEST

START_TEST(a_private_variable_that_nothing_writes_holds_its_initializer) {
#define OTHER(body)                                                                                \
    "%f = OpFunction %void None %fn\n%l = OpLabel\n" body "OpReturn\nOpFunctionEnd\n"
    values_check(BODY("") OTHER("%r = OpLoad %int %own\n"), "4");
    values_check(BODY("%p = OpCopyObject %ptr_own %own\nOpStore %p %int_1\n")
                     OTHER("%r = OpLoad %int %own\n"),
                 "?");
}
END_TEST

#define SECOND "%w = OpVariable %ptr_int Function %int_3\n"

START_TEST(a_copy_reads_its_source_and_writes_its_target) {
    values_check(BODY(SECOND "OpCopyMemory %v %w\n" LOAD), "3");
    values_check(BODY(SECOND "OpCopyMemory %w %v\n" LOAD), "1");
    values_check(BODY("OpCopyMemory %v %own\n" LOAD), "4");
    values_check(BODY("OpCopyMemory %own %v\n%r = OpLoad %int %own\n"), "1");
    values_check(BODY("OpCopyMemory %v %in\n" LOAD), "?");
    values_check(BODY(SECOND LOOP("", LOAD "OpCopyMemory %v %w\n")), "?");
    values_check(BODY(SECOND "OpCopyMemory %v %w None Volatile\n" LOAD), "?");
    values_check(BODY("OpLifetimeStop %v 0\n" LOAD), "?");
    values_check(BODY("OpLifetimeStart %v 0\nOpStore %v %int_2\n" LOAD), "2");
}
END_TEST

START_TEST(a_pointer_chain_is_followed_while_it_stays_in_its_object) {
#define STEP(element) "%q = OpInBoundsPtrAccessChain %ptr_int %p " element "\n"
#define SECOND_IS_4                                                                                \
    ELEMENT("%p", "%int_0") "%s = OpPtrAccessChain %ptr_int %t %int_0 %int_1\nOpStore %s %int_4\n"
#define LOAD_SECOND "%r = OpLoad %int %s\n"
    values_check(BODY(SECOND_IS_4 STEP("%int_0") "OpStore %q %int_2\n" LOAD_SECOND), "4");
    values_check(BODY(SECOND_IS_4 STEP("%int_1") "OpStore %q %int_2\n" LOAD_SECOND), "?");
    values_check(BODY(SECOND_IS_4 LOOP("", LOAD_SECOND STEP("%x") "OpStore %q %int_2\n")), "?");
    values_check(BODY(SECOND_IS_4 LOOP("", STEP("%x") "OpStore %q %int_2\n") LOAD_SECOND), "?");
}
END_TEST

#define WITH_GRID(body)                                                                            \
    IN_MODULE(                                                                                     \
        "", GLOBALS "%grid = OpTypeArray %row %int_3\n%ptr_grid = OpTypePointer Function %grid\n", \
        "%g = OpVariable %ptr_grid Function\n" LOCALS "%y = OpUndef %int\n"                        \
        "%p = OpAccessChain %ptr_int %g %x %int_0\nOpStore %p %int_4\n" body                       \
        "%r = OpLoad %int %p\n")
#define SET_CELL(indices) "%q = OpAccessChain %ptr_int %g " indices "\nOpStore %q %int_2\n"

START_TEST(a_load_sees_a_store_at_the_same_unknown_index) {
    values_check(WITH_GRID(""), "4");
    values_check(WITH_GRID(SET_CELL("%x %int_0")), "2");
    values_check(WITH_GRID(SET_CELL("%y %int_1")), "4");
    values_check(WITH_GRID(SET_CELL("%y %int_0")), "?");
    values_check(WITH_GRID(SET_CELL("%x %y")), "?");
    values_check(WITH_GRID(SET_CELL("%x %spec")), "?");
    values_check(WITH_GRID(SET_CELL("%int_1 %int_0")), "?");
    values_check(WITH_GRID("%q = OpAccessChain %ptr_row %g %x\nOpCopyMemory %q %t\n"), "?");
}
END_TEST

#define WITH_INITIALISED(annotations, storage)                                                     \
    IN_MODULE(annotations,                                                                         \
              "%big = OpConstant %int 100000\n%ptr = OpTypePointer " storage " %int\n"             \
              "%v = OpVariable %ptr " storage " %big\n",                                           \
              LOAD)

START_TEST(an_initialiser_counts_for_what_its_variable_keeps) {
    values_check(WITH_INITIALISED("OpCapability Kernel\n", "UniformConstant"), "100000");
    values_check(WITH_INITIALISED("", "UniformConstant"), "?");
    values_check(WITH_INITIALISED("OpDecorate %v RelaxedPrecision\n", "Private"),
                 "100000 precision");
    values_check(IN_MODULE("OpDecorate %v RelaxedPrecision\n", "%big = OpConstant %int 100000\n",
                           "%v = OpVariable %ptr_int Function %big\n" LOAD),
                 "100000 precision");
}
END_TEST

#define COUNT_TO(bound, body)                                                                      \
    "OpBranch %head\n%head = OpLabel\n%i = OpPhi %int %int_0 %entry %next %body\n"                 \
    "%more = OpSLessThan %bool %i " bound "\nOpLoopMerge %done %body None\n"                       \
    "OpBranchConditional %more %body %done\n%body = OpLabel\n" body                                \
    "%next = OpIAdd %int %i %int_1\nOpBranch %head\n%done = OpLabel\n"
#define FINAL "%r = OpCopyObject %int %i\n"

START_TEST(a_pin_overrules_what_is_known) {
#define PINNED "%n = OpLoad %int %v ; @assume 200\n"
    values_check(BODY(PINNED COUNT_TO("%n", "") FINAL), "200 pinned");
    values_check(IN_MODULE("", "%n = OpConstant %int 8 ; @assume 200\n", COUNT_TO("%n", "") FINAL),
                 "200 pinned");
    values_check(BODY(PINNED COUNT_TO("%n", "%r = OpSLessThan %bool %i %int_4\n")), "?");
    values_check(
        BODY(IF("%maybe",
                "%n = OpCopyObject %int %x ; @assume 9\n%r = OpSLessThan %bool %n %int_4\n", "")),
        "false pinned");
}
END_TEST

#define BUMP_V(step) "%j = OpLoad %int %v\n%k = OpIAdd %int %j " step "\nOpStore %v %k\n"

START_TEST(counters_that_keep_their_distance_fold) {
    values_check(BODY(COUNT_TO("%x", BUMP_V("%int_1") "%r = OpISub %int %i %k\n")), "-2");
    values_check(BODY(COUNT_TO("%x", BUMP_V("%spec") "%r = OpISub %int %j %i\n")),
                 "1 spec-defaults");
    values_check(BODY(COUNT_TO("%x", BUMP_V("%int_2") "%r = OpISub %int %j %i\n")), "?");
    values_check(WITH("OpDecorate %k RelaxedPrecision\n",
                      COUNT_TO("%x", BUMP_V("%int_1") "%r = OpISub %int %k %i\n")),
                 "2 precision");
}
END_TEST

START_TEST(a_loop_over_a_constant_table_has_a_result) {
    values_check(
        BODY("%s = OpCompositeConstruct %row %int_4 %int_2 %int_3\nOpStore %t %s\n" COUNT_TO(
            "%int_3", ELEMENT("%p", "%i") "%e = OpLoad %int %p\n" BUMP_V("%e")) LOAD),
        "10");
}
END_TEST

#define WITH_POINTERS(annotations, body)                                                           \
    IN_MODULE(annotations, GLOBALS "%takes = OpTypeFunction %void %ptr_int %ptr_int\n", "")        \
    "%f = OpFunction %void None %takes\n%v = OpFunctionParameter %ptr_int\n"                       \
    "%w = OpFunctionParameter %ptr_int\n%l = OpLabel\n%maybe = OpUndef %bool\n"                    \
    "OpStore %v %int_2\n" body LOAD "OpReturn\nOpFunctionEnd\n"

START_TEST(pointer_parameters_are_followed_but_may_overlap) {
    values_check(WITH_POINTERS("", LOOP("", "%y = OpLoad %int %w\n")), "2");
    values_check(WITH_POINTERS("", "OpStore %w %int_3\n"), "?");
    values_check(WITH_POINTERS("", LOOP("", "OpStore %w %int_3\n")), "?");
    values_check(WITH_POINTERS("", "%c = OpFunctionCall %void %f %w %w\n"), "?");
    values_check(WITH_POINTERS("OpDecorate %w Volatile\n", "OpStore %w %int_3\n"), "?");
    values_check(WITH_POINTERS("OpCapability Addresses\n", ""), "?");
}
END_TEST

START_TEST(joins_ignore_dead_edges_and_say_why) {
    values_check(BODY(IF("%maybe", "OpStore %v %int_2\n", "") LOAD), "?");
    values_check(BODY(IF("%maybe", "OpStore %v %int_2\n", "OpStore %v %int_2\n") LOAD), "2");
    values_check(BODY(IF("%false", "OpStore %v %int_2\n", "") LOAD), "1");
    values_check(BODY(IF("%flag", "", "") "%r = OpPhi %int %int_3 %no %int_2 %yes\n"),
                 "2 spec-defaults");
    values_check(BODY("OpSelectionMerge %join None\nOpSwitch %int_2 %join 1 %join 2 %two\n"
                      "%two = OpLabel\nOpStore %v %int_4\nOpBranch %join\n%join = OpLabel\n" LOAD),
                 "4");
    values_check(BODY("%n = OpLoad %int %in ; @assume 7\n%c = OpIEqual %bool %n %int_1\n" IF(
                     "%c", "OpStore %v %int_2\n", "") LOAD),
                 "1 pinned");
}
END_TEST

START_TEST(a_broken_branch_hides_no_path) {
    values_check(BODY("OpBranchConditional %maybe %yes %join\n%yes = OpLabel\nOpStore %v %int_2\n"
                      "OpBranch %joi\n%join = OpLabel\n" LOAD),
                 "?");
}
END_TEST

#define SET_IF_V_IS(value)                                                                         \
    "%old = OpLoad %int %v\n%c = OpIEqual %bool %old " value                                       \
    "\n" IF("%c", "OpStore %v %int_4\n", "")

START_TEST(loops_keep_what_they_do_not_change) {
    values_check(BODY(LOOP("", "") LOAD), "1");
    values_check(BODY(LOOP("", LOAD "OpStore %v %int_2\n")), "?");
    values_check(BODY(LOOP("", SET_IF_V_IS("%int_2")) LOAD), "1");
    values_check(BODY(LOOP("", SET_IF_V_IS("%int_1")) LOAD), "?");
    values_check(BODY(LOOP("", IF("%flag", "", "OpStore %v %int_2\n")) LOAD), "1 spec-defaults");
    values_check(
        BODY(LOOP("%r = OpPhi %int %int_3 %entry %n %latch\n", "%n = OpIMul %int %r %int_1\n")),
        "3");
#define START "%s = OpCompositeConstruct %row %int_1 %int_2 %int_3\nOpStore %t %s\n"
    values_check(
        BODY(START LOOP("", ELEMENT("%p", "%int_1") "OpStore %p %x\n") "%r = OpLoad %row %t\n"),
        "(1, ?, 3)");
    values_check(
        BODY(START LOOP("", ELEMENT("%p", "%int_1") ELEMENT(
                                "%q", "%int_2") "%y = OpLoad %int %p\nOpStore %q %y\nOpStore %p "
                                                "%x\n") "%r = OpLoad %row %t\n"),
        "(1, ?, ?)");
    values_check(BODY(START LOOP("", ELEMENT("%p", "%int_0") "OpStore %p %spec\n")
                          ELEMENT("%q", "%int_0") "%r = OpLoad %int %q\n"),
                 "1 spec-defaults");
    /* Each round passes the change on by one phi, which outlasts the guessing. */
    values_check(BODY(LOOP("%r = OpPhi %int %int_1 %entry %p1 %latch\n"
                           "%p1 = OpPhi %int %int_1 %entry %p2 %latch\n"
                           "%p2 = OpPhi %int %int_1 %entry %p3 %latch\n"
                           "%p3 = OpPhi %int %int_1 %entry %p4 %latch\n"
                           "%p4 = OpPhi %int %int_1 %entry %p5 %latch\n"
                           "%p5 = OpPhi %int %int_1 %entry %int_2 %latch\n",
                           "")),
                 "?");
}
END_TEST

START_TEST(a_cycle_with_two_entries_keeps_nothing) {
    values_check(BODY("OpBranchConditional %maybe %one %two\n%one = OpLabel\n" LOAD
                      "OpBranch %two\n%two = OpLabel\nOpStore %v %int_2\n"
                      "OpBranchConditional %maybe %one %out\n%out = OpLabel\n"),
                 "?");
}
END_TEST

#define SUM(name) name " = OpIAdd %int %x %int_3\n"

START_TEST(equal_values_share_a_number) {
    values_relate(BODY("%a = OpSGreaterThan %bool %x %spec\n%b = OpSLessThan %bool %spec %x\n"),
                  VALUES_REDUNDANT);
    values_relate(BODY("%a = OpSGreaterThan %bool %x %spec\n%b = OpSLessThan %bool %x %spec\n"),
                  VALUES_APART);
    values_relate(BODY(SUM("%a") "%b = OpIAdd %int %int_3 %x\n"), VALUES_REDUNDANT);
    values_relate(BODY(SUM("%a") "%y = OpLoad %int %in\n%b = OpIAdd %int %y %int_3\n"),
                  VALUES_REDUNDANT);
    values_relate(BODY(SUM("%a") "OpStore %v %a\n" LOOP("", "%b = OpLoad %int %v\n")),
                  VALUES_REDUNDANT);
    values_relate(BODY(IF("%maybe", SUM("%a"), SUM("%b"))), VALUES_EQUAL);
#define BESIDE_A(pairs)                                                                            \
    BODY(LOOP("%a = OpPhi %int %x %entry %n %latch\n%b = OpPhi %int " pairs "\n",                  \
              "%n = OpIMul %int %a %b\n%m = OpIAdd %int %a %b\n"))
    values_relate(BESIDE_A("%n %latch %x %entry"), VALUES_REDUNDANT);
    values_relate(BESIDE_A("%x %entry %m %latch"), VALUES_APART);
    values_relate(BESIDE_A("%int_1 %entry %n %latch"), VALUES_APART);
    values_relate(BODY("%a = OpIAdd %int %int_1 %int_3\n%b = OpIMul %int %int_2 %int_2\n"),
                  VALUES_REDUNDANT);
    values_relate(BODY("%a = OpShiftLeftLogical %int %int_0 %x\n%b = OpISub %int %int_2 %int_2\n"),
                  VALUES_APART);
    values_relate(WITH("OpDecorate %b NonUniform\n", SUM("%a") SUM("%b")), VALUES_EQUAL);
    values_relate(BODY(IF("%maybe", "OpStore %v %x\n", "") "%a = OpPhi %int %x %yes %int_1 %no\n"
                                                           "%b = OpLoad %int %v\n"),
                  VALUES_REDUNDANT);
}
END_TEST

#define WITH_HALF(annotations, body)                                                               \
    IN_MODULE(annotations, GLOBALS "%half = OpTypeFloat 16\n",                                     \
              LOCALS "%f = OpConvertSToF %float %x\n" body)
#define ROUNDED(id) "OpDecorate " id " FPRoundingMode RTE\n"
#define NARROW(name, source) name " = OpFConvert %half " source "\n"

START_TEST(a_rounding_mode_stays_on_a_conversion_that_is_stored) {
#define TWICE NARROW("%a", "%f") NARROW("%b", "%f")
    values_relate(WITH_HALF(ROUNDED("%a") ROUNDED("%b"), TWICE), VALUES_REDUNDANT);
    values_relate(WITH_HALF("OpExecutionMode %main RoundingModeRTE 16\n" ROUNDED("%a"), TWICE),
                  VALUES_EQUAL);
    Fixture f =
        fixture_new(WITH_HALF(ROUNDED("%a"),
                              "%s = OpSelect %float %maybe %float_1 %float_2\n" NARROW("%a", "%s")
                                  NARROW("%b", "%s")),
                    FIXTURE_OPENED);
    ck_assert_uint_eq(facts_simplified(&f.arena, f.module, fixture_inst(&f, "%a")).opcode, 0);
    ck_assert_uint_eq(facts_simplified(&f.arena, f.module, fixture_inst(&f, "%b")).opcode,
                      SpvOpSelect);
    fixture_free(&f);
}
END_TEST

#define WITH_TEXTURE(body)                                                                         \
    IN_MODULE(                                                                                     \
        "",                                                                                        \
        GLOBALS                                                                                    \
        "%image = OpTypeImage %float 3D 0 0 0 1 Unknown\n%both = OpTypeSampledImage %image\n"      \
        "%ptr_both = OpTypePointer UniformConstant %both\n%texture = OpVariable %ptr_both "        \
        "UniformConstant\n"                                                                        \
        "%vec4 = OpTypeVector %float 4\n%at = OpConstantNull %vec3\n",                             \
        LOCALS "%s = OpLoad %both %texture\n" body)
#define SAMPLE(name) name " = OpImageSampleImplicitLod %vec4 %s %at\n"
#define SAMPLE_LEVEL(name, level) name " = OpImageSampleExplicitLod %vec4 %s %at Lod " level "\n"

START_TEST(samples_are_equal_only_among_the_same_neighbours) {
    values_relate(WITH_TEXTURE(SAMPLE("%a") SAMPLE("%b")), VALUES_REDUNDANT);
    values_relate(WITH_TEXTURE(SAMPLE("%a") IF("%maybe", SAMPLE("%b"), "")), VALUES_APART);
    values_relate(WITH_TEXTURE(SAMPLE_LEVEL("%a", "%float_1")
                                   IF("%maybe", SAMPLE_LEVEL("%b", "%float_1"), "")),
                  VALUES_REDUNDANT);
    values_relate(WITH_TEXTURE(SAMPLE_LEVEL("%a", "%float_1") SAMPLE_LEVEL("%b", "%float_2")),
                  VALUES_APART);
}
END_TEST

START_TEST(numbers_rest_on_no_assumption_and_no_state) {
    values_relate(BODY(SUM("%a") "%b = OpIMul %int %a %spec\n"), VALUES_APART);
    values_relate(BODY(SUM("%a") "OpStore %v %a\n" IF("%flag", "",
                                                      "OpStore %v %x\n") "%b = OpLoad %int %v\n"),
                  VALUES_APART);
    values_relate(WITH("OpDecorate %in Volatile\n", "%a = OpLoad %int %in\n%b = OpLoad %int %in\n"),
                  VALUES_APART);
    values_relate(BODY("%a = OpGroupNonUniformBroadcastFirst %int %int_3 %x\n"
                       "%b = OpGroupNonUniformBroadcastFirst %int %int_3 %x\n"),
                  VALUES_APART);
    values_relate(WITH("OpDecorate %b RelaxedPrecision\n", SUM("%a") SUM("%b")), VALUES_APART);
}
END_TEST

START_TEST(many_locals_in_deep_nesting_take_linear_room) {
    enum { COUNT = 3000 };
    Builder body = {0};
    for (int i = 0; i < COUNT; i++)
        builder_format(&body, "%%l%d = OpVariable %%ptr_int Function %%int_1\n", i);
    for (int i = 0; i < COUNT; i++)
        builder_format(&body,
                       "%%c%d = OpUndef %%bool\nOpBranchConditional %%c%d %%t%d %%m%d\n"
                       "%%t%d = OpLabel\nOpStore %%l%d %%int_2\n",
                       i, i, i, i, i, i);
    for (int i = COUNT; i--;)
        builder_format(&body, "OpBranch %%m%d\n%%m%d = OpLabel\n", i, i);
    Fixture f = fixture_new(IN_MAIN("BODY%r = OpLoad %int %l7\n"), FIXTURE_OPENED);
    fixture_replace(&f, "BODY", builder_finish(&body, &f.arena).data);
    ck_assert_ptr_null(facts_of(f.module, fixture_inst(&f, "%r")).value);
    ck_assert_uint_lt(facts_graph(f.module, fixture_inst(&f, "%main"))->nodes.count,
                      COUNT * UINT64_C(50));
    fixture_free(&f);
}
END_TEST

START_TEST(an_edit_leaves_other_functions_alone) {
    Fixture f = fixture_new(BODY(LOAD) "%f = OpFunction %void None %fn\n%l = OpLabel\n"
                                       "%s = OpIAdd %int %int_2 %int_2\nOpReturn\nOpFunctionEnd\n",
                            FIXTURE_OPENED);
    uint64_t first = facts_revision(f.module, fixture_inst(&f, "%main"));
    uint64_t second = facts_revision(f.module, fixture_inst(&f, "%f"));
    fixture_replace(&f, "OpConstant %int 2", "OpConstant %int 21");
    ck_assert_uint_eq(facts_revision(f.module, fixture_inst(&f, "%main")), first);
    ck_assert_uint_ne(facts_revision(f.module, fixture_inst(&f, "%f")), second);
    ck_assert_uint_eq(facts_of(f.module, fixture_inst(&f, "%s")).value->bits, 42);
    fixture_free(&f);
}
END_TEST

START_TEST(a_loop_does_not_rest_on_a_pointer_of_another_function) {
    values_check(IN_MODULE("",
                           "%f = OpFunction %void None %fn\n%l = OpLabel\n"
                           "%other = OpVariable %ptr_int Function\n"
                           "%far = OpCopyObject %ptr_int %other\nOpReturn\nOpFunctionEnd\n",
                           "%v = OpVariable %ptr_int Function %int_1\nOpBranch %head\n"
                           "%head = OpLabel\n%r = OpLoad %int %v\nOpStore %far %int_2\n"
                           "OpLoopMerge %done %head None\nOpBranchConditional %true %head %done\n"
                           "%done = OpLabel\n"),
                 "?");
}
END_TEST

SUITE("sweep", loads_see_stores, only_a_load_that_no_store_reaches_is_unset,
      nothing_is_forwarded_across_what_may_write, raw_words_may_write_any_variable,
      a_private_variable_that_nothing_writes_holds_its_initializer,
      a_copy_reads_its_source_and_writes_its_target,
      a_pointer_chain_is_followed_while_it_stays_in_its_object,
      a_load_sees_a_store_at_the_same_unknown_index,
      an_initialiser_counts_for_what_its_variable_keeps, a_pin_overrules_what_is_known,
      counters_that_keep_their_distance_fold, a_loop_over_a_constant_table_has_a_result,
      pointer_parameters_are_followed_but_may_overlap, joins_ignore_dead_edges_and_say_why,
      a_broken_branch_hides_no_path, loops_keep_what_they_do_not_change,
      a_cycle_with_two_entries_keeps_nothing, equal_values_share_a_number,
      a_rounding_mode_stays_on_a_conversion_that_is_stored,
      samples_are_equal_only_among_the_same_neighbours, numbers_rest_on_no_assumption_and_no_state,
      many_locals_in_deep_nesting_take_linear_room, an_edit_leaves_other_functions_alone,
      a_loop_does_not_rest_on_a_pointer_of_another_function)
