/* Which invocations reach each block, and what joins and loops do to values. */
#include "analysis/flow/uniformity/tracer.h"

void control_begin(Tracer *tracer) {
    Tracing *at = &tracer->at;
    const Cfg *cfg = at->cfg;
    at->dependence = dependence_build(&at->arena, tracer->ir, cfg);
    at->blocks = ARENA_NEW(&at->arena, TracedBlock, (size_t)cfg->block_count + 1);
    at->loops = ARENA_NEW(&at->arena, TracedLoop, (size_t)cfg->loop_count + 1);
    at->entry = tracer_cause(tracer, CAUSE_PLUMBING, 0);
    for (BlockRef block = 1; block <= cfg->reachable_count; block++)
        causes_link(&tracer->causes, at->entry, tracer_cause(tracer, CAUSE_PLUMBING, 0),
                    VARIANCE_ALL);
    for (LoopRef loop = 1; loop <= cfg->loop_count; loop++)
        at->loops[loop].exit =
            tracer_cause(tracer, CAUSE_LOOP, cfg->blocks[cfg->loops[loop].header].label);
}

/* Links the branches in `tracer->blocks`, and the exits of their loops that `join` is not in. */
static void link_choosers(Tracer *tracer, BlockRef join, CauseRef to) {
    const Tracing *at = &tracer->at;
    ARRAY_EACH (block, tracer->blocks) {
        if (tracer_is_overdue(tracer))
            return;
        causes_link(&tracer->causes, at->blocks[*block].branch, to, VARIANCE_ALL);
        for (LoopRef loop = at->cfg->blocks[*block].loop;
             loop && !cfg_loop_contains(at->cfg, loop, join); loop = at->cfg->loops[loop].parent)
            causes_link(&tracer->causes, at->loops[loop].exit, to, VARIANCE_ALL);
    }
}

/* Joins */

static CauseRef path_taken(Tracer *tracer) {
    Tracing *at = &tracer->at;
    if (!at->path) {
        at->path = tracer_cause(tracer, CAUSE_PLUMBING, 0);
        dependence_choosers(&at->dependence, at->sources, &tracer->blocks);
        link_choosers(tracer, at->block, at->path);
    }
    return at->path;
}

/* A value that is unset on one path is presumably used only after the other. */
static Strand join_strands(Tracer *tracer, InstRef owner, Strand a, Strand b) {
    if (a == b)
        return a;
    bool is_partial = strand_cause(a) == UNSET_CAUSE || strand_cause(b) == UNSET_CAUSE;
    CauseRef path = path_taken(tracer), joined = strand_cause(a);
    /* With over two sources, `a` may be the join of those so far. */
    if (joined < path || cause_at(&tracer->causes, joined)->kind != CAUSE_JOIN)
        joined = tracer_cause(tracer, CAUSE_JOIN, owner);
    tracer_link(tracer, tracer_use(tracer, a), joined, VARIANCE_ALL);
    tracer_link(tracer, tracer_use(tracer, b), joined, VARIANCE_ALL);
    bool are_twins = twins_suspected(tracer, a, b);
    if (are_twins)
        twins_note(tracer, joined, b);
    causes_link(&tracer->causes, path, joined,
                is_partial || are_twins ? VARIANCE_UNSURE : VARIANCE_ALL);
    return strand_of(joined, 0);
}

static NodeRef join_slot(void *data, uint32_t slot, NodeRef a, NodeRef b) {
    Tracer *tracer = data;
    Strand first = slots_resolve(tracer, slot, a), second = slots_resolve(tracer, slot, b);
    return join_strands(tracer, tracer->slot_owners.items[slot], first, second);
}

static void join_sources(Tracer *tracer, BlockList sources) {
    Tracing *at = &tracer->at;
    at->sources = sources;
    at->path = 0;
    for (uint32_t i = 0; i < sources.count && (!i || !tracer_is_overdue(tracer)); i++) {
        Locals slots = at->blocks[sources.items[i]].slots;
        at->slots = i ? locals_join(&at->store, at->slots, slots, join_slot, tracer) : slots;
    }
}

