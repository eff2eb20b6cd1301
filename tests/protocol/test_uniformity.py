"""Uniformity in an editor: hover, the hint on a branch, the graph, and the quick fix."""

import re
import unittest

from support import tools
from support.checking import check
from support.feature import FeatureTest
from support.hazard_shaders import FAULTS
from support.lsp import label_of
from support.rewriting import actions, applied

TEXT = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index %group
OpExecutionMode %main LocalSize 64 1 1
OpName %side "side"
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %group BuiltIn WorkgroupId
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%uvec3 = OpTypeVector %uint 3
%one = OpConstant %uint 1
%seven = OpConstant %uint 7
%in_uint = OpTypePointer Input %uint
%in_uvec3 = OpTypePointer Input %uvec3
%local = OpTypePointer Function %uint
%index = OpVariable %in_uint Input
%group = OpVariable %in_uvec3 Input
%main = OpFunction %void None %fn
%entry = OpLabel
%side = OpVariable %local Function %one
%i = OpLoad %uint %index
%xyz = OpLoad %uvec3 %group
%g = OpCompositeExtract %uint %xyz 0
%low = OpULessThan %bool %i %seven
OpSelectionMerge %join None
OpBranchConditional %low %then %join
%then = OpLabel
OpStore %side %seven
OpBranch %join
%join = OpLabel
%taken = OpLoad %uint %side
OpReturn
OpFunctionEnd
"""


def padded(count):
    padding = "".join(f"%pad{i} = OpNot %uint %g\n" for i in range(count))
    return TEXT.replace("OpReturn\n", padding + "OpReturn\n")


class Uniformity(FeatureTest):
    text = TEXT

    def hover(self, needle):
        answer = self.document.request(
            "textDocument/hover", position=self.document.position_of(needle, 1)
        )
        return answer["contents"]["value"]

    def diverges(self):
        span = self.document.range_of("%then %join\n")
        hints = self.document.request("textDocument/inlayHint", range=span)
        return "diverges" in map(label_of, hints)

    def test_hover_gives_the_chain_of_causes(self):
        self.open(hover={"contentFormat": ["markdown"]})
        self.assertIn(
            "- Varying: differs between invocations\n"
            "  - line 22: `side` depends on the path taken\n"
            "  - line 28: the branch on `gl_LocalInvocationIndex < 7u` diverges\n"
            "  - line 23: `gl_LocalInvocationIndex` differs between invocations",
            self.hover("%taken ="),
        )
        self.assertIn("- Uniform in each workgroup", self.hover("%g ="))
        self.assertIn("- Divergent: only some invocations get here", self.hover("%then ="))
        self.assertIn("- Uniform: all invocations get here together", self.hover("%join ="))

    def test_the_hint_follows_edits(self):
        self.open()
        self.assertTrue(self.diverges())
        self.document.replace("%bool %i %seven", "%bool %g %seven")
        self.assertFalse(self.diverges())

    def test_a_loop_over_offsets_from_one_value_is_not_said_to_diverge(self):
        shader = FAULTS["divergent-barrier"]["in a loop over a range of its own"]
        for diverges in (True, False):
            binary = tools.compile_glsl(
                shader.source(is_mended=not diverges), "--target-env", "vulkan1.1"
            )
            text = tools.disassemble(binary)
            (branch,) = re.findall("OpBranchConditional.*", text)
            body = branch.split()[2]
            self.open(text)
            span = self.document.range_of(branch + "\n")
            hints = self.document.request("textDocument/inlayHint", range=span)
            self.assertEqual("diverges" in map(label_of, hints), diverges)
            said = self.hover(f"{body} = OpLabel")
            self.assertIn("Divergent:" if diverges else "May be divergent:", said)
            self.assertIn(" diverges" if diverges else " may diverge", said)
            position = self.document.position_of(branch)
            nodes = self.document.request("spirv/graph", position=position, kind="cfg")["nodes"]
            self.assertEqual(
                {node.get("divergence") for node in nodes},
                {None, "divergent" if diverges else "may-diverge"},
            )

    def test_in_a_large_module_the_hint_comes_with_a_refresh(self):
        for count in (3000, 25000):
            self.open(padded(count), workspace={"inlayHint": {"refreshSupport": True}})
            if not self.diverges():
                self.client.expect("workspace/inlayHint/refresh")
            self.assertTrue(self.diverges())
            self.document.replace("%bool %i %seven", "%bool %g %seven")
            self.assertFalse(self.diverges())

    def test_below_20000_instructions_the_hint_is_ready_with_the_diagnostics(self):
        self.open(padded(19000))
        self.document.diagnostics()
        self.assertTrue(self.diverges())
        self.document.replace("OpLoad %uint %side", "OpLoad %uint %sides")
        self.assertEqual([found["code"] for found in self.document.diagnostics()], ["undefined-id"])

    def test_a_barrier_in_a_long_module_is_checked(self):
        barrier = "OpControlBarrier %two %two %zero\n"
        constants = "%zero = OpConstant %uint 0\n%two = OpConstant %uint 2\n"
        text = padded(25000).replace("OpStore", barrier + "OpStore")
        self.open(text.replace("%one =", constants + "%one ="))
        codes = [found["code"] for found in self.document.diagnostics()]
        self.assertEqual(codes, ["divergent-barrier"])

    def test_the_graph_marks_divergent_blocks(self):
        self.open()
        position = self.document.position_of("%entry =")
        nodes = self.document.request("spirv/graph", position=position, kind="cfg")["nodes"]
        self.assertEqual(
            {node["id"]: node.get("divergence") for node in nodes},
            {"%entry": None, "%then": "divergent", "%join": None},
        )

    def test_the_fix_decorates_and_declares(self):
        kinds = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
        for name, target, capability in [
            ("a sampled image", "vulkan1.1", "SampledImage"),
            ("a uniform buffer", "vulkan1.2", "UniformBuffer"),
            ("an atomic on a texel", "vulkan1.1", "StorageImage"),
        ]:
            shader = FAULTS["missing-nonuniform"][name]
            options = ("--target-env", target)
            source = shader.source(is_mended=False)
            binary = tools.compile_glsl(source, *options, stage=shader.stage)
            document = self.open(tools.disassemble(binary), codeAction=kinds)
            (warning,) = [d for d in document.diagnostics() if d["code"] == "missing-nonuniform"]
            mended = applied(document, actions(document, warning["range"], only=["quickfix"])[0])
            operand = document.text_at(warning["range"])
            self.assertIn(f"OpDecorate {operand} NonUniform\n", mended)
            self.assertIn(f"OpCapability {capability}ArrayNonUniformIndexing\n", mended)
            self.assertEqual(check(mended, *options), (0, []))


if __name__ == "__main__":
    unittest.main()
