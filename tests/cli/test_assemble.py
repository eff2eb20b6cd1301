"""`assemble`, `disassemble`, and binary modules as input."""

import array
import itertools
import json
import re
import tempfile
import unittest
from pathlib import Path

from support import corpus, program, tools

NUMBERED = corpus.case("error-location")


def assemble(text, *options):
    return program.output("assemble", "-", "-o", "-", *options, stdin=text, binary=True)


def essence(binary):
    """All but the generator's number and the bound."""
    return binary[:8] + binary[16:]


class Binaries(unittest.TestCase):
    def test_a_round_trip_keeps_the_version_the_ids_and_every_word(self):
        modules = corpus.modules()[:: 1 if program.SCALE > 1 else 8] + corpus.shaders("-gVS")
        modules.append(("floats", corpus.case("float-literals")))
        compared = 0
        for index, (name, text) in enumerate(modules):
            binary = tools.assemble(
                text, "--preserve-numeric-ids", "--target-env", f"spv1.{index % 2 + 5}"
            )
            if binary:
                with self.subTest(name):
                    again = assemble(program.output("disassemble", "-", stdin=binary))
                    self.assertEqual(essence(again), essence(binary))
                    compared += 1
        self.assertGreater(compared, len(modules) / 2)

    def test_ids_get_the_numbers_that_the_assembler_would_keep(self):
        head = "OpCapability Shader OpCapability Linkage OpCapability Int64 OpCapability Int8\n"
        head += 'OpMemoryModel Logical GLSL450 OpName %2 "four" OpName %1x "é\\"" OpName %1000 ""\n'
        head += "%2 = OpTypeInt 64 0 %1x = OpTypeInt 8 1 %1000 = OpConstant %1x -3\n"
        head += "%x = OpConstant %2 5 %void = OpTypeVoid %4 = OpTypeFunction %void\n"
        body = "%f = OpFunction %void Pure|Inline %4 %a = OpLabel OpSelectionMerge %b None\n"
        body += "OpSwitch %x %b 1 %b 0x200000002 %b %b = OpLabel OpReturn OpFunctionEnd\n"
        self.assertEqual(program.output("check", "-", stdin=head + body), "")
        texts = [head + body, head + "!0x00020014 %8\n", NUMBERED, corpus.case("float-literals")]
        for text in texts + [text for _, text in corpus.shaders("-gVS")[:3]]:
            theirs = tools.assemble(text, "--preserve-numeric-ids", "--target-env", "spv1.6")
            self.assertEqual(assemble(text, "--target-env", "spv1.6"), theirs)

    def test_any_revision_of_a_non_semantic_set_takes_names(self):
        text = """OpCapability Shader OpCapability Linkage OpExtension "SPV_KHR_non_semantic_info"
            %set = OpExtInstImport "NonSemantic.Shader.DebugInfo.{}"
            OpMemoryModel Logical GLSL450 %file = OpString "a.comp" %void = OpTypeVoid
            %source = OpExtInst %void %set {} %file {}"""
        raw, faulty = "!0x00020014 %bool", "%x = OpUndef %nothing"
        for revision, rest in itertools.product((100, 102, 999), ("", raw, faulty)):
            with self.subTest(revision=revision, rest=rest):
                named, numbered = (
                    text.format(revision, name, f"%uint = OpTypeInt 32 0 {rest}")
                    for name in ("DebugSource", 35)
                )
                self.assertEqual(assemble(named), tools.assemble(numbered))
                self.assertEqual(program.run("check", "-", stdin=named).returncode, rest == faulty)

    def test_the_assembler_tells_the_place_of_what_the_validator_cannot_read(self):
        text = """OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
            %int = OpTypeInt 32 0 %one = OpConstant %int 1
            %copy = OpSpecConstantOp %int BitReverse %one"""
        (error,) = json.loads(program.run("check", "-", "--format=json", stdin=text).stdout)
        self.assertEqual((error["code"], error["line"], error["column"]), ("assembler", 3, 43))

    def test_an_error_says_that_the_version_is_the_binarys_own(self):
        binary = tools.assemble(
            "OpCapability Shader OpCapability Linkage OpCapability GroupNonUniform\n"
            "OpMemoryModel Logical GLSL450",
            *["--target-env", "spv1.3"],
        )
        older = binary[:5] + b"\1" + binary[6:]
        for name in ("vulkan1.2", "spv1.5"):
            self.assertIn(
                f"the target is {name}, as chosen, with SPIR-V 1.1 from the header",
                program.run("check", "-", "--target-env", name, stdin=older).stdout,
            )

    def test_the_version_is_the_targets(self):
        headless = corpus.case("version-header").split("\n", 1)[1]
        self.assertEqual(assemble(NUMBERED)[5], 3)
        self.assertEqual(assemble(NUMBERED, "--target-env", "vulkan1.2")[5], 3)
        self.assertEqual(assemble(NUMBERED, "--target-env", "vulkan1.0")[5], 0)
        self.assertEqual(assemble(NUMBERED, "--target-env", "spv1.5")[5], 5)
        self.assertEqual(assemble(headless, "--target-env", "vulkan1.2")[5], 5)
        self.assertEqual(assemble(headless)[5], 3)

    def test_a_byte_order_mark_and_crlf_change_nothing(self):
        self.assertEqual(assemble("\ufeff" + NUMBERED.replace("\n", "\r\n")), assemble(NUMBERED))

    def test_names_that_spell_one_number_stay_two_ids(self):
        done = program.run("disassemble", "-", stdin="%8 = OpTypeVoid\n%010 = OpTypeBool\n")
        self.assertEqual(re.findall(r"%\d+", done.stdout), ["%1", "%2"])
        self.assertIn("%010", done.stderr)

    def test_either_byte_order(self):
        binary = assemble("%7 = OpTypeInt 32 1\n%9 = OpConstant %7 -5\n")
        swapped = array.array("I", binary)
        swapped.byteswap()
        self.assertIn(
            "%9 = OpConstant %7 -5", program.output("disassemble", "-", stdin=swapped.tobytes())
        )

    def test_every_command_takes_a_binary(self):
        binary = assemble(NUMBERED)
        for command in (["check"], ["explain"], ["facts"], ["format"], ["disassemble"]):
            with self.subTest(command):
                self.assertIn("%900", program.run(*command, "-", stdin=binary).stdout)
        self.assertIn("digraph", program.output("graph", "-", "--kind", "cfg", stdin=binary))
        self.assertIn(
            "OpReturn",
            program.output("rewrite", "-", "--dce", stdin=assemble(corpus.case("int-fold"))),
        )

    def test_the_input_is_never_overwritten(self):
        with tempfile.TemporaryDirectory() as folder:
            source, link = Path(folder, "a.spvasm"), Path(folder, "link")
            source.write_text(NUMBERED)
            link.symlink_to(source)
            for command, output in [("assemble", source), ("disassemble", link)]:
                done = program.run(command, source, "-o", output)
                self.assertEqual((done.returncode, source.read_text()), (2, NUMBERED))
                self.assertIn("would overwrite the input", done.stderr)

    def test_without_a_header_the_version_is_one_that_is_valid(self):
        head = "OpCapability SampledBuffer\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n"
        head += 'OpEntryPoint Vertex %main "main" %in {}\n%void = OpTypeVoid\n'
        head += "%fn = OpTypeFunction %void\n%float = OpTypeFloat 32\n%bool = OpTypeBool\n"
        head += (
            "%c = OpUndef %bool\n%ptr = OpTypePointer Input %float\n%in = OpVariable %ptr Input\n"
        )
        text = head + "{}\n%main = OpFunction %void None %fn\n%a = OpLabel\n{}\n"
        text += "OpReturn\nOpFunctionEnd\n"
        image = "%image = OpTypeImage %float Buffer 0 0 0 1 Unknown\n"
        branch = "OpSelectionMerge %b None\nOpBranchConditional %c %b %b\n%b = OpLabel"
        for minor, parts in [
            (6, ("", "", "")),
            (3, ("%in", "", "")),
            (5, ("", image + "%both = OpTypeSampledImage %image", "")),
            (5, ("", "", branch)),
        ]:
            with self.subTest(parts):
                binary = assemble(text.format(*parts))
                self.assertEqual((binary[5], tools.validate(binary)), (minor, None))
                self.assertEqual(program.output("check", "-", stdin=text.format(*parts)), "")

        raw = text.format("", "", branch.replace("OpBranchConditional", "!0x000400FA"))
        warning = program.output("check", "-", stdin=raw)
        self.assertIn("valid as SPIR-V 1.5, but not as the 1.6", warning)
        self.assertIn("Add a version header for 1.5", warning)

    def test_a_failure_leaves_the_output_as_it_was(self):
        for text, words in [
            (NUMBERED.replace("OpFAdd", "OpFAd"), "<stdin>:19: 'OpFAd' is no opcode"),
            ('; Version: 1.0\nOpModuleProcessed "x"\n', "<stdin>:2: "),
            (NUMBERED.replace("; a comment", "; \0"), "NUL"),
            (NUMBERED.replace("differ\n", "differ\r"), "carriage return"),
            ("", "empty"),
        ]:
            with self.subTest(words), tempfile.TemporaryDirectory() as folder:
                output = Path(folder, "out.spv")
                output.write_bytes(b"old")
                done = program.run("assemble", "-", "-o", output, stdin=text)
                self.assertEqual((done.returncode, output.read_bytes()), (1, b"old"))
                self.assertIn(words, done.stderr)
