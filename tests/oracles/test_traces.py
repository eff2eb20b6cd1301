"""Facts about glslang's unoptimised output, judged by a trace of its run on a Vulkan device."""

import collections
import random
import re
import struct
import unittest

import call_shaders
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


def instrumented(text, share):
    """The module with reports of the blocks that it enters and of its scalars, and their ids.

    A report takes long to compile, so only a share of them is made, beside those of calls.
    """
    chance, previous = random.Random(len(text)), None
    lines, traced, waiting, function = [], [], [], None
    for line in text.splitlines():
        name, opcode, type_id = found.groups() if (found := RESULT.match(line)) else [None] * 3
        if opcode not in ("OpPhi", "OpVariable", "OpFunctionParameter", "OpLabel"):
            lines += waiting
            waiting = []
        function = name if opcode == "OpFunction" else function
        lines.append(re.sub(r"(OpLoopMerge .*) None", r"\1 DontUnroll", line))
        is_traced = opcode == "OpLabel" or (type_id in AS_WORD and opcode != "OpFunction")
        is_of_call = opcode == "OpFunctionCall" or previous in ("OpFunction", "OpFunctionParameter")
        previous = opcode
        if function not in (None, TRACE) and is_traced and (is_of_call or chance.random() < share):
            at = len(traced)
            word = AS_WORD.get(type_id, "OpCopyObject %uint %number0").format(name)
            traced.append(name)
            waiting.append(f"%word{at} = {word}")
            waiting.append(f"%call{at} = OpFunctionCall %void {TRACE} %number{at} %word{at}")
    start = next(at for at, line in enumerate(lines) if "= OpFunction " in line)
    lines[start:start] = [f"%number{at} = OpConstant %uint {at}" for at in range(len(traced))]
    return "\n".join(lines), traced


def dominates(blocks, above, below):
    while below not in (above, None):
        below = blocks[below].get("idom")
    return below == above


def run_traced(texts, samples_of, share):
    """For each module, (inputs, events) for each sample of inputs."""
    instrumenteds = [instrumented(text, share) for text in texts]
    jobs = [
        (
            tools.assemble(reporter, "--target-env", "vulkan1.0"),
            [struct.pack(f"={INPUTS}I{4 + 8 * MAX_EVENTS}x", *inputs) for inputs in samples],
        )
        for (reporter, _), samples in zip(instrumenteds, samples_of, strict=True)
    ]
    for (_, traced), samples, buffers in zip(
        instrumenteds, samples_of, device.run_all(jobs), strict=True
    ):
        runs = []
        for inputs, buffer in zip(samples, buffers, strict=True):
            used = struct.unpack_from("=I", buffer, 4 * INPUTS)[0]
            assert used < MAX_EVENTS
            records = struct.iter_unpack("=II", buffer[4 * INPUTS + 4 :][: 8 * used])
            runs.append((inputs, [(traced[at], value) for at, value in records]))
        yield runs


def compiled(source, has_phis):
    binary = tools.compile_glsl(source, "--keep-uncalled")
    return tools.disassemble(tools.optimize(binary, "--ssa-rewrite") if has_phis else binary)


def random_samples(chance, count):
    edges = [0, 1, 2, 3, 7, 2**31, 2**32 - 1, chance.getrandbits(32)]
    return [chance.choices(edges, k=INPUTS) for _ in range(count)]


