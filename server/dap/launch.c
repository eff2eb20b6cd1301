/* The start and the end of a session. docs/debugging.md lists the arguments of a launch. */
#include "analysis/ide/outcome.h"
#include "analysis/ide/traced.h"
#include "server/core/running/run_inputs.h"
#include "server/core/tools/decoding.h"
#include "server/dap/session.h"
#include "server/host/file.h"
#include "server/host/path.h"

static void initialize(DapRequest *request) {
    static const char *const capabilities[] = {
        "supportsConfigurationDoneRequest",
        "supportsFunctionBreakpoints",
        "supportsConditionalBreakpoints",
        "supportsLogPoints",
        "supportsDataBreakpoints",
        "supportsEvaluateForHovers",
        "supportsStepBack",
        "supportsSteppingGranularity",
        "supportsExceptionInfoRequest",
        "supportsTerminateRequest",
    };
    DapSession *session = request->session;
    Writer *out = request->body;
    session->first_line = !json_is_false(json_object_get(request->arguments, "linesStartAt1"));
    session->first_column = !json_is_false(json_object_get(request->arguments, "columnsStartAt1"));
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        writer_bool(out, capabilities[i], true);
    writer_array(out, "exceptionBreakpointFilters");
    writer_object(out, NULL);
    writer_text(out, "filter", "findings");
    writer_text(out, "label", "Findings");
    writer_text(out, "description",
                "Races, accesses out of bounds, unset values, NaNs and the like");
    writer_bool(out, "default", true);
    writer_end_object(out);
    writer_end_array(out);
}

void launch_close(DapSession *session) {
    if (session->debugger)
        debugger_free(session->debugger);
    if (session->host_file)
        host_close(session->host_file);
    if (session->module)
        module_close(session->module);
    session->handles.count = 0;
    session->has_started = false;
    session->debugger = NULL;
    session->host_file = NULL;
    session->module = NULL;
    array_free(&session->paths);
    arena_free(&session->arena);
}

/* A line of 0 is left out. */
static void fail(DapRequest *request, uint32_t line, const char *before, Str problem) {
    request->problem = str_format(request->arena, "%s%s: %s%.*s", request->session->program.data,
                                  line ? str_format(request->arena, ":%u", line).data : "", before,
                                  STR_ARG(problem));
}

/* A pipe or a device could keep the adapter waiting for ever. */
static DecodedFile read_program(DapRequest *request) {
    Str path = request->session->program, text = request_string(request->arguments, "text");
    if (text.data)
        return (DecodedFile){.text = text_copy(text), .is_whole = true};
    Builder bytes = {0};
    const char *failure = file_kind(path.data) == FILE_SPECIAL ? "it is no regular file"
                                                               : file_read(path.data, &bytes);
    DecodedFile file = failure ? (DecodedFile){.problem = str_of(failure)}
                               : decoding_read(request->arena, path, &bytes);
    builder_free(&bytes);
    if (file.text && file.is_whole)
        return file;
    if (file.text)
        text_free(file.text);
    fail(request, 0, failure ? "cannot be read: " : "", file.problem);
    return (DecodedFile){0};
}

static Module *open_module(DapRequest *request, DecodedFile file) {
    DapSession *session = request->session;
    HostLanguage language = file.is_binary ? HOST_NONE : host_language_of_path(session->program);
    if (!language)
        return session->module = module_open(file.text, NULL);
    session->host_file = host_open(file.text, language);
    HostRegions regions = host_regions(session->host_file);
    HostRegion *region =
        regions.count == 1
            ? regions.items[0]
            : host_region_on_line(session->host_file, dap_number(request->arguments, "line"));
    if (!region)
        fail(request, 0, "",
             regions.count ? STR("it holds several modules; choose one by its \"line\"")
                           : STR("it holds no assembly"));
    return region ? region_module(region) : NULL;
}

