/* Facts through calls: summaries, folding, and what callers pass. */
#include "analysis/flow/state.h"
#include "analysis/ide/reader.h"
#include "analysis/print/loops/loops.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"
#include "tests/support/values.h"

#define GLOBALS                                                                                    \
    "%spec = OpSpecConstant %int 1\n%int_9 = OpConstant %int 9\n%undef = OpUndef %int\n"           \
    "%big = OpConstant %int 100000\n"                                                              \
    "%ptr_in = OpTypePointer Input %int\n%in = OpVariable %ptr_in Input\n"                         \
    "%ptr_own = OpTypePointer Private %int\n%g = OpVariable %ptr_own Private %int_4\n"             \
    "%h = OpVariable %ptr_own Private\n"                                                           \
    "%ptr_shared = OpTypePointer Workgroup %int\n%shared = OpVariable %ptr_shared Workgroup\n"     \
    "%sig = OpTypeFunction %int %ptr_int %ptr_int %int\n"
#define LOCALS                                                                                     \
    "%v = OpVariable %ptr_int Function %int_1\n%w = OpVariable %ptr_int Function %int_2\n"         \
    "%x = OpLoad %int %in\n%maybe = OpSLessThan %bool %x %int_3\n"
/* int f(int *p, int *q, int n) */
#define HEAD(f, p, q, n)                                                                           \
    f " = OpFunction %int None %sig\n" p " = OpFunctionParameter %ptr_int\n" q                     \
      " = OpFunctionParameter %ptr_int\n" n " = OpFunctionParameter %int\n"
#define CALLEE(body, result)                                                                       \
    HEAD("%f", "%p", "%q", "%n")                                                                   \
    "%start = OpLabel\n" body "OpReturnValue " result "\nOpFunctionEnd\n"
#define IMPORT HEAD("%f", "%p", "%q", "%n") "OpFunctionEnd\n"
#define WITH(annotations, body) IN_MODULE(annotations, GLOBALS, LOCALS body)
#define MAIN(body) WITH("", body)
#define CALL(result, arguments) result " = OpFunctionCall %int %f " arguments "\n"
#define LOAD(from) "%r = OpLoad %int " from "\n"
#define IF(condition, yes)                                                                         \
    "OpSelectionMerge %join None\nOpBranchConditional " condition " %yes %join\n"                  \
    "%yes = OpLabel\n" yes "OpBranch %join\n%join = OpLabel\n"
/* for (i = 0; i < bound; i++), from the block `from` */
#define FOR(from, bound, body)                                                                     \
    "OpBranch %head\n%head = OpLabel\n%i = OpPhi %int %int_0 " from " %next %latch\n"              \
    "%more = OpSLessThan %bool %i " bound "\nOpLoopMerge %done %latch None\n"                      \
    "OpBranchConditional %more %body %done\n%body = OpLabel\n" body "OpBranch %latch\n"            \
    "%latch = OpLabel\n%next = OpIAdd %int %i %int_1\nOpBranch %head\n%done = OpLabel\n"
#define DOUBLE(pointer)                                                                            \
    "%old = OpLoad %int " pointer "\n%new = OpIAdd %int %old %old\nOpStore " pointer " %new\n"
#define SETS_P CALLEE("OpStore %p %n\n", "%n")
#define ADDS CALLEE("%held = OpLoad %int %p\n%sum = OpIAdd %int %held %n\n", "%sum")

START_TEST(variables_survive_calls_that_cannot_touch_them) {
    values_check(MAIN(CALL("%c", "%v %w %x") LOAD("%w")) SETS_P, "2");
    values_check(MAIN(CALL("%c", "%v %w %x") LOAD("%v")) SETS_P, "?");
    values_check(MAIN(CALL("%c", "%v %w %x") "OpStore %v %int_3\n" LOAD("%v")) SETS_P, "3");
    values_check(MAIN(FOR("%entry", "%x", CALL("%c", "%v %w %x")) LOAD("%w")) SETS_P, "2");
    values_check(MAIN(FOR("%entry", "%x", LOAD("%v") CALL("%c", "%v %w %x"))) SETS_P, "?");
#define SETS_G CALLEE("OpStore %g %n\n", "%n")
    values_check(MAIN("OpStore %h %int_3\n" CALL("%c", "%v %w %x") LOAD("%h")) SETS_G, "3");
    values_check(MAIN(LOAD("%g") CALL("%c", "%v %w %x")) SETS_G, "4");
    values_check(MAIN(CALL("%c", "%v %w %x") LOAD("%g")) SETS_G, "?");
    values_check(MAIN(FOR("%entry", "%x", LOAD("%g") CALL("%c", "%v %w %x"))) SETS_G, "?");
}
END_TEST

