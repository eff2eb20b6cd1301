/* Which uses of unset values are sure enough to report, and in what words. */
#include "analysis/cfg/loop.h"
#include "analysis/check/unset/state.h"
#include "analysis/flow/scev/scev.h"
#include "analysis/ir/entry_point.h"
#include "analysis/ir/place.h"

enum { MAX_ARGUMENTS_LOOKED_AT = 16, MAX_LATCHES = 8 };

/* Outputs */

static uint32_t built_in_of(const Ir *ir, IdRef id, uint32_t member) {
    Decoration found = annotation_find(ir, id, member, SpvDecorationBuiltIn);
    return found.inst ? (uint32_t)annotation_parameter(ir, found) : SpvBuiltInMax;
}

/* Fills `indices` with the path to one scalar, and returns its length. */
static uint32_t path_to(const Type *type, uint32_t scalar, uint32_t indices[TYPE_MAX_DEPTH]) {
    uint32_t count = 0;
    for (; type && type->depth && type->scalars <= MAX_FOLLOWED_SCALARS; count++) {
        uint32_t index = 0;
        for (; scalar >= type_member(type, index)->scalars; index++)
            scalar -= type_member(type, index)->scalars;
        indices[count] = index;
        type = type_member(type, index);
    }
    return count;
}

/* A colour often lacks an alpha that nothing blends with, and a vector its padding. */
static bool lacks_only_fourth(const Type *type, const UnsetCauses *all) {
    return type->kind == TYPE_VECTOR && all->count == 4 && !all->items[0] && !all->items[1] &&
           !all->items[2];
}

/* Whether it is a mistake to leave this scalar of an output unset. */
static bool must_be_set(const UnsetSearch *search, const UnsetCause *cause,
                        const UnsetCauses *all) {
    const Ir *ir = search->ir;
    const Type *type = place_type_held(ir, cause->source);
    uint32_t indices[TYPE_MAX_DEPTH] = {0};
    path_to(type, cause->scalar, indices);
    uint32_t built_in = built_in_of(ir, cause->source, ANNOTATION_NO_MEMBER);
    if (built_in == SpvBuiltInMax && type_innermost(type)->kind == TYPE_STRUCT)
        built_in = built_in_of(ir, type_innermost(type)->id, indices[0]);
    Portion portion = portion_whole(type);
    if (type->kind == TYPE_STRUCT)
        portion = portion_step(portion, type, indices[0]);
    CauseRef common = contents_common_cause(search, all->items + portion.first, portion.count);
    bool is_never_written = cause_is_sure(search, common);
    /* A built-in that is never written has a default, or is left to a later stage. */
    if (built_in != SpvBuiltInMax)
        return search->owns_outputs && !is_never_written &&
               (built_in == SpvBuiltInPosition || built_in == SpvBuiltInFragDepth);
    /* A stage that writes nothing at all emits nothing. */
    if (!search->owns_outputs)
        return search->stores_output &&
               cause_is_sure(search, contents_common_cause(search, all->items, all->count));
    if (lacks_only_fourth(type, all))
        return false;
    /* A vertex that is culled gets a position, and no more. */
    return !cause->occasion || search->occasions.items[cause->occasion].does_nothing_else ||
           ir_arg_literal(ir, search->entry_point, 0) == SpvExecutionModelFragment;
}

void unset_take_outputs(UnsetSearch *search) {
    const Ir *ir = search->ir;
    for (uint32_t i = ENTRY_POINT_FIRST_VARIABLE; i < ir_arg_count(ir, search->entry_point); i++) {
        uint32_t number = search->holdings[ir_arg_id(ir, search->entry_point, i)].variable;
        FollowedVariable variable = search->variables.items[number];
        if (variable.storage != SpvStorageClassOutput)
            continue;
        UnsetCauses causes;
        contents_unpack(search, locals_get(&search->store, search->now, number), variable.scalars,
                        &causes);
        if (ir_arg_literal(ir, search->entry_point, 0) != SpvExecutionModelFragment &&
            !annotation_has(ir, variable.id, SpvDecorationBuiltIn) &&
            lacks_only_fourth(place_type_held(ir, variable.id), &causes))
            continue;
        bool is_whole = contents_common_cause(search, causes.items, causes.count);
        for (uint32_t j = 0; j < causes.count; j++) {
            UnsetCause cause = *cause_at(search, causes.items[j]);
            bool is_left = cause.source == variable.id && !cause.is_computed;
            if (!causes.items[j] ||
                (is_left && (search->findings->errors || !must_be_set(search, &cause, &causes))))
                continue;
            cause.read = is_left ? NULL : cause.read;
            cause.is_whole = is_left ? is_whole : cause.is_whole && (is_whole || cause.is_computed);
            array_push(&search->uses,
                       (UnsetUse){cause_add(search, cause), 0, 0, is_left ? 0 : cause.store,
                                  "it is stored in an output here"});
        }
    }
}

