#include "tests/support/hinting.h"

#define AS_GLOBAL(globals) IN_MODULE("", globals, "")

START_TEST(values_are_folded) {
    CHECK_END(IN_MAIN, "", "%r = OpIAdd %int %int_3 %int_4", "{= 7}");
    CHECK_END(IN_MAIN, "", "%r = OpSLessThan %bool %int_3 %int_4", "{= true}");
    CHECK_END(UNKNOWNS, "OpStore %slot %int_3\n", "%r = OpLoad %int %slot", "{= 3}");
    CHECK_END(UNKNOWNS, "%v = OpCompositeConstruct %vec3 %float_1 %f %float_0\n",
              "%r = OpFNegate %vec3 %v", "{≈ (-1.0, ?, -0.0)}");
    CHECK_END(UNKNOWNS, "", "%r = OpIAdd %int %x %int_4", "{%input + 4}");
}
END_TEST

START_TEST(constants_that_say_their_value_have_no_hint) {
    CHECK_END(AS_GLOBAL, "", "%k = OpConstant %float 0.5", "");
    CHECK_END(AS_GLOBAL, "", "%k = OpConstant %uint 0xff", "");
    CHECK_END(AS_GLOBAL, "", "%k = OpSpecConstant %int 8", "");
    CHECK_END(AS_GLOBAL, "", "%k = OpConstantNull %vec3", "");
    CHECK_END(AS_GLOBAL, "", "%k = OpConstant %int 010", "{= 8}");
    CHECK_END(AS_GLOBAL, "", "%k = OpConstant %float 0x1p+128", "{= inf}");
    CHECK_END(AS_GLOBAL, "", "%k = OpConstantComposite %vec3 %float_1 %float_2 %float_0",
              "{= (1.0, 2.0, 0.0)}");
}
END_TEST

START_TEST(labels_say_what_a_value_rests_on) {
    CHECK_END(IN_MAIN, "%m = OpSNegate %int %int_4\n", "%r = OpSRem %int %m %int_3", "{≈ -1}");
    CHECK_END(AS_GLOBAL, "%k = OpSpecConstant %int 8\n",
              "%r = OpSpecConstantOp %int IMul %k %int_3", "{= 24 (spec default)}");
    CHECK_END(UNKNOWNS, "%n = OpLoad %int %input ; @assume 64\n", "%r = OpIAdd %int %n %int_1",
              "{= 65 (pinned)}");
}
END_TEST

START_TEST(undefined_results_give_the_reason) {
    CHECK_END(UNKNOWNS, "%n = OpIMul %int %int_4 %int_4\n%w = OpIMul %int %n %int_3\n",
              "%r = OpShiftLeftLogical %int %x %w", "{undefined: shift by 48 in a 32-bit type}");
}
END_TEST

START_TEST(simplified_forms_are_expressions) {
    CHECK_END(UNKNOWNS, "%d = OpIMul %int %x %int_2\n", "%r = OpIMul %int %d %int_3", "{= %x * 6}");
    CHECK_END(UNKNOWNS, "", "%r = OpIAdd %int %x %int_0", "{= %x}");
    CHECK_END(UNKNOWNS, "OpStore %slot %x\n", "%r = OpLoad %int %slot", "{= %x}");
    CHECK_END(UNKNOWNS, "", "%r = OpLogicalNot %bool %c", "{= %x >= 3}");
    CHECK_END(UNKNOWNS, "", "%r = OpCopyObject %int %x", "");
}
END_TEST

START_TEST(an_operator_never_hides_the_signedness) {
    CHECK_END(UNKNOWNS, "%below = OpULessThan %bool %x %int_3\n", "%r = OpLogicalNot %bool %below",
              "{= uint(%x) >= 3u}");
}
END_TEST

START_TEST(induction_values_are_listed) {
    check(UNKNOWNS(COUNTING("%int_4", "$0%r = OpIMul %int %i %int_4\n")),
          "%r = OpIMul %int %i %int_4{0, 4, 8, 12}");
}
END_TEST

