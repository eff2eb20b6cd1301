/* The order of the search: each entry point and then each function that none has led to, block by
 * block. A loop is walked again until its header holds only what its back edges keep. */
#include "analysis/cfg/loop.h"
#include "analysis/check/unset/state.h"
#include "analysis/ir/entry_point.h"

/* The search ends when it has done this much work for each instruction of the module, and the
 * spare. It stops entering calls at half of that. */
enum { MAX_WORK_PER_INSTRUCTION = 24, SPARE_WORK = 400000, COST_OF_JUDGING = 50 };
/* Where many paths that set different variables meet, past this much work all count as set. */
enum { MAX_WORK_OF_MEETING = 20000 };

void unset_free(UnsetSearch *search) {
    if (!search)
        return;
    free(search->holdings);
    array_free(&search->variables);
    array_free(&search->globals);
    array_free(&search->store.forks);
    array_free(&search->contents);
    array_free(&search->causes);
    map_free(&search->walked);
    map_free(&search->reported);
    array_free(&search->occasions);
    array_free(&search->activations);
    array_free(&search->frames);
    array_free(&search->visits);
    array_free(&search->uses);
    free(search);
}

static Locals frozen(UnsetSearch *search, Locals locals) {
    search->store.frozen = search->store.forks.count;
    return locals;
}

/* Variables */

static void follow(UnsetSearch *search, FollowedVariable variable) {
    array_push(&search->variables, variable);
    search->now = locals_declare(&search->store, search->now, CONTENTS_SET);
}

static UnsetSearch *search_new(Findings *findings) {
    const Ir *ir = findings->ir;
    UnsetSearch *search = memory_zeroed(1, sizeof *search);
    *search = (UnsetSearch){.findings = findings, .module = findings->module, .ir = ir};
    search->max_work = (uint64_t)ir_count(ir) * MAX_WORK_PER_INSTRUCTION + SPARE_WORK;
    search->holdings = memory_zeroed(ir->ids.count + 1, sizeof(UnsetHolding));
    array_extend_to(&search->contents, CONTENTS_FIRST_UNSET);
    array_extend_to(&search->causes, 1);
    follow(search, (FollowedVariable){.storage = SpvStorageClassMax});
    /* Raw words, and the holes of a fragment, may store anything anywhere. */
    if (ir_first_hiding_ids(ir) || ir_is_fragment(ir))
        search->phase = UNSET_DONE;
    return search;
}

static void declare(UnsetSearch *search, InstRef inst) {
    const Ir *ir = search->ir;
    const Inst *record = ir_inst(ir, inst);
    bool may_be_unset = record->opcode == SpvOpUndef || record->opcode == SpvOpConstantComposite;
    if ((!may_be_unset && record->opcode != SpvOpVariable) ||
        findings_trusted(search->findings, record->result) != inst)
        return;
    if (may_be_unset) {
        unset_visit(search, inst);
        return;
    }
    const Type *pointer = type_of(ir, record->result), *held = type_pointee(ir, pointer);
    if (!contents_width(held))
        return;
    bool is_global =
        pointer->storage == SpvStorageClassPrivate || pointer->storage == SpvStorageClassOutput;
    if (is_global ? record->function || ir_arg_id(ir, inst, 1)
                  : pointer->storage != SpvStorageClassFunction)
        return;
    if (is_global)
        array_push(&search->globals, search->variables.count);
    search->holdings[record->result] =
        (UnsetHolding){CONTENTS_SET, search->variables.count, portion_whole(held)};
    follow(search, (FollowedVariable){record->result, pointer->storage,
                                      (uint8_t)contents_width(held), false});
}

static void make_unset(UnsetSearch *search, uint32_t number, uint32_t storage) {
    FollowedVariable variable = search->variables.items[number];
    if (variable.storage == storage)
        search->now = locals_set(&search->store, search->now, number,
                                 contents_unset(search, variable.id, variable.scalars, 0));
}

static void finish_declaring(UnsetSearch *search) {
    search->all_set = frozen(search, search->now);
    /* Another module may give them initialisers. */
    if (!ir_declares_capability(search->ir, SpvCapabilityLinkage))
        ARRAY_EACH (number, search->globals)
            make_unset(search, *number, SpvStorageClassPrivate);
    search->at_entry = frozen(search, search->now);
    search->kept_forks = search->store.forks.count;
    search->kept_contents = search->contents.count;
    search->kept_causes = search->causes.count;
    search->phase = UNSET_STARTING;
}

/* Calls */

static WalkFrame *top(const UnsetSearch *search) {
    return &search->frames.items[search->frames.count - 1];
}

static BlockVisit *visit_of(const UnsetSearch *search, BlockRef block) {
    return &search->visits.items[top(search)->visits + block];
}

