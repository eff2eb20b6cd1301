/* Instructions that need something to be uniform, where it is known not to be. */
#include "analysis/check/hazards/search.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/capability.h"
#include "analysis/ir/entry_point.h"
#include "analysis/ir/pointer.h"

enum {
    COST_OF_REPORT = 50,
    /* A smaller workgroup is often meant to be one subgroup. */
    COMMON_SUBGROUP_SIZE = 32,
};

static bool is_refuted(Search *search, InstRef inst, CauseRef ref) {
    Module *module = search->findings->module;
    return uniformity_never_runs(module, inst, &search->work) ||
           uniformity_is_refuted(module, search->uniformity, ref, &search->work);
}

static Diagnostic *report(Search *search, CheckCode code, Anchor place, CauseRef cause,
                          const char *problem) {
    enum { LONGEST_CODE = 120 };
    Findings *findings = search->findings;
    if (findings->problems >= FINDINGS_LIMIT)
        return findings_add(findings, code, place, "%s", problem);
    search->work += COST_OF_REPORT;
    Arena arena = {0};
    Layouts *layouts = findings_layouts(findings);
    Viewer viewer;
    viewer_open(&viewer, findings->module, layouts, &arena);
    Reasons reasons = reasons_for(&viewer, search->uniformity, cause);
    Diagnostic *diagnostic = findings_add(findings, code, place, "%s%s%s", problem,
                                          reasons.source.length ? ": that depends on " : "",
                                          findings_escape(findings, reasons.source, LONGEST_CODE));
    for (const Reason *reason = reasons.items; reason < reasons.items + reasons.count; reason++) {
        const char *text =
            findings_format(findings, "%s%s%s", reason->before,
                            findings_escape(findings, reason->code, LONGEST_CODE), reason->after);
        findings_relate_inst(findings, diagnostic, reason->inst, text);
    }
    viewer_close(&viewer);
    arena_free(&arena);
    return diagnostic;
}

static CauseRef control_of(const Search *search, InstRef inst) {
    return uniformity_of(search->uniformity, ir_inst(search->ir, inst)->block);
}

static Variance variance_of(const Search *search, CauseRef cause) {
    return uniformity_cause(search->uniformity, cause).variance;
}

/* Barriers */

static void check_barrier(Search *search, InstRef inst) {
    const Ir *ir = search->ir;
    InstRef scope = ir_definition(ir, ir_arg_id(ir, inst, 0));
    CauseRef control = control_of(search, inst);
    Variance variance = variance_of(search, control);
    if (!(variance & VARIES_IN_WORKGROUP) || ir_inst(ir, scope)->opcode != SpvOpConstant ||
        ir_arg_literal(ir, scope, 0) != SpvScopeWorkgroup)
        return;
    const Workgroup *workgroup = &facts_globals(search->findings->module)->workgroup;
    uint64_t size = workgroup_invocations(workgroup);
    bool is_stated = size && !workgroup_assumes(workgroup);
    if (is_stated && size <= (variance & VARIES_IN_SUBGROUP ? 1 : COMMON_SUBGROUP_SIZE))
        return;
    if (!is_refuted(search, inst, control))
        array_push(&search->barriers, (Suspect){.inst = inst, .cause = control});
}

void divergence_report_barrier(Search *search, Suspect barrier) {
    report(search, CHECK_DIVERGENT_BARRIER, findings_at_inst(search->findings, barrier.inst),
           barrier.cause, "only some of the workgroup may reach this barrier");
}

/* Derivatives */

/* The derivative of what the whole quad agrees on is zero, whoever takes part. */
static void check_derivative(Search *search, InstRef inst) {
    const Ir *ir = search->ir;
    CauseRef control = control_of(search, inst);
    bool samples = ir_arg_count(ir, inst) > 1;
    if (!(variance_of(search, control) & VARIES_IN_QUAD) ||
        !(variance_of_id(search, ir_arg_id(ir, inst, samples)) & MAY_VARY_IN_QUAD) ||
        is_refuted(search, inst, control))
        return;
    Findings *findings = search->findings;
    const char *problem = findings_format(findings, "%s %s, but only part of the quad may reach it",
                                          findings_opcode(findings, inst),
                                          samples ? "takes its level of detail from derivatives"
                                                  : "reads the neighbouring fragments");
    report(search, CHECK_DIVERGENT_DERIVATIVE, findings_at_inst(findings, inst), control, problem);
}

