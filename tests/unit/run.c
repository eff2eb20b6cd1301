/* The interpreter as a debugger sees it. What it computes and finds is tested through `run`. */
#include "analysis/run/run.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

/* Each of four invocations adds up twice(i) for i up to its own index. */
static const char summing[] = "OpCapability Shader\n"
                              "OpMemoryModel Logical GLSL450\n"
                              "OpEntryPoint GLCompute %main \"main\" %index\n"
                              "OpExecutionMode %main LocalSize 4 1 1\n"
                              "OpName %sums \"sums\"\n"
                              "OpDecorate %index BuiltIn LocalInvocationIndex\n"
                              "%void = OpTypeVoid\n"
                              "%bool = OpTypeBool\n"
                              "%uint = OpTypeInt 32 0\n"
                              "%0 = OpConstant %uint 0\n"
                              "%1 = OpConstant %uint 1\n"
                              "%3 = OpConstant %uint 3\n"
                              "%list = OpTypeArray %uint %3\n"
                              "%to_input = OpTypePointer Input %uint\n"
                              "%to_list = OpTypePointer Function %list\n"
                              "%to_uint = OpTypePointer Function %uint\n"
                              "%action = OpTypeFunction %void\n"
                              "%mapping = OpTypeFunction %uint %uint\n"
                              "%index = OpVariable %to_input Input\n"
                              "%main = OpFunction %void None %action\n"
                              "%entry = OpLabel\n"
                              "%sums = OpVariable %to_list Function\n"
                              "%id = OpLoad %uint %index\n"
                              "OpBranch %header\n"
                              "%header = OpLabel\n"
                              "%i = OpPhi %uint %0 %entry %next %header\n"
                              "%sum = OpPhi %uint %0 %entry %more %header\n"
                              "%term = OpFunctionCall %uint %twice %i\n"
                              "%more = OpIAdd %uint %sum %term\n"
                              "%slot = OpAccessChain %to_uint %sums %i\n"
                              "OpStore %slot %more\n"
                              "%next = OpIAdd %uint %i %1\n"
                              "%again = OpULessThan %bool %i %id\n"
                              "OpLoopMerge %done %header None\n"
                              "OpBranchConditional %again %header %done\n"
                              "%done = OpLabel\n"
                              "%last = OpCopyObject %uint %more\n"
                              "OpReturn\n"
                              "OpFunctionEnd\n"
                              "%twice = OpFunction %uint None %mapping\n"
                              "%x = OpFunctionParameter %uint\n"
                              "%body = OpLabel\n"
                              "%doubled = OpIAdd %uint %x %x\n"
                              "OpReturnValue %doubled\n"
                              "OpFunctionEnd\n";

static void expect_text(RunValue value, const char *expected) {
    Builder text = {0};
    run_value_write(&text, value, 8);
    ck_assert_str_eq(text.data, expected);
    builder_free(&text);
}

static RunValue value_of(const Run *run, const Fixture *fixture, uint32_t invocation,
                         const char *id) {
    return run_value_of(run, invocation, ir_find_id(fixture->ir, str_of(id)));
}

typedef struct StopRule {
    InstRef inst; /* 0 for any */
    unsigned skipped;
    RunPosition last;
} StopRule;

static bool stops(void *data, RunPosition position) {
    StopRule *rule = data;
    rule->last = position;
    return (!rule->inst || position.inst == rule->inst) && !(rule->skipped && rule->skipped--);
}

static RunState advance_to(Run *run, uint32_t invocation, StopRule *rule) {
    return run_advance(run,
                       &(RunUntil){.pauses_at = stops, .data = rule, .invocation = invocation});
}

