/* Image instructions whose Offset operand has a known value. */
#pragma once
#include "analysis/flow/facts.h"

/* The instruction with ConstOffset instead, or without an offset of zero. For any other
 * instruction the opcode is 0. */
Simplified image_offset_simplified(Arena *arena, Module *module, InstRef inst);
