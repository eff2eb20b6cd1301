/* Polynomials modulo a power of two, in one canonical form: the algebra under scalar evolution.
 *
 * A recurrence {a,+,b,+,c}<L> is a + b * C(k, 1) + c * C(k, 2), where k counts the back edges that
 * L has taken since it was entered. In that basis every coefficient is an integer, so sums,
 * products and truncations of recurrences are exact under wrap-around and need no cases of their
 * own. Polynomials are immutable. A null pointer is one that is unknown or too large, and every
 * function accepts it, which bounds the time of each. */
#pragma once
#include "analysis/cfg/cfg.h"
#include "analysis/eval/graph/node.h"
#include "analysis/flow/scev/range.h"

enum { POLY_MAX_TERMS = 12, POLY_MAX_FACTORS = 4, POLY_MAX_ORDER = 4, POLY_MAX_WEIGHT = 64 };

typedef enum {
    ATOM_GLOBAL, /* a specialization constant, or another global without an exact value */
    ATOM_NODE,
    ATOM_UNSIGNED, /* `left`, extended to any width */
    ATOM_SIGNED,
    ATOM_QUOTIENT, /* these three are unsigned */
    ATOM_CEILING,
    ATOM_REMAINDER,
    ATOM_UNSIGNED_MIN,
    ATOM_UNSIGNED_MAX,
    ATOM_SIGNED_MIN,
    ATOM_SIGNED_MAX,
    ATOM_ITERATION, /* C(k, order) */
} AtomKind;

typedef struct Poly Poly;

/* At least as wide as any polynomial that it is in, which takes its low bits. */
typedef struct Atom {
    uint8_t kind; /* an AtomKind */
    uint8_t width, order;
    BlockRef origin; /* as a node's; an iteration's is the header of its loop */
    union {
        NodeRef node;
        LoopRef loop;
        uint32_t place; /* the ir_index of a global, whose order no history of edits changes */
    };
    const Poly *left, *right;
} Atom;

typedef struct Term {
    uint64_t coefficient; /* never 0 */
    const Atom *factors[POLY_MAX_FACTORS];
    uint32_t count;
} Term;

struct Poly {
    uint32_t width, count;
    uint32_t weight; /* its terms and factors, and those within its atoms */
    BlockRef origin; /* the latest of its atoms' */
    Term terms[];    /* the constant comes last */
};

const Poly *poly_constant(Arena *arena, uint64_t bits, unsigned width);
const Poly *poly_of_atom(Arena *arena, Atom atom, unsigned width);
/* a + b * factor. */
const Poly *poly_add_scaled(Arena *arena, const Poly *a, const Poly *b, uint64_t factor);
const Poly *poly_scale(Arena *arena, const Poly *poly, uint64_t factor);
const Poly *poly_offset(Arena *arena, const Poly *poly, uint64_t offset);
const Poly *poly_multiply(Arena *arena, const Poly *a, const Poly *b);
/* A quotient, ceiling, remainder, minimum or maximum. Unknown for a divisor of 0. */
const Poly *poly_combine(Arena *arena, AtomKind kind, const Poly *left, const Poly *right);
/* Truncated, or else extended. */
const Poly *poly_resize(Arena *arena, const Poly *poly, unsigned width, bool is_signed);

static inline const Poly *poly_add(Arena *arena, const Poly *a, const Poly *b) {
    return poly_add_scaled(arena, a, b, 1);
}

static inline const Poly *poly_subtract(Arena *arena, const Poly *a, const Poly *b) {
    return poly_add_scaled(arena, a, b, UINT64_MAX);
}

static inline bool poly_is_constant(const Poly *poly) {
    return poly && (!poly->count || !poly->terms[0].count);
}

static inline uint64_t poly_constant_term(const Poly *poly) {
    return poly && poly->count && !poly->terms[poly->count - 1].count
               ? poly->terms[poly->count - 1].coefficient
               : 0;
}

/* The atom of a polynomial that is one atom times a constant, or null. */
static inline const Atom *poly_sole_atom(const Poly *poly) {
    return poly && poly->count == 1 && poly->terms[0].count == 1 ? poly->terms[0].factors[0] : NULL;
}

/* Both are known, and differ by a constant at most. */
bool poly_parallel(const Poly *a, const Poly *b);
bool poly_equal(const Poly *a, const Poly *b);

/* The same polynomial with the coefficients of C(k, 0), C(k, 1), … of one loop apart. */
typedef struct Recurrence {
    const Poly *parts[POLY_MAX_ORDER + 1]; /* invariant in the loop */
    uint32_t count; /* 1 if it is invariant; 0 if it varies in any other way */
} Recurrence;

Recurrence poly_split(Arena *arena, const Poly *poly, BlockRef header);
const Poly *poly_join(Arena *arena, const Recurrence *recurrence, LoopRef loop, BlockRef header);
/* The loop whose iteration is the polynomial's latest atom, or 0. */
LoopRef poly_latest_loop(const Poly *poly);

/* Gives the unsigned number of a loop's iteration, or null to leave that loop alone. */
typedef const Poly *PolyIteration(void *data, LoopRef loop);

/* The polynomial in those iterations. Orders above the first need a constant iteration. */
const Poly *poly_substitute(Arena *arena, const Poly *poly, PolyIteration *iteration_of,
                            void *data);
const Poly *poly_at(Arena *arena, const Poly *poly, LoopRef loop, const Poly *iteration);
const Poly *poly_at_iteration(Arena *arena, const Poly *poly, LoopRef loop, uint64_t iteration);
/* C(n, order), modulo 2^64. */
uint64_t poly_binomial(uint64_t n, unsigned order);
