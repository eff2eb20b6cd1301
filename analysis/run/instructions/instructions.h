/* The families of instructions. Each decoder gives the op its Execute if the instruction is of its
 * family, and else leaves it alone. */
#pragma once
#include "analysis/run/decode/decoder.h"

typedef void Decode(RunDecoder *decoder, RunOp *op);

/* These three have no effects, and also serve constants. */
Decode composite_decode, address_decode, compute_decode;
Decode access_decode, atomic_decode, control_decode, group_decode, derivative_decode,
    texture_decode, print_decode, two_results_decode, vector_memory_decode;

/* The last stage of decoding, once the width of the registers is known. */
void compute_link(RunDecoder *decoder);
/* What the folder gives for an instruction on scalars of one type, blamed on the op in hand. */
Scalar compute_pair(Run *run, Code code, const Type *result, const Type *operands, Scalar a,
                    Scalar b);
/* An op for another pure instruction, as a step of the one in hand. Copies `args`. */
RunOp *compute_step(RunDecoder *decoder, Code code, Register result, const Register *args,
                    uint32_t count);
/* Gives such a step a rounding mode. */
void compute_round(RunOp *step, Rounding rounding);

/* The lanes whose difference is a fine derivative of `lane`, along x or y. False unless both are
 * active. */
bool derivative_lanes(const Run *run, uint64_t lane, unsigned axis, uint64_t pair[2]);
Taint derivative_taint(Run *run);
