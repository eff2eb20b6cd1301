/* Which diagnostics a text gets, and on which words. */
#include "analysis/check/checker.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

/* "code(words)" for each, with a space between. */
static Str summarize(Fixture *fixture, Checker *checker, uint32_t budget) {
    while (!checker_advance(checker, budget)) {
    }
    Builder out = {0};
    Diagnostics diagnostics = checker_diagnostics(checker);
    ARRAY_EACH (diagnostic, diagnostics) {
        builder_format(&out, "%s%s(", out.length ? " " : "",
                       diagnostic_kind(diagnostic->code)->code);
        text_append(fixture->ir->text, diagnostic->span, &out);
        builder_char(&out, ')');
    }
    return builder_finish(&out, &fixture->arena);
}

/* Opened and checked at once, then typed and checked in the smallest steps. */
static void expect_with(CheckOptions options, const char *source, const char *expected) {
    for (FixtureWay way = 0; way < FIXTURE_WAYS; way++) {
        Fixture fixture = fixture_new(source, way);
        Checker *checker = checker_new(fixture.module, options);
        Str found = summarize(&fixture, checker, way == FIXTURE_OPENED ? UINT32_MAX : 1);
        ck_assert_msg(!strcmp(found.data, expected), "expected '%s'\nbut found '%s' in\n%s",
                      expected, found.data,
                      source + (strlen(source) > 600 ? strlen(source) - 600 : 0));
        checker_free(checker);
        fixture_free(&fixture);
    }
}

static void expect(const char *source, const char *expected) {
    expect_with((CheckOptions){0}, source, expected);
}

typedef struct Case {
    const char *source, *expected;
} Case;

static void expect_all(const Case *cases, size_t count) {
    for (size_t i = 0; i < count; i++)
        expect(cases[i].source, cases[i].expected);
}

#define EXPECT_ALL(...)                                                                            \
    do {                                                                                           \
        static const Case cases[] = {__VA_ARGS__};                                                 \
        expect_all(cases, COUNT_OF(cases));                                                        \
    } while (0)

#define GLOBALS(globals) IN_MODULE("", globals, "")
#define HEAD "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n"
#define ARRAY_OF_4 "%array = OpTypeArray %int %int_4\n%ptr_array = OpTypePointer Function %array\n"
#define PAIR "%pair = OpTypeStruct %int %float\n%ptr_pair = OpTypePointer Function %pair\n"
#define UNKNOWNS "%n = OpUndef %int\n%flag = OpUndef %bool\n%v = OpUndef %vec3\n"
#define WITH(globals, body) IN_MODULE("", UNKNOWNS globals, body)
#define DIAMOND(left, join)                                                                        \
    WITH("", "OpSelectionMerge %join None\nOpBranchConditional %flag %left %right\n"               \
             "%left = OpLabel\n" left "OpBranch %join\n"                                           \
             "%right = OpLabel\nOpBranch %join\n%join = OpLabel\n" join)
#define TWICE                                                                                      \
    "%of_int = OpTypeFunction %int %int\n"                                                         \
    "%twice = OpFunction %int None %of_int\n%arg = OpFunctionParameter %int\n%start = OpLabel\n"   \
    "%doubled = OpIAdd %int %arg %arg\nOpReturnValue %doubled\nOpFunctionEnd\n"
#define COUNTING(test, body)                                                                       \
    WITH(ARRAY_OF_4, "%a = OpVariable %ptr_array Function\nOpBranch %head\n%head = OpLabel\n"      \
                     "%i = OpPhi %int %int_0 %entry %next %body\n%go = " test "\n"                 \
                     "OpLoopMerge %done %body None\nOpBranchConditional %go %body %done\n"         \
                     "%body = OpLabel\n" body "%next = OpIAdd %int %i %int_1\nOpBranch %head\n"    \
                     "%done = OpLabel\n")

