#include "analysis/flow/uniformity/causes.h"

CauseRef causes_add(Causes *causes, Cause cause) {
    causes->work++;
    array_push(&causes->all, cause);
    return causes->all.count - 1;
}

void causes_raise(Causes *causes, CauseRef ref, Variance variance, CauseRef from) {
    Cause *cause = cause_at(causes, ref);
    Variance gained = variance & ~cause->variance;
    if (!gained)
        return;
    if (gained > cause->variance)
        cause->from = from;
    cause->variance |= gained;
    if (cause->first_edge)
        array_push(&causes->raised, ref);
}

void causes_link(Causes *causes, CauseRef from, CauseRef to, Variance passes) {
    if (!from || from == to)
        return;
    Cause *source = cause_at(causes, from);
    bool is_repeat = source->first_edge && causes->edges.items[source->first_edge - 1].to == to;
    causes->work++;
    if (is_repeat) {
        causes->edges.items[source->first_edge - 1].passes |= passes;
    } else if (source->kind != CAUSE_FIXED) {
        array_push(&causes->edges, (CauseEdge){to, source->first_edge, passes});
        source->first_edge = causes->edges.count;
    }
    causes_raise(causes, to, source->variance & passes, from);
}

bool causes_step(Causes *causes) {
    if (!causes->raised.count)
        return false;
    CauseRef ref = causes->raised.items[--causes->raised.count];
    for (uint32_t next = cause_at(causes, ref)->first_edge; next; causes->work++) {
        CauseEdge edge = causes->edges.items[next - 1];
        causes_raise(causes, edge.to, cause_at(causes, ref)->variance & edge.passes, ref);
        next = edge.next;
    }
    return true;
}

void causes_freeze(Causes *causes) {
    array_free(&causes->edges);
    array_free(&causes->raised);
}
