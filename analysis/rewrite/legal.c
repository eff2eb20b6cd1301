#include "analysis/rewrite/legal.h"

#include "analysis/ir/opcode.h"
#include "analysis/rewrite/declare.h"

static bool can_declare(const Ir *ir, const Value *value) {
    return value && value->complete && value->type->kind != TYPE_POINTER &&
           (value->form == VALUE_ZERO || value->type->scalars <= VALUE_MAX_SCALARS) &&
           declare_allows(ir, value->type);
}

/* Some integers are only undefined when they are computed and used, yet invalid as constants. */
static bool takes_as_constant(const Ir *ir, const Operand *use, int64_t number) {
    const Inst *user = ir_inst(ir, use->inst);
    if (user->opcode == SpvOpFunctionCall)
        return true;
    if (user->opcode == SpvOpCopyMemorySized)
        return number > 0 && number % 4 == 0;
    /* An index, or maybe one. */
    const Type *result = type_declared(ir, user->type);
    if (result ? result->kind == TYPE_POINTER : user->type != 0)
        return number >= 0;
    /* Scopes and memory semantics, ray flags, counts of mesh outputs and their like. */
    return !strcmp(grammar.kinds[use->kind].name, "IdRef") &&
           !(ir_info(ir, use->inst)->flags & OP_SIDE_EFFECT);
}

bool legal_constant(const Ir *ir, InstRef inst, const Value *value) {
    if (!can_declare(ir, value) || value->type->id != ir_inst(ir, inst)->type)
        return false;
    if (value->type->kind != TYPE_INT)
        return true;
    int64_t number = number_signed(value->bits, value->type->format.width);
    IR_EACH_USE (use, ir, ir_inst(ir, inst)->result)
        if (!takes_as_constant(ir, use, number))
            return false;
    return true;
}

/* A capability for storage alone lets 8 and 16 bits be loaded, stored and widened, and no more. */
static bool is_for_storage_only(const Ir *ir, const Type *type) {
    return type && type->scalars && type->scalars != UINT32_MAX && !declare_allows(ir, type);
}

bool legal_instruction(const Ir *ir, InstRef inst, Simplified simpler) {
    if (is_for_storage_only(ir, type_declared(ir, ir_inst(ir, inst)->type)))
        return false;
    for (uint32_t i = 0; i < simpler.count; i++) {
        const SimplifiedOperand *operand = &simpler.operands[i];
        if (operand->id ? is_for_storage_only(ir, type_of(ir, operand->id))
                        : operand->constant && !can_declare(ir, operand->constant))
            return false;
    }
    return true;
}
