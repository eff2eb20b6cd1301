/* Lets long work give way. Its loop ticks once for each item, at a point where it holds no pointer
 * into a graph: whoever set the pace may then run other queries, or have the work given up. */
#pragma once
#include <stdbool.h>

typedef struct Pace {
    bool (*go_on)(void *data);
    void *data;
    unsigned ticks;
    bool has_stopped; /* the work's result is then incomplete, and only fit to be freed */
} Pace;

/* False once the work is to be given up. A null pace never is. */
static inline bool pace_tick(Pace *pace) {
    enum { TICKS_BETWEEN_CALLS = 128 };
    if (!pace)
        return true;
    if (++pace->ticks % TICKS_BETWEEN_CALLS == 0 && !pace->has_stopped)
        pace->has_stopped = !pace->go_on(pace->data);
    return !pace->has_stopped;
}
