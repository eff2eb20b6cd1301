/* What decorations say of a type's or a variable's memory. */
#pragma once
#include "analysis/ir/type.h"

typedef uint8_t MemoryMarks;
enum {
    /* These hold if any part has them. */
    MEMORY_CHANGING = 1 << 0, /* volatile, or a built-in that changes */
    MEMORY_BUFFER_BLOCK = 1 << 1,
    MEMORY_ALIASED = 1 << 2,
    MEMORY_COHERENT = 1 << 3,
    MEMORY_OF_ANY_PART = (1 << 4) - 1,
    /* These hold only if the id itself or all its members have them. */
    MEMORY_NON_WRITABLE = 1 << 4,
    MEMORY_RESTRICT = 1 << 5,
};

/* From the decorations of the id and of its members, but not those of the types that it names. */
MemoryMarks memory_marks_of(const Ir *ir, IdRef id);
