/* Which ids fit an operand, judging by the opcode and by the operands before it. Where those are
 * broken, more ids fit, never fewer. */
#pragma once
#include "analysis/ide/role.h"
#include "analysis/ir/shape.h"

typedef enum {
    REACH_DOMINATING, /* what is defined before the instruction on every path */
    REACH_INCOMING,   /* the same at the end of a phi's parent */
    REACH_PREDECESSORS,
    REACH_FUNCTION,
    REACH_MODULE,
} IdReach;

/* A zero field admits anything. The type fields test a type itself, or the type of any other id. */
typedef struct Expectation {
    uint32_t roles; /* bits by Role */
    IdReach reach;
    Shape shape;
    const Type *model; /* what the shape's ties refer to */
    IdRef pointee, returns;
    uint32_t type_opcode;
    uint32_t below; /* an index into a struct: an OpConstant under this number */
    bool only_global;
    bool distinct; /* the instruction lists each id once */
} Expectation;

/* For the id at `slot`, which follows `count` operands of `ref`. A null slot admits any id. */
Expectation expectation_for(const Ir *ir, InstRef ref, uint32_t count, const GrammarSlot *slot);
/* Of a definition. Says nothing about reach. */
bool expectation_admits(const Expectation *expectation, const Ir *ir, InstRef definition);
