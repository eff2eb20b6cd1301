/* The bits of each float format, and rounding into them. Independent of the host's rounding mode.
 * A double holds every value of every format exactly. */
#pragma once
#include "analysis/syntax/number.h"

/* The values are those of SpvFPRoundingMode. */
typedef enum { ROUND_NEAREST_EVEN, ROUND_TOWARD_ZERO, ROUND_UP, ROUND_DOWN } Rounding;

typedef struct FloatLayout {
    unsigned fraction_bits;
    int bias;
    uint64_t sign;
    uint64_t exponent; /* the mask of the field */
    uint64_t largest;  /* finite value; the next pattern is infinity, or NaN in E4M3 */
} FloatLayout;

static inline bool number_is_float(NumberFormat format) {
    return format.encoding >= NUMBER_FLOAT;
}

static inline unsigned number_fraction_bits(NumberFormat format) {
    switch (format.encoding) {
    case NUMBER_BFLOAT16:
        return 7;
    case NUMBER_E4M3:
        return 3;
    case NUMBER_E5M2:
        return 2;
    default:
        return format.width == 16 ? 10 : format.width == 32 ? 23 : 52;
    }
}

static inline FloatLayout number_float_layout(NumberFormat format) {
    FloatLayout layout = {.fraction_bits = number_fraction_bits(format)};
    uint64_t magnitude = number_mask(format.width) >> 1;
    layout.sign = magnitude + 1;
    layout.exponent = magnitude & ~number_mask(layout.fraction_bits);
    layout.bias = (int)(layout.exponent >> layout.fraction_bits >> 1);
    layout.largest = (format.encoding == NUMBER_E4M3 ? magnitude : layout.exponent) - 1;
    return layout;
}

double number_to_double(NumberFormat format, uint64_t bits) __attribute__((const));
/* Any NaN becomes the format's positive quiet one. E4M3 has NaN in place of infinity. */
uint64_t number_from_double(NumberFormat format, double value, Rounding rounding);
bool number_is_denormal(NumberFormat format, uint64_t bits);
