#include "analysis/rewrite/peel/peel.h"

#include "analysis/cfg/loop.h"
#include "analysis/rewrite/peel/hand_over.h"
#include "analysis/rewrite/peel/join.h"
#include "analysis/rewrite/rewrite.h"

/* MinIterations and IterationMultiple promise what holds for neither half. Gives the harmless value
 * for such an argument of the OpLoopMerge, and else null. */
static const char *weakened_control(const Ir *ir, InstRef merge, uint32_t index) {
    uint64_t mask = ir_arg_literal(ir, merge, 2);
    uint32_t at = 3 + ((mask & SpvLoopControlDependencyLengthMask) != 0);
    if (mask & SpvLoopControlMinIterationsMask && index == at++)
        return "0";
    at += (mask & SpvLoopControlMaxIterationsMask) != 0;
    return mask & SpvLoopControlIterationMultipleMask && index == at ? "1" : NULL;
}

static void copy_loop_merge(Peeler *peeler) {
    const Ir *ir = peeler->ir;
    InstRef merge = peeler->region.loop_merge;
    LINES_ADD(&peeler->before, 0, SpvOpLoopMerge, peeler->copy_exit,
              peeler_copy_of_source(peeler, ir_arg_id(ir, merge, 1)));
    for (uint32_t i = 2; i < ir_arg_count(ir, merge); i++) {
        const char *weakened = weakened_control(ir, merge, i);
        Span span = ir_operand_span(ir, ir_arg(ir, merge, i));
        lines_word(&peeler->before, weakened ? str_of(weakened) : text_view(ir->text, span));
        if (weakened)
            patch_edit(&peeler->patch, (TextEdit){span, str_of(weakened)});
    }
}

static void copy_inst(Peeler *peeler, InstRef inst) {
    const Ir *ir = peeler->ir;
    lines_start_copy(&peeler->before, inst, peeler_copy_of(peeler, ir_inst(ir, inst)->result));
    if (ir_inst(ir, inst)->opcode == SpvOpPhi) {
        peeler_add_copied_pairs(peeler, inst);
        return;
    }
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++)
        lines_operand(&peeler->before, ir_arg(ir, inst, i),
                      peeler_copy_of(peeler, ir_arg_id(ir, inst, i)));
}

/* The value that a phi of the header starts with. Several entries meet in a phi of the preheader.
 */
static IdRef start_value(Peeler *peeler, InstRef phi) {
    Lines *preheader = &peeler->preheader_phis;
    const Ir *ir = peeler->ir;
    IdRef value = 0;
    for (uint32_t i = 0; i < ir_arg_count(ir, phi); i += 2) {
        if (peeler_comes_from_region(peeler, phi, i))
            continue;
        if (value) {
            value = patch_derive(&peeler->patch, ir_inst(ir, phi)->result, "start");
            lines_start_copy(preheader, phi, value);
            peeler_add_pairs(preheader, peeler, phi, false);
            break;
        }
        value = ir_arg_id(ir, phi, i);
    }
    return value;
}

static void write_counter(Peeler *peeler) {
    Lines *lines = &peeler->before;
    const PeelRegion *region = &peeler->region;
    const Type *type = peeler->limit.type;
    IdRef header = peeler_copy_of(peeler, peeler->header);
    IdRef iteration = patch_derive(&peeler->patch, header, "round");
    IdRef next = patch_derive(&peeler->patch, header, "next");
    IdRef more = patch_derive(&peeler->patch, header, "more");
    LINES_ADD(lines, iteration, SpvOpPhi, type->id, declare_scalar(&peeler->declarations, type, 0),
              peeler->preheader);
    ARRAY_EACH (source, region->cfg->blocks[region->header].predecessors) {
        if (region->holds[*source]) {
            lines_id(lines, next);
            lines_id(lines, peeler_copy_of_source(peeler, region_label(region, *source)));
        }
    }
    LINES_ADD(lines, next, SpvOpIAdd, type->id, iteration,
              declare_scalar(&peeler->declarations, type, 1));
    LINES_ADD(lines, more, SpvOpULessThan, declare_bool(&peeler->declarations)->id, iteration,
              hoist_id(&peeler->declarations, peeler->limit));
    if (region->loop_merge)
        copy_loop_merge(peeler);
    LINES_ADD(lines, 0, SpvOpBranchConditional, more, peeler->copy_body, peeler->copy_exit);
}

static void write_copy(Peeler *peeler) {
    const Ir *ir = peeler->ir;
    const PeelRegion *region = &peeler->region;
    Lines *lines = &peeler->before;
    LINES_ADD(lines, 0, SpvOpBranch, peeler_copy_of(peeler, peeler->header));
    peeler_add_label(peeler, lines, peeler_copy_of(peeler, peeler->header));
    EACH_PHI(phi, peeler, region->header) {
        IdRef copy = peeler_copy_of(peeler, ir_inst(ir, phi)->result);
        lines_start_copy(lines, phi, copy);
        lines_id(lines, map_get(&peeler->starts, ir_inst(ir, phi)->result));
        lines_id(lines, peeler->preheader);
        peeler_add_copied_pairs(peeler, phi);
        lines_comment(lines, phi);
        peeler_replace_pairs(peeler, phi, false, copy, peeler->copy_exit);
    }
    write_counter(peeler);
    peeler_add_label(peeler, lines, peeler->copy_body);
    for (uint32_t i = 1; i < region->insts.count && pace_tick(ir->pace); i++) {
        InstRef inst = region->insts.items[i];
        bool is_header_phi = ir_inst(ir, inst)->opcode == SpvOpPhi &&
                             ir_inst(ir, inst)->block == region->insts.items[0];
        if (!is_header_phi && inst != region->loop_merge) {
            copy_inst(peeler, inst);
            lines_comment(lines, inst);
        }
    }
    peeler_add_label(peeler, lines, peeler->copy_exit);
}

