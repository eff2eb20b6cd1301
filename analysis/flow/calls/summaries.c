#include "analysis/flow/calls/summaries.h"

#include "analysis/flow/calls/scan.h"
#include "analysis/flow/calls/trial.h"

/* A function with inputs seldom ignores them all, so only a short one is tried without them. */
enum { MAX_UNAIDED_INSTRUCTIONS = 64, MAX_UNAIDED_STEPS = 256 };

void summaries_free(Summaries *summaries) {
    ARRAY_EACH (callee, summaries->callees) {
        arena_free(&(*callee)->arena);
        free(*callee);
    }
    array_free(&summaries->callees);
    map_free(&summaries->index);
    summaries_relink(summaries);
}

void summaries_reset(Summaries *summaries) {
    summaries_free(summaries);
    summaries->broken = summary_worst(summaries->globals, SUMMARY_BROKEN);
}

void summaries_relink(Summaries *summaries) {
    calls_graph_free(&summaries->graph);
}

const CallGraph *summaries_graph(Summaries *summaries) {
    if (!summaries->graph.nodes)
        summaries->graph = calls_graph(summaries->globals->ir);
    return &summaries->graph;
}

/* Edits */

static void outdate(Summaries *summaries, InstRef function, U32Array *outdated) {
    Callee *callee = summary_find(summaries, function);
    if (!callee || callee->state != CALLEE_CURRENT)
        return;
    callee->state = CALLEE_OUTDATED;
    callee->edited_at = ++summaries->clock;
    array_push(outdated, function);
}

void summaries_touch(Summaries *summaries, InstRef function, CalleeState state,
                     U32Array *outdated) {
    const Ir *ir = summaries->globals->ir;
    Callee *callee = summary_find(summaries, function);
    if (!callee || callee->state == CALLEE_EDITED)
        return;
    uint32_t next = outdated->count;
    outdate(summaries, function, outdated);
    callee->state = state;
    if (state == CALLEE_EDITED) {
        callee->cfg = NULL;
        arena_free(&callee->arena);
    }
    /* The graph may be out of date, but the lists of uses never are. */
    for (; next < outdated->count; next++)
        IR_EACH_USE (use, ir, ir_inst(ir, outdated->items[next])->result)
            outdate(summaries, ir_inst(ir, use->inst)->function, outdated);
}

bool summaries_outlast(Summaries *summaries, InstRef old, InstRef now) {
    const Ir *ir = summaries->globals->ir;
    const Callee *callee = summary_find(summaries, ir_inst(ir, now)->function);
    return callee && ir_inst(ir, old)->function == ir_inst(ir, now)->function &&
           scan_passes_over(summaries, &callee->summary, old) &&
           scan_passes_over(summaries, &callee->summary, now);
}

/* One function */

static uint32_t size_of(const Ir *ir, InstRef function) {
    return ir_index(ir, ir_last_of(ir, function)) - ir_index(ir, function) + 1;
}

/* What can be told without reading the body or the callees. */
static SummaryKind outward_kind(const Ir *ir, InstRef function) {
    Decoration linkage = annotation_find(ir, ir_inst(ir, function)->result, ANNOTATION_NO_MEMBER,
                                         SpvDecorationLinkageAttributes);
    uint64_t type = ir_arg_literal(ir, linkage.inst, linkage.first_parameter + 1);
    InstRef last = ir_last_of(ir, function);
    if (ir_inst(ir, last)->opcode != SpvOpFunctionEnd)
        return SUMMARY_BROKEN;
    /* A linker may put another body in the place of a weak one. */
    if (!ir_inst(ir, ir_previous(ir, last))->block ||
        (linkage.inst && type != SpvLinkageTypeExport && type != SpvLinkageTypeLinkOnceODR))
        return SUMMARY_IMPORTED;
    return size_of(ir, function) > MAX_SUMMARY_INSTRUCTIONS ? SUMMARY_TOO_LARGE : SUMMARY_KNOWN;
}

