#include "analysis/rewrite/peel/hoist.h"

#include "analysis/flow/effects.h"
#include "analysis/flow/replacement.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/pointer.h"

/* The instructions that one value may rest on. It bounds the recursion of this file too. */
enum { BUDGET = 64, MAX_OPERANDS = 8 };

/* NOLINTBEGIN(misc-no-recursion) */

static Hoisted constant_term(const Value *value) {
    return (Hoisted){.type = value->type, .constant = value};
}

Hoisted hoist_scalar(Hoister *hoister, const Type *type, uint64_t bits) {
    bits &= number_mask(type->format.width);
    return constant_term(value_scalar(hoister->lines->patch->arena, type, bits, 0));
}

IdRef hoist_id(Declarations *declarations, Hoisted term) {
    return term.constant ? declare_constant(declarations, term.constant) : term.id;
}

static Hoisted fold_terms(Hoister *hoister, Code code, const Type *type, const Hoisted *operands) {
    const Type *types[MAX_OPERANDS];
    const Value *values[MAX_OPERANDS];
    Operation operation = {.code = code, .type = type, .types = types, .values = values};
    Hoisted result = {.type = type};
    for (; operands->type; operands++, operation.count++) {
        types[operation.count] = operands->type;
        values[operation.count] = operands->constant;
    }
    if (!fold_can_compute(code) || !(type_is(type, TYPE_INT) || type_is(type, TYPE_BOOL)))
        return result;
    const Value *value = fold(hoister->lines->patch->arena, &operation).value;
    return value_is_exact(value) ? constant_term(value) : result;
}

Hoisted hoist_apply(Hoister *hoister, const char *name, uint32_t opcode, const Type *type,
                    const Hoisted *operands) {
    Hoisted result = fold_terms(hoister, opcode, type, operands);
    if (result.constant)
        return result;
    const PeelRegion *region = hoister->region;
    result.id = patch_derive(hoister->lines->patch, region_label(region, region->header), name);
    LINES_ADD(hoister->lines, result.id, opcode, type->id);
    for (; operands->type; operands++)
        lines_id(hoister->lines, hoist_id(hoister->declarations, *operands));
    return result;
}

static uint32_t storage_of(const Ir *ir, IdRef pointer) {
    const Type *type = type_of(ir, pointer);
    return type_is(type, TYPE_POINTER) ? type->storage : SpvStorageClassGeneric;
}

static bool is_read_only(const Ir *ir, IdRef variable) {
    const Type *type = type_of(ir, variable);
    return type_is(type, TYPE_POINTER) && (type->storage == SpvStorageClassPushConstant ||
                                           (type->storage == SpvStorageClassUniform &&
                                            annotation_has(ir, type->pointee, SpvDecorationBlock)));
}

static bool computes_or_reads(const Ir *ir, InstRef inst) {
    OpcodeFlags flags = ir_flags(ir, inst);
    return ((flags & OP_PURE && !(flags & OP_CONVERGENT)) ||
            ir_inst(ir, inst)->opcode == SpvOpLoad) &&
           effects_is_removable(ir, inst);
}

static Hoisted outside_term(const Ir *ir, IdRef id) {
    return (Hoisted){.type = type_of(ir, id), .id = id};
}

/* Two pointers into one variable are apart if a constant index tells them apart. */
static bool may_overlap(const Ir *ir, IdRef a, IdRef b) {
    InstRef root = pointer_root(ir, a);
    if (root != pointer_root(ir, b))
        return false;
    InstRef left = ir_definition(ir, a);
    InstRef right = ir_definition(ir, b);
    if (!opcode_is(ir_inst(ir, left)->opcode, FAMILY_CHAIN) ||
        !opcode_is(ir_inst(ir, right)->opcode, FAMILY_CHAIN) ||
        ir_arg_id(ir, left, 0) != ir_arg_id(ir, right, 0))
        return true;
    for (uint32_t i = 1; i < ir_arg_count(ir, left); i++) {
        InstRef x = ir_definition(ir, ir_arg_id(ir, left, i));
        InstRef y = ir_definition(ir, ir_arg_id(ir, right, i));
        if (ir_inst(ir, x)->opcode == SpvOpConstant && ir_inst(ir, y)->opcode == SpvOpConstant &&
            ir_arg_literal(ir, x, 0) != ir_arg_literal(ir, y, 0))
            return false;
    }
    return true;
}

/* Whether `inst` may make another invocation's write through `pointer` visible, as a barrier does.
 * A load that moved above it would race with that write. */
