"""The error that Vulkan allows each instruction ("Precision of Individual Operations").

A formula is evaluated on balls: a value, and a bound on how far a device may be from it.
"""

import math

from value_types import FRACTION_BITS, bias, width


class Ball:
    def __init__(self, scalar, value, error=0.0):
        self.scalar, self.value, self.error = scalar, value, error

    def within(self, value, error, ulps=1):
        """A result of this type that may be off by `error` and `ulps`, or flushed to zero."""
        # Doubles need only be as precise as singles.
        epsilon = 2.0 ** -FRACTION_BITS[min(width(self.scalar), 32)]
        error += ulps * epsilon * (abs(value) + error) + 2.0 ** (1 - bias(self.scalar))
        if not abs(value) + error < 2.0 ** bias(self.scalar):
            raise OverflowError
        return Ball(self.scalar, value, error)

    def through(self, function, ulps, error=0.0):
        """Of a monotonic function."""
        value = function(self.value)
        spread = max(abs(function(self.value + side * self.error) - value) for side in (-1, 1))
        return self.within(value, spread + error, ulps)

    def of(self, other):
        return other if isinstance(other, Ball) else Ball(self.scalar, other)

    def by_width(self, half, single):
        return half if self.scalar == "f16" else single

    def __add__(self, other):
        other = self.of(other)
        # A sum may be reordered, so it is as coarse as its larger term.
        coarse = self.within(max(abs(self.value), abs(other.value)), 0).error
        return self.within(self.value + other.value, self.error + other.error + coarse)

    def __mul__(self, other):
        other = self.of(other)
        error = abs(self.value) * other.error + (abs(other.value) + other.error) * self.error
        return self.within(self.value * other.value, error)

    def __truediv__(self, other):
        other = self.of(other)
        if abs(other.value) <= other.error:
            raise ZeroDivisionError
        return self * other.through(lambda x: 1 / x, 2.5)

    def __neg__(self):
        return Ball(self.scalar, -self.value, self.error)

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def exp(x, function=math.exp):
    return x.through(function, x.by_width(1, 3) + 2 * abs(x.value))


def log(x, function=math.log):
    return x.through(function, 3, x.by_width(2**-7, 2**-21) * (0.5 <= x.value <= 2))


def inverse_root(x):
    return x.through(lambda value: 1 / math.sqrt(value), 2)


def root(x):
    return x.through(math.sqrt, 2 + 2.5)


def wave(x, function):
    return x.within(function(x.value), x.by_width(2**-7, 2**-11))


def atan2(y, x):
    spread = (x.error + y.error) / math.hypot(x.value, y.value)
    return x.within(math.atan2(y.value, x.value), spread, x.by_width(5, 4096))


def remainder(x, y, whole):
    return x - y * (x / y).through(whole, 0)


def smooth_step(low, high, x):
    t = ((x - low) / (high - low)).through(lambda value: min(max(value, 0), 1), 0)
    return t * t * (3 - 2 * t)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def columns(cells, rows):
    return [cells[at : at + rows] for at in range(0, len(cells), rows)]


