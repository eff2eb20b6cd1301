/* Booleans, and comparisons whose operands can be simpler. */
#include "analysis/eval/rules/rule.h"

#define NEGATED(name, comparison, opposite)                                                        \
    { "not-" name, "(LogicalNot (" comparison " x y))", "(" opposite " x y)" }
#define OPPOSITES(name, comparison, opposite_name, opposite)                                       \
    NEGATED(name, comparison, opposite), NEGATED(opposite_name, opposite, comparison)

/* Addition, negation and exclusive or lose nothing, so they can move to the other side. */
#define EQUATION(name, comparison, left, right)                                                    \
    { name, "(" comparison " " left ")", "(" comparison " " right ")" }
#define EQUATIONS(name, left, right)                                                               \
    EQUATION("equal-" name, "IEqual", left, right),                                                \
        EQUATION("unequal-" name, "INotEqual", left, right)

static const Rule rows[] = {
    {"and-true", "(LogicalAnd x true)", "x"},
    {"and-false", "(LogicalAnd x false)", "false"},
    {"logical-and-self", "(LogicalAnd x x)", "x"},
    {"contradiction", "(LogicalAnd x (LogicalNot x))", "false"},
    {"logical-and-absorbs-or", "(LogicalAnd x (LogicalOr x y))", "x"},
    {"logical-and-again", "(LogicalAnd x (LogicalAnd x y))", "(LogicalAnd x y)"},
    {"or-false", "(LogicalOr x false)", "x"},
    {"or-true", "(LogicalOr x true)", "true"},
    {"logical-or-self", "(LogicalOr x x)", "x"},
    {"excluded-middle", "(LogicalOr x (LogicalNot x))", "true"},
    {"logical-or-absorbs-and", "(LogicalOr x (LogicalAnd x y))", "x"},
    {"logical-or-again", "(LogicalOr x (LogicalOr x y))", "(LogicalOr x y)"},
    {"equal-true", "(LogicalEqual x true)", "x"},
    {"equal-false", "(LogicalEqual x false)", "(LogicalNot x)"},
    {"logical-equal-self", "(LogicalEqual x x)", "true"},
    {"equal-negation", "(LogicalEqual x (LogicalNot y))", "(LogicalNotEqual x y)"},
    {"unequal-false", "(LogicalNotEqual x false)", "x"},
    {"unequal-true", "(LogicalNotEqual x true)", "(LogicalNot x)"},
    {"logical-unequal-self", "(LogicalNotEqual x x)", "false"},
    {"unequal-negation", "(LogicalNotEqual x (LogicalNot y))", "(LogicalEqual x y)"},
    {"not-twice", "(LogicalNot (LogicalNot x))", "x"},
    {"not-neither", "(LogicalNot (LogicalAnd (LogicalNot x) (LogicalNot y)))", "(LogicalOr x y)"},
    {"not-either-not", "(LogicalNot (LogicalOr (LogicalNot x) (LogicalNot y)))",
     "(LogicalAnd x y)"},

    OPPOSITES("logical-equal", "LogicalEqual", "logical-unequal", "LogicalNotEqual"),
    OPPOSITES("equal", "IEqual", "unequal", "INotEqual"),
    OPPOSITES("below", "ULessThan", "above-or-equal", "UGreaterThanEqual"),
    OPPOSITES("above", "UGreaterThan", "below-or-equal", "ULessThanEqual"),
    OPPOSITES("less", "SLessThan", "at-least", "SGreaterThanEqual"),
    OPPOSITES("greater", "SGreaterThan", "at-most", "SLessThanEqual"),
    /* NaN fails every ordered comparison, so the opposite of one is unordered. */
    OPPOSITES("ordered-equal", "FOrdEqual", "unordered-unequal", "FUnordNotEqual"),
    OPPOSITES("ordered-unequal", "FOrdNotEqual", "unordered-equal", "FUnordEqual"),
    OPPOSITES("ordered-less", "FOrdLessThan", "unordered-at-least", "FUnordGreaterThanEqual"),
    OPPOSITES("ordered-greater", "FOrdGreaterThan", "unordered-at-most", "FUnordLessThanEqual"),
    OPPOSITES("ordered-at-most", "FOrdLessThanEqual", "unordered-greater", "FUnordGreaterThan"),
    OPPOSITES("ordered-at-least", "FOrdGreaterThanEqual", "unordered-less", "FUnordLessThan"),

    EQUATIONS("sum", "(IAdd x #a) #b", "x [ISub b a]"),
    EQUATIONS("difference", "(ISub x #a) #b", "x [IAdd a b]"),
    EQUATIONS("zero-difference", "(ISub x y) 0", "x y"),
    EQUATIONS("xor", "(BitwiseXor x #a) #b", "x [BitwiseXor a b]"),
    EQUATIONS("negative", "(SNegate x) #a", "x [SNegate a]"),
};

const RuleTable rules_logic = {rows, COUNT_OF(rows)};
