/* The blocks, in the order of the text. Those in brackets exist only where the copy can leave the
 * loop for good; otherwise an early exit enters the original, whose test then fails again.
 *
 *   preheader    takes the loop's entries, and computes the limit
 *   copy header  the header's phis, and the counter:     -> copy body, or copy exit at the limit
 *   copy body    the rest of the header, and the other blocks
 *   copy exit    -> header [if the limit was reached, or else join]
 *   the original loop
 *   [loop exit]  -> join
 *   [join]       merges the values that are used later   -> the loop's own exit block
 */
#include "analysis/rewrite/peel.h"

#include "analysis/flow/loop.h"
#include "analysis/ir/annotation.h"
#include "analysis/rewrite/hand_over.h"

enum { DEEPEST_REBUILD = 16 };

typedef struct Peeler {
    Patch patch;
    Declarations declarations;
    Region region;
    const Ir *ir;
    Str refusal;
    Lines preheader_phis; /* with its label */
    Lines before;         /* the rest of the preheader, and the copy */
    Map starts;           /* the values that the header's phis start with, by IdRef */
    Term limit;
    Map copies; /* by IdRef */
    IdRef header, exit, preheader, copy_body, copy_exit, loop_exit, join;

    U32Array exit_sources; /* the labels of the region's blocks that branch to its exit */
    Lines loop_exit_phis, join_phis, rebuilt;
    Map joined; /* by IdRef */
} Peeler;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_PHI(phi, peeler, at)                                                                  \
    IR_EACH_IN_BLOCK (phi, (peeler)->ir, (peeler)->region.cfg->blocks[at].label)                   \
        if (ir_inst((peeler)->ir, phi)->opcode == SpvOpPhi)
/* NOLINTEND(bugprone-macro-parentheses) */

static IdRef copy_of(const Peeler *peeler, IdRef id) {
    IdRef copy = map_get(&peeler->copies, id);
    return copy ? copy : id;
}

/* The header is split, so its branch comes from the copy's body. */
static IdRef copy_of_source(const Peeler *peeler, IdRef label) {
    return label == peeler->header ? peeler->copy_body : copy_of(peeler, label);
}

static bool comes_from_region(const Peeler *peeler, InstRef phi, uint32_t pair) {
    return region_has_id(&peeler->region, ir_arg_id(peeler->ir, phi, pair + 1));
}

/* Adds the phi's pairs from inside the region, or those from outside it. */
static void add_pairs(Lines *lines, const Peeler *peeler, InstRef phi, bool inside) {
    for (uint32_t i = 0; i < ir_arg_count(peeler->ir, phi); i += 2) {
        if (comes_from_region(peeler, phi, i) == inside) {
            lines_id(lines, ir_arg_id(peeler->ir, phi, i));
            lines_id(lines, ir_arg_id(peeler->ir, phi, i + 1));
        }
    }
}

static void add_copied_pairs(Peeler *peeler, InstRef phi) {
    for (uint32_t i = 0; i < ir_arg_count(peeler->ir, phi); i += 2) {
        if (comes_from_region(peeler, phi, i)) {
            lines_id(&peeler->before, copy_of(peeler, ir_arg_id(peeler->ir, phi, i)));
            lines_id(&peeler->before, copy_of_source(peeler, ir_arg_id(peeler->ir, phi, i + 1)));
        }
    }
}

/* Puts one pair in the place of those from inside the region, or of those from outside it. */
static void replace_pairs(Peeler *peeler, InstRef phi, bool inside, IdRef value, IdRef source) {
    const Ir *ir = peeler->ir;
    bool is_placed = false;
    for (uint32_t i = 0; i < ir_arg_count(ir, phi); i += 2) {
        if (comes_from_region(peeler, phi, i) != inside)
            continue;
        if (is_placed) {
            patch_edit(&peeler->patch, layout_remove_operand(ir, ir_arg(ir, phi, i)));
            patch_edit(&peeler->patch, layout_remove_operand(ir, ir_arg(ir, phi, i + 1)));
        } else {
            patch_set_operand(&peeler->patch, ir_arg(ir, phi, i), value);
            patch_set_operand(&peeler->patch, ir_arg(ir, phi, i + 1), source);
        }
        is_placed = true;
    }
}