static bool may_publish(const Ir *ir, InstRef inst, IdRef pointer) {
    uint32_t storage = storage_of(ir, pointer);
    return ir_flags(ir, inst) & (OP_BARRIER | OP_ATOMIC | OP_SIDE_EFFECT) &&
           storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
           storage != SpvStorageClassInput &&
           !is_read_only(ir, ir_inst(ir, pointer_root(ir, pointer))->result);
}

static bool may_write(const Ir *ir, InstRef inst, IdRef pointer) {
    if (ir_inst(ir, inst)->opcode == SpvOpFunctionCall &&
        storage_of(ir, pointer) == SpvStorageClassPrivate)
        return true;
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
        IdRef id = ir_arg_id(ir, inst, i);
        if (type_is(type_of(ir, id), TYPE_POINTER) && may_overlap(ir, id, pointer))
            return !effects_is_removable(ir, inst) && !(ir_inst(ir, inst)->flags & INST_DEBUG);
    }
    return false;
}

/* The last instruction of the loop that may change what `load` reads. Unless `anywhere` is set,
 * only those before the load in the same iteration count. */
static InstRef last_write(const PeelRegion *region, InstRef load, bool anywhere) {
    const Ir *ir = region->ir;
    IdRef pointer = ir_arg_id(ir, load, 0);
    InstRef found = 0;
    bool is_before = true;
    for (BlockRef at = region->header; at <= region->cfg->loops[region->loop].last; at++) {
        IR_EACH_IN_BLOCK (inst, ir, region->cfg->blocks[at].label) {
            is_before = is_before && inst != load;
            if (!is_before && !anywhere)
                return found;
            if (may_write(ir, inst, pointer) || (is_before && may_publish(ir, inst, pointer)))
                found = inst;
        }
    }
    return found;
}

/* Whether every path through the first iteration runs this instruction. */
static bool surely_runs(const PeelRegion *region, InstRef inst) {
    const Cfg *cfg = region->cfg;
    BlockRef block = region_block_of(region, inst);
    for (BlockRef at = region->header; at <= block; at++) {
        IR_EACH_IN_BLOCK (earlier, region->ir, cfg->blocks[at].label) {
            if (earlier == inst)
                return true;
            if (ir_flags(region->ir, earlier) & OP_MAY_END)
                return false;
        }
        ARRAY_EACH (successor, cfg->blocks[at].successors) {
            if (*successor <= region->header || *successor > block)
                return false;
        }
    }
    return false;
}

static bool has_fixed_indices_in_bounds(const Ir *ir, InstRef chain) {
    const Type *type = type_pointee(ir, type_of(ir, ir_arg_id(ir, chain, 0)));
    for (uint32_t i = 1; i < ir_arg_count(ir, chain); i++) {
        InstRef index = ir_sound_definition(ir, ir_arg_id(ir, chain, i));
        if (!type || ir_inst(ir, index)->opcode != SpvOpConstant ||
            ir_arg_literal(ir, index, 0) >= type->count)
            return false;
        type = type_member(type, ir_arg_literal(ir, index, 0));
    }
    return true;
}

static bool surely_points_to_an_object(const Ir *ir, IdRef pointer) {
    InstRef inst = ir_sound_definition(ir, pointer);
    for (unsigned depth = 0; opcode_is(ir_inst(ir, inst)->opcode, FAMILY_CHAIN); depth++) {
        if (depth == POINTER_MAX_DEPTH || !has_fixed_indices_in_bounds(ir, inst))
            return false;
        inst = ir_sound_definition(ir, ir_arg_id(ir, inst, 0));
    }
    /* A physical pointer that is passed in may be null. */
    return ir_inst(ir, inst)->opcode == SpvOpVariable ||
           (ir_inst(ir, inst)->opcode == SpvOpFunctionParameter &&
            !ir_declares_capability(ir, SpvCapabilityAddresses));
}

/* It is defined whatever its operands are, so it may run where the loop would not have run it. */
static bool is_harmless(const Ir *ir, InstRef inst) {
    uint32_t first_arg;
    Code code = ir_code(ir, inst, &first_arg);
    if (opcode_is(code, FAMILY_CHAIN))
        return has_fixed_indices_in_bounds(ir, inst);
    if (code == SpvOpLoad) {
        IdRef pointer = ir_arg_id(ir, inst, 0);
        uint32_t storage = storage_of(ir, pointer);
        return (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
                storage == SpvStorageClassPushConstant || storage == SpvStorageClassInput) &&
               surely_points_to_an_object(ir, pointer);
    }
    IdRef result = ir_inst(ir, inst)->result;
    return fold_is_total(code) && !annotation_has(ir, result, SpvDecorationNoSignedWrap) &&
           !annotation_has(ir, result, SpvDecorationNoUnsignedWrap);
}

