#include "analysis/ide/hover/hover.h"
#include "tests/support/reading.h"
#include "tests/support/suite.h"

/* Hovers on the first occurrence of `word`. Each line of `expected` must be in the plain text, or
 * must not be if it starts with '!'. A null `expected` stands for no hover. */
static void check(const char *source, const char *word, const char *expected) {
    ck_assert_ptr_nonnull(strstr(source, word));
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        Reader reader = reader_open(fixture.module);
        Str text = hover_at(&reader, (uint32_t)(strstr(source, word) - source) + 1, false).text;
        ck_assert_msg(!text.length == !expected, "on %s: %.*s", word, STR_ARG(text));
        for (const char *line = expected; line && *line;) {
            bool is_absent = *line == '!';
            Str wanted = {line + is_absent, strcspn(line, "\n") - is_absent};
            ck_assert_msg(!strstr(text.data, str_copy(&fixture.arena, wanted).data) == is_absent,
                          "%s \"%.*s\" in:\n%s", is_absent ? "found" : "no", STR_ARG(wanted),
                          text.data);
            line = wanted.data + wanted.length + (wanted.data[wanted.length] != 0);
        }
        reader_close(&reader);
        fixture_free(&fixture);
    }
}

START_TEST(an_id_shows_its_definition_value_and_uses) {
    check(WITH_INPUTS(
              "OpName %sum \"total\"\nOpDecorate %sum NoSignedWrap\n", "",
              "OpStore %slot %int_3\n%held = OpLoad %int %slot\n"
              "%sum = OpIAdd %int ; of two\n  %held %int_4\n%twice = OpIAdd %int %sum %sum\n"),
          "%sum %sum",
          "%sum: int = 7\n%sum = OpIAdd %int %held %int_4\nName: total\nDecorations: "
          "NoSignedWrap\n2 uses");
}
END_TEST

START_TEST(an_id_shows_what_it_is_equal_to) {
    const char *source = UNKNOWNS("%a = OpIMul %int %x %int_2\n%b = OpIMul %int %int_2 %x\n"
                                  "%six = OpIMul %int %a %int_3\n%bad = OpSDiv %int %x %int_0\n"
                                  "%unset = OpLoad %int %slot\n");
    check(source, "%a =", "!Same as");
    check(source, "%b =", "Same as %a");
    check(source, "%six =", "Simplifies to %x * 6");
    check(source, "%bad =", "Undefined: ");
    check(source, "%unset =", "nothing has stored");
}
END_TEST

START_TEST(a_constant_shows_its_bits) {
    const char *source =
        IN_MODULE("", "%m = OpConstant %int -2\n%half = OpConstant %float -0.75\n", "");
    check(source, "-2",
          "%m: int = -2\n0xfffffffe, 1111 1111 1111 1111 1111 1111 1111 1110\n4294967294 as "
          "unsigned");
    check(source, "%half", "%half: float = -0.75\n0xbf400000, 1 01111110 10000000000000000000000");
}
END_TEST

START_TEST(a_label_shows_its_edges_and_dominators) {
    const char *source = UNKNOWNS(DIAMOND("%c"));
    check(source, "%join =",
          "Predecessors: %then, %else\nImmediate dominator: %entry\n!Successors\n!post-");
    check(source,
          "%entry =", "Successors: %then, %else\nImmediate post-dominator: %join\n!Predecessors");
    check(source, "%else =", "!Never runs");
    check(IN_MAIN(DIAMOND("%true")), "%else =", "Never runs");
    check(IN_MAIN("OpReturn\n%lost = OpLabel\n"), "%lost", "Unreachable");
    check(IN_MAIN("OpBranch %los\n%lost = OpLabel\n"), "%lost",
          "!Unreachable\nedges may be missing");
}
END_TEST

START_TEST(a_loop_shows_its_count_and_its_induction_values) {
    const char *source =
        UNKNOWNS(COUNTING("%int_4", "%r = OpIMul %int %i %int_4\n%k = OpIMul %int %x %x\n"));
    check(source, "%header =", "Loop of 2 blocks, at depth 1: runs 4 times\nMerges at %merge");
    check(source, "%body =", "In the loop at %header");
    check(source, "%r =", "0, 4, 8, 12\n{0,+,4}<%header>");
    check(source, "%k =", "Does not change in the loop at %header");
}
END_TEST

