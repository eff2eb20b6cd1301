"""Counts of the loops that glslang makes, with the counters in variables and in phis."""

import re
import unittest

from support import program, tools

PREAMBLE = """#version 450
#extension GL_EXT_debug_printf : enable
layout(constant_id = 0) const int TAPS = 8;
layout(binding = 0) uniform Settings { int count; uint size; } settings;
layout(binding = 1) buffer Data { int data[]; };
void mark() { data[0]++; }
"""

# The source, and for each of its loops: backedgeCount, maxBackedgeCount and tripCountText, in which
# any id is written as `%`.
CASES = [
    ("for (int i = 0; i < 64; i += 4) data[i] = 1;", [(16, 16, "16")]),
    ("int i = 10; while (i-- > 0) data[i] = 1;", [(10, 10, "10")]),
    ("int i = 10; while (--i > 0) data[i] = 1;", [(9, 9, "9")]),
    ("for (int i = 0; ; i++) { atomicAdd(data[0], 1); if (i == 9) break; }", [(9, 9, "10")]),
    ("for (int i = 0; (atomicAdd(data[0], 1), i < 9); i++) data[i] = 1;", [(9, 9, "10")]),
    ("for (int i = 0; (data[i] = 2, i < 9); i++) data[i + 9] = 1;", [(9, 9, "10")]),
    ("for (int i = 0; (mark(), i < 9); i++) data[i] = 1;", [(9, 9, "10")]),
    ("for (int i = 0; ; i++) { barrier(); if (i == 9) break; }", [(9, 9, "10")]),
    ('for (int i = 0; ; i++) { debugPrintfEXT("%d", i); if (i == 9) break; }', [(9, 9, "10")]),
    ("int i = 0; do data[i] = 1; while (++i < 10);", [(9, 9, "10")]),
    ("int i = 0; while (true) { data[i] = 1; if (++i >= 10) break; }", [(9, 9, "10")]),
    ("for (int i = 0; i < 16; i++) { if (i == 5) break; data[i] = 1; }", [(5, 5, "5")]),
    ("for (int i = 0; i < 16; i++) { if (data[i] == 0) continue; data[i]++; }", [(16, 16, "16")]),
    ("for (int i = 0; i < 16; i++) if (data[i] == 0) return;", [(None, 16, "at most 16")]),
    ("for (int i = 0; i < 16 && data[i] != 0; i++) data[i] = 1;", [(None, 16, "at most 16")]),
    ("for (int i = 0, j = 999; i < j; i++, j--) data[i] = data[j];", [(500, 500, "500")]),
    ("for (uint i = 64; i > 0; i >>= 1) data[i] = 1;", [(7, 7, "7")]),
    ("for (float x = -1.0; x <= 1.0; x += 0.5) data[0] += int(x);", [(5, 5, "5")]),
    ("for (uint i = 10; i >= 0; i--) data[i] = 1;", [(None, None, "never ends")]),
    ("for (int i = 0; i < TAPS; i++) data[i] = 1;", [(8, 8, "max(%, 0), 8 by default")]),
    ("for (uint i = 0; i < settings.size; i++) data[i] = 1;", [(None, 2**32 - 1, "%")]),
    (
        "for (int i = 0; i < min(settings.count, 9); i += 2) data[i] = 1;",
        [(None, 5, "ceil(max(min(%, 9), 0) / 2)")],
    ),
    (
        "if (settings.count > 0 && settings.count < 100)"
        "  for (int i = 0; i < settings.count; i += 4) data[i] = 1;",
        [(None, 25, "ceil(% / 4)")],
    ),
    (
        "for (int y = 0; y < 4; y++) for (int x = 0; x < y; x++) data[x] = y;",
        [(4, 4, "4"), (None, 3, "%")],
    ),
    (
        "int i = 0; for (; i < 5; i++) data[i] = 1; for (; i < 12; i++) data[i] = 2;",
        [(5, 5, "5"), (7, 7, "7")],
    ),
]


def counts(binary):
    function = program.facts(tools.disassemble(binary))["functions"]["%main"]
    return [
        (
            loop.get("backedgeCount"),
            loop.get("maxBackedgeCount"),
            re.sub(r"%\w+", "%", loop.get("tripCountText", "")),
        )
        for loop in function["loops"].values()
    ]


class CompiledLoops(unittest.TestCase):
    def test_counts(self):
        for source, expected in CASES:
            with self.subTest(source):
                binary = tools.compile_glsl(f"{PREAMBLE}void main() {{ {source} }}")
                self.assertEqual(counts(binary), expected)
                self.assertEqual(counts(tools.optimize(binary, "--ssa-rewrite")), expected)

    def test_a_running_sum_is_work_in_a_phi_as_in_a_local(self):
        loop = "for (int i = 0; ; i++) { sum += data[i]; if (i == 9) break; }"
        binary = tools.compile_glsl(
            f"{PREAMBLE}void main() {{ int sum = 0; {loop} data[0] = sum; }}"
        )
        self.assertEqual(counts(binary), [(9, 9, "10")])
        self.assertEqual(counts(tools.optimize(binary)), [(9, 9, "10")])
