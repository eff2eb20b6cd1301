/* The words of the instructions, as SPIRV-Tools' assembler writes them. The parser has already read
 * every literal, so this takes a fraction of that assembler's time. */
#pragma once
#include "analysis/ir/ir.h"

/* An id that looks like a number but cannot keep it: it is no valid id, or is another's too, as
 * %010 is %8. 0 if there is none. */
IdRef encode_find_unusable(const Ir *ir);

typedef struct Encoded {
    U32Array words; /* without a header; the caller frees them */
    uint32_t bound;
    InstRef stop; /* the first that has an error, raw words or too many words; 0 if all are there */
} Encoded;

/* Ids are numbered from 1 as they appear. With `keeps_numbers`, of which none may be unusable, an
 * id such as %17 has that number, and the others fill the gaps. */
Encoded encode_instructions(const Ir *ir, bool keeps_numbers);
