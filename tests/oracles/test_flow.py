"""Facts and rewrites of kernels with unstructured control flow, judged by interpreting them."""

import collections
import random
import unittest

from flow_programs import CONSTANTS, PURE, Run, random_kernel

from support import program, tools
from support.rewriting import FILE_REWRITES, PEELINGS, peel, rewrite

DEFAULT_SETTING = 3


def number(operand, values):
    return values[operand] if isinstance(operand, str) else int(operand["bits"][0], 16)


class Flow(unittest.TestCase):
    def judge(self, facts, run, granted, counts):
        ids, function = facts["ids"], facts["functions"]["%main"]
        blocks, loops = function["blocks"], function["loops"]

        def holds(fact):
            return fact is not None and granted.issuperset(fact.get("assumes", []))

        rounds = {}  # of the loops that the run is in
        for name, value in run:
            fact = ids[name]
            if name in blocks:
                self.assertTrue(blocks[name]["executable"] or not holds(blocks[name]), name)
                for header in [h for h in rounds if name not in loops[h]["blocks"]]:
                    taken = rounds.pop(header)
                    if holds(loops[header]) and "backedgeCount" in loops[header]:
                        counts["exact counts"] += 1
                        self.assertEqual(loops[header]["backedgeCount"], taken, header)
                if name in loops:
                    rounds[name] = rounds.get(name, -1) + 1
                    if holds(loops[name]) and "maxBackedgeCount" in loops[name]:
                        self.assertLessEqual(rounds[name], loops[name]["maxBackedgeCount"], name)
            elif "function" in fact:
                self.assertNotIn("undefined", fact, name)
                if holds(fact.get("value")):
                    counts["values"] += 1
                    self.assertEqual(number(fact["value"], None), value, name)
                if "redundantWith" in fact:
                    counts["redundant"] += 1
                    self.assertEqual(run.values[fact["redundantWith"]], value, name)
                if holds(form := fact.get("simplified")):
                    counts["simplified"] += 1
                    operands = (number(operand, run.values) for operand in form["operands"])
                    simpler = PURE[form["opcode"]](*operands)
                    self.assertEqual(simpler & 255, value, name)
                evolution = fact.get("evolution")
                if evolution and all(evolution[k].lstrip("-").isdigit() for k in ("start", "step")):
                    counts["recurrences"] += 1
                    moved = int(evolution["step"]) * rounds[evolution["loop"]]
                    self.assertEqual((int(evolution["start"]) + moved) & 255, value, name)

    def check(self, text, chance, counts):
        facts = program.facts(text)
        rewritten = text
        if headers := list(facts["functions"]["%main"]["loops"]):
            header = chance.choice(headers)
            peeled = peel(text, header, chance.choice(PEELINGS), chance.randint(1, 3))
            counts["peeled"] += not peeled.returncode
            rewritten = text if peeled.returncode else peeled.stdout
        for option in chance.sample(FILE_REWRITES, len(FILE_REWRITES)):
            rewritten = rewrite(rewritten, option)
        for _ in range(6):
            a, b, other = chance.choices([*CONSTANTS, chance.getrandbits(8)], k=3)
            setting = chance.choice([DEFAULT_SETTING, other])
            inputs = a, b, setting, chance.getrandbits(1)
            before, after = Run(text, *inputs), Run(rewritten, *inputs)
            granted = {"spec-defaults"} if setting == DEFAULT_SETTING else set()
            self.judge(facts, before, granted, counts)
            collections.deque(after, maxlen=0)
            common = None if before.has_ended else min(len(before.output), len(after.output))
            self.assertEqual(before.output[:common], after.output[:common], rewritten)

    def test_random_kernels(self):
        counts = collections.Counter()
        for seed in range(40 * program.SCALE):
            chance = random.Random(seed)
            text = random_kernel(chance)
            if seed % 2:
                with_phis = tools.optimize(
                    tools.assemble(text), "--skip-validation", "--ssa-rewrite"
                )
                text = tools.disassemble(with_phis)
            with self.subTest(f"seed {seed}\n{text}"):
                self.check(text, chance, counts)
        print(dict(counts))
        self.assertEqual(len(+counts), 6)
