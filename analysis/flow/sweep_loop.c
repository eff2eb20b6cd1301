/* What a loop carries from one round to the next: surveyed, guessed at its header, and checked
 * against its back edges. */
#include "analysis/flow/pointer.h"
#include "analysis/flow/sweep.h"

/* A small loop runs at most MAX_ROUNDS times for itself and again for each small loop around it.
 * Each loop goes through the writes of all those inside it, hence the limit on depth. */
enum { MAX_SMALL_INSTRUCTIONS = 2000, MAX_GUESSING_DEPTH = 8, MAX_ROUNDS = 4, MAX_DEPTH = 64 };

/* A write is a variable's number, shifted left, with this bit if the variable escapes. */
enum { WRITE_ESCAPES = 1 };
#define WRITE_TO_ALL UINT32_MAX

/* A guess is one of these. Above GUESS_SAME_VALUE lie the assumptions that it needs. */
enum { GUESS_SAME_NODE, GUESS_VARIES, GUESS_SAME_VALUE, GUESS_ASSUMES_SHIFT = 2 };

static void survey_operand(Sweep *sweep, const Operand *operand) {
    const Ir *ir = sweep->ir;
    if (operand->form != FORM_ID)
        return;
    InstRef root = pointer_root(ir, operand->value);
    unsigned opcode = ir_inst(ir, root)->opcode;
    NodeRef node = opcode == SpvOpVariable || opcode == SpvOpFunctionParameter
                       ? sweep->records.items[sweep_record_of(sweep, root)].node
                       : 0;
    if (root && node_at(&sweep->graph, node)->code != NODE_LOCAL)
        return;
    PointerUse use = pointer_use(ir, operand);
    if (use != POINTER_WRITTEN && use != POINTER_ESCAPES)
        return;
    if (!root) {
        if (use == POINTER_WRITTEN || ir_definition(ir, operand->value))
            array_push(&sweep->survey.writes, WRITE_TO_ALL);
        return;
    }
    uint32_t variable = node_literals(&sweep->graph, node)[0];
    bool is_parameter = variable < sweep->parameter_count;
    uint32_t end = is_parameter ? sweep->parameter_count : variable + 1;
    for (variable = is_parameter ? 0 : variable; variable < end; variable++)
        array_push(&sweep->survey.writes, variable << 1 | (use == POINTER_ESCAPES));
}

static const Survey *survey_around(Sweep *sweep, LoopRef loop) {
    const Ir *ir = sweep->ir;
    const Cfg *cfg = sweep->cfg;
    Survey *survey = &sweep->survey;
    if (cfg_loop_contains(cfg, survey->loop, cfg->loops[loop].header))
        return survey;
    while (cfg->loops[loop].parent)
        loop = cfg->loops[loop].parent;
    survey->loop = loop;
    survey->writes.count = survey->first_write.count = survey->first_inst.count = 0;
    uint32_t insts = 0;
    for (BlockRef block = cfg->loops[loop].header;; block++) {
        array_push(&survey->first_write, survey->writes.count);
        array_push(&survey->first_inst, insts);
        if (block > cfg->loops[loop].last)
            return survey;
        IR_EACH_IN_BLOCK (inst, ir, cfg->blocks[block].label) {
            insts++;
            for (uint32_t i = 0; sweep->store.variable_count && i < ir_arg_count(ir, inst); i++)
                survey_operand(sweep, ir_arg(ir, inst, i));
        }
    }
}

typedef struct Plan {
    const uint32_t *items; /* its writes */
    uint32_t count;
    bool is_small;
} Plan;

static Plan plan_of(Sweep *sweep, LoopRef ref) {
    static const uint32_t everything = WRITE_TO_ALL;
    const Survey *survey = survey_around(sweep, ref);
    const Loop *loop = &sweep->cfg->loops[ref];
    BlockRef base = sweep->cfg->loops[survey->loop].header;
    uint32_t first = loop->header - base, end = loop->last + 1 - base;
    const uint32_t *writes = survey->first_write.items, *insts = survey->first_inst.items;
    Plan plan = {&everything, 1, insts[end] - insts[first] <= MAX_SMALL_INSTRUCTIONS};
    if (loop->depth <= MAX_DEPTH) {
        plan.count = writes[end] - writes[first];
        plan.items = plan.count ? survey->writes.items + writes[first] : NULL;
    }
    return plan;
}

static uint64_t digest(Plan plan) {
    uint32_t high = plan.is_small, low = plan.count;
    ARRAY_EACH (write, plan) {
        high = map_mix(high, map_pair(low, *write));
        low = map_mix(low, map_pair(*write, high));
    }
    return map_pair(high, low);
}

bool sweep_loop_plan_holds(Sweep *sweep, LoopRef loop) {
    return sweep->loops[loop].plan == digest(plan_of(sweep, loop));
}

static uint64_t guess_key(LoopRef loop, const Carried *carried) {
    return map_pair(loop << 1 | (carried->phi != 0), carried->phi + carried->variable);
}

static uint64_t rounds_key(LoopRef loop) {
    return map_pair(0, loop);
}

