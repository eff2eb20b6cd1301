/* Runs one workgroup in the interpreter, to find races in its memory and to try suspect barriers.
 *
 * The inputs of a run are made up, so a race counts only where they cannot be to blame for it. */
#include "analysis/check/hazards/search.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/capability.h"
#include "analysis/ir/pointer.h"

enum {
    MAX_STEPS_OF_RUN = 1 << 20,
    MAX_RUNS = 16,
    /* Opening a run cannot pause, and takes memory for each instruction of each invocation. */
    MAX_INSTRUCTIONS_RUN = 20000,
    MAX_REGISTERS_RUN = 1 << 21,
    MAX_VALUES_FOLLOWED = 64,
    STEPS_PER_UNIT = 16,
    FILLED_BYTES = 4096,
    LONGEST_PLACE = 80,
};

/* The bits of an attempt. With zeros for inputs, a guard such as `id < count` lets nobody pass, so
 * every word of every buffer may hold the size of the workgroup instead. */
enum { WITH_LARGE_SUBGROUPS = 1 << 0, WITH_FILLED_BUFFERS = 1 << 1, ATTEMPT_COUNT = 4 };

static bool is_shared(const Ir *ir, IdRef pointer) {
    const Type *type = type_of(ir, pointer);
    return type_is(type, TYPE_POINTER) && type->storage == SpvStorageClassWorkgroup;
}

static Variance variance_of_control(const Search *search, InstRef inst) {
    return uniformity_variance(search->uniformity, ir_inst(search->ir, inst)->block);
}

/* Whether it goes to a place in workgroup memory that no input chooses. */
static bool is_fixed_access(const Search *search, InstRef inst) {
    IdRef pointer = ir_arg_id(search->ir, inst, 0);
    return is_shared(search->ir, pointer) && !(variance_of_id(search, pointer) & VARIES_WITH_DATA);
}

void witness_note(Search *search, InstRef inst) {
    OpcodeFlags flags = ir_flags(search->ir, inst);
    if (!(flags & (OP_READS | OP_WRITES | OP_BARRIER)))
        return;
    bool is_guarded = variance_of_control(search, inst) & VARIES_WITH_DATA;
    if (flags & OP_BARRIER) {
        search->data_guards_barrier |= is_guarded;
    } else if (is_fixed_access(search, inst)) {
        search->data_guards_access |= is_guarded;
        search->writes_shared_memory |= (flags & OP_WRITES) != 0;
    }
}

void witness_free(Witnesses *witnesses) {
    if (witnesses->run)
        run_free(witnesses->run);
    array_free(&witnesses->races);
    map_free(&witnesses->reported);
}

/* Barriers */

/* Whether the branch to blame goes the same way in every workgroup, whatever the inputs. */
static bool is_decidable(const Search *search, CauseRef ref) {
    for (unsigned walked = 0; ref && walked < MAX_CAUSES_WALKED; walked++) {
        Cause cause = uniformity_cause(search->uniformity, ref);
        if (cause.kind == CAUSE_BRANCH)
            return !(cause.variance & VARIANCE_OF_WORKGROUPS);
        ref = cause.from;
    }
    return false;
}

static bool has_decidable_barrier(const Search *search) {
    ARRAY_EACH (barrier, search->barriers)
        if (is_decidable(search, barrier->cause))
            return true;
    return false;
}

/* In `for (i = gl_LocalInvocationID.x; i < 256; i += 64)` all of 64 invocations go round alike. */
static void clear_barriers(Search *search, const Run *run) {
    RunFindings found = run_findings(run);
    ARRAY_EACH (finding, found)
        if (finding->kind == RUN_DIVERGENT_BARRIER)
            return;
    ARRAY_EACH (barrier, search->barriers)
        barrier->is_cleared |=
            run_trace_count(run, barrier->inst) && is_decidable(search, barrier->cause);
}

/* Races */

static IdRef stored_by(const Ir *ir, InstRef inst) {
    return ir_inst(ir, inst)->opcode == SpvOpStore ? ir_arg_id(ir, inst, 1) : 0;
}

