/* Steps, blocks and rewinding. */
#include "analysis/flow/sweep/sweep.h"

enum { INSTRUCTIONS_PER_STEP = 16 };

static void mark_stale(Sweep *sweep, RecordRef record) {
    sweep->is_touched = true;
    if (record && (!sweep->first_stale || record < sweep->first_stale))
        sweep->first_stale = record;
}

static void drop_draft(Sweep *sweep) {
    cfg_draft_free(sweep->draft);
    sweep->draft = NULL;
    arena_free(&sweep->draft_arena);
}

void sweep_touch(Sweep *sweep, InstRef inst) {
    if (!sweep->is_touched && sweep->blocks && sweep->block > sweep->cfg->block_count) {
        sweep->finished_revision = sweep->revision;
        sweep->first_changed = sweep->block;
    }
    drop_draft(sweep);
    mark_stale(sweep, sweep_record_of(sweep, inst));
}

static void free_survey(Survey *survey) {
    array_free(&survey->writes);
    array_free(&survey->first_write);
    array_free(&survey->first_inst);
    survey->loop = 0;
}

void sweep_reset(Sweep *sweep) {
    drop_draft(sweep);
    arena_free(&sweep->arena);
    graph_free(&sweep->graph);
    array_free(&sweep->store.forks);
    array_free(&sweep->records);
    array_free(&sweep->holders);
    array_free(&sweep->checkpoints);
    array_free(&sweep->carried);
    array_free(&sweep->calls);
    array_free(&sweep->passed);
    array_free(&sweep->equalities);
    free_survey(&sweep->survey);
    map_free(&sweep->guesses);
    *sweep = (Sweep){.context = sweep->context,
                     .ir = sweep->ir,
                     .function = sweep->function,
                     .revision = sweep->revision,
                     .links = sweep->links,
                     .is_reshaped = sweep->is_reshaped,
                     .cfg_arena = sweep->cfg_arena,
                     .cfg = sweep->cfg,
                     .post_dominators = sweep->post_dominators};
}

void sweep_free(Sweep *sweep) {
    sweep_reset(sweep);
    arena_free(&sweep->cfg_arena);
    arena_free(&sweep->links.inputs.arena);
    map_free(&sweep->links.entered);
    array_free(&sweep->links.suspects);
    map_free(&sweep->links.is_suspect);
}

static void allocate_states(Sweep *sweep) {
    /* A function without blocks still has a first step, for its parameters. */
    sweep->blocks = ARENA_NEW(&sweep->arena, BlockFacts, sweep->cfg->block_count + 2);
    sweep->ends = ARENA_NEW(&sweep->arena, BlockEnd, sweep->cfg->block_count + 2);
    sweep->loops = ARENA_NEW(&sweep->arena, LoopState, sweep->cfg->loop_count + 1);
}

/* Keeps what was found in the blocks that the new CFG has in common with the old one. */
static void carry_over(Sweep *sweep, const Cfg *old) {
    const BlockFacts *blocks = sweep->blocks;
    const BlockEnd *ends = sweep->ends;
    const LoopState *loops = sweep->loops;
    BlockRef common = cfg_common_blocks(old, sweep->cfg);
    Arena old_states = sweep->arena;
    sweep->arena = (Arena){0};
    allocate_states(sweep);
    memcpy(sweep->blocks, blocks, (common + 1) * sizeof *blocks);
    memcpy(sweep->ends, ends, (common + 1) * sizeof *ends);
    for (LoopRef loop = 1; loop <= old->loop_count && old->loops[loop].header <= common; loop++)
        sweep->loops[loop] = loops[loop];
    arena_free(&old_states);
    for (uint32_t at = sweep->checkpoints.count;
         at-- && sweep->checkpoints.items[at].block > common;)
        mark_stale(sweep, sweep->checkpoints.items[at].records);
}

bool sweep_shape(Sweep *sweep, uint32_t *work) {
    if (sweep->cfg && !sweep->is_reshaped)
        return true;
    if (!sweep->draft)
        sweep->draft = cfg_draft_new(&sweep->draft_arena, sweep->ir, sweep->function);
    const Cfg *old = sweep->cfg, *built = cfg_draft_step(&sweep->draft_arena, sweep->draft, work);
    if (!built)
        return false;
    sweep->cfg = built;
    sweep->post_dominators = NULL;
    sweep->first_changed = 0;
    sweep->is_reshaped = false;
    if (sweep->blocks)
        carry_over(sweep, old);
    arena_free(&sweep->cfg_arena);
    sweep->cfg_arena = sweep->draft_arena;
    sweep->draft_arena = (Arena){0};
    drop_draft(sweep);
    return true;
}