START_TEST(a_callee_out_of_sight_may_do_anything) {
#define RECURSES CALLEE("%again = OpFunctionCall %int %f %p %q %n\n", "%int_1")
#define BROKEN CALLEE("OpStore %p\n", "%int_1")
    values_check(MAIN(CALL("%c", "%v %v %x") LOAD("%v")) IMPORT, "?");
    values_check(MAIN(CALL("%c", "%v %v %x") LOAD("%w")) IMPORT, "2");
    values_check(MAIN("OpStore %h %int_3\n" CALL("%c", "%v %v %x") LOAD("%h")) IMPORT, "?");
    values_check(MAIN(CALL("%c", "%v %v %x") "OpStore %v %int_3\n" LOAD("%v")) IMPORT, "3");
    values_check("OpCapability Addresses\n" MAIN(
                     CALL("%c", "%v %v %x") "OpStore %v %int_3\n" LOAD("%v")) IMPORT,
                 "?");
    values_check(MAIN(CALL("%r", "%v %w %int_1")) RECURSES, "?");
    values_check(MAIN(CALL("%c", "%v %w %x") LOAD("%w")) RECURSES, "?");
    values_check(MAIN(CALL("%c", "%v %w %x") LOAD("%w")) BROKEN, "?");
    values_check(MAIN(CALL("%r", "%v %w")) CALLEE("", "%int_1"), "?");
}
END_TEST

START_TEST(calls_fold) {
    values_check(MAIN(CALL("%r", "%w %v %int_3")) ADDS, "5");
    values_check(MAIN(CALL("%r", "%w %v %spec")) ADDS, "3 spec-defaults");
    values_check(MAIN(CALL("%r", "%w %v %x")) ADDS, "?");
    values_check(MAIN("OpStore %v %x\n" CALL("%r", "%v %v %x")) CALLEE("", "%int_9"), "9");
    values_check(MAIN(CALL("%c", "%v %w %int_9") LOAD("%v")) SETS_P, "9");
    values_check(MAIN(CALL("%c", "%v %w %x") LOAD("%g")) CALLEE(DOUBLE("%g"), "%n"), "8");
#define POWER CALLEE(FOR("%start", "%n", DOUBLE("%p")), "%int_9")
    values_check(MAIN(CALL("%c", "%v %w %int_9") LOAD("%v")) POWER, "512");
    values_check(MAIN(CALL("%c", "%v %w %spec") LOAD("%v")) POWER, "2 spec-defaults");
    values_check(MAIN(CALL("%r", "%v %w %spec")) POWER, "9");
    values_check(MAIN(CALL("%c", "%v %w %x") LOAD("%v")) POWER, "?");
    values_check(MAIN(CALL("%r", "%v %w %x")) POWER, "9");
    values_check(MAIN(CALL("%c", "%v %w %big") LOAD("%v")) POWER, "?");
    values_check(WITH("OpDecorate %n RelaxedPrecision\n", CALL("%r", "%w %v %big")) ADDS,
                 "100002 precision");
}
END_TEST

START_TEST(both_ways_of_an_unknown_branch_count) {
#define MAYBE(yes) "%y = OpLoad %int %in\n%odd = OpSLessThan %bool %y %n\n" IF("%odd", yes)
    values_check(MAIN(CALL("%r", "%v %w %int_3")) CALLEE(MAYBE("OpStore %shared %n\n"), "%n"), "3");
    values_check(MAIN(CALL("%c", "%v %w %int_3") LOAD("%v")) CALLEE(MAYBE("OpStore %p %n\n"), "%n"),
                 "?");
    values_check(MAIN(CALL("%c", "%v %w %int_1") LOAD("%v")) CALLEE(MAYBE("OpStore %p %n\n"), "%n"),
                 "1");
}
END_TEST

