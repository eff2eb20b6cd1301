/* How two integers compare, and the opcodes that ask. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* The ways in which two integers may compare, as a set. */
typedef unsigned Order;
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_ANY = 7 };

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

/* All zero if the opcode is no comparison of integers. */
OrderTest order_test_of(uint32_t opcode);
/* There must be one. */
uint32_t order_opcode_of(OrderTest test);