static bool can_walk(UnsetSearch *search, InstRef function) {
    if (!function || map_get(&search->findings->broken_functions, function) ||
        search->frames.count == MAX_ACTIVATION_DEPTH)
        return false;
    ARRAY_EACH (frame, search->frames)
        if (search->activations.items[frame->activation].function == function)
            return false;
    const Cfg *cfg = facts_cfg(search->module, function);
    search->work += cfg->block_count;
    return cfg->block_count && !cfg->incomplete && !cfg->irreducible;
}

static void enter_function(UnsetSearch *search, InstRef function, InstRef call) {
    const Ir *ir = search->ir;
    WalkFrame caller = call ? *top(search) : (WalkFrame){0};
    uint32_t arg = 1;
    for (InstRef inst = ir_next(ir, function); inst && !ir_inst(ir, inst)->block;
         inst = ir_next(ir, inst)) {
        if (ir_inst(ir, inst)->opcode != SpvOpFunctionParameter)
            continue;
        UnsetHolding passed = search->holdings[ir_arg_id(ir, call, arg)];
        passed.contents = unset_operand(search, ir_arg(ir, call, arg++));
        search->variables.items[passed.variable].is_passed = true;
        search->holdings[ir_inst(ir, inst)->result] = passed;
    }
    map_put(&search->walked, function, true);
    array_push(&search->activations, (UnsetCall){function, call, caller.activation, caller.block,
                                                 search->frames.count + 1});
    array_push(&search->frames,
               (WalkFrame){search->activations.count - 1, 1, 0, search->visits.count});
    array_extend_to(&search->visits,
                    search->visits.count + facts_cfg(search->module, function)->block_count + 1);
}

static void visit_inst(UnsetSearch *search, InstRef inst) {
    const Ir *ir = search->ir;
    const Inst *record = ir_inst(ir, inst);
    if (record->flags & INST_DEBUG || record->opcode == SpvOpPhi)
        return;
    InstRef callee = calls_callee(ir, inst);
    if (callee && search->work < search->max_work / 2 && can_walk(search, callee)) {
        enter_function(search, callee, inst);
        return;
    }
    unset_visit(search, inst);
    /* What a helper invocation goes on to compute is thrown away. */
    if (record->opcode == SpvOpDemoteToHelperInvocation) {
        search->now = 0;
    } else if (ir_flags(ir, inst) & OP_UNKNOWN) {
        search->work += search->globals.count;
        ARRAY_EACH (number, search->globals)
            search->now = locals_set(&search->store, search->now, *number, CONTENTS_ESCAPED);
    }
}

/* Where paths meet */

/* The occasion on which the branch at `fork` leads to `from`, if no other decision takes part. */
static Occasion occasion_of(UnsetSearch *search, const Cfg *cfg, BlockRef fork, BlockRef from,
                            BlockRef join) {
    const Ir *ir = search->ir;
    const Block *branch = &cfg->blocks[fork], *path = &cfg->blocks[from];
    if (ir_inst(ir, branch->terminator)->opcode != SpvOpBranchConditional ||
        branch->loop != cfg->blocks[join].loop || branch->loop != path->loop)
        return (Occasion){0};
    bool is_led_to = from == fork;
    if (!is_led_to && path->successors.count < 2)
        ARRAY_EACH (successor, branch->successors)
            is_led_to |= dom_dominates(cfg->dominators, *successor, from) &&
                         dom_dominates(facts_post_dominators(search->module, cfg->function), from,
                                       *successor);
    InstRef first = ir_next(ir, path->label);
    while (ir_inst(ir, first)->flags & INST_DEBUG)
        first = ir_next(ir, first);
    bool is_empty = dom_parent(cfg->dominators, from) == fork && first == path->terminator;
    return is_led_to ? (Occasion){top(search)->activation, join, branch->terminator,
                                  from == fork || is_empty}
                     : (Occasion){0};
}

/* Sets `now` from the ends of those blocks that the walk got to, which stay in `from`. */
static Meeting meet(UnsetSearch *search, const Cfg *cfg, U32Array *from, BlockRef join) {
    Meeting meeting = {.search = search};
    uint32_t count = 0;
    ARRAY_EACH (block, *from)
        if (visit_of(search, *block)->exit)
            from->items[count++] = *block;
    from->count = count;
    if (count == 2) {
        BlockRef fork = from->items[0];
        for (; !dom_dominates(cfg->dominators, fork, from->items[1]); search->work++)
            fork = dom_parent(cfg->dominators, fork);
        for (unsigned i = 0; i < 2; i++)
            meeting.occasions[i] = occasion_of(search, cfg, fork, from->items[i], join);
    }
    search->now = count ? visit_of(search, from->items[0])->exit : 0;
    uint64_t limit = search->work + MAX_WORK_OF_MEETING;
    for (uint32_t i = 1; i < count; i++) {
        if (search->work > limit) {
            search->now = search->all_set;
            break;
        }
        search->now = locals_join(&search->store, search->now,
                                  visit_of(search, from->items[i])->exit, contents_meet, &meeting);
    }
    return meeting;
}