START_TEST(two_pointers_may_be_one) {
#define CROSSES CALLEE("OpStore %p %int_3\nOpStore %q %int_4\n%held = OpLoad %int %p\n", "%held")
    values_check(MAIN(CALL("%r", "%v %w %int_0")) CROSSES, "3");
    values_check(MAIN(CALL("%r", "%v %v %int_0")) CROSSES, "4");
    values_check(MAIN("") CROSSES HEAD("%relay", "%s", "%t", "%m") "%l = OpLabel\n" CALL(
                     "%r", "%s %t %int_0") "OpReturnValue %r\nOpFunctionEnd\n",
                 "?");
#define THROUGH(body)                                                                              \
    MAIN("OpStore %h %int_1\n%c = OpFunctionCall %void %set %h\n" body)                            \
    "%sets = OpTypeFunction %void %ptr_own\n%set = OpFunction %void None %sets\n"                  \
    "%to = OpFunctionParameter %ptr_own\n%l = OpLabel\nOpStore %h %int_2\nOpStore %to %int_3\n"
    values_check(THROUGH(LOAD("%h")) "OpReturn\nOpFunctionEnd\n", "3");
    values_check(THROUGH("") LOAD("%h") "OpReturn\nOpFunctionEnd\n", "?");
}
END_TEST

START_TEST(equal_calls_of_a_pure_function_are_equal) {
#define TWICE(between) MAIN(CALL("%a", "%v %w %x") between CALL("%b", "%v %w %x"))
#define READS(from) CALLEE("%held = OpLoad %int " from "\n%sum = OpIAdd %int %held %n\n", "%sum")
    values_relate(TWICE("") ADDS, VALUES_REDUNDANT);
    values_relate(TWICE("OpStore %w %x\n") ADDS, VALUES_REDUNDANT);
    values_relate(TWICE("OpStore %v %x\n") ADDS, VALUES_APART);
    values_relate(TWICE("") READS("%h"), VALUES_REDUNDANT);
    values_relate(TWICE("OpStore %h %x\n") READS("%h"), VALUES_APART);
    values_relate(TWICE("") READS("%in"), VALUES_REDUNDANT);
    values_relate(TWICE("") READS("%shared"), VALUES_APART);
    values_relate(TWICE("") CALLEE(DOUBLE("%h"), "%new"), VALUES_APART);
    values_relate(TWICE("") CALLEE("%sum = OpIAdd %int %undef %n\n", "%sum"), VALUES_APART);
    values_relate(TWICE("") CALLEE("%sum = OpGroupNonUniformIAdd %int %int_3 Reduce %n\n", "%sum"),
                  VALUES_APART);
#define OWN(stores)                                                                                \
    CALLEE("%t = OpVariable %ptr_int Function\n" stores "%held = OpLoad %int %t\n", "%held")
    values_relate(TWICE("") OWN("OpStore %t %n\n"), VALUES_REDUNDANT);
    values_relate(TWICE("") OWN(MAYBE("OpStore %t %n\n")), VALUES_APART);
}
END_TEST

START_TEST(equal_calls_agree_only_as_far_as_their_instructions_do) {
#define DIFFERENCE MAIN(CALL("%a", "%v %w %x") CALL("%b", "%v %w %x") "%r = OpISub %int %a %b\n")
    values_check(DIFFERENCE CALLEE("%y = OpSDiv %int %n %int_3\n", "%y"), "0");
    values_check(DIFFERENCE CALLEE("%y = OpSDiv %int %int_3 %n\n", "%y"), "0 device");
    values_check(
        DIFFERENCE CALLEE(
            "%y = OpBitcast %float %n\n%z = OpFMul %float %y %y\n%s = OpBitcast %int %z\n", "%s"),
        "0 rounding");
}
END_TEST

START_TEST(what_a_call_may_leave_unset_is_not_sure_to_equal_itself) {
#define UNSET(call)                                                                                \
    IN_MODULE("", GLOBALS,                                                                         \
              "%u = OpVariable %ptr_int Function\n" LOCALS call                                    \
              "%a = OpLoad %int %u\n%b = OpLoad %int %u\n%r = OpISub %int %a %b\n")
    values_check(UNSET(CALL("%c", "%u %w %x")) SETS_P, "0");
    values_check(UNSET(CALL("%c", "%u %w %x")) CALLEE(MAYBE("OpStore %p %n\n"), "%n"), "0 device");
    values_check(UNSET(CALL("%c", "%u %w %x")) CALLEE(DOUBLE("%p"), "%n"), "0 device");
}
END_TEST

