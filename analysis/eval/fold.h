/* What each pure instruction computes. The one place that knows; it accepts ill-typed input. */
#pragma once
#include "analysis/eval/value.h"

/* A core opcode, or an instruction of GLSL.std.450 or OpenCL.std. */
typedef uint32_t Code;
#define CODE_GLSL(instruction) (0x10000U + (instruction))
#define CODE_OPENCL(instruction) (0x20000U + (instruction))

/* What decorations and execution modes say about how an instruction computes. */
typedef uint32_t Mode;
enum {
    MODE_RELAXED_PRECISION = 1 << 0,
    MODE_NO_CONTRACTION = 1 << 1,
    MODE_NO_SIGNED_WRAP = 1 << 2,
    MODE_NO_UNSIGNED_WRAP = 1 << 3,
};

/* What the preamble says about every instruction. Compared with memcmp, so it has no padding. */
typedef struct ModuleModes {
    Mode by_float_width[3]; /* 16, 32 and 64 bits */
    Mode common;
} ModuleModes;

ModuleModes mode_of_module(const Ir *ir);
/* Only bits that can change this instruction's result, so that equal work has equal modes. */
Mode mode_of(const Ir *ir, const ModuleModes *module, InstRef inst);

typedef struct Operation {
    Code code;
    Mode mode;
    const Type *type;
    uint32_t count, literal_count;
    const Type *const *types;   /* of the id operands; any may be null */
    const Value *const *values; /* of the same */
    const uint32_t *literals;   /* the operands after the ids: indices, components, formats */
} Operation;

/* Why a result is undefined. */
typedef struct Undefined {
    const char *reason; /* for people; in the arena or static */
    Assumes assumes;
} Undefined;

typedef struct Folded {
    const Value *value;
    const Undefined *undefined; /* if set, there is no value */
} Folded;

/* Its result depends on its operands alone, and it has no effect. Constant time. */
bool fold_is_pure(Code code);
/* Its first two operands may be swapped without changing a bit of the result. */
bool fold_commutes(Code code);
/* Allocates nothing when nothing is known. Also takes the opcodes of composite constants. */
Folded fold(Arena *arena, const Operation *operation);
/* The Code of an instruction, and the index of its first argument: OpExtInst and OpSpecConstantOp
 * give those of what they wrap. Any other set's instruction stays SpvOpExtInst. */
Code fold_code_of(const Ir *ir, InstRef inst, uint32_t *first_arg);
