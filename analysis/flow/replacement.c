#include "analysis/flow/replacement.h"

#include "analysis/ir/annotation.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/pointer.h"

typedef enum {
    ROLE_OTHER,   /* may mean anything */
    ROLE_SHAPES,  /* says how the result is computed, which value numbers account for */
    ROLE_LOOSENS, /* allows a device to lose something */
    ROLE_STATES,  /* says something of the value, on which its users may rely */
} DecorationRole;

static DecorationRole role_of(uint32_t kind) {
    switch (kind) {
    case SpvDecorationNoContraction:
    case SpvDecorationFPRoundingMode:
    case SpvDecorationFPFastMathMode:
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
    case SpvDecorationSaturatedConversion:
        return ROLE_SHAPES;
    case SpvDecorationRelaxedPrecision:
        return ROLE_LOOSENS;
    case SpvDecorationNonUniform:
    case SpvDecorationUniform:
    case SpvDecorationUniformId:
    case SpvDecorationAlignment:
    case SpvDecorationAlignmentId:
        return ROLE_STATES;
    default:
        return ROLE_OTHER;
    }
}

typedef struct DecorationDemand {
    const Ir *ir;
    IdRef other;
    unsigned roles; /* a bit for each DecorationRole */
    bool is_unmet;
} DecorationDemand;

static void demand(void *data, Decoration decoration) {
    DecorationDemand *wanted = data;
    if (wanted->roles >> role_of(decoration.kind) & 1 &&
        (ir_arg_count(wanted->ir, decoration.inst) > decoration.first_parameter ||
         !annotation_has(wanted->ir, wanted->other, (SpvDecoration)decoration.kind)))
        wanted->is_unmet = true;
}

/* Whether `other` has each decoration of `id` that has one of the roles. */
static bool shares_decorations(const Ir *ir, IdRef id, IdRef other, unsigned roles) {
    DecorationDemand wanted = {ir, other, roles, false};
    if (ir_id(ir, id)->annotations)
        annotation_visit(ir, id, demand, &wanted);
    return !wanted.is_unmet;
}

bool replacement_stays_in_block(const Ir *ir, InstRef inst) {
    const Type *type = type_declared(ir, ir_inst(ir, inst)->type);
    /* What is not made of scalars alone is a handle, or may hold one. */
    return type && type->scalars == UINT32_MAX && type->kind != TYPE_POINTER &&
           !(ir_info(ir, ir_definition(ir, type->id))->flags & OP_COOPERATIVE);
}

bool replacement_has_own_rounding(const Ir *ir, InstRef inst) {
    return annotation_has(ir, ir_inst(ir, inst)->result, SpvDecorationFPRoundingMode);
}

/* A pointer that has come through a phi, a select or memory may not go everywhere that one into a
 * declared object may, and an access chain that promises to stay in bounds is not one that does
 * not. */
static bool pointer_may_replace(const Ir *ir, InstRef source, InstRef inst) {
    const Inst *above = ir_inst(ir, source), *below = ir_inst(ir, inst);
    if (above->opcode != below->opcode && ir_info(ir, source)->flags & OP_PURE &&
        above->opcode != SpvOpAccessChain && below->opcode != SpvOpCopyObject &&
        pointer_derives(ir, inst))
        return false;
    InstRef root = pointer_root(ir, above->result), own = pointer_root(ir, below->result);
    return root == own || !(ir_info(ir, own)->flags & OP_STRUCTURAL) ||
           ir_info(ir, root)->flags & OP_STRUCTURAL;
}

bool replacement_by_source(const Ir *ir, InstRef source, InstRef inst) {
    const Inst *above = ir_inst(ir, source), *below = ir_inst(ir, inst);
    if (above->type != below->type ||
        (above->block != below->block && replacement_stays_in_block(ir, source)))
        return false;
    /* The result of OpSampledImage may not go everywhere that another of its type may. */
    if (above->opcode != below->opcode && ir_info(ir, source)->flags & OP_STAYS_IN_BLOCK)
        return false;
    if (type_is(type_declared(ir, below->type), TYPE_POINTER) &&
        !pointer_may_replace(ir, source, inst))
        return false;
    return (!replacement_has_own_rounding(ir, source) || replacement_has_own_rounding(ir, inst)) &&
           shares_decorations(ir, below->result, above->result, 1 << ROLE_OTHER | 1 << ROLE_STATES);
}

/* One more than its flags; 0 if it has none of its own. */
static uint64_t own_fast_math(const Ir *ir, IdRef id) {
    Decoration flags = annotation_find(ir, id, ANNOTATION_NO_MEMBER, SpvDecorationFPFastMathMode);
    return flags.inst ? annotation_parameter(ir, flags) + 1 : 0;
}

bool replacement_by_twin(const Ir *ir, InstRef twin, InstRef inst) {
    IdRef above = ir_inst(ir, twin)->result, below = ir_inst(ir, inst)->result;
    /* Even a load or a phi may have flags, or none where the entry point gives some. */
    return replacement_by_source(ir, twin, inst) &&
           shares_decorations(ir, above, below, 1 << ROLE_OTHER | 1 << ROLE_LOOSENS) &&
           own_fast_math(ir, above) == own_fast_math(ir, below);
}

bool replacement_keeps_decorations(const Ir *ir, InstRef inst, uint32_t opcode) {
    const Inst *written = ir_inst(ir, inst);
    /* Those that shape a computation are each for one class of instructions. */
    return !strcmp(grammar_opcode(opcode)->group, grammar_opcode(written->opcode)->group) ||
           shares_decorations(ir, written->result, 0, 1 << ROLE_OTHER | 1 << ROLE_SHAPES);
}
