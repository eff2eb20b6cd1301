#include "analysis/ir/annotation.h"
#include "analysis/ir/type.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

/* Each opcode, with "!" for an error of its own and "!N" for one in operand N. */
static void check_parse(const char *source, const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture f = fixture_new(source, way);
        Builder out = {0};
        for (InstRef ref = ir_at_index(f.ir, 0); ref; ref = ir_next(f.ir, ref)) {
            const Inst *inst = ir_inst(f.ir, ref);
            const GrammarEntry *entry = grammar_opcode(inst->opcode);
            builder_format(&out, "%s%s", out.length ? " " : "", entry ? entry->name : "?");
            if (inst->error)
                builder_char(&out, '!');
            for (uint32_t i = 0; i < inst->operand_count; i++)
                if (ir_operands(f.ir, ref)[i].error)
                    builder_format(&out, "!%u", i);
        }
        ck_assert_str_eq(builder_view(&out).data, expected);
        builder_free(&out);
        fixture_free(&f);
    }
}

START_TEST(lines_are_not_instructions) {
    check_parse("%a\n= ; why\nOpTypeInt 32\n0 OpNop OpNop", "OpTypeInt OpNop OpNop");
    check_parse("OpName %a \"x\n; OpNop \\\" %b\" OpNop", "OpName OpNop");
    check_parse("OpNop ; a lone CR\rOpNop\r\nOpReturn", "OpNop OpReturn");
    check_parse("\xEF\xBB\xBF; first\nOpNop", "OpNop");
}
END_TEST

START_TEST(one_mistake_stays_in_its_instruction) {
    check_parse("%a = OpTypeInt 32\n%b = OpTypeBool", "OpTypeInt! OpTypeBool");
    check_parse("%a = OpTypeBool 1 2\nOpNop", "OpTypeBool!1 OpNop");
    check_parse("%a = OpLoad %t %p\n%c\nOpNop", "OpLoad ?! OpNop");
    check_parse("%a =\n%b = OpTypeBool", "?! OpTypeBool");
    check_parse("%a=OpTypeBool\n%b =OpTypeVoid", "OpTypeBool! OpTypeVoid!");
    check_parse("OpDecorate %a Bindng 3 4\nOpNop", "OpDecorate!1 OpNop");
    check_parse("OpName %a \"a\nOpName %b \"b\"\nOpNop", "OpName!1 OpName OpNop");
    check_parse("%r = OpStore %p %v\nOpLabel", "OpStore! OpLabel!");
}
END_TEST

START_TEST(raw_words_are_no_error) {
    check_parse("OpNop !0x00020013 %void OpNop", "OpNop ? OpNop");
    check_parse("OpUnknown(19, 2) %void\nOpDecorate %a !30 1", "? OpDecorate");
}
END_TEST

START_TEST(an_unknown_instruction_defines_and_uses_ids) {
    Fixture f = fixture_new("%t = OpTypeBool\n%x = OpFromTheFuture %t Foo %t\n", FIXTURE_TYPED);
    ck_assert_uint_eq(ir_inst(f.ir, fixture_inst(&f, "%x"))->error, SYNTAX_UNKNOWN_OPCODE);
    ck_assert_uint_eq(ir_id(f.ir, ir_find_id(f.ir, STR("%t")))->use_count, 2);
    fixture_free(&f);
}
END_TEST

START_TEST(literals_are_read_again_when_their_type_changes) {
    Fixture f =
        fixture_new("%t = OpTypeInt 32 0\nOpNop\nOpNop\n%c = OpConstant %t 1\nOpNop\nOpNop\n"
                    "OpSwitch %c %d 4294967296 %e\n",
                    FIXTURE_OPENED);
    ck_assert(ir_inst(f.ir, ir_at_index(f.ir, 6))->flags & INST_HAS_ERROR);
    fixture_replace(&f, "32", "64");
    ck_assert_uint_eq(ir_arg_literal(f.ir, ir_at_index(f.ir, 6), 2), UINT64_C(1) << 32);
    fixture_replace(&f, "Int 64 0", "Float 32");
    ck_assert_uint_eq(ir_arg_literal(f.ir, fixture_inst(&f, "%c"), 0), 0x3f800000);
    fixture_free(&f);
}
END_TEST

START_TEST(a_distant_quote_closes_a_string) {
    Fixture f = fixture_new("%s = OpString \"a\nOpNop\nOpNop\nOpNop\nOpNop z\n", FIXTURE_OPENED);
    ck_assert_uint_eq(ir_count(f.ir), 5);
    fixture_replace(&f, "z", "\"");
    ck_assert_uint_eq(ir_count(f.ir), 1);
    fixture_free(&f);
}
END_TEST

