/* Random well-typed expressions, which reach the rows with functions, chains of rows and known
 * bits. Whatever is said of a node must hold on every run. */
#include "analysis/eval/graph/known_bits.h"
#include "analysis/eval/rules/rule.h"
#include "analysis/eval/rules/rules.h"
#include "tests/support/suite.h"
#include "tests/support/workbench.h"

enum { MAX_LANES = 4 };

typedef struct Generator {
    Workbench bench;
    U32Array lanewise; /* every opcode that a pattern can name */
    unsigned width;    /* of most numbers in this program */
    uint32_t lanes;    /* of most vectors */
} Generator;

/* An expression under construction. */
typedef struct Draft {
    Generator *generator;
    const Type *type;
    unsigned depth;
    Code code;
    NodeRef args[MAX_LANES];
    uint32_t literals[MAX_LANES];
    uint32_t arg_count, literal_count;
} Draft;

static NodeRef generate(Generator *generator, const Type *type, unsigned depth);

static uint32_t below(const Draft *draft, uint32_t bound) {
    return random_below(&draft->generator->bench.random, bound);
}

static void add_operand(Draft *draft, const Type *type) {
    draft->args[draft->arg_count++] = generate(draft->generator, type, draft->depth);
}

static const Type *numbers(const Draft *draft, TypeKind kind, unsigned width, uint32_t lanes) {
    NumberEncoding encoding = below(draft, 8) ? NUMBER_UNSIGNED : NUMBER_SIGNED;
    if (kind != TYPE_INT)
        encoding = kind == TYPE_FLOAT ? NUMBER_FLOAT : NUMBER_NONE;
    return workbench_type(&draft->generator->bench, encoding, width, lanes);
}

static const Type *several(const Draft *draft, const Type *element) {
    uint32_t count = below(draft, 4) ? draft->generator->lanes : 2 + below(draft, MAX_LANES - 1);
    return workbench_composite(&draft->generator->bench, element, count);
}

static bool draft_lanewise(Draft *draft) {
    const U32Array *codes = &draft->generator->lanewise;
    const Type *type = draft->type;
    uint32_t lanes = type_lane_count(type);
    if (type->kind == TYPE_MATRIX)
        return false;
    Typing typing = {0};
    do {
        draft->code = below(draft, 10) ? codes->items[below(draft, codes->count)] : SpvOpSelect;
        typing = typing_of(draft->code);
    } while (draft->code != SpvOpSelect &&
             type_lane(type)->kind != (typing.shape == TYPING_COMPARE ? TYPE_BOOL : typing.kind));
    if (typing.shape == TYPING_SCALE && lanes == 1)
        return false;
    unsigned width = typing.shape == TYPING_COMPARE ? draft->generator->width : type->format.width;
    for (uint32_t i = 0; i < typing.arity; i++) {
        if (typing.shape == TYPING_SELECT)
            add_operand(draft,
                        i ? type : numbers(draft, TYPE_BOOL, 1, below(draft, 3) ? lanes : 1));
        else
            add_operand(draft, numbers(draft, typing.kind, width,
                                       typing.shape == TYPING_SCALE && i ? 1 : lanes));
    }
    return true;
}

static bool draft_extract(Draft *draft) {
    const Type *type = draft->type;
    if (type->depth > type_is(type_lane(type), TYPE_FLOAT))
        return false;
    const Type *whole = several(draft, type);
    add_operand(draft, whole);
    draft->code =
        type->depth || below(draft, 6) ? SpvOpCompositeExtract : SpvOpVectorExtractDynamic;
    if (draft->code == SpvOpCompositeExtract)
        draft->literals[draft->literal_count++] = below(draft, whole->count);
    else
        add_operand(draft, numbers(draft, TYPE_INT, 32, 1));
    return true;
}

static bool draft_insert(Draft *draft) {
    const Type *part = draft->type;
    if (!part->depth)
        return false;
    draft->code = SpvOpCompositeInsert;
    do {
        draft->literals[draft->literal_count++] = below(draft, part->count);
        part = part->element;
    } while (part->depth && below(draft, 2));
    add_operand(draft, part);
    add_operand(draft, draft->type);
    return true;
}

static bool draft_construct(Draft *draft) {
    const Type *type = draft->type;
    draft->code = SpvOpCompositeConstruct;
    for (uint32_t left = type->count; left;) {
        bool pair = type->kind == TYPE_VECTOR && type->count > 2 && left >= 2 && !below(draft, 3);
        add_operand(draft, pair ? workbench_composite(&draft->generator->bench, type->element, 2)
                                : type->element);
        left -= 1 + pair;
    }
    return type->depth;
}

