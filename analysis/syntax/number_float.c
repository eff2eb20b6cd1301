#include "analysis/syntax/number_float.h"

#include <math.h>

double number_to_double(NumberFormat format, uint64_t bits) {
    float single;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    if (format.width == 32 && !isnan(single))
        return single;
    double wide;
    memcpy(&wide, &bits, sizeof wide);
    if (format.width == 64 && !isnan(wide))
        return wide;
    FloatLayout layout = number_float_layout(format);
    uint64_t magnitude = bits & (layout.sign - 1);
    double value = magnitude == layout.exponent ? INFINITY : NAN;
    if (magnitude <= layout.largest) {
        int field = (int)(magnitude >> layout.fraction_bits);
        int exponent = field ? field : 1;
        uint64_t significand = magnitude - ((uint64_t)(exponent - 1) << layout.fraction_bits);
        value = ldexp((double)significand, exponent - layout.bias - (int)layout.fraction_bits);
    }
    return bits & layout.sign ? -value : value;
}

/* significand / 2^count, where `away` rounds any remainder up. */
static uint64_t shift_rounded(uint64_t significand, int count, Rounding rounding, bool away) {
    if (count > 64)
        return away;
    uint64_t kept = significand >> (count - 1) >> 1;
    uint64_t rest = significand & number_mask((unsigned)count);
    uint64_t half = UINT64_C(1) << (count - 1);
    if (rounding == ROUND_NEAREST_EVEN)
        return kept + (rest > half || (rest == half && kept & 1));
    return kept + (away && rest);
}

/* The bits of significand * 2^exponent. */
static uint64_t pack(NumberFormat format, bool negative, uint64_t significand, int exponent,
                     Rounding rounding) {
    FloatLayout layout = number_float_layout(format);
    uint64_t sign = negative ? layout.sign : 0;
    if (!significand)
        return sign;
    int zeros = __builtin_clzll(significand);
    int field = exponent + 63 - zeros + layout.bias;
    int dropped = 63 - (int)layout.fraction_bits + (field < 1 ? 1 - field : 0);
    bool away = rounding == (negative ? ROUND_DOWN : ROUND_UP);
    /* The leading one, and any carry of the rounding, add to the exponent's field. */
    uint64_t magnitude = (uint64_t)(field < 1 ? 0 : field - 1) << layout.fraction_bits;
    magnitude += shift_rounded(significand << zeros, dropped, rounding, away);
    if (magnitude > layout.largest)
        magnitude = layout.largest + (away || rounding == ROUND_NEAREST_EVEN);
    return sign | magnitude;
}

uint64_t number_from_double(NumberFormat format, double value, Rounding rounding) {
    if (format.width == 64 && !isnan(value)) {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    if (isfinite(value)) {
        int exponent;
        uint64_t significand = (uint64_t)(frexp(fabs(value), &exponent) * 0x1p53);
        return pack(format, signbit(value), significand, exponent - 53, rounding);
    }
    FloatLayout layout = number_float_layout(format);
    if (isnan(value))
        return (layout.largest + 1) | UINT64_C(1) << (layout.fraction_bits - 1);
    return (layout.largest + 1) | (value < 0 ? layout.sign : 0);
}

bool number_is_denormal(NumberFormat format, uint64_t bits) {
    FloatLayout layout = number_float_layout(format);
    return !(bits & layout.exponent) && bits & (layout.sign - 1);
}
