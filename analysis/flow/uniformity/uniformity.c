/* The order of the work, its limits, and the answers. */
#include "analysis/flow/state.h"
#include "analysis/flow/uniformity/tracer.h"

enum {
    /* So that time and memory stay linear, a function may take this much work for each instruction,
     * and all share some more. Past that, anything in the function may differ. */
    WORK_PER_INSTRUCTION = 16,
    SPARE_WORK = 1 << 19,
    WORK_PER_BUDGET = 6, /* what a typical instruction takes */
    CFG_SLICE = 200,
    MAX_FOUND_AT_ONCE = 1000, /* instructions; these take about 0.1 ms */
};

typedef enum {
    STAGE_TRACING,
    STAGE_DESCENDING,
    STAGE_EXPOSING,
    STAGE_SPREADING,
    STAGE_DONE
} UniformityStage;

struct Uniformity {
    Module *module;
    uint64_t edits; /* of the module, when it began */
    UniformityStage stage;
    uint32_t next;          /* routine or descent */
    uint32_t first_descent; /* of the function at hand */
    bool has_outputs;       /* likewise */
    Tracer tracer;
};

static void end_tracing(Tracer *tracer) {
    Tracing *at = &tracer->at;
    tracer->causes.work += at->dependence.work / WALKS_PER_WORK;
    arena_free(&at->arena);
    array_free(&at->store.forks);
    map_free(&at->global_inputs);
    map_free(&at->departures);
    map_free(&at->originals);
    map_free(&at->steady);
    map_free(&at->equation_of);
    array_free(&at->equations);
    array_free(&at->carried);
    array_free(&at->roundings);
    array_free(&at->returns);
    array_free(&at->written_globals);
    array_free(&at->reached);
    *at = (Tracing){0};
}

static void free_scaffolding(Tracer *tracer) {
    end_tracing(tracer);
    for (Routine *routine = tracer->routines; routine && routine->function; routine++) {
        array_free(&routine->inputs);
        array_free(&routine->outputs);
        array_free(&routine->passages);
    }
    free(tracer->routines);
    tracer->routines = NULL;
    calls_graph_free(&tracer->calls);
    layout_free(&tracer->layouts);
    array_free(&tracer->waiting);
    array_free(&tracer->descents);
    map_free(&tracer->first_slots);
    array_free(&tracer->slot_owners);
    map_free(&tracer->variances);
    array_free(&tracer->blocks);
    causes_freeze(&tracer->causes);
}

void uniformity_free(Uniformity *uniformity) {
    if (!uniformity)
        return;
    Tracer *tracer = &uniformity->tracer;
    free_scaffolding(tracer);
    array_free(&tracer->causes.all);
    array_free(&tracer->values);
    array_free(&tracer->strands);
    map_free(&tracer->buffers);
    free(tracer->verdicts);
    free(uniformity);
}

static Uniformity *begin(Module *module) {
    Uniformity *uniformity = memory_zeroed(1, sizeof *uniformity);
    Tracer *tracer = &uniformity->tracer;
    const Ir *ir = tracer->ir = tracer->layouts.ir = module->ir;
    uniformity->module = module;
    uniformity->edits = module->edits;
    tracer->allowed_work = SPARE_WORK;
    tracer->globals = facts_globals(module);
    array_extend_to(&tracer->causes.all, ENTRY_CAUSE + 1);
    cause_at(&tracer->causes, UNKNOWN_CAUSE)->variance = VARIANCE_UNSURE;
    /* Hidden text may store to any variable, or call any function. */
    if (ir_first_hiding_ids(ir)) {
        uniformity->stage = STAGE_DONE;
        return uniformity;
    }
    array_extend_to(&tracer->values, ir->insts.count);
    array_push(&tracer->slot_owners, 0);
    ARRAY_EACH (variable, tracer->globals->followed)
        if (tracer->slot_owners.count + MAX_STRANDS <= MAX_GLOBAL_SLOTS)
            slots_declare(tracer, ir_definition(ir, *variable));
    tracer->global_slots = tracer->slot_owners.count;
    tracer->calls = calls_graph(ir);
    InstList functions = ir_functions(ir);
    tracer->routines = memory_zeroed((size_t)functions.count + 1, sizeof(Routine));
    for (uint32_t i = 0; i < functions.count; i++)
        tracer->routines[i].function = functions.items[i];
    return uniformity;
}

/* Tracing one function */

