/* Checks of one folded instruction, written without its declarations. */
#pragma once
#include <stddef.h>

typedef struct FoldCase {
    /* The opcode (or "glsl.NAME", "cl.NAME"), the result's type, and the operands. An operand is a
     * plain word, or TYPE:SCALARS with commas between and '?' for an unknown one. Types are b, i8
     * to u64, f16 to f64, vectors (f32x3), matrices (f32x3x2) and pairs (u32_u32). */
    const char *instruction;
    /* The value, or "undefined: " and the reason; then, after " ~", the names of its reasons. */
    const char *expected;
} FoldCase;

/* `preamble` follows the entry point %main; the instruction's result is %r. */
void folding_check(const char *preamble, const FoldCase *cases, size_t count);

#define CHECK_FOLDS(preamble, ...)                                                                 \
    folding_check(preamble, (const FoldCase[]){__VA_ARGS__},                                       \
                  sizeof((const FoldCase[]){__VA_ARGS__}) / sizeof(FoldCase))
