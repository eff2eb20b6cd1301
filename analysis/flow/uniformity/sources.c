/* Where variance comes from: built-ins, inputs, and memory that others may write. */
#include "analysis/flow/uniformity/tracer.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/pointer.h"

enum {
    OF_INVOCATION = MAY_VARY_IN_WORKGROUP | VARIES_IN_WORKGROUP, /* alike in each workgroup */
    OF_SUBGROUP = MAY_VARY_BY_SUBGROUP | VARIES_BY_SUBGROUP,
    /* The invocations of a subgroup read memory in one step. */
    OF_SHARED_MEMORY = VARIANCE_OF_SUBGROUPS & VARIANCE_UNSURE,
    IS_CACHED = 1 << 8,
};

/* The one SpvExecutionModel of the entry points that list it; else SpvExecutionModelMax. */
static uint64_t stage_of(const Ir *ir, IdRef variable) {
    uint64_t stage = SpvExecutionModelMax;
    IR_EACH_USE (use, ir, variable) {
        if (ir_inst(ir, use->inst)->opcode != SpvOpEntryPoint)
            continue;
        if (stage != SpvExecutionModelMax && stage != ir_arg_literal(ir, use->inst, 0))
            return SpvExecutionModelMax;
        stage = ir_arg_literal(ir, use->inst, 0);
    }
    return stage;
}

static Variance of_built_in(uint32_t built_in, uint64_t stage) {
    switch (built_in) {
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInGlobalSize:
    case SpvBuiltInGlobalOffset:
    case SpvBuiltInWorkDim:
    case SpvBuiltInEnqueuedWorkgroupSize:
    case SpvBuiltInSubgroupMaxSize:
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInDeviceIndex:
    case SpvBuiltInPatchVertices:
    case SpvBuiltInLaunchSizeKHR:
        return VARIES_WITH_DATA;
    case SpvBuiltInWorkgroupId:
        return MAY_VARY_BY_WORKGROUP;
    case SpvBuiltInWorkgroupSize:
    case SpvBuiltInNumSubgroups:
        return stage == SpvExecutionModelKernel ? VARIANCE_OF_WORKGROUPS : 0;
    case SpvBuiltInSubgroupSize:
        return stage == SpvExecutionModelGLCompute ? 0 : OF_SHARED_MEMORY;
    case SpvBuiltInSubgroupId:
        return OF_SUBGROUP;
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
    case SpvBuiltInInvocationId:
        return OF_INVOCATION;
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInGlobalLinearId:
        return OF_INVOCATION | MAY_VARY_BY_WORKGROUP;
    case SpvBuiltInPrimitiveId:
        if (stage == SpvExecutionModelTessellationControl)
            return VARIANCE_OF_WORKGROUPS;
        return VARIANCE_OF_QUADS;
    case SpvBuiltInFrontFacing:
        return VARIANCE_OF_QUADS;
    case SpvBuiltInViewIndex:
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex:
        return VARIANCE_OF_QUADS & VARIANCE_UNSURE;
    case SpvBuiltInVertexId:
    case SpvBuiltInVertexIndex:
    case SpvBuiltInInstanceId:
    case SpvBuiltInInstanceIndex:
    case SpvBuiltInFragCoord:
    case SpvBuiltInPointCoord:
    case SpvBuiltInTessCoord:
    case SpvBuiltInBaryCoordKHR:
    case SpvBuiltInBaryCoordNoPerspKHR:
    case SpvBuiltInLaunchIdKHR:
    case SpvBuiltInInstanceCustomIndexKHR:
    case SpvBuiltInRayGeometryIndexKHR:
    case SpvBuiltInWorldRayDirectionKHR:
    case SpvBuiltInObjectRayDirectionKHR:
        return VARIANCE_ALL;
    default:
        return VARIANCE_UNSURE;
    }
}

static void note_interpolation(void *data, Decoration decoration) {
    Variance *variance = data;
    if (decoration.kind == SpvDecorationFlat || decoration.kind == SpvDecorationPerVertexKHR ||
        decoration.kind == SpvDecorationPerPrimitiveEXT)
        *variance &= decoration.member == ANNOTATION_NO_MEMBER ? VARIANCE_OF_QUADS
                                                               : ~(unsigned)VARIES_IN_QUAD;
    if (decoration.kind == SpvDecorationBuiltIn)
        *variance &= VARIANCE_UNSURE;
}

static Variance of_input(const Tracer *tracer, IdRef variable) {
    const Ir *ir = tracer->ir;
    const Global *global = globals_get(tracer->globals, variable);
    uint64_t stage = stage_of(ir, variable);
    if (global->is_built_in)
        return of_built_in(global->built_in, stage);
    if (stage != SpvExecutionModelVertex && stage != SpvExecutionModelFragment)
        return VARIANCE_UNSURE;
    Variance variance = VARIANCE_ALL;
    const Type *held = type_innermost(type_pointee(ir, type_of(ir, variable)));
    annotation_visit(ir, variable, note_interpolation, &variance);
    if (held)
        annotation_visit(ir, held->id, note_interpolation, &variance);
    return variance;
}