START_TEST(access_chains_are_paths) {
    CHECK_END(BUFFERS, "", "%p = OpAccessChain %ptr_float %buffers %int_1 %int_2 %x %int_1",
              "{meshes[1].points[%input].y}");
    CHECK_END(BUFFERS, "%m = OpAccessChain %ptr_mesh %buffers %int_0\n",
              "%p = OpAccessChain %ptr_vec3 %m %int_1 %int_2", "{meshes[0].turn[2]}");
    CHECK_END(BUFFERS, "", "%p = OpAccessChain %ptr_float %lone %int_0", "{scale}");
}
END_TEST

START_TEST(a_load_takes_its_variable_name_until_the_next_write) {
    CHECK_END(BUFFERS, "OpStore %slot %x\n%n = OpLoad %int %slot\n",
              "%p = OpAccessChain %ptr_vec3 %lone %int_2 %n", "{points[i]}");
    CHECK_END(BUFFERS, "OpStore %slot %x\n%n = OpLoad %int %slot\nOpStore %slot %int_0\n",
              "%p = OpAccessChain %ptr_vec3 %lone %int_2 %n", "{points[%n]}");
}
END_TEST

#define LOADED "%p = OpAccessChain %ptr_vec3 %lone %int_2 %int_4\n%v = OpLoad %vec3 %p\n"

START_TEST(extracts_and_shuffles_are_paths) {
    CHECK_END(BUFFERS, LOADED, "%r = OpCompositeExtract %float %v 2", "{points[4].z}");
    CHECK_END(BUFFERS, LOADED, "%r = OpVectorShuffle %vec3 %v %v 2 4 0", "{points[4].zyx}");
    CHECK_END(BUFFERS, LOADED "%w = OpFNegate %vec3 %v\n", "%r = OpVectorShuffle %vec3 %w %v 1 0 5",
              "{vec3((-points[4]).yx, points[4].z)}");
    CHECK_END(BUFFERS, LOADED, "%r = OpVectorExtractDynamic %float %v %x", "{points[4][%input]}");
}
END_TEST

START_TEST(paths_that_do_not_fit_their_type_are_left_out) {
    CHECK_END(BUFFERS, "", "%p = OpAccessChain %ptr_float %lone %int_3", "");
    CHECK_END(BUFFERS, "", "%p = OpAccessChain %ptr_float %lone %x", "");
    CHECK_END(BUFFERS, "", "%p = OpAccessChain %ptr_float %missing %int_0", "");
    CHECK_END(BUFFERS, "", "%p = OpAccessChain %ptr_float %p %int_0 %int_0", "");
    CHECK_END(BUFFERS, LOADED, "%r = OpVectorShuffle %vec3 %v %v 0 1 6",
              "{VectorShuffle(points[4], points[4], 0, 1, 6)}");
    CHECK_END(BUFFERS, LOADED, "%r = OpCompositeExtract %float %v",
              "{CompositeExtract(points[4])}");
}
END_TEST

START_TEST(bare_numbers_show_what_they_hide) {
    check(WITH_INPUTS("OpName %9 \"color\"\n",
                      "%17 = OpConstant %float 1\n%6 = OpTypeVector %float 2\n",
                      "%9 = OpFNegate %float %f\n$0%r = OpFMul %float %9 %17 %6\n"),
          "%r = OpFMul %float %9{color} %17{1.0} %6{vec2}");
    check(IN_MODULE("", "%acquire = OpConstant %int 264\n",
                    "$0OpControlBarrier %int_2 %int_1 %acquire\n"),
          "OpControlBarrier %int_2{Workgroup} %int_1{Device} "
          "%acquire{AcquireRelease|WorkgroupMemory}");
    check(IN_MODULE("OpMemberName %S 0 \"a\nb\"\n$0OpMemberDecorate %S 0 Offset 4\n",
                    "%S = OpTypeStruct %int\n", ""),
          "OpMemberDecorate %S 0{a b} Offset 4");
}
END_TEST

