/* Which float results a device's freedoms can change, and what takes those freedoms away. */
#include "analysis/flow/facts.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

#define CONSTANTS                                                                                  \
    "%tenth = OpConstant %float 0.1  %quarter = OpConstant %float 0.25\n"                          \
    "%ten = OpConstant %float 10  %big = OpConstant %float 16777216\n"                             \
    "%huge = OpConstant %float 0x1p100  %tiny = OpConstant %float 0x1p-100\n"                      \
    "%infinity = OpConstant %float 0x1p128  %no_flags = OpConstant %uint 0\n"

#define NEAREST "OpExecutionMode %main RoundingModeRTE 32\n"
#define SPECIALS "OpExecutionMode %main SignedZeroInfNanPreserve 32\n"
#define KERNEL "OpCapability Kernel\n"
#define OTHER_ENTRY_POINT "OpEntryPoint GLCompute %other \"other\"\n"

/* `expected` is the mark and the value of %r. */
static void check(const char *preamble, const char *body, const char *expected) {
    Builder source = {0};
    const char *module = IN_MODULE("@", CONSTANTS, "@");
    const char *first = strchr(module, '@'), *second = strrchr(module, '@');
    builder_format(&source, "%.*s%s\n%.*s%s\n%s", (int)(first - module), module, preamble,
                   (int)(second - first - 1), first + 1, body, second + 1);
    Fixture fixture = fixture_new(source.data, FIXTURE_OPENED);
    const Value *value = facts_of(fixture.module, fixture_inst(&fixture, "%r")).value;
    ck_assert_msg(value && !(value->assumes & ~ASSUMES_ANY_ROUNDING), "%s", body);
    Builder found = {0};
    builder_text(&found, value->assumes ? "≈ " : "= ");
    value_write(&found, value, 4);
    ck_assert_msg(!strcmp(found.data, expected), "%s%s: %s, not %s", preamble, body, found.data,
                  expected);
    builder_free(&found);
    builder_free(&source);
    fixture_free(&fixture);
}

START_TEST(a_rounded_result_is_exact_only_under_a_rounding_mode) {
    const char *sum = "%r = OpFAdd %float %tenth %float_1";
    check("", "%r = OpFMul %float %float_2 %quarter", "= 0.5");
    check("", sum, "≈ 1.1");
    check("OpDecorate %r NoContraction", sum, "≈ 1.1");
    check(NEAREST, sum, "= 1.1");
    check(NEAREST OTHER_ENTRY_POINT, sum, "≈ 1.1");
    check(KERNEL, sum, "= 1.1");
}
END_TEST

START_TEST(exact_steps_are_marked_if_another_order_rounds) {
    const char *cancelled = "%a = OpFSub %float %big %big  %r = OpFAdd %float %a %float_1";
    check("", cancelled, "≈ 1.0");
    check(NEAREST SPECIALS, cancelled, "≈ 1.0");
    check("OpDecorate %a NoContraction", cancelled, "= 1.0");
    check("OpDecorate %r NoContraction", cancelled, "= 1.0");
    check(KERNEL, cancelled, "= 1.0");
    check(KERNEL "OpDecorate %a FPFastMathMode Fast  OpDecorate %r FPFastMathMode Fast", cancelled,
          "≈ 1.0");
    check("", "%a = OpFMul %float %huge %tiny  %r = OpFMul %float %a %huge", "≈ 1.2676506e30");
    check("", "%a = OpFSub %float %big %big  %r = OpFOrdLessThan %bool %a %quarter", "≈ true");
    check("",
          "%a = OpFSub %float %big %big  %v = OpCompositeConstruct %vec3 %a %ten %ten\n"
          "%b = OpCompositeExtract %float %v 0  %r = OpFAdd %float %b %float_1",
          "≈ 1.0");
    check("",
          "%a = OpFAdd %float %ten %quarter  %b = OpFMul %float %a %ten\n"
          "%c = OpFSub %float %b %float_2  %r = OpFOrdLessThan %bool %ten %c",
          "= true");
}
END_TEST

START_TEST(the_terms_of_a_loop_count_after_it) {
#define QUARTERS_UP_TO_ONE                                                                         \
    "OpBranch %head  %head = OpLabel  %t = OpPhi %float %float_0 %entry %next %head\n"             \
    "%next = OpFAdd %float %t %quarter  %more = OpFOrdLessThan %bool %next %float_1\n"             \
    "OpLoopMerge %after %head None  OpBranchConditional %more %head %after  %after = OpLabel\n"
    check("", QUARTERS_UP_TO_ONE "%r = OpFAdd %float %next %ten", "= 11.0");
    check("", QUARTERS_UP_TO_ONE "%r = OpFSub %float %big %next", "≈ 16777215.0");
}
END_TEST

START_TEST(a_rounded_product_may_be_fused) {
    const char *fusable = "%a = OpFMul %float %tenth %ten  %r = OpFAdd %float %a %float_1";
    check(NEAREST, fusable, "≈ 2.0");
    check(NEAREST "OpDecorate %a NoContraction", fusable, "= 2.0");
    check(KERNEL, fusable, "≈ 2.0");
    check(KERNEL "OpExecutionMode %main ContractionOff", fusable, "= 2.0");
    check(KERNEL, "%a = OpFAdd %float %tenth %ten  %r = OpFAdd %float %a %float_1", "= 11.1");
    if (grammar_by_value(&grammar.kinds[grammar_kind_named("ExecutionMode")].enumerants,
                         SpvExecutionModeFPFastMathDefault))
        check(NEAREST "OpExecutionModeId %main FPFastMathDefault %float %no_flags", fusable,
              "= 2.0");
}
END_TEST

START_TEST(infinity_and_the_sign_of_zero_may_be_ignored) {
    check("", "%r = OpIsInf %bool %infinity", "≈ true");
    check(SPECIALS, "%r = OpIsInf %bool %infinity", "= true");
    check(SPECIALS OTHER_ENTRY_POINT, "%r = OpIsInf %bool %infinity", "≈ true");
    check(SPECIALS, "%r = OpExtInst %float %glsl FMin %infinity %ten", "≈ 10.0");
    check("", "%r = OpFMul %float %float_0 %ten", "= 0.0");
    check("", "%r = OpFNegate %float %float_0", "≈ -0.0");
    check(SPECIALS, "%r = OpFNegate %float %float_0", "= -0.0");
#define ZERO "%a = OpFSub %float %ten %ten  "
    check("", ZERO "%r = OpCopyObject %float %a", "≈ 0.0");
    check("", ZERO "%b = OpBitcast %int %a  %r = OpIAdd %int %b %int_1", "≈ 1");
    check("", ZERO "%r = OpFAdd %float %a %float_2", "= 2.0");
    check("", ZERO "%r = OpFOrdEqual %bool %a %float_0", "= true");
}
END_TEST

SUITE("freedom", a_rounded_result_is_exact_only_under_a_rounding_mode,
      exact_steps_are_marked_if_another_order_rounds, the_terms_of_a_loop_count_after_it,
      a_rounded_product_may_be_fused, infinity_and_the_sign_of_zero_may_be_ignored)
