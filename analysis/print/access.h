/* Which instructions may change what another has read. A load may be shown as its variable's name
 * only up to the first of those. Read from the IR alone; in doubt, an instruction writes. */
#pragma once
#include "analysis/ir/type.h"

/* Parts of the state that cannot overlap. */
enum {
    SPACE_LOCAL = 1 << 0,
    SPACE_PARAMETER = 1 << 1, /* the locals of callers */
    SPACE_PRIVATE = 1 << 2,   /* globals that only their own name reaches */
    SPACE_BUFFER = 1 << 3,    /* buffers and images, any two of which may be the same memory */
    SPACE_GROUP = 1 << 4,     /* which invocations run together */
    SPACE_COUNT = 5,
    SPACE_ALL = (1 << SPACE_COUNT) - 1,
};

typedef struct Access {
    InstRef variable; /* the only one that it touches, or 0 */
    uint8_t spaces;   /* none for what never changes */
    bool is_volatile;
} Access;

/* Zero it and set the first two. It must not outlive an edit. */
typedef struct Accesses {
    const Ir *ir;
    bool has_addresses;
    Map marks; /* from a variable or a struct to what its decorations say */
} Accesses;

void access_free(Accesses *accesses);
/* What the result depends on, beside the operands. */
Access access_read(Accesses *accesses, InstRef inst);
/* An instruction may write all of these spaces, and what its pointers reach. */
uint8_t access_spaces_written(const Accesses *accesses, InstRef inst);
Access access_written_through(Accesses *accesses, InstRef inst, uint32_t arg);
bool access_changes(Accesses *accesses, InstRef inst, Access read);

/* A variable that a compiler made only to hand one value on, as glslang does for each argument. */
typedef struct Temporary {
    InstRef store, reader; /* a load or a call, later in the store's block; both 0 if it is none */
} Temporary;

Temporary access_temporary(const Accesses *accesses, IdRef variable);
