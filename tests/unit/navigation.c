#include "analysis/ide/navigation/navigation.h"
#include "analysis/ide/navigation/diagram.h"
#include "analysis/ide/navigation/outline.h"
#include "analysis/ide/navigation/regions.h"
#include "analysis/ide/navigation/tokens.h"
#include "analysis/ir/calls.h"
#include "tests/support/answer.h"
#include "tests/support/suite.h"

#define CALLS                                                                                      \
    "%v = OpTypeVoid\n%t = OpTypeFunction %v\n"                                                    \
    "%a = OpFunction %v None %t\n%a0 = OpLabel\n%1 = OpFunctionCall %v %c\n"                       \
    "%2 = OpFunctionCall %v %b\n%3 = OpFunctionCall %v %c\n%4 = OpFunctionCall %v %gone\n"         \
    "OpReturn\nOpFunctionEnd\n"                                                                    \
    "%b = OpFunction %v None %t\n%b0 = OpLabel\n%5 = OpFunction$0Call %v %c\n"                     \
    "OpReturn\nOpFunctionEnd\n"                                                                    \
    "%c = OpFunction %v None %t\n%c0 = OpLabel\n%6 = OpFunctionCall %v %c\n"

#define LOOP                                                                                       \
    "%f = OpFunction %v None %t\n"         /* 1 */                                                 \
    "%entry = OpLabel\n"                   /* 2 */                                                 \
    "OpBranch %head\n"                     /* 3 */                                                 \
    "%head = OpLabel\n"                    /* 4 */                                                 \
    "OpLoopMerge %done %next None\n"       /* 5 */                                                 \
    "OpBranchConditional %c %body %done\n" /* 6 */                                                 \
    "%body = OpLabel\n"                    /* 7 */                                                 \
    "OpNop\n"                              /* 8 */                                                 \
    "OpSelectionMerge %next None\n"        /* 9 */                                                 \
    "OpBranchConditional %c %then %next\n" /* 10 */                                                \
    "%then = OpLabel\n"                    /* 11 */                                                \
    "OpBranch %ne$0xt\n"                   /* 12 */                                                \
    "%next = OpLabel\n"                    /* 13 */                                                \
    "OpBranch %head\n"                     /* 14 */                                                \
    "%done = OpLabel\n"                    /* 15 */                                                \
    "OpReturn\n"                           /* 16 */                                                \
    "OpFunctionEnd\n"                      /* 17 */

static unsigned line_of(const Fixture *fixture, uint32_t offset) {
    return text_line_of(fixture->ir->text, offset) + 1;
}

static Str id_of(const Fixture *fixture, InstRef inst) {
    return ir_id_name(fixture->ir, ir_inst(fixture->ir, inst)->result);
}

static void mentions(Fixture *fixture, Builder *out) {
    const Operand *operand = navigation_id_at(fixture->ir, fixture->cursor);
    if (!operand)
        return;
    Mentions found =
        navigation_mentions(&fixture->arena, fixture->ir, operand->value, MENTIONS_ALL);
    ARRAY_EACH (mention, found)
        builder_format(out, "%u:%.*s%s ", line_of(fixture, mention->span.start),
                       STR_ARG(text_view(fixture->ir->text, mention->span)),
                       mention->writes ? "=" : "");
}

START_TEST(mentions_are_whole_and_in_order) {
    answer_check(mentions,
                 "OpName %p \"%p\" ; %p\n%p = OpVariable %t Function\nOpStore %p$0 %p\n"
                 "%z = OpPhi %t %p %a %pp %b\n",
                 "1:%p 2:%p= 3:%p= 3:%p 4:%p");
    answer_check(mentions, "%x = OpUndef %t\n%x=OpUndef %t\nOpNovel $0%x\nOpReturn %x\n",
                 "1:%x= 2:%x= 3:%x 4:%x");
    answer_check(mentions, "OpBranch %no$0where\n", "1:%nowhere");
    answer_check(mentions, "%x = OpUn$0def %t\n", "");
    answer_check(mentions, "%x = OpUndef %t ; %$0x\n", "");
    answer_check(mentions, "$0", "");
}
END_TEST

static void types(Fixture *fixture, Builder *out) {
    IdRef found[2];
    IdRef id = navigation_id_at(fixture->ir, fixture->cursor)->value;
    for (uint32_t i = 0, count = navigation_types(fixture->ir, id, found); i < count; i++)
        builder_format(out, "%.*s ", STR_ARG(ir_id_name(fixture->ir, found[i])));
}

START_TEST(type_definition_goes_through_pointers) {
    answer_check(types, IN_MAIN("%x = OpIAdd %int %int_$01 %int_2\n"), "%int");
    answer_check(types, IN_MAIN("%$0p = OpVariable %ptr_int Function\n"), "%ptr_int %int");
    answer_check(types, IN_MAIN("%x = OpFunctionCall %void %ma$0in\n"), "%fn");
    answer_check(types, IN_MAIN("%$0x = OpUndef %gone\n"), "");
    answer_check(types, IN_MAIN("OpBranch %en$0try\n"), "");
}
END_TEST

