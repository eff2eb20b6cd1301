/* Expression graphs without a module, and a way to run them on chosen inputs. */
#pragma once
#include "analysis/eval/graph/node.h"
#include "tests/support/random.h"

typedef struct Workbench {
    Graph graph;
    RuleBook *rules;
    GraphMark empty;
    Random random;
    bool tame; /* draws only floats on which fast-math is nearly right */
    Arena types, run;
    ARRAY(const Type *) known_types;
    ARRAY(const Value *) values; /* by node; the caller fills in those of inputs */
} Workbench;

void workbench_open(Workbench *bench, uint64_t seed);
void workbench_close(Workbench *bench);
/* Forgets every node. */
void workbench_clear(Workbench *bench);

/* Types are interned. NUMBER_NONE gives a boolean, and one lane a scalar. */
const Type *workbench_type(Workbench *bench, NumberEncoding encoding, unsigned width,
                           uint32_t lanes);
const Type *workbench_composite(Workbench *bench, const Type *element, uint32_t count);
/* Seeded, and often at an edge: 0, the limits, NaN, infinities, denormals. */
const Value *workbench_draw(Workbench *bench, Arena *arena, const Type *type);

bool workbench_is_input(const Workbench *bench, NodeRef node);
/* Forgets the last run, and gives every input a drawn value. */
void workbench_draw_inputs(Workbench *bench);
/* Folds every node as it is written. Undefined results are unknown. */
void workbench_run(Workbench *bench);
/* Fails the test unless the last run bears out that `simpler` stands for the node. */
void workbench_check(const Workbench *bench, NodeRef node, Simpler simpler, const char *claim);

/* The few patterns of operands that the tests of rules draw, as the table of opcodes gives them. */
typedef enum {
    TYPING_NONE,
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
