/* What the editing and navigation features promise for any text, on seeded damage to a module. */
#include "analysis/ide/completion/completion.h"
#include "analysis/ide/completion/signature.h"
#include "analysis/ide/editing/format.h"
#include "analysis/ide/editing/naming.h"
#include "analysis/ide/navigation/diagram.h"
#include "analysis/ide/navigation/navigation.h"
#include "analysis/ide/navigation/outline.h"
#include "analysis/ide/navigation/regions.h"
#include "analysis/ide/navigation/tokens.h"
#include "analysis/ir/calls.h"
#include "analysis/syntax/lexer.h"
#include "tests/support/fixture.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

enum { ROUNDS = 150, EDITS = 12, CURSORS = 6 };

static const char source[] = IN_MODULE(
    "%1 = OpString \"a\n b\" ; c\nOpName %2 \"two\"\n", "%3 = OpTypeStruct %int %vec3\n",
    "%2 = OpVariable %ptr_int Function\nOpBranch %head\n%head = OpLabel\nOpLine %1 1 1\n"
    "%i = OpPhi %int %int_0 %entry %j %head\n%j = OpExtInst %int %glsl SAbs %i\n"
    "OpStore %2 %j Volatile|Aligned 4\n%4 = OpFunctionCall %void %main\n"
    "OpLoopMerge %done %head None\nOpBranchConditional %true %head %done\n%done = OpLabel\n");

static void damage(Random *random, Module *module) {
    static const char *const pieces[] = {
        " ", "\n",  "\r",  "\r\n", "\t", ";",  "\"",          "\\",
        "=", " = ", "|",   "%",    "%2", "!1", "OpNo",        "OpLabel",
        ",", "é",   "%i ", " \n ", "",   "",   "OpFunction ", " ; x\n",
    };
    uint32_t length = text_length(module_ir(module)->text),
             start = random_below(random, length + 1);
    uint32_t end = start + (random_below(random, 3) ? 0 : random_below(random, 30));
    module_edit(module, (Span){start, end < length ? end : length},
                str_of(pieces[random_below(random, COUNT_OF(pieces))]));
}

static Str edited(Arena *arena, const Ir *ir, TextEdits edits) {
    for (uint32_t i = 1; i < edits.count; i++)
        ck_assert_uint_le(edits.items[i - 1].span.end, edits.items[i].span.start);
    Builder text = {0};
    text_append_edited(ir->text, edits, &text);
    return builder_finish(&text, arena);
}

static void check_same_words(Str a, Str b) {
    Span x = {0}, y = {0};
    do {
        x = lexer_next(a, x.end).span;
        y = lexer_next(b, y.end).span;
        ck_assert_msg(str_equal(str_slice(a, x.start, x.end), str_slice(b, y.start, y.end)),
                      "%.*s became %.*s", STR_ARG(str_slice(a, x.start, x.end)),
                      STR_ARG(str_slice(b, y.start, y.end)));
    } while (x.end > x.start);
}

static void check_format(Arena *arena, const Ir *ir, Span range) {
    Str before = edited(arena, ir, (TextEdits){0});
    check_same_words(before, edited(arena, ir, format_edits(arena, ir, range)));
    Str after = edited(arena, ir, format_edits(arena, ir, (Span){0, text_length(ir->text)}));
    check_same_words(before, after);
    Module *again = module_open(text_copy(after), NULL);
    TextEdits more = format_edits(arena, module_ir(again), (Span){0, (uint32_t)after.length});
    ck_assert_msg(!more.count, "formats again at: %.60s", after.data + more.items[0].span.start);
    ck_assert_uint_eq(ir_count(module_ir(again)), ir_count(ir));
    module_close(again);
}

static void check_token(void *data, Token token) {
    uint32_t *end = data;
    if (token.span.start < *end)
        ck_abort_msg("tokens overlap at %u", token.span.start);
    *end = token.span.end;
}

static void check_structure(Arena *arena, const Ir *ir) {
    uint32_t end = 0;
    tokens_visit(ir, (Span){0, text_length(ir->text)}, check_token, &end);
    Regions regions = regions_find(arena, ir, (Span){0, text_length(ir->text)});
    for (uint32_t at = 0; at <= text_length(ir->text); at += text_length(ir->text) / 8 + 1) {
        Regions full = regions_around(arena, ir, regions, at);
        Regions near = regions_around(arena, ir, regions_find(arena, ir, (Span){at, at}), at);
        ck_assert_uint_eq(near.count, full.count);
        for (uint32_t i = 0; i < full.count; i++)
            ck_assert_mem_eq(&near.items[i].span, &full.items[i].span, sizeof(Span));
    }
    for (uint32_t i = 1; i < regions.count; i++) {
        Span a = regions.items[i - 1].span, b = regions.items[i].span;
        ck_assert(a.start <= b.start && b.start <= b.end && (b.end <= a.end || b.start >= a.end));
    }
    Span outer = {0};
    Symbols symbols = outline_symbols(arena, ir);
    ARRAY_EACH (symbol, symbols) {
        outer = symbol->depth ? outer : symbol->span;
        ck_assert(outer.start <= symbol->span.start && symbol->span.end <= outer.end);
    }
}

static void check_cursor(Arena *arena, Module *module, uint32_t offset) {
    const Ir *ir = module_ir(module);
    Span line = text_line(ir->text, text_line_of(ir->text, offset));
    offset = offset < line.end ? offset : line.end;
    Completions list = completion_at(arena, module, offset, true);
    ck_assert(!list.count || (line.start <= list.span.start && list.span.start <= offset &&
                              offset <= list.span.end && list.span.end <= line.end));
    Signature signature = signature_at(arena, ir, offset);
    ck_assert(!signature.label.length || signature.active < signature.parameters.count);
    InstRef function = navigation_function_at(ir, offset);
    ck_assert(!function || ir_inst(ir, function)->opcode == SpvOpFunction);
}

START_TEST(features_hold_on_damaged_text) {
    for (uint64_t seed = 0; seed < (uint64_t)ROUNDS * suite_scale(); seed++) {
        Random random = {seed};
        Fixture fixture = fixture_new(source, FIXTURE_OPENED);
        Arena *arena = &fixture.arena;
        const Ir *ir = fixture.ir;
        for (unsigned edit = 0; edit < EDITS; edit++)
            damage(&random, fixture.module);
        uint32_t length = text_length(ir->text), middle = random_below(&random, length);
        check_format(arena, ir, (Span){middle / 2, middle});
        check_structure(arena, ir);
        for (unsigned cursor = 0; cursor < CURSORS; cursor++)
            check_cursor(arena, fixture.module, random_below(&random, length + 1));
        edited(arena, ir, naming_edits(arena, fixture.module, (Span){0, length}));
        Builder dot = {0};
        diagram_write_dot(&dot, fixture.module, (DiagramKind)(seed % (DIAGRAM_CALLS + 1)), 0);
        builder_free(&dot);
        fixture_free(&fixture);
    }
}
END_TEST

SUITE("broken_buffers", features_hold_on_damaged_text)
