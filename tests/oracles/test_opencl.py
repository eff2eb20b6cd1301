"""OpenCL.std, which no Vulkan device runs, against its definitions written out in Python."""

import math
import random
import struct
import unittest

from support import program

HEAD = """OpCapability Kernel
%cl = OpExtInstImport "OpenCL.std"
%void = OpTypeVoid
%fn = OpTypeFunction %void
"""


def clamp(value, low, high):
    return min(max(value, low), high)


def integer_functions(low, high, width):
    """Those that exist with `s_` and with `u_`, for the range of one of the two."""
    return {
        "abs": abs,
        "abs_diff": lambda a, b: abs(a - b),
        "add_sat": lambda a, b: clamp(a + b, low, high),
        "sub_sat": lambda a, b: clamp(a - b, low, high),
        "hadd": lambda a, b: (a + b) // 2,
        "rhadd": lambda a, b: (a + b + 1) // 2,
        "min": lambda a, b: min(b, a),
        "max": lambda a, b: max(b, a),
        "clamp": lambda a, b, c: clamp(a, b, c) if b <= c else None,
        "mul_hi": lambda a, b: a * b >> width,
        "mad_hi": lambda a, b, c: (a * b >> width) + c,
        "mad_sat": lambda a, b, c: clamp(a * b + c, low, high),
    }


def bit_functions(width):
    return {
        "popcount": lambda a: f"{a:b}".count("1"),
        "clz": lambda a: width - a.bit_length(),
        "ctz": lambda a: (a & -a).bit_length() - 1 if a else width,
        "rotate": lambda a, b: a << b % width | a >> width - b % width,
        "bitselect": lambda a, b, c: a & ~c | b & c,
        "select": lambda a, b, c: b if c else a,
    }


def smooth_step(low, high, x):
    t = clamp((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t) if low < high else None


FAST = {
    **{
        name: getattr(math, name)
        for name in ["sin", "cos", "tan", "exp", "exp2", "log", "log2", "log10", "sqrt"]
    },
    "exp10": lambda x: 10**x,
    "rsqrt": lambda x: 1 / math.sqrt(x),
    "powr": lambda x, y: math.exp(y * math.log(x)),
}
AS_IN_C = (
    "asin acos atan sinh cosh tanh asinh acosh atanh expm1 log1p cbrt erf erfc lgamma "
    "radians degrees trunc floor ceil fabs"
)
FLOATS = {
    **FAST,
    **{name: getattr(math, name) for name in AS_IN_C.split()},
    **{
        prefix + name: function
        for prefix in ("half_", "native_")
        for name, function in {
            **FAST,
            "recip": lambda x: 1 / x,
            "divide": lambda x, y: x / y,
        }.items()
    },
    **{
        f"{name}pi": lambda x, f=name: getattr(math, f)(x * math.pi)
        for name in ("sin", "cos", "tan")
    },
    **{
        f"a{name}pi": lambda x, f=name: getattr(math, f"a{f}")(x) / math.pi
        for name in ("sin", "cos", "tan")
    },
    "atan2": lambda y, x: 2 * math.atan(y / (math.hypot(x, y) + x)),
    "atan2pi": lambda y, x: math.atan2(y, x) / math.pi,
    "pow": lambda x, y: x**y if x > 0 else None,
    "hypot": lambda x, y: math.sqrt(x * x + y * y),
    "tgamma": math.gamma,
    "round": lambda x: math.copysign(math.floor(abs(x) + 0.5), x),
    "rint": lambda x: round(x, 0),
    "sign": lambda x: (x > 0) - (x < 0),
    "logb": lambda x: math.frexp(x)[1] - 1,
    "copysign": lambda x, y: abs(x) if y > 0 else -abs(x),
    **dict.fromkeys(["fmin", "fmin_common"], lambda x, y: min(y, x)),
    **dict.fromkeys(["fmax", "fmax_common"], lambda x, y: max(y, x)),
    "minmag": lambda x, y: min(x, y, key=abs),
    "maxmag": lambda x, y: max(x, y, key=abs),
    "fdim": lambda x, y: max(x - y, 0),
    "fmod": lambda x, y: x - y * math.trunc(x / y),
    "remainder": lambda x, y: x - y * round(x / y),
    "step": lambda edge, x: float(x >= edge),
    "fclamp": lambda x, low, high: clamp(x, low, high) if low <= high else None,
    "mix": lambda x, y, a: x + (y - x) * a if 0 <= a <= 1 else None,
    "smoothstep": smooth_step,
    **dict.fromkeys(["fma", "mad"], lambda a, b, c: a * b + c),
}


def arity(function):
    code = getattr(function, "__code__", None)
    return code.co_argcount - len(function.__defaults__ or ()) if code else 1


def calls(functions, draw):
    """Yields (name, operands, result) for operands that are in each function's domain."""
    for name, function in functions.items():
        found = 0
        while found < 20:
            operands = [draw() for _ in range(arity(function))]
            try:
                result = function(*operands)
            except ValueError:
                continue
            if result is not None:
                found += 1
                yield name, operands, result


def folded_bits(declaration, cases):
    constants, body = [], []
    for i, (name, operands, _) in enumerate(cases):
        constants += [f"%c{i}_{k} = OpConstant %t {value!r}" for k, value in enumerate(operands)]
        ids = " ".join(f"%c{i}_{k}" for k in range(len(operands)))
        body.append(f"%r{i} = OpExtInst %t %cl {name} {ids}")
    start = ["%f = OpFunction %void None %fn", "%l = OpLabel"]
    lines = [HEAD, f"%t = {declaration}", *constants, *start, *body, "OpReturn", "OpFunctionEnd"]
    ids = program.facts("\n".join(lines))["ids"]
    return [int(ids[f"%r{i}"]["value"]["bits"][0], 16) for i in range(len(cases))]


class OpenClStd(unittest.TestCase):
    def check_integers(self, width, prefix, functions):
        dice = random.Random(width)
        low = -(2 ** (width - 1)) if prefix == "s_" else 0
        high = low + 2**width - 1
        table = functions(low, high)

        def draw():
            return dice.choice([low, high, 0, 1, dice.randint(low, high), dice.randint(low, high)])

        cases = [(prefix + name, *rest) for name, *rest in calls(table, draw)]
        got = folded_bits(f"OpTypeInt {width} {int(prefix == 's_')}", cases)
        for (name, operands, result), bits in zip(cases, got, strict=True):
            self.assertEqual(bits, result % 2**width, (name, width, operands))

    def test_integers(self):
        for width in (8, 16, 32, 64):
            for prefix in ("s_", "u_"):
                self.check_integers(
                    width, prefix, lambda *ends, w=width: integer_functions(*ends, w)
                )
            self.check_integers(width, "", lambda *_, w=width: bit_functions(w))

    def test_floats(self):
        dice = random.Random(1)
        cases = list(calls(FLOATS, lambda: dice.uniform(-3, 3)))
        got = folded_bits("OpTypeFloat 64", cases)
        for (name, operands, result), bits in zip(cases, got, strict=True):
            value = struct.unpack("<d", struct.pack("<Q", bits))[0]
            self.assertTrue(
                math.isclose(value, result, rel_tol=1e-10, abs_tol=1e-12), (name, operands, value)
            )
