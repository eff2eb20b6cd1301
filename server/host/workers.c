#include "server/host/workers.h"

#include "analysis/base/array.h"

#include <stdatomic.h>
#include <uv.h>

struct Workers {
    WorkerMain *run;
    void *data;
    ARRAY(uv_thread_t) threads;
    uint32_t jobs;
    _Atomic uint32_t taken, finished;
    uv_mutex_t lock; /* of what follows */
    uv_cond_t progress;
    uint32_t awaited;
    bool is_finished[];
};

static void begin(void *data) {
    Workers *workers = data;
    workers->run(workers, workers->data);
}

Workers *workers_start(uint32_t threads, uint32_t jobs, WorkerMain *run, void *data) {
    Workers *workers = memory_zeroed(1, sizeof *workers + jobs);
    *workers = (Workers){.run = run, .data = data, .jobs = jobs};
    if (uv_mutex_init(&workers->lock) || uv_cond_init(&workers->progress))
        abort();
    threads = threads ? threads : uv_available_parallelism();
    uv_thread_t thread;
    for (uint32_t i = 0; i < threads && i < jobs && !uv_thread_create(&thread, begin, workers); i++)
        array_push(&workers->threads, thread);
    if (!workers->threads.count)
        begin(workers);
    return workers;
}

bool workers_take(Workers *workers, uint32_t *job) {
    *job = workers->taken++;
    return *job < workers->jobs;
}

void workers_finish(Workers *workers, uint32_t job) {
    uv_mutex_lock(&workers->lock);
    workers->is_finished[job] = true;
    workers->finished++;
    if (job == workers->awaited)
        uv_cond_signal(&workers->progress);
    uv_mutex_unlock(&workers->lock);
}

bool workers_wait(Workers *workers, uint32_t job, uint32_t milliseconds) {
    uv_mutex_lock(&workers->lock);
    workers->awaited = job;
    if (!workers->is_finished[job])
        (void)uv_cond_timedwait(&workers->progress, &workers->lock,
                                milliseconds * UINT64_C(1000000));
    bool is_finished = workers->is_finished[job];
    uv_mutex_unlock(&workers->lock);
    return is_finished;
}

uint32_t workers_finished(const Workers *workers) {
    return workers->finished;
}

void workers_free(Workers *workers) {
    ARRAY_EACH (thread, workers->threads)
        (void)uv_thread_join(thread);
    array_free(&workers->threads);
    uv_cond_destroy(&workers->progress);
    uv_mutex_destroy(&workers->lock);
    free(workers);
}