START_TEST(what_a_callee_reads_unset_is_not_sure_to_equal_itself) {
#define FROM_OWN(store)                                                                            \
    IN_MODULE("", GLOBALS, LOCALS CALL("%c", "%v %w %x") "%r = OpISub %int %c %c\n")               \
    CALLEE("%own = OpVariable %ptr_int Function\n" store "%got = OpLoad %int %own\n", "%got")
    values_check(FROM_OWN("OpStore %own %n\n"), "0");
    values_check(FROM_OWN(MAYBE("OpStore %own %n\n")), "0 device");
    values_check(FROM_OWN(""), "0 device");
}
END_TEST

#define LOOP_TYPES                                                                                 \
    "%ivec2 = OpTypeVector %int 2\n%ptr_pair = OpTypePointer Function %ivec2\n"                    \
    "%ones = OpConstantComposite %ivec2 %int_1 %int_2\n"                                           \
    "%row = OpTypeArray %int %int_3\n%ptr_row = OpTypePointer Function %row\n"
#define LOOP_LOCALS                                                                                \
    "%pair = OpVariable %ptr_pair Function %ones\n%list = OpVariable %ptr_row Function\n"

START_TEST(a_short_loop_leaves_its_final_values) {
#define GROWS "%old = OpLoad %ivec2 %pair\n%new = OpIAdd %ivec2 %old %old\nOpStore %pair %new\n"
#define WITH_PARTS(code) IN_MODULE("", GLOBALS LOOP_TYPES, LOOP_LOCALS LOCALS code)
#define AFTER(bound, body, load) WITH_PARTS(FOR("%entry", bound, body) "" load "")
#define PAIR "%r = OpLoad %ivec2 %pair\n"
    values_check(AFTER("%int_3", GROWS, PAIR), "(8, 16)");
    values_check(AFTER("%spec", GROWS, PAIR), "(2, 4) spec-defaults");
    values_check(AFTER("%x", GROWS, PAIR), "?");
    values_check(AFTER("%big", GROWS, PAIR), "?");
    values_check(AFTER("%int_3", "%at = OpAccessChain %ptr_int %list %i\nOpStore %at %i\n",
                       "%r = OpLoad %row %list\n"),
                 "(0, 1, 2)");
    values_check(AFTER("%int_3", CALL("%c", "%v %w %i"), LOAD("%v")) SETS_P, "2");
    values_check(
        MAIN("OpBranch %again\n%again = OpLabel\n" CALL(
            "%c", "%v %w %int_0") "%more = OpSLessThan %bool %c %int_9\nOpBranchConditional %more "
                                  "%again %done\n%done = OpLabel\n" LOAD("%g"))
            CALLEE(DOUBLE("%g"), "%new"),
        "16");
#define BREAKS(test)                                                                               \
    DOUBLE("%v") "%stop = " test "\nOpBranchConditional %stop %done %on\n%on = OpLabel\n"
    values_check(AFTER("%int_9", BREAKS("OpSGreaterThan %bool %new %int_9"), LOAD("%v")), "16");
    values_check(AFTER("%int_9", BREAKS("OpSGreaterThan %bool %new %x"), LOAD("%v")), "?");
}
END_TEST

START_TEST(a_physical_pointer_reaches_all_of_its_variable) {
#define IN_KERNEL(code)                                                                            \
    "OpCapability Addresses\n" WITH_PARTS(                                                         \
        "%first = OpAccessChain %ptr_int %list %int_0\n"                                           \
        "%second = OpAccessChain %ptr_int %list %int_1\nOpStore %first %int_1\nOpStore %second "   \
        "%int_2\n" code)
#define STEP "%beyond = OpPtrAccessChain %ptr_int %p %int_1\n"
#define SETS_NEXT CALLEE(STEP "OpStore %beyond %n\n", "%n")
#define READS_NEXT CALLEE(STEP "%held = OpLoad %int %beyond\n", "%held")
    values_check(IN_KERNEL(CALL("%c", "%first %w %int_9") LOAD("%second")) SETS_NEXT, "?");
    values_check(IN_KERNEL(CALL("%c", "%first %w %int_9") LOAD("%second")) SETS_P, "2");
    values_check(IN_KERNEL(CALL("%c", "%first %w %int_9") LOAD("%first")) SETS_P, "9");
    values_check(IN_KERNEL(FOR("%entry", "%int_3", CALL("%c", "%first %w %x")) LOAD("%second"))
                     SETS_NEXT,
                 "?");
    values_relate(IN_KERNEL(CALL("%a", "%first %w %x") CALL("%b", "%first %w %x")) READS_NEXT,
                  VALUES_REDUNDANT);
    values_relate(IN_KERNEL(CALL("%a", "%first %w %x") "OpStore %second %x\n" CALL(
                      "%b", "%first %w %x")) READS_NEXT,
                  VALUES_APART);
}
END_TEST

