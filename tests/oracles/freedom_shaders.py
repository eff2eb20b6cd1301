"""Random GLSL that leaves a driver every freedom: nothing is `precise`, and some values undefined.

A shader tells what it did by calling report(tag, value), and counts the work of each loop in
passes[tag]. Each family gives one piece of code, whose loops do not nest.
"""

import itertools
import re

INPUTS = 3
MAX_TAGS = 64
UNDEFINED = 0xDEAD0001  # a constant that then becomes an OpUndef
HEADER = f"""\
#version 450
#extension GL_EXT_control_flow_attributes : enable
layout(binding = 0) buffer Data {{
    uint inputs[{INPUTS}]; uint passes[{MAX_TAGS}]; uint reached[{MAX_TAGS}]; uint values[];
}} data;
void report(const in uint tag, const in uint value) {{
    data.reached[tag] = 1u; data.values[tag] = value;
}}
uint count(const in uint tag) {{ return ++data.passes[tag]; }}
"""
KILLERS = """\
void kill_if(const in bool wanted) { if (wanted) discard; }
void kill_deeper(const in bool wanted) { kill_if(wanted); }
"""
START = """\
void main() {
    uint a = data.inputs[0], b = data.inputs[1], c = data.inputs[2];
    float x = float(a), y = float(b) * 0.25, z = float(c) * 0.1, zero = float(a & 0u);
"""
CONSTANTS = [
    "1.0",
    "2.0",
    "0.5",
    "-3.0",
    "0.1",
    "0.0007",
    "12582912.0",
    "16777216.0",
    "-16777216.0",
]


class Writer:
    def __init__(self, chance):
        self.chance = chance
        self.tag = itertools.count().__next__

    def pick(self, *choices):
        return self.chance.choice(choices)

    def real(self, depth):
        if not depth:
            return self.pick("x", "y", "z", "x", "y", "zero")
        inner, other = self.real(depth - 1), self.real(self.chance.randrange(depth))
        first, second = self.pick(*CONSTANTS), self.pick(*CONSTANTS)
        return self.pick(
            f"({inner} {self.pick(*'+-*')} {other})",
            f"({inner} {self.pick(*'+-*')} {first})",
            f"(({inner} + {first}) - {self.pick(first, second)})",
            f"(({inner} - {first}) + {second})",
            f"({inner} * {first} * {second})",
            f"({inner} * {other} - {self.real(0)})",
            f"({inner} + {other} - {inner})",
            f"({inner} * {first} + {inner} * {second})",
            f"{self.pick('-', 'abs', 'floor')}({inner})",
        )

    def branch(self, condition):
        return f"if ({condition}) report({self.tag()}u, 0u); else report({self.tag()}u, 0u);"

    def arithmetic(self):
        value = self.real(self.pick(1, 1, 2, 3))
        if self.chance.random() < 0.7:
            return f"report({self.tag()}u, floatBitsToUint({value}));"
        return self.branch(self.pick(f"floor({value}) == {value}", f"{value} < {self.real(1)}"))

    def loop(self, code):
        """`@` is the loop's tag. It reports that it was reached."""
        return f"{{ report(@, 0u); {code} }}".replace("@", f"{self.tag()}u")

    def float_loop(self):
        hint = self.pick("[[dont_unroll]]", "[[dont_unroll]]", "")
        first, second = self.pick(
            (0.03, 0.07), (0.07, 0.03), (0.125, 0.25), (0.5, -0.25), (0.1, 0.1)
        )
        end = self.pick("1.0", "2.0", "3.0")
        return self.loop(
            f"{hint} for (float t = 0.0; t < {end}; t = t + {first} + {second}) count(@);"
        )

    def undefined(self):
        unknown = f"{UNDEFINED}u"
        # The first operand keeps glslang from folding the constant.
        value = self.pick(
            f"(a + {unknown})", f"mix(b + 5u, {unknown}, a < 9000u)", f"(c ^ {unknown})"
        )
        same = self.pick("u", "u", unknown)
        use = self.pick(
            f"u - {same}", f"u ^ {same}", f"(b + u) - {same}", "u & 0u", "(u | 1u) & 1u"
        )
        return f"{{ uint u = {value}; report({self.tag()}u, {use}); }}"

    def work(self):
        return self.pick("atomicAdd(data.passes[@], 1u)", "count(@)", "data.passes[@]++")

    def bound(self):
        return self.pick("0u", "1u", "4u", "9u", "(a & 7u)")

    def effect_in_test(self):
        work, bound = self.work(), self.bound()
        return self.loop(
            self.pick(
                f"for (uint i = 0u; ; i++) {{ {work}; if (i == {bound}) break; }}",
                f"for (uint i = 0u; {work}, i < {bound}; i++);",
                f"uint i = 0u; do {work}; while (i++ < {bound});",
                f"for (uint i = 0u; i < {bound}; i++) {work};",
            )
        )

    def killing_callee(self):
        kill = f"{self.pick('kill_if', 'kill_deeper')}(i == data.inputs[1] + {self.pick(0, 2, 9)}u)"
        return self.loop(f"for (uint i = 0u; i < {self.bound()}; i++) {{ {self.work()}; {kill}; }}")


def random_shader(chance, family, pieces):
    writer = Writer(chance)
    body = "".join(f"    {family(writer)}\n" for _ in range(pieces))
    return HEADER + KILLERS * (family == Writer.killing_callee) + START + body + "}\n"


def with_undefined(text):
    return re.sub(rf"OpConstant %uint {UNDEFINED}\b", "OpUndef %uint", text)
