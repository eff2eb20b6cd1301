/* Reads the blocks in the order of the text, and then renumbers them in the order of the sweep. */
#include "analysis/base/map.h"
#include "analysis/cfg/cfg_order.h"

/* Reading this many instructions, or one pass over this many blocks, is a unit of work. */
enum { READ_PER_WORK = 64, BLOCKS_PER_WORK = 8, READ_IN_STEP = 4096 };

typedef struct LabelSlot {
    InstRef label;
    BlockRef block;
} LabelSlot;

/* Open addressing. A table by InstRef would make each function cost as much as the module. */
typedef struct CfgIndex {
    LabelSlot *slots;
    uint32_t mask;
} CfgIndex;

typedef struct WrittenBlock {
    InstRef label, merge, terminator;
} WrittenBlock;

/* The function with its blocks numbered as they are written. */
struct CfgDraft {
    enum {
        DRAFT_BLOCKS,
        DRAFT_EDGES,
        DRAFT_DOMINATORS,
        DRAFT_ORDER,
        DRAFT_NUMBERS,
        DRAFT_LOOPS
    } stage;
    const Ir *ir;
    Cfg *cfg;
    Arena scratch;
    InstRef last_read;
    ARRAY(WrittenBlock) blocks;
    size_t operand_count; /* of all terminators, which bounds the number of edges */
    size_t edge_count;
    Digraph graph;
    DepthFirstSearch search;
    DomNode *dominators;
    BlockOrder ordering;
    BlockRef *place; /* of each in that order */
    Block *renumbered;
};

/* The label's slot, or the empty one where it belongs. */
static LabelSlot *slot_of(const CfgIndex *index, InstRef label) {
    uint32_t at = map_mix(0, label) & index->mask;
    while (index->slots[at].label && index->slots[at].label != label)
        at = (at + 1) & index->mask;
    return &index->slots[at];
}

BlockRef cfg_block(const Cfg *cfg, InstRef label) {
    return slot_of(cfg->index, label)->block;
}

BlockRef cfg_block_named(const Cfg *cfg, const Ir *ir, IdRef id) {
    return cfg_block(cfg, ir_definition(ir, id));
}

BlockRef cfg_block_of(const Cfg *cfg, const Ir *ir, InstRef inst) {
    const Inst *found = ir_inst(ir, inst);
    if (found->block)
        return cfg_block(cfg, found->block);
    return found->function == cfg->function && cfg->block_count &&
           ir_is_before(ir, inst, cfg->blocks[1].label);
}

