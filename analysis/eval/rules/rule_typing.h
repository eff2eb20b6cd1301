/* Which operands the lane-by-lane instructions take. No rule speaks of an ill-typed instruction. */
#pragma once
#include "analysis/eval/graph/node.h"

typedef enum {
    TYPING_NONE,    /* not an instruction that a pattern may name */
    TYPING_ALIKE,   /* operands like the result */
    TYPING_COMPARE, /* operands like each other, and a boolean for each lane */
    TYPING_SHIFT,   /* a base like the result, and counts of any width */
    TYPING_SCALE,   /* a vector and a scalar */
    TYPING_SELECT,
} TypingShape;

typedef struct Typing {
    TypingShape shape;
    TypeKind kind; /* of the operands' lanes */
    uint32_t arity;
} Typing;

Typing typing_of(Code code);
/* Scalars or vectors of this kind that differ in signedness at most. Accepts null. */
bool typing_alike(const Type *a, const Type *b, TypeKind kind);
bool typing_fits(const Graph *graph, const Expression *expression);
bool typing_node_fits(const Graph *graph, NodeRef node);
