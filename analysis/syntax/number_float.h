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

FloatLayout number_float_layout(NumberFormat format);
double number_to_double(NumberFormat format, uint64_t bits);
/* Any NaN becomes the format's positive quiet one. E4M3 has NaN in place of infinity. */
uint64_t number_from_double(NumberFormat format, double value, Rounding rounding);
bool number_is_denormal(NumberFormat format, uint64_t bits);
