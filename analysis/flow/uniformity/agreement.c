/* The graph of causes knows no values. The sweep may know that a step never runs, or that it is the
 * same for all, as `gl_LocalInvocationID.x < 64` is in a workgroup of 64. Warnings, hints, hover
 * and graphs all ask here before they say that something differs. */
#include "analysis/flow/uniformity/tracer.h"

/* Of a cause and those that it comes from. They are kept, since many chains share their start. */
enum { VERDICT_OPEN, VERDICT_STANDS, VERDICT_REFUTED };

typedef struct Judge {
    Module *module;
    const Ir *ir;
    const Uniformity *uniformity;
} Judge;

/* The warnings of single functions have swept the large ones, and those keep their facts. */
static void sweep(Module *module, InstRef inst, uint64_t *work) {
    enum { SLICE = 1000 };
    InstRef function = ir_inst(module_ir(module), inst)->function;
    while (work && function && !facts_advance(module, function, SLICE))
        *work += SLICE;
}

/* A default of one invocation is a placeholder, under which everything is constant. */
static bool has_placeholder_size(const Module *module) {
    const Workgroup *workgroup = &facts_globals(module)->workgroup;
    return workgroup_invocations(workgroup) == 1 && workgroup_assumes(workgroup);
}

bool uniformity_never_runs(Module *module, InstRef inst, uint64_t *work) {
    const Ir *ir = module_ir(module);
    InstRef function = ir_inst(ir, inst)->function;
    sweep(module, inst, work);
    BlockRef block = cfg_block_of(facts_cfg(module, function), ir, inst);
    return !has_placeholder_size(module) && !facts_liveness(module, function, block).executable;
}

static bool is_known_to_differ(const Judge *judge, IdRef id) {
    return uniformity_variance(judge->uniformity, ir_definition(judge->ir, id)) &
           VARIES_IN_WORKGROUP;
}

/* The operand of a sum or a difference to which it adds what is not known to differ; or 0. */
static IdRef varying_term(const Judge *judge, InstRef inst) {
    uint32_t opcode = ir_inst(judge->ir, inst)->opcode;
    IdRef left = ir_arg_id(judge->ir, inst, 0), right = ir_arg_id(judge->ir, inst, 1);
    bool adds = opcode == SpvOpIAdd || opcode == SpvOpFAdd;
    if (!adds && opcode != SpvOpISub && opcode != SpvOpFSub)
        return 0;
    if (!is_known_to_differ(judge, right))
        return left;
    return adds && !is_known_to_differ(judge, left) ? right : 0;
}

/* The number of the value that `id` is an offset from. A loop's counter stands for its start. */
static NodeRef base_of(const Judge *judge, IdRef id) {
    enum { MAX_OFFSETS = 16 };
    Module *module = judge->module;
    NodeRef number = 0;
    for (unsigned i = 0; id && i < MAX_OFFSETS; i++) {
        InstRef inst = ir_definition(judge->ir, id);
        Fact fact = facts_of(module, inst);
        if (!fact.number || ir_is_global(judge->ir, inst))
            return 0;
        const Graph *graph = facts_graph(module, ir_inst(judge->ir, inst)->function);
        number = fact.number;
        if (node_at(graph, number)->code == NODE_CARRIED) {
            number = node_args(graph, number)[0];
            id = facts_holder(module, inst, number);
        } else {
            id = fact.redundant_with ? ir_inst(judge->ir, fact.redundant_with)->result
                                     : varying_term(judge, inst);
        }
    }
    return number;
}

/* In `for (i = first; i < first + 4; i++)` all go round alike, whatever `first` is. */
static bool compares_offsets(const Judge *judge, InstRef inst) {
    if (!(ir_flags(judge->ir, inst) & OP_COMPARES))
        return false;
    NodeRef base = base_of(judge, ir_arg_id(judge->ir, inst, 0));
    return base && base == base_of(judge, ir_arg_id(judge->ir, inst, 1));
}

/* Whether it equals an earlier result that is not known to differ. One in a loop that has since
 * been left does not count, as invocations may have left in different iterations. */
