/* The names and explicit layout of struct members. A struct's annotations are read once, so a
 * Layouts serves one request and must not outlive an edit. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/ir/type.h"

#define LAYOUT_UNKNOWN UINT64_MAX

typedef struct Member {
    Str name;               /* its OpMemberName or built-in; empty if it has neither */
    Str identifier;         /* as a path spells it: that name made safe, or "_2" */
    Str built_in;           /* such as "gl_Position", or empty */
    uint64_t offset;        /* or LAYOUT_UNKNOWN */
    uint32_t matrix_stride; /* or 0 */
    bool row_major;
} Member;

/* Zero it and set `ir`. */
typedef struct Layouts {
    const Ir *ir;
    Arena arena;
    Map places; /* from a struct's id to its place in `structs`, plus one */
    ARRAY(Member *) structs;
    Map blocks; /* see layout_block_kind */
} Layouts;

void layout_free(Layouts *layouts);
/* One for each member of a TYPE_STRUCT. */
const Member *layout_members(Layouts *layouts, const Type *type);
/* The bytes from one element, column or component of `type` to the next, or 0 if nothing says.
 * `member` is the innermost member that holds it, or null; `parent` is the type around it. */
uint64_t layout_stride(const Ir *ir, const Type *type, const Type *parent, const Member *member);
/* The bytes up to the end of the last member or element, or LAYOUT_UNKNOWN. A runtime array at the
 * end counts as empty. */
uint64_t layout_size(Layouts *layouts, const Type *type);
bool layout_is_block(const Ir *ir, const Type *type);
/* SpvDecorationBlock, SpvDecorationBufferBlock or 0, in constant time after the first call. */
uint32_t layout_block_kind(Layouts *layouts, const Type *type);
/* Whether memory of this SpvStorageClass is laid out by decorations. */
bool layout_is_explicit(uint32_t storage);
/* Whether the source gave the variable's block no instance name, so that a path starts with the
 * member: "gl_Position". */
bool layout_is_anonymous(Layouts *layouts, IdRef variable);