/* `joined` starts without strands. */
static void join_operand(Tracer *tracer, InstRef owner, IdRef id, Strands *joined) {
    Strands next;
    tracer_operand(tracer, id, &next);
    if (!joined->count)
        *joined = next;
    else if (joined->count != next.count)
        strands_fill(joined, UNKNOWN_CAUSE, joined->count);
    else
        for (uint32_t i = 0; i < next.count; i++)
            joined->items[i] = join_strands(tracer, owner, joined->items[i], next.items[i]);
}

void control_return(Tracer *tracer, Strands *result) {
    Tracing *at = &tracer->at;
    at->block = 0;
    at->loop = 0;
    result->count = 0;
    join_sources(tracer, (BlockList){at->returns.items, at->returns.count});
    ARRAY_EACH (block, at->returns) {
        IdRef value = ir_arg_id(tracer->ir, at->cfg->blocks[*block].terminator, 0);
        if (value)
            join_operand(tracer, at->routine->function, value, result);
    }
    if (!at->returns.count)
        slots_set(tracer, SLOT_OF_SURVIVORS, strand_of(at->entry, 0));
}

/* Loops */

static bool is_at_header(const Tracing *at) {
    return at->loop && at->cfg->loops[at->loop].header == at->block;
}

/* Whether the branch sends some invocations to their end, while others go on. */
static bool thins_out(const Tracer *tracer, BlockRef block) {
    const Tracing *at = &tracer->at;
    bool found = false;
    ARRAY_EACH (successor, at->cfg->blocks[block].successors)
        found |=
            dependence_is_doomed(&at->dependence, *successor) &&
            ir_inst(tracer->ir, at->cfg->blocks[*successor].terminator)->opcode != SpvOpUnreachable;
    return found && !dependence_is_doomed(&at->dependence, block);
}

static CauseRef carry(Tracer *tracer, InstRef owner, Strand first) {
    const Tracing *at = &tracer->at;
    CauseRef cause = tracer_cause(tracer, CAUSE_JOIN, owner);
    tracer_link(tracer, first, cause, VARIANCE_ALL);
    twins_note(tracer, cause, first);
    cause_at(&tracer->causes, cause)->alignment.offset =
        cause_at(&tracer->causes, strand_cause(first))->alignment.offset;
    if (loop_latches(at->cfg, at->loop).count > 1)
        causes_link(&tracer->causes, at->loops[at->loop].exit, cause, VARIANCE_UNSURE);
    return cause;
}

static void carry_back(Tracer *tracer, Strand next, CauseRef carried) {
    alignment_carry_back(tracer, next, carried);
    if (twins_suspected(tracer, next, strand_of(carried, 0)))
        map_put(&tracer->at.steady, carried, true);
}

static void open_loop(Tracer *tracer) {
    Tracing *at = &tracer->at;
    const Loop *loop = &at->cfg->loops[at->loop];
    U32Array written = {0};
    for (BlockRef block = loop->header; block <= loop->last; block++) {
        IR_EACH_IN_BLOCK (inst, tracer->ir, at->cfg->blocks[block].label) {
            uint32_t before = written.count;
            if (!tracer_is_overdue(tracer))
                slots_written(tracer, inst, &written);
            at->dependence.work += 1 + written.count - before;
        }
        if (thins_out(tracer, block))
            array_push(&written, SLOT_OF_SURVIVORS);
    }
    array_sort_unique(&written);
    at->loops[at->loop].first_carried = at->carried.count;
    at->loops[at->loop].carried_count = written.count;
    ARRAY_EACH (slot, written) {
        CauseRef cause = carry(tracer, tracer->slot_owners.items[*slot], slots_get(tracer, *slot));
        array_push(&at->carried, (CarriedSlot){*slot, cause});
        slots_set(tracer, *slot, strand_of(cause, 0));
    }
    array_free(&written);
}

static BlockRef phi_source(const Tracer *tracer, InstRef phi, uint32_t arg) {
    return cfg_block_named(tracer->at.cfg, tracer->ir, ir_arg_id(tracer->ir, phi, arg + 1));
}

