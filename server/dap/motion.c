/* The requests that move the run, and the events that tell where it got to. */
#include "analysis/ide/outcome.h"
#include "server/core/running/run_inputs.h"
#include "server/dap/session.h"

enum { STEPS_BETWEEN_REQUESTS = 100000 };

static void send_output(DapSession *session, const char *category, Str text, InstRef inst) {
    if (!text.length)
        return;
    Writer out = dap_begin_event("output");
    writer_text(&out, "category", category);
    reply_str(&out, "output", text);
    if (inst)
        sources_write_place(&out, session, inst);
    dap_send(session, &out);
}

static void send_end(DapSession *session) {
    const Run *run = session->debugger->run;
    Arena arena = {0};
    Builder text = {0};
    outcome_write_outputs(&text, &arena, run);
    send_output(session, "stdout", builder_view(&text), 0);
    builder_truncate(&text, 0);
    outcome_write_zeroed(
        &text, &arena, run,
        str_format(&arena, "Inputs go in %s" INPUTS_ENDING ".", session->program.data).data);
    outcome_write_end(&text, run);
    builder_text(&text, ".\n");
    send_output(session, "console", builder_view(&text), 0);
    builder_free(&text);
    arena_free(&arena);
    Writer out = dap_begin_event("exited");
    writer_number(&out, "exitCode", run_findings(run).count != 0);
    dap_send(session, &out);
    out = dap_begin_event("terminated");
    dap_send(session, &out);
}

static void send_stop(DapSession *session, const DebugStop *stop) {
    static const char *const reasons[] = {
        [STOP_ENTRY] = "entry",
        [STOP_STEP] = "step",
        [STOP_BREAKPOINT] = "breakpoint",
        [STOP_FUNCTION] = "function breakpoint",
        [STOP_WATCHPOINT] = "data breakpoint",
        [STOP_FINDING] = "exception",
        [STOP_PAUSE] = "pause",
    };
    Writer out = dap_begin_event("stopped");
    writer_text(&out, "reason", reasons[stop->reason]);
    writer_number(&out, "threadId", dap_thread_id(stop->invocation));
    writer_bool(&out, "allThreadsStopped", true);
    if (stop->reason == STOP_FINDING)
        writer_text(&out, "description", "Paused on a finding");
    if (stop->text.length)
        reply_str(&out, "text", stop->text);
    if (stop->breakpoint) {
        writer_array(&out, "hitBreakpointIds");
        writer_number(&out, NULL, stop->breakpoint);
        writer_end_array(&out);
    }
    dap_send(session, &out);
}

bool motion_step(DapSession *session) {
    Debugger *debugger = session->debugger;
    bool repeats_stop = session->repeats_stop;
    session->repeats_stop = false;
    if (debugger && !debugger_is_moving(debugger) && repeats_stop)
        send_stop(session, &debugger->stop);
    if (!debugger || !debugger_is_moving(debugger))
        return false;
    bool has_stopped = debugger_advance(debugger, STEPS_BETWEEN_REQUESTS);
    ARRAY_EACH (output, debugger->outputs)
        send_output(session, output->is_finding ? "stderr" : "stdout", output->text, output->inst);
    if (has_stopped && debugger->stop.reason == STOP_END)
        send_end(session);
    else if (has_stopped)
        send_stop(session, &debugger->stop);
    return true;
}

static void set_out(DapRequest *request, Motion motion, uint32_t invocation) {
    request->session->handles.count = 0;
    arena_rewind(&request->session->handle_arena, 0);
    debugger_move(request->debugger, motion, invocation,
                  str_equal(request_string(request->arguments, "granularity"), STR("instruction")));
}

static void begin(DapRequest *request) {
    DapSession *session = request->session;
    if (!session->has_started)
        set_out(request, session->stops_on_entry ? MOTION_ENTER : MOTION_CONTINUE,
                session->inputs.invocation);
    session->has_started = true;
}

static void move(DapRequest *request, Motion motion) {
    uint32_t invocation = 0;
    if (dap_read_thread(request, &invocation))
        set_out(request, motion, invocation);
}

static void go_on(DapRequest *request) {
    writer_bool(request->body, "allThreadsContinued", true);
    move(request, MOTION_CONTINUE);
}

static void step_over(DapRequest *request) {
    move(request, MOTION_OVER);
}

static void step_into(DapRequest *request) {
    move(request, MOTION_INTO);
}

static void step_out(DapRequest *request) {
    move(request, MOTION_OUT);
}

static void step_back(DapRequest *request) {
    move(request, MOTION_BACK);
}

static void reverse(DapRequest *request) {
    move(request, MOTION_REVERSE);
}

static void interrupt(DapRequest *request) {
    debugger_pause(request->debugger);
}

const DapCommand motion_commands[] = {
    {"configurationDone", DAP_LAUNCHED, begin},
    {"continue", DAP_STOPPED, go_on},
    {"next", DAP_STOPPED, step_over},
    {"stepIn", DAP_STOPPED, step_into},
    {"stepOut", DAP_STOPPED, step_out},
    {"stepBack", DAP_STOPPED, step_back},
    {"reverseContinue", DAP_STOPPED, reverse},
    {"pause", DAP_LAUNCHED, interrupt},
    {0},
};
