/* After any series of edits, queries and work that was given up, a module says just what a fresh
 * one says. */
#include "analysis/base/map.h"
#include "analysis/check/checker.h"
#include "analysis/flow/bounds.h"
#include "analysis/ide/hints/kept_notes.h"
#include "analysis/ide/hints/lens.h"
#include "analysis/ide/hover/hover.h"
#include "analysis/ide/reader.h"
#include "analysis/print/loops/loops.h"
#include "analysis/rewrite/peel/peel.h"
#include "analysis/rewrite/rewrite.h"
#include "analysis/syntax/lexer.h"
#include "tests/support/fixture.h"
#include "tests/support/program_maker.h"
#include "tests/support/suite.h"

static uint32_t place_of(const Ir *ir, InstRef inst) {
    return inst ? ir_index(ir, inst) + 1 : 0;
}

static void dump_syntax(Builder *out, const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    Span span = ir_span(ir, ref);
    builder_format(out, "\n%u..%u op%u flags%u error%u set%u in %u/%u", span.start, span.end,
                   inst->opcode, inst->flags, inst->error, inst->set, place_of(ir, inst->function),
                   place_of(ir, inst->block));
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Operand *operand = &ir_operands(ir, ref)[i];
        builder_format(out, " [%u %u %u %u ", ir_operand_span(ir, operand).end, operand->kind,
                       operand->form, operand->error);
        if (operand->form == FORM_ID)
            builder_format(out, "%.*s@%u*%u]", STR_ARG(ir_id_name(ir, operand->value)),
                           place_of(ir, ir_definition(ir, operand->value)),
                           ir_id(ir, operand->value)->use_count);
        else
            builder_format(out, "%u:%u]", operand->high, operand->value);
    }
    if (inst->result)
        type_write(out, ir, inst->type ? inst->type : inst->result);
}

static void dump_call(Builder *out, Module *module, InstRef call) {
    InstRef callee = calls_callee(module_ir(module), call);
    const uint8_t *summary = callee ? (const uint8_t *)facts_summary(module, callee) : NULL;
    builder_format(out, " flags%u", facts_flags(module, call));
    for (size_t at = 0; summary && at < sizeof(Summary); at++)
        if (summary[at])
            builder_format(out, " summary%zu:%u", at, summary[at]);
    for (uint32_t i = 0; i < 3; i++)
        value_write(out, facts_argument(module, call, i), 1);
}

static void dump_facts(Builder *out, Module *module, InstRef ref, Map *numbers) {
    const Ir *ir = module_ir(module);
    const Inst *inst = ir_inst(ir, ref);
    Fact fact = facts_of(module, ref);
    uint64_t key = map_pair(inst->function, fact.number);
    if (fact.number && !map_get(numbers, key))
        map_put(numbers, key, place_of(ir, ref));
    builder_format(out, " number%u same%u unset%d %s ", map_get(numbers, key),
                   place_of(ir, fact.redundant_with), fact.reads_unset,
                   fact.undefined ? fact.undefined->reason : "");
    if (fact.value) {
        value_write(out, fact.value, 16);
        builder_format(out, " assumes%u", fact.value->assumes);
    }
    Arena arena = {0};
    Simplified simplified = facts_simplified(&arena, module, ref);
    builder_format(out, " simplified%u/%u", simplified.opcode, simplified.assumes);
    for (uint32_t i = 0; i < simplified.count; i++)
        builder_add(out, ir_id_name(ir, simplified.operands[i].id));
    Reader reader = reader_open(module);
    Evolution evolution = evolution_of(&arena, module, ref, &reader.counted);
    builder_add(out, evolution.text);
    builder_add(out, evolution.values);
    IntegerBounds bounds = bounds_of(module, ref, inst->result, true);
    builder_format(out, " bounds%lld..%lld/%u", (long long)bounds.low, (long long)bounds.high,
                   bounds.assumes);
    if (inst->opcode == SpvOpFunctionCall)
        dump_call(out, module, ref);
    if (inst->block == ref) {
        BlockRef block = cfg_block(facts_cfg(module, inst->function), ref);
        Liveness liveness = facts_liveness(module, inst->function, block);
        builder_format(out, " block%u live%d/%u", block, liveness.executable, liveness.assumes);
        LoopRef loop = loop_headed_by(facts_cfg(module, inst->function), block);
        builder_add(out, trip_words(reader_viewer(&reader), inst->function, loop, &reader.counted,
                                    TRIPS_AS_SENTENCE)
                             .text);
    }
    reader_close(&reader);
    arena_free(&arena);
}