static void write_calls(Fixture *fixture, Builder *out, CallList list) {
    ARRAY_EACH (calls, list) {
        builder_format(out, "%.*s:", STR_ARG(id_of(fixture, calls->function)));
        ARRAY_EACH (site, calls->sites)
            builder_format(out, "%.*s", STR_ARG(id_of(fixture, *site)));
        builder_char(out, ' ');
    }
}

static void callers(Fixture *fixture, Builder *out) {
    InstRef function = navigation_function_at(fixture->ir, fixture->cursor);
    write_calls(fixture, out, calls_incoming(&fixture->arena, fixture->ir, function));
}

static void callees(Fixture *fixture, Builder *out) {
    InstRef function = fixture_inst(fixture, "%a");
    write_calls(fixture, out, calls_outgoing(&fixture->arena, fixture->ir, function));
}

START_TEST(calls_are_grouped_by_function) {
    answer_check(callers, CALLS, "%a:%1%3 %b:%5 %c:%6");
    answer_check(callees, CALLS, "%b:%2 %c:%1%3");
}
END_TEST

static void outline(Fixture *fixture, Builder *out) {
    Symbols symbols = outline_symbols(&fixture->arena, fixture->ir);
    ARRAY_EACH (symbol, symbols) {
        builder_format(out, "%s%u-%u ", symbol->depth ? "  " : "",
                       line_of(fixture, symbol->span.start), line_of(fixture, symbol->span.end));
        if (symbol->section)
            builder_format(out, "%s\n", symbol->section);
        else
            builder_format(out, "%.*s %s\n", STR_ARG(id_of(fixture, symbol->inst)),
                           outline_detail(&fixture->arena, fixture->module, symbol->inst).data);
    }
}

START_TEST(outline_has_sections_functions_and_blocks) {
    answer_check(outline,
                 "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpName %7 \"seven\"\n"
                 "OpDecorate %7 SpecId 0\n%i = OpTypeInt 32 1\nOpTypo\n%7 = OpConstant %i 7\n"
                 "%t = OpTypeFunction %i %i\n%f = OpFunction %i None %t\n"
                 "%n = OpFunctionParameter %i\n%a = OpLabel\nOpBranch %b\n%b = OpLabel\n"
                 "%g = OpFunction %i None %t\nOpLabel\nOpFunctionEnd\n",
                 "1-2 Preamble\n3-3 Debug information\n4-4 Annotations\n"
                 "5-8 Types, constants and variables\n  5-5 %i int\n  7-7 %7 seven: int = 7\n"
                 "  8-8 %t int(int)\n9-13 %f int(int)\n  10-10 %n int\n  11-12 %a label\n"
                 "  13-13 %b label\n14-16 %g int(int)");
}
END_TEST

static void write_regions(Fixture *fixture, Builder *out, Regions regions) {
    ARRAY_EACH (region, regions)
        builder_format(out, "%u-%u%s ", line_of(fixture, region->span.start),
                       line_of(fixture, region->span.end),
                       region->kind == REGION_COMMENT ? ";" : "");
}

static void write_folds(Fixture *fixture, Builder *out, uint32_t most) {
    Regions all =
        regions_find(&fixture->arena, fixture->ir, (Span){0, text_length(fixture->ir->text)});
    write_regions(fixture, out, regions_foldable(&fixture->arena, fixture->ir->text, all, most));
}

static void folds(Fixture *fixture, Builder *out) {
    write_folds(fixture, out, UINT32_MAX);
}

static void three_folds(Fixture *fixture, Builder *out) {
    write_folds(fixture, out, 3);
}

START_TEST(folds_nest) {
    answer_check(folds, LOOP, "1-17 2-3 4-14 7-8 9-12 11-12 13-14 15-16");
    answer_check(three_folds, LOOP, "1-17 2-3 4-14");
    answer_check(folds,
                 "; a\n; b\n\n; c\n%s = OpString \"\" ; d\n; e\nOpSource GLSL 1 %s \"x\n; y\nz\"\n"
                 "%f = OpFunction %v None %t\n%e = OpLabel\nOpLine %s 1 1\nOpNoLine\nOpReturn\n",
                 "1-2; 5-9 7-9 10-14 11-14 12-13");
    /* Constructs that cross, and merge blocks that are missing or above. */
    answer_check(folds,
                 "%f = OpFunction %v None %t\n%a = OpLabel\nOpSelectionMerge %c None\n"
                 "%b = OpLabel\nOpSelectionMerge %d None\nOpNop\n%c = OpLabel\n"
                 "OpLoopMerge %a %a None\n%d = OpLabel\nOpSelectionMerge %gone None\n",
                 "1-10 3-6 5-6 7-8 9-10");
}
END_TEST

