/* The ranges of integers: built-ins, equalities and counters. */
#include "analysis/flow/bounds.h"

#include "tests/support/answer.h"
#include "tests/support/suite.h"
#include "tests/support/values.h"

#define SHADER(modes, annotations, globals, body)                                                  \
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main "            \
    "\"main\"\n" modes "OpDecorate %id BuiltIn LocalInvocationId\n" annotations                    \
    "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%uint = OpTypeInt 32 0\n" \
    "%uvec3 = OpTypeVector %uint 3\n%u0 = OpConstant %uint 0\n%u1 = OpConstant %uint 1\n"          \
    "%u3 = OpConstant %uint 3\n%u8 = OpConstant %uint 8\n%spec = OpSpecConstant %uint 16\n"        \
    "%ptr_id = OpTypePointer Input %uvec3\n%id = OpVariable %ptr_id Input\n"                       \
    "%ptr_in = OpTypePointer Input %uint\n%in = OpVariable %ptr_in Input\n" globals                \
    "%main = OpFunction %void None %fn\n%entry = OpLabel\n%x = OpLoad %uint %in\n" body            \
    "OpReturn\nOpFunctionEnd\n"
#define SIZED "OpExecutionMode %main LocalSize 8 4 1\n"
#define MAIN(body) SHADER(SIZED, "", "", body)
#define BUILT_IN(name)                                                                             \
    SHADER(SIZED, "OpDecorate %in BuiltIn " name "\n", "", "%r = OpLoad %uint %in\n")
#define LANE(result, index)                                                                        \
    "%p = OpAccessChain %ptr_in %id " index "\n" result " = OpLoad %uint %p\n"

static void range(Fixture *fixture, Builder *out) {
    InstRef inst = fixture_inst(fixture, "%r");
    IntegerBounds bounds =
        bounds_of(fixture->module, inst, ir_inst(fixture->ir, inst)->result, true);
    if (!bounds.is_known)
        return;
    bounds_write(out, bounds.low);
    builder_text(out, " to ");
    bounds_write(out, bounds.high);
    builder_text(out, bounds.assumes == ASSUMES_SPEC_DEFAULTS ? " by default" : "");
}

START_TEST(built_ins_have_ranges) {
    answer_check(range, MAIN(LANE("%r", "%u0")), "0 to 7");
    answer_check(range, MAIN(LANE("%r", "%x")), "");
    answer_check(range, MAIN("%all = OpLoad %uvec3 %id\n%r = OpCompositeExtract %uint %all 1\n"),
                 "0 to 3");
    answer_check(range,
                 MAIN(LANE("%a", "%u0") "%b = OpIMul %uint %a %u3\n%r = OpISub %uint %b %u1\n"),
                 "-1 to 20");
    answer_check(range, BUILT_IN("LocalInvocationIndex"), "0 to 31");
    answer_check(range, BUILT_IN("NumSubgroups"), "1 to 32");
    answer_check(range, BUILT_IN("SubgroupLocalInvocationId"), "0 to 127");
    answer_check(range, BUILT_IN("VertexIndex"), "");
    values_check(MAIN("%r = OpLoad %uvec3 %id\n"), "(?, ?, 0)");
    values_check(MAIN(LANE("%a", "%u0") "%r = OpULessThan %bool %a %u8\n"), "true");
}
END_TEST

START_TEST(the_workgroup_is_the_largest_that_may_run) {
#define OTHER "OpEntryPoint GLCompute %other \"other\"\n"
#define X LANE("%r", "%u0")
    answer_check(range, SHADER(OTHER SIZED "OpExecutionMode %other LocalSize 64 1 1\n", "", "", X),
                 "0 to 63");
    answer_check(range, SHADER(OTHER SIZED, "", "", X), "");
    answer_check(range, "OpCapability Linkage\n" MAIN(X), "");
    answer_check(range, SHADER("OpExecutionModeId %main LocalSizeId %spec %u1 %u1\n", "", "", X),
                 "0 to 15 by default");
    answer_check(range,
                 SHADER(SIZED, "OpDecorate %size BuiltIn WorkgroupSize\n",
                        "%size = OpSpecConstantComposite %uvec3 %spec %u1 %u1\n", X),
                 "0 to 15 by default");
    Fixture f = fixture_new(MAIN(X), FIXTURE_OPENED);
    Builder out = {0};
    range(&f, &out);
    fixture_replace(&f, "LocalSize 8", "LocalSize 9");
    range(&f, &out);
    ck_assert_str_eq(builder_finish(&out, &f.arena).data, "0 to 70 to 8");
    fixture_free(&f);
}
END_TEST

#define IF(test, yes, no)                                                                          \
    "%c = " test "\nOpBranchConditional %c %yes %no\n%yes = OpLabel\n" yes "OpBranch %join\n"      \
    "%no = OpLabel\n" no "OpBranch %join\n%join = OpLabel\n"
#define SWITCH(cases, body)                                                                        \
    "OpSwitch %x " cases "\n%case = OpLabel\n" body "OpBranch %end\n%end = OpLabel\n"
#define NEXT "%r = OpIAdd %uint %x %u1\n"

START_TEST(a_guard_gives_a_value_or_a_range) {
    values_check(MAIN(IF("OpIEqual %bool %x %u3", NEXT, "")), "4");
    values_check(MAIN(IF("OpIEqual %bool %u3 %x", "%r = OpLoad %uint %in\n", "")), "3");
    values_check(MAIN(IF("OpIEqual %bool %x %u3", "", NEXT)), "?");
    values_check(MAIN(IF("OpIEqual %bool %x %u3", "", "") NEXT), "?");
    values_check(MAIN(IF("OpINotEqual %bool %x %spec", "", NEXT)), "17 spec-defaults");
    values_check(SHADER(SIZED, "OpDecorate %c RelaxedPrecision\n", "",
                        IF("OpIEqual %bool %x %u3", NEXT, "")),
                 "?");
    values_check(MAIN(SWITCH("%end 3 %case", NEXT)), "4");
    values_check(MAIN(SWITCH("%end 3 %case 4 %case", NEXT)), "?");
    values_check(MAIN(SWITCH("%case 3 %case 4 %end", NEXT)), "?");
    values_check(MAIN(SWITCH("%case 3 %end", NEXT)), "?");
    answer_check(range, MAIN(IF("OpULessThan %bool %x %u8", NEXT, "")), "1 to 8");
}
END_TEST

START_TEST(of_two_sizes_the_first_in_the_text_counts_whichever_was_typed_last) {
    Fixture fixture = fixture_new(MAIN(""), FIXTURE_OPENED);
    IdRef main = ir_find_id(fixture.ir, STR("%main"));
    fixture_replace(&fixture, SIZED, SIZED "OpExecutionMode %main LocalSize 2 1 1\n");
    ck_assert_uint_eq(globals_workgroup_of(facts_globals(fixture.module), main).size[0], 8);
    fixture_replace(&fixture, SIZED, "OpExecutionMode %main LocalSize 3 1 1\n" SIZED);
    ck_assert_uint_eq(globals_workgroup_of(facts_globals(fixture.module), main).size[0], 3);
    fixture_free(&fixture);
}
END_TEST

SUITE("bounds", of_two_sizes_the_first_in_the_text_counts_whichever_was_typed_last,
      built_ins_have_ranges, the_workgroup_is_the_largest_that_may_run,
      a_guard_gives_a_value_or_a_range)
