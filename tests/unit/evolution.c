/* Recurrences, counts and refined values, as they are worded. */
#include "analysis/ide/reader.h"
#include "analysis/print/loops/loops.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

#define GLOBALS                                                                                    \
    "%long = OpTypeInt 64 1\n"                                                                     \
    "%int_16 = OpConstant %int 16\n"                                                               \
    "%int_max = OpConstant %int 2147483647\n"                                                      \
    "%int_big = OpConstant %int 100000\n"                                                          \
    "%taps = OpSpecConstant %int 8\n"
#define UNKNOWNS UNKNOWN("%n", "%int") UNKNOWN("%m", "%int") UNKNOWN("%u", "%bool")

/* %i counts from `start` by `step` while `test` holds, which may use it. */
#define COUNTING(start, test, step, phis, body)                                                    \
    "OpBranch %before\n%before = OpLabel\nOpBranch %head\n%head = OpLabel\n"                       \
    "%i = OpPhi %int " start " %before %next %latch\n" phis "%go = " test "\n"                     \
    "OpLoopMerge %end %latch None\nOpBranchConditional %go %body %end\n"                           \
    "%body = OpLabel\n" body "OpBranch %latch\n%latch = OpLabel\n"                                 \
    "%next = OpIAdd %int %i " step "\nOpBranch %head\n%end = OpLabel\n"
#define BELOW(bound) "OpSLessThan %bool %i " bound
#define SIXTEEN(phis, body) COUNTING("%int_0", BELOW("%int_16"), "%int_1", phis, body)
#define DECORATED(annotations, code) IN_MODULE(annotations, GLOBALS, UNKNOWNS code)
#define PLAIN(code) DECORATED("", code)

typedef Str Reading(Fixture *fixture, InstRef inst);

static Str count_at(Fixture *fixture, InstRef label, TripWording wording) {
    InstRef function = ir_inst(fixture->ir, label)->function;
    const Cfg *cfg = facts_cfg(fixture->module, function);
    Reader reader = reader_open(fixture->module);
    TripWords words =
        trip_words(reader_viewer(&reader), function, loop_headed_by(cfg, cfg_block(cfg, label)),
                   &reader.counted, wording);
    Str text = str_copy(&fixture->arena, words.text);
    reader_close(&reader);
    return text;
}

static Str count_text(Fixture *fixture, InstRef label) {
    return count_at(fixture, label, TRIPS_AS_FORMULA);
}

static Str summary(Fixture *fixture, InstRef label) {
    return count_at(fixture, label, TRIPS_AS_SENTENCE);
}

/* It must be the same after the questions about all that is above it. */
static Evolution evolution_at(Fixture *fixture, InstRef inst) {
    CountedLoop alone = {0}, shared = {0};
    Evolution first = evolution_of(&fixture->arena, fixture->module, inst, &alone), later = {0};
    for (uint32_t i = 0; i <= ir_index(fixture->ir, inst); i++)
        later =
            evolution_of(&fixture->arena, fixture->module, ir_at_index(fixture->ir, i), &shared);
    ck_assert(str_equal(first.text, later.text) && str_equal(first.values, later.values));
    scev_free(&alone.scev);
    scev_free(&shared.scev);
    return first;
}

static Str recurrence(Fixture *fixture, InstRef inst) {
    return evolution_at(fixture, inst).text;
}

static Str values(Fixture *fixture, InstRef inst) {
    return evolution_at(fixture, inst).values;
}

static Str folded(Fixture *fixture, InstRef inst) {
    const Value *value = facts_of(fixture->module, inst).value;
    Builder text = {0};
    if (value) {
        builder_text(&text, value->assumes ? "assuming: " : "");
        value_write(&text, value, 1);
    }
    return builder_finish(&text, &fixture->arena);
}

static Str reached(Fixture *fixture, InstRef inst) {
    ReachedValues found =
        evolution_reached(fixture->module, inst, ir_arg_id(fixture->ir, inst, 0), NULL);
    return found.loop ? str_format(&fixture->arena, "%d to %d", (int)found.first, (int)found.last)
                      : STR("");
}

static Str step(Fixture *fixture, InstRef inst) {
    Step found = evolution_step(fixture->module, inst, 1);
    InstRef end = fixture_inst(fixture, "%end");
    Str name = found.node ? ir_id_name(fixture->ir, facts_holder(fixture->module, end, found.node))
                          : STR("1");
    return found.is_linear
               ? str_format(&fixture->arena, "%d * %.*s", (int)found.constant, STR_ARG(name))
               : STR("");
}