def product(left, right, inner):
    rows = list(zip(*columns(left, len(left) // inner), strict=True))
    return [dot(row, column) for column in columns(right, inner) for row in rows]


def minor(matrix, column, row):
    return [c[:row] + c[row + 1 :] for at, c in enumerate(matrix) if at != column]


def determinant(matrix):
    if len(matrix) == 1:
        return matrix[0][0]
    return sum((-1) ** r * x * determinant(minor(matrix, 0, r)) for r, x in enumerate(matrix[0]))


def inverse(cells):
    size = math.isqrt(len(cells))
    matrix = columns(cells, size)
    places = [(column, row) for column in range(size) for row in range(size)]
    whole = determinant(matrix)
    return [(-1) ** (c + r) * determinant(minor(matrix, r, c)) / whole for c, r in places]


def is_negative(x):
    if abs(x.value) <= x.error:
        raise ValueError
    return x.value < 0


def refract(incident, normal, eta):
    facing = dot(normal, incident)
    k = 1 - eta[0] * eta[0] * (1 - facing * facing)
    if is_negative(k):
        return [k.of(0) for _ in normal]
    bend = eta[0] * facing + root(k)
    return [eta[0] * i - bend * n for i, n in zip(incident, normal, strict=True)]


def length(v):
    return root(dot(v, v))


def as_half(x):
    return Ball("f16", x.value).through(float, 1)


# These take scalars.
COMPONENTWISE = {
    "OpFDiv": lambda x, y: x / y,
    "OpFRem": lambda x, y: remainder(x, y, math.trunc),
    "OpFMod": lambda x, y: remainder(x, y, math.floor),
    "OpQuantizeToF16": as_half,
    "Fract": lambda x: x - math.floor(x.value),
    "Fma": lambda a, b, c: a * b + c,
    "FMix": lambda x, y, a: x - x * a + y * a,
    "SmoothStep": smooth_step,
    "Radians": lambda x: x.through(math.radians, 2),
    "Degrees": lambda x: x.through(math.degrees, 2),
    "Sqrt": root,
    "InverseSqrt": inverse_root,
    "Exp": exp,
    "Exp2": lambda x: exp(x, math.exp2),
    "Log": log,
    "Log2": lambda x: log(x, math.log2),
    "Pow": lambda x, y: exp(y * log(x, math.log2), math.exp2),
    "Sin": lambda x: wave(x, math.sin),
    "Cos": lambda x: wave(x, math.cos),
    "Tan": lambda x: wave(x, math.sin) / wave(x, math.cos),
    "Atan": lambda x: atan2(x, x.of(1)),
    "Atan2": atan2,
    "Asin": lambda x: atan2(x, root(1 - x * x)),
    "Acos": lambda x: atan2(root(1 - x * x), x),
    "Sinh": lambda x: (exp(x) - exp(-x)) * 0.5,
    "Cosh": lambda x: (exp(x) + exp(-x)) * 0.5,
    "Tanh": lambda x: (exp(x) - exp(-x)) / (exp(x) + exp(-x)),
    "Asinh": lambda x: log(x + root(x * x + 1)),
    "Acosh": lambda x: log(x + root(x * x - 1)),
    "Atanh": lambda x: log((1 + x) / (1 - x)) * 0.5,
}
# These take and give lists of scalars.
WHOLE = {
    "OpDot": lambda a, b: [dot(a, b)],
    "OpMatrixTimesVector": lambda m, v: product(m, v, len(v)),
    "OpVectorTimesMatrix": lambda v, m: product(v, m, len(v)),
    "OpMatrixTimesMatrix": lambda a, b: product(a, b, 3),
    "Length": lambda v: [length(v)],
    "Distance": lambda a, b: [length([x - y for x, y in zip(a, b, strict=True)])],
    "Normalize": lambda v: [x / length(v) for x in v],
    "Cross": lambda a, b: [a[i - 2] * b[i - 1] - b[i - 2] * a[i - 1] for i in range(3)],
    "Reflect": lambda v, n: [x - 2 * dot(n, v) * y for x, y in zip(v, n, strict=True)],
    "Refract": refract,
    "FaceForward": lambda n, i, ref: n if is_negative(dot(ref, i)) else [-x for x in n],
    "Determinant": lambda m: [determinant(columns(m, math.isqrt(len(m))))],
    "MatrixInverse": inverse,
}


def allowed(name, operands):
    """A ball for each scalar of the result, or None where Vulkan allows any result."""
    try:
        if name in WHOLE:
            return WHOLE[name](*operands)
        return [COMPONENTWISE[name](*lane) for lane in zip(*operands, strict=True)]
    except (ArithmeticError, ValueError):
        return None
