/* Types, rebuilt when an edit affects them. A Type lasts until its id is in IrChanges.affected. */
#pragma once
#include "analysis/ir/ir.h"

/* Deeper types are TYPE_OTHER, so recursion over elements and members is bounded. */
enum { TYPE_MAX_DEPTH = 64 };

typedef enum {
    TYPE_OTHER, /* images, samplers and the like, and whatever is malformed */
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_VECTOR, /* of scalars, with at least one */
    TYPE_MATRIX, /* of vectors, with at least one */
    TYPE_ARRAY,
    TYPE_RUNTIME_ARRAY,
    TYPE_STRUCT,
    TYPE_POINTER,
    TYPE_FUNCTION,
} TypeKind;

typedef struct Type Type;
struct Type {
    IdRef id;
    uint8_t kind;        /* a TypeKind */
    uint8_t depth;       /* 0 for a type without elements or members */
    NumberFormat format; /* of a scalar, or of a vector's or matrix's scalars; a bool is 1 bit */
    /* Components, columns, elements or members. 0 for an array whose length is not an OpConstant
     * below 2^32. */
    uint32_t count;
    uint32_t scalars;         /* in all; UINT32_MAX if it is more, not known, or not only scalars */
    IdRef pointee;            /* 0 if untyped; an id, since pointers may form cycles */
    uint32_t storage;         /* a pointer's SpvStorageClass */
    bool has_volatile_member; /* at any depth */
    const Type *element;
    const Type *const *members;
};

/* The type that `id` declares; null if it declares none. */
const Type *type_declared(const Ir *ir, IdRef id);
/* The type of the result `id`; null if it has none, or more than one definition. */
const Type *type_of(const Ir *ir, IdRef id);
/* Null for a type that is not composite, or an index that is known to be out of bounds. */
const Type *type_member(const Type *type, uint64_t index);
/* False if either is null. Numeric types compare by shape, so a doubled one is one mistake. */
bool types_differ(const Type *a, const Type *b);

/* These accept null. */
static inline bool type_is(const Type *type, TypeKind kind) {
    return type && type->kind == kind;
}

static inline bool type_is_scalar(const Type *type) {
    return type && type->kind >= TYPE_BOOL && type->kind <= TYPE_FLOAT;
}

static inline bool type_is_array(const Type *type) {
    return type_is(type, TYPE_ARRAY) || type_is(type, TYPE_RUNTIME_ARRAY);
}

/* The type inside any number of arrays. */
static inline const Type *type_innermost(const Type *type) {
    while (type_is_array(type))
        type = type->element;
    return type;
}

/* How many scalars come before a part of a composite whose `scalars` are known. */
static inline uint32_t type_first_scalar(const Type *whole, uint32_t index) {
    uint32_t first = whole->kind == TYPE_STRUCT ? 0 : index * whole->element->scalars;
    for (uint32_t i = 0; whole->kind == TYPE_STRUCT && i < index; i++)
        first += whole->members[i]->scalars;
    return first;
}

/* Null for anything but a pointer to a declared type. */
static inline const Type *type_pointee(const Ir *ir, const Type *type) {
    return type_is(type, TYPE_POINTER) ? type_declared(ir, type->pointee) : NULL;
}

/* A vector's component type, or else the type itself. */
static inline const Type *type_lane(const Type *type) {
    return type_is(type, TYPE_VECTOR) ? type->element : type;
}

static inline uint32_t type_lane_count(const Type *type) {
    return type_is(type, TYPE_VECTOR) ? type->count : 1;
}

/* Of a number or a vector of numbers; else 0. */
static inline uint64_t type_bits(const Type *type) {
    bool is_numeric = type_is(type_lane(type), TYPE_INT) || type_is(type_lane(type), TYPE_FLOAT);
    return is_numeric ? (uint64_t)type_lane_count(type) * type->format.width : 0;
}

/* Appends a short readable name, such as "int", "u16vec2", "Lamp[4]" or "Function vec4*". */
void type_write(Builder *out, const Ir *ir, IdRef id);
/* Its parts: a scalar's name, and what goes before "vec" or "mat". */
void type_write_scalar(Builder *out, NumberFormat format);
void type_write_prefix(Builder *out, NumberFormat format);
