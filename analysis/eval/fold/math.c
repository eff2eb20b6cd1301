/* The functions that devices approximate. They are computed as doubles and rounded once. */
#include "analysis/eval/fold/loop.h"

#include <math.h>

#define PI 3.14159265358979323846

/* Where GLSL.std.450 gives no number, OpenCL.std gives a NaN, so only the first has guards. */

static Lane undefined_if(FoldSite *at, bool condition, const char *reason) {
    return condition ? lane_undefined(at, reason) : (Lane){0};
}

static void unbounded_if(FoldSite *at, bool condition) {
    at->assumes |= condition ? ASSUMES_FLOAT_RANGE : 0;
}

static Lane guard_root(FoldSite *at, const Lane *x) {
    return undefined_if(at, x[0].real < 0, "the square root of a negative number");
}

/* Revisions of the specification differ on whether zero gives an infinity. */
static Lane guard_inverse_root(FoldSite *at, const Lane *x) {
    unbounded_if(at, x[0].real == 0);
    return guard_root(at, x);
}

static Lane guard_logarithm(FoldSite *at, const Lane *x) {
    unbounded_if(at, x[0].real == 0);
    return undefined_if(at, x[0].real < 0, "the logarithm of a negative number");
}

static Lane guard_angle(FoldSite *at, const Lane *x) {
    unbounded_if(at, fabs(x[0].real) > PI * (1 + 0x1p-24));
    return (Lane){0};
}

/* Vulkan builds the hyperbolic functions from exponentials, and their inverses from squares. */
static Lane guard_hyperbolic(FoldSite *at, const Lane *x) {
    unbounded_if(at, fabs(x[0].real) > log(lane_root_of_largest(at)));
    return (Lane){0};
}

static Lane guard_asinh(FoldSite *at, const Lane *x) {
    unbounded_if(at, fabs(x[0].real) > lane_root_of_largest(at));
    return (Lane){0};
}

static Lane guard_acosh(FoldSite *at, const Lane *x) {
    unbounded_if(at, x[0].real > lane_root_of_largest(at));
    return undefined_if(at, x[0].known && x[0].real < 1, "acosh of a number below 1");
}

static Lane guard_atanh(FoldSite *at, const Lane *x) {
    return undefined_if(at, fabs(x[0].real) >= 1, "atanh of a number that is not between -1 and 1");
}

static Lane guard_arc(FoldSite *at, const Lane *x) {
    return undefined_if(at, fabs(x[0].real) > 1, "no angle has a sine or cosine beyond 1");
}

static Lane guard_atan2(FoldSite *at, const Lane *x) {
    unbounded_if(at, isinf(x[0].real) || isinf(x[1].real));
    if (x[0].real == 0 && x[1].real < 0) /* that sign chooses between pi and -pi */
        at->assumes |= ASSUMES_ZERO_SIGN;
    return undefined_if(at, x[0].known && x[1].known && x[0].real == 0 && x[1].real == 0,
                        "the angle of the point (0, 0)");
}

static Lane guard_power(FoldSite *at, const Lane *x) {
    unbounded_if(at, !isfinite(x[0].real) || !isfinite(x[1].real));
    undefined_if(at, x[0].real < 0, "a power of a negative number");
    return undefined_if(at, x[0].known && x[1].known && x[0].real == 0 && x[1].real <= 0,
                        "zero to a power that is not positive");
}

static Lane guard_edges(FoldSite *at, const Lane *x) {
    return undefined_if(at, x[0].known && x[1].known && x[0].real >= x[1].real,
                        "a smooth step whose first edge is not below its second");
}

static Lane smooth_step(FoldSite *at, const Lane *x) {
    double width = x[1].real - x[0].real, t = (x[2].real - x[0].real) / width;
    double limit = lane_root_of_largest(at) * lane_root_of_largest(at);
    unbounded_if(at, isnan(t) || width > limit || width < 1 / limit);
    t = t < 0 ? 0 : t > 1 ? 1 : t;
    return lane_real(at, t * t * (3 - 2 * t));
}

static double radians(double x) {
    return x * (PI / 180);
}

static double degrees(double x) {
    return x * (180 / PI);
}

static double reciprocal(double x) {
    return 1 / x;
}

static double quotient(double x, double y) {
    return x / y;
}

static double inverse_root(double x) {
    return 1 / sqrt(x);
}

static double power_of_ten(double x) {
    return pow(10, x);
}

static double positive_power(double x, double y) {
    return exp2(y * log2(x));
}

/* Reduced exactly, so that whole multiples of pi give zero. */
static double sin_pi(double x) {
    double turn = remainder(x, 2), folded = fabs(turn) > 0.5 ? copysign(1, turn) - turn : turn;
    return folded == 0 ? copysign(0, x) : sin(PI * folded);
}

static double cos_pi(double x) {
    return sin(PI * (0.5 - fabs(remainder(x, 2))));
}

static double tan_pi(double x) {
    return sin_pi(x) / cos_pi(x);
}

static double asin_pi(double x) {
    return asin(x) / PI;
}

static double acos_pi(double x) {
    return acos(x) / PI;
}

static double atan_pi(double x) {
    return atan(x) / PI;
}

static double atan2_pi(double y, double x) {
    return atan2(y, x) / PI;
}

static Lane whole_power(FoldSite *at, const Lane *x) {
    return lane_real(at, pow(x[0].real, (double)lane_signed(x[1])));
}

static Lane whole_root(FoldSite *at, const Lane *x) {
    bool is_odd = x[1].bits & 1;
    if (!x[1].bits || (x[0].real < 0 && !is_odd))
        return lane_real(at, NAN);
    double root = pow(fabs(x[0].real), 1 / (double)lane_signed(x[1]));
    return lane_real(at, is_odd ? copysign(root, x[0].real) : root);
}

#define FOLD(names, shapes, ...) LOOP_DEFINE(loop_lanes, NUMBER_FLOAT, shapes __VA_ARGS__)
#include "analysis/opcodes/rows/math.def"
#undef FOLD

#define FOLD(names, shapes, ...)                                                                   \
    {shapes __VA_ARGS__, .assumes = ASSUMES_MATH_FUNCTION, .loop = LOOP_NAME},
const Semantics fold_math_rows[] = {
#include "analysis/opcodes/rows/math.def" /* NOLINT(readability-duplicate-include) */
};
