#include "analysis/ide/completion/completion.h"
#include "analysis/ide/completion/signature.h"
#include "tests/support/answer.h"
#include "tests/support/suite.h"

#define DIAMOND(left, join)                                                                        \
    IN_MAIN("%top = OpUndef %uint\nOpSelectionMerge %join None\n"                                  \
            "OpBranchConditional %true %left %right\n"                                             \
            "%right = OpLabel\n%r = OpUndef %uint\nOpBranch %join\n"                               \
            "%left = OpLabel\n%l = OpUndef %uint\n" left "OpBranch %join\n"                        \
            "%join = OpLabel\n" join "%later = OpUndef %uint\n")

#define WITH_CALLEE(body)                                                                          \
    IN_MODULE("", "%sig = OpTypeFunction %int %float %bool\n", body)                               \
    "%callee = OpFunction %int None %sig\n%a = OpFunctionParameter %float\n"                       \
    "%b = OpFunctionParameter %bool\n%start = OpLabel\n"

static Completions complete(Fixture *fixture, bool snippets) {
    return completion_at(&fixture->arena, fixture->module, fixture->cursor, snippets);
}

static void labels(Fixture *fixture, Builder *out) {
    Completions list = complete(fixture, false);
    ARRAY_EACH (item, list)
        builder_format(out, "%.*s ", STR_ARG(item->label));
}

/* The line after the first item is accepted. */
static void accepted(Fixture *fixture, Builder *out) {
    Completions list = complete(fixture, true);
    ck_assert(list.count);
    module_edit(fixture->module, list.span, list.items[0].insert);
    const Text *text = fixture->ir->text;
    text_append(text, text_line_at(text, list.span.start), out);
}

static void first_two(Fixture *fixture, Builder *out) {
    Completions list = complete(fixture, false);
    ck_assert_uint_ge(list.count, 2);
    builder_format(out, "%.*s %.*s", STR_ARG(list.items[0].label), STR_ARG(list.items[1].label));
}

START_TEST(opcodes_in_use_come_first) {
    answer_check(first_two,
                 IN_MAIN("%a = OpIMul %int %int_2 %int_3\n%b = OpISub %int %a %a\n%c = OpI$0\n"),
                 "OpISub OpIMul");
    answer_check(first_two, "$0", "OpCapability OpSourceContinued");
}
END_TEST

START_TEST(a_number_is_no_abbreviation) {
    answer_check(labels, IN_MAIN("OpBranch %7$0\n%76 = OpLabel\n"), "");
    answer_check(labels, IN_MAIN("OpBranch %7$0\n%7 = OpLabel\nOpReturn\n%76 = OpLabel\n"), "");
    answer_check(labels, IN_MAIN("%76 = OpUndef %uint\n%x = OpNot %uint %7$0\n"), "%76");
    answer_check(labels, IN_MAIN("OpBranch %ex$0\n%exit = OpLabel\n"), "%exit");
}
END_TEST

START_TEST(ids_fit_by_kind_and_type) {
    answer_check(labels, IN_MAIN("%x = OpFAdd $0\n"), "%vec3 %float");
    answer_check(labels, IN_MAIN("%x = OpUDiv $0\n"), "%uint");
    answer_check(labels, IN_MAIN("%x = OpFAdd %float %float_1 $0\n"), "%float_2 %float_1 %float_0");
    answer_check(labels, IN_MAIN("%u = OpUndef %uint\n%x = OpIAdd %int %$0\n"),
                 "%u %int_4 %int_3 %int_2 %int_1 %int_0");
    answer_check(labels, IN_MAIN("%p = OpVariable %ptr_int Function\n%x = OpLoad %int $0\n"), "%p");
    answer_check(labels, IN_MAIN("%p = OpVariable %ptr_int Function\n%x = OpLoad %bool $0\n"), "");
    answer_check(labels, IN_MAIN("%p = OpVariable %ptr_int Function\nOpStore %p %3$0\n"), "%int_3");
    answer_check(labels, IN_MAIN("OpBranchConditional $0\n"), "%false %true");
    answer_check(labels, IN_MAIN("%x = OpExtInst %float $0\n"), "%glsl");
    answer_check(labels, IN_MAIN("%x = OpExtInst %float %glsl Sqrt $0\n"),
                 "%float_2 %float_1 %float_0");
    answer_check(labels, WITH_CALLEE("%x = OpFunctionCall %int $0\n"), "%callee");
    answer_check(labels, WITH_CALLEE("%x = OpFunctionCall %int %callee %float_0 $0\n"),
                 "%false %true");
    answer_check(labels, IN_MODULE("OpExecutionMode $0\n", "", ""), "%main");
    answer_check(labels,
                 IN_MODULE("", "%s = OpTypeStruct %int %int\n%ps = OpTypePointer Function %s\n",
                           "%p = OpVariable %ps Function\n%u = OpUndef %int\n"
                           "%x = OpAccessChain %ptr_int %p $0\n"),
                 "%int_1 %int_0");
}
END_TEST