static Str dump(Arena *arena, Module *module) {
    const Ir *ir = module_ir(module);
    Builder out = {0};
    Map numbers = {0};
    builder_format(&out, "%u %u", ir_functions(ir).count, ir_preamble(ir).count);
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        dump_syntax(&out, ir, inst);
        dump_facts(&out, module, inst, &numbers);
    }
    map_free(&numbers);
    return builder_finish(&out, arena);
}

/* What is kept under a revision must still be true while that stays the same. */
static void check_revisions(Module *module, Map *kept) {
    const Ir *ir = module_ir(module);
    InstList functions = ir_functions(ir);
    ARRAY_EACH (function, functions) {
        uint64_t revision = facts_revision(module, *function);
        uint32_t digest = 0;
        IR_EACH_IN_FUNCTION (inst, ir, *function) {
            const Value *value = facts_of(module, inst).value;
            digest = map_mix(digest, map_pair(value_hash(value), value ? value->assumes : 0));
        }
        ck_assert(!map_get(kept, revision) || map_get(kept, revision) == (digest | 1));
        map_put(kept, revision, digest | 1);
        if (revision % 3 == 0)
            facts_release(module, *function);
    }
}

static Str text_of(Arena *arena, const Ir *ir, Span span) {
    Builder out = {0};
    text_append(ir->text, span, &out);
    return builder_finish(&out, arena);
}

static Module *open_again(Arena *arena, const Ir *ir) {
    return module_open(text_copy(text_of(arena, ir, (Span){0, text_length(ir->text)})), NULL);
}

static void expect_same(Str got, Str wanted, uint64_t seed) {
    size_t line = 0;
    for (size_t at = 0; at < got.length && got.data[at] == wanted.data[at]; at++)
        line = got.data[at] == '\n' ? at : line;
    ck_assert_msg(str_equal(got, wanted), "seed %u:%.400s\n--- but fresh:%.400s", (unsigned)seed,
                  got.data + line, wanted.data + line);
}

static void check_against_fresh(Module *module, uint64_t seed) {
    Arena arena = {0};
    Module *fresh = open_again(&arena, module_ir(module));
    Str got = dump(&arena, module);
    expect_same(got, dump(&arena, fresh), seed);
    module_close(fresh);
    arena_free(&arena);
}

static Str dump_diagnostics(Arena *arena, Checker *checker) {
    checker_restart(checker, (CheckOptions){.fade = true});
    while (!checker_advance(checker, 100)) {
    }
    Builder out = {0};
    Diagnostics diagnostics = checker_diagnostics(checker);
    ARRAY_EACH (found, diagnostics)
        builder_format(&out, "\n%u..%u %s", found->span.start, found->span.end,
                       found->message.data);
    return builder_finish(&out, arena);
}

static void check_diagnostics(Checker *checker, uint64_t seed) {
    Arena arena = {0};
    Module *module = open_again(&arena, checker_ir(checker));
    Checker *fresh = checker_new(module, (CheckOptions){0});
    Str got = dump_diagnostics(&arena, checker);
    expect_same(got, dump_diagnostics(&arena, fresh), seed);
    checker_free(fresh);
    module_close(module);
    arena_free(&arena);
}

static Str dump_hints(Arena *arena, Module *module, KeptNotes *kept, const HintOptions *options) {
    Reader reader = reader_open(module);
    reader.kept_notes = kept;
    Hints hints = {0};
    hints_in(&reader, (Span){0, UINT32_MAX}, options, &hints);
    Builder out = {0};
    ARRAY_EACH (hint, hints) {
        builder_format(&out, "\n%u kind%u %.*s", hint->offset, hint->kind, STR_ARG(hint->label));
        for (uint32_t i = 0; i < hint->link_count; i++) {
            HintLink link = hint->links[i];
            builder_format(&out, " %u..%u@%u", link.span.start, link.span.end, link.id);
        }
    }
    array_free(&hints);
    reader_close(&reader);
    return builder_finish(&out, arena);
}

static void check_kept_notes(Module *module, KeptNotes *kept, uint32_t width, uint64_t seed) {
    Arena arena = {0};
    HintOptions options = HINT_DEFAULTS;
    options.width = width;
    Str got = dump_hints(&arena, module, kept, &options);
    expect_same(got, dump_hints(&arena, module, NULL, &options), seed);
    arena_free(&arena);
}