const Cfg *sweep_cfg(Sweep *sweep) {
    for (uint32_t work; !sweep_shape(sweep, &work);) {
    }
    return sweep->cfg;
}

static void start(Sweep *sweep) {
    allocate_states(sweep);
    sweep->graph.rules = sweep->context->rules;
    array_extend_to(&sweep->records, 1);
    sweep->block = 1;
    node_opaque(&sweep->graph, NULL, 0, NULL);
}

static const Block *block_at(const Sweep *sweep, BlockRef block) {
    return &sweep->cfg->blocks[block <= sweep->cfg->block_count ? block : 0];
}

/* The innermost loop that has been entered and not yet left. */
static LoopRef open_loop(const Sweep *sweep) {
    const Cfg *cfg = sweep->cfg;
    LoopRef loop = cfg->incomplete ? 0 : block_at(sweep, sweep->block)->loop;
    if (loop && !sweep->is_inside && cfg->loops[loop].header == sweep->block)
        return cfg->loops[loop].parent;
    return loop;
}

static void rewind_to(Sweep *sweep, uint32_t checkpoint) {
    const Checkpoint *to = &sweep->checkpoints.items[checkpoint];
    if (sweep->forgotten_end < sweep->records.count)
        sweep->forgotten_end = sweep->records.count;
    sweep->records.count = to->records;
    graph_rewind(&sweep->graph, to->graph);
    sweep->store.forks.count = to->forks;
    sweep->store.variable_count = to->variable_count;
    sweep->store.height = to->height;
    if (sweep->parameter_end > to->variable_count)
        sweep->parameter_end = to->variable_count;
    sweep->calls.count = to->calls;
    sweep->passed.count = to->passed;
    sweep->equalities.count = to->equalities;
    sweep->nearest_equality = to->nearest_equality;
    sweep->steps_spent = to->steps_spent;
    sweep->endings = to->endings;
    sweep->carried.count = to->carried;
    sweep->block = to->block;
    sweep->is_inside = to->is_inside;
    sweep->locals = to->locals;
    sweep->checkpoints.count = checkpoint;
}

