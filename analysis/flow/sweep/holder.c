/* Which instructions hold each value number. Only those that no earlier one can replace are
 * listed, so 100,000 equal values in a row make a list of one. */
#include "analysis/flow/sweep/sweep.h"
#include "analysis/ir/annotation.h"

/* Holders in branches that have ended stay on a list; only so many are looked at. */
enum { MAX_HOLDERS_TRIED = 32 };
/* The table of holders grows by this many empty entries at a time. */
enum { HOLDERS_AHEAD = 64 };

static bool is_available(const Sweep *sweep, RecordRef holder, RecordRef user) {
    const Record *above = &sweep->records.items[holder], *below = &sweep->records.items[user];
    bool is_near = above->block == below->block;
    if (holder >= user || !(is_near || above->block == 1 ||
                            (!sweep->cfg->incomplete &&
                             dom_dominates(sweep->cfg->dominators, above->block, below->block))))
        return false;
    /* A sampled image must be used in the block that makes it. */
    const Inst *inst = ir_inst(sweep->ir, above->inst);
    return !ir_is_duplicate(sweep->ir, inst->result) &&
           (is_near || inst->opcode != SpvOpSampledImage);
}

typedef struct Replacement {
    const Ir *ir;
    IdRef holder;
    bool loses_decoration;
} Replacement;

/* These say how the result is computed, and equal numbers have accounted for that. */
static bool shapes_computation(uint32_t kind) {
    return kind == SpvDecorationNoContraction || kind == SpvDecorationFPRoundingMode ||
           kind == SpvDecorationFPFastMathMode || kind == SpvDecorationNoSignedWrap ||
           kind == SpvDecorationNoUnsignedWrap || kind == SpvDecorationSaturatedConversion;
}

static void require(void *data, Decoration decoration) {
    Replacement *replacement = data;
    if (!shapes_computation(decoration.kind) &&
        (ir_arg_count(replacement->ir, decoration.inst) > decoration.first_parameter ||
         !annotation_has(replacement->ir, replacement->holder, (SpvDecoration)decoration.kind)))
        replacement->loses_decoration = true;
}

/* In a shader, such a result may only be stored. */
static bool has_own_rounding(const Ir *ir, InstRef inst) {
    return annotation_has(ir, ir_inst(ir, inst)->result, SpvDecorationFPRoundingMode);
}

static bool can_replace(const Ir *ir, InstRef holder, InstRef inst) {
    const Inst *above = ir_inst(ir, holder), *below = ir_inst(ir, inst);
    /* The result of OpSampledImage may not go everywhere that another of its type may. */
    if (above->opcode == SpvOpSampledImage && below->opcode != SpvOpSampledImage)
        return false;
    if (annotation_has(ir, above->result, SpvDecorationRelaxedPrecision) &&
        !annotation_has(ir, below->result, SpvDecorationRelaxedPrecision))
        return false;
    if (has_own_rounding(ir, holder) && !has_own_rounding(ir, inst))
        return false;
    Replacement replacement = {ir, above->result, false};
    if (ir_id(ir, below->result)->annotations)
        annotation_visit(ir, below->result, require, &replacement);
    return !replacement.loses_decoration;
}

/* A rule may call `0 << x` constant, which would make a poor stand-in for a sound zero. */
static bool is_constant_by_rule(const Graph *graph, const Record *record) {
    const Node *node = node_at(graph, record->node);
    if (!record->is_written || node_at(graph, node->number)->code != NODE_CONSTANT)
        return false;
    for (uint32_t i = 0; i < node->arg_count; i++)
        if (node_at(graph, node_args(graph, record->node)[i])->code != NODE_CONSTANT)
            return true;
    return false;
}

void sweep_hold(Sweep *sweep) {
    RecordRef user = sweep->records.count - 1;
    Record *record = &sweep->records.items[user];
    NodeRef number = node_at(&sweep->graph, record->node)->number;
    if (number >= sweep->holders.count)
        array_extend_to(&sweep->holders, sweep->graph.nodes.count + HOLDERS_AHEAD);
    RecordRef *newest = &sweep->holders.items[number];
    RecordRef holder = node_at(&sweep->graph, number)->is_arbitrary ? 0 : *newest;
    for (unsigned tried = 0; holder && tried < MAX_HOLDERS_TRIED; tried++) {
        const Record *candidate = &sweep->records.items[holder];
        if (is_available(sweep, holder, user) &&
            can_replace(sweep->ir, candidate->inst, record->inst)) {
            record->link = holder;
            record->is_redundant = true;
            return;
        }
        holder = candidate->link;
    }
    record->link = record->skip = *newest;
    if (is_constant_by_rule(&sweep->graph, record))
        return;
    /* Skipping to the last holder of a higher random rank makes the list a skip list. */
    while (record->skip && map_mix(0, record->skip) < map_mix(0, user))
        record->skip = sweep->records.items[record->skip].skip;
    *newest = user;
}

InstRef sweep_holder(const Sweep *sweep, RecordRef user, NodeRef number) {
    /* Later holders are passed over, so that the answer is the same however far the sweep is. */
    RecordRef holder = number < sweep->holders.count ? sweep->holders.items[number] : 0;
    while (holder >= user && holder) {
        const Record *later = &sweep->records.items[holder];
        holder = later->skip >= user ? later->skip : later->link;
    }
    for (unsigned tried = 0; holder && tried < MAX_HOLDERS_TRIED; tried++) {
        InstRef inst = sweep->records.items[holder].inst;
        if (is_available(sweep, holder, user) && !has_own_rounding(sweep->ir, inst))
            return inst;
        holder = sweep->records.items[holder].link;
    }
    return 0;
}
