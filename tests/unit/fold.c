/* What the device in oracles/test_values.py cannot judge: reasons, modes, OpenCL.std, bad types. */
#include "analysis/eval/fold/fold.h"
#include "analysis/base/memory.h"
#include "tests/support/fixture.h"
#include "tests/support/folding.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <fenv.h>

#define INF "0x1p128"
#define NOT_A_NUMBER "0x1.8p128"
#define KERNEL "OpCapability Kernel"

START_TEST(undefined_integers) {
    CHECK_FOLDS(
        "", {"OpUDiv u32 u32:? u32:0", "undefined: integer division by zero"},
        {"OpSMod i32x2 i32x2:?,? i32x2:1,0", "undefined: integer division by zero, in component 1"},
        {"OpSDiv i8 i8:-128 i8:-1", "undefined: the lowest integer divided by -1 overflows"},
        {"OpSDiv i8 i8:-127 i8:-1", "127"},
        {"OpShiftLeftLogical u32 u32:? u8:40", "undefined: shift by 40 in a 32-bit type"},
        {"OpShiftRightLogical u8 u8:1 i32:-1", "undefined: shift by -1 in an 8-bit type"},
        {"OpShiftRightArithmetic i64 i64:-8 u32:63", "-1"},
        {"OpBitFieldUExtract u32 u32:? u32:? u32:33",
         "undefined: a bit field that ends past bit 32"},
        {"OpBitFieldSExtract i64 i64:-5 u32:0 u32:64", "-5"},
        {"OpBitFieldInsert u64 u64:7 u64:1 u32:64 u32:0", "7"},
        {"glsl.SClamp i32 i32:? i32:2 i32:1",
         "undefined: a clamp whose minimum is above its maximum"},
        {"OpVectorExtractDynamic i32 i32x2:?,? u32:2",
         "undefined: index 2 in a vector of 2 components"},
        {"OpUDotAccSat u8 u8x2:16,0 u8x2:16,0 u8:?",
         "undefined: the dot product overflows before it is accumulated"},
        {"OpSDotAccSat i8 i8x3:100,100,-100 i8x3:1,1,1 i8:0", "?"},
        {"OpSDotAccSat i8 i8x2:10,1 i8x2:10,1 i8:100", "127"});
}
END_TEST

START_TEST(undefined_floats) {
    CHECK_FOLDS("", {"glsl.Sqrt f32 f32:-1", "undefined: the square root of a negative number"},
                {"glsl.Sqrt f32 f32:-0.0", "-0.0 ~function"},
                {"glsl.Log f32 f32:-1", "undefined: the logarithm of a negative number"},
                {"glsl.Log f32 f32:0", "-inf ~range ~function"},
                {"glsl.Pow f32 f32:-2 f32:?", "undefined: a power of a negative number"},
                {"glsl.Pow f32 f32:0 f32:?", "?"},
                {"glsl.Atan2 f32 f32:0 f32:0", "undefined: the angle of the point (0, 0)"},
                {"glsl.Acosh f32 f32:0.5", "undefined: acosh of a number below 1"},
                {"glsl.Ldexp f32 f32:2 i32:127", "undefined: a product too large for the type"},
                {"glsl.Ldexp f32 f32:0.5 i32:128", "1.7014118e38"},
                {"glsl.MatrixInverse f32x2x2 f32x2x2:1,2,2,4",
                 "undefined: the inverse of a singular matrix"},
                {"glsl.MatrixInverse f32x2x2 f32x2x2:1,0,0,?", "?"},
                {"OpFMod f32 f32:? f32:0", "undefined: the remainder of a division by zero"},
                {"OpConvertFToS i32 f32:2147483648",
                 "undefined: 2147483648.0 is out of range for a signed 32-bit integer"},
                {"OpConvertFToS i32 f32:-2147483648", "-2147483648"},
                {"OpConvertFToU u8 f32:" NOT_A_NUMBER,
                 "undefined: NaN is out of range for an unsigned 8-bit integer"},
                {"OpConvertFToU u32 f32:-0.5", "0"});
}
END_TEST

