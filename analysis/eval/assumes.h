/* What a fact rests on, as a set of reasons. Each reason belongs to one public category. */
#pragma once
#include "analysis/base/str.h"

typedef uint32_t Assumes;

/* A category is a range of bits. Its lowest is the general reason; the others say more. */
enum {
    ASSUMES_SPEC_DEFAULTS = 1 << 0,
    ASSUMES_PINNED = 1 << 1,
    ASSUMES_FAST_MATH = 1 << 2,

    ASSUMES_DEVICE = 1 << 8,
    ASSUMES_NEGATIVE_REMAINDER = 1 << 9,
    ASSUMES_DENORMAL = 1 << 10,
    ASSUMES_NAN_BITS = 1 << 11,
    ASSUMES_NAN_OPERAND = 1 << 12,
    ASSUMES_ZERO_SIGN = 1 << 13,
    ASSUMES_TIE = 1 << 14,
    ASSUMES_FLOAT_RANGE = 1 << 15,

    ASSUMES_PRECISION = 1 << 16,
    ASSUMES_DIVISION = 1 << 17,
    ASSUMES_MATH_FUNCTION = 1 << 18,
    ASSUMES_EVALUATION_ORDER = 1 << 19,
    ASSUMES_RELAXED = 1 << 20,
    ASSUMES_ROUNDING = 1 << 21,
    ASSUMES_REMAINDER = 1 << 22,

    ASSUMES_ANY_FAST_MATH = ASSUMES_DEVICE - ASSUMES_FAST_MATH,
    ASSUMES_ANY_DEVICE = ASSUMES_PRECISION - ASSUMES_DEVICE,
    ASSUMES_ANY_PRECISION = (1 << 24) - ASSUMES_PRECISION,
    /* Shown as "≈". */
    ASSUMES_APPROXIMATE = ASSUMES_ANY_FAST_MATH | ASSUMES_ANY_DEVICE | ASSUMES_ANY_PRECISION,
};

enum { ASSUMES_CATEGORY_COUNT = 5 };

/* Fills `names` with the public names of the categories, such as "device". Returns how many. */
unsigned assumes_names(Assumes assumes, const char *names[ASSUMES_CATEGORY_COUNT]);
/* Appends one sentence for each reason, each followed by a line feed. */
void assumes_explain(Builder *out, Assumes assumes);
