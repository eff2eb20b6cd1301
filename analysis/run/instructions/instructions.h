/* Chooses how each instruction is executed. One without a handler goes by the table of opcodes: it
 * runs if it folds, or if it is an atomic or a reduction that combines two values. */
#pragma once
#include "analysis/run/decode/decoder.h"

/* Rows leave out the fields that they do not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* Prepares an op. It may give it another Execute, or none if it cannot be executed after all. */
typedef void Decode(RunDecoder *decoder, RunOp *op);

/* In place of a Code. A handler of the code itself comes first. */
#define ALL_OF(family) (0x30000U + (family))

typedef struct Handler {
    Code code;
    Decode *decode;
    ExecuteLane *each_lane;
    Execute *execute;
    uint32_t variant;
} Handler;

typedef struct HandlerTable {
    const Handler *items;
    uint32_t count;
} HandlerTable;

extern const HandlerTable access_handlers, address_handlers, atomic_handlers, composite_handlers,
    control_handlers, derivative_handlers, group_handlers, print_handlers, texture_handlers,
    two_results_handlers, vector_memory_handlers;
extern const Handler atomic_combination, group_reduction;
Decode compute_decode;

/* The first stage of decoding. */
void instructions_index(RunDecoder *decoder);
/* The op of the instruction in hand. It has no Execute if a run cannot execute it. */
RunOp instructions_decode(RunDecoder *decoder);

/* The last stage of decoding, once the width of the registers is known. */
void compute_link(RunDecoder *decoder);
/* What the folder gives for an instruction on scalars of one type, blamed on the op in hand. One
 * that has a single operand takes `a` twice. */
Scalar compute_scalar(Run *run, Code code, const Type *result, const Type *operands, Scalar a,
                      Scalar b);
/* The same for one whose result is a pair of these types, and whose operand has the first. */
void compute_both(Run *run, Code code, const Type *const types[2], Scalar x, Scalar both[2]);

/* The lanes whose difference is a fine derivative of `lane`, along x or y. False unless both are
 * active. */
bool derivative_lanes(const Run *run, uint64_t lane, unsigned axis, uint64_t pair[2]);
Taint derivative_taint(Run *run);