static void close_phi(Tracer *tracer, InstRef phi) {
    Strands carried, next;
    tracer_defined(tracer, phi, &carried);
    for (uint32_t arg = 0; arg < ir_arg_count(tracer->ir, phi); arg += 2) {
        tracer->causes.work++;
        if (phi_source(tracer, phi, arg) != tracer->at.block)
            continue;
        tracer_operand(tracer, ir_arg_id(tracer->ir, phi, arg), &next);
        for (uint32_t i = 0; i < carried.count; i++)
            carry_back(tracer, next.items[i % next.count], strand_cause(carried.items[i]));
    }
}

static void take_back_edge(Tracer *tracer, BlockRef header) {
    Tracing *at = &tracer->at;
    LoopRef loop = loop_headed_by(at->cfg, header), open = at->loop;
    const TracedLoop *traced = &at->loops[loop];
    at->loop = loop;
    for (uint32_t i = 0; i < traced->carried_count; i++) {
        CarriedSlot carried = at->carried.items[traced->first_carried + i];
        carry_back(tracer, slots_get(tracer, carried.slot), carried.cause);
    }
    IR_EACH_IN_BLOCK (inst, tracer->ir, at->cfg->blocks[header].label) {
        at->dependence.work++;
        if (ir_inst(tracer->ir, inst)->opcode == SpvOpPhi &&
            !(ir_inst(tracer->ir, inst)->flags & INST_OPAQUE))
            close_phi(tracer, inst);
    }
    at->loop = open;
}

void control_phi(Tracer *tracer, InstRef phi) {
    const Ir *ir = tracer->ir;
    Strands joined = {0};
    for (uint32_t arg = 0; arg < ir_arg_count(ir, phi); arg += 2) {
        BlockRef source = phi_source(tracer, phi, arg);
        if (source < tracer->at.block)
            join_operand(tracer, phi, source ? ir_arg_id(ir, phi, arg) : 0, &joined);
    }
    for (uint32_t i = 0; is_at_header(&tracer->at) && i < joined.count; i++)
        joined.items[i] = strand_of(carry(tracer, phi, joined.items[i]), 0);
    tracer_define(tracer, phi, &joined);
}

/* Guards */

bool uniformity_equates(const Ir *ir, InstRef test, bool outcome) {
    uint32_t opcode = ir_inst(ir, test)->opcode;
    return outcome ? opcode == SpvOpIEqual || opcode == SpvOpGroupNonUniformAllEqual
                   : opcode == SpvOpINotEqual;
}

static void equate(Tracer *tracer, Strand strand, Strand other) {
    Tracing *at = &tracer->at;
    Cause cause = *cause_at(&tracer->causes, strand_cause(strand));
    if (cause.kind == CAUSE_FIXED || cause.kind == CAUSE_GROUP)
        return;
    if (cause_at(&tracer->causes, strand_cause(other))->kind != CAUSE_GROUP) {
        Cause unsure = {.kind = CAUSE_PLUMBING, .loop = cause.loop};
        other = strand_of(causes_add(&tracer->causes, unsure), 0);
        tracer_link(tracer, strand, strand_cause(other), VARIANCE_UNSURE);
        twins_note(tracer, strand_cause(other), strand);
    }
    array_push(&at->equations, (Equation){at->block, other});
    map_put(&at->equation_of, strand, at->equations.count);
}

/* Under `index == subgroupBroadcastFirst(index)`, the index is the subgroup's. Under any other
 * test for equality it is at least no longer known to differ. */
static void read_guard(Tracer *tracer, BlockRef guard) {
    const Ir *ir = tracer->ir;
    const Tracing *at = &tracer->at;
    InstRef branch = at->cfg->blocks[guard].terminator;
    if (ir_inst(ir, branch)->opcode != SpvOpBranchConditional || !at->blocks[guard].branch)
        return;
    Strands condition, left, right;
    tracer_operand(tracer, ir_arg_id(ir, branch, 0), &condition);
    Cause cause = *cause_at(&tracer->causes, strand_cause(condition.items[0]));
    if (cause.kind != CAUSE_VALUE && cause.kind != CAUSE_GROUP)
        return;
    bool holds = cfg_block_named(at->cfg, ir, ir_arg_id(ir, branch, 1)) == at->block;
    bool is_vote = cause.kind == CAUSE_GROUP;
    if (!uniformity_equates(ir, cause.inst, holds))
        return;
    tracer_operand(tracer, ir_arg_id(ir, cause.inst, is_vote), &left);
    tracer_operand(tracer, ir_arg_id(ir, cause.inst, 1), &right);
    if (left.count != 1 || right.count != 1)
        return;
    equate(tracer, left.items[0], right.items[0]);
    if (!is_vote)
        equate(tracer, right.items[0], left.items[0]);
}

