#include "analysis/base/memory.h"
#include "analysis/syntax/number_float.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <inttypes.h>
#include <math.h>
#include <spirv-tools/libspirv.h>
#include <stdlib.h>

typedef struct Kind {
    NumberFormat format;
    const char *declaration;
} Kind;

static const Kind kinds[] = {
    {{NUMBER_UNSIGNED, 8}, "OpTypeInt 8 0"},
    {{NUMBER_SIGNED, 8}, "OpTypeInt 8 1"},
    {{NUMBER_SIGNED, 24}, "OpTypeInt 24 1"},
    {{NUMBER_UNSIGNED, 32}, "OpTypeInt 32 0"},
    {{NUMBER_UNSIGNED, 64}, "OpTypeInt 64 0"},
    {{NUMBER_SIGNED, 64}, "OpTypeInt 64 1"},
    {{NUMBER_FLOAT, 16}, "OpTypeFloat 16"},
    {{NUMBER_FLOAT, 32}, "OpTypeFloat 32"},
    {{NUMBER_FLOAT, 64}, "OpTypeFloat 64"},
    {{NUMBER_BFLOAT16, 16}, "OpTypeFloat 16 BFloat16KHR"},
    {{NUMBER_E4M3, 8}, "OpTypeFloat 8 Float8E4M3EXT"},
    {{NUMBER_E5M2, 8}, "OpTypeFloat 8 Float8E5M2EXT"},
};

static const NumberFormat half = {NUMBER_FLOAT, 16}, single = {NUMBER_FLOAT, 32};

static bool assemble(spv_context context, const Kind *kind, const char *word, uint64_t *bits) {
    Builder text = {0};
    builder_format(&text, "%%t = %s\n%%c = OpConstant %%t %s\n", kind->declaration, word);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    bool accepted = !spvTextToBinary(context, text.data, text.length, &binary, &diagnostic);
    if (accepted) {
        const uint32_t *last = &binary->code[binary->wordCount - 1];
        *bits = kind->format.width > 32 ? (uint64_t)last[0] << 32 | last[-1] : last[0];
        *bits &= number_mask(kind->format.width);
    }
    spvBinaryDestroy(binary);
    spvDiagnosticDestroy(diagnostic);
    builder_free(&text);
    return accepted;
}

/* Adds one of the choices, which have bars between them. */
static void add_choice(Builder *word, Random *random, const char *choices) {
    uint32_t count = 1;
    for (const char *at = choices; *at; at++)
        count += *at == '|';
    for (uint32_t skipped = random_below(random, count); skipped; skipped--)
        choices += strcspn(choices, "|") + 1;
    builder_add(word, (Str){choices, strcspn(choices, "|")});
}

static void add_random_word(Builder *word, Random *random, bool is_float) {
    bool is_hex = random_below(random, 2);
    /* Older assemblers take no plus before a hexadecimal float. */
    add_choice(word, random, is_float && is_hex ? "|||-" : "||||-|-|+|--");
    if (is_hex) {
        add_choice(word, random, "0x|0x|0X");
        add_choice(word, random,
                   "|0|1|1|1|001|7f|80|FF|100|800000|ffffffff|7fffffffffffffff|8000000000000000|"
                   "10000000000000000");
    } else {
        add_choice(word, random,
                   "|0|1|3|08|010|127|128|129|255|256|300|448|449|57344|65504|65535|65536|16777217|"
                   "4294967296|9223372036854775808|18446744073709551615|18446744073709551616");
    }
    if (!is_float && random_below(random, 8))
        return;
    add_choice(word, random,
               "||.|.0|.5|.8|.1|.0009|.001|.99999999|.000000059604644775390625001|.fffffff|."
               "0000000000000000004|..");
    if (is_hex)
        add_choice(word, random,
                   "|p|P1|p0|p+3|p-3|p8|p9|p-7|p-10|p15|p16|p17|p-15|p-24|p-25|p127|p128|p129|p-"
                   "127|p-149|p-150|p1023|p1024|p-1023|p-1074|p99999999999|p-99999999999|p1f");
    else
        add_choice(word, random,
                   "||||e|e+|e0|E+3|e-2|e-5|e-8|e38|e39|e-38|e-45|e308|e-308|e-324|"
                   "e99999999999999999999|e-99999999999999999999|f");
}

/* Its 8-bit exponent wraps for a decimal that is a denormal single, where we give zero. */
static bool trips_assembler(const Kind *kind, const char *word) {
    return kind->format.encoding >= NUMBER_E4M3 && !strpbrk(word, "xX") &&
           fpclassify(strtof(word, NULL)) == FP_SUBNORMAL;
}

