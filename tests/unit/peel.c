#include "analysis/rewrite/peel/peel.h"

#include "analysis/rewrite/rewrite.h"
#include "tests/support/fixture.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#define GLOBALS                                                                                    \
    "%ptr_shared = OpTypePointer Workgroup %int\n"                                                 \
    "%out = OpVariable %ptr_shared Workgroup\n"                                                    \
    "%uint_0 = OpConstant %uint 0\n"                                                               \
    "%uint_1 = OpConstant %uint 1\n"                                                               \
    "%uint_2 = OpConstant %uint 2\n"

/* for (i = 0; test; i = step) body, where %n is unknown. */
#define LOOP(annotations, control, test, body, step, after)                                        \
    IN_MODULE(annotations, GLOBALS,                                                                \
              "%n = OpLoad %int %out\n"                                                            \
              "OpBranch %loop\n"                                                                   \
              "%loop = OpLabel\n"                                                                  \
              "%i = OpPhi %int %int_0 %entry %next %latch\n"                                       \
              "%go = " test "\n"                                                                   \
              "OpLoopMerge %end %latch " control "\n"                                              \
              "OpBranchConditional %go %body %end\n"                                               \
              "%body = OpLabel\n" body "OpBranch %latch\n"                                         \
              "%latch = OpLabel\n"                                                                 \
              "%next = " step "\n"                                                                 \
              "OpBranch %loop\n"                                                                   \
              "%end = OpLabel\n" after)
#define BELOW_N "OpSLessThan %bool %i %n"
#define BELOW_4 "OpSLessThan %bool %i %int_4"
#define PLUS_1 "OpIAdd %int %i %int_1"
#define BARRIER "OpControlBarrier %uint_2 %uint_2 %uint_0\n"

/* The result, or the refusal, must hold each of the pieces, which end at a null. */
static void check_pieces(const char *source, PeelEnd end, const char *const *pieces) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        Peeling peeling = {fixture_inst(&fixture, "%loop"), end, 2};
        Peeled peeled = peel_loop(&fixture.arena, fixture.module, peeling);
        ck_assert(str_equal(peeled.refusal, peel_refusal(&fixture.arena, fixture.module, peeling)));
        ck_assert(!peeled.refusal.length != !peeled.edits.count);
        Builder text = {0};
        if (peeled.refusal.length)
            builder_format(&text, "refused: %.*s", STR_ARG(peeled.refusal));
        else
            text_append_edited(fixture.ir->text, peeled.edits, &text);
        for (const char *const *piece = pieces; *piece; piece++)
            ck_assert_msg(strstr(text.data, *piece), "no \"%s\" in:\n%s", *piece, text.data);
        builder_free(&text);
        fixture_free(&fixture);
    }
}

#define CHECK_PEEL(source, end, ...) check_pieces(source, end, (const char *[]){__VA_ARGS__, NULL})

START_TEST(a_division_is_not_moved_above_what_may_end_the_invocation) {
#define BELOW_QUOTIENT(before)                                                                     \
    LOOP("", "None",                                                                               \
         "OpCopyObject %bool %true\n" before "%bound = OpSDiv %int %int_4 %n\n"                    \
         "%below = OpSLessThan %bool %i %bound",                                                   \
         "OpBranchConditional %below %on %end\n%on = OpLabel\n", PLUS_1, "")
    CHECK_PEEL(BELOW_QUOTIENT(""), PEEL_LAST, "%bound_before = OpSDiv");
    CHECK_PEEL(BELOW_QUOTIENT("%hit = OpReportIntersectionKHR %bool %float_1 %uint_0\n"), PEEL_LAST,
               "refused: its bound");
}
END_TEST