/* Takes one composite apart and puts it together again, mostly in order. */
static bool draft_rebuild(Draft *draft) {
    const Type *type = draft->type;
    if (!type->depth)
        return false;
    NodeRef whole = generate(draft->generator, type, draft->depth);
    draft->code = SpvOpCompositeConstruct;
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t index = below(draft, 4) ? i : below(draft, type->count);
        Expression part = {.code = SpvOpCompositeExtract,
                           .type = type->element,
                           .args = &whole,
                           .arg_count = 1,
                           .literals = &index,
                           .literal_count = 1};
        draft->args[draft->arg_count++] = node_apply(&draft->generator->bench.graph, &part);
    }
    return true;
}

static bool draft_rearrange(Draft *draft) {
    const Type *type = draft->type;
    Workbench *bench = &draft->generator->bench;
    if (type->kind == TYPE_MATRIX) {
        draft->code = SpvOpTranspose;
        const Type *row = workbench_composite(bench, type->element->element, type->count);
        add_operand(draft, workbench_composite(bench, row, type->element->count));
    } else if (type->kind == TYPE_VECTOR) {
        draft->code = SpvOpVectorShuffle;
        const Type *first = several(draft, type->element);
        const Type *second = several(draft, type->element);
        add_operand(draft, first);
        add_operand(draft, second);
        while (draft->literal_count < type->count)
            draft->literals[draft->literal_count++] =
                below(draft, 16) ? below(draft, first->count + second->count) : UINT32_MAX;
    } else if (type->kind == TYPE_FLOAT) {
        draft->code = SpvOpDot;
        const Type *vector = several(draft, type);
        add_operand(draft, vector);
        add_operand(draft, vector);
    }
    return draft->arg_count;
}

static bool draft_convert(Draft *draft) {
    const Type *lane = type_lane(draft->type);
    uint32_t lanes = type_lane_count(draft->type);
    unsigned width = 16U << below(draft, 3);
    if (lane->kind != TYPE_INT && lane->kind != TYPE_FLOAT)
        return false;
    if (lane->kind == TYPE_INT && width != lane->format.width && below(draft, 3)) {
        draft->code = below(draft, 2) ? SpvOpUConvert : SpvOpSConvert;
    } else {
        draft->code = SpvOpBitcast;
        if (lanes * lane->format.width % width || lanes * lane->format.width / width > MAX_LANES)
            return false;
        lanes = lanes * lane->format.width / width;
    }
    TypeKind kind = draft->code == SpvOpBitcast && below(draft, 2) ? TYPE_FLOAT : TYPE_INT;
    add_operand(draft, numbers(draft, kind, width, lanes));
    return true;
}

static bool draft_bit_field(Draft *draft) {
    if (!type_is(type_lane(draft->type), TYPE_INT))
        return false;
    draft->code = below(draft, 2) ? SpvOpBitFieldUExtract : SpvOpBitCount;
    add_operand(draft, draft->type);
    for (int i = 0; i < 2 && draft->code == SpvOpBitFieldUExtract; i++)
        add_operand(draft, numbers(draft, TYPE_INT, 32, 1));
    return true;
}

static NodeRef generate_leaf(Generator *generator, const Type *type) {
    Workbench *bench = &generator->bench;
    Graph *graph = &bench->graph;
    uint32_t choice = random_below(&bench->random, 5);
    if (choice < 2)
        return node_constant(graph, workbench_draw(bench, &graph->arena, type));
    for (NodeRef node = graph->nodes.count; choice < 4 && node > 1; node--)
        if (node_at(graph, node - 1)->type == type && random_below(&bench->random, 2))
            return node_at(graph, node - 1)->number;
    return node_opaque(graph, type, 1, NULL);
}

static NodeRef generate(Generator *generator, const Type *type, unsigned depth) {
    static bool (*const drafters[])(Draft *) = {
        draft_lanewise,  draft_lanewise, draft_lanewise,  draft_lanewise,
        draft_extract,   draft_extract,  draft_insert,    draft_construct,
        draft_rearrange, draft_convert,  draft_bit_field, draft_rebuild,
    };
    Random *random = &generator->bench.random;
    if (!depth || !random_below(random, 3))
        return generate_leaf(generator, type);
    Draft draft;
    do {
        draft = (Draft){.generator = generator, .type = type, .depth = depth - 1};
    } while (!drafters[random_below(random, COUNT_OF(drafters))](&draft));
    NodeRef node = node_apply(&generator->bench.graph, &(Expression){
                                                           .code = draft.code,
                                                           .type = type,
                                                           .args = draft.args,
                                                           .literals = draft.literals,
                                                           .arg_count = draft.arg_count,
                                                           .literal_count = draft.literal_count,
                                                       });
    return node_at(&generator->bench.graph, node)->number;
}

