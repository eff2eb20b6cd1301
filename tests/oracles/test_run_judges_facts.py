"""Static facts, judged by the values that `run` finds on inputs that the facts know nothing of."""

import collections
import random
import re
import unittest

from value_shaders import INPUTS, random_shader

from support import corpus, program, running, tools

NOTE = re.compile(r"(?m)^\s*(%\w+) = .*; ▸ (.*?)(?: \(\d+ times\))?(?:  ;.*)?$")


def judge(test, text, facts, counts, *options):
    shown = running.call(text, "--explain", "--max-steps=200000", *options)[0].stdout
    notes = dict(NOTE.findall(shown))
    for function in facts["functions"].values():
        for name, block in function["blocks"].items():
            if not block["executable"] and not block.get("assumes"):
                counts["dead blocks"] += 1
                test.assertEqual(notes.get(name), "not run", name)
    for name, note in notes.items():
        fact = facts["ids"][name]
        if (
            "value" in fact
            and not fact["value"]["assumes"]
            and not re.search("[?…]", fact["value"]["text"])
        ):
            counts["values"] += 1
            test.assertEqual(
                set(note.replace(fact["value"]["text"], "").replace("…", "").split(", ")),
                {""},
                name,
            )
        if "range" in fact and not fact["range"]["assumes"]:
            low, high = int(fact["range"]["min"]), int(fact["range"]["max"])
            for number in map(int, re.findall(r"-?\d+", note)):
                counts["ranges"] += 1
                test.assertTrue(
                    any(low <= number + turn <= high for turn in (0, 2**32, -(2**32))), name
                )


class Judge(unittest.TestCase):
    def test_facts_hold_in_runs(self):
        counts = collections.Counter()
        for seed in range(12 * program.SCALE):
            chance = random.Random(seed)
            binary = tools.compile_glsl(random_shader(chance, 6))
            text = tools.disassemble(
                tools.optimize(binary, "--ssa-rewrite") if seed % 2 else binary
            )
            facts = program.facts(text)
            for _ in range(4):
                inputs = chance.choices([0, 1, 2, 3, 2**31, chance.getrandbits(32)], k=INPUTS)
                with self.subTest(seed=seed, inputs=inputs):
                    judge(self, text, facts, counts, f"--assume=data.inputs={str(inputs)[1:-1]}")
        for name, text in corpus.shaders() + corpus.shaders(optimized=True):
            with self.subTest(name):
                judge(self, text, program.facts(text), counts)
        self.assertGreater(min(counts[kind] for kind in ("values", "ranges", "dead blocks")), 20)
