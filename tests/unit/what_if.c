/* Assumed places: what follows from them, what is said of wrong ones, and their completion. */
#include "analysis/flow/bounds.h"
#include "analysis/ide/completion/completion.h"
#include "analysis/ide/editing/rename.h"
#include "tests/support/answer.h"
#include "tests/support/program_maker.h"
#include "tests/support/suite.h"
#include "tests/support/values.h"

#define SCENE(body)                                                                                \
    IN_MODULE("OpName %1 \"scene\"\nOpName %2 \"TAPS\"\nOpName %3 \"data\"\nOpName %v \"total\"\n" \
              "OpMemberName %Scene 0 \"sizes\"\nOpMemberName %Scene 1 \"eye\"\n",                  \
              "%row = OpTypeArray %int %int_3\n%Scene = OpTypeStruct %row %vec3\n"                 \
              "%ptr_scene = OpTypePointer Uniform %Scene\n%1 = OpVariable %ptr_scene Uniform\n"    \
              "%ptr_size = OpTypePointer Uniform %int\n%2 = OpSpecConstant %int 1\n"               \
              "%ptr_data = OpTypePointer Workgroup %int\n%3 = OpVariable %ptr_data Workgroup\n"    \
              "%gives = OpTypeFunction %int\n",                                                    \
              "%v = OpVariable %ptr_int Function %int_1\n%x = OpLoad %int %3\n" body)
#define SIZE(result, index)                                                                        \
    result "p = OpAccessChain %ptr_size %1 %int_0 " index "\n" result " = OpLoad %int " result "p"
#define READER(result)                                                                             \
    "%f = OpFunction %int None %gives\n%l = OpLabel\n" SIZE(                                       \
        result, "%int_1") "\nOpReturnValue " result "\nOpFunctionEnd\n"

START_TEST(every_load_of_a_place_follows) {
    values_check("; @assume scene.sizes[1]=7\n" SCENE(SIZE("%r", "%int_1") "\n"), "7 pinned");
    values_check("; @assume scene.sizes[1]=7\n" SCENE(SIZE("%r", "%int_2") "\n"), "?");
    values_check("; @assume scene.sizes[1]=7\n" SCENE(SIZE("%r", "%x") "\n"), "?");
    values_check(SCENE(SIZE("%r", "%2") "\n") ";@assume scene.sizes = (5, 6, 7)\r\n",
                 "6 spec-defaults pinned");
    values_check(
        "; @assume scene.eye.y=2\n; @assume scene.sizes=1,2,3\n; @assume scene.sizes[0]=9\n" SCENE(
            "%r = OpLoad %Scene %1\n"),
        "((9, 2, 3), (?, 2.0, ?)) pinned");
    values_check("; @assume TAPS=4\n" SCENE("%r = OpIAdd %int %2 %2\n"), "8 pinned");
    values_check(SCENE("OpStore %3 %x ; @assume data=4\n%r = OpLoad %int %3\n"), "4 pinned");
    values_check(SCENE("; @assume total=4\n%r = OpLoad %int %v\n"), "4 pinned");
    values_check(SCENE("; @assume %x=4\n%r = OpNot %int %x\n"), "-5 pinned");
    values_check("; @assume scene.sizes[1]=7\n" SCENE("%r = OpFunctionCall %int %f\n") READER("%y"),
                 "7 pinned");
    values_check("; ; @assume TAPS=4\n%s = OpString \"\n; @assume TAPS=4\n\"\n" SCENE(
                     "%r = OpIAdd %int %2 %2\n"),
                 "2 spec-defaults");
}
END_TEST

START_TEST(a_pinned_load_of_read_only_memory_pins_its_equals) {
    values_check(SCENE(SIZE("%r", "%int_1") "\n" SIZE("%a", "%int_1") " ; @assume 2\n"),
                 "2 pinned");
    values_check(SCENE(SIZE("%a", "%int_1") " ; @assume 2\n") READER("%r"), "2 pinned");
    values_check(SCENE(SIZE("%a", "%x") " ; @assume 2\n" SIZE("%r", "%x") "\n"), "2 pinned");
    values_check(SCENE("%a = OpLoad %int %3 ; @assume 2\n%r = OpLoad %int %3\n"), "?");
}
END_TEST

START_TEST(a_pin_takes_no_knowledge_away) {
#define BOTH(index) SIZE("%a", index) " ; @assume 2\n" SIZE("%b", index) "\n"
    values_relate(SCENE(BOTH("%int_1")), VALUES_REDUNDANT);
    values_relate(SCENE(BOTH("%x")), VALUES_REDUNDANT);
    values_check(
        SCENE("%a = OpNot %int %x\n%b = OpNot %int %x ; @assume 2\n%r = OpISub %int %a %b\n"), "0");
}
END_TEST

