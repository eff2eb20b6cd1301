/* Dominators of any directed graph. Private to the CFG and its trees. */
#pragma once
#include "analysis/cfg/dom.h"

/* Vertices are 1..count. An edge from a vertex that the root does not reach is ignored. */
typedef struct Digraph {
    const BlockList *out, *in;
    uint32_t count;
    BlockRef root;
} Digraph;

/* One depth-first search from the root. */
typedef struct DepthFirstSearch {
    uint32_t count;     /* of the vertices that it reached */
    BlockRef *vertex;   /* 1..count, in preorder */
    uint32_t *preorder; /* by vertex; 0 if it was not reached */
    uint32_t *finished; /* by vertex: its place in postorder, from 1 */
    uint32_t *parent;   /* by preorder number, and as one */
} DepthFirstSearch;

/* A vertex dominates those whose `first` lies in [first, first + size). */
typedef struct DomNode {
    BlockRef parent;
    uint32_t first, size; /* both 0 for a vertex out of the tree */
} DomNode;

struct DomTree {
    const Cfg *cfg;
    const DomNode *nodes; /* by vertex */
};

DepthFirstSearch dom_search(Arena *scratch, const Digraph *graph);
/* Fills `nodes`, which is zeroed and has a place for each vertex and for 0. */
void dom_solve(Arena *scratch, const Digraph *graph, const DepthFirstSearch *search,
               DomNode *nodes);

static inline bool dom_node_dominates(const DomNode *nodes, BlockRef above, BlockRef below) {
    return nodes[below].first - nodes[above].first < nodes[above].size;
}
