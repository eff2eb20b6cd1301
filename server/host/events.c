#include "server/host/events.h"

#include "analysis/base/memory.h"

#include <stdlib.h>
#include <uv.h>

EventLoop *events_new(void) {
    EventLoop *loop = memory_zeroed(1, sizeof *loop);
    int failure = uv_loop_init(loop);
    if (failure) {
        (void)fprintf(stderr, "spirv-analyzer: cannot start: %s\n", uv_strerror(failure));
        _Exit(2);
    }
    return loop;
}

void events_free(EventLoop *loop) {
    (void)uv_run(loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(loop);
    free(loop);
}

void events_wait(EventLoop *loop) {
    (void)uv_run(loop, UV_RUN_ONCE);
}

struct Timer {
    uv_timer_t handle;
    Waker waker;
};

Timer *timer_new(EventLoop *loop, Waker waker) {
    Timer *timer = memory_zeroed(1, sizeof *timer);
    (void)uv_timer_init(loop, &timer->handle);
    timer->waker = waker;
    return timer;
}

static void ring(uv_timer_t *handle) {
    const Timer *timer = (Timer *)handle;
    timer->waker.wake(timer->waker.data);
}

void timer_set(Timer *timer, uint64_t milliseconds) {
    uv_update_time(timer->handle.loop);
    (void)uv_timer_start(&timer->handle, ring, milliseconds, 0);
}

static void release(uv_handle_t *timer) {
    free(timer);
}

void timer_free(Timer *timer) {
    uv_close((uv_handle_t *)&timer->handle, release);
}

uint64_t clock_nanoseconds(void) {
    return uv_hrtime();
}
