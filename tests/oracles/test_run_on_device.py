"""Seeded shaders give under `run` what they give on lavapipe."""

import random
import struct
import unittest

from run_shaders import INVOCATIONS, SAMPLED, WORDS, Picture, cooperative_shader, sampling_shader

from support import device, program, running, tools


def subgroup_size():
    """It follows the width of the processor's vectors."""
    probe = (
        "layout(binding = 0) buffer Data { uint size; }; void main() { size = gl_SubgroupSize; }"
    )
    ((result,),) = device.run_all([(running.compiled(probe), [bytes(4)])])
    return struct.unpack("=I", result)[0]


class OnDevice(unittest.TestCase):
    def test_shared_memory_subgroups_and_storage_images(self):
        size, sources, jobs = subgroup_size(), [], []
        for seed in range(10 * program.SCALE):
            chance = random.Random(seed)
            sources.append(cooperative_shader(chance))
            binary = running.compiled(sources[-1])
            buffers = [chance.randbytes(4 * WORDS * INVOCATIONS) for _ in range(2)]
            jobs.append((tools.optimize(binary) if seed % 2 else binary, buffers))
        for source, (binary, buffers), results in zip(
            sources, jobs, device.run_all(jobs), strict=True
        ):
            for buffer, expected in zip(buffers, results, strict=True):
                with self.subTest(source):
                    options = f"--subgroup-size={size}", "--buffer=0.0=data"
                    found = running.report(binary, *options, files={"data": buffer})
                    self.assertEqual(found["findings"], [])
                    self.assertEqual(found["buffers"]["0.0"].hex(" ", 4), expected.hex(" ", 4))

    def compare_samples(self, stage):
        cases, jobs = [], []
        for seed in range(2 * len(SAMPLED) * program.SCALE):
            chance = random.Random(f"{stage} {seed}")
            picture = Picture(chance, SAMPLED[seed % len(SAMPLED)])
            source, calls = sampling_shader(chance, picture, stage)
            cases.append((picture, calls))
            jobs.append((running.compiled(source, stage), [bytes(16 * len(calls))]))
        results = device.run_all(jobs, stage, [picture.record() for picture, _ in cases])
        for (picture, calls), (binary, _), (expected,) in zip(cases, jobs, results, strict=True):
            found = running.report(binary, inputs={"picture": picture.properties()})
            self.assertEqual(found["findings"], [])
            colors = zip(
                found["outputs"]["colors"], struct.iter_unpack("=4f", expected), strict=True
            )
            for (call, allowed), (ours, theirs) in zip(calls, colors, strict=True):
                with self.subTest(call, picture=str(picture), ours=ours, theirs=theirs):
                    self.assertLessEqual(
                        max(abs(a - b) for a, b in zip(ours, theirs, strict=True)), allowed
                    )

    def test_sampling_in_compute_shaders(self):
        self.compare_samples("comp")

    def test_colours_of_fragments(self):
        self.compare_samples("frag")