/* Points the branches and merge instructions on one side of the region's edge at another block. */
static void retarget(Peeler *peeler, IdRef label, bool inside, IdRef target) {
    IR_EACH_USE (use, peeler->ir, label) {
        uint32_t opcode = ir_inst(peeler->ir, use->inst)->opcode;
        if ((grammar_is_terminator(opcode) || grammar_is_merge(opcode)) &&
            region_has_inst(&peeler->region, use->inst) == inside)
            patch_set_operand(&peeler->patch, use, target);
    }
}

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
              copy_of_source(peeler, ir_arg_id(ir, merge, 1)));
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
    lines_start_copy(&peeler->before, inst, copy_of(peeler, ir_inst(ir, inst)->result));
    if (ir_inst(ir, inst)->opcode == SpvOpPhi) {
        add_copied_pairs(peeler, inst);
        return;
    }
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
        if (ir_arg_id(ir, inst, i))
            lines_id(&peeler->before, copy_of(peeler, ir_arg_id(ir, inst, i)));
        else
            lines_operand(&peeler->before, ir_arg(ir, inst, i));
    }
}

/* The value that a phi of the header starts with. Several entries meet in a phi of the preheader.
 */
static IdRef start_value(Peeler *peeler, InstRef phi) {
    Lines *preheader = &peeler->preheader_phis;
    const Ir *ir = peeler->ir;
    IdRef value = 0;
    for (uint32_t i = 0; i < ir_arg_count(ir, phi); i += 2) {
        if (comes_from_region(peeler, phi, i))
            continue;
        if (value) {
            value = patch_derive(&peeler->patch, ir_inst(ir, phi)->result, "start");
            lines_start_copy(preheader, phi, value);
            add_pairs(preheader, peeler, phi, false);
            break;
        }
        value = ir_arg_id(ir, phi, i);
    }
    return value;
}

static void write_counter(Peeler *peeler) {
    Lines *lines = &peeler->before;
    const Region *region = &peeler->region;
    const Type *type = peeler->limit.type;
    IdRef header = copy_of(peeler, peeler->header);
    IdRef round = patch_derive(&peeler->patch, header, "round");
    IdRef next = patch_derive(&peeler->patch, header, "next");
    IdRef more = patch_derive(&peeler->patch, header, "more");
    LINES_ADD(lines, round, SpvOpPhi, type->id, declare_scalar(&peeler->declarations, type, 0),
              peeler->preheader);
    ARRAY_EACH (source, region->cfg->blocks[region->header].predecessors) {
        if (region->holds[*source]) {
            lines_id(lines, next);
            lines_id(lines, copy_of_source(peeler, region_label(region, *source)));
        }
    }
    LINES_ADD(lines, next, SpvOpIAdd, type->id, round,
              declare_scalar(&peeler->declarations, type, 1));
    LINES_ADD(lines, more, SpvOpULessThan, declare_bool(&peeler->declarations)->id, round,
              hoist_id(&peeler->declarations, peeler->limit));
    if (region->loop_merge)
        copy_loop_merge(peeler);
    LINES_ADD(lines, 0, SpvOpBranchConditional, more, peeler->copy_body, peeler->copy_exit);
}

static void add_label(Peeler *peeler, Lines *lines, IdRef label) {
    Str indent = lines->indent;
    lines->indent = layout_indent(peeler->ir, ir_definition(peeler->ir, peeler->header));
    lines_start(lines, label, SpvOpLabel);
    lines->indent = indent;
}

static void write_copy(Peeler *peeler) {
    const Ir *ir = peeler->ir;
    const Region *region = &peeler->region;
    Lines *lines = &peeler->before;
    LINES_ADD(lines, 0, SpvOpBranch, copy_of(peeler, peeler->header));
    add_label(peeler, lines, copy_of(peeler, peeler->header));
    EACH_PHI(phi, peeler, region->header) {
        IdRef copy = copy_of(peeler, ir_inst(ir, phi)->result);
        lines_start_copy(lines, phi, copy);
        lines_id(lines, map_get(&peeler->starts, ir_inst(ir, phi)->result));
        lines_id(lines, peeler->preheader);
        add_copied_pairs(peeler, phi);
        lines_comment(lines, phi);
        replace_pairs(peeler, phi, false, copy, peeler->copy_exit);
    }
    write_counter(peeler);
    add_label(peeler, lines, peeler->copy_body);
    for (uint32_t i = 1; i < region->insts.count; i++) {
        InstRef inst = region->insts.items[i];
        bool is_header_phi = ir_inst(ir, inst)->opcode == SpvOpPhi &&
                             ir_inst(ir, inst)->block == region->insts.items[0];
        if (!is_header_phi && inst != region->loop_merge) {
            copy_inst(peeler, inst);
            lines_comment(lines, inst);
        }
    }
    add_label(peeler, lines, peeler->copy_exit);
}

