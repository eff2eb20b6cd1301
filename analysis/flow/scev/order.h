/* How two integers compare, and the opcodes that ask. */
#pragma once
#include "analysis/opcodes/opcodes.h"

/* The ways in which two integers may compare, as a set. */
typedef unsigned Order;
enum {
    ORDER_LESS = OP_IF_LESS,
    ORDER_EQUAL = OP_IF_EQUAL,
    ORDER_GREATER = OP_IF_GREATER,
    ORDER_ANY = 7
};

/* The same, seen from the other operand. */
static inline Order order_swapped(Order order) {
    return (order & ORDER_EQUAL) | (order & ORDER_LESS) << 2 | (order & ORDER_GREATER) >> 2;
}

/* Equality and inequality mean the same for signed and unsigned integers. */
static inline bool order_has_direction(Order order) {
    return !(order & ORDER_LESS) != !(order & ORDER_GREATER);
}

/* A comparison, by the orders of its operands for which it holds. */
typedef struct OrderTest {
    Order order;
    bool is_signed; /* false for equality and inequality */
} OrderTest;

/* The order is empty if the opcode is no comparison of integers. */
static inline OrderTest order_test_of(Code code) {
    const OpcodeInfo *info = opcode_info(code);
    return (OrderTest){info->operands[0] & SHAPE_INT ? info->flags & ORDER_ANY : 0,
                       info->flags & OP_SIGNED};
}

/* There must be one. */
static inline uint32_t order_opcode_of(OrderTest test) {
    return opcode_comparison(SHAPE_INT, test.order | (test.is_signed ? OP_SIGNED : 0));
}
