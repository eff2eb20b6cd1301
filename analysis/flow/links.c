/* What one function's facts take from others, and when that has changed.
 *
 * Upwards, a sweep rests on the summaries of its callees, and on the bodies of those that it has
 * folded, as far as those decide the outcome. Downwards, it rests on what all its callers pass.
 * Summaries and trials read no sweep, so the two never meet in a circle: callers are swept first.
 */
#include "analysis/flow/calls/summaries.h"
#include "analysis/flow/state.h"

/* An edit in a function may sweep again all that lead to it. So one that is called more often or
 * from deeper than this is told nothing. */
enum { MAX_CALL_SITES = 4096, MAX_CALL_DEPTH = 64 };
enum { MAX_PARTS_PASSED = 1024, MAX_GLOBALS_PASSED = 32, MAX_SINCE_STORE = 64 };
enum { INPUT_SLOTS = MAX_SUMMARY_PARAMETERS + MAX_FOLLOWED_GLOBALS };

/* Callees */

/* A call whose callee was edited is swept again if the summary has changed. Else, if a trial has
 * run the callee, the call is folded again, and swept again only if that gives other values. */
static void check_suspects(Module *module, Sweep *sweep) {
    const Ir *ir = module->ir;
    Links *links = &sweep->links;
    bool may_refold = !sweep->is_touched && !sweep->is_reshaped;
    U32Array folded = {0};
    ARRAY_EACH (call, links->suspects) {
        InstRef function = ir_inst(ir, *call)->flags & INST_REMOVED ? 0 : calls_callee(ir, *call);
        if (!function)
            continue;
        const Callee *callee = summaries_refresh(&module->context.summaries, function);
        bool has_changed = callee->changed_at > links->suspected_at;
        if (!has_changed &&
            !(callee->edited_at > links->suspected_at && map_get(&links->entered, function)))
            continue;
        const CallRecord *record =
            may_refold && !has_changed ? sweep_call_record(sweep, *call) : NULL;
        if (record)
            array_push(&folded, (uint32_t)(record - sweep->calls.items));
        else
            module_touch(module, sweep, *call);
    }
    array_sort_unique(&folded);
    InstRef changed = folded.count ? sweep_refold_calls(sweep, &folded) : 0;
    if (changed)
        module_touch(module, sweep, changed);
    array_free(&folded);
    array_free(&links->suspects);
    map_free(&links->is_suspect);
}

/* Callers */

static bool has_parameters(const Ir *ir, InstRef function) {
    InstRef next = ir_next(ir, function);
    return ir_inst(ir, next)->function == function && !ir_inst(ir, next)->block;
}

/* Whether all that can run the function is in sight, and has anything to pass. */
static bool may_receive(Module *module, InstRef function) {
    const Ir *ir = module->ir;
    const Globals *globals = &module->context.globals;
    IdRef id = ir_inst(ir, function)->result;
    if (!(globals->followed.count || has_parameters(ir, function)) || globals->hides_ids ||
        !function || ir_sound_definition(ir, id) != function ||
        ir_id(ir, id)->use_count > MAX_CALL_SITES ||
        annotation_has(ir, id, SpvDecorationLinkageAttributes))
        return false;
    const CallNode *node = calls_node(summaries_graph(&module->context.summaries), function);
    return !node->is_below_cycle && node->depth <= MAX_CALL_DEPTH;
}

/* The parameters, and then the followed globals. */
typedef struct Agreed {
    uint32_t sites;
    const Value *values[INPUT_SLOTS];
} Agreed;

typedef struct Gathering {
    Module *module;
    Arena arena;
    uint32_t slots;
    Agreed all;      /* of the calls that may run */
    Agreed live;     /* of those that may run under what is assumed, */
    Assumes assumes; /* which is this */
} Gathering;

/* False once they agree on nothing. */
static bool agree(Gathering *gathering, Agreed *agreed, const Value *const *values) {
    bool knows = false;
    for (uint32_t i = 0; i < gathering->slots; i++) {
        agreed->values[i] =
            agreed->sites ? value_meet(&gathering->arena, agreed->values[i], values[i]) : values[i];
        knows |= agreed->values[i] != NULL;
    }
    agreed->sites++;
    return knows;
}

static void read_initializers(Gathering *gathering, const Value **values) {
    const Globals *globals = &gathering->module->context.globals;
    const Ir *ir = globals->ir;
    for (uint32_t i = 0; i < globals->followed.count; i++) {
        InstRef variable = ir_definition(ir, globals->followed.items[i]);
        values[MAX_SUMMARY_PARAMETERS + i] = parts_move(
            &gathering->arena, globals_get(globals, ir_arg_id(ir, variable, 1))->folded.value,
            globals_mode(globals, variable));
    }
}