/* Descriptors */

typedef struct Descriptor {
    CauseRef cause; /* of which one it is */
    uint32_t capability;
} Descriptor;

/* 0 for anything but an image or a sampled image. */
static uint32_t capability_for_image(const Ir *ir, const Type *type) {
    static const uint32_t capabilities[RESOURCE_PUSH_CONSTANTS] = {
        [RESOURCE_SAMPLED_IMAGE] = SpvCapabilitySampledImageArrayNonUniformIndexing,
        [RESOURCE_COMBINED_IMAGE_SAMPLER] = SpvCapabilitySampledImageArrayNonUniformIndexing,
        [RESOURCE_STORAGE_IMAGE] = SpvCapabilityStorageImageArrayNonUniformIndexing,
        [RESOURCE_UNIFORM_TEXEL_BUFFER] = SpvCapabilityUniformTexelBufferArrayNonUniformIndexing,
        [RESOURCE_STORAGE_TEXEL_BUFFER] = SpvCapabilityStorageTexelBufferArrayNonUniformIndexing,
        [RESOURCE_INPUT_ATTACHMENT] = SpvCapabilityInputAttachmentArrayNonUniformIndexing,
    };
    return capabilities[entry_point_opaque_kind(ir, type)];
}

static Descriptor descriptor_behind(const Search *search, IdRef pointer) {
    const Ir *ir = search->ir;
    InstRef inst = ir_definition(ir, pointer);
    if (ir_inst(ir, inst)->opcode == SpvOpImageTexelPointer) {
        InstRef image = ir_definition(ir, ir_arg_id(ir, inst, 0));
        return (Descriptor){
            uniformity_of(search->uniformity, image),
            capability_for_image(ir, type_pointee(ir, type_of(ir, ir_inst(ir, image)->result)))};
    }
    for (unsigned depth = 0; depth < POINTER_MAX_DEPTH && pointer_derives(ir, inst); depth++) {
        CauseRef cause = uniformity_of_buffer(search->uniformity, inst);
        IdRef base = ir_arg_id(ir, inst, 0);
        inst = ir_definition(ir, base);
        if (!cause)
            continue;
        const Type *block = type_pointee(ir, type_of(ir, base))->element;
        bool is_storage = type_of(ir, base)->storage == SpvStorageClassStorageBuffer ||
                          layout_block_kind(findings_layouts(search->findings), block) ==
                              SpvDecorationBufferBlock;
        return (Descriptor){cause, is_storage ? SpvCapabilityStorageBufferArrayNonUniformIndexing
                                              : SpvCapabilityUniformBufferArrayNonUniformIndexing};
    }
    return (Descriptor){0};
}

/* Adds the value numbers that the branch into a block has compared for equality. */
static void note_equality(Search *search, const Cfg *cfg, BlockRef block, Map *numbers) {
    const Ir *ir = search->ir;
    InstRef branch = cfg->blocks[cfg->blocks[block].predecessors.items[0]].terminator;
    InstRef test = ir_definition(ir, ir_arg_id(ir, branch, 0));
    bool holds = cfg_block_named(cfg, ir, ir_arg_id(ir, branch, 1)) == block;
    if (!uniformity_equates(ir, test, holds))
        return;
    for (uint32_t arg = 0; arg < 2; arg++) {
        InstRef operand = ir_definition(ir, ir_arg_id(ir, test, arg));
        map_put(numbers, facts_of(search->findings->module, operand).number, true);
    }
}

/* Whether the index is tested by a guard such as `i == material`, though it is loaded or computed
 * anew behind that. */
