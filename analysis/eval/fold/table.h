/* The functions that say what each instruction computes, and the scalars that they compute on.
 * Private to the folder. */
#pragma once
#include "analysis/eval/fold/bulk.h"
#include "analysis/eval/wide.h"
#include "analysis/opcodes/rows/shapes.h"

#include <math.h>

/* Longer vectors are not computed on. */
enum { MAX_LANES = 16, MAX_OPERANDS = 4 };

/* One scalar of an operand or a result. A zeroed Lane is unknown. */
typedef struct Lane {
    uint64_t bits;
    double real; /* of a float */
    Spread spread;
    Assumes assumes;
    NumberFormat format;
    bool known;
} Lane;

/* The float operands of one scalar of a result, and what was done with them. */
typedef struct FloatSteps {
    Spread sum, product; /* of all the operands */
    NumberFormat format; /* of the operands; zero if there is none */
    uint8_t factors;     /* the most that one term has; 0 if nothing was multiplied */
    bool adds;
    bool has_negative; /* among the terms of a sum, or as a zero among the operands */
    bool reads_computed, reads_not_finite;
} FloatSteps;

/* The instruction being folded, and what has been found about the scalar in hand. */
typedef struct FoldSite {
    Arena *arena;
    const Operation *operation;
    const struct Semantics *row;
    Mode mode;
    NumberFormat format; /* of the result's scalar */
    unsigned member;     /* of a result that is a pair */
    Assumes assumes;
    FloatSteps steps;
    bool inexact;          /* a step was rounded */
    bool is_bare;          /* only the bits are wanted, of singles without float controls */
    const char *undefined; /* the first reason found; it ends the fold */
} FoldSite;

struct Grids;
typedef Lane LaneFunction(FoldSite *at, const Lane *x);

/* How one row of opcodes/rows folds. It has either `whole`, or one of `lane`, `unary` and `binary`.
 * Those three get one component of each operand at a time, and only if the types fit the row. */
typedef struct Semantics {
    /* Runs first, on operands that may be unknown. It may find the result, or call it undefined. */
    LaneFunction *guard;
    LaneFunction *lane;
    double (*unary)(double);
    double (*binary)(double, double);
    /* Gets as many operands as the grammar asks for, and checks their types itself. */
    const Value *(*whole)(FoldSite *at);
    Lane (*formula)(struct Grids *grids); /* these two are of linear.def */
    const char *sizes;
    BulkLoop *loop;  /* made of the functions above; see loop.h */
    uint8_t traits;  /* OP_SIGNED and OP_COMPARES, as constants that the compiler can see */
    uint8_t variant; /* tells apart the rows that share a function */
    uint16_t laws;
    Assumes assumes; /* of every result */
} Semantics;

/* Each file includes the rows that name its functions. */
#define SHAPES(...)
extern const Semantics fold_integer_rows[], fold_bits_rows[], fold_float_rows[], fold_math_rows[],
    fold_convert_rows[], fold_linear_rows[], fold_composite_rows[];

/* Null for an instruction that does not fold. */
const Semantics *fold_semantics(Code code);
/* Folds a row that works component by component. */
const Value *fold_lanes(FoldSite *at);

/* Gives the bulk its sizes, if the row is of linear.def and the types fit it. */
bool linear_measure(Bulk *bulk, const Semantics *row);

/* Lanes */

/* Component `index` of an operand that is a vector, or the operand if it is a scalar. */
Lane lane_read(const Value *value, uint32_t index);
/* Makes the scalar in hand rest on an operand, and applies the float controls to that. */
void lane_use(FoldSite *at, Lane operand);
/* Starts on the next scalar of the result. */
void lane_begin(FoldSite *at, NumberFormat format);
/* The scalar in hand, as a value. */
const Value *lane_finish(FoldSite *at, const Type *type, Lane result);
/* A vector of `parts`, or the first of them if the type is a scalar. */
const Value *lane_gather(FoldSite *at, const Type *type, const Value *const *parts);

static inline Lane lane_bits(uint64_t bits) {
    return (Lane){.bits = bits, .known = true};
}