static void edit_with_notes(Module *module, KeptNotes *kept, TextEdit edit) {
    const IrChanges *changes = module_edit(module, edit.span, edit.text);
    Span written = {edit.span.start, edit.span.start + (uint32_t)edit.text.length};
    kept_notes_follow(kept, module_ir(module), written, changes);
}

static InstRef any_inst(const Ir *ir, Random *random) {
    return ir_at_index(ir, random_below(random, ir_count(ir)));
}

static Span any_operand(const Ir *ir, Random *random, InstRef inst) {
    uint32_t count = ir_inst(ir, inst)->operand_count;
    return ir_operand_span(ir, ir_operands(ir, inst) + random_below(random, count));
}

/* The first instruction from a random one on that is a label, or else a merge or a terminator. */
static InstRef any_control(const Ir *ir, Random *random, bool label) {
    InstRef inst = any_inst(ir, random);
    for (; inst; inst = ir_next(ir, inst)) {
        uint32_t opcode = ir_inst(ir, inst)->opcode;
        if (label ? opcode == SpvOpLabel
                  : opcode_has(opcode, OP_TERMINATOR) || opcode_is(opcode, FAMILY_MERGE))
            break;
    }
    return inst;
}

/* These mostly leave the CFG complete. */
static TextEdit any_change_of_flow(Arena *arena, const Ir *ir, Random *random) {
    InstRef branch = any_control(ir, random, false), label = any_control(ir, random, true);
    Str target = ir_id_name(ir, ir_inst(ir, label)->result);
    Span place = ir_span(ir, any_inst(ir, random));
    uint32_t fresh = random_below(random, 1000);
    switch (random_below(random, 6)) {
    case 0:
        return (TextEdit){ir_span(ir, branch), str_format(arena, "OpBranch %.*s", STR_ARG(target))};
    case 1:
        return (TextEdit){ir_span(ir, branch), STR("OpReturn")};
    case 2:
        return (TextEdit){any_operand(ir, random, branch), str_copy(arena, target)};
    case 3:
        return (TextEdit){{ir_span(ir, ir_previous(ir, label)).start, ir_span(ir, label).end},
                          STR("")};
    case 4:
        return (TextEdit){{place.end, place.end},
                          str_format(arena, "\nOpBranch %%new%u\n%%new%u = OpLabel", fresh, fresh)};
    default:
        return (TextEdit){{place.end, place.end},
                          str_format(arena,
                                     "\nOpBranchConditional %%spec %%new%u %.*s\n%%new%u = OpLabel",
                                     fresh, STR_ARG(target), fresh)};
    }
}

static TextEdit any_edit(Arena *arena, const Ir *ir, Random *random) {
    static const char *const scraps[] = {"\"",
                                         "\"",
                                         "\\",
                                         ";",
                                         "\n",
                                         "\r",
                                         " ",
                                         "=",
                                         " = ",
                                         "%",
                                         "Op",
                                         "!3 ",
                                         "\n!0x100fd\n",
                                         "6",
                                         "",
                                         "",
                                         " ; @assume 3",
                                         "OpStore %private %c3\n",
                                         "OpStore %v1 %c3\n",
                                         "OpFunctionEnd\n",
                                         "%call = OpFunctionCall %int %other %v2 %v3 %c3\n",
                                         "%call = OpFunctionCall %int %last %v1 %v1 %c0\n",
                                         "%call = OpFunctionCall %void %main\n",
                                         "OpStore %shared %c0\n",
                                         "OpKill\n",
                                         "OpDecorate %third LinkageAttributes \"third\" Export\n",
                                         "OpEntryPoint TessellationControl %last \"last\"\n",
                                         "; @assume given=2\n",
                                         "; @assume %shared=3\n",
                                         "; @assume %spec=0\n",
                                         "; @assume %table2[1]=4\n",
                                         "OpDecorate %input Volatile\n",
                                         "OpExecutionMode %main DenormPreserve 32\n",
                                         "%int = OpTypeInt 16 0\n",
                                         "\xEF\xBB\xBF"};
    InstRef inst =
        random_below(random, 5) ? any_inst(ir, random) : ir_at_index(ir, random_below(random, 32));
    Span span = ir_span(ir, inst);
    Str scrap = str_of(scraps[random_below(random, COUNT_OF(scraps))]);
    uint32_t inside = span.start + random_below(random, span.end - span.start + 1);
    uint32_t room = text_length(ir->text) - inside;
    if (ir_inst(ir, inst)->opcode == SpvOpConstant && random_below(random, 2))
        return (TextEdit){ir_operand_span(ir, ir_arg(ir, inst, 0)),
                          str_format(arena, "%u", random_below(random, 5))};
    switch (random_below(random, 9)) {
    case 0:
        return (TextEdit){span, STR("")};
    case 1:
        return (TextEdit){
            {span.start, span.start},
            str_format(arena, "%s\n", text_of(arena, ir, ir_span(ir, any_inst(ir, random))).data)};
    case 2:
        return (TextEdit){{span.start, span.start}, scrap};
    case 3:
        return (TextEdit){{span.end, span.end}, scrap};
    case 4:
        return (TextEdit){{inside, inside + random_below(random, room < 2 ? room : 2)}, scrap};
    case 5:
        return (TextEdit){{inside, inside + random_below(random, room < 300 ? room : 300)}, scrap};
    case 6:
        return (TextEdit){any_operand(ir, random, inst),
                          text_of(arena, ir, any_operand(ir, random, any_inst(ir, random)))};
    default:
        return (TextEdit){
            ir_operand_span(ir, ir_arg(ir, inst, ir_arg_count(ir, inst) - 1)),
            str_format(arena, "%%%c%u", "cv"[random_below(random, 2)], random_below(random, 5))};
    }
}