static void expect(Fixture *fixture, Reading *read, const char *id, const char *expected) {
    Str found = read(fixture, fixture_inst(fixture, id));
    ck_assert_msg(str_equal(found, str_of(expected)), "%s: \"%.*s\", not \"%s\"", id,
                  STR_ARG(found), expected);
}

static void check(const char *source, Reading *read, const char *id, const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        expect(&fixture, read, id, expected);
        fixture_free(&fixture);
    }
}

START_TEST(recurrences_are_canonical_and_of_higher_order) {
    const char *source = PLAIN(SIXTEEN("%sum = OpPhi %int %n %before %more %latch\n"
                                       "%previous = OpPhi %int %int_0 %before %ahead %latch\n",
                                       "%more = OpIAdd %int %sum %i\n"
                                       "%ahead = OpIAdd %int %i %int_1\n"
                                       "%square = OpIMul %int %i %i\n"
                                       "%mi = OpIMul %int %m %i\n"
                                       "%a = OpIAdd %int %mi %n\n"
                                       "%na = OpISub %int %n %a\n"
                                       "%zero = OpIAdd %int %na %mi\n"
                                       "%same = OpIEqual %bool %zero %int_0\n"));
    check(source, recurrence, "%sum", "{%n,+,0,+,1}<%head>");
    check(source, recurrence, "%previous", "{0,+,1}<%head>");
    check(source, recurrence, "%square", "{0,+,1,+,2}<%head>");
    check(source, values, "%square", "0, 1, 4, … 225");
    check(source, recurrence, "%a", "{%n,+,%m}<%head>");
    check(source, folded, "%same", "true");
}
END_TEST

START_TEST(extension_needs_a_proof_or_a_decoration) {
#define WIDENED(test) COUNTING("%n", test, "%int_1", "", "%wide = OpSConvert %long %i\n")
    check(PLAIN(WIDENED(BELOW("%m"))), recurrence, "%wide", "{sext(%n),+,1}<%head>");
    check(PLAIN(WIDENED("OpINotEqual %bool %i %m")), recurrence, "%wide", "");
    check(DECORATED("OpDecorate %next NoSignedWrap\n", WIDENED("OpINotEqual %bool %i %m")),
          recurrence, "%wide", "{sext(%n),+,1}<%head>");
    check(DECORATED("OpDecorate %next NoUnsignedWrap\n", WIDENED("OpINotEqual %bool %i %m")),
          recurrence, "%wide", "");
}
END_TEST

START_TEST(a_step_is_a_multiple_of_one_value) {
#define STEPPING(amount)                                                                           \
    PLAIN("%sum = OpIAdd %int %n %m\n" COUNTING(                                                   \
        "%int_0", BELOW("%n"), amount, "",                                                         \
        "%triple = OpIMul %int %i %int_3\n%square = OpIMul %int %i %i\n"))
    check(STEPPING("%int_2"), step, "%triple", "6 * 1");
    check(STEPPING("%m"), step, "%i", "1 * %m");
    check(STEPPING("%taps"), step, "%triple", "3 * %taps");
    check(STEPPING("%sum"), step, "%i", "1 * %sum");
    check(STEPPING("%m"), step, "%square", "");
}
END_TEST

START_TEST(quotients_and_remainders_of_a_counter) {
    const char *source = PLAIN(COUNTING("%int_0", BELOW("%int_16"), "%int_2", "",
                                        "%half = OpSDiv %int %i %int_2\n"
                                        "%rest = OpSMod %int %i %int_3\n"));
    check(source, recurrence, "%half", "{0,+,1}<%head>");
    check(source, values, "%rest", "0, 2, 1, 0, 2, … 2");
}
END_TEST

START_TEST(a_counter_reads_through_a_constant_table) {
    check(IN_MODULE("",
                    "%row = OpTypeArray %int %int_3\n%ptr_row = OpTypePointer Function %row\n"
                    "%weights = OpConstantComposite %row %int_4 %int_1 %int_2\n",
                    "%table = OpVariable %ptr_row Function %weights\n" COUNTING(
                        "%int_0", BELOW("%int_3"), "%int_1", "",
                        "%at = OpAccessChain %ptr_int %table %i\n%weight = OpLoad %int %at\n")),
          values, "%weight", "4, 1, 2");
}
END_TEST

