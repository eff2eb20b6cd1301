"""What single instructions give in `run`, where a device cannot be asked or gets no such code."""

import struct
import unittest

from support import running
from support.running import assembly, report

KERNEL = """OpCapability Addresses
OpCapability Kernel
OpCapability ImageBasic
OpCapability LiteralSampler
OpCapability Float16Buffer
%cl = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical{bits} OpenCL
OpEntryPoint Kernel %main "main"
OpName %ints "ints"
OpName %floats "floats"
OpName %halves "halves"
OpName %picture "picture"
%void = OpTypeVoid
%int = OpTypeInt 32 0
%half = OpTypeFloat 16
%float = OpTypeFloat 32
%int2 = OpTypeVector %int 2
%float2 = OpTypeVector %float 2
%float3 = OpTypeVector %float 3
%float4 = OpTypeVector %float 4
%image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
%sampler = OpTypeSampler
%sampled = OpTypeSampledImage %image
%to_int = OpTypePointer CrossWorkgroup %int
%to_float = OpTypePointer CrossWorkgroup %float
%to_half = OpTypePointer CrossWorkgroup %half
%to_local = OpTypePointer Function %int
%to_int2 = OpTypePointer Function %int2
%to_float2 = OpTypePointer Function %float2
%0 = OpConstant %int 0
%1 = OpConstant %int 1
%2 = OpConstant %int 2
%minus_1 = OpConstant %int 0xFFFFFFFF
%float_0 = OpConstant %float 0
%edges = OpConstantSampler %sampler ClampToEdge 0 Nearest
%signature = OpTypeFunction %void %to_int %to_float %to_half %image
%main = OpFunction %void None %signature
%ints = OpFunctionParameter %to_int
%floats = OpFunctionParameter %to_float
%halves = OpFunctionParameter %to_half
%picture = OpFunctionParameter %image
%entry = OpLabel
{body}
OpReturn
OpFunctionEnd
"""


def kernel(body, bits=64, **inputs):
    return report(KERNEL.format(body=body, bits=bits), inputs=inputs)


