/* Modules that the tests of hover, hints and lenses share. */
#pragma once
#include "tests/support/fixture.h"

/* %x, %u, %f and %c are values that nothing is known about. */
#define WITH_INPUTS(annotations, globals, body)                                                    \
    IN_MODULE(annotations,                                                                         \
              "%in_int = OpTypePointer Input %int\n"                                               \
              "%input = OpVariable %in_int Input\n" globals,                                       \
              "%slot = OpVariable %ptr_int Function\n"                                             \
              "%x = OpLoad %int %input\n"                                                          \
              "%u = OpBitcast %uint %x\n"                                                          \
              "%f = OpConvertSToF %float %x\n"                                                     \
              "%c = OpSLessThan %bool %x %int_3\n" body)
#define UNKNOWNS(body) WITH_INPUTS("", "", body)

/* A counter in a variable, as glslang writes it: for (slot = 0; slot < bound; slot++) body. */
#define COUNTING(bound, body)                                                                      \
    "OpStore %slot %int_0\n"                                                                       \
    "OpBranch %header\n"                                                                           \
    "%header = OpLabel\n"                                                                          \
    "%i = OpLoad %int %slot\n"                                                                     \
    "%more = OpSLessThan %bool %i " bound "\n"                                                     \
    "OpLoopMerge %merge %body None\n"                                                              \
    "OpBranchConditional %more %body %merge\n"                                                     \
    "%body = OpLabel\n" body "%next = OpIAdd %int %i %int_1\n"                                     \
    "OpStore %slot %next\n"                                                                        \
    "OpBranch %header\n"                                                                           \
    "%merge = OpLabel\n"

#define DIAMOND(condition)                                                                         \
    "OpSelectionMerge %join None\n"                                                                \
    "OpBranchConditional " condition " %then %else\n"                                              \
    "%then = OpLabel\n"                                                                            \
    "OpBranch %join\n"                                                                             \
    "%else = OpLabel\n"                                                                            \
    "OpBranch %join\n"                                                                             \
    "%join = OpLabel\n"

/* Two buffers of { float scale; row_major mat3 turn; vec3 points[]; }, under the given name. */
#define WITH_BUFFERS(name, body)                                                                   \
    WITH_INPUTS("OpName %buffers \"" name "\"\n"                                                   \
                "OpName %slot \"i\"\n"                                                             \
                "OpMemberName %Mesh 0 \"scale\"\n"                                                 \
                "OpMemberName %Mesh 1 \"turn\"\n"                                                  \
                "OpMemberName %Mesh 2 \"points\"\n"                                                \
                "OpName %lone \"\"\n"                                                              \
                "OpDecorate %Mesh Block\n"                                                         \
                "OpMemberDecorate %Mesh 0 Offset 0\n"                                              \
                "OpMemberDecorate %Mesh 1 Offset 16\n"                                             \
                "OpMemberDecorate %Mesh 1 RowMajor\n"                                              \
                "OpMemberDecorate %Mesh 1 MatrixStride 16\n"                                       \
                "OpMemberDecorate %Mesh 2 Offset 64\n"                                             \
                "OpDecorate %points ArrayStride 16\n"                                              \
                "OpDecorate %buffers DescriptorSet 2\n"                                            \
                "OpDecorate %buffers Binding 7\n",                                                 \
                "%mat3 = OpTypeMatrix %vec3 3\n"                                                   \
                "%points = OpTypeRuntimeArray %vec3\n"                                             \
                "%Mesh = OpTypeStruct %float %mat3 %points\n"                                      \
                "%meshes = OpTypeArray %Mesh %int_2\n"                                             \
                "%ptr_meshes = OpTypePointer StorageBuffer %meshes\n"                              \
                "%ptr_mesh = OpTypePointer StorageBuffer %Mesh\n"                                  \
                "%ptr_vec3 = OpTypePointer StorageBuffer %vec3\n"                                  \
                "%ptr_float = OpTypePointer StorageBuffer %float\n"                                \
                "%buffers = OpVariable %ptr_meshes StorageBuffer\n"                                \
                "%lone = OpVariable %ptr_mesh StorageBuffer\n",                                    \
                body)
#define BUFFERS(body) WITH_BUFFERS("meshes", body)
