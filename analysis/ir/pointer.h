/* What instructions do with the pointers that they name, read from the IR alone. */
#pragma once
#include "analysis/ir/ir.h"

/* The longest run of access chains and copies that is followed. */
enum { POINTER_MAX_DEPTH = 64 };

typedef enum {
    POINTER_IGNORED, /* named by an instruction that only describes the program */
    POINTER_READ,
    POINTER_WRITTEN,
    POINTER_DERIVED, /* the result points into the same variable */
    POINTER_ESCAPES, /* anything may happen to what it points to, now or later */
} PointerUse;

/* Whether it changes what its first argument points to, and nothing else. */
static inline bool pointer_writes_first_arg(uint32_t opcode) {
    return opcode == SpvOpStore || opcode == SpvOpCopyMemory || opcode == SpvOpLifetimeStart ||
           opcode == SpvOpLifetimeStop;
}

/* Whether its result points into the same variable as its first argument, if that is a pointer. */
bool pointer_derives(const Ir *ir, InstRef inst);
/* For a load, a store or a copy. A load that asks to see what others have written counts too. */
bool pointer_is_volatile_access(const Ir *ir, InstRef inst);
/* For an id argument, supposing that it is a pointer. */
PointerUse pointer_use(const Ir *ir, const Operand *operand);
/* The definition that `id` derives from, be it a variable or not; 0 if that cannot be told. */
InstRef pointer_root(const Ir *ir, IdRef id);
/* Whether nothing in the module may write through `id`. Takes the time to see all its uses. */
bool pointer_is_only_read(const Ir *ir, IdRef id);