START_TEST(ids_are_in_scope_and_nearest_first) {
    answer_check(labels, DIAMOND("%x = OpCopyObject %uint $0\n", ""), "%l %top");
    answer_check(labels, DIAMOND("", "%x = OpCopyObject %uint $0\n"), "%top");
    answer_check(labels, DIAMOND("", "%x = OpPhi %uint $0\n"), "%r %top %l");
    answer_check(labels, DIAMOND("", "%x = OpPhi %uint %$0 %left\n"), "%l %top");
    answer_check(labels, DIAMOND("", "%x = OpPhi %uint %l %left %r $0\n"), "%right");
    answer_check(labels,
                 "%set = OpExtInstImport \"NonSemantic.Notes\"\n%f = OpFunction %v None %t\n"
                 "%inside = OpLabel\nOpFunctionEnd\n%a = OpExtInst %v %set 1\n"
                 "%b = OpExtInst %v %set 2 $0",
                 "%a %f %set");
    answer_check(labels, DIAMOND("", "OpBranch $0\n"), "%join %left %right");
    answer_check(labels, WITH_CALLEE("%f = OpUndef %float\n") "%x = OpFNegate %float $0",
                 "%a %float_2 %float_1 %float_0");
}
END_TEST

START_TEST(ids_complete_in_broken_buffers) {
    answer_check(accepted, IN_MAIN("%x = OpIAdd %int %in$0t3 %gone\n"),
                 "%x = OpIAdd %int %int_4 %gone");
    answer_check(labels, IN_MAIN("%x = OpIAdd %gone %gone %t_4$0\n"), "%int_4");
    answer_check(labels, IN_MAIN("%x = OpNovel %tru$0\n"), "%true");
    answer_check(labels,
                 IN_MAIN("%u = OpUndef %uint\nOpKill\n%new = OpLabel\n%x = OpNot %uint %u$0\n"),
                 "%u");
    answer_check(labels, IN_MAIN("OpBranch %ahead\n%a$0\n"), "%ahead");
    answer_check(labels, "%s = OpTypeStruct %member\n%m$0\n", "%member");
    answer_check(labels, IN_MAIN("OpStore ; $0\n"), "");
    answer_check(labels, IN_MODULE("OpName %main \"a %$0\n", "", ""), "");
    answer_check(labels, IN_MAIN("%x = OpNot %int %int_1 $0\n"), "");
}
END_TEST

START_TEST(numbered_ids_are_found_by_name) {
    answer_check(
        accepted,
        IN_MODULE("OpName %17 \"color\"\n", "",
                  "%17 = OpUndef %vec3\n%18 = OpUndef %vec3\n%x = OpFNegate %vec3 %col$0\n"),
        "%x = OpFNegate %vec3 %17");
}
END_TEST

