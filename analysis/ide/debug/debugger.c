#include "analysis/ide/debug/debugger.h"

#include "analysis/ide/outcome.h"

enum { MAX_LOGGED = 10000 }; /* messages of logpoints between two stops */

Debugger *debugger_open(const Ir *ir, const RunInputs *inputs) {
    Debugger *debugger = memory_zeroed(1, sizeof *debugger);
    *debugger = (Debugger){.ir = ir,
                           .run = run_open(ir, inputs),
                           .breakpoints.places.layouts.ir = ir,
                           .stop.invocation = inputs->invocation,
                           .stops_at_findings = true,
                           .inputs = inputs};
    if (run_state(debugger->run) == RUN_PAUSED)
        debugger->lines = lines_build(ir, debugger->run);
    debugger->prefers_source = debugger->lines.has_source;
    return debugger;
}

void debugger_free(Debugger *debugger) {
    run_free(debugger->run);
    lines_free(&debugger->lines);
    breakpoints_free(&debugger->breakpoints);
    array_free(&debugger->outputs);
    array_free(&debugger->last_stops);
    arena_free(&debugger->output_arena);
    arena_free(&debugger->stop_arena);
    free(debugger);
}

bool debugger_is_moving(const Debugger *debugger) {
    return debugger->journey.leg != LEG_NONE;
}

static void restart(Debugger *debugger) {
    run_free(debugger->run);
    debugger->run = run_open(debugger->ir, debugger->inputs);
}

/* Output */

static void add_output(Debugger *debugger, Builder *text, InstRef inst, bool is_finding) {
    array_push(&debugger->outputs,
               (DebugOutput){builder_finish(text, &debugger->output_arena), inst, is_finding});
}

static void add_print(Debugger *debugger, const RunPrint *print) {
    Builder text = {0};
    outcome_write_print(&text, print);
    add_output(debugger, &text, print->inst, false);
}

static void show_prints(Debugger *debugger) {
    RunPrints prints = run_prints(debugger->run);
    while (debugger->prints_shown < prints.count)
        add_print(debugger, &prints.items[debugger->prints_shown++]);
}

static void log_message(Debugger *debugger, const Breakpoint *breakpoint, uint32_t invocation) {
    Builder text = {0};
    show_prints(debugger);
    if (++debugger->journey.logged <= MAX_LOGGED)
        breakpoint_write_message(&text, breakpoint, debugger->run, invocation);
    else
        builder_text(&text, "Further messages are left out until the next stop.");
    add_print(debugger, &(RunPrint){builder_view(&text), breakpoint->inst, invocation});
    builder_free(&text);
}

/* Reasons to stop. Each is asked once for an instruction, with its first active invocation. */

static DebugStop stop_at_finding(Debugger *debugger, uint32_t index) {
    const RunFinding *finding = &run_findings(debugger->run).items[index];
    Builder text = {0};
    builder_format(&text, "line %u%s: ", ir_line_number(debugger->ir, finding->inst),
                   debugger->shows_source ? " of the assembly" : "");
    outcome_write_finding(&text, debugger->run, finding);
    return (DebugStop){STOP_FINDING,          finding->invocation,
                       finding->steps,        .finding = index,
                       .code = finding->code, .text = builder_finish(&text, &debugger->stop_arena)};
}

/* A subgroup stops once at a breakpoint, and with the focus if that is among those who hit it. */
static DebugStop find_breakpoint(Debugger *debugger, RunPosition at) {
    const struct Journey *journey = &debugger->journey;
    const Breakpoints *all = &debugger->breakpoints;
    DebugStop stop = {0};
    for (const Breakpoint *one = breakpoints_first_at(all, at.inst); one;
         one = breakpoints_next(all, one)) {
        for (uint32_t who = at.invocation; who - at.invocation < MAX_SUBGROUP_SIZE; who++) {
            bool matters = one->message
                               ? journey->leg == LEG_FORWARD && journey->logged <= MAX_LOGGED
                               : !stop.reason || who == journey->focus;
            if (!matters || !breakpoint_applies(one, debugger->run, who))
                continue;
            if (one->message)
                log_message(debugger, one, who);
            else
                stop = (DebugStop){one->set == BREAKPOINTS_OF_FUNCTIONS ? STOP_FUNCTION
                                                                        : STOP_BREAKPOINT,
                                   who, at.steps, .breakpoint = one->id, .set = one->set};
        }
    }
    return stop;
}

/* Gives the moment before the change. */
static DebugStop find_change(Debugger *debugger, uint32_t first_active) {
    DebugStop stop = {0};
    ARRAY_EACH (one, debugger->breakpoints.watchpoints) {
        if (watchpoint_look(one, debugger->run))
            stop = (DebugStop){STOP_WATCHPOINT, one->mover, debugger->journey.seen,
                               .breakpoint = one->id, .text = one->text};
        one->mover = run_is_active(debugger->run, one->invocation) ? one->invocation : first_active;
    }
    return stop;
}

