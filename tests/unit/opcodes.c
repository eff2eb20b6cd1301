#include "analysis/ir/opcode.h"
#include "tests/support/fixture.h"
#include "tests/support/suite.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>

/* The instructions that have no row, and so may do anything. A new release of the grammar adds to
 * them: give each a row, or list it here. */
static const char *const without_a_row[] = {
    "OpExtInst*",
    "OpFunctionCall", /* these have rows that say so */
    "OpCooperativeMatrixReduceNV",
    "OpCooperativeMatrixPerElementOpNV", /* these call functions */
    "OpSamplerImageAddressingModeNV",
    "OpGraph*ARM",
    "Op*AMDX",
    "Op*INTEL",
    "Op*ALTERA",
    "arm.motion-engine.*",
    "tosa.*", /* whole sets */
};

static bool is_listed(const GrammarSet *set, const GrammarEntry *entry) {
    for (size_t i = 0; i < COUNT_OF(without_a_row); i++)
        if (!fnmatch(without_a_row[i], entry->name, 0) || !fnmatch(without_a_row[i], set->name, 0))
            return true;
    return false;
}

START_TEST(every_instruction_has_a_row_or_is_listed) {
    Builder missing = {0};
    for (uint32_t set = 0; set < grammar.set_count; set++)
        ARRAY_EACH (entry, set ? grammar.sets[set].instructions : grammar.opcodes) {
            OpcodeFlags flags = opcode_info_in((SetRef)set, entry->value)->flags;
            if (!(flags & OP_UNKNOWN))
                continue;
            ck_assert_uint_eq(flags & OP_ANYTHING, OP_ANYTHING);
            if (!entry->is_alias && !is_listed(&grammar.sets[set], entry))
                builder_format(&missing, " %s", entry->name);
        }
    ck_assert_msg(!missing.length, "no row for:%s", missing.data);
}
END_TEST

#define DECLARE(names, ...) (names),
#define ROW DECLARE
#define FOLD DECLARE

static bool names_an_instruction(const char *pattern) {
    for (uint32_t set = 0; set < grammar.set_count; set++)
        ARRAY_EACH (entry, set ? grammar.sets[set].instructions : grammar.opcodes)
            if (!fnmatch(pattern, entry->name, 0))
                return true;
    return false;
}

/* The generator ignores a misspelt name, since it must also accept an older grammar. */
START_TEST(rows_name_real_instructions_once) {
    static const char *const rows[] = {
#include "analysis/opcodes/rows/bits.def"
#include "analysis/opcodes/rows/composite.def"
#include "analysis/opcodes/rows/convert.def"
#include "analysis/opcodes/rows/float.def"
#include "analysis/opcodes/rows/function.def"
#include "analysis/opcodes/rows/integer.def"
#include "analysis/opcodes/rows/linear.def"
#include "analysis/opcodes/rows/math.def"
#include "analysis/opcodes/rows/module.def"
    };
    bool is_recent = grammar_opcode(SpvOpAbortKHR);
    Builder seen = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char name[64], key[66];
        int used = 0;
        for (const char *at = rows[i]; sscanf(at, "%63s%n", name, &used) == 1; at += used) {
            bool is_core = !strncmp(name, "Op", 2) &&
                           !isupper((unsigned char)name[strlen(name) - 1]) && !strchr(name, '*');
            if (name[0] != '[' && (is_recent || is_core))
                ck_assert_msg(names_an_instruction(name), "the grammar has no %s", name);
            (void)snprintf(key, sizeof key, " %s ", name);
            ck_assert_msg(!strstr(builder_view(&seen).data, key), "two rows name %s", name);
            builder_text(&seen, key);
        }
    }
    builder_free(&seen);
}
END_TEST

