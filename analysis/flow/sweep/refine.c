/* Values that scalar evolution adds to the folder's: what a loop leaves behind, conditions that
 * guards or ranges decide, and distances between counters. They hold at one place, so they replace
 * an instruction's node and never change a shared one. Each question costs microseconds, hence the
 * filters before them. */
#include "analysis/flow/built_ins.h"
#include "analysis/flow/scev/replay.h"
#include "analysis/flow/scev/trip.h"
#include "analysis/flow/sweep/sweep.h"

enum { MAX_LOOPS_LEFT = 8 };

/* A scalar's bits, if `is_known`. */
typedef struct KnownScalar {
    bool is_known;
    uint64_t bits;
    Assumes assumes;
    Spread spread;
} KnownScalar;

typedef KnownScalar Question(Scev *scev, NodeRef node, BlockRef block);

/* Asks without assumptions, and then with them if there were any. */
static KnownScalar ask(Sweep *sweep, BlockRef finished, Question *question, NodeRef node,
                       BlockRef block) {
    ScevSource source = sweep_view(sweep, finished);
    Scev scev;
    scev_start(&scev, &source, false);
    KnownScalar answer = question(&scev, node, block);
    scev_free(&scev);
    if (answer.is_known || !scev.withheld || node_at(&sweep->graph, node)->value)
        return answer;
    scev_start(&scev, &source, true);
    answer = question(&scev, node, block);
    answer.assumes = scev.assumes;
    scev_free(&scev);
    return answer;
}

static const Value *value_of(Graph *graph, NodeRef node, KnownScalar answer) {
    return value_computed(&graph->arena, node_at(graph, node)->type, answer.bits, answer.assumes,
                          answer.spread);
}

static LoopRef loop_of(const Scev *scev, NodeRef node) {
    return scev->source->cfg->blocks[node_at(scev->source->graph, node)->origin].loop;
}

static const Poly *poly_seen_from(Scev *scev, NodeRef node, BlockRef block) {
    BlockRef header = scev->source->cfg->loops[loop_of(scev, node)].header;
    return scev_may_evolve(scev, node, header) ? scev_at(scev, node, block) : NULL;
}

static KnownScalar distance(Scev *scev, NodeRef node, BlockRef block) {
    const Poly *poly = poly_seen_from(scev, node, block);
    /* It may be small while the counters leave 16 bits. */
    if (!poly_is_constant(poly) || (scev->relaxed && !scev_assume(scev, ASSUMES_RELAXED)))
        return (KnownScalar){0};
    return (KnownScalar){.is_known = true, .bits = poly_constant_term(poly)};
}

static KnownScalar final_value(Scev *scev, NodeRef node, BlockRef block) {
    LoopRef loop = loop_of(scev, node);
    const Poly *poly = poly_seen_from(scev, node, block);
    if (poly_is_constant(poly))
        return (KnownScalar){.is_known = scev_admit(scev, poly_constant_term(poly), poly->width),
                             .bits = poly_constant_term(poly)};
    Replay replay;
    if (!replay_start(&replay, scev, loop, node))
        return (KnownScalar){0};
    const Count *backedges = &trip_analyse(scev, loop)->backedges;
    if (!trip_is_constant(backedges) || !replay_skip(&replay, backedges->latest))
        return (KnownScalar){0};
    const Value *last = replay_value(&replay);
    return (KnownScalar){.is_known = true, .bits = last->bits, .spread = last->spread};
}

/* The graph remembers a number's last value, and forgets it when the sweep rewinds. */
static Expression final_of(const Graph *graph, const NodeRef *node, const uint32_t key[2]) {
    return (Expression){NODE_REFINED, 0, node_at(graph, *node)->type, node, key, 1, 2};
}

NodeRef sweep_note_final(Sweep *sweep, NodeRef node, LoopRef loop, const Value *value) {
    Graph *graph = &sweep->graph;
    const uint32_t key[] = {0, loop};
    Expression after = final_of(graph, &node, key);
    NodeRef known = node_find(graph, &after);
    if (known)
        return node_at(graph, known)->number;
    if (value && !value_is_literal(value))
        return node_intern(graph, &after, 0, value);
    return node_equate(graph, &after, value ? node_constant(graph, value) : node);
}