static void generator_open(Generator *generator, uint64_t seed) {
    *generator = (Generator){0};
    workbench_open(&generator->bench, seed);
    for (Code code = 0; code < CODE_GLSL(GLSLstd450Count); code++)
        if (typing_of(code).shape)
            array_push(&generator->lanewise, code);
}

static void generator_close(Generator *generator) {
    array_free(&generator->lanewise);
    workbench_close(&generator->bench);
}

static void generate_program(Generator *generator, NumberEncoding encoding) {
    Workbench *bench = &generator->bench;
    workbench_clear(bench);
    generator->width = 16U << random_below(&bench->random, 3);
    generator->lanes = 2 + random_below(&bench->random, 2);
    uint32_t lanes = random_below(&bench->random, 2) ? generator->lanes : 1;
    generate(generator, workbench_type(bench, encoding, generator->width, lanes), 4);
}

/* Counts the rows with functions that apply to the nodes so far. */
static void count_firings(Workbench *bench, const U32Array *rows, U32Array *firings) {
    uint32_t count = bench->graph.nodes.count;
    for (NodeRef node = 1; node < count; node++) {
        if (!node_detail(&bench->graph, node)->simpler.node)
            continue;
        for (uint32_t i = 0; i < rows->count; i++)
            if (!firings->items[i] &&
                rules_simplify(&bench->graph, node, rule_at(bench->rules, rows->items[i])).node)
                firings->items[i]++;
    }
}

START_TEST(every_simplification_holds) {
    Generator generator;
    generator_open(&generator, 2);
    Workbench *bench = &generator.bench;
    U32Array rows = {0};
    U32Array firings = {0};
    for (uint32_t row = 0; rule_at(bench->rules, row); row++)
        if (rule_at(bench->rules, row)->function)
            array_push(&rows, row);
    array_extend_to(&firings, rows.count);

    for (uint32_t round = 0; round < 100000 * suite_scale(); round++) {
        generate_program(&generator, (NumberEncoding)(round % (NUMBER_FLOAT + 1)));
        count_firings(bench, &rows, &firings);
        for (int run = 0; run < 6; run++) {
            workbench_draw_inputs(bench);
            workbench_run(bench);
            for (NodeRef node = 1; node < bench->graph.nodes.count; node++)
                if (node_detail(&bench->graph, node)->simpler.node)
                    workbench_check(bench, node, node_detail(&bench->graph, node)->simpler,
                                    "a simplification");
        }
    }
    for (uint32_t i = 0; i < rows.count; i++)
        ck_assert_msg(firings.items[i], "%s never fires",
                      rule_at(bench->rules, rows.items[i])->name);
    array_free(&rows);
    array_free(&firings);
    generator_close(&generator);
}
END_TEST

/* Returns how many lanes had something to check. */
static uint32_t check_known_bits(Workbench *bench, NodeRef node) {
    KnownBits known = known_bits_infer(&bench->graph, node);
    const Value *value = bench->values.items[node];
    if (!value || !(known.zeros | known.ones))
        return 0;
    ValueScalar lanes[VALUE_MAX_SCALARS];
    value_flatten(value, lanes);
    for (uint32_t i = 0; i < value->type->scalars; i++)
        if (lanes[i].known && (lanes[i].bits & known.zeros || ~lanes[i].bits & known.ones))
            ck_abort_msg("code %u gives %llx, with zeros %llx and ones %llx",
                         node_at(&bench->graph, node)->code, (unsigned long long)lanes[i].bits,
                         (unsigned long long)known.zeros, (unsigned long long)known.ones);
    return value->type->scalars;
}

START_TEST(known_bits_hold) {
    Generator generator;
    generator_open(&generator, 3);
    Workbench *bench = &generator.bench;
    uint64_t checked = 0;
    for (uint32_t round = 0; round < 50000 * suite_scale(); round++) {
        generate_program(&generator, NUMBER_UNSIGNED);
        for (int run = 0; run < 6; run++) {
            workbench_draw_inputs(bench);
            workbench_run(bench);
            for (NodeRef node = 1; node < bench->graph.nodes.count; node++)
                checked += check_known_bits(bench, node);
        }
    }
    ck_assert_uint_gt(checked, 100000);
    generator_close(&generator);
}
END_TEST

SUITE("rules on random programs", every_simplification_holds, known_bits_hold)