/* Blocks */

void control_enter_block(Tracer *tracer) {
    Tracing *at = &tracer->at;
    const Block *block = &at->cfg->blocks[at->block];
    BlockList sources = block->predecessors;
    sources.count = cfg_count_below(sources, at->block);
    at->loop = at->dependence.open_loops[at->block];
    join_sources(tracer, sources);
    if (is_at_header(at))
        open_loop(tracer);
    if (block->predecessors.count == 1 && sources.count)
        read_guard(tracer, sources.items[0]);

    CauseRef control = tracer_control(tracer, at->block);
    if (at->loop && !cfg_loop_contains(at->cfg, at->loop, at->block))
        causes_link(&tracer->causes, at->loops[at->loop].exit, control, VARIANCE_ALL);
    /* What follows a kill is undefined for those that need their neighbours, but works in practice.
     */
    tracer_link(tracer, slots_get(tracer, SLOT_OF_SURVIVORS), control, VARIANCE_UNSURE);
    tracer_define_as(tracer, block->label, control);
}

static void branch_out(Tracer *tracer, const Block *block) {
    Tracing *at = &tracer->at;
    Causes *causes = &tracer->causes;
    CauseRef branch = tracer_cause(tracer, CAUSE_BRANCH, block->terminator);
    tracer_link_operand(tracer, ir_arg_id(tracer->ir, block->terminator, 0), branch, VARIANCE_ALL);
    tracer_define_as(tracer, block->terminator, branch);
    at->blocks[at->block].branch = branch;
    dependence_controlled(&at->dependence, at->block, &tracer->blocks);
    ARRAY_EACH (controlled, tracer->blocks) {
        CauseRef to = tracer_control(tracer, *controlled);
        causes_link(causes, branch, to, VARIANCE_ALL);
        causes_link(causes, tracer_control(tracer, at->block), to, VARIANCE_ALL);
    }
    if (thins_out(tracer, at->block)) {
        CauseRef survivors = tracer_cause(tracer, CAUSE_END, block->terminator);
        causes_link(causes, branch, survivors, VARIANCE_ALL);
        causes_link(causes, tracer_control(tracer, at->block), survivors, VARIANCE_ALL);
        slots_set(tracer, SLOT_OF_SURVIVORS, strand_of(survivors, 0));
    }
}

/* Where doomed paths meet again is not known. */
static void enter_doomed(Tracer *tracer, BlockRef block) {
    const Tracing *at = &tracer->at;
    CauseRef to = tracer_control(tracer, block);
    causes_link(&tracer->causes, tracer_control(tracer, at->block), to, VARIANCE_ALL);
    causes_link(&tracer->causes, at->blocks[at->block].branch, to,
                dependence_is_doomed(&at->dependence, at->block) ? VARIANCE_UNSURE : VARIANCE_ALL);
}

void control_leave_block(Tracer *tracer) {
    Tracing *at = &tracer->at;
    const Cfg *cfg = at->cfg;
    const Block *block = &cfg->blocks[at->block];
    uint32_t opcode = ir_inst(tracer->ir, block->terminator)->opcode;
    if (opcode == SpvOpReturn || opcode == SpvOpReturnValue)
        array_push(&at->returns, at->block);
    if (block->successors.count > 1)
        branch_out(tracer, block);
    ARRAY_EACH (successor, block->successors) {
        if (dependence_is_doomed(&at->dependence, *successor))
            enter_doomed(tracer, *successor);
        if (*successor <= at->block)
            take_back_edge(tracer, *successor);
    }
    at->blocks[at->block].slots = at->slots;
    at->store.frozen = at->store.forks.count;
    for (LoopRef loop = block->loop; loop && cfg->loops[loop].last == at->block;
         loop = cfg->loops[loop].parent) {
        dependence_loop_choosers(&at->dependence, loop, &tracer->blocks);
        link_choosers(tracer, cfg->loops[loop].header, at->loops[loop].exit);
    }
}
