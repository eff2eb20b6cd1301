/* Float steps as a device takes them: rounding, denormals and the fast-math flags.
 * Each is computed as a double and its error, so the host's rounding mode is never changed. */
#include "analysis/eval/fold/table.h"

#include <math.h>

bool lane_fits_relaxed(double value) {
    int exponent;
    double significand = frexp(value, &exponent) * 0x1p11;
    return value == 0 ||
           (fabs(value) >= 0x1p-14 && fabs(value) < 0x1p14 && significand == floor(significand));
}

static bool keeps_denormals(const FoldSite *at) {
    return at->mode & MODE_DENORMAL_PRESERVE && at->row->laws & LAW_KEEPS_DENORMALS;
}

static void apply_fast_math(FoldSite *at, double value) {
    if (at->mode & MODE_NOT_NAN && isnan(value))
        lane_undefined(at, "a NaN under the fast-math flag NotNaN");
    if (at->mode & MODE_NOT_INFINITE && isinf(value))
        lane_undefined(at, "an infinity under the fast-math flag NotInf");
    if (at->mode & MODE_NO_SIGNED_ZERO && value == 0 && signbit(value))
        at->assumes |= ASSUMES_ZERO_SIGN;
}

void lane_use(FoldSite *at, Lane operand) {
    at->assumes |= operand.assumes;
    if (!operand.known || !number_is_float(operand.format) || at->row->laws & LAW_MOVES)
        return;
    if (number_is_denormal(operand.format, operand.bits) && !keeps_denormals(at))
        at->assumes |= ASSUMES_DENORMAL;
    apply_fast_math(at, operand.real);
    freedom_note_operand(at, operand);
}

/* A double that rounds to the result's format as the true result would. For a narrower format that
 * is the odd one of its two neighbours (Boldo and Melquiond's rounding to odd). */
static double stand_in(const FoldSite *at, double value, double error) {
    if (!(error < 0 || error > 0))
        return value;
    double other = nextafter(value, error > 0 ? INFINITY : -INFINITY);
    if (at->format.width < 64) {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        return bits & 1 ? value : other;
    }
    switch (mode_rounding(at->mode)) {
    case ROUND_TOWARD_ZERO:
        return fabs(other) < fabs(value) ? other : value;
    case ROUND_UP:
        return error > 0 ? other : value;
    case ROUND_DOWN:
        return error < 0 ? other : value;
    default:
        return value;
    }
}

Lane rounding_round(FoldSite *at, double value, double error) {
    NumberFormat format = at->format;
    FloatLayout layout = number_float_layout(format);
    Lane lane = {.format = format, .known = true};
    lane.bits = number_from_double(format, stand_in(at, value, error), mode_rounding(at->mode));
    lane.real = number_to_double(format, lane.bits);

    bool inexact = lane.real != value || error < 0 || error > 0;
    at->inexact |= inexact;
    if (isnan(lane.real))
        at->assumes |= ASSUMES_NAN_BITS;
    else if (inexact && __builtin_popcount(at->mode & MODE_ANY_ROUNDING) > 1)
        at->assumes |= ASSUMES_LAST_BIT;

    if (at->mode & MODE_DENORMAL_FLUSH && number_is_denormal(format, lane.bits)) {
        lane.bits &= layout.sign;
        lane.real = copysign(0, lane.real);
        at->assumes |= ASSUMES_ZERO_SIGN;
    } else if (lane.real != 0 && fabs(value) < ldexp(1, 1 - layout.bias) && !keeps_denormals(at)) {
        at->assumes |= ASSUMES_DENORMAL;
    }
    if (at->mode & MODE_RELAXED_PRECISION && format.width == 32 && !lane_fits_relaxed(lane.real))
        at->assumes |= ASSUMES_RELAXED;
    apply_fast_math(at, lane.real);
    return lane;
}

Lane rounding_add(FoldSite *at, double a, double b) {
    double sum = a + b;
    at->steps.adds = true;
    at->steps.has_negative |= signbit(a) || signbit(b);
    if (!isfinite(a) || !isfinite(b))
        return lane_real(at, sum);
    if (sum == 0 && at->mode & MODE_ROUND_DOWN)
        return lane_real(at, -(-a - b));
    /* Dekker's exact error of a sum. On overflow it is the opposite infinity. */
    return lane_round(at, sum, fabs(a) >= fabs(b) ? b - (sum - a) : a - (sum - b));
}

Lane rounding_multiply(FoldSite *at, double a, double b) {
    double product = a * b;
    at->steps.factors = at->steps.factors ? at->steps.factors : 2;
    if (!isfinite(a) || !isfinite(b))
        return lane_real(at, product);
    /* Scaled near one, so that the error cannot underflow. */
    int a_exponent, b_exponent;
    double a_scaled = frexp(a, &a_exponent), b_scaled = frexp(b, &b_exponent);
    return lane_round(at, product,
                      fma(a_scaled, b_scaled, -ldexp(product, -a_exponent - b_exponent)));
}

void rounding_note_sum(FoldSite *at, const double *terms, uint32_t count) {
    /* Every partial sum is a multiple of `grain` and at most `reach`. */
    double reach = 0, grain = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        reach += fabs(terms[i]);
        if (terms[i] != 0 && isfinite(terms[i]))
            grain = fmin(grain, ldexp(1, spread_of(terms[i]).grain));
    }
    FloatLayout layout = number_float_layout(at->format);
    if (reach != 0 && !(reach / grain < ldexp(2, (int)layout.fraction_bits) &&
                        reach <= number_to_double(at->format, layout.largest)))
        at->inexact = true;
    if (at->mode & MODE_RELAXED_PRECISION && !(reach / grain < 0x1p11 && reach < 0x1p14))
        at->assumes |= ASSUMES_RELAXED;
}
