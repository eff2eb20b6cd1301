/* What each instruction takes, does and needs. The table is written in rows/, and joined with the
 * grammar at build time. Lookups take constant time, accept any number and never give null.
 * For an instruction of a buffer, ask ir/opcode.h. */
#pragma once
#include "analysis/grammar/grammar.h"
#include "analysis/opcodes/shape.h"

/* A core opcode, or an instruction of GLSL.std.450 or OpenCL.std. */
typedef uint32_t Code;
#define CODE_GLSL(instruction) (0x10000U + (instruction))
#define CODE_OPENCL(instruction) (0x20000U + (instruction))

typedef uint32_t OpcodeFlags;
enum {
    /* A comparison holds if its first operand relates to its second in one of these ways. */
    OP_IF_LESS = 1 << 0,
    OP_IF_EQUAL = 1 << 1,
    OP_IF_GREATER = 1 << 2,
    OP_IF_UNORDERED = 1 << 3,
    OP_COMPARES = OP_IF_LESS | OP_IF_EQUAL | OP_IF_GREATER | OP_IF_UNORDERED,
    OP_SIGNED = 1 << 4, /* reads integer operands as signed, whatever their type says */

    /* No effect, and equal operands give equal results, given any neighbours that it needs. */
    OP_PURE = 1 << 5,
    OP_READS = 1 << 6,       /* what may change: memory, a storage image, the clock */
    OP_WRITES = 1 << 7,      /* through a pointer or an image among its operands */
    OP_SIDE_EFFECT = 1 << 8, /* may read or change what no operand names, such as outputs */
    OP_MAY_END = 1 << 9,     /* the invocation */
    OP_PRINTS = 1 << 10,
    OP_BARRIER = 1 << 11, /* of control or of memory */
    OP_ATOMIC = 1 << 12,
    OP_EFFECTS = OP_WRITES | OP_SIDE_EFFECT | OP_MAY_END | OP_PRINTS | OP_BARRIER | OP_ATOMIC,

    /* Which other invocations take part. */
    OP_NEEDS_QUAD = 1 << 13,      /* takes derivatives, so the whole quad must run it */
    OP_MAY_NEED_QUAD = 1 << 14,   /* only under the capability ImageGatherBiasLodAMD */
    OP_NEEDS_SUBGROUP = 1 << 15,  /* those of the subgroup that run it together */
    OP_NEEDS_WORKGROUP = 1 << 16, /* all of them must reach it */
    OP_CONVERGENT = OP_NEEDS_QUAD | OP_NEEDS_SUBGROUP | OP_NEEDS_WORKGROUP,
    /* With neither of these, the result is as uniform as the operands and the memory read. */
    OP_UNIFORM_RESULT = 1 << 17, /* the same for all that take part, whatever the operands */
    OP_VARYING_RESULT = 1 << 18, /* may differ between invocations even if no operand does */

    OP_STAYS_IN_BLOCK = 1 << 19, /* its result may be used only in its own block */
    OP_TERMINATOR = 1 << 20,
    OP_STRUCTURAL = 1 << 21,   /* declares something or shapes the function, and computes nothing */
    OP_ANNOTATES = 1 << 22,    /* names, decorates or sets a mode of its first operand */
    OP_COOPERATIVE = 1 << 23,  /* declares a type that arithmetic takes by rules of its own */
    OP_ACCESS_CHAIN = 1 << 24, /* of any sort: with an element, untyped or raw */
    OP_SAMPLES = 1 << 25,      /* reads texels, which change only if the image is aliased */
    OP_SPEC_CONSTANT = 1 << 26,
    OP_SPECIALIZABLE = 1 << 27, /* OpSpecConstantOp may compute it */
    OP_OF_GRAPH = 1 << 28,      /* graphs have a layout of their own */
    OP_SPARSE = 1 << 29,        /* gives a code of residency, and then the texel */

    /* A call, or an instruction without a row. The other flags are then the worst that it may do:
     * respect them in a rewrite, but base no warning on them. */
    OP_UNKNOWN = 1 << 30,
    OP_ANYTHING = OP_UNKNOWN | OP_READS | OP_EFFECTS | OP_CONVERGENT | OP_VARYING_RESULT,
};

