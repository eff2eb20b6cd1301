#include "analysis/cfg/cfg_order.h"

static BlockRef outermost(BlockRef *absorbed_by, BlockRef block) {
    while (absorbed_by[block]) {
        BlockRef above = absorbed_by[block];
        if (!absorbed_by[above])
            return above;
        block = absorbed_by[block] = absorbed_by[above];
    }
    return block;
}

/* Inner loops come first and then count as their header alone, as in Tarjan's test for
 * reducibility, so each edge is walked once however deep the nest. */
static void find_loops(Arena *scratch, const Digraph *graph, const DepthFirstSearch *search,
                       const DomNode *dominators, BlockOrder *ordering) {
    BlockRef *absorbed_by = ARENA_NEW(scratch, BlockRef, (size_t)graph->count + 1);
    BlockRef *pending = ARENA_NEW(scratch, BlockRef, graph->count);
    for (uint32_t at = search->count; at; at--) {
        BlockRef header = search->vertex[at];
        uint32_t count = 0;
        pending[count++] = header;
        while (count) {
            BlockRef block = pending[--count];
            ARRAY_EACH (source, graph->in[block]) {
                if (!dom_node_dominates(dominators, header, *source))
                    continue;
                ordering->is_header[header] = true;
                BlockRef member = outermost(absorbed_by, *source);
                if (member == header)
                    continue;
                absorbed_by[member] = ordering->enclosing[member] = header;
                pending[count++] = member;
            }
        }
    }
}

/* The blocks of one loop that wait for nothing more, with the first in the text on top. */
typedef struct Heap {
    BlockRef *items;
    uint32_t count;
} Heap;

static void heap_push(Heap *heap, BlockRef block) {
    uint32_t at = heap->count++;
    for (; at && heap->items[(at - 1) / 2] > block; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = block;
}

static BlockRef heap_pop(Heap *heap) {
    BlockRef top = heap->items[0];
    BlockRef moved = heap->items[--heap->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        if (child + 1 < heap->count && heap->items[child + 1] < heap->items[child])
            child++;
        if (heap->items[child] > moved)
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = moved;
    return top;
}

/* One heap for each header, and one at 0 for what is in no loop. */
static Heap *new_heaps(Arena *scratch, const Digraph *graph, const BlockOrder *ordering) {
    Heap *heaps = ARENA_NEW(scratch, Heap, (size_t)graph->count + 1);
    BlockRef *room = ARENA_NEW(scratch, BlockRef, graph->count);
    for (BlockRef block = 1; block <= graph->count; block++)
        heaps[ordering->enclosing[block]].count++;
    for (BlockRef header = 0; header <= graph->count; header++) {
        uint32_t members = heaps[header].count;
        heaps[header] = (Heap){.items = room};
        room += members;
    }
    return heaps;
}

static bool is_forward(const DepthFirstSearch *search, BlockRef source, BlockRef target) {
    return search->finished[source] > search->finished[target];
}

/* A topological sort of the forward edges that never leaves a loop before it is complete. */
static void sort_reachable(Arena *scratch, const Digraph *graph, const DepthFirstSearch *search,
                           BlockOrder *ordering) {
    uint32_t *waits_for = ARENA_NEW(scratch, uint32_t, (size_t)graph->count + 1);
    for (BlockRef block = 1; block <= graph->count; block++)
        ARRAY_EACH (target, graph->out[block])
            waits_for[*target] += is_forward(search, block, *target);
    Heap *ready = new_heaps(scratch, graph, ordering);
    heap_push(&ready[0], graph->root);
    BlockRef open = 0;
    for (uint32_t placed = 1; placed <= search->count; placed++) {
        while (!ready[open].count)
            open = ordering->enclosing[open];
        BlockRef block = ordering->sequence[placed] = heap_pop(&ready[open]);
        if (ordering->is_header[block])
            open = block;
        ARRAY_EACH (target, graph->out[block])
            if (is_forward(search, block, *target) && !--waits_for[*target])
                heap_push(&ready[ordering->enclosing[*target]], *target);
    }
}

BlockOrder cfg_order(Arena *scratch, const Digraph *graph, const DepthFirstSearch *search,
                     const DomNode *dominators, bool *is_header) {
    BlockOrder ordering = {.sequence = ARENA_NEW(scratch, BlockRef, (size_t)graph->count + 1),
                           .enclosing = ARENA_NEW(scratch, BlockRef, (size_t)graph->count + 1),
                           .is_header = is_header};
    if (!graph->count)
        return ordering;
    find_loops(scratch, graph, search, dominators, &ordering);
    sort_reachable(scratch, graph, search, &ordering);
    uint32_t placed = search->count;
    for (BlockRef block = 1; block <= graph->count; block++) {
        if (!search->preorder[block]) {
            ordering.sequence[++placed] = block;
            is_header[block] = false;
        }
    }
    return ordering;
}