START_TEST(a_syntax_error_is_on_its_word_and_alone) {
    EXPECT_ALL(
        {IN_MAIN(""), ""},
        {IN_MAIN("%a = OpIAd %int %int_1 %int_2\n%b = OpFNegate %float %a\n"),
         "unknown-opcode(OpIAd)"},
        {IN_MAIN("%a = IAdd %int %int_1 %int_2\n"), "unknown-opcode(IAdd)"},
        {IN_MAIN("%a OpIAdd %int %int_1 %int_2\n%b = OpSNegate %int %a\n"), "syntax(%a)"},
        {IN_MAIN("%a=OpSNegate %int %int_1\n%b = OpSNegate %int %a\n"),
         "syntax(%a=OpSNegate %int %int_1)"},
        {IN_MAIN("OpSNegate %int %int_1\n%b = OpSNegate %int %a\n"), "missing-result(OpSNegate)"},
        {IN_MAIN("%b = OpSNegate %int %a\nOpSNegate %int %int_1\n"),
         "undefined-id(%a) missing-result(OpSNegate)"},
        {IN_MAIN("%b = OpNot %int %int_1\n = OpSNegate %int %b\n%c = OpNot %int %a\n"),
         "missing-result(OpSNegate)"},
        {IN_MAIN("%b = OpNot %int %in=t_1\n"), "syntax(%in=t_1)"},
        {IN_MAIN("OpNop\n%a = OpLabel %int\nOpNop\n"), "surplus-operand(%int)"},
        {IN_MAIN("%a = = OpNot %int %int_1\n"), "unknown-opcode(=)"},
        {GLOBALS("%s = OpTypeStruct %int\n%t OpTypeStruct %s\n%u = OpTypeStruct %t\n"),
         "missing-result(OpTypeStruct)"},
        {GLOBALS("%s = OpTypeStruct %int\n%t := OpTypeStruct %s\n%u = OpTypeStruct %t\n"),
         "syntax(:=)"},
        {IN_MAIN("%p = OpVariable %ptr_int Function\n%a - OpLoad %int %p\nOpStore %p %a\n"),
         "syntax(-)"},
        {IN_MAIN("%.a = OpNot %int %int_1\n%b = OpNot %int %a\n"), "syntax(%.a)"},
        {IN_MAIN("%a = OpIAdd %int %int_1\n"), "missing-operand(OpIAdd)"},
        {IN_MAIN("%a = OpSNegate %int %int_1 %int_2\n"), "surplus-operand(%int_2)"},
        {IN_MAIN("%a = OpIAdd %int %int_1 2\n"), "syntax(2)"},
        {IN_MAIN("%a = OpIAdd %int %int_1, %int_2\n"), "syntax(,)"},
        {IN_MAIN("%a.b = OpSNegate %int %int_1\n"), "syntax(%a.b)"},
        {IN_MAIN("some prose\nover two lines\n"), "syntax(some)"},
        {IN_MAIN("%a = OpExtInst %float %glsl Sinn %float_1\n"), "unknown-name(Sinn)"},
        {GLOBALS("%p = OpTypePointer Privat %int\n%g = OpVariable %p Private\n"),
         "unknown-name(Privat)"},
        {GLOBALS("%c = OpConstant %int 2147483648\n"), "literal-range(2147483648)"},
        {GLOBALS("%c = OpConstant %int 1.5\n"), "bad-literal(1.5)"},
        {GLOBALS("%c = OpConstant %itn 1\n%d = OpConstant %itn 2\n"), "undefined-id(%itn)"},
        {GLOBALS("%c = OpConstant %vec3 1\n"), "type-mismatch(%vec3)"},
        {IN_MODULE("OpName %main \"main\n", "", ""), "syntax(\"main)"});
}
END_TEST