/* The instruction after this one if that is a phi, or else 0. */
static InstRef next_phi(const Ir *ir, InstRef inst) {
    do
        inst = ir_next(ir, inst);
    while (ir_inst(ir, inst)->flags & INST_DEBUG);
    return ir_inst(ir, inst)->opcode == SpvOpPhi ? inst : 0;
}

static void visit_phi(UnsetSearch *search, const Cfg *cfg, InstRef phi, Meeting *meeting,
                      BlockRef first_path) {
    const Ir *ir = search->ir;
    Contents met = 0;
    search->work += ir_arg_count(ir, phi);
    for (uint32_t i = 0; i + 1 < ir_arg_count(ir, phi); i += 2) {
        BlockRef from = cfg_block_named(cfg, ir, ir_arg_id(ir, phi, i + 1));
        if (from >= top(search)->block || !visit_of(search, from)->exit)
            continue;
        Contents incoming = unset_operand(search, ir_arg(ir, phi, i));
        met = !met                 ? incoming
              : from == first_path ? contents_meet(meeting, 0, incoming, met)
                                   : contents_meet(meeting, 0, met, incoming);
    }
    search->holdings[ir_inst(ir, phi)->result] = (UnsetHolding){.contents = met};
    unset_escape_operands(search, phi);
}

static void enter_block(UnsetSearch *search, const Cfg *cfg) {
    BlockRef block = top(search)->block;
    InstRef label = cfg->blocks[block].label;
    top(search)->next = label;
    if (block > 1) {
        U32Array from = {0};
        ARRAY_EACH (predecessor, cfg->blocks[block].predecessors)
            if (*predecessor < block)
                array_push(&from, *predecessor);
        Meeting meeting = meet(search, cfg, &from, block);
        for (InstRef phi = label; from.count && (phi = next_phi(search->ir, phi));)
            visit_phi(search, cfg, phi, &meeting, from.items[0]);
        array_free(&from);
    }
    if (loop_headed_by(cfg, block))
        *visit_of(search, block) = (BlockVisit){
            .entry = frozen(search, search->now),
            .uses_before = search->uses.count,
            .first_iteration =
                occasion_add(search, (Occasion){top(search)->activation, block, 0, false}),
        };
}

/* Takes from the header what the back edges do not keep. True if that was anything. */
static bool narrow_header(UnsetSearch *search, const Cfg *cfg, LoopRef loop) {
    const Ir *ir = search->ir;
    BlockRef header = cfg->loops[loop].header;
    BlockVisit *visit = visit_of(search, header);
    Meeting meeting = {.search = search, .made = {visit->first_iteration}};
    if (!visit->entry)
        return false;
    BlockList latches = loop_latches(cfg, loop);
    ARRAY_EACH (latch, latches)
        if (visit_of(search, *latch)->exit)
            visit->entry = locals_join(&search->store, visit->entry, visit_of(search, *latch)->exit,
                                       contents_narrow, &meeting);
    for (InstRef phi = cfg->blocks[header].label; (phi = next_phi(ir, phi));) {
        Contents *held = &search->holdings[ir_inst(ir, phi)->result].contents;
        for (uint32_t i = 0; i + 1 < ir_arg_count(ir, phi) && contents_are_unset(*held); i += 2) {
            BlockRef from = cfg_block_named(cfg, ir, ir_arg_id(ir, phi, i + 1));
            if (from >= header && visit_of(search, from)->exit)
                *held =
                    contents_narrow(&meeting, 0, *held, unset_operand(search, ir_arg(ir, phi, i)));
        }
    }
    return meeting.has_changed;
}

static void leave_function(UnsetSearch *search, const Cfg *cfg) {
    const Ir *ir = search->ir;
    U32Array from = {0};
    for (BlockRef block = 1; block <= cfg->reachable_count; block++) {
        uint32_t opcode = ir_inst(ir, cfg->blocks[block].terminator)->opcode;
        if (opcode == SpvOpReturn || opcode == SpvOpReturnValue)
            array_push(&from, block);
    }
    Meeting meeting = meet(search, cfg, &from, 0);
    Contents met = 0;
    ARRAY_EACH (block, from) {
        Contents returned = unset_operand(search, ir_arg(ir, cfg->blocks[*block].terminator, 0));
        met = met ? contents_meet(&meeting, 0, met, returned) : returned;
    }
    array_free(&from);
    InstRef call = search->activations.items[top(search)->activation].call;
    search->visits.count = top(search)->visits;
    search->frames.count--;
    if (call) {
        if (ir_inst(ir, call)->result)
            search->holdings[ir_inst(ir, call)->result] = (UnsetHolding){.contents = met};
        return;
    }
    if (search->entry_point && search->now)
        unset_take_outputs(search);
    search->next = 0;
    search->phase = UNSET_JUDGING;
}

