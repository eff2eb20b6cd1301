/* What a branch says about its condition, and what holds in the blocks that it guards. */
#pragma once
#include "analysis/flow/scev/range.h"
#include "analysis/flow/scev/scev_source.h"

/* A boolean node has this value. */
typedef struct Claim {
    NodeRef node;
    bool holds;
} Claim;

typedef struct Comparison {
    NodeRef left, right; /* 0 if the claim compares no scalar integers */
    Order order;
    bool is_signed;
} Comparison;

/* A claim as two others. */
typedef struct Junction {
    enum { JUNCTION_NONE, JUNCTION_BOTH, JUNCTION_EITHER } kind;
    Claim parts[2];
} Junction;

enum { CLAIM_MAX_GUARDS = 16 };

typedef struct Guards {
    Claim items[CLAIM_MAX_GUARDS];
    uint32_t count;
} Guards;

static inline Claim claim_negated(Claim claim) {
    return (Claim){claim.node, !claim.holds};
}

/* The same claim about a node that is no negation. */
Claim claim_plain(const Graph *graph, Claim claim);
Comparison claim_comparison(const Graph *graph, Claim claim);
/* What one side of a comparison is about: the node without constant terms and factors, copies and
 * conversions. 0 for a constant. */
NodeRef claim_subject(const Graph *graph, NodeRef ref);
/* Whether the node is carried round a loop that `block` is not in. */
bool claim_is_past_counter(const ScevSource *source, NodeRef ref, BlockRef block);
/* Knows the logical operators, and the selects and phis that short-circuit operators become. */
Junction claim_junction(const ScevSource *source, Claim claim);
/* What holds when `from` goes to `to`; of node 0 unless that is one side of a conditional branch.
 */
Claim claim_of_edge(const ScevSource *source, BlockRef from, BlockRef to);
/* Plain claims that hold throughout the block, from its nearest guards. */
Guards claim_guards(const ScevSource *source, BlockRef block);
