#include "analysis/flow/facts.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

#define WITH(annotations)                                                                          \
    IN_MODULE(annotations,                                                                         \
              "%x = OpUndef %float\n"                                                              \
              "%flags = OpConstant %uint 1\n"                                                      \
              "%nan = OpConstant %float 0x1.8p128\n",                                              \
              "%product = OpFMul %float %x %float_0\n"                                             \
              "%copy = OpCopyObject %float %x\n"                                                   \
              "%sum = OpIAdd %int %int_1 %int_2\n"                                                 \
              "%poisoned = OpFAdd %float %x %nan\n")

static Mode mode_in(const char *source, const char *id) {
    Fixture fixture = fixture_new(source, FIXTURE_OPENED);
    ModuleModes module = mode_of_module(fixture.ir);
    Mode mode = mode_of(fixture.ir, &module, fixture_inst(&fixture, id));
    fixture_free(&fixture);
    return mode;
}

static bool is_fast(const char *source) {
    return mode_allows_fast_math(mode_in(source, "%product"));
}

START_TEST(what_forbids_fast_math) {
    ck_assert(is_fast(WITH("")));
    ck_assert(is_fast(WITH("OpExecutionMode %main SignedZeroInfNanPreserve 64\n")));
    ck_assert(is_fast(WITH("OpCapability Kernel\nOpDecorate %product FPFastMathMode Fast\n")));
    ck_assert(!is_fast(WITH("OpCapability Kernel\n")));
    ck_assert(!is_fast(WITH("OpDecorate %product NoContraction\n")));
    ck_assert(!is_fast(WITH("OpDecorate %product FPFastMathMode NotNaN|NotInf\n")));
    ck_assert(!is_fast(WITH("OpEntryPoint GLCompute %other \"other\"\n"
                            "OpExecutionMode %other SignedZeroInfNanPreserve 32\n")));
    ck_assert(!is_fast(WITH("OpDecorate %group NoContraction\n"
                            "%group = OpDecorationGroup\n"
                            "OpGroupDecorate %group %product\n")));
}
END_TEST

START_TEST(float_controls_leave_other_work_alone) {
    const char *source = WITH("OpExecutionMode %main RoundingModeRTZ 32\n"
                              "OpDecorate %sum NoContraction\n");
    ck_assert_uint_eq(mode_in(source, "%product"), MODE_ROUND_TOWARD_ZERO);
    ck_assert_uint_eq(mode_in(source, "%copy"), 0);
    ck_assert_uint_eq(mode_in(source, "%sum"), 0);
}
END_TEST

START_TEST(default_flags_follow_their_constant) {
    if (!grammar_by_value(&grammar.kinds[grammar_kind_named("ExecutionMode")].enumerants,
                          SpvExecutionModeFPFastMathDefault))
        return; /* these headers predate it */
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture =
            fixture_new(WITH("OpExecutionModeId %main FPFastMathDefault %float %flags\n"), way);
        ck_assert(facts_of(fixture.module, fixture_inst(&fixture, "%poisoned")).undefined);
        fixture_replace(&fixture, "%uint 1", "%uint 2");
        ck_assert(!facts_of(fixture.module, fixture_inst(&fixture, "%poisoned")).undefined);
        fixture_free(&fixture);
    }
}
END_TEST

SUITE("mode", what_forbids_fast_math, float_controls_leave_other_work_alone,
      default_flags_follow_their_constant)