START_TEST(a_parameter_has_the_value_that_every_caller_passes) {
#define COPIES CALLEE("%r = OpCopyObject %int %n\n", "%r")
    values_check(MAIN(CALL("%a", "%v %w %int_3") CALL("%b", "%w %v %int_3")) COPIES, "3");
    values_check(MAIN(CALL("%a", "%v %w %int_3") CALL("%b", "%w %v %int_2")) COPIES, "?");
    values_check(MAIN(CALL("%a", "%v %w %int_1") CALL("%b", "%w %v %spec")) COPIES,
                 "1 spec-defaults");
    values_check(MAIN(CALL("%a", "%v %w %int_3") IF("%false", CALL("%b", "%v %w %x"))) COPIES, "3");
    values_check(MAIN(CALL("%a", "%v %w %int_3") "%no = OpIEqual %bool %spec %int_0\n" IF(
                     "%no", CALL("%b", "%v %w %x"))) COPIES,
                 "3 spec-defaults");
    values_check(MAIN(FOR("%entry", "%int_3", CALL("%a", "%v %w %i"))) COPIES, "?");
    values_check(MAIN("") COPIES, "?");
#define STORED(between)                                                                            \
    MAIN(CALL("%a", "%v %w %x") "OpStore %v %int_1\n" between CALL("%b", "%v %w %x"))              \
    CALLEE(LOAD("%p"), "%r")
    values_check(STORED("OpStore %w %x\n"), "1");
    values_check(STORED("%same = OpCopyObject %ptr_int %v\nOpStore %same %x\n"), "?");
    values_check(STORED(IF("%maybe", "OpStore %v %x\n")), "?");
    values_check(WITH("OpDecorate %f LinkageAttributes \"f\" Export\n", CALL("%a", "%v %w %int_3"))
                     COPIES,
                 "?");
    values_check(MAIN(CALL("%a", "%v %w %int_3") "%u = OpCopyObject %sig %f\n") COPIES, "?");
    values_check(MAIN(CALL("%a", "%v %w %x")) CALLEE(LOAD("%q"), "%r"), "2");
    values_check(MAIN("OpStore %h %int_9\n" CALL("%a", "%v %w %x")) CALLEE(LOAD("%h"), "%r"), "9");
    values_check(MAIN(CALL("%a", "%v %w %x") CALL("%b", "%v %w %x"))
                     CALLEE(LOAD("%g") "OpStore %g %n\n", "%r"),
                 "?");
}
END_TEST

static const Summary *summary_of(Fixture *f) {
    return facts_summary(f->module, fixture_inst(f, "%f"));
}

START_TEST(a_summary_tells_every_path_from_some) {
    Fixture f =
        fixture_new(MAIN("") CALLEE("OpStore %p %n\n%held = OpLoad %int %p\nOpStore %h %n\n" MAYBE(
                                        DOUBLE("%q") "OpStore %g %n\n"),
                                    "%n"),
                    FIXTURE_TYPED);
    ck_assert_uint_eq(summary_of(&f)->parameters[0], USAGE_WRITES | USAGE_ALWAYS_WRITES);
    ck_assert_uint_eq(summary_of(&f)->parameters[1], USAGE_READS | USAGE_WRITES);
    ck_assert_uint_eq(summary_of(&f)->reads.words[0], 0);
    ck_assert_uint_eq(summary_of(&f)->writes.words[0], 3);
    ck_assert_uint_eq(summary_of(&f)->always_writes.words[0], 2);
    ck_assert_uint_eq(summary_of(&f)->flags, 0);
    fixture_replace(&f, "OpBranch %join", "OpKill");
    ck_assert_uint_eq(summary_of(&f)->flags, OP_MAY_END);
    fixture_free(&f);
}
END_TEST

