/* What an instruction asks of its result type, or of one operand. ir/shape.h tests types against
 * it. A shape is a set of the bits below, with at most one meaning. Zero asks for nothing. */
#pragma once
#include <stdint.h>

typedef uint32_t Shape;

enum {
    /* What the scalars may be. If none of these is set, any will do; likewise for the forms. */
    SHAPE_BOOL = 1 << 0,
    SHAPE_SIGNED = 1 << 1,
    SHAPE_UNSIGNED = 1 << 2,
    SHAPE_FLOAT = 1 << 3,
    SHAPE_INT = SHAPE_SIGNED | SHAPE_UNSIGNED,
    SHAPE_SCALAR_KINDS = SHAPE_BOOL | SHAPE_INT | SHAPE_FLOAT,

    SHAPE_SCALAR = 1 << 4,
    SHAPE_VECTOR = 1 << 5,
    SHAPE_MATRIX = 1 << 6,
    SHAPE_ARRAY = 1 << 7,
    SHAPE_STRUCT = 1 << 8,
    SHAPE_POINTER = 1 << 9,
    SHAPE_VOID = 1 << 10,
    SHAPE_RUNTIME_ARRAY = 1 << 11,
    SHAPE_OPAQUE = 1 << 12, /* images, cooperative matrices and the like */
    SHAPE_FORMS = (SHAPE_OPAQUE << 1) - SHAPE_SCALAR,

    /* What an operand shares with the result or, under SHAPE_OF_FIRST, with the first operand. */
    SHAPE_SAME_TYPE = 1 << 13,
    SHAPE_SAME_COUNT = 1 << 14,
    SHAPE_SAME_WIDTH = 1 << 15,
    SHAPE_SAME_SCALAR = 1 << 16,
    SHAPE_TIES = (SHAPE_SAME_SCALAR << 1) - SHAPE_SAME_TYPE,
    SHAPE_OF_FIRST = 1 << 17,

    /* The result is a struct of two. The other bits, and the operands, go by its first member. */
    SHAPE_PAIR = 1 << 18,
    SHAPE_SECOND_INT = 1 << 19, /* the second member holds integers; else it is like the first */
    SHAPE_MEANING_SHIFT = 24,
};

/* What an operand stands for, where its type does not say all. */
typedef enum {
    MEANS_VALUE,
    MEANS_IMAGE,
    MEANS_SAMPLER,
    MEANS_SAMPLED_IMAGE,
    MEANS_SOURCE,      /* a pointer to a value of the result type */
    MEANS_STORED,      /* a value of the type that the first operand points to */
    MEANS_INDEX,       /* into what the first operand points to */
    MEANS_INITIALIZER, /* a global of the type that the result points to */
    MEANS_PART,        /* the part of the result that has this position */
    MEANS_PIECE,       /* the same or, for a vector, several components at once */
    MEANS_ARGUMENT,    /* for the function that is the first operand */
    MEANS_RETURNED,
    MEANS_INCOMING, /* a phi's value, or the block that it comes from */
    MEANS_CONSTANT,
    /* The rest are not values of the instruction. */
    MEANS_TYPE,
    MEANS_FUNCTION_TYPE, /* one that returns the result type */
    MEANS_FUNCTION,
    MEANS_LABEL,
    MEANS_STRING,
    MEANS_IMPORT,
    MEANS_INTERFACE, /* a global variable, listed once */
    MEANS_GLOBAL,    /* a constant or a global variable */
    MEANS_ANY_ID,
} ShapeMeaning;

#define SHAPE_MEANING(meaning) ((Shape)(meaning) << SHAPE_MEANING_SHIFT)

static inline ShapeMeaning shape_meaning(Shape shape) {
    return (ShapeMeaning)(shape >> SHAPE_MEANING_SHIFT);
}
