/* What a loop carries from one iteration to the next: surveyed, guessed at its header, and checked
 * against its back edges. */
#include "analysis/flow/calls/summaries.h"
#include "analysis/flow/sweep/sweep.h"
#include "analysis/ir/pointer.h"

/* A small loop runs at most MAX_PASSES times for itself and again for each small loop around it.
 * Each loop goes through the writes of all those inside it, hence the limit on depth. */
enum { MAX_SMALL_INSTRUCTIONS = 2000, MAX_GUESSING_DEPTH = 8, MAX_PASSES = 4, MAX_DEPTH = 64 };

/* A write is a variable's number, shifted left, with this bit if the variable escapes. */
enum { WRITE_ESCAPES = 1 };
#define WRITE_TO_ALL UINT32_MAX

/* That a carried value stays the node that it was on entry; or else that it keeps the value that it
 * had, if `assumes` holds, but for the parts in `varying`. A scalar or a big composite is one part.
 */
typedef struct Guess {
    bool is_same_node;
    uint32_t varying;
    Assumes assumes;
} Guess;

enum { MAX_GUESSED_PARTS = 32 };
#define ALL_VARY UINT32_MAX

/* As pointer_root, but not by way of another function or of what comes after the loop. Only broken
 * code leads there, and an edit there would not bring the sweep back here. */
static InstRef root_within(const Sweep *sweep, IdRef id, const Loop *loop) {
    const Ir *ir = sweep->ir;
    for (unsigned depth = 0; depth <= POINTER_MAX_DEPTH; depth++) {
        InstRef inst = ir_definition(ir, id);
        if (!pointer_derives(ir, inst))
            return inst;
        BlockRef block = cfg_block_of(sweep->cfg, ir, inst);
        if (!block || block > loop->last)
            break;
        id = ir_arg_id(ir, inst, 0);
    }
    return 0;
}

static void survey_globals(Sweep *sweep, const GlobalSet *globals) {
    GLOBAL_SET_EACH (number, globals)
        array_push(&sweep->survey.writes, number << 1);
}

/* For a pointer whose root is no local. */
static void survey_other_memory(Sweep *sweep, const Summary *callee, const Operand *operand,
                                InstRef root) {
    const Ir *ir = sweep->ir;
    const Globals *globals = &sweep->context->globals;
    if (!globals_may_be_followed(globals, type_of(ir, operand->value)) ||
        !(summary_usage(ir, callee, operand) & USAGE_WRITES))
        return;
    uint32_t followed = globals_get(globals, ir_inst(ir, root)->result)->followed;
    if (followed)
        array_push(&sweep->survey.writes, (followed - 1) << 1);
    else if (ir_inst(ir, root)->opcode != SpvOpVariable)
        survey_globals(sweep, &globals->all_followed);
}

/* `loop` is the innermost around the operand, and `callee` is as for summary_usage. */
static void survey_operand(Sweep *sweep, const Summary *callee, const Operand *operand,
                           const Loop *loop) {
    const Ir *ir = sweep->ir;
    uint32_t first_parameter = sweep->context->globals.followed.count;
    if (operand->form != FORM_ID)
        return;
    InstRef root = root_within(sweep, operand->value, loop);
    unsigned opcode = ir_inst(ir, root)->opcode;
    NodeRef node = opcode == SpvOpVariable || opcode == SpvOpFunctionParameter
                       ? sweep->records.items[sweep_record_of(sweep, root)].node
                       : 0;
    if (root && node_at(&sweep->graph, node)->code != NODE_LOCAL) {
        if (first_parameter)
            survey_other_memory(sweep, callee, operand, root);
        return;
    }
    Usage usage = summary_usage(ir, callee, operand);
    bool escapes = usage & USAGE_ESCAPES;
    if (!(usage & USAGE_WRITES))
        return;
    if (!root) {
        if (!escapes || ir_definition(ir, operand->value))
            array_push(&sweep->survey.writes, WRITE_TO_ALL);
        return;
    }
    uint32_t variable = node_literals(&sweep->graph, node)[0];
    bool is_parameter = variable < sweep->parameter_end;
    uint32_t end = is_parameter ? sweep->parameter_end : variable + 1;
    for (variable = is_parameter ? first_parameter : variable; variable < end; variable++)
        array_push(&sweep->survey.writes, variable << 1 | escapes);
}

