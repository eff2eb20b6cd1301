/* How well what a person typed picks out a name. ASCII case is ignored. */
#pragma once
#include "analysis/ir/ir.h"

typedef enum {
    MATCH_NONE,
    MATCH_SCATTERED, /* the name holds the typed characters in order */
    MATCH_PREFIX,
    MATCH_EXACT,
} Match;

Match match_name(Str typed, Str name);

typedef struct IdMatch {
    Match match;
    Str alias; /* the OpName, if that matched better than the id */
} IdMatch;

/* Against the id and its OpName. A leading '%' may be left out. */
IdMatch match_id(Arena *arena, const Ir *ir, Str typed, IdRef id);
