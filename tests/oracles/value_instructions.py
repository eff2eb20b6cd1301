"""The instructions that a Vulkan compute shader can fold, each with the types to try it at."""

from typing import NamedTuple

from value_types import members


class Form(NamedTuple):
    name: str  # an opcode, or an instruction of GLSL.std.450
    result: str
    operands: tuple
    literals: str = ""


def _forms(names, result, *operands, literals=""):
    return [Form(name, result, operands, literals) for name in names.split()]


ORDERINGS = ["LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual"]


def integer(t):
    """`t` is a scalar or a vector."""
    lanes = t[t.index("x") :] if "x" in t else ""
    unsigned, truth = "u" + t[1:], "b" + lanes
    compares = " ".join(f"Op{sign}{ordering}" for sign in "SU" for ordering in ORDERINGS)
    forms = [
        *_forms("OpIAdd OpISub OpIMul OpSDiv OpSRem OpSMod SMin SMax UMin UMax", t, t, t),
        *_forms("OpBitwiseAnd OpBitwiseOr OpBitwiseXor", t, t, t),
        *_forms("OpShiftLeftLogical OpShiftRightLogical OpShiftRightArithmetic", t, t, t),
        *_forms("OpUDiv OpUMod", unsigned, unsigned, unsigned),
        *_forms("OpSNegate OpNot SAbs SSign", t, t),
        *_forms("SClamp UClamp", t, t, t, t),
        *_forms(f"OpIEqual OpINotEqual {compares}", truth, t, t),
        *_forms("OpSelect", t, truth, t, t),
        *_forms("OpBitcast", unsigned, t),
        *_forms("OpBitcast", t, unsigned),
    ]
    if t.startswith("i32"):
        forms += [
            *_forms("OpBitReverse OpBitCount FindILsb FindSMsb FindUMsb", t, t),
            *_forms("OpBitFieldSExtract OpBitFieldUExtract", t, t, "u32", "i32"),
            *_forms("OpBitFieldInsert", t, t, t, "i32", "u32"),
            *_forms("OpSMulExtended", f"{t}_{t}", t, t),
            *_forms(
                "OpIAddCarry OpISubBorrow OpUMulExtended",
                f"{unsigned}_{unsigned}",
                unsigned,
                unsigned,
            ),
        ]
    return forms


def logic():
    return [
        *_forms("OpLogicalAnd OpLogicalOr OpLogicalEqual OpLogicalNotEqual", "b", "b", "b"),
        *_forms("OpLogicalNot", "b", "b"),
        *_forms("OpAny OpAll", "b", "bx3"),
    ]


def arithmetic(t):
    """The float instructions that are exact for most operands. `t` is a scalar."""
    relations = [*ORDERINGS, "Equal", "NotEqual"]
    compares = " ".join(f"OpF{kind}{name}" for kind in ("Ord", "Unord") for name in relations)
    return [
        *_forms("OpFAdd OpFSub OpFMul FMin FMax NMin NMax Step", t, t, t),
        *_forms("OpFNegate FAbs FSign Floor Ceil Trunc Round RoundEven Fract", t, t),
        *_forms("FClamp NClamp FMix Fma", t, t, t, t),
        *_forms(compares, "b", t, t),
        *_forms("OpIsNan OpIsInf", "b", t),
        *_forms("OpSelect", t, "b", t, t),
        *_forms("ModfStruct", f"{t}_{t}", t),
        *_forms("FrexpStruct", f"{t}_i32", t),
        *_forms("Ldexp", t, t, "i32"),
    ]


def functions(t):
    forms = [
        *_forms("OpFDiv OpFRem OpFMod", t, t, t),
        *_forms("Sqrt InverseSqrt", t, t),
        *_forms("SmoothStep", t, t, t, t),
    ]
    if t != "f64":
        forms += _forms("Radians Degrees Sin Cos Tan Asin Acos Atan Exp Exp2 Log Log2", t, t)
        forms += _forms("Sinh Cosh Tanh Asinh Acosh Atanh", t, t) + _forms("Atan2 Pow", t, t, t)
    return forms


