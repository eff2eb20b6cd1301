#include "analysis/flow/trip_count.h"

static bool says_more(const Counts *counts, const Trips *assumed) {
    const Count *before = &counts->trips->backedges;
    if (assumed->backedges.earliest == TRIP_NEVER)
        return before->earliest != TRIP_NEVER && counts->may_be_endless;
    return trip_is_constant(&assumed->backedges) || (assumed->backedges.latest < before->latest &&
                                                     assumed->runs.latest <= MAX_TELLING_BOUND);
}

static bool is_stuck(const Trips *trips) {
    return trips->backedges.earliest == TRIP_NEVER || trips->backedges.now_or_never;
}

/* Where the invocation may end inside the loop, what its exits allow is only a maximum. */
static const Trips *trips_of(Scev *scev, LoopRef loop) {
    const Trips *trips = trip_analyse(scev, loop);
    if (!trips->backedges.latest || !scev_source_may_end(scev->source, loop))
        return trips;
    Trips *cut = arena_copy(&scev->arena, trips, 1, sizeof *trips);
    cut->backedges = trip_earlier(&scev->arena, trips->backedges, trip_unknown());
    cut->runs = trip_earlier(&scev->arena, trips->runs, trip_unknown());
    return cut;
}

static void find(Counts *counts, const ScevSource *source, LoopRef loop, CountedLoop *counted) {
    scev_start(&counts->plain, source, false);
    if (counted)
        trip_analyse_first(&counts->plain, loop, counted);
    scev_start(&counts->assuming, source, true);
    counts->trips = trips_of(&counts->plain, loop);
    const Trips *assumed = counts->plain.withheld && !trip_is_constant(&counts->trips->backedges)
                               ? trips_of(&counts->assuming, loop)
                               : counts->trips;
    counts->may_be_endless =
        (is_stuck(counts->trips) || is_stuck(assumed)) && !scev_source_may_end(source, loop);
    counts->assumed = assumed != counts->trips && says_more(counts, assumed) ? assumed : NULL;
}

static TripCount count_of(const Counts *counts) {
    const Count *backedges = &(counts->assumed ? counts->assumed : counts->trips)->backedges;
    TripCount count = {
        .is_exact = trip_is_constant(backedges),
        .is_bounded = backedges->latest <= UINT64_MAX,
        .never_ends = backedges->earliest == TRIP_NEVER && counts->may_be_endless,
        .assumes = counts->assumed ? counts->assuming.assumes : 0,
    };
    count.max_backedges = count.is_bounded ? (uint64_t)backedges->latest : 0;
    count.backedges = count.is_exact ? count.max_backedges : 0;
    return count;
}

TripCount trip_count_visiting(Module *module, InstRef function, LoopRef loop, CountedLoop *counted,
                              void (*visit)(void *data, Counts *counts), void *data) {
    ScevSource source = facts_view(module, function);
    TripCount count = {0};
    if (!loop || loop > source.cfg->loop_count)
        return count;
    facts_extend_view(module, &source, source.cfg->loops[loop].last);
    BlockRef awaited = 0;
    do {
        Counts counts;
        find(&counts, &source, loop, counted);
        count = count_of(&counts);
        if (visit)
            visit(data, &counts);
        awaited = counts.plain.awaited > counts.assuming.awaited ? counts.plain.awaited
                                                                 : counts.assuming.awaited;
        scev_free(&counts.plain);
        scev_free(&counts.assuming);
    } while (facts_extend_view(module, &source, awaited));
    return count;
}

TripCount trip_count(Module *module, InstRef function, LoopRef loop) {
    return trip_count_visiting(module, function, loop, NULL, NULL, NULL);
}