START_TEST(ids_are_defined_once_in_time_and_as_the_right_kind) {
    EXPECT_ALL(
        {IN_MAIN("%a = OpIAdd %x %y %z\n"), "undefined-id(%x) undefined-id(%y) undefined-id(%z)"},
        {IN_MAIN("%a = OpIAdd %int %x %x\n%b = OpIMul %int %x %a\n"), "undefined-id(%x)"},
        {IN_MAIN("%a = OpSNegate %int %int_1\n%a = OpFNegate %float %float_1\n%b = OpFNegate "
                 "%float %a\n"),
         "duplicate-id(%a)"},
        {IN_MAIN("%a = OpNot %int %int_1\n%a = OpNot %int %a\n%c = OpIAdd %int %b %b\n"),
         "duplicate-id(%a)"},
        {IN_MAIN("%9 = OpNot %int %int_1\n%8 = OpNot %int %7\n%9 = OpNot %int %8\n"),
         "duplicate-id(%9)"},
        {IN_MAIN("%a = OpNot %int %int_1\n%a = OpNot %int %a\n%c = OpNot %int %typo\n"),
         "duplicate-id(%a) undefined-id(%typo)"},
        {IN_MAIN("%8 = OpNot %int %int_1\n%8 = OpNot %int %8\n%9 = OpNot %int %999\n"),
         "duplicate-id(%8) undefined-id(%999)"},
        {GLOBALS("%int = OpTypePointer Input %float\n%in = OpVariable %pointer Input\n"),
         "duplicate-id(%int)"},
        {IN_MAIN("%a = OpIAdd %int %int %int_1\n"), "wrong-kind(%int)"},
        {IN_MAIN("%a = OpSNegate %int_1 %int_1\n%b = OpSNegate %int %a\n"), "wrong-kind(%int_1)"},
        {IN_MAIN("OpBranch %int_1\n%next = OpLabel\n"), "wrong-kind(%int_1)"},
        {IN_MAIN("%a = OpFunctionCall %void %fn\n"), "wrong-kind(%fn)"},
        {IN_MAIN("%a = OpIAdd %int %b %b\n%b = OpSNegate %int %int_1\n"),
         "use-before-definition(%b)"},
        {IN_MAIN("%a = OpSNegate %int %a\n"), "use-before-definition(%a)"},
        {GLOBALS("!0x00030001 %int %raw\n%c = OpSpecConstantOp %int SNegate %raw\n"), ""});
}
END_TEST

START_TEST(a_type_error_blames_the_odd_one_out) {
    EXPECT_ALL(
        {IN_MAIN("%a = OpIAdd %uint %int_1 %int_2\n"), ""},
        {IN_MAIN("%a = OpIAdd %int %int_1 %float_1\n%b = OpFNegate %float %a\n"),
         "type-mismatch(%float_1) type-mismatch(%a)"},
        {IN_MAIN("%a = OpIAdd %float %int_1 %int_2\n%b = OpSNegate %int %a\n"),
         "type-mismatch(%float)"},
        {WITH("", "%a = OpFAdd %vec3 %float_1 %float_2\n"), "type-mismatch(%vec3)"},
        {WITH("", "%a = OpFAdd %vec3 %float_1 %v\n"), "type-mismatch(%float_1)"},
        {WITH("", "%a = OpUDiv %int %n %n\n"), "type-mismatch(%int)"},
        {WITH("", "%a = OpBitFieldInsert %int %n %float_1 %n %n\n"), "type-mismatch(%float_1)"},
        {WITH("", "%a = OpExtInst %float %glsl Ldexp %float_1 %float_2\n"),
         "type-mismatch(%float_2)"},
        {WITH("", "%a = OpFOrdEqual %bool %float_1 %v\n"), "type-mismatch(%v)"},
        {WITH("", "%a = OpConvertSToF %float %float_1\n"), "type-mismatch(%float_1)"},
        {WITH("", "%a = OpBitcast %int %v\n"), "type-mismatch(%int)"},
        {WITH("", "%a = OpSelect %int %n %n %n\n"), "type-mismatch(%n)"},
        {WITH("", "%a = OpExtInst %float %glsl FMax %float_1 %n\n"), "type-mismatch(%n)"},
        {WITH("%mat = OpTypeMatrix %vec3 2\n%m = OpUndef %mat\n",
              "%a = OpMatrixTimesVector %vec3 %m %v\n"),
         "type-mismatch(%v)"});
}
END_TEST

START_TEST(composites_memory_and_calls) {
    EXPECT_ALL(
        {WITH("", "%a = OpCompositeConstruct %vec3 %float_1 %n %float_1\n"), "type-mismatch(%n)"},
        {WITH(PAIR, "%a = OpCompositeConstruct %pair %n\n"),
         "missing-operand(OpCompositeConstruct)"},
        {WITH("", "%a = OpCompositeExtract %float %v 3\n"), "bad-index(3)"},
        {WITH("", "%a = OpCompositeExtract %int %v 2\n"), "type-mismatch(%int)"},
        {WITH("", "%a = OpCompositeInsert %vec3 %n %v 0\n"), "type-mismatch(%n)"},
        {WITH("", "%a = OpVectorShuffle %vec3 %v %v 5 0xffffffff 6\n"), "bad-index(6)"},
        {WITH("", "%a = OpLoad %int %n\n"), "type-mismatch(%n)"},
        {WITH("", "%p = OpVariable %ptr_int Function\nOpStore %p %v\n"), "type-mismatch(%v)"},
        {WITH(PAIR, "%p = OpVariable %ptr_pair Function\n%a = OpAccessChain %ptr_int %p "
                    "%int_1\nOpStore %a %float_1\n"),
         "type-mismatch(%ptr_int)"},
        {WITH(PAIR, "%p = OpVariable %ptr_pair Function\n%a = OpAccessChain %ptr_int %p %int_2\n"),
         "bad-index(%int_2)"},
        {WITH(TWICE, "%a = OpFunctionCall %int %twice %v\n"), "type-mismatch(%v)"},
        {WITH(TWICE, "%a = OpFunctionCall %int %twice %n %int_1\n"), "surplus-operand(%int_1)"},
        {WITH(TWICE, "%a = OpSNegate %int %doubled\n"), "dominance(%doubled)"},
        {WITH("", "OpReturnValue %n\n%next = OpLabel\n"), "type-mismatch(%n)"});
}
END_TEST

