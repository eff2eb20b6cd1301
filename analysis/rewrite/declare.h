/* The types and constants that a rewrite needs: the module's own where it has them, and otherwise
 * new ones after its last global. The first call reads the globals once. */
#pragma once
#include "analysis/eval/value.h"
#include "analysis/rewrite/patch.h"

/* Zero it and set `patch`. */
typedef struct Declarations {
    Patch *patch;
    Lines lines;
    InstRef last_global;
    /* A trie over the words of each declaration, and the id at the end of each path. */
    Map steps, ids;
} Declarations;

/* Whether the module may have constants, undefined values and phis of this type. Opaque types,
 * logical pointers and narrow numbers that only a storage capability brought in may not. */
bool declare_allows(const Ir *ir, const Type *type);

/* The `id` of these types may be a minted one. */
const Type *declare_bool(Declarations *declarations);
const Type *declare_unsigned(Declarations *declarations, uint8_t width);
/* The value is complete, and is all zero or has at most VALUE_MAX_SCALARS scalars. */
IdRef declare_constant(Declarations *declarations, const Value *value);
IdRef declare_scalar(Declarations *declarations, const Type *type, uint64_t bits);
IdRef declare_undefined(Declarations *declarations, const Type *type);
/* Adds what is new to the patch. */
void declare_finish(Declarations *declarations);
