"""The warnings about values, on glslang's output before and after `spirv-opt -O`."""

import json
import tempfile
import unittest
from pathlib import Path

from warning_shaders import IDIOMS, PAIRS, source

from support import program, tools
from support.checking import check, marked

VULKAN = ("--target-env", "vulkan1.2")


def warnings_of(shaders):
    """For each (stage, text): the diagnostics of its binary, and of that optimised."""
    with tempfile.TemporaryDirectory() as folder:
        for index, (stage, text) in enumerate(shaders):
            binary = tools.compile_glsl(text, *VULKAN, stage=stage)
            Path(folder, f"{index}-0.spv").write_bytes(binary)
            Path(folder, f"{index}-1.spv").write_bytes(tools.optimize(binary))
        done = program.run("check", "--format", "json", "--no-validator", folder)
    found = [([], []) for _ in shaders]
    for diagnostic in json.loads(done.stdout):
        index, optimised = Path(diagnostic["file"]).stem.split("-")
        found[int(index)][int(optimised)].append(diagnostic)
    return found


class Warnings(unittest.TestCase):
    def test_a_faulty_shader_warns_before_and_after_optimising(self):
        found = warnings_of([(stage, source(stage, text)) for _, stage, text, _ in PAIRS])
        for (code, _, text, words), (plain, optimised) in zip(PAIRS, found, strict=True):
            with self.subTest(text):
                self.assertEqual([each["code"] for each in plain], [code])
                self.assertIn(words, plain[0]["message"])
                self.assertEqual({each["code"] for each in optimised}, {code})

    def test_its_mended_twin_does_not(self):
        found = warnings_of([(stage, source(stage, text, 1)) for _, stage, text, _ in PAIRS])
        for pair, warnings in zip(PAIRS, found, strict=True):
            with self.subTest(pair[2]):
                self.assertEqual(warnings, ([], []))

    def test_nor_does_a_correct_idiom(self):
        found = warnings_of([(stage, source(stage, text)) for stage, text in IDIOMS])
        for idiom, warnings in zip(IDIOMS, found, strict=True):
            with self.subTest(idiom[1]):
                self.assertEqual(warnings, ([], []))

    def test_the_causes_are_related(self):
        shader = next(text for _, _, text, _ in PAIRS if "float shade" in text)
        text = tools.disassemble(tools.compile_glsl(source("frag", shader), stage="frag"))
        (warning,) = check(text)[1]
        self.assertRegex(marked(text, warning), r"OpLoad %float \[%shade\]")
        causes = [(each["message"], marked(text, each)) for each in warning["related"]]
        expected = [
            ("is defined here", "OpVariable"),
            ("sets no value", "OpBranchConditional"),
            ("stored in an output", "OpStore %o"),
            ("through this call", "OpFunctionCall"),
        ]
        for (message, line), (words, opcode) in zip(causes, expected, strict=True):
            self.assertIn(words, message)
            self.assertIn(opcode, line)

    def test_an_undef_counts_only_if_it_reaches_an_output(self):
        text = (program.ROOT / "tests/cases/undef-to-output.spvasm").read_text()
        (warning,) = check(text)[1]
        self.assertEqual(warning["code"], "unset-local")
        self.assertEqual(marked(text, warning), "%21 = OpFMul %float [%23] %20")
        self.assertEqual(check(text.replace("%21 %21 %21 %21", "%20 %20 %20 %20")), (0, []))


if __name__ == "__main__":
    unittest.main()
