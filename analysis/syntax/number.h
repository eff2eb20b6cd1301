/* Numbers as the assembler spells them, and the float formats behind them. Free of locale. */
#pragma once
#include "analysis/base/str.h"

typedef enum {
    NUMBER_NONE,
    NUMBER_UNSIGNED,
    NUMBER_SIGNED,
    NUMBER_FLOAT, /* IEEE 754 half, single or double */
    NUMBER_BFLOAT16,
    NUMBER_E4M3,
    NUMBER_E5M2,
} NumberEncoding;

typedef struct NumberFormat {
    uint8_t encoding; /* a NumberEncoding */
    uint8_t width;    /* 1 to 64 bits; a float's is one that its encoding has */
} NumberFormat;

/* Of a literal that no type governs. */
#define NUMBER_WORD ((NumberFormat){NUMBER_UNSIGNED, 32})

typedef enum { NUMBER_OK, NUMBER_MALFORMED, NUMBER_OUT_OF_RANGE } NumberStatus;

/* Accepts what spirv-as accepts, and gives the same bits, zero-extended from the width. */
NumberStatus number_parse(Str word, NumberFormat format, uint64_t *bits);
/* Appends a short literal that number_parse reads back to the same bits. A float has a point
 * or an exponent; infinities and NaNs are hexadecimal. */
void number_write_literal(Builder *out, NumberFormat format, uint64_t bits);
/* The same for people: "inf", "-inf" and "NaN". */
void number_write(Builder *out, NumberFormat format, uint64_t bits);

static inline uint64_t number_mask(unsigned width) {
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

/* The bits of an integer of `width`, read as two's complement. */
static inline int64_t number_signed(uint64_t bits, unsigned width) {
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)(((bits & number_mask(width)) ^ sign) - sign);
}
