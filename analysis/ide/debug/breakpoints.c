#include "analysis/ide/debug/breakpoints.h"

/* Some text, and then a value or the end. */
typedef struct MessagePart {
    Str text;
    const Probe *value;
} MessagePart;

void breakpoints_free(Breakpoints *breakpoints) {
    place_free(&breakpoints->places);
    arena_free(&breakpoints->arena);
    array_free(&breakpoints->all);
    array_free(&breakpoints->watchpoints);
    map_free(&breakpoints->first);
}

static void add_one(Breakpoints *breakpoints, Breakpoint breakpoint) {
    breakpoint.next = map_get(&breakpoints->first, breakpoint.inst);
    array_push(&breakpoints->all, breakpoint);
    map_put(&breakpoints->first, breakpoint.inst, breakpoints->all.count);
}

void breakpoints_clear(Breakpoints *breakpoints, uint32_t set) {
    uint32_t count = breakpoints->all.count;
    breakpoints->all.count = 0;
    map_free(&breakpoints->first);
    breakpoints->first = (Map){0};
    for (uint32_t i = 0; i < count; i++)
        if (breakpoints->all.items[i].set != set)
            add_one(breakpoints, breakpoints->all.items[i]);
    if (set == BREAKPOINTS_OF_DATA)
        breakpoints->watchpoints.count = 0;
}

/* Null for an empty text. Keeps the first problem. */
static const Probe *parse(Breakpoints *breakpoints, const DebugScope *scope, Str text, ProbeUse use,
                          Str *problem) {
    if (!text.length && use == PROBE_FOR_TRUTH)
        return NULL;
    ParsedProbe parsed = probe_parse(&breakpoints->arena, scope, text, use);
    *problem = problem->length ? *problem : parsed.problem;
    return parsed.probe;
}

static const MessagePart *parse_message(Breakpoints *breakpoints, const DebugScope *scope, Str text,
                                        Str *problem) {
    ARRAY(MessagePart) parts = {0};
    const char *rest = str_copy(&breakpoints->arena, text).data;
    for (const char *open, *close; (open = strchr(rest, '{')) && (close = strchr(open, '}'));
         rest = close + 1)
        array_push(&parts, (MessagePart){{rest, (size_t)(open - rest)},
                                         parse(breakpoints, scope,
                                               (Str){open + 1, (size_t)(close - open - 1)},
                                               PROBE_FOR_VALUE, problem)});
    array_push(&parts, (MessagePart){str_of(rest), NULL});
    return ARENA_TAKE(&breakpoints->arena, parts);
}

AddedBreakpoint breakpoints_add(Breakpoints *breakpoints, uint32_t set, InstList insts,
                                Str condition, Str message) {
    AddedBreakpoint added = {.id = ++breakpoints->last_id};
    bool is_added = false;
    ARRAY_EACH (inst, insts) {
        Arena arena = {0};
        Str problem = {0};
        DebugScope scope =
            scope_at(&arena, &breakpoints->places, condition.length || message.length ? *inst : 0);
        Breakpoint breakpoint = {.id = added.id, .set = set, .inst = *inst};
        breakpoint.condition = parse(breakpoints, &scope, condition, PROBE_FOR_TRUTH, &problem);
        if (message.length)
            breakpoint.message = parse_message(breakpoints, &scope, message, &problem);
        /* A loop's line starts first where its counter may not exist yet. */
        if (!problem.length)
            add_one(breakpoints, breakpoint);
        is_added |= !problem.length;
        added.problem = is_added ? (Str){0} : problem;
        arena_free(&arena);
    }
    return added;
}

AddedBreakpoint breakpoints_watch(Breakpoints *breakpoints, uint32_t invocation, InstRef at,
                                  Str place, Str condition) {
    AddedBreakpoint added = {.id = ++breakpoints->last_id};
    Arena arena = {0};
    DebugScope scope = scope_at(&arena, &breakpoints->places, at);
    Watchpoint watchpoint = {added.id, invocation, .text = str_copy(&breakpoints->arena, place)};
    watchpoint.place = parse(breakpoints, &scope, place, PROBE_FOR_VALUE, &added.problem);
    watchpoint.condition = parse(breakpoints, &scope, condition, PROBE_FOR_TRUTH, &added.problem);
    if (!added.problem.length)
        array_push(&breakpoints->watchpoints, watchpoint);
    arena_free(&arena);
    return added;
}

static const Breakpoint *at_place(const Breakpoints *breakpoints, uint32_t place) {
    return place ? &breakpoints->all.items[place - 1] : NULL;
}

const Breakpoint *breakpoints_first_at(const Breakpoints *breakpoints, InstRef inst) {
    return at_place(breakpoints, map_get(&breakpoints->first, inst));
}

const Breakpoint *breakpoints_next(const Breakpoints *breakpoints, const Breakpoint *breakpoint) {
    return at_place(breakpoints, breakpoint->next);
}

bool breakpoint_applies(const Breakpoint *breakpoint, const Run *run, uint32_t invocation) {
    return run_is_active(run, invocation) &&
           (!breakpoint->condition || probe_holds(breakpoint->condition, run, invocation));
}

void breakpoint_write_message(Builder *out, const Breakpoint *breakpoint, const Run *run,
                              uint32_t invocation) {
    const MessagePart *part = breakpoint->message;
    for (; part->value; part++) {
        builder_add(out, part->text);
        probe_write(out, part->value, run, invocation);
    }
    builder_add(out, part->text);
}

/* Stops short when `room` runs out. */
static uint64_t digest_of(RunValue value, uint64_t digest, uint32_t *room) {
    uint32_t count = run_value_count(value);
    for (uint32_t i = 0; i < count && *room; i++)
        digest = digest_of(run_value_part(value, i), digest, room);
    if (count)
        return digest;
    RunScalar scalar = run_value_scalar(value);
    --*room;
    return map_stir(map_stir(digest, scalar.state),
                    scalar.state == SCALAR_DEFINED ? scalar.bits : 0);
}

const char *breakpoints_refuse_watch(RunValue value) {
    uint32_t room = MAX_WATCHED_SCALARS + 1;
    digest_of(value, 0, &room);
    return !run_value_kind(value) ? "only a place that has a value can be watched"
           : !room                ? "this is too large to watch; choose a part of it"
                                  : NULL;
}

bool watchpoint_look(Watchpoint *watchpoint, const Run *run) {
    RunValue value = probe_value(watchpoint->place, run, watchpoint->invocation);
    uint32_t room = MAX_WATCHED_SCALARS;
    uint64_t before = watchpoint->digest;
    watchpoint->digest = run_value_kind(value) ? digest_of(value, 0, &room) | 1 : 0;
    return before && watchpoint->digest && before != watchpoint->digest &&
           (!watchpoint->condition ||
            probe_holds(watchpoint->condition, run, watchpoint->invocation));
}