/* Stands in for the server: in the pauses of a query it asks others, and may have it given up. */
typedef struct Meddler {
    Pacer pace;
    Random *random;
    Module *module;
    enum { MEDDLER_IDLE, MEDDLER_ASKS, MEDDLER_STOPS } mood;
    unsigned pauses;
} Meddler;

static bool meddle(void *data) {
    Meddler *meddler = data;
    if (meddler->mood == MEDDLER_IDLE)
        return true;
    meddler->pauses++;
    if (meddler->mood == MEDDLER_STOPS)
        return random_below(meddler->random, 3);
    meddler->mood = MEDDLER_IDLE;
    facts_of(meddler->module, any_inst(module_ir(meddler->module), meddler->random));
    const Ir *ir = module_ir(meddler->module);
    facts_release(meddler->module, ir_inst(ir, any_inst(ir, meddler->random))->function);
    meddler->mood = MEDDLER_ASKS;
    return true;
}

/* Only the sanitizers judge these, since what they give is of no use once the pace has stopped. */
static void ask_anything(Module *module, Random *random) {
    const Ir *ir = module_ir(module);
    Reader reader = reader_open(module);
    InstRef inst = any_inst(ir, random), label = ir_inst(ir, inst)->block;
    Hints hints = {0};
    switch (random_below(random, 5)) {
    case 0:
        hover_at(&reader, ir_span(ir, random_below(random, 2) ? inst : label).start, true);
        break;
    case 1:
        hints_in(&reader, (Span){ir_span(ir, inst).start, UINT32_MAX}, &HINT_DEFAULTS, &hints);
        break;
    case 2:
        lens_resolve(&reader, (Lens){LENS_LOOP, label});
        break;
    case 3:
        peel_loop(&reader.arena, module, (Peeling){label, random_below(random, 2), 1});
        break;
    default:
        rewrite_file(&reader.arena, module, random_below(random, REWRITE_KINDS));
    }
    array_free(&hints);
    reader_close(&reader);
}

/* Most edits are undone again, so that the module keeps returning to states that mean something.
 * Few are followed by a whole check, so that edits also meet sweeps that have stopped part way. */
static void edit_at_random(uint64_t seed, bool big_loop, unsigned edits) {
    Random random = {seed};
    Arena arena = {0};
    Builder source = {0};
    program_make(&source, &random, big_loop);
    Meddler meddler = {.pace = {.go_on = meddle, .data = &meddler}, .random = &random};
    Module *module = meddler.module =
        module_open(text_copy(builder_finish(&source, &arena)), &meddler.pace);
    const Ir *ir = module_ir(module);
    ARRAY(TextEdit) undo = {0};
    Map revisions = {0};
    Checker *checker = checker_new(module, (CheckOptions){0});
    for (unsigned i = 0; i < edits; i++) {
        TextEdit edit;
        if (random_below(&random, undo.count + 1)) {
            edit = undo.items[--undo.count];
        } else {
            edit = (random_below(&random, 3) ? any_edit : any_change_of_flow)(&arena, ir, &random);
            array_push(&undo,
                       (TextEdit){{edit.span.start, edit.span.start + (uint32_t)edit.text.length},
                                  text_of(&arena, ir, edit.span)});
        }
        module_edit(module, edit.span, edit.text);
        meddler.mood = random_below(&random, 3);
        if (random_below(&random, 4))
            ask_anything(module, &random);
        meddler.pace.has_stopped = false;
        meddler.mood = random_below(&random, 2);
        if (!random_below(&random, 4))
            check_against_fresh(module, seed);
        if (!random_below(&random, 4))
            check_revisions(module, &revisions);
        meddler.mood = MEDDLER_IDLE;
        if (random_below(&random, 2))
            check_diagnostics(checker, seed);
    }
    checker_free(checker);
    ck_assert_uint_gt(meddler.pauses, 0);
    array_free(&undo);
    map_free(&revisions);
    module_close(module);
    arena_free(&arena);
}