START_TEST(uses_and_phis_follow_the_control_flow) {
    EXPECT_ALL(
        {DIAMOND("%x = OpSNegate %int %n\n", "%p = OpPhi %int %x %left %n %right\n"), ""},
        {DIAMOND("%x = OpSNegate %int %n\n", "%y = OpIAdd %int %x %x\n"), "dominance(%x)"},
        {DIAMOND("%x = OpSNegate %int %n\n", "%p = OpPhi %int %n %left %x %right\n"),
         "dominance(%x)"},
        {DIAMOND("", "%p = OpPhi %int %n %left\n"), "phi-predecessors(OpPhi)"},
        {DIAMOND("", "%p = OpPhi %int %n %left %n %left\n"), "phi-predecessors(%left)"},
        {DIAMOND("", "%p = OpPhi %int %n %entry %n %right\n%q = OpPhi %int %n %entry %n %right\n"),
         "phi-predecessors(%entry)"},
        {DIAMOND("", "%p = OpPhi %int %n %left %v %right\n"), "type-mismatch(%v)"});
}
END_TEST

START_TEST(a_lost_or_moved_line_is_one_error) {
    EXPECT_ALL(
        {IN_MAIN("OpNop\n%next = OpLabel\n"), "missing-terminator(OpNop)"},
        {IN_MAIN("OpNope\nOpNop\n%next = OpLabel\n"),
         "unknown-opcode(OpNope) missing-terminator(OpNop)"},
        {IN_MAIN("OpBranch %next\nOpNop\nOpNop\n"), "layout(OpNop)"},
        {IN_MAIN("OpRetrun\n%next = OpLabel\n"), "unknown-opcode(OpRetrun)"},
        {IN_MAIN("%c = OpConstant %int 7\n%d = OpConstant %int 8\n"), "layout(OpConstant)"},
        {IN_MAIN("OpNop\n%p = OpVariable %ptr_int Function\n"), "layout(OpVariable)"},
        {GLOBALS("%a = OpSNegate %int %int_1\n"), "layout(OpSNegate)"},
        {GLOBALS("OpName %int \"int\"\nOpName %uint \"uint\"\n"), "layout(OpName)"},
        {IN_MODULE("%early = OpTypeSampler\nOpName %int \"a\"\nOpName %uint \"b\"\n", "", ""),
         "layout(OpTypeSampler)"},
        {"OpCapability Linkage\n%void = OpTypeVoid\n", "layout(OpTypeVoid)"},
        {HEAD "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpFunction %void None %fn\n"
              "%entry = OpLabel\nOpReturn\n",
         "layout(OpReturn)"},
        {HEAD "OpName %f \"f\"\n%entry = OpLabel\nOpReturn\nOpFunctionEnd\n", "layout(OpLabel)"});
}
END_TEST

#define PRIVATE_USED                                                                               \
    IN_MODULE("", "%p = OpTypePointer Private %int\n%g = OpVariable %p Private\n",                 \
              "OpStore %g %int_1\nOpStore %g %int_2\n")

