#include "analysis/rewrite/peel/join.h"

#include "analysis/flow/effects.h"
#include "analysis/flow/replacement.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/opcode.h"

enum { DEEPEST_REBUILD = 16 };

static bool passes_through_phi(const Ir *ir, IdRef id) {
    return declare_allows(ir, type_of(ir, id)) &&
           !replacement_has_own_rounding(ir, ir_definition(ir, id));
}

/* What passes through no phi, such as a logical pointer, may be made again after the join. */
static bool can_rebuild(const Ir *ir, InstRef inst) {
    const Type *source = type_of(ir, ir_arg_id(ir, inst, 0));
    if (ir_inst(ir, inst)->opcode == SpvOpLoad)
        return type_is(source, TYPE_POINTER) && source->storage == SpvStorageClassUniformConstant;
    return ir_inst(ir, inst)->opcode != SpvOpPhi && effects_is_removable(ir, inst) &&
           !(ir_flags(ir, inst) & (OP_CONVERGENT | OP_STAYS_IN_BLOCK));
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth` */
static bool can_join(const Peeler *peeler, IdRef id, uint32_t depth) {
    const Ir *ir = peeler->ir;
    if (!region_has_id(&peeler->region, id) || passes_through_phi(ir, id))
        return true;
    InstRef inst = ir_definition(ir, id);
    bool can = depth && can_rebuild(ir, inst);
    for (uint32_t i = 0; can && i < ir_arg_count(ir, inst); i++)
        can = can_join(peeler, ir_arg_id(ir, inst, i), i ? 0 : depth - 1);
    return can;
}

InstRef join_find_obstacle(const Peeler *peeler) {
    const Ir *ir = peeler->ir;
    ARRAY_EACH (inst, peeler->region.insts) {
        if (!pace_tick(ir->pace))
            break;
        IdRef id = ir_inst(ir, *inst)->type ? ir_inst(ir, *inst)->result : 0;
        IR_EACH_USE (use, ir, id) {
            if (region_is_later_use(&peeler->region, use) &&
                (peeler->region.has_many_exits || !can_join(peeler, id, DEEPEST_REBUILD)))
                return *inst;
        }
    }
    EACH_PHI(phi, peeler, peeler->region.exit) {
        if (!declare_allows(ir, type_of(ir, ir_inst(ir, phi)->result)))
            return phi;
    }
    return 0;
}

/* Starts the phi of the copy's exit for `id`. The limit's edge goes on to the original loop, so
 * nothing reads its value. */
static IdRef start_early_phi(Peeler *peeler, IdRef id) {
    const Type *type = type_of(peeler->ir, id);
    IdRef early = patch_derive(&peeler->patch, id, "early");
    LINES_ADD(&peeler->before, early, SpvOpPhi, type->id,
              declare_undefined(&peeler->declarations, type),
              peeler_copy_of(peeler, peeler->header));
    return early;
}

static IdRef add_join_phi(Peeler *peeler, IdRef id, IdRef early, IdRef late) {
    const Ir *ir = peeler->ir;
    IdRef joined = patch_derive(&peeler->patch, id, "joined");
    LINES_ADD(&peeler->join_phis, joined, SpvOpPhi, type_of(ir, id)->id, early, peeler->copy_exit,
              late, peeler->loop_exit);
    IR_EACH_ANNOTATION (target, ir, id) {
        if (ir_inst(ir, target->inst)->opcode == SpvOpDecorate &&
            ir_arg_literal(ir, target->inst, 1) == SpvDecorationNonUniform)
            patch_copy_annotation(&peeler->patch, target, joined);
    }
    return joined;
}

/* What holds the last value of `id` after the join. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than can_join went */
static IdRef join_value(Peeler *peeler, IdRef id) {
    const Ir *ir = peeler->ir;
    InstRef inst = ir_definition(ir, id);
    if (!region_has_id(&peeler->region, id))
        return id;
    IdRef joined = map_get(&peeler->joined, id);
    if (joined)
        return joined;
    if (!passes_through_phi(ir, id)) {
        for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++)
            join_value(peeler, ir_arg_id(ir, inst, i));
        joined = patch_derive(&peeler->patch, id, "joined");
        patch_copy_annotations(&peeler->patch, id, joined);
        lines_start_copy(&peeler->rebuilt, inst, joined);
        for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++)
            lines_operand(&peeler->rebuilt, ir_arg(ir, inst, i),
                          join_value(peeler, ir_arg_id(ir, inst, i)));
    } else if (ir_inst(ir, inst)->opcode == SpvOpPhi &&
               region_block_of(&peeler->region, inst) == peeler->region.header) {
        joined = add_join_phi(peeler, id, peeler_copy_of(peeler, id), id);
    } else {
        IdRef early = start_early_phi(peeler, id);
        ARRAY_EACH (source, peeler->exit_sources) {
            lines_id(&peeler->before, peeler_copy_of(peeler, id));
            lines_id(&peeler->before, peeler_copy_of_source(peeler, *source));
        }
        joined = add_join_phi(peeler, id, early, id);
    }
    map_put(&peeler->joined, id, joined);
    return joined;
}

static void join_values(Peeler *peeler) {
    const Ir *ir = peeler->ir;
    EACH_PHI(phi, peeler, peeler->region.exit) {
        IdRef id = ir_inst(ir, phi)->result;
        IdRef early = start_early_phi(peeler, id);
        peeler_add_copied_pairs(peeler, phi);
        IdRef late = patch_derive(&peeler->patch, id, "late");
        lines_start_copy(&peeler->loop_exit_phis, phi, late);
        peeler_add_pairs(&peeler->loop_exit_phis, peeler, phi, true);
        peeler_replace_pairs(peeler, phi, true, add_join_phi(peeler, id, early, late),
                             peeler->join);
    }
    ARRAY_EACH (inst, peeler->region.insts) {
        if (!pace_tick(ir->pace))
            break;
        IdRef id = ir_inst(ir, *inst)->type ? ir_inst(ir, *inst)->result : 0;
        IR_EACH_USE (use, ir, id) {
            if (region_is_later_use(&peeler->region, use))
                patch_set_operand(&peeler->patch, use, join_value(peeler, id));
        }
    }
}

void join_write(Peeler *peeler) {
    const Ir *ir = peeler->ir;
    const PeelRegion *region = &peeler->region;
    Lines *lines = &peeler->before;
    peeler->loop_exit = patch_derive(&peeler->patch, peeler->header, "exit");
    peeler->join = patch_derive(&peeler->patch, peeler->header, "join");
    peeler_retarget(peeler, peeler->exit, true, peeler->loop_exit);

    const Type *truth = declare_bool(&peeler->declarations);
    IdRef goes_on = patch_derive(&peeler->patch, peeler->header, "goes_on");
    LINES_ADD(lines, goes_on, SpvOpPhi, truth->id, declare_scalar(&peeler->declarations, truth, 1),
              peeler_copy_of(peeler, peeler->header));
    ARRAY_EACH (source, region->cfg->blocks[region->exit].predecessors) {
        if (region->holds[*source]) {
            array_push(&peeler->exit_sources, region_label(region, *source));
            lines_id(lines, declare_scalar(&peeler->declarations, truth, 0));
            lines_id(lines, peeler_copy_of_source(peeler, region_label(region, *source)));
        }
    }
    peeler->loop_exit_phis = peeler->join_phis = peeler->rebuilt =
        (Lines){.patch = &peeler->patch, .indent = lines->indent};
    peeler_add_label(peeler, &peeler->loop_exit_phis, peeler->loop_exit);
    peeler_add_label(peeler, &peeler->join_phis, peeler->join);
    join_values(peeler);
    if (region->loop_merge) {
        LINES_ADD(lines, 0, SpvOpSelectionMerge, peeler->join);
        lines_word(lines, STR("None"));
    }
    LINES_ADD(lines, 0, SpvOpBranchConditional, goes_on, peeler->header, peeler->join);
    LINES_ADD(&peeler->loop_exit_phis, 0, SpvOpBranch, peeler->join);
    LINES_ADD(&peeler->rebuilt, 0, SpvOpBranch, peeler->exit);

    /* A block must come after those that dominate it, and before those that it dominates. */
    InstRef place = dom_dominates(region->cfg->dominators, region->header, region->exit)
                        ? ir_previous(ir, region->cfg->blocks[region->exit].label)
                        : region->insts.items[region->insts.count - 1];
    lines_insert_after(&peeler->loop_exit_phis, place);
    lines_insert_after(&peeler->join_phis, place);
    lines_insert_after(&peeler->rebuilt, place);
}

void join_extend_exit_phis(Peeler *peeler) {
    const Ir *ir = peeler->ir;
    ARRAY_EACH (inst, peeler->region.insts) {
        if (!pace_tick(ir->pace))
            break;
        IdRef label = ir_inst(ir, *inst)->opcode == SpvOpLabel ? ir_inst(ir, *inst)->result : 0;
        IR_EACH_USE (use, ir, label) {
            if (ir_inst(ir, use->inst)->opcode != SpvOpPhi ||
                region_has_inst(&peeler->region, use->inst))
                continue;
            Lines pair = {.patch = &peeler->patch};
            lines_id(&pair,
                     peeler_copy_of(peeler, ir_arg_id(ir, use->inst, ir_arg_index(ir, use) - 1)));
            lines_id(&pair, peeler_copy_of_source(peeler, label));
            uint32_t end = ir_operand_span(ir, use).end;
            patch_edit(&peeler->patch,
                       (TextEdit){{end, end}, builder_finish(&pair.text, peeler->patch.arena)});
        }
    }
}