/* Instructions that do one thing, and that their readers treat alike. See rows/families.def. */
typedef enum {
    FAMILY_NONE,
    FAMILY_VARIABLE,
    FAMILY_LITERAL, /* a constant that names no other */
    FAMILY_MERGE,
    FAMILY_CHAIN,         /* a base, then one index for each level of its type */
    FAMILY_POINTER_CHAIN, /* the first index steps over whole objects */
    FAMILY_UNTYPED_CHAIN, /* the same two, with a type before the base */
    FAMILY_UNTYPED_POINTER_CHAIN,
    FAMILY_COPY,
    FAMILY_CONSTRUCT,
    FAMILY_REPLICATE,
    FAMILY_MINIMUM,
    FAMILY_MAXIMUM,
    FAMILY_CLAMP,
    FAMILY_SAMPLE,
    FAMILY_PROJECTIVE_SAMPLE,
    FAMILY_GATHER,
    FAMILY_TEXEL_READ,
    FAMILY_QUAD, /* works among the four invocations of a quad */
    /* How a result's scalars depend on the operands, where the way it folds does not tell. */
    FAMILY_MASKING,   /* one operand can make another, or a part of it, irrelevant */
    FAMILY_PLACEWISE, /* each on at least the scalar at its place, in an operand of its size */
    FAMILY_SUMMING,   /* each on all of a vector */
    FAMILY_COUNT,
} OpcodeFamily;

/* The parts of a module, in their order. */
typedef enum {
    SECTION_CAPABILITIES = 1,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_EXECUTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_ANNOTATIONS,
    SECTION_GLOBALS,
    SECTION_FUNCTIONS,
    SECTION_ANY, /* allowed in several, or not known */
} Section;

enum { MAX_SHAPED_OPERANDS = 5 };

/* Operands are counted after the result and its type, or after an extended instruction's name. */
typedef struct OpcodeInfo {
    OpcodeFlags flags;
    Code combines; /* two values, for an atomic or a group reduction; else 0 */
    Shape result, operands[MAX_SHAPED_OPERANDS]; /* see opcode_operand */
    uint8_t section;                             /* a Section */
    uint8_t family;                              /* an OpcodeFamily */
    uint8_t arity;                               /* its id operands; 0 if their number varies */
    /* Which operand each is, or -1. `stored` is what an instruction without a result writes. */
    int8_t execution_scope, group_operation, image_operands, depth_reference, stored;
    uint8_t fold_file, fold_row; /* which file of rows/ folds it, from 1, and which of its rows */
} OpcodeInfo;

/* Generated. There is one for each SetRef, and the first is of the core instructions. */
extern const struct OpcodeSet {
    const OpcodeInfo *infos; /* the first is for instructions without a row */
    const uint16_t *by_value;
    uint32_t limit;
} opcode_sets[];

static inline const OpcodeInfo *opcode_info_in(SetRef set, uint32_t value) {
    const struct OpcodeSet *table = &opcode_sets[set];
    return &table->infos[value < table->limit ? table->by_value[value] : 0];
}

static inline const OpcodeInfo *opcode_info(Code code) {
    if (code < CODE_GLSL(0))
        return opcode_info_in(0, code);
    return code < CODE_OPENCL(0) ? opcode_info_in(grammar.glsl, code - CODE_GLSL(0))
                                 : opcode_info_in(grammar.opencl, code - CODE_OPENCL(0));
}

/* Whether it has any of the flags. */
static inline bool opcode_has(Code code, OpcodeFlags flags) {
    return opcode_info(code)->flags & flags;
}

static inline bool opcode_is(Code code, OpcodeFamily family) {
    return opcode_info(code)->family == family;
}

/* The comparison of such scalars with just these of OP_COMPARES and OP_SIGNED. There must be one.
 */
static inline Code opcode_comparison(Shape scalars, OpcodeFlags flags) {
    Code code = SpvOpIEqual;
    while (!(opcode_info(code)->operands[0] & scalars & SHAPE_SCALAR_KINDS) ||
           (opcode_info(code)->flags ^ flags) & (OP_COMPARES | OP_SIGNED))
        code++;
    return code;
}

/* The last shape stands for all further operands. */
static inline Shape opcode_operand(const OpcodeInfo *info, uint32_t index) {
    return info->operands[index < MAX_SHAPED_OPERANDS ? index : MAX_SHAPED_OPERANDS - 1];
}
