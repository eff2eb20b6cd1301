"""What `run` finds as it runs, and what it rightly lets pass."""

import re
import unittest

from support.running import assembly, report

HEADER = """layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { float real; uint few[2]; uint words[]; };
layout(binding = 1, r32ui) uniform uimage2D image;
shared uint tile[8];
void sync() { barrier(); }
void main() { uint id = gl_LocalInvocationIndex, unset, list[4] = uint[](1, 2, 3, 4);
"""


class Checks(unittest.TestCase):
    def run_body(self, body, *options):
        text = assembly(HEADER + body + "}")
        self.lines = ["", *text.splitlines()]
        return report(text, "--subgroup-size=4", *options)

    def finds(self, body, code, opcode, invocation, message, *options):
        with self.subTest(body):
            found = self.run_body(body, *options)
            self.assertEqual([finding["code"] for finding in found["findings"]], [code])
            finding = found["findings"][0]
            self.assertIn(opcode, self.lines[finding["line"]])
            self.assertEqual(finding["invocation"], invocation)
            self.assertRegex(finding["message"], message)
            return finding

    def passes(self, body, *options):
        with self.subTest(body):
            self.assertEqual(self.run_body(body, *options)["findings"], [])

    def test_out_of_bounds(self):
        code = "out-of-bounds"
        self.finds("words[id] = list[id];", code, "OpLoad", 4, "reads .* index 4 where there are 4")
        self.finds(
            "tile[int(id) - 1] = 1;", code, "OpStore", 0, "writes .* index -1 where there are 8"
        )
        self.finds("words[id + 1020] = 1;", code, "OpStore", 4, "index 1024 where there are 1024")
        self.finds("words[id + 9] = few[id];", code, "OpLoad", 2, "index 2 where there are 2")
        self.finds(
            "imageStore(image, ivec2(id * 100, 0), uvec4(1));",
            code,
            "OpImageWrite",
            3,
            r"texel \(300, 0\)",
        )
        self.passes("words[id] = id < 4 ? list[id] : 0;")

    def test_a_signed_format_extends_its_sign_whatever_the_type(self):
        body = "imageStore(image, ivec2(id), uvec4(254));"
        body += "if (id == 0) few[0] = imageLoad(image, ivec2(0)).x;"
        text = assembly(HEADER + body + "}")
        for name, operand, bits in [("R8i", "SignExtend", 2**32 - 2), ("R8ui", "ZeroExtend", 254)]:
            changed = re.sub(r"(OpImage(Read|Write)( %\w+){3}).*", rf"\1 {operand}", text)
            saved = report(changed.replace("R32ui", name))["buffers"]["0.0"]
            self.assertEqual(int.from_bytes(saved[4:8], "little"), bits)

    def test_unset_and_undefined_values(self):
        code = "unset-value"
        self.finds(
            "if (unset + 1 > 2) words[id] = 1;",
            code,
            "OpBranchConditional",
            0,
            "^unset .* a branch",
        )
        self.finds("words[id] = list[unset & 3];", code, "OpLoad", 0, "an address")
        self.finds("if (id != 5) unset = 1; words[id] = unset;", code, "OpStore", 5, "the output")
        self.finds(
            "if (id < 7) tile[id] = 1; barrier(); words[id] = tile[7 - id];",
            code,
            "OpStore",
            0,
            "^tile",
        )
        finding = self.finds(
            "words[id] = 6 / (id - 3);", "undefined-value", "OpStore", 3, "division by zero"
        )
        self.assertIn("OpUDiv", self.lines[finding["other"]["line"]])
        self.finds(
            "words[id] = subgroupShuffleDown(id, 1);", "undefined-value", "OpStore", 3, "not active"
        )
        self.passes("uvec2 v; v.x = id; v = v * 2 + 1; words[id] = v.x;")
        self.passes("words[id] = (unset & words[id]) + mix(1u, 6 / id, id > 0);")
        self.passes("words[id] = uint(sqrt(vec2(id, -1.0 - id)).x);")

    def test_the_first_nan(self):
        body = "if (id == 2) real = abs(real / real + 1) * 2;"
        finding = self.finds(body, "nan-output", "OpFDiv", 2, "is the first NaN")
        self.assertIn("OpStore", self.lines[finding["other"]["line"]])
        self.passes("if (id == 2) { float x = real / real; real = isnan(x) ? 0 : x; }")
        self.passes("if (id == 2) real = real + 1;", "--assume=real=NaN")

    def test_an_output_variable_is_judged_at_the_end(self):
        source = """layout(location = 0) in float x; layout(location = 0) out vec2 color;
            void main() { color = vec2(1, x / x); if (gl_FragCoord.x > 1) color.y = 0; }"""
        text = assembly(source, "frag")
        self.assertRegex(report(text)["findings"][0]["message"], "the output color.y on line")
        self.assertEqual(report(text, "--assume=gl_FragCoord.x=2")["findings"], [])

    def test_a_derivative_needs_its_quad(self):
        source = """layout(location = 0) out float color;
            void main() { color = gl_FragCoord.x < 1 ? dFdx(gl_FragCoord.y) : 0; }"""
        (finding,) = report(assembly(source, "frag"))["findings"]
        self.assertIn("not all of the quad", finding["message"])

    def test_barriers(self):
        found = "divergent-barrier", "OpControlBarrier"
        self.finds("if (id != 1) barrier();", *found, 0, "invocation 1 takes another path")
        self.finds("if (id >= 4) return; barrier();", *found, 0, "invocation 4 has ended")
        self.finds(
            "if (id < 4) barrier(); else barrier();",
            *found,
            0,
            "invocation 4 waits at the one on line",
        )
        self.finds("if (id < 4) sync(); else sync();", *found, 0, "in another call")
        self.passes("for (uint i = 0; i < 3; i++) { if (i == id) continue; words[id]++; } sync();")

    def test_races(self):
        code = "data-race"
        finding = self.finds(
            "if (id == 1) words[0] = 1; if (id == 6) words[1] = words[0];",
            code,
            "OpLoad",
            6,
            r"reads words\[0\], which invocation 1 writes on line",
        )
        self.assertIn("OpStore", self.lines[finding["other"]["line"]])
        self.assertEqual(finding["other"]["invocation"], 1)
        self.finds(
            "uint x = few[0]; if (id == 7) few[0] = x + 1;",
            code,
            "OpStore",
            7,
            "invocation 0 reads",
        )
        self.finds("tile[id] = id; words[id] = tile[id ^ 1];", code, "OpLoad", 0, r"tile\[1\]")
        self.finds(
            "barrier(); words[id] = 1; barrier();", code, "OpStore", 8, "invocation 0", "--groups=2"
        )
        self.finds(
            "if (id < 7) atomicAdd(few[0], 1); else few[0] = 0;",
            code,
            "OpStore",
            7,
            "atomically writes",
        )
        self.finds(
            "imageStore(image, ivec2(id / 2, 3), uvec4(id));",
            code,
            "OpImageWrite",
            1,
            r"image at \(0, 3\)",
        )
        self.finds(
            "tile[id] = id; subgroupBarrier(); if (id == 5) few[0] = tile[0];",
            code,
            "OpLoad",
            5,
            "tile",
        )
        self.passes("tile[id] = id; subgroupBarrier(); words[id] = tile[id ^ 1];")
        self.passes(
            "tile[id] = id; barrier(); words[gl_GlobalInvocationID.x] = tile[7 - id] + few[0];",
            "--groups=3",
        )
        self.passes("atomicAdd(few[0], 1); imageAtomicMax(image, ivec2(0), id);", "--groups=2")

    def test_the_last_workgroup_may_read_what_the_others_released(self):
        body = """words[gl_GlobalInvocationID.x] = id; {fence}
            if (id == 0 && atomicAdd(few[0], 1) == 2) {{ {fence2} few[1] = words[3]; }}"""
        self.passes(
            body.format(fence="memoryBarrier(); barrier();", fence2="memoryBarrier();"),
            "--groups=3",
        )
        self.finds(
            body.format(fence="", fence2=""),
            "data-race",
            "OpLoad",
            16,
            "invocation 3",
            "--groups=3",
        )

    def test_limits(self):
        found = self.run_body("while (few[0] == 0);", "--max-steps=1000")
        self.assertEqual((found["finished"], found["steps"], found["buffers"]), (False, 1000, {}))
        self.assertEqual(found["findings"][0]["code"], "step-limit")
        source = """layout(binding = 0) buffer Data { uint words[(1 << 29) - 1]; };
            void main() { words[0] = 1; }"""
        self.assertEqual(report(assembly(source))["findings"][0]["code"], "memory-limit")
