/* Expressions in GLSL's syntax, as trees, and the one place that turns them into text.
 *
 * The constructors tidy as they go, and never change what an expression means: a swizzle of a
 * swizzle is one swizzle, and a cast back to the first type is none. Whoever builds a tree bounds
 * its depth, since walks over it recurse. */
#pragma once
#include "analysis/ir/type.h"

typedef enum {
    EXPR_WORD,       /* `text` */
    EXPR_NUMBER,     /* `bits`, read as `numeric` says */
    EXPR_PREFIX,     /* -a */
    EXPR_BINARY,     /* a + b, and assignments */
    EXPR_CHOICE,     /* a ? b : c */
    EXPR_CALL,       /* text(a, b) */
    EXPR_CONSTRUCT,  /* a scalar or vector of type `numeric`: float(a), vec3(a, b) */
    EXPR_MEMBER,     /* a.text, or a->text where `a` is a dereference */
    EXPR_SWIZZLE,    /* a.xy */
    EXPR_INDEX,      /* a[b] */
    EXPR_RECURRENCE, /* {a,+,b}<text>, for a value that grows by b in each iteration */
} ExprKind;

typedef enum {
    OPERATOR_NONE,
    OPERATOR_NEGATE,
    OPERATOR_COMPLEMENT,
    OPERATOR_NOT,
    OPERATOR_ADDRESS,
    OPERATOR_DEREFERENCE,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_MODULO,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_XOR,
    OPERATOR_BIT_OR,
    OPERATOR_LESS,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_LESS_EQUAL,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_ASSIGN,
} Operator;

/* The type of a scalar or a vector. It need not be one that the module declares. */
typedef struct Numeric {
    NumberFormat format; /* a bool is 1 bit wide */
    uint8_t lanes;       /* 0 for any other type */
} Numeric;

enum { EXPR_SWIZZLE_LANES = 4, EXPR_WIDTH = 100 };

typedef struct Expr Expr;
struct Expr {
    uint8_t kind, op;
    Numeric numeric;
    bool has_effect : 1;          /* it must be evaluated exactly once */
    bool is_hex : 1, is_bare : 1; /* a number in hexadecimal, or without its suffix */
    bool is_implicit : 1;         /* the name of a block whose members stand alone */
    uint32_t count, size;         /* of its arguments, and of all its nodes */
    IdRef id;                     /* that a word or the name of a call stands for, or 0 */
    IdRef result;                 /* that this subtree writes out, where its maker cares; or 0 */
    Str text;
    union {
        uint64_t bits;
        uint8_t lanes[EXPR_SWIZZLE_LANES];
        struct Local *local; /* of a word in pseudo-code */
    };
    Expr **args;
};

static inline Numeric numeric_of(const Type *type) {
    bool fits = type_is_scalar(type_lane(type)) && type_lane_count(type) <= UINT8_MAX;
    return fits ? (Numeric){type->format, (uint8_t)type_lane_count(type)} : (Numeric){0};
}

static inline Numeric numeric_bool(uint8_t lanes) {
    return (Numeric){{NUMBER_UNSIGNED, 1}, lanes};
}

static inline bool numeric_is_bool(Numeric numeric) {
    return numeric.lanes && numeric.format.width == 1;
}

static inline bool numeric_is_integer(Numeric numeric) {
    return numeric.lanes && numeric.format.width > 1 && numeric.format.encoding <= NUMBER_SIGNED;
}

static inline bool numeric_equal(Numeric a, Numeric b) {
    return a.lanes == b.lanes && a.format.width == b.format.width &&
           a.format.encoding == b.format.encoding;
}

static inline bool expr_is(const Expr *expr, Operator op) {
    return expr->op == op;
}

/* expr.c. A tree borrows its texts, and may share its nodes. */

/* Copies `args`. */
Expr *expr_new(Arena *arena, ExprKind kind, Numeric numeric, Expr *const *args, uint32_t count);
Expr *expr_word(Arena *arena, Str text, IdRef id);
Expr *expr_number(Arena *arena, NumberFormat format, uint64_t bits);
/* A number that is written without a suffix. */
Expr *expr_count(Arena *arena, uint64_t count);
Expr *expr_call(Arena *arena, Str name, Numeric numeric, Expr *const *args, uint32_t count);
Expr *expr_prefix(Arena *arena, Operator op, Expr *operand);
Expr *expr_binary(Arena *arena, Operator op, Expr *left, Expr *right);
Expr *expr_choice(Arena *arena, Expr *condition, Expr *if_true, Expr *if_false);
Expr *expr_member(Arena *arena, Expr *whole, Str name);
Expr *expr_index(Arena *arena, Expr *whole, Expr *index);
/* The opposite of a bool or of a vector of them. */
Expr *expr_not(Arena *arena, Expr *operand);
/* An integer read with the given signedness; anything else as it is. */
Expr *expr_cast(Arena *arena, Expr *operand, NumberEncoding encoding);
bool expr_equal(const Expr *a, const Expr *b);

/* vector.c */

/* Up to EXPR_SWIZZLE_LANES lanes, each within the vector. */
Expr *expr_swizzle(Arena *arena, Expr *vector, const uint8_t *lanes, uint32_t count);
/* A vector of these scalars and vectors, or of one scalar repeated. */
Expr *expr_vector(Arena *arena, Numeric numeric, Expr *const *parts, uint32_t count);
/* The scalar that a vector repeats, or null. */
Expr *expr_splatted(const Expr *expr);
/* Assigns only the lanes that change, where the value is the target with some replaced. */
Expr *expr_assign(Arena *arena, Expr *target, Expr *value);

/* write.c */

/* Where a node with an `id` or a `result` went in the text. */
typedef struct ExprSpan {
    Expr *expr;
    Span span;
} ExprSpan;

typedef ARRAY(ExprSpan) ExprSpans;

/* One line, with as few parentheses as are right. `spans` may be null; inner nodes come first. */
void expr_write(Builder *out, Expr *expr, ExprSpans *spans);
/* The same, but a chain such as a sum gets a line for each term, and arguments fill lines of
 * EXPR_WIDTH. Each further line starts with `indent` spaces. */
void expr_write_wrapped(Builder *out, Expr *expr, size_t indent);
/* Such as "uint", "f16vec3" or "int64_t". */
void numeric_write(Builder *out, Numeric numeric);
