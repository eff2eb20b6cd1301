"""Facts about glslang's unoptimised output, judged by a trace of its run on a Vulkan device."""

import collections
import random
import re
import struct
import unittest

from value_shaders import INPUTS, random_shader

from support import device, program, tools

TRACE = "%trace_u1_u1_"
MAX_EVENTS = 1 << 14
RESULT = re.compile(r"\s*(%\w+) = (Op\w+) ?(%\w+)?")
AS_WORD = {
    "%uint": "OpCopyObject %uint {}",
    "%int": "OpBitcast %uint {}",
    "%bool": "OpSelect %uint {} %number1 %number0",
}


def instrumented(text):
    """The module with a report of each block that it enters and each scalar, and their ids."""
    lines, traced, waiting, function = [], [], [], None
    for line in text.splitlines():
        name, opcode, type_id = found.groups() if (found := RESULT.match(line)) else [None] * 3
        if opcode not in ("OpPhi", "OpVariable"):
            lines += waiting
            waiting = []
        function = name if opcode == "OpFunction" else function
        lines.append(re.sub(r"(OpLoopMerge .*) None", r"\1 DontUnroll", line))
        if function == "%main" and (opcode == "OpLabel" or type_id in AS_WORD):
            at = len(traced)
            word = AS_WORD.get(type_id, "OpCopyObject %uint %number0").format(name)
            traced.append(name)
            waiting.append(f"%word{at} = {word}")
            waiting.append(f"%call{at} = OpFunctionCall %void {TRACE} %number{at} %word{at}")
    start = next(at for at, line in enumerate(lines) if "= OpFunction " in line)
    lines[start:start] = [f"%number{at} = OpConstant %uint {at}" for at in range(len(traced))]
    return "\n".join(lines), traced


class Traces(unittest.TestCase):
    def judge(self, facts, events, counts):
        ids, blocks = facts["ids"], facts["functions"]["%main"]["blocks"]

        def dominates(above, below):
            while below not in (above, None):
                below = blocks[below].get("idom")
            return below == above

        latest, holders = {}, collections.defaultdict(set)
        for name, value in events:
            fact = ids[name]
            if name in blocks:
                self.assertTrue(blocks[name]["executable"], f"{name} ran")
                continue
            self.assertNotIn("undefined", fact, name)
            if "value" in fact:
                counts["values"] += 1
                self.assertEqual(int(fact["value"]["bits"][0], 16), value, name)
            if "redundantWith" in fact and fact["redundantWith"] in latest:
                self.assertEqual(latest[fact["redundantWith"]], value, name)
            for other in holders[fact["valueNumber"]] - {name}:
                # In a loop, an id that does not dominate may be left from an earlier round.
                block = ids[other]["block"]
                is_earlier = block != fact["block"] or ids[other]["line"] < fact["line"]
                if "loop" not in blocks[block] or (is_earlier and dominates(block, fact["block"])):
                    counts["equal numbers"] += 1
                    self.assertEqual(latest[other], value, f"{name} has the number of {other}")
            latest[name] = value
            holders[fact["valueNumber"]].add(name)
        counts["dead blocks"] += sum(not block["executable"] for block in blocks.values())

    def test_random_shaders(self):
        cases, jobs = [], []
        for seed in range(9 * program.SCALE):
            chance = random.Random(seed)
            source = random_shader(chance, 6)
            binary = tools.compile_glsl(source, "--keep-uncalled")
            # Every third has phis in place of its simpler locals.
            text = tools.disassemble(
                tools.optimize(binary, "--ssa-rewrite") if seed % 3 == 2 else binary
            )
            reporter, traced = instrumented(text)
            edges = [0, 1, 2, 3, 7, 2**31, 2**32 - 1, chance.getrandbits(32)]
            samples = [chance.choices(edges, k=INPUTS) for _ in range(6)]
            buffers = [
                struct.pack(f"={INPUTS}I{4 + 8 * MAX_EVENTS}x", *inputs) for inputs in samples
            ]
            cases.append((seed, source, text, traced, samples))
            jobs.append((tools.assemble(reporter, "--target-env", "vulkan1.0"), buffers))

        counts = collections.Counter()
        for (seed, source, text, traced, samples), buffers in zip(
            cases, device.run_all(jobs), strict=True
        ):
            blind = program.facts(text)
            loads = [
                re.search(rf"(%\w+) = OpLoad .*\n\s*OpStore %{name} ", text)[1] for name in "abc"
            ]
            for inputs, buffer in zip(samples, buffers, strict=True):
                used = struct.unpack_from("=I", buffer, 4 * INPUTS)[0]
                self.assertLess(used, MAX_EVENTS)
                records = struct.iter_unpack("=II", buffer[4 * INPUTS + 4 :][: 8 * used])
                events = [(traced[at], value) for at, value in records]
                pins = [
                    f"--assume={name}={value}" for name, value in zip(loads, inputs, strict=True)
                ]
                with self.subTest(f"seed {seed}, inputs {inputs}\n{source}"):
                    self.judge(blind, events, counts)
                    self.judge(program.facts(text, *pins), events, counts)
        print(dict(counts))
        self.assertGreater(
            min(counts[kind] for kind in ("values", "equal numbers", "dead blocks")), 20
        )
