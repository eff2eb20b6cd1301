"""Damaged binaries, and modules in other notations."""

import array
import re
import tempfile
import unittest
from pathlib import Path

from support import corpus, program, tools
from support.checking import check

SOURCE = "#version 450\nlayout(binding = 0) buffer B { vec2 v; float f; };\nvoid main() { v *= f; }"
OP_CONSTANT, OP_VECTOR_TIMES_SCALAR = 43, 142


def patched(binary, opcode, index, value):
    """With one word changed, in the first instruction that has the opcode."""
    words, at = array.array("I", binary), 5
    while words[at] & 0xFFFF != opcode:
        at += words[at] >> 16
    words[at + index] = value
    return words.tobytes()


def glslang(*options):
    """What it prints, and the file that it writes."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.comp").write_text(SOURCE)
        done = tools.call(
            "glslangValidator", "-V", *options, "-o", f"{folder}/out", f"{folder}/a.comp"
        )
        return done.stdout, Path(folder, "out").read_bytes()


class Forms(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.binary = glslang()[1]
        cls.text = program.output("disassemble", "-", stdin=cls.binary)

    def only_error(self, data, code):
        status, (found,) = check(data)
        self.assertEqual((status, found["code"]), (1, code))
        return found

    def test_the_validator_sees_the_words_of_a_binary(self):
        small_bound = self.binary[:12] + bytes([4, 0, 0, 0]) + self.binary[16:]
        self.assertIn("bound", self.only_error(small_bound, "validator")["message"])
        text = "OpCapability Shader OpCapability Linkage OpCapability Float16\n"
        text += "OpMemoryModel Logical GLSL450 %70 = OpTypeFloat 16 %90 = OpConstant %70 1"
        half = patched(tools.assemble(text, "--preserve-numeric-ids"), OP_CONSTANT, 3, 0x13C00)
        self.assertIn("%90 must be 0", self.only_error(half, "validator")["message"])

    def test_an_unreadable_instruction_is_named_and_the_rest_is_shown(self):
        for index, value, name in [(3, 0, "OpVectorTimesScalar"), (0, 0x5FFF0, "opcode 65520")]:
            damaged = patched(self.binary, OP_VECTOR_TIMES_SCALAR, index, value)
            found = self.only_error(damaged, "bad-binary")
            self.assertIn(name, found["message"])
            done = program.run("disassemble", "-", stdin=damaged)
            self.assertEqual(done.returncode, 1)
            self.assertIn(name, done.stderr)
            lines, whole = done.stdout.split("\n"), self.text.split("\n")
            self.assertIn("OpVectorTimesScalar", whole.pop(found["line"] - 1))
            self.assertRegex(lines.pop(found["line"] - 1), r"^(!0x\w{8} ?){5}$")
            self.assertEqual(lines, whole)
            done = program.run("assemble", "-", "-o", "-", stdin=damaged, binary=True)
            self.assertEqual((done.returncode, done.stdout), (1, b""))

    def test_a_cut_binary_shows_what_comes_before(self):
        done = program.run("explain", "-", stdin=self.binary[:-12])
        self.assertEqual(done.returncode, 1)
        self.assertIn("OpVectorTimesScalar", done.stdout)
        self.assertRegex(done.stderr, "truncated.*OpStore")

    def test_any_word_may_be_damaged(self):
        with tempfile.TemporaryDirectory() as folder:
            for at in range(4, len(self.binary), 4):
                word = [bytes(4), b"\xff" * 4, b"\x15\x00\x02\x00"][at % 3]
                Path(folder, f"{at}.spv").write_bytes(
                    self.binary[:at] + word + self.binary[at + 4 :]
                )
            ours = program.run("check", folder).stdout
            theirs = [p.name for p in Path(folder).iterdir() if tools.validate(p.read_bytes())]
        self.assertCountEqual(set(re.findall(r"(\d+\.spv):\d+:\d+: error", ours)), theirs)

    def test_a_stray_newline(self):
        for end in (b"\n", b"\r\n", b"\r\n\r\n"):
            message = self.only_error(self.binary + end, "bad-binary")["message"]
            self.assertIn("newline", message)
            self.assertNotIn("truncated", message)
            self.assertEqual(program.output("disassemble", "-", stdin=self.binary + end), self.text)

    def test_hexadecimal_is_read_as_a_binary(self):
        swapped = array.array("I", self.binary)
        swapped.byteswap()
        each_byte = ", ".join(f"0x{byte:02x}" for byte in self.binary)
        for form in [
            glslang("-x")[1],
            glslang("--vn", "code")[1],
            b"\xef\xbb\xbf" + glslang("--vn", "code")[1].replace(b"\n", b"\r\n"),
            " ".join(f"X{word:X}" for word in array.array("I", self.binary)),
            f"unsigned char a_spv[] = {{\n{each_byte}\n}};\nunsigned a_spv_len = 4;\n",
            glslang("--vn", "code")[1].replace(b"\n", b"\r"),
            glslang("-x")[1].replace(b",", b";"),
            self.binary.hex(" "),
            swapped.tobytes().hex("\n", 30),
        ]:
            with self.subTest(form[:60]):
                self.assertEqual(program.output("disassemble", "-", stdin=form), self.text)
                self.assertEqual(check(form), (0, []))

    def test_assembly_may_quote_hexadecimal(self):
        text = '; {0x07230203}\n%1 = OpString "{0x07230203}"\n'
        self.assertIn("OpString", program.output("disassemble", "-", stdin=text))

    def test_bad_hexadecimal_is_named(self):
        words, header = glslang("-x")[1], glslang("--vn", "code")[1]
        for form, cause in [
            (words.replace(b"0x00020011", b"0x0002OO11"), "'0x0002OO11' on line 2"),
            (words.replace(b"0x00020011", b"0x000020011"), "'0x000020011'"),
            (header * 2, "second array"),
        ]:
            self.assertIn(cause, self.only_error(form, "bad-binary")["message"])

    def test_colour_codes_get_one_error(self):
        coloured = tools.disassemble(self.binary, "--color")
        self.only_error(coloured, "colour-codes")
        self.assertIn("colour codes", program.run("explain", "-", stdin=coloured).stderr)
        in_a_string = corpus.tour().replace('"main"', '"\x1b[1mmain"')
        self.assertEqual(check(in_a_string)[0], 0)

    def test_a_listing_is_named(self):
        listing = glslang("-H")[0]
        for text in (listing, listing[listing.index(b"\n\n ") :]):
            self.assertIn("-H listing", self.only_error(text, "not-assembly")["message"])