static void write_peeling(Peeler *peeler, PeelEnd end) {
    const Ir *ir = peeler->ir;
    Patch *patch = &peeler->patch;
    ARRAY_EACH (inst, peeler->region.insts) {
        IdRef id = ir_inst(ir, *inst)->result;
        if (!pace_tick(ir->pace))
            return;
        if (id) {
            map_put(&peeler->copies, id,
                    patch_derive(patch, id, end == PEEL_FIRST ? "first" : "bulk"));
            patch_copy_annotations(patch, id, peeler_copy_of(peeler, id));
        }
    }
    peeler->copy_body = patch_derive(patch, peeler_copy_of(peeler, peeler->header), "body");
    peeler->copy_exit = patch_derive(patch, peeler_copy_of(peeler, peeler->header), "exit");
    if (peeler->exit)
        map_put(&peeler->copies, peeler->exit, peeler->copy_exit);
    peeler_retarget(peeler, peeler->header, false, peeler->preheader);

    write_copy(peeler);
    if (peeler->region.needs_join)
        join_write(peeler);
    else
        LINES_ADD(&peeler->before, 0, SpvOpBranch, peeler->header);
    if (peeler->region.has_many_exits)
        join_extend_exit_phis(peeler);
    InstRef place = ir_previous(ir, peeler->region.insts.items[0]);
    lines_insert_after(&peeler->preheader_phis, place);
    lines_insert_after(&peeler->before, place);
}

/* Finds the limit, or the refusal. Nothing fails after this. */
static void plan(Peeler *peeler, Peeling peeling) {
    Patch *patch = &peeler->patch;
    const PeelRegion *region = &peeler->region;
    peeler->region = region_find(patch->arena, patch->module, peeling.header);
    Str refusal = rewrite_refusal(patch->arena, peeler->ir);
    peeler->refusal = refusal.length ? refusal : region->refusal;
    if (peeler->refusal.length)
        return;
    InstRef unjoinable =
        region->needs_join || region->has_many_exits ? join_find_obstacle(peeler) : 0;
    if (unjoinable) {
        peeler->refusal = str_format(
            patch->arena, "the result of %s is used after the loop, and %s",
            region_describe(patch->arena, peeler->ir, unjoinable).data,
            region->has_many_exits ? "the loop leaves to several blocks" : "no phi may hold it");
        return;
    }
    peeler->header = region_label(region, region->header);
    peeler->exit = region_label(region, region->exit);
    peeler->preheader = patch_derive(patch, peeler->header, "preheader");
    peeler->before = lines_like(patch, region->cfg->blocks[region->header].terminator);
    peeler->preheader_phis = peeler->before;
    peeler_add_label(peeler, &peeler->preheader_phis, peeler->preheader);
    EACH_PHI(phi, peeler, region->header)
    map_put(&peeler->starts, ir_inst(peeler->ir, phi)->result, start_value(peeler, phi));
    Hoister hoister = {region, &peeler->declarations, &peeler->before, &peeler->starts, 0};
    peeler->limit = peeling.end == PEEL_LAST
                        ? hand_over_iteration(&hoister, peeling.iterations, &peeler->refusal)
                        : hoist_scalar(&hoister, declare_unsigned(&peeler->declarations, 32),
                                       peeling.iterations);
}

static Peeled peel(Arena *arena, Module *module, Peeling peeling, bool writes) {
    Peeler peeler = {.patch = patch_begin(arena, module), .ir = module_ir(module)};
    peeler.declarations.patch = &peeler.patch;
    plan(&peeler, peeling);
    writes = writes && !peeler.refusal.length;
    if (writes)
        write_peeling(&peeler, peeling.end);
    declare_finish(&peeler.declarations);
    builder_free(&peeler.before.text);
    builder_free(&peeler.preheader_phis.text);
    map_free(&peeler.starts);
    map_free(&peeler.copies);
    map_free(&peeler.joined);
    array_free(&peeler.exit_sources);
    TextEdits edits = patch_finish(&peeler.patch);
    return (Peeled){peeler.refusal, writes ? edits : (TextEdits){0}};
}

Peeled peel_loop(Arena *arena, Module *module, Peeling peeling) {
    return peel(arena, module, peeling, true);
}

Str peel_refusal(Arena *arena, Module *module, Peeling peeling) {
    return peel(arena, module, peeling, false).refusal;
}

bool peel_is_header(Module *module, InstRef label) {
    const Inst *inst = ir_inst(module_ir(module), label);
    if (inst->opcode != SpvOpLabel || !inst->function)
        return false;
    const Cfg *cfg = facts_cfg(module, inst->function);
    return loop_headed_by(cfg, cfg_block(cfg, label));
}