#define DEBUG_INFO(inst)                                                                           \
    "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n%1 = OpString \"a.frag\"\n"      \
    "%2 = OpTypeVoid\n%3 = OpTypeInt 32 0\n%4 = OpConstant %3 12\n" inst

START_TEST(hints_that_would_only_repeat_the_line_are_left_out) {
    CHECK_END(UNKNOWNS, "%v = OpUndef %vec3\n", "%r = OpCompositeExtract %float %v 0", "");
    CHECK_END(BUFFERS, "%m = OpCompositeConstruct %Mesh %f\nOpReturnValue %m\n",
              "%r = OpCompositeExtract %float %m 0", "{%m.scale}");
    check(DEBUG_INFO("$0%r = OpExtInst %2 %set DebugTypeBasic %1 %4 %4 %4\n"),
          "%r = OpExtInst %2 %set DebugTypeBasic %1{\"a.frag\"} %4 %4 %4");
    check_with((HintOptions){.constants = true, .operand_names = true},
               DEBUG_INFO("$0%r = OpExtInst %2 %set DebugTypeVector %t %4\n"),
               "%r = OpExtInst %2 {Set}%set DebugTypeVector {Base Type}%t {Component Count}%4{12}");
}
END_TEST

START_TEST(debug_ids_show_their_name) {
    check(DEBUG_INFO("%5 = OpExtInst %2 %set DebugTypeBasic %1 %4 %4 %4\n"
                     "%6 = OpExtInst %2 %set DebugSource %1\n"
                     "$0%r = OpExtInst %2 %set DebugTypeFunction %4 %5 %6\n"),
          "%r = OpExtInst %2 %set DebugTypeFunction %4 %5{\"a.frag\"} %6");
}
END_TEST

START_TEST(operands_are_named_on_request) {
    HintOptions options = {.operand_names = true};
    check_with(options, UNKNOWNS("$0OpStore %slot %x\n"), "OpStore {Pointer}%slot {Object}%x");
    check_with(options, UNKNOWNS("$0%r = OpExtInst %float %glsl Pow %f %float_2\n"),
               "%r = OpExtInst %float {Set}%glsl Pow {x}%f {y}%float_2");
    check_with(options, IN_MAIN("$0%r = OpIAdd %int %int_3 %int_4\n"),
               "%r = OpIAdd %int %int_3 %int_4");
}
END_TEST

START_TEST(broken_lines_leave_the_others_their_hints) {
    CHECK_END(IN_MAIN, "%a = OpIAdd %int\n%b = \n", "%r = OpIAdd %int %int_3 %int_4", "{= 7}");
    CHECK_END(IN_MAIN, "", "%r = OpIAdd %int %int_3", "");
    CHECK_END(IN_MAIN, "", "%r = OpIAdd %int %int_3 %12", "{3 + %12}");
    CHECK_END(IN_MAIN, "%a = OpCopyObject %int %int_1\n%a = OpCopyObject %int %int_2\n",
              "%r = OpIAdd %int %a %int_4", "{%a + 4}");
}
END_TEST

SUITE("hints", values_are_folded, constants_that_say_their_value_have_no_hint,
      labels_say_what_a_value_rests_on, undefined_results_give_the_reason,
      simplified_forms_are_expressions, an_operator_never_hides_the_signedness,
      induction_values_are_listed, access_chains_are_paths,
      a_load_takes_its_variable_name_until_the_next_write, extracts_and_shuffles_are_paths,
      paths_that_do_not_fit_their_type_are_left_out, bare_numbers_show_what_they_hide,
      hints_that_would_only_repeat_the_line_are_left_out, debug_ids_show_their_name,
      operands_are_named_on_request, broken_lines_leave_the_others_their_hints)
