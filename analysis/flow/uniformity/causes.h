/* The graph along which differences between invocations flow. A cause is a value, a branch or the
 * fact that a block is reached, and an edge passes some of its variance on to another. */
#pragma once
#include "analysis/ir/ir.h"

/* Between which invocations something differs. "May" is an upper bound. "Known" says that a
 * built-in or an input, which exists in order to differ, is behind it. */
typedef uint8_t Variance;
enum {
    VARIES_WITH_DATA = 1 << 0, /* not between invocations, but with what the host supplies */
    MAY_VARY_BY_WORKGROUP = 1 << 1,
    MAY_VARY_BY_SUBGROUP = 1 << 2, /* within a workgroup */
    MAY_VARY_BY_QUAD = 1 << 3,     /* within a subgroup */
    MAY_VARY_IN_QUAD = 1 << 4,
    VARIES_BY_SUBGROUP = 1 << 5,
    VARIES_BY_QUAD = 1 << 6,
    VARIES_IN_QUAD = 1 << 7,

    VARIES_IN_SUBGROUP = VARIES_BY_QUAD | VARIES_IN_QUAD,
    VARIES_IN_WORKGROUP = VARIES_BY_SUBGROUP | VARIES_IN_SUBGROUP,
    MAY_VARY_IN_SUBGROUP = MAY_VARY_BY_QUAD | MAY_VARY_IN_QUAD,
    MAY_VARY_IN_WORKGROUP = MAY_VARY_BY_SUBGROUP | MAY_VARY_IN_SUBGROUP,
    VARIANCE_ALL = UINT8_MAX,
    /* All that can be left of something that is ... */
    VARIANCE_UNSURE = VARIANCE_ALL & ~VARIES_IN_WORKGROUP, /* ... not known to differ */
    VARIANCE_OF_QUADS = VARIANCE_ALL & ~(MAY_VARY_IN_QUAD | VARIES_IN_QUAD), /* ... one per quad */
    VARIANCE_OF_SUBGROUPS = VARIANCE_ALL & ~(MAY_VARY_IN_SUBGROUP | VARIES_IN_SUBGROUP),
    VARIANCE_OF_WORKGROUPS = VARIES_WITH_DATA | MAY_VARY_BY_WORKGROUP,
};

typedef enum {
    CAUSE_FIXED,     /* a constant, or what nothing is known of; no edge leads here */
    CAUSE_PLUMBING,  /* only passes its causes on */
    CAUSE_VALUE,     /* the result of `inst` */
    CAUSE_GROUP,     /* the same, where a group of invocations shares it */
    CAUSE_BRANCH,    /* the side that the terminator `inst` takes */
    CAUSE_JOIN,      /* a phi, a variable or a function whose value depends on the path taken */
    CAUSE_LOOP,      /* the iteration in which the loop with the header `inst` is left */
    CAUSE_END,       /* which invocations are left after the terminator `inst` */
    CAUSE_CALL,      /* which invocations make the call `inst` */
    CAUSE_PARAMETER, /* what callers pass for a parameter or a global variable */
    CAUSE_OUTCOME,   /* what the call `inst` returns or writes */
} CauseKind;

/* How a number lies towards the groups of invocations. The first three bits stand for the axes. */
typedef struct Alignment {
    uint8_t multiple; /* of the workgroup's size along these */
    uint8_t offset;   /* from such a multiple, by the invocation's place along these */
} Alignment;
enum {
    ALONG_INDEX = 1 << 3,     /* all axes as one, as LocalInvocationIndex counts */
    OFFSET_BY_PIXEL = 1 << 4, /* it is FragCoord's x or y */
    OFFSET_BY_SCALED_PIXEL = 1 << 5,
};

HANDLE(CauseRef);

typedef struct Cause {
    InstRef inst;
    CauseRef from;       /* gave it its highest bit of variance; 0 if that starts here */
    uint32_t first_edge; /* plus one */
    uint32_t loop;       /* the open loop in which it may change: a LoopRef of its function */
    Variance variance;
    uint8_t kind; /* a CauseKind */
    Alignment alignment;
} Cause;

typedef struct CauseEdge {
    CauseRef to;
    uint32_t next; /* plus one */
    Variance passes;
} CauseEdge;

typedef struct Causes {
    ARRAY(Cause) all; /* the first is none */
    ARRAY(CauseEdge) edges;
    U32Array raised; /* those whose edges have yet to hear of it */
    uint64_t work;
} Causes;

static inline Cause *cause_at(const Causes *causes, CauseRef ref) {
    return &causes->all.items[ref];
}

CauseRef causes_add(Causes *causes, Cause cause);
void causes_raise(Causes *causes, CauseRef ref, Variance variance, CauseRef from);
/* Does nothing if `from` is 0. */
void causes_link(Causes *causes, CauseRef from, CauseRef to, Variance passes);
/* Passes on what one raised cause has gained. False if there is none. A cause is raised at most
 * once for each bit, so all steps together take linear time. */
bool causes_step(Causes *causes);
/* Keeps only the results. */
void causes_freeze(Causes *causes);
