"""Seeded compute shaders run in the interpreter: what is called uniform never differs.

Each probe prints a value, and a number that tells apart the iterations and calls that lead there.
Invocations that print the same number at the same line ran that instruction together.
"""

import json
import random
import unittest
from collections import Counter, defaultdict

from support import program, tools

WIDTH, HEIGHT, GROUPS, SUBGROUP = 8, 2, 2, 4
SIZE = WIDTH * HEIGHT
GROUP_SIZES = {"uniform": SIZE * GROUPS, "workgroup": SIZE, "subgroup": SUBGROUP, "varying": 1}
HEAD = f"""#version 450
#extension GL_EXT_debug_printf : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = {WIDTH}, local_size_y = {HEIGHT}) in;
layout(push_constant) uniform Push {{ uint seed; }};
struct Pair {{ uint first; uvec2 second; }};
uint kept = 1;
"""
LOCALS = (
    "uint a = 1, b = seed, c = 3; uvec3 v = uvec3(1, 2, 3); Pair p = Pair(4, uvec2(5, 6));"
    "uint list[3] = uint[](7, 8, 9);"
)
PLACES = ["a", "b", "c", "a", "b", "v.x", "v.z", "p.first", "p.second.y", "list[1]", "kept"]
SOURCES = [
    "gl_LocalInvocationID.x",
    "gl_GlobalInvocationID.y",
    "gl_GlobalInvocationID.z",
    "gl_WorkGroupID.x",
    "gl_SubgroupID",
]


class Writer:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.count = 0
        self.callees = []

    def number(self):
        self.count += 1
        return self.count

    def value(self, depth=2):
        roll = self.dice.random()
        if roll < 0.05:
            return self.dice.choice(SOURCES)
        if roll < 0.55 or not depth:
            return self.dice.choice([*PLACES, "seed", "2u", "5u"])
        x, y = self.value(depth - 1), self.value(depth - 1)
        return self.dice.choice(
            [
                *[f"({x} + {y})", f"({x} * 3 ^ {y})", f"list[{x} % 3]"] * 2,
                f"({x} < {y} ? a : b)",
                f"subgroupBroadcastFirst({x})",
                f"subgroup{self.dice.choice(['Add', 'Max', 'InclusiveAdd'])}({x})",
            ]
        )

    def condition(self):
        if self.dice.random() < 0.25:
            return f"{self.dice.choice(SOURCES)} % 3 == {self.dice.randrange(2)}"
        place = self.dice.choice(PLACES)
        return self.dice.choice(
            [
                f"{self.value()} % 3 != 0",
                f"{self.value()} % 2 == 0",
                f"{place} == subgroupBroadcastFirst({place})",
                f"subgroupAllEqual({place})",
            ]
        )

    def probe(self, way):
        value = f"{self.dice.choice(PLACES)} * 65537 + {self.number()}"
        return f'debugPrintfEXT("%u %u", {way}, {value});'

    def loop(self, depth, way, exits):
        i = f"i{self.number()}"
        body = self.block(depth - 1, f"({way} * 7 + {i})", [*exits, "break;", "continue;"])
        bound = self.dice.choice(["3", f"{self.value(1)} % 4"])
        return f"for (uint {i} = 0; {i} < {bound}; {i}++) {{ c += {i}; {body} }}"

    def statement(self, depth, way, exits):
        roll = self.dice.random()
        place = self.dice.choice(PLACES)
        if roll < 0.3 or not depth:
            return self.dice.choice(
                [
                    *[f"{place} = {self.value()};", f"{place} = {self.dice.randrange(9)};"] * 3,
                    f"list[{self.value(1)} % 3] = {self.value(1)};",
                    "v.xz = v.zx;",
                    "v = v.yzx + p.second.xyx;",
                ]
            )
        if roll < 0.4 and self.callees:
            callee, out = self.dice.choice(self.callees), self.dice.choice("abc")
            return f"{place} = {callee}({way} * 1009 + {self.number()}, {self.value()}, {out});"
        if roll < 0.52:
            leave = f"{place} = 11; {self.probe(way)} {self.dice.choice(exits)}"
            return f"if ({self.condition()}) {{ {leave} }}"
        first, second = (self.block(depth - 1, way, exits) for _ in range(2))
        if roll < 0.72:
            return f"if ({self.condition()}) {{ {first} }} else {{ {second} }}"
        if roll < 0.78:
            return f"switch ({self.value()} % 3) {{ case 0: {first} break; case 1: {second} }}"
        return self.loop(depth, way, exits)

    def block(self, depth, way, exits):
        count = self.dice.randrange(1, 3 + depth // 2)
        return "\n".join(self.statement(depth, way, exits) + self.probe(way) for _ in range(count))

    def shader(self):
        text = HEAD
        for name in ("inner", "outer"):
            body = self.block(2, "way", ["{ result = a; return b; }"])
            text += f"uint {name}(uint way, uint given, inout uint result) {{ {LOCALS}"
            text += f"a = given; c = result; {body} result = c; return a; }}\n"
            self.callees.append(name)
        parts = "".join(f"{{ {LOCALS} {self.block(3, '1u', ['a++;'])} }}" for _ in range(3))
        return text + f"void main() {{ {parts} {LOCALS} {self.block(2, '1u', ['return;'])} }}\n"


class Agreement(unittest.TestCase):
    def check_module(self, text, tally, *, keeps_structure):
        facts, lines = program.facts(text), text.split("\n")
        options = ["--groups", f"{GROUPS},1,1", "--subgroup-size", SUBGROUP, "--assume", "seed=4"]
        report = json.loads(
            program.run("run", "-", "--format", "json", *options, stdin=text).stdout
        )
        printed = defaultdict(list)
        for item in report["prints"]:
            printed[item["line"]].append((item["invocation"], *item["text"].split()))
        for line, prints in printed.items():
            words = lines[line - 1].split()
            probe, value = facts["ids"][words[0]], facts["ids"][words[-1]]
            block = facts["functions"][probe["function"]]["blocks"][probe["block"]]
            tally.update([f"value {value['uniformity']}", f"block {block['uniformity']}"])

            size = GROUP_SIZES[value["uniformity"]]
            seen = {}
            # The optimiser may leave a definition in a loop that the probe is not in.
            for invocation, way, number in prints if value.get("block") == probe["block"] else []:
                first = seen.setdefault((invocation // size, way), number)
                self.assertEqual(number, first, f"the value on line {line}")

            # It may also move the last block of a loop out of that.
            size = GROUP_SIZES[block["uniformity"]]
            visits = defaultdict(list)
            for invocation, way, _ in prints:
                visits[invocation].append(way if keeps_structure else None)
            for invocation in range(SIZE * GROUPS):
                leader = invocation - invocation % size
                self.assertEqual(visits[invocation], visits[leader], f"the block of line {line}")

    def test_what_is_called_uniform_never_differs(self):
        tally = Counter()
        for seed in range(12 * program.SCALE):
            binary = tools.compile_glsl(Writer(seed).shader(), "--target-env", "vulkan1.1")
            for module in (binary, tools.optimize(binary)):
                with self.subTest(seed=seed, optimised=module is not binary):
                    text = tools.disassemble(module)
                    self.check_module(text, tally, keeps_structure=module is binary)
        for kind in ("value", "block"):
            for level in GROUP_SIZES:
                self.assertGreater(tally[f"{kind} {level}"], 5, tally)


if __name__ == "__main__":
    unittest.main()
