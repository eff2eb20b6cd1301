/* The requests that set breakpoints. Each replaces all of its kind, or all of its file. */
#include "server/dap/session.h"

static void write_breakpoint(DapRequest *request, AddedBreakpoint added, uint32_t line) {
    Writer *out = request->body;
    writer_object(out, NULL);
    writer_number(out, "id", added.id);
    writer_bool(out, "verified", !added.problem.length);
    if (added.problem.length) {
        reply_str(out, "message", added.problem);
        writer_text(out, "reason", "failed");
    } else if (line) {
        writer_number(out, "line", line - 1 + request->session->first_line);
    }
    writer_end_object(out);
}

/* `absence` is the problem if there are no instructions. */
static AddedBreakpoint add(DapRequest *request, uint32_t set, U32Array *insts, const json_t *given,
                           const char *absence) {
    bool is_off = request->session->never_stops;
    AddedBreakpoint added = breakpoints_add(
        &request->debugger->breakpoints, set, (InstList){insts->items, is_off ? 0 : insts->count},
        request_string(given, "condition"), request_string(given, "logMessage"));
    if (is_off || !insts->count)
        added.problem = str_of(is_off ? "this is a run without debugging" : absence);
    array_free(insts);
    return added;
}

static void set_on_lines(DapRequest *request) {
    Debugger *debugger = request->debugger;
    const json_t *all = json_object_get(request->arguments, "breakpoints");
    uint32_t file = 0;
    bool is_ours =
        sources_find(request->session, json_object_get(request->arguments, "source"), &file);
    if (is_ours)
        breakpoints_clear(&debugger->breakpoints, file);
    writer_array(request->body, "breakpoints");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *given = json_array_get(all, i);
        uint32_t line = dap_number(given, "line") + 1 - request->session->first_line;
        U32Array insts = {0};
        line = is_ours ? lines_find(&debugger->lines, debugger->run, file, line, &insts) : 0;
        write_breakpoint(request,
                         add(request, file, &insts, given,
                             is_ours ? "the entry point runs no code on this line"
                                     : "this is neither the module nor the source that it embeds"),
                         line);
    }
    writer_end_array(request->body);
}

static void set_on_functions(DapRequest *request) {
    Debugger *debugger = request->debugger;
    const json_t *all = json_object_get(request->arguments, "breakpoints");
    breakpoints_clear(&debugger->breakpoints, BREAKPOINTS_OF_FUNCTIONS);
    writer_array(request->body, "breakpoints");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *given = json_array_get(all, i);
        U32Array insts = {0};
        lines_find_function(&debugger->lines, debugger->run, request_string(given, "name"), &insts);
        write_breakpoint(request,
                         add(request, BREAKPOINTS_OF_FUNCTIONS, &insts, given,
                             "the entry point calls no function of this name"),
                         0);
    }
    writer_end_array(request->body);
}

static void set_on_findings(DapRequest *request) {
    const json_t *filters = json_object_get(request->arguments, "filters");
    bool stops = false;
    for (size_t i = 0; i < json_array_size(filters); i++)
        stops |= str_equal(request_text(json_array_get(filters, i)), STR("findings"));
    request->debugger->stops_at_findings = stops && !request->session->never_stops;
}

/* A dataId is "INVOCATION INDEX PLACE", where INDEX is of the instruction that PLACE is read at. */
static void describe_data(DapRequest *request) {
    Debugger *debugger = request->debugger;
    Str path = request_string(request->arguments, "name");
    DapHandle frame;
    if (dap_number(request->arguments, "variablesReference")) {
        const DapHandle *parent = variables_handle(request, "variablesReference");
        if (!parent)
            return;
        frame = *parent;
        path = variables_child_path(request, &frame, path);
    } else if (!variables_read_frame(request, &frame)) {
        return;
    }
    DebugScope scope = scope_at(request->arena, &debugger->breakpoints.places, frame.inst);
    ParsedProbe parsed = probe_parse(request->arena, &scope, path, PROBE_FOR_VALUE);
    const char *refusal =
        parsed.probe
            ? breakpoints_refuse_watch(probe_value(parsed.probe, debugger->run, frame.invocation))
            : parsed.problem.data;
    if (refusal) {
        writer_null(request->body, "dataId");
        writer_text(request->body, "description", refusal);
        return;
    }
    reply_str(request->body, "dataId",
              str_format(request->arena, "%u %u %.*s", frame.invocation,
                         frame.inst ? ir_index(debugger->ir, frame.inst) : 0, STR_ARG(path)));
    reply_str(request->body, "description", path);
    writer_array(request->body, "accessTypes");
    writer_text(request->body, NULL, "write");
    writer_end_array(request->body);
}

static void set_on_data(DapRequest *request) {
    Debugger *debugger = request->debugger;
    const json_t *all = json_object_get(request->arguments, "breakpoints");
    breakpoints_clear(&debugger->breakpoints, BREAKPOINTS_OF_DATA);
    writer_array(request->body, "breakpoints");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *given = json_array_get(all, i);
        Str id = request_string(given, "dataId");
        char *rest = NULL;
        uint32_t invocation = (uint32_t)strtoul(id.data ? id.data : "", &rest, 10);
        InstRef at = ir_at_index(debugger->ir, (uint32_t)strtoul(rest, &rest, 10));
        write_breakpoint(request,
                         breakpoints_watch(&debugger->breakpoints, invocation, at,
                                           str_of(rest + (*rest == ' ')),
                                           request_string(given, "condition")),
                         0);
    }
    writer_end_array(request->body);
}

const DapCommand breakpoint_commands[] = {
    {"setBreakpoints", DAP_LAUNCHED, set_on_lines},
    {"setFunctionBreakpoints", DAP_LAUNCHED, set_on_functions},
    {"setExceptionBreakpoints", DAP_LAUNCHED, set_on_findings},
    {"dataBreakpointInfo", DAP_STOPPED, describe_data},
    {"setDataBreakpoints", DAP_LAUNCHED, set_on_data},
    {0},
};