START_TEST(a_plain_loop_needs_no_join) {
    CHECK_PEEL(LOOP("OpName %i \"i\"\nOpDecorate %next NoSignedWrap\n", "Unroll", BELOW_N,
                    "OpStore %out %i ; why\n", PLUS_1, "OpStore %out %i\n"),
               PEEL_FIRST,
               "OpName %i \"i\"\n"
               "OpName %i_first \"i\"\n"
               "OpDecorate %next NoSignedWrap\n"
               "OpDecorate %next_first NoSignedWrap\n",
               "OpBranch %loop_preheader\n"
               "%loop_preheader = OpLabel\n"
               "OpBranch %loop_first\n"
               "%loop_first = OpLabel\n"
               "%i_first = OpPhi %int %int_0 %loop_preheader %next_first %latch_first\n"
               "%loop_first_round = OpPhi %uint %uint_0 %loop_preheader %loop_first_next "
               "%latch_first\n"
               "%loop_first_next = OpIAdd %uint %loop_first_round %uint_1\n"
               "%loop_first_more = OpULessThan %bool %loop_first_round %uint_2\n"
               "OpLoopMerge %loop_first_exit %latch_first Unroll\n"
               "OpBranchConditional %loop_first_more %loop_first_body %loop_first_exit\n"
               "%loop_first_body = OpLabel\n"
               "%go_first = OpSLessThan %bool %i_first %n\n"
               "OpBranchConditional %go_first %body_first %loop_first_exit\n"
               "%body_first = OpLabel\n"
               "OpStore %out %i_first ; why\n"
               "OpBranch %latch_first\n"
               "%latch_first = OpLabel\n"
               "%next_first = OpIAdd %int %i_first %int_1\n"
               "OpBranch %loop_first\n"
               "%loop_first_exit = OpLabel\n"
               "OpBranch %loop\n"
               "%loop = OpLabel\n"
               "%i = OpPhi %int %i_first %loop_first_exit %next %latch\n",
               "%end = OpLabel\nOpStore %out %i\n");
}
END_TEST

START_TEST(a_break_joins_the_values_used_later) {
    CHECK_PEEL(LOOP("", "None", BELOW_N,
                    "%stop = OpIEqual %bool %i %int_3\n"
                    "OpBranchConditional %stop %end %rest\n"
                    "%rest = OpLabel\n",
                    PLUS_1, "%why = OpPhi %int %int_0 %loop %int_1 %body\nOpStore %out %i\n"),
               PEEL_FIRST, "OpBranchConditional %loop_goes_on %loop %loop_join\n",
               "%why_late = OpPhi %int %int_0 %loop %int_1 %body\n",
               "%i_joined = OpPhi %int %i_first %loop_first_exit %i %loop_exit\n",
               "%why = OpPhi %int %why_joined %loop_join\nOpStore %out %i_joined\n");
}
END_TEST

START_TEST(a_known_count_gives_a_constant_limit) {
    CHECK_PEEL(LOOP("", "None", BELOW_4, BARRIER, PLUS_1, ""), PEEL_LAST,
               "OpULessThan %bool %loop_bulk_round %uint_2\n");
    CHECK_PEEL(LOOP("", "None", BELOW_4, "", "OpIAdd %int %i %int_4", ""), PEEL_LAST,
               "OpULessThan %bool %loop_bulk_round %uint_0\n");
}
END_TEST

START_TEST(promises_about_the_count_are_withdrawn) {
    CHECK_PEEL(
        LOOP("", "MinIterations|MaxIterations|IterationMultiple 4 8 4", BELOW_N, "", PLUS_1, ""),
        PEEL_FIRST, "%latch_first MinIterations|MaxIterations|IterationMultiple 0 8 1\n",
        "%latch MinIterations|MaxIterations|IterationMultiple 0 8 1\n");
}
END_TEST

START_TEST(a_barrier_needs_a_uniform_hand_over) {
    const char *source = LOOP("", "None", BELOW_N, BARRIER, PLUS_1, "");
    CHECK_PEEL(source, PEEL_FIRST, "%loop_first = OpLabel");
    CHECK_PEEL(source, PEEL_LAST, "refused: its trip count may differ between invocations",
               "the OpControlBarrier on line");
    /* A gather takes derivatives only under this capability. */
#define GATHERING(capability)                                                                      \
    capability LOOP("", "None", BELOW_N, "%g = OpImageGather %vec3 %n %n %n\n", PLUS_1, "")
    CHECK_PEEL(GATHERING(""), PEEL_LAST, "%loop_bulk");
    CHECK_PEEL(GATHERING("OpCapability ImageGatherBiasLodAMD\n"), PEEL_LAST,
               "refused: its trip count");
}
END_TEST