NodeRef sweep_after_loop(Sweep *sweep, NodeRef node) {
    Graph *graph = &sweep->graph;
    const Cfg *cfg = sweep->cfg;
    const Node *given = node_at(graph, node);
    LoopRef loop = given->origin <= cfg->block_count ? cfg->blocks[given->origin].loop : 0;
    if (!loop || cfg->loops[loop].last >= sweep->block || cfg->incomplete)
        return node;
    for (int i = 0; i < MAX_LOOPS_LEFT && cfg->loops[loop].parent &&
                    cfg->loops[cfg->loops[loop].parent].last < sweep->block;
         i++)
        loop = cfg->loops[loop].parent;
    bool may_evolve = type_is_scalar(given->type) && !given->value && given->code != NODE_OPAQUE;
    /* What was made since has had its operands refined. */
    if (node >= sweep->loops[loop].end_node || !(may_evolve || sweep->loops[loop].exit.source))
        return node;
    const uint32_t key[] = {0, loop};
    Expression after = final_of(graph, &node, key);
    NodeRef known = node_find(graph, &after);
    if (known || !may_evolve)
        return known ? node_at(graph, known)->number : node;
    KnownScalar answer = ask(sweep, sweep->block - 1, final_value, node, cfg->loops[loop].last + 1);
    return sweep_note_final(sweep, node, loop,
                            answer.is_known ? value_of(graph, node, answer) : NULL);
}

static KnownScalar truth(Scev *scev, NodeRef node, BlockRef block) {
    Truth truth = scev_decide(scev, node, block);
    return (KnownScalar){.is_known = truth != TRUTH_UNKNOWN, .bits = truth == TRUTH_TRUE};
}

/* It has a range of its own that known bits do not capture. */
static bool is_bounded(const ScevSource *source, NodeRef base, BlockRef block) {
    const Node *node = node_at(source->graph, base);
    if (node->code == NODE_CARRIED)
        return claim_is_past_counter(source, base, block);
    return built_in_bounds(source->globals, source->graph, base).is_known ||
           node->code == SpvOpUMod || node->code == SpvOpUDiv ||
           (node->code >= CODE_GLSL(0) && node->code < NODE_CONSTANT);
}

static bool is_worth_asking(Sweep *sweep, NodeRef node) {
    const Graph *graph = &sweep->graph;
    Claim claim = claim_plain(graph, (Claim){node, true});
    Comparison comparison = claim_comparison(graph, claim);
    NodeRef left = claim_subject(graph, comparison.left);
    NodeRef right = claim_subject(graph, comparison.right);
    ScevSource source = sweep_view(sweep, sweep->block - 1);
    if (is_bounded(&source, left, sweep->block) || is_bounded(&source, right, sweep->block))
        return true;
    Guards guards = claim_guards(&source, sweep->block);
    ARRAY_EACH (guard, guards) {
        if (guard->node == claim.node)
            return true;
        Comparison known = left || right ? claim_comparison(graph, *guard) : (Comparison){0};
        const NodeRef sides[] = {claim_subject(graph, known.left),
                                 claim_subject(graph, known.right)};
        /* That an earlier loop has reached its bound says next to nothing of the bound. */
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            if (sides[i] && (sides[i] == left || sides[i] == right) &&
                !claim_is_past_counter(&source, sides[1 - i], sweep->block))
                return true;
    }
    return false;
}

/* Among a small loop's guesses: the words of what its ranges decided of an instruction, and, for
 * instruction 0, that they have been consulted. */
enum { DECISION_ASSUMES_PLUS_ONE, DECISION_LOW_BITS, DECISION_HIGH_BITS };

static uint64_t decision_key(InstRef inst, uint32_t word) {
    return map_pair(UINT32_MAX - word, inst);
}

