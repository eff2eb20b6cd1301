/* What has a name or a value just before an instruction of a function. */
#pragma once
#include "analysis/cfg/cfg.h"
#include "analysis/ir/place.h"

typedef struct ScopeName {
    Str name;
    IdRef id;
    bool is_shared; /* another has the same name */
    uint64_t rank;  /* of those, the highest is the one that a person means */
} ScopeName;

typedef struct DebugScope {
    Places *places;
    InstRef at;
    const Cfg *cfg;
    /* Parameters and variables, and results that stand for a variable of the source. */
    struct {
        const ScopeName *items;
        uint32_t count;
    } names;
    InstList results; /* those that dominate the instruction, nearest first */
} DebugScope;

/* Linear in the function. For instruction 0 the scope is empty. */
DebugScope scope_at(Arena *arena, Places *places, InstRef at);
/* 0 if there is no such local. */
IdRef scope_find(const DebugScope *scope, Str name);
/* False for a result of the same function that need not have been computed by then. */
bool scope_may_have(const DebugScope *scope, IdRef id);
