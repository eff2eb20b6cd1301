/* Walks the rule tables: builds each row's own pattern, and runs it against the row's answer. */
#include "analysis/eval/rules/rule_pattern.h"
#include "analysis/eval/rules/rules.h"
#include "tests/support/suite.h"
#include "tests/support/workbench.h"

typedef struct Trial {
    Workbench bench;
    uint32_t row;
    const Rule *rule;
    const Term *left;
    /* The shape of this round. */
    unsigned integer_width, float_width;
    uint32_t lanes;
    TypeKind selected; /* what a select at the root chooses between */
    bool exhaustive;
    uint64_t digits, combinations; /* the constants still to hand out, and how many sets exist */
    NodeRef letters[TERM_LETTERS];
} Trial;

static bool toss(Trial *trial, uint32_t one_in) {
    return !trial->exhaustive && !random_below(&trial->bench.random, one_in);
}

/* Integers take either signedness at random, as SPIR-V allows. */
static const Type *type_for(Trial *trial, TypeKind kind, uint32_t lanes) {
    if (kind == TYPE_INT)
        return workbench_type(&trial->bench, toss(trial, 4) ? NUMBER_SIGNED : NUMBER_UNSIGNED,
                              trial->integer_width, lanes);
    return workbench_type(&trial->bench, kind == TYPE_FLOAT ? NUMBER_FLOAT : NUMBER_NONE,
                          trial->float_width, lanes);
}

static const Value *take_digit(Arena *arena, const Type *type, uint64_t *digits) {
    const Value *value = value_scalar(arena, type, *digits, 0);
    *digits >>= type->format.width;
    return value;
}

static NodeRef make_constant(Trial *trial, const Type *type) {
    Graph *graph = &trial->bench.graph;
    if (!trial->exhaustive)
        return node_constant(graph, workbench_draw(&trial->bench, &graph->arena, type));
    trial->combinations <<= type->format.width;
    return node_constant(graph, take_digit(&graph->arena, type, &trial->digits));
}

static NodeRef make(Trial *trial, Code code, const Type *type, const NodeRef *args) {
    Expression expression = {
        .code = code, .type = type, .args = args, .arg_count = typing_of(code).arity};
    return node_apply(&trial->bench.graph, &expression);
}

static NodeRef number_of(const Trial *trial, NodeRef node) {
    return node ? node_at(&trial->bench.graph, node)->number : 0;
}

static bool asks_for_bits(const Rule *rule, unsigned letter) {
    char question[] = "Ones ?]";
    question[5] = (char)('a' + letter);
    return rule->when && strstr(rule->when, question);
}

/* An input, with some bits known if the row asks which are. */
static NodeRef make_variable(Trial *trial, const Term *term, const Type *type) {
    NodeRef args[2] = {node_opaque(&trial->bench.graph, type, 1, NULL)};
    if (!asks_for_bits(trial->rule, term->letter))
        return toss(trial, 8) ? make_constant(trial, type) : args[0];
    static const Code masks[] = {SpvOpBitwiseAnd, SpvOpBitwiseOr};
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        args[1] = make_constant(trial, type);
        if (!toss(trial, 2))
            args[0] = number_of(trial, make(trial, masks[i], type, args));
    }
    return args[0];
}

static NodeRef make_literal(Trial *trial, const Term *term, const Type *type) {
    uint64_t bits[RULE_MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < type_lane_count(type); lane++) {
        if (!rule_literal(term, type_lane(type), &bits[lane]))
            return 0;
        if (term->kind == TERM_ZERO && toss(trial, 2))
            bits[lane] = UINT64_C(1) << (type->format.width - 1);
    }
    return node_constant(&trial->bench.graph, rule_lanes(&trial->bench.graph.arena, type, bits));
}

static const Type *operand_type(Trial *trial, Code code, uint32_t index, const Type *result) {
    Typing typing = typing_of(code);
    uint32_t lanes = type_lane_count(result);
    if (typing.shape == TYPING_SELECT)
        return index ? result : type_for(trial, TYPE_BOOL, lanes);
    if (typing.shape == TYPING_SHIFT && index && toss(trial, 4))
        return workbench_type(&trial->bench, NUMBER_SIGNED, 32, lanes);
    return type_for(trial, typing.kind, typing.shape == TYPING_SCALE && index ? 1 : lanes);
}

/* 0 if the term cannot have this type. */
static NodeRef make_term(Trial *trial, const Term *term, const Type *type) {
    if (term->kind == TERM_ANY || term->kind == TERM_KNOWN) {
        NodeRef *node = &trial->letters[term->letter];
        if (!*node)
            *node = term->kind == TERM_ANY ? make_variable(trial, term, type)
                                           : make_constant(trial, type);
        return *node;
    }
    if (term->kind != TERM_INSTRUCTION)
        return make_literal(trial, term, type);
    NodeRef args[TERM_MAX_ARGS] = {0};
    for (uint32_t i = 0; i < term->arg_count; i++) {
        const Type *operand = operand_type(trial, term->code, i, type);
        args[i] = number_of(trial, make_term(trial, term->args[i], operand));
        if (!args[i])
            return 0;
    }
    return make(trial, term->code, type, args);
}

