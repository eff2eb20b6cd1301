"""An OpenCL kernel of any size, in the optimised form that compilers of OpenCL C give: phis, 64-bit
indices, and loops that are guarded at the top and tested at the bottom."""

import random

LINES_IN_STATEMENT = 13
HEAD = """OpCapability Addresses
OpCapability Kernel
OpCapability Int64
%cl = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main" %id
OpDecorate %id BuiltIn GlobalInvocationId
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%ulong = OpTypeInt 64 0
%float = OpTypeFloat 32
%v3ulong = OpTypeVector %ulong 3
%ptr_id = OpTypePointer Input %v3ulong
%ptr = OpTypePointer CrossWorkgroup %float
%fn = OpTypeFunction %void %ptr %uint
%id = OpVariable %ptr_id Input
%half = OpConstant %float 0.5
{constants}%main = OpFunction %void None %fn
%data = OpFunctionParameter %ptr
%n = OpFunctionParameter %uint
%b0 = OpLabel
%ids = OpLoad %v3ulong %id Aligned 32
%wide = OpCompositeExtract %ulong %ids 0
%me = OpUConvert %uint %wide
%any = OpSGreaterThan %bool %n %uint_0
%f0 = OpLoad %float %data Aligned 4
"""
FETCH = """%at{i} = OpIAdd %uint {index} %uint_{k}
%far{i} = OpSConvert %ulong %at{i}
%p{i} = OpInBoundsPtrAccessChain %ptr %data %far{i}
%x{i} = OpLoad %float %p{i} Aligned 4
"""
# Each starts in %b{i} with %f{i}, and ends in %b{next} with %f{next}.
STATEMENTS = [
    "OpBranchConditional %any %l{i} %b{next}\n%l{i} = OpLabel\n"
    "%i{i} = OpPhi %uint %uint_0 %b{i} %j{i} %l{i}\n%s{i} = OpPhi %float %f{i} %b{i} %t{i} %l{i}\n"
    + FETCH.replace("{index}", "%i{i}")
    + "%t{i} = OpExtInst %float %cl mad %x{i} %half %s{i}\n"
    "%j{i} = OpIAdd %uint %i{i} %uint_1\n%c{i} = OpSLessThan %bool %j{i} %n\n"
    "OpBranchConditional %c{i} %l{i} %b{next}\n%b{next} = OpLabel\n"
    "%f{next} = OpPhi %float %f{i} %b{i} %t{i} %l{i}\n",
    FETCH.replace("{index}", "%me")
    + "%c{i} = OpFOrdGreaterThan %bool %x{i} %f{i}\nOpBranchConditional %c{i} %l{i} %b{next}\n"
    "%l{i} = OpLabel\n%t{i} = OpFMul %float %x{i} %f{i}\nOpStore %p{i} %t{i} Aligned 4\n"
    "OpBranch %b{next}\n%b{next} = OpLabel\n%f{next} = OpPhi %float %f{i} %b{i} %t{i} %l{i}\n",
]


def text(lines, seed):
    dice, count = random.Random(seed), lines // LINES_IN_STATEMENT
    constants = "".join(f"%uint_{k} = OpConstant %uint {k}\n" for k in range(200))
    body = "".join(
        dice.choice(STATEMENTS).format(i=i, next=i + 1, k=dice.randrange(2, 200))
        for i in range(count)
    )
    end = f"OpStore %data %f{count} Aligned 4\nOpReturn\nOpFunctionEnd\n"
    return HEAD.format(constants=constants) + body + end
