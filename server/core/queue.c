#include "server/core/queue.h"

enum { MAX_QUEUED = 4096, MAX_QUEUED_BYTES = 64 << 20, MAX_LOOKED_AT = 64 };

/* After so many have gone ahead of a message, it has its turn, or its next stretch of work. */
enum { MAX_PASSES = 32 };

void queue_free(Queue *queue) {
    for (uint32_t i = queue->start; i < queue->waiting.count; i++)
        message_free(&queue->waiting.items[i].message);
    array_free(&queue->waiting);
}

void queue_push(Queue *queue, Waiting waiting) {
    queue->bytes += waiting.message.body.length;
    array_push(&queue->waiting, waiting);
}

bool queue_is_empty(const Queue *queue) {
    return !queue->waiting.count;
}

bool queue_is_full(const Queue *queue) {
    return queue->waiting.count >= MAX_QUEUED || queue->bytes >= MAX_QUEUED_BYTES;
}

static void cancel_if_named(Waiting *waiting, const json_t *id) {
    if (waiting->message.kind == MESSAGE_REQUEST && json_equal(waiting->message.id, id))
        waiting->is_cancelled = true;
}

void queue_cancel(Queue *queue, const json_t *id) {
    for (Task *task = queue->task; task; task = task->outer)
        cancel_if_named(&task->waiting, id);
    for (uint32_t i = queue->start; i < queue->waiting.count; i++)
        cancel_if_named(&queue->waiting.items[i], id);
}

/* Null past those that are worth a look. */
static const Waiting *waiting_at(const Queue *queue, uint32_t place) {
    bool exists = place < queue->waiting.count - queue->start && place < MAX_LOOKED_AT;
    return exists ? &queue->waiting.items[queue->start + place] : NULL;
}

static bool may_pass(const Waiting *later, const Waiting *earlier) {
    if (earlier->passes >= MAX_PASSES)
        return false;
    return (later->is_local && earlier->is_question) ||
           (later->uri && earlier->uri && !json_equal(later->uri, earlier->uri));
}

static bool may_go_now(const Queue *queue, uint32_t place) {
    const Waiting *candidate = waiting_at(queue, place);
    for (const Task *task = queue->task; task; task = task->outer)
        if (!may_pass(candidate, &task->waiting))
            return false;
    while (place--)
        if (!may_pass(candidate, waiting_at(queue, place)))
            return false;
    return true;
}

static bool find(const Queue *queue, bool only_local, uint32_t *place) {
    const Waiting *waiting;
    for (uint32_t at = 0; (waiting = waiting_at(queue, at)); at++) {
        if ((only_local ? waiting->is_local : waiting->is_short) && may_go_now(queue, at)) {
            *place = at;
            return true;
        }
    }
    return false;
}

bool queue_find_short(const Queue *queue, uint32_t *place) {
    return find(queue, true, place) || find(queue, false, place);
}

Waiting queue_take(Queue *queue, uint32_t place) {
    Waiting *first = &queue->waiting.items[queue->start];
    Waiting taken = first[place];
    taken.passes = 0;
    /* In a pause, those ahead of it wait for the work in hand anyway. */
    for (uint32_t i = 0; i < place && !queue->task; i++)
        first[i].passes++;
    for (Task *task = queue->task; task; task = task->outer)
        task->waiting.passes++;
    memmove(first + 1, first, place * sizeof *first);
    if (++queue->start == queue->waiting.count)
        queue->bytes = queue->start = queue->waiting.count = 0;
    return taken;
}

bool queue_has_change(const Queue *queue, const json_t *uri) {
    const Waiting *waiting;
    for (uint32_t place = 0; (waiting = waiting_at(queue, place)); place++)
        if (waiting->message.kind == MESSAGE_NOTIFICATION && json_equal(waiting->uri, uri) &&
            !strcmp(waiting->message.method, "textDocument/didChange"))
            return true;
    return false;
}
