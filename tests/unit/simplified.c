/* What the rules make of instructions in a module. */
#include "analysis/flow/facts.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

#define GLOBALS                                                                                    \
    "%cl = OpExtInstImport \"OpenCL.std\"\n"                                                       \
    "%ushort = OpTypeInt 16 0\n"                                                                   \
    "%ulong = OpTypeInt 64 0\n"                                                                    \
    "%vec2 = OpTypeVector %float 2\n"                                                              \
    "%ivec2 = OpTypeVector %int 2\n"                                                               \
    "%bvec3 = OpTypeVector %bool 3\n"                                                              \
    "%pair = OpTypeStruct %int %vec3\n"                                                            \
    "%twin = OpTypeStruct %int %vec3\n"                                                            \
    "%ptr_pair = OpTypePointer Function %pair\n"                                                   \
    "%ptr_float = OpTypePointer Function %float\n"                                                 \
    "%image = OpTypeImage %float 2D 0 0 0 1 Unknown\n"                                             \
    "%lowest = OpConstant %int -2147483648\n"                                                      \
    "%huge = OpConstant %float 1e30\n"                                                             \
    "%minus_zero = OpConstant %float -0.0\n"                                                       \
    "%spec = OpSpecConstant %int 5\n"                                                              \
    "%origin = OpConstantNull %ivec2\n"                                                            \
    "%step = OpConstantComposite %ivec2 %int_1 %int_2\n"                                           \
    "%up = OpConstantComposite %vec3 %float_0 %float_1 %float_0\n"                                 \
    "%middle = OpConstantComposite %bvec3 %false %true %false\n"

#define INPUTS                                                                                     \
    "%local = OpVariable %ptr_pair Function\n" UNKNOWN("%x", "%int") UNKNOWN("%y", "%int")         \
        UNKNOWN("%n", "%uint") UNKNOWN("%c", "%bool") UNKNOWN("%f", "%float")                      \
            UNKNOWN("%g", "%float") UNKNOWN("%u", "%vec3") UNKNOWN("%v", "%vec3")                  \
                UNKNOWN("%w", "%vec3") UNKNOWN("%at", "%ivec2") UNKNOWN("%s", "%pair")             \
                    UNKNOWN("%picture", "%image")

#define DECORATED(annotations, body) IN_MODULE(annotations "\n", GLOBALS, INPUTS body "\n")
#define IEEE_754                                                                                   \
    "OpExecutionMode %main SignedZeroInfNanPreserve 32 OpExecutionMode %main DenormPreserve 32"
#define BODY(body) DECORATED("", body)

/* Such as "OpIMul %x 6 (pinned)", or the value if that is known. Returns what it assumes. */
static Assumes describe(Builder *out, Fixture *fixture, InstRef inst) {
    const Value *value = facts_of(fixture->module, inst).value;
    if (value && value->complete) {
        value_write(out, value, 4);
        return value->assumes;
    }
    Simplified simplified = facts_simplified(&fixture->arena, fixture->module, inst);
    builder_text(out, simplified.opcode ? grammar_opcode(simplified.opcode)->name : "nothing");
    for (uint32_t i = 0; i < simplified.count; i++) {
        const SimplifiedOperand *operand = &simplified.operands[i];
        builder_char(out, ' ');
        if (operand->constant)
            value_write(out, operand->constant, 4);
        else
            builder_add(out, operand->id ? ir_id_name(fixture->ir, operand->id) : operand->word);
    }
    return simplified.assumes;
}

static void check(const char *source, const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        Builder text = {0};
        const char *names[ASSUMES_CATEGORY_COUNT];
        unsigned count =
            assumes_names(describe(&text, &fixture, fixture_inst(&fixture, "%r")), names);
        for (unsigned i = 0; i < count; i++)
            builder_format(&text, " [%s]", names[i]);
        ck_assert_str_eq(text.data, expected);
        builder_free(&text);
        fixture_free(&fixture);
    }
}

