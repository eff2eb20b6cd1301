/* Lets long work give way. Its loop ticks once for each item, at a point where it holds no pointer
 * into a graph: whoever set the pace may then run other queries, or have the work given up. */
#pragma once
#include <stdbool.h>

typedef struct Pace {
    bool (*go_on)(void *data);
    void *data;
    unsigned ticks;   /* since the last call */
    bool has_stopped; /* the work's result is then incomplete, and only fit to be freed */
} Pace;

/* False once the work is to be given up. A null pace never is. */
static inline bool pace_advance(Pace *pace, unsigned items) {
    enum { TICKS_BETWEEN_CALLS = 128 };
    if (!pace)
        return true;
    pace->ticks += items;
    if (pace->ticks >= TICKS_BETWEEN_CALLS) {
        pace->ticks = 0;
        if (!pace->go_on(pace->data))
            pace->has_stopped = true;
    }
    return !pace->has_stopped;
}

static inline bool pace_tick(Pace *pace) {
    return pace_advance(pace, 1);
}
