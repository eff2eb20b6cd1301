/* Finds a loop's exits, and combines their counts. */
#include "analysis/flow/scev/trip.h"

enum { MAX_LATCHES = 16 };

Count trip_constant(Arena *arena, Wide iterations) {
    const Poly *formula =
        iterations > UINT64_MAX ? NULL : poly_constant(arena, (uint64_t)iterations, 64);
    return (Count){.earliest = iterations, .latest = iterations, .formula = formula};
}

/* The narrowest width that holds the formula: 0 for a constant that fits in `other`. */
static unsigned needed_width(const Poly *formula, const Poly *other) {
    return poly_is_constant(formula) && poly_constant_term(formula) <= number_mask(other->width)
               ? 0
               : formula->width;
}

static const Poly *minimum(Arena *arena, const Poly *a, const Poly *b) {
    unsigned for_a = needed_width(a, b);
    unsigned for_b = needed_width(b, a);
    unsigned width = for_a > for_b ? for_a : for_b ? for_b : a->width;
    return poly_combine(arena, ATOM_UNSIGNED_MIN, poly_resize(arena, a, width, false),
                        poly_resize(arena, b, width, false));
}

Count trip_earlier(Arena *arena, Count a, Count b) {
    if (a.latest <= b.earliest)
        return a;
    if (b.latest <= a.earliest)
        return b;
    Count count = a.formula ? a : b;
    count.at_most = true;
    if (a.formula && b.formula && !b.positive) {
        count.formula = minimum(arena, a.formula, b.formula);
        count.brief = minimum(arena, trip_brief(&a), trip_brief(&b));
        count.at_most = a.at_most || b.at_most;
        count.barring_overflow |= b.barring_overflow;
    }
    count.earliest = a.earliest < b.earliest ? a.earliest : b.earliest;
    count.latest = a.latest < b.latest ? a.latest : b.latest;
    count.now_or_never = a.now_or_never && b.now_or_never;
    return count;
}

bool trip_runs_every_iteration(const Cfg *cfg, LoopRef loop, BlockRef block) {
    BlockList latches = loop_latches(cfg, loop);
    if (latches.count > MAX_LATCHES)
        return block == cfg->loops[loop].header;
    ARRAY_EACH (latch, latches)
        if (!dom_dominates(cfg->dominators, block, *latch))
            return false;
    return true;
}

static bool may_run(Scev *scev, BlockRef block) {
    Deadness deadness = scev->source->blocks[block].deadness;
    return !deadness.is_dead || !scev_assume(scev, deadness.assumes);
}

static bool can_repeat(Scev *scev, LoopRef loop) {
    BlockList latches = loop_latches(scev->source->cfg, loop);
    if (latches.count > MAX_LATCHES)
        return true;
    ARRAY_EACH (latch, latches)
        if (may_run(scev, *latch))
            return true;
    return false;
}

static Count one_more(Arena *arena, Count count) {
    if (trip_is_constant(&count))
        return trip_constant(arena, count.latest + 1);
    if (count.formula && count.latest >= number_mask(count.formula->width))
        count.barring_overflow = true;
    count.formula = poly_offset(arena, count.formula, 1);
    count.brief = NULL;
    count.earliest += count.earliest != TRIP_NEVER;
    count.latest += count.latest != TRIP_NEVER;
    return count;
}

static Exit analyse_exit(Scev *scev, LoopRef loop, BlockRef block) {
    const Cfg *cfg = scev->source->cfg;
    if (!may_run(scev, block))
        return (Exit){.iteration = trip_constant(&scev->arena, TRIP_NEVER)};
    BlockList targets = cfg->blocks[block].successors;
    BlockRef outside = targets.items[cfg_loop_contains(cfg, loop, targets.items[0])];
    Claim leaves = claim_of_edge(scev->source, block, outside);
    if (!leaves.node)
        return (Exit){.iteration = trip_unknown()};
    Exit exit = trip_solve(scev, loop, leaves);
    if (!trip_runs_every_iteration(cfg, loop, block))
        return (Exit){.iteration = {.earliest = exit.iteration.earliest, .latest = TRIP_NEVER}};
    exit.block = block;
    return exit;
}