class Kernels(unittest.TestCase):
    def test_a_vector_is_selected_by_its_highest_bits_and_a_scalar_by_any(self):
        body = """%mask = OpExtInst %int2 %cl vloadn %0 %ints 2
            %a = OpCompositeConstruct %int2 %0 %0
            %b = OpCompositeConstruct %int2 %2 %2
            %chosen = OpExtInst %int2 %cl select %a %b %mask
            %stored = OpExtInst %void %cl vstoren %chosen %0 %ints
            %one = OpExtInst %int %cl select %0 %2 %1
            %third = OpPtrAccessChain %to_int %ints %2
            OpStore %third %one"""
        self.assertEqual(kernel(body, ints=[1, 1 << 31, 0])["outputs"]["ints"], [0, 2, 2])

    def test_integer_coordinates_are_signed(self):
        body = """%both = OpSampledImage %sampled %picture %edges
            %at = OpCompositeConstruct %int2 %minus_1 %0
            %texel = OpImageSampleExplicitLod %float4 %both %at Lod %float_0
            %stored = OpExtInst %void %cl vstoren %texel %0 %floats"""
        found = kernel(body, floats=[0] * 4, picture={"texels": [[5], [9]]})
        self.assertEqual(found["outputs"]["floats"], [5, 0, 0, 1])

    def test_the_second_result_is_stored(self):
        for name, kind, numbers, given, stored in [
            ("modf", "float2", [2.5, -1.25], [0.5, -0.25], [2.0, -1.0]),
            ("fract", "float2", [-1.25, "-0.0"], [0.75, -0.0], [-2.0, -0.0]),
            ("sincos", "float2", [0, "-0.0"], [0.0, -0.0], [1.0, 1.0]),
            ("frexp", "int2", [24, "inf"], [0.75, float("inf")], [5, 0]),
        ]:
            bits = "OpCopyObject" if kind == "int2" else "OpBitcast"
            body = f"""%local = OpVariable %to_{kind} Function
                %x = OpExtInst %float2 %cl vloadn %0 %floats 2
                %given = OpExtInst %float2 %cl {name} %x %local
                %second = OpLoad %{kind} %local
                %bits = {bits} %int2 %second
                %a = OpExtInst %void %cl vstoren %given %0 %floats
                %b = OpExtInst %void %cl vstoren %bits %0 %ints"""
            with self.subTest(name):
                buffers = kernel(body, floats=numbers, ints=[0, 0])["buffers"]
                self.assertEqual(buffers["0.1"], struct.pack("2f", *given))
                self.assertEqual(buffers["0.0"], struct.pack(f"2{kind[0]}", *stored))

    def test_halves_are_rounded_as_asked_and_three_are_aligned_as_four(self):
        body = """%x = OpExtInst %float3 %cl vloadn %0 %floats 3
            %a = OpExtInst %void %cl vstore_halfn %x %0 %halves
            %b = OpExtInst %void %cl vstorea_halfn_r %x %1 %halves RTP
            %back = OpExtInst %float3 %cl vloada_halfn %1 %halves 3
            %c = OpExtInst %void %cl vstoren %back %0 %floats"""
        found = kernel(body, floats=[2049, -2049, 1], halves={"length": 8})["outputs"]
        self.assertEqual(found["halves"], [2048, -2048, 1, 0, 2050, -2048, 1, 0])
        self.assertEqual(found["floats"], [2050, -2048, 1])

    def test_the_bits_of_a_pointer_past_the_end_are_a_number(self):
        body = """%pair = OpVariable %to_int2 Function
            %index = OpLoad %int %ints
            %first = OpAccessChain %to_local %pair %0
            %end = OpAccessChain %to_local %pair %index
            %a = OpBitcast %int2 %end
            %b = OpBitcast %int2 %first
            %distance = OpISub %int2 %a %b
            %stored = OpExtInst %void %cl vstoren %distance %0 %ints"""
        found = kernel(body, ints=[2, 7])
        self.assertEqual((found["outputs"]["ints"], found["findings"]), ([8, 0], []))

    def test_a_narrow_pointer_is_a_number_or_ends_the_run(self):
        body = """%before = OpPtrAccessChain %to_int %ints %minus_1
            %a = OpConvertPtrToU %int %ints
            %b = OpConvertPtrToU %int %before
            %distance = OpISub %int %a %b
            OpStore %ints %distance"""
        self.assertEqual(kernel(body, 32, ints=[0])["outputs"]["ints"], [4])
        crowd = "".join(f"%v{i} = OpVariable %to_local Function\n" for i in range(256))
        (finding,) = kernel(crowd + "%a = OpConvertPtrToU %int %v255", 32)["findings"]
        self.assertEqual(finding["code"], "memory-limit")


class Shaders(unittest.TestCase):
    def test_a_copy_of_a_pointer_keeps_the_layout(self):
        lines = assembly(
            """layout(binding = 0) buffer Data { layout(row_major) mat2 m; vec2 column; };
            void main() { column = m[0]; }"""
        ).splitlines()
        at = next(i for i, line in enumerate(lines) if "OpAccessChain" in line)
        pointer, _, _, kind = lines[at].split()[:4]
        lines[at] = lines[at].replace(pointer, "%first", 1)
        lines.insert(at + 1, f"{pointer} = OpCopyObject {kind} %first")
        found = report("\n".join(lines), inputs={"m": [[1, 2], [3, 4]]})
        self.assertEqual(found["outputs"]["column"], [1, 2])

    def test_a_break_prints_nothing(self):
        text = assembly('void main() { debugPrintfEXT("x"); }')
        call = next(line for line in text.splitlines() if "OpExtInst " in line)
        text = text.replace(call, " ".join(call.split()[:6]))
        found = report(text.replace("NonSemantic.DebugPrintf", "NonSemantic.DebugBreak"))
        self.assertEqual((found["finished"], found["prints"]), (True, []))

    def test_a_ballot_without_a_bit_has_no_lowest(self):
        source = """layout(binding = 0) buffer Data { uint word; };
            void main() { word = subgroupBallotFindLSB(subgroupBallot(word > 0)); }"""
        self.assertIn("the ballot has no bit set", running.call(assembly(source))[0].stdout)