START_TEST(constants_merge) {
    check(BODY("%a = OpIMul %int %int_2 %x  %r = OpIMul %int %a %int_3"), "OpIMul %x 6");
    check(BODY("%a = OpIMul %ivec2 %at %step  %r = OpIMul %ivec2 %step %a"), "OpIMul %at (1, 4)");
    check(BODY("%a = OpIAdd %int %x %int_2  %r = OpISub %int %a %int_2"), "OpCopyObject %x");
    check(BODY("%a = OpFDiv %float %f %float_2  %r = OpFNegate %float %a"),
          "OpFMul %f -0.5 [precision]");
    check(BODY("%a = OpFMul %float %f %float_2  %b = OpFMul %float %a %float_2\n"
               "%d = OpFMul %float %b %float_2  %r = OpFMul %float %d %float_2"),
          "OpFMul %f 16.0 [fast-math]");
    check(BODY("%a = OpFMul %float %f %huge  %r = OpFMul %float %a %huge"), "nothing");
}
END_TEST

START_TEST(assumptions_of_constants_flow_into_the_answer) {
    check(BODY("%a = OpIMul %int %x %spec  %r = OpIMul %int %a %int_3"),
          "OpIMul %x 15 [spec-defaults]");
    check(BODY("%a = OpCopyObject %int %y ; @assume 0\n %r = OpIAdd %int %x %a"),
          "OpCopyObject %x [pinned]");
    check(BODY("%r = OpIMul %int %spec %int_0"), "0");
}
END_TEST

START_TEST(another_signedness_takes_a_bitcast) {
    check(BODY("%r = OpIAdd %uint %x %int_0"), "OpBitcast %x");
    check(BODY("%a = OpSNegate %uint %x  %r = OpSNegate %int %a"), "OpCopyObject %x");
}
END_TEST

START_TEST(the_lowest_integer_is_its_own_negation) {
    check(BODY("%a = OpSDiv %int %x %lowest  %r = OpSNegate %int %a"), "nothing");
    check(BODY("%a = OpSNegate %int %x  %r = OpSDiv %int %a %x"), "nothing");
    check(BODY("%r = OpSLessThan %bool %x %lowest"), "false");
}
END_TEST

START_TEST(zeros_and_nan_need_fast_math) {
    check(BODY("%r = OpFAdd %float %f %minus_zero"), "OpCopyObject %f [rounding]");
    check(DECORATED(IEEE_754, "%r = OpFAdd %float %f %minus_zero"), "OpCopyObject %f");
    check(BODY("%r = OpFAdd %float %f %float_0"), "OpCopyObject %f [fast-math]");
    check(BODY("%r = OpFSub %float %f %f"), "0.0 [fast-math]");
    check(BODY("%r = OpFUnordNotEqual %bool %f %f"), "nothing");
    check(BODY("%r = OpFOrdLessThan %bool %f %f"), "false [rounding]");
}
END_TEST

START_TEST(decorations_limit_the_rules) {
    check(DECORATED("OpDecorate %r NoContraction", "%r = OpFAdd %float %f %float_0"), "nothing");
#define SUM_TIMES_ONE "%a = OpFAdd %float %f %g  %r = OpFMul %float %a %float_1"
    check(DECORATED("OpDecorate %r NoContraction", SUM_TIMES_ONE), "nothing");
    check(DECORATED("OpDecorate %r NoContraction OpDecorate %a NoContraction", SUM_TIMES_ONE),
          "OpCopyObject %a [rounding]");
    check(DECORATED(
              "OpEntryPoint GLCompute %other \"other\" OpExecutionMode %other DenormFlushToZero 32",
              SUM_TIMES_ONE),
          "nothing");
    check(DECORATED("OpDecorate %a NoContraction",
                    "%a = OpFMul %float %f %float_2  %r = OpFNegate %float %a"),
          "nothing");
    check(DECORATED("OpDecorate %r RelaxedPrecision", "%r = OpIAdd %int %x %int_0"),
          "OpCopyObject %x [precision]");
    check(DECORATED("OpDecorate %r NoSignedWrap",
                    "%a = OpIAdd %int %x %int_1  %r = OpIAdd %int %a %int_2"),
          "nothing");
    check(DECORATED("OpExecutionMode %main DenormFlushToZero 32", "%r = OpFMul %float %f %float_1"),
          "nothing");
}
END_TEST

