/* What is known of the ids outside functions: the values of constants, which memory keeps its
 * value, and which the sweep follows. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/eval/fold/fold.h"
#include "analysis/flow/global_set.h"
#include "analysis/flow/memory_marks.h"
#include "analysis/flow/pins.h"
#include "analysis/flow/workgroup.h"
#include "analysis/ir/opcode.h"

typedef enum { WRITES_UNKNOWN, WRITES_NONE, WRITES_SOME } Writes;

typedef struct Global {
    Folded folded;
    uint32_t built_in; /* a SpvBuiltIn, if `is_built_in` */
    uint16_t followed; /* of a variable that the sweep follows: its number plus one */
    MemoryMarks memory;
    uint8_t writes;    /* of a Private variable with an initialiser, once asked: a Writes */
    bool is_read_only; /* a variable of which every load, at one place, gives one value */
    bool is_built_in;
    bool is_arbitrary; /* an OpUndef, or a constant that is made of one */
    bool is_tracked;   /* a change to it changes what holds for the whole module */
} Global;

/* Zero it, set `ir` here and in `pins`, and rebuild it. */
typedef struct Globals {
    const Ir *ir;
    Pins pins;
    ModuleModes modes;
    Workgroup workgroup;
    U32Array workgroup_sizes; /* the constants that are decorated so */
    bool has_addresses;       /* a pointer to a local can be kept, and used out of sight */
    bool hides_ids;           /* some instruction may write any variable unseen */
    bool has_own_outputs;     /* no other invocation can touch an invocation's outputs */
    bool has_aliased_image;   /* an image that is sampled may be written under another name */
    /* The Private variables, and the outputs if they are the invocation's own, by their numbers. */
    U32Array followed;
    GlobalSet all_followed, followed_outputs;
    bool is_outdated; /* in a way that only globals_rebuild mends */
    Arena arena;      /* values; replaced ones stay until globals_rebuild */
    size_t live_bytes;
    Map index; /* from IdRef to `facts` */
    ARRAY(Global) facts;
    bool has_asked_writes;
} Globals;

/* Follows an edit. Adds to `changed` the variables whose contents became known or unknown. */
void globals_update(Globals *globals, const IrChanges *changes, U32Array *changed);
/* Whether to rebuild: what holds for the whole module has changed, or old values have piled up. */
bool globals_are_stale(const Globals *globals);
/* Ends the life of every global value. */
void globals_rebuild(Globals *globals);
/* All but the pins. */
void globals_free(Globals *globals);

/* All zero for an id of which nothing is known. */
const Global *globals_get(const Globals *globals, IdRef id);
/* The initialiser of a Private variable that nothing writes, or of a kernel's constant; else 0. */
IdRef globals_fixed_contents(Globals *globals, IdRef variable);
/* The size of the workgroups of one entry point's function. */
Workgroup globals_workgroup_of(const Globals *globals, IdRef function);
/* Whether what a function's variable or parameter points to is volatile. */
bool globals_may_change(const Globals *globals, IdRef pointer);
/* As ir_flags, but an instruction that samples texels which may change is not pure. */
OpcodeFlags globals_flags(const Globals *globals, InstRef inst);

static inline Mode globals_mode(const Globals *globals, InstRef inst) {
    return mode_of(globals->ir, &globals->modes, inst);
}

/* Whether a pointer of this type, which may be null, can point to a followed global. */
static inline bool globals_may_be_followed(const Globals *globals, const Type *pointer) {
    return globals->followed.count && type_is(pointer, TYPE_POINTER) &&
           (pointer->storage == SpvStorageClassPrivate ||
            (pointer->storage == SpvStorageClassOutput && globals->has_own_outputs));
}

/* The followed globals that an instruction with these flags may read or write without naming them,
 * as OpEmitVertex does; null if there are none. */
static inline const GlobalSet *globals_reached_unnamed(const Globals *globals, OpcodeFlags flags) {
    if (flags & OP_UNKNOWN)
        return &globals->all_followed;
    return flags & OP_SIDE_EFFECT ? &globals->followed_outputs : NULL;
}
