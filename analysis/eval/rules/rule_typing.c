#include "analysis/eval/rules/rule_typing.h"

#include "analysis/ir/shape.h"

static bool has_lanes(const Type *type, TypeKind kind, uint32_t count) {
    return type_is(type_lane(type), kind) && type_lane_count(type) == count;
}

bool typing_alike(const Type *a, const Type *b, TypeKind kind) {
    if (!type_is(type_lane(a), kind))
        return false;
    if (kind == TYPE_INT)
        return has_lanes(b, kind, type_lane_count(a)) && a->format.width == b->format.width;
    return a == b && (kind != TYPE_FLOAT || a->format.encoding == NUMBER_FLOAT);
}

/* The rules know the laws of IEEE 754, and not those of bfloat16 or of 8-bit floats. */
static bool is_exotic_float(const Type *type) {
    return type->format.encoding > NUMBER_FLOAT;
}

bool typing_fits(const Graph *graph, const Expression *expression) {
    const OpcodeInfo *info = opcode_info(expression->code);
    const Type *result = expression->type, *types[MAX_SHAPED_OPERANDS] = {0};
    bool is_select = expression->code == SpvOpSelect;
    if (expression->arg_count != info->arity || expression->literal_count ||
        !(is_select || fold_is_lanewise(expression->code)))
        return false;
    for (uint32_t i = 0; i < info->arity; i++)
        types[i] = node_at(graph, expression->args[i])->type;
    if (!shape_fits(info, result, types, true))
        return false;
    if (is_select)
        return type_is(types[0], TYPE_BOOL) || type_lane_count(types[0]) == type_lane_count(result);
    return !is_exotic_float(result) && !is_exotic_float(types[0]);
}

bool typing_node_fits(const Graph *graph, NodeRef ref) {
    const Node *node = node_at(graph, ref);
    return typing_fits(graph, &(Expression){.code = node->code,
                                            .type = node->type,
                                            .args = node_args(graph, ref),
                                            .arg_count = node->arg_count,
                                            .literal_count = node->literal_count});
}
