#include "analysis/eval/graph/node.h"

#include "analysis/base/map.h"
#include "analysis/eval/graph/known_bits.h"
#include "analysis/eval/rules/rules.h"

#include <assert.h>

enum { MAX_RULE_DEPTH = 6, FIRST_BUCKETS = 16, FEW_OPERANDS = 8, FEW_NODES = 6 };
/* More than a view needs. */
enum { NODES_BEFORE_PURGE = 512 };

/* Set in the hash of every node that is in the table. */
#define INTERNED (UINT32_C(1) << 31)

static void start(Graph *graph) {
    if (graph->nodes.count)
        return;
    array_extend_to(&graph->nodes, 1);
    array_extend_to(&graph->details, 1);
    array_extend_to(&graph->words, 1);
    array_extend_to(&graph->constants.buckets, FIRST_BUCKETS);
    array_extend_to(&graph->expressions.buckets, FIRST_BUCKETS);
}

static NodeRef *bucket_of(const NodeTable *table, uint32_t hash) {
    return &table->buckets.items[hash & (table->buckets.count - 1)];
}

/* Null if the node is not interned. */
static NodeTable *table_of(Graph *graph, const Node *node) {
    if (!node->hash)
        return NULL;
    return node->code == NODE_CONSTANT ? &graph->constants : &graph->expressions;
}

/* The newest node of a bucket that is older than `end`. Newer nodes go first, so those that a
 * rewind has forgotten are all at the front. */
static NodeRef first_in(const Graph *graph, const NodeTable *table, uint32_t hash, NodeRef end) {
    NodeRef ref = *bucket_of(table, hash);
    while (ref >= end)
        ref = node_at(graph, ref)->chain;
    return ref;
}

static void enter(Graph *graph, NodeTable *table, NodeRef ref) {
    Node *node = &graph->nodes.items[ref];
    node->chain = first_in(graph, table, node->hash, ref);
    *bucket_of(table, node->hash) = ref;
}

/* Unless a purge comes first, a forgotten node leaves its table when its place is needed. */
static void vacate(Graph *graph, NodeRef ref) {
    const Node *node = node_at(graph, ref);
    NodeTable *table = table_of(graph, node);
    if (!table)
        return;
    *bucket_of(table, node->hash) = first_in(graph, table, node->hash, ref);
    table->count--;
}

/* Looking past forgotten nodes misses the cache, so in a long run they had better all leave. */
static void purge(Graph *graph) {
    while (graph->forgotten_end > graph->nodes.count) {
        const Node *node = node_at(graph, --graph->forgotten_end);
        NodeTable *table = table_of(graph, node);
        if (!table)
            continue;
        if (*bucket_of(table, node->hash) == graph->forgotten_end)
            *bucket_of(table, node->hash) = node->chain;
        table->count--;
    }
}

static void grow(Graph *graph, NodeTable *table) {
    uint32_t size = table->buckets.count * 4;
    table->buckets.count = 0;
    array_extend_to(&table->buckets, size);
    for (NodeRef ref = 1; ref < graph->nodes.count; ref++)
        if (table_of(graph, node_at(graph, ref)) == table)
            enter(graph, table, ref);
}

static NodeRef add(Graph *graph, Node node) {
    NodeRef ref = graph->nodes.count;
    node.number = ref;
    if (ref == graph->purge_at)
        purge(graph);
    if (ref < graph->forgotten_end)
        vacate(graph, ref);
    array_push(&graph->nodes, node);
    NodeTable *table = table_of(graph, &node);
    if (table && ++table->count > table->buckets.count)
        grow(graph, table);
    else if (table)
        enter(graph, table, ref);
    return ref;
}

NodeRef node_opaque(Graph *graph, const Type *type, uint32_t origin, const Value *value) {
    start(graph);
    return add(graph, (Node){.type = type, .value = value, .code = NODE_OPAQUE, .origin = origin});
}

NodeRef node_constant(Graph *graph, const Value *value) {
    if (!value_is_literal(value))
        return node_opaque(graph, value ? value->type : NULL, 0, value);
    start(graph);
    uint32_t hash = value_hash(value) | INTERNED;
    for (NodeRef ref = first_in(graph, &graph->constants, hash, graph->nodes.count); ref;
         ref = node_at(graph, ref)->chain) {
        const Node *node = node_at(graph, ref);
        if (node->value == value || (node->hash == hash && value_equal(node->value, value)))
            return ref;
    }
    return add(graph,
               (Node){.type = value->type, .value = value, .code = NODE_CONSTANT, .hash = hash});
}

