/* Registers and memory are made of cells: 32 bits of a value, and above them a mark that says what
 * is wrong with those bits. Moving a cell moves both, so the checks cost a move nothing. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Cell;

/* 0 for a sound value; else the index of an Origin above a TaintKind. */
typedef uint32_t Taint;

typedef enum {
    TAINT_NAN = 1,
    TAINT_UNSET,
    TAINT_UNDEFINED,
    TAINT_OUT_OF_BOUNDS, /* of a pointer */
    TAINT_BUILT_IN,      /* the dispatch fills it in when an invocation starts */
} TaintKind;

enum { TAINT_KIND_BITS = 3, CELL_BYTES = 4 };

/* A boolean, a number or a pointer. One of 64 bits takes two cells. */
typedef struct Scalar {
    uint64_t bits;
    Taint taint;
} Scalar;

static inline TaintKind taint_kind(Taint taint) {
    return (TaintKind)(taint & ((1U << TAINT_KIND_BITS) - 1));
}

/* A NaN is tainted, but defined. */
static inline bool taint_is_undefined(Taint taint) {
    return taint_kind(taint) > TAINT_NAN;
}

/* The first, unless only the second is undefined. */
static inline Taint taint_join(Taint a, Taint b) {
    return a && (taint_is_undefined(a) || !taint_is_undefined(b)) ? a : b;
}

static inline Taint taint_if_undefined(Taint taint) {
    return taint_is_undefined(taint) ? taint : 0;
}

static inline Cell cell_of(uint64_t bits, Taint taint) {
    return (uint64_t)taint << 32 | (uint32_t)bits;
}

static inline Taint cell_taint(Cell cell) {
    return (Taint)(cell >> 32);
}

static inline uint32_t cells_for(uint64_t bytes) {
    return (uint32_t)((bytes + CELL_BYTES - 1) / CELL_BYTES);
}

/* `size` bytes, at most 8, from any byte `offset` of memory whose cells are `step` apart. */
static inline Scalar cells_read(const Cell *cells, uint32_t step, uint32_t offset, uint32_t size) {
    Scalar scalar = {0};
    for (uint32_t done = 0; done < size; done += CELL_BYTES - (offset + done) % CELL_BYTES) {
        Cell cell = cells[(uint64_t)(offset + done) / CELL_BYTES * step];
        scalar.bits |= (uint64_t)((uint32_t)cell >> (offset + done) % CELL_BYTES * 8) << done * 8;
        scalar.taint = taint_join(scalar.taint, cell_taint(cell));
    }
    if (size < 8)
        scalar.bits &= (UINT64_C(1) << size * 8) - 1;
    return scalar;
}

/* A cell that is written in part counts as sound, so that no neighbour is blamed. */
static inline void cells_write(Cell *cells, uint32_t step, uint32_t offset, uint32_t size,
                               Scalar scalar) {
    for (uint32_t done = 0; done < size;) {
        Cell *cell = &cells[(uint64_t)(offset + done) / CELL_BYTES * step];
        if ((offset + done) % CELL_BYTES == 0 && size - done >= CELL_BYTES) {
            *cell = cell_of(scalar.bits >> done * 8, scalar.taint);
            done += CELL_BYTES;
        } else {
            uint32_t shift = (offset + done) % CELL_BYTES * 8;
            *cell = ((uint32_t)*cell & ~(0xFFU << shift)) | (scalar.bits >> done * 8 & 0xFF)
                                                                << shift;
            done++;
        }
    }
}