START_TEST(any_other_number_may_do_anything) {
    static const Code codes[] = {9, UINT16_MAX, CODE_GLSL(0), CODE_OPENCL(999), UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        ck_assert_uint_eq(opcode_info(codes[i])->flags, OP_ANYTHING);
}
END_TEST

/* Each assertion would catch a wildcard that reaches too far. */
START_TEST(rows_agree_with_the_grammar) {
    ARRAY_EACH (entry, grammar.opcodes) {
        const OpcodeInfo *info = opcode_info(entry->value);
        const char *name = entry->name;
        if (!grammar_has_result(entry))
            ck_assert_msg(info->flags & (OP_EFFECTS | OP_STRUCTURAL | OP_TERMINATOR), "%s", name);
        if (info->flags & OP_PURE)
            ck_assert_msg(!(info->flags & (OP_EFFECTS | OP_READS | OP_VARYING_RESULT)), "%s", name);
        if (!entry->declares_type && (info->execution_scope >= 0 || info->group_operation >= 0))
            ck_assert_msg(info->flags & OP_CONVERGENT, "%s", name);
        if (strstr(name, "ImplicitLod"))
            ck_assert_msg(info->flags & OP_NEEDS_QUAD, "%s", name);
        if (info->combines)
            ck_assert_msg(!((info->flags ^ opcode_info(info->combines)->flags) & OP_SIGNED), "%s",
                          name);
        if (info->family >= FAMILY_SAMPLE && info->family <= FAMILY_TEXEL_READ)
            ck_assert_msg(info->image_operands >= 2 &&
                              !strstr(name, "Dref") == (info->depth_reference < 0),
                          "%s", name);
        if (info->combines)
            ck_assert_msg(info->flags & (OP_ATOMIC | OP_NEEDS_SUBGROUP | OP_NEEDS_WORKGROUP) &&
                              opcode_info(info->combines)->arity == 2,
                          "%s", name);
    }
}
END_TEST

/* The specification gives them as a list, which is here by the runs of its numbers. */
START_TEST(only_the_listed_instructions_specialize) {
    static const uint16_t runs[][2] = {
        {SpvOpAccessChain, SpvOpPtrAccessChain},
        {SpvOpInBoundsPtrAccessChain, SpvOpInBoundsPtrAccessChain},
        {SpvOpVectorShuffle, SpvOpVectorShuffle},
        {SpvOpCompositeExtract, SpvOpCompositeInsert},
        {SpvOpConvertFToU, SpvOpConvertPtrToU},
        {SpvOpConvertUToPtr, SpvOpGenericCastToPtr},
        {SpvOpBitcast, SpvOpFMod},
        {SpvOpLogicalEqual, SpvOpSLessThanEqual},
        {SpvOpShiftRightLogical, SpvOpNot},
        {SpvOpUntypedAccessChainKHR, SpvOpUntypedInBoundsAccessChainKHR},
        {SpvOpUntypedPtrAccessChainKHR, SpvOpUntypedInBoundsPtrAccessChainKHR},
        {SpvOpCooperativeMatrixLengthKHR, SpvOpCooperativeMatrixLengthKHR},
        {SpvOpCooperativeMatrixLengthNV, SpvOpCooperativeMatrixLengthNV},
    };
    ARRAY_EACH (entry, grammar.opcodes) {
        bool is_in_run = false;
        for (size_t i = 0; i < COUNT_OF(runs); i++)
            is_in_run |= entry->value >= runs[i][0] && entry->value <= runs[i][1];
        ck_assert_msg(opcode_has(entry->value, OP_SPECIALIZABLE) == is_in_run, "%s", entry->name);
    }
}
END_TEST

static OpcodeFlags flags_of(const char *preamble, const char *instruction) {
    Arena arena = {0};
    Str source =
        str_format(&arena,
                   "%s%%void = OpTypeVoid\n%%int = OpTypeInt 32 0\n"
                   "%%subgroup = OpConstant %%int 3\n%%workgroup = OpConstant %%int 2\n%s\n",
                   preamble, instruction);
    Fixture fixture = fixture_new(source.data, FIXTURE_OPENED);
    OpcodeFlags flags = ir_flags(fixture.ir, ir_at_index(fixture.ir, ir_count(fixture.ir) - 1));
    fixture_free(&fixture);
    arena_free(&arena);
    return flags;
}

START_TEST(operands_and_capabilities_settle_the_flags) {
    static const struct {
        const char *preamble, *instruction;
        OpcodeFlags flags;
    } cases[] = {
        {"", "OpControlBarrier %workgroup %workgroup %subgroup", OP_BARRIER | OP_NEEDS_WORKGROUP},
        {"", "OpControlBarrier %subgroup %workgroup %subgroup", OP_BARRIER | OP_NEEDS_SUBGROUP},
        {"", "%x = OpGroupNonUniformIAdd %int %subgroup Reduce %int_1",
         OP_NEEDS_SUBGROUP | OP_UNIFORM_RESULT},
        {"", "%x = OpGroupNonUniformIAdd %int %subgroup InclusiveScan %int_1",
         OP_NEEDS_SUBGROUP | OP_VARYING_RESULT},
        {"", "%x = OpImageGather %int %s %at %int_1", OP_PURE | OP_SAMPLES | OP_MAY_NEED_QUAD},
        {"OpCapability ImageGatherBiasLodAMD\n", "%x = OpImageGather %int %s %at %int_1",
         OP_PURE | OP_SAMPLES | OP_MAY_NEED_QUAD | OP_NEEDS_QUAD},
        {"%set = OpExtInstImport \"NonSemantic.DebugPrintf\"\n",
         "%x = OpExtInst %void %set 1 %text", OP_PRINTS},
        {"%set = OpExtInstImport \"NonSemantic.Other\"\n", "%x = OpExtInst %void %set 1 %text",
         OP_STRUCTURAL},
        {"%set = OpExtInstImport \"OpenCL.std\"\n", "%x = OpExtInst %int %set s_abs %int_1",
         OP_PURE | OP_SIGNED},
        {"", "%x = OpIAdd %int %int_1", OP_ANYTHING},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(flags_of(cases[i].preamble, cases[i].instruction) == cases[i].flags, "%s",
                      cases[i].instruction);
}
END_TEST

SUITE("opcodes", every_instruction_has_a_row_or_is_listed, rows_name_real_instructions_once,
      any_other_number_may_do_anything, rows_agree_with_the_grammar,
      only_the_listed_instructions_specialize, operands_and_capabilities_settle_the_flags)