static void check_count(const char *source, const char *summary, const char *values) {
    Fixture f = fixture_new(source, FIXTURE_OPENED);
    Reader reader = reader_open(f.module);
    TripWords words = trip_words(reader_viewer(&reader), fixture_inst(&f, "%main"), 1,
                                 &reader.counted, TRIPS_AS_SENTENCE);
    Str found =
        evolution_values(&f.arena, f.module, fixture_inst(&f, "%next"), &reader.counted).values;
    ck_assert_str_eq(words.text.length ? words.text.data : "", summary);
    ck_assert_str_eq(found.length ? found.data : "", values);
    ck_assert(words.count.is_exact == !strcmp(summary, "runs 3 times"));
    reader_close(&reader);
    fixture_free(&f);
}

START_TEST(a_callee_that_may_end_the_invocation_makes_a_count_a_maximum) {
#define KILLS                                                                                      \
    CALLEE("%stop = OpSLessThan %bool %n %int_0\nOpBranchConditional %stop %kill %on\n"            \
           "%kill = OpLabel\nOpKill\n%on = OpLabel\n",                                             \
           "%n")
#define THRICE MAIN(FOR("%entry", "%int_3", CALL("%c", "%v %w %x")))
#define ENDLESS                                                                                    \
    MAIN("OpBranch %head\n%head = OpLabel\n%next = OpCopyObject %int %x\n" CALL(                   \
        "%c", "%v %w %x") "OpBranch %head\n%done = OpLabel\n")
    check_count(THRICE SETS_P, "runs 3 times", "1, 2, 3");
    check_count(THRICE KILLS, "runs at most 3 times", "some of 1, 2, 3");
    check_count(THRICE IMPORT, "runs at most 3 times", "some of 1, 2, 3");
    check_count(ENDLESS SETS_P, "never ends", "");
    check_count(ENDLESS KILLS, "", "");
}
END_TEST

START_TEST(an_edit_reaches_callers_only_if_it_matters_to_them) {
    Fixture f =
        fixture_new(MAIN("OpStore %v %x\n" CALL("%c", "%v %w %x") LOAD("%w")) ADDS, FIXTURE_OPENED);
    InstRef main = fixture_inst(&f, "%main"), loaded = fixture_inst(&f, "%r");
    ck_assert_uint_eq(facts_of(f.module, loaded).value->bits, 2);
    uint64_t revision = facts_revision(f.module, main);
    fixture_replace(&f, "%sum = OpIAdd", "%sum = OpIMul");
    ck_assert_uint_eq(facts_revision(f.module, main), revision);
    fixture_replace(&f, "OpReturnValue", "OpStore %q %int_9\nOpReturnValue");
    ck_assert_uint_eq(facts_of(f.module, loaded).value->bits, 9);
    fixture_replace(&f, "%q %int_9", "%q %int_3");
    ck_assert_uint_eq(facts_of(f.module, loaded).value->bits, 3);
    fixture_free(&f);
}
END_TEST

START_TEST(a_new_operand_changes_a_summary_only_if_it_can) {
    static const struct {
        const char *old, *now;
        bool is_read_again, uses_undef;
        SummaryKind kind;
    } edits[] = {
        {"%held %n", "%held %int_3", false, false, SUMMARY_KNOWN},
        {"%sum = OpIAdd", "%sum = OpIMul", false, false, SUMMARY_KNOWN},
        {"%held %int_3", "%held %undef", true, true, SUMMARY_KNOWN},
        {"%held %undef", "%held %n", true, false, SUMMARY_KNOWN},
        {"%held %n", "%held %x", true, false, SUMMARY_BROKEN},
        {"%held %x", "%held %n", true, false, SUMMARY_KNOWN},
        {"%held %n", "%held %q", true, false, SUMMARY_KNOWN},
        {"%held %q", "%held %n", true, false, SUMMARY_KNOWN},
    };
    Fixture f = fixture_new(MAIN(CALL("%c", "%v %w %x")) ADDS, FIXTURE_OPENED);
    InstRef callee = fixture_inst(&f, "%f");
    const Summaries *summaries = &f.module->context.summaries;
    facts_summary(f.module, callee);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        fixture_replace(&f, edits[i].old, edits[i].now);
        ck_assert_int_eq(summary_find(summaries, callee)->state,
                         edits[i].is_read_again ? CALLEE_EDITED : CALLEE_OUTDATED);
        const Summary *summary = facts_summary(f.module, callee);
        ck_assert_int_eq(summary->kind, edits[i].kind);
        ck_assert_int_eq(summary->uses_undef, edits[i].uses_undef);
    }
    fixture_free(&f);
}
END_TEST

