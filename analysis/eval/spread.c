#include "analysis/eval/spread.h"

#include <float.h>
#include <math.h>

/* Past the exponents of any format, and small enough that two of them add up in 16 bits. */
enum { MAX_SWING = 1 << 13 };

/* Never understates the span. One that is too wide for every format stays so. */
static Spread bounded(double span, int grain, int swing) {
    if (span > FLT_MAX || swing > MAX_SWING)
        return (Spread){FLT_MAX, 0, MAX_SWING};
    float kept = (float)span;
    return (Spread){kept < span ? nextafterf(kept, INFINITY) : kept, (int16_t)grain,
                    (uint16_t)swing};
}

Spread spread_of(double term) {
    if (term == 0)
        return (Spread){0};
    int exponent;
    uint64_t significand = (uint64_t)(fabs(frexp(term, &exponent)) * 0x1p53);
    int zeros = __builtin_ctzll(significand), grain = exponent - 53 + zeros;
    return bounded((double)(significand >> zeros), grain, grain < 0 ? -grain : grain);
}

Spread spread_rounded(void) {
    return (Spread){.span = INFINITY};
}

bool spread_is_rounded(Spread spread) {
    return isinf(spread.span);
}

Spread spread_sum(Spread a, Spread b) {
    if (a.span == 0 || spread_is_rounded(b))
        return b;
    if (b.span == 0 || spread_is_rounded(a))
        return a;
    int grain = a.grain < b.grain ? a.grain : b.grain;
    return bounded(ldexp(a.span, a.grain - grain) + ldexp(b.span, b.grain - grain), grain,
                   a.swing > b.swing ? a.swing : b.swing);
}

Spread spread_product(Spread a, Spread b) {
    if (a.span == 0 || b.span == 0)
        return (Spread){0};
    if (spread_is_rounded(a) || spread_is_rounded(b))
        return spread_rounded();
    return bounded((double)a.span * b.span, a.grain + b.grain, a.swing + b.swing);
}

bool spread_fits(Spread spread, NumberFormat format) {
    FloatLayout layout = number_float_layout(format);
    return spread.span <= ldexp(2, (int)layout.fraction_bits) &&
           ldexp(spread.span, spread.swing) <= ldexp(1, layout.bias - 1);
}
