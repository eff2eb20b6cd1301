/* What is known of the ids outside functions: values of constants, and which memory is steady. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/eval/fold/fold.h"

typedef enum { WRITES_UNKNOWN, WRITES_NONE, WRITES_SOME } Writes;

typedef struct Global {
    Folded folded;
    /* A type or variable of which some part is volatile, a BufferBlock, or a changing built-in. */
    bool is_unsteady;
    uint8_t writes; /* of a Private variable with an initialiser, once asked: a Writes */
} Global;

typedef struct Pin {
    Str id, value;
} Pin;

/* Zero it, and set `ir`. */
typedef struct Globals {
    const Ir *ir;
    ModuleModes modes;
    bool has_addresses; /* a pointer to a local can be kept, and used out of sight */
    bool hides_ids;     /* some instruction may write any variable unseen */
    Arena arena;        /* values; replaced ones stay until globals_rebuild */
    size_t live_bytes;
    Map index; /* from IdRef to `facts` */
    ARRAY(Global) facts;
    bool has_asked_writes;
    ARRAY(Pin) pins;
} Globals;

/* Follows an edit. Adds to `changed` the variables whose contents became known or unknown. */
void globals_update(Globals *globals, const IrChanges *changes, U32Array *changed);
/* Whether to rebuild: the module's modes have changed, or replaced values have piled up. */
bool globals_are_stale(const Globals *globals);
/* Ends the life of every global value. */
void globals_rebuild(Globals *globals);
void globals_free(Globals *globals);

/* All zero for an id of which nothing is known. */
const Global *globals_get(const Globals *globals, IdRef id);
/* Whether every load from this variable, at one place, gives one value. */
bool globals_is_read_only(const Globals *globals, IdRef variable);
/* The initialiser of a Private variable that nothing writes, or of a kernel's constant; else 0. */
IdRef globals_fixed_contents(Globals *globals, IdRef variable);
/* The assumed value of any instruction's result, or null. */
const Value *globals_pin(const Globals *globals, Arena *arena, InstRef ref);
/* Whether the id or one of its members is decorated so that its memory may change. */
bool globals_is_marked_unsteady(const Ir *ir, IdRef id);
