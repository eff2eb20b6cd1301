#include "analysis/eval/rules/rule.h"

#include "analysis/ir/shape.h"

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
    /* The rules know the laws of IEEE 754, and not those of bfloat16 or of 8-bit floats. */
    return result->format.encoding <= NUMBER_FLOAT && types[0]->format.encoding <= NUMBER_FLOAT;
}

bool typing_node_fits(const Graph *graph, NodeRef ref) {
    const Node *node = node_at(graph, ref);
    return typing_fits(graph, &(Expression){.code = node->code,
                                            .type = node->type,
                                            .args = node_args(graph, ref),
                                            .arg_count = node->arg_count,
                                            .literal_count = node->literal_count});
}
