/* The part of a variable that a pointer's node names. Such a node is a variable, or one access
 * chain into a variable. A store to a part is an insertion into the whole, and a load an
 * extraction. */
#pragma once
#include "analysis/eval/graph/node.h"
#include "analysis/eval/parts.h"
#include "analysis/flow/globals.h"

enum { PATH_FIRST_INDEX = 2 };

typedef struct MemoryPath {
    NodeRef root;
    uint32_t count;
    uint32_t fixed; /* how many of the first indices are exact, and sure to keep their meaning */
    bool is_physical;
    const Type *type; /* of what it points to; null if the indices do not fit */
    Assumes assumes;  /* of the indices that are known */
    /* An object and its new part come first, for an insertion. */
    NodeRef args[PATH_FIRST_INDEX + TYPE_MAX_DEPTH];
    uint32_t literals[TYPE_MAX_DEPTH]; /* or INDEX_UNKNOWN */
} MemoryPath;

/* The variable, or whatever else the pointer comes from. */
static inline NodeRef memory_path_root(const Graph *graph, NodeRef pointer) {
    pointer = node_at(graph, pointer)->number;
    return node_at(graph, pointer)->code == SpvOpAccessChain ? node_args(graph, pointer)[0]
                                                             : pointer;
}

void memory_path_locate(const Globals *globals, const Graph *graph, NodeRef pointer,
                        MemoryPath *path);

/* These need a path that has a type. */

static inline Indices memory_path_indices(const MemoryPath *path) {
    return (Indices){path->literals, path->count, path->assumes};
}

NodeRef memory_path_extract(Graph *graph, NodeRef whole, MemoryPath *path);
NodeRef memory_path_insert(Graph *graph, NodeRef whole, NodeRef part, MemoryPath *path);
