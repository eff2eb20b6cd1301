/* The rows of the rule tables, and what their functions are written against.
 *
 * A pattern is an instruction in parentheses, named without "Op". A letter binds any operand, and
 * "#a" one whose value is wholly known. Numbers, "true", "false", "min" and "max" (signed) match
 * that value in every lane, and "zero" a float zero of either sign. Commuted operands match too.
 *
 * A result is a letter, a constant or one instruction. Brackets are folded lane by lane; in them
 * "width" is the number of bits, [Ones x] and [MaybeOnes x] are the bits that any operand must and
 * may have, and [IsPowerOfTwo a] tests a float. Every bracket of `when` must be true. */
#pragma once
#include "analysis/eval/graph/node.h"

/* Rows leave out the fields that they do not need. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* The most components that a vector can have and still be simplified. */
enum { RULE_MAX_LANES = 16 };

/* One attempt on one node. */
typedef struct RuleSite {
    Graph *graph;
    NodeRef node;
    Mode mode;       /* of every instruction looked through */
    Assumes assumes; /* of the row, and of every value read */
    bool exact_only; /* an answer that assumes something is of no use */
} RuleSite;

/* A row that assumes nothing gives the same bits in IEEE 754, any NaN standing for another, and is
 * defined for the same operands as its pattern, because equal value numbers let either instruction
 * replace the other. The matcher adds what a device's freedoms with floats can change. */
typedef struct Rule {
    const char *name;
    const char *pattern; /* with a function: the opcodes to call it for, or "*" */
    const char *result;
    const char *when;
    Assumes assumes;
    Simpler (*function)(RuleSite *site);
    const char *over;  /* with a function: an opcode that one operand must have */
    OpcodeFlags flags; /* with a function: also call it for each core opcode with any of these */
} Rule;

/* For a row whose pattern is undefined for some operands, such as a divisor of zero. */
#define WHERE_DEFINED .assumes = ASSUMES_DEFINED

typedef struct RuleTable {
    const Rule *items;
    uint32_t count;
} RuleTable;

extern const RuleTable rules_integer, rules_bitwise, rules_float, rules_logic, rules_bounds,
    rules_select, rules_conversion, rules_composite, rules_vector;

/* The rows of all tables, in the order in which they are tried. Null past the last. */
const Rule *rule_at(const RuleBook *book, uint32_t row);

/* Whether an instruction has the types that its row asks for. No rule speaks of one that has not.
 * False for any but OpSelect and the instructions that work component by component. */
bool typing_fits(const Graph *graph, const Expression *expression);
bool typing_node_fits(const Graph *graph, NodeRef node);

/* Notes that the answer looks through this instruction. False if it must not. */
bool site_enter(RuleSite *site, NodeRef node);
/* Notes that the answer needs two uses of this node to see the same bits. */
void site_take_twice(RuleSite *site, NodeRef node);
/* Notes that the answer does without this float instruction, which a device may compute loosely. */
void site_skip_arithmetic(RuleSite *site, NodeRef node);
/* Reads one lane of a scalar or vector; a scalar stands for every lane. False if it is unknown. */
bool site_lane(RuleSite *site, NodeRef node, uint32_t lane, uint64_t *bits);

/* The answers. Each gives none where the type does not fit, or the modes forbid it. */
Simpler site_copy(RuleSite *site, NodeRef node);
Simpler site_constant(RuleSite *site, const Value *value);
/* The expression's type and mode are filled in. */
Simpler site_instruction(RuleSite *site, Expression expression);
/* An extraction, an insertion or a shuffle. The second operand may be 0. */
Simpler site_rearrange(RuleSite *site, Code code, NodeRef first, NodeRef second,
                       const uint32_t *literals, uint32_t count);
/* The part of `whole` at these indices, or all of it if there are none. */
Simpler site_extract(RuleSite *site, NodeRef whole, const uint32_t *path, uint32_t depth);

static inline const Type *site_type(const RuleSite *site, NodeRef node) {
    return node_at(site->graph, node)->type;
}

/* Whether the node is this instruction, with this many id operands. */
static inline bool site_is(const RuleSite *site, NodeRef node, Code code, uint32_t arg_count) {
    const Node *found = node_at(site->graph, node);
    return found->code == code && found->arg_count == arg_count;
}

static inline NodeRef site_arg(const RuleSite *site, NodeRef node, uint32_t index) {
    return node_args(site->graph, node)[index];
}

static inline bool rule_is_known(const Graph *graph, NodeRef node) {
    const Value *value = node_at(graph, node)->value;
    return value && value->complete;
}

/* A scalar or a vector, from the bits of its lanes. */
const Value *rule_lanes(Arena *arena, const Type *type, const uint64_t bits[RULE_MAX_LANES]);