static bool is_singled_out(Search *search, InstRef inst, CauseRef ref) {
    enum { MAX_GUARDS = 32 };
    const Ir *ir = search->ir;
    Module *module = search->findings->module;
    const Cfg *cfg = facts_cfg(module, ir_inst(ir, inst)->function);
    Map numbers = {0};
    BlockRef block = cfg->blocks[cfg_block_of(cfg, ir, inst)].guarded;
    for (unsigned i = 0; block && i < MAX_GUARDS; i++) {
        note_equality(search, cfg, block, &numbers);
        block = cfg->blocks[dom_parent(cfg->dominators, block)].guarded;
    }
    bool found = false;
    for (unsigned walked = 0; numbers.count && ref && !found && walked < MAX_CAUSES_WALKED;
         walked++) {
        Cause cause = uniformity_cause(search->uniformity, ref);
        bool is_here = ir_inst(ir, cause.inst)->function == cfg->function;
        NodeRef number = is_here ? facts_of(module, cause.inst).number : 0;
        found = number && map_get(&numbers, number);
        ref = cause.from;
    }
    map_free(&numbers);
    return found;
}

/* Handles that are made from numbers, or taken from a heap, need no decoration. */
static bool has_only_bound_descriptors(const Ir *ir) {
    enum { CAPABILITY_DESCRIPTOR_HEAP = 5128 };
    return !ir_declares_capability(ir, SpvCapabilityBindlessTextureNV) &&
           !ir_declares_capability(ir, (SpvCapability)CAPABILITY_DESCRIPTOR_HEAP);
}

/* Vulkan asks for the decoration on the very operand that the access goes through, unless each
 * subgroup agrees on the resource (VUID-RuntimeSpirv-subgroupSize-10149). */
static void check_resource(Search *search, InstRef inst, uint32_t arg) {
    const Ir *ir = search->ir;
    IdRef id = ir_arg_id(ir, inst, arg);
    CauseRef cause = uniformity_of(search->uniformity, ir_definition(ir, id));
    if (!(variance_of(search, cause) & VARIES_IN_SUBGROUP))
        return;
    const Type *type = type_of(ir, id);
    Descriptor descriptor = type_is(type, TYPE_POINTER)
                                ? descriptor_behind(search, id)
                                : (Descriptor){cause, capability_for_image(ir, type)};
    if (!descriptor.capability || !(variance_of(search, descriptor.cause) & VARIES_IN_SUBGROUP) ||
        map_get(&search->undecorated, id) || annotation_has(ir, id, SpvDecorationNonUniform) ||
        !has_only_bound_descriptors(ir) || is_refuted(search, inst, descriptor.cause) ||
        is_singled_out(search, inst, descriptor.cause))
        return;
    map_put(&search->undecorated, id, true);
    Findings *findings = search->findings;
    const char *problem =
        findings_format(findings,
                        "%s lacks the decoration NonUniform, but invocations may each pick "
                        "another resource",
                        findings_id(findings, id));
    report(search, CHECK_MISSING_NONUNIFORM, findings_at(findings, ir_arg(ir, inst, arg)),
           descriptor.cause, problem)
        ->feature = capability_entry(descriptor.capability);
}

/* Whether it goes to what its first operand stands for, and does not just hand that on. */
static bool accesses_resource(const Ir *ir, InstRef inst, OpcodeFlags flags) {
    const Inst *record = ir_inst(ir, inst);
    if (flags & OP_TERMINATOR)
        return false;
    if (flags & (OP_READS | OP_WRITES) || record->opcode == SpvOpArrayLength)
        return true;
    return type_is(type_of(ir, ir_arg_id(ir, inst, 0)), TYPE_OTHER) &&
           !type_is(type_declared(ir, record->type), TYPE_OTHER) &&
           record->opcode != SpvOpCompositeConstruct && record->opcode != SpvOpCompositeInsert;
}

void divergence_check(Search *search, InstRef inst, unsigned stages) {
    const Ir *ir = search->ir;
    OpcodeFlags flags = ir_flags(ir, inst);
    if (stages & STAGE_HAS_WORKGROUPS && flags & OP_BARRIER && flags & OP_NEEDS_WORKGROUP)
        check_barrier(search, inst);
    if (stages & STAGE_HAS_QUADS && flags & OP_NEEDS_QUAD)
        check_derivative(search, inst);
    if (stages & STAGE_HAS_DESCRIPTORS && accesses_resource(ir, inst, flags)) {
        check_resource(search, inst, 0);
        if (ir_inst(ir, inst)->opcode == SpvOpCopyMemory)
            check_resource(search, inst, 1);
    }
}