/* Gives a computation an operand from near by, or any other. */
static TextEdit any_new_operand(Arena *arena, const Ir *ir, Random *random) {
    InstRef inst = any_inst(ir, random);
    while (inst && !(ir_inst(ir, inst)->block && ir_flags(ir, inst) & OP_PURE))
        inst = ir_next(ir, inst);
    InstRef other = random_below(random, 4)
                        ? ir_at_index(ir, ir_index(ir, inst) + 4 - random_below(random, 16))
                        : any_inst(ir, random);
    const Operand *operand = ir_arg(ir, inst, random_below(random, 2));
    if (!operand->inst || !ir_inst(ir, other)->result)
        return (TextEdit){{0, 0}, STR("")};
    return (TextEdit){ir_operand_span(ir, operand),
                      str_copy(arena, ir_id_name(ir, ir_inst(ir, other)->result))};
}

START_TEST(kept_notes_follow_edits) {
    for (uint64_t seed = 0; seed < UINT64_C(30) * suite_scale(); seed++) {
        Random random = {seed};
        Arena arena = {0};
        Builder source = {0};
        program_make(&source, &random, false);
        Module *module = module_open(text_copy(builder_finish(&source, &arena)), NULL);
        KeptNotes kept = {0};
        for (unsigned i = 0; i < 60; i++) {
            edit_with_notes(module, &kept,
                            (random_below(&random, 12) ? any_new_operand : any_edit)(
                                &arena, module_ir(module), &random));
            if (random_below(&random, 4))
                check_kept_notes(module, &kept, seed % 2 && i % 20 ? 80 : HINT_MIN_WIDTH, seed);
        }
        kept_notes_free(&kept);
        module_close(module);
        arena_free(&arena);
    }
}
END_TEST

/* Gives %edited another first operand. Returns what share of the notes' bytes was written again. */
static double retype_operand(const char *source, const char *operand) {
    Fixture f = fixture_new(source, FIXTURE_OPENED);
    KeptNotes kept = {0};
    check_kept_notes(f.module, &kept, HINT_DEFAULTS.width, 0);
    size_t all = kept.arena.used;
    InstRef inst = ir_definition(f.ir, ir_find_id(f.ir, STR("%edited")));
    edit_with_notes(f.module, &kept,
                    (TextEdit){ir_operand_span(f.ir, ir_arg(f.ir, inst, 0)), str_of(operand)});
    size_t before = kept.arena.used;
    check_kept_notes(f.module, &kept, HINT_DEFAULTS.width, 0);
    double share = (double)(kept.arena.used - before) / (double)all;
    kept_notes_free(&kept);
    fixture_free(&f);
    return share;
}

#define STORING(body)                                                                              \
    IN_MODULE("", "%n = OpSpecConstant %int 1\n", "%out = OpVariable %ptr_int Function\n" body)

/* %1 is a temporary, so the first store to %out writes out %edited. */
START_TEST(a_new_operand_keeps_the_notes_of_other_statements) {
    double share = retype_operand(
        STORING("%1 = OpVariable %ptr_int Function\n%edited = OpIMul %int %int_3 %n\n"
                "OpStore %1 %edited\n%b = OpLoad %int %1\n%c = OpISub %int %b %n\nOpStore %out %c\n"
                "%d = OpLoad %int %out\n%e = OpSNegate %int %d\nOpStore %out %e\n"),
        "%int_4");
    ck_assert(share > 0 && share < 1);
}
END_TEST

START_TEST(notes_follow_the_number_of_uses) {
    retype_operand(STORING("%a = OpIMul %int %n %int_3\n%edited = OpSNegate %int %a\n"
                           "%c = OpISub %int %a %n\nOpStore %out %c\n"),
                   "%n");
    retype_operand(STORING("%1 = OpVariable %untyped Function\nOpStore %1 %n\n"
                           "%a = OpLoad %int %1\n%edited = OpSNegate %int %n\n"),
                   "%1");
}
END_TEST

