/* A footprint is a type as one run lays it out: with the lengths that specialization gives its
 * arrays, and the offsets and strides of one kind of memory. */
#pragma once
#include "analysis/ir/layout.h"
#include "analysis/run/machine/cell.h"
#include "analysis/run/value.h"

/* Sizes stop growing here, and nothing this large is ever allocated. */
#define TOO_MANY_BYTES (UINT32_C(1) << 31)

typedef enum {
    PACKING_CELLS,    /* as in registers: every scalar takes whole cells, and there are no gaps */
    PACKING_DECLARED, /* by the decorations, and as in OpenCL C where there are none */
} Packing;

typedef struct Footprint Footprint;

typedef struct FootprintMember {
    const Footprint *footprint;
    uint32_t offset;
    Str name;
} FootprintMember;

struct Footprint {
    const Type *type;
    RunValueKind kind;
    NumberFormat format; /* of a scalar, or of a vector's or matrix's scalars */
    /* Its bytes in memory are its cells in a register. */
    bool is_plain;
    /* An array of descriptors: each element is an object of its own, and the next one follows. */
    bool spans_objects;
    uint32_t count;
    uint32_t cells;        /* in a register */
    uint32_t scalar_cells; /* of each scalar, unless it is an array or a struct */
    uint32_t size;         /* in bytes, to the end of its last scalar */
    uint32_t room, align;  /* with padding */
    uint32_t stride;
    const Footprint *element;
    const FootprintMember *members;
};

/* Has no cells. It stands for whatever is no value. */
extern const Footprint footprint_nothing;

/* Never null. */
const Footprint *footprint_of(struct Run *run, const Type *type, Packing packing);
/* The runtime array that a kernel's pointer argument points into. */
const Footprint *footprint_array_of(struct Run *run, const Footprint *element);

static inline bool footprint_is_scalar(const Footprint *footprint) {
    return footprint->kind >= RUN_BOOL && footprint->kind <= RUN_POINTER;
}

static inline bool footprint_is_composite(const Footprint *footprint) {
    return footprint->kind >= RUN_VECTOR && footprint->kind <= RUN_STRUCT;
}

static inline bool footprint_is_handle(const Footprint *footprint) {
    return footprint->kind >= RUN_IMAGE && footprint->kind <= RUN_SAMPLED_IMAGE;
}

/* Of a scalar, a vector or a matrix; else 0. */
static inline uint32_t footprint_scalars(const Footprint *footprint) {
    return footprint->scalar_cells ? footprint->cells / footprint->scalar_cells : 0;
}

/* A vector's component, or else the footprint itself. */
static inline const Footprint *footprint_component(const Footprint *footprint) {
    return footprint->kind == RUN_VECTOR ? footprint->element : footprint;
}

/* These two take an index that is in bounds. */
static inline const Footprint *footprint_part(const Footprint *footprint, uint64_t index) {
    return footprint->members ? footprint->members[index].footprint : footprint->element;
}

static inline uint64_t footprint_offset(const Footprint *footprint, uint64_t index) {
    return footprint->members ? footprint->members[index].offset : index * footprint->stride;
}

/* The runtime array that it is or ends with, and where that starts; or null. */
const Footprint *footprint_open_end(const Footprint *footprint, uint32_t *offset);
/* How many elements of a runtime array fit in `bytes`. */
uint32_t footprint_length_within(const Footprint *array, uint64_t bytes);
