"""Folded values and value numbers of straight-line code, judged by a Vulkan device.

The device reads its inputs from a buffer, so its compiler cannot fold them. The program learns
them as constants, as assumed values, or not at all.
"""

import collections
import math
import random
import unittest

import value_bounds as bounds
import value_instructions as instructions
import value_probe as probe
import value_types as types
from value_programs import Program

from support import device, program, tools

APPROXIMATE = {"device", "precision", "fast-math"}


def setUpModule():
    for example in probe.wrong_on_device().values():
        print(f"this device is wrong, so the definition judges in its place: {example}")


def doubts(fact):
    """Not `rounding`: lavapipe rounds to nearest, and NoContraction keeps the steps apart."""
    return APPROXIMATE.intersection(fact["value"]["assumes"])


def bits_of(fact):
    return [bits and int(bits, 16) for bits in fact["value"]["bits"]]


def agree(fact, actual):
    return all(said in (None, bits) for said, bits in zip(bits_of(fact), actual, strict=True))


def every_instruction(forms):
    """One instruction for each form. They share inputs, as loads are slow to compile."""
    shader, inputs = Program(), {}
    for form in forms:
        for place in enumerate(form.operands):
            if place not in inputs:
                inputs[place] = shader.input(place[1])
    for form in forms:
        shader.apply(form, [inputs[place] for place in enumerate(form.operands)])
    return shader


def random_chain(chance, forms, length):
    """Instructions on inputs, constants and recent results. Some repeat an earlier one."""
    shader, pools = Program(is_chain=True), collections.defaultdict(list)
    for name in sorted({name for form in forms for name in form.operands}):
        pools[name] += [shader.input(name), shader.input(name)]

    def operand(name):
        if chance.random() < 0.3:
            bits = [types.sample(chance, scalar, 0.4) for scalar, _ in types.scalars(name)]
            return shader.constant(name, bits)
        return chance.choice(pools[name][-3:] if chance.random() < 0.6 else pools[name][:2])

    for _ in range(length):
        if shader.results and chance.random() < 0.2:
            form, operands = chance.choice(list(shader.results.values()))
            if len(set(form.operands)) == 1:
                operands = chance.sample(operands, len(operands))
        else:
            form = chance.choice(forms)
            operands = [operand(name) for name in form.operands]
        pools[form.result].append(shader.apply(form, operands))
    return shader


class Run:
    """One set of inputs: what the device computed, and what the program says given them."""

    def __init__(self, shader, reporter, inputs, buffer, pinned):
        self.shader = shader
        self.actual = {result: reporter.read(buffer, result) for result in shader.results}
        if pinned:
            self.ids = program.facts(shader.text(), *shader.pins(inputs))["ids"]
        else:
            self.ids = program.facts(shader.with_constants(inputs).text())["ids"]
        for result, (form, operands) in shader.results.items():
            given = self.ids[operands[0]]
            if form in probe.wrong_on_device() and "value" in given:
                self.actual[result] = probe.by_definition(form, bits_of(given)[0])
        # The results that every device must agree on, down to the inputs.
        self.fixed = self.ids.keys() - shader.results.keys()
        for result, (_, operands) in shader.results.items():
            fact = self.ids[result]
            is_exact = "value" in fact and not doubts(fact) and None not in fact["value"]["bits"]
            if is_exact and self.fixed.issuperset(operands) and not self.lost_zero_sign(result):
                self.fixed.add(result)

    def lost_zero_sign(self, result):
        """Lavapipe drops it when it merges instructions, even under SignedZeroInfNanPreserve.

        A single instruction may drop it only where the value is marked.
        """
        fact = self.ids[result]
        if "value" not in fact or not (
            self.shader.is_chain or "rounding" in fact["value"]["assumes"]
        ):
            return False
        kinds = [scalar for scalar, _ in types.scalars(self.shader.type_of[result])]
        scalars = zip(kinds, bits_of(self.ids[result]), self.actual[result], strict=True)
        return any(
            k[0] == "f" and {said, actual} == {0, 2 ** (types.width(k) - 1)}
            for k, said, actual in scalars
        )

    def balls(self, name):
        scalar = types.scalars(self.shader.type_of[name])[0][0]
        return [bounds.Ball(scalar, types.real(scalar, bits)) for bits in bits_of(self.ids[name])]

    def describe(self, result):
        form, operands = self.shader.results[result]
        given = [self.ids[name].get("value", {}).get("text") for name in operands]
        said = self.ids[result].get("value")
        actual = list(map(hex, self.actual[result]))
        return f"{result}: {form.name} {form.result} of {given} is {actual}, not {said}"

    def is_near(self, result):
        """Within Vulkan's error of the device's result. None where any result is allowed."""
        form, operands = self.shader.results[result]
        scalar = types.scalars(form.result)[0][0]
        if form.name == "PackHalf2x16":
            said, actual = bits_of(self.ids[result])[0], self.actual[result][0]
            return all(abs((said >> at) % 2**16 - (actual >> at) % 2**16) <= 1 for at in (0, 16))
        if form.name.startswith("Unpack"):
            allowed = [ball / 1 for ball in self.balls(result)]
        else:
            allowed = bounds.allowed(form.name, [self.balls(name) for name in operands])
        if allowed is None or not all(math.isfinite(ball.value) for ball in allowed):
            return None
        actual = [types.real(scalar, bits) for bits in self.actual[result]]
        return all(
            abs(said.value - ball.value) <= ball.error and abs(said.value - real) <= 2 * ball.error
            for said, ball, real in zip(self.balls(result), allowed, actual, strict=True)
        )