START_TEST(a_path_shows_its_place) {
    const char *source =
        BUFFERS("%p = OpAccessChain %ptr_float %buffers %int_1 %int_2 %x %int_1\n"
                "%q = OpAccessChain %ptr_float %buffers %x %int_1 %int_2 %int_1\n");
    check(source,
          "%p =", "Path: meshes[1].points[%input].y\nset 2, binding 7, byte 68 + 16 * %input");
    check(source, "%q =", "Path: meshes[%input].turn[2].y\nset 2, binding 7, byte 40\n!byte 40 +");
}
END_TEST

START_TEST(a_type_shows_its_declaration) {
    const char *declaration = "float scale;\n0: offset 0\nmat3 turn;\n1: offset 16, row stride 16\n"
                              "vec3[] points;\n2: offset 64, stride 16\n64 bytes before the array";
    check(BUFFERS(""), "%Mesh =", declaration);
    check(BUFFERS(""), "%buffers =", declaration);
    check(IN_MAIN(""), "%vec3 =", "Size: 12 bytes");
    check(IN_MODULE("", "%S = OpTypeStruct %int %nothing\n", ""), "%S", "!bytes");
    check(IN_MODULE("", "%S = OpTypeStruct\n", ""), "%S", "struct\n!bytes");
}
END_TEST

START_TEST(an_entry_point_shows_the_resources_that_it_reaches) {
    const char *source = BUFFERS(
        "%r = OpFunctionCall %void %helper\n") "%helper = OpFunction %void None %fn\n"
                                               "%start = OpLabel\n%p = OpAccessChain %ptr_mesh "
                                               "%buffers %int_0\nOpReturn\nOpFunctionEnd\n"
                                               "%unused = OpFunction %void None %fn\n"
                                               "%begin = OpLabel\n%q = OpAccessChain %ptr_float "
                                               "%lone %int_0\nOpReturn\nOpFunctionEnd\n";
    const char *expected = "Entry point main, stage GLCompute\nWorkgroup size: 1x1x1\nmeshes: set "
                           "2, binding 7\n!%lone";
    check(source, "%main =", expected);
    check(source, "OpEntryPoint", expected);
    check(source, "\"main\"", expected);
    check(source, "%helper =", "%helper: void()\n1 block, 5 instructions\n!Entry point");
}
END_TEST

START_TEST(an_opcode_shows_what_the_specification_says) {
    check(IN_MAIN(""), "OpCapability", "Instruction index 0");
    check(IN_MAIN("%r = OpDPdxFine %float %float_1\n"), "OpDPdxFine",
          "%result = OpDPdxFine <Result Type> <P>\nGives the change in x\nOpcode 210, since SPIR-V "
          "1.0\n"
          "Needs the capability DerivativeControl\nSPIRV.html#OpDPdxFine");
    check(IN_MAIN("%r = OpExtInst %float %glsl Fract %float_1\n"), "Fract",
          "Fract <x>\nGives x - floor(x).\nGLSL.std.450.html");
    check(IN_MODULE("", "%r = OpSpecConstantOp %int IMul %int_1 %int_2\n", ""), "IMul", "#OpIMul");
    check(IN_MAIN("OpTerminateRayKHR\n"), "OpTerminateRayKHR",
          "extensions/KHR/SPV_KHR_ray_tracing.html\n!SPIRV.html");
    check(IN_MAIN("OpRestoreMemoryINTEL %slot\n"), "OpRestoreMemoryINTEL", "Opcode 5820\n!.html");
}
END_TEST

START_TEST(an_enumerant_links_to_its_table) {
    check(IN_MAIN(""), "LocalSize", "ExecutionMode LocalSize <x size>\nSPIRV.html#Execution_Mode");
    check(IN_MAIN(""), "Shader", "Also declares Matrix\n#Capability");
    check(IN_MODULE("OpDecorate %int BufferBlock\n", "", ""), "BufferBlock", "until SPIR-V 1.3");
    check(IN_MODULE("OpDecorate %int BuiltIn Position\n", "", ""), "Position", "#BuiltIn");
    check(IN_MODULE("OpDecorate %int FPRoundingMode RTZ\n", "", ""), "RTZ", "#FP_Rounding_Mode");
    check(UNKNOWNS("OpStore %slot %x Volatile|Aligned 4\n"), "Aligned",
          "Value 0x2\n#Memory_Operands");
}
END_TEST