START_TEST(the_last_iterations_need_a_counter) {
    CHECK_PEEL(LOOP("", "None", BELOW_N, "", "OpLoad %int %out", ""), PEEL_LAST,
               "refused: its last iterations cannot be told in advance");
    CHECK_PEEL(LOOP("", "None", BELOW_N, "", "OpISub %int %i %int_1", ""), PEEL_LAST,
               "refused: its last iterations cannot be told in advance");
}
END_TEST

/* do body while (++i < out); */
#define UP_TO_OUT(body)                                                                            \
    IN_MODULE("", GLOBALS,                                                                         \
              "OpBranch %loop\n"                                                                   \
              "%loop = OpLabel\n"                                                                  \
              "%i = OpPhi %int %int_0 %entry %next %latch\n"                                       \
              "OpLoopMerge %end %latch None\n"                                                     \
              "OpBranch %body\n"                                                                   \
              "%body = OpLabel\n" body "OpBranch %latch\n"                                         \
              "%latch = OpLabel\n"                                                                 \
              "%next = " PLUS_1 "\n"                                                               \
              "%n = OpLoad %int %out\n"                                                            \
              "%go = OpSLessThan %bool %next %n\n"                                                 \
              "OpBranchConditional %go %loop %end\n"                                               \
              "%end = OpLabel\n")

START_TEST(a_bound_is_read_early_only_where_that_is_safe) {
    const char *refusal = "refused: its bound changes, or cannot be computed before the loop";
    CHECK_PEEL(UP_TO_OUT(""), PEEL_LAST,
               "%loop_preheader = OpLabel\n%n_before = OpLoad %int %out\n");
    CHECK_PEEL(UP_TO_OUT("OpStore %out %i\n"), PEEL_LAST, refusal);
    CHECK_PEEL(UP_TO_OUT("OpMemoryBarrier %uint_2 %uint_0\n"), PEEL_LAST, refusal);
    CHECK_PEEL(
        UP_TO_OUT("%any = OpUndef %bool\nOpBranchConditional %any %end %on\n%on = OpLabel\n"),
        PEEL_LAST, refusal);
}
END_TEST

START_TEST(broken_loops_are_refused) {
    CHECK_PEEL(LOOP("", "None", BELOW_N, "OpStore %out\n", PLUS_1, ""), PEEL_FIRST,
               "refused: the OpStore on line 39 is malformed");
    CHECK_PEEL(LOOP("", "None", BELOW_N, "OpStore %out %missing\n", PLUS_1, ""), PEEL_FIRST,
               "is malformed");
    CHECK_PEEL(LOOP("", "None", BELOW_N, "", PLUS_1, "%i = OpUndef %int\n"), PEEL_FIRST,
               "is malformed");
    CHECK_PEEL(LOOP("", "None", BELOW_N, "", PLUS_1, "%p = OpPhi %int %i %body\n"), PEEL_FIRST,
               "refused: the OpPhi");
    CHECK_PEEL(LOOP("", "None", BELOW_N, "OpBranch %nowhere\n%rest = OpLabel\n", PLUS_1, ""),
               PEEL_FIRST, "refused: a branch of its function is missing or malformed");
    CHECK_PEEL(LOOP("", "None", BELOW_N, "OpBranchConditional %go %far %rest\n%rest = OpLabel\n",
                    PLUS_1, "OpBranch %far\n%far = OpLabel\n"),
               PEEL_FIRST, "refused: it is left other than through its merge block");
    CHECK_PEEL(IN_MAIN("OpBranch %loop\n%loop = OpLabel\nOpLoopMerge %end %latch None\n"
                       "OpBranchConditional %true %left %right\n"
                       "%left = OpLabel\nOpBranch %latch\n%right = OpLabel\nOpBranch %end\n"
                       "%latch = OpLabel\nOpBranch %loop\n%end = OpLabel\n"),
               PEEL_FIRST, "refused: its header chooses between two blocks");
    CHECK_PEEL(IN_MAIN("OpBranch %loop\n%loop = OpLabel\n"), PEEL_FIRST,
               "refused: it is not the header of a loop");
    CHECK_PEEL(IN_MAIN("%loop = OpUndef %int\n"), PEEL_FIRST, "refused: it is not a block");
}
END_TEST

