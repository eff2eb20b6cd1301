/* Ranges of polynomials, and the comparisons that ranges and guards decide. */
#include "analysis/eval/graph/known_bits.h"
#include "analysis/flow/built_ins.h"
#include "analysis/flow/scev/trip.h"

/* How many guards in a row may bound a value: `i < n` and `n < 10` are two. And how many
 * selects and phis in a row give it the ranges of their choices. */
enum { GUARD_CHAIN = 2, CHOICE_CHAIN = 2 };

typedef struct RangeQuery {
    Scev *scev;
    BlockRef block;
    unsigned chain, choices; /* how many more of each it may follow */
} RangeQuery;

static Range range_of(RangeQuery place, const Poly *poly);

/* That an earlier loop has reached its bound says next to nothing of the bound, and to find out how
 * little would take the count of every earlier loop with that bound. */
static WaitingGuard waiting_guard(const ScevSource *source, Claim claim, BlockRef block) {
    WaitingGuard guard = {.comparison = claim_comparison(source->graph, claim)};
    if (!guard.comparison.left)
        return guard;
    const NodeRef sides[] = {claim_subject(source->graph, guard.comparison.left),
                             claim_subject(source->graph, guard.comparison.right)};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        guard.subjects[i] = claim_is_past_counter(source, sides[1 - i], block) ? 0 : sides[i];
    return guard;
}

static Relations *place_of(Scev *scev, BlockRef block) {
    for (uint32_t i = 0; i < scev->known.places; i++)
        if (scev->places[i]->block == block)
            return scev->places[i];
    Relations *relations = ARENA_NEW(&scev->arena, Relations, 1);
    relations->block = block;
    if (scev->known.places == SCEV_MAX_PLACES)
        return relations;
    scev->places[scev->known.places++] = relations;
    Guards guards = claim_guards(scev->source, block);
    ARRAY_EACH (claim, guards)
        relations->waiting.items[relations->waiting.count++] =
            waiting_guard(scev->source, *claim, block);
    return relations;
}

static const Relations *guards_of(Scev *scev, BlockRef block) {
    Relations *relations = place_of(scev, block);
    if (relations->nodes_met == scev->known.nodes)
        return relations;
    relations->nodes_met = scev->known.nodes;
    ARRAY_EACH (guard, relations->waiting) {
        if (!scev_recall(scev, guard->subjects[0]) && !scev_recall(scev, guard->subjects[1]))
            continue;
        guard->subjects[0] = guard->subjects[1] = 0;
        Comparison comparison = guard->comparison;
        const Poly *left = scev_at(scev, comparison.left, block);
        const Poly *right = scev_at(scev, comparison.right, block);
        relations->items[relations->count++] =
            (Relation){left, right, comparison.order, comparison.is_signed};
    }
    return relations;
}

enum { MAX_RELATIONS = 2 * (CLAIM_MAX_GUARDS + TRIP_MAX_EXITS) };

typedef struct Bearing {
    Relation *items;
    uint32_t count;
} Bearing;

static void add_if_bearing(Bearing *bearing, Relation relation, const Poly *poly) {
    if (poly_parallel(relation.left, poly))
        bearing->items[bearing->count++] = relation;
    if (poly_parallel(relation.right, poly))
        bearing->items[bearing->count++] = (Relation){
            relation.right, relation.left, order_swapped(relation.order), relation.is_signed};
}

/* What is known there of the polynomial plus some constant, with that on the left. */
static Bearing bearing_on(Scev *scev, const Poly *poly, BlockRef block,
                          Relation room[MAX_RELATIONS]) {
    Bearing bearing = {room, 0};
    if (!block || poly_is_constant(poly))
        return bearing;
    const Relations *guards = guards_of(scev, block);
    ARRAY_EACH (guard, *guards)
        add_if_bearing(&bearing, *guard, poly);
    LoopRef loop = poly_latest_loop(poly);
    if (loop) {
        const Trips *trips = trip_analyse(scev, loop);
        ARRAY_EACH (exit, trips->exits)
            add_if_bearing(&bearing, exit->progress, poly);
    }
    return bearing;
}

static Range of_iteration(RangeQuery place, const Atom *atom) {
    Wide last = trip_last_iteration(place.scev, atom->loop, place.block);
    if (last == TRIP_NEVER || (atom->order > 1 && last > UINT16_MAX))
        return range_full(64);
    return range_between(0, poly_binomial((uint64_t)last, atom->order), 64);
}