START_TEST(operands_are_named) {
    check(IN_MAIN(""), "32 1", "Operand Width of OpTypeInt");
    check(IN_MAIN("OpMemoryBarrier %int_3 %int_4\n"), "%int_3 %int_4", "Scope: Subgroup");
    check(IN_MAIN("OpMemoryBarrier %int_3 %int_4 ;\n"), "%int_4 ;", "Memory semantics: Release");
}
END_TEST

#define WITH_SOURCE(source, line)                                                                  \
    IN_MODULE("%file = OpString \"a.comp\"\nOpSource GLSL 450 %file " source "\n", "",             \
              "OpLine %file " line " 0\n%r = OpIAdd %int %int_1 %int_1\n")

START_TEST(source_lines_come_from_the_embedded_text) {
    check(WITH_SOURCE("\"one\r\n  \\\"two\\\"\r\nthree\"", "2"),
          "%r =", "From a.comp:2: \"two\"\n!three");
    check(WITH_SOURCE("\"one\ntw\"\nOpSourceContinued \"o\nthree\"", "2"), "%r =", "a.comp:2: two");
    check(WITH_SOURCE("\"one\ntw\"\nOpSourceContinued \"o\nthree\"", "3"),
          "%r =", "a.comp:3: three");
    check(WITH_SOURCE("\"one\"", "2"), "%r =", "a.comp:2\n!a.comp:2:");
    check(WITH_SOURCE("", "2"), "%r =", "a.comp:2\n!a.comp:2:");
}
END_TEST

START_TEST(source_lines_follow_line_directives) {
    check(WITH_SOURCE("\"// OpModuleProcessed x\n#line 1\none\ntwo\"", "1"),
          "%r =", "a.comp:1: one");
    check(WITH_SOURCE("\"one\n # line 50\nfifty\"", "50"), "%r =", "a.comp:50: fifty");
    check(WITH_SOURCE("\"#version 140\n#line 49\nfifty\"", "50"), "%r =", "a.comp:50: fifty");
    check(WITH_SOURCE("\"#line 5 \\\"b.h\\\"\nother\n#line 5 \\\"a.comp\\\"\nfive\"", "5"),
          "%r =", "a.comp:5: five");
    check(WITH_SOURCE("\"one\n#line 1\nagain\"", "1"), "%r =", "a.comp:1\n!a.comp:1:");
}
END_TEST

#define WITH_DEBUG_INFO(revision, body)                                                            \
    IN_MODULE(                                                                                     \
        "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo." revision "\"\n"                 \
        "%name = OpString \"a.hlsl\"\n%text = OpString \"one\nt\"\n%more = OpString \"wo\"\n",     \
        "%source = OpExtInst %void %debug 35 %name %text\n"                                        \
        "%rest = OpExtInst %void %debug 102 %more\n",                                              \
        "%line = OpExtInst %void %debug 103 %source %int_2 %int_2 %int_0 %int_0\n" body            \
        "%r = OpIAdd %int %int_1 %int_1\n")

START_TEST(debug_info_of_any_revision_gives_source_lines) {
    check(WITH_DEBUG_INFO("100", ""), "%r =", "From a.hlsl:2: two");
    check(WITH_DEBUG_INFO("177", ""), "%r =", "From a.hlsl:2: two");
    check(WITH_DEBUG_INFO("100", "%none = OpExtInst %void %debug 104\n"), "%r =", "!From");
    check(WITH_DEBUG_INFO("100", "OpBranch %on\n%on = OpLabel\n"), "%r =", "!From");
}
END_TEST

START_TEST(broken_code_says_only_what_is_certain) {
    check(IN_MAIN("%r = OpIAdd %int %sevn %int_1\n"), "%sevn", "%sevn is not defined");
    check(IN_MAIN("%r = OpIAdd %int %int_1\n"), "%r =", "%r = OpIAdd %int %int_1\n!Bits");
    check(IN_MAIN("%int_1 = OpIAdd %int %int_2 %int_2\n"), "%int_1",
          "more than once\n!int = \n!Bits");
    check(IN_MAIN("%r = OpNonsense %int\n"), "OpNonsense", NULL);
    check(IN_MAIN("; about %int_1\n"), "about", NULL);
    check("%lone = OpLabel", "%lone", "%lone: label");
}
END_TEST