/* Constants go last, as people write them. */
static bool goes_after(const Graph *graph, NodeRef a, NodeRef b) {
    bool a_is_constant = node_at(graph, a)->code == NODE_CONSTANT;
    bool b_is_constant = node_at(graph, b)->code == NODE_CONSTANT;
    return a_is_constant != b_is_constant ? a_is_constant : a > b;
}

/* Writes the expression's words just past the graph's, and describes the node that it would be. */
static Node draft(Graph *graph, const Expression *expression) {
    assert(expression->arg_count <= UINT16_MAX && expression->literal_count <= UINT16_MAX);
    U32Array *pool = &graph->words;
    uint32_t count = expression->arg_count + expression->literal_count;
    uint32_t *outgrown = NULL; /* the expression may point into it */
    if (pool->count + count > pool->capacity) {
        outgrown = pool->items;
        pool->items = array_grow(NULL, &pool->capacity, pool->count + count, sizeof *outgrown);
        memcpy(pool->items, outgrown, pool->count * sizeof *outgrown);
    }
    uint32_t *words = pool->items + pool->count;
    Node node = {.type = expression->type,
                 .code = expression->code,
                 .mode = expression->mode,
                 .words = pool->count,
                 .arg_count = (uint16_t)expression->arg_count,
                 .literal_count = (uint16_t)expression->literal_count,
                 .may_be_undefined = expression->code == NODE_UNSET};
    for (uint32_t i = 0; i < node.arg_count; i++) {
        words[i] = node_at(graph, expression->args[i])->number;
        node.is_arbitrary |= node_at(graph, words[i])->is_arbitrary;
        node.may_be_undefined |= node_at(graph, words[i])->may_be_undefined;
        node.may_round_freely |= node_at(graph, words[i])->may_round_freely;
        if (node_at(graph, words[i])->origin > node.origin)
            node.origin = node_at(graph, words[i])->origin;
    }
    for (uint32_t i = 0; i < node.literal_count; i++)
        words[node.arg_count + i] = expression->literals[i];
    free(outgrown);

    if (node.arg_count >= 2 && goes_after(graph, words[0], words[1]) &&
        fold_obeys(node.code, LAW_COMMUTES)) {
        NodeRef first = words[0];
        words[0] = words[1];
        words[1] = first;
    }
    uint64_t digest = map_pair(node.code, node.mode + (node.type ? node.type->id : 0));
    for (uint32_t i = 0; i < count; i++)
        digest = digest * UINT64_C(0x100000001B3) + words[i];
    node.hash = map_mix(count, digest) | INTERNED;
    return node;
}

static bool is_same(const Graph *graph, const Node *node, const Node *wanted) {
    const uint32_t *words = graph->words.items;
    return node->hash == wanted->hash && node->code == wanted->code && node->type == wanted->type &&
           node->mode == wanted->mode && node->arg_count == wanted->arg_count &&
           node->literal_count == wanted->literal_count &&
           !memcmp(words + node->words, words + wanted->words,
                   ((size_t)node->arg_count + node->literal_count) * sizeof *words);
}

/* A node is newer than its arguments, and mostly only a few nodes are. Those are in the cache, and
 * the table of a big function is not. */
static NodeRef find(const Graph *graph, const Node *wanted) {
    const NodeRef *args = graph->words.items + wanted->words;
    NodeRef newest = 0, last = graph->nodes.count - 1;
    for (uint32_t i = 0; i < wanted->arg_count; i++)
        newest = args[i] > newest ? args[i] : newest;
    bool scans = last - newest <= FEW_NODES;
    for (NodeRef ref = scans ? last : first_in(graph, &graph->expressions, wanted->hash, last + 1);
         ref > newest; ref = scans ? ref - 1 : node_at(graph, ref)->chain)
        if (is_same(graph, node_at(graph, ref), wanted))
            return ref;
    return 0;
}

static NodeRef commit(Graph *graph, Node node) {
    graph->words.count += (uint32_t)node.arg_count + node.literal_count;
    return add(graph, node);
}

