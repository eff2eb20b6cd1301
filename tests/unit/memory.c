/* Which memory keeps its value: aliases, physical pointers, and global variables. */
#include "tests/support/fixture.h"
#include "tests/support/suite.h"
#include "tests/support/values.h"

#define BUFFERS(annotations, storage, body)                                                        \
    IN_MODULE(annotations,                                                                         \
              "%Block = OpTypeStruct %int %int\n%ptr_block = OpTypePointer " storage " %Block\n"   \
              "%ptr_word = OpTypePointer " storage " %int\n"                                       \
              "%buffer = OpVariable %ptr_block " storage "\n",                                     \
              "%p = OpAccessChain %ptr_word %buffer %int_0\n" body)
#define TWO_LOADS "%a = OpLoad %int %p\n%b = OpLoad %int %p\n"
#define OF_MEMBERS(decoration)                                                                     \
    "OpMemberDecorate %Block 0 " decoration "\nOpMemberDecorate %Block 1 " decoration "\n"

START_TEST(an_aliased_uniform_may_change) {
    values_relate(BUFFERS("", "Uniform", TWO_LOADS), VALUES_REDUNDANT);
    values_relate(BUFFERS("OpDecorate %buffer Aliased\n", "Uniform", TWO_LOADS), VALUES_APART);
}
END_TEST

START_TEST(an_aliased_image_may_change_between_fetches) {
#define FETCHES(annotations)                                                                       \
    IN_MODULE(                                                                                     \
        annotations,                                                                               \
        "%image = OpTypeImage %float 1D 0 0 0 1 Unknown\n%vec4 = OpTypeVector %float 4\n"          \
        "%ptr = OpTypePointer UniformConstant %image\n%t = OpVariable %ptr UniformConstant\n",     \
        "%i = OpLoad %image %t\n%a = OpImageFetch %vec4 %i %int_0\n"                               \
        "%b = OpImageFetch %vec4 %i %int_0\n")
    values_relate(FETCHES(""), VALUES_REDUNDANT);
    values_relate(FETCHES("OpDecorate %t Aliased\n"), VALUES_APART);
}
END_TEST

START_TEST(a_buffer_is_steady_if_it_is_non_writable_and_restrict) {
#define STORAGE(annotations) BUFFERS(annotations, "StorageBuffer", TWO_LOADS)
    values_relate(STORAGE("OpDecorate %buffer NonWritable\nOpDecorate %buffer Restrict\n"),
                  VALUES_REDUNDANT);
    values_relate(STORAGE(OF_MEMBERS("NonWritable") "OpDecorate %buffer Restrict\n"),
                  VALUES_REDUNDANT);
    values_relate(BUFFERS(OF_MEMBERS("NonWritable")
                              OF_MEMBERS("Restrict") "OpDecorate %Block BufferBlock\n",
                          "Uniform", TWO_LOADS),
                  VALUES_REDUNDANT);
    values_relate(STORAGE(OF_MEMBERS("NonWritable")), VALUES_APART);
    values_relate(STORAGE(OF_MEMBERS("Restrict") "OpMemberDecorate %Block 1 NonWritable\n"),
                  VALUES_APART);
    values_relate(STORAGE(OF_MEMBERS("NonWritable") OF_MEMBERS("Restrict") OF_MEMBERS("Coherent")),
                  VALUES_APART);
}
END_TEST

