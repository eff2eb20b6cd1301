/* How far apart the terms of a computed float lie. A device may rearrange the sums and products
 * that led to it, so steps that are all exact as written need not be exact in another order:
 * (2^24 - 2^24) + 1 is 1, and (2^24 + 1) - 2^24 is 0. While the spread fits the format, every
 * order is exact. */
#pragma once
#include "analysis/syntax/number_float.h"

/* All zero where there is no term but zero. */
typedef struct Spread {
    float span;     /* the terms' magnitudes add up to at most this many grains */
    int16_t grain;  /* every term is a multiple of 2^grain */
    uint16_t swing; /* the grain of any product of some factors lies within 2^-swing to 2^swing */
} Spread;

/* Of a finite number, as a single term. */
Spread spread_of(double term);
/* Of a result that was rounded, which no format is sure to hold. */
Spread spread_rounded(void);
bool spread_is_rounded(Spread spread);
Spread spread_sum(Spread a, Spread b);
Spread spread_product(Spread a, Spread b);
/* Whether the format holds every partial result of every arrangement. */
bool spread_fits(Spread spread, NumberFormat format);