static NodeDetail *detail_of(Graph *graph, NodeRef ref) {
    if (!node_at(graph, ref)->detail) {
        graph->nodes.items[ref].detail = graph->details.count;
        array_push(&graph->details, (NodeDetail){0});
    }
    return &graph->details.items[node_at(graph, ref)->detail];
}

/* True if that leaves nothing to learn. */
static bool learn_value(Graph *graph, NodeRef ref, const Value *value) {
    graph->nodes.items[ref].value = value;
    if (!value_is_exact(value))
        return false;
    graph->nodes.items[ref].is_arbitrary = false;
    if (!value_is_literal(value))
        return true;
    NodeRef constant = node_constant(graph, value);
    graph->nodes.items[ref].number = constant;
    return true;
}

/* True if that makes the node a constant. */
static bool learn_bits(Graph *graph, NodeRef ref) {
    const Type *type = node_at(graph, ref)->type, *lane = type_lane(type);
    if (!type_is(lane, TYPE_INT))
        return false;
    KnownBits bits = known_bits_infer(graph, ref);
    if (!bits.zeros && !bits.ones)
        return false;
    detail_of(graph, ref)->bits = bits;
    if (~(bits.zeros | bits.ones) & number_mask(lane->format.width))
        return false;
    const Value *value = value_scalar(&graph->arena, lane, bits.ones, 0);
    return learn_value(graph, ref,
                       type == lane ? value : value_repeated(&graph->arena, type, value));
}

static void learn_simpler(Graph *graph, NodeRef ref) {
    if (!graph->rules || graph->depth >= MAX_RULE_DEPTH)
        return;
    graph->depth++;
    Simpler simpler = rules_simplify(graph, ref, NULL);
    graph->depth--;
    if (!simpler.node)
        return;
    detail_of(graph, ref)->simpler = simpler;
    Node *node = &graph->nodes.items[ref];
    const Node *other = node_at(graph, node_at(graph, simpler.node)->number);
    if (!simpler.assumes)
        node->number = other->number;
    if (other->value && (!node->value || (!simpler.assumes && other->code == NODE_CONSTANT)))
        node->value = value_assuming(&graph->arena, other->value, simpler.assumes);
}

int64_t node_index(const Value *value) {
    if (!value_is_scalar(value) || value->type->kind != TYPE_INT)
        return -1;
    int64_t index = number_signed(value->bits, value->type->format.width);
    return index < 0 || index > INT32_MAX ? -1 : index;
}

static bool is_dynamic_access(Code code) {
    return code == NODE_INSERT_DYNAMIC || code == NODE_EXTRACT_DYNAMIC;
}

bool node_can_fold(Code code) {
    return fold_can_compute(code) || is_dynamic_access(code);
}

static Folded fold_dynamic_access(Arena *arena, Operation operation) {
    bool inserts = operation.code == NODE_INSERT_DYNAMIC;
    uint32_t literals[TYPE_MAX_DEPTH], leading = inserts ? 2 : 1;
    Assumes assumes = 0;
    for (uint32_t i = leading; i < operation.count; i++) {
        int64_t index = node_index(operation.values[i]);
        if (index < 0)
            return (Folded){0};
        literals[operation.literal_count++] = (uint32_t)index;
        assumes |= operation.values[i]->assumes;
    }
    operation.code = inserts ? SpvOpCompositeInsert : SpvOpCompositeExtract;
    operation.count = leading;
    operation.literals = literals;
    return (Folded){.value = value_assuming(arena, fold(arena, &operation).value, assumes)};
}

Folded node_fold(const Graph *graph, Arena *arena, NodeRef ref, const Value *const *values) {
    const Node *node = node_at(graph, ref);
    const Type *few_types[FEW_OPERANDS];
    const Value *few_values[FEW_OPERANDS];
    bool is_few = node->arg_count <= FEW_OPERANDS;
    Arena scratch = {0};
    const Type **types = is_few ? few_types : ARENA_NEW(&scratch, const Type *, node->arg_count);
    const Value **own = is_few ? few_values : ARENA_NEW(&scratch, const Value *, node->arg_count);
    for (uint32_t i = 0; i < node->arg_count; i++) {
        const Node *arg = node_at(graph, node_args(graph, ref)[i]);
        types[i] = arg->type;
        own[i] = arg->value;
    }
    Operation operation = {.code = node->code,
                           .mode = node->mode,
                           .type = node->type,
                           .count = node->arg_count,
                           .literal_count = node->literal_count,
                           .types = types,
                           .values = values ? values : own,
                           .literals = node_literals(graph, ref)};
    Folded folded = is_dynamic_access(node->code) ? fold_dynamic_access(arena, operation)
                                                  : fold(arena, &operation);
    if (!is_few)
        arena_free(&scratch);
    return folded;
}