/* Whether a use happens */

typedef struct Point {
    ActivationRef activation;
    BlockRef block;
} Point;

static const UnsetCall *activation_at(const UnsetSearch *search, Point point) {
    return &search->activations.items[point.activation];
}

static Point call_of(const UnsetSearch *search, Point point) {
    return (Point){activation_at(search, point)->caller, activation_at(search, point)->call_block};
}

static bool follows(const UnsetSearch *search, Point point, BlockRef earlier) {
    return dom_dominates(
        facts_post_dominators(search->module, activation_at(search, point)->function), point.block,
        earlier);
}

static const Cfg *cfg_at(const UnsetSearch *search, Point point) {
    return facts_cfg(search->module, activation_at(search, point)->function);
}

/* Whether nothing more need be decided to get from the occasion to the use. */
static bool leads_to(const UnsetSearch *search, Occasion occasion, Point use) {
    Point at = {occasion.activation, occasion.block};
    while (at.activation != use.activation) {
        if (activation_at(search, at)->depth >= activation_at(search, use)->depth) {
            if (cfg_at(search, at)->blocks[at.block].loop)
                return false;
            at = call_of(search, at);
        } else {
            if (!follows(search, use, 1))
                return false;
            use = call_of(search, use);
        }
    }
    if (!at.activation)
        return true;
    const Cfg *cfg = cfg_at(search, at);
    LoopRef loop = cfg->blocks[at.block].loop;
    if (loop) {
        BlockList latches = loop_latches(cfg, loop);
        if (!cfg_loop_contains(cfg, loop, use.block) || latches.count > MAX_LATCHES)
            return false;
        ARRAY_EACH (latch, latches)
            if (!dom_dominates(cfg->dominators, use.block, *latch))
                return false;
    }
    return !occasion.decision || follows(search, use, at.block);
}

/* A callee's facts hold for all of its callers, so a known argument may decide more than they say.
 */
static bool has_known_argument(const UnsetSearch *search, Point point) {
    for (; point.activation; point = call_of(search, point)) {
        InstRef call = activation_at(search, point)->call;
        for (uint32_t i = 0; call && i + 1 < ir_arg_count(search->ir, call); i++)
            if (i == MAX_ARGUMENTS_LOOKED_AT || facts_argument(search->module, call, i))
                return true;
    }
    return false;
}

static bool may_run(const UnsetSearch *search, Point point) {
    for (; point.activation; point = call_of(search, point))
        if (!facts_liveness(search->module, activation_at(search, point)->function, point.block)
                 .executable)
            return false;
    return true;
}

static bool goes_both_ways(const UnsetSearch *search, Occasion occasion) {
    const Ir *ir = search->ir;
    InstRef function = ir_inst(ir, occasion.decision)->function;
    Point point = {occasion.activation, 0};
    point.block = cfg_block_of(cfg_at(search, point), ir, occasion.decision);
    if (!may_run(search, point) || has_known_argument(search, point))
        return false;
    InstRef definition = ir_definition(ir, ir_arg_id(ir, occasion.decision, 0));
    Fact condition = facts_of(search->module, definition);
    if (condition.value || !condition.number)
        return false;
    ScevSource source = facts_view(search->module, function);
    Truth truth;
    Scev scev;
    do {
        scev_start(&scev, &source, true);
        truth = scev_decide(&scev, condition.number, point.block);
        scev_free(&scev);
    } while (facts_extend_view(search->module, &source, scev.awaited));
    return truth == TRUTH_UNKNOWN;
}

