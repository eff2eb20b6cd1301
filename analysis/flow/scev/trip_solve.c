/* Solves one exit condition for the first iteration in which it holds. */
#include "analysis/flow/scev/replay.h"
#include "analysis/flow/scev/trip.h"

/* One side of a comparison: start + k * step. */
typedef struct Side {
    NodeRef node;
    const Poly *poly, *start, *step;
} Side;

/* The loop goes on while `left` compares so with `right`. */
typedef struct ExitTest {
    Scev *scev;
    BlockRef header;
    Side left, right;
    Order order;
    bool is_signed;
    unsigned width;
} ExitTest;

static bool read_side(Scev *scev, NodeRef node, BlockRef header, Side *side) {
    const Poly *poly = scev_may_evolve(scev, node, header) ? scev_at(scev, node, header) : NULL;
    Recurrence recurrence = poly_split(&scev->arena, poly, header);
    if (recurrence.count != 1 && recurrence.count != 2)
        return false;
    const Poly *step =
        recurrence.count == 2 ? recurrence.parts[1] : poly_constant(&scev->arena, 0, poly->width);
    *side = (Side){node, poly, recurrence.parts[0], step};
    return true;
}

static bool moves(const Side *side) {
    return side->step->count != 0;
}

static ExitTest swapped(ExitTest test) {
    Side left = test.left;
    test.left = test.right;
    test.right = left;
    test.order = order_swapped(test.order);
    return test;
}

static bool is_numeric(const Side *side) {
    return poly_is_constant(side->start) && poly_is_constant(side->step);
}

static Wide signed_step(const Side *side) {
    return range_read(poly_constant_term(side->step), side->step->width, true);
}

/* Whether a side of constants stays within its type up to this iteration. */
static bool stays_in_type(const Side *side, Wide iteration, bool is_signed) {
    unsigned width = side->start->width;
    Wide last = range_read(poly_constant_term(side->start), width, is_signed);
    if (iteration == TRIP_NEVER)
        return !moves(side);
    last += iteration * signed_step(side);
    return range_type_holds(width, is_signed, last, last);
}

/* Whether the side can be trusted as far as this iteration: it neither wraps against a decoration,
 * which is undefined, nor leaves the 16 bits of RelaxedPrecision unremarked. */
static bool is_defined_until(Scev *scev, const Side *side, Wide iteration) {
    for (int is_signed = 0; is_signed < 2; is_signed++)
        if (!stays_in_type(side, iteration, is_signed) &&
            scev_is_declared_not_to_wrap(scev, side->node, is_signed, signed_step(side) > 0))
            return false;
    uint64_t start = poly_constant_term(side->start);
    uint64_t last = start + (uint64_t)iteration * poly_constant_term(side->step);
    return scev_admit(scev, start, side->start->width) &&
           scev_admit(scev, stays_in_type(side, iteration, true) ? last : INT32_MAX,
                      side->start->width);
}

/* A counter of constants against a constant: exact, however often it wraps. */
static Count solve_numbers(const ExitTest *test) {
    Wide bound = poly_constant_term(test->right.start);
    Range limit = range_between(bound, bound, test->width);
    Order leaves = test->order ^ ORDER_ANY;
    Wide iteration = TRIP_NEVER;
    uint64_t hit = 0;
    if (range_order(range_full(test->width), limit, test->is_signed) & leaves &&
        range_first_hit(range_allowed(leaves, test->is_signed, limit),
                        poly_constant_term(test->left.start), poly_constant_term(test->left.step),
                        &hit))
        iteration = hit;
    if (!is_defined_until(test->scev, &test->left, iteration))
        return trip_unknown();
    return trip_constant(&test->scev->arena, iteration);
}

static Count of_formula(const ExitTest *test, const Poly *formula) {
    if (!formula)
        return trip_unknown();
    Range range = scev_range(test->scev, formula, test->header);
    return (Count){.earliest = range_low(range, false),
                   .latest = range_high(range, false),
                   .formula = formula};
}