START_TEST(errors_elsewhere_do_not_matter) {
    CHECK_PEEL(LOOP("", "None", BELOW_N, "", PLUS_1, "%y = OpIAdd %int %missing\n"), PEEL_LAST,
               "%loop_bulk = OpLabel", "%y = OpIAdd %int %missing\n");
}
END_TEST

static void check_edits(TextEdits edits, const Ir *ir) {
    uint32_t done = 0;
    ARRAY_EACH (edit, edits) {
        if (done > edit->span.start) {
            Builder text = {0};
            text_append_edited(ir->text, (TextEdits){0}, &text);
            ck_abort_msg("edits overlap on line %u of:\n%s", text_line_of(ir->text, done) + 1,
                         text.data);
        }
        done = edit->span.end;
    }
    ck_assert_uint_le(done, text_length(ir->text));
}

/* Puts another id in the place of one, or removes an operand or an instruction. */
static void damage(Fixture *fixture, Random *random) {
    const Ir *ir = fixture->ir;
    InstRef inst = ir_at_index(ir, random_below(random, ir_count(ir)));
    uint32_t count = ir_inst(ir, inst)->operand_count;
    uint32_t how = random_below(random, 6);
    Span span = count && how
                    ? ir_operand_span(ir, ir_operands(ir, inst) + random_below(random, count))
                    : ir_span(ir, inst);
    IdRef other = ir_inst(ir, ir_at_index(ir, random_below(random, ir_count(ir))))->result;
    Str text = how > 1 && other ? str_copy(&fixture->arena, ir_id_name(ir, other)) : STR("");
    module_edit(fixture->module, span, text);
}

START_TEST(damaged_loops_give_orderly_edits) {
    const char *source = LOOP("OpName %p \"p\"\n", "None", BELOW_N,
                              "%p = OpCopyObject %ptr_shared %out\n"
                              "%two = OpIAdd %int %int_1 %int_1\n"
                              "%same = OpIMul %int %i %int_1\n"
                              "%stop = OpIEqual %bool %same %two\n"
                              "OpStore %p %two\n"
                              "OpBranchConditional %stop %end %rest\n"
                              "%rest = OpLabel\n",
                              PLUS_1, "%why = OpPhi %int %n %loop %same %body\nOpStore %out %i\n");
    Random random = {1};
    uint32_t peeled = 0;
    for (uint32_t round = 0; round < 4000; round++) {
        Fixture fixture = fixture_new(source, FIXTURE_OPENED);
        for (uint32_t i = 0; i <= round % 3; i++)
            damage(&fixture, &random);
        InstRef header = ir_definition(fixture.ir, ir_find_id(fixture.ir, STR("%loop")));
        for (PeelEnd end = PEEL_FIRST; end <= PEEL_LAST; end++) {
            Peeled result = peel_loop(&fixture.arena, fixture.module, (Peeling){header, end, 2});
            check_edits(result.edits, fixture.ir);
            peeled += result.edits.count > 0;
        }
        for (RewriteKind kind = 0; kind < REWRITE_KINDS; kind++)
            check_edits(rewrite_file(&fixture.arena, fixture.module, kind), fixture.ir);
        fixture_free(&fixture);
    }
    ck_assert_uint_gt(peeled, 1000);
}
END_TEST

SUITE("peel", damaged_loops_give_orderly_edits, a_bound_is_read_early_only_where_that_is_safe,
      a_plain_loop_needs_no_join, a_division_is_not_moved_above_what_may_end_the_invocation,
      a_break_joins_the_values_used_later, a_known_count_gives_a_constant_limit,
      promises_about_the_count_are_withdrawn, a_barrier_needs_a_uniform_hand_over,
      the_last_iterations_need_a_counter, broken_loops_are_refused, errors_elsewhere_do_not_matter)
