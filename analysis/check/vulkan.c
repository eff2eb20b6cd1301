#include "analysis/check/vulkan.h"

#include "analysis/grammar/spirv.h"
#include "analysis/ir/annotation.h"

typedef struct Sign {
    uint32_t opcode, argument, value;
} Sign;

static const Sign of_vulkan[] = {
    {SpvOpDecorate, 1, SpvDecorationDescriptorSet},
    {SpvOpExecutionMode, 1, SpvExecutionModeOriginUpperLeft},
    {SpvOpMemoryModel, 1, SpvMemoryModelVulkan},
    {SpvOpVariable, 0, SpvStorageClassPushConstant},
    {SpvOpVariable, 0, SpvStorageClassStorageBuffer},
    {SpvOpCapability, 0, SpvCapabilityInputAttachment},
    {SpvOpCapability, 0, SpvCapabilityPhysicalStorageBufferAddresses},
    {SpvOpCapability, 0, SpvCapabilityRayTracingKHR},
    {SpvOpCapability, 0, SpvCapabilityRayQueryKHR},
    {SpvOpCapability, 0, SpvCapabilityMeshShadingEXT},
};

static const Sign of_others[] = {
    {SpvOpCapability, 0, SpvCapabilityKernel},
    {SpvOpCapability, 0, SpvCapabilityAddresses},
    {SpvOpCapability, 0, SpvCapabilityLinkage},
    {SpvOpCapability, 0, SpvCapabilityAtomicStorage},
    {SpvOpCapability, 0, SpvCapabilitySampledRect},
    {SpvOpCapability, 0, SpvCapabilityImageRect},
    {SpvOpExecutionMode, 1, SpvExecutionModeOriginLowerLeft},
    {SpvOpExecutionMode, 1, SpvExecutionModePixelCenterInteger},
};

static bool shows(const Ir *ir, InstRef inst, const Sign *signs, size_t count) {
    for (const Sign *sign = signs; sign < signs + count; sign++)
        if (ir_inst(ir, inst)->opcode == sign->opcode &&
            ir_arg_literal(ir, inst, sign->argument) == sign->value)
            return true;
    return false;
}

static bool is_built_in(const Ir *ir, InstRef inst, SpvBuiltIn built_in) {
    return ir_inst(ir, inst)->opcode == SpvOpDecorate &&
           ir_arg_literal(ir, inst, 1) == SpvDecorationBuiltIn &&
           ir_arg_literal(ir, inst, 2) == built_in;
}

/* OpenGL has uniforms outside blocks, which are known by their location. */
static bool is_plain_uniform(const Ir *ir, InstRef inst) {
    return ir_inst(ir, inst)->opcode == SpvOpVariable &&
           ir_arg_literal(ir, inst, 0) == SpvStorageClassUniformConstant &&
           annotation_has(ir, ir_inst(ir, inst)->result, SpvDecorationLocation);
}

bool vulkan_is_evident(const Ir *ir) {
    bool has_sign = false, has_entry_point = false, has_vertex_stage = false;
    for (InstRef inst = ir_at_index(ir, 0); inst && !ir_inst(ir, inst)->function;
         inst = ir_next(ir, inst)) {
        if (ir_inst(ir, inst)->opcode == SpvOpEntryPoint) {
            has_entry_point = true;
            has_vertex_stage |= ir_arg_literal(ir, inst, 0) == SpvExecutionModelVertex;
        }
        if (shows(ir, inst, of_others, COUNT_OF(of_others)) || is_plain_uniform(ir, inst) ||
            is_built_in(ir, inst, SpvBuiltInVertexId) ||
            (has_vertex_stage && is_built_in(ir, inst, SpvBuiltInInstanceId)))
            return false;
        has_sign |= shows(ir, inst, of_vulkan, COUNT_OF(of_vulkan)) ||
                    is_built_in(ir, inst, SpvBuiltInVertexIndex) ||
                    is_built_in(ir, inst, SpvBuiltInInstanceIndex);
    }
    return has_sign && has_entry_point;
}