uint32_t cfg_count_below(BlockList blocks, BlockRef limit) {
    uint32_t low = 0;
    for (uint32_t high = blocks.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (blocks.items[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* True at the end of the function. */
static bool read_blocks(CfgDraft *draft) {
    const Ir *ir = draft->ir;
    uint32_t first = ir_index(ir, draft->last_read) + 1;
    for (uint32_t index = first; index - first < READ_IN_STEP; index++) {
        InstRef ref = draft->last_read = ir_at_index(ir, index);
        const Inst *inst = ir_inst(ir, ref);
        if (!ref || inst->function != draft->cfg->function) {
            draft->cfg->block_count = draft->blocks.count - 1;
            return true;
        }
        WrittenBlock *block = &draft->blocks.items[draft->blocks.count - 1];
        if (inst->block == ref) {
            array_push(&draft->blocks, (WrittenBlock){.label = ref});
        } else if (ir_may_hide_instructions(inst)) {
            draft->cfg->incomplete = true;
        } else if (!inst->block || inst->type) {
            continue;
        } else if (opcode_has(inst->opcode, OP_TERMINATOR)) {
            draft->operand_count += inst->operand_count;
            if (block->terminator)
                draft->cfg->incomplete = true;
            else
                block->terminator = ref;
        } else if (!block->merge && opcode_is(inst->opcode, FAMILY_MERGE)) {
            block->merge = ref;
        }
    }
    return false;
}

static CfgIndex *index_labels(Arena *arena, const CfgDraft *draft) {
    uint32_t capacity = 2;
    while (capacity / 2 < draft->cfg->block_count)
        capacity *= 2;
    CfgIndex *index = ARENA_NEW(arena, CfgIndex, 1);
    *index = (CfgIndex){ARENA_NEW(arena, LabelSlot, capacity), capacity - 1};
    for (BlockRef block = 1; block < draft->blocks.count; block++) {
        InstRef label = draft->blocks.items[block].label;
        *slot_of(index, label) = (LabelSlot){label, block};
    }
    return index;
}

/* The first argument that may be a label. Every id from there on is one. */
static uint32_t first_target(uint32_t opcode) {
    if (opcode == SpvOpBranch)
        return 0;
    return opcode == SpvOpBranchConditional || opcode == SpvOpSwitch ? 1 : UINT32_MAX;
}

/* `seen_from` holds the last block that led to each target. Returns how many it wrote. */
static uint32_t read_targets(CfgDraft *draft, BlockRef block, BlockRef *seen_from,
                             BlockRef *targets) {
    const Ir *ir = draft->ir;
    InstRef terminator = draft->blocks.items[block].terminator;
    if (!terminator || ir_inst(ir, terminator)->flags & INST_OPAQUE)
        draft->cfg->incomplete = true;
    uint32_t count = 0;
    for (uint32_t arg = first_target(ir_inst(ir, terminator)->opcode);
         arg < ir_arg_count(ir, terminator); arg++) {
        IdRef id = ir_arg_id(ir, terminator, arg);
        if (!id)
            continue;
        BlockRef target = cfg_block_named(draft->cfg, ir, id);
        if (!target || ir_is_duplicate(ir, id))
            draft->cfg->incomplete = true;
        if (target && seen_from[target] != block) {
            seen_from[target] = block;
            targets[count++] = target;
        }
    }
    return count;
}

/* For each block, the blocks whose list holds it, ascending. `room` has a place for each edge. */
static BlockList *transpose(Arena *scratch, const BlockList *out, uint32_t count, BlockRef *room) {
    BlockList *in = ARENA_NEW(scratch, BlockList, (size_t)count + 1);
    for (BlockRef block = 1; block <= count; block++)
        ARRAY_EACH (target, out[block])
            in[*target].count++;
    BlockRef *next = room;
    for (BlockRef block = 1; block <= count; block++) {
        uint32_t sources = in[block].count;
        in[block] = (BlockList){.items = next};
        next += sources;
    }
    for (BlockRef block = 1; block <= count; block++)
        ARRAY_EACH (target, out[block])
            room[(in[*target].items - room) + in[*target].count++] = block;
    return in;
}

static void read_edges(CfgDraft *draft) {
    Arena *scratch = &draft->scratch;
    uint32_t count = draft->cfg->block_count;
    BlockList *out = ARENA_NEW(scratch, BlockList, (size_t)count + 1);
    BlockRef *seen_from = ARENA_NEW(scratch, BlockRef, (size_t)count + 1);
    BlockRef *targets = ARENA_NEW(scratch, BlockRef, draft->operand_count);
    for (BlockRef block = 1; block <= count; block++) {
        BlockRef *first = targets + draft->edge_count;
        out[block] = (BlockList){first, read_targets(draft, block, seen_from, first)};
        draft->edge_count += out[block].count;
    }
    BlockList *in = transpose(scratch, out, count, ARENA_NEW(scratch, BlockRef, draft->edge_count));
    draft->graph = (Digraph){.out = out, .in = in, .count = count, .root = 1};
}

static bool *declared_headers(CfgDraft *draft) {
    bool *is_header = ARENA_NEW(&draft->scratch, bool, draft->blocks.count);
    for (BlockRef block = 1; block < draft->blocks.count; block++)
        is_header[block] =
            ir_inst(draft->ir, draft->blocks.items[block].merge)->opcode == SpvOpLoopMerge;
    return is_header;
}

static Block *renumber_blocks(Arena *arena, CfgDraft *draft, const BlockRef *sequence,
                              const BlockRef *place) {
    uint32_t count = draft->cfg->block_count;
    Block *blocks = ARENA_NEW(arena, Block, (size_t)count + 1);
    BlockList *out = ARENA_NEW(&draft->scratch, BlockList, (size_t)count + 1);
    BlockRef *edges = ARENA_NEW(arena, BlockRef, 2 * draft->edge_count);
    for (BlockRef block = 1; block <= count; block++) {
        BlockList targets = draft->graph.out[sequence[block]];
        out[block] = (BlockList){edges, targets.count};
        ARRAY_EACH (target, targets)
            *edges++ = place[*target];
    }
    const BlockList *in = transpose(&draft->scratch, out, count, edges);
    for (BlockRef block = 1; block <= count; block++) {
        const WrittenBlock *written = &draft->blocks.items[sequence[block]];
        blocks[block] = (Block){.label = written->label,
                                .merge = written->merge,
                                .terminator = written->terminator,
                                .successors = out[block],
                                .predecessors = in[block]};
    }
    const CfgIndex *index = draft->cfg->index;
    for (uint32_t slot = 0; slot <= index->mask; slot++)
        index->slots[slot].block = place[index->slots[slot].block];
    return blocks;
}

static const DomTree *renumber_tree(Arena *arena, const Cfg *cfg, const DomNode *written,
                                    const BlockRef *place) {
    DomNode *nodes = ARENA_NEW(arena, DomNode, (size_t)cfg->block_count + 1);
    for (BlockRef block = 1; block <= cfg->block_count; block++) {
        nodes[place[block]] = written[block];
        nodes[place[block]].parent = place[written[block].parent];
    }
    DomTree *tree = ARENA_NEW(arena, DomTree, 1);
    *tree = (DomTree){.cfg = cfg, .nodes = nodes};
    return tree;
}

static Loop *add_loops(Arena *arena, const CfgDraft *draft, const BlockOrder *ordering,
                       const BlockRef *place, Block *blocks) {
    Cfg *cfg = draft->cfg;
    for (BlockRef block = 1; block <= cfg->block_count; block++)
        cfg->loop_count += ordering->is_header[block];
    Loop *loops = ARENA_NEW(arena, Loop, (size_t)cfg->loop_count + 1);
    LoopRef newest = 0;
    for (BlockRef block = 1; block <= cfg->reachable_count; block++) {
        BlockRef written = ordering->sequence[block];
        LoopRef loop = blocks[place[ordering->enclosing[written]]].loop;
        if (ordering->is_header[written]) {
            loops[++newest] =
                (Loop){.header = block, .parent = loop, .depth = loops[loop].depth + 1};
            loop = newest;
            InstRef merge = blocks[block].merge;
            if (ir_inst(draft->ir, merge)->opcode == SpvOpLoopMerge) {
                loops[loop].merge = cfg_block_named(cfg, draft->ir, ir_arg_id(draft->ir, merge, 0));
                loops[loop].continue_target =
                    cfg_block_named(cfg, draft->ir, ir_arg_id(draft->ir, merge, 1));
            }
        }
        blocks[block].loop = loop;
        if (loop)
            loops[loop].last = block;
    }
    for (LoopRef loop = newest; loop; loop--) {
        Loop *parent = &loops[loops[loop].parent];
        if (loops[loop].parent && parent->last < loops[loop].last)
            parent->last = loops[loop].last;
    }
    return loops;
}

/* The lowest and the highest of some edges' targets. */
typedef struct Extent {
    BlockRef low, high;
} Extent;

static void extend(Extent *extent, BlockRef target) {
    if (!extent->low || target < extent->low)
        extent->low = target;
    if (target > extent->high)
        extent->high = target;
}

/* An edge may leave any number of loops, so each loop hands its parent only the extent of its
 * targets. Going backward, an inner loop is complete at its header. */
static void link_exits(Arena *scratch, const Cfg *cfg, Block *blocks, Loop *loops) {
    Extent *targets = ARENA_NEW(scratch, Extent, (size_t)cfg->loop_count + 1);
    for (BlockRef block = cfg->reachable_count; block; block--) {
        LoopRef loop = blocks[block].loop;
        if (!loop)
            continue;
        ARRAY_EACH (target, blocks[block].successors) {
            extend(&targets[loop], *target);
            if (!cfg_loop_contains(cfg, loop, *target) && loops[loop].first_exiting != block) {
                blocks[block].next_exiting = loops[loop].first_exiting;
                loops[loop].first_exiting = block;
            }
        }
        LoopRef parent = loops[loop].parent;
        if (block != loops[loop].header || !parent)
            continue;
        extend(&targets[parent], targets[loop].low);
        extend(&targets[parent], targets[loop].high);
        if (!cfg_loop_contains(cfg, parent, targets[loop].low) ||
            !cfg_loop_contains(cfg, parent, targets[loop].high))
            loops[parent].left_from_inside = true;
    }
}

static void link_guards(const Cfg *cfg, Block *blocks) {
    for (BlockRef block = 2; block <= cfg->reachable_count; block++) {
        BlockList sources = blocks[block].predecessors;
        bool one_way_in =
            !blocks[block].irreducible && (sources.count == 1 || sources.items[1] >= block);
        blocks[block].guarded = one_way_in && blocks[sources.items[0]].successors.count == 2
                                    ? block
                                    : blocks[dom_parent(cfg->dominators, block)].guarded;
    }
}

static void mark_irreducible(Cfg *cfg, Block *blocks) {
    for (BlockRef block = 1; block <= cfg->reachable_count; block++)
        ARRAY_EACH (target, blocks[block].successors)
            if (*target <= block && !dom_dominates(cfg->dominators, *target, block))
                cfg->irreducible = blocks[*target].irreducible = true;
}

CfgDraft *cfg_draft_new(Arena *arena, const Ir *ir, InstRef function) {
    CfgDraft *draft = memory_zeroed(1, sizeof *draft);
    *draft = (CfgDraft){.ir = ir, .cfg = ARENA_NEW(arena, Cfg, 1), .last_read = function};
    draft->cfg->function = function;
    array_push(&draft->blocks, (WrittenBlock){0});
    return draft;
}

void cfg_draft_free(CfgDraft *draft) {
    if (!draft)
        return;
    array_free(&draft->blocks);
    arena_free(&draft->scratch);
    free(draft);
}

static void renumber(Arena *arena, CfgDraft *draft) {
    Cfg *cfg = draft->cfg;
    const BlockRef *sequence = draft->ordering.sequence;
    draft->place = ARENA_NEW(&draft->scratch, BlockRef, draft->blocks.count);
    for (BlockRef block = 1; block <= cfg->block_count; block++)
        draft->place[sequence[block]] = block;
    cfg->blocks = draft->renumbered = renumber_blocks(arena, draft, sequence, draft->place);
    cfg->reachable_count = draft->search.count;
    cfg->dominators = renumber_tree(arena, cfg, draft->dominators, draft->place);
}

static void link_loops(Arena *arena, CfgDraft *draft) {
    Cfg *cfg = draft->cfg;
    Loop *loops = add_loops(arena, draft, &draft->ordering, draft->place, draft->renumbered);
    cfg->loops = loops;
    link_exits(&draft->scratch, cfg, draft->renumbered, loops);
    mark_irreducible(cfg, draft->renumbered);
    link_guards(cfg, draft->renumbered);
}

const Cfg *cfg_draft_step(Arena *arena, CfgDraft *draft, uint32_t *work) {
    Arena *scratch = &draft->scratch;
    *work = draft->cfg->block_count / BLOCKS_PER_WORK;
    switch (draft->stage) {
    case DRAFT_BLOCKS:
        if (read_blocks(draft))
            break;
        *work = READ_IN_STEP / READ_PER_WORK;
        return NULL;
    case DRAFT_EDGES:
        draft->cfg->index = index_labels(arena, draft);
        read_edges(draft);
        break;
    case DRAFT_DOMINATORS:
        draft->search = dom_search(scratch, &draft->graph);
        draft->dominators = ARENA_NEW(scratch, DomNode, draft->blocks.count);
        dom_solve(scratch, &draft->graph, &draft->search, draft->dominators);
        break;
    case DRAFT_ORDER:
        draft->ordering = cfg_order(scratch, &draft->graph, &draft->search, draft->dominators,
                                    declared_headers(draft));
        break;
    case DRAFT_NUMBERS:
        renumber(arena, draft);
        break;
    case DRAFT_LOOPS:
        link_loops(arena, draft);
        return draft->cfg;
    }
    draft->stage++;
    return NULL;
}

const Cfg *cfg_build(Arena *arena, const Ir *ir, InstRef function) {
    CfgDraft *draft = cfg_draft_new(arena, ir, function);
    const Cfg *cfg = NULL;
    for (uint32_t work; !cfg;)
        cfg = cfg_draft_step(arena, draft, &work);
    cfg_draft_free(draft);
    return cfg;
}