class Traces(unittest.TestCase):
    def judge_value(self, name, fact, value, counts):
        self.assertNotIn("undefined", fact, name)
        if "value" in fact:
            counts["values"] += 1
            counts["values of calls"] += fact["opcode"] == "OpFunctionCall"
            counts["values in callees"] += fact["function"] != "%main"
            self.assertEqual(int(fact["value"]["bits"][0], 16), value, name)
        elif bounds := fact.get("range"):
            counts["ranges"] += 1
            number = value - (bounds["signed"] and value >> 31) * 2**32
            self.assertTrue(int(bounds["min"]) <= number <= int(bounds["max"]), f"{name}: {number}")

    def judge(self, facts, events, counts):
        ids, functions = facts["ids"], facts["functions"]
        # By function, of its latest call: each id's value, and the ids of each value number.
        latest_in, holders_in, last_function = {}, {}, None
        for name, value in events:
            fact = ids[name]
            function = fact["function"]
            blocks = functions[function]["blocks"]
            is_start = "block" not in fact and "idom" not in blocks.get(name, {})
            if is_start and function != last_function:
                latest_in[function], holders_in[function] = {}, collections.defaultdict(set)
            last_function = function if is_start else None
            latest, holders = latest_in[function], holders_in[function]
            if name in blocks:
                self.assertTrue(blocks[name]["executable"], f"{name} ran")
                continue
            self.judge_value(name, fact, value, counts)
            if fact.get("redundantWith") in latest:
                counts["equal calls"] += fact["opcode"] == "OpFunctionCall"
                self.assertEqual(latest[fact["redundantWith"]], value, name)
            latest[name] = value
            if "block" not in fact or "valueNumber" not in fact:
                continue
            for other in holders[fact["valueNumber"]] - {name}:
                # In a loop, an id that does not dominate may be left from an earlier round.
                block = ids[other]["block"]
                is_earlier = block != fact["block"] or ids[other]["line"] < fact["line"]
                if "loop" not in blocks[block] or (
                    is_earlier and dominates(blocks, block, fact["block"])
                ):
                    counts["equal numbers"] += 1
                    self.assertEqual(latest[other], value, f"{name} has the number of {other}")
            holders[fact["valueNumber"]].add(name)
        for function in functions.values():
            counts["dead blocks"] += sum(not b["executable"] for b in function["blocks"].values())

    def test_random_shaders(self):
        chances = [random.Random(seed) for seed in range(9 * program.SCALE)]
        sources = [random_shader(chance, 6) for chance in chances]
        texts = [compiled(source, seed % 3 == 2) for seed, source in enumerate(sources)]
        traces = run_traced(texts, [random_samples(chance, 6) for chance in chances], 1)
        counts = collections.Counter()
        for seed, (source, text, runs) in enumerate(zip(sources, texts, traces, strict=True)):
            blind = program.facts(text)
            loads = [
                re.search(rf"(%\w+) = OpLoad .*\n\s*OpStore %{name} ", text)[1] for name in "abc"
            ]
            for inputs, events in runs:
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

    def test_calls_globals_and_built_ins(self):
        chances = [random.Random(seed) for seed in range(6 * program.SCALE)]
        sources = [call_shaders.random_shader(chance, has_inputs=True) for chance in chances]
        texts = [
            call_shaders.with_aliases(chance, compiled(source, seed % 3 == 2))
            for seed, (chance, source) in enumerate(zip(chances, sources, strict=True))
        ]
        traces = run_traced(texts, [random_samples(chance, 4) for chance in chances], 0.15)
        counts = collections.Counter()
        for seed, (source, text, runs) in enumerate(zip(sources, texts, traces, strict=True)):
            blind = program.facts(text)
            for inputs, events in runs:
                pins = [f"--assume=data.inputs[{at}]={value}" for at, value in enumerate(inputs)]
                if "%gl_LocalInvocationID" in text:
                    lane = inputs[-1] % call_shaders.INVOCATIONS
                    pins.append(f"--assume=gl_LocalInvocationID.x={lane}")
                with self.subTest(f"seed {seed}, inputs {inputs}\n{source}"):
                    self.judge(blind, events, counts)
                    for count in (1, len(pins)):
                        self.judge(program.facts(text, *pins[:count]), events, counts)
        print(dict(counts))
        kinds = ("values of calls", "values in callees", "equal calls", "ranges", "dead blocks")
        self.assertGreater(min(counts[kind] for kind in kinds), 5)

    def test_a_shader_without_inputs_folds_to_its_result(self):
        sources = [
            call_shaders.random_shader(random.Random(seed), has_inputs=False)
            for seed in range(30 * program.SCALE)
        ]
        ending = "    data.used = result;\n}\n"
        texts = [
            compiled(source.removesuffix("}\n") + ending, seed % 3 == 2)
            for seed, source in enumerate(sources)
        ]
        jobs = [(tools.assemble(text, "--target-env", "vulkan1.0"), [bytes(64)]) for text in texts]
        for seed, (text, [buffer]) in enumerate(zip(texts, device.run_all(jobs), strict=True)):
            with self.subTest(f"seed {seed}\n{sources[seed]}"):
                main = re.search(r"%main = OpFunction.*?OpFunctionEnd", text, re.DOTALL)[0]
                stored = re.findall(r"OpStore %\w+ (%\w+)", main)[-1]
                value = program.facts(text)["ids"][stored].get("value", {})
                self.assertEqual(
                    value.get("bits"), [hex(struct.unpack_from("=I", buffer, 4 * INPUTS)[0])]
                )
