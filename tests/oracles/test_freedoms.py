"""Whatever is said without a mark must hold on a device that may fold, fuse and reorder.

The device reads its inputs from a buffer, and the program is told them. So the program computes
what the driver cannot, and the driver rearranges it. The constants in the code both can fold.
"""

import collections
import random
import re
import struct
import unittest

import freedom_shaders as shaders
from freedom_shaders import INPUTS, MAX_TAGS, Writer

from support import device, program, tools

REPORT = re.compile(r"(%\w+) = OpFunctionCall %void %report\w+ %uint_(\d+) (%\w+)")
INPUT = re.compile(r"(%\w+) = OpLoad .*\n\s*OpStore %[abc] ")
CERTAIN = {"pinned"}
SAMPLES = [(1000, 3, 7), (16777216, 4, 10), (1, 0, 30), (6, 1, 1)]


def is_marked(fact):
    return bool(set(fact.get("assumes", ())) - CERTAIN)


class Outcome:
    """What one run left in the buffer, by tag."""

    def __init__(self, buffer):
        words = struct.unpack_from(f"={3 * MAX_TAGS}I", buffer, 4 * INPUTS)
        self.passes, self.reached, self.values = (words[at * MAX_TAGS :] for at in range(3))


class Freedoms(unittest.TestCase):
    def setUp(self):
        self.counts = collections.Counter()
        self.faults = []

    def claim(self, kind, fact, holds, words):
        if not is_marked(fact):
            self.counts[kind] += 1
            self.faults += [words] * (not holds)
        elif not holds:
            self.counts[f"marked {kind} that differ"] += 1

    def judge_reports(self, text, facts, outcome):
        blocks = facts["functions"]["%main"]["blocks"]
        for call, tag, value in REPORT.findall(text):
            reached, actual = outcome.reached[int(tag)], outcome.values[int(tag)]
            block = blocks[facts["ids"][call]["block"]]
            if not block["executable"]:
                self.claim("dead blocks", block, not reached, f"report {tag} ran in a dead block")
            said = facts["ids"][value].get("value")
            if reached and said and value != "%uint_0":
                holds = int(said["bits"][0], 16) == actual
                self.claim("values", said, holds, f"report {tag} is {actual:#x}, not {said}")

    def judge_loops(self, text, facts, outcome):
        for header, loop in facts["functions"]["%main"].get("loops", {}).items():
            tag = int(REPORT.findall(text, 0, text.index(f"{header} = OpLabel"))[-1][1])
            said = re.fullmatch(r"(at most )?(\d+)( .*)?", loop.get("tripCountText", ""))
            if said and outcome.reached[tag]:
                actual, count = outcome.passes[tag], int(said[2])
                holds = actual <= count if said[1] else actual == count
                kind = "bounds" if said[1] else "counts"
                self.claim(kind, loop, holds, f"loop {tag} ran {actual} times, not {said[0]}")

    def judge(self, family, rounds, pieces, stage="comp"):
        sources = [
            shaders.random_shader(random.Random(seed), family, pieces)
            for seed in range(rounds * program.SCALE)
        ]
        texts = [
            shaders.with_undefined(tools.disassemble(tools.compile_glsl(source, stage=stage)))
            for source in sources
        ]
        buffers = [struct.pack(f"={INPUTS}I{12 * MAX_TAGS}x", *inputs) for inputs in SAMPLES]
        jobs = [(tools.assemble(text, "--target-env", "vulkan1.0"), buffers) for text in texts]
        for source, text, results in zip(sources, texts, device.run_all(jobs, stage), strict=True):
            blind = program.facts(text)
            for inputs, buffer in zip(SAMPLES, results, strict=True):
                pairs = zip(INPUT.findall(text), inputs, strict=True)
                told = program.facts(text, *(f"--assume={name}={value}" for name, value in pairs))
                for facts in (blind, told):
                    self.judge_reports(text, facts, Outcome(buffer))
                    self.judge_loops(text, facts, Outcome(buffer))
                if self.faults:
                    self.fail("\n".join([*self.faults, f"with the inputs {inputs}, in", source]))
        print(self.id(), dict(self.counts))

    def test_float_arithmetic(self):
        self.judge(Writer.arithmetic, 8, 30)
        self.assertGreater(min(self.counts["values"], self.counts["dead blocks"]), 30)

    def test_float_counters(self):
        self.judge(Writer.float_loop, 2, 10)
        self.assertGreater(self.counts["counts"], 10)

    def test_undefined_values(self):
        self.judge(Writer.undefined, 2, 30)
        self.assertGreater(self.counts["values"], 10)

    def test_effects_in_exit_tests(self):
        self.judge(Writer.effect_in_test, 3, 12)
        self.assertGreater(self.counts["counts"], 100)

    def test_callees_that_kill(self):
        self.judge(Writer.killing_callee, 3, 4, stage="frag")
        self.assertGreater(self.counts["bounds"], 10)
