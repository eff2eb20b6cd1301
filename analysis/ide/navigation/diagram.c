#include "analysis/ide/navigation/diagram.h"

#include "analysis/base/map.h"
#include "analysis/flow/facts.h"
#include "analysis/flow/uniformity/uniformity.h"
#include "analysis/ide/markup.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/calls.h"

/* Graphviz refuses long strings. */
enum { MAX_ID = 256, MAX_NAME = 80 };
/* The values that an edge of a switch lists. */
enum { MAX_CASES = 6 };

static const struct {
    const char *name;
    bool is_labelled;
    const char *style; /* Graphviz's */
} edge_styles[] = {
    [EDGE_BRANCH] = {.name = "branch"},
    [EDGE_TRUE] = {.name = "true", .is_labelled = true},
    [EDGE_FALSE] = {.name = "false", .is_labelled = true},
    [EDGE_CASE] = {.name = "case"},
    [EDGE_DEFAULT] = {.name = "default", .is_labelled = true},
    [EDGE_MERGE] = {.name = "merge", .is_labelled = true, .style = "dashed"},
    [EDGE_CONTINUE] = {.name = "continue", .is_labelled = true, .style = "dotted"},
    [EDGE_DOMINATES] = {.name = "dominates"},
    [EDGE_POST_DOMINATES] = {.name = "postdominates"},
    [EDGE_CALL] = {.name = "call"},
};

typedef struct Sketch {
    Arena *arena;
    const Ir *ir;
    U32Array nodes;
    ARRAY(DiagramEdge) edges;
} Sketch;

static void add_edge(Sketch *sketch, InstRef from, InstRef to, EdgeKind kind) {
    Str label = str_of(edge_styles[kind].is_labelled ? edge_styles[kind].name : "");
    if (from && to)
        array_push(&sketch->edges, (DiagramEdge){from, to, kind, label});
}

static EdgeKind branch_kind(const Ir *ir, InstRef terminator, InstRef target) {
    uint32_t opcode = ir_inst(ir, terminator)->opcode;
    IdRef id = ir_inst(ir, target)->result, first = ir_arg_id(ir, terminator, 1);
    if (opcode == SpvOpSwitch)
        return id == first ? EDGE_DEFAULT : EDGE_CASE;
    if (opcode != SpvOpBranchConditional || first == ir_arg_id(ir, terminator, 2))
        return EDGE_BRANCH;
    return id == first ? EDGE_TRUE : EDGE_FALSE;
}

/* Adds a value, as it is written, to an edge's label that holds `count` of them. */
static void add_case(Sketch *sketch, DiagramEdge *edge, uint32_t count, const Operand *value) {
    if (count > MAX_CASES)
        return;
    Builder label = {0};
    builder_add(&label, edge->label);
    builder_text(&label, edge->label.length ? ", " : "");
    builder_text(&label, count ? "" : "case ");
    if (count == MAX_CASES)
        builder_text(&label, "…");
    else
        markup_line(&label, text_view(sketch->ir->text, ir_operand_span(sketch->ir, value)),
                    MAX_NAME);
    edge->label = builder_finish(&label, sketch->arena);
}

/* The edges from `first` on are those of the switch. */
static void label_cases(Sketch *sketch, InstRef terminator, uint32_t first) {
    const Ir *ir = sketch->ir;
    Map edge_to = {0}, cases_of = {0};
    for (uint32_t i = first; i < sketch->edges.count; i++)
        map_put(&edge_to, ir_inst(ir, sketch->edges.items[i].to)->result, i + 1);
    for (uint32_t arg = 2; arg + 1 < ir_arg_count(ir, terminator); arg += 2) {
        IdRef target = ir_arg_id(ir, terminator, arg + 1);
        uint32_t edge = target ? map_get(&edge_to, target) : 0;
        if (!edge)
            continue;
        uint32_t count = map_get(&cases_of, target);
        add_case(sketch, &sketch->edges.items[edge - 1], count, ir_arg(ir, terminator, arg));
        map_put(&cases_of, target, count + 1);
    }
    map_free(&edge_to);
    map_free(&cases_of);
}