START_TEST(a_new_number_in_a_constant_reaches_through_calls) {
    Fixture f = fixture_new(
        IN_MODULE("", GLOBALS LOOP_TYPES, LOCALS CALL("%r", "%v %w %x")) CALLEE(
            "%own = OpVariable %ptr_pair Function\n%at = OpAccessChain %ptr_int %own %int_0\n"
            "OpStore %at %int_9\n%from = OpAccessChain %ptr_int %own %int_1\n"
            "%held = OpLoad %int %from\n",
            "%held"),
        FIXTURE_OPENED);
    ck_assert(!facts_of(f.module, fixture_inst(&f, "%r")).value && !summary_of(&f)->is_repeatable);
    fixture_replace(&f, "OpConstant %int 1", "OpConstant %int 0");
    ck_assert_uint_eq(facts_of(f.module, fixture_inst(&f, "%r")).value->bits, 9);
    ck_assert(summary_of(&f)->is_repeatable);
    fixture_replace(&f, "OpConstant %int 9", "OpConstant %int 8");
    ck_assert_uint_eq(facts_of(f.module, fixture_inst(&f, "%r")).value->bits, 8);
    fixture_free(&f);
}
END_TEST

static bool count_pause(void *pauses) {
    ++*(unsigned *)pauses;
    return true;
}

/* The pauses that a query takes, after an edit, to get past 5,000 instructions behind a call. */
static unsigned pauses_after(const char *before, const char *old, const char *replacement,
                             uint64_t expected) {
    Builder source = {0};
    const char *rest = strstr(before, "OpReturn\n");
    builder_add(&source, (Str){before, (size_t)(rest - before)});
    builder_text(&source, "%s0 = OpCopyObject %int %c\n");
    for (unsigned i = 1; i <= 5000; i++)
        builder_format(&source, "%%s%u = OpIAdd %%int %%s%u %%int_1\n", i, i - 1);
    builder_text(&source, rest);
    unsigned pauses = 0;
    Pacer pacer = {.go_on = count_pause, .data = &pauses};
    Fixture f = {.module = module_open(text_copy(builder_view(&source)), &pacer)};
    f.ir = module_ir(f.module);
    facts_of(f.module, fixture_inst(&f, "%s5000"));
    fixture_replace(&f, old, replacement);
    pauses = 0;
    ck_assert_uint_eq(facts_of(f.module, fixture_inst(&f, "%s5000")).value->bits, expected + 5000);
    fixture_free(&f);
    builder_free(&source);
    return pauses;
}

START_TEST(a_caller_keeps_its_sweep_while_a_folded_call_gives_the_same) {
    const char *source = MAIN(CALL("%c", "%w %v %int_2")) ADDS;
    ck_assert_uint_le(pauses_after(source, "%sum = OpIAdd", "%sum = OpIMul", 4), 1);
    ck_assert_uint_le(pauses_after(source, "%sum =", "%longer = OpNot %int %n\n%sum =", 4), 1);
    ck_assert_uint_gt(pauses_after(source, "%sum = OpIAdd", "%sum = OpISub", 0), 10);
}
END_TEST

/* The edit leaves the first call its result, but takes the steps that the last one needs. */
START_TEST(a_call_that_is_folded_again_pays_what_it_costs_now) {
#define ROUNDS "%many = OpConstant %int 4800\n%some = OpConstant %int 600\n"
#define COUNTS(result) CALL(result, "%v %w %many")
#define SPINS                                                                                      \
    HEAD("%spin", "%s", "%t", "%m")                                                                \
    "%in0 = OpLabel\nOpBranch %in1\n%in1 = OpLabel\n%k = OpPhi %int %int_0 %in0 %k1 %in1\n"        \
    "%k1 = OpIAdd %int %k %m\n%on = OpSLessThan %bool %k1 %int_2\n"                                \
    "OpBranchConditional %on %in1 %in2\n%in2 = OpLabel\nOpReturnValue %m\nOpFunctionEnd\n"
    Fixture f = fixture_new(
        IN_MODULE("", GLOBALS ROUNDS,
                  LOCALS "%first = OpFunctionCall %int %spin %v %w %int_1\n" COUNTS("%a")
                      COUNTS("%b") COUNTS("%c") LOAD("%v"))
            CALLEE(FOR("%start", "%n", "OpStore %p %i\nOpStore %q %i\n"), "%i") SPINS,
        FIXTURE_OPENED);
    ck_assert_ptr_nonnull(facts_of(f.module, fixture_inst(&f, "%r")).value);
    fixture_replace(&f, "%k1 %int_2", "%k1 %some");
    ck_assert_ptr_null(facts_of(f.module, fixture_inst(&f, "%r")).value);
    fixture_replace(&f, "%k1 %some", "%k1 %int_2");
    ck_assert_ptr_nonnull(facts_of(f.module, fixture_inst(&f, "%r")).value);
    fixture_free(&f);
}
END_TEST