/* Of an odd number, modulo 2^64. Each of Newton's steps doubles the bits that are right. */
static uint64_t inverse(uint64_t odd) {
    uint64_t result = odd;
    for (int i = 0; i < 5; i++)
        result *= 2 - odd * result;
    return result;
}

/* The iteration in which gap - k * speed is 0, where the speed is a constant. */
static Count solve_meeting(const ExitTest *test, const Poly *gap, uint64_t speed) {
    Arena *arena = &test->scev->arena;
    if (number_signed(speed, test->width) < 0) {
        gap = poly_scale(arena, gap, UINT64_MAX);
        speed = -speed & number_mask(test->width);
    }
    if (speed & 1)
        return of_formula(test, poly_scale(arena, gap, inverse(speed)));
    /* An even speed meets only a gap that has as many factors of two, and then within one period.
     */
    unsigned twos = (unsigned)__builtin_ctzll(speed);
    const Poly *power = poly_constant(arena, UINT64_C(1) << twos, test->width);
    const Poly *remainder = poly_combine(arena, ATOM_REMAINDER, gap, power);
    if (!poly_is_constant(remainder))
        return trip_unknown();
    if (remainder->count)
        return trip_constant(arena, TRIP_NEVER);
    const Poly *scaled = poly_scale(arena, gap, inverse(speed >> twos));
    return of_formula(test, poly_combine(arena, ATOM_QUOTIENT, scaled, power));
}

static Count solve_equality(const ExitTest *test) {
    Arena *arena = &test->scev->arena;
    const Poly *gap = poly_subtract(arena, test->right.start, test->left.start);
    const Poly *speed = poly_subtract(arena, test->left.step, test->right.step);
    if (!gap || !poly_is_constant(speed) || !speed->count)
        return trip_unknown();
    if (test->order == ORDER_EQUAL)
        return (Count){.latest = 1};
    return solve_meeting(test, gap, poly_constant_term(speed));
}

/* The test with its lesser side on the left, which closes in on the right at `speed`. */
typedef struct Race {
    const ExitTest *test;
    int inclusive;
    Range left, right; /* of the starts */
    const Poly *speed;
    Wide slowest, fastest;
    const Poly *low, *high; /* the starts, moved apart by one if the test is inclusive */
    const Poly *gap;
} Race;

/* How far a counter can land beyond the first value that fails the test. */
static Wide overshoot(const Race *race, Wide most_gap) {
    const ExitTest *test = race->test;
    if (race->slowest != race->fastest || (moves(&test->left) && moves(&test->right)))
        return race->fastest - 1;
    const Poly *rest = poly_combine(&test->scev->arena, ATOM_REMAINDER, race->gap, race->speed);
    if (poly_is_constant(rest))
        return (race->fastest - poly_constant_term(rest)) % race->fastest;
    bool starts_at_one_place = !(moves(&test->left) ? race->left : race->right).span;
    return starts_at_one_place && most_gap > 0
               ? (race->fastest - most_gap % race->fastest) % race->fastest
               : race->fastest - 1;
}

static Wide most_gap(const Race *race) {
    return range_high(race->right, race->test->is_signed) + race->inclusive -
           range_low(race->left, race->test->is_signed);
}

/* Whether the test fails before either side wraps. */
static bool ends_before_wrapping(const Race *race) {
    const ExitTest *test = race->test;
    bool is_signed = test->is_signed;
    if (moves(&test->left) && moves(&test->right) &&
        (signed_step(&test->left) < 0 || signed_step(&test->right) > 0))
        return false;
    Wide margin = race->inclusive + overshoot(race, most_gap(race));
    return (!moves(&test->left) ||
            range_high(race->right, is_signed) + margin <=
                range_type_high(test->width, is_signed) ||
            scev_is_declared_not_to_wrap(test->scev, test->left.node, is_signed, true)) &&
           (!moves(&test->right) ||
            range_low(race->left, is_signed) - margin >= range_type_low(test->width, is_signed) ||
            scev_is_declared_not_to_wrap(test->scev, test->right.node, is_signed, false));
}