static bool has_errors(DapRequest *request, Module *module, bool is_binary) {
    Checker *checker =
        checker_new(module, (CheckOptions){.from_binary = is_binary, .keeps_version = is_binary});
    const Diagnostic *error = outcome_obstacle(checker);
    if (error)
        fail(request, text_line_number(module_ir(module)->text, error->span.start),
             "cannot run a module with errors: ", error->message);
    checker_free(checker);
    return request->problem.length;
}

static bool read_inputs(DapRequest *request, const Ir *ir) {
    static const char *const overrides[] = {"entry", "invocation"};
    DapSession *session = request->session;
    InputsReader reader = {.arena = &session->arena};
    json_t *given = json_object_get(request->arguments, "inputs"), *own = json_object();
    const char *beside = str_format(request->arena, "%s" INPUTS_ENDING, session->program.data).data;
    Str entry = traced_entry_on_line(ir, dap_number(request->arguments, "line"));
    if (json_is_string(given))
        inputs_add_file(&reader, json_string_value(given));
    else if (given)
        inputs_add_json(&reader, given, path_folder(beside));
    else if (file_kind(beside) == FILE_REGULAR)
        inputs_add_file(&reader, beside);
    reader.inputs.entry = entry.length ? entry : reader.inputs.entry;
    for (size_t i = 0; i < COUNT_OF(overrides); i++)
        if (json_object_get(request->arguments, overrides[i]))
            json_object_set(own, overrides[i], json_object_get(request->arguments, overrides[i]));
    inputs_add_json(&reader, own, (Str){0});
    json_decref(own);
    session->inputs = inputs_finish(&reader);
    if (reader.problem.length)
        request->problem = str_copy(request->arena, reader.problem);
    return !request->problem.length;
}

static bool open_debugger(DapRequest *request) {
    DapSession *session = request->session;
    DecodedFile file = read_program(request);
    Module *module = file.text ? open_module(request, file) : NULL;
    if (!module || has_errors(request, module, file.is_binary) ||
        !read_inputs(request, module_ir(module)))
        return false;
    session->debugger = debugger_open(module_ir(module), &session->inputs);
    RunProblem problem = run_problem(session->debugger->run);
    if (problem.message.length) {
        fail(request, problem.inst ? ir_line_number(module_ir(module), problem.inst) : 0, "",
             problem.message);
        return false;
    }
    Str document = request_string(request->arguments, "document");
    sources_locate(session, document.length  ? str_copy(&session->arena, document)
                            : file.is_binary ? STR("")
                                             : session->program);
    return true;
}

/* Breakpoints are asked for only now, so that each can be answered with its true line. */
static void launch(DapRequest *request) {
    DapSession *session = request->session;
    const json_t *arguments = request->arguments;
    Str program = request_string(arguments, "program");
    if (session->debugger || !program.length) {
        request->problem = session->debugger ? STR("a module has been launched already")
                                             : STR("\"program\" must name the module to debug");
        return;
    }
    session->program = str_copy(&session->arena, program);
    if (!open_debugger(request)) {
        launch_close(session);
        return;
    }
    session->never_stops = json_is_true(json_object_get(arguments, "noDebug"));
    session->stops_on_entry =
        json_is_true(json_object_get(arguments, "stopOnEntry")) && !session->never_stops;
    session->debugger->stops_at_findings = !session->never_stops;
    session->debugger->prefers_source &= !json_is_false(json_object_get(arguments, "source"));
    request->event = "initialized";
}

static void terminate(DapRequest *request) {
    launch_close(request->session);
    request->event = "terminated";
}

static void disconnect(DapRequest *request) {
    request->session->has_exited = true;
}

const DapCommand launch_commands[] = {
    {"initialize", DAP_ANY_TIME, initialize}, {"launch", DAP_ANY_TIME, launch},
    {"terminate", DAP_ANY_TIME, terminate},   {"disconnect", DAP_ANY_TIME, disconnect},
    {"source", DAP_LAUNCHED, sources_answer}, {0},
};
