"""Types by name, and samples of them.

A name is a scalar (b, i8, u32, f16...), a vector (f32x3), a matrix (f32x3x2: two columns of f32x3)
or a struct of two members (u32_u32).
"""

import math
import struct

FRACTION_BITS = {16: 10, 32: 23, 64: 52}
PACKING = {16: "<e", 32: "<f", 64: "<d"}


def members(name):
    """The types of a composite's parts; none for a scalar."""
    if "_" in name:
        return name.split("_")
    element, _, count = name.rpartition("x")
    return [element] * int(count) if element else []


def scalars(name, path=()):
    """The type and the indices of each scalar, in memory order."""
    parts = members(name)
    if not parts:
        return [(name, path)]
    return [found for at, part in enumerate(parts) for found in scalars(part, (*path, at))]


def width(scalar):
    return 1 if scalar == "b" else int(scalar[1:])


def declaration(name):
    parts = members(name)
    if "_" in name:
        return f"OpTypeStruct %{parts[0]} %{parts[1]}"
    if parts:
        return f"OpType{'Matrix' if 'x' in parts[0] else 'Vector'} %{parts[0]} {len(parts)}"
    if name == "b":
        return "OpTypeBool"
    if name[0] == "f":
        return f"OpTypeFloat {width(name)}"
    return f"OpTypeInt {width(name)} {int(name[0] == 'i')}"


def real(scalar, bits):
    size = width(scalar)
    return struct.unpack(PACKING[size], bits.to_bytes(size // 8, "little"))[0]


def float_bits(scalar, value):
    return int.from_bytes(struct.pack(PACKING[width(scalar)], value), "little")


def bias(scalar):
    return 2 ** (width(scalar) - FRACTION_BITS[width(scalar)] - 2) - 1


def literal(scalar, bits):
    """As the assembler and --assume take it."""
    if scalar == "b":
        return "true" if bits else "false"
    if scalar[0] != "f":
        return hex(bits)
    value = real(scalar, bits)
    if math.isfinite(value):
        return value.hex()
    fraction = (bits << 52 - FRACTION_BITS[width(scalar)]) % 2**52
    return f"{'-' * (bits >> width(scalar) - 1)}0x1.{fraction:013x}p+{bias(scalar) + 1}"


def _edge_float(chance, scalar):
    size, fraction = width(scalar), FRACTION_BITS[width(scalar)]
    infinity = float_bits(scalar, math.inf)
    powers = [2.0**n for n in (7, 8, 11, 15, 16, 24, 31, 32, 63, 64, -14) if n <= bias(scalar)]
    boundary = float_bits(scalar, chance.choice([0.5, 1, *powers])) + chance.choice([-1, 0, 1])
    special = [0, 0, 1, 2**fraction - 1, 2**fraction, infinity - 1, infinity]
    nan = infinity | 2 ** (fraction - 1)
    return chance.choice([*special, nan, *[boundary] * 4]) | chance.getrandbits(1) << size - 1


def sample(chance, scalar, wildness):
    """Bits of a scalar: small round numbers, or with the chance `wildness`, edges and noise."""
    size = width(scalar)
    if scalar == "b":
        return chance.getrandbits(1)
    is_wild = chance.random() < wildness
    if is_wild and chance.random() < 0.3:
        return chance.getrandbits(size)
    if scalar[0] == "f":
        if is_wild:
            return _edge_float(chance, scalar)
        choices = [chance.randint(-8, 12) / 4, chance.uniform(-1, 1), chance.uniform(0, 9)]
        return float_bits(scalar, chance.choice(choices if wildness else choices[:1]))
    if is_wild:
        boundary = chance.choice([0, 0, size, 2 ** (size - 1), 2 ** chance.randrange(size)])
        return (boundary + chance.randint(-1, 1)) % 2**size
    return chance.randint(-2, size // 2) % 2**size
