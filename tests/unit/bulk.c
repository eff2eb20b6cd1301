/* Every loop that is compiled from a row gives the bits that the folder gives. */
#include "analysis/eval/fold/bulk.h"
#include "analysis/syntax/number_float.h"
#include "tests/support/fixture.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <math.h>

enum { SIDE_BY_SIDE = 5, MAX_SCALARS = 16, REGION = SIDE_BY_SIDE * MAX_SCALARS, ROUNDS = 40 };

static const char *const type_ids[] = {"%bool", "%uint", "%int",  "%float", "%vec2",
                                       "%vec3", "%vec4", "%mat3", "%mat4",  "%mat2x3"};
enum { SCALAR_TYPES = 4, TYPES = COUNT_OF(type_ids) };

static uint32_t random_scalar(Random *random, NumberFormat format) {
    static const float floats[] = {0,      -0.0F, 1,       -1,       0.5F, 2.5F,
                                   1e-40F, 3e38F, 0x1p31F, INFINITY, NAN};
    static const uint32_t integers[] = {0,  1,          2,          7,          31,
                                        32, 0x80000000, 0x7FFFFFFF, 0xFFFFFFFF, 0x1000001};
    uint32_t bits = (uint32_t)random_bits(random), kind = random_below(random, 8);
    if (!number_is_float(format))
        return format.width == 1 ? bits & 1 : kind < 3 ? bits : integers[bits % COUNT_OF(integers)];
    float value = kind ? (float)(int32_t)bits * 0x1p-29F : floats[bits % COUNT_OF(floats)];
    if (kind != 1)
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

static const Value *value_at(Arena *arena, const Type *type, const uint64_t **next) {
    if (type_is_scalar(type))
        return value_scalar(arena, type, (*next += SIDE_BY_SIDE)[-SIDE_BY_SIDE], 0);
    const Value *parts[MAX_SCALARS];
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = value_at(arena, type->element, next);
    return value_list(arena, type, parts, type->count);
}

/* Gives what the loop should have said of this one of the operations. */
static unsigned compare(Arena *arena, Operation operation, const uint64_t *words, bool has_failed) {
    const Value *values[MAX_BULK_OPERANDS];
    for (uint32_t i = 0; i < operation.count; i++)
        values[i] =
            value_at(arena, operation.types[i], &(const uint64_t *){words + (i + 1) * REGION});
    operation.values = values;
    const Value *folded = fold(arena, &operation).value;
    if (!folded || !folded->complete)
        return BULK_FAILED;
    ValueScalar expected[VALUE_MAX_SCALARS];
    value_flatten(folded, expected);
    unsigned outcome = 0;
    NumberFormat format = operation.type->format;
    for (uint32_t i = 0; i < operation.type->scalars && !has_failed; i++) {
        uint64_t found = words[i * SIDE_BY_SIDE];
        bool is_nan = number_is_float(format) && isnan(number_to_double(format, found));
        if (is_nan && isnan(number_to_double(format, expected[i].bits)))
            outcome = BULK_NAN;
        else if (found != expected[i].bits)
            ck_abort_msg("code %#x gives %#x for %#x", operation.code, (unsigned)found,
                         (unsigned)expected[i].bits);
    }
    return outcome;
}

static void test_operation(Random *random, const Operation *operation, Bulk bulk) {
    Arena arena = {0};
    bulk.arena = &arena;
    bulk.step = SIDE_BY_SIDE;
    for (uint32_t i = 0; i < MAX_BULK_OPERANDS; i++)
        bulk.operands[i] = REGION * (i < operation->count ? i + 1 : 1);
    for (unsigned round = 0; round < ROUNDS * suite_scale(); round++) {
        uint64_t words[(MAX_BULK_OPERANDS + 1) * REGION] = {0};
        for (uint32_t i = 0; i < operation->count * REGION; i++)
            words[REGION + i] = random_scalar(random, operation->types[i / REGION]->format);
        size_t count = round % 2 ? SIDE_BY_SIDE : 1;
        unsigned outcome = bulk.loop(&bulk, words, count), expected = 0;
        for (size_t i = 0; i < count; i++)
            expected |= compare(&arena, *operation, words + i, outcome & BULK_FAILED);
        /* A loop may be slow for a NaN that is only moved, but it must miss no other. */
        if ((outcome & BULK_FAILED) != (expected & BULK_FAILED) || outcome & BULK_FLAGGED)
            ck_abort_msg("code %#x says %u for %u", operation->code, outcome, expected);
        if (expected == BULK_NAN && !(outcome & BULK_NAN) && operation->code < CODE_OPENCL(0))
            ck_abort_msg("code %#x misses a NaN", operation->code);
        words[bulk.operands[round % operation->count] + count - 1] |= UINT64_C(1) << 40;
        if (!(bulk.loop(&bulk, words, count) & BULK_FLAGGED))
            ck_abort_msg("code %#x misses a flag", operation->code);
        arena_free(&arena);
    }
}

/* Tries every way to give the result and the operands these types. */
static unsigned test_code(Random *random, const Type *const *types, Code code) {
    uint32_t count = opcode_info(code)->arity,
             choices = fold_is_lanewise(code) ? SCALAR_TYPES : TYPES, ways = 1;
    unsigned tested = 0;
    for (uint32_t i = 0; i <= count; i++)
        ways *= choices;
    for (uint32_t way = 0; way < ways; way++) {
        const Type *chosen[MAX_BULK_OPERANDS + 1];
        for (uint32_t i = 0, rest = way; i <= count; i++, rest /= choices)
            chosen[i] = types[rest % choices];
        Mode mode = code >= CODE_OPENCL(0) ? MODE_KERNEL : 0;
        Operation operation = {code, mode, chosen[0], count, .types = chosen + 1};
        Bulk bulk = bulk_of(&operation);
        if (bulk.loop)
            test_operation(random, &operation, bulk);
        tested |= bulk.loop != NULL;
    }
    return tested;
}

START_TEST(loops_agree_with_the_folder) {
    Fixture fixture = fixture_new(IN_MODULE("",
                                            "%vec2 = OpTypeVector %float 2\n"
                                            "%vec4 = OpTypeVector %float 4\n"
                                            "%mat3 = OpTypeMatrix %vec3 3\n"
                                            "%mat4 = OpTypeMatrix %vec4 4\n"
                                            "%mat2x3 = OpTypeMatrix %vec3 2\n",
                                            ""),
                                  FIXTURE_OPENED);
    const Type *types[TYPES];
    for (size_t i = 0; i < TYPES; i++)
        types[i] = type_declared(fixture.ir, ir_find_id(fixture.ir, str_of(type_ids[i])));
    Random random = {1};
    unsigned tested = 0;
    for (Code code = 0; code < CODE_OPENCL(256); code++)
        if (fold_can_compute(code) && opcode_info(code)->arity)
            tested += test_code(&random, types, code);
    ck_assert_uint_gt(tested, 280);
    fixture_free(&fixture);
}
END_TEST

static uint64_t random_wide(Random *random, NumberFormat format) {
    uint64_t bits = random_scalar(random, format);
    float single;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    if (number_is_float(format))
        return number_from_double(format, single, ROUND_NEAREST_EVEN);
    return (random_below(random, 3) ? bits : -bits << random_below(random, 40)) &
           number_mask(format.width);
}

static void test_scalars(Random *random, Operation operation, Bulk bulk) {
    Arena arena = {0};
    bulk.arena = &arena;
    for (unsigned round = 0; round < ROUNDS / 4 * suite_scale(); round++) {
        uint64_t operands[MAX_BULK_OPERANDS], found = 0;
        const Value *values[MAX_BULK_OPERANDS];
        for (uint32_t i = 0; i < operation.count; i++) {
            operands[i] = random_wide(random, operation.types[i]->format);
            values[i] = value_scalar(&arena, operation.types[i], operands[i], 0);
        }
        operation.values = values;
        const Value *folded = fold(&arena, &operation).value;
        if (bulk_scalar(&bulk, operands, &found) ? !folded || folded->bits != found : !!folded)
            ck_abort_msg("code %#x differs in mode %#x", operation.code, operation.mode);
    }
    arena_free(&arena);
}

START_TEST(scalars_of_any_width_and_mode_agree_with_the_folder) {
    static const char *const ids[] = {"%bool", "%int", "%i8", "%u64", "%f16", "%float", "%f64"};
    static const Mode modes[] = {0, MODE_NO_SIGNED_WRAP | MODE_NOT_NAN,
                                 MODE_DENORMAL_FLUSH | MODE_NOT_INFINITE, MODE_ROUND_TOWARD_ZERO};
    Fixture fixture = fixture_new(IN_MODULE("",
                                            "%i8 = OpTypeInt 8 1\n%u64 = OpTypeInt 64 0\n"
                                            "%f16 = OpTypeFloat 16\n%f64 = OpTypeFloat 64\n",
                                            ""),
                                  FIXTURE_OPENED);
    Random random = {1};
    unsigned tested = 0;
    for (Code code = 0; code < CODE_OPENCL(256); code++) {
        uint32_t count = fold_can_compute(code) ? opcode_info(code)->arity : 0;
        for (unsigned round = 0; count && count <= MAX_BULK_OPERANDS && round < 400; round++) {
            const Type *types[MAX_BULK_OPERANDS + 1];
            for (uint32_t i = 0; i <= count; i++) {
                IdRef id =
                    ir_find_id(fixture.ir, str_of(ids[random_below(&random, COUNT_OF(ids))]));
                types[i] =
                    i && random_below(&random, 3) ? types[i - 1] : type_declared(fixture.ir, id);
            }
            Mode mode = modes[round % COUNT_OF(modes)] | (code >= CODE_OPENCL(0) ? MODE_KERNEL : 0);
            Operation operation = {code, mode, types[0], count, .types = types + 1};
            Bulk bulk = bulk_of(&operation);
            if (bulk.scalar_row)
                test_scalars(&random, operation, bulk);
            tested += bulk.scalar_row != NULL;
        }
    }
    ck_assert_uint_gt(tested, 10000);
    fixture_free(&fixture);
}
END_TEST

SUITE("bulk", loops_agree_with_the_folder, scalars_of_any_width_and_mode_agree_with_the_folder)
