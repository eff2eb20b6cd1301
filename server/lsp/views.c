/* Requests for the editors' own views: pseudo-code, slices, debug instructions, and an instruction
 * by its number. */
#include "analysis/ide/navigation/instruction.h"
#include "analysis/ide/navigation/regions.h"
#include "analysis/ide/navigation/slice.h"
#include "analysis/print/pseudo/pseudo.h"
#include "server/core/request.h"

/* Three numbers for each run of instructions on one line of pseudo-code: the first and the last
 * line of the run, and that line. */
static void write_runs(Request *request, const U32Array *lines) {
    const Ir *ir = request->ir;
    writer_array(request->out, "runs");
    for (uint32_t first = 0, end = 1; first < lines->count && pace_tick(ir->pace); first = end++) {
        while (end < lines->count && lines->items[end] == lines->items[first])
            end++;
        if (!lines->items[first])
            continue;
        Span span = {ir_span(ir, ir_at_index(ir, first)).start,
                     ir_span(ir, ir_at_index(ir, end - 1)).end};
        PositionRange range = document_range(request->document, span);
        writer_number(request->out, NULL, range.start.line);
        writer_number(request->out, NULL, range.end.line);
        writer_number(request->out, NULL, lines->items[first] - 1);
    }
    writer_end_array(request->out);
}

static void pseudo_code(Request *request) {
    Pseudo pseudo = pseudo_of(request->ir, 0);
    writer_object(request->out, NULL);
    reply_str(request->out, "text", builder_view(&pseudo.text));
    write_runs(request, &pseudo.lines);
    writer_end_object(request->out);
    pseudo_free(&pseudo);
}

static void slice(Request *request) {
    Str direction = request_string(request->params, "direction");
    bool is_forward = str_equal(direction, STR("forward"));
    if (!is_forward && !str_equal(direction, STR("backward"))) {
        request_fail(request, RPC_INVALID_PARAMS, "direction must be backward or forward");
        return;
    }
    Slice found = slice_at(request->arena, request->module, request->offset,
                           is_forward ? SLICE_FORWARD : SLICE_BACKWARD);
    if (found.is_too_large) {
        request_fail(request, RPC_REQUEST_FAILED, "the slice passes through too many variables");
        return;
    }
    writer_array(request->out, NULL);
    ARRAY_EACH (inst, found.insts)
        if (pace_tick(request->ir->pace))
            reply_range(request->out, NULL, request->document, ir_span(request->ir, *inst));
    writer_end_array(request->out);
}

static void debug_runs(Request *request) {
    Regions runs = regions_of_debug(request->arena, request->ir, request->span);
    writer_array(request->out, NULL);
    ARRAY_EACH (run, runs)
        if (pace_tick(request->ir->pace))
            reply_range(request->out, NULL, request->document, run->span);
    writer_end_array(request->out);
}

static void instruction(Request *request) {
    FoundInstruction found =
        instruction_find(request->arena, request->ir, request_string(request->params, "at"));
    if (found.inst)
        reply_range(request->out, NULL, request->document, ir_span(request->ir, found.inst));
    else
        request_fail(request, RPC_INVALID_PARAMS, "%.*s", STR_ARG(found.problem));
}

static const Method methods[] = {
    {"spirv/pseudo", NEEDS_DOCUMENT, pseudo_code},
    {"spirv/slice", NEEDS_POSITION, slice},
    {"spirv/debugRuns", NEEDS_DOCUMENT, debug_runs},
    {"spirv/instruction", NEEDS_DOCUMENT, instruction},
    {0},
};

static void write_capabilities(Writer *out, const Client *client) {
    (void)out;
    (void)client;
}

const Area views_area = {methods, write_capabilities};