static void add_flow(Sketch *sketch, const Cfg *cfg, const Block *block) {
    const Ir *ir = sketch->ir;
    uint32_t first = sketch->edges.count;
    ARRAY_EACH (successor, block->successors) {
        InstRef target = cfg->blocks[*successor].label;
        add_edge(sketch, block->label, target, branch_kind(ir, block->terminator, target));
    }
    if (ir_inst(ir, block->terminator)->opcode == SpvOpSwitch)
        label_cases(sketch, block->terminator, first);
    BlockRef merge = cfg_block_named(cfg, ir, ir_arg_id(ir, block->merge, 0));
    add_edge(sketch, block->label, cfg->blocks[merge].label, EDGE_MERGE);
    if (ir_inst(ir, block->merge)->opcode == SpvOpLoopMerge) {
        BlockRef target = cfg_block_named(cfg, ir, ir_arg_id(ir, block->merge, 1));
        add_edge(sketch, block->label, cfg->blocks[target].label, EDGE_CONTINUE);
    }
}

static void add_blocks(Sketch *sketch, Module *module, DiagramKind kind, InstRef function) {
    const Cfg *cfg = facts_cfg(module, function);
    const DomTree *tree =
        kind == DIAGRAM_POSTDOM ? facts_post_dominators(module, function) : cfg->dominators;
    for (BlockRef block = 1; block <= cfg->block_count; block++) {
        InstRef label = cfg->blocks[block].label;
        array_push(&sketch->nodes, label);
        if (kind == DIAGRAM_CFG)
            add_flow(sketch, cfg, &cfg->blocks[block]);
        else
            add_edge(sketch, cfg->blocks[dom_parent(tree, block)].label, label,
                     kind == DIAGRAM_DOM ? EDGE_DOMINATES : EDGE_POST_DOMINATES);
    }
}

static void add_calls(Sketch *sketch, InstRef root) {
    Map seen = {0};
    Arena arena = {0};
    InstList roots = root ? (InstList){&root, 1} : ir_functions(sketch->ir);
    ARRAY_EACH (function, roots) {
        map_put(&seen, *function, 1);
        array_push(&sketch->nodes, *function);
    }
    for (uint32_t i = 0; i < sketch->nodes.count; i++) {
        InstRef caller = sketch->nodes.items[i];
        CallList callees = calls_outgoing(&arena, sketch->ir, caller);
        ARRAY_EACH (callee, callees) {
            add_edge(sketch, caller, callee->function, EDGE_CALL);
            if (!map_get(&seen, callee->function))
                array_push(&sketch->nodes, callee->function);
            map_put(&seen, callee->function, 1);
        }
    }
    arena_free(&arena);
    map_free(&seen);
}

Diagram diagram_build(Arena *arena, Module *module, DiagramKind kind, InstRef function) {
    Sketch sketch = {.arena = arena, .ir = module_ir(module)};
    if (kind == DIAGRAM_CALLS)
        add_calls(&sketch, function);
    else
        add_blocks(&sketch, module, kind, function);
    ir_sort(sketch.ir, &sketch.nodes);
    return (Diagram){function,
                     {ARENA_TAKE(arena, sketch.nodes), sketch.nodes.count},
                     {ARENA_TAKE(arena, sketch.edges), sketch.edges.count}};
}

Str diagram_node_id(Arena *arena, const Ir *ir, InstRef node) {
    IdRef id = ir_inst(ir, node)->result;
    if (ir_definition(ir, id) == node && ir_id_name(ir, id).length <= MAX_ID)
        return ir_id_name(ir, id);
    return str_format(arena, "#%u", ir_index(ir, node));
}

