/* What ids are called. A query walks the id's annotations, and a bounded number of its uses. */
#pragma once
#include "analysis/ir/ir.h"

/* Its name in the source, as written there: from OpName, or else from DebugDeclare, DebugValue,
 * DebugGlobalVariable or DebugFunctionDefinition. A function's lacks the mangled parameters that
 * glslang appends. Empty if it has none. */
Str names_in_source(Arena *arena, const Ir *ir, IdRef id);
/* The identifier that starts a path: the source's name made safe, or else a built-in's name in
 * GLSL. A stripped "%17" is known by its place in the interface: "set0_binding1", "in_location0",
 * "out_location2", "push_constants", "spec_id3". Empty if the id is all that there is. Two ids may
 * have one name. */
Str names_of(Arena *arena, const Ir *ir, IdRef id);

enum { NAMES_ALL_COUNT = 5 };

/* Every word by which a person may mean the id: names_of, each name that it would fall back to, and
 * the id without its '%'. Some may be empty or equal. */
void names_all(Arena *arena, const Ir *ir, IdRef id, Str names[NAMES_ALL_COUNT]);
/* Whether the word is one of those. */
bool names_match(const Ir *ir, IdRef id, Str word);

/* Such as "gl_GlobalInvocationID", for a SpvBuiltIn. */
Str names_built_in(Arena *arena, uint32_t built_in);
/* Makes any name an identifier of bounded length: "in.var.COLOR" becomes "in_var_COLOR". */
Str names_identifier(Arena *arena, Str name);

/* The grammar's entry for an extended instruction of a set for debugging; else null. */
const GrammarEntry *names_debug_entry(const Ir *ir, InstRef inst);
/* Whether it is the instruction of this name, such as "DebugValue", in any set for debugging. */
bool names_is_debug(const Ir *ir, InstRef inst, const char *name);
/* The OpString that a debug instruction has as its operand "Name", or 0. */
InstRef names_debug_string(const Ir *ir, InstRef inst);
/* The OpString with the name that this use gives to its id, as in a DebugValue; or 0. */
InstRef names_given_by(const Ir *ir, const Operand *use);
