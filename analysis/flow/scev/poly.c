#include "analysis/flow/scev/poly.h"

/* Comparing and mapping recurse into atoms, no deeper than POLY_MAX_WEIGHT. */

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_polys(const Poly *a, const Poly *b);

static int compare_atoms(const Atom *a, const Atom *b) {
    if (a == b)
        return 0;
    int order = compare_numbers(a->kind, b->kind);
    order = order ? order : compare_numbers(a->node, b->node);
    order = order ? order : compare_numbers(a->order, b->order);
    order = order || !a->left ? order : compare_polys(a->left, b->left);
    return order || !a->right ? order : compare_polys(a->right, b->right);
}

/* By their factors alone, higher degrees first. */
static int compare_terms(const Term *a, const Term *b) {
    int order = compare_numbers(b->count, a->count);
    for (uint32_t i = 0; !order && i < a->count; i++)
        order = compare_atoms(a->factors[i], b->factors[i]);
    return order;
}

static int compare_first_terms(const Poly *a, const Poly *b, uint32_t count) {
    int order = compare_numbers(a->width, b->width);
    for (uint32_t i = 0; !order && i < count; i++) {
        order = compare_terms(&a->terms[i], &b->terms[i]);
        order = order ? order : compare_numbers(a->terms[i].coefficient, b->terms[i].coefficient);
    }
    return order;
}

/* Constants come last. */
static int compare_polys(const Poly *a, const Poly *b) {
    int order = compare_numbers(poly_is_constant(a), poly_is_constant(b));
    order = order ? order : compare_numbers(a->count, b->count);
    return order ? order : compare_first_terms(a, b, a->count);
}

bool poly_equal(const Poly *a, const Poly *b) {
    return a && b && !compare_polys(a, b);
}

static uint32_t variable_terms(const Poly *poly) {
    return poly->count - (poly_constant_term(poly) != 0);
}

bool poly_parallel(const Poly *a, const Poly *b) {
    return a && b && variable_terms(a) == variable_terms(b) &&
           !compare_first_terms(a, b, variable_terms(a));
}

/* A polynomial under construction. It has room for terms that cancel later. */
typedef struct Sum {
    unsigned width;
    uint32_t count;
    bool failed;
    Term terms[2 * POLY_MAX_TERMS];
} Sum;

/* Leaves the terms alone: clearing them would cost more than most sums do. */
static void sum_start(Sum *sum, unsigned width) {
    sum->width = width;
    sum->count = 0;
    sum->failed = false;
}

static void sum_add_term(Sum *sum, Term term) {
    uint32_t at = sum->count;
    int order = 1;
    while (at && (order = compare_terms(&sum->terms[at - 1], &term)) > 0)
        at--;
    if (!order) {
        sum->terms[at - 1].coefficient += term.coefficient;
    } else if (sum->count == COUNT_OF(sum->terms)) {
        sum->failed = true;
    } else {
        for (uint32_t i = sum->count++; i > at; i--)
            sum->terms[i] = sum->terms[i - 1];
        sum->terms[at] = term;
    }
}

static void sum_add(Sum *sum, const Poly *poly, uint64_t factor) {
    if (!poly || poly->width != sum->width) {
        sum->failed = true;
        return;
    }
    for (uint32_t i = 0; i < poly->count; i++) {
        Term term = poly->terms[i];
        term.coefficient *= factor;
        sum_add_term(sum, term);
    }
}

static const Poly *sum_finish(Arena *arena, Sum *sum) {
    if (sum->failed)
        return NULL;
    Poly *poly = arena_alloc(arena, 1, sizeof(Poly) + sum->count * sizeof(Term));
    poly->width = sum->width;
    for (Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        term->coefficient &= number_mask(sum->width);
        if (!term->coefficient)
            continue;
        poly->terms[poly->count++] = *term;
        poly->weight += 1 + term->count;
        for (uint32_t i = 0; i < term->count; i++) {
            const Atom *atom = term->factors[i];
            poly->weight += atom->left ? atom->left->weight : 0;
            poly->weight += atom->right ? atom->right->weight : 0;
            poly->origin = atom->origin > poly->origin ? atom->origin : poly->origin;
        }
    }
    return poly->count <= POLY_MAX_TERMS && poly->weight <= POLY_MAX_WEIGHT ? poly : NULL;
}