START_TEST(what_the_module_must_declare) {
    EXPECT_ALL(
        {GLOBALS("%double = OpTypeFloat 64\n"), "missing-capability(64)"},
        {IN_MAIN("%a = OpDPdxFine %float %float_1\n%b = OpDPdyFine %float %float_1\n"),
         "missing-capability(OpDPdxFine)"},
        {"OpMemoryModel Logical GLSL450\nOpEntryPoint Geometry %f \"f\"\n",
         "missing-capability(Geometry) undefined-id(%f)"},
        {"OpCapability Shadr\nOpMemoryModel Logical GLSL450\n", "unknown-name(Shadr)"},
        {"OpCapability RayQueryKHR\n" HEAD, "missing-extension(RayQueryKHR)"},
        {"; Version: 1.0\n" GLOBALS("%p = OpTypePointer StorageBuffer %int\n"),
         "missing-extension(StorageBuffer)"},
        {"; Version: 1.3\n" GLOBALS("%p = OpTypePointer StorageBuffer %int\n"), ""},
        {"; Version: 1.0\nOpCapability GroupNonUniform\nOpCapability GroupNonUniformVote\n" HEAD,
         "version(GroupNonUniform)"},
        {"; Version: 1.4\n" IN_MODULE("OpDecorate %pair BufferBlock\n", PAIR, ""),
         "version(BufferBlock)"},
        {"; Version: 1.9\n" HEAD, "version-header(1.9)"}, {"; Version: 1.3\n" PRIVATE_USED, ""},
        {"; Version: 1.4\n" PRIVATE_USED, "missing-interface(%g)"});
}
END_TEST

static void expect_target(const char *source, CheckOptions options, const char *expected) {
    Fixture fixture = fixture_new(source, FIXTURE_OPENED);
    Checker *checker = checker_new(fixture.module, options);
    Target target = checker_target(checker);
    ck_assert_str_eq(str_format(&fixture.arena, "%s 1.%u %s", target.environment->name,
                                TARGET_MINOR(target.version), target_origin_name(target.origin))
                         .data,
                     expected);
    checker_free(checker);
    fixture_free(&fixture);
}

START_TEST(the_target_is_the_option_the_header_or_the_newest_that_fits) {
    CheckOptions none = {0}, vulkan = {.environment = target_environment(STR("vulkan1.2"))};
    expect_target("; SPIR-V\n; Version: 1.1\n" HEAD, none, "spv1.1 1.1 header");
    expect_target("\xEF\xBB\xBF;\tVersion:\t1.2\r\n" HEAD, none, "spv1.2 1.2 header");
    expect_target(HEAD "; Version: 1.1\n", none, "spv1.6 1.6 inferred");
    expect_target(IN_MODULE("OpDecorate %pair BufferBlock\n", PAIR, ""), none,
                  "spv1.3 1.3 inferred");
    expect_target(PRIVATE_USED, none, "spv1.3 1.3 inferred");
    expect_target("; Version: 1.1\n" HEAD, vulkan, "vulkan1.2 1.1 option");
    expect_target("; Version: 1.6\n" HEAD, vulkan, "vulkan1.2 1.5 option");
    expect_target(HEAD, vulkan, "vulkan1.2 1.5 option");
    CheckOptions exact = {.environment = target_environment(STR("spv1.4"))};
    expect_target("; Version: 1.1\n" HEAD, exact, "spv1.4 1.4 option");
    vulkan.keeps_version = exact.keeps_version = true;
    expect_target("; Version: 1.6\n" HEAD, vulkan, "vulkan1.2 1.6 option");
    expect_target("; Version: 1.1\n" HEAD, exact, "spv1.4 1.1 option");
}
END_TEST

START_TEST(the_analyses_warn_only_of_what_is_sure) {
    EXPECT_ALL(
        {WITH("", "%a = OpSDiv %int %n %int_0\n%b = OpSNegate %int %a\n"),
         "undefined-result(%a = OpSDiv %int %n %int_0)"},
        {WITH("%spec = OpSpecConstant %int 0\n", "%a = OpSDiv %int %n %spec\n"), ""},
        {WITH("", "OpReturn\n%dead = OpLabel\n%a = OpSDiv %int %n %int_0\n"), ""},
        {WITH(ARRAY_OF_4,
              "%a = OpVariable %ptr_array Function\n%p = OpAccessChain %ptr_int %a %int_4\n"),
         "out-of-bounds(%int_4)"},
        {COUNTING("OpSLessThan %bool %i %int_4", "%p = OpAccessChain %ptr_int %a %i\n"), ""},
        {COUNTING("OpSLessThanEqual %bool %i %int_4", "%p = OpAccessChain %ptr_int %a %i\n"),
         "out-of-bounds(%i)"},
        {COUNTING("OpSLessThan %bool %int_0 %int_4", ""),
         "endless-loop(OpLoopMerge %done %body None)"},
        {IN_MAIN("%p = OpVariable %ptr_int Function\n%a = OpLoad %int %p\n%b = OpLoad %int %p\n"
                 "%c = OpIAdd %int %a %b\n"),
         "unset-local(%p)"},
        {WITH("%ptr = OpTypePointer Function %vec3\n",
              "%p = OpVariable %ptr Function\n%old = OpLoad %vec3 %p\n"
              "%new = OpVectorShuffle %vec3 %old %v 3 4 2\nOpStore %p %new\n"),
         ""},
        {IN_MAIN("%p = OpVariable %ptr_int Function\nOpStor %p %int_1\n%a = OpLoad %int %p\n"
                 "%b = OpSNegate %int %a\n"),
         "unknown-opcode(OpStor)"},
        {WITH("", "%a = OpSNegate %int %n ; @assume 1.5\n"), "bad-assumption(1.5)"});
}
END_TEST

