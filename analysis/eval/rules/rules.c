/* The rule book: which rows to try on which node. */
#include "analysis/eval/rules/rules.h"

#include "analysis/eval/rules/rule_pattern.h"

/* A summary of a node's operands. A row is tried only if the node has every bit that it needs. */
typedef uint64_t Features;

enum {
    FEATURE_KNOWN = 1 << 0,       /* an operand's value is wholly known */
    FEATURE_SAME = 1 << 1,        /* two neighbouring operands are one */
    FEATURE_INNER_KNOWN = 1 << 2, /* an operand has a known operand */
    FEATURE_FIRST_OPCODE = 3,
    FEATURE_OPCODES = 61,
};

/* A list of rows for each of the low core opcodes, each of GLSL.std.450, and all the rest. */
enum { CORE_LISTS = 256, LISTS = CORE_LISTS + GLSLstd450Count, OTHER_LIST = SpvOpNop };

typedef struct ParsedRule {
    const Rule *rule;
    RulePattern pattern;
} ParsedRule;

typedef struct RuleCandidate {
    Features needs;
    uint32_t row;
} RuleCandidate;

typedef ARRAY(RuleCandidate) Candidates;

struct RuleBook {
    Arena arena;
    ARRAY(ParsedRule) rows;
    Candidates by_opcode[LISTS];
    Candidates general; /* tried on every opcode, after its own */
};

static const RuleTable *const tables[] = {
    &rules_integer, &rules_bitwise,    &rules_float,     &rules_logic,  &rules_bounds,
    &rules_select,  &rules_conversion, &rules_composite, &rules_vector,
};

static uint32_t list_of(Code code) {
    if (code >= CODE_GLSL(0) && code < CODE_GLSL(GLSLstd450Count))
        return CORE_LISTS + code - CODE_GLSL(0);
    return code < CORE_LISTS ? code : OTHER_LIST;
}

static Features opcode_feature(Code code) {
    return (Features)1 << (FEATURE_FIRST_OPCODE + code % FEATURE_OPCODES);
}

static Features inner_features_needed(const Term *term) {
    Features needs = opcode_feature(term->code);
    for (uint32_t i = 0; i < term->arg_count; i++)
        if (term->args[i]->kind != TERM_ANY && term->args[i]->kind != TERM_INSTRUCTION)
            needs |= FEATURE_INNER_KNOWN;
    return needs;
}

static Features features_needed(const Term *root) {
    Features needs = 0;
    for (uint32_t i = 0; i < root->arg_count; i++) {
        const Term *arg = root->args[i];
        if (arg->kind == TERM_INSTRUCTION)
            needs |= inner_features_needed(arg);
        else if (arg->kind != TERM_ANY)
            needs |= FEATURE_KNOWN;
        else if (i && root->args[i - 1]->kind == TERM_ANY &&
                 root->args[i - 1]->letter == arg->letter)
            needs |= FEATURE_SAME;
    }
    return needs;
}

static Features inner_features_of(const Graph *graph, NodeRef ref) {
    const Node *node = node_at(graph, ref);
    Features features = opcode_feature(node->code);
    for (uint32_t i = 0; i < node->arg_count && i < TERM_MAX_ARGS; i++)
        if (rule_is_known(graph, node_args(graph, ref)[i]))
            features |= FEATURE_INNER_KNOWN;
    return features;
}

static Features features_of(const Graph *graph, NodeRef node) {
    const NodeRef *args = node_args(graph, node);
    Features features = 0;
    for (uint32_t i = 0; i < node_at(graph, node)->arg_count; i++) {
        features |= inner_features_of(graph, args[i]);
        if (rule_is_known(graph, args[i]))
            features |= FEATURE_KNOWN;
        if (i && args[i] == args[i - 1])
            features |= FEATURE_SAME;
    }
    return features;
}

static void index_function(RuleBook *book, const Rule *rule) {
    const char *over = rule->over;
    RuleCandidate candidate = {over ? opcode_feature(rule_parse_opcode(&over)) : 0,
                               book->rows.count};
    const char *names = rule->pattern;
    if (*names == '*') {
        array_push(&book->general, candidate);
        return;
    }
    for (Code code = rule_parse_opcode(&names); code; code = rule_parse_opcode(&names))
        array_push(&book->by_opcode[list_of(code)], candidate);
    for (Code code = 0; code < CORE_LISTS; code++)
        if (opcode_has(code, rule->flags))
            array_push(&book->by_opcode[code], candidate);
}

static void add_row(RuleBook *book, const Rule *rule) {
    ParsedRule row = {.rule = rule};
    if (rule->function) {
        index_function(book, rule);
    } else {
        row.pattern = rule_parse(&book->arena, rule);
        RuleCandidate candidate = {features_needed(row.pattern.left), book->rows.count};
        array_push(&book->by_opcode[list_of(row.pattern.left->code)], candidate);
    }
    array_push(&book->rows, row);
}

RuleBook *rules_new(void) {
    RuleBook *book = memory_zeroed(1, sizeof *book);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        ARRAY_EACH (rule, *tables[i])
            add_row(book, rule);
    return book;
}

void rules_free(RuleBook *book) {
    if (!book)
        return;
    for (uint32_t i = 0; i < LISTS; i++)
        array_free(&book->by_opcode[i]);
    array_free(&book->general);
    array_free(&book->rows);
    arena_free(&book->arena);
    free(book);
}

const Rule *rule_at(const RuleBook *book, uint32_t row) {
    return row < book->rows.count ? book->rows.items[row].rule : NULL;
}

static Simpler try_row(Graph *graph, const ParsedRule *row, NodeRef node, bool exact_only) {
    RuleSite site = {
        .graph = graph, .node = node, .assumes = row->rule->assumes, .exact_only = exact_only};
    if (!site_type(&site, node) || !site_enter(&site, node) || (exact_only && site.assumes))
        return (Simpler){0};
    return row->rule->function ? row->rule->function(&site) : rule_match(&site, &row->pattern);
}

/* Rules take floats as IEEE 754 and all NaNs as one. Where the folder has seen a denormal or a NaN,
 * an answer must not lose its finding that the device decides. */
static Assumes lost_float_reasons(const Graph *graph, NodeRef node, NodeRef answer) {
    const Value *own = node_at(graph, node)->value, *other = node_at(graph, answer)->value;
    if (!own || !number_is_float(own->type->format))
        return 0;
    return own->assumes & ~(other ? other->assumes : 0) & (ASSUMES_DENORMAL | ASSUMES_NAN_BITS);
}

Simpler rules_simplify(Graph *graph, NodeRef node, const Rule *only) {
    const RuleBook *book = graph->rules;
    Simpler best = {0};
    const Candidates *lists[] = {&book->by_opcode[list_of(node_at(graph, node)->code)],
                                 &book->general};
    Features lacks = ~features_of(graph, node);
    bool has_value = !only && rule_is_known(graph, node);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        ARRAY_EACH (candidate, *lists[i]) {
            const ParsedRule *row = &book->rows.items[candidate->row];
            if (candidate->needs & lacks || (only && row->rule != only))
                continue;
            Simpler found = try_row(graph, row, node, has_value || best.node);
            if (!found.node)
                continue;
            found.assumes |= lost_float_reasons(graph, node, found.node);
            if (!found.assumes)
                return found;
            best = found;
        }
    return best;
}
