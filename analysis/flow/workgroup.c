#include "analysis/flow/workgroup.h"

#include "analysis/ir/entry_point.h"

bool workgroup_is_in_model(uint64_t model) {
    return model == SpvExecutionModelGLCompute || model == SpvExecutionModelKernel ||
           model == SpvExecutionModelTaskNV || model == SpvExecutionModelMeshNV ||
           model == SpvExecutionModelTaskEXT || model == SpvExecutionModelMeshEXT;
}

static bool is_size_mode(const Ir *ir, InstRef inst) {
    unsigned opcode = ir_inst(ir, inst)->opcode;
    uint64_t mode = ir_arg_literal(ir, inst, 1);
    return (opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId) &&
           (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId);
}

InstRef workgroup_mode(const Ir *ir, IdRef function) {
    InstRef first = 0;
    IR_EACH_ANNOTATION (target, ir, function)
        if (is_size_mode(ir, target->inst) && !(ir_inst(ir, target->inst)->flags & INST_OPAQUE))
            first = ir_earlier(ir, first, target->inst);
    return first;
}

/* These are false if the size is not known. */

static bool widen(Workgroup *workgroup, unsigned dimension, uint64_t size, Assumes assumes) {
    if (size > workgroup->size[dimension])
        workgroup->size[dimension] = (uint32_t)size;
    workgroup->assumes[dimension] |= assumes;
    return size && size <= UINT32_MAX;
}

static bool widen_by_value(Workgroup *workgroup, unsigned dimension, const Value *size) {
    return value_is_scalar(size) && size->type->kind == TYPE_INT &&
           widen(workgroup, dimension, size->bits, size->assumes);
}

static bool widen_by_constant(Workgroup *workgroup, const Value *sizes) {
    Arena arena = {0};
    bool is_known = true;
    for (unsigned i = 0; i < WORKGROUP_DIMENSIONS; i++)
        is_known &= widen_by_value(workgroup, i, value_part(&arena, sizes, i));
    arena_free(&arena);
    return is_known;
}

static bool widen_by_mode(Workgroup *workgroup, const Ir *ir, Constants constants, InstRef mode) {
    bool is_known = true, has_ids = ir_arg_literal(ir, mode, 1) == SpvExecutionModeLocalSizeId;
    for (unsigned i = 0; i < WORKGROUP_DIMENSIONS; i++)
        is_known &=
            has_ids ? widen_by_value(workgroup, i,
                                     constants.value_of(constants.data, ir_arg_id(ir, mode, 2 + i)))
                    : widen(workgroup, i, ir_arg_literal(ir, mode, 2 + i), 0);
    return is_known;
}

static bool widen_by_modes(Workgroup *workgroup, const Ir *ir, Constants constants) {
    InstList preamble = ir_preamble(ir);
    Map is_sized = {0};
    bool is_known = true;
    ARRAY_EACH (ref, preamble) {
        if (is_size_mode(ir, *ref)) {
            is_known &= widen_by_mode(workgroup, ir, constants, *ref);
            map_put(&is_sized, ir_arg_id(ir, *ref, 0), true);
        }
        is_known &= !(ir_inst(ir, *ref)->flags & INST_OPAQUE);
    }
    ARRAY_EACH (ref, preamble)
        if (ir_inst(ir, *ref)->opcode == SpvOpEntryPoint &&
            workgroup_is_in_model(ir_arg_literal(ir, *ref, 0)))
            is_known &= map_get(&is_sized, ir_arg_id(ir, *ref, 1)) != 0;
    map_free(&is_sized);
    return is_known;
}

Workgroup workgroup_of(const Ir *ir, Constants constants, const U32Array *overrides) {
    Workgroup workgroup = {0};
    /* Code that is linked may run under entry points that are not here. */
    bool is_known = !ir_declares_capability(ir, SpvCapabilityLinkage) && !ir_first_hiding_ids(ir);
    ARRAY_EACH (id, *overrides)
        is_known &= widen_by_constant(&workgroup, constants.value_of(constants.data, *id));
    if (!overrides->count)
        is_known &= widen_by_modes(&workgroup, ir, constants);
    return is_known ? workgroup : (Workgroup){0};
}

uint64_t workgroup_invocations(const Workgroup *workgroup) {
    uint64_t count = 1;
    for (unsigned i = 0; i < WORKGROUP_DIMENSIONS && count <= UINT32_MAX; i++)
        count *= workgroup->size[i];
    return count;
}

Assumes workgroup_assumes(const Workgroup *workgroup) {
    return workgroup->assumes[0] | workgroup->assumes[1] | workgroup->assumes[2];
}

Workgroup workgroup_of_function(const Ir *ir, Constants constants, const U32Array *overrides,
                                IdRef function) {
    Workgroup workgroup = {0};
    InstRef mode = workgroup_mode(ir, function);
    bool is_known = mode;
    if (overrides->count && !mode && ir_id(ir, function)->use_count == 1)
        IR_EACH_USE (use, ir, function)
            is_known = entry_point_function(ir, use->inst);
    if (overrides->count)
        is_known &=
            widen_by_constant(&workgroup, constants.value_of(constants.data, overrides->items[0]));
    else if (mode)
        is_known &= widen_by_mode(&workgroup, ir, constants, mode);
    return is_known ? workgroup : (Workgroup){0};
}
