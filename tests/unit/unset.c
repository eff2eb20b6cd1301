/* The search for unset values, in slices and on large inputs. tests/oracles/test_warnings.py has
 * what it finds. */
#include "analysis/check/unset/unset.h"

#include "tests/support/fixture.h"
#include "tests/support/suite.h"

typedef struct Outcome {
    uint32_t slices, warnings;
} Outcome;

static Outcome search_in(const char *text, uint32_t budget) {
    Fixture f = fixture_new(text, FIXTURE_OPENED);
    Findings findings = {.module = f.module, .ir = f.ir};
    UnsetSearch *search = NULL;
    Outcome outcome = {1, 0};
    while (!unset_advance(&search, &findings, budget))
        outcome.slices++;
    outcome.warnings = findings.items.count;
    unset_free(search);
    findings_free(&findings);
    fixture_free(&f);
    return outcome;
}

#define START                                                                                      \
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\n%void = OpTypeVoid\n"                     \
    "%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%int = OpTypeInt 32 1\n"                      \
    "%ptr = OpTypePointer Function %int\n%one = OpConstant %int 1\n%c = OpUndef "                  \
    "%bool\n"
#define MAIN                                                                                       \
    "%main = OpFunction %void None %fn\n%entry = OpLabel\n%never = OpVariable %ptr Function\n"
#define END "%a = OpLoad %int %never\n%b = OpNot %int %a\nOpReturn\nOpFunctionEnd\n"

static void add_variables(Builder *text, unsigned count) {
    builder_text(text, MAIN);
    for (unsigned i = 0; i < count; i++)
        builder_format(text, "%%v%u = OpVariable %%ptr Function\n", i);
}

static void branches(Builder *text, unsigned count) {
    add_variables(text, count);
    for (unsigned i = 0; i < count; i++)
        builder_format(text,
                       "OpBranchConditional %%c %%t%u %%m%u\n%%t%u = OpLabel\n"
                       "OpStore %%v%u %%one\nOpBranch %%m%u\n%%m%u = OpLabel\n",
                       i, i, i, i, i, i);
}

static void loops(Builder *text, unsigned count) {
    add_variables(text, count);
    for (unsigned i = 0; i < count; i++)
        builder_format(text,
                       "OpBranch %%h%u\n%%h%u = OpLabel\nOpStore %%v%u %%one\n"
                       "OpBranchConditional %%c %%h%u %%m%u\n%%m%u = OpLabel\n",
                       i, i, i, i, i, i);
}

/* Each function calls the next twice, so to enter every call would take 2^count steps. */
static void doubling_calls(Builder *text, unsigned count) {
    add_variables(text, 0);
    builder_text(text, "%r = OpFunctionCall %void %f0\n" END);
    for (unsigned i = 0; i <= count; i++) {
        builder_format(text, "%%f%u = OpFunction %%void None %%fn\n%%e%u = OpLabel\n", i, i);
        for (unsigned call = 0; call < 2 && i < count; call++)
            builder_format(text, "%%r%u_%u = OpFunctionCall %%void %%f%u\n", i, call, i + 1);
        builder_text(text, i < count ? "OpReturn\nOpFunctionEnd\n" : "");
    }
    builder_text(text,
                 "OpReturn\nOpFunctionEnd\n%last = OpFunction %void None %fn\n%e = OpLabel\n");
}

static Outcome search_shape(void (*shape)(Builder *, unsigned), unsigned count, uint32_t budget) {
    Builder text = {0};
    builder_text(&text, START);
    shape(&text, count);
    builder_text(&text, shape == doubling_calls ? "OpReturn\nOpFunctionEnd\n" : END);
    Outcome outcome = search_in(text.data, budget);
    builder_free(&text);
    return outcome;
}

START_TEST(the_work_comes_in_slices_and_grows_linearly) {
    void (*const shapes[])(Builder *, unsigned) = {branches, loops, doubling_calls};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Outcome small = search_shape(shapes[i], 500, 100);
        Outcome large = search_shape(shapes[i], 2000, 100);
        ck_assert_uint_eq(small.warnings, 1);
        ck_assert_uint_eq(large.warnings, 1);
        ck_assert_uint_gt(small.slices, 30);
        ck_assert_uint_le(large.slices, (uintmax_t)small.slices * 9 / 2);
    }
}
END_TEST

START_TEST(the_smallest_slices_find_the_same) {
    ck_assert_uint_eq(search_shape(loops, 20, 1).warnings, 1);
    ck_assert_uint_eq(search_shape(doubling_calls, 5, 1).warnings, 1);
}
END_TEST

START_TEST(raw_words_may_have_set_anything) {
    ck_assert_uint_eq(search_in(START MAIN END, 100).warnings, 1);
    ck_assert_uint_eq(search_in(START MAIN "!0x0003003E !9 !7\n" END, 100).warnings, 0);
}
END_TEST

SUITE("unset", the_work_comes_in_slices_and_grows_linearly, the_smallest_slices_find_the_same,
      raw_words_may_have_set_anything)
