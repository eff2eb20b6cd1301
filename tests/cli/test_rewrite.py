"""The rewrite command: its usage, its refusals and the layout of what it writes."""

import re
import unittest

from support import program, tools
from support.hazard_shaders import compute
from support.rewriting import peel, rewrite

SHADER = """\
               OpCapability Shader
               OpMemoryModel Logical GLSL450
               OpEntryPoint GLCompute %main "main" %out
               OpExecutionMode %main LocalSize 1 1 1
       %void = OpTypeVoid
         %fn = OpTypeFunction %void
       %bool = OpTypeBool
        %int = OpTypeInt 32 1
        %ptr = OpTypePointer Workgroup %int
        %out = OpVariable %ptr Workgroup
      %int_3 = OpConstant %int 3 ; three

; größe
       %main = OpFunction %void None %fn
      %entry = OpLabel
       %nine = OpIMul %int %int_3 %int_3
               OpBranch %loop
       %loop = OpLabel
          %x = OpLoad %int %out
       %less = OpISub %int %x %nine
               OpStore %out %less
         %go = OpSLessThan %bool %int_3 %x
               OpLoopMerge %end %loop None
               OpBranchConditional %go %loop %end
        %end = OpLabel
               OpReturn
               OpFunctionEnd
"""

FOLDED = (
    SHADER.replace("       %nine = OpIMul %int %int_3 %int_3\n", "")
    .replace("%nine", "%int_9")
    .replace("; three\n", "; three\n      %int_9 = OpConstant %int 9\n")
)

# The loop may leave before it computes its bound, %n. %p points to element {index} of four.
GUARDED = """\
{decoration}
%bool = OpTypeBool
%int = OpTypeInt 32 1
%zero = OpConstant %int 0
%one = OpConstant %int 1
%four = OpConstant %int 4
%row = OpTypeArray %int %four
%ptr_row = OpTypePointer Private %row
%ptr = OpTypePointer Private %int
%table = OpVariable %ptr_row Private
%fn = OpTypeFunction %int %int
%f = OpFunction %int None %fn
%k = OpFunctionParameter %int
%entry = OpLabel
%p = OpAccessChain %ptr %table {index}
%stop = OpUGreaterThanEqual %bool %k %four
OpBranch %loop
%loop = OpLabel
%i = OpPhi %int %zero %entry %next %latch
OpLoopMerge %end %latch None
OpBranchConditional %stop %end %latch
%latch = OpLabel
%next = OpIAdd %int %i %one
%held = OpLoad %int %p
%n = OpIAdd %int %held %k
%go = OpSLessThan %bool %next %n
OpBranchConditional %go %loop %end
%end = OpLabel
OpReturnValue %k
OpFunctionEnd
"""


