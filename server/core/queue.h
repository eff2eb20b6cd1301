/* The messages that wait, and which of them may be handled out of turn. */
#pragma once
#include "analysis/base/array.h"
#include "protocol/message.h"

typedef struct Waiting {
    Message message;
    const json_t *uri; /* of the one document that it concerns; null if that is not plain */
    bool is_question;  /* a request that changes nothing */
    bool is_local;     /* a question that may be answered in the middle of any other */
    bool is_short;     /* it is local, or its document or its change is small */
    bool is_cancelled;
    unsigned passes; /* how many have gone ahead of it since it came, or last did some work */
} Waiting;

/* A message that has left the queue. One may be handled in a pause of another. */
typedef struct Task {
    Waiting waiting;
    struct Task *outer;
    unsigned depth;
} Task;

/* A zeroed Queue is empty. */
typedef struct Queue {
    ARRAY(Waiting) waiting;
    uint32_t start; /* those before it are done */
    size_t bytes;
    Task *task; /* the innermost in hand, or null */
} Queue;

void queue_free(Queue *queue);
void queue_push(Queue *queue, Waiting waiting);
bool queue_is_empty(const Queue *queue);
bool queue_is_full(const Queue *queue);
/* Marks the request, whether it waits or is in hand. */
void queue_cancel(Queue *queue, const json_t *id);

/* A short message that gives the same result now as it would in its turn. A person waits for what
 * is asked at the cursor or in view, so that comes first. */
bool queue_find_short(const Queue *queue, uint32_t *place);
Waiting queue_take(Queue *queue, uint32_t place);
/* Whether a change to this document is among the next. */
bool queue_has_change(const Queue *queue, const json_t *uri);