START_TEST(what_a_device_may_change_is_marked) {
    CHECK_FOLDS(
        "", {"OpSMod i32 i32:-7 i32:3", "2 ~negative"}, {"OpSRem i32 i32:-7 i32:3", "-1 ~negative"},
        {"OpSMod i32 i32:7 i32:3", "1"}, {"OpFAdd f32 f32:0.1 f32:0.2", "0.3 ~rounding"},
        {"OpFMul f32 f32:1e-30 f32:1e-10", "1e-40 ~denormal"},
        {"OpFMul f32 f32:1e-40 f32:1", "1e-40 ~denormal"},
        {"OpFAdd f32 f32:0x1.4p128 f32:-0.0", "NaN ~nan"},
        {"OpFOrdGreaterThan b f32:1e-40 f32:0", "true ~denormal"},
        {"OpFSub f32 f32:" INF " f32:" INF, "NaN ~nan"},
        {"OpFDiv f32 f32:1 f32:3", "0.33333334 ~division"},
        {"OpFMod f32 f32:-1 f32:3", "2.0 ~remainder"}, {"glsl.Round f32 f32:2.5", "2.0 ~tie"},
        {"glsl.FMix f32 f32:0.5 f32:-0.0 f32:1", "0.0 ~zero"},
        {"glsl.ModfStruct f32_f32 f32:-0.0", "(-0.0, -0.0) ~zero"},
        {"glsl.Round f32 f32:2.6", "3.0"},
        {"glsl.FMin f32 f32:1 f32:" NOT_A_NUMBER, "1.0 ~operand"},
        {"glsl.NMin f32 f32:1 f32:" NOT_A_NUMBER, "1.0 ~special"},
        {"glsl.FMax f32 f32:-0.0 f32:0", "0.0 ~zero"},
        {"glsl.Sin f32 f32:100", "-0.50636566 ~range ~function"},
        {"glsl.Fma f32 f32:2 f32:3 f32:0.1", "6.1 ~rounding"},
        {"glsl.Fma f32 f32:0.1 f32:10 f32:-1", "1.4901161e-8 ~order"},
        {"OpDot f32 f32x3:1,2,3 f32x3:4,5,6", "32.0"},
        {"OpDot f32 f32x3:16777216,-16777216,1 f32x3:1,1,1", "1.0 ~order"},
        {"OpQuantizeToF16 f32 f32:2049", "2048.0 ~last-bit"}, {"OpBitcast f32 u32:1", "1e-45"});
}
END_TEST

START_TEST(known_parts_go_on) {
    CHECK_FOLDS("", {"OpFMul f32x3 f32x3:0.5,?,0 f32x3:2,2,2", "(1.0, ?, 0.0)"},
                {"OpCompositeConstruct f32x4 f32:1 f32x2:?,? f32:2", "(1.0, ?, ?, 2.0)"},
                {"OpCompositeInsert f32x2x2 f32:5 f32x2x2:?,?,?,? 1 0", "(?, (5.0, ?))"},
                {"OpVectorShuffle i32x3 i32x2:1,2 i32x2:3,? 2 0xFFFFFFFF 3", "(3, ?, ?)"},
                {"OpSelect i32x2 b:? i32x2:1,2 i32x2:1,3", "(1, ?)"},
                {"OpBitcast u16x4 u32x2:?,0x20001", "(?, ?, 1, 2)"},
                {"OpMatrixTimesVector f32x2 f32x2x2:1,?,2,? f32x2:3,4", "(11.0, ?)"},
                {"OpLogicalAnd bx2 bx2:false,true bx2:?,?", "(false, ?)"},
                {"OpAny b bx3:?,true,false", "true"}, {"OpAll b bx3:true,?,true", "?"},
                {"OpFOrdLessThan b f32:? f32:" NOT_A_NUMBER, "false ~special"},
                {"glsl.UClamp u32 u32:1 u32:2 u32:?", "2 ~defined"},
                {"glsl.UClamp u32 u32:3 u32:2 u32:?", "?"});
    CHECK_FOLDS("%b = OpTypeBool\n%on = OpSpecConstantTrue %b",
                {"OpLogicalOr b %on b:?", "true ~spec"}, {"OpLogicalOr b %on b:true", "true"},
                {"OpSelect i32 %on i32:1 i32:2", "1 ~spec"});
    CHECK_FOLDS("%u32 = OpTypeInt 32 0\n%size = OpSpecConstant %u32 0",
                {"OpUDiv u32 %size u32:0", "undefined: integer division by zero"},
                {"OpUDiv u32 u32:1 %size", "undefined: integer division by zero ~spec"});
}
END_TEST

