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

CallList calls_incoming(Arena *arena, const Ir *ir, InstRef function) {
    CallSites sites = {0};
    IR_EACH_USE (use, ir, ir_inst(ir, function)->result)
        if (calls_callee(ir, use->inst) == function && ir_arg_index(ir, use) == 0)
            add_site(&sites, ir, ir_inst(ir, use->inst)->function, use->inst);
    return group_sites(arena, ir, &sites);
}

CallList calls_outgoing(Arena *arena, const Ir *ir, InstRef function) {
    CallSites sites = {0};
    IR_EACH_IN_FUNCTION (inst, ir, function)
        add_site(&sites, ir, calls_callee(ir, inst), inst);
    return group_sites(arena, ir, &sites);
}
