/* The constants of SPIRV-Headers, and the newer ones that the analyses name but its oldest
 * supported release lacks. The parser takes its language from the grammar, never from here. */
#pragma once
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>
#include <spirv/unified1/spirv.h>

#define SpvOpTypeUntypedPointerKHR 4417
#define SpvOpUntypedVariableKHR 4418
#define SpvOpUntypedAccessChainKHR 4419
#define SpvOpUntypedInBoundsAccessChainKHR 4420
#define SpvOpUntypedPtrAccessChainKHR 4423
#define SpvOpUntypedInBoundsPtrAccessChainKHR 4424
#define SpvOpFmaKHR 4427
#define SpvOpExtInstWithForwardRefsKHR 4433
#define SpvOpCooperativeMatrixLengthKHR 4460
#define SpvOpConstantCompositeReplicateEXT 4461
#define SpvOpCompositeConstructReplicateEXT 4463
#define SpvOpUntypedArrayLengthKHR 4425
#define SpvOpTypeVectorIdEXT 5288
#define SpvOpAbortKHR 5121
#define SpvExecutionModeFPFastMathDefault 6028
#define SpvDecorationSaturatedToLargestFloat8NormalConversionEXT 4216
#define SpvFPEncodingBFloat16KHR 0
#define SpvFPEncodingFloat8E4M3EXT 4214
#define SpvFPEncodingFloat8E5M2EXT 4215
#define SpvOpMemberDecorateIdEXT 5127