static bool start_race(const ExitTest *test, Race *race) {
    Scev *scev = test->scev;
    Arena *arena = &scev->arena;
    *race = (Race){.test = test, .inclusive = (test->order & ORDER_EQUAL) != 0};
    race->speed = poly_subtract(arena, test->left.step, test->right.step);
    if (!race->speed ||
        (moves(&test->left) && moves(&test->right) &&
         !(poly_is_constant(test->left.step) && poly_is_constant(test->right.step))))
        return false;
    Range speed = scev_range(scev, race->speed, test->header);
    race->slowest = range_low(speed, true);
    race->fastest = range_high(speed, true);
    race->left = scev_range(scev, test->left.start, test->header);
    race->right = scev_range(scev, test->right.start, test->header);
    bool raises_bound = moves(&test->left);
    race->low = poly_offset(arena, test->left.start, raises_bound ? 0 : -(uint64_t)race->inclusive);
    race->high = poly_offset(arena, test->right.start, raises_bound ? race->inclusive : 0);
    race->gap = poly_subtract(arena, race->high, race->low);
    return race->gap && race->fastest > 0;
}

static Count count_race(const Race *race, bool surely_starts, bool is_safe) {
    const ExitTest *test = race->test;
    Arena *arena = &test->scev->arena;
    /* `i < a + 4` from `a` runs 4 times, or not at all if the sum wraps. */
    bool is_offset = !surely_starts && poly_is_constant(race->gap) &&
                     number_signed(poly_constant_term(race->gap), test->width) > 0;
    const Poly *distance = race->gap;
    if (!surely_starts && !is_offset) {
        AtomKind kind = test->is_signed ? ATOM_SIGNED_MAX : ATOM_UNSIGNED_MAX;
        distance =
            poly_subtract(arena, poly_combine(arena, kind, race->high, race->low), race->low);
    }
    Count count = trip_unknown();
    count.formula = poly_combine(arena, ATOM_CEILING, distance, race->speed);
    count.brief = poly_is_constant(race->gap)
                      ? NULL
                      : poly_combine(arena, ATOM_CEILING, race->gap, race->speed);
    count.barring_overflow = !is_safe || is_offset;
    count.positive = race->slowest > 0 ? NULL : race->speed;
    if (!is_safe)
        return count;
    Range gap = scev_range(test->scev, race->gap, test->header);
    Wide most = most_gap(race) < range_high(gap, false) ? most_gap(race) : range_high(gap, false);
    count.latest = most > 0 ? (most + race->slowest - 1) / race->slowest : 0;
    if (surely_starts)
        count.earliest = (range_low(gap, false) + race->fastest - 1) / race->fastest;
    return count;
}

static Exit solve_race(const ExitTest *test, Order at_start) {
    Race race;
    if (!start_race(test, &race))
        return (Exit){.iteration = trip_unknown()};
    bool is_safe = race.slowest > 0 && ends_before_wrapping(&race);
    Exit exit = {.iteration = count_race(&race, !(at_start & ORDER_GREATER), is_safe)};
    if (!is_safe && is_numeric(&test->left) && is_numeric(&test->right)) {
        Wide iteration = (most_gap(&race) + race.slowest - 1) / race.slowest;
        bool fits = race.slowest == signed_step(&test->left) - signed_step(&test->right) &&
                    iteration <= UINT64_MAX &&
                    stays_in_type(&test->left, iteration, test->is_signed) &&
                    stays_in_type(&test->right, iteration, test->is_signed);
        exit.iteration = fits ? trip_constant(&test->scev->arena, iteration) : trip_unknown();
    }
    if (is_safe) {
        const Side *counter = moves(&test->left) ? &test->left : &test->right;
        Order order = ORDER_EQUAL | (counter == &test->left ? ORDER_GREATER : ORDER_LESS);
        exit.progress = (Relation){counter->poly, counter->start, order, test->is_signed};
    }
    return exit;
}

