#include "analysis/flow/sweep/path.h"

enum { MAX_INSERTIONS_PASSED = 16 };

void memory_path_locate(const Globals *globals, const Graph *graph, NodeRef pointer,
                        MemoryPath *path) {
    path->root = memory_path_root(graph, pointer);
    path->count = path->root == pointer ? 0 : node_at(graph, pointer)->arg_count - 1U;
    path->fixed = path->assumes = 0;
    path->is_physical = globals->has_addresses;
    path->type = type_pointee(globals->ir, node_at(graph, path->root)->type);
    /* A physical pointer may run past the end of an inner array, into any other part. */
    bool may_stray = false;
    for (uint32_t i = 0; i < path->count && path->type; i++) {
        NodeRef index = path->args[PATH_FIRST_INDEX + i] = node_args(graph, pointer)[1 + i];
        bool is_exact = node_at(graph, index)->code == NODE_CONSTANT;
        int64_t at = node_index(node_at(graph, index)->value);
        may_stray |= i && path->is_physical && !(is_exact && path->type->count);
        if (at < 0 || !type_member(path->type, (uint64_t)at)) {
            path->literals[i] = INDEX_UNKNOWN;
            path->type = is_exact || path->type->kind == TYPE_STRUCT ? NULL : path->type->element;
            continue;
        }
        path->literals[i] = (uint32_t)at;
        path->assumes |= node_at(graph, index)->value->assumes;
        path->fixed += path->fixed == i && is_exact;
        path->type = type_member(path->type, (uint64_t)at);
    }
    if (may_stray)
        path->fixed = 0;
}

static NodeRef number_of(Graph *graph, const Expression *expression) {
    NodeRef node = node_apply(graph, expression);
    return node_at(graph, node)->number;
}

static NodeRef extract_fixed(Graph *graph, NodeRef whole, const MemoryPath *path) {
    if (!path->fixed)
        return whole;
    const Type *type = node_at(graph, whole)->type;
    for (uint32_t i = 0; i < path->fixed; i++)
        type = type_member(type, path->literals[i]);
    return number_of(graph, &(Expression){SpvOpCompositeExtract, 0, type, &whole, path->literals, 1,
                                          path->fixed});
}

/* Extracts from `object`, or inserts `part` into it, at the indices that are not exact. */
static NodeRef access_dynamic(Graph *graph, NodeRef object, NodeRef part, MemoryPath *path) {
    uint32_t leading = part ? 2 : 1;
    NodeRef *args = path->args + PATH_FIRST_INDEX + path->fixed - leading;
    args[0] = part;
    args[leading - 1] = object;
    return number_of(graph, &(Expression){.code = part ? NODE_INSERT_DYNAMIC : NODE_EXTRACT_DYNAMIC,
                                          .type = part ? node_at(graph, object)->type : path->type,
                                          .args = args,
                                          .arg_count = leading + path->count - path->fixed});
}

typedef enum { PATHS_MAY_MEET, PATHS_EQUAL, PATHS_APART } Paths;

/* How the indices of a dynamic insertion stand to those of the path that are not exact. */
static Paths compare_paths(const Graph *graph, NodeRef insertion, const MemoryPath *path) {
    const NodeRef *written = node_args(graph, insertion) + PATH_FIRST_INDEX;
    const NodeRef *read = path->args + PATH_FIRST_INDEX + path->fixed;
    uint32_t write_count = node_at(graph, insertion)->arg_count - PATH_FIRST_INDEX;
    uint32_t read_count = path->count - path->fixed;
    bool are_equal = write_count == read_count;
    for (uint32_t i = 0; i < write_count && i < read_count; i++) {
        const Node *a = node_at(graph, written[i]), *b = node_at(graph, read[i]);
        if (a->code == NODE_CONSTANT && b->code == NODE_CONSTANT &&
            node_index(a->value) != node_index(b->value))
            return PATHS_APART;
        are_equal &= a == b;
    }
    return are_equal ? PATHS_EQUAL : PATHS_MAY_MEET;
}

NodeRef memory_path_extract(Graph *graph, NodeRef whole, MemoryPath *path) {
    NodeRef object = extract_fixed(graph, whole, path);
    if (path->fixed == path->count)
        return object;
    for (int i = 0;
         i < MAX_INSERTIONS_PASSED && node_at(graph, object)->code == NODE_INSERT_DYNAMIC; i++) {
        Paths paths = compare_paths(graph, object, path);
        if (paths == PATHS_EQUAL)
            return node_args(graph, object)[0];
        /* With addresses, a later index of either path may undo what an earlier one sets apart. */
        if (paths == PATHS_MAY_MEET || path->is_physical)
            break;
        object = node_args(graph, object)[1];
    }
    return access_dynamic(graph, object, 0, path);
}

NodeRef memory_path_insert(Graph *graph, NodeRef whole, NodeRef part, MemoryPath *path) {
    if (path->fixed < path->count)
        part = access_dynamic(graph, extract_fixed(graph, whole, path), part, path);
    if (!path->fixed)
        return part;
    return number_of(graph,
                     &(Expression){SpvOpCompositeInsert, 0, node_at(graph, whole)->type,
                                   (NodeRef[]){part, whole}, path->literals, 2, path->fixed});
}
