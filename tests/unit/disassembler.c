/* Whatever our disassembler writes, SPIRV-Tools' writes too. */
#include "analysis/syntax/disassembler.h"

#include "analysis/base/array.h"
#include "analysis/grammar/grammar.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <spirv-tools/libspirv.h>

#define GLOBALS                                                                                    \
    "%1 = OpExtInstImport \"GLSL.std.450\" %2 = OpExtInstImport \"OpenCL.std\" "                   \
    "%3 = OpExtInstImport \"NonSemantic.Other\" %4 = OpTypeInt 32 1 %5 = OpUndef %4 "              \
    "%6 = OpTypeInt 32 0 %7 = OpUndef %6 %8 = OpTypeInt 64 0 %9 = OpUndef %8 "                     \
    "%10 = OpFunction %4 Inline|Pure %4 "

enum { BOUND_WORD = 3, BOUND = 1 << 12 };

static U32Array assembled(spv_context context, const char *text) {
    spv_binary binary = NULL;
    ck_assert_int_eq(spvTextToBinaryWithOptions(context, text, strlen(text),
                                                SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS,
                                                &binary, NULL),
                     SPV_SUCCESS);
    U32Array words = {0};
    for (size_t i = 0; i < binary->wordCount; i++)
        array_push(&words, binary->code[i]);
    spvBinaryDestroy(binary);
    return words;
}

/* False if ours leaves the module to SPIRV-Tools. */
static bool compare(spv_context context, U32Array words) {
    Builder ours = {0};
    bool is_written = disassembler_write_functions(&ours, words.items, words.count) < words.count;
    spv_text theirs = NULL;
    if (!is_written) {
        ck_assert_uint_eq(ours.length, 0);
    } else {
        spv_result_t result = spvBinaryToText(context, words.items, words.count,
                                              SPV_BINARY_TO_TEXT_OPTION_INDENT, &theirs, NULL);
        ck_assert_msg(result == SPV_SUCCESS, "only we can read:\n%s", ours.data);
        ck_assert_str_eq(ours.data, strstr(theirs->str, "         %10 = "));
    }
    spvTextDestroy(theirs);
    builder_free(&ours);
    return is_written;
}

START_TEST(what_compilers_write_is_ours_and_the_rest_is_not) {
    static const struct {
        const char *text;
        bool is_ours;
    } cases[] = {
        {GLOBALS "OpSwitch %5 %a -2147483648 %a 7 %b OpSwitch %7 %a 4294967295 %b", true},
        {GLOBALS "%a = OpLoad %4 %b Volatile|Aligned 16 OpLoopMerge %a %b None", true},
        {GLOBALS "%a = OpExtInst %4 %1 SAbs %5 %b = OpExtInst %4 %2 vloadn %5 %7 4", true},
        {GLOBALS "%a = OpPhi %4 %5 %b %7 %c %4000000 = OpVariable %4 Function", true},
        {GLOBALS "OpSwitch %9 %a 1 %a", false},
        {GLOBALS "%a = OpExtInst %4 %3 1 %5", false},
        {GLOBALS "OpName %5 \"five\"", false},
    };
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        U32Array words = assembled(context, cases[i].text);
        ck_assert_msg(compare(context, words) == cases[i].is_ours, "%s", cases[i].text);
        array_free(&words);
    }
    spvContextDestroy(context);
}
END_TEST

/* Small words are the ids of the globals, and the values of most enumerants. */
START_TEST(any_opcode_with_any_words) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    U32Array words = assembled(context, GLOBALS);
    uint32_t start = words.count, written = 0;
    words.items[BOUND_WORD] = BOUND;
    Random random = {1};
    for (uint32_t round = 0; round < 30 * suite_scale() * grammar.opcodes.count; round++) {
        const GrammarEntry *opcode = &grammar.opcodes.items[round % grammar.opcodes.count];
        uint32_t length =
            opcode->slot_count + 2 - random_below(&random, 3) % (opcode->slot_count + 2);
        words.count = start;
        array_push(&words, length << SpvWordCountShift | opcode->value);
        for (uint32_t i = 1; i < length; i++) {
            bool is_result = i == (uint32_t)(opcode->has_result + opcode->has_result_type);
            bool is_large = is_result ? round % 7 : !random_below(&random, 4);
            array_push(&words,
                       random_below(&random, is_large ? 2 << random_below(&random, 13) : 11));
        }
        written += compare(context, words);
    }
    ck_assert_uint_gt(written, 3 * grammar.opcodes.count);
    array_free(&words);
    spvContextDestroy(context);
}
END_TEST

SUITE("disassembler", what_compilers_write_is_ours_and_the_rest_is_not, any_opcode_with_any_words)
