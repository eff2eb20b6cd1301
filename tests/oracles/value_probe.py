"""Finds the instructions that this machine's device gets wrong, and stands in for it on those.

Lavapipe picks its code for rounding to whole numbers by the processor, and some of that is wrong.
"""

import functools
import math

import value_types as types
from value_instructions import Form
from value_programs import Program

from support import device, tools


def _whole(function):
    return lambda x: [math.copysign(function(x), x) if math.isfinite(x) else x]


# As GLSL.std.450 defines them. Python's round() takes a half to the even neighbour.
DEFINITIONS = {
    "Floor": _whole(math.floor),
    "Ceil": _whole(math.ceil),
    "Trunc": _whole(math.trunc),
    "Round": _whole(round),
    "RoundEven": _whole(round),
    "Fract": lambda x: [x - _whole(math.floor)(x)[0]],
    "ModfStruct": lambda x: list(math.modf(x)),
}
SCALARS = ("f16", "f32", "f64")


def by_definition(form, bits):
    """The bits of each scalar of the result."""
    scalar = form.operands[0]
    return [types.float_bits(scalar, x) for x in DEFINITIONS[form.name](types.real(scalar, bits))]


def _operands(scalar):
    """Quarters, and the neighbours of powers of two. Every instruction has one result for each."""
    powers = [types.float_bits(scalar, 2.0**n) for n in range(-1, min(types.bias(scalar), 66))]
    near = [bits + step for bits in powers for step in (-1, 1)]
    near += [types.float_bits(scalar, n / 4) for n in (1, 3, 5, 7)]
    signed = [bits | sign << types.width(scalar) - 1 for bits in near for sign in (0, 1)]
    return [bits for bits in signed if types.real(scalar, bits) % 1 != 0.5]


@functools.cache
def wrong_on_device():
    """For each Form that the device gets wrong, an example in words."""
    reporters, jobs = [], []
    for scalar in SCALARS:
        shader = Program()
        operand = shader.input(scalar)
        for name in DEFINITIONS:
            result = f"{scalar}_{scalar}" if name == "ModfStruct" else scalar
            shader.apply(Form(name, result, (scalar,)), [operand])
        reporter = shader.for_device()
        reporters.append(reporter)
        binary = tools.assemble(reporter.text(), "--target-env", "vulkan1.3")
        jobs.append((binary, [reporter.buffer([bits]) for bits in _operands(scalar)]))

    wrong = {}
    for scalar, reporter, buffers in zip(SCALARS, reporters, device.run_all(jobs), strict=True):
        for bits, buffer in zip(_operands(scalar), buffers, strict=True):
            for result, (form, _) in reporter.results.items():
                actual, right = (
                    [types.real(scalar, part) for part in parts]
                    for parts in (reporter.read(buffer, result), by_definition(form, bits))
                )
                if actual != right:
                    given = types.real(scalar, bits)
                    wrong.setdefault(form, f"{form.name}({given!r}) of {scalar} gives {actual}")
    return wrong