static void check_run(Trial *trial, NodeRef node, Simpler simpler) {
    workbench_run(&trial->bench);
    workbench_check(&trial->bench, node, simpler, trial->rule->name);
}

static void check_every_input(Trial *trial, NodeRef node, Simpler simpler) {
    Workbench *bench = &trial->bench;
    array_extend_to(&bench->values, bench->graph.nodes.count);
    uint64_t combinations = 1;
    for (uint64_t inputs = 0; inputs < combinations; inputs++) {
        arena_rewind(&bench->run, 0);
        uint64_t digits = inputs;
        combinations = 1;
        for (NodeRef input = 1; input < bench->graph.nodes.count; input++) {
            if (!workbench_is_input(bench, input))
                continue;
            const Type *type = node_at(&bench->graph, input)->type;
            bench->values.items[input] = take_digit(&bench->run, type, &digits);
            combinations <<= type->format.width;
        }
        check_run(trial, node, simpler);
    }
}

/* True if the row fired. */
static bool try_once(Trial *trial) {
    Graph *graph = &trial->bench.graph;
    workbench_clear(&trial->bench);
    memset(trial->letters, 0, sizeof trial->letters);
    Typing typing = typing_of(trial->left->code);
    TypeKind kind = typing.shape == TYPING_SELECT ? trial->selected : typing.kind;
    const Type *type =
        type_for(trial, typing.shape == TYPING_COMPARE ? TYPE_BOOL : kind, trial->lanes);
    NodeRef node = make_term(trial, trial->left, type);
    Simpler simpler = node ? rules_simplify(graph, node, trial->rule) : (Simpler){0};
    if (!simpler.node)
        return false;
    if (trial->exhaustive) {
        check_every_input(trial, node, simpler);
        return true;
    }
    for (int i = 0; i < 24; i++) {
        workbench_draw_inputs(&trial->bench);
        check_run(trial, node, simpler);
    }
    return true;
}

/* Moves to the next row that is a pattern. */
static bool next_row(Trial *trial) {
    trial->row += trial->rule != NULL;
    while ((trial->rule = rule_at(trial->bench.rules, trial->row)) && trial->rule->function)
        trial->row++;
    if (trial->rule)
        trial->left = rule_parse(&trial->bench.types, trial->rule).left;
    return trial->rule != NULL;
}

static bool has_floats(const Term *term) {
    if (term->kind != TERM_INSTRUCTION)
        return false;
    return typing_of(term->code).kind == TYPE_FLOAT || has_floats(term->args[0]);
}

START_TEST(integer_and_boolean_rows_hold_on_every_small_input) {
    Trial trial = {.exhaustive = true, .lanes = 1};
    workbench_open(&trial.bench, 0);
    while (next_row(&trial)) {
        if (has_floats(trial.left))
            continue;
        /* Each known bit is one more choice to exhaust. */
        trial.integer_width = trial.rule->when && strstr(trial.rule->when, "Ones") ? 3 : 4;
        trial.selected = strstr(trial.rule->pattern, "true") || strstr(trial.rule->pattern, "false")
                             ? TYPE_BOOL
                             : TYPE_INT;
        bool fired = false;
        uint64_t constants = 0;
        do {
            trial.digits = constants;
            trial.combinations = 1;
            fired |= try_once(&trial);
        } while (++constants < trial.combinations);
        ck_assert_msg(fired, "%s never fires", trial.rule->name);
    }
    workbench_close(&trial.bench);
}
END_TEST

START_TEST(rows_hold_on_edge_and_random_values) {
    Trial trial = {0};
    Random *random = &trial.bench.random;
    workbench_open(&trial.bench, 1);
    while (next_row(&trial)) {
        uint32_t on_scalars = 0;
        uint32_t on_vectors = 0;
        for (uint32_t round = 0; round < (on_vectors ? 500 * suite_scale() : 50000); round++) {
            trial.integer_width = 8U << random_below(random, 4);
            trial.float_width = 16U << random_below(random, 3);
            trial.lanes = round % 2 ? 2 + random_below(random, 3) : 1;
            trial.selected = TYPE_BOOL + random_below(random, 3);
            trial.bench.tame = toss(&trial, trial.rule->assumes & ASSUMES_FAST_MATH ? 2 : 8);
            *(trial.lanes == 1 ? &on_scalars : &on_vectors) += try_once(&trial);
        }
        ck_assert_msg(on_vectors, "%s never fires on vectors", trial.rule->name);
        ck_assert_msg(on_scalars || trial.left->code == SpvOpVectorTimesScalar,
                      "%s never fires on scalars", trial.rule->name);
    }
    workbench_close(&trial.bench);
}
END_TEST

START_TEST(names_are_unique) {
    Workbench bench;
    workbench_open(&bench, 0);
    for (uint32_t row = 0; rule_at(bench.rules, row); row++)
        for (uint32_t other = 0; other < row; other++)
            if (!strcmp(rule_at(bench.rules, row)->name, rule_at(bench.rules, other)->name))
                ck_abort_msg("two rows are named %s", rule_at(bench.rules, row)->name);
    workbench_close(&bench);
}
END_TEST

SUITE("rule table", integer_and_boolean_rows_hold_on_every_small_input,
      rows_hold_on_edge_and_random_values, names_are_unique)
