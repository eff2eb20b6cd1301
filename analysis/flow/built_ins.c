#include "analysis/flow/built_ins.h"

/* Vulkan's limits: a ballot has 128 bits, a view mask 32, and a sample count is at most 64. */
enum { MAX_SUBGROUP_SIZE = 128, MAX_VIEWS = 32, MAX_SAMPLES = 64 };

static BuiltInBounds between(uint64_t low, uint64_t end, Assumes assumes) {
    return (BuiltInBounds){end > low && end - 1 <= UINT32_MAX, (uint32_t)low, (uint32_t)(end - 1),
                           assumes};
}

static BuiltInBounds of_workgroup(const Workgroup *workgroup, uint32_t low) {
    return between(low, workgroup_invocations(workgroup) + low, workgroup_assumes(workgroup));
}

static BuiltInBounds of_variable(const Globals *globals, IdRef variable, uint64_t component) {
    const Global *global = globals_get(globals, variable);
    const Workgroup *workgroup = &globals->workgroup;
    bool is_shader = !(globals->modes.common & MODE_KERNEL);
    if (!global->is_built_in || !global->is_read_only || component >= WORKGROUP_DIMENSIONS)
        return (BuiltInBounds){0};
    switch (global->built_in) {
    case SpvBuiltInLocalInvocationId:
        return between(0, workgroup->size[component], workgroup->assumes[component]);
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInSubgroupId:
        return of_workgroup(workgroup, 0);
    case SpvBuiltInNumSubgroups:
        return of_workgroup(workgroup, 1);
    case SpvBuiltInNumWorkgroups:
        return between(1, is_shader ? UINT64_C(1) << 32 : 0, 0);
    case SpvBuiltInSubgroupSize:
        return between(1, is_shader ? MAX_SUBGROUP_SIZE + 1 : 0, 0);
    case SpvBuiltInSubgroupLocalInvocationId:
        return between(0, is_shader ? MAX_SUBGROUP_SIZE : 0, 0);
    case SpvBuiltInViewIndex:
        return between(0, MAX_VIEWS, 0);
    case SpvBuiltInSampleId:
        return between(0, MAX_SAMPLES, 0);
    case SpvBuiltInHitKindKHR:
    case SpvBuiltInCullMaskKHR:
        return between(0, UINT8_MAX + 1, 0);
    default:
        return (BuiltInBounds){0};
    }
}

static bool is_wide_integer(const Type *type) {
    return type_is(type, TYPE_INT) && type->format.width >= 32;
}

IdRef built_in_loaded(const Globals *globals, const Graph *graph, NodeRef ref,
                      uint64_t *component) {
    if (node_at(graph, ref)->code != SpvOpLoad)
        return 0;
    NodeRef pointer = node_args(graph, ref)[0];
    if (node_at(graph, pointer)->code == SpvOpAccessChain) {
        const Value *index = node_at(graph, node_args(graph, pointer)[1])->value;
        *component = value_is_exact(index) ? (uint64_t)node_index(index) : UINT64_MAX;
        pointer = node_args(graph, pointer)[0];
    }
    IdRef variable =
        node_at(graph, pointer)->code == NODE_GLOBAL ? node_literals(graph, pointer)[0] : 0;
    return globals_get(globals, variable)->is_built_in ? variable : 0;
}

BuiltInBounds built_in_bounds(const Globals *globals, const Graph *graph, NodeRef ref) {
    const Node *node = node_at(graph, ref);
    uint64_t component = 0;
    if (!is_wide_integer(node->type))
        return (BuiltInBounds){0};
    if (node->code == SpvOpCompositeExtract && node->arg_count == 1 && node->literal_count == 1) {
        component = node_literals(graph, ref)[0];
        ref = node_args(graph, ref)[0];
    }
    IdRef variable = built_in_loaded(globals, graph, ref, &component);
    return variable ? of_variable(globals, variable, component) : (BuiltInBounds){0};
}

const Value *built_in_value(Arena *arena, const Globals *globals, IdRef variable) {
    if (!globals_get(globals, variable)->is_built_in)
        return NULL;
    const Type *type = type_pointee(globals->ir, type_of(globals->ir, variable));
    const Value *lanes[WORKGROUP_DIMENSIONS] = {0};
    if (!is_wide_integer(type_lane(type)) || type_lane_count(type) > WORKGROUP_DIMENSIONS)
        return NULL;
    for (uint32_t i = 0; i < type_lane_count(type); i++) {
        BuiltInBounds bounds = of_variable(globals, variable, i);
        if (bounds.is_known && bounds.low == bounds.high)
            lanes[i] = value_scalar(arena, type_lane(type), bounds.low, bounds.assumes);
    }
    return type->kind == TYPE_VECTOR ? value_list(arena, type, lanes, type->count) : lanes[0];
}