static void selections(Fixture *fixture, Builder *out) {
    Regions all =
        regions_find(&fixture->arena, fixture->ir, (Span){fixture->cursor, fixture->cursor});
    Regions around = regions_around(&fixture->arena, fixture->ir, all, fixture->cursor);
    write_regions(fixture, out, around);
    text_append(fixture->ir->text, around.items[around.count - 1].span, out);
}

START_TEST(selections_grow_from_the_word) {
    answer_check(selections, LOOP, "1-18 1-17 4-14 9-12 11-12 12-12 12-12 %next");
    answer_check(selections, "%x = OpTy$0po 1\n", "1-2 1-1 1-1 OpTypo");
    answer_check(selections, "$0", "1-1");
}
END_TEST

typedef struct Listing {
    const Text *text;
    Builder *out;
} Listing;

static void list_token(void *data, Token token) {
    static const char letters[TOKEN_CLASS_COUNT + 1] = "?TCVPvFLIS*oienq;";
    Listing *listing = data;
    builder_format(listing->out, "%c%s(", letters[token.kind], token.defines ? "=" : "");
    text_append(listing->text, token.span, listing->out);
    builder_text(listing->out, ") ");
}

static void tokens_from_cursor(Fixture *fixture, Builder *out) {
    const Text *text = fixture->ir->text;
    tokens_visit(fixture->ir, (Span){fixture->cursor, text_length(text)}, list_token,
                 &(Listing){text, out});
}

START_TEST(tokens_tell_ids_apart) {
    answer_check(tokens_from_cursor,
                 IN_MAIN("$0%p = OpVariable %ptr_int Function ; a\n"
                         "%x = OpExtInst %int ; b\n%glsl SAbs %int_1\n"
                         "OpTypo %main %gone %entry \"s;\" 1\n"),
                 "V=(%p) o(OpVariable) T(%ptr_int) e(Function) ;(; a) v=(%x) o(OpExtInst) T(%int) "
                 ";(; b) I(%glsl) i(SAbs) C(%int_1) F(%main) L(%entry) q(\"s;\") n(1) o(OpReturn) "
                 "o(OpFunctionEnd)");
    answer_check(tokens_from_cursor, "; a\r\n%x ; b\n=OpLabel\n; c",
                 ";(; a) L=(%x) ;(; b) o(OpLabel) ;(; c)");
    answer_check(tokens_from_cursor, "; a\n$0; b\n", ";(; b)");
}
END_TEST

static void write_diagram(Fixture *fixture, Builder *out, DiagramKind kind, InstRef function) {
    Diagram diagram = diagram_build(&fixture->arena, fixture->module, kind, function);
    ARRAY_EACH (edge, diagram.edges)
        builder_format(out, "%.*s>%.*s:%s ", STR_ARG(id_of(fixture, edge->from)),
                       STR_ARG(id_of(fixture, edge->to)), diagram_edge_name(edge->kind));
}

static void cfg(Fixture *fixture, Builder *out) {
    write_diagram(fixture, out, DIAGRAM_CFG, fixture_inst(fixture, "%f"));
}

static void post_dominators(Fixture *fixture, Builder *out) {
    write_diagram(fixture, out, DIAGRAM_POSTDOM, fixture_inst(fixture, "%f"));
}

static void calls_from_b(Fixture *fixture, Builder *out) {
    write_diagram(fixture, out, DIAGRAM_CALLS, fixture_inst(fixture, "%b"));
}

START_TEST(diagrams_have_typed_edges) {
    answer_check(cfg, LOOP,
                 "%entry>%head:branch %head>%body:true %head>%done:false %head>%done:merge "
                 "%head>%next:continue %body>%then:true %body>%next:false %body>%next:merge "
                 "%then>%next:branch %next>%head:branch");
    answer_check(post_dominators, LOOP,
                 "%head>%entry:postdominates %done>%head:postdominates %next>%body:postdominates "
                 "%next>%then:postdominates %head>%next:postdominates");
    answer_check(cfg,
                 "%f = OpFunction %v None %t\n%a = OpLabel\nOpSelectionMerge %gone None\n"
                 "OpBranchConditional %c %gone %b\n%b = OpLabel\n",
                 "%a>%b:false");
    answer_check(calls_from_b, CALLS, "%b>%c:call %c>%c:call");
}
END_TEST

SUITE("navigation", mentions_are_whole_and_in_order, type_definition_goes_through_pointers,
      calls_are_grouped_by_function, outline_has_sections_functions_and_blocks, folds_nest,
      selections_grow_from_the_word, tokens_tell_ids_apart, diagrams_have_typed_edges)