static Deadness read_call(Module *module, const Sweep *caller, InstRef call, const Value **values) {
    const CallRecord *record = sweep_call_record(caller, call);
    if (!record)
        return (Deadness){0};
    for (uint32_t i = 0; i + 1 < ir_arg_count(module->ir, call) && i < MAX_SUMMARY_PARAMETERS; i++)
        values[i] = node_at(&caller->graph, caller->passed.items[record->first_passed + i])->value;
    const Summary *summary = summaries_of_call(&module->context.summaries, call);
    uint32_t known = 0;
    GLOBAL_SET_EACH (number, &summary->reads) {
        NodeRef held = locals_get(&caller->store, record->locals, number);
        values[MAX_SUMMARY_PARAMETERS + number] = node_at(&caller->graph, held)->value;
        known += values[MAX_SUMMARY_PARAMETERS + number] != NULL;
        if (known == MAX_GLOBALS_PASSED)
            break;
    }
    return caller->blocks[caller->records.items[record->record].block].deadness;
}

/* The id that the argument is, or that was stored in it just before; else 0. That is how compilers
 * pass a value. Only a store through the name of another variable is sure to leave it alone. */
static IdRef written_argument(const Globals *globals, InstRef call, uint32_t index) {
    const Ir *ir = globals->ir;
    IdRef argument = ir_arg_id(ir, call, index + 1);
    if (ir_inst(ir, ir_sound_definition(ir, argument))->opcode != SpvOpVariable)
        return argument;
    if (globals_mode(globals, ir_definition(ir, argument)) ||
        globals_may_change(globals, argument) || pins_name(&globals->pins, argument) ||
        globals->has_addresses)
        return 0;
    InstRef inst = call;
    for (unsigned seen = 0; seen < MAX_SINCE_STORE; seen++) {
        inst = ir_previous(ir, inst);
        IdRef target = ir_arg_id(ir, inst, 0);
        bool stores = ir_inst(ir, inst)->opcode == SpvOpStore && ir_arg_count(ir, inst) == 2 &&
                      ir_inst(ir, ir_sound_definition(ir, target))->opcode == SpvOpVariable;
        if (stores && target == argument)
            return ir_arg_id(ir, inst, 1);
        if (ir_inst(ir, inst)->opcode == SpvOpLabel ||
            (!stores && ir_flags(ir, inst) & (OP_EFFECTS | OP_TERMINATOR)))
            break;
    }
    return 0;
}

/* Whether the call plainly passes the constants that the others agree on. It then changes nothing,
 * whether it runs or not, and its function need not be swept. */
static bool plainly_agrees(const Gathering *gathering, InstRef call) {
    const Globals *globals = &gathering->module->context.globals;
    bool agrees = gathering->live.sites;
    for (uint32_t slot = 0; agrees && slot < gathering->slots; slot++) {
        const Value *agreed = gathering->live.values[slot];
        if (!agreed)
            continue;
        IdRef id = slot < MAX_SUMMARY_PARAMETERS ? written_argument(globals, call, slot) : 0;
        const Value *passed = globals_get(globals, id)->folded.value;
        agrees = value_is_literal(passed) && value_equal(passed, agreed);
    }
    return agrees;
}

/* The calls and entry points that name the function, in order. None if anything else does. */
static U32Array sites_of(const Ir *ir, InstRef function) {
    U32Array sites = {0};
    IR_EACH_USE (use, ir, ir_inst(ir, function)->result) {
        const Inst *user = ir_inst(ir, use->inst);
        if (user->flags & INST_DEBUG)
            continue;
        bool is_call = user->opcode == SpvOpFunctionCall && user->block && !ir_arg_index(ir, use);
        if (user->flags & INST_OPAQUE || !(is_call || user->opcode == SpvOpEntryPoint)) {
            array_free(&sites);
            break;
        }
        array_push(&sites, use->inst);
    }
    ir_sort(ir, &sites);
    return sites;
}

/* Sweeps the callers only until they disagree on everything. */
static bool gather(Gathering *gathering, InstRef function, uint32_t *budget) {
    Module *module = gathering->module;
    const Ir *ir = module->ir;
    U32Array sites = sites_of(ir, function);
    bool goes_on = true, knows = true;
    for (uint32_t i = 0; i < sites.count && goes_on && knows; i++) {
        InstRef site = sites.items[i];
        const Value *values[INPUT_SLOTS];
        memset((void *)values, 0, gathering->slots * sizeof(const Value *));
        Deadness deadness = {0};
        if (ir_inst(ir, site)->opcode == SpvOpEntryPoint) {
            read_initializers(gathering, values);
        } else if (plainly_agrees(gathering, site)) {
            continue;
        } else {
            Sweep *caller = module_sweep(module, ir_inst(ir, site)->function);
            goes_on = module_advance(module, caller, site, UINT32_MAX, budget);
            deadness = read_call(module, caller, site, values);
        }
        if (!deadness_is_sure(deadness))
            agree(gathering, &gathering->all, values);
        if (!deadness.is_dead)
            knows = agree(gathering, &gathering->live, values);
        gathering->assumes |= deadness.is_dead ? deadness.assumes : 0;
    }
    array_free(&sites);
    return goes_on;
}