START_TEST(a_symbolic_count_says_when_it_may_overflow) {
#define BY_FOUR COUNTING("%int_0", BELOW("%n"), "%int_4", "", "")
    check(PLAIN(BY_FOUR), count_text, "%head", "ceil(max(%n, 0) / 4), barring overflow");
    check(DECORATED("OpDecorate %next NoSignedWrap\n", BY_FOUR), summary, "%head",
          "runs ceil(%n / 4) times");
    check(PLAIN("%small = OpULessThan %bool %n %int_16\nOpBranchConditional %small %in %out\n"
                "%out = OpLabel\nOpReturn\n%in = OpLabel\n" BY_FOUR),
          count_text, "%head", "ceil(%n / 4)");
    check(PLAIN(COUNTING("%int_0", BELOW("%n"), "%m", "", "")), summary, "%head",
          "runs ceil(%n / %m) times if %m > 0, barring overflow");
}
END_TEST

START_TEST(assumptions_flow_into_counts_and_final_values) {
    const char *source =
        DECORATED("OpName %taps \"TAPS\"\n", COUNTING("%int_0", BELOW("%taps"), "%int_1", "",
                                                      "") "%after = OpIAdd %int %i %int_1\n");
    check(source, summary, "%head", "runs TAPS times, 8 by default");
    check(source, folded, "%after", "assuming: 9");
    check(
        PLAIN("%k = OpUndef %int ; @assume 3\n" COUNTING("%int_0", BELOW("%k"), "%int_1", "", "")),
        summary, "%head", "runs %k times, 3 as assumed");
    check(DECORATED("OpDecorate %next RelaxedPrecision\n",
                    COUNTING("%int_0", BELOW("%int_big"), "%int_1", "", "")),
          count_text, "%head", "100000 (a device may differ)");
}
END_TEST

START_TEST(a_loop_never_ends_only_if_nothing_can_end_it) {
#define UP_TO_MAX(body) COUNTING("%int_0", "OpSLessThanEqual %bool %i %int_max", "%int_1", "", body)
    check(PLAIN(UP_TO_MAX("")), summary, "%head", "never ends");
    check(PLAIN(COUNTING("%int_0", "OpINotEqual %bool %i %int_3", "%int_2", "", "")), summary,
          "%head", "never ends");
    check(PLAIN(UP_TO_MAX("%call = OpFunctionCall %void %main\n")), summary, "%head", "");
    check(PLAIN(UP_TO_MAX("OpBranch %typing\n")), summary, "%head", "");
    check(PLAIN("OpBranchConditional %true %out %in\n%out = OpLabel\nOpReturn\n"
                "%in = OpLabel\n" UP_TO_MAX("")),
          summary, "%head", "");
    check(PLAIN(COUNTING("%int_0", BELOW("%n"), "%int_0", "", "")), summary, "%head",
          "never ends if it repeats");
}
END_TEST

START_TEST(a_wrap_that_a_decoration_forbids_has_no_count) {
#define WRAPPING COUNTING("%int_1", "OpSGreaterThan %bool %i %int_0", "%int_1", "", "")
    check(PLAIN(WRAPPING), count_text, "%head", "2147483647");
    check(DECORATED("OpDecorate %next NoSignedWrap\n", WRAPPING), count_text, "%head", "");
}
END_TEST

START_TEST(values_are_sure_only_where_every_round_comes) {
    const char *source = PLAIN(SIXTEEN("", "%always = OpSNegate %int %i\n"
                                           "%low = OpSLessThan %bool %i %int_3\n"
                                           "OpBranchConditional %low %then %join\n%then = OpLabel\n"
                                           "%twice = OpIMul %int %i %int_1\n"
                                           "OpBranch %join\n%join = OpLabel\n"));
    check(source, reached, "%always", "0 to 15");
    check(source, values, "%i", "0, 1, … 16");
    check(source, reached, "%twice", "");
    check(source, values, "%twice", "some of 0, 1, 2");
    const char *breaking =
        PLAIN(SIXTEEN("", "%always = OpSNegate %int %i\n" UNKNOWN(
                              "%read", "%bool") "OpBranchConditional %read %end %on\n%on = "
                                                "OpLabel\n") "%after = OpSNegate %int %i\n");
    check(breaking, summary, "%head", "runs at most 16 times");
    check(breaking, reached, "%always", "");
    check(breaking, folded, "%after", "");
}
END_TEST