static bool is_stopping_place(const Debugger *debugger, InstRef inst) {
    return !debugger->shows_source || debugger->lines.entries[inst].starts;
}

/* When the focus has ended, the step goes on with whoever runs next. */
static bool ends_step(Debugger *debugger, RunPosition at) {
    struct Journey *journey = &debugger->journey;
    LineEntry line = debugger->lines.entries[at.inst];
    if (run_has_ended(debugger->run, journey->focus)) {
        journey->focus = at.invocation;
        journey->motion = MOTION_INTO;
        journey->depth = journey->waits_at = 0;
        journey->line = (LineEntry){0};
    }
    if (!run_is_active(debugger->run, journey->focus))
        return false;
    bool is_still_there = journey->waits_at == at.inst;
    journey->waits_at = 0;
    if (at.depth < journey->depth)
        return !debugger->shows_source || line.file;
    if (is_still_there || journey->motion == MOTION_OUT ||
        (journey->motion == MOTION_OVER && at.depth > journey->depth))
        return false;
    return is_stopping_place(debugger, at.inst) &&
           !(debugger->shows_source && at.depth == journey->depth &&
             lines_are_same(line, journey->line));
}

static bool pauses_forward(void *data, RunPosition at) {
    Debugger *debugger = data;
    struct Journey *journey = &debugger->journey;
    if (at.steps == journey->seen)
        return false;
    DebugStop change = find_change(debugger, at.invocation), stop = find_breakpoint(debugger, at);
    journey->seen = at.steps;
    if (change.reason)
        stop = change;
    if (!stop.reason && journey->motion != MOTION_CONTINUE && ends_step(debugger, at))
        stop = (DebugStop){journey->motion == MOTION_ENTER ? STOP_ENTRY : STOP_STEP,
                           .invocation = journey->focus};
    stop.steps = at.steps;
    journey->target = stop;
    return stop.reason;
}

/* Keeps the last stopping place of each call that the focus is in. */
static void note_step(Debugger *debugger, RunPosition at) {
    array_extend_to(&debugger->last_stops, at.depth + 1);
    debugger->last_stops.count = at.depth + 1;
    if (is_stopping_place(debugger, at.inst))
        debugger->last_stops.items[at.depth] = at.steps + 1;
}

static bool notes_backward(void *data, RunPosition at) {
    Debugger *debugger = data;
    struct Journey *journey = &debugger->journey;
    if (journey->motion == MOTION_BACK) {
        note_step(debugger, at);
    } else if (at.steps != journey->seen) {
        DebugStop change = find_change(debugger, at.invocation),
                  stop = find_breakpoint(debugger, at);
        journey->seen = at.steps;
        if (stop.reason || change.reason)
            journey->target = stop.reason ? stop : change;
        else if (!journey->target.reason && run_is_active(debugger->run, journey->focus) &&
                 is_stopping_place(debugger, at.inst))
            journey->target = (DebugStop){STOP_ENTRY, journey->focus, .steps = at.steps};
    }
    return false;
}

/* The legs of a journey */

static void arrive(Debugger *debugger, DebugStop stop) {
    const Run *run = debugger->run;
    if (stop.reason == STOP_BREAKPOINT)
        debugger->prefers_source = debugger->shows_source = stop.set != LINES_ASSEMBLY;
    if (run_has_ended(run, stop.invocation) && stop.reason != STOP_END)
        stop.invocation = run_dispatch(run).next;
    if (debugger->journey.is_backward) {
        debugger->prints_shown = run_prints(run).count;
        debugger->findings_shown =
            stop.reason == STOP_FINDING ? stop.finding + 1 : run_findings(run).count;
    }
    debugger->stop = stop;
    debugger->journey.leg = LEG_NONE;
}

static void return_to(Debugger *debugger, DebugStop target) {
    if (target.steps < run_steps(debugger->run))
        restart(debugger);
    debugger->journey.target = target;
    debugger->journey.leg = LEG_RETURN;
}

/* True once the clock shows `until.steps`. */
static bool replay(Debugger *debugger, RunUntil until) {
    return run_steps(debugger->run) >= until.steps ||
           run_advance(debugger->run, &until) != RUN_PAUSED ||
           run_steps(debugger->run) >= until.steps;
}

static bool has_breakpoints(const Debugger *debugger) {
    return debugger->breakpoints.all.count || debugger->breakpoints.watchpoints.count;
}

/* True if one of them is to be stopped at. */
static bool show_findings(Debugger *debugger) {
    while (debugger->findings_shown < run_findings(debugger->run).count) {
        uint32_t index = debugger->findings_shown++;
        DebugStop stop = stop_at_finding(debugger, index);
        Builder text = {0};
        builder_format(&text, "%s\n", stop.text.data);
        add_output(debugger, &text, run_findings(debugger->run).items[index].inst, true);
        if (debugger->stops_at_findings) {
            return_to(debugger, stop);
            return true;
        }
    }
    return false;
}

