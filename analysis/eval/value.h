/* What is known of a result: immutable trees of scalars that share their parts.
 * A null pointer is an unknown value, whole or as a part, and every function here accepts one. */
#pragma once
#include "analysis/eval/assumes.h"
#include "analysis/eval/spread.h"
#include "analysis/ir/type.h"

typedef enum {
    VALUE_SCALAR,
    VALUE_ZERO,     /* a composite of zeros, of any size */
    VALUE_REPEATED, /* a composite of one part, any number of times */
    VALUE_LIST,
} ValueForm;

typedef struct Value Value;
struct Value {
    const Type *type;
    union {
        uint64_t bits; /* zero-extended from the width */
        const Value *repeated;
        const Value *const *parts; /* type->count of them; read them with value_part */
    };
    Assumes assumes; /* of all of its parts together */
    /* Holds for every part, beside the part's own; this makes value_assuming constant time. */
    Assumes inherited : ASSUMES_BIT_COUNT;
    unsigned form : 2;     /* a ValueForm */
    unsigned complete : 1; /* no part is unknown */
    unsigned computed : 1; /* it or a part has a spread */
    union {
        Spread spread;   /* of a float that a device may compute together with its users */
        uint32_t digest; /* private: of a composite's parts, whatever its form */
    };
};

/* Constructors give null where the type does not fit, and where nothing at all is known. */
const Value *value_scalar(Arena *arena, const Type *type, uint64_t bits, Assumes assumes);
const Value *value_computed(Arena *arena, const Type *type, uint64_t bits, Assumes assumes,
                            Spread spread);
const Value *value_zero(Arena *arena, const Type *type);
const Value *value_repeated(Arena *arena, const Type *type, const Value *part);
/* Copies `parts`. */
const Value *value_list(Arena *arena, const Type *type, const Value *const *parts, uint32_t count);
/* The same value, resting on `assumes` too. */
const Value *value_assuming(Arena *arena, const Value *value, Assumes assumes);
const Value *value_part(Arena *arena, const Value *value, uint64_t index);
/* The part as it is stored, without what it inherits; a VALUE_ZERO stands for its own parts. */
static inline const Value *value_stored_part(const Value *value, uint64_t index) {
    if (!value || value->form == VALUE_ZERO)
        return value;
    return value->form == VALUE_REPEATED ? value->repeated : value->parts[index];
}
/* The parts on which both agree, resting on what either does. Bounded time: it forgets the parts
 * of a huge value that it does not reach. */
const Value *value_meet(Arena *arena, const Value *a, const Value *b);

/* Wholly known, and resting on nothing. */
static inline bool value_is_exact(const Value *value) {
    return value && value->complete && !value->assumes;
}

/* Exact, and in every use as good as a constant that is written out. */
static inline bool value_is_literal(const Value *value) {
    return value_is_exact(value) && !value->computed;
}

static inline bool value_is_scalar(const Value *value) {
    return value && value->form == VALUE_SCALAR;
}

/* Same type, same known parts and same bits, in whatever form and whatever they assume.
 * Bounded time: huge values that are not the same object may compare as different. */
bool value_equal(const Value *a, const Value *b);
/* The same for equal values. Constant time. */
uint32_t value_hash(const Value *value);

typedef struct ValueScalar {
    uint64_t bits;
    bool known;
} ValueScalar;

enum {
    VALUE_MAX_SCALARS = 1024,
    /* A meet or an insertion that would copy more parts than this gives an unknown value. */
    VALUE_MAX_PARTS = 256,
};

/* Fills `out` with type->scalars scalars in memory order. False past VALUE_MAX_SCALARS. */
bool value_flatten(const Value *value, ValueScalar out[VALUE_MAX_SCALARS]);
/* Appends "42", "true" or "(1.0, ?, 0.0)". Past `most_scalars` it ends in "…". */
void value_write(Builder *out, const Value *value, uint32_t most_scalars);
/* Takes the text up to the next comma, and leaves a null Str after the last item. Parentheses are
 * passed over, so that a hint can be pasted back. */
Str value_take_item(Str *text);
/* Reads an assumed value: a literal, "true", "false", or a composite's scalars with commas between.
 * Null if it does not fit the type. */
const Value *value_parse(Arena *arena, const Type *type, Str text, Assumes assumes);