static void give_up(Uniformity *uniformity) {
    Tracer *tracer = &uniformity->tracer;
    const Ir *ir = tracer->ir;
    Routine *routine = tracer->at.routine;
    routine->state = ROUTINE_OPAQUE;
    routine->inputs.count = 0;
    tracer->descents.count = uniformity->first_descent;
    IR_EACH_IN_FUNCTION (inst, ir, routine->function) {
        const Inst *record = ir_inst(ir, inst);
        bool has_value = record->result && !(record->flags & INST_DEBUG);
        if (!record->is_declaration)
            tracer_define_as(tracer, inst, has_value ? UNKNOWN_CAUSE : 0);
        if (map_get(&tracer->buffers, inst))
            map_put(&tracer->buffers, inst, 0);
    }
    ARRAY_EACH (callee, calls_node(&tracer->calls, routine->function)->callees)
        routine_of(tracer, *callee)->has_unseen_callers = true;
    end_tracing(tracer);
    if (tracer->allowed_work < tracer_work(tracer))
        tracer->allowed_work = tracer_work(tracer);
}

static bool is_traceable(const Cfg *cfg) {
    return !cfg->irreducible && cfg->reachable_count && !cfg->incomplete &&
           !cfg_count_below(cfg->blocks[1].predecessors, cfg->reachable_count + 1);
}

static void begin_function(Uniformity *uniformity, Routine *routine) {
    Tracer *tracer = &uniformity->tracer;
    const Ir *ir = tracer->ir;
    Tracing *at = &tracer->at;
    uint32_t size =
        ir_index(ir, ir_last_of(ir, routine->function)) - ir_index(ir, routine->function);
    tracer->allowed_work += (uint64_t)size * WORK_PER_INSTRUCTION;
    uniformity->first_descent = tracer->descents.count;
    uniformity->has_outputs = false;
    tracer->causes.work += size;
    at->routine = routine;
    at->cfg = facts_cfg(uniformity->module, routine->function);
    if (!is_traceable(at->cfg) || tracer->causes.all.count + size > MAX_CAUSES) {
        give_up(uniformity);
        return;
    }
    at->block = 1;
    control_begin(tracer);
    routine_begin(tracer);
}

static void trace_step(Tracer *tracer) {
    Tracing *at = &tracer->at;
    const Block *block = &at->cfg->blocks[at->block];
    if (!at->next) {
        control_enter_block(tracer);
        at->next = block->label;
    } else if (at->next == block->terminator) {
        control_leave_block(tracer);
        at->block++;
        at->next = 0;
    } else {
        instructions_trace(tracer, at->next);
        at->next = ir_next(tracer->ir, at->next);
    }
}

static void step_in_function(Uniformity *uniformity) {
    Tracer *tracer = &uniformity->tracer;
    Tracing *at = &tracer->at;
    bool is_overdue = tracer_is_overdue(tracer);
    if (uniformity->has_outputs) {
        if (causes_step(&tracer->causes) || routine_summarize(tracer, is_overdue))
            return;
        at->routine->state = ROUTINE_TRACED;
        end_tracing(tracer);
    } else if (is_overdue) {
        give_up(uniformity);
    } else if (at->block <= at->cfg->reachable_count) {
        trace_step(tracer);
    } else {
        routine_list_outputs(tracer);
        uniformity->has_outputs = !tracer_is_overdue(tracer);
    }
}

/* One step of a depth-first search of the calls. False once all functions are traced. */
static bool step_between_functions(Uniformity *uniformity) {
    Tracer *tracer = &uniformity->tracer;
    Routine *next = &tracer->routines[uniformity->next];
    if (tracer->waiting.count) {
        Routine *caller = routine_of(tracer, tracer->waiting.items[tracer->waiting.count - 1]);
        InstList callees = calls_node(&tracer->calls, caller->function)->callees;
        if (caller->next_callee == callees.count) {
            uint32_t budget = CFG_SLICE;
            if (facts_prepare_cfg(uniformity->module, caller->function, &budget)) {
                tracer->waiting.count--;
                begin_function(uniformity, caller);
            }
            uint32_t spent = (CFG_SLICE - budget) * WORK_PER_BUDGET;
            tracer->causes.work += spent;
            tracer->allowed_work += spent;
            return true;
        }
        next = routine_of(tracer, callees.items[caller->next_callee++]);
    } else if (next->function) {
        uniformity->next++;
    } else {
        return false;
    }
    if (next->state == ROUTINE_NEW) {
        next->state = ROUTINE_WAITING;
        array_push(&tracer->waiting, next->function);
    }
    return true;
}

static void finish(Tracer *tracer) {
    ARRAY_EACH (cause, tracer->causes.all)
        tracer->has_divergent_branch |=
            cause->kind == CAUSE_BRANCH && cause->variance & VARIES_IN_WORKGROUP;
    free_scaffolding(tracer);
    tracer->verdicts = memory_zeroed(tracer->causes.all.count, sizeof *tracer->verdicts);
}

