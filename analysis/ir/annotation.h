/* Names and decorations. Each query walks the id's annotations, and those of its groups. */
#pragma once
#include "analysis/ir/ir.h"

/* For a decoration of the id itself rather than of one of its members. */
#define ANNOTATION_NO_MEMBER UINT32_MAX

typedef struct Decoration {
    InstRef inst;  /* the instruction that names the decoration; 0 if there is none */
    uint32_t kind; /* a SpvDecoration */
    uint32_t member;
    uint32_t first_parameter; /* the index of an argument of `inst` */
} Decoration;

typedef struct Decorations {
    const Decoration *items;
    uint32_t count;
} Decorations;

/* Of the id and its members, in the order of the text. */
Decorations annotation_decorations(Arena *arena, const Ir *ir, IdRef id);
/* The first such decoration in the text. */
Decoration annotation_find(const Ir *ir, IdRef id, uint32_t member, SpvDecoration kind);
bool annotation_has(const Ir *ir, IdRef id, SpvDecoration kind);
/* Calls `visit` for each decoration of the id and its members, in no particular order. */
void annotation_visit(const Ir *ir, IdRef id, void (*visit)(void *data, Decoration decoration),
                      void *data);
/* An instruction that annotates the id and is opaque, so that no edit may touch it; or 0. */
InstRef annotation_find_opaque(const Ir *ir, IdRef id);
/* From the first OpName or OpMemberName; empty if there is none. */
Str annotation_name(Arena *arena, const Ir *ir, IdRef id, uint32_t member);

/* The first parameter, if it is a number or a name; else 0, as for no decoration. */
static inline uint64_t annotation_parameter(const Ir *ir, Decoration decoration) {
    return ir_arg_literal(ir, decoration.inst, decoration.first_parameter);
}