START_TEST(a_variable_after_a_call_leaves_what_the_call_passed) {
#define LATE(n) "%late" #n " = OpVariable %ptr_int Function %int_9\n"
    values_check(MAIN(CALL("%c", "%v %w %x") LATE(1) LATE(2) LATE(3) LATE(4) LATE(5))
                     CALLEE(LOAD("%g") "OpStore %g %n\n", "%r"),
                 "4");
}
END_TEST

/* Each adds one to what it was given, and passes that on. */
START_TEST(a_chain_of_ten_thousand_calls_is_followed_only_so_far) {
    enum { LENGTH = 10000 };
    Builder source = {0};
    builder_text(&source, IN_MODULE("", "%sig = OpTypeFunction %int %int\n",
                                    "%c = OpFunctionCall %int %f0 %int_1\n"));
    for (unsigned i = 0; i < LENGTH; i++) {
        builder_format(&source,
                       "%%f%u = OpFunction %%int None %%sig\n%%n%u = OpFunctionParameter %%int\n"
                       "%%l%u = OpLabel\n%%s%u = OpIAdd %%int %%n%u %%int_1\n",
                       i, i, i, i, i);
        if (i + 1 < LENGTH)
            builder_format(&source, "%%c%u = OpFunctionCall %%int %%f%u %%s%u\n", i, i + 1, i);
        builder_format(&source, "OpReturnValue %%%c%u\nOpFunctionEnd\n", i + 1 < LENGTH ? 'c' : 's',
                       i);
    }
    Fixture f = fixture_new(source.data, FIXTURE_OPENED);
    ck_assert_ptr_null(facts_of(f.module, fixture_inst(&f, "%c")).value);
    ck_assert_uint_eq(facts_of(f.module, fixture_inst(&f, "%s60")).value->bits, 62);
    ck_assert_ptr_null(facts_of(f.module, fixture_inst(&f, "%s9999")).value);
    ck_assert_uint_eq(facts_flags(f.module, fixture_inst(&f, "%c")), 0);
    fixture_replace(&f, "OpReturnValue %s9999", "OpKill");
    ck_assert_uint_eq(facts_flags(f.module, fixture_inst(&f, "%c")), OP_MAY_END);
    fixture_free(&f);
    builder_free(&source);
}
END_TEST

SUITE("calls", a_physical_pointer_reaches_all_of_its_variable,
      equal_calls_agree_only_as_far_as_their_instructions_do, a_short_loop_leaves_its_final_values,
      variables_survive_calls_that_cannot_touch_them, a_callee_out_of_sight_may_do_anything,
      calls_fold, both_ways_of_an_unknown_branch_count, two_pointers_may_be_one,
      equal_calls_of_a_pure_function_are_equal, a_parameter_has_the_value_that_every_caller_passes,
      a_summary_tells_every_path_from_some,
      a_callee_that_may_end_the_invocation_makes_a_count_a_maximum,
      an_edit_reaches_callers_only_if_it_matters_to_them,
      a_new_operand_changes_a_summary_only_if_it_can,
      a_caller_keeps_its_sweep_while_a_folded_call_gives_the_same,
      a_call_that_is_folded_again_pays_what_it_costs_now,
      a_variable_after_a_call_leaves_what_the_call_passed,
      what_a_call_may_leave_unset_is_not_sure_to_equal_itself,
      what_a_callee_reads_unset_is_not_sure_to_equal_itself,
      a_new_number_in_a_constant_reaches_through_calls,
      a_chain_of_ten_thousand_calls_is_followed_only_so_far)
