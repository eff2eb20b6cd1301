/* The instructions that a value flows from, or to: through operands, phis and variables, but not
 * through branches, nor into other functions. */
#pragma once
#include "analysis/flow/module.h"

typedef enum { SLICE_BACKWARD, SLICE_FORWARD } SliceDirection;

typedef struct Slice {
    InstList insts; /* in the order of the text; none if there is no instruction at the offset */
    bool is_too_large;
} Slice;

/* Starts at the definition of the id at `offset`, or else at the instruction there. Gives up after
 * ten million steps between loads and stores. */
Slice slice_at(Arena *arena, Module *module, uint32_t offset, SliceDirection direction);
