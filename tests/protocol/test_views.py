"""Pseudo-code, slices, debug instructions and instructions by number, for the editors' views."""

import re
import unittest

from support import corpus, program, tools
from support.lsp import NO_VALIDATOR, Client, RpcError

SMALL = corpus.case("small")
LOOP = """#version 450
layout(binding = 0) buffer Data { int first, second, third, unrelated; };
void main() {
    int x = unrelated;
    x = first;
    int y = second;
    for (int i = 0; i < 4; i++) { third = x; x += 7; }
    unrelated = y;
}"""


class ViewTest(unittest.TestCase):
    def open(self, text):
        self.document = self.enterContext(Client(settings=NO_VALIDATOR)).open(text)
        return self.document


class Pseudo(ViewTest):
    def shown(self):
        """The line of pseudo-code for each line of assembly that has one."""
        found = self.document.request("spirv/pseudo")
        self.assertEqual(found["text"], program.output("pseudo", "-", stdin=self.document.text))
        ours, theirs, runs = (
            found["text"].splitlines(),
            self.document.text.splitlines(),
            found["runs"],
        )
        return {
            theirs[line].strip(): ours[shown].strip()
            for first, last, shown in zip(runs[::3], runs[1::3], runs[2::3], strict=True)
            for line in range(first, last + 1)
        }

    def test_each_instruction_knows_its_line_after_an_edit(self):
        self.open(SMALL).replace("OpIAdd", "OpISub")
        shown = self.shown()
        for line in ("%3 = OpLoad %int %a", "%4 = OpIMul %int %3 %three", "OpStore %result %5"):
            self.assertEqual(shown[line], "result = a * 3 - 1;")
        self.assertEqual(shown["%a = OpVariable %in Input"], "in int a;")
        self.assertEqual(shown["OpFunctionEnd"], "}")
        self.assertNotIn("OpNoLine", shown)

    def test_a_module_in_a_host_file_has_the_lines_of_that_file(self):
        text = f"# Title\n\n```spvasm\n{SMALL}```\n"
        document = self.enterContext(Client(settings=NO_VALIDATOR)).open(text, language="markdown")
        position = document.position_of("OpStore %other")
        found = document.request("spirv/pseudo", position=position)
        line = found["text"].splitlines().index("    other = -3;")
        runs = found["runs"]
        self.assertIn((position["line"], line), zip(runs[1::3], runs[2::3], strict=True))

    def test_all_that_compiled_code_computes_has_a_line(self):
        for name, text in corpus.shaders()[:2] + corpus.shaders(optimized=True)[:2]:
            self.open(text)
            shown = self.shown()
            code = [line.strip() for line in text[text.index("= OpFunction ") :].splitlines()[1:]]
            silent = r"Op(Label|Branch |Variable|\w*Merge|Return$|Unreachable|Undef)"
            missing = [line for line in code if line not in shown and not re.search(silent, line)]
            self.assertEqual(missing, [], name)


class Slices(ViewTest):
    def stores(self, needle, direction):
        """The notes of the stores in the slice."""
        position = self.document.position_of(needle)
        found = self.document.request("spirv/slice", position=position, direction=direction)
        lines = self.document.text.splitlines()
        lines = [lines[span["start"]["line"]] for span in found]
        return [line.split("; ")[1] for line in lines if "OpStore" in line]

    def test_through_variables_and_round_a_loop(self):
        text = program.output("explain", "-", stdin=tools.disassemble(tools.compile_glsl(LOOP)))
        self.open(text)
        third = re.search(r"OpStore.*third = x", text)[0]
        self.assertEqual(self.stores(third, "backward"), ["x = first", "third = x", "x += 7"])
        first = re.search(r"OpStore.*x = first", text)[0]
        self.assertEqual(self.stores(first, "forward"), ["x = first", "third = x", "x += 7"])
        overwritten = re.search(r"OpStore.*x = unrelated", text)[0]
        self.assertEqual(self.stores(overwritten, "forward"), ["x = unrelated"])

    def test_nothing_and_bad_directions(self):
        self.open(SMALL)
        self.assertEqual(self.stores("OpCapability", "forward"), [])
        with self.assertRaisesRegex(RpcError, "backward or forward"):
            self.stores("%3 =", "up")


class DebugRuns(ViewTest):
    def test_only_lines_without_code_are_hidden(self):
        printing = '%set = OpExtInstImport "NonSemantic.DebugPrintf"\n' + SMALL.replace(
            "OpReturn", "%7 = OpExtInst %void %set 1 %file\nOpLine %file 9 0 OpReturn"
        )
        document = self.open(printing)
        runs = [document.text_at(run) for run in document.request("spirv/debugRuns")]
        self.assertEqual(
            runs,
            ['%file = OpString "small.vert"', "OpLine %file 7 0", "OpLine %file 8 0\nOpNoLine"],
        )


class Instructions(ViewTest):
    def test_indices_and_offsets_are_those_of_the_binary(self):
        binary = tools.assemble(dict(corpus.shaders())["lighting.frag"])
        self.open(tools.disassemble(binary, "--offsets", "--no-header"))
        for index, line in list(enumerate(self.document.text.splitlines()))[::7]:
            offset = int(line.rsplit("; ", 1)[1], 16)
            for at in (str(index), hex(offset), hex(offset + 3)):
                self.assertEqual(
                    self.document.request("spirv/instruction", at=at)["start"]["line"], index
                )

    def test_what_names_no_instruction_says_why(self):
        self.open(SMALL.replace("%int 3", "%int"))
        for at, reason in [
            ("30", "only 30"),
            ("0x8", "header"),
            ("0x200", "line 12"),
            ("-1", "expected"),
            ("", "expected"),
        ]:
            with self.assertRaisesRegex(RpcError, reason):
                self.document.request("spirv/instruction", at=at)