START_TEST(a_physical_index_may_cross_rows) {
#define GRID(capability, written, read)                                                            \
    capability IN_MODULE(                                                                          \
        "",                                                                                        \
        "%row = OpTypeArray %int %int_2\n%grid = OpTypeArray %row %int_2\n"                        \
        "%ptr_grid = OpTypePointer Function %grid\n%zeros = OpConstantNull %grid\n"                \
        "%ptr_in = OpTypePointer Input %int\n%in = OpVariable %ptr_in Input\n",                    \
        "%g = OpVariable %ptr_grid Function %zeros\n%i = OpLoad %int %in\n%j = OpNot %int %i\n"    \
        "%first = OpAccessChain %ptr_int %g " read "\nOpStore %first %int_3\n"                     \
        "%p = OpAccessChain %ptr_int %g " written "\nOpStore %p %int_4\n"                          \
        "%q = OpAccessChain %ptr_int %g " read "\n%r = OpLoad %int %q\n")
#define KERNEL "OpCapability Addresses\n"
    values_check(GRID("", "%int_0 %i", "%int_1 %int_1"), "3");
    values_check(GRID(KERNEL, "%int_0 %i", "%int_1 %int_1"), "?");
    values_check(GRID("", "%int_1 %int_1", "%int_0 %i"), "3");
    values_check(GRID(KERNEL, "%int_1 %int_1", "%int_0 %i"), "?");
    values_check(GRID(KERNEL, "%int_1 %j", "%int_0 %i"), "?");
    values_check(GRID(KERNEL, "%int_0 %i", "%int_0 %i"), "4");
    values_check(GRID(KERNEL, "%int_0 %int_1", "%int_1 %int_1"), "3");
}
END_TEST

#define STAGE(model, body)                                                                         \
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint " model " %main \"main\"\n"  \
    "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%int = OpTypeInt 32 1\n"  \
    "%one = OpConstant %int 1\n%two = OpConstant %int 2\n%flag = OpSpecConstantTrue %bool\n"       \
    "%ptr_out = OpTypePointer Output %int\n%out = OpVariable %ptr_out Output\n"                    \
    "%ptr_own = OpTypePointer Private %int\n%own = OpVariable %ptr_own Private\n"                  \
    "%other = OpVariable %ptr_own Private\n%main = OpFunction %void None %fn\n%entry = "           \
    "OpLabel\n" body "OpReturn\nOpFunctionEnd\n"
#define ROUND_TRIP(variable, between)                                                              \
    "OpStore " variable " %one\n" between "%r = OpLoad %int " variable "\n"

START_TEST(an_output_is_followed_if_no_other_invocation_can_touch_it) {
    values_check(STAGE("Fragment", ROUND_TRIP("%out", "")), "1");
    values_check(STAGE("TessellationControl", ROUND_TRIP("%out", "")), "?");
    values_check(STAGE("TaskNV", ROUND_TRIP("%out", "")), "?");
    values_check(STAGE("Geometry", ROUND_TRIP("%out", "OpEmitVertex\n")), "?");
    values_check(STAGE("Geometry", ROUND_TRIP("%own", "OpEmitVertex\n")), "1");
}
END_TEST

START_TEST(a_private_variable_is_followed_like_a_local) {
#define EITHER "%p = OpSelect %ptr_own %flag %own %other\n"
    values_relate(
        STAGE("Vertex", "%a = OpLoad %int %own\nOpStore %other %one\n%b = OpLoad %int %own\n"),
        VALUES_REDUNDANT);
    values_check(STAGE("Vertex",
                       "OpBranchConditional %flag %yes %join\n%yes = OpLabel\nOpStore %own %two\n"
                       "OpBranch %join\n%join = OpLabel\n%r = OpLoad %int %own\n"),
                 "2 spec-defaults");
    values_check(STAGE("Vertex", EITHER ROUND_TRIP("%own", "")), "1");
    values_check(STAGE("Vertex", EITHER ROUND_TRIP("%own", "OpStore %p %two\n")), "?");
    values_check(
        STAGE("Vertex", ROUND_TRIP("%own", "%old = OpAtomicIIncrement %int %own %one %two\n")),
        "?");
    values_check(STAGE("Vertex", ROUND_TRIP("%own", "OpUnheardOf\n")), "?");
    values_check(STAGE("Vertex", EITHER
                       "OpStore %own %one\nOpBranch %loop\n%loop = OpLabel\n%r = OpLoad %int %own\n"
                       "OpStore %p %two\nOpBranch %loop\n%end = OpLabel\n"),
                 "?");
}
END_TEST

SUITE("memory", an_output_is_followed_if_no_other_invocation_can_touch_it,
      a_private_variable_is_followed_like_a_local, an_aliased_uniform_may_change,
      an_aliased_image_may_change_between_fetches,
      a_buffer_is_steady_if_it_is_non_writable_and_restrict, a_physical_index_may_cross_rows)