START_TEST(an_edit_replaces_only_what_it_changes) {
    Ir *ir = ir_open(text_copy(STR("")), NULL);
    ir_edit(ir, (Span){0}, STR("%a = OpLabel\n%b = OpIAdd %t %x %y\n%c = OpNot %t %b\n"));
    ck_assert_uint_eq(ir_edit(ir, (Span){13, 13}, STR("  ; note\n"))->added.count, 0);
    const IrChanges *changes = ir_edit(ir, (Span){41, 42}, STR("z"));
    ck_assert_uint_eq(changes->added.count, 1);
    ck_assert_uint_eq(changes->removed.count, 1);
    ck_assert_uint_eq(ir_find_id(ir, STR("%y")), 0);
    ir_free(ir);
}
END_TEST

START_TEST(debug_instructions_are_counted_through_edits) {
    Fixture f = fixture_new("%set = OpExtInstImport \"GLSL.std.450\"\nOpNoLine\n"
                            "%none = OpExtInst %void %set 1\n",
                            FIXTURE_OPENED);
    ck_assert_uint_eq(f.ir->debug_count, 1);
    fixture_replace(&f, "GLSL.std.450", "NonSemantic.Shader.DebugInfo.100");
    ck_assert_uint_eq(f.ir->debug_count, 2);
    fixture_replace(&f, "OpNoLine", "OpNop");
    ck_assert_uint_eq(f.ir->debug_count, 1);
    fixture_free(&f);
}
END_TEST

START_TEST(typing_leaves_no_dead_names_behind) {
    Ir *ir = ir_open(text_copy(STR("")), NULL);
    ir_edit(ir, (Span){0}, STR("%00000 = OpLabel\n"));
    for (int i = 0; i < 5000; i++) {
        Builder name = {0};
        builder_format(&name, "%05d", i);
        ir_edit(ir, (Span){1, 6}, builder_view(&name));
        builder_free(&name);
    }
    ck_assert_uint_lt(ir->ids.count + ir->insts.count + ir->operands.count, 20);
    ir_free(ir);
}
END_TEST

START_TEST(types_have_readable_names) {
    static const char *const names[][2] = {{"%h2", "f16vec2"},
                                           {"%m", "mat2x3"},
                                           {"%grid", "int[4][3]"},
                                           {"%p", "Private Lamp*"},
                                           {"%fn", "void()"},
                                           {"%shadow", "sampler2DArrayShadow"},
                                           {"%list", "PhysicalStorageBuffer %node*"}};
    Fixture f =
        fixture_new(IN_MODULE("OpName %s \"Lamp\"\nOpName %node \"`x`\"\n",
                              "%h = OpTypeFloat 16\n%h2 = OpTypeVector %h 2\n"
                              "%m = OpTypeMatrix %vec3 2\n%row = OpTypeArray %int %int_3\n"
                              "%grid = OpTypeArray %row %int_4\n%s = OpTypeStruct %m\n"
                              "%p = OpTypePointer Private %s\n"
                              "%i = OpTypeImage %float 2D 1 1 0 1 Unknown\n"
                              "%shadow = OpTypeSampledImage %i\n%node = OpTypeStruct %list\n"
                              "%list = OpTypePointer PhysicalStorageBuffer %node\n",
                              ""),
                    FIXTURE_TYPED);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Builder out = {0};
        type_write(&out, f.ir, ir_find_id(f.ir, str_of(names[i][0])));
        ck_assert_str_eq(builder_finish(&out, &f.arena).data, names[i][1]);
    }
    ck_assert_uint_eq(type_declared(f.ir, ir_find_id(f.ir, STR("%grid")))->scalars, 12);
    ck_assert(type_is(type_declared(f.ir, ir_find_id(f.ir, STR("%node"))), TYPE_STRUCT));
    fixture_free(&f);
}
END_TEST

START_TEST(decorations_come_through_groups) {
    Fixture f =
        fixture_new("OpDecorate %g Binding 7\n%g = OpDecorationGroup\nOpGroupDecorate %g %a\n"
                    "OpGroupMemberDecorate %g %b 2\nOpMemberName %b 2 \"a\\\"b\"\n",
                    FIXTURE_TYPED);
    IdRef a = ir_find_id(f.ir, STR("%a")), b = ir_find_id(f.ir, STR("%b"));
    ck_assert(annotation_has(f.ir, a, SpvDecorationBinding));
    ck_assert(!annotation_has(f.ir, b, SpvDecorationBinding));
    Decoration found = annotation_find(f.ir, b, 2, SpvDecorationBinding);
    ck_assert_uint_eq(ir_arg_literal(f.ir, found.inst, found.first_parameter), 7);
    ck_assert_str_eq(annotation_name(&f.arena, f.ir, b, 2).data, "a\"b");
    fixture_free(&f);
}
END_TEST

SUITE("ir", lines_are_not_instructions, one_mistake_stays_in_its_instruction,
      raw_words_are_no_error, an_unknown_instruction_defines_and_uses_ids,
      literals_are_read_again_when_their_type_changes, a_distant_quote_closes_a_string,
      an_edit_replaces_only_what_it_changes, debug_instructions_are_counted_through_edits,
      typing_leaves_no_dead_names_behind, types_have_readable_names,
      decorations_come_through_groups)
