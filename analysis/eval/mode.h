/* What decorations and execution modes say about how an instruction computes. */
#pragma once
#include "analysis/ir/ir.h"
#include "analysis/syntax/number_float.h"

typedef uint32_t Mode;
enum {
    MODE_RELAXED_PRECISION = 1 << 0,
    /* Its own decoration forbids fusing or reordering it. */
    MODE_NO_CONTRACTION = 1 << 1,
    MODE_NO_SIGNED_WRAP = 1 << 2,
    MODE_NO_UNSIGNED_WRAP = 1 << 3,
    MODE_SATURATED = 1 << 4,
    MODE_KERNEL = 1 << 5,
    /* NaN, infinity, the sign of zero or the order of rounding must be kept, under some entry
       point. */
    MODE_STRICT = 1 << 6,
    MODE_NOT_NAN = 1 << 7,
    MODE_NOT_INFINITE = 1 << 8,
    MODE_NO_SIGNED_ZERO = 1 << 9,
    MODE_ANY_FAST_MATH_FLAG = MODE_NOT_NAN | MODE_NOT_INFINITE | MODE_NO_SIGNED_ZERO,
    MODE_DENORMAL_PRESERVE = 1 << 10,
    MODE_DENORMAL_FLUSH = 1 << 11,
    /* One bit for each Rounding, in its order. Entry points that disagree set several. */
    MODE_ROUND_NEAREST_EVEN = 1 << 12,
    MODE_ROUND_TOWARD_ZERO = MODE_ROUND_NEAREST_EVEN << ROUND_TOWARD_ZERO,
    MODE_ROUND_UP = MODE_ROUND_NEAREST_EVEN << ROUND_UP,
    MODE_ROUND_DOWN = MODE_ROUND_NEAREST_EVEN << ROUND_DOWN,
    MODE_ANY_ROUNDING = 15 * MODE_ROUND_NEAREST_EVEN,
    /* Some entry point, though maybe not each, demands that denormals are flushed. */
    MODE_SOME_FLUSH = 1 << 16,
    /* What every entry point promises. NaN, infinity and -0 are kept but for the flags above. */
    MODE_KEEPS_SPECIALS = 1 << 17,
    MODE_KEEPS_ORDER = 1 << 18,
    MODE_UNFUSED = 1 << 19,
};

/* What the preamble says about every instruction. Compared with memcmp, so it has no padding. */
typedef struct ModuleModes {
    Mode by_float_width[3]; /* 16, 32 and 64 bits */
    Mode common;
} ModuleModes;

/* What holds under every entry point. Also reads the types and constants that FPFastMathDefault
 * names. */
ModuleModes mode_of_module(const Ir *ir);
/* The same under the entry point of this function alone, or under every one if that is 0. */
ModuleModes mode_of_entry_point(const Ir *ir, IdRef function);
/* Only bits that can change this instruction's result, so that equal work has equal modes. */
Mode mode_of(const Ir *ir, const ModuleModes *module, InstRef inst);

/* Whether a rewrite that assumes fast math may be offered. */
static inline bool mode_allows_fast_math(Mode mode) {
    return !(mode & (MODE_NO_CONTRACTION | MODE_STRICT));
}

/* Whether every device gives what IEEE 754 does for NaN, infinity, -0 and denormals. */
static inline bool mode_keeps_every_float(Mode mode) {
    const Mode needed = MODE_KEEPS_SPECIALS | MODE_DENORMAL_PRESERVE;
    return (mode & (needed | MODE_ANY_FAST_MATH_FLAG)) == needed;
}

static inline Rounding mode_rounding(Mode mode) {
    Mode stated = (mode & MODE_ANY_ROUNDING) / MODE_ROUND_NEAREST_EVEN;
    return stated ? (Rounding)__builtin_ctz(stated) : ROUND_NEAREST_EVEN;
}
