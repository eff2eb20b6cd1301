/* A loop's count, in numbers and in words. */
#include "analysis/flow/evolution.h"
#include "analysis/flow/poly_text.h"
#include "analysis/flow/scev/trip.h"

#include <inttypes.h>

/* A bound that only the width of a type gives tells a person nothing. */
enum { MAX_TELLING_BOUND = 1 << 24 };

static void write_number(Builder *out, Wide number) {
    if (number > UINT64_MAX)
        builder_text(out, "18446744073709551616");
    else
        builder_format(out, "%" PRIu64, (uint64_t)number);
}

/* How to word a count: bare, or as a sentence. */
typedef struct Phrase {
    PolyWriter writer;
    bool is_sentence;
} Phrase;

static void write_amount(Phrase *phrase, bool at_most, const Poly *formula, Wide number) {
    Builder *out = &phrase->writer.out;
    builder_text(out, phrase->is_sentence ? "runs " : "");
    builder_text(out, at_most ? "at most " : "");
    if (!formula && number == 1 && phrase->is_sentence) {
        builder_text(out, "once");
        return;
    }
    if (formula)
        poly_text_write(&phrase->writer, formula);
    else
        write_number(out, number);
    builder_text(out, phrase->is_sentence ? " times" : "");
}

static bool write_formula(Phrase *phrase, const Count *runs) {
    Builder *out = &phrase->writer.out;
    if (!runs->formula || (poly_is_constant(runs->formula) && !runs->barring_overflow))
        return false;
    write_amount(phrase, runs->at_most, phrase->is_sentence ? trip_brief(runs) : runs->formula, 0);
    if (runs->positive) {
        builder_text(out, " if ");
        poly_text_write(&phrase->writer, runs->positive);
        builder_text(out, " > 0");
    }
    builder_text(out, runs->barring_overflow ? ", barring overflow" : "");
    if (phrase->writer.has_gap)
        builder_free(out);
    return !phrase->writer.has_gap;
}

static void write_runs(Phrase *phrase, const Count *runs) {
    if (trip_is_constant(runs))
        write_amount(phrase, false, NULL, runs->latest);
    else if (!write_formula(phrase, runs) && runs->latest <= MAX_TELLING_BOUND)
        write_amount(phrase, true, NULL, runs->latest);
}

/* What the assumptions add to a count that is already written, if it is. */
static void write_assumed(Phrase *phrase, const Count *runs, Assumes assumes) {
    Builder *out = &phrase->writer.out;
    if (runs->earliest == TRIP_NEVER) {
        builder_text(out, out->length ? ", never ends" : "never ends");
    } else if (out->length) {
        builder_text(out, trip_is_constant(runs) ? ", " : ", at most ");
        write_number(out, runs->latest);
    } else {
        write_amount(phrase, !trip_is_constant(runs), NULL, runs->latest);
    }
    builder_text(out, assumes & ASSUMES_PINNED          ? " as assumed"
                      : assumes & ASSUMES_SPEC_DEFAULTS ? " by default"
                                                        : "");
    builder_text(out, assumes & ASSUMES_APPROXIMATE ? " (a device may differ)" : "");
}

/* The loop without assumptions, and with them where that says more. */
typedef struct Counts {
    Scev plain, assuming;
    const Trips *trips, *assumed; /* the second may be null */
    bool may_be_endless;
} Counts;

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

static void find(Counts *counts, const ScevSource *source, LoopRef loop) {
    scev_start(&counts->plain, source, false);
    scev_start(&counts->assuming, source, true);
    counts->trips = trips_of(&counts->plain, loop);
    const Trips *assumed = counts->plain.withheld && !trip_is_constant(&counts->trips->backedges)
                               ? trips_of(&counts->assuming, loop)
                               : counts->trips;
    counts->may_be_endless =
        (is_stuck(counts->trips) || is_stuck(assumed)) && !scev_source_may_end(source, loop);
    counts->assumed = assumed != counts->trips && says_more(counts, assumed) ? assumed : NULL;
}

static Str describe(Arena *arena, Module *module, Counts *counts, bool is_sentence) {
    const Trips *trips = counts->trips;
    const Cfg *cfg = counts->plain.source->cfg;
    const Loop *loop = &cfg->loops[trips->loop];
    Phrase phrase = {{.module = module,
                      .scev = &counts->plain,
                      .places = {cfg->blocks[loop->last].terminator},
                      .wording = is_sentence ? WORDING_NAMES : WORDING_IDS},
                     is_sentence};
    if (counts->may_be_endless && trips->backedges.earliest == TRIP_NEVER)
        return STR("never ends");
    write_runs(&phrase, &trips->runs);
    if (counts->assumed)
        write_assumed(&phrase, &counts->assumed->runs, counts->assuming.assumes);
    else if (counts->may_be_endless && trips->backedges.now_or_never)
        builder_text(&phrase.writer.out, "never ends if it repeats");
    return builder_finish(&phrase.writer.out, arena);
}

static TripCount count_of(Arena *arena, Module *module, Counts *counts) {
    const Count *backedges = &(counts->assumed ? counts->assumed : counts->trips)->backedges;
    TripCount count = {
        .is_exact = trip_is_constant(backedges),
        .is_bounded = backedges->latest <= UINT64_MAX,
        .never_ends = backedges->earliest == TRIP_NEVER && counts->may_be_endless,
        .text = describe(arena, module, counts, false),
        .summary = describe(arena, module, counts, true),
        .assumes = counts->assumed ? counts->assuming.assumes : 0,
    };
    count.max_backedges = count.is_bounded ? (uint64_t)backedges->latest : 0;
    count.backedges = count.is_exact ? count.max_backedges : 0;
    return count;
}

TripCount trip_count(Arena *arena, Module *module, InstRef function, LoopRef loop) {
    ScevSource source = facts_view(module, function);
    TripCount count = {0};
    if (!loop || loop > source.cfg->loop_count)
        return count;
    facts_extend_view(module, &source, source.cfg->loops[loop].last);
    BlockRef awaited = 0;
    do {
        Counts counts;
        find(&counts, &source, loop);
        count = count_of(arena, module, &counts);
        awaited = counts.plain.awaited > counts.assuming.awaited ? counts.plain.awaited
                                                                 : counts.assuming.awaited;
        scev_free(&counts.plain);
        scev_free(&counts.assuming);
    } while (facts_extend_view(module, &source, awaited));
    return count;
}