/* Logical pointers and images pass through no phi, but these can be made again after the join. */
static bool can_rebuild(const Ir *ir, InstRef inst) {
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    const Type *source = type_of(ir, ir_arg_id(ir, inst, 0));
    return grammar_is_access_chain(opcode) || opcode == SpvOpCopyObject ||
           opcode == SpvOpConvertUToAccelerationStructureKHR ||
           (opcode == SpvOpLoad && type_is(source, TYPE_POINTER) &&
            source->storage == SpvStorageClassUniformConstant);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth` */
static bool can_join(const Peeler *peeler, IdRef id, uint32_t depth) {
    const Ir *ir = peeler->ir;
    if (!region_has_id(&peeler->region, id) || declare_allows(ir, type_of(ir, id)))
        return true;
    InstRef inst = ir_definition(ir, id);
    bool can = depth && can_rebuild(ir, inst);
    for (uint32_t i = 0; can && i < ir_arg_count(ir, inst); i++)
        can = can_join(peeler, ir_arg_id(ir, inst, i), i ? 0 : depth - 1);
    return can;
}

static InstRef find_unjoinable(const Peeler *peeler) {
    const Ir *ir = peeler->ir;
    ARRAY_EACH (inst, peeler->region.insts) {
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
              declare_undefined(&peeler->declarations, type), copy_of(peeler, peeler->header));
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

/* What holds the last value of `id` after the join. NOLINTNEXTLINE(misc-no-recursion): can_join */
static IdRef join_value(Peeler *peeler, IdRef id) {
    const Ir *ir = peeler->ir;
    InstRef inst = ir_definition(ir, id);
    if (!region_has_id(&peeler->region, id))
        return id;
    IdRef joined = map_get(&peeler->joined, id);
    if (joined)
        return joined;
    if (!declare_allows(ir, type_of(ir, id))) {
        for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++)
            join_value(peeler, ir_arg_id(ir, inst, i));
        joined = patch_derive(&peeler->patch, id, "joined");
        patch_copy_annotations(&peeler->patch, id, joined);
        lines_start_copy(&peeler->rebuilt, inst, joined);
        for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
            if (ir_arg_id(ir, inst, i))
                lines_id(&peeler->rebuilt, join_value(peeler, ir_arg_id(ir, inst, i)));
            else
                lines_operand(&peeler->rebuilt, ir_arg(ir, inst, i));
        }
    } else if (ir_inst(ir, inst)->opcode == SpvOpPhi &&
               region_block_of(&peeler->region, inst) == peeler->region.header) {
        joined = add_join_phi(peeler, id, copy_of(peeler, id), id);
    } else {
        IdRef early = start_early_phi(peeler, id);
        ARRAY_EACH (source, peeler->exit_sources) {
            lines_id(&peeler->before, copy_of(peeler, id));
            lines_id(&peeler->before, copy_of_source(peeler, *source));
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
        add_copied_pairs(peeler, phi);
        IdRef late = patch_derive(&peeler->patch, id, "late");
        lines_start_copy(&peeler->loop_exit_phis, phi, late);
        add_pairs(&peeler->loop_exit_phis, peeler, phi, true);
        replace_pairs(peeler, phi, true, add_join_phi(peeler, id, early, late), peeler->join);
    }
    ARRAY_EACH (inst, peeler->region.insts) {
        IdRef id = ir_inst(ir, *inst)->type ? ir_inst(ir, *inst)->result : 0;
        IR_EACH_USE (use, ir, id) {
            if (region_is_later_use(&peeler->region, use))
                patch_set_operand(&peeler->patch, use, join_value(peeler, id));
        }
    }
}

/* Ends the copy's exit with a branch past the original loop, unless the limit was reached. */
static void write_join(Peeler *peeler) {
    const Ir *ir = peeler->ir;
    const Region *region = &peeler->region;
    Lines *lines = &peeler->before;
    peeler->loop_exit = patch_derive(&peeler->patch, peeler->header, "exit");
    peeler->join = patch_derive(&peeler->patch, peeler->header, "join");
    retarget(peeler, peeler->exit, true, peeler->loop_exit);

    const Type *truth = declare_bool(&peeler->declarations);
    IdRef goes_on = patch_derive(&peeler->patch, peeler->header, "goes_on");
    LINES_ADD(lines, goes_on, SpvOpPhi, truth->id, declare_scalar(&peeler->declarations, truth, 1),
              copy_of(peeler, peeler->header));
    ARRAY_EACH (source, region->cfg->blocks[region->exit].predecessors) {
        if (region->holds[*source]) {
            array_push(&peeler->exit_sources, region_label(region, *source));
            lines_id(lines, declare_scalar(&peeler->declarations, truth, 0));
            lines_id(lines, copy_of_source(peeler, region_label(region, *source)));
        }
    }
    peeler->loop_exit_phis = peeler->join_phis = peeler->rebuilt =
        (Lines){.patch = &peeler->patch, .indent = lines->indent};
    add_label(peeler, &peeler->loop_exit_phis, peeler->loop_exit);
    add_label(peeler, &peeler->join_phis, peeler->join);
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

/* With several exit blocks, the copy branches to them itself. */
static void extend_exit_phis(Peeler *peeler) {
    const Ir *ir = peeler->ir;
    ARRAY_EACH (inst, peeler->region.insts) {
        IdRef label = ir_inst(ir, *inst)->opcode == SpvOpLabel ? ir_inst(ir, *inst)->result : 0;
        IR_EACH_USE (use, ir, label) {
            if (ir_inst(ir, use->inst)->opcode != SpvOpPhi ||
                region_has_inst(&peeler->region, use->inst))
                continue;
            Lines pair = {.patch = &peeler->patch};
            lines_id(&pair, copy_of(peeler, ir_arg_id(ir, use->inst, ir_arg_index(ir, use) - 1)));
            lines_id(&pair, copy_of_source(peeler, label));
            uint32_t end = ir_operand_span(ir, use).end;
            patch_edit(&peeler->patch,
                       (TextEdit){{end, end}, builder_finish(&pair.text, peeler->patch.arena)});
        }
    }
}

static void write_peeling(Peeler *peeler, PeelEnd end) {
    const Ir *ir = peeler->ir;
    Patch *patch = &peeler->patch;
    ARRAY_EACH (inst, peeler->region.insts) {
        IdRef id = ir_inst(ir, *inst)->result;
        if (id) {
            map_put(&peeler->copies, id,
                    patch_derive(patch, id, end == PEEL_FIRST ? "first" : "bulk"));
            patch_copy_annotations(patch, id, copy_of(peeler, id));
        }
    }
    peeler->copy_body = patch_derive(patch, copy_of(peeler, peeler->header), "body");
    peeler->copy_exit = patch_derive(patch, copy_of(peeler, peeler->header), "exit");
    if (peeler->exit)
        map_put(&peeler->copies, peeler->exit, peeler->copy_exit);
    retarget(peeler, peeler->header, false, peeler->preheader);

    write_copy(peeler);
    if (peeler->region.needs_join)
        write_join(peeler);
    else
        LINES_ADD(&peeler->before, 0, SpvOpBranch, peeler->header);
    if (peeler->region.has_many_exits)
        extend_exit_phis(peeler);
    InstRef place = ir_previous(ir, peeler->region.insts.items[0]);
    lines_insert_after(&peeler->preheader_phis, place);
    lines_insert_after(&peeler->before, place);
}

/* Finds the limit, or the refusal. Nothing fails after this. */
static void plan(Peeler *peeler, Peeling peeling) {
    Patch *patch = &peeler->patch;
    const Region *region = &peeler->region;
    peeler->region = region_find(patch->arena, patch->module, peeling.header);
    peeler->refusal = region->refusal;
    if (peeler->refusal.length)
        return;
    InstRef unjoinable = region->needs_join || region->has_many_exits ? find_unjoinable(peeler) : 0;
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
    add_label(peeler, &peeler->preheader_phis, peeler->preheader);
    EACH_PHI(phi, peeler, region->header)
    map_put(&peeler->starts, ir_inst(peeler->ir, phi)->result, start_value(peeler, phi));
    Hoister hoister = {region, &peeler->declarations, &peeler->before, &peeler->starts, 0};
    peeler->limit =
        peeling.end == PEEL_LAST
            ? hand_over_round(&hoister, peeling.rounds, &peeler->refusal)
            : hoist_scalar(&hoister, declare_unsigned(&peeler->declarations, 32), peeling.rounds);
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