/* The comparison that says the same of swapped operands, or 0. */
static Code mirror_of(Code code) {
    const OpcodeInfo *info = opcode_info(code);
    if (!(info->flags & OP_IF_LESS) == !(info->flags & OP_IF_GREATER))
        return 0;
    return opcode_comparison(info->operands[0], info->flags ^ (OP_IF_LESS | OP_IF_GREATER));
}

/* Gives `a > b` the number of an earlier `b < a`. Each keeps the form in which it was written. */
static void learn_mirror(Graph *graph, NodeRef ref) {
    const Node *node = node_at(graph, ref);
    Code mirror = type_is(type_lane(node->type), TYPE_BOOL) ? mirror_of(node->code) : 0;
    if (!mirror || node->arg_count != 2 || node->number != ref)
        return;
    const NodeRef swapped[] = {node_args(graph, ref)[1], node_args(graph, ref)[0]};
    Node wanted = draft(graph, &(Expression){mirror, node->mode, node->type, swapped, NULL, 2, 0});
    NodeRef other = find(graph, &wanted);
    if (other)
        graph->nodes.items[ref].number = node_at(graph, other)->number;
}

NodeRef node_make_arbitrary(Graph *graph, NodeRef node) {
    graph->nodes.items[node].is_arbitrary = true;
    return node;
}

NodeRef node_use(Graph *graph, NodeRef node, uint32_t origin) {
    const Node *given = node_at(graph, node);
    if (!given->is_arbitrary)
        return node;
    KnownBits bits = node_detail(graph, node)->bits;
    NodeRef use = node_opaque(graph, given->type, origin, given->value);
    if (bits.zeros || bits.ones)
        detail_of(graph, use)->bits = bits;
    return node_make_arbitrary(graph, use);
}

Assumes node_identity_assumes(const Graph *graph, NodeRef node) {
    const Node *found = node_at(graph, node);
    if (value_is_exact(found->value))
        return 0;
    return (found->may_be_undefined ? ASSUMES_DEFINED : 0) |
           (found->may_round_freely ? ASSUMES_REARRANGED : 0);
}

/* Such as a divisor, a shift count or the bound of a clamp. */
static bool has_unknown_limit(const Graph *graph, NodeRef ref) {
    for (uint32_t i = 1; i < node_at(graph, ref)->arg_count; i++)
        if (!node_at(graph, node_args(graph, ref)[i])->value)
            return true;
    return false;
}

Assumes node_identity_of(Code code, Mode mode, const Type *type) {
    if (!type || !type->format.width)
        return 0;
    if (number_is_float(type->format))
        return !(mode & MODE_UNFUSED) && fold_computes(code) ? ASSUMES_REARRANGED : 0;
    return type->format.width > 1 && fold_is_guarded(code) ? ASSUMES_DEFINED : 0;
}

void node_loosen_identity(Graph *graph, NodeRef ref, Assumes assumes) {
    graph->nodes.items[ref].may_be_undefined |= (assumes & ASSUMES_DEFINED) != 0;
    graph->nodes.items[ref].may_round_freely |= (assumes & ASSUMES_REARRANGED) != 0;
}

static void learn_identity(Graph *graph, NodeRef ref) {
    const Node *node = node_at(graph, ref);
    Assumes assumes = node_identity_of(node->code, node->mode, node->type);
    if (assumes && (assumes != ASSUMES_DEFINED || has_unknown_limit(graph, ref)))
        node_loosen_identity(graph, ref, assumes);
}

bool node_has_undefined_lane(const Graph *graph, NodeRef node) {
    const Node *shuffle = node_at(graph, node);
    for (uint32_t i = 0; shuffle->code == SpvOpVectorShuffle && i < shuffle->literal_count; i++)
        if (node_literals(graph, node)[i] == UINT32_MAX)
            return true;
    return false;
}