def linear(t):
    v2, v3 = f"{t}x2", f"{t}x3"
    return [
        *_forms("OpDot Distance", t, v3, v3),
        *_forms("Length", t, v3),
        *_forms("Normalize", v2, v2),
        *_forms("Cross", v3, v3, v3),
        *_forms("Reflect", v2, v2, v2),
        *_forms("Refract", v2, v2, v2, t),
        *_forms("FaceForward", v2, v2, v2, v2),
        *_forms("OpVectorTimesScalar", v2, v2, t),
        *_forms("OpMatrixTimesScalar", f"{v2}x2", f"{v2}x2", t),
        *_forms("OpMatrixTimesVector", v3, f"{v3}x2", v2),
        *_forms("OpVectorTimesMatrix", v2, v3, f"{v3}x2"),
        *_forms("OpMatrixTimesMatrix", f"{v2}x2", f"{v2}x3", f"{v3}x2"),
        *_forms("OpOuterProduct", f"{v3}x2", v3, v2),
        *_forms("OpTranspose", f"{v2}x3", f"{v3}x2"),
        *[Form("Determinant", t, (f"{t}x{n}x{n}",)) for n in (2, 3, 4)],
        *_forms("MatrixInverse", f"{v3}x3", f"{v3}x3"),
    ]


def conversions(sizes=(8, 16, 32, 64)):
    forms = []
    for a in sizes:
        for b in sizes:
            if a != b:
                forms += _forms("OpSConvert", f"i{a}", f"i{b}") + _forms(
                    "OpUConvert", f"u{a}", f"i{b}"
                )
            if a > 8:
                forms += _forms("OpConvertSToF OpConvertUToF", f"f{a}", f"i{b}")
                forms += _forms("OpConvertFToS", f"i{b}", f"f{a}")
                forms += _forms("OpConvertFToU", f"u{b}", f"f{a}")
            if a != b and min(a, b) > 8:
                forms += _forms("OpFConvert", f"f{a}", f"f{b}")
    return forms


def packing():
    forms = _forms("OpQuantizeToF16", "f32", "f32")
    for coding in ("Unorm4x8", "Snorm4x8", "Unorm2x16", "Snorm2x16", "Half2x16"):
        vector = "f32x4" if "4x" in coding else "f32x2"
        forms += _forms(f"Pack{coding}", "u32", vector) + _forms(f"Unpack{coding}", vector, "u32")
    for a, b in [("f64", "u32x2"), ("u8x4", "f32"), ("i16x4", "u32x2"), ("f16x2", "i32")]:
        forms += _forms("OpBitcast", a, b) + _forms("OpBitcast", b, a)
    forms += _forms("PackDouble2x32", "f64", "u32x2") + _forms("UnpackDouble2x32", "u32x2", "f64")
    for operand, literals in [("u32", "PackedVectorFormat4x8Bit"), ("u8x4", ""), ("u16x2", "")]:
        for sign, result in [("S", "i32"), ("U", "u32"), ("SU", "i32")]:
            forms += _forms(f"Op{sign}Dot", result, operand, operand, literals=literals)
            forms += _forms(
                f"Op{sign}DotAccSat", result, operand, operand, result, literals=literals
            )
    return forms


def composites(vector):
    """`vector` has two components."""
    lane = members(vector)[0]
    return [
        *_forms("OpCompositeConstruct", vector, lane, lane),
        *[Form("OpCompositeExtract", lane, (vector,), index) for index in "01"],
        *[Form("OpCompositeInsert", vector, (lane, vector), index) for index in "01"],
        *[
            Form("OpVectorShuffle", vector, (vector, vector), picks)
            for picks in ("1 0", "0 3", "2 2")
        ],
        *_forms("OpVectorExtractDynamic", lane, vector, "u32"),
        *_forms("OpVectorInsertDynamic", vector, vector, lane, "u32"),
        *_forms("OpCopyObject", vector, vector),
    ]
