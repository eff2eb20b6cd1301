/* Lets long work give way. A loop that may span a file ticks its buffer's Pace once for each item,
 * at a point where it holds no pointer into a graph. Every so often a tick becomes a pause, in
 * which the Pacer's owner may run other work, or have this work given up. */
#pragma once
#include <stdbool.h>

/* One for all the buffers of a server. */
typedef struct Pacer {
    bool (*go_on)(void *data); /* runs in each pause; false gives the work up */
    void *data;
    unsigned ticks;   /* since the last pause */
    bool has_stopped; /* the work's result is then incomplete, and only fit to be freed */
} Pacer;

/* One for each buffer. */
typedef struct Pace {
    Pacer *pacer;    /* null if work never pauses */
    unsigned paused; /* how many pieces of work on this buffer are waiting in a pause */
} Pace;

static inline bool pace_has_stopped(const Pace *pace) {
    return pace->pacer && pace->pacer->has_stopped;
}

/* False once the work is to be given up. */
static inline bool pace_advance(Pace *pace, unsigned items) {
    enum { TICKS_BETWEEN_PAUSES = 128 };
    Pacer *pacer = pace->pacer;
    if (!pacer)
        return true;
    pacer->ticks += items;
    if (pacer->ticks >= TICKS_BETWEEN_PAUSES) {
        pacer->ticks = 0;
        pace->paused++;
        if (!pacer->go_on(pacer->data))
            pacer->has_stopped = true;
        pace->paused--;
    }
    return !pacer->has_stopped;
}

static inline bool pace_tick(Pace *pace) {
    return pace_advance(pace, 1);
}
