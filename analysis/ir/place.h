/* Places: how a person names a result, or a part of a variable. "%sum", "inNormal",
 * "lights[2].color", "%ubo.camPos.x" and "gl_GlobalInvocationID" are places. */
#pragma once
#include "analysis/ir/annotation.h"
#include "analysis/ir/layout.h"

typedef struct Place {
    IdRef id;                /* 0 if the text names no place */
    bool is_memory;          /* `id` is a pointer, and the place lies in what it points to */
    const uint32_t *indices; /* each in bounds, where the length of its array is known */
    uint32_t count;
    const Type *type; /* of what the place holds */
    Str problem;      /* if `id` is 0: the cause, with the nearest name if there is one */
} Place;

/* A name that a path can start with. */
typedef struct PlaceRoot {
    Str name;
    IdRef id;
    uint32_t member; /* of a block without an instance name; else ANNOTATION_NO_MEMBER */
} PlaceRoot;

typedef ARRAY(PlaceRoot) PlaceRoots;

/* The names of a module, read on first use. Zero it and set `layouts.ir`. It must not outlive an
 * edit. */
typedef struct Places {
    Layouts layouts;
    bool is_terse; /* spares the search for the nearest name, which may read the whole module */
    PlaceRoots globals, locals, scoped;
    PlaceRoots aliases; /* the globals under all their other names */
    InstRef scope;      /* the function of `scoped` */
    bool has_globals, has_locals;
} Places;

void place_free(Places *places);
/* The global variables and specialization constants, in the order of the text. One without a name
 * is listed by its id. */
const PlaceRoots *place_globals(Places *places);
/* The parameters and variables of a function, which may be 0. They last until the next such call,
 * or the next place_parse. */
const PlaceRoots *place_locals(Places *places, InstRef function);
/* What a variable or a pointer parameter points to, and the type of any other id. */
const Type *place_type_held(const Ir *ir, IdRef id);
/* A name is looked for among the variables and parameters of `function`, which may be 0, then among
 * the globals, and then in every function. It must mean one id where it is found. */
Place place_parse(Arena *arena, Places *places, InstRef function, Str text);
/* What a pointer points to, if it is a variable or a parameter, or comes from one through access
 * chains whose indices are OpConstants. Else no place. */
Place place_of_pointer(Arena *arena, const Ir *ir, IdRef pointer);
/* Appends the place as place_parse reads it. */
void place_write(Builder *out, Layouts *layouts, Place place);
/* Appends a person's text between quotes, cut short and safe to show. */
void place_quote(Builder *out, Str text);