/* For loads from one address. */
static Variance of_storage(uint32_t storage) {
    switch (storage) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
        return VARIES_WITH_DATA;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return OF_SHARED_MEMORY;
    default:
        return VARIANCE_UNSURE;
    }
}

static Variance of_variable(Tracer *tracer, IdRef variable, uint32_t storage) {
    uint32_t variance = map_get(&tracer->variances, variable);
    if (variance)
        return (Variance)variance;
    const Global *global = globals_get(tracer->globals, variable);
    bool is_buffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
    variance = storage == SpvStorageClassInput ? of_input(tracer, variable) : of_storage(storage);
    if (is_buffer && !(global->memory & (MEMORY_CHANGING | MEMORY_ALIASED | MEMORY_COHERENT)) &&
        (global->is_read_only || pointer_is_only_read(tracer->ir, variable)))
        variance = VARIES_WITH_DATA;
    map_put(&tracer->variances, variable, variance | IS_CACHED);
    return (Variance)variance;
}

/* An invocation's id is the same throughout a workgroup that is one wide in that dimension. */
static CauseRef load_axis(Tracer *tracer, InstRef inst, uint32_t built_in, uint32_t axis) {
    const Workgroup *workgroup = &tracer->globals->workgroup;
    Cause cause = {inst, .kind = CAUSE_VALUE, .alignment.offset = 1 << axis,
                   .variance = of_built_in(built_in, SpvExecutionModelMax)};
    if (built_in == SpvBuiltInFragCoord)
        cause.alignment.offset = axis < 2 ? OFFSET_BY_PIXEL : 0;
    else if (built_in == SpvBuiltInLocalInvocationIndex)
        cause.alignment.offset =
            ALONG_INDEX | (workgroup_invocations(workgroup) == workgroup->size[0]);
    else if (workgroup->size[axis] == 1 && !workgroup->assumes[axis])
        cause.variance &= VARIANCE_OF_WORKGROUPS;
    else if (axis && workgroup->size[axis] <= 1)
        cause.variance &= VARIANCE_UNSURE;
    return causes_add(&tracer->causes, cause);
}

/* How many components of the built-in say where an invocation is; 0 for any other variable. */
static uint32_t axes_of(const Global *global) {
    switch (global->is_built_in ? global->built_in : SpvBuiltInMax) {
    case SpvBuiltInLocalInvocationIndex:
        return 1;
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInLocalInvocationId:
        return WORKGROUP_DIMENSIONS;
    case SpvBuiltInFragCoord:
        return 4;
    default:
        return 0;
    }
}

static bool load_id(Tracer *tracer, InstRef inst, IdRef pointer, IdRef variable, Strands *out) {
    const Ir *ir = tracer->ir;
    const Global *global = globals_get(tracer->globals, variable);
    InstRef chain = ir_definition(ir, pointer);
    InstRef index = ir_sound_definition(ir, ir_arg_id(ir, chain, 1));
    uint64_t first = pointer == variable ? 0 : ir_arg_literal(ir, index, 0);
    if ((pointer != variable && ir_inst(ir, index)->opcode != SpvOpConstant) ||
        first >= axes_of(global) || first + out->count > axes_of(global))
        return false;
    for (uint32_t i = 0; i < out->count; i++)
        out->items[i] =
            strand_of(load_axis(tracer, inst, global->built_in, (uint32_t)first + i), 0);
    return true;
}

void sources_load(Tracer *tracer, InstRef inst, IdRef pointer, Strands *out) {
    const Ir *ir = tracer->ir;
    InstRef root = pointer_root(ir, pointer);
    IdRef variable = root && ir_is_global(ir, root) ? ir_inst(ir, root)->result : 0;
    const Type *type = type_of(ir, variable ? variable : pointer);
    uint32_t storage = type_is(type, TYPE_POINTER) ? type->storage : SpvStorageClassMax;
    if (variable && load_id(tracer, inst, pointer, variable, out))
        return;
    Variance variance = variable ? of_variable(tracer, variable, storage) : of_storage(storage);
    /* Which axis of an id it reads is not known. */
    if (variable && axes_of(globals_get(tracer->globals, variable)) > 1)
        variance &= VARIANCE_UNSURE;
    Strands place;
    tracer_operand(tracer, pointer, &place);
    CauseRef cause = tracer_cause(tracer, CAUSE_VALUE, inst);
    /* Memory on which a whole workgroup agrees is not written. */
    if (!(variance & MAY_VARY_IN_WORKGROUP))
        cause_at(&tracer->causes, cause)->loop = strands_loop(tracer, &place, 0);
    causes_raise(&tracer->causes, cause, variance, 0);
    tracer_link_all(tracer, &place, cause, VARIANCE_ALL);
    strands_fill(out, cause, out->count);
}
