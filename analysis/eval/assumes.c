#include "analysis/eval/assumes.h"

#include "analysis/base/memory.h"

typedef struct ReasonText {
    Assumes reasons;
    const char *text;
} ReasonText;

static const ReasonText categories[ASSUMES_CATEGORY_COUNT] = {
    {ASSUMES_ANY_DEVICE, "device"},       {ASSUMES_SPEC_DEFAULTS, "spec-defaults"},
    {ASSUMES_PINNED, "pinned"},           {ASSUMES_ANY_PRECISION, "precision"},
    {ASSUMES_ANY_FAST_MATH, "fast-math"}, {ASSUMES_ANY_ROUNDING, "rounding"},
};

static const ReasonText sentences[] = {
    {ASSUMES_SPEC_DEFAULTS,
     "Rests on the default of a specialization constant, which a pipeline may override."},
    {ASSUMES_PINNED, "Rests on an assumed value."},
    {ASSUMES_ANY_FAST_MATH,
     "Holds only if NaN, infinity, the sign of zero or the order of rounding is ignored."},
    {ASSUMES_ROUNDING, "This is rounded to nearest. A device may round the other way, or fuse "
                       "and reorder instructions."},
    {ASSUMES_REARRANGED,
     "A device may fuse or reorder the instructions that lead here, and then round otherwise."},
    {ASSUMES_SPECIAL_FLOATS,
     "A device may ignore NaN, infinity and the sign of zero, and may flush a denormal."},
    {ASSUMES_OPEN_ZERO, "A device may ignore the sign of this zero."},
    {ASSUMES_ROUNDED_IN_LOOP,
     "The differences can add up over the iterations of a loop, or within a call."},
    {ASSUMES_DEFINED, "Holds only for operands that give the instruction a defined result."},
    {ASSUMES_DEVICE, "The specification leaves this to the device."},
    {ASSUMES_NEGATIVE_REMAINDER,
     "Vulkan leaves OpSMod and OpSRem of a negative operand to the device, unless the "
     "maintenance8 feature is on."},
    {ASSUMES_DENORMAL, "A device may flush a denormal to zero."},
    {ASSUMES_NAN_BITS, "The device chooses the sign and payload of a NaN."},
    {ASSUMES_NAN_OPERAND, "The device chooses what a NaN operand gives here."},
    {ASSUMES_ZERO_SIGN, "A device may give a zero of either sign."},
    {ASSUMES_TIE, "The device chooses which way a half rounds."},
    {ASSUMES_FLOAT_RANGE,
     "A device need not give the IEEE 754 result for an operand or a result this extreme."},
    {ASSUMES_PRECISION, "A device may differ within the error that its API allows."},
    {ASSUMES_DIVISION, "A device may be off by 2.5 ULP in a float division."},
    {ASSUMES_MATH_FUNCTION,
     "A device approximates this function, within the error that its API allows."},
    {ASSUMES_EVALUATION_ORDER,
     "A device may reorder or fuse the steps of the formula, which changes how they round."},
    {ASSUMES_RELAXED, "RelaxedPrecision lets a device compute with 16 bits."},
    {ASSUMES_LAST_BIT, "A device may round the other way."},
    {ASSUMES_REMAINDER,
     "A device may take a float remainder from an inexact quotient, and be off by the divisor."},
};

unsigned assumes_names(Assumes assumes, const char *names[ASSUMES_CATEGORY_COUNT]) {
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (assumes & categories[i].reasons)
            names[count++] = categories[i].text;
    return count;
}

void assumes_explain(Builder *out, Assumes assumes) {
    for (size_t i = 0; i < COUNT_OF(sentences); i++)
        if (assumes & sentences[i].reasons)
            builder_format(out, "%s\n", sentences[i].text);
}