START_TEST(lists_stay_short_and_keep_the_exact_id) {
    Builder source = {0};
    builder_text(&source, "%t = OpTypeBool\n%c = OpConstantTrue %t\n");
    for (unsigned i = 0; i < 4 * COMPLETION_MAX_IDS; i++)
        builder_format(&source, "%%c%u = OpConstantTrue %%t\n", i);
    builder_text(&source, "%x = OpSpecConstantOp %t LogicalNot %c$0");
    Fixture fixture = fixture_new(source.data, FIXTURE_OPENED);
    Completions list = complete(&fixture, false);
    ck_assert_uint_eq(list.count, COMPLETION_MAX_IDS);
    ck_assert(str_equal(list.items[0].label, STR("%c")));
    ck_assert(str_equal(list.items[1].label, STR("%c199")));
    fixture_free(&fixture);
    builder_free(&source);
}
END_TEST

START_TEST(names_fit_the_operand) {
    answer_check(labels, IN_MAIN("OpSelectionMerge %m $0\n"), "None Flatten DontFlatten");
    answer_check(labels, IN_MAIN("OpSelectionMerge %m Flatten|$0\n"), "DontFlatten");
    answer_check(accepted, IN_MAIN("OpStore %p %v Volatile|Al$0x|Nontemporal\n"),
                 "OpStore %p %v Volatile|Aligned|Nontemporal");
    answer_check(labels, IN_MAIN("%p = OpVariable %ptr_int $0\n"), "Function");
    answer_check(labels, "OpExecutionMode %m LocalSizeHintI$0", "");
    answer_check(accepted, "OpExecutionModeId %m LocalSizeH$0",
                 "OpExecutionModeId %m LocalSizeHintId");
    answer_check(accepted, "OpDecorate %m BuiltIn FragC$0", "OpDecorate %m BuiltIn FragCoord");
    answer_check(labels, IN_MAIN("%x = OpExtInst %float %glsl Sqr$0\n"), "Sqrt InverseSqrt");
    answer_check(labels, "%x = OpSpecConstantOp %t IAd$0", "IAdd LogicalAnd BitwiseAnd");
    answer_check(accepted,
                 "%d = OpExtInstImport \"NonSemantic.DebugPrintf\"\n%x = OpExtInst %v %d Deb$0",
                 "%x = OpExtInst %v %d 1");
}
END_TEST

/* Where the documentation of the first item says that it comes from. */
static void origin(Fixture *fixture, Builder *out) {
    Completions list = complete(fixture, false);
    ck_assert(list.count);
    Markup markup = {0};
    spec_write(&markup, list.items[0].spec);
    const char *text = markup_finish(&markup, &fixture->arena).data;
    const char *value = strstr(text, "Value");
    builder_format(out, "%.*s: %.*s in %s", STR_ARG(list.items[0].insert),
                   (int)strcspn(value, ",\n"), value, strrchr(text, '/') + 1);
}

START_TEST(an_enumerant_is_credited_to_the_specification_of_its_kind) {
    answer_check(origin,
                 "%cl = OpExtInstImport \"OpenCL.std\"\n"
                 "%x = OpExtInst %v %cl vstore_half_r %a %b %c RTZ$0",
                 "RTZ: Value 1 in SPIRV.html#FP_Rounding_Mode");
    answer_check(origin,
                 "%d = OpExtInstImport \"OpenCL.DebugInfo.100\"\n"
                 "%x = OpExtInst %v %d DebugTypeBasic %a %b Floa$0",
                 "Float: Value 3 of opencl.debuginfo.100 in OpenCL.DebugInfo.100.html#");
}
END_TEST

static void known_opcodes(Fixture *fixture, Builder *out) {
    Completions list = complete(fixture, false);
    ARRAY_EACH (item, list) {
        Str word = str_format(&fixture->arena, " %.*s ", STR_ARG(item->label));
        if (strstr(" OpName OpTypeInt OpStore OpIAdd OpLabel OpBranch OpFunctionEnd OpReadPipe ",
                   word.data))
            builder_text(out, word.data + 1);
    }
}