#define SCOPES                                                                                     \
    "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n%a = OpString \"inner\"\n"       \
    "%b = OpString \"middle\"\n%m = OpString \"main\"\n"
#define FUNCTION(id, name)                                                                         \
    id " = OpExtInst %void %set DebugFunction " name " %m %m %m %m %m %m %m %m\n"

START_TEST(a_value_shows_its_whole_expression_and_its_inlined_calls) {
    const char *source = WITH_INPUTS(
        SCOPES,
        FUNCTION("%inner", "%a") FUNCTION("%middle", "%b") FUNCTION(
            "%outer",
            "%m") "%block = OpExtInst %void %set DebugLexicalBlock %m %int_1 %int_1 %middle\n"
                  "%first = OpExtInst %void %set DebugInlinedAt %int_4 %outer\n"
                  "%second = OpExtInst %void %set DebugInlinedAt %int_2 %block %first\n",
        "%scope = OpExtInst %void %set DebugScope %inner %second\n%y = OpIMul %int %x %x\n"
        "%z = OpIAdd %int %y %int_1\nOpStore %slot %z\n");
    check(source, "%z =",
          "%input * %input + 1\nIn inner, inlined into middle at line 2, inlined into main at line "
          "4");
    check(source, "OpStore", "%slot = %input * %input + 1");
    check(source, "%f =", "float(%input)\n!inlined");
}
END_TEST

START_TEST(a_function_shows_what_it_does_and_a_parameter_what_it_is_passed) {
#define WITH_HELPER(body)                                                                          \
    WITH_INPUTS("",                                                                                \
                "%sig = OpTypeFunction %int %ptr_int %int\n"                                       \
                "%ptr_own = OpTypePointer Private %int\n%own = OpVariable %ptr_own Private\n",     \
                "OpStore %slot %int_4\n%one = OpFunctionCall %int %helper %slot %int_1\n"          \
                "%two = OpFunctionCall %int %helper %slot %x\n")                                   \
    "%helper = OpFunction %int None %sig\n%from = OpFunctionParameter %ptr_int\n"                  \
    "%amount = OpFunctionParameter %int\n%start = OpLabel\n%held = OpLoad %int %from\n"            \
    "%low = OpBitwiseAnd %int %amount %int_3\n" body "OpReturnValue %held\nOpFunctionEnd\n"
    check(WITH_HELPER(""),
          "%amount =", "%main, line 37, passes %int_1 = 1\nline 38, passes %x\n!%x =");
    check(WITH_HELPER(""), "%from =", "passes %slot = 4");
    check(WITH_HELPER(""), "%low =", "Range: 0 to 3");
    check(WITH_HELPER(""), "%helper =", "Reads %from\nPure\nReturns = 4\n!rite");
    check(WITH_HELPER("OpStore %own %low\nOpBranchConditional %true %kill %on\n%kill = OpLabel\n"
                      "OpKill\n%on = OpLabel\n"),
          "%helper =", "Always writes %own\nMay end the invocation\n!Pure");
    check(WITH_HELPER("%again = OpFunctionCall %int %helper %from %low\n"),
          "%helper =", "Leads to recursion, so a call may do anything");
}
END_TEST

SUITE("hover", a_function_shows_what_it_does_and_a_parameter_what_it_is_passed,
      a_value_shows_its_whole_expression_and_its_inlined_calls,
      an_id_shows_its_definition_value_and_uses, an_id_shows_what_it_is_equal_to,
      a_constant_shows_its_bits, a_label_shows_its_edges_and_dominators,
      a_loop_shows_its_count_and_its_induction_values, a_path_shows_its_place,
      a_type_shows_its_declaration, an_entry_point_shows_the_resources_that_it_reaches,
      an_opcode_shows_what_the_specification_says, an_enumerant_links_to_its_table,
      operands_are_named, source_lines_come_from_the_embedded_text,
      source_lines_follow_line_directives, debug_info_of_any_revision_gives_source_lines,
      broken_code_says_only_what_is_certain)
