/* The requests of a live run, and its lenses. The one argument of a lens's command serves as the
 * parameters of any of these requests. */
#include "server/lsp/running.h"

#include "analysis/ide/traced.h"
#include "analysis/ir/calls.h"
#include "server/core/running/live.h"
#include "server/core/running/run_json.h"
#include "server/lsp/commands.h"

#define COMMAND(name) "spirv-analyzer." name

enum { MAX_ENTRY_POINTS = 100 }; /* with lenses */

/* As the parameters name it, or else the one at their position. Empty if there is no choice, so
 * that the run survives a new name. */
static Str chosen_entry(Request *request) {
    Str named = request_string(request->params, "entry");
    Position position;
    if (named.length || !position_read(json_object_get(request->params, "position"), &position))
        return named;
    return traced_entry_on_line(request->ir, position.line + 1);
}

static void run(Request *request) {
    const json_t *given = json_object_get(request->params, "invocation");
    json_int_t invocation = json_integer_value(given);
    if (given && (!json_is_integer(given) || invocation < 0 || invocation > INT32_MAX))
        request_fail(request, RPC_INVALID_PARAMS, "an invocation is a number from 0");
    else
        live_start(request->server, request->document, chosen_entry(request),
                   given ? (uint32_t)invocation : RUN_EVERY_INVOCATION);
}

static void stop_run(Request *request) {
    live_stop(request->server, request->document);
}

static void inputs(Request *request) {
    const char *path = live_inputs_path(request->arena, request->document);
    if (!path) {
        request_fail(request, RPC_REQUEST_FAILED, "the module has no file yet");
        return;
    }
    Str entry = chosen_entry(request);
    if (!entry.length)
        entry = live_status(request->server, request->document).entry;
    Run *fresh = run_open(request->ir, &(RunInputs){.entry = entry});
    Builder text = {0};
    if (run_problem(fresh).message.length)
        builder_text(&text, "{}\n");
    else
        run_json_template(&text, fresh);
    writer_object(request->out, NULL);
    writer_text(request->out, "path", path);
    reply_str(request->out, "template", builder_view(&text));
    writer_end_object(request->out);
    builder_free(&text);
    run_free(fresh);
}

/* Lenses */

static bool has_command(const Request *request, const char *command) {
    return client_lists(request->client, "experimental.commands.commands", command);
}

static void begin_lens(Request *request, uint32_t offset) {
    writer_object(request->out, NULL);
    reply_range(request->out, "range", request->document, (Span){offset, offset});
}

static void write_lens(Request *request, uint32_t offset, Str title, const char *command) {
    if (!has_command(request, command))
        return;
    Writer *out = request->out;
    const Ir *ir = request->ir;
    LiveStatus status = live_status(request->server, request->document);
    begin_lens(request, offset);
    commands_begin(out, "command", title, command);
    writer_object(out, NULL);
    writer_object(out, "textDocument");
    reply_str(out, "uri", request->document->uri);
    writer_end_object(out);
    reply_position(out, "position", request->document, offset);
    if (status.view && status.view->invocation && !strcmp(command, COMMAND("debug")) &&
        str_equal(traced_entry_on_line(ir, text_line_number(ir->text, offset)), status.entry))
        writer_number(out, "invocation", status.view->invocation);
    writer_end_object(out);
    commands_end(out);
    writer_end_object(out);
}

static void write_findings_lens(Request *request, uint32_t offset, Str title,
                                RunFindings findings) {
    Span *places = ARENA_NEW(request->arena, Span, findings.count);
    for (uint32_t i = 0; i < findings.count; i++)
        places[i] = ir_span(request->ir, findings.items[i].inst);
    begin_lens(request, offset);
    commands_write_lens_action(request, offset, (LensAction){title, places, findings.count});
    writer_end_object(request->out);
}

static void write_live_lenses(Request *request, uint32_t offset, LiveStatus status) {
    const Run *ended = status.view ? status.view->run : NULL;
    Str title = str_format(request->arena, TRACED_MARK " %.*s", STR_ARG(status.title));
    if (ended && run_findings(ended).count)
        write_findings_lens(request, offset, title, run_findings(ended));
    else
        write_lens(request, offset, title, COMMAND("run"));
    if (ended && run_dispatch(ended).invocations > 1 &&
        run_dispatch(ended).model != SpvExecutionModelFragment)
        write_lens(request, offset,
                   str_format(request->arena, "Invocation %u of %u", status.view->invocation,
                              run_dispatch(ended).invocations),
                   COMMAND("chooseInvocation"));
    write_lens(request, offset, STR("Inputs"), COMMAND("editInputs"));
    write_lens(request, offset, STR("Stop"), COMMAND("stopRun"));
}

/* An entry point has them where it is declared, and on its function. */
static void write_lenses_at(Request *request, InstRef entry_point, InstRef inst) {
    const Ir *ir = request->ir;
    uint32_t offset = ir_span(ir, inst).start;
    if (!inst || offset < request->span.start || offset >= request->span.end)
        return;
    LiveStatus status = live_status(request->server, request->document);
    bool is_chosen =
        status.view ? run_dispatch(status.view->run).entry_point == entry_point
                    : !status.entry.length ||
                          str_equal(status.entry, ir_id_name(ir, ir_arg_id(ir, entry_point, 1)));
    if (status.is_on && is_chosen)
        write_live_lenses(request, offset, status);
    else
        write_lens(request, offset, STR("Run"), COMMAND("run"));
    write_lens(request, offset, STR("Debug"), COMMAND("debug"));
}

void running_write_lenses(Request *request) {
    const Ir *ir = request->ir;
    if (!request->settings->lenses.run || !has_command(request, COMMAND("run")) ||
        ir_is_fragment(ir))
        return;
    InstList preamble = ir_preamble(ir);
    uint32_t count = 0;
    ARRAY_EACH (inst, preamble) {
        if (ir_inst(ir, *inst)->opcode != SpvOpEntryPoint ||
            !run_supports((uint32_t)ir_arg_literal(ir, *inst, 0)) || ++count > MAX_ENTRY_POINTS)
            continue;
        write_lenses_at(request, *inst, *inst);
        write_lenses_at(request, *inst, calls_function_named(ir, ir_arg_id(ir, *inst, 1)));
    }
}

static const Method methods[] = {
    {"spirv/run", NEEDS_DOCUMENT, run},
    {"spirv/runInputs", NEEDS_DOCUMENT, inputs},
    {"spirv/stopRun", NEEDS_DOCUMENT, stop_run},
    {0},
};

const Area running_area = {.methods = methods};