static void go_forward(Debugger *debugger, uint64_t budget) {
    struct Journey *journey = &debugger->journey;
    bool looks = journey->motion != MOTION_CONTINUE || has_breakpoints(debugger);
    RunState state =
        run_advance(debugger->run, &(RunUntil){.budget = budget,
                                               .finding = true,
                                               .pauses_at = looks ? pauses_forward : NULL,
                                               .data = debugger,
                                               .invocation = RUN_EVERY_INVOCATION});
    show_prints(debugger);
    if (show_findings(debugger))
        return;
    if (state != RUN_PAUSED)
        arrive(debugger, (DebugStop){STOP_END, journey->focus, .steps = run_steps(debugger->run)});
    else if (journey->target.reason)
        arrive(debugger, journey->target);
}

static DebugStop last_step(const Debugger *debugger) {
    const struct Journey *journey = &debugger->journey;
    for (uint32_t depth = journey->depth + 1; depth--;)
        if (depth < debugger->last_stops.count && debugger->last_stops.items[depth])
            return (DebugStop){STOP_STEP, journey->focus,
                               .steps = debugger->last_stops.items[depth] - 1};
    return (DebugStop){0};
}

static DebugStop last_hit(Debugger *debugger) {
    struct Journey *journey = &debugger->journey;
    DebugStop change = find_change(debugger, 0), stop = change.reason ? change : journey->target;
    RunFindings findings = run_findings(debugger->run);
    for (uint32_t i = 0; debugger->stops_at_findings && i < findings.count; i++)
        if (findings.items[i].steps < journey->origin &&
            (findings.items[i].steps >= stop.steps || stop.reason == STOP_ENTRY))
            stop = stop_at_finding(debugger, i);
    return stop;
}

static void search(Debugger *debugger, uint64_t budget) {
    const struct Journey *journey = &debugger->journey;
    bool is_for_all = journey->motion == MOTION_REVERSE && has_breakpoints(debugger);
    if (!replay(debugger,
                (RunUntil){.budget = budget,
                           .steps = journey->origin,
                           .pauses_at = notes_backward,
                           .data = debugger,
                           .invocation = is_for_all ? RUN_EVERY_INVOCATION : journey->focus}))
        return;
    DebugStop stop = journey->motion == MOTION_BACK ? last_step(debugger) : last_hit(debugger);
    return_to(debugger, stop.reason
                            ? stop
                            : (DebugStop){STOP_ENTRY, journey->focus, .steps = journey->origin});
}

bool debugger_advance(Debugger *debugger, uint64_t budget) {
    const struct Journey *journey = &debugger->journey;
    debugger->outputs.count = 0;
    arena_rewind(&debugger->output_arena, 0);
    if (journey->leg == LEG_FORWARD)
        go_forward(debugger, budget);
    else if (journey->leg == LEG_SEARCH)
        search(debugger, budget);
    else if (replay(debugger, (RunUntil){.budget = budget, .steps = journey->target.steps}))
        arrive(debugger, journey->target);
    return !debugger_is_moving(debugger);
}

void debugger_move(Debugger *debugger, Motion motion, uint32_t invocation, bool by_instruction) {
    struct Journey *journey = &debugger->journey;
    arena_rewind(&debugger->stop_arena, 0);
    InstList stack = run_stack(&debugger->stop_arena, debugger->run, invocation);
    uint64_t now = run_steps(debugger->run);
    bool is_backward = motion == MOTION_BACK || motion == MOTION_REVERSE;
    *journey = (struct Journey){.leg = is_backward ? LEG_SEARCH : LEG_FORWARD,
                                .motion = motion,
                                .focus = invocation,
                                .origin = now,
                                .seen = debugger->stop.reason && !is_backward ? now : UINT64_MAX,
                                .is_backward = is_backward};
    if (stack.count && motion != MOTION_ENTER) {
        journey->depth = stack.count - 1;
        journey->line = debugger->lines.entries[stack.items[0]];
        journey->waits_at = run_is_active(debugger->run, invocation) ? 0 : stack.items[0];
    }
    debugger->stop = (DebugStop){.invocation = invocation};
    debugger->shows_source = debugger->prefers_source && !by_instruction;
    debugger->last_stops.count = 0;
    if (is_backward)
        restart(debugger);
    ARRAY_EACH (watchpoint, debugger->breakpoints.watchpoints)
        watchpoint->digest = 0;
    find_change(debugger, run_dispatch(debugger->run).next);
}

/* A search has left the place where it started, and so has to return there. */
void debugger_pause(Debugger *debugger) {
    const struct Journey *journey = &debugger->journey;
    const Run *run = debugger->run;
    Arena arena = {0};
    if (journey->leg == LEG_SEARCH)
        return_to(debugger, (DebugStop){STOP_PAUSE, journey->focus, .steps = journey->origin});
    else if (journey->leg == LEG_FORWARD)
        return_to(debugger,
                  (DebugStop){STOP_PAUSE,
                              run_stack(&arena, run, journey->focus).count ? journey->focus
                                                                           : run_dispatch(run).next,
                              .steps = run_steps(run)});
    arena_free(&arena);
}