/* Composites are taken apart and put together as they are, so that their defined parts survive. */
static Node draft_with_uses(Graph *graph, const Expression *expression) {
    Node wanted = draft(graph, expression);
    if (!wanted.is_arbitrary || wanted.arg_count > FEW_OPERANDS || !fold_can_compute(wanted.code) ||
        fold_obeys(wanted.code, LAW_KEEPS_PARTS))
        return wanted;
    NodeRef uses[FEW_OPERANDS];
    for (uint32_t i = 0; i < wanted.arg_count; i++) {
        NodeRef arg = graph->words.items[wanted.words + i];
        const Type *type = node_at(graph, arg)->type;
        bool has_lanes = type_is(type, TYPE_VECTOR) || type_is(type, TYPE_MATRIX);
        uses[i] = has_lanes ? node_use(graph, arg, wanted.origin) : arg;
    }
    Expression used = *expression;
    used.args = uses;
    used.literals = graph->words.items + wanted.words + wanted.arg_count;
    return draft(graph, &used);
}

NodeRef node_apply(Graph *graph, const Expression *expression) {
    start(graph);
    Node wanted = draft_with_uses(graph, expression);
    NodeRef ref = find(graph, &wanted);
    if (ref)
        return ref;
    ref = commit(graph, wanted);
    if (!node_can_fold(wanted.code))
        return ref;
    learn_identity(graph, ref);
    Folded folded = node_fold(graph, &graph->arena, ref, NULL);
    if (folded.undefined || node_has_undefined_lane(graph, ref))
        node_make_arbitrary(graph, ref);
    if (folded.undefined)
        detail_of(graph, ref)->undefined = folded.undefined;
    else if (!learn_value(graph, ref, folded.value) && !is_dynamic_access(wanted.code) &&
             !learn_bits(graph, ref))
        learn_simpler(graph, ref);
    learn_mirror(graph, ref);
    return ref;
}

NodeRef node_intern(Graph *graph, const Expression *expression, uint32_t origin,
                    const Value *value) {
    start(graph);
    Node wanted = draft(graph, expression);
    NodeRef ref = find(graph, &wanted);
    if (ref)
        return ref;
    if (origin > wanted.origin)
        wanted.origin = origin;
    ref = commit(graph, wanted);
    if (!learn_value(graph, ref, value) && wanted.code == NODE_JOIN)
        learn_bits(graph, ref);
    return ref;
}

NodeRef node_find(Graph *graph, const Expression *expression) {
    Node wanted = draft(graph, expression);
    return find(graph, &wanted);
}

NodeRef node_equate(Graph *graph, const Expression *expression, NodeRef number) {
    NodeRef ref = commit(graph, draft(graph, expression));
    graph->nodes.items[ref].number = number;
    return number;
}

NodeRef node_carried(Graph *graph, NodeRef entry, uint32_t header, const Value *value) {
    const uint32_t unknown = 0;
    Node node = draft(graph, &(Expression){.code = NODE_CARRIED,
                                           .type = node_at(graph, entry)->type,
                                           .args = &entry,
                                           .arg_count = 1,
                                           .literals = &unknown,
                                           .literal_count = 1});
    node.hash = 0;
    node.origin = header;
    node.value = value;
    return commit(graph, node);
}

void node_close_carried(Graph *graph, NodeRef carried, NodeRef back) {
    assert(node_at(graph, carried)->code == NODE_CARRIED);
    graph->words.items[node_at(graph, carried)->words + 1] = back;
}

GraphMark graph_mark(const Graph *graph) {
    return (GraphMark){graph->arena.used, graph->nodes.count, graph->details.count,
                       graph->words.count};
}

void graph_rewind(Graph *graph, GraphMark mark) {
    if (graph->forgotten_end <= graph->nodes.count) {
        graph->forgotten_end = graph->nodes.count;
        graph->purge_at = mark.nodes + NODES_BEFORE_PURGE;
    }
    graph->nodes.count = mark.nodes;
    graph->details.count = mark.details;
    graph->words.count = mark.words;
    arena_rewind(&graph->arena, mark.arena);
}

void graph_free(Graph *graph) {
    arena_free(&graph->arena);
    array_free(&graph->nodes);
    array_free(&graph->details);
    array_free(&graph->words);
    array_free(&graph->constants.buckets);
    array_free(&graph->expressions.buckets);
    *graph = (Graph){.rules = graph->rules};
}