static bool may_guess(const Sweep *sweep, LoopRef loop) {
    return sweep->loops[loop].is_small && sweep->cfg->loops[loop].depth <= MAX_GUESSING_DEPTH &&
           !sweep->blocks[sweep->block].deadness.is_dead &&
           map_get(&sweep->guesses, rounds_key(loop)) + 1 < MAX_ROUNDS;
}

static NodeRef carry(Sweep *sweep, Carried carried, NodeRef entry) {
    Graph *graph = &sweep->graph;
    LoopRef loop = sweep->cfg->blocks[sweep->block].loop;
    uint32_t guess =
        may_guess(sweep, loop) ? map_get(&sweep->guesses, guess_key(loop, &carried)) : GUESS_VARIES;
    carried.owns_node = guess != GUESS_SAME_NODE;
    carried.node = entry;
    if (carried.owns_node) {
        const Value *value = guess == GUESS_VARIES ? NULL : node_at(graph, entry)->value;
        value = value_assuming(&graph->arena, value, guess >> GUESS_ASSUMES_SHIFT);
        carried.node = node_carried(graph, entry, sweep->block, value);
    }
    array_push(&sweep->carried, carried);
    return carried.node;
}

NodeRef sweep_carry_phi(Sweep *sweep, InstRef phi, NodeRef entry) {
    return carry(sweep, (Carried){.phi = phi}, entry);
}

static void carry_locals(Sweep *sweep, Plan plan) {
    LocalsStore *store = &sweep->store;
    ARRAY_EACH (write, plan) {
        if (*write == WRITE_TO_ALL)
            sweep->locals = 0;
        else if (*write & WRITE_ESCAPES)
            sweep->locals = locals_set(store, sweep->locals, *write >> 1, 0);
    }
    U32Array variables = {0};
    ARRAY_EACH (write, plan)
        if (sweep->locals)
            array_push(&variables, *write >> 1);
    array_sort_unique(&variables);
    ARRAY_EACH (variable, variables) {
        NodeRef entry = locals_get(store, sweep->locals, *variable);
        if (entry)
            sweep->locals = locals_set(store, sweep->locals, *variable,
                                       carry(sweep, (Carried){.variable = *variable}, entry));
    }
    array_free(&variables);
}

void sweep_enter_loop(Sweep *sweep, LoopRef loop) {
    Plan plan = plan_of(sweep, loop);
    sweep->loops[loop] = (LoopState){.checkpoint = sweep->checkpoints.count - 1,
                                     .first_carried = sweep->carried.count,
                                     .plan = digest(plan),
                                     .is_small = plan.is_small};
    if (sweep_back_edges(sweep, sweep->block).count)
        carry_locals(sweep, plan);
}

/* The best guess that still fits, given what comes round on the back edges. */
static uint32_t revised_guess(const Sweep *sweep, const Carried *carried, Joined back) {
    const Value *held = node_at(&sweep->graph, carried->node)->value;
    const Value *arriving = node_at(&sweep->graph, back.what)->value;
    if (!held)
        return GUESS_VARIES;
    if (held->complete && value_equal(held, arriving) &&
        !(arriving->assumes & ~held->assumes && back.deadness.is_dead))
        return GUESS_SAME_VALUE | (held->assumes | arriving->assumes) << GUESS_ASSUMES_SHIFT;
    if (held->complete && back.deadness.is_dead)
        return GUESS_SAME_VALUE | (held->assumes | back.deadness.assumes) << GUESS_ASSUMES_SHIFT;
    return GUESS_VARIES;
}

/* Whether what the header supposed is true; if not, notes a weaker guess. */
static bool confirm(Sweep *sweep, LoopRef loop, const Carried *carried, Joined back) {
    const Value *held = node_at(&sweep->graph, carried->node)->value;
    if (back.what == carried->node || (back.deadness.is_dead && !back.deadness.assumes) ||
        (carried->owns_node && !held))
        return true;
    uint32_t guess = revised_guess(sweep, carried, back);
    if (carried->owns_node && guess == (GUESS_SAME_VALUE | held->assumes << GUESS_ASSUMES_SHIFT))
        return true;
    map_put(&sweep->guesses, guess_key(loop, carried), guess);
    return false;
}

bool sweep_leave_loop(Sweep *sweep, LoopRef loop) {
    Edges edges = sweep_back_edges(sweep, sweep->cfg->loops[loop].header);
    const LoopState *state = &sweep->loops[loop];
    if (!state->carried_count)
        return true;
    Joined locals = sweep_join_locals(sweep, edges);
    bool confirmed = true;
    for (uint32_t i = 0; i < state->carried_count; i++) {
        const Carried *carried = &sweep->carried.items[state->first_carried + i];
        Joined back = carried->phi ? sweep_join_phi(sweep, edges, carried->phi) : locals;
        if (!carried->phi)
            back.what = locals_get(&sweep->store, locals.what, carried->variable);
        if (!back.what)
            back.what = sweep_opaque(sweep, node_at(&sweep->graph, carried->node)->type);
        if (carried->owns_node)
            node_close_carried(&sweep->graph, carried->node, back.what);
        confirmed &= confirm(sweep, loop, carried, back);
    }
    if (!confirmed)
        map_put(&sweep->guesses, rounds_key(loop), map_get(&sweep->guesses, rounds_key(loop)) + 1);
    return confirmed;
}
