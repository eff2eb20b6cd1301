#include "analysis/ir/entry_point.h"

#include "analysis/ir/annotation.h"

/* Of one variable. No device has so many. */
enum { MAX_LOCATIONS = 1024 };

InstRef entry_point_function(const Ir *ir, InstRef inst) {
    const Inst *record = ir_inst(ir, inst);
    if (record->opcode != SpvOpEntryPoint || record->flags & INST_OPAQUE)
        return 0;
    return calls_function_named(ir, ir_arg_id(ir, inst, 1));
}

bool entry_point_is_resource(uint32_t storage) {
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassAtomicCounter ||
           storage == SpvStorageClassShaderRecordBufferKHR;
}

static void add_resources(const Ir *ir, InstRef user, U32Array *variables) {
    for (uint32_t i = 0; i < ir_arg_count(ir, user); i++) {
        IdRef id = ir_arg_id(ir, user, i);
        if (!opcode_is(ir_inst(ir, ir_definition(ir, id))->opcode, FAMILY_VARIABLE))
            continue;
        const Type *type = type_of(ir, id);
        if (type_is(type, TYPE_POINTER) && entry_point_is_resource(type->storage))
            array_push(variables, ir_definition(ir, id));
    }
}

U32Array entry_point_resources(const Ir *ir, const CallGraph *calls, InstRef function) {
    U32Array functions = {0}, variables = {0};
    if (function)
        array_push(&functions, function);
    calls_reach(calls, &functions);
    ARRAY_EACH (reached, functions)
        IR_EACH_IN_FUNCTION (inst, ir, *reached)
            if (pace_tick(ir->pace) && !(ir_inst(ir, inst)->flags & INST_DEBUG))
                add_resources(ir, inst, &variables);
    array_free(&functions);
    ir_sort(ir, &variables);
    ARRAY_EACH (variable, variables)
        *variable = ir_inst(ir, *variable)->result;
    return variables;
}

static ResourceKind image_kind(const Ir *ir, InstRef image, ResourceKind if_sampled) {
    uint64_t dimensions = ir_arg_literal(ir, image, 1);
    bool is_storage = ir_arg_literal(ir, image, 5) == 2;
    if (dimensions == SpvDimSubpassData)
        return RESOURCE_INPUT_ATTACHMENT;
    if (dimensions == SpvDimBuffer)
        return is_storage ? RESOURCE_STORAGE_TEXEL_BUFFER : RESOURCE_UNIFORM_TEXEL_BUFFER;
    return is_storage ? RESOURCE_STORAGE_IMAGE : if_sampled;
}

ResourceKind entry_point_resource_kind(const Ir *ir, IdRef variable) {
    const Type *pointer = type_of(ir, variable);
    const Type *held = type_innermost(type_pointee(ir, pointer));
    if (!held)
        return RESOURCE_OTHER;
    if (pointer->storage == SpvStorageClassPushConstant)
        return RESOURCE_PUSH_CONSTANTS;
    if (pointer->storage == SpvStorageClassStorageBuffer ||
        annotation_has(ir, held->id, SpvDecorationBufferBlock))
        return RESOURCE_STORAGE_BUFFER;
    if (pointer->storage == SpvStorageClassUniform)
        return RESOURCE_UNIFORM_BUFFER;
    return entry_point_opaque_kind(ir, held);
}

ResourceKind entry_point_opaque_kind(const Ir *ir, const Type *held) {
    InstRef type = held ? ir_definition(ir, held->id) : 0;
    switch (ir_inst(ir, type)->opcode) {
    case SpvOpTypeSampler:
        return RESOURCE_SAMPLER;
    case SpvOpTypeImage:
        return image_kind(ir, type, RESOURCE_SAMPLED_IMAGE);
    case SpvOpTypeSampledImage:
        return image_kind(ir, ir_definition(ir, ir_arg_id(ir, type, 0)),
                          RESOURCE_COMBINED_IMAGE_SAMPLER);
    case SpvOpTypeAccelerationStructureKHR:
        return RESOURCE_ACCELERATION_STRUCTURE;
    default:
        return RESOURCE_OTHER;
    }
}