class RewriteCommand(unittest.TestCase):
    def test_new_lines_are_aligned_like_the_others(self):
        self.assertEqual(rewrite(SHADER, "--fold"), FOLDED)

    def test_raw_words_that_may_name_ids_are_refused(self):
        peeling = ["--loop", "%loop", "--peel-first", "1"]
        for raw in ("OpUnknown(62, 3) 2 7", "!0x0003003e !2 !7", "OpStore %out !7"):
            text = SHADER.replace("OpReturn", f"{raw}\nOpReturn")
            for options in (["--dce"], ["--fold"], peeling):
                done = program.run("rewrite", "-", *options, stdin=text)
                self.assertEqual((done.returncode, done.stdout), (1, ""))
                self.assertIn("raw words on line 26", done.stderr)
        enumerant = "Workgroup %int", "!4 %int"
        self.assertEqual(rewrite(SHADER.replace(*enumerant), "--fold"), FOLDED.replace(*enumerant))

    def test_files_as_people_save_them(self):
        habits = {
            "CRLF": lambda text: text.replace("\n", "\r\n"),
            "no last line end": str.rstrip,
            "tabs": lambda text: "".join(f"\t{line.strip()}\n" for line in text.splitlines()),
            "Latin-1 comment": lambda text: text.replace("größe", "gr\udcf6\udcdfe"),
        }
        peeled = peel(SHADER, "%loop", "--peel-first", 2).stdout
        self.assertIn("%loop_first = OpLabel", peeled)
        for name, save in habits.items():
            with self.subTest(name):
                self.assertEqual(rewrite(save(SHADER), "--fold"), save(FOLDED))
                self.assertEqual(
                    peel(save(SHADER), "%loop", "--peel-first", 2).stdout, save(peeled)
                )

    def test_everything_on_one_line(self):
        line = " ".join(part.partition(";")[0].strip() for part in SHADER.splitlines())
        for options in (["--fold"], ["--dce"], ["--loop", "%loop", "--peel-first", "2"]):
            expected = tools.assemble(rewrite(SHADER, *options))
            self.assertIsNotNone(expected)
            self.assertEqual(tools.assemble(rewrite(line, *options)), expected)

    def test_rewrites_combine_in_a_fixed_order(self):
        text = SHADER.replace("%bool %int_3 %x", "%bool %nine %x")
        both = rewrite(text, "--dce", "--fold")
        self.assertEqual(both, rewrite(rewrite(text, "--fold"), "--dce"))
        self.assertNotIn("%int_3", both)

    def test_assumed_values_are_not_written_into_the_file(self):
        self.assertEqual(rewrite(SHADER, "--fold", "--assume", "%x=1"), FOLDED)

    def test_a_binary_is_rewritten_as_text(self):
        text = rewrite(tools.assemble(SHADER), "--fold")
        self.assertRegex(text, r"%int_9 = OpConstant %\w+ 9")

    def test_a_refusal_names_its_reason_and_prints_nothing(self):
        reasons = {
            "%loop": "its last iterations cannot be told in advance",
            "%end": "it is not the header of a loop",
            "%missing": "the file does not define it",
        }
        for header, reason in reasons.items():
            done = peel(SHADER, header, "--peel-last", 1)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(f"cannot peel {header}: {reason}", done.stderr)

    def test_a_guarded_bound_is_computed_early_only_if_it_is_always_defined(self):
        def peeled(index, decoration=""):
            text = GUARDED.format(index=index, decoration=decoration)
            return peel(text, "%loop", "--peel-last", 1)

        self.assertIn("%n_before = OpIAdd %int %held_before %k\n", peeled("%one").stdout)
        for done in peeled("%k"), peeled("%four"), peeled("%one", "OpDecorate %n NoSignedWrap"):
            self.assertIn("cannot be computed before the loop", done.stderr)

    def test_bad_usage(self):
        for options in (
            "",
            "--loop %loop",
            "--peel-first 1",
            "--loop %loop --peel-first 1 --peel-last 1",
            "--loop %loop --peel-first 1 --fold",
            *(f"--loop %loop --peel-last {n}" for n in ("0", "-1", "two", "1.5", "4294967296")),
        ):
            with self.subTest(options):
                done = program.run("rewrite", "-", *options.split(), stdin=SHADER)
                self.assertEqual((done.returncode, done.stdout), (2, ""))

    def test_last_iterations_with_a_barrier_need_a_bound_that_all_agree_on(self):
        for bound, status in [("count", 0), ("LID", 1)]:
            shader = compute(
                f"wait({bound});", "void wait(uint n) { for (uint i = 0; i < n; i++) barrier(); }"
            )
            binary = tools.compile_glsl(shader.source(), "--target-env", "vulkan1.1", stage="comp")
            text = tools.disassemble(binary)
            header = re.search(r"(%\w+) = OpLabel\s+OpLoopMerge", text)[1]
            done = program.run("rewrite", "-", "--loop", header, "--peel-last", "1", stdin=text)
            self.assertEqual(done.returncode, status, done.stderr)