/* False at the end of a stage. */
static bool step(Uniformity *uniformity) {
    Tracer *tracer = &uniformity->tracer;
    switch (uniformity->stage) {
    case STAGE_TRACING:
        if (!tracer->at.routine)
            return step_between_functions(uniformity);
        step_in_function(uniformity);
        return true;
    case STAGE_DESCENDING:
        if (uniformity->next == tracer->descents.count)
            return false;
        Descent descent = tracer->descents.items[uniformity->next++];
        causes_link(&tracer->causes, descent.actual, descent.formal, VARIANCE_ALL);
        return true;
    case STAGE_EXPOSING:
        if (!tracer->routines[uniformity->next].function)
            return false;
        routine_expose(tracer, &tracer->routines[uniformity->next++]);
        return true;
    default:
        if (causes_step(&tracer->causes))
            return true;
        finish(tracer);
        return false;
    }
}

static Uniformity *current(const Module *module) {
    return module->uniformity && module->uniformity->edits == module->edits ? module->uniformity
                                                                            : NULL;
}

bool uniformity_advance(Module *module, uint32_t budget) {
    if (!current(module)) {
        uniformity_free(module->uniformity);
        module->uniformity = begin(module);
    }
    Uniformity *uniformity = module->uniformity;
    Tracer *tracer = &uniformity->tracer;
    uint64_t end = tracer_work(tracer) + (uint64_t)budget * WORK_PER_BUDGET;
    for (; uniformity->stage != STAGE_DONE && tracer_work(tracer) < end; tracer->causes.work++) {
        if (step(uniformity))
            continue;
        uniformity->stage++;
        uniformity->next = 0;
    }
    return uniformity->stage == STAGE_DONE;
}

const Uniformity *uniformity_find(Module *module) {
    enum { SLICE = 64 };
    while (!uniformity_advance(module, SLICE))
        if (!pace_advance(module->ir->pace, SLICE))
            return NULL;
    return module->uniformity;
}

const Uniformity *uniformity_at_hand(Module *module) {
    if (ir_count(module->ir) <= MAX_FOUND_AT_ONCE)
        return uniformity_find(module);
    if (current(module) && module->uniformity->stage == STAGE_DONE)
        return module->uniformity;
    module->has_missed_uniformity = true;
    return NULL;
}

bool uniformity_take_news(Module *module) {
    if (!current(module) || module->uniformity->stage != STAGE_DONE)
        return false;
    bool was_missed = module->has_missed_uniformity;
    module->has_missed_uniformity = false;
    return was_missed && module->uniformity->tracer.has_divergent_branch;
}

/* Answers */

static bool is_own_memory(const Type *type) {
    return type_is(type, TYPE_POINTER) &&
           (type->storage == SpvStorageClassFunction || type->storage == SpvStorageClassPrivate ||
            type->storage == SpvStorageClassInput || type->storage == SpvStorageClassOutput);
}

CauseRef uniformity_of(const Uniformity *uniformity, InstRef inst) {
    if (!uniformity || inst >= uniformity->tracer.values.count)
        return 0;
    const Tracer *tracer = &uniformity->tracer;
    const Inst *record = ir_inst(tracer->ir, inst);
    const Type *type = type_declared(tracer->ir, record->type);
    if (is_own_memory(type) || type_is(type, TYPE_VOID) || record->opcode == SpvOpFunction)
        return 0;
    Strands strands;
    if (!tracer_defined(tracer, inst, &strands))
        return type && ir_is_global(tracer->ir, inst) ? UNSET_CAUSE : 0;
    CauseRef worst = strand_cause(strands.items[0]);
    for (uint32_t i = 1; i < strands.count; i++) {
        CauseRef cause = strand_cause(strands.items[i]);
        Variance variance = cause_at(&tracer->causes, cause)->variance;
        Variance so_far = cause_at(&tracer->causes, worst)->variance;
        /* The one that may differ most, and of those the one that is known to. */
        if (map_pair(variance & VARIANCE_UNSURE, variance) >
            map_pair(so_far & VARIANCE_UNSURE, so_far))
            worst = cause;
    }
    return worst;
}

CauseRef uniformity_of_buffer(const Uniformity *uniformity, InstRef chain) {
    return uniformity ? map_get(&uniformity->tracer.buffers, chain) : 0;
}

Cause uniformity_cause(const Uniformity *uniformity, CauseRef ref) {
    return uniformity ? *cause_at(&uniformity->tracer.causes, ref) : (Cause){0};
}

uint8_t *uniformity_verdicts(const Uniformity *uniformity) {
    return uniformity->tracer.verdicts;
}

const char *uniformity_name(Variance variance) {
    if (variance & MAY_VARY_IN_SUBGROUP)
        return "varying";
    if (variance & MAY_VARY_BY_SUBGROUP)
        return "subgroup";
    return variance & MAY_VARY_BY_WORKGROUP ? "workgroup" : "uniform";
}
