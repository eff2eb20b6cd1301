/* What is known of the ids outside functions: values of constants, and which memory is steady. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/eval/fold/fold.h"

typedef enum { WRITES_UNKNOWN, WRITES_NONE, WRITES_SOME } Writes;

/* What decorations say of a type's or a variable's memory. */
enum {
    /* These hold if any part has them. */
    MEMORY_CHANGING = 1 << 0, /* volatile, or a built-in that changes */
    MEMORY_BUFFER_BLOCK = 1 << 1,
    MEMORY_ALIASED = 1 << 2,
    MEMORY_COHERENT = 1 << 3,
    MEMORY_OF_ANY_PART = (1 << 4) - 1,
    /* These hold only if the id itself or all its members have them. */
    MEMORY_NON_WRITABLE = 1 << 4,
    MEMORY_RESTRICT = 1 << 5,
};

typedef struct Global {
    Folded folded;
    uint8_t memory;    /* the bits above */
    uint8_t writes;    /* of a Private variable with an initialiser, once asked: a Writes */
    bool is_read_only; /* a variable of which every load, at one place, gives one value */
    bool is_aliased_image;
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
    /* While there is any, an image that is sampled may be written under another name. */
    uint32_t aliased_images;
    bool is_outdated; /* in a way that only globals_rebuild mends */
    Arena arena;      /* values; replaced ones stay until globals_rebuild */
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
/* The initialiser of a Private variable that nothing writes, or of a kernel's constant; else 0. */
IdRef globals_fixed_contents(Globals *globals, IdRef variable);
/* The assumed value of any instruction's result, or null. */
const Value *globals_pin(const Globals *globals, Arena *arena, InstRef ref);
/* The MEMORY_ bits that the decorations of the id and of its members give. */
uint8_t globals_memory_marks(const Ir *ir, IdRef id);