static Trips analyse_exits(Scev *scev, LoopRef loop) {
    const Cfg *cfg = scev->source->cfg;
    Arena *arena = &scev->arena;
    Trips trips = {loop, trip_constant(arena, TRIP_NEVER), trip_constant(arena, TRIP_NEVER), {0}};
    Exit exits[TRIP_MAX_EXITS];
    BlockRef block = loop_latches(cfg, loop).count ? cfg->loops[loop].first_exiting : 0;
    for (int seen = 0; block && seen < TRIP_MAX_EXITS; seen++) {
        Exit exit = analyse_exit(scev, loop, block);
        bool at_top = trip_exit_precedes_body(scev->source, loop, block);
        trips.backedges = trip_earlier(arena, trips.backedges, exit.iteration);
        trips.runs = trip_earlier(arena, trips.runs,
                                  at_top ? exit.iteration : one_more(arena, exit.iteration));
        if (exit.block)
            exits[trips.exits.count++] = exit;
        block = cfg->blocks[block].next_exiting;
    }
    trips.exits.items = arena_copy(arena, exits, trips.exits.count, sizeof *exits);
    if (block || cfg->loops[loop].left_from_inside) {
        trips.backedges = trip_earlier(arena, trips.backedges, trip_unknown());
        trips.runs = trip_earlier(arena, trips.runs, trip_unknown());
    }
    if (trips.backedges.latest && !can_repeat(scev, loop)) {
        trips.backedges = trip_constant(arena, 0);
        trips.runs = trip_earlier(arena, trip_unknown(), trip_constant(arena, 1));
    }
    return trips;
}

const Trips *trip_analyse(Scev *scev, LoopRef loop) {
    for (uint32_t i = 0; i < scev->known.loops; i++)
        if (scev->loops[i]->loop == loop)
            return scev->loops[i];
    /* A count that needs itself finds this, and so does without. */
    Trips *trips = ARENA_NEW(&scev->arena, Trips, 1);
    *trips = (Trips){.loop = loop, .backedges = trip_unknown(), .runs = trip_unknown()};
    const ScevSource *source = scev->source;
    if (scev->known.loops == SCEV_MAX_LOOPS || source->cfg->incomplete || !scev_enter(scev))
        return trips;
    scev->loops[scev->known.loops++] = trips;
    if (scev_await(scev, loop)) {
        /* The sweep carries nothing round a loop that is never entered. */
        Deadness header = source->blocks[source->cfg->loops[loop].header].deadness;
        if (!header.is_dead || (header.assumes && !scev->may_assume))
            *trips = analyse_exits(scev, loop);
    }
    scev_leave(scev);
    return trips;
}

void trip_analyse_first(Scev *scev, LoopRef loop, CountedLoop *counted) {
    Scev *first = &counted->scev;
    InstRef function = scev->source->cfg->function;
    if (counted->function != function || counted->loop != loop || first->awaited) {
        scev_free(first);
        scev_start(first, scev->source, false);
        trip_analyse(first, loop);
        counted->function = function;
        counted->loop = loop;
    }
    scev->withheld |= first->withheld;
    scev->relaxed |= first->relaxed;
    scev->awaited = first->awaited > scev->awaited ? first->awaited : scev->awaited;
    scev->fuel = first->fuel;
    /* Its places change as they are used, so each question finds its own. */
    scev->known = (ScevMark){first->known.nodes, first->known.loops, 0};
    memcpy(scev->nodes, first->nodes, first->known.nodes * sizeof *first->nodes);
    memcpy((void *)scev->loops, (void *)first->loops, sizeof first->loops);
}

bool trip_follows(const Cfg *cfg, LoopRef loop, const Exit *exit, BlockRef block) {
    return cfg_loop_contains(cfg, loop, block) && exit->block != block &&
           dom_dominates(cfg->dominators, exit->block, block);
}

Wide trip_last_iteration(Scev *scev, LoopRef loop, BlockRef block) {
    const Cfg *cfg = scev->source->cfg;
    const Trips *trips = trip_analyse(scev, loop);
    Wide last = trips->backedges.latest;
    ARRAY_EACH (exit, trips->exits)
        if (trip_follows(cfg, loop, exit, block) && exit->iteration.latest == last &&
            last != TRIP_NEVER && last)
            return last - 1;
    return last;
}