static bool has_inputs(const Summary *summary) {
    bool found = !global_set_is_empty(&summary->reads);
    for (uint32_t i = 0; i < summary->parameter_count; i++)
        found |= summary->parameters[i] & USAGE_READS;
    return found;
}

static bool folds_unaided(Summaries *summaries, InstRef function, const Summary *summary) {
    bool needs_inputs = has_inputs(summary);
    if (summary->kind != SUMMARY_KNOWN || !summary->has_outputs || summary->has_pins)
        return summary->has_pins;
    if (needs_inputs && size_of(summaries->globals->ir, function) > MAX_UNAIDED_INSTRUCTIONS)
        return false;
    Trial trial = {.summaries = summaries, .limit = MAX_UNAIDED_STEPS, .may_assume = true};
    bool folds = trial_function(&trial, function) || (!needs_inputs && trial.steps > trial.limit);
    summaries->work += trial.steps;
    trial_free(&trial);
    return folds;
}

/* The callees are current, but for those that are waiting for this function. */
static void finish(Summaries *summaries, InstRef function, bool was_edited) {
    Callee *callee = summary_find(summaries, function);
    SummaryKind kind = outward_kind(summaries->globals->ir, function);
    bool is_stale = was_edited;
    InstList calls = calls_node(&summaries->graph, kind == SUMMARY_KNOWN ? function : 0)->callees;
    ARRAY_EACH (call, calls) {
        const Callee *inner = summary_find(summaries, *call);
        if (inner->state == CALLEE_IN_PROGRESS || inner->summary.kind == SUMMARY_RECURSIVE)
            kind = SUMMARY_RECURSIVE;
        is_stale |= inner->changed_at > callee->checked_at;
    }
    Summary old = callee->summary;
    if (is_stale || (kind == SUMMARY_RECURSIVE) != (old.kind == SUMMARY_RECURSIVE))
        callee->summary = kind == SUMMARY_KNOWN ? scan_function(summaries, function)
                                                : summary_worst(summaries->globals, kind);
    callee->summary.folds_unaided = folds_unaided(summaries, function, &callee->summary);
    if (memcmp(&old, &callee->summary, sizeof old) != 0)
        callee->changed_at = ++summaries->clock;
    callee->checked_at = summaries->clock;
    callee->state = CALLEE_CURRENT;
}

/* All that it leads to */

typedef struct CalleeWalk {
    InstRef function;
    InstList callees; /* those still to visit */
    bool was_edited;
} CalleeWalk;

typedef ARRAY(CalleeWalk) Descents;

static void descend(Summaries *summaries, InstRef function, Descents *stack) {
    Callee *callee = summary_find(summaries, function);
    if (!callee) {
        callee = memory_zeroed(1, sizeof *callee);
        array_push(&summaries->callees, callee);
        map_put(&summaries->index, function, summaries->callees.count);
    }
    if (callee->state == CALLEE_CURRENT || callee->state == CALLEE_IN_PROGRESS)
        return;
    bool reads_body = outward_kind(summaries->globals->ir, function) == SUMMARY_KNOWN;
    const CallNode *node = calls_node(summaries_graph(summaries), reads_body ? function : 0);
    array_push(stack, (CalleeWalk){function, node->callees, callee->state == CALLEE_EDITED});
    callee->state = CALLEE_IN_PROGRESS;
}

const Callee *summaries_refresh(Summaries *summaries, InstRef function) {
    Descents stack = {0};
    descend(summaries, function, &stack);
    while (stack.count) {
        CalleeWalk *top = &stack.items[stack.count - 1];
        summaries->work++;
        if (top->callees.count) {
            top->callees.count--;
            descend(summaries, *top->callees.items++, &stack);
        } else {
            finish(summaries, top->function, top->was_edited);
            stack.count--;
        }
    }
    array_free(&stack);
    return summary_find(summaries, function);
}

const Summary *summaries_of_call(Summaries *summaries, InstRef call) {
    InstRef function = calls_callee(summaries->globals->ir, call);
    if (function)
        summaries_refresh(summaries, function);
    return summary_of_call(summaries, call);
}