static Range of_node(RangeQuery place, const Atom *atom) {
    const Graph *graph = place.scev->source->graph;
    KnownBits bits = known_bits_of(graph, atom->node);
    Range range = range_between(bits.ones, ~bits.zeros & number_mask(atom->width), atom->width);
    BuiltInBounds bounds = built_in_bounds(place.scev->source->globals, graph, atom->node);
    if (bounds.is_known && scev_assume(place.scev, bounds.assumes))
        return range_between(bounds.low, bounds.high, atom->width);
    const Node *node = node_at(graph, atom->node);
    bool is_choice = (node->code == SpvOpSelect && node->arg_count == 3) || node->code == NODE_JOIN;
    if (!is_choice || !place.choices--)
        return range;
    const NodeRef *choices = node_args(graph, atom->node) + node->arg_count - 2;
    NodeRef second = choices[1];
    const Poly *a = scev_of(place.scev, choices[0]);
    const Poly *b = scev_of(place.scev, second);
    if (!a || !b || a->width != atom->width || b->width != atom->width)
        return range;
    return range_intersect(range, range_union(range_of(place, a), range_of(place, b)));
}

static Wide pick(bool greater, Wide a, Wide b) {
    return (a > b) == greater ? a : b;
}

static Range of_combination(AtomKind kind, Range left, Range right) {
    bool is_signed = kind >= ATOM_SIGNED_MIN;
    Wide low = range_low(left, is_signed);
    Wide high = range_high(left, is_signed);
    Wide right_low = range_low(right, is_signed);
    Wide right_high = range_high(right, is_signed);
    if (kind >= ATOM_UNSIGNED_MIN) {
        bool greater = kind == ATOM_UNSIGNED_MAX || kind == ATOM_SIGNED_MAX;
        return range_between(pick(greater, low, right_low), pick(greater, high, right_high),
                             left.width);
    }
    /* A division by zero may give anything. */
    if (!right_low)
        return range_full(left.width);
    if (kind == ATOM_REMAINDER)
        return range_between(0, pick(false, high, right_high - 1), left.width);
    Wide round_up = kind == ATOM_CEILING ? right_low - 1 : 0;
    return range_between(low / right_high, (high + round_up) / right_low, left.width);
}

static Range of_atom(RangeQuery place, const Atom *atom) {
    if (atom->kind == ATOM_ITERATION)
        return of_iteration(place, atom);
    if (!atom->left)
        return atom->kind == ATOM_NODE ? of_node(place, atom) : range_full(atom->width);
    Range left = range_of(place, atom->left);
    if (!atom->right)
        return range_resize(left, 64, atom->kind == ATOM_SIGNED);
    return of_combination(atom->kind, left, range_of(place, atom->right));
}

static Range exactly(uint64_t bits, unsigned width) {
    return range_between(bits, bits, width);
}

static bool has_guards(RangeQuery place) {
    return place.chain && place.block && guards_of(place.scev, place.block)->count;
}

static Range within_guards(RangeQuery place, const Poly *poly, Range range) {
    if (!place.chain)
        return range;
    Relation room[MAX_RELATIONS];
    Bearing bearing = bearing_on(place.scev, poly, place.block, room);
    place.chain--;
    ARRAY_EACH (relation, bearing) {
        Range allowed =
            range_allowed(relation->order, relation->is_signed, range_of(place, relation->right));
        uint64_t offset = poly_constant_term(poly) - poly_constant_term(relation->left);
        range = range_intersect(range, range_add(allowed, exactly(offset, poly->width)));
    }
    return range;
}

static Range range_of(RangeQuery place, const Poly *poly) {
    if (poly_is_constant(poly))
        return exactly(poly_constant_term(poly), poly->width);
    if (!scev_enter(place.scev))
        return range_full(poly->width);
    Range sum = exactly(0, poly->width);
    for (const Term *term = poly->terms; term < poly->terms + poly->count; term++) {
        Range product = exactly(term->coefficient, poly->width);
        for (uint32_t i = 0; i < term->count; i++) {
            const Atom *atom = term->factors[i];
            Range factor = of_atom(place, atom);
            if (atom->kind != ATOM_ITERATION && has_guards(place))
                factor = within_guards(place, poly_of_atom(&place.scev->arena, *atom, atom->width),
                                       factor);
            product = range_multiply(product, range_resize(factor, poly->width, false));
        }
        sum = range_add(sum, product);
    }
    sum = within_guards(place, poly, sum);
    scev_leave(place.scev);
    return sum;
}

