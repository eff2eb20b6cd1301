/* MinGW's sqrt, fma and fmaf round more than once, so these take their place. */
#include <math.h>
#include <string.h>

#if defined __MINGW32__ && defined __x86_64__

double sqrt(double value) {
    __asm__("sqrtsd %0, %0" : "+x"(value));
    return value;
}

/* The product is exact in 113 bits. The sum is rounded to odd, so that a second rounding gives what
 * a single one would: Boldo and Melquiond, "Emulation of a FMA and correctly-rounded sums". */
static __float128 fused_to_odd(double a, double b, double c) {
    __float128 product = (__float128)a * b, sum = product + c, from_c = sum - product;
    __float128 error = (product - (sum - from_c)) + (c - from_c);
    unsigned __int128 bits;
    memcpy(&bits, &sum, sizeof bits);
    if (error < 0 || error > 0)
        bits = (bits - ((error < 0) != (sum < 0))) | 1;
    memcpy(&sum, &bits, sizeof sum);
    return sum;
}

double fma(double a, double b, double c) {
    return (double)fused_to_odd(a, b, c);
}

float fmaf(float a, float b, float c) {
    return (float)fused_to_odd(a, b, c);
}

#endif