START_TEST(what_holds_only_where_defined_is_not_exact) {
    check(BODY("%r = OpSDiv %int %int_0 %x"), "0 [device]");
    check(BODY("%r = OpUMod %uint %n %n"), "0 [device]");
    check(BODY("%r = OpShiftLeftLogical %int %int_0 %x"), "0 [device]");
#define NEGATIVE "\n%r = OpSLessThan %bool %a %int_0"
    check(BODY("%a = OpExtInst %int %glsl SClamp %x %int_0 %y" NEGATIVE), "false [device]");
    check(BODY("%a = OpExtInst %int %glsl SClamp %x %int_0 %int_4" NEGATIVE), "false");
    check(BODY("%a = OpExtInst %int %cl s_max %x %int_0" NEGATIVE), "false");
    check(BODY("%a = OpExtInst %int %cl u_max %x %int_1" NEGATIVE), "nothing");
    check(DECORATED("OpDecorate %a NoSignedWrap", "%a = OpIAdd %int %x %y  %r = OpISub %int %a %y"),
          "OpCopyObject %x [device]");
    check(DECORATED("OpDecorate %r NoSignedWrap", "%r = OpIAdd %int %x %int_0"), "OpCopyObject %x");
}
END_TEST

START_TEST(twins_cancel_exactly_only_if_they_are_sure_to_agree) {
#define TWINS(first, second) BODY("%a = " first "  %b = " second "  %r = OpISub %int %a %b")
    check(TWINS("OpSDiv %int %x %int_3", "OpSDiv %int %x %int_3"), "0");
    check(TWINS("OpSDiv %int %x %y", "OpSDiv %int %x %y"), "0 [device]");
#define FUSABLE                                                                                    \
    "%p = OpFMul %float %f %g  %q = OpFAdd %float %p %f  %a = OpBitcast %int %q\n"                 \
    "%t = OpFAdd %float %p %f  %b = OpBitcast %int %t  %r = OpIEqual %bool %a %b"
    check(BODY(FUSABLE), "true [rounding]");
    check(
        DECORATED(
            "OpDecorate %p NoContraction  OpDecorate %q NoContraction  OpDecorate %t NoContraction",
            FUSABLE),
        "true");
    check(
        BODY("%p = OpLoad %pair %local  %a = OpCompositeExtract %int %p 0  %r = OpISub %int %a %a"),
        "0 [device]");
}
END_TEST

START_TEST(each_use_of_an_undefined_value_may_differ) {
#define UNDEFINED(body) BODY("%i = OpUndef %int  %j = OpUndef %ivec2\n" body)
    check(UNDEFINED("%r = OpIEqual %bool %i %i"), "nothing");
    check(UNDEFINED("%a = OpIAdd %int %x %i  %r = OpISub %int %a %i"), "nothing");
    check(UNDEFINED("%a = OpIAdd %int %x %i  %r = OpISub %int %a %a"), "nothing");
    check(UNDEFINED("%a = OpCompositeInsert %ivec2 %x %j 0  %r = OpISub %ivec2 %a %a"), "nothing");
    check(BODY("%a = OpVectorShuffle %ivec2 %at %at 0 4294967295  %r = OpISub %ivec2 %a %a"),
          "nothing");
    check(BODY("%a = OpSDiv %int %x %int_0  %r = OpBitwiseXor %int %a %a"), "nothing");
    check(
        UNDEFINED("OpBranch %head  %head = OpLabel  %a = OpPhi %int %x %entry %b %head\n"
                  "%r = OpISub %int %a %a  %b = OpIAdd %int %a %i\n"
                  "OpLoopMerge %end %head None  OpBranchConditional %c %head %end  %end = OpLabel"),
        "nothing");
    /* What holds whatever the bits are still does. */
    check(UNDEFINED("%a = OpBitwiseAnd %int %i %int_3  %r = OpSLessThan %bool %a %int_4"), "true");
    check(UNDEFINED("%a = OpCompositeInsert %ivec2 %x %j 0  %b = OpCompositeExtract %int %a 0\n"
                    "%r = OpISub %int %b %x"),
          "0");
    check(UNDEFINED("%a = OpCompositeInsert %ivec2 %x %j 0  %b = OpCompositeInsert %ivec2 %y %a 1\n"
                    "%r = OpISub %ivec2 %b %b"),
          "(0, 0)");
}
END_TEST

