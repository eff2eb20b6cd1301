#include "analysis/ir/calls.h"

typedef struct CallSite {
    uint32_t function, call; /* by their place in the text */
} CallSite;

typedef ARRAY(CallSite) CallSites;

InstRef calls_function_named(const Ir *ir, IdRef id) {
    InstRef inst = ir_definition(ir, id);
    return ir_inst(ir, inst)->opcode == SpvOpFunction ? inst : 0;
}

InstRef calls_callee(const Ir *ir, InstRef inst) {
    if (ir_inst(ir, inst)->opcode != SpvOpFunctionCall)
        return 0;
    return calls_function_named(ir, ir_arg_id(ir, inst, 0));
}

static void add_site(CallSites *sites, const Ir *ir, InstRef function, InstRef call) {
    if (ir_inst(ir, function)->result)
        array_push(sites, (CallSite){ir_index(ir, function), ir_index(ir, call)});
}

static int compare_sites(const void *left, const void *right) {
    const CallSite *a = left, *b = right;
    if (a->function != b->function)
        return a->function < b->function ? -1 : 1;
    return (a->call > b->call) - (a->call < b->call);
}

/* Frees the sites. */
static CallList group_sites(Arena *arena, const Ir *ir, CallSites *sites) {
    if (sites->count)
        qsort(sites->items, sites->count, sizeof(CallSite), compare_sites);
    InstRef *calls = ARENA_NEW(arena, InstRef, sites->count);
    Calls *groups = ARENA_NEW(arena, Calls, sites->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < sites->count; i++) {
        InstRef function = ir_at_index(ir, sites->items[i].function);
        if (!count || groups[count - 1].function != function)
            groups[count++] = (Calls){function, {calls + i, 0}};
        calls[i] = ir_at_index(ir, sites->items[i].call);
        groups[count - 1].sites.count++;
    }
    array_free(sites);
    return (CallList){groups, count};
}

static bool is_call_of(const Ir *ir, const Operand *use, InstRef function) {
    return calls_callee(ir, use->inst) == function && ir_arg_index(ir, use) == 0;
}

CallList calls_incoming(Arena *arena, const Ir *ir, InstRef function) {
    CallSites sites = {0};
    IR_EACH_USE (use, ir, ir_inst(ir, function)->result)
        if (is_call_of(ir, use, function))
            add_site(&sites, ir, ir_inst(ir, use->inst)->function, use->inst);
    return group_sites(arena, ir, &sites);
}

CallList calls_outgoing(Arena *arena, const Ir *ir, InstRef function) {
    CallSites sites = {0};
    IR_EACH_IN_FUNCTION (inst, ir, function)
        add_site(&sites, ir, calls_callee(ir, inst), inst);
    return group_sites(arena, ir, &sites);
}

/* The graph */

const CallNode *calls_node(const CallGraph *graph, InstRef function) {
    return &graph->nodes[map_get(&graph->places, function)];
}

/* The first call from each function to each other, in the order of the text. */
static U32Array first_calls(const Ir *ir) {
    InstList functions = ir_functions(ir);
    U32Array calls = {0};
    ARRAY_EACH (function, functions)
        IR_EACH_USE (use, ir, ir_inst(ir, *function)->result)
            if (is_call_of(ir, use, *function) && ir_inst(ir, use->inst)->function)
                array_push(&calls, use->inst);
    ir_sort(ir, &calls);
    Map last_caller = {0};
    uint32_t kept = 0;
    ARRAY_EACH (call, calls) {
        InstRef caller = ir_inst(ir, *call)->function, callee = calls_callee(ir, *call);
        if (map_get(&last_caller, callee) != caller)
            calls.items[kept++] = *call;
        map_put(&last_caller, callee, caller);
    }
    calls.count = kept;
    map_free(&last_caller);
    return calls;
}

/* Gives each list its part of one block of memory. `counts` has the lengths, and is left with where
 * each list starts. */
static InstRef *lay_out(Arena *arena, uint32_t *counts, uint32_t list_count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < list_count; i++) {
        uint32_t count = counts[i];
        counts[i] = total;
        total += count;
    }
    return ARENA_NEW(arena, InstRef, total);
}

static void append(InstList *list, InstRef *room, InstRef function) {
    room[list->count++] = function;
    list->items = room;
}

/* Takes away functions without callers until only the cycles, and what they lead to, are left. */
static void find_depths(CallGraph *graph, InstList functions, uint32_t *waiting) {
    U32Array ready = {0};
    for (uint32_t i = 1; i <= functions.count; i++) {
        waiting[i] = graph->nodes[i].callers.count;
        if (!waiting[i])
            array_push(&ready, i);
    }
    while (ready.count) {
        const CallNode *caller = &graph->nodes[ready.items[--ready.count]];
        ARRAY_EACH (callee, caller->callees) {
            uint32_t place = map_get(&graph->places, *callee);
            if (graph->nodes[place].depth <= caller->depth)
                graph->nodes[place].depth = caller->depth + 1;
            if (!--waiting[place])
                array_push(&ready, place);
        }
    }
    for (uint32_t i = 1; i <= functions.count; i++)
        graph->nodes[i].is_below_cycle = waiting[i];
    array_free(&ready);
}

CallGraph calls_graph(const Ir *ir) {
    InstList functions = ir_functions(ir);
    CallGraph graph = {0};
    uint32_t count = functions.count + 1;
    graph.nodes = ARENA_NEW(&graph.arena, CallNode, count);
    for (uint32_t i = 0; i < functions.count; i++)
        map_put(&graph.places, functions.items[i], i + 1);
    U32Array calls = first_calls(ir);
    uint32_t *outgoing = ARENA_NEW(&graph.arena, uint32_t, count);
    uint32_t *incoming = ARENA_NEW(&graph.arena, uint32_t, count);
    ARRAY_EACH (call, calls) {
        outgoing[map_get(&graph.places, ir_inst(ir, *call)->function)]++;
        incoming[map_get(&graph.places, calls_callee(ir, *call))]++;
    }
    InstRef *callees = lay_out(&graph.arena, outgoing, count);
    InstRef *callers = lay_out(&graph.arena, incoming, count);
    ARRAY_EACH (call, calls) {
        InstRef caller = ir_inst(ir, *call)->function, callee = calls_callee(ir, *call);
        uint32_t from = map_get(&graph.places, caller), to = map_get(&graph.places, callee);
        append(&graph.nodes[from].callees, callees + outgoing[from], callee);
        append(&graph.nodes[to].callers, callers + incoming[to], caller);
    }
    array_free(&calls);
    find_depths(&graph, functions, incoming);
    return graph;
}

void calls_graph_free(CallGraph *graph) {
    arena_free(&graph->arena);
    map_free(&graph->places);
    graph->nodes = NULL;
}

uint32_t calls_reach(const CallGraph *graph, U32Array *functions) {
    Map seen = {0};
    uint32_t kept = 0, edges = 0;
    ARRAY_EACH (function, *functions) {
        if (!map_get(&seen, *function))
            functions->items[kept++] = *function;
        map_put(&seen, *function, true);
    }
    functions->count = kept;
    for (uint32_t next = 0; next < functions->count; next++) {
        InstList callees = calls_node(graph, functions->items[next])->callees;
        edges += callees.count;
        ARRAY_EACH (callee, callees) {
            if (!map_get(&seen, *callee))
                array_push(functions, *callee);
            map_put(&seen, *callee, true);
        }
    }
    map_free(&seen);
    return edges;
}
