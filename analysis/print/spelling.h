/* How GLSL spells each instruction. Private to print/. */
#pragma once
#include "analysis/opcodes/opcodes.h"
#include "analysis/print/printer.h"

typedef enum {
    SPELL_GENERIC, /* GLSL lacks it */
    SPELL_CONSTANT,
    SPELL_OPERATOR,
    SPELL_FUNCTION,
    SPELL_REMAINDER,
    SPELL_CONVERSION,
    SPELL_BITCAST,
    SPELL_SELECT,
    SPELL_CALL,
    SPELL_LOAD,
    SPELL_STORE,
    SPELL_LENGTH,
    SPELL_CONSTRUCT,
    SPELL_INSERT,
    SPELL_IMAGE,
    SPELL_QUERY,
    SPELL_ATOMIC,
    SPELL_SUBGROUP,
    SPELL_BARRIER,
    /* The rest are paths. */
    SPELL_COPY,
    SPELL_CHAIN,
    SPELL_EXTRACT,
    SPELL_ELEMENT,
    SPELL_SHUFFLE,
    SPELL_SAMPLER,
    SPELL_TEXEL,
} SpellingForm;

enum {
    SPELLING_BY_SIGN = 1 << 0,   /* GLSL picks the signed or the unsigned opcode by the operands */
    SPELLING_SHIFT = 1 << 1,     /* the second operand may have any type */
    SPELLING_INT_TAIL = 1 << 2,  /* integers that do not have the result's role must be signed */
    SPELLING_GIVES_INT = 1 << 3, /* the result is signed in GLSL */
    SPELLING_GIVES_UINT = 1 << 4,
};

typedef struct GlslSpelling {
    uint8_t form, op, traits;
    uint8_t scalars; /* a bit for each of the operands that may together be scalars among vectors */
    const char *name;
} GlslSpelling;

/* Never null. Comparisons have no row, since the table of opcodes says all about them. */
const GlslSpelling *spelling_of(Code code);

/* A sound instruction that is being spelled. Its operands are counted from `first`. */
typedef struct Spelled {
    Printer *printer;
    const Ir *ir;
    Arena *arena;
    InstRef inst;
    Code code;
    uint32_t first, count;
    const GlslSpelling *row;
    const Type *type;
    const GivenOperand *given; /* in place of the instruction's own, or null */
} Spelled;

static inline IdRef spelled_id(const Spelled *at, uint32_t index) {
    if (at->given)
        return index < at->count ? at->given[index].id : 0;
    return ir_arg_id(at->ir, at->inst, at->first + index);
}

static inline uint64_t spelled_literal(const Spelled *at, uint32_t index) {
    if (at->given)
        return index < at->count ? at->given[index].expr->bits : 0;
    return ir_arg_literal(at->ir, at->inst, at->first + index);
}

static inline Expr *spelled_operand(const Spelled *at, uint32_t index) {
    if (at->given && index < at->count)
        return at->given[index].expr;
    return printer_operand(at->printer, spelled_id(at, index));
}

static inline Expr *spelled_argument(const Spelled *at, uint32_t index) {
    if (at->given)
        return spelled_operand(at, index);
    return printer_argument(at->printer, ir_arg(at->ir, at->inst, at->first + index));
}

/* How an instruction that GLSL picks by signedness reads its integers. */
static inline NumberEncoding spelled_signedness(const Spelled *at) {
    return opcode_has(at->code, OP_SIGNED) ? NUMBER_SIGNED : NUMBER_UNSIGNED;
}

static inline bool spelled_compares_depth(const Spelled *at) {
    return opcode_info(at->code)->depth_reference >= 0;
}

/* Casts what GLSL would give to the signedness of the result. */
static inline Expr *spelled_result(const Spelled *at, Expr *expr) {
    return at->type ? expr_cast(at->arena, expr, at->type->format.encoding) : expr;
}

/* operation.c: as a call, by the name that the grammar gives it. */
Expr *spell_generic(const Spelled *at);

/* These give null where the instruction is not of the kind that GLSL has. */

/* arithmetic.c */
Expr *spell_operator(const Spelled *at);
Expr *spell_function(const Spelled *at);
Expr *spell_comparison(const Spelled *at);
Expr *spell_remainder(const Spelled *at);
Expr *spell_conversion(const Spelled *at);
Expr *spell_bitcast(const Spelled *at);
Expr *spell_select(const Spelled *at);
/* Whether GLSL needs two comparisons for it. */
bool spell_compares_twice(Code code);

/* composite.c */
Expr *spell_constant(const Spelled *at);
Expr *spell_chain(const Spelled *at);
Expr *spell_length(const Spelled *at);
Expr *spell_extract(const Spelled *at);
Expr *spell_element(const Spelled *at);
Expr *spell_insert(const Spelled *at);
Expr *spell_shuffle(const Spelled *at);
Expr *spell_construct(const Spelled *at);
Evaluations spell_shuffle_mention(const Spelled *at, uint32_t index);
bool spell_is_splat(const Spelled *at);
/* Whether a constructor takes this lane together with the one before it. */
bool spell_continues_spread(const Spelled *extract);

/* image.c */
Expr *spell_image(const Spelled *at);
Expr *spell_query(const Spelled *at);
Expr *spell_sampler(const Spelled *at);

/* sync.c */
Expr *spell_atomic(const Spelled *at);
Expr *spell_subgroup(const Spelled *at);
Expr *spell_barrier(const Spelled *at);