START_TEST(ill_typed_instructions_are_left_alone) {
    check(BODY("%r = OpIAdd %int %f %int_0"), "nothing");
    check(BODY("%r = OpIAdd %ulong %x %int_0"), "nothing");
    check(BODY("%r = OpISub %float %f %f"), "nothing");
    check(BODY("%r = OpIMul %int %missing %int_1"), "nothing");
    check(BODY("%a = OpCompositeInsert %vec3 %f %u 7  %r = OpCompositeExtract %float %a 7"),
          "nothing");
    check(BODY("%r = OpVectorShuffle %vec2 %u %v 0 9"), "nothing");
}
END_TEST

START_TEST(known_bits_decide_masks_and_comparisons) {
    check(BODY("%a = OpIMul %int %x %int_4  %r = OpBitwiseAnd %int %a %int_3"), "0");
    check(BODY("%a = OpBitwiseAnd %int %x %int_3  %r = OpSLessThan %bool %a %int_4"), "true");
    check(BODY("%a = OpBitwiseOr %int %x %int_1  %r = OpIEqual %bool %a %int_4"), "false");
    check(BODY("%a = OpShiftLeftLogical %int %y %int_2  %b = OpIAdd %int %a %x\n"
               "%r = OpBitwiseAnd %int %b %int_3"),
          "OpBitwiseAnd %x 3");
}
END_TEST

START_TEST(clamps_decide_comparisons) {
#define SATURATED "%a = OpExtInst %float %glsl FClamp %f %float_0 %float_1\n"
    check(BODY(SATURATED "%r = OpFOrdGreaterThan %bool %a %float_1"), "false [rounding]");
    check(BODY(SATURATED "%r = OpFOrdLessThan %bool %a %float_2"), "true [fast-math]");
    check(BODY(SATURATED "%r = OpFOrdLessThan %bool %a %float_1"), "nothing");
    check(BODY("%a = OpExtInst %int %glsl SMax %int_2 %x  %r = OpINotEqual %bool %a %int_1"),
          "true");
    check(BODY("%a = OpExtInst %int %glsl SMin %x %int_2  %r = OpULessThan %bool %a %int_3"),
          "nothing");
}
END_TEST

START_TEST(operations_pass_through_a_select) {
#define CHOICE "%a = OpSelect %int %c %int_1 %int_0\n"
    check(BODY(CHOICE "%r = OpIAdd %int %a %int_3"), "OpSelect %c 4 3");
    check(BODY(CHOICE "%r = OpConvertSToF %float %a"), "OpSelect %c 1.0 0.0");
    check(BODY(CHOICE "%r = OpIEqual %bool %a %int_0"), "OpLogicalNot %c");
    check(BODY(CHOICE "%r = OpSDiv %int %int_4 %a"), "nothing");
    check(BODY(CHOICE "%r = OpCompositeConstruct %ivec2 %a %int_1"), "nothing");
    check(BODY("%r = OpSelect %vec3 %middle %u %v"), "OpVectorShuffle %u %v 3 1 5");
}
END_TEST

START_TEST(conversions_merge) {
    check(BODY("%a = OpBitcast %float %x  %r = OpBitcast %int %a"), "OpCopyObject %x");
    check(BODY("%a = OpBitcast %float %x  %r = OpBitcast %uint %a"), "OpBitcast %x");
    check(BODY("%a = OpUConvert %ulong %n  %r = OpUConvert %uint %a"), "OpCopyObject %n");
    check(BODY("%a = OpUConvert %ushort %n  %r = OpUConvert %uint %a"), "nothing");
}
END_TEST

START_TEST(extraction_finds_the_origin) {
#define INSERTED "%a = OpCompositeInsert %pair %f %s 1 2\n"
    check(BODY(INSERTED "%r = OpCompositeExtract %float %a 1 2"), "OpCopyObject %f");
    check(BODY(INSERTED "%r = OpCompositeExtract %float %a 1 0"), "OpCompositeExtract %s 1 0");
    check(BODY(INSERTED "%r = OpCompositeExtract %vec3 %a 1"), "nothing");
    check(BODY(UNKNOWN("%p", "%vec2") "%a = OpCompositeConstruct %vec3 %f %p\n"
                                      "%r = OpCompositeExtract %float %a 2"),
          "OpCompositeExtract %p 1");
    check(BODY("%a = OpVectorShuffle %vec2 %u %v 0 5  %r = OpCompositeExtract %float %a 1"),
          "OpCompositeExtract %v 2");
    check(BODY("%a = OpCopyLogical %twin %s  %r = OpCompositeExtract %int %a 0"),
          "OpCompositeExtract %s 0");
    check(BODY("%a = OpExtInst %vec3 %glsl FMix %u %v %up  %r = OpCompositeExtract %float %a 1"),
          "OpCompositeExtract %v 1 [fast-math]");
    check(BODY("%r = OpVectorExtractDynamic %float %u %int_2"), "OpCompositeExtract %u 2");
    check(BODY("%r = OpDot %float %up %u"), "OpCompositeExtract %u 1 [fast-math]");
}
END_TEST