Range scev_range(Scev *scev, const Poly *poly, BlockRef block) {
    return range_of((RangeQuery){scev, block, GUARD_CHAIN, CHOICE_CHAIN}, poly);
}

/* What a relation of nearly the same two polynomials says about `asked`. */
static Order implied_order(const Relation *known, const Relation *asked) {
    if (!poly_parallel(known->right, asked->right))
        return ORDER_ANY;
    uint64_t mask = number_mask(asked->left->width);
    uint64_t left = (poly_constant_term(asked->left) - poly_constant_term(known->left)) & mask;
    uint64_t right = (poly_constant_term(asked->right) - poly_constant_term(known->right)) & mask;
    if (known->is_signed == asked->is_signed) {
        if (!left && !right)
            return known->order;
        /* Between a lesser and a greater there is room for one step, without a wrap. */
        if (known->order == ORDER_LESS && ((left == 1 && !right) || (!left && right == mask)))
            return ORDER_LESS | ORDER_EQUAL;
        if (known->order == ORDER_GREATER && ((left == mask && !right) || (!left && right == 1)))
            return ORDER_GREATER | ORDER_EQUAL;
    }
    if (left != right)
        return ORDER_ANY;
    return (known->order & ORDER_EQUAL) |
           (known->order & ~ORDER_EQUAL ? ORDER_LESS | ORDER_GREATER : 0);
}

Order scev_order(Scev *scev, const Poly *left, const Poly *right, bool is_signed, BlockRef block) {
    if (!left || !right)
        return ORDER_ANY;
    Range base = scev_range(scev, right, block);
    Order order = range_order(scev_range(scev, left, block), base, is_signed);
    const Poly *difference = poly_subtract(&scev->arena, left, right);
    if (difference) {
        Range gap = scev_range(scev, difference, block);
        Order sign = range_order(gap, exactly(0, left->width), true);
        bool fits = range_type_holds(left->width, is_signed,
                                     range_low(base, is_signed) + range_low(gap, true),
                                     range_high(base, is_signed) + range_high(gap, true));
        order &= fits ? sign : sign | ORDER_LESS | ORDER_GREATER;
    }
    Relation room[MAX_RELATIONS];
    Bearing bearing = bearing_on(scev, left, block, room);
    ARRAY_EACH (known, bearing)
        order &= implied_order(known, &(Relation){left, right, ORDER_ANY, is_signed});
    /* Guards that contradict each other are in a block that never runs. */
    return order ? order : ORDER_ANY;
}

static bool is_admitted(Scev *scev, const Poly *poly, BlockRef block) {
    Range range = scev_range(scev, poly, block);
    return scev_admit(scev, (uint64_t)range_low(range, true), poly->width) &&
           scev_admit(scev, (uint64_t)range_high(range, true), poly->width);
}

Truth scev_decide(Scev *scev, NodeRef node, BlockRef block) {
    const Graph *graph = scev->source->graph;
    Claim claim = claim_plain(graph, (Claim){node, true});
    Guards guards = claim_guards(scev->source, block);
    ARRAY_EACH (guard, guards)
        if (guard->node == claim.node &&
            scev_assume(scev, node_identity_assumes(graph, claim.node)))
            return guard->holds == claim.holds ? TRUTH_TRUE : TRUTH_FALSE;
    Comparison comparison = claim_comparison(graph, claim);
    if (!comparison.left)
        return TRUTH_UNKNOWN;
    const Poly *left = scev_at(scev, comparison.left, block);
    const Poly *right = scev_at(scev, comparison.right, block);
    Order order = scev_order(scev, left, right, comparison.is_signed, block);
    if (order & comparison.order && order & ~comparison.order)
        return TRUTH_UNKNOWN;
    if (scev->relaxed && !(is_admitted(scev, left, block) && is_admitted(scev, right, block)))
        return TRUTH_UNKNOWN;
    return order & comparison.order ? TRUTH_TRUE : TRUTH_FALSE;
}
