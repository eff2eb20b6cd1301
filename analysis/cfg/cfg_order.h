/* The loop nest of a graph, and the order in which the sweep takes its blocks. Private to the CFG.
 */
#pragma once
#include "analysis/cfg/dom_graph.h"

/* All by the vertices of the graph, which are numbered in the order of the text. */
typedef struct BlockOrder {
    BlockRef *sequence;  /* every vertex, from index 1; the unreachable ones last */
    BlockRef *enclosing; /* the header of the innermost loop around it, but for its own */
    bool *is_header;
} BlockOrder;

/* `is_header` marks the blocks that head a loop even without a back edge, and gains the others. */
BlockOrder cfg_order(Arena *scratch, const Digraph *graph, const DepthFirstSearch *search,
                     const DomNode *dominators, bool *is_header);