START_TEST(rounding_modes) {
    CHECK_FOLDS(
        "OpExecutionMode %main RoundingModeRTZ 32\nOpExecutionMode %main RoundingModeRTZ 64",
        {"OpFSub f32 f32:1 f32:1e-30", "0.99999994"},
        {"OpFSub f64 f64:1 f64:1e-300", "0.9999999999999999"},
        {"OpFMul f32 f32:3e38 f32:2", "3.4028235e38"},
        {"OpFMul f64 f64:1e308 f64:-10", "-1.7976931348623157e308"},
        {"OpFAdd f64 f64:1e308 f64:1e308", "1.7976931348623157e308"},
        {"OpConvertUToF f32 u64:0xFFFFFFFFFFFFFFFF", "1.8446743e19"},
        {"OpConvertUToF f64 u64:0xFFFFFFFFFFFFFFFF", "1.844674407370955e19"},
        {"OpFAdd f16 f16:2048 f16:3", "2052.0 ~rounding"});
    CHECK_FOLDS("", {"OpFAdd f64 f64:16777216 f64:1", "16777217.0 ~rounding"},
                {"OpFMul f64 f64:1.5 f64:3", "4.5"});
    CHECK_FOLDS("", {"OpConvertUToF f32 u64:0x8000008000000001", "9.223373e18 ~rounding"});
    CHECK_FOLDS("OpDecorate %r FPRoundingMode RTP", {"OpFConvert f16 f32:2048.001", "2050.0"},
                {"OpConvertFToS i32 f32:2.1", "3"});
    CHECK_FOLDS("OpDecorate %r FPRoundingMode RTN", {"OpFSub f32 f32:1 f32:1", "-0.0 ~open-zero"});
    CHECK_FOLDS(
        "OpEntryPoint GLCompute %other \"other\"\nOpExecutionMode %other RoundingModeRTZ 32",
        {"OpFAdd f32 f32:0.1 f32:0.2", "0.3 ~last-bit"}, {"OpFAdd f32 f32:1 f32:2", "3.0"});
}
END_TEST

START_TEST(float_controls_and_fast_math) {
    CHECK_FOLDS("OpExecutionMode %main DenormPreserve 32",
                {"OpFMul f32 f32:1e-30 f32:1e-10", "1e-40 ~rounding"},
                {"glsl.Ceil f32 f32:1e-40", "1.0 ~denormal"},
                {"OpFConvert f64 f32:0x1p-149", "1.401298464324817e-45 ~denormal"});
    CHECK_FOLDS("OpExecutionMode %main DenormFlushToZero 32",
                {"OpFMul f32 f32:1e-30 f32:1e-10", "0.0 ~zero"},
                {"OpCopyObject f32 f32:1e-40", "1e-40"});
    CHECK_FOLDS(
        "OpDecorate %r FPFastMathMode NotNaN|NotInf|NSZ",
        {"OpFAdd f32 f32:? f32:" NOT_A_NUMBER, "undefined: a NaN under the fast-math flag NotNaN"},
        {"OpFMul f32 f32:3e38 f32:2", "undefined: an infinity under the fast-math flag NotInf"},
        {"OpFMul f32 f32:0 f32:-1", "-0.0 ~zero"});
}
END_TEST

START_TEST(decorations) {
    CHECK_FOLDS("OpDecorate %r RelaxedPrecision", {"OpFAdd f32 f32:1 f32:0.5", "1.5"},
                {"OpFAdd f32 f32:2048 f32:1", "2049.0 ~relaxed"},
                {"OpFSub f32 f32:2049 f32:2048", "1.0 ~relaxed"},
                {"OpCopyObject f32x2 f32x2:1,0.1", "(1.0, 0.1) ~relaxed"},
                {"OpISub i32 i32:-3 i32:4", "-7"}, {"OpIMul i32 i32:300 i32:300", "90000 ~relaxed"},
                {"OpBitCount i32 i32:-1", "32 ~relaxed"});
    CHECK_FOLDS("OpDecorate %r NoSignedWrap",
                {"OpIAdd u8 u8:127 u8:1", "undefined: signed overflow under NoSignedWrap"},
                {"OpIAdd u8 u8:255 u8:1", "0"},
                {"OpShiftLeftLogical i64 i64:-1 u32:63", "-9223372036854775808"});
    CHECK_FOLDS("OpDecorate %r NoUnsignedWrap",
                {"OpIMul i64 i64:-1 i64:-1", "undefined: unsigned overflow under NoUnsignedWrap"});
    CHECK_FOLDS("OpDecorate %r SaturatedConversion", {"OpConvertFToU u8 f32:300", "255"},
                {"OpConvertFToS i64 f32:" NOT_A_NUMBER, "0 ~special"},
                {"OpSConvert i8 i32:-300", "-128"});
}
END_TEST