static void survey_inst(Sweep *sweep, InstRef inst, const Loop *loop) {
    const Ir *ir = sweep->ir;
    const Globals *globals = &sweep->context->globals;
    const Summary *callee = NULL;
    const GlobalSet *unnamed = NULL;
    if (ir_inst(ir, inst)->opcode == SpvOpFunctionCall) {
        callee = summaries_of_call(&sweep->context->summaries, inst);
        unnamed = &callee->writes;
    } else if (globals->followed.count) {
        unnamed = globals_reached_unnamed(globals, ir_flags(ir, inst));
    }
    if (unnamed)
        survey_globals(sweep, unnamed);
    for (uint32_t i = callee != NULL; i < ir_arg_count(ir, inst); i++)
        survey_operand(sweep, callee, ir_arg(ir, inst, i), loop);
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
            if (ir_may_hide_ids(ir_inst(ir, inst)))
                array_push(&survey->writes, WRITE_TO_ALL);
            if (sweep->store.variable_count)
                survey_inst(sweep, inst, &cfg->loops[cfg->blocks[block].loop]);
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

/* Of the assumptions plus one; the varying parts are under the next key. */
static uint64_t guess_key(LoopRef loop, const Carried *carried) {
    return map_pair(loop << 1 | (carried->phi != 0), (carried->phi + carried->variable) << 1);
}

static uint64_t passes_key(LoopRef loop) {
    return map_pair(0, loop);
}

static bool may_guess(const Sweep *sweep, LoopRef loop) {
    return sweep->loops[loop].is_small && sweep->cfg->loops[loop].depth <= MAX_GUESSING_DEPTH &&
           !sweep->blocks[sweep->block].deadness.is_dead &&
           map_get(&sweep->guesses, passes_key(loop)) + 1 < MAX_PASSES;
}

static Guess noted_guess(const Sweep *sweep, LoopRef loop, const Carried *carried) {
    uint32_t noted = map_get(&sweep->guesses, guess_key(loop, carried));
    if (!noted)
        return (Guess){.is_same_node = true};
    return (Guess){false, map_get(&sweep->guesses, guess_key(loop, carried) + 1), noted - 1};
}

static uint32_t guessed_parts(const Value *value) {
    uint32_t count = value->type->count;
    return count && count <= MAX_GUESSED_PARTS ? count : 0;
}

static const Value *guessed_value(Arena *arena, const Value *entry, Guess guess) {
    if (!entry || (guess.varying && !guessed_parts(entry)) || guess.varying == ALL_VARY)
        return NULL;
    if (guess.varying) {
        const Value *parts[MAX_GUESSED_PARTS];
        for (uint32_t i = 0; i < guessed_parts(entry); i++)
            parts[i] = guess.varying >> i & 1 ? NULL : value_part(arena, entry, i);
        entry = value_list(arena, entry->type, parts, guessed_parts(entry));
    }
    return value_assuming(arena, entry, guess.assumes);
}

/* Set once an arbitrary value has come round. */
static uint64_t arbitrary_key(LoopRef loop, const Carried *carried) {
    return guess_key(loop, carried) | UINT64_C(1) << 31;
}

static NodeRef carry(Sweep *sweep, Carried carried, NodeRef entry) {
    Graph *graph = &sweep->graph;
    LoopRef loop = sweep->cfg->blocks[sweep->block].loop;
    Guess guess =
        may_guess(sweep, loop) ? noted_guess(sweep, loop, &carried) : (Guess){.varying = ALL_VARY};
    carried.owns_node = !guess.is_same_node;
    carried.node = entry;
    if (carried.owns_node)
        carried.node =
            node_carried(graph, entry, sweep->block,
                         guessed_value(&graph->arena, node_at(graph, entry)->value, guess));
    if (carried.owns_node && map_get(&sweep->guesses, arbitrary_key(loop, &carried)))
        node_make_arbitrary(graph, carried.node);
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
        NodeRef entry = sweep_contents(sweep, *variable);
        NodeRef carried = entry && sweep_has_room_for_locals(sweep)
                              ? carry(sweep, (Carried){.variable = *variable}, entry)
                              : 0;
        sweep->locals = locals_set(store, sweep->locals, *variable, carried);
    }
    array_free(&variables);
}

