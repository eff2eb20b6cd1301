/* Which functions call which. A function is named by its OpFunction. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/ir/ir.h"

typedef struct Calls {
    InstRef function; /* the caller or the callee */
    InstList sites;   /* the OpFunctionCalls, in the order of the text */
} Calls;

typedef struct CallList {
    const Calls *items; /* in the order of the functions in the text */
    uint32_t count;
} CallList;

/* 0 if the id names no function. */
InstRef calls_function_named(const Ir *ir, IdRef id);
/* The function that an OpFunctionCall names; 0 if none, or for any other instruction. */
InstRef calls_callee(const Ir *ir, InstRef inst);
CallList calls_incoming(Arena *arena, const Ir *ir, InstRef function);
CallList calls_outgoing(Arena *arena, const Ir *ir, InstRef function);

typedef struct CallNode {
    InstList callees;    /* without repeats, in the order of the first call to each */
    InstList callers;    /* without repeats, in the order of the text */
    bool is_below_cycle; /* it is recursive, or a recursive function leads to it */
    uint32_t depth;      /* if not: the most calls in a row that lead to it */
} CallNode;

/* All calls of a module. It lasts until an OpFunction or an OpFunctionCall changes or moves. */
typedef struct CallGraph {
    Arena arena;
    Map places; /* from an OpFunction to its index in `nodes` */
    CallNode *nodes;
} CallGraph;

/* Takes time for each function and each call, and none for other instructions. */
CallGraph calls_graph(const Ir *ir);
void calls_graph_free(CallGraph *graph);
/* All zero for anything but an OpFunction. */
const CallNode *calls_node(const CallGraph *graph, InstRef function);
/* Drops repeats from the functions, and adds all that they lead to, the nearest first. Returns how
 * many edges that took. */
uint32_t calls_reach(const CallGraph *graph, U32Array *functions);