class Values(unittest.TestCase):
    def setUp(self):
        self.chance = random.Random(self.id())
        self.counts = collections.Counter()
        self.judged = set()
        self.faults = []

    def tearDown(self):
        print(self.id(), dict(self.counts))
        if self.faults:
            self.fail("\n".join([f"{len(self.faults)} faults:", *self.faults[:40]]))

    def runs(self, shaders, rounds):
        """For each shader, a list of Runs."""
        reporters, samples, jobs = [shader.for_device() for shader in shaders], [], []
        for reporter in reporters:
            binary = tools.assemble(reporter.text(), "--target-env", "vulkan1.3")
            self.assertIsNone(tools.validate(binary, "--target-env", "vulkan1.3"))
            scalars = [reporter.type_of[name] for name in reporter.inputs]
            wildness = [(0, 0.01, 0.2, 0.6, 1)[at % 5] for at in range(rounds)]
            samples.append([[types.sample(self.chance, s, w) for s in scalars] for w in wildness])
            jobs.append((binary, [reporter.buffer(inputs) for inputs in samples[-1]]))
        for at, buffers in enumerate(device.run_all(jobs)):
            yield [
                Run(shaders[at], reporters[at], samples[at][turn], buffer, pinned=turn % 2)
                for turn, buffer in enumerate(buffers)
            ]

    def judge_values(self, run):
        for result, (form, operands) in run.shader.results.items():
            fact = run.ids[result]
            verdict = None
            if run.lost_zero_sign(result):
                self.counts["lost the sign of zero"] += 1
            elif "value" in fact and run.fixed.issuperset(operands):
                if not doubts(fact):
                    verdict = agree(fact, run.actual[result])
                elif doubts(fact) == {"precision"}:
                    verdict = run.is_near(result)
            elif "undefined" not in fact and run.fixed.issuperset(operands):
                self.counts["not folded"] += 1
            if verdict is not None:
                self.counts["near" if doubts(fact) else "exact"] += 1
                self.judged.add(form)
            if verdict is False:
                self.faults.append(run.describe(result))

    def judge_blind(self, ids, run):
        """`ids` are facts found without the inputs, so they hold for every defined result."""
        holders = {}
        for result in filter(run.fixed.__contains__, run.shader.results):
            actual = run.actual[result]
            first = holders.setdefault(ids[result].get("valueNumber", result), result)
            self.counts["equal numbers"] += first != result
            if actual != run.actual[first]:
                self.faults.append(f"{run.describe(result)}, yet it has the number of {first}")
            if "value" in ids[result] and not doubts(ids[result]):
                self.counts["known without inputs"] += 1
                if not agree(ids[result], actual):
                    self.faults.append(f"{run.describe(result)}, or {ids[result]['value']}")

    def judge_each(self, *groups):
        for runs in self.runs([every_instruction(forms) for forms in groups], 30 * program.SCALE):
            for run in runs:
                self.judge_values(run)
        self.assertEqual({form for forms in groups for form in forms} - self.judged, set())

    def test_integers(self):
        widths = [instructions.integer(t) for t in ("i8", "i16", "i32", "i64")]
        self.judge_each(sum(widths, instructions.logic()))

    def test_floats(self):
        kinds = (instructions.arithmetic, instructions.functions)
        self.judge_each([form for t in ("f16", "f32", "f64") for kind in kinds for form in kind(t)])

    def test_vectors_and_matrices(self):
        self.judge_each(instructions.linear("f32") + instructions.composites("i32x2"))

    def test_conversions(self):
        self.judge_each(instructions.conversions() + instructions.packing())

    def test_chains(self):
        floats = [f for f in instructions.arithmetic("f32") if f not in probe.wrong_on_device()]
        families = [
            instructions.integer("i32") + instructions.logic(),
            instructions.integer("i32x2") + instructions.composites("i32x2") * 3,
            floats + instructions.composites("f32x2"),
            instructions.integer("i8")
            + instructions.integer("i64")
            + instructions.conversions((8, 64)),
        ]
        shaders = [random_chain(self.chance, forms, 60) for forms in families * 2 * program.SCALE]
        for shader, runs in zip(shaders, self.runs(shaders, 5), strict=True):
            blind = program.facts(shader.text())["ids"]
            for run in runs:
                self.judge_values(run)
                self.judge_blind(blind, run)
        self.assertLess(self.counts["lost the sign of zero"], self.counts["exact"] / 500)
        self.assertGreater(self.counts["equal numbers"], 100)
        self.assertGreater(self.counts["known without inputs"], 100)