START_TEST(edits_to_small_modules) {
    for (uint64_t seed = 0; seed < UINT64_C(40) * suite_scale(); seed++)
        edit_at_random(seed, false, 100);
}
END_TEST

START_TEST(edits_around_a_big_loop) {
    for (uint64_t seed = 0; seed < UINT64_C(2) * suite_scale(); seed++)
        edit_at_random(seed, true, 120);
}
END_TEST

START_TEST(code_that_loses_its_label_joins_the_block_above) {
    Fixture f = fixture_new(IN_MAIN("OpKill\n%lost = OpLabel\n%r = OpIAdd %int %int_1 %int_2\n"),
                            FIXTURE_OPENED);
    check_against_fresh(f.module, 0);
    fixture_replace(&f, "%lost = OpLabel", "");
    fixture_replace(&f, "OpReturn", "");
    check_against_fresh(f.module, 0);
    fixture_free(&f);
}
END_TEST

START_TEST(an_annotation_inside_a_function_follows_its_target) {
    Fixture f = fixture_new(IN_MODULE("",
                                      "%of_nothing = OpTypeFunction %int\n"
                                      "%seven = OpConstant %int 7\n"
                                      "%g = OpFunction %int None %of_nothing\n%start = OpLabel\n"
                                      "OpName %seven \"n\"\nOpReturnValue %int_1\nOpFunctionEnd\n",
                                      "%r = OpFunctionCall %int %g\n"),
                            FIXTURE_OPENED);
    check_against_fresh(f.module, 0);
    fixture_replace(&f, "%seven =", "%eight =");
    check_against_fresh(f.module, 0);
    fixture_free(&f);
}
END_TEST

static bool count_pause(void *pauses) {
    ++*(unsigned *)pauses;
    return true;
}

static bool give_up(void *data) {
    (void)data;
    return false;
}

START_TEST(what_was_given_up_is_unknown_and_has_no_revision) {
    Random random = {1};
    Builder source = {0};
    program_make(&source, &random, true);
    Pacer pacer = {.go_on = count_pause, .data = &(unsigned){0}};
    Module *module = module_open(text_copy(builder_view(&source)), &pacer);
    const Ir *ir = module_ir(module);
    InstRef function = ir_functions(ir).items[0], last = ir_last_of(ir, function);
    while (!ir_inst(ir, last)->type)
        last = ir_previous(ir, last);
    uint64_t before = facts_revision(module, function);
    pacer.go_on = give_up;
    Fact fact = facts_of(module, last);
    ck_assert(fact.is_stopped && !fact.node && !fact.value);
    uint64_t meanwhile = facts_revision(module, function);
    pacer.go_on = count_pause;
    pacer.has_stopped = false;
    ck_assert(facts_of(module, last).node);
    ck_assert_uint_ne(facts_revision(module, function), before);
    ck_assert_uint_ne(facts_revision(module, function), meanwhile);
    module_close(module);
    builder_free(&source);
}
END_TEST

START_TEST(a_new_branch_keeps_the_facts_above_it) {
    Random random = {1};
    Builder source = {0};
    program_make(&source, &random, true);
    unsigned pauses = 0;
    Pacer pace = {.go_on = count_pause, .data = &pauses};
    Module *module = module_open(text_copy(builder_view(&source)), &pace);
    const Ir *ir = module_ir(module);
    InstRef last = ir_previous(ir, ir_last_of(ir, ir_functions(ir).items[0]));
    uint32_t at = ir_span(ir, last).start;
    pauses = 0;
    check_against_fresh(module, 0);
    ck_assert_uint_gt(pauses, 10);
    module_edit(module, (Span){at, at}, STR("OpBranch %z\n%z = OpLabel\n%r = OpNot %int %c0\n"));
    pauses = 0;
    check_against_fresh(module, 0);
    ck_assert_uint_le(pauses, 3); /* one is for the new CFG */
    module_close(module);
    builder_free(&source);
}
END_TEST

SUITE("incremental", notes_follow_the_number_of_uses, kept_notes_follow_edits,
      a_new_operand_keeps_the_notes_of_other_statements, edits_to_small_modules,
      edits_around_a_big_loop, code_that_loses_its_label_joins_the_block_above,
      an_annotation_inside_a_function_follows_its_target,
      what_was_given_up_is_unknown_and_has_no_revision, a_new_branch_keeps_the_facts_above_it)