START_TEST(a_physical_pointer_may_go_just_past_the_end) {
#define INDEXING(capability, storage, base, indices)                                               \
    "OpCapability " capability                                                                     \
    "\n" IN_MODULE("",                                                                             \
                   "%row = OpTypeArray %int %int_2\n%array = OpTypeArray %row %int_2\n"            \
                   "%whole = OpTypePointer " storage " %array\n%int_9 = OpConstant %int 9\n"       \
                   "%part = OpTypePointer " storage " %int\n",                                     \
                   "%a = " base "\n%p = OpAccessChain %part %a " indices "\n")
#define LOCAL "OpVariable %whole Function"
    EXPECT_ALL({INDEXING("Kernel", "Function", LOCAL, "%int_2 %int_0"), ""},
               {INDEXING("Kernel", "Function", LOCAL, "%int_3 %int_0"), "out-of-bounds(%int_3)"},
               {INDEXING("Kernel", "Function", LOCAL, "%int_0 %int_3"), ""},
               {INDEXING("Kernel", "Function", LOCAL, "%int_0 %int_9"), "out-of-bounds(%int_9)"},
               {INDEXING("PhysicalStorageBufferAddresses", "PhysicalStorageBuffer",
                         "OpUndef %whole", "%int_9 %int_0"),
                ""},
               {INDEXING("PhysicalStorageBufferAddresses", "Function", LOCAL, "%int_0 %int_2"),
                "out-of-bounds(%int_2)"});
}
END_TEST

#define SMALL_FUNCTION(body)                                                                       \
    HEAD "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n"                    \
         "%yes = OpConstantTrue %bool\n%f = OpFunction %void None %fn\n%entry = OpLabel\n" body    \
         "OpFunctionEnd\n"

START_TEST(unused_results_and_dead_blocks_fade) {
    CheckOptions fade = {.fade = true};
    expect_with(fade,
                SMALL_FUNCTION(
                    "%no = OpLogicalNot %bool %yes\n%call = OpFunctionCall %void %f\nOpReturn\n"),
                "unused-result(%no = OpLogicalNot %bool %yes)");
    expect_with(fade,
                SMALL_FUNCTION("OpSelectionMerge %end None\nOpBranchConditional %yes %then %else\n"
                               "%then = OpLabel\nOpReturn\n%else = OpLabel\nOpReturn\n"
                               "%end = OpLabel\nOpUnreachable\n"),
                "dead-block(%else = OpLabel\nOpReturn)");
}
END_TEST

/* spirv-val accepts each of these. */
START_TEST(raw_words_may_define_use_and_branch) {
    CheckOptions fade = {.fade = true};
    expect(HEAD "OpName %void \"v\"\n!0x00020013 !1\n%fn = OpTypeFunction %void\n", "");
    expect_with(fade, HEAD "%void = OpTypeVoid\n!0x00030021 %fn !1\n", "");
    expect_with(fade,
                SMALL_FUNCTION("OpSelectionMerge %end None\n"
                               "!0x000400fa %yes %then %end !0x000200f8 %unused\nOpReturn\n"
                               "%then = OpLabel\nOpNop\nOpBranch %end\n%end = OpLabel\n"
                               "%p = OpPhi %bool %yes %entry %yes %then\nOpReturn\n"),
                "");
}
END_TEST

typedef struct Step {
    const char *old, *now, *expected;
} Step;