START_TEST(words_read_as_the_assembler_reads_them) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    Random random = {1};
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (kind->format.encoding > NUMBER_FLOAT && !assemble(context, kind, "1", &(uint64_t){0}))
            continue; /* this release of the assembler lacks the format */
        unsigned accepted = 0;
        for (unsigned round = 0; round < 4000; round++) {
            Builder word = {0};
            while (!word.length)
                add_random_word(&word, &random, number_is_float(kind->format));
            uint64_t theirs = 0, ours = 0;
            bool they_accept = assemble(context, kind, word.data, &theirs);
            bool we_accept = number_parse(builder_view(&word), kind->format, &ours) == NUMBER_OK;
            if (they_accept != we_accept || (theirs != ours && !trips_assembler(kind, word.data)))
                ck_abort_msg("%s as %s: they give %d, %" PRIx64 " and we give %d, %" PRIx64,
                             word.data, kind->declaration, they_accept, theirs, we_accept, ours);
            accepted += we_accept;
            builder_free(&word);
        }
        ck_assert_uint_gt(accepted, 300);
    }
    spvContextDestroy(context);
}
END_TEST

START_TEST(written_literals_read_back) {
    Random random = {2};
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        for (uint64_t round = 0; round < 3000; round++) {
            uint64_t bits = round < 256 ? round : random_bits(&random), read = 0;
            bits &= number_mask(kind->format.width);
            Builder word = {0};
            number_write_literal(&word, kind->format, bits);
            if (number_parse(builder_view(&word), kind->format, &read) || read != bits)
                ck_abort_msg("%" PRIx64 " as %s is not %s", bits, kind->declaration, word.data);
            builder_free(&word);
        }
    }
}
END_TEST

static void check_written(NumberFormat format, uint64_t bits, const char *expected) {
    Builder text = {0};
    number_write_literal(&text, format, bits);
    builder_char(&text, ' ');
    number_write(&text, format, bits);
    ck_assert_str_eq(text.data, expected);
    builder_free(&text);
}

START_TEST(floats_are_written_short) {
    check_written(single, 0x3DCCCCCD, "0.1 0.1");
    check_written(single, 0x80000000, "-0.0 -0.0");
    check_written(single, 0x42C80000, "100.0 100.0");
    check_written(single, 0x4F000000, "2147483648.0 2147483648.0");
    check_written(single, 0x7F7FFFFF, "3.4028235e38 3.4028235e38");
    check_written(single, 0x00000001, "1e-45 1e-45");
    check_written(single, 0xFF800000, "-0x1p+128 -inf");
    check_written(single, 0x7FC00000, "0x1.8p+128 NaN");
    check_written(half, 0x7BFF, "65504.0 65504.0");
    check_written((NumberFormat){NUMBER_E5M2, 8}, 0x3A, "0.8 0.75");
    check_written((NumberFormat){NUMBER_SIGNED, 8}, 0x80, "-128 -128");
}
END_TEST

START_TEST(a_far_digit_breaks_a_tie) {
    Builder word = {0};
    builder_format(&word, "16777217.%02000d", 0);
    uint64_t bits;
    ck_assert(number_parse(builder_view(&word), single, &bits) == NUMBER_OK && bits == 0x4B800000);
    builder_char(&word, '1');
    ck_assert(number_parse(builder_view(&word), single, &bits) == NUMBER_OK && bits == 0x4B800001);
    builder_free(&word);
}
END_TEST

START_TEST(rounding_picks_the_right_neighbour) {
    for (uint64_t low = 0; low < 0x7BFF; low++) {
        double below = number_to_double(half, low), gap = number_to_double(half, low + 1) - below;
        bool right =
            number_from_double(half, below, ROUND_UP) == low &&
            number_from_double(half, below + gap / 4, ROUND_UP) == low + 1 &&
            number_from_double(half, below + gap / 2, ROUND_NEAREST_EVEN) == low + low % 2 &&
            number_from_double(half, below + gap * 0.75, ROUND_TOWARD_ZERO) == low &&
            number_from_double(half, -below - gap / 4, ROUND_DOWN) == 0x8001 + low;
        if (!right)
            ck_abort_msg("above %" PRIx64, low);
    }
    ck_assert_uint_eq(number_from_double(half, 65520, ROUND_NEAREST_EVEN), 0x7C00);
    ck_assert_uint_eq(number_from_double(half, 1e300, ROUND_TOWARD_ZERO), 0x7BFF);
    ck_assert_uint_eq(number_from_double(half, 1e-300, ROUND_UP), 1);
    ck_assert_uint_eq(number_from_double((NumberFormat){NUMBER_E4M3, 8}, INFINITY, ROUND_UP), 0x7F);
}
END_TEST

SUITE("number", words_read_as_the_assembler_reads_them, written_literals_read_back,
      floats_are_written_short, a_far_digit_breaks_a_tie, rounding_picks_the_right_neighbour)