void sweep_enter_loop(Sweep *sweep, LoopRef loop) {
    Plan plan = plan_of(sweep, loop);
    sweep->loops[loop] = (LoopState){.checkpoint = sweep->checkpoints.count - 1,
                                     .first_carried = sweep->carried.count,
                                     .plan = digest(plan),
                                     .is_small = plan.is_small,
                                     .entry = sweep->locals};
    sweep->store.frozen = sweep->store.forks.count;
    if (sweep_back_edges(sweep, sweep->block).count)
        carry_locals(sweep, plan);
}

/* Weakens the guess until it fits one part that was held and what comes round in its place.
 * True if it fitted already. */
static bool fit_part(Guess *guess, uint32_t part, const Value *held, const Value *arriving,
                     Deadness edges) {
    if (!held)
        return true;
    bool is_equal = value_equal(held, arriving);
    Assumes needed = is_equal ? arriving->assumes : edges.assumes;
    if (!is_equal && !edges.is_dead) {
        guess->varying |= part;
        return false;
    }
    /* What a composite assumes may belong to only some of its parts. */
    Assumes granted = guess->assumes | (value_is_scalar(held) ? held->assumes : 0);
    guess->assumes |= needed & ~granted;
    return !(needed & ~granted);
}

/* Whether what the header supposed is true; if not, notes a weaker guess. */
static bool confirm(Sweep *sweep, LoopRef loop, const Carried *carried, Joined back) {
    Arena *arena = &sweep->graph.arena;
    const Value *held = node_at(&sweep->graph, carried->node)->value;
    const Value *arriving = node_at(&sweep->graph, back.what)->value;
    if (back.what == carried->node || deadness_is_sure(back.deadness) ||
        (carried->owns_node && !held))
        return true;
    Guess guess = noted_guess(sweep, loop, carried);
    bool fits = carried->owns_node;
    if (!held || (!arriving && !back.deadness.is_dead)) {
        guess.varying = ALL_VARY;
        fits = false;
    } else if (!guessed_parts(held)) {
        fits &= fit_part(&guess, ALL_VARY, held, arriving, back.deadness);
    } else {
        for (uint32_t i = 0; i < guessed_parts(held); i++)
            fits &= fit_part(&guess, UINT32_C(1) << i, value_part(arena, held, i),
                             value_part(arena, arriving, i), back.deadness);
    }
    if (!fits) {
        map_put(&sweep->guesses, guess_key(loop, carried), guess.assumes + 1);
        map_put(&sweep->guesses, guess_key(loop, carried) + 1, guess.varying);
    }
    return fits;
}

/* Whether the header was right to take the value for a definite one; if not, notes that. */
static bool confirm_definite(Sweep *sweep, LoopRef loop, const Carried *carried, NodeRef back) {
    const Graph *graph = &sweep->graph;
    if (!node_at(graph, back)->is_arbitrary || node_at(graph, carried->node)->is_arbitrary ||
        !sweep->loops[loop].is_small || sweep->cfg->loops[loop].depth > MAX_GUESSING_DEPTH ||
        map_get(&sweep->guesses, passes_key(loop)) + 1 >= MAX_PASSES)
        return true;
    map_put(&sweep->guesses, arbitrary_key(loop, carried), true);
    return !carried->owns_node;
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
            back.what = sweep_typed(sweep, carried->variable,
                                    locals_get(&sweep->store, locals.what, carried->variable));
        if (!back.what)
            back.what = sweep_opaque(sweep, node_at(&sweep->graph, carried->node)->type);
        if (carried->owns_node)
            node_close_carried(&sweep->graph, carried->node, back.what);
        confirmed &= confirm(sweep, loop, carried, back);
        confirmed &= confirm_definite(sweep, loop, carried, back.what);
    }
    if (!confirmed)
        map_put(&sweep->guesses, passes_key(loop), map_get(&sweep->guesses, passes_key(loop)) + 1);
    return confirmed;
}
