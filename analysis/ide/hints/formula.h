/* A simplified form as an expression, such as "%x * 6" or "FMax(%a, %b)". */
#pragma once
#include "analysis/ide/reader.h"

/* An operator is used only where it means for the operands' type what the opcode does. */
void formula_write(Builder *out, Reader *reader, const Simplified *form);