START_TEST(a_pin_that_contradicts_a_value_replaces_what_follows_from_it) {
    values_check(SCENE("%a = OpISub %int %x %x ; @assume 2\n%r = OpIMul %int %a %x\n"), "?");
    values_check(SCENE("; @assume total=0\n%a = OpLoad %int %v\n%b = OpISub %int %a %int_1\n"
                       "%r = OpIMul %int %b %x\n"),
                 "?");
}
END_TEST

static void dead_blocks(Fixture *f, Builder *out) {
    InstRef main = fixture_inst(f, "%main");
    const Cfg *cfg = facts_cfg(f->module, main);
    for (BlockRef block = 1; block <= cfg->block_count; block++)
        if (!facts_liveness(f->module, main, block).executable)
            builder_add(out, ir_id_name(f->ir, ir_inst(f->ir, cfg->blocks[block].label)->result));
}

START_TEST(a_dead_block_stays_dead_unless_a_pin_leads_there) {
#define CHOICE(test)                                                                               \
    "%c = " test "\nOpBranchConditional %c %yes %no\n%yes = OpLabel\nOpReturn\n%no = OpLabel\n"
    answer_check(dead_blocks,
                 SCENE("%y = OpLoad %int %3\n%a = OpNot %int %x\n%p = OpIMul %int %a %y\n"
                       "%b = OpNot %int %x ; @assume 2\n%q = OpIMul %int %b %y\n" CHOICE(
                           "OpIEqual %bool %p %q")),
                 "%no");
    answer_check(dead_blocks,
                 SCENE("%a = OpBitwiseAnd %int %x %int_3 ; @assume 9\n" CHOICE(
                     "OpSLessThan %bool %a %int_4")),
                 "%yes");
}
END_TEST

/* The same instructions have the same handles in both. */
static void check_nothing_is_lost(Module *before, Module *after, unsigned seed) {
    const Ir *ir = module_ir(before);
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        Fact was = facts_of(before, inst), is = facts_of(after, inst);
        IdRef id = ir_inst(ir, inst)->result;
        bool keeps = (!was.value || is.value) && (!was.redundant_with || is.redundant_with) &&
                     (!bounds_of(before, inst, id, true).is_known ||
                      bounds_of(after, inst, id, true).is_known);
        ck_assert_msg(keeps, "seed %u: %.*s", seed, STR_ARG(ir_id_name(ir, id)));
    }
}

/* What is computed from a load of the input in a straight line is unknown in every run, so no pin
 * contradicts it. */
static bool comes_from_input(const Ir *ir, InstRef inst) {
    while (ir_inst(ir, inst)->opcode == SpvOpIAdd || ir_inst(ir, inst)->opcode == SpvOpISub)
        inst = ir_definition(ir, ir_arg_id(ir, inst, 0));
    return ir_inst(ir, inst)->opcode == SpvOpLoad &&
           ir_arg_id(ir, inst, 0) == ir_find_id(ir, STR("%input"));
}

/* In a function that no trial runs, a result without a value cannot be contradicted either. */
START_TEST(no_pin_takes_knowledge_away_from_random_modules) {
    unsigned tried = 0;
    for (unsigned seed = 0; seed < 40 * suite_scale(); seed++) {
        Random random = {seed};
        Builder source = {0};
        program_make(&source, &random, false);
        /* No trial gets through a loop that counts from an undefined value. */
        const char undefined[] = "%c0 = OpUndef %int     ";
        memcpy(strstr(source.data, "%c0 = OpConstant %int 0"), undefined, sizeof undefined - 1);
        for (char *at = source.data; (at = strchr(at, '@'));)
            *at = ' ';
        Fixture plain = fixture_new(source.data, FIXTURE_OPENED);
        const Ir *ir = plain.ir;
        for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
            bool is_in_main = ir_inst(ir, inst)->function == ir_functions(ir).items[0];
            if (!(is_in_main || comes_from_input(ir, inst)) || random_below(&random, 8) ||
                !type_is(type_of(ir, ir_inst(ir, inst)->result), TYPE_INT) ||
                facts_of(plain.module, inst).value)
                continue;
            Fixture pinned = fixture_new(source.data, FIXTURE_OPENED);
            Str pin = str_format(&pinned.arena, "%.*s=2",
                                 STR_ARG(ir_id_name(ir, ir_inst(ir, inst)->result)));
            ck_assert(!module_assume(&pinned.arena, pinned.module, pin).length);
            check_nothing_is_lost(plain.module, pinned.module, seed);
            fixture_free(&pinned);
            tried++;
        }
        fixture_free(&plain);
        builder_free(&source);
    }
    ck_assert_uint_gt(tried, 50);
}
END_TEST

