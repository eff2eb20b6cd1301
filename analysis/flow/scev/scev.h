/* Scalar evolution: integer nodes as polynomials in the iterations of loops, with their ranges.
 *
 * A Scev serves one question. It starts empty and has a fixed amount of fuel, so an answer takes
 * bounded time and never depends on what was asked before, or on the edits that led here. Where the
 * fuel runs out, a node stands for itself and a range is full. */
#pragma once
#include "analysis/flow/scev/claim.h"
#include "analysis/flow/scev/poly.h"

enum { SCEV_MAX_NODES = 192, SCEV_MAX_LOOPS = 16, SCEV_MAX_PLACES = 8 };

/* Two polynomials compare in one of these ways. */
typedef struct Relation {
    const Poly *left, *right;
    Order order;
    bool is_signed;
} Relation;

/* A guard that compares integers. It matters once a question has met one of its subjects. */
typedef struct WaitingGuard {
    Comparison comparison;
    NodeRef subjects[2]; /* 0 for none */
} WaitingGuard;

/* The guards of a block. */
typedef struct Relations {
    Relation items[CLAIM_MAX_GUARDS];
    uint32_t count;
    BlockRef block;
    struct {
        WaitingGuard items[CLAIM_MAX_GUARDS];
        uint32_t count;
    } waiting;
    uint32_t nodes_met; /* when those were last looked at */
} Relations;

typedef struct ScevNode {
    NodeRef node;
    const Poly *poly;
} ScevNode;

/* How many entries of each of the tables below are in use. */
typedef struct ScevMark {
    uint32_t nodes, loops, places;
} ScevMark;

typedef struct Scev {
    const ScevSource *source;
    Arena arena;
    bool may_assume;  /* takes values that assume something for constants */
    bool withheld;    /* met such a value, and did not */
    bool relaxed;     /* met an instruction of RelaxedPrecision */
    Assumes assumes;  /* of all that it took */
    BlockRef awaited; /* the end of the furthest loop that it met unfinished, or 0 */
    uint32_t fuel, depth;
    ScevMark known;
    ScevNode nodes[SCEV_MAX_NODES];
    const struct Trips *loops[SCEV_MAX_LOOPS];
    Relations *places[SCEV_MAX_PLACES];
} Scev;

void scev_start(Scev *scev, const ScevSource *source, bool may_assume);
void scev_free(Scev *scev);
/* Whether a fact that rests on `assumes` may be used. If so, the answer now rests on it too. */
bool scev_assume(Scev *scev, Assumes assumes);
/* The same for a number that was worked out here, which RelaxedPrecision may cut to 16 bits. */
bool scev_admit(Scev *scev, uint64_t bits, unsigned width);
/* The node's value, if it is wholly known and may be used. */
const Value *scev_value(Scev *scev, NodeRef node);
/* Whether the loop has been swept to its end. If not, the question awaits it. */
bool scev_await(Scev *scev, LoopRef loop);
/* Takes one unit of fuel and one level of recursion. If it can, pair it with scev_leave. */
bool scev_enter(Scev *scev);

static inline void scev_leave(Scev *scev) {
    scev->depth--;
}

/* A quick test that builds nothing. False if what the node takes from `header` on is more than
 * counters and arithmetic, or is too much to look at. Awaits the loops of those counters. */
bool scev_may_evolve(Scev *scev, NodeRef node, BlockRef header);
/* What an earlier scev_of made of the node, or null. */
const Poly *scev_recall(const Scev *scev, NodeRef node);
/* Null unless the node is a scalar integer. */
const Poly *scev_of(Scev *scev, NodeRef node);
/* The same as `block` sees it: a loop that has ended by then is in its last iteration. */
const Poly *scev_at(Scev *scev, NodeRef node, BlockRef block);
/* The node is a counter, or its next value, and a decoration says that stepping it never wraps. */
bool scev_is_declared_not_to_wrap(Scev *scev, NodeRef node, bool is_signed, bool rising);

/* The values that a polynomial can have in `block`, or anywhere if that is 0. */
Range scev_range(Scev *scev, const Poly *poly, BlockRef block);
/* How the two can compare there. */
Order scev_order(Scev *scev, const Poly *left, const Poly *right, bool is_signed, BlockRef block);

typedef enum { TRUTH_UNKNOWN, TRUTH_FALSE, TRUTH_TRUE } Truth;

/* The value of a boolean node throughout `block`, by guards and ranges. */
Truth scev_decide(Scev *scev, NodeRef node, BlockRef block);