static void set_inputs(Module *module, Sweep *sweep, Inputs inputs) {
    if (inputs.digest != sweep->links.inputs.digest)
        module_touch(module, sweep, sweep->function);
    arena_free(&sweep->links.inputs.arena);
    sweep->links.inputs = inputs;
}

static Inputs inputs_of(Gathering *gathering) {
    Inputs inputs = {0};
    ARRAY(Incoming) found = {0};
    for (uint32_t slot = 0; slot < gathering->slots; slot++) {
        const Value *value = gathering->all.values[slot];
        if (gathering->live.values[slot] && !(value && value->complete))
            value =
                value_assuming(&gathering->arena, gathering->live.values[slot], gathering->assumes);
        value = parts_copy(&inputs.arena, value, MAX_PARTS_PASSED);
        if (!value)
            continue;
        array_push(&found, (Incoming){slot, value});
        inputs.digest = parts_digest(map_stir(inputs.digest, slot), value);
    }
    inputs.items = ARENA_ITEMS(&inputs.arena, found);
    inputs.count = found.count;
    array_free(&found);
    return inputs;
}

/* One function, whose callers are linked. */
static bool link_one(Module *module, InstRef function, bool receives, uint32_t *budget) {
    Sweep *sweep = module_sweep(module, function);
    Links *links = &sweep->links;
    bool is_stale = !links->gathered_at || receives != links->receives;
    InstList callers = {0};
    if (receives)
        callers = calls_node(&module->context.summaries.graph, function)->callers;
    ARRAY_EACH (caller, callers)
        is_stale |= module_sweep(module, *caller)->revision > links->gathered_at;
    bool goes_on = true;
    if (is_stale && receives) {
        Gathering gathering = {.module = module,
                               .slots =
                                   MAX_SUMMARY_PARAMETERS + module->context.globals.followed.count};
        goes_on = gather(&gathering, function, budget);
        /* Work in a pause may have got there first. */
        if (goes_on && !module_is_linked(module, sweep))
            set_inputs(module, sweep, inputs_of(&gathering));
        arena_free(&gathering.arena);
    } else if (is_stale) {
        set_inputs(module, sweep, (Inputs){0});
    }
    if (!goes_on)
        return false;
    check_suspects(module, sweep);
    links->receives = receives;
    links->gathered_at = module->revisions;
    links->checked_at = module->edits;
    return true;
}

/* All that lead to it */

typedef struct Ascent {
    InstRef function;
    InstList callers; /* those still to visit */
    bool receives;
} Ascent;

static Ascent ascent_from(Module *module, InstRef function) {
    if (!may_receive(module, function))
        return (Ascent){.function = function};
    return (Ascent){function, calls_node(&module->context.summaries.graph, function)->callers,
                    true};
}

bool module_link(Module *module, InstRef function, uint32_t *budget) {
    if (module_is_linked(module, module_sweep(module, function)))
        return true;
    ARRAY(Ascent) stack = {0};
    array_push(&stack, ascent_from(module, function));
    bool goes_on = !pace_has_stopped(module->ir->pace);
    while (stack.count && goes_on) {
        Ascent *top = &stack.items[stack.count - 1];
        if (top->callers.count) {
            InstRef caller = *top->callers.items++;
            top->callers.count--;
            if (!module_is_linked(module, module_sweep(module, caller)))
                array_push(&stack, ascent_from(module, caller));
            continue;
        }
        uint64_t before = module->context.summaries.work;
        goes_on = module_is_linked(module, module_sweep(module, top->function)) ||
                  link_one(module, top->function, top->receives, budget);
        if (goes_on && --stack.count)
            goes_on = module_spend(module, 1 + module->context.summaries.work - before, budget);
    }
    array_free(&stack);
    return goes_on;
}

/* Queries */

Sweep *module_settled_sweep(Module *module, InstRef function) {
    Sweep *sweep = module_sweep(module, function);
    module_shape(module, sweep, NULL);
    module_link(module, function, NULL);
    if (!module_is_linked(module, sweep)) {
        check_suspects(module, sweep);
        set_inputs(module, sweep, (Inputs){0});
        sweep->links.gathered_at = 0;
        sweep->revision = ++module->revisions;
    }
    sweep_settle(sweep);
    return sweep;
}

static const Sweep *advance(Module *module, InstRef function, InstRef inst, BlockRef block) {
    Sweep *sweep = module_settled_sweep(module, function);
    return module_is_linked(module, sweep) && module_advance(module, sweep, inst, block, NULL)
               ? sweep
               : NULL;
}

const Sweep *module_sweep_to(Module *module, InstRef inst) {
    const Sweep *latest = module->latest;
    if (latest && module_is_linked(module, latest) && !latest->is_touched &&
        sweep_record_of(latest, inst))
        return latest;
    return advance(module, ir_inst(module->ir, inst)->function, inst, UINT32_MAX);
}

const Sweep *module_sweep_through(Module *module, InstRef function, BlockRef block) {
    return advance(module, function, 0, block);
}