START_TEST(pins_follow_edits) {
    Fixture f = fixture_new("; @assume scene.sizes[1]=7\n" SCENE(SIZE("%r", "%int_1") "\n"),
                            FIXTURE_OPENED);
    const char *const edits[][3] = {{"]=7", "]=8", "8"},
                                    {"\"sizes\"", "\"widths\"", "?"},
                                    {"scene.sizes", "scene.widths", "8"},
                                    {"OpName %1", "OpName %3", "?"},
                                    {"@assume scene", "@assume %1", "8"},
                                    {"; @assume", "; assume", "?"}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        facts_of(f.module, fixture_inst(&f, "%r"));
        fixture_replace(&f, edits[i][0], edits[i][1]);
        Builder out = {0};
        value_write(&out, facts_of(f.module, fixture_inst(&f, "%r")).value, 1);
        ck_assert_str_eq(builder_finish(&out, &f.arena).data, edits[i][2]);
    }
    fixture_free(&f);
}
END_TEST

static void problems(Fixture *fixture, Builder *out) {
    PinProblems found = module_pin_problems(&fixture->arena, fixture->module);
    ARRAY_EACH (problem, found)
        builder_format(out, "%.*s: %s", STR_ARG(text_view(fixture->ir->text, problem->span)),
                       problem->message.data);
}

START_TEST(a_wrong_place_or_value_is_named) {
    answer_check(problems, SCENE("; @assume scene.eye=1,2,3\n"), "");
    answer_check(problems, SCENE("; @assume scene.eey=1\n"),
                 "scene.eey: 'scene' (%Scene) has no member 'eey'; did you mean 'eye'?");
    answer_check(problems, SCENE("; @assume scene.eye=1,2\n"), "1,2: vec3 takes 3 values, not 2");
    answer_check(problems, SCENE("; @assume total = 0.5\n"), "0.5: '0.5' is no value of int");
    answer_check(problems, SCENE("; @assume total=\n"), "total=: a value must follow the '='");
    answer_check(problems, SCENE("; @assume total\n"), "total: this takes the form PLACE=VALUE");
    answer_check(problems, SCENE("OpNop ; @assume 1\n"),
                 "1: this instruction has no value to assume");
}
END_TEST

static void completions(Fixture *fixture, Builder *out) {
    Completions list = completion_at(&fixture->arena, fixture->module, fixture->cursor, false);
    builder_format(out, "[%.*s]", STR_ARG(text_view(fixture->ir->text, list.span)));
    ARRAY_EACH (item, list)
        builder_format(out, " %.*s:%.*s", STR_ARG(item->label), STR_ARG(item->detail));
}

START_TEST(completion_offers_places) {
    answer_check(completions, "; @assume $0\n" SCENE(""), "[] scene:%Scene TAPS:int data:int");
    answer_check(completions, SCENE("; @assume t$0x=1\n"), "[tx] TAPS:int total:int data:int");
    answer_check(completions, SCENE("; @assume %$0\n"), "[%] %1:%Scene %2:int %3:int %v:int");
    answer_check(completions, SCENE("; @assume scene.$0\n"), "[] sizes:int[3] eye:vec3");
    answer_check(completions, SCENE("; @assume scene.eye.$0\n"), "[] x:float y:float z:float");
    answer_check(completions, SCENE("; @assume total=$0\n"), "[]");
    answer_check(completions, SCENE("%y = OpNot %int %x ; @assume 1$0\n"), "[1]");
}
END_TEST

static void renamed(Fixture *fixture, Builder *out) {
    const Ir *ir = fixture->ir;
    Builder all = {0};
    text_append_edited(
        ir->text, rename_id(&fixture->arena, ir, ir_find_id(ir, STR("%1")), STR("s")).edits, &all);
    builder_add(out, (Str){all.data, (size_t)(strstr(all.data, "OpCapability") - all.data)});
    builder_free(&all);
}

START_TEST(a_renamed_id_keeps_its_assumptions) {
    answer_check(renamed, "; @assume %1.eye.x=1\n; @assume %11=1\n" SCENE(""),
                 "; @assume %s.eye.x=1\n; @assume %11=1");
}
END_TEST

SUITE("what_if", every_load_of_a_place_follows, a_pinned_load_of_read_only_memory_pins_its_equals,
      a_pin_takes_no_knowledge_away, a_pin_that_contradicts_a_value_replaces_what_follows_from_it,
      no_pin_takes_knowledge_away_from_random_modules,
      a_dead_block_stays_dead_unless_a_pin_leads_there, pins_follow_edits,
      a_wrong_place_or_value_is_named, completion_offers_places, a_renamed_id_keeps_its_assumptions)