static Exit solve_test(ExitTest test) {
    Scev *scev = test.scev;
    if (!moves(&test.left))
        test = swapped(test);
    if (is_numeric(&test.left) && poly_is_constant(test.right.poly))
        return (Exit){.iteration = solve_numbers(&test)};
    if (test.order & ORDER_GREATER)
        test = swapped(test);
    Order at_start =
        scev_order(scev, test.left.start, test.right.start, test.is_signed, test.header);
    if (!(at_start & test.order))
        return (Exit){.iteration = trip_constant(&scev->arena, 0)};
    if (!moves(&test.left) && !moves(&test.right))
        return (Exit){.iteration = at_start & ~test.order
                                       ? (Count){.latest = TRIP_NEVER, .now_or_never = true}
                                       : trip_constant(&scev->arena, TRIP_NEVER)};
    if (!order_has_direction(test.order))
        return (Exit){.iteration = solve_equality(&test)};
    return solve_race(&test, at_start);
}

/* For counters that halve, double or are floats: runs the condition for a bounded while. */
static Count solve_by_replay(Scev *scev, LoopRef loop, Claim leaves) {
    Replay replay;
    if (!replay_start(&replay, scev, loop, leaves.node))
        return trip_unknown();
    for (uint32_t iteration = 0;; iteration++) {
        if ((replay_value(&replay)->bits != 0) == leaves.holds)
            return trip_constant(&scev->arena, iteration);
        if (!replay_advance(&replay))
            return (Count){.earliest = replay.is_settled ? TRIP_NEVER : iteration + 1,
                           .latest = TRIP_NEVER};
    }
}

/* The first iteration in which two claims hold at once. */
static Count at_once(Count a, Count b) {
    if (trip_exact(&a) && poly_equal(trip_exact(&a), trip_exact(&b)))
        return a;
    return (Count){.earliest = a.earliest > b.earliest ? a.earliest : b.earliest,
                   .latest = TRIP_NEVER};
}

static Exit solve_by_form(Scev *scev, LoopRef loop, Claim leaves) {
    const ScevSource *source = scev->source;
    Junction junction = claim_junction(source, leaves);
    if (junction.kind) {
        Exit a = trip_solve(scev, loop, junction.parts[0]);
        Exit b = trip_solve(scev, loop, junction.parts[1]);
        if (junction.kind == JUNCTION_BOTH)
            return (Exit){.iteration = at_once(a.iteration, b.iteration)};
        return (Exit){.iteration = trip_earlier(&scev->arena, a.iteration, b.iteration),
                      .progress = a.progress.left ? a.progress : b.progress};
    }
    Comparison stays = claim_comparison(source->graph, claim_negated(leaves));
    ExitTest test = {.scev = scev,
                     .header = source->cfg->loops[loop].header,
                     .order = stays.order,
                     .is_signed = stays.is_signed,
                     .width = scev_width(source->graph, stays.left)};
    if (stays.left && read_side(scev, stays.left, test.header, &test.left) &&
        read_side(scev, stays.right, test.header, &test.right))
        return solve_test(test);
    Exit exit = {.iteration = trip_unknown()};
    exit.iteration.now_or_never = node_at(source->graph, leaves.node)->origin < test.header;
    return exit;
}

Exit trip_solve(Scev *scev, LoopRef loop, Claim leaves) {
    const Value *value = scev_value(scev, leaves.node);
    if (value_is_scalar(value))
        return (Exit){.iteration = trip_constant(
                          &scev->arena, (value->bits != 0) == leaves.holds ? 0 : TRIP_NEVER)};
    if (!scev_enter(scev))
        return (Exit){.iteration = trip_unknown()};
    leaves = claim_plain(scev->source->graph, leaves);
    Exit exit = solve_by_form(scev, loop, leaves);
    if (exit.iteration.earliest == exit.iteration.latest) {
        exit.iteration = trip_constant(&scev->arena, exit.iteration.latest);
    } else if (!exit.iteration.formula) {
        Count replayed = solve_by_replay(scev, loop, leaves);
        if (replayed.earliest > exit.iteration.earliest || trip_is_constant(&replayed))
            exit.iteration = replayed;
    }
    scev_leave(scev);
    return exit;
}
