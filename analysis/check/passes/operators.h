/* The types of arithmetic, bit, comparison, logical and conversion instructions. */
#pragma once
#include "analysis/check/passes/mismatch.h"

/* False after an error. True for any instruction that it does not know. */
bool operators_check(const Subject *subject);
