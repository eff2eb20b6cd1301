/* The words in which rows give their shapes: the result's first, then one for each operand. The
 * last one repeats. Whoever includes a file of rows defines SHAPES, and the macros of its rows. */
#pragma once
#include "analysis/opcodes/opcodes.h"

enum {
    ANY = 1 << 23, /* a literal, or an id of which the row says nothing */
    BOOL = SHAPE_BOOL | SHAPE_SCALAR,
    INT = SHAPE_INT | SHAPE_SCALAR,
    FLOAT = SHAPE_FLOAT | SHAPE_SCALAR,
    /* A plural is a scalar or a vector. */
    BOOLS = BOOL | SHAPE_VECTOR,
    INTS = INT | SHAPE_VECTOR,
    UNSIGNEDS = INTS & ~SHAPE_SIGNED,
    FLOATS = FLOAT | SHAPE_VECTOR,
    NUMBERS = INTS | FLOATS,
    VECTOR = SHAPE_VECTOR,
    FLOAT_VECTOR = SHAPE_FLOAT | SHAPE_VECTOR,
    MATRIX = SHAPE_MATRIX,
    POINTER = SHAPE_POINTER,
    COMPOSITE = VECTOR | MATRIX | SHAPE_ARRAY | SHAPE_STRUCT | SHAPE_OPAQUE,
    DATA_OR_VOID = SHAPE_FORMS,

    AS_RESULT = SHAPE_SAME_TYPE,
    AS_FIRST = SHAPE_SAME_TYPE | SHAPE_OF_FIRST,
    SAME_COUNT = SHAPE_SAME_COUNT,
    SAME_SIZE = SHAPE_SAME_COUNT | SHAPE_SAME_WIDTH,
    SAME_SCALAR = SHAPE_SAME_SCALAR,
};

#define A(meaning) SHAPE_MEANING(MEANS_##meaning)
#define TRAITS(flags) .traits = (flags),
#define NO_SHAPES SHAPES(ANY)
#define SIGNED(...) __VA_ARGS__ TRAITS(OP_SIGNED)

#define INT_MATH SHAPES(INTS, INTS | SAME_SIZE)
#define UNSIGNED_MATH SHAPES(UNSIGNEDS, UNSIGNEDS | AS_RESULT)
#define FLOAT_MATH SHAPES(FLOATS, FLOATS | AS_RESULT)
#define BOOL_MATH SHAPES(BOOLS, BOOLS | AS_RESULT)
#define INT_PAIR SHAPES(INTS | SHAPE_PAIR, INTS | AS_RESULT)
#define SHIFT SHAPES(INTS, INTS | SAME_SIZE, INTS | SAME_COUNT)
#define BIT_FIELD SHAPES(INTS, INTS | AS_RESULT, INT)
#define FLOAT_AND_INT SHAPES(FLOATS, FLOATS | AS_RESULT, INTS | SAME_COUNT)
#define MEASURE SHAPES(FLOAT, FLOATS | SAME_SCALAR, FLOATS | AS_FIRST)
#define CONVERTS(to, from) SHAPES(to, (from) | SAME_COUNT)
#define PRODUCT(gives, left, right) SHAPES(gives, (left) | SAME_SCALAR, (right) | SAME_SCALAR)
#define INT_TEST(holds)                                                                            \
    SHAPES(BOOLS, INTS | SAME_COUNT, INTS | SAME_SIZE | SHAPE_OF_FIRST) TRAITS(holds)
#define FLOAT_TEST(holds) SHAPES(BOOLS, FLOATS | SAME_COUNT, FLOATS | AS_FIRST) TRAITS(holds)