Str diagram_node_label(Arena *arena, const Ir *ir, InstRef node) {
    IdRef id = ir_inst(ir, node)->result;
    if (!id)
        return STR("(no id)");
    Str spelled = ir_id_name(ir, id), name = annotation_name(arena, ir, id, ANNOTATION_NO_MEMBER);
    Builder label = {0};
    markup_line(&label, spelled, MAX_ID);
    if (name.length && !str_equal(name, str_slice(spelled, 1, spelled.length))) {
        builder_char(&label, ' ');
        markup_line(&label, name, MAX_NAME);
    }
    return builder_finish(&label, arena);
}

static Variance variance_of_node(Module *module, InstRef node) {
    if (ir_inst(module_ir(module), node)->opcode != SpvOpLabel)
        return 0;
    return uniformity_agreement(module, uniformity_find(module), node).variance &
           ~VARIANCE_OF_WORKGROUPS;
}

const char *diagram_node_divergence(Module *module, InstRef node) {
    Variance variance = variance_of_node(module, node);
    if (!variance)
        return NULL;
    return variance & VARIES_IN_WORKGROUP ? "divergent" : "may-diverge";
}

const char *diagram_edge_name(EdgeKind kind) {
    return edge_styles[kind].name;
}

/* Graphviz reads escapes and character entities in a label. */
static void write_label(Builder *out, Str text) {
    builder_text(out, "label=\"");
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (byte == '"' || byte == '\\')
            builder_char(out, '\\');
        builder_char(out, byte);
        if (byte == '&')
            builder_text(out, "amp;");
    }
    builder_char(out, '"');
}

/* Graphviz takes a name that starts with "%" for one of its own, and drops it. */
static void write_node_name(Builder *out, Arena *arena, const Ir *ir, InstRef node) {
    Str id = diagram_node_id(arena, ir, node);
    builder_format(out, "\"%.*s\"", STR_ARG(str_slice(id, id.data[0] == '%', id.length)));
}

static void write_edge(Builder *out, Arena *arena, const Ir *ir, const DiagramEdge *edge) {
    write_node_name(out, arena, ir, edge->from);
    builder_text(out, " -> ");
    write_node_name(out, arena, ir, edge->to);
    if (edge->label.length) {
        builder_text(out, " [");
        write_label(out, edge->label);
        if (edge_styles[edge->kind].style)
            builder_format(out, ", style=%s", edge_styles[edge->kind].style);
        builder_char(out, ']');
    }
    builder_text(out, ";\n");
}

static void write_body(Builder *out, Module *module, DiagramKind kind, InstRef function,
                       const char *indent) {
    const Ir *ir = module_ir(module);
    Arena arena = {0};
    Diagram diagram = diagram_build(&arena, module, kind, function);
    if (function) {
        builder_text(out, indent);
        write_label(out, diagram_node_label(&arena, ir, function));
        builder_text(out, ";\n");
    }
    ARRAY_EACH (node, diagram.nodes) {
        builder_text(out, indent);
        write_node_name(out, &arena, ir, *node);
        builder_text(out, " [");
        write_label(out, diagram_node_label(&arena, ir, *node));
        Variance variance = variance_of_node(module, *node);
        if (variance)
            builder_format(out, ", style=filled, fillcolor=%s",
                           variance & VARIES_IN_WORKGROUP ? "orange" : "lightyellow");
        builder_text(out, "];\n");
    }
    ARRAY_EACH (edge, diagram.edges) {
        builder_text(out, indent);
        write_edge(out, &arena, ir, edge);
    }
    arena_free(&arena);
}

void diagram_write_dot(Builder *out, Module *module, DiagramKind kind, InstRef function) {
    builder_text(out, "digraph {\n  labelloc=t;\n  node [shape=box, fontname=\"monospace\"];\n");
    InstList functions = ir_functions(module_ir(module));
    if (function || kind == DIAGRAM_CALLS) {
        write_body(out, module, kind, function, "  ");
    } else {
        for (uint32_t i = 0; i < functions.count; i++) {
            builder_format(out, "  subgraph cluster_%u {\n", i);
            write_body(out, module, kind, functions.items[i], "    ");
            builder_text(out, "  }\n");
        }
    }
    builder_text(out, "}\n");
}