static void leave_block(UnsetSearch *search, const Cfg *cfg) {
    WalkFrame *frame = top(search);
    visit_of(search, frame->block)->exit = frozen(search, search->now);
    for (LoopRef loop = cfg->blocks[frame->block].loop;
         loop && cfg->loops[loop].last == frame->block; loop = cfg->loops[loop].parent) {
        if (!narrow_header(search, cfg, loop))
            continue;
        frame->block = cfg->loops[loop].header;
        frame->next = cfg->blocks[frame->block].label;
        search->now = frozen(search, visit_of(search, frame->block)->entry);
        search->uses.count = visit_of(search, frame->block)->uses_before;
        return;
    }
    frame->next = 0;
    if (++frame->block > cfg->reachable_count)
        leave_function(search, cfg);
}

/* Goes on until the block ends, a call is entered, or the work reaches `until`. */
static void walk(UnsetSearch *search, uint64_t until) {
    uint32_t depth = search->frames.count;
    InstRef function = search->activations.items[top(search)->activation].function;
    const Cfg *cfg = facts_cfg(search->module, function);
    if (!top(search)->next)
        enter_block(search, cfg);
    InstRef label = cfg->blocks[top(search)->block].label;
    while (search->now && ir_inst(search->ir, top(search)->next)->block == label) {
        InstRef inst = top(search)->next;
        top(search)->next = ir_next(search->ir, inst);
        visit_inst(search, inst);
        if (++search->work >= until || search->frames.count != depth)
            return;
    }
    leave_block(search, cfg);
}

/* Roots */

static void start_walk(UnsetSearch *search, InstRef function, InstRef entry_point) {
    const Ir *ir = search->ir;
    search->store.forks.count = search->store.frozen = search->kept_forks;
    search->contents.count = search->kept_contents;
    search->causes.count = search->kept_causes;
    search->occasions.count = search->activations.count = search->uses.count = 0;
    array_extend_to(&search->occasions, 1);
    array_extend_to(&search->activations, 1);
    search->entry_point = entry_point;
    search->stores_output = false;
    uint64_t stage = entry_point ? ir_arg_literal(ir, entry_point, 0) : SpvExecutionModelMax;
    search->owns_outputs = stage == SpvExecutionModelVertex || stage == SpvExecutionModelFragment ||
                           stage == SpvExecutionModelTessellationEvaluation;
    search->now = entry_point ? search->at_entry : search->all_set;
    for (uint32_t i = ENTRY_POINT_FIRST_VARIABLE; i < ir_arg_count(ir, entry_point); i++)
        make_unset(search, search->holdings[ir_arg_id(ir, entry_point, i)].variable,
                   SpvStorageClassOutput);
    enter_function(search, function, 0);
    search->phase = UNSET_WALKING;
}

static void try_next_root(UnsetSearch *search) {
    const Ir *ir = search->ir;
    InstList preamble = ir_preamble(ir), functions = ir_functions(ir);
    uint32_t index = search->next_root++;
    if (index < preamble.count) {
        InstRef inst = preamble.items[index], function = entry_point_function(ir, inst);
        if (can_walk(search, function))
            start_walk(search, function, inst);
    } else if (index - preamble.count < functions.count) {
        InstRef function = functions.items[index - preamble.count];
        if (!map_get(&search->walked, function) && can_walk(search, function))
            start_walk(search, function, 0);
    } else {
        search->phase = UNSET_DONE;
    }
}

bool unset_advance(UnsetSearch **searched, Findings *findings, uint32_t budget) {
    UnsetSearch *search = *searched ? *searched : (*searched = search_new(findings));
    for (uint64_t until = search->work + budget; search->work < until; search->work++) {
        switch (search->phase) {
        case UNSET_DECLARING:
            if (search->next < ir_count(search->ir))
                declare(search, ir_at_index(search->ir, search->next++));
            else
                finish_declaring(search);
            break;
        case UNSET_STARTING:
            try_next_root(search);
            break;
        case UNSET_WALKING:
            walk(search, until);
            if (search->work > search->max_work)
                search->phase = UNSET_DONE;
            break;
        case UNSET_JUDGING:
            if (search->next == search->uses.count) {
                search->phase = UNSET_STARTING;
                break;
            }
            unset_judge(search, search->uses.items[search->next++]);
            search->work += COST_OF_JUDGING;
            search->max_work += COST_OF_JUDGING;
            break;
        case UNSET_DONE:
            return true;
        }
    }
    return search->phase == UNSET_DONE;
}