START_TEST(a_product_with_sixteen_bits) {
    CHECK_FOLDS("", {"OpIMul32x16INTEL i32 i32:3 i32:65541", "15"},
                {"OpIMul32x16INTEL i32x2 i32x2:3,? i32x2:65535,1", "(-3, ?)"},
                {"OpIMul32x16INTEL i32 i32:2147483647 i32:2", "-2"});
}
END_TEST

START_TEST(opencl_integers) {
    CHECK_FOLDS(
        KERNEL, {"OpSMod i32 i32:-7 i32:3", "2"}, {"OpSatConvertSToU u8 i32:-1", "0"},
        {"OpSatConvertUToS i8 u8:200", "127"}, {"cl.s_abs u8 i8:-128", "128"},
        {"cl.s_abs_diff u8 i8:-128 i8:127", "255"}, {"cl.s_add_sat i8 i8:100 i8:100", "127"},
        {"cl.u_sub_sat u8 u8:1 u8:2", "0"}, {"cl.s_hadd i8 i8:-128 i8:-127", "-128"},
        {"cl.u_rhadd u64 u64:0xFFFFFFFFFFFFFFFF u64:0xFFFFFFFFFFFFFFFE", "18446744073709551615"},
        {"cl.s_mul_hi i64 i64:-2 i64:3", "-1"}, {"cl.u_mad_hi u8 u8:200 u8:200 u8:1", "157"},
        {"cl.u_mad_sat u64 u64:0xFFFFFFFFFFFFFFFF u64:0xFFFFFFFFFFFFFFFF u64:1",
         "18446744073709551615"},
        {"cl.s_mad24 i32 i32:-2 i32:3 i32:1", "-5"},
        {"cl.u_mul24 u32 u32:0x1000000 u32:1", "16777216 ~device"}, {"cl.clz u16 u16:1", "15"},
        {"cl.ctz u16 u16:0", "16"}, {"cl.popcount u8 u8:255", "8"},
        {"cl.rotate u8 u8:0x81 u8:9", "3"}, {"cl.s_upsample i16 i8:-1 u8:2", "-254"},
        {"cl.bitselect u8 u8:0x0F u8:0xF0 u8:0x3C", "51"},
        {"cl.select i32x2 i32x2:1,2 i32x2:3,4 i32x2:1,-1", "(1, 4)"},
        {"cl.select f32 f32:1 f32:3 i32:1", "3.0"},
        {"cl.shuffle2 i32x2 i32x2:1,2 i32x2:3,4 u32x2:7,0", "(4, 1)"});
}
END_TEST

