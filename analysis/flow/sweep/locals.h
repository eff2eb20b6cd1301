/* What each local variable holds, as versions of a trie that share what they have in common.
 * Keeping a version costs nothing, and joining two costs only what differs between them. */
#pragma once
#include "analysis/eval/graph/node.h"

enum { LOCALS_FANOUT_BITS = 3, LOCALS_FANOUT = 1 << LOCALS_FANOUT_BITS };

/* One version. A variable that holds node 0 is not followed any more; in version 0, none is. */
HANDLE(Locals);

typedef struct LocalsFork {
    uint32_t children[LOCALS_FANOUT];
} LocalsFork;

/* A zeroed store is empty. */
typedef struct LocalsStore {
    ARRAY(LocalsFork) forks;
    uint32_t frozen; /* forks up to this one may be shared, and are copied before a change */
    uint32_t variable_count, height;
} LocalsStore;

/* Adds variable number `variable_count`. Only `locals` itself stays valid, as the new version. */
Locals locals_declare(LocalsStore *store, Locals locals, NodeRef contents);
/* Starts an empty store with `count` variables that all hold the same. Logarithmic time. */
Locals locals_fill(LocalsStore *store, uint32_t count, NodeRef contents);
NodeRef locals_get(const LocalsStore *store, Locals locals, uint32_t variable);
/* May change `locals` in place if it was made since `frozen` was last set. */
Locals locals_set(LocalsStore *store, Locals locals, uint32_t variable, NodeRef contents);
/* Calls `join` for each variable that both follow, and that holds different nodes in them. */
Locals locals_join(LocalsStore *store, Locals a, Locals b,
                   NodeRef (*join)(void *data, uint32_t variable, NodeRef a, NodeRef b),
                   void *data);