START_TEST(a_part_of_a_local_is_what_was_stored) {
    check(BODY("%p = OpAccessChain %ptr_float %local %int_1 %int_0  OpStore %p %f\n"
               "%q = OpAccessChain %ptr_float %local %int_1 %int_2  OpStore %q %g\n"
               "%a = OpLoad %float %p  %r = OpFSub %float %a %f"),
          "0.0 [fast-math]");
}
END_TEST

START_TEST(composites_are_rebuilt_in_one_step) {
#define PARTS "%a = OpCompositeExtract %float %u 0  %b = OpCompositeExtract %float %u 1\n"
    check(
        BODY(PARTS "%z = OpCompositeExtract %float %u 2  %r = OpCompositeConstruct %vec3 %a %b %z"),
        "OpCopyObject %u");
    check(BODY(PARTS "%r = OpCompositeConstruct %vec2 %b %a"), "OpVectorShuffle %u %u 1 0");
    check(BODY(PARTS "%r = OpCompositeInsert %vec3 %b %u 1"), "OpCopyObject %u");
    check(BODY("%a = OpCompositeInsert %vec3 %f %u 1  %r = OpCompositeInsert %vec3 %g %a 1"),
          "OpCompositeInsert %g %u 1");
    check(BODY("%a = OpCompositeInsert %pair %u %s 1  %r = OpCompositeInsert %pair %x %a 0"),
          "OpCompositeConstruct %x %u");
}
END_TEST

START_TEST(shuffles_merge) {
#define MIXED "%a = OpVectorShuffle %vec3 %u %v 2 3 0\n"
    check(BODY(MIXED "%r = OpVectorShuffle %vec3 %a %w 0 2 4"), "OpVectorShuffle %u %w 2 0 4");
    check(BODY(MIXED "%r = OpVectorShuffle %vec3 %a %w 0 1 4"), "nothing");
    check(BODY(MIXED "%r = OpVectorShuffle %vec3 %a %u 2 4 0"), "OpCopyObject %u");
    check(BODY("%r = OpVectorShuffle %vec3 %u %u 0 1 4294967295"), "nothing");
}
END_TEST

START_TEST(image_offsets_become_constant) {
    check(BODY("%r = OpImageFetch %vec3 %picture %at Lod|Offset|Sample %x %step %y"),
          "OpImageFetch %picture %at Lod|ConstOffset|Sample %x (1, 2) %y");
    check(BODY("%r = OpImageFetch %vec3 %picture %at Offset|Grad %u %v %origin"),
          "OpImageFetch %picture %at Grad %u %v");
    check(BODY("%r = OpImageFetch %vec3 %picture %at Offset %origin"), "OpImageFetch %picture %at");
    check(BODY("%r = OpImageFetch %vec3 %picture %at Offset %at"), "nothing");
}
END_TEST

SUITE("simplified", constants_merge, assumptions_of_constants_flow_into_the_answer,
      another_signedness_takes_a_bitcast, the_lowest_integer_is_its_own_negation,
      zeros_and_nan_need_fast_math, decorations_limit_the_rules,
      what_holds_only_where_defined_is_not_exact,
      twins_cancel_exactly_only_if_they_are_sure_to_agree,
      each_use_of_an_undefined_value_may_differ, ill_typed_instructions_are_left_alone,
      known_bits_decide_masks_and_comparisons, clamps_decide_comparisons,
      operations_pass_through_a_select, conversions_merge, extraction_finds_the_origin,
      a_part_of_a_local_is_what_was_stored, composites_are_rebuilt_in_one_step, shuffles_merge,
      image_offsets_become_constant)