static void note_decision(Map *guesses, InstRef inst, KnownScalar answer) {
    map_put(guesses, decision_key(inst, DECISION_ASSUMES_PLUS_ONE), answer.assumes + 1);
    map_put(guesses, decision_key(inst, DECISION_LOW_BITS), (uint32_t)answer.bits);
    map_put(guesses, decision_key(inst, DECISION_HIGH_BITS), (uint32_t)(answer.bits >> 32));
}

static KnownScalar noted_decision(const Map *guesses, InstRef inst) {
    uint32_t noted = map_get(guesses, decision_key(inst, DECISION_ASSUMES_PLUS_ONE));
    if (!noted)
        return (KnownScalar){0};
    uint64_t high = map_get(guesses, decision_key(inst, DECISION_HIGH_BITS));
    return (KnownScalar){.is_known = true,
                         .bits =
                             high << 32 | map_get(guesses, decision_key(inst, DECISION_LOW_BITS)),
                         .assumes = noted - 1};
}

NodeRef sweep_refine(Sweep *sweep, NodeRef node, InstRef inst) {
    Graph *graph = &sweep->graph;
    NodeRef number = node_at(graph, node)->number;
    const Node *given = node_at(graph, number);
    if (given->code == NODE_CONSTANT || sweep->cfg->incomplete)
        return node;
    KnownScalar answer = noted_decision(&sweep->guesses, inst);
    if (!answer.is_known && type_is(given->type, TYPE_BOOL) && is_worth_asking(sweep, number))
        answer = ask(sweep, sweep->block - 1, truth, number, sweep->block);
    if (!answer.is_known || (answer.assumes && given->value))
        return node;
    const Value *value = value_of(graph, number, answer);
    if (!answer.assumes)
        return node_constant(graph, value);
    const uint32_t key[] = {sweep->records.count, 0};
    return node_intern(graph, &(Expression){NODE_REFINED, 0, value->type, &number, key, 1, 2}, 0,
                       value);
}

/* The one test that ends a loop is what its ranges come from. */
static bool is_sole_exit_test(const Sweep *sweep, BlockRef block, NodeRef number) {
    const Block *exiting = &sweep->cfg->blocks[block];
    return sweep->cfg->loops[exiting->loop].first_exiting == block && !exiting->next_exiting &&
           sweep->blocks[block].choice == number;
}

/* What is worth asking about an instruction of the loop with this header, or null. */
static Question *question_about(const Sweep *sweep, const Record *record, BlockRef header) {
    const Graph *graph = &sweep->graph;
    NodeRef number = node_at(graph, record->node)->number;
    const Node *node = node_at(graph, number);
    if (!record->is_written || node->origin < header)
        return NULL;
    if (claim_comparison(graph, (Claim){number, true}).left)
        return is_sole_exit_test(sweep, record->block, number) ? NULL : truth;
    if ((node->code != SpvOpISub && node->code != SpvOpIAdd) || node->arg_count != 2)
        return NULL;
    const NodeRef *args = node_args(graph, number);
    return node_at(graph, args[0])->origin >= header && node_at(graph, args[1])->origin >= header
               ? distance
               : NULL;
}

bool sweep_decide_by_ranges(Sweep *sweep, LoopRef ref) {
    const Loop *loop = &sweep->cfg->loops[ref];
    if (!sweep->loops[ref].is_small || sweep->loops[loop->parent].is_small ||
        noted_decision(&sweep->guesses, 0).is_known)
        return false;
    bool found = false;
    for (RecordRef at = sweep->checkpoints.items[sweep->loops[ref].checkpoint].records;
         at < sweep->records.count; at++) {
        const Record *record = &sweep->records.items[at];
        Question *question = question_about(sweep, record, loop->header);
        if (!question)
            continue;
        NodeRef number = node_at(&sweep->graph, record->node)->number;
        KnownScalar answer = ask(sweep, loop->last, question, number, record->block);
        if (answer.is_known)
            note_decision(&sweep->guesses, record->inst, answer);
        found |= answer.is_known;
    }
    if (found)
        note_decision(&sweep->guesses, 0, (KnownScalar){0});
    return found;
}