static bool equals_agreed(const Judge *judge, InstRef inst) {
    const Ir *ir = judge->ir;
    InstRef earlier = facts_of(judge->module, inst).redundant_with;
    if (!ir_inst(ir, earlier)->function || is_known_to_differ(judge, ir_inst(ir, earlier)->result))
        return false;
    const Cfg *cfg = facts_cfg(judge->module, ir_inst(ir, inst)->function);
    LoopRef loop = cfg->blocks[cfg_block_of(cfg, ir, earlier)].loop;
    return !loop || cfg_loop_contains(cfg, loop, cfg_block_of(cfg, ir, inst));
}

/* In `n = count; if (id < 3) n *= 1;` both paths bring one value to the join. */
static bool reads_idle_join(const Judge *judge, Cause cause) {
    if (uniformity_cause(judge->uniformity, cause.from).kind != CAUSE_JOIN)
        return false;
    bool is_idle = false;
    for (uint32_t arg = 0; arg < ir_arg_count(judge->ir, cause.inst); arg++) {
        IdRef id = ir_arg_id(judge->ir, cause.inst, arg);
        InstRef operand = ir_definition(judge->ir, id);
        if (!type_of(judge->ir, id) || !is_known_to_differ(judge, id))
            continue;
        is_idle = equals_agreed(judge, operand);
        if (!is_idle)
            break;
    }
    return is_idle;
}

static bool refutes_step(const Judge *judge, Cause cause, uint64_t *work) {
    const Ir *ir = judge->ir;
    if (!ir_inst(ir, cause.inst)->block || cause.kind == CAUSE_JOIN)
        return false;
    InstRef result =
        cause.kind == CAUSE_BRANCH ? ir_definition(ir, ir_arg_id(ir, cause.inst, 0)) : cause.inst;
    if (uniformity_never_runs(judge->module, cause.inst, work) || compares_offsets(judge, result) ||
        reads_idle_join(judge, cause))
        return true;
    const Value *value = facts_of(judge->module, result).value;
    return has_placeholder_size(judge->module) ? value_is_exact(value) : value && value->complete;
}

bool uniformity_is_refuted(Module *module, const Uniformity *uniformity, CauseRef ref,
                           uint64_t *work) {
    Judge judge = {module, module_ir(module), uniformity};
    uint8_t *verdicts = uniformity_verdicts(uniformity), verdict = VERDICT_OPEN;
    unsigned walked = 0;
    for (CauseRef step = ref; step && !verdict && walked < MAX_CAUSES_WALKED; walked++) {
        Cause cause = uniformity_cause(uniformity, step);
        verdict = verdicts[step];
        if (!verdict && refutes_step(&judge, cause, work))
            verdict = VERDICT_REFUTED;
        step = cause.from;
    }
    if (work)
        *work += walked;
    if (pace_has_stopped(judge.ir->pace))
        return true;
    for (; walked--; ref = uniformity_cause(uniformity, ref).from)
        verdicts[ref] = verdict ? verdict : VERDICT_STANDS;
    return verdict == VERDICT_REFUTED;
}

Variance uniformity_judged(Module *module, const Uniformity *uniformity, CauseRef ref) {
    Variance variance = uniformity_cause(uniformity, ref).variance;
    return variance & VARIES_IN_WORKGROUP && uniformity_is_refuted(module, uniformity, ref, NULL)
               ? variance & VARIANCE_UNSURE
               : variance;
}

Agreement uniformity_agreement(Module *module, const Uniformity *uniformity, InstRef inst) {
    const Ir *ir = module_ir(module);
    CauseRef cause = uniformity_of(uniformity, inst);
    Variance variance = uniformity_judged(module, uniformity, cause);
    if (opcode_has(ir_inst(ir, inst)->opcode, OP_TERMINATOR))
        inst = ir_definition(ir, ir_arg_id(ir, inst, 0));
    const Value *value = variance > VARIES_WITH_DATA ? facts_of(module, inst).value : NULL;
    return (Agreement){cause, value_is_exact(value) ? 0 : variance};
}
