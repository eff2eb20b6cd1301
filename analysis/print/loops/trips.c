/* How often a loop runs, as a formula and as a sentence. */
#include "analysis/print/loops/loops.h"
#include "analysis/print/loops/polynomial.h"

static void write_number(Builder *out, Wide number) {
    if (number > UINT64_MAX)
        builder_text(out, "18446744073709551616");
    else
        builder_number(out, (uint64_t)number);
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
        polynomial_write(&phrase->writer, formula);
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
        polynomial_write(&phrase->writer, runs->positive);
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

typedef struct WordedTrips {
    Viewer *viewer;
    TripWording wording;
    Str text;
} WordedTrips;

static Str describe(Viewer *viewer, Counts *counts, bool is_sentence) {
    const Trips *trips = counts->trips;
    const Cfg *cfg = counts->plain.source->cfg;
    const Loop *loop = &cfg->loops[trips->loop];
    BlockList entries = cfg->blocks[loop->header].predecessors;
    Phrase phrase = {
        {.module = viewer->module,
         .viewer = viewer,
         .entry = cfg->blocks[entries.count ? entries.items[0] : loop->header].terminator,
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
    return builder_finish(&phrase.writer.out, viewer->printer.arena);
}

static void put_into_words(void *data, Counts *counts) {
    WordedTrips *worded = data;
    worded->text = describe(worded->viewer, counts, worded->wording == TRIPS_AS_SENTENCE);
}

TripWords trip_words(Viewer *viewer, InstRef function, LoopRef loop, CountedLoop *counted,
                     TripWording wording) {
    WordedTrips worded = {.viewer = viewer, .wording = wording};
    TripCount count =
        trip_count_visiting(viewer->module, function, loop, counted, put_into_words, &worded);
    return (TripWords){count, worded.text};
}
