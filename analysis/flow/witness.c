#include "analysis/flow/witness.h"

#include "analysis/flow/bounds.h"
#include "analysis/flow/built_ins.h"
#include "analysis/flow/scev/claim.h"

enum { MAX_INVOCATIONS = 1024, MAX_NODES = 64, MAX_ARGS = 4, MAX_GUARDS = 8, MAX_CLIMB = 256 };

typedef struct WitnessSearch {
    const Globals *globals;
    ScevSource source;
    BlockRef block;
    Workgroup workgroup;
    Arena arena;
    Claim guards[MAX_GUARDS];
    uint32_t guard_count;
    uint32_t index, nodes_left; /* of the invocation at hand */
    Witness witness;
} WitnessSearch;

static const Value *loaded(WitnessSearch *search, NodeRef load) {
    const Type *type = node_at(search->source.graph, load)->type;
    uint64_t first = 0;
    IdRef variable = built_in_loaded(search->globals, search->source.graph, load, &first);
    uint32_t built_in = globals_get(search->globals, variable)->built_in;
    bool is_index = built_in == SpvBuiltInLocalInvocationIndex;
    if (!variable || (!is_index && built_in != SpvBuiltInLocalInvocationId) ||
        !type_is(type_lane(type), TYPE_INT) || first >= WORKGROUP_DIMENSIONS ||
        first + type_lane_count(type) > WORKGROUP_DIMENSIONS)
        return NULL;
    search->witness.built_in = variable;
    const Value *lanes[WORKGROUP_DIMENSIONS] = {0};
    for (uint32_t i = 0; i < type_lane_count(type); i++)
        lanes[i] =
            value_scalar(&search->arena, type_lane(type),
                         is_index ? search->index : search->witness.invocation[first + i], 0);
    return type->kind == TYPE_VECTOR ? value_list(&search->arena, type, lanes, type->count)
                                     : lanes[0];
}

static const Value *evaluate(WitnessSearch *search, NodeRef ref) {
    const Graph *graph = search->source.graph;
    const Cfg *cfg = search->source.cfg;
    const Node *node = node_at(graph, ref);
    if (!ref || !search->nodes_left || (node->value && node->value->complete))
        return node->value;
    search->nodes_left--;
    search->witness.work++;
    if (node->code == SpvOpLoad)
        return loaded(search, ref);
    if (node->code == NODE_REFINED ||
        (node->code == NODE_CARRIED &&
         cfg_loop_contains(cfg, cfg->blocks[node->origin].loop, search->block)))
        return evaluate(search, node_args(graph, ref)[0]);
    if (!node_can_fold(node->code) || node->arg_count > MAX_ARGS)
        return NULL;
    const Value *args[MAX_ARGS];
    for (uint32_t i = 0; i < node->arg_count; i++)
        args[i] = evaluate(search, node_args(graph, ref)[i]);
    return node_fold(graph, &search->arena, ref, args).value;
}

static const Value *scalar_of(WitnessSearch *search, NodeRef node) {
    search->nodes_left = MAX_NODES;
    const Value *value = evaluate(search, node);
    if (!value_is_scalar(value))
        return NULL;
    search->witness.assumes |= value->assumes;
    return value;
}

/* Whether to run `above` is to run `block`, and in the same iteration. */
static bool leads_on(const Cfg *cfg, const DomTree *after, BlockRef above, BlockRef block) {
    LoopRef loop = cfg->blocks[above].loop;
    return dom_dominates(after, block, above) &&
           (!cfg_loop_contains(cfg, loop, block) || cfg->blocks[above].successors.count == 1 ||
            cfg->loops[loop].first_exiting <= above);
}

/* Collects branches that together are enough to get to the block. False if there are none such. */
static bool find_guards(WitnessSearch *search, const DomTree *after) {
    const Cfg *cfg = search->source.cfg;
    BlockRef needed = search->block, block = needed;
    for (uint32_t climbed = 0; block > 1 && climbed < MAX_CLIMB; climbed++) {
        BlockRef above = dom_parent(cfg->dominators, block);
        if (!leads_on(cfg, after, above, needed)) {
            Claim claim = claim_of_edge(&search->source, above, block);
            if (!claim.node || search->guard_count == MAX_GUARDS)
                return false;
            search->guards[search->guard_count++] = claim;
            needed = above;
        }
        block = above;
    }
    return block == 1;
}

static bool passes_guards(WitnessSearch *search) {
    for (uint32_t i = 0; i < search->guard_count; i++) {
        const Value *condition = scalar_of(search, search->guards[i].node);
        if (!condition || (condition->bits != 0) != search->guards[i].holds)
            return false;
    }
    return true;
}

/* Null if more than the invocation's place goes into the node. */
static const Value *value_in(WitnessSearch *search, uint32_t index, NodeRef node) {
    arena_rewind(&search->arena, 0);
    search->index = index;
    search->witness.assumes = workgroup_assumes(&search->workgroup);
    for (unsigned i = 0; i < WORKGROUP_DIMENSIONS; i++) {
        search->witness.invocation[i] = index % search->workgroup.size[i];
        index /= search->workgroup.size[i];
    }
    return scalar_of(search, node);
}

Witness witness_outside(Module *module, InstRef user, IdRef id, int64_t first, int64_t end) {
    const Ir *ir = module_ir(module);
    InstRef function = ir_inst(ir, user)->function;
    WitnessSearch search = {.globals = facts_globals(module)};
    if (!search.globals->workgroup.size[0])
        return (Witness){0};
    search.workgroup = globals_workgroup_of(search.globals, ir_inst(ir, function)->result);
    uint64_t invocations = workgroup_invocations(&search.workgroup);
    NodeRef node = facts_of(module, ir_definition(ir, id)).number;
    if (!invocations || invocations > MAX_INVOCATIONS || !node)
        return (Witness){0};
    search.source = facts_view(module, function);
    search.block = cfg_block_of(search.source.cfg, ir, user);
    bool is_worth_trying = value_in(&search, 0, node) && search.witness.built_in;
    IdRef built_in = search.witness.built_in;
    if (is_worth_trying) {
        IntegerBounds bounds = bounds_of(module, user, id, true);
        is_worth_trying = (!bounds.is_known || bounds.low < first || bounds.high >= end) &&
                          find_guards(&search, facts_post_dominators(module, function));
    }
    bool is_found = false;
    for (uint32_t i = 0; is_worth_trying && !is_found && i < invocations; i++) {
        const Value *value = value_in(&search, i, node);
        if (!value)
            break;
        search.witness.value = number_signed(value->bits, value->type->format.width);
        is_found =
            (search.witness.value < first || search.witness.value >= end) && passes_guards(&search);
    }
    arena_free(&search.arena);
    search.witness.built_in = is_found ? built_in : 0;
    return search.witness;
}