/* Whether invocations that agree on these value numbers are not known to differ on `id`. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the budget */
static bool follows_from(const Search *search, IdRef id, const Map *numbers, unsigned *budget) {
    const Ir *ir = search->ir;
    InstRef inst = ir_definition(ir, id);
    if (type_is(type_of(ir, id), TYPE_POINTER) && !uniformity_of(search->uniformity, inst))
        return false;
    if (!(variance_of_id(search, id) & VARIES_IN_WORKGROUP))
        return true;
    if (!*budget)
        return false;
    --*budget;
    Fact fact = facts_of(search->findings->module, inst);
    if (fact.number && map_get(numbers, fact.number))
        return true;
    if (fact.redundant_with)
        return follows_from(search, ir_inst(ir, fact.redundant_with)->result, numbers, budget);
    OpcodeFlags flags = ir_flags(ir, inst);
    bool follows = flags & (OP_PURE | OP_READS) && ir_inst(ir, inst)->opcode != SpvOpPhi &&
                   !(flags & (OP_EFFECTS | OP_CONVERGENT | OP_VARYING_RESULT));
    for (uint32_t arg = 0; follows && arg < ir_arg_count(ir, inst); arg++)
        follows = follows_from(search, ir_arg_id(ir, inst, arg), numbers, budget);
    return follows;
}

/* Whether all that store to one place store one value, as in `tile[i % 16] = data[i % 16]` and
 * `sums[gl_SubgroupID] = subgroupAdd(x)`. */
static bool stores_by_place(const Search *search, InstRef store) {
    const Ir *ir = search->ir;
    if (variance_of_id(search, ir_arg_id(ir, store, 0)) & VARIES_BY_SUBGROUP &&
        !(variance_of_id(search, stored_by(ir, store)) & VARIES_IN_SUBGROUP))
        return true;
    Map numbers = {0};
    InstRef chain = ir_definition(ir, ir_arg_id(ir, store, 0));
    for (uint32_t arg = 1;
         opcode_is(ir_inst(ir, chain)->opcode, FAMILY_CHAIN) && arg < ir_arg_count(ir, chain);
         arg++) {
        InstRef index = ir_definition(ir, ir_arg_id(ir, chain, arg));
        map_put(&numbers, facts_of(search->findings->module, index).number, true);
    }
    unsigned budget = MAX_VALUES_FOLLOWED;
    bool follows = follows_from(search, stored_by(ir, store), &numbers, &budget);
    map_free(&numbers);
    return follows;
}

/* Many shaders let all invocations store one value, and it does no harm. Where data decide who
 * stores, the author may know that only one does. */
static bool is_harmless(const Search *search, const RunFinding *race) {
    const Ir *ir = search->ir;
    IdRef earlier = stored_by(ir, race->other), later = stored_by(ir, race->inst);
    Variance value = variance_of_id(search, earlier);
    if (earlier && later)
        return (variance_of_control(search, race->inst) |
                variance_of_control(search, race->other)) &
                   VARIES_WITH_DATA ||
               (earlier == later && !(value & VARIES_IN_WORKGROUP)) ||
               (race->inst == race->other && stores_by_place(search, race->inst));
    /* Each reads back what it has itself stored. */
    return earlier && ir_inst(ir, race->inst)->opcode == SpvOpLoad &&
           !((value | variance_of_control(search, race->other) |
              variance_of_id(search, ir_arg_id(ir, race->other, 0))) &
             VARIES_IN_WORKGROUP);
}

static const char *verb(const Ir *ir, InstRef inst) {
    OpcodeFlags flags = ir_flags(ir, inst);
    if (flags & OP_ATOMIC)
        return flags & OP_WRITES ? "atomically writes" : "atomically reads";
    return flags & OP_WRITES ? "writes" : "reads";
}