START_TEST(a_paused_run_shows_stacks_and_values) {
    Fixture fixture = fixture_new(summing, FIXTURE_TYPED);
    Run *run = run_open(fixture.ir, &(RunInputs){0});
    StopRule rule = {fixture_inst(&fixture, "%doubled"), .skipped = 2};
    ck_assert_int_eq(advance_to(run, 2, &rule), RUN_PAUSED);
    InstList stack = run_stack(&fixture.arena, run, 2);
    ck_assert(stack.count == 2 && stack.items[0] == rule.inst && rule.last.depth == 1);
    ck_assert_uint_eq(stack.items[1], fixture_inst(&fixture, "%term"));
    expect_text(value_of(run, &fixture, 2, "%x"), "2");
    expect_text(value_of(run, &fixture, 2, "%sums"), "(0, 2, unset)");
    expect_text(run_value_part(value_of(run, &fixture, 2, "%sums"), 1), "2");
    expect_text(value_of(run, &fixture, 2, "%doubled"), "?");
    expect_text(value_of(run, &fixture, 2, "%more"), "?");

    /* This one has left the loop, and waits for the others. */
    stack = run_stack(&fixture.arena, run, 1);
    ck_assert(stack.count == 1 && stack.items[0] == fixture_inst(&fixture, "%last"));
    RunValue slot = value_of(run, &fixture, 1, "%slot");
    expect_text(slot, "&sums[1]");
    expect_text(run_value_pointee(slot), "2");
    run_free(run);
    fixture_free(&fixture);
}
END_TEST

START_TEST(the_clock_leads_back_to_every_step) {
    Fixture fixture = fixture_new(summing, FIXTURE_OPENED);
    RunInputs inputs = {.subgroup_size = 2, .groups = {2}};
    Run *run = run_open(fixture.ir, &inputs);
    StopRule rule = {0};
    unsigned pauses = 0;
    for (; advance_to(run, 6, &rule) == RUN_PAUSED; pauses++) {
        Run *again = run_open(fixture.ir, &inputs);
        while (run_steps(again) < rule.last.steps)
            run_advance(again, &(RunUntil){.steps = rule.last.steps, .budget = 7});
        ck_assert_uint_eq(run_steps(again), rule.last.steps);
        ck_assert_uint_eq(run_stack(&fixture.arena, again, 6).items[0], rule.last.inst);
        run_free(again);
    }
    ck_assert_uint_eq(pauses, 3 + 3 * 11 + 2);
    ck_assert_uint_eq(run_steps(run), 2 * (4 * 5 + 10 * 11));
    run_free(run);
    fixture_free(&fixture);
}
END_TEST

START_TEST(a_finding_pauses_and_the_trace_has_each_iteration) {
    Fixture fixture = fixture_new(summing, FIXTURE_OPENED);
    Run *run = run_open(fixture.ir, &(RunInputs){.invocation = 3, .traces = true});
    ck_assert_int_eq(run_advance(run, &(RunUntil){.finding = true}), RUN_PAUSED);
    RunFinding finding = run_findings(run).items[0];
    ck_assert(finding.kind == RUN_OUT_OF_BOUNDS && finding.invocation == 3);
    ck_assert(finding.other == fixture_inst(&fixture, "%slot") &&
              finding.steps + 1 == run_steps(run));
    ck_assert_int_eq(run_advance(run, &(RunUntil){.finding = true}), RUN_FINISHED);
    ck_assert_uint_eq(run_trace_count(run, fixture_inst(&fixture, "%header")), 4);
    expect_text(run_trace_value(run, fixture_inst(&fixture, "%term"), 2), "4");
    expect_text(run_trace_value(run, fixture_inst(&fixture, "%more"), 3), "12");
    expect_text(run_trace_value(run, fixture_inst(&fixture, "%more"), 4), "?");
    run_free(run);
    fixture_free(&fixture);
}
END_TEST

