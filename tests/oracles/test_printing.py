"""What is printed, run as GLSL on a device, does what the instructions do."""

import random
import re
import struct
import unittest

from print_programs import BUFFER, INPUTS, OUTPUTS, TYPES, VARIABLES, Branching, Straight

from support import device, program, tools

# What no compiler here writes: a break that leaves a loop from within a switch, a case that another
# falls into and that has a phi, and a continue construct with a branch in it.
BY_HAND = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Data BufferBlock
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset 4
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%c0 = OpConstant %int 0
%c1 = OpConstant %int 1
%c3 = OpConstant %int 3
%c9 = OpConstant %int 9
%Data = OpTypeStruct %int %int
%ptr_Data = OpTypePointer Uniform %Data
%ptr = OpTypePointer Uniform %int
%data = OpVariable %ptr_Data Uniform
%main = OpFunction %void None %fn
%entry = OpLabel
%first = OpAccessChain %ptr %data %c0
%given = OpLoad %int %first
OpBranch %head
%head = OpLabel
%i = OpPhi %int %c0 %entry %next %latch
%sum = OpPhi %int %given %entry %total %latch
%more = OpSLessThan %bool %i %c9
OpLoopMerge %end %step None
OpBranchConditional %more %body %end
%body = OpLabel
%low = OpBitwiseAnd %int %sum %c9
%thrice = OpIMul %int %sum %c3
OpSelectionMerge %after None
OpSwitch %low %after 0 %a 1 %b 9 %out
%a = OpLabel
%raised = OpIAdd %int %thrice %c9
OpBranch %b
%b = OpLabel
%either = OpPhi %int %raised %a %i %body
%mixed = OpBitwiseXor %int %either %thrice
OpBranch %step
%out = OpLabel
OpBranch %end
%after = OpLabel
%lowered = OpISub %int %thrice %c1
OpBranch %step
%step = OpLabel
%got = OpPhi %int %mixed %b %lowered %after
%small = OpSLessThan %bool %got %thrice
OpSelectionMerge %latch None
OpBranchConditional %small %note %latch
%note = OpLabel
OpStore %first %got
OpBranch %latch
%latch = OpLabel
%total = OpIAdd %int %got %i
%next = OpIAdd %int %i %c1
OpBranch %head
%end = OpLabel
%last = OpPhi %int %sum %head %thrice %out
%second = OpAccessChain %ptr %data %c1
OpStore %second %last
OpReturn
OpFunctionEnd
"""


def from_pseudo_code(module):
    text = program.output("pseudo", "-", stdin=module)
    return f"#version 450\n#define undefined 0\n{text}"


def from_expressions(straight):
    """Computes each id from its expression, in its place, with the names as they then stand."""
    facts = program.facts(straight.text())["ids"]
    lines = [f"{kind} {name};" for name, kind in VARIABLES.items()]
    lines += [f"{kind} {kind}_value;" for kind in TYPES]
    for result, kind, name, replay in straight.steps:
        lines.append(replay or f"{kind} {result} = {facts[result]['expression']};")
        lines += [f"{name} = {result};"] if name else []
    body = re.sub(r"%(\d+)", r"id\1", "\n".join(lines))
    return f"#version 450\n{BUFFER}void main() {{\n{body}\n}}"


class Printing(unittest.TestCase):
    def compare(self, dice, pairs):
        """Each pair is a binary, and GLSL that must leave the same buffers."""
        edges = [0, 1, -1, 2**31 - 1, -(2**31) + 1]
        inputs = [
            [
                dice.choice([*edges, *(dice.randrange(-(2**31), 2**31) for _ in range(9))])
                for _ in range(INPUTS)
            ]
            for _ in range(24)
        ]
        buffers = [struct.pack(f"={INPUTS}i{4 * OUTPUTS}x", *given) for given in inputs]
        binaries = [each for binary, glsl in pairs for each in (binary, tools.compile_glsl(glsl))]
        results = device.run_all([(binary, buffers) for binary in binaries])
        for (_, glsl), wanted, found in zip(pairs, results[::2], results[1::2], strict=True):
            self.assertNotEqual(wanted, buffers)
            self.assertTrue(found == wanted, glsl)

    def test_expressions_give_the_bits_of_their_instructions(self):
        for seed in range(2 * program.SCALE):
            with self.subTest(seed=seed):
                dice = random.Random(seed)
                straight = Straight(dice, 700)
                binary = tools.assemble(straight.text(), "--target-env", "vulkan1.0")
                self.assertIsNone(tools.validate(binary))
                printed = [from_expressions(straight), from_pseudo_code(straight.text())]
                self.compare(dice, [(binary, glsl) for glsl in printed])

    def test_pseudo_code_gives_the_buffers_of_compiled_shaders(self):
        for seed in range(2 * program.SCALE):
            with self.subTest(seed=seed):
                dice = random.Random(seed)
                binary = tools.compile_glsl(Branching(dice).text(5))
                passes = [["--strip-debug"], ["--ssa-rewrite", "--merge-blocks"], ["-O"]]
                forms = [tools.optimize(binary, *options) for options in passes]
                self.compare(dice, [(form, from_pseudo_code(form)) for form in forms])

    def test_pseudo_code_needs_no_goto_for_any_structured_flow(self):
        binary = tools.assemble(BY_HAND, "--target-env", "vulkan1.0")
        self.assertIsNone(tools.validate(binary))
        self.compare(random.Random(0), [(binary, from_pseudo_code(BY_HAND))])
