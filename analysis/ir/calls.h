/* Which functions call which. A function is named by its OpFunction. */
#pragma once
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