START_TEST(a_long_trace_keeps_its_start_and_its_end) {
    Fixture fixture = fixture_new(summing, FIXTURE_OPENED);
    RunInput bound = {STR("%id"), {.text = STR("999")}, RUN_EVERY_INVOCATION};
    Run *run =
        run_open(fixture.ir, &(RunInputs){.values = &bound, .value_count = 1, .traces = true});
    run_advance(run, &(RunUntil){0});
    InstRef counter = fixture_inst(&fixture, "%i");
    expect_text(run_trace_value(run, counter, MAX_TRACED_ITERATIONS - 1), "99");
    expect_text(run_trace_value(run, counter, MAX_TRACED_ITERATIONS), "?");
    expect_text(run_trace_value(run, counter, 999), "999");
    run_free(run);
    fixture_free(&fixture);
}
END_TEST

START_TEST(a_broken_module_is_refused_with_its_instruction) {
    static const char *const breaks[][3] = {
        {"%uint %x %x", "%uint %x %nothing", "%nothing has no sound definition"},
        {"%void None %action", "%void", "function has no sound definition"},
        {"%uint None %mapping", "%uint", "%twice has no sound definition"},
        {"OpReturnValue %doubled", "", "lacks its terminator"},
        {"OpIAdd %uint %x %x", "OpFunctionCall %uint %twice %x", "recursion"},
        {"OpStore %slot", "OpStore %i", "do not fit"},
        {"%3 = OpConstant %uint 3", "%3 = OpConstant %uint 4000000000", "needs more than 64 MiB"},
    };
    for (size_t i = 0; i < COUNT_OF(breaks); i++) {
        Fixture fixture = fixture_new(summing, FIXTURE_OPENED);
        fixture_replace(&fixture, breaks[i][0], breaks[i][1]);
        Run *run = run_open(fixture.ir, &(RunInputs){0});
        ck_assert_int_eq(run_advance(run, &(RunUntil){0}), RUN_BAD_MODULE);
        ck_assert(run_problem(run).inst);
        ck_assert_msg(strstr(run_problem(run).message.data, breaks[i][2]), "%s",
                      run_problem(run).message.data);
        run_free(run);
        fixture_free(&fixture);
    }
}
END_TEST

/* The module's bytes make the search for races go byte by byte. The sanitizers judge this. */
START_TEST(reading_what_is_no_image_touches_no_memory) {
    Fixture fixture = fixture_new("OpCapability Shader\n"
                                  "OpMemoryModel Logical GLSL450\n"
                                  "OpEntryPoint GLCompute %main \"main\"\n"
                                  "OpExecutionMode %main LocalSize 2 1 1\n"
                                  "OpDecorate %block Block\n"
                                  "OpMemberDecorate %block 0 Offset 0\n"
                                  "%void = OpTypeVoid\n"
                                  "%action = OpTypeFunction %void\n"
                                  "%byte = OpTypeInt 8 0\n"
                                  "%int = OpTypeInt 32 1\n"
                                  "%0 = OpConstant %int 0\n"
                                  "%block = OpTypeStruct %byte\n"
                                  "%to_block = OpTypePointer PushConstant %block\n"
                                  "%pushed = OpVariable %to_block PushConstant\n"
                                  "%main = OpFunction %void None %action\n"
                                  "%entry = OpLabel\n"
                                  "%bytes = OpLoad %block %pushed\n"
                                  "%texel = OpImageRead %int %0 %0\n"
                                  "OpReturn\n"
                                  "OpFunctionEnd\n",
                                  FIXTURE_OPENED);
    Run *run = run_open(fixture.ir, &(RunInputs){0});
    ck_assert_int_eq(run_advance(run, &(RunUntil){0}), RUN_FINISHED);
    ck_assert_uint_eq(run_findings(run).count, 0);
    run_free(run);
    fixture_free(&fixture);
}
END_TEST

SUITE("run", reading_what_is_no_image_touches_no_memory, a_paused_run_shows_stacks_and_values,
      the_clock_leads_back_to_every_step, a_finding_pauses_and_the_trace_has_each_iteration,
      a_long_trace_keeps_its_start_and_its_end, a_broken_module_is_refused_with_its_instruction)
