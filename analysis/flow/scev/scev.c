/* The fuel and the assumptions of one question, and the place that it is asked from. */
#include "analysis/flow/scev/trip.h"

enum { FUEL = 1024, MAX_DEPTH = 48 };

void scev_start(Scev *scev, const ScevSource *source, bool may_assume) {
    memset(scev, 0, offsetof(Scev, nodes));
    scev->source = source;
    scev->may_assume = may_assume;
    scev->fuel = FUEL;
}

void scev_free(Scev *scev) {
    arena_free(&scev->arena);
}

bool scev_assume(Scev *scev, Assumes assumes) {
    if (assumes && !scev->may_assume) {
        scev->withheld = true;
        return false;
    }
    scev->assumes |= assumes;
    return true;
}

bool scev_admit(Scev *scev, uint64_t bits, unsigned width) {
    int64_t number = number_signed(bits, width);
    return !scev->relaxed || (number >= INT16_MIN && number <= INT16_MAX) ||
           scev_assume(scev, ASSUMES_RELAXED);
}

const Value *scev_value(Scev *scev, NodeRef node) {
    const Value *value = node_at(scev->source->graph, node)->value;
    return value && value->complete && scev_assume(scev, value->assumes) ? value : NULL;
}

bool scev_await(Scev *scev, LoopRef loop) {
    BlockRef last = scev->source->cfg->loops[loop].last;
    if (last > scev->source->finished && last > scev->awaited)
        scev->awaited = last;
    return last <= scev->source->finished;
}

bool scev_enter(Scev *scev) {
    if (!scev->fuel || scev->depth == MAX_DEPTH)
        return false;
    scev->fuel--;
    scev->depth++;
    return true;
}

typedef struct Viewpoint {
    Scev *scev;
    BlockRef block;
} Viewpoint;

static const Poly *final_iteration(void *data, LoopRef loop) {
    Viewpoint *view = data;
    if (cfg_loop_contains(view->scev->source->cfg, loop, view->block))
        return NULL;
    return trip_exact(&trip_analyse(view->scev, loop)->backedges);
}

const Poly *scev_at(Scev *scev, NodeRef node, BlockRef block) {
    const Poly *poly = scev_of(scev, node);
    /* A count may speak of the iterations of an outer loop that has ended too. */
    Viewpoint view = {scev, block};
    for (int pass = 0; pass < SCEV_MAX_LOOPS; pass++) {
        const Poly *later = poly_substitute(&scev->arena, poly, final_iteration, &view);
        if (!later || later == poly || poly_equal(later, poly))
            break;
        poly = later;
    }
    return poly;
}
