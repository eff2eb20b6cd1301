#include "analysis/flow/scev/order.h"

#include "analysis/base/memory.h"
#include "analysis/grammar/spirv.h"

/* The opcodes are consecutive. */
static const struct {
    uint32_t opcode;
    OrderTest test;
} comparisons[] = {
    {SpvOpIEqual, {ORDER_EQUAL, false}},
    {SpvOpINotEqual, {ORDER_LESS | ORDER_GREATER, false}},
    {SpvOpUGreaterThan, {ORDER_GREATER, false}},
    {SpvOpSGreaterThan, {ORDER_GREATER, true}},
    {SpvOpUGreaterThanEqual, {ORDER_GREATER | ORDER_EQUAL, false}},
    {SpvOpSGreaterThanEqual, {ORDER_GREATER | ORDER_EQUAL, true}},
    {SpvOpULessThan, {ORDER_LESS, false}},
    {SpvOpSLessThan, {ORDER_LESS, true}},
    {SpvOpULessThanEqual, {ORDER_LESS | ORDER_EQUAL, false}},
    {SpvOpSLessThanEqual, {ORDER_LESS | ORDER_EQUAL, true}},
};

OrderTest order_test_of(uint32_t opcode) {
    uint32_t row = opcode - comparisons[0].opcode;
    return row < COUNT_OF(comparisons) ? comparisons[row].test : (OrderTest){0};
}

uint32_t order_opcode_of(OrderTest test) {
    size_t row = 0;
    while (comparisons[row].test.order != test.order ||
           comparisons[row].test.is_signed != test.is_signed)
        row++;
    return comparisons[row].opcode;
}
