#include "analysis/rewrite/dead.h"

#include "analysis/flow/effects.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/pointer.h"

/* Of Function or Private storage: nothing outside the invocation can see it. */
static bool is_private_variable(const Ir *ir, InstRef inst) {
    uint64_t storage = ir_arg_literal(ir, inst, 0);
    return ir_inst(ir, inst)->opcode == SpvOpVariable &&
           (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate);
}

/* Specialization constants and the other variables belong to the module's interface. */
static bool is_optional_declaration(const Ir *ir, InstRef inst) {
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    return opcode == SpvOpUndef ||
           (grammar_is_constant(opcode) && !opcode_has(opcode, OP_SPEC_CONSTANT)) ||
           grammar_is_type(opcode) || is_private_variable(ir, inst);
}

/* Whether it may go once nothing uses its result. */
static bool is_optional(const Ir *ir, InstRef inst) {
    IdRef result = ir_inst(ir, inst)->result;
    if (!result || ir_sound_definition(ir, result) != inst || annotation_find_opaque(ir, result))
        return false;
    if (!is_optional_declaration(ir, inst))
        return ir_inst(ir, inst)->block && effects_is_removable(ir, inst);
    return !annotation_has(ir, result, SpvDecorationBuiltIn) &&
           !annotation_has(ir, result, SpvDecorationLinkageAttributes);
}

/* The private variable that `inst` does nothing but store to, or 0. */
static IdRef stored_variable(const Ir *ir, InstRef inst) {
    if (ir_inst(ir, inst)->opcode != SpvOpStore || !effects_is_plain_access(ir, inst))
        return 0;
    IdRef root = ir_inst(ir, pointer_root(ir, ir_arg_id(ir, inst, 0)))->result;
    return is_private_variable(ir, ir_sound_definition(ir, root)) ? root : 0;
}

static bool lists_private_variable(const Ir *ir, const Operand *use) {
    const Inst *user = ir_inst(ir, use->inst);
    return user->opcode == SpvOpEntryPoint && !(user->flags & INST_OPAQUE) &&
           is_private_variable(ir, ir_definition(ir, use->value));
}

bool dead_is_unused(const Ir *ir, InstRef inst) {
    IdRef result = ir_inst(ir, inst)->result;
    IR_EACH_USE (use, ir, result) {
        bool stores = ir_arg_index(ir, use) == 0 && stored_variable(ir, use->inst) == result;
        if (!stores && !lists_private_variable(ir, use))
            return false;
    }
    return is_optional(ir, inst);
}

void dead_remove(Patch *patch, InstRef inst) {
    const Ir *ir = patch->ir;
    patch_remove(patch, inst);
    if (!is_private_variable(ir, inst))
        return;
    IR_EACH_USE (use, ir, ir_inst(ir, inst)->result) {
        if (lists_private_variable(ir, use))
            patch_edit(patch, spacing_remove_operand(ir, use));
        else if (ir_inst(ir, use->inst)->opcode == SpvOpStore)
            patch_remove(patch, use->inst);
    }
}

typedef struct Marking {
    const Ir *ir;
    bool *live; /* by InstRef */
    U32Array pending;
    /* The stores that are live if a variable is: the first by IdRef, and the next by InstRef. */
    InstRef *first_store, *next_store;
} Marking;

static void mark(Marking *marking, InstRef inst) {
    if (inst && !marking->live[inst]) {
        marking->live[inst] = true;
        array_push(&marking->pending, inst);
    }
}

/* A decoration that needs other ids for as long as its target stays. */
static bool has_id_parameter(const Ir *ir, InstRef inst) {
    return ir_info(ir, inst)->flags & OP_ANNOTATES &&
           ir_arg_id(ir, inst, ir_arg_count(ir, inst) - 1) && ir_arg_count(ir, inst) > 1;
}

static void mark_needs(Marking *marking, InstRef inst) {
    const Ir *ir = marking->ir;
    const Operand *operands = ir_operands(ir, inst);
    for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count; i++) {
        if (operands[i].form == FORM_ID && !lists_private_variable(ir, &operands[i]))
            mark(marking, ir_definition(ir, operands[i].value));
    }
    IdRef result = ir_inst(ir, inst)->result;
    for (InstRef store = marking->first_store[result]; store; store = marking->next_store[store])
        mark(marking, store);
    IR_EACH_ANNOTATION (target, ir, result) {
        if (has_id_parameter(ir, target->inst))
            mark(marking, target->inst);
    }
}

/* It goes or stays with its targets, and does not keep them. */
static bool only_annotates(const Ir *ir, InstRef inst) {
    const OpcodeInfo *info = ir_info(ir, inst);
    if (ir_inst(ir, inst)->flags & INST_OPAQUE || ir_inst(ir, inst)->result ||
        (info->section != SECTION_NAMES && info->section != SECTION_ANNOTATIONS))
        return false;
    return !has_id_parameter(ir, inst) || ir_definition(ir, ir_arg_id(ir, inst, 0));
}

void dead_remove_all(Patch *patch) {
    const Ir *ir = patch->ir;
    Arena scratch = {0};
    Marking marking = {.ir = ir,
                       .live = ARENA_NEW(&scratch, bool, ir->insts.count),
                       .first_store = ARENA_NEW(&scratch, InstRef, ir->ids.count),
                       .next_store = ARENA_NEW(&scratch, InstRef, ir->insts.count)};
    for (InstRef inst = ir_at_index(ir, 0); inst && pace_tick(patch->ir->pace);
         inst = ir_next(ir, inst)) {
        IdRef variable = stored_variable(ir, inst);
        if (variable) {
            marking.next_store[inst] = marking.first_store[variable];
            marking.first_store[variable] = inst;
        } else if (!is_optional(ir, inst) && !only_annotates(ir, inst)) {
            mark(&marking, inst);
        }
    }
    while (marking.pending.count && pace_tick(patch->ir->pace))
        mark_needs(&marking, marking.pending.items[--marking.pending.count]);

    for (InstRef inst = ir_at_index(ir, 0); inst && pace_tick(patch->ir->pace);
         inst = ir_next(ir, inst)) {
        if (!marking.live[inst] && !only_annotates(ir, inst))
            dead_remove(patch, inst);
    }
    array_free(&marking.pending);
    arena_free(&scratch);
}
