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
    bool is_component;          /* the types are those of one component of vectors */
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

/* What a row says of its function. */
enum {
    LAW_COMMUTES = 1 << 0,        /* its first two operands may be swapped without changing a bit */
    LAW_MOVES = 1 << 1,           /* it only moves bits, so float controls do not touch it */
    LAW_KEEPS_DENORMALS = 1 << 2, /* Vulkan makes it respect DenormPreserve */
    LAW_MODULAR = 1 << 3,         /* low bits of the result depend only on low bits of operands */
    LAW_KEEPS_SPECIALS = 1 << 4,  /* Vulkan makes it respect SignedZeroInfNanPreserve */
    LAW_READS_ZERO_SIGN = 1 << 5, /* a result that is no zero can depend on the sign of one */
    LAW_TOTAL = 1 << 6,           /* it is defined for all operands, as the modular ones are */
    LAW_ABSORBS = 1 << 7,         /* one operand can decide it, as in `false && x` */
    LAW_KEEPS_PARTS =
        1 << 8, /* it takes composites apart or puts them together, and reads no part */
};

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
/* Whether it folds, and has any of these laws. */
bool fold_obeys(Code code, unsigned laws);
/* Allocates nothing when nothing is known. Also takes the opcodes of composite constants. */
Folded fold(Arena *arena, const Operation *operation);
