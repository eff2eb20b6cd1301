/* Where each invocation is, and what its ids and places hold. */
#include "analysis/cfg/dom.h"
#include "analysis/run/machine/invocation.h"
#include "analysis/run/machine/view.h"

bool run_executes(const Run *run, InstRef inst) {
    uint32_t op = run->op_of[inst];
    return op && op <= run->ops.count && run->ops.items[op - 1].inst == inst;
}

RunDispatch run_dispatch(const Run *run) {
    RunDispatch dispatch = run->dispatch;
    dispatch.next = machine_invocation(run, lane_first(run->subgroup->active));
    return dispatch;
}

Str run_entry_name(const Run *run) {
    return run->entry_name;
}

void run_write_invocation(Builder *out, const Run *run, uint32_t invocation) {
    const RunDispatch *dispatch = &run->dispatch;
    bool is_helper = dispatch->model == SpvExecutionModelFragment && invocation;
    builder_format(out, "%sinvocation %u", is_helper ? "helper " : "", invocation);
    if (!dispatch->invocations || dispatch->groups[1] * dispatch->groups[2] *
                                          dispatch->workgroup_size[1] *
                                          dispatch->workgroup_size[2] ==
                                      1)
        return;
    uint64_t id[3];
    invocation_global_id(run, invocation, id);
    builder_format(out, " (%u, %u, %u)", (unsigned)id[0], (unsigned)id[1], (unsigned)id[2]);
}

/* Null unless the invocation has started and not ended. */
static const Subgroup *subgroup_of(const Run *run, uint32_t invocation) {
    uint32_t index = invocation - run->dispatch.first;
    if (!run->subgroups.count || index >= run->dispatch.count)
        return NULL;
    const Subgroup *subgroup = &run->subgroups.items[index / run->width];
    return subgroup->registers && subgroup->alive & lane_bit(index % run->width) ? subgroup : NULL;
}

bool run_is_active(const Run *run, uint32_t invocation) {
    uint32_t lane = invocation - run->subgroup->first;
    return lane < run->width && run->subgroup->active & lane_bit(lane);
}

bool run_has_ended(const Run *run, uint32_t invocation) {
    uint32_t index = invocation - run->dispatch.first;
    if (index >= run->dispatch.count)
        return invocation < run->dispatch.first;
    return run->subgroups.items[index / run->width].state != SUBGROUP_NEW &&
           !subgroup_of(run, invocation);
}

/* Gives the op that the lane executes next, and how many frames lie above that. */
static uint32_t find_lane(const Run *run, const Subgroup *subgroup, LaneMask lane,
                          uint32_t *depth) {
    *depth = subgroup->frames.count;
    if (subgroup->active & lane) {
        if (run->state == RUN_ABORTED && subgroup == run->subgroup)
            return (uint32_t)(run->op - run->ops.items);
        return subgroup->at - (subgroup->state == SUBGROUP_AT_BARRIER);
    }
    for (uint32_t end = subgroup->waiting.count;;) {
        const CallFrame *frame = *depth ? &subgroup->frames.items[*depth - 1] : NULL;
        for (; end > (frame ? frame->waiting : 0); end--)
            if (subgroup->waiting.items[end - 1].lanes & lane)
                return subgroup->waiting.items[end - 1].op;
        if (!frame)
            return subgroup->at;
        --*depth;
        if (frame->entered & lane)
            return frame->call + 1;
    }
}

InstList run_stack(Arena *arena, const Run *run, uint32_t invocation) {
    const Subgroup *subgroup = subgroup_of(run, invocation);
    if (!subgroup)
        return (InstList){0};
    uint32_t depth = 0,
             op = find_lane(run, subgroup, lane_bit(invocation - subgroup->first), &depth);
    InstRef *stack = ARENA_NEW(arena, InstRef, depth + 1);
    stack[0] = run->ops.items[op].inst;
    for (uint32_t i = 1; i <= depth; i++)
        stack[i] = run->ops.items[subgroup->frames.items[depth - i].call].inst;
    return (InstList){stack, depth + 1};
}

static bool is_available(const Run *run, uint32_t invocation, InstRef definition) {
    const Ir *ir = run->ir;
    InstRef function = ir_inst(ir, definition)->function;
    Arena arena = {0};
    InstList stack = run_stack(&arena, run, invocation);
    bool available = ir_is_global(ir, definition);
    ARRAY_EACH (position, stack)
        if (!available && ir_inst(ir, *position)->function == function && *position != definition)
            available = dom_inst_dominates(run->ids[ir_inst(ir, function)->result].cfg->dominators,
                                           ir, definition, *position);
    arena_free(&arena);
    return available;
}

RunValue run_value_of(const Run *run, uint32_t invocation, IdRef id) {
    const RunId *known = &run->ids[id];
    InstRef definition = ir_definition(run->ir, id);
    if (!run->ops.count || !known->value.footprint || !is_available(run, invocation, definition))
        return (RunValue){0};
    const Subgroup *subgroup = subgroup_of(run, invocation);
    const Cell *registers = subgroup ? subgroup->registers + (invocation - subgroup->first)
                            : invocation == run->watched ? run->last_registers
                                                         : NULL;
    uint32_t width = subgroup ? run->width : 1;
    if (opcode_is(ir_inst(run->ir, definition)->opcode, FAMILY_VARIABLE) && known->is_constant)
        return view_object(run, (uint32_t)run->start.items[known->value.slot + 1], known->pointee,
                           registers, width);
    if (subgroup || known->is_constant)
        return subgroup ? view_register(run, known->value, registers, width)
                        : view_register(run, known->value, run->start.items, 1);
    return (RunValue){0};
}
