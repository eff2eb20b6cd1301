#include "tests/support/workbench.h"

#include "analysis/eval/rules/rule.h"
#include "analysis/eval/rules/rules.h"

#include <check.h>
#include <math.h>

enum { MAX_OPERANDS = 16 };

void workbench_open(Workbench *bench, uint64_t seed) {
    *bench = (Workbench){.rules = rules_new(), .random = {seed}};
    bench->graph.rules = bench->rules;
    bench->empty = graph_mark(&bench->graph);
}

void workbench_close(Workbench *bench) {
    graph_free(&bench->graph);
    rules_free(bench->rules);
    arena_free(&bench->types);
    arena_free(&bench->run);
    array_free(&bench->known_types);
    array_free(&bench->values);
}

void workbench_clear(Workbench *bench) {
    graph_rewind(&bench->graph, bench->empty);
}

static const Type *intern_type(Workbench *bench, Type type) {
    ARRAY_EACH (known, bench->known_types)
        if ((*known)->kind == type.kind && (*known)->count == type.count &&
            (*known)->format.encoding == type.format.encoding &&
            (*known)->format.width == type.format.width && (*known)->element == type.element)
            return *known;
    type.id = bench->known_types.count + 1;
    const Type *stored = arena_copy(&bench->types, &type, 1, sizeof type);
    array_push(&bench->known_types, stored);
    return stored;
}

const Type *workbench_composite(Workbench *bench, const Type *element, uint32_t count) {
    return intern_type(bench, (Type){.kind = element->depth ? TYPE_MATRIX : TYPE_VECTOR,
                                     .depth = element->depth + 1,
                                     .format = element->format,
                                     .count = count,
                                     .scalars = count * element->scalars,
                                     .element = element});
}

const Type *workbench_type(Workbench *bench, NumberEncoding encoding, unsigned width,
                           uint32_t lanes) {
    Type type = {.kind = encoding == NUMBER_FLOAT ? TYPE_FLOAT : TYPE_INT,
                 .format = {encoding, width},
                 .scalars = 1};
    if (encoding == NUMBER_NONE)
        type = (Type){.kind = TYPE_BOOL, .format = {NUMBER_UNSIGNED, 1}, .scalars = 1};
    const Type *scalar = intern_type(bench, type);
    return lanes == 1 ? scalar : workbench_composite(bench, scalar, lanes);
}

static uint64_t draw_float(Workbench *bench, NumberFormat format) {
    Random *random = &bench->random;
    FloatLayout layout = number_float_layout(format);
    uint64_t sign = random_below(random, 2) * layout.sign;
    uint64_t unit = UINT64_C(1) << layout.fraction_bits;
    uint64_t one = (uint64_t)layout.bias * unit;
    uint64_t infinity = layout.largest + 1;
    if (bench->tame || !random_below(random, 4))
        return sign | (one - 2 * unit + random_below(random, 16) * (unit / 4));
    uint64_t edges[] = {0, 0, one, one, infinity, infinity + unit / 2, infinity - 1, unit, 1};
    uint32_t pick = random_below(random, COUNT_OF(edges) + 2);
    return pick < COUNT_OF(edges) ? sign | edges[pick] : random_bits(random);
}

static uint64_t draw_integer(Random *random, unsigned width) {
    uint64_t power = UINT64_C(1) << random_below(random, width);
    uint64_t least = UINT64_C(1) << (width - 1);
    uint64_t small = random_below(random, width);
    uint64_t edges[] = {0, 1, UINT64_MAX, least, least - 1, power, power - 1, -power, small, small};
    uint32_t pick = random_below(random, COUNT_OF(edges) + 3);
    return pick < COUNT_OF(edges) ? edges[pick] : random_bits(random);
}

const Value *workbench_draw(Workbench *bench, Arena *arena, const Type *type) {
    if (type->kind == TYPE_FLOAT)
        return value_scalar(arena, type, draw_float(bench, type->format), 0);
    if (type_is_scalar(type))
        return value_scalar(arena, type, draw_integer(&bench->random, type->format.width), 0);
    if (!random_below(&bench->random, 3))
        return value_repeated(arena, type, workbench_draw(bench, arena, type->element));
    const Value *parts[RULE_MAX_LANES];
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = workbench_draw(bench, arena, type->element);
    return value_list(arena, type, parts, type->count);
}

bool workbench_is_input(const Workbench *bench, NodeRef node) {
    const Node *found = node_at(&bench->graph, node);
    return found->code == NODE_OPAQUE && !found->value && !found->is_arbitrary;
}

void workbench_draw_inputs(Workbench *bench) {
    arena_rewind(&bench->run, 0);
    array_extend_to(&bench->values, bench->graph.nodes.count);
    for (NodeRef node = 1; node < bench->graph.nodes.count; node++)
        if (workbench_is_input(bench, node))
            bench->values.items[node] =
                workbench_draw(bench, &bench->run, node_at(&bench->graph, node)->type);
}

