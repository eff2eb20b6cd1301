/* What every device promises about the integers in built-in variables. */
#pragma once
#include "analysis/eval/graph/node.h"
#include "analysis/flow/globals.h"

typedef struct BuiltInBounds {
    bool is_known;
    uint32_t low, high;
    Assumes assumes;
} BuiltInBounds;

/* Of a node that is a built-in, or one component of it. */
BuiltInBounds built_in_bounds(const Globals *globals, const Graph *graph, NodeRef ref);
/* What the variable holds, as far as its bounds leave one value; else null. */
const Value *built_in_value(Arena *arena, const Globals *globals, IdRef variable);
/* The built-in variable that the node loads, or 0. Sets `component` if it loads only one. */
IdRef built_in_loaded(const Globals *globals, const Graph *graph, NodeRef ref, uint64_t *component);
