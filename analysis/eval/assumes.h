/* What a fact rests on, as a set of reasons. Each reason belongs to one public category. */
#pragma once
#include "analysis/base/str.h"

typedef uint32_t Assumes;

/* A category is a range of bits. Its lowest is the general reason; the others say more. */
enum {
    ASSUMES_SPEC_DEFAULTS = 1 << 0,
    ASSUMES_PINNED = 1 << 1,
    ASSUMES_FAST_MATH = 1 << 2,

    ASSUMES_ROUNDING = 1 << 3,
    ASSUMES_REARRANGED = 1 << 4,
    ASSUMES_SPECIAL_FLOATS = 1 << 5,
    /* Only the sign of this zero is open. It does not pass to a result that ignores the sign. */
    ASSUMES_OPEN_ZERO = 1 << 6,
    /* The roundings are a loop's or a callee's, which no constant can replace. */
    ASSUMES_ROUNDED_IN_LOOP = 1 << 7,

    ASSUMES_DEVICE = 1 << 8,
    ASSUMES_NEGATIVE_REMAINDER = 1 << 9,
    ASSUMES_DENORMAL = 1 << 10,
    ASSUMES_NAN_BITS = 1 << 11,
    ASSUMES_NAN_OPERAND = 1 << 12,
    ASSUMES_ZERO_SIGN = 1 << 13,
    ASSUMES_TIE = 1 << 14,
    ASSUMES_FLOAT_RANGE = 1 << 15,
    ASSUMES_DEFINED = 1 << 16,

    ASSUMES_PRECISION = 1 << 17,
    ASSUMES_DIVISION = 1 << 18,
    ASSUMES_MATH_FUNCTION = 1 << 19,
    ASSUMES_EVALUATION_ORDER = 1 << 20,
    ASSUMES_RELAXED = 1 << 21,
    ASSUMES_LAST_BIT = 1 << 22,
    ASSUMES_REMAINDER = 1 << 23,

    ASSUMES_BIT_COUNT = 28,
    ASSUMES_ANY_FAST_MATH = ASSUMES_ROUNDING - ASSUMES_FAST_MATH,
    ASSUMES_ANY_ROUNDING = ASSUMES_DEVICE - ASSUMES_ROUNDING,
    ASSUMES_ANY_DEVICE = ASSUMES_PRECISION - ASSUMES_DEVICE,
    ASSUMES_ANY_PRECISION = (1 << ASSUMES_BIT_COUNT) - ASSUMES_PRECISION,
    /* Shown as "≈". */
    ASSUMES_APPROXIMATE =
        ASSUMES_ANY_FAST_MATH | ASSUMES_ANY_ROUNDING | ASSUMES_ANY_DEVICE | ASSUMES_ANY_PRECISION,
};

/* The fact is a result that the module allows, so that writing it in keeps the meaning. */
static inline bool assumes_only_freedoms(Assumes assumes) {
    return !(assumes & ~(Assumes)(ASSUMES_ANY_ROUNDING & ~ASSUMES_ROUNDED_IN_LOOP));
}

enum { ASSUMES_CATEGORY_COUNT = 6 };

/* Fills `names` with the public names of the categories, such as "device". Returns how many. */
unsigned assumes_names(Assumes assumes, const char *names[ASSUMES_CATEGORY_COUNT]);
/* Appends one sentence for each reason, each followed by a line feed. */
void assumes_explain(Builder *out, Assumes assumes);