/* One checker lives through all the edits. */
static void expect_steps(const char *source, const Step *steps, size_t count) {
    Fixture fixture = fixture_new(source, FIXTURE_OPENED);
    Checker *checker = checker_new(fixture.module, (CheckOptions){0});
    summarize(&fixture, checker, 10);
    for (const Step *step = steps; step < steps + count; step++) {
        fixture_replace(&fixture, step->old, step->now);
        checker_restart(checker, (CheckOptions){0});
        ck_assert_str_eq(summarize(&fixture, checker, 10).data, step->expected);
    }
    checker_free(checker);
    fixture_free(&fixture);
}

START_TEST(kept_warnings_follow_edits) {
    static const Step steps[] = {
        {"OpCapability", "; moved down\nOpCapability", "undefined-result(%a = OpSDiv %int %n %d)"},
        {"; moved", "; moved further", "undefined-result(%a = OpSDiv %int %n %d)"},
        {"%d = OpConstant %int 0", "%d = OpConstant %int 7", ""},
        {"%n %d", "%n  %int_0", "undefined-result(%a = OpSDiv %int %n  %int_0)"},
        {"%n  %int_0", "%n %int_0", "undefined-result(%a = OpSDiv %int %n %int_0)"},
    };
    expect_steps(WITH("%d = OpConstant %int 0\n", "%a = OpSDiv %int %n %d\n"), steps,
                 COUNT_OF(steps));
}
END_TEST

/* The loop is too long to be swept again from its header. */
START_TEST(an_edit_late_in_a_loop_changes_the_warnings_at_its_start) {
    Builder body = {0};
    for (unsigned i = 0; i < 2100; i++)
        builder_text(&body, "OpNop\n");
    const char *source = WITH(
        ARRAY_OF_4, "%a = OpVariable %ptr_array Function\nOpBranch %head\n"
                    "%head = OpLabel\n%i = OpPhi %int %int_0 %entry %next %late\n"
                    "%go = OpSLessThan %bool %i %int_4\n"
                    "OpLoopMerge %done %late None\n"
                    "OpBranchConditional %go %body %done\n"
                    "%body = OpLabel\n; filler\nOpBranch %late\n%late = OpLabel\n"
                    "%sum = OpIAdd %int %i %int_1\n%next = OpCopyObject %int %sum\nOpBranch %head\n"
                    "%done = OpLabel\n");
    const Step steps[] = {
        {"; filler\n", body.data, ""},
        {"%i %int_1", "%i %int_0", "endless-loop(OpLoopMerge %done %late None)"},
        {"%i %int_0", "%i %int_2", ""},
    };
    expect_steps(source, steps, COUNT_OF(steps));
    builder_free(&body);
}
END_TEST

/* Another entry point has the greatest size, so no fact about the module as a whole changes. */
START_TEST(kept_warnings_follow_the_size_of_their_workgroup) {
    static const Step steps[] = {
        {"%n = OpConstant %uint 8", "%n = OpConstant %uint 3", ""},
        {"%n = OpConstant %uint 3", "%n = OpConstant %uint 5", "out-of-bounds(%i)"},
    };
    expect_steps("OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                 "OpEntryPoint GLCompute %f \"f\" %index %a\nOpEntryPoint GLCompute %g \"g\"\n"
                 "OpExecutionModeId %f LocalSizeId %n %one %one\n"
                 "OpExecutionMode %g LocalSize 64 1 1\n"
                 "OpDecorate %index BuiltIn LocalInvocationIndex\n"
                 "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n"
                 "%one = OpConstant %uint 1\n%four = OpConstant %uint 4\n%n = OpConstant %uint 8\n"
                 "%array = OpTypeArray %uint %four\n%whole = OpTypePointer Private %array\n"
                 "%part = OpTypePointer Private %uint\n%in = OpTypePointer Input %uint\n"
                 "%index = OpVariable %in Input\n%a = OpVariable %whole Private\n"
                 "%g = OpFunction %void None %fn\n%1 = OpLabel\nOpReturn\nOpFunctionEnd\n"
                 "%f = OpFunction %void None %fn\n%2 = OpLabel\n%i = OpLoad %uint %index\n"
                 "%p = OpAccessChain %part %a %i\nOpReturn\nOpFunctionEnd\n",
                 steps, COUNT_OF(steps));
}
END_TEST

