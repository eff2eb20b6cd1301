/* Values of a loop, computed ahead of it. */
#pragma once
#include "analysis/rewrite/declare.h"
#include "analysis/rewrite/peel/region.h"

/* A value that is available before the loop. All zero if it could not be had. */
typedef struct Hoisted {
    const Type *type;
    const Value *constant;
    IdRef id; /* if it is no constant */
} Hoisted;

typedef struct Hoister {
    const PeelRegion *region;
    Declarations *declarations;
    Lines *lines;      /* of the block before the loop */
    const Map *starts; /* what each phi of the header starts with, by IdRef */
    uint32_t budget;
} Hoister;

/* What `id` holds in the first iteration. */
Hoisted hoist_first(Hoister *hoister, IdRef id);
/* The same, if the loop does not itself change it later. */
Hoisted hoist_invariant(Hoister *hoister, IdRef id);
Hoisted hoist_scalar(Hoister *hoister, const Type *type, uint64_t bits);
/* Folds the operation, or adds it with a result named after the header and `name`. The operands end
 * at one without a type. */
Hoisted hoist_apply(Hoister *hoister, const char *name, uint32_t opcode, const Type *type,
                    const Hoisted *operands);
#define HOIST_APPLY(hoister, name, opcode, type, ...)                                              \
    hoist_apply(hoister, name, opcode, type, (const Hoisted[]){__VA_ARGS__, {0}})
/* Declares it if it is a constant. */
IdRef hoist_id(Declarations *declarations, Hoisted term);
