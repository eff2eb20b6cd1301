"""Rewritten compute shaders must leave the same buffers as the originals, on lavapipe.

Each invocation has its own `n`, so one dispatch runs a loop 0, 1, N - 1, N and many times.
"""

import random
import re
import struct
import unittest

from support import device, program, tools
from support.rewriting import FILE_REWRITES, PEELINGS, loop_headers, peel, rewrite

COUNTS = (0, 1, 2, 3, 4, 7, 37, -2)
TARGET = ("--target-env", "vulkan1.1")

# The last iterations of these can be told in advance. "@" is the body.
COUNTED = (
    "for (i = 0; i < n; i++) { @ }",
    "for (i = 3; i <= n; i += 2) { @ }",
    "for (i = n; i > 0; i--) { @ }",
    "for (i = n; -4 <= i; i -= 3) { @ }",
    "for (i = 0; i != abs(n); i++) { @ }",
    "for (i = 0; i < 5; i++) { @ }",
    "for (i = 0; i < 0 * n + 2; i++) { @ }",
    "for (i = 16; i > 0; i >>= 1) { @ }",
    "for (i = 0; i < b.n[id]; i++) { @ }",
    "for (i = 0; i < n; i += stride) { @ }",
    "for (i = n; i >= 0; i -= stride) { @ }",
    "for (i = 0; !(i * 2 >= n); i++) { @ }",
    "for (i = 0; i < n && b.n[i & 7] != 99; i++) { @ }",
    "for (i = 2147483640; i < 2147483640 + (n & 7); i++) { @ }",
    "for (uint u = 4294967290u - uint(n & 31); u < 4294967290u; u += 4u) { i = int(u); @ }",
    "if (n > 2) i = b.n[1]; else i = n & 1; for (; i < n; i++) { @ }",
    "i = 0; while (++i < n) { @ }",
    "i = 0; while (i++ < n) { @ }",
    "i = 0; do { @ } while (++i < n);",
    "i = 0; do { i += 3; @ } while (i <= n);",
    "i = 0; do { i++; @ } while (i < 3);",
    "i = 0; while (true) { if (b.n[++i & 7] > 99) return; @ if (i >= n) break; }",
)
UNCOUNTED = (
    "for (i = n; i > 1; i = (i & 1) == 0 ? i / 2 : 3 * i + 1) { @ }",
    "for (float f = 0.0; f < float(n); f += 1.5) { i = int(f); @ }",
    "for (i = 0; i < m; i++, m--) { @ }",
)
STATEMENTS = (
    "sum = sum * 31 + i;",
    "sum += (i + 2) * 4 - 8 + (6 / 2) * n;",
    "sum ^= (n * i + 0) + (i * n) / 1;",
    "if ((sum & 3) == 1) sum += 7; else sum -= i;",
    "if ((sum + i) % 5 == 3) continue;",
    "if (i == 2 && n == 7) { sum += 100; break; }",
    "if (i == 1 && n == 4) { b.sum[slot] = -sum; return; }",
    "switch (i & 3) { case 0: sum += 5; case 1: sum *= 3; break; case 2: continue; default: ; }",
    "for (int j = 0; j < (i & 3); j++) { if (j == 2) break; sum += j * i; }",
    "{ int j = 0; do { sum += j; } while (++j < 2); }",
    "kept[i & 3] += sum; sum += kept[1];",
    "b.sum[slot] += i; mix_in(sum, i);",
    "sum += int(dot(vec2(1, 2) * 2.0, vec2(i & 7, 1)));",
)
MARK = 1001


def shader(loops):
    """Each loop has a function, and a slot of `sum` for each invocation."""
    functions = "".join(
        f"""void loop{k}(uint id) {{
                int n = b.n[id], m = n, stride = b.n[3], i = 0, sum = 1;
                int kept[4] = int[4](0, 0, 0, 0);
                uint slot = {k * len(COUNTS)}u + id;
                {loop}
                b.sum[slot] += (sum - 1) * 3 + i * b.n[0] + (sum == 1 ? 0 : i);
            }}\n"""
        for k, loop in enumerate(loops)
    )
    calls = "".join(f"loop{k}(gl_LocalInvocationIndex);" for k in range(len(loops)))
    return f"""#version 450
        #extension GL_KHR_shader_subgroup_arithmetic : enable
        layout(local_size_x = {len(COUNTS)}) in;
        layout(binding = 0) buffer B {{ int n[{len(COUNTS)}]; int sum[]; }} b;
        shared int board[{len(COUNTS)}];
        void mix_in(inout int sum, int i) {{ sum = sum * 5 + i; }}
        {functions} void main() {{ {calls} }}"""