const char *entry_point_resource_name(ResourceKind kind) {
    static const char *const names[] = {
        [RESOURCE_OTHER] = "other",
        [RESOURCE_SAMPLER] = "sampler",
        [RESOURCE_SAMPLED_IMAGE] = "sampled image",
        [RESOURCE_COMBINED_IMAGE_SAMPLER] = "combined image sampler",
        [RESOURCE_STORAGE_IMAGE] = "storage image",
        [RESOURCE_UNIFORM_TEXEL_BUFFER] = "uniform texel buffer",
        [RESOURCE_STORAGE_TEXEL_BUFFER] = "storage texel buffer",
        [RESOURCE_INPUT_ATTACHMENT] = "input attachment",
        [RESOURCE_UNIFORM_BUFFER] = "uniform buffer",
        [RESOURCE_STORAGE_BUFFER] = "storage buffer",
        [RESOURCE_ACCELERATION_STRUCTURE] = "acceleration structure",
        [RESOURCE_PUSH_CONSTANTS] = "push constants",
    };
    return names[kind];
}

/* Inputs and outputs */

/* 0 if it is not known. `looked_at` bounds the work on types that share their members. */
static uint32_t locations_of(const Type *type, uint32_t *looked_at) {
    if (!type || ++*looked_at > MAX_LOCATIONS)
        return 0;
    if (type_bits(type))
        return type_bits(type) > 128 ? 2 : 1;
    uint64_t total = 0;
    if (type->kind != TYPE_STRUCT)
        total = (uint64_t)type->count * locations_of(type->element, looked_at);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++) {
        uint32_t of_member = locations_of(type->members[i], looked_at);
        if (!of_member)
            return 0;
        total += of_member;
    }
    return total <= MAX_LOCATIONS ? (uint32_t)total : 0;
}

/* Returns whether it has a location of its own. */
static bool decorate(const Ir *ir, Varying *varying, IdRef id, uint32_t member) {
    varying->is_patch |= annotation_find(ir, id, member, SpvDecorationPatch).inst != 0;
    varying->is_flat |= annotation_find(ir, id, member, SpvDecorationFlat).inst != 0;
    varying->is_linear |= annotation_find(ir, id, member, SpvDecorationNoPerspective).inst != 0;
    varying->component =
        (uint32_t)annotation_parameter(ir, annotation_find(ir, id, member, SpvDecorationComponent));
    varying->locations = locations_of(varying->type, &(uint32_t){0});
    Decoration location = annotation_find(ir, id, member, SpvDecorationLocation);
    if (location.inst)
        varying->location = (uint32_t)annotation_parameter(ir, location);
    return location.inst;
}

static bool is_per_vertex(const Ir *ir, uint64_t stage, IdRef variable) {
    const Type *pointer = type_of(ir, variable);
    const Type *inner = type_innermost(type_pointee(ir, pointer));
    if (annotation_has(ir, variable, SpvDecorationPatch) ||
        annotation_find(ir, inner->id, 0, SpvDecorationPatch).inst)
        return false;
    if (pointer->storage == SpvStorageClassOutput)
        return stage == SpvExecutionModelTessellationControl || stage == SpvExecutionModelMeshEXT ||
               stage == SpvExecutionModelMeshNV;
    return stage == SpvExecutionModelTessellationControl ||
           stage == SpvExecutionModelTessellationEvaluation || stage == SpvExecutionModelGeometry ||
           annotation_has(ir, variable, SpvDecorationPerVertexKHR);
}

static void add_varyings(const Ir *ir, Varying whole, Varyings *varyings) {
    bool has_location = decorate(ir, &whole, whole.variable, ANNOTATION_NO_MEMBER);
    if (whole.type->kind != TYPE_STRUCT || whole.type->count > MAX_LOCATIONS) {
        if (has_location)
            array_push(varyings, whole);
        return;
    }
    for (uint32_t i = 0; i < whole.type->count; i++) {
        Varying member = whole;
        member.block = whole.type->id;
        member.member = i;
        member.type = whole.type->members[i];
        has_location |= decorate(ir, &member, member.block, i);
        if (has_location && member.type)
            array_push(varyings, member);
        whole.location = member.location + member.locations;
        has_location &= member.locations != 0;
    }
}

Varyings entry_point_varyings(const Ir *ir, InstRef entry_point, uint32_t storage) {
    Varyings varyings = {0};
    for (uint32_t i = ENTRY_POINT_FIRST_VARIABLE; i < ir_arg_count(ir, entry_point); i++) {
        IdRef variable = ir_arg_id(ir, entry_point, i);
        const Type *pointer = type_of(ir, variable), *held = type_pointee(ir, pointer);
        if (!type_innermost(held) || pointer->storage != storage)
            continue;
        if (type_is_array(held) && is_per_vertex(ir, ir_arg_literal(ir, entry_point, 0), variable))
            held = held->element;
        add_varyings(ir, (Varying){.variable = variable, .type = held}, &varyings);
    }
    return varyings;
}
