/* What each pure instruction computes. The one place that knows; it accepts ill-typed input. */
#pragma once
#include "analysis/eval/mode.h"
#include "analysis/eval/value.h"
#include "analysis/ir/opcode.h"

typedef struct Operation {
    Code code;
    Mode mode;
    const Type *type;
    uint32_t count, literal_count;
    const Type *const *types;   /* of the id operands; any may be null */
    const Value *const *values; /* of the same */
    const uint32_t *literals;   /* the operands after the ids: indices, components, formats */
} Operation;

/* Why a result is undefined. */
typedef struct Undefined {
    const char *reason; /* for people; in the arena or static */
    Assumes assumes;
} Undefined;

typedef struct Folded {
    const Value *value;
    const Undefined *undefined; /* if set, there is no value */
} Folded;

/* The folder has a function for it. It is then OP_PURE too. Constant time. */
bool fold_can_compute(Code code);
/* Each component of its result comes from the same component of each vector operand. */
bool fold_is_lanewise(Code code);
/* True only if it is defined for all operands, provided that no decoration says otherwise. */
bool fold_is_total(Code code);
/* It checks its operands, as some of them make it undefined. */
bool fold_is_guarded(Code code);
/* It does more than move bits about. */
bool fold_computes(Code code);
/* Its first two operands may be swapped without changing a bit of the result. */
bool fold_commutes(Code code);
/* Allocates nothing when nothing is known. Also takes the opcodes of composite constants. */
Folded fold(Arena *arena, const Operation *operation);
