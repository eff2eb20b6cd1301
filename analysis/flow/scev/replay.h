/* Runs the few nodes that one value of a loop depends on, iteration by iteration, through the
 * folder. It serves what no polynomial describes, such as a counter that halves or is a float. */
#pragma once
#include "analysis/flow/scev/scev.h"

enum { REPLAY_MAX_NODES = 24, REPLAY_MAX_ARGS = 4 };

typedef struct ReplayNode {
    NodeRef node;
    NodeRef next; /* of a carried node */
    bool is_invariant;
    const Value *value; /* in this iteration */
} ReplayNode;

typedef struct Replay {
    Scev *scev;
    NodeRef goal;
    uint32_t count, folds;
    bool is_settled;                    /* no later iteration differs from this one */
    ReplayNode nodes[REPLAY_MAX_NODES]; /* each after its arguments */
} Replay;

/* Runs iteration 0. False unless the goal is a scalar that follows from constants alone. */
bool replay_start(Replay *replay, Scev *scev, LoopRef loop, NodeRef goal);
/* Runs the next iteration. False if it has settled, a value is unknown, or the budget is spent. */
bool replay_advance(Replay *replay);
/* Advances that often, or until it has settled. */
bool replay_skip(Replay *replay, Wide iterations);
/* The goal in this iteration. It belongs to the Scev. */
const Value *replay_value(const Replay *replay);
