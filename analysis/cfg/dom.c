/* Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph" (1979), in its
 * simple form: O(E log V) on every graph, where the iterative algorithms are quadratic on ladders
 * and deep nests. */
#include "analysis/cfg/dom_graph.h"

DepthFirstSearch dom_search(Arena *scratch, const Digraph *graph) {
    size_t size = (size_t)graph->count + 1;
    DepthFirstSearch search = {.vertex = ARENA_NEW(scratch, BlockRef, size),
                               .preorder = ARENA_NEW(scratch, uint32_t, size),
                               .finished = ARENA_NEW(scratch, uint32_t, size),
                               .parent = ARENA_NEW(scratch, uint32_t, size)};
    if (!graph->count)
        return search;
    uint32_t *followed = ARENA_NEW(scratch, uint32_t, size);
    uint32_t finished = 0;
    search.vertex[1] = graph->root;
    search.preorder[graph->root] = search.count = 1;
    for (uint32_t at = 1; at;) {
        BlockList out = graph->out[search.vertex[at]];
        if (followed[at] == out.count) {
            search.finished[search.vertex[at]] = ++finished;
            at = search.parent[at];
            continue;
        }
        BlockRef next = out.items[followed[at]++];
        if (search.preorder[next])
            continue;
        search.preorder[next] = ++search.count;
        search.vertex[search.count] = next;
        search.parent[search.count] = at;
        at = search.count;
    }
    return search;
}

/* A vertex in the paper's forest. Everything is a preorder number. */
typedef struct Linked {
    uint32_t semi, best, ancestor;
    uint32_t dominator;
    uint32_t bucket, next_in_bucket;
} Linked;

/* The vertex of least semidominator on the way from `start` to its root, which is left out.
 * Compresses that path. */
static uint32_t least_on_path(Linked *forest, uint32_t *stack, uint32_t start) {
    uint32_t depth = 0;
    for (uint32_t at = start; forest[forest[at].ancestor].ancestor; at = forest[at].ancestor)
        stack[depth++] = at;
    while (depth) {
        Linked *below = &forest[stack[--depth]];
        const Linked *above = &forest[below->ancestor];
        if (forest[above->best].semi < forest[below->best].semi)
            below->best = above->best;
        below->ancestor = above->ancestor;
    }
    return forest[start].best;
}

static Linked *find_dominators(Arena *scratch, const Digraph *graph,
                               const DepthFirstSearch *search) {
    Linked *forest = ARENA_NEW(scratch, Linked, (size_t)search->count + 1);
    uint32_t *stack = ARENA_NEW(scratch, uint32_t, search->count);
    for (uint32_t at = 1; at <= search->count; at++)
        forest[at].semi = forest[at].best = at;
    for (uint32_t at = search->count; at > 1; at--) {
        Linked *vertex = &forest[at];
        ARRAY_EACH (source, graph->in[search->vertex[at]]) {
            if (!search->preorder[*source])
                continue;
            uint32_t semi = forest[least_on_path(forest, stack, search->preorder[*source])].semi;
            if (semi < vertex->semi)
                vertex->semi = semi;
        }
        vertex->next_in_bucket = forest[vertex->semi].bucket;
        forest[vertex->semi].bucket = at;
        uint32_t parent = vertex->ancestor = search->parent[at];
        for (uint32_t waiting = forest[parent].bucket; waiting;
             waiting = forest[waiting].next_in_bucket) {
            uint32_t least = least_on_path(forest, stack, waiting);
            forest[waiting].dominator = forest[least].semi < forest[waiting].semi ? least : parent;
        }
        forest[parent].bucket = 0;
    }
    for (uint32_t at = 2; at <= search->count; at++)
        if (forest[at].dominator != forest[at].semi)
            forest[at].dominator = forest[forest[at].dominator].dominator;
    return forest;
}

void dom_solve(Arena *scratch, const Digraph *graph, const DepthFirstSearch *search,
               DomNode *nodes) {
    if (!search->count)
        return;
    const Linked *forest = find_dominators(scratch, graph, search);
    /* A dominator precedes its children in preorder, so two passes lay out the intervals. */
    for (uint32_t at = search->count; at; at--) {
        DomNode *node = &nodes[search->vertex[at]];
        node->parent = search->vertex[forest[at].dominator];
        node->size++;
        if (node->parent)
            nodes[node->parent].size += node->size;
    }
    uint32_t *next_free = ARENA_NEW(scratch, uint32_t, (size_t)search->count + 1);
    next_free[0] = 1;
    for (uint32_t at = 1; at <= search->count; at++) {
        DomNode *node = &nodes[search->vertex[at]];
        node->first = next_free[forest[at].dominator];
        next_free[forest[at].dominator] += node->size;
        next_free[at] = node->first + 1;
    }
}

/* The reachable blocks with every edge turned round, under a root that stands for the exit. */
static Digraph reversed_graph(Arena *scratch, const Cfg *cfg, const bool *is_exit) {
    BlockRef virtual_exit = cfg->block_count + 1;
    BlockList *out = ARENA_NEW(scratch, BlockList, (size_t)virtual_exit + 1);
    BlockList *in = ARENA_NEW(scratch, BlockList, (size_t)virtual_exit + 1);
    BlockRef *ends = ARENA_NEW(scratch, BlockRef, virtual_exit);
    BlockList from_exit = {arena_copy(scratch, &virtual_exit, 1, sizeof virtual_exit), 1};
    out[virtual_exit].items = ends;
    for (BlockRef block = 1; block <= cfg->reachable_count; block++) {
        out[block] = cfg->blocks[block].predecessors;
        while (out[block].count && !cfg_is_reachable(cfg, out[block].items[out[block].count - 1]))
            out[block].count--;
        in[block] = cfg->blocks[block].successors;
        if (!in[block].count && (!is_exit || is_exit[block])) {
            in[block] = from_exit;
            ends[out[virtual_exit].count++] = block;
        }
    }
    return (Digraph){.out = out, .in = in, .count = virtual_exit, .root = virtual_exit};
}

const DomTree *dom_build_post(Arena *arena, const Cfg *cfg) {
    return dom_build_post_to(arena, cfg, NULL);
}

const DomTree *dom_build_post_to(Arena *arena, const Cfg *cfg, const bool *is_exit) {
    Arena scratch = {0};
    Digraph graph = reversed_graph(&scratch, cfg, is_exit);
    DepthFirstSearch search = dom_search(&scratch, &graph);
    DomNode *nodes = ARENA_NEW(arena, DomNode, (size_t)graph.count + 1);
    dom_solve(&scratch, &graph, &search, nodes);
    for (BlockRef block = 1; block <= cfg->reachable_count; block++)
        if (nodes[block].parent == graph.root)
            nodes[block].parent = 0;
    arena_free(&scratch);
    DomTree *tree = ARENA_NEW(arena, DomTree, 1);
    *tree = (DomTree){.cfg = cfg, .nodes = nodes};
    return tree;
}

BlockRef dom_parent(const DomTree *tree, BlockRef block) {
    return tree->nodes[block].parent;
}

bool dom_dominates(const DomTree *tree, BlockRef above, BlockRef below) {
    return dom_node_dominates(tree->nodes, above, below);
}

bool dom_inst_dominates(const DomTree *tree, const Ir *ir, InstRef above, InstRef below) {
    BlockRef upper = cfg_block_of(tree->cfg, ir, above);
    BlockRef lower = cfg_block_of(tree->cfg, ir, below);
    if (!dom_dominates(tree, upper, lower))
        return false;
    return upper != lower || above == below || ir_is_before(ir, above, below);
}
