/* What an id is to a reader, by the instruction that defines it. */
#pragma once
#include "analysis/ir/ir.h"

typedef enum {
    ROLE_NONE, /* undefined */
    ROLE_TYPE,
    ROLE_CONSTANT,
    ROLE_VARIABLE,
    ROLE_PARAMETER,
    ROLE_VALUE, /* any other result with a type, or of an unknown opcode */
    ROLE_FUNCTION,
    ROLE_LABEL,
    ROLE_IMPORT,
    ROLE_STRING,
    ROLE_OTHER, /* debug information, decoration groups and the like */
    ROLE_COUNT,
} Role;

Role role_of(const Ir *ir, InstRef definition);
