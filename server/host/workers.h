/* Threads that take numbered jobs in turn, while their owner waits for each job in order. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct Workers Workers;
/* The life of one thread: it calls workers_take until that is false. */
typedef void WorkerMain(Workers *workers, void *data);

/* Starts at most `threads`, or one for each core if that is 0. If none will start, it does all the
 * jobs itself before it returns. */
Workers *workers_start(uint32_t threads, uint32_t jobs, WorkerMain *run, void *data);
bool workers_take(Workers *workers, uint32_t *job);
void workers_finish(Workers *workers, uint32_t job);
/* Waits for the job, but no longer than this. True if it is finished. */
bool workers_wait(Workers *workers, uint32_t job, uint32_t milliseconds);
uint32_t workers_finished(const Workers *workers);
/* Waits for the threads to end. */
void workers_free(Workers *workers);
