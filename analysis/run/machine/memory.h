/* Objects, and accesses to them with every check. */
#pragma once
#include "analysis/run/machine/machine.h"

static inline uint64_t memory_address(uint32_t object, uint32_t offset) {
    return (uint64_t)object << 32 | offset;
}

/* A pointer as an integer or in memory, and back. Four bytes hold 8 bits of the object and 24 of
 * the offset, and a pointer that needs more ends the run. */
uint64_t memory_narrowed(Run *run, uint64_t address);
uint64_t memory_widened(const Run *run, uint64_t number);

/* Gives the new object's index. */
uint32_t memory_add(Run *run, RunObject object);
/* The cells of an object that is not private. Null if there is no room for them. */
Cell *memory_cells(Run *run, RunObject *object);
/* Keeps the contents. False if there is no room. */
bool memory_grow(Run *run, RunObject *object, uint64_t size);

/* Bytes of an object, as one lane sees them. */
typedef struct Spot {
    RunObject *object; /* null if there is nothing to access */
    Cell *cells;
    uint32_t step, offset;
    uint64_t lane;
} Spot;

/* Where `size` bytes at a pointer lie. Reports a pointer that is undefined or out of bounds. As on
 * a device, an index that leaves its array but not its buffer finds what lies there. A helper
 * invocation finds nothing to write but its private memory. */
Spot memory_find(Run *run, Scalar pointer, uint32_t size, uint64_t lane, bool writes);
/* These take an offset from the spot, and the flags of race.h other than ACCESS_WRITES. */
Scalar memory_read(Run *run, Spot spot, uint32_t offset, const Footprint *scalar, unsigned flags);
void memory_write(Run *run, Spot spot, uint32_t offset, const Footprint *scalar, Scalar value,
                  unsigned flags);
/* Loads or stores a whole value, which the slots from `slot` on hold. Nothing loads as 0. */
void memory_transfer(Run *run, Scalar pointer, const Footprint *footprint, uint32_t slot,
                     uint64_t lane, bool stores);

/* Appends the path to the part of that type at the offset, or else to the scalar there, and gives
 * the part's footprint. */
const Footprint *memory_write_place(Builder *out, const Run *run, const RunObject *object,
                                    uint32_t offset, const Type *type);