static inline bool lane_is_signed(const FoldSite *at) {
    return at->row->traits & OP_SIGNED;
}

static inline int64_t lane_signed(Lane lane) {
    return number_signed(lane.bits, lane.format.width);
}

/* Gives an unknown lane. */
static inline Lane lane_undefined(FoldSite *at, const char *reason) {
    if (!at->undefined)
        at->undefined = reason;
    return (Lane){0};
}

static inline Wide lane_wide(Lane lane, bool is_signed) {
    return is_signed ? (Wide)lane_signed(lane) : (Wide)lane.bits;
}

/* The integer nearest to `value` that has the result's width. */
static inline Wide lane_clamp(const FoldSite *at, Wide value, bool is_signed) {
    Wide most = number_mask(at->format.width) >> is_signed;
    Wide least = is_signed ? -most - 1 : 0;
    return value < least ? least : value > most ? most : value;
}

/* For lane_use: a known float operand. */
void freedom_note_operand(FoldSite *at, Lane operand);
/* For lane_finish: marks what a device's freedoms can change, and gives the result's spread. */
Spread freedom_finish(FoldSite *at, Lane result);

/* Floats. Each Lane below is rounded to the result's format, under the float controls. */

/* The same steps for any format and mode, with all that they add to the assumptions. */
Lane rounding_round(FoldSite *at, double value, double error);
Lane rounding_add(FoldSite *at, double a, double b);
Lane rounding_multiply(FoldSite *at, double a, double b);
void rounding_note_sum(FoldSite *at, const double *terms, uint32_t count);

/* `error` has the sign of what `value`, the nearest double, lacks of the true result. A double has
 * enough bits that rounding twice does no harm to a sum, product or quotient of singles. */
static inline Lane lane_round(FoldSite *at, double value, double error) {
    if (!at->is_bare)
        return rounding_round(at, value, error);
    float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return (Lane){.bits = bits, .real = single, .format = {NUMBER_FLOAT, 32}, .known = true};
}

static inline Lane lane_real(FoldSite *at, double value) {
    return lane_round(at, value, 0);
}

static inline Lane lane_add(FoldSite *at, double a, double b) {
    return at->is_bare ? lane_real(at, a + b) : rounding_add(at, a, b);
}

static inline Lane lane_multiply(FoldSite *at, double a, double b) {
    return at->is_bare ? lane_real(at, a * b) : rounding_multiply(at, a, b);
}

/* Adds in order, and is `inexact` if any order would be. */
static inline Lane lane_sum(FoldSite *at, const double *terms, uint32_t count) {
    Lane sum = lane_real(at, terms[0]);
#pragma GCC unroll 4
    for (uint32_t i = 1; i < count; i++)
        sum = lane_add(at, sum.real, terms[i]);
    if (!at->is_bare)
        rounding_note_sum(at, terms, count);
    return sum;
}

/* The result of a formula whose steps a device may reorder or fuse. */
static inline Lane lane_formula(FoldSite *at, Lane result) {
    if (at->inexact)
        at->assumes |= ASSUMES_EVALUATION_ORDER;
    else if (result.real == 0 && signbit(result.real))
        at->assumes |= ASSUMES_ZERO_SIGN; /* a sum that starts from +0 loses the sign */
    return result;
}

/* Whether the 16 bits that RelaxedPrecision may compute with hold this float. */
bool lane_fits_relaxed(double value);

/* The largest value whose square the result's format surely holds. */
static inline double lane_root_of_largest(const FoldSite *at) {
    return ldexp(1, (number_float_layout(at->format).bias - 1) / 2);
}

/* One scalar of a row that works component by component. */
static inline __attribute__((always_inline)) Lane lane_apply(FoldSite *at, const Semantics *row,
                                                             const Lane *x, bool all_known) {
    Lane early = row->guard ? row->guard(at, x) : (Lane){0};
    if (early.known || at->undefined || !all_known || row->whole)
        return early;
    if (row->lane)
        return row->lane(at, x);
    return lane_real(at, row->unary ? row->unary(x[0].real) : row->binary(x[0].real, x[1].real));
}