START_TEST(opencl_floats) {
    CHECK_FOLDS(KERNEL, {"OpIsNormal b f32:0", "false"}, {"OpSignBitSet b f32:-0.0", "true"},
                {"OpUnordered b f32:1 f32:" NOT_A_NUMBER, "true"},
                {"cl.sqrt f32 f32:-1", "NaN ~nan ~function"}, {"cl.round f32 f32:2.5", "3.0"},
                {"cl.rint f32 f32:2.5", "2.0"}, {"cl.fdim f32 f32:1 f32:3", "0.0"},
                {"cl.fmod f32 f32:-7 f32:2", "-1.0"}, {"cl.remainder f32 f32:7 f32:2", "-1.0"},
                {"cl.copysign f32 f32:2 f32:-0.0", "-2.0"},
                {"cl.fmin_common f32 f32:1 f32:" INF, "1.0 ~range"},
                {"cl.maxmag f32 f32:-3 f32:2", "-3.0"},
                {"cl.nextafter f32 f32:-1 f32:0", "-0.99999994"}, {"cl.ilogb i32 f32:9", "3"},
                {"cl.ldexp f32 f32:1 i32:100000", "inf"},
                {"cl.fma f32 f32:0.1 f32:10 f32:-1", "1.4901161e-8"},
                {"cl.sinpi f32 f32:3", "0.0 ~function"}, {"cl.cospi f32 f32:1", "-1.0 ~function"},
                {"cl.tanpi f32 f32:0.25", "1.0 ~function"},
                {"cl.atan2pi f32 f32:1 f32:-1", "0.75 ~function"},
                {"cl.rootn f32 f32:-8 i32:3", "-2.0 ~function"},
                {"cl.pown f32 f32:-2 i32:3", "-8.0 ~function"},
                {"cl.native_exp10 f32 f32:2", "100.0 ~function"},
                {"cl.cross f32x4 f32x4:1,0,0,9 f32x4:0,1,0,9", "(0.0, 0.0, 1.0, 0.0)"},
                {"cl.normalize f32x2 f32x2:0,0", "(0.0, 0.0) ~function"});
}
END_TEST

START_TEST(small_float_formats) {
    if (!grammar_kind_named("FPEncoding"))
        return; /* these headers predate the formats */
#define SMALL_FLOATS                                                                               \
    "%bf16 = OpTypeFloat 16 BFloat16KHR\n%e4m3 = OpTypeFloat 8 Float8E4M3EXT\n%e5m2 = "            \
    "OpTypeFloat 8 Float8E5M2EXT"
    CHECK_FOLDS(SMALL_FLOATS, {"OpFConvert bf16 f32:259", "260.0 ~rounding"},
                {"OpFConvert f32 bf16:259", "258.0"},
                {"OpFConvert e4m3 f32:460", "448.0 ~rounding"},
                {"OpFConvert e4m3 f32:500", "NaN ~nan"},
                {"OpFConvert e5m2 f32:1e9", "inf ~rounding ~special"},
                {"OpConvertFToS i32 e5m2:-57344", "-57344"}, {"OpBitcast e4m3 u8:0x78", "256.0"});
    CHECK_FOLDS("OpDecorate %r SaturatedToLargestFloat8NormalConversionEXT\n" SMALL_FLOATS,
                {"OpFConvert e4m3 f32:-" INF, "-448.0 ~special"},
                {"OpConvertUToF e5m2 u32:100000", "57344.0"});
}
END_TEST

START_TEST(ill_typed_operands_give_nothing) {
    CHECK_FOLDS("", {"OpIAdd i32 i32:1 i16:1", "?"}, {"OpIAdd i32 i32:1 f32:1", "?"},
                {"OpUDiv u32x2 u32x2:1,1 u32:0", "?"}, {"OpFAdd f32 f32:1 f64:1", "?"},
                {"OpBitcast u64 u32:1", "?"}, {"OpCompositeConstruct i32x2 i32:1 i32:2 i32:3", "?"},
                {"OpCompositeExtract i32 i32x2:1,2 2", "?"},
                {"OpCompositeExtract f32 i32x2:1,2 0", "?"},
                {"OpMatrixTimesVector f32x2 f32x2x2:1,2,3,4 f32x3:1,2,3", "?"},
                {"OpIAddCarry u32_f32 u32:1 u32:1", "?"});
}
END_TEST

static const Value *random_value(Arena *arena, Random *random, const Type *type) {
    if (!type || !random_below(random, 8))
        return NULL;
    if (type_is_scalar(type))
        return value_scalar(arena, type, random_bits(random) >> random_below(random, 64), 0);
    const Value *parts[4];
    if (type->count > COUNT_OF(parts) || !random_below(random, 4))
        return value_zero(arena, type);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = random_value(arena, random, type_member(type, i));
    return value_list(arena, type, parts, type->count);
}

