/* Reading and replacing a part of a value, as loads and stores do. */
#pragma once
#include "analysis/eval/mode.h"
#include "analysis/eval/value.h"

#define INDEX_UNKNOWN UINT32_MAX

typedef struct Indices {
    const uint32_t *items; /* at most TYPE_MAX_DEPTH; any may be INDEX_UNKNOWN */
    uint32_t count;
    Assumes assumes;
} Indices;

/* These accept unknown values, and give an unknown one where the types do not fit. */
const Value *parts_extract(Arena *arena, const Value *whole, Indices indices);
/* `type` is that of the whole. An unknown index hides all that it chooses between. */
const Value *parts_insert(Arena *arena, const Type *type, const Value *whole, Indices indices,
                          const Value *part);
/* The value after a move in that mode, such as one of RelaxedPrecision. */
const Value *parts_move(Arena *arena, const Value *value, Mode mode);
/* A copy that outlives the original. Past the first `most` parts it is unknown. */
const Value *parts_copy(Arena *arena, const Value *value, uint32_t most);
/* Stirs in the type, and the bits and marks of every part. Takes time for each stored part, so give
 * it what parts_copy made. */
uint64_t parts_digest(uint64_t digest, const Value *value);