const Poly *poly_constant(Arena *arena, uint64_t bits, unsigned width) {
    Poly *poly = arena_alloc(arena, 1, sizeof(Poly) + sizeof(Term));
    poly->width = width;
    poly->terms[0].coefficient = bits & number_mask(width);
    poly->count = poly->weight = poly->terms[0].coefficient != 0;
    return poly;
}

const Poly *poly_of_atom(Arena *arena, Atom atom, unsigned width) {
    Sum sum;
    sum_start(&sum, width);
    sum.terms[sum.count++] = (Term){1, {arena_copy(arena, &atom, 1, sizeof atom)}, 1};
    return sum_finish(arena, &sum);
}

static const Poly *linear(Arena *arena, const Poly *a, uint64_t times_a, const Poly *b,
                          uint64_t times_b) {
    if (!a)
        return NULL;
    Sum sum;
    sum_start(&sum, a->width);
    sum_add(&sum, a, times_a);
    sum_add(&sum, b, times_b);
    return sum_finish(arena, &sum);
}

const Poly *poly_add_scaled(Arena *arena, const Poly *a, const Poly *b, uint64_t factor) {
    if (a && b && !b->count && a->width == b->width)
        return a;
    return linear(arena, a, 1, b, factor);
}

const Poly *poly_scale(Arena *arena, const Poly *poly, uint64_t factor) {
    return linear(arena, poly, factor, poly, 0);
}

const Poly *poly_offset(Arena *arena, const Poly *poly, uint64_t offset) {
    return poly && offset ? poly_add(arena, poly, poly_constant(arena, offset, poly->width)) : poly;
}

uint64_t poly_binomial(uint64_t n, unsigned order) {
    if (n < order)
        return 0;
    uint64_t factors[POLY_MAX_ORDER];
    for (unsigned i = 0; i < order; i++)
        factors[i] = n - i;
    /* The primes of order! come out of the factors first, since the product may wrap. */
    static const uint8_t primes[POLY_MAX_ORDER + 1][POLY_MAX_ORDER + 1] = {
        [2] = {2}, [3] = {2, 3}, [4] = {2, 2, 2, 3}};
    for (const uint8_t *prime = primes[order]; *prime; prime++) {
        for (unsigned i = 0; i < order; i++) {
            if (factors[i] % *prime == 0) {
                factors[i] /= *prime;
                break;
            }
        }
    }
    uint64_t product = 1;
    for (unsigned i = 0; i < order; i++)
        product *= factors[i];
    return product;
}

static bool is_iteration_of(const Atom *atom, BlockRef header) {
    return atom->kind == ATOM_ITERATION && atom->origin == header;
}

/* Adds term * factors, where `factors` is sorted. Recurses once for each. */
static void sum_add_product(Arena *arena, Sum *sum, Term term, const Atom *const *factors,
                            uint32_t count) {
    if (!count) {
        sum_add_term(sum, term);
        return;
    }
    const Atom *atom = factors[0];
    for (uint32_t i = 0; atom->kind == ATOM_ITERATION && i < term.count; i++) {
        if (!is_iteration_of(term.factors[i], atom->origin))
            continue;
        /* C(k, a) * C(k, b) is the sum over n of C(n, a) * C(a, n - b) * C(k, n). */
        unsigned a = atom->order;
        unsigned b = term.factors[i]->order;
        sum->failed |= a + b > POLY_MAX_ORDER;
        for (unsigned n = a > b ? a : b; n <= a + b && !sum->failed; n++) {
            Atom *iteration = arena_copy(arena, atom, 1, sizeof *atom);
            iteration->order = (uint8_t)n;
            Term part = term;
            part.factors[i] = iteration;
            part.coefficient *= poly_binomial(n, a) * poly_binomial(a, n - b);
            sum_add_product(arena, sum, part, factors + 1, count - 1);
        }
        return;
    }
    if (term.count == POLY_MAX_FACTORS) {
        sum->failed = true;
        return;
    }
    uint32_t at = term.count++;
    for (; at && compare_atoms(term.factors[at - 1], atom) > 0; at--)
        term.factors[at] = term.factors[at - 1];
    term.factors[at] = atom;
    sum_add_product(arena, sum, term, factors + 1, count - 1);
}

const Poly *poly_multiply(Arena *arena, const Poly *a, const Poly *b) {
    if (!a || !b || a->width != b->width)
        return NULL;
    Sum sum;
    sum_start(&sum, a->width);
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t j = 0; j < b->count && !sum.failed; j++) {
            Term term = a->terms[i];
            term.coefficient *= b->terms[j].coefficient;
            sum_add_product(arena, &sum, term, b->terms[j].factors, b->terms[j].count);
        }
    }
    return sum_finish(arena, &sum);
}