static void report_race(Witnesses *witnesses, Search *search, const SharedRace *race) {
    Findings *findings = search->findings;
    const Ir *ir = search->ir;
    RunFinding ordered = race->finding, *found = &ordered;
    /* The read is where the wrong value comes in. */
    if (!(ir_flags(ir, found->other) & OP_WRITES))
        ordered = (RunFinding){.inst = found->other,
                               .invocation = found->other_invocation,
                               .other = found->inst,
                               .other_invocation = found->invocation,
                               .place = found->place};
    map_put(&witnesses->reported, race->variable, true);
    const char *place = findings_escape(findings, found->place, LONGEST_PLACE);
    Diagnostic *diagnostic = findings_add(
        findings, CHECK_SHARED_RACE, findings_at_inst(findings, found->inst),
        "invocation %u %s %s, which invocation %u %s, with no barrier between", found->invocation,
        verb(ir, found->inst), place, found->other_invocation, verb(ir, found->other));
    Str other = str_format(&findings->arena, "invocation %u %s %s here", found->other_invocation,
                           verb(ir, found->other), place);
    findings_relate_inst(findings, diagnostic, found->other, other.data);
}

static bool has_subgroups(const Search *search) {
    Map enabled = capability_all_enabled(search->ir);
    bool found = map_get(&enabled, SpvCapabilityGroupNonUniform) ||
                 map_get(&enabled, SpvCapabilitySubgroupBallotKHR);
    map_free(&enabled);
    return found;
}

/* One race for each variable. A shader may be written for one size of subgroup, so where it can
 * tell, a race must happen with both of the common sizes. */
static void collect_races(Witnesses *witnesses, Search *search) {
    const Ir *ir = search->ir;
    bool confirms = witnesses->attempt & WITH_LARGE_SUBGROUPS, waits = has_subgroups(search);
    RunFindings found = run_findings(witnesses->run);
    Map seen = {0};
    ARRAY_EACH (finding, found) {
        /* What follows a broken barrier is the same mistake. */
        if (finding->kind == RUN_DIVERGENT_BARRIER)
            break;
        if (finding->kind != RUN_DATA_RACE || !is_fixed_access(search, finding->inst) ||
            !is_fixed_access(search, finding->other) || is_harmless(search, finding))
            continue;
        SharedRace race = {*finding, pointer_root(ir, ir_arg_id(ir, finding->inst, 0))};
        if (map_get(&seen, race.variable) || map_get(&witnesses->reported, race.variable))
            continue;
        map_put(&seen, race.variable, true);
        race.finding.place = str_copy(&search->findings->arena, finding->place);
        if (!confirms)
            array_push(&witnesses->races, race);
    }
    if (confirms || !waits) {
        ARRAY_EACH (race, witnesses->races)
            if (map_get(&seen, race->variable))
                report_race(witnesses, search, race);
        witnesses->races.count = 0;
    }
    map_free(&seen);
}

/* Runs */

static uint64_t invocations(const Search *search) {
    const Workgroup *workgroup = &facts_globals(search->findings->module)->workgroup;
    return workgroup_invocations(workgroup);
}

static bool is_worth_trying(const Witnesses *witnesses, const Search *search) {
    if (witnesses->attempt & WITH_LARGE_SUBGROUPS)
        return witnesses->races.count;
    /* A loop that runs no times skips its barriers, which is no fair witness. */
    if (!(witnesses->attempt & WITH_FILLED_BUFFERS))
        return !search->data_guards_barrier;
    return search->data_guards_barrier || search->data_guards_access;
}

typedef ARRAY(RunBuffer) FilledBuffers;