def forms(loops):
    """With counters in variables, in phis, and in phis of merged blocks."""
    binary = tools.compile_glsl(shader(loops), *TARGET)
    yield "variables", tools.disassemble(binary)
    passes = ["--ssa-rewrite", "--eliminate-dead-code-aggressive"]
    yield "phis", tools.disassemble(tools.optimize(binary, *passes))
    passes += ["--eliminate-dead-branches", "--merge-blocks", "--redundancy-elimination"]
    yield "merged", tools.disassemble(tools.optimize(binary, *passes))


class OnDevice(unittest.TestCase):
    def run_texts(self, texts, loops):
        """For each text, a row of sums for each loop."""
        binaries = [tools.assemble(text, *TARGET) for text in texts]
        for binary in binaries:
            self.assertIsNone(tools.validate(binary, *TARGET))
        width = len(COUNTS)
        buffer = struct.pack(f"={width}i", *COUNTS) + bytes(4 * width * len(loops))
        results = device.run_all([(binary, [buffer]) for binary in binaries])
        return [list(struct.iter_unpack(f"={width}i", result))[1:] for (result,) in results]

    def peel_all(self, text, end, rounds, refusals=(0,)):
        refused = []
        for header in loop_headers(text):
            done = peel(text, header, end, rounds)
            refused += [done.stderr] * done.returncode
            text = done.stdout or text
        self.assertIn(len(refused), refusals, refused)
        return text

    def assert_same(self, loops, texts):
        original, *others = self.run_texts(list(texts.values()), loops)
        for name, rows in zip(list(texts)[1:], others, strict=True):
            for loop, expected, row in zip(loops, original, rows, strict=True):
                self.assertEqual(row, expected, f"{name}: {loop}")

    def test_random_bodies(self):
        for seed in range(program.SCALE):
            choose = random.Random(seed)
            shapes = choose.sample(COUNTED, 7) + choose.sample(UNCOUNTED, 1)
            loops = [s.replace("@", " ".join(choose.sample(STATEMENTS, 5))) for s in shapes]
            # Besides the uncounted loop, a break can hide the count of the one that shifts.
            for form, text in forms(loops):
                with self.subTest(seed=seed, form=form):
                    rounds = choose.randint(1, 4)
                    texts = {
                        "original": text,
                        "rewritten": rewrite(text, *FILE_REWRITES),
                        "first": self.peel_all(text, "--peel-first", rounds),
                        "last": self.peel_all(text, "--peel-last", rounds, refusals=(1, 2)),
                    }
                    self.assertEqual(len(set(texts.values())), len(texts))
                    self.assert_same(loops, texts)

    def test_the_split_is_where_it_was_asked_for(self):
        """Each iteration adds a mark, which is then taken out of the copy."""
        loops = [shape.replace("@", f"b.sum[slot] += {MARK};") for shape in COUNTED]
        copied_mark = re.compile(rf"(_(?:first|bulk) = OpIAdd .*)%int_{MARK}")
        for index, (form, text) in enumerate(forms(loops)):
            for rounds in (1, 2, 3, 4) if program.SCALE > 1 else (3 - index,):
                peeled = [self.peel_all(text, end, rounds) for end in PEELINGS]
                texts = [text, *(copied_mark.sub(r"\1%int_0", each) for each in peeled)]
                for loop, *rows in zip(loops, *self.run_texts(texts, loops), strict=True):
                    with self.subTest(loop, form=form, rounds=rounds):
                        total, after_first, last = ([x // MARK for x in row] for row in rows)
                        self.assertEqual(after_first, [max(x - rounds, 0) for x in total])
                        self.assertEqual(last, [min(x, rounds) for x in total])

    def test_invocations_stay_together(self):
        exchange = "board[id] = sum + i + n; barrier(); sum += board[7 - id]; barrier();"
        loops = [
            f"for (i = 0; i < 5; i++) {{ {exchange} }}",
            f"for (i = 0; i < int(gl_NumWorkGroups.x) + 3; i++) {{ {exchange} }}",
            "for (i = 0; i < 6; i++) { if (i > n) break; sum += subgroupAdd(i + n); }",
            "for (i = 0; i < n; i++) { sum += subgroupAdd(i + 1); }",
            "for (i = 0; subgroupAdd(1) + i < n + 5; i++) { sum += i; }",
        ]
        for form, text in forms(loops):
            with self.subTest(form):
                first = self.peel_all(text, "--peel-first", 2)
                last = self.peel_all(text, "--peel-last", 2, refusals=(2,))
                self.assert_same(loops, {"original": text, "first": first, "last": last})
