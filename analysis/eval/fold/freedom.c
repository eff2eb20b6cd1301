/* What a device may do with floats unless the module forbids it: round either way, fuse and
 * rearrange instructions, and ignore NaN, infinity and the sign of zero. See "Precision and
 * Operation of SPIR-V Instructions" in the Vulkan specification. */
#include "analysis/eval/fold/table.h"

#include <math.h>

void freedom_note_operand(FoldSite *at, Lane operand) {
    FloatSteps *steps = &at->steps;
    bool is_finite = isfinite(operand.real), is_computed = operand.spread.span != 0;
    Spread spread = is_computed || !is_finite ? operand.spread : spread_of(operand.real);
    steps->product = steps->format.width ? spread_product(steps->product, spread) : spread;
    steps->sum = spread_sum(steps->sum, spread);
    steps->format = operand.format;
    steps->reads_computed |= is_computed;
    steps->reads_not_finite |= !is_finite;
    steps->has_negative |= operand.real == 0 && signbit(operand.real);
}

/* OpenCL rounds to nearest, but for halves. */
static bool may_round_either_way(const FoldSite *at) {
    return !(at->mode & MODE_ANY_ROUNDING) && (!(at->mode & MODE_KERNEL) || at->format.width <= 16);
}

/* Of the terms that the instruction's formula has once its operands are written out. */
static Spread spread_of_terms(const FloatSteps *steps) {
    if (!steps->factors)
        return steps->sum;
    if (!steps->adds)
        return steps->product;
    Spread factor = spread_sum(steps->sum, spread_of(1)), terms = factor;
    for (unsigned i = 1; i < steps->factors; i++)
        terms = spread_product(terms, factor);
    return terms;
}

/* Vulkan asks no more precision of a double than of a single, unless a rounding mode is stated. */
static bool exceeds_single(const FoldSite *at) {
    const FloatSteps *steps = &at->steps;
    return at->format.width == 64 && (steps->adds || steps->factors) &&
           !spread_fits(spread_of_terms(steps), (NumberFormat){NUMBER_FLOAT, 32});
}

/* Whether the result can change if the instructions that made the operands are drawn in. */
static bool depends_on_arrangement(const FoldSite *at) {
    const FloatSteps *steps = &at->steps;
    if (!steps->reads_computed)
        return false;
    if (!(at->mode & MODE_KEEPS_ORDER))
        return !spread_fits(spread_of_terms(steps), steps->format);
    /* A kernel fuses a product only into a sum. */
    return !(at->mode & MODE_UNFUSED) && spread_is_rounded(steps->sum) &&
           (steps->adds || !(at->mode & MODE_KERNEL));
}

/* What an instruction that uses the result can draw in. */
static Spread spread_of_result(const FoldSite *at, double result) {
    const FloatSteps *steps = &at->steps;
    if (at->mode & MODE_KEEPS_ORDER) {
        bool is_rounded = at->inexact && (steps->factors || !(at->mode & MODE_KERNEL));
        bool passes_on = !steps->factors && spread_is_rounded(steps->sum);
        return !(at->mode & MODE_UNFUSED) && (is_rounded || passes_on) ? spread_rounded()
                                                                       : (Spread){0};
    }
    if (at->inexact)
        return spread_rounded();
    if (steps->adds || steps->factors)
        return spread_of_terms(steps);
    return steps->reads_computed && isfinite(result) ? spread_sum(steps->sum, spread_of(result))
                                                     : (Spread){0};
}

/* Nothing that ignores the sign of zero can turn +0 into -0 unless something is negative. */
static bool loses_zero_sign(const FoldSite *at, double zero) {
    return (!(at->mode & MODE_KEEPS_SPECIALS) || at->mode & MODE_NO_SIGNED_ZERO) &&
           (signbit(zero) || at->steps.has_negative);
}

Spread freedom_finish(FoldSite *at, Lane result) {
    bool reads_open_zero = at->assumes & ASSUMES_OPEN_ZERO;
    at->assumes &= ~(Assumes)ASSUMES_OPEN_ZERO;
    if (reads_open_zero && at->row->laws & (LAW_MOVES | LAW_READS_ZERO_SIGN))
        at->assumes |= ASSUMES_SPECIAL_FLOATS;
    /* A weaker category covers this one. */
    if (at->row->laws & LAW_MOVES || at->assumes & ~ASSUMES_ANY_ROUNDING & ASSUMES_APPROXIMATE)
        return (Spread){0};

    bool is_float = number_is_float(at->format);
    if (is_float && may_round_either_way(at) && (at->inexact || exceeds_single(at)))
        at->assumes |= ASSUMES_ROUNDING;
    else if (depends_on_arrangement(at))
        at->assumes |= ASSUMES_REARRANGED;
    if (!(at->mode & MODE_KEEPS_SPECIALS) &&
        (at->steps.reads_not_finite || (is_float && !isfinite(result.real))))
        at->assumes |= ASSUMES_SPECIAL_FLOATS;
    if (!is_float || at->assumes & ASSUMES_ANY_ROUNDING)
        return (Spread){0};
    if (result.real == 0 && (reads_open_zero || loses_zero_sign(at, result.real)))
        at->assumes |= ASSUMES_OPEN_ZERO;
    return spread_of_result(at, result.real);
}
