/* The event loop, its timers, and the clock. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct uv_loop_s EventLoop;

/* Called from the loop, perhaps in a pause of other work: it may only note that work is due. */
typedef struct Waker {
    void (*wake)(void *data);
    void *data;
} Waker;

/* Like running out of memory, a failure ends the process. */
EventLoop *events_new(void);
/* Runs the loop until everything in it has closed. */
void events_free(EventLoop *loop);
/* Waits until something happens, and handles it. */
void events_wait(EventLoop *loop);

typedef struct Timer Timer;

Timer *timer_new(EventLoop *loop, Waker waker);
/* Replaces any earlier time. */
void timer_set(Timer *timer, uint64_t milliseconds);
/* Frees itself as the loop runs on. */
void timer_free(Timer *timer);

/* Since some time in the past. Never goes back. */
uint64_t clock_nanoseconds(void);

#define NANOSECONDS_IN_MILLISECOND UINT64_C(1000000)

static inline uint64_t clock_milliseconds(void) {
    return clock_nanoseconds() / NANOSECONDS_IN_MILLISECOND;
}