static void fill_buffers(Arena *arena, const Search *search, FilledBuffers *buffers) {
    const Ir *ir = search->ir;
    uint32_t *words = ARENA_NEW(arena, uint32_t, FILLED_BYTES / sizeof *words);
    for (size_t i = 0; i < FILLED_BYTES / sizeof *words; i++)
        words[i] = (uint32_t)invocations(search);
    for (InstRef inst = ir_at_index(ir, 0); inst && !ir_inst(ir, inst)->function;
         inst = ir_next(ir, inst)) {
        IdRef id = ir_inst(ir, inst)->result;
        uint32_t storage = (uint32_t)ir_arg_literal(ir, inst, 0);
        if (ir_inst(ir, inst)->opcode != SpvOpVariable || !layout_is_explicit(storage))
            continue;
        Decoration set = annotation_find(ir, id, ANNOTATION_NO_MEMBER, SpvDecorationDescriptorSet);
        Decoration binding = annotation_find(ir, id, ANNOTATION_NO_MEMBER, SpvDecorationBinding);
        array_push(buffers, (RunBuffer){storage == SpvStorageClassPushConstant,
                                        (uint32_t)annotation_parameter(ir, set),
                                        (uint32_t)annotation_parameter(ir, binding),
                                        {(const char *)words, FILLED_BYTES}});
    }
}

static void open_run(Witnesses *witnesses, Search *search, InstRef entry_point) {
    const Ir *ir = search->ir;
    Arena arena = {0};
    FilledBuffers buffers = {0};
    if (witnesses->attempt & WITH_FILLED_BUFFERS)
        fill_buffers(&arena, search, &buffers);
    RunInputs inputs = {
        .entry = ir_id_name(ir, ir_arg_id(ir, entry_point, 1)),
        .buffers = buffers.items,
        .buffer_count = buffers.count,
        .subgroup_size = witnesses->attempt & WITH_LARGE_SUBGROUPS ? MAX_SUBGROUP_SIZE : 0,
        .max_steps = MAX_STEPS_OF_RUN,
        .traces = search->barriers.count,
    };
    witnesses->run = run_open(ir, &inputs);
    witnesses->runs++;
    search->work += ir_count(ir);
    array_free(&buffers);
    arena_free(&arena);
}

static void close_run(Witnesses *witnesses, Search *search) {
    RunState state = run_state(witnesses->run);
    if (state == RUN_FINISHED || state == RUN_ABORTED) {
        if (!(witnesses->attempt & WITH_LARGE_SUBGROUPS))
            clear_barriers(search, witnesses->run);
        collect_races(witnesses, search);
    }
    if (witnesses->attempt & WITH_LARGE_SUBGROUPS)
        witnesses->races.count = 0;
    run_free(witnesses->run);
    witnesses->run = NULL;
}

static bool needs_runs(const Search *search) {
    uint64_t count = invocations(search);
    return count > 1 && count <= MAX_WORKGROUP_SIZE &&
           ir_count(search->ir) <= MAX_INSTRUCTIONS_RUN &&
           ir_count(search->ir) * count <= MAX_REGISTERS_RUN &&
           (search->writes_shared_memory || has_decidable_barrier(search));
}

bool witness_advance(Witnesses *witnesses, Search *search, uint32_t budget) {
    const Ir *ir = search->ir;
    InstList preamble = ir_preamble(ir);
    if (!witnesses->runs && !needs_runs(search))
        return true;
    while (witnesses->next < preamble.count) {
        InstRef inst = preamble.items[witnesses->next];
        uint32_t model = (uint32_t)ir_arg_literal(ir, inst, 0);
        if (search->work >= budget)
            return false;
        if (!witnesses->run && witnesses->runs < MAX_RUNS &&
            ir_inst(ir, inst)->opcode == SpvOpEntryPoint && workgroup_is_in_model(model) &&
            run_supports(model) && is_worth_trying(witnesses, search)) {
            open_run(witnesses, search, inst);
            continue;
        }
        if (witnesses->run) {
            uint64_t before = run_steps(witnesses->run);
            RunUntil until = {.budget = (budget - search->work) * STEPS_PER_UNIT};
            if (run_advance(witnesses->run, &until) == RUN_PAUSED)
                return false;
            search->work += (run_steps(witnesses->run) - before) / STEPS_PER_UNIT;
            close_run(witnesses, search);
        }
        witnesses->attempt = (witnesses->attempt + 1) % ATTEMPT_COUNT;
        witnesses->next += !witnesses->attempt;
    }
    return true;
}