/* Folds one instruction on random types and values. True if that gives a value. */
static bool folds_soundly(const Ir *ir, Random *random, Code code) {
    static const char *const names[] = {
        "%bool",  "%int",  "%float", "%vec3", "%long", "%double",  "%byte",    "%ivec3",
        "%bvec3", "%mat3", "%pair",  "%huge", "%void", "%ptr_int", "%missing",
    };
    Arena arena = {0};
    const Type *types[5];
    const Value *values[5];
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        IdRef id = ir_find_id(ir, str_of(names[random_below(random, COUNT_OF(names))]));
        types[i] = i && random_below(random, 3) ? types[i - 1] : type_declared(ir, id);
        values[i] = random_value(&arena, random, types[i]);
    }
    uint32_t literals[] = {random_below(random, 4), random_below(random, 7), UINT32_MAX};
    Operation operation = {code,
                           random_below(random, 1 << 16),
                           types[0],
                           random_below(random, 5),
                           random_below(random, 4),
                           types + 1,
                           values + 1,
                           literals,
                           false};
    Folded folded = fold(&arena, &operation);
    if (folded.value && (folded.undefined || folded.value->type != types[0]))
        ck_abort_msg("code %#x gives an unsound result", code);
    arena_free(&arena);
    return folded.value != NULL;
}

static double host_result(Code code, unsigned width, int rounding, double a, double b) {
    volatile double left = a, right = b, result;
    fesetround(rounding);
    if (width == 32)
        result = code == SpvOpFAdd ? (float)left + (float)right : (float)left * (float)right;
    else
        result = code == SpvOpFAdd ? left + right : left * right;
    fesetround(FE_TONEAREST);
    return result;
}

START_TEST(rounding_agrees_with_the_processor) {
    const int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    Random random = {4};
    for (unsigned round = 0; round < 100000; round++) {
        Arena arena = {0};
        const Type type = {.kind = TYPE_FLOAT, .format = {NUMBER_FLOAT, round & 1 ? 32 : 64}};
        /* Half of the pairs are near each other in size, so that their sums cancel. */
        uint64_t bits = random_bits(&random), flips = random_bits(&random);
        flips &= round & 2 ? ~number_float_layout(type.format).exponent : UINT64_MAX;
        const Value *values[] = {value_scalar(&arena, &type, bits, 0),
                                 value_scalar(&arena, &type, bits ^ flips, 0)};
        Rounding rounding = random_below(&random, 4);
        Operation operation = {.code = round & 4 ? SpvOpFAdd : SpvOpFMul,
                               .mode = MODE_ROUND_NEAREST_EVEN << rounding,
                               .type = &type,
                               .count = 2,
                               .types = (const Type *[]){&type, &type},
                               .values = values};
        double expected = host_result(operation.code, type.format.width, host_modes[rounding],
                                      number_to_double(type.format, values[0]->bits),
                                      number_to_double(type.format, values[1]->bits));
        if (fold(&arena, &operation).value->bits !=
            number_from_double(type.format, expected, rounding))
            ck_abort_msg("round %u should give %a", round, expected);
        arena_free(&arena);
    }
}
END_TEST

START_TEST(any_operands_are_safe) {
    Fixture fixture = fixture_new(IN_MODULE("",
                                            "%long = OpTypeInt 64 1\n"
                                            "%byte = OpTypeInt 8 0\n"
                                            "%double = OpTypeFloat 64\n"
                                            "%ivec3 = OpTypeVector %int 3\n"
                                            "%bvec3 = OpTypeVector %bool 3\n"
                                            "%mat3 = OpTypeMatrix %vec3 3\n"
                                            "%pair = OpTypeStruct %int %int\n"
                                            "%many = OpConstant %uint 4000000000\n"
                                            "%huge = OpTypeArray %int %many\n",
                                            ""),
                                  FIXTURE_OPENED);
    Random random = {3};
    unsigned folded = 0;
    for (Code code = 0; code < CODE_OPENCL(256); code++)
        for (unsigned round = 0; round < 1000 && fold_can_compute(code); round++)
            folded += folds_soundly(fixture.ir, &random, code);
    ck_assert_uint_gt(folded, 3000);
    fixture_free(&fixture);
}
END_TEST

SUITE("fold", undefined_integers, undefined_floats, what_a_device_may_change_is_marked,
      known_parts_go_on, rounding_modes, float_controls_and_fast_math, decorations, opencl_integers,
      a_product_with_sixteen_bits, opencl_floats, small_float_formats,
      ill_typed_operands_give_nothing, rounding_agrees_with_the_processor, any_operands_are_safe)
