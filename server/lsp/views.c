/* Requests for the editors' own views: pseudo-code, slices, debug instructions, an instruction by
 * its number, and graphs. */
#include "analysis/ide/navigation/diagram.h"
#include "analysis/ide/navigation/instruction.h"
#include "analysis/ide/navigation/navigation.h"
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

static void reply_diagram(Request *request, Diagram diagram) {
    Writer *out = request->out;
    Arena *arena = request->arena;
    const Ir *ir = request->ir;
    writer_object(out, NULL);
    if (diagram.function)
        reply_str(out, "function", diagram_node_id(arena, ir, diagram.function));
    else
        writer_null(out, "function");
    writer_array(out, "nodes");
    ARRAY_EACH (node, diagram.nodes) {
        if (!pace_tick(request->ir->pace))
            return;
        writer_object(out, NULL);
        reply_str(out, "id", diagram_node_id(arena, ir, *node));
        reply_str(out, "label", diagram_node_label(arena, ir, *node));
        reply_range(out, "range", request->document, navigation_name_span(ir, *node));
        const char *divergence = diagram_node_divergence(request->module, *node);
        if (divergence)
            writer_text(out, "divergence", divergence);
        writer_end_object(out);
    }
    writer_end_array(out);
    writer_array(out, "edges");
    ARRAY_EACH (edge, diagram.edges) {
        if (!pace_tick(request->ir->pace))
            return;
        writer_object(out, NULL);
        reply_str(out, "from", diagram_node_id(arena, ir, edge->from));
        reply_str(out, "to", diagram_node_id(arena, ir, edge->to));
        writer_text(out, "kind", diagram_edge_name(edge->kind));
        if (edge->label.length)
            reply_str(out, "label", edge->label);
        writer_end_object(out);
    }
    writer_end_array(out);
    writer_end_object(out);
}

static void graph(Request *request) {
    static const char *const names[] = {[DIAGRAM_CFG] = "cfg",
                                        [DIAGRAM_DOM] = "dom",
                                        [DIAGRAM_POSTDOM] = "postdom",
                                        [DIAGRAM_CALLS] = "calls"};
    Str name = request_string(request->params, "kind");
    size_t kind = 0;
    while (name.data && kind < COUNT_OF(names) && !str_equal(name, str_of(names[kind])))
        kind++;
    if (kind == COUNT_OF(names)) {
        request_fail(request, RPC_INVALID_PARAMS, "kind is not cfg, dom, postdom or calls");
        return;
    }
    /* By the end of the line, so that a cursor in the indentation of OpFunction is inside. */
    const Ir *ir = request->ir;
    Span line = text_line_at(ir->text, request->offset);
    InstRef inst = ir_at_offset(ir, request->offset);
    if (!inst || ir_span(ir, inst).end < line.start)
        inst = ir_at_offset(ir, line.end);
    InstRef function = kind == DIAGRAM_CALLS ? 0 : ir_inst(ir, inst)->function;
    if (function || kind == DIAGRAM_CALLS)
        reply_diagram(request,
                      diagram_build(request->arena, request->module, (DiagramKind)kind, function));
}

static const Method methods[] = {
    {"spirv/pseudo", NEEDS_DOCUMENT, pseudo_code},
    {"spirv/slice", NEEDS_POSITION, slice},
    {"spirv/debugRuns", NEEDS_DOCUMENT, debug_runs},
    {"spirv/instruction", NEEDS_DOCUMENT, instruction},
    {"spirv/graph", NEEDS_POSITION, graph},
    {0},
};

const Area views_area = {.methods = methods};
