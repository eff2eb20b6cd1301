#include "analysis/flow/effects.h"

#include "analysis/ir/annotation.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/pointer.h"

/* Volatile may decorate the variable or parameter that the pointer comes from, or a member of it.
 */
static bool may_be_volatile(const Ir *ir, IdRef pointer) {
    const Type *type = type_of(ir, pointer);
    const Inst *root = ir_inst(ir, pointer_root(ir, pointer));
    if (!type_is(type, TYPE_POINTER) || !root->result ||
        annotation_has(ir, root->result, SpvDecorationVolatile))
        return true;
    switch (type->storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassPushConstant:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassCrossWorkgroup:
        return false;
    default:
        type = type_pointee(ir, type_of(ir, root->result));
        return root->opcode != SpvOpVariable || (type && type->has_volatile_member);
    }
}

bool effects_is_plain_access(const Ir *ir, InstRef inst) {
    uint64_t harmless = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask |
                        SpvMemoryAccessNonPrivatePointerMask;
    uint64_t access = ir_arg_literal(ir, inst, ir_inst(ir, inst)->opcode == SpvOpStore ? 2 : 1);
    return !(ir_inst(ir, inst)->flags & INST_OPAQUE) && !(access & ~harmless) &&
           !may_be_volatile(ir, ir_arg_id(ir, inst, 0));
}

bool effects_is_removable(const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    if (inst->flags & INST_OPAQUE || !inst->type)
        return false;
    if (inst->opcode == SpvOpLoad)
        return effects_is_plain_access(ir, ref);
    /* Any other read may be volatile, and the rest of a workgroup may wait for this invocation. */
    return inst->opcode == SpvOpUndef ||
           !(ir_info(ir, ref)->flags &
             (OP_EFFECTS | OP_READS | OP_NEEDS_WORKGROUP | OP_STRUCTURAL));
}

/* Whether an access chain picks one of an array of descriptors by a computed index. Without
 * NonUniform, the invocations that run it together must agree on that index. */
static bool picks_resource(const Ir *ir, InstRef inst) {
    IdRef base = ir_arg_id(ir, inst, 0);
    if (!type_is_array(type_pointee(ir, type_of(ir, base))) ||
        opcode_is(ir_inst(ir, ir_definition(ir, base))->opcode, FAMILY_CHAIN))
        return false;
    uint32_t storage = type_of(ir, base)->storage;
    InstRef index = ir_sound_definition(ir, ir_arg_id(ir, inst, 1));
    return (storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
            storage == SpvStorageClassStorageBuffer) &&
           !grammar_is_constant(ir_inst(ir, index)->opcode) &&
           !annotation_has(ir, ir_inst(ir, inst)->result, SpvDecorationNonUniform);
}

bool effects_is_convergent(const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    return ir_flags(ir, ref) & OP_CONVERGENT ||
           annotation_has(ir, inst->result, SpvDecorationUniform) ||
           annotation_has(ir, inst->result, SpvDecorationUniformId) ||
           (opcode_is(inst->opcode, FAMILY_CHAIN) && picks_resource(ir, ref));
}
