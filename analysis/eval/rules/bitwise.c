/* Masks and shifts. A mask that leaves only known bits needs no row: see known_bits.h. */
#include "analysis/eval/rules/rule.h"

/* No bit of y reaches the mask m, even by a carry. */
#define ABOVE_MASK "[ULessThan m [BitwiseAnd [MaybeOnes y] [SNegate [MaybeOnes y]]]]"
#define OUTSIDE_MASK "[IEqual [BitwiseAnd [MaybeOnes y] m] 0]"
/* Each count is in range, so their sum cannot wrap. */
#define SUM_IN_RANGE "[ULessThan [UMax a b] width] [ULessThan [IAdd a b] width]"
#define SUM_PAST_RANGE "[ULessThan [UMax a b] width] [UGreaterThanEqual [IAdd a b] width]"

static const Rule rows[] = {
    {"and-zero", "(BitwiseAnd x 0)", "0"},
    {"and-self", "(BitwiseAnd x x)", "x"},
    {"and-complement", "(BitwiseAnd x (Not x))", "0"},
    {"and-absorbs-or", "(BitwiseAnd x (BitwiseOr x y))", "x"},
    {"and-again", "(BitwiseAnd x (BitwiseAnd x y))", "(BitwiseAnd x y)"},
    {"mask-clears-nothing", "(BitwiseAnd x #m)", "x",
     .when = "[IEqual [BitwiseOr [MaybeOnes x] m] m]"},
    {"merge-masks", "(BitwiseAnd (BitwiseAnd x #a) #b)", "(BitwiseAnd x [BitwiseAnd a b])"},
    {"mask-of-set-bits", "(BitwiseAnd (BitwiseOr x #a) #m)", "m",
     .when = "[IEqual [BitwiseAnd a m] m]"},
    {"mask-over-or", "(BitwiseAnd (BitwiseOr x y) #m)", "(BitwiseAnd x m)", .when = OUTSIDE_MASK},
    {"mask-over-xor", "(BitwiseAnd (BitwiseXor x y) #m)", "(BitwiseAnd x m)", .when = OUTSIDE_MASK},
    {"mask-over-add", "(BitwiseAnd (IAdd x y) #m)", "(BitwiseAnd x m)", .when = ABOVE_MASK},
    {"mask-over-subtract", "(BitwiseAnd (ISub x y) #m)", "(BitwiseAnd x m)", .when = ABOVE_MASK},
    {"mask-over-left-shift", "(BitwiseAnd (ShiftLeftLogical x #a) #m)", "0",
     .when = "[IEqual [ShiftRightLogical m a] 0]"},
    {"mask-over-right-shift", "(BitwiseAnd (ShiftRightLogical x #a) #m)", "0",
     .when = "[IEqual [ShiftLeftLogical m a] 0]"},

    {"or-ones", "(BitwiseOr x -1)", "-1"},
    {"or-self", "(BitwiseOr x x)", "x"},
    {"or-complement", "(BitwiseOr x (Not x))", "-1"},
    {"or-absorbs-and", "(BitwiseOr x (BitwiseAnd x y))", "x"},
    {"or-again", "(BitwiseOr x (BitwiseOr x y))", "(BitwiseOr x y)"},
    {"or-sets-nothing", "(BitwiseOr x #m)", "x", .when = "[IEqual [BitwiseAnd [Ones x] m] m]"},
    {"merge-ors", "(BitwiseOr (BitwiseOr x #a) #b)", "(BitwiseOr x [BitwiseOr a b])"},
    {"join-masks", "(BitwiseOr (BitwiseAnd x #a) (BitwiseAnd x #b))",
     "(BitwiseAnd x [BitwiseOr a b])"},

    {"xor-zero", "(BitwiseXor x 0)", "x"},
    {"xor-ones", "(BitwiseXor x -1)", "(Not x)"},
    {"xor-self", "(BitwiseXor x x)", "0"},
    {"xor-again", "(BitwiseXor (BitwiseXor x y) y)", "x"},
    {"merge-xors", "(BitwiseXor (BitwiseXor x #a) #b)", "(BitwiseXor x [BitwiseXor a b])"},
    {"xor-complement", "(BitwiseXor (Not x) #a)", "(BitwiseXor x [Not a])"},
    {"xor-complements", "(BitwiseXor (Not x) (Not y))", "(BitwiseXor x y)"},
    {"complement-twice", "(Not (Not x))", "x"},
    {"complement-xor", "(Not (BitwiseXor x #a))", "(BitwiseXor x [Not a])"},
    {"reverse-twice", "(BitReverse (BitReverse x))", "x"},

    {"left-shift-by-zero", "(ShiftLeftLogical x 0)", "x"},
    {"right-shift-by-zero", "(ShiftRightLogical x 0)", "x"},
    {"signed-shift-by-zero", "(ShiftRightArithmetic x 0)", "x"},
    {"left-shift-zero", "(ShiftLeftLogical 0 x)", "0", WHERE_DEFINED},
    {"right-shift-zero", "(ShiftRightLogical 0 x)", "0", WHERE_DEFINED},
    {"signed-shift-zero", "(ShiftRightArithmetic 0 x)", "0", WHERE_DEFINED},
    {"signed-shift-ones", "(ShiftRightArithmetic -1 x)", "-1", WHERE_DEFINED},
    {"merge-left-shifts", "(ShiftLeftLogical (ShiftLeftLogical x #a) #b)",
     "(ShiftLeftLogical x [IAdd a b])", .when = SUM_IN_RANGE},
    {"merge-right-shifts", "(ShiftRightLogical (ShiftRightLogical x #a) #b)",
     "(ShiftRightLogical x [IAdd a b])", .when = SUM_IN_RANGE},
    {"merge-signed-shifts", "(ShiftRightArithmetic (ShiftRightArithmetic x #a) #b)",
     "(ShiftRightArithmetic x [IAdd a b])", .when = SUM_IN_RANGE},
    {"shift-down-to-sign", "(ShiftRightArithmetic (ShiftRightArithmetic x #a) #b)",
     "(ShiftRightArithmetic x [ISub width 1])", .when = SUM_PAST_RANGE},
    {"shift-up-and-back", "(ShiftRightLogical (ShiftLeftLogical x #a) #a)",
     "(BitwiseAnd x [ShiftRightLogical -1 a])"},
    {"shift-down-and-back", "(ShiftLeftLogical (ShiftRightLogical x #a) #a)",
     "(BitwiseAnd x [ShiftLeftLogical -1 a])"},
    {"shift-product", "(ShiftLeftLogical (IMul x #a) #b)", "(IMul x [ShiftLeftLogical a b])"},
    {"shift-out-or", "(ShiftRightLogical (BitwiseOr x y) #a)", "(ShiftRightLogical x a)",
     .when = "[IEqual [ShiftRightLogical [MaybeOnes y] a] 0]"},
};

const RuleTable rules_bitwise = {rows, COUNT_OF(rows)};
