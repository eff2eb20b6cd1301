#include "analysis/flow/sweep/locals.h"

static LocalsFork *fork_at(const LocalsStore *store, uint32_t fork) {
    return &store->forks.items[fork - 1];
}

static uint32_t add_fork(LocalsStore *store, LocalsFork fork) {
    array_push(&store->forks, fork);
    return store->forks.count;
}

static unsigned branch(uint32_t variable, uint32_t height) {
    return variable >> (height - 1) * LOCALS_FANOUT_BITS & (LOCALS_FANOUT - 1);
}

Locals locals_declare(LocalsStore *store, Locals locals, NodeRef contents) {
    if (!store->height || store->variable_count >> store->height * LOCALS_FANOUT_BITS) {
        locals = add_fork(store, (LocalsFork){{locals}});
        store->height++;
    }
    return locals_set(store, locals, store->variable_count++, contents);
}

Locals locals_fill(LocalsStore *store, uint32_t count, NodeRef contents) {
    uint32_t child = contents;
    do {
        LocalsFork fork;
        for (unsigned i = 0; i < LOCALS_FANOUT; i++)
            fork.children[i] = child;
        child = add_fork(store, fork);
    } while ((uint64_t)count >> ++store->height * LOCALS_FANOUT_BITS);
    store->variable_count = count;
    store->frozen = store->forks.count;
    return child;
}

NodeRef locals_get(const LocalsStore *store, Locals locals, uint32_t variable) {
    uint32_t child = locals; /* a version, and at the bottom a node */
    for (uint32_t height = store->height; height && child; height--)
        child = fork_at(store, child)->children[branch(variable, height)];
    return child;
}

static uint32_t owned(LocalsStore *store, uint32_t fork) {
    if (fork > store->frozen)
        return fork;
    return add_fork(store, fork ? *fork_at(store, fork) : (LocalsFork){{0}});
}

Locals locals_set(LocalsStore *store, Locals locals, uint32_t variable, NodeRef contents) {
    if (locals_get(store, locals, variable) == contents)
        return locals;
    locals = owned(store, locals);
    uint32_t fork = locals;
    for (uint32_t height = store->height; height > 1; height--) {
        uint32_t child = owned(store, fork_at(store, fork)->children[branch(variable, height)]);
        fork_at(store, fork)->children[branch(variable, height)] = child;
        fork = child;
    }
    fork_at(store, fork)->children[branch(variable, 1)] = contents;
    return locals;
}

typedef struct LocalsJoiner {
    LocalsStore *store;
    NodeRef (*join)(void *data, uint32_t variable, NodeRef a, NodeRef b);
    void *data;
} LocalsJoiner;

/* At height 0, `a` and `b` are nodes, and the branches taken so far spell their variable. */
static uint32_t join_at(const LocalsJoiner *joiner, uint32_t a, uint32_t b, uint32_t height,
                        uint32_t branches) {
    if (a == b || !a || !b)
        return b ? a : 0;
    if (!height)
        return joiner->join(joiner->data, branches, a, b);
    LocalsFork joined = *fork_at(joiner->store, a), other = *fork_at(joiner->store, b);
    uint32_t any = 0;
    for (unsigned i = 0; i < LOCALS_FANOUT; i++) {
        joined.children[i] = join_at(joiner, joined.children[i], other.children[i], height - 1,
                                     branches << LOCALS_FANOUT_BITS | i);
        any |= joined.children[i];
    }
    return any ? add_fork(joiner->store, joined) : 0;
}

Locals locals_join(LocalsStore *store, Locals a, Locals b,
                   NodeRef (*join)(void *data, uint32_t variable, NodeRef a, NodeRef b),
                   void *data) {
    return join_at(&(LocalsJoiner){store, join, data}, a, b, store->height, 0);
}
