/* Threads, stacks, scopes and expressions. */
#include "analysis/ide/markup.h"
#include "analysis/ir/names.h"
#include "server/dap/session.h"

enum { MAX_LINE = 2000 };

/* The invocations of the workgroup in hand. */
static void threads(DapRequest *request) {
    const Run *run = request->debugger ? request->debugger->run : NULL;
    RunDispatch dispatch = run ? run_dispatch(run) : (RunDispatch){0};
    Writer *out = request->body;
    writer_array(out, "threads");
    for (uint32_t i = dispatch.first; i - dispatch.first < dispatch.count; i++) {
        if (run_has_ended(run, i))
            continue;
        Builder name = {0};
        run_write_invocation(&name, run, i);
        writer_object(out, NULL);
        writer_number(out, "id", dap_thread_id(i));
        reply_str(out, "name", builder_view(&name));
        writer_end_object(out);
        builder_free(&name);
    }
    writer_end_array(out);
}

static void write_frame(DapRequest *request, uint32_t invocation, InstRef inst) {
    const Ir *ir = request->debugger->ir;
    IdRef function = ir_inst(ir, ir_inst(ir, inst)->function)->result;
    Str name = names_of(request->arena, ir, function);
    Writer *out = request->body;
    writer_object(out, NULL);
    writer_number(out, "id",
                  variables_add_handle(request->session,
                                       (DapHandle){HANDLE_FRAME, invocation, .inst = inst}));
    reply_str(out, "name", name.length ? name : ir_id_name(ir, function));
    sources_write_place(out, request->session, inst);
    writer_end_object(out);
}

/* An invocation that has yet to start is shown at its function, so that it can be stepped. */
static void stack_trace(DapRequest *request) {
    const Run *run = request->debugger->run;
    const Ir *ir = request->debugger->ir;
    uint32_t invocation = 0, first = dap_number(request->arguments, "startFrame"),
             levels = dap_number(request->arguments, "levels");
    if (!dap_read_thread(request, &invocation))
        return;
    InstList stack = run_stack(request->arena, run, invocation);
    InstRef entry = ir_definition(ir, ir_arg_id(ir, run_dispatch(run).entry_point, 1));
    if (!stack.count && !run_has_ended(run, invocation))
        stack = (InstList){&entry, 1};
    writer_array(request->body, "stackFrames");
    for (uint32_t i = first; i < stack.count && (!levels || i - first < levels); i++)
        write_frame(request, invocation, stack.items[i]);
    writer_end_array(request->body);
    writer_number(request->body, "totalFrames", stack.count);
}

static void scopes(DapRequest *request) {
    static const char *const names[] = {
        [HANDLE_LOCALS] = "Locals", [HANDLE_RESULTS] = "Results", [HANDLE_GLOBALS] = "Globals"};
    DapHandle scope;
    if (!variables_read_frame(request, &scope))
        return;
    Writer *out = request->body;
    writer_array(out, "scopes");
    for (scope.kind = HANDLE_LOCALS; scope.kind < HANDLE_VALUE; scope.kind++) {
        writer_object(out, NULL);
        writer_text(out, "name", names[scope.kind]);
        if (scope.kind != HANDLE_GLOBALS)
            writer_text(out, "presentationHint",
                        scope.kind == HANDLE_LOCALS ? "locals" : "registers");
        writer_number(out, "variablesReference", variables_add_handle(request->session, scope));
        writer_bool(out, "expensive", false);
        writer_end_object(out);
    }
    writer_end_array(out);
}

/* The console's two commands. Telling of the same stop again makes any client show it afresh. */
static bool switch_view(DapRequest *request, Str text) {
    Debugger *debugger = request->debugger;
    bool to_source = str_equal(text, STR(":source"));
    if (!to_source && !str_equal(text, STR(":assembly")))
        return false;
    if (to_source && !debugger->lines.has_source) {
        request->problem = STR("the module embeds no source; glslang adds it with -g");
        return true;
    }
    debugger->prefers_source = debugger->shows_source = to_source;
    request->session->repeats_stop = true;
    writer_text(request->body, "result",
                to_source ? "Steps go by source line." : "Steps go by instruction.");
    writer_number(request->body, "variablesReference", 0);
    return true;
}

static void evaluate(DapRequest *request) {
    Debugger *debugger = request->debugger;
    Str text = request_string(request->arguments, "expression");
    DapHandle found;
    if (switch_view(request, text) || !variables_read_frame(request, &found))
        return;
    DebugScope scope = scope_at(request->arena, &debugger->breakpoints.places, found.inst);
    ParsedProbe parsed = probe_parse(request->arena, &scope, text, PROBE_FOR_VALUE);
    request->problem = parsed.problem;
    if (!parsed.probe)
        return;
    found.value = probe_value(parsed.probe, debugger->run, found.invocation);
    found.path = text;
    /* A client may take the "17" of "%17" for the word under the pointer. */
    bool is_hover = str_equal(request_string(request->arguments, "context"), STR("hover"));
    if ((is_hover || probe_root(parsed.probe)) && !run_value_kind(found.value)) {
        request->problem = STR("it has no value here");
        return;
    }
    Builder value = {0}, line = {0};
    probe_write(&value, parsed.probe, debugger->run, found.invocation);
    markup_line(&line, builder_view(&value), MAX_LINE);
    reply_str(request->body, "result", builder_view(&line));
    variables_write_structure(request, found);
    builder_free(&value);
    builder_free(&line);
}

static void exception_info(DapRequest *request) {
    const DebugStop *stop = &request->debugger->stop;
    if (stop->reason != STOP_FINDING) {
        request->problem = STR("the run has not stopped at a finding");
        return;
    }
    writer_text(request->body, "exceptionId", stop->code);
    reply_str(request->body, "description", stop->text);
    writer_text(request->body, "breakMode", "always");
}

const DapCommand inspection_commands[] = {
    {"threads", DAP_ANY_TIME, threads},
    {"stackTrace", DAP_STOPPED, stack_trace},
    {"scopes", DAP_STOPPED, scopes},
    {"variables", DAP_STOPPED, variables_answer},
    {"evaluate", DAP_STOPPED, evaluate},
    {"exceptionInfo", DAP_STOPPED, exception_info},
    {0},
};
