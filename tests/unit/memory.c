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

SUITE("memory", an_aliased_uniform_may_change, an_aliased_image_may_change_between_fetches,
      a_buffer_is_steady_if_it_is_non_writable_and_restrict, a_physical_index_may_cross_rows)