START_TEST(a_kept_warning_calls_a_type_by_its_new_name) {
    Fixture fixture = fixture_new(
        IN_MODULE("OpName %pair \"Old\"\n",
                  PAIR
                  "%array = OpTypeArray %pair %int_4\n%whole = OpTypePointer Function %array\n",
                  "%a = OpVariable %whole Function\n%p = OpAccessChain %ptr_pair %a %int_4\n"),
        FIXTURE_OPENED);
    Checker *checker = checker_new(fixture.module, (CheckOptions){0});
    summarize(&fixture, checker, 10);
    fixture_replace(&fixture, "Old", "New");
    checker_restart(checker, (CheckOptions){0});
    ck_assert_str_eq(summarize(&fixture, checker, 10).data, "out-of-bounds(%int_4)");
    ck_assert_str_eq(checker_diagnostics(checker).items[0].message.data,
                     "the index is 4, but %array (New[4]) has 4 elements");
    checker_free(checker);
    fixture_free(&fixture);
}
END_TEST

START_TEST(warnings_above_an_edit_stay) {
#define EARLY "undefined-result(%a = OpSDiv %int %n %int_0)"
    static const Step steps[] = {
        {"%n %int_2", "%n %int_3", EARLY},
        {"%n %int_3", "%int_4 %int_0", EARLY " undefined-result(%b = OpSRem %int %int_4 %int_0)"},
        {"%int_4 %int_0", "%n %int_3", EARLY},
        {"%n %int_0", "%n %int_1", ""},
        {"%n %int_1", "%n %int_0", EARLY},
    };
    expect_steps(DIAMOND("%a = OpSDiv %int %n %int_0\n", "%b = OpSRem %int %n %int_2\n"), steps,
                 COUNT_OF(steps));
}
END_TEST

/* The numbers are those that the assembler gives: %void 1, %fn 2, %bool 3, %yes 4, %f 5. */
static void expect_verdict(VerdictKind kind, uint32_t position, const char *message,
                           const char *summary, const char *translated) {
    Fixture fixture = fixture_new(SMALL_FUNCTION("OpReturn\n"), FIXTURE_OPENED);
    Checker *checker = checker_new(fixture.module, (CheckOptions){0});
    checker_add_verdict(checker, &(Verdict){kind, position, TARGET_NEWEST, str_of(message)});
    ck_assert_str_eq(summarize(&fixture, checker, 100).data, summary);
    ck_assert_str_eq(checker_diagnostics(checker).items[0].message.data, translated);
    checker_free(checker);
    fixture_free(&fixture);
}

START_TEST(the_validator_speaks_in_the_ids_of_the_text) {
    expect_verdict(VERDICT_INVALID, 8,
                   "Type <id> '2[%2]' has 3 parts.\n  %x = OpFunction %void None %2\n",
                   "validator(%fn)", "Type <id> %fn has 3 parts (the target is spv1.6, inferred)");
    expect_verdict(VERDICT_VALID, 0, "Structure id 4, ID <3> and\n5[%5] but not SpecId 4 or Id 99",
                   "validator-warning(%yes)",
                   "Structure id %yes, ID %bool and %f but not SpecId 4 or Id 99");
    expect_verdict(VERDICT_VALID, 0, "ID '4', Member <id> '1[%1]' of '3[%3]'s type:\n %x = OpNop",
                   "validator-warning(%yes)", "ID %yes, Member 1 of %bool's type");
    expect_verdict(VERDICT_VALID, 0, "Nothing \033[1mhere",
                   "validator-warning(OpMemoryModel Logical GLSL450)", "Nothing \\x1B[1mhere");
}
END_TEST

SUITE("check", a_syntax_error_is_on_its_word_and_alone,
      ids_are_defined_once_in_time_and_as_the_right_kind, a_type_error_blames_the_odd_one_out,
      composites_memory_and_calls, uses_and_phis_follow_the_control_flow,
      a_lost_or_moved_line_is_one_error, what_the_module_must_declare,
      the_target_is_the_option_the_header_or_the_newest_that_fits,
      the_analyses_warn_only_of_what_is_sure, a_physical_pointer_may_go_just_past_the_end,
      unused_results_and_dead_blocks_fade, raw_words_may_define_use_and_branch,
      kept_warnings_follow_edits, an_edit_late_in_a_loop_changes_the_warnings_at_its_start,
      warnings_above_an_edit_stay, kept_warnings_follow_the_size_of_their_workgroup,
      a_kept_warning_calls_a_type_by_its_new_name, the_validator_speaks_in_the_ids_of_the_text)