/* The same modulo a power of two, without the terms that it divides. */
static const Poly *without_multiples(Arena *arena, const Poly *poly, uint64_t modulus) {
    Sum sum;
    sum_start(&sum, poly->width);
    for (uint32_t i = 0; i < poly->count; i++)
        if (poly->terms[i].coefficient % modulus)
            sum_add_term(&sum, poly->terms[i]);
    return sum_finish(arena, &sum);
}

static const Poly *compound(Arena *arena, AtomKind kind, const Poly *left, const Poly *right) {
    Atom atom = {.kind = kind, .width = (uint8_t)left->width, .left = left, .right = right};
    atom.origin = left->origin > right->origin ? left->origin : right->origin;
    return poly_of_atom(arena, atom, left->width);
}

static const Poly *divide(Arena *arena, AtomKind kind, const Poly *left, const Poly *right) {
    uint64_t divisor = poly_constant_term(right);
    if (!poly_is_constant(right))
        return compound(arena, kind, left, right);
    if (!divisor)
        return NULL;
    if (kind == ATOM_REMAINDER && !(divisor & (divisor - 1)))
        left = without_multiples(arena, left, divisor);
    if (!poly_is_constant(left))
        return divisor == 1 ? left : compound(arena, kind, left, right);
    uint64_t remainder = poly_constant_term(left) % divisor;
    uint64_t quotient = poly_constant_term(left) / divisor + (kind == ATOM_CEILING && remainder);
    return poly_constant(arena, kind == ATOM_REMAINDER ? remainder : quotient, left->width);
}

const Poly *poly_combine(Arena *arena, AtomKind kind, const Poly *left, const Poly *right) {
    if (!left || !right || left->width != right->width)
        return NULL;
    if (kind <= ATOM_REMAINDER)
        return divide(arena, kind, left, right);
    if (poly_is_constant(left) && poly_is_constant(right)) {
        bool is_signed = kind >= ATOM_SIGNED_MIN;
        bool is_less = range_read(poly_constant_term(left), left->width, is_signed) <
                       range_read(poly_constant_term(right), left->width, is_signed);
        return is_less == (kind == ATOM_SIGNED_MIN || kind == ATOM_UNSIGNED_MIN) ? left : right;
    }
    int order = compare_polys(left, right);
    if (!order)
        return left;
    return order < 0 ? compound(arena, kind, left, right) : compound(arena, kind, right, left);
}

typedef struct Mapping {
    Arena *arena;
    PolyIteration *iteration_of; /* may be null */
    void *data;
} Mapping;

static const Poly *map_poly(const Mapping *mapping, const Poly *poly, unsigned width);

static const Poly *map_iteration(const Mapping *mapping, const Atom *atom, unsigned width) {
    Arena *arena = mapping->arena;
    const Poly *iteration =
        mapping->iteration_of ? mapping->iteration_of(mapping->data, atom->loop) : NULL;
    if (poly_is_constant(iteration))
        return poly_constant(arena, poly_binomial(poly_constant_term(iteration), atom->order),
                             width);
    return iteration && atom->order == 1 ? poly_resize(arena, iteration, width, false)
                                         : poly_of_atom(arena, *atom, width);
}

static const Poly *map_atom(const Mapping *mapping, const Atom *atom, unsigned width) {
    Arena *arena = mapping->arena;
    if (atom->kind == ATOM_ITERATION)
        return map_iteration(mapping, atom, width);
    if (!atom->left || (atom->right && !mapping->iteration_of))
        return poly_of_atom(arena, *atom, width);
    const Poly *left =
        mapping->iteration_of ? map_poly(mapping, atom->left, atom->left->width) : atom->left;
    if (atom->right)
        left = poly_combine(arena, atom->kind, left, map_poly(mapping, atom->right, atom->width));
    return poly_resize(arena, left, width, atom->kind == ATOM_SIGNED);
}

static const Poly *map_poly(const Mapping *mapping, const Poly *poly, unsigned width) {
    Sum sum;
    sum_start(&sum, width);
    for (const Term *term = poly->terms; term < poly->terms + poly->count; term++) {
        if (!term->count) {
            sum_add_term(&sum, *term);
            continue;
        }
        const Poly *product = map_atom(mapping, term->factors[0], width);
        for (uint32_t i = 1; i < term->count; i++)
            product =
                poly_multiply(mapping->arena, product, map_atom(mapping, term->factors[i], width));
        sum_add(&sum, product, term->coefficient);
    }
    return sum_finish(mapping->arena, &sum);
}

