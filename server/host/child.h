/* A second process of this program that answers questions, one at a time, under limits. It is for
 * work that may crash, or take any time or memory. It ends when its parent does. */
#pragma once
#include "analysis/base/str.h"
#include "server/host/events.h"

typedef struct Child Child;

typedef struct ChildLimits {
    uint32_t seconds, megabytes; /* for one question */
} ChildLimits;

/* Bytes that are fetched piece by piece, as the loop runs. */
typedef struct ChildFeed {
    void (*append)(const void *source, uint32_t start, uint32_t end, Builder *out);
    const void *source;
    uint32_t length;
} ChildFeed;

/* Runs the program with this one argument, for which `main` must call child_serve. The waker, which
 * may be empty, is called when an answer has come or the child has failed. */
Child *child_start(EventLoop *loop, const char *argument, Waker waker);
/* The question is `start` and then `rest`, which must stay as it is until the answer or child_stop.
 * The question before it must have been answered. */
void child_ask(Child *child, Str start, ChildFeed rest, ChildLimits limits);
/* False until the answer has come. It lasts until the next question. */
bool child_answer(const Child *child, Str *answer);
/* Why it will answer no more, as in "crashed" or "took more than 30 s"; null while it may. */
const char *child_failure(const Child *child);
/* Kills it. It frees itself as the loop runs on. */
void child_stop(Child *child);

/* The child's side. `reply` appends the answer. The question is aligned for any type. Never
 * returns. */
_Noreturn void child_serve(void (*reply)(Str question, Builder *answer));

/* About any process, by its id. */
bool process_exists(int id);
