/* Rewrites that keep a module's meaning, as edits of its text. They leave alone what is malformed,
 * and whatever a malformed instruction mentions. Results belong to the arena. */
#pragma once
#include "analysis/flow/module.h"

typedef enum {
    REWRITE_FOLD,     /* replace a result with its constant */
    REWRITE_SIMPLIFY, /* apply its simplification */
    REWRITE_REUSE,    /* replace it with an equal, earlier one */
    REWRITE_REMOVE,   /* remove what nothing needs */
    REWRITE_KINDS,
} RewriteKind;

/* Why no rewrite of this module is safe, peeling included; else empty. Constant time. */
Str rewrite_refusal(Arena *arena, const Ir *ir);
/* What the rewrite would do to this instruction, and what that assumes, as one line of bounded
 * length. Empty if it does not apply. Costs the sweep up to here, and a look at its uses. */
Str rewrite_title(Arena *arena, Module *module, RewriteKind kind, InstRef inst);
/* No edits if it does not apply. */
TextEdits rewrite_inst(Arena *arena, Module *module, RewriteKind kind, InstRef inst);
/* Applies it wherever the module allows the result as it is, in time linear in the file. */
TextEdits rewrite_file(Arena *arena, Module *module, RewriteKind kind);