const Poly *poly_resize(Arena *arena, const Poly *poly, unsigned width, bool is_signed) {
    if (!poly || poly->width == width)
        return poly;
    if (width < poly->width)
        return map_poly(&(Mapping){.arena = arena}, poly, width);
    if (poly_is_constant(poly))
        return poly_constant(
            arena, (uint64_t)range_read(poly_constant_term(poly), poly->width, is_signed), width);
    Atom atom = {.kind = is_signed ? ATOM_SIGNED : ATOM_UNSIGNED,
                 .width = 64,
                 .origin = poly->origin,
                 .left = poly};
    return poly_of_atom(arena, atom, width);
}

static bool is_changed_by(const Mapping *mapping, const Poly *poly) {
    for (uint32_t i = 0; poly && poly->origin && i < poly->count; i++) {
        for (uint32_t j = 0; j < poly->terms[i].count; j++) {
            const Atom *atom = poly->terms[i].factors[j];
            if (atom->kind == ATOM_ITERATION
                    ? mapping->iteration_of(mapping->data, atom->loop) != NULL
                    : is_changed_by(mapping, atom->left) || is_changed_by(mapping, atom->right))
                return true;
        }
    }
    return false;
}

const Poly *poly_substitute(Arena *arena, const Poly *poly, PolyIteration *iteration_of,
                            void *data) {
    Mapping mapping = {arena, iteration_of, data};
    return is_changed_by(&mapping, poly) ? map_poly(&mapping, poly, poly->width) : poly;
}

typedef struct OneIteration {
    LoopRef loop;
    const Poly *iteration;
} OneIteration;

static const Poly *one_iteration(void *data, LoopRef loop) {
    const OneIteration *one = data;
    return loop == one->loop ? one->iteration : NULL;
}

const Poly *poly_at(Arena *arena, const Poly *poly, LoopRef loop, const Poly *iteration) {
    return iteration ? poly_substitute(arena, poly, one_iteration, &(OneIteration){loop, iteration})
                     : NULL;
}

const Poly *poly_at_iteration(Arena *arena, const Poly *poly, LoopRef loop, uint64_t iteration) {
    return poly_at(arena, poly, loop, poly_constant(arena, iteration, 64));
}

Recurrence poly_split(Arena *arena, const Poly *poly, BlockRef header) {
    if (!poly || poly->origin > header)
        return (Recurrence){0};
    if (poly->origin < header)
        return (Recurrence){{poly}, 1};
    Recurrence recurrence = {.count = 2};
    for (uint32_t order = 0; order < recurrence.count; order++) {
        Sum sum;
        sum_start(&sum, poly->width);
        for (uint32_t i = 0; i < poly->count; i++) {
            /* An iteration sorts after every other atom, and after the iterations of earlier loops.
             */
            Term term = poly->terms[i];
            uint32_t found = 0;
            if (term.count && is_iteration_of(term.factors[term.count - 1], header))
                found = term.factors[--term.count]->order;
            if (found == order)
                sum_add_term(&sum, term);
            if (found >= recurrence.count)
                recurrence.count = found + 1;
        }
        recurrence.parts[order] = sum_finish(arena, &sum);
        if (recurrence.parts[order]->origin >= header)
            return (Recurrence){0};
    }
    return recurrence;
}

const Poly *poly_join(Arena *arena, const Recurrence *recurrence, LoopRef loop, BlockRef header) {
    const Poly *poly = recurrence->count ? recurrence->parts[0] : NULL;
    for (uint8_t order = 1; poly && order < recurrence->count; order++) {
        Atom atom = {
            .kind = ATOM_ITERATION, .width = 64, .order = order, .origin = header, .loop = loop};
        const Poly *iteration = poly_of_atom(arena, atom, poly->width);
        poly = poly_add(arena, poly, poly_multiply(arena, recurrence->parts[order], iteration));
    }
    return poly;
}

LoopRef poly_latest_loop(const Poly *poly) {
    for (uint32_t i = 0; poly && i < poly->count; i++) {
        const Term *term = &poly->terms[i];
        if (term->count && is_iteration_of(term->factors[term->count - 1], poly->origin))
            return term->factors[term->count - 1]->loop;
    }
    return 0;
}