START_TEST(nested_loops_add_up) {
#define ROWS(columns)                                                                              \
    SIXTEEN("",                                                                                    \
            "%row = OpIMul %int %i %int_4\nOpBranch %inner\n%inner = OpLabel\n"                    \
            "%j = OpPhi %int %int_0 %body %j1 %cell\n%more = OpSLessThan %bool %j " columns "\n"   \
            "OpBranchConditional %more %cell %done\n%cell = OpLabel\n%at = OpIAdd %int %row %j\n"  \
            "%use = OpSNegate %int %at\n%outer = OpSNegate %int %i\n%j1 = OpIAdd %int %j "         \
            "%int_1\nOpBranch %inner\n%done = OpLabel\n")
    check(PLAIN(ROWS("%int_4")), recurrence, "%at", "{{0,+,4}<%head>,+,1}<%inner>");
    check(PLAIN(ROWS("%int_4")), values, "%at", "%row, %row + 1, %row + 2, %row + 3");
    check(PLAIN(ROWS("%int_4")), reached, "%use", "0 to 63");
    check(PLAIN(ROWS("%int_4")), reached, "%outer", "0 to 15");
    check(PLAIN(ROWS("%n")), reached, "%outer", "");
    check(PLAIN(ROWS("%i")), summary, "%inner", "runs %i times");
}
END_TEST

START_TEST(guards_decide_comparisons_only_where_they_hold) {
    const char *source = PLAIN("%less = OpSLessThan %bool %n %m\n"
                               "%small = OpSLessThan %bool %m %int_4\n"
                               "%both = OpLogicalAnd %bool %less %small\n"
                               "OpBranchConditional %both %then %join\n%then = OpLabel\n"
                               "%differ = OpINotEqual %bool %m %n\n"
                               "%chained = OpSGreaterThan %bool %n %int_2\n"
                               "%unsigned = OpULessThan %bool %n %m\n"
                               "OpBranch %join\n%join = OpLabel\n"
                               "%again = OpINotEqual %bool %m %n\n");
    check(source, folded, "%differ", "true");
    check(source, folded, "%chained", "false");
    check(source, folded, "%unsigned", "");
    check(source, folded, "%again", "");
}
END_TEST

START_TEST(an_edit_at_the_latch_changes_what_came_before_it) {
    Fixture fixture = fixture_new(
        PLAIN(SIXTEEN("", "%odd = OpIEqual %bool %i %int_3\n"
                          "%sign = OpSLessThan %bool %i %int_0\n") "%after = OpSNegate %int %i\n"),
        FIXTURE_OPENED);
    expect(&fixture, folded, "%sign", "false");
    expect(&fixture, folded, "%after", "-16");
    fixture_replace(&fixture, "%i %int_1\nOpBranch", "%i %int_3\nOpBranch");
    expect(&fixture, values, "%i", "0, 3, … 18");
    expect(&fixture, folded, "%after", "-18");
    fixture_replace(&fixture, "%i %int_3\nOpBranch", "%i %n\nOpBranch");
    expect(&fixture, folded, "%sign", "");
    expect(&fixture, folded, "%after", "");
    fixture_free(&fixture);
}
END_TEST

/* Written out, the last value would have 2^5000 terms; and the loop is too big to run twice. */
START_TEST(a_huge_expression_takes_bounded_time) {
    Builder body = {0};
    builder_text(&body, "%x0 = OpIAdd %int %i %n\n");
    for (unsigned i = 1; i <= 5000; i++)
        builder_format(&body, "%%y%u = OpIAdd %%int %%x%u %%i\n%%x%u = OpIMul %%int %%x%u %%y%u\n",
                       i, i - 1, i, i - 1, i);
    builder_text(&body, "%last = OpSNegate %int %i\n");
    Fixture fixture =
        fixture_new(PLAIN(SIXTEEN("", "BODY\n") "%after = OpSNegate %int %i\n"), FIXTURE_OPENED);
    fixture_replace(&fixture, "BODY\n", body.data);
    expect(&fixture, recurrence, "%x1", "{%n * %n,+,%n * 3 + 2,+,4}<%head>");
    expect(&fixture, recurrence, "%x5000", "");
    expect(&fixture, values, "%last", "0, -1, … -15");
    expect(&fixture, folded, "%after", "-16");
    builder_free(&body);
    fixture_free(&fixture);
}
END_TEST

SUITE("evolution", recurrences_are_canonical_and_of_higher_order,
      extension_needs_a_proof_or_a_decoration, a_step_is_a_multiple_of_one_value,
      quotients_and_remainders_of_a_counter, a_counter_reads_through_a_constant_table,
      a_symbolic_count_says_when_it_may_overflow, assumptions_flow_into_counts_and_final_values,
      a_loop_never_ends_only_if_nothing_can_end_it, a_wrap_that_a_decoration_forbids_has_no_count,
      values_are_sure_only_where_every_round_comes, nested_loops_add_up,
      guards_decide_comparisons_only_where_they_hold,
      an_edit_at_the_latch_changes_what_came_before_it, a_huge_expression_takes_bounded_time)
