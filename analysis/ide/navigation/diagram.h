/* Graphs to look at: control flow, the two dominator trees, and calls. */
#pragma once
#include "analysis/flow/module.h"

typedef enum { DIAGRAM_CFG, DIAGRAM_DOM, DIAGRAM_POSTDOM, DIAGRAM_CALLS } DiagramKind;

typedef enum {
    EDGE_BRANCH,
    EDGE_TRUE,
    EDGE_FALSE,
    EDGE_CASE,
    EDGE_DEFAULT,
    EDGE_MERGE,
    EDGE_CONTINUE,
    EDGE_DOMINATES,
    EDGE_POST_DOMINATES,
    EDGE_CALL,
} EdgeKind;

typedef struct DiagramEdge {
    InstRef from, to;
    EdgeKind kind;
    Str label; /* such as "true" or "case 1, 2"; empty where the kind goes without saying */
} DiagramEdge;

typedef struct Diagram {
    InstRef function;
    InstList nodes; /* labels or functions, in the order of the text */
    struct {
        const DiagramEdge *items;
        uint32_t count;
    } edges;
} Diagram;

/* A call graph holds what `function` reaches, or every function if that is 0. */
Diagram diagram_build(Arena *arena, Module *module, DiagramKind kind, InstRef function);
/* Unique in the module: the node's id, unless that is missing, doubled or very long. */
Str diagram_node_id(Arena *arena, const Ir *ir, InstRef node);
/* One safe line: the id, and its OpName where that says more. */
Str diagram_node_label(Arena *arena, const Ir *ir, InstRef node);
/* How the block that a node stands for is reached: "divergent", "may-diverge", or else null. */
const char *diagram_node_divergence(Module *module, InstRef node);
const char *diagram_edge_name(EdgeKind kind);
/* Appends one Graphviz graph. Where `function` is 0 it covers every function. */
void diagram_write_dot(Builder *out, Module *module, DiagramKind kind, InstRef function);