static uint32_t checkpoint_before(const Sweep *sweep, RecordRef record) {
    uint32_t low = 0, high = sweep->checkpoints.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (sweep->checkpoints.items[middle].records <= record)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void reopen(Sweep *sweep, const LoopState *state) {
    uint32_t end = state->first_carried + state->carried_count;
    for (uint32_t i = state->first_carried; i < end && i < sweep->carried.count; i++) {
        const Carried *carried = &sweep->carried.items[i];
        if (carried->owns_node)
            node_close_carried(&sweep->graph, carried->node, 0);
    }
}

static void note_changed(Sweep *sweep, BlockRef block) {
    const Loop *loops = sweep->cfg->loops;
    for (LoopRef loop = block_at(sweep, block)->loop; loop; loop = loops[loop].parent)
        block = loops[loop].header;
    if (block < sweep->first_changed)
        sweep->first_changed = block;
}

void sweep_settle(Sweep *sweep) {
    sweep_cfg(sweep);
    if (!sweep->blocks)
        start(sweep);
    if (!sweep->is_touched)
        return;
    if (sweep->first_stale)
        rewind_to(sweep, checkpoint_before(sweep, sweep->first_stale));
    sweep->is_touched = false;
    sweep->first_stale = 0;
    sweep->survey.loop = 0;

    LoopRef restarted = 0;
    for (LoopRef loop = open_loop(sweep); loop; loop = sweep->cfg->loops[loop].parent) {
        if (sweep->loops[loop].is_small || !sweep_loop_plan_holds(sweep, loop))
            restarted = loop;
        else
            reopen(sweep, &sweep->loops[loop]);
    }
    if (restarted)
        rewind_to(sweep, sweep->loops[restarted].checkpoint);
    note_changed(sweep, sweep->block);
}

static void enter_block(Sweep *sweep) {
    const Cfg *cfg = sweep->cfg;
    BlockRef block = sweep->block;
    BlockFacts *state = &sweep->blocks[block];
    *state = (BlockFacts){0};
    sweep->locals = 0;
    sweep->nearest_equality = 0;
    if (block == 1) {
        sweep->steps_leeway = UINT32_MAX;
        sweep_declare_globals(sweep);
    }
    if (cfg->incomplete)
        return;
    Edges edges = sweep_forward_edges(sweep, block);
    if (edges.count) {
        Joined joined = sweep_join_locals(sweep, edges);
        sweep->locals = joined.what;
        state->deadness = joined.deadness;
    } else if (block > 1) {
        state->deadness.is_dead = !cfg_is_reachable(cfg, block);
    }
    if (edges.count)
        sweep_enter_equalities(sweep);
    LoopRef loop = block_at(sweep, block)->loop;
    if (loop && cfg->loops[loop].header == block)
        sweep_enter_loop(sweep, loop);
}

static void leave_block(Sweep *sweep) {
    const Cfg *cfg = sweep->cfg;
    BlockRef block = sweep->block;
    sweep->ends[block] = (BlockEnd){sweep->locals, sweep->nearest_equality};
    LoopRef innermost = open_loop(sweep);
    if (innermost && cfg->loops[innermost].header == block)
        sweep->loops[innermost].carried_count =
            sweep->carried.count - sweep->loops[innermost].first_carried;
    sweep->blocks[block].choice = 0;
    sweep->blocks[block].taken = 0;
    sweep->blocks[block].endings = sweep->endings;
    if (!cfg->incomplete)
        sweep_decide(sweep, block_at(sweep, block)->terminator);
    for (LoopRef loop = innermost; loop && cfg->loops[loop].last == block;
         loop = cfg->loops[loop].parent) {
        if (!sweep_leave_loop(sweep, loop) || sweep_decide_by_ranges(sweep, loop)) {
            rewind_to(sweep, sweep->loops[loop].checkpoint);
            return;
        }
        sweep_run_short_loop(sweep, loop);
        sweep->loops[loop].end_node = sweep->graph.nodes.count;
    }
    sweep->block++;
    sweep->is_inside = false;
}

/* What comes before the first label belongs to the first block. */
static bool is_in_block(const Sweep *sweep, InstRef ref, InstRef label) {
    const Inst *inst = ir_inst(sweep->ir, ref);
    return inst->function == sweep->function && inst->opcode != SpvOpFunctionEnd &&
           (inst->block == label || !inst->block);
}

static void run_step(Sweep *sweep) {
    const Ir *ir = sweep->ir;
    const Block *block = block_at(sweep, sweep->block);
    array_push(&sweep->checkpoints, (Checkpoint){.graph = graph_mark(&sweep->graph),
                                                 .records = sweep->records.count,
                                                 .forks = sweep->store.forks.count,
                                                 .carried = sweep->carried.count,
                                                 .variable_count = sweep->store.variable_count,
                                                 .height = sweep->store.height,
                                                 .calls = sweep->calls.count,
                                                 .passed = sweep->passed.count,
                                                 .equalities = sweep->equalities.count,
                                                 .nearest_equality = sweep->nearest_equality,
                                                 .steps_spent = sweep->steps_spent,
                                                 .endings = sweep->endings,
                                                 .block = sweep->block,
                                                 .locals = sweep->locals,
                                                 .is_inside = sweep->is_inside});
    sweep->store.frozen = sweep->store.forks.count;
    InstRef inst = sweep->block == 1 ? sweep->function : block->label;
    if (sweep->is_inside)
        inst = ir_next(ir, sweep->records.items[sweep->records.count - 1].inst);
    else
        enter_block(sweep);
    sweep->is_inside = true;

    for (unsigned done = 0; is_in_block(sweep, inst, block->label); inst = ir_next(ir, inst)) {
        if (done++ == INSTRUCTIONS_PER_STEP)
            return;
        /* A label is missing, so this may be reached in ways that cannot be seen. */
        if (block->terminator && ir_is_before(ir, block->terminator, inst) &&
            !(ir_inst(ir, inst)->flags & INST_DEBUG)) {
            sweep->locals = 0;
            sweep->nearest_equality = 0;
        }
        sweep_instruction(sweep, inst);
    }
    leave_block(sweep);
}

bool sweep_step(Sweep *sweep) {
    BlockRef first = sweep->block;
    if (first > sweep->cfg->block_count && first > 1)
        return false;
    array_extend_to(&sweep->context->record_of, sweep->ir->insts.count);
    LoopRef loop = sweep->cfg->incomplete || sweep->is_inside ? 0 : block_at(sweep, first)->loop;
    run_step(sweep);
    if (loop && sweep->loops[loop].is_small) {
        while (sweep->block <= sweep->cfg->loops[loop].last)
            run_step(sweep);
        map_free(&sweep->guesses);
    }
    return true;
}