static Hoisted hoist(Hoister *hoister, IdRef id, bool is_invariant);

/* Repeats an instruction of the loop before it, on hoisted operands. */
static Hoisted copy(Hoister *hoister, InstRef inst, bool is_invariant) {
    const Ir *ir = hoister->region->ir;
    IdRef id = ir_inst(ir, inst)->result;
    U32Array ids = {0}, literals = {0};
    Code code = ir_decode(ir, inst, &ids, &literals);
    Hoisted operands[MAX_OPERANDS + 1] = {0};
    bool has_all = ids.count <= MAX_OPERANDS;
    for (uint32_t i = 0; has_all && i < ids.count; i++) {
        operands[i] = hoist(hoister, ids.items[i], is_invariant);
        has_all = operands[i].type != NULL;
    }
    bool has_literals = literals.count;
    uint32_t first_arg = ir_arg_count(ir, inst) - ids.count - literals.count;
    array_free(&ids);
    array_free(&literals);
    if (!has_all)
        return (Hoisted){0};
    Hoisted result = fold_terms(hoister, has_literals ? SpvOpNop : code, type_of(ir, id), operands);
    if (result.constant)
        return result;
    result.id = patch_derive(hoister->lines->patch, id, "before");
    patch_copy_annotations(hoister->lines->patch, id, result.id);
    lines_start_copy(hoister->lines, inst, result.id);
    for (uint32_t i = 0, next = 0; i < ir_arg_count(ir, inst); i++) {
        bool is_value = i >= first_arg && ir_arg_id(ir, inst, i);
        lines_operand(hoister->lines, ir_arg(ir, inst, i),
                      is_value ? hoist_id(hoister->declarations, operands[next++]) : 0);
    }
    return result;
}

/* A constant or an earlier id that the analysis knows to hold the value. */
static Hoisted find_known(Hoister *hoister, InstRef inst, bool is_invariant) {
    const PeelRegion *region = hoister->region;
    Module *module = hoister->lines->patch->module;
    Fact fact = facts_of(module, inst);
    const Value *value = fact.value;
    NodeRef node = fact.number;
    if (node && region_has_inst(region, inst) && !is_invariant) {
        const Graph *graph = facts_graph(module, region->cfg->function);
        if (node_at(graph, node)->code == NODE_CARRIED &&
            node_at(graph, node)->origin == region->header) {
            node = node_args(graph, node)[0];
            value = node_at(graph, node)->value;
        }
    }
    if (value_is_exact(value) && value_is_scalar(value))
        return constant_term(value);
    if (!region_has_inst(region, inst))
        return outside_term(region->ir, ir_inst(region->ir, inst)->result);
    IdRef holder = node ? facts_holder(module, region->cfg->blocks[region->header].label, node) : 0;
    return holder && !region_has_id(region, holder) ? outside_term(region->ir, holder)
                                                    : (Hoisted){0};
}

static Hoisted hoist(Hoister *hoister, IdRef id, bool is_invariant) {
    const PeelRegion *region = hoister->region;
    const Ir *ir = region->ir;
    InstRef inst = ir_sound_definition(ir, id);
    if (!inst || !hoister->budget || replacement_stays_in_block(ir, inst))
        return (Hoisted){0};
    hoister->budget--;
    Hoisted known = find_known(hoister, inst, is_invariant);
    IdRef start = is_invariant ? 0 : map_get(hoister->starts, id);
    if (!known.type && start)
        return (Hoisted){.type = type_of(ir, id), .id = start};
    if (known.type || !region_has_inst(region, inst) || !computes_or_reads(ir, inst))
        return known;

    if (ir_inst(ir, inst)->opcode == SpvOpLoad) {
        IdRef pointer = ir_arg_id(ir, inst, 0);
        InstRef write = last_write(region, inst, is_invariant);
        if (write) {
            bool forwards = !is_invariant && ir_inst(ir, write)->opcode == SpvOpStore &&
                            ir_arg_id(ir, write, 0) == pointer &&
                            dom_inst_dominates(region->cfg->dominators, ir, write, inst);
            return forwards ? hoist(hoister, ir_arg_id(ir, write, 1), false) : (Hoisted){0};
        }
    }
    if (!is_harmless(ir, inst) && !surely_runs(region, inst))
        return (Hoisted){0};
    return copy(hoister, inst, is_invariant);
}

/* NOLINTEND(misc-no-recursion) */

Hoisted hoist_first(Hoister *hoister, IdRef id) {
    hoister->budget = BUDGET;
    return hoist(hoister, id, false);
}

Hoisted hoist_invariant(Hoister *hoister, IdRef id) {
    hoister->budget = BUDGET;
    return hoist(hoister, id, true);
}