static bool happens(const UnsetSearch *search, const UnsetCause *cause, Point use) {
    Occasion occasion = search->occasions.items[cause->occasion];
    if (cause->occasion && !leads_to(search, occasion, use))
        return false;
    /* A caller may pass what is unset, together with a flag that says not to use it. */
    for (Point at = use; at.activation > cause->activation; at = call_of(search, at))
        if (!follows(search, at, 1) && has_known_argument(search, at))
            return false;
    return may_run(search, use) && (!occasion.decision || goes_both_ways(search, occasion));
}

/* Words */

static const char *name_of(const UnsetSearch *search, const UnsetCause *cause, bool is_variable) {
    if (!is_variable)
        return findings_id(search->findings, cause->source);
    uint32_t indices[TYPE_MAX_DEPTH];
    Place place = {.id = cause->source, .is_memory = true, .indices = indices};
    Layouts *layouts = findings_layouts(search->findings);
    place.count = path_to(place_type_held(search->ir, place.id), cause->scalar, indices);
    if (cause->is_whole)
        place.count = place.count && layout_is_anonymous(layouts, place.id);
    Builder name = {0};
    place_write(&name, layouts, place);
    return builder_finish(&name, &search->findings->arena).data;
}

static void relate(Findings *findings, Diagnostic *diagnostic, InstRef inst, const char *message) {
    if (inst && inst != diagnostic->inst)
        findings_relate_inst(findings, diagnostic, inst, message);
}

static void report(const UnsetSearch *search, const UnsetCause *cause, UnsetUse use) {
    Findings *findings = search->findings;
    FollowedVariable variable = search->variables.items[search->holdings[cause->source].variable];
    Occasion occasion = search->occasions.items[cause->occasion];
    const char *name = name_of(search, cause, variable.id);
    const char *when = !cause->occasion    ? ""
                       : occasion.decision ? " on one path"
                                           : " in the first iteration";
    CheckCode code =
        variable.storage == SpvStorageClassOutput ? CHECK_UNSET_OUTPUT : CHECK_UNSET_LOCAL;
    InstRef source = ir_definition(search->ir, cause->source);
    Diagnostic *diagnostic;
    if (!cause->read)
        diagnostic = findings_add(findings, code, findings_at_inst(findings, source),
                                  "the output %s is %s%s", name,
                                  cause->occasion ? "not written" : "never written", when);
    else if (variable.id)
        diagnostic = findings_add(findings, code, findings_at(findings, cause->read),
                                  "%s is read before anything is stored in it%s%s", name,
                                  cause->occasion ? "," : "", when);
    else
        diagnostic = findings_add(findings, code, findings_at(findings, cause->read),
                                  "%s is undefined, and is used%s", name, when);
    findings_relate_definition(findings, diagnostic, cause->source);
    Point point = {occasion.activation, occasion.block};
    if (occasion.decision)
        relate(findings, diagnostic, occasion.decision, "one side of this choice sets no value");
    else if (cause->occasion)
        relate(findings, diagnostic, cfg_at(search, point)->blocks[point.block].label,
               "this loop sets it only for its later iterations");
    relate(findings, diagnostic, use.inst, use.what);
    if (!cause->read)
        relate(findings, diagnostic, search->entry_point, "it is an output of this entry point");
    if (!occasion.decision)
        point = (Point){use.activation, use.block};
    for (; point.activation; point = call_of(search, point))
        if (point.activation > cause->activation)
            relate(findings, diagnostic, activation_at(search, point)->call, "through this call");
}

void unset_judge(UnsetSearch *search, UnsetUse use) {
    const UnsetCause *cause = cause_at(search, use.cause);
    /* One OpUndef stands for all of an optimiser's unset variables of a type. */
    bool is_variable = search->holdings[cause->source].variable;
    uint64_t key = map_pair(cause->source, is_variable || !cause->read ? 0 : cause->read->inst);
    if (map_get(&search->reported, key) ||
        !happens(search, cause, (Point){use.activation, use.block}))
        return;
    map_put(&search->reported, key, true);
    report(search, cause, use);
}
