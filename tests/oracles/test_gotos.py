"""Pseudo-code of any control flow, however tangled and whatever its merge instructions say, means
what the branches do. It is compiled as C, and compared with a walk over the blocks."""

import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import program, tools

HEADER = """OpCapability Kernel
OpMemoryModel Logical OpenCL
%uint = OpTypeInt 32 0
%bool = OpTypeBool
%ptr = OpTypePointer Function %uint
%fn = OpTypeFunction %uint %uint
%one = OpConstant %uint 1
%two = OpConstant %uint 2
%five = OpConstant %uint 5
"""
WORK = """%l@ = OpLoad %uint %v
%m@ = OpIMul %uint %x@ %five
%k@ = OpIAdd %uint %m@ %l@
%z@ = OpBitwiseXor %uint %k@ %y@
%w@ = OpIAdd %uint %l@ %one
OpStore %v %w@
%t@ = OpUMod %uint %z@ %five
%q@ = OpULessThan %bool %t@ %two
"""
BRANCHES = [
    "OpReturnValue %z@",
    "OpBranch %b{}",
    "OpBranchConditional %q@ %b{} %b{}",
    "OpSwitch %t@ %b{} 1 %b{} 3 %b{}",
]
MAX_STEPS = 300


class Tangle:
    """Each block has the phis x and y, which take x, y or z from the block before."""

    def __init__(self, dice):
        self.dice, self.last = dice, dice.randint(2, 9)
        self.targets = [
            [dice.randint(1 if dice.random() < 0.4 else block + 1, self.last) for _ in range(count)]
            for block, count in enumerate(dice.choices([1, 2, 2, 2, 3], k=self.last))
        ] + [[]]
        self.passed = {
            (block, to): dice.choices("xyz", k=2)
            for block, targets in enumerate(self.targets)
            for to in targets
        }

    def block(self, block):
        lines = ["%b@ = OpLabel"]
        for i, name in enumerate("xy"):
            edges = [f"%{p[i]}{b} %b{b}" for (b, to), p in self.passed.items() if to == block]
            phi = f"OpPhi %uint {' '.join(edges)}" if edges else "OpCopyObject %uint %s"
            lines.append(f"%{name}@ = {phi}")
        first, second = (self.dice.randint(1, self.last) for _ in range(2))
        merges = [f"OpSelectionMerge %b{first} None", f"OpLoopMerge %b{first} %b{second} None"]
        targets = self.targets[block]
        lines += [WORK, self.dice.choice(merges * bool(targets) + [""] * 4)]
        return "\n".join([*lines, BRANCHES[len(targets)].format(*targets)]).replace("@", str(block))

    def text(self, index):
        blocks = "\n".join(map(self.block, range(self.last + 1)))
        text = "%s = OpFunctionParameter %uint\n%e = OpLabel\n%v = OpVariable %ptr Function %one\n"
        text += f"OpBranch %b0\n{blocks}\nOpFunctionEnd\n"
        text = re.sub(
            r"%([a-z])(\d*)\b", lambda id: f"%{index + 1}{ord(id[1]):03}1{id[2]:0>2}", text
        )
        return f"%f{index} = OpFunction %uint None %fn\n{text}"

    def run(self, start):
        """None if it takes too long."""
        block, x, y = 0, start, start
        for step in range(1, MAX_STEPS):
            z, targets = ((x * 5 + step) ^ y) % 2**32, self.targets[block]
            if not targets:
                return z
            side = int(z % 5 >= 2) if len(targets) == 2 else {1: 1, 3: 2}.get(z % 5, 0)
            to = targets[side % len(targets)]
            x, y = ({"x": x, "y": y, "z": z}[name] for name in self.passed[block, to])
            block = to
        return None


class Gotos(unittest.TestCase):
    def test_tangled_functions_give_their_results(self):
        tangles = [Tangle(random.Random(seed)) for seed in range(300 * program.SCALE)]
        text = HEADER + "".join(tangle.text(i) for i, tangle in enumerate(tangles))
        # C wants a statement after a label.
        code = re.sub(r"(?m):$", ":;", program.output("pseudo", "-", stdin=text))
        self.assertIn("goto", code)
        results = {
            f"f{i}({start})": tangle.run(start)
            for i, tangle in enumerate(tangles)
            for start in (1, 8, 77, 999331)
        }
        tests = "".join(
            f'if ({call} != {result}u) puts("{call}");\n'
            for call, result in results.items()
            if result is not None
        )
        start = "#include <stdbool.h>\n#include <stdio.h>\ntypedef unsigned uint;\n"
        with tempfile.TemporaryDirectory() as folder:
            binary = Path(folder, "tangles")
            source = f"{start}{code}int main(void) {{\n{tests}}}\n"
            done = tools.call("cc", "-w", "-x", "c", "-o", binary, "-", stdin=source)
            self.assertEqual(done.returncode, 0, done.stderr[:2000])
            wrong = subprocess.check_output([binary], timeout=program.PATIENCE)
        self.assertEqual(wrong, b"")