START_TEST(opcodes_fit_the_place) {
    answer_check(known_opcodes, "$0", "OpName");
    answer_check(known_opcodes, "%x = $0", "OpTypeInt");
    answer_check(known_opcodes, IN_MAIN("Op$0\n"), "OpFunctionEnd OpStore OpBranch");
    answer_check(known_opcodes, IN_MAIN("%x = $0\n"), "OpIAdd OpLabel");
    answer_check(known_opcodes, IN_MAIN("%x = OpReadP$0\n"), "OpReadPipe");
    answer_check(known_opcodes, IN_MAIN("OpKill\n%x = Op$0\n"), "OpLabel");
    answer_check(known_opcodes, IN_MAIN("OpSelectionMerge %m None\n  $0\n"), "OpBranch");
    /* The line above could take more operands, or lacks some. */
    answer_check(known_opcodes, "%s = OpTypeStruct %a\nO$0", "OpName");
    answer_check(known_opcodes, "%s = OpTypeVector\nnam$0", "OpName");
}
END_TEST

START_TEST(opcodes_bring_snippets) {
    answer_check(accepted, IN_MAIN("%x = OpIAd$0\n"),
                 "%x = OpIAdd ${1:%type} ${2:%Operand1} ${3:%Operand2}");
    answer_check(accepted, IN_MAIN("load$0\n"), "%${1:result} = OpLoad ${2:%type} ${3:%Pointer}");
    answer_check(accepted, "OpNam$0", "OpName ${1:%Target} \"${2:Name}\"");
    answer_check(accepted, IN_MAIN("%x = OpISu$0 %int %a %b\n"), "%x = OpISub %int %a %b");
}
END_TEST

static void signature(Fixture *fixture, Builder *out) {
    Signature help = signature_at(&fixture->arena, fixture->ir, fixture->cursor);
    if (!help.label.length)
        return;
    uint32_t at = help.parameters.items[help.active].start;
    builder_format(out, "%.*s^%s", (int)at, help.label.data, help.label.data + at);
}

START_TEST(signatures_follow_the_operands) {
    answer_check(signature, "%x = OpIAdd %t $0", "OpIAdd <Result Type> ^<Operand 1> <Operand 2>");
    answer_check(signature, "OpStore %p %v $0", "OpStore <Pointer> <Object> [^<MemoryAccess>]");
    answer_check(signature, "OpStore %p %v Aligned $0",
                 "OpStore <Pointer> <Object> [<MemoryAccess>] ^<Literal>");
    answer_check(signature, "OpExecutionMode %$0m LocalSize",
                 "OpExecutionMode ^<Entry Point> <Mode> <x size> <y size> <z size>");
    answer_check(signature, "%x = OpPhi %t %a %b %c $0",
                 "OpPhi <Result Type> [<Variable> ^<Parent>]...");
    answer_check(signature, "%x = OpPhi %t %a %b %c %d $0",
                 "OpPhi <Result Type> [^<Variable> <Parent>]...");
    answer_check(signature, IN_MAIN("%x = OpExtInst %float %glsl Pow %a $0\n"),
                 "OpExtInst <Result Type> <Set> <Instruction> <x> ^<y>");
    answer_check(signature, WITH_CALLEE("%x = OpFunctionCall %int %callee %float_0 $0\n"),
                 "OpFunctionCall <Result Type> <Function> <%a: %float> ^<%b: %bool>");
    answer_check(signature, "OpName %x \"a $0b\"", "OpName <Target> ^<Name>");
    answer_check(signature, "OpIAdd %t Typo $0", "OpIAdd <Result Type> <Operand 1> ^<Operand 2>");
    answer_check(signature, "OpBranch %x $0", "");
    answer_check(signature, "OpBranch\n$0", "");
    answer_check(signature, "OpNovel $0", "");
}
END_TEST

SUITE("completion", opcodes_in_use_come_first, a_number_is_no_abbreviation,
      ids_fit_by_kind_and_type, ids_are_in_scope_and_nearest_first, ids_complete_in_broken_buffers,
      numbered_ids_are_found_by_name, lists_stay_short_and_keep_the_exact_id, names_fit_the_operand,
      an_enumerant_is_credited_to_the_specification_of_its_kind, opcodes_fit_the_place,
      opcodes_bring_snippets, signatures_follow_the_operands)