static bool operands_defined(const Workbench *bench, NodeRef node) {
    for (uint32_t i = 0; i < node_at(&bench->graph, node)->arg_count; i++) {
        const Value *value = bench->values.items[node_args(&bench->graph, node)[i]];
        if (!value || !value->complete)
            return false;
    }
    return true;
}

static const Value *run_node(Workbench *bench, NodeRef ref) {
    const Node *node = node_at(&bench->graph, ref);
    /* A use of an undefined value has no link to the node that it stands for. */
    if (!node->arg_count)
        return node->is_arbitrary ? NULL : node->value;
    /* The folder would pick whatever suits it for an undefined operand, and a rule need not. */
    if (typing_of(node->code).shape && !operands_defined(bench, ref))
        return NULL;
    const Type *types[MAX_OPERANDS];
    const Value *values[MAX_OPERANDS];
    for (uint32_t i = 0; i < node->arg_count; i++) {
        NodeRef arg = node_args(&bench->graph, ref)[i];
        types[i] = node_at(&bench->graph, arg)->type;
        values[i] = bench->values.items[arg];
    }
    Operation operation = {.code = node->code,
                           .type = node->type,
                           .count = node->arg_count,
                           .literal_count = node->literal_count,
                           .types = types,
                           .values = values,
                           .literals = node_literals(&bench->graph, ref)};
    return fold(&bench->run, &operation).value;
}

void workbench_run(Workbench *bench) {
    for (NodeRef node = 1; node < bench->graph.nodes.count; node++)
        if (!workbench_is_input(bench, node))
            bench->values.items[node] = run_node(bench, node);
}

static bool scalars_agree(NumberFormat format, uint64_t a, uint64_t b, bool roughly) {
    if (a == b || format.encoding != NUMBER_FLOAT)
        return a == b;
    double x = number_to_double(format, a);
    double y = number_to_double(format, b);
    return (isnan(x) && isnan(y)) || (roughly && fabs(x - y) <= 0.02 * (1 + fabs(x)));
}

static void fail_claim(const Workbench *bench, NodeRef node, NodeRef other, const char *claim) {
    Builder text = {0};
    for (NodeRef ref = 1; ref <= node || ref <= other; ref++) {
        const Node *shown = node_at(&bench->graph, ref);
        builder_format(&text, "\n%u: code %u of", ref, shown->code);
        for (uint32_t i = 0; i < shown->arg_count + shown->literal_count; i++)
            builder_format(&text, " %u", node_args(&bench->graph, ref)[i]);
        builder_text(&text, " = ");
        value_write(&text, bench->values.items[ref], RULE_MAX_LANES);
    }
    ck_abort_msg("%s: node %u is not node %u%.3000s", claim, node, other, text.data);
}

void workbench_check(const Workbench *bench, NodeRef node, Simpler simpler, const char *claim) {
    const Type *type = node_at(&bench->graph, node)->type;
    bool roughly = simpler.assumes & ASSUMES_ANY_FAST_MATH;
    if ((roughly && !bench->tame) || !operands_defined(bench, node))
        return;
    /* The two share a value number, so each must be able to replace the other. */
    bool both_ways =
        !simpler.assumes && node_at(&bench->graph, simpler.node)->code != NODE_CONSTANT;
    ValueScalar want[VALUE_MAX_SCALARS];
    ValueScalar got[VALUE_MAX_SCALARS];
    const Value *wanted = bench->values.items[node];
    const Value *offered = bench->values.items[simpler.node];
    bool agree = node_at(&bench->graph, simpler.node)->type == type;
    if (agree && wanted && offered && value_flatten(wanted, want) && value_flatten(offered, got)) {
        for (uint32_t i = 0; i < type->scalars; i++)
            if (want[i].known)
                agree &=
                    got[i].known && scalars_agree(type->format, want[i].bits, got[i].bits, roughly);
            else
                agree &= !both_ways || !got[i].known;
    } else {
        agree &= !wanted && (!both_ways || !offered);
    }
    if (!agree)
        fail_claim(bench, node, simpler.node, claim);
}

Typing typing_of(Code code) {
    const OpcodeInfo *info = opcode_info(code);
    if (code == SpvOpSelect)
        return (Typing){TYPING_SELECT, TYPE_OTHER, 3};
    if (!fold_is_lanewise(code) || info->result & SHAPE_PAIR)
        return (Typing){0};
    Shape first = info->operands[0], last = opcode_operand(info, info->arity - 1U);
    TypeKind kind = first & SHAPE_FLOAT ? TYPE_FLOAT : first & SHAPE_INT ? TYPE_INT : TYPE_BOOL;
    TypingShape shape = info->flags & OP_COMPARES                     ? TYPING_COMPARE
                        : last & (SHAPE_SAME_TYPE | SHAPE_SAME_WIDTH) ? TYPING_ALIKE
                        : last & SHAPE_SAME_SCALAR                    ? TYPING_SCALE
                        : first & SHAPE_SAME_WIDTH                    ? TYPING_SHIFT
                                                                      : TYPING_NONE;
    return (Typing){shape, kind, info->arity};
}
