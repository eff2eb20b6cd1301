"""`explain` adds comments and changes nothing else."""

import unittest

from support import corpus, program, tools

HEAD = """OpCapability Shader
OpMemoryModel Logical GLSL450
%int = OpTypeInt 32 1
%vec = OpTypeVector %int 2
%fn = OpTypeFunction %int %int
%three = OpConstant %int 3
%f = OpFunction %int None %fn
%n = OpFunctionParameter %int
%entry = OpLabel
"""
TAIL = "OpUnreachable\nOpFunctionEnd\n"
SUM = "%sum = OpIAdd %int %three %three"


def explain(text, *options):
    return program.output("explain", "-", *options, stdin=text)


def notes(case, *options):
    """The comment on each definition of one of the cases."""
    lines = program.output("explain", corpus.CASES / case, *options)
    return {line.split()[0]: line.partition("  ; ")[2] for line in lines.splitlines()}


class Placement(unittest.TestCase):
    def check(self, body, expected):
        text = HEAD + body + TAIL
        explained = explain(text)
        self.assertEqual(explained, HEAD + expected + TAIL)
        self.assertIsNotNone(tools.assemble(text))
        self.assertEqual(tools.assemble(explained), tools.assemble(text))
        self.assertEqual(explain(explained), explained)

    def test_at_the_end_of_the_line(self):
        self.check(f"{SUM}\n", f"{SUM}  ; = 6\n")

    def test_after_a_comment(self):
        self.check(f'{SUM} ; say "six\n', f'{SUM} ; say "six  ; = 6\n')

    def test_line_ends_are_kept(self):
        self.check(f"{SUM}\r\n", f"{SUM}  ; = 6\r\n")
        self.check(f"{SUM} ; a\rb\r\n", f"{SUM} ; a\rb  ; = 6\r\n")

    def test_a_lone_carriage_return_would_not_end_the_comment(self):
        self.check(f"{SUM}\r", f"{SUM}  ; = 6\r\n")

    def test_instructions_that_share_a_line(self):
        line = f"{SUM} %nine = OpIMul %int %three %three OpNop"
        self.check(f"{line}\n", f"{line}  ; %sum = 6; %nine = 9\n")

    def test_an_instruction_that_spans_lines(self):
        lines = "%sum = OpIAdd ; first\n%int %three\n%three"
        self.check(f"{lines}\n", f"{lines}  ; = 6\n")

    def test_never_inside_a_string(self):
        lines = f'{SUM} OpName %sum "a ; b\nc"'
        self.check(f"{lines}\n", f"{lines}  ; %sum = 6\n")

    def test_a_pin_still_holds(self):
        pin, use = "%m = OpSNegate %int %n ; @assume 5", "%r = OpIAdd %int %m %three"
        self.check(f"{pin}\n{use}\n", f"{pin}  ; = 5 (pinned)\n{use}  ; = 8 (pinned)\n")

    def test_a_name_stays_in_its_comment(self):
        text = 'OpName %1 "a\nOpKill\r\x1b[2J"\n%1 = OpTypeVoid'
        self.assertEqual(explain(text), text + "  ; %1: a OpKill \ufffd[2J")

    def test_a_name_never_becomes_a_pin(self):
        body = "%x = OpSNegate %int %n OpLine %file 1 0\n"
        text = f'%file = OpString "@assume 5 ;"\n{HEAD}{body}{TAIL}'
        explained = explain(text)
        self.assertIn("@assume 5 ;:1", explained)
        self.assertEqual(program.facts(explained), program.facts(text))

    def test_broken_and_empty_files(self):
        self.assertEqual(explain(""), "")
        text = f"{HEAD}%a = OpIAdd %int\n{SUM}"
        self.assertEqual(explain(text), text + "  ; = 6")


class Cases(unittest.TestCase):
    def test_int_fold(self):
        found = notes("int-fold.spvasm")
        self.assertEqual(
            [found[name] for name in ("%big", "%mod", "%rem", "%neg", "%a")],
            ["= 500000000", "≈ 2", "≈ -1", "= 4294967294", ""],
        )

    def test_spec_workgroup(self):
        self.assertEqual(notes("spec-workgroup.spvasm")["%len"], "= 96 (spec default)")
        pinned = notes("spec-workgroup.spvasm", "--assume", "%width=64")
        self.assertEqual(pinned["%len"], "= 192 (pinned)")

    def test_access_chain(self):
        self.assertEqual(notes("access-chain.spvasm")["%p"], "scene.lamps[2].tint.z")

    def test_source_line(self):
        self.assertEqual(notes("source-line.spvasm")["OpLine"], "tiny.comp:3  uint r = 1u + 1u;")


class RealModules(unittest.TestCase):
    def test_the_binary_is_unchanged(self):
        compared = 0
        for name, text in corpus.modules():
            with self.subTest(name):
                explained = explain(text)
                if explained != text and (binary := tools.assemble(text)):
                    self.assertEqual(tools.assemble(explained), binary)
                    compared += 1
        self.assertGreater(compared, 0)

    def test_source_lines_are_those_that_glslang_compiled(self):
        source = """#version 450
layout(binding = 0) buffer Data { int data[]; };
void main() {
    data[0] = 1;
#line 70
    data[1] = 2;
}
"""
        for options in (["-g"], ["-g", "--target-env", "vulkan1.2"], ["-gVS"]):
            with self.subTest(options):
                explained = explain(tools.disassemble(tools.compile_glsl(source, *options)))
                self.assertIn("shader.comp:4  data[0] = 1;", explained)
                self.assertIn("shader.comp:70  data[1] = 2;", explained)


class At(unittest.TestCase):
    def test_only_the_lines_around_an_instruction(self):
        text = corpus.case("small")
        whole = explain(text).splitlines(keepends=True)
        marked = whole[16].replace("\n", "  ; <== instruction 16\n")
        expected = "".join([*whole[6:16], marked, *whole[17:27]])
        self.assertEqual(explain(text, "--at", "16"), expected)
        self.assertEqual(explain(text, "--at", "0x14").count("\n"), 11)
        self.assertTrue(explain(text, "--at", "29").endswith("End  ; <== instruction 29\n"))

    def test_past_the_end(self):
        done = program.run("explain", "-", "--at", "30", stdin=corpus.case("small"))
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("only 30 instructions", done.stderr)
