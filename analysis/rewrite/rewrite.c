#include "analysis/rewrite/rewrite.h"

#include "analysis/flow/effects.h"
#include "analysis/flow/facts.h"
#include "analysis/flow/replacement.h"
#include "analysis/ir/annotation.h"
#include "analysis/rewrite/dead.h"
#include "analysis/rewrite/declare.h"
#include "analysis/rewrite/legal.h"

enum { TITLE_SCALARS = 8, TITLE_OPERANDS = 6, TITLE_NAME_BYTES = 60 };

/* What becomes of one result. One of the three ways is set. */
typedef struct Change {
    InstRef inst; /* 0 if nothing does */
    const Value *constant;
    IdRef same;
    Simplified simpler;
    Assumes assumes;
} Change;

Str rewrite_refusal(Arena *arena, const Ir *ir) {
    InstRef raw = ir_first_hiding_ids(ir);
    if (!raw)
        return (Str){0};
    if (ir_is_fragment(ir))
        return STR("this is only part of a module, and the rest may use what a rewrite removes");
    return str_format(arena,
                      "the raw words on line %u may name ids by number, and a rewrite would remove "
                      "or renumber those",
                      ir_line_number(ir, raw));
}

static bool is_mentioned_soundly(const Ir *ir, IdRef id) {
    IR_EACH_USE (use, ir, id) {
        if (ir_inst(ir, use->inst)->flags & INST_OPAQUE)
            return false;
    }
    return !annotation_find_opaque(ir, id);
}

static Change to_constant(const Ir *ir, InstRef inst, const Value *value, Assumes assumes) {
    if (!legal_constant(ir, inst, value))
        return (Change){0};
    return (Change){.inst = inst, .constant = value, .assumes = assumes | value->assumes};
}

static Change to_same(const Ir *ir, InstRef inst, IdRef same, Assumes assumes) {
    InstRef source = ir_sound_definition(ir, same);
    if (!source || !ir_is_before(ir, source, inst) || !replacement_by_source(ir, source, inst))
        return (Change){0};
    return (Change){.inst = inst, .same = same, .assumes = assumes};
}

static Change to_simpler(Arena *arena, Module *module, InstRef inst) {
    const Ir *ir = module_ir(module);
    Simplified simpler = facts_simplified(arena, module, inst);
    if (simpler.opcode == SpvOpCopyObject) {
        const SimplifiedOperand *source = simpler.operands;
        return source->id ? to_same(ir, inst, source->id, simpler.assumes)
                          : to_constant(ir, inst, source->constant, simpler.assumes);
    }
    if (!simpler.opcode || ir_inst(ir, inst)->opcode == SpvOpPhi ||
        !legal_instruction(ir, inst, simpler))
        return (Change){0};
    return (Change){.inst = inst, .simpler = simpler, .assumes = simpler.assumes};
}

static Change find_change(Arena *arena, Module *module, RewriteKind kind, InstRef ref) {
    const Ir *ir = module_ir(module);
    const Inst *inst = ir_inst(ir, ref);
    if (!inst->block || !inst->type || ir_sound_definition(ir, inst->result) != ref)
        return (Change){0};
    Change change;
    if (kind == REWRITE_FOLD)
        change = to_constant(ir, ref, facts_of(module, ref).value, 0);
    else if (kind == REWRITE_REUSE)
        change = to_same(ir, ref, ir_inst(ir, facts_of(module, ref).redundant_with)->result, 0);
    else
        change = to_simpler(arena, module, ref);
    if (!change.inst || !is_mentioned_soundly(ir, inst->result) ||
        (!ir_id(ir, inst->result)->use_count && !effects_is_removable(ir, ref)))
        return (Change){0};
    return change;
}

static void write_name(Builder *out, const Ir *ir, IdRef id) {
    Str name = ir_id_name(ir, id);
    bool is_long = name.length > TITLE_NAME_BYTES;
    builder_add(out, is_long ? str_slice(name, 0, TITLE_NAME_BYTES) : name);
    builder_text(out, is_long ? "…" : "");
}

static void write_simpler(Builder *out, const Ir *ir, Simplified simpler) {
    builder_text(out, grammar_opcode(simpler.opcode)->name);
    for (uint32_t i = 0; i < simpler.count && i < TITLE_OPERANDS; i++) {
        const SimplifiedOperand *operand = &simpler.operands[i];
        builder_char(out, ' ');
        if (operand->id)
            write_name(out, ir, operand->id);
        else if (operand->constant)
            value_write(out, operand->constant, TITLE_SCALARS);
        else
            builder_add(out, operand->word);
    }
    builder_text(out, simpler.count > TITLE_OPERANDS ? " …" : "");
}

static void write_change(Builder *out, const Ir *ir, RewriteKind kind, Change change) {
    builder_text(out, kind == REWRITE_SIMPLIFY ? "Simplify " : "Replace ");
    write_name(out, ir, ir_inst(ir, change.inst)->result);
    builder_text(out, kind == REWRITE_SIMPLIFY ? " to "
                      : kind == REWRITE_FOLD   ? " with the constant "
                                               : " with the equal value ");
    if (change.constant)
        value_write(out, change.constant, TITLE_SCALARS);
    else if (change.same)
        write_name(out, ir, change.same);
    else
        write_simpler(out, ir, change.simpler);

    const char *names[ASSUMES_CATEGORY_COUNT];
    unsigned count = assumes_names(change.assumes, names);
    for (unsigned i = 0; i < count; i++)
        builder_format(out, "%s%s%s", i ? ", " : " (assumes ", names[i], i + 1 < count ? "" : ")");
}

Str rewrite_title(Arena *arena, Module *module, RewriteKind kind, InstRef inst) {
    const Ir *ir = module_ir(module);
    Builder title = {0};
    if (ir_first_hiding_ids(ir))
        return STR("");
    if (kind != REWRITE_REMOVE) {
        Change change = find_change(arena, module, kind, inst);
        if (change.inst)
            write_change(&title, ir, kind, change);
    } else if (dead_is_unused(ir, inst)) {
        builder_text(&title, "Remove unused ");
        write_name(&title, ir, ir_inst(ir, inst)->result);
    }
    return builder_finish(&title, arena);
}

typedef ARRAY(Change) Changes;

typedef struct Rewriter {
    Patch *patch;
    Declarations declarations;
    Map substitutes; /* for the ids that go, by IdRef */
} Rewriter;

static IdRef substitute(const Rewriter *rewriter, IdRef id) {
    IdRef other = map_get(&rewriter->substitutes, id);
    return other ? other : id;
}

static void replace_instruction(Rewriter *rewriter, const Change *change) {
    Patch *patch = rewriter->patch;
    const Ir *ir = patch->ir;
    Lines words = {.patch = patch};
    builder_text(&words.text, grammar_opcode(change->simpler.opcode)->name);
    lines_id(&words, ir_inst(ir, change->inst)->type);
    for (uint32_t i = 0; i < change->simpler.count; i++) {
        const SimplifiedOperand *operand = &change->simpler.operands[i];
        if (operand->id)
            lines_id(&words, substitute(rewriter, operand->id));
        else if (operand->constant)
            lines_id(&words, declare_constant(&rewriter->declarations, operand->constant));
        else
            lines_word(&words, operand->word);
    }
    uint32_t start = ir_opcode_span(ir, change->inst).start;
    patch_edit(patch, spacing_replace_tail(patch->arena, ir, change->inst, start,
                                           builder_view(&words.text)));
    builder_free(&words.text);
}

/* A constant that only fed other folded instructions is never declared. That of an unused result
 * is, or folding would only remove the result. */
static void redirect_uses(Rewriter *rewriter, const Change *change) {
    Patch *patch = rewriter->patch;
    IdRef id = ir_inst(patch->ir, change->inst)->result;
    if (change->constant && !ir_id(patch->ir, id)->use_count)
        map_put(&rewriter->substitutes, id,
                declare_constant(&rewriter->declarations, change->constant));
    IR_EACH_USE (use, patch->ir, id) {
        if (patch_is_discarded(patch, use->inst))
            continue;
        if (substitute(rewriter, id) == id)
            map_put(&rewriter->substitutes, id,
                    declare_constant(&rewriter->declarations, change->constant));
        patch_set_operand(patch, use, substitute(rewriter, id));
    }
}

/* The changes are in the order of the text, so an id's substitute is final when it is read. */
static void apply(Patch *patch, RewriteKind kind, Changes changes) {
    const Ir *ir = patch->ir;
    Rewriter rewriter = {.patch = patch, .declarations = {.patch = patch}};
    ARRAY_EACH (change, changes) {
        if (!pace_tick(ir->pace))
            break;
        IdRef id = ir_inst(ir, change->inst)->result;
        if (change->simpler.opcode)
            patch_discard(patch, change->inst);
        else if (effects_is_removable(ir, change->inst))
            patch_remove(patch, change->inst);
        if (change->same)
            map_put(&rewriter.substitutes, id, substitute(&rewriter, change->same));
        /* Another simplification may name it without having used it. */
        if (change->constant && kind == REWRITE_SIMPLIFY)
            map_put(&rewriter.substitutes, id,
                    declare_constant(&rewriter.declarations, change->constant));
    }
    ARRAY_EACH (change, changes) {
        if (!pace_tick(ir->pace))
            break;
        if (change->simpler.opcode)
            replace_instruction(&rewriter, change);
        else
            redirect_uses(&rewriter, change);
    }
    declare_finish(&rewriter.declarations);
    map_free(&rewriter.substitutes);
}

TextEdits rewrite_inst(Arena *arena, Module *module, RewriteKind kind, InstRef inst) {
    if (ir_first_hiding_ids(module_ir(module)))
        return (TextEdits){0};
    Patch patch = patch_begin(arena, module);
    if (kind != REWRITE_REMOVE) {
        Change change = find_change(arena, module, kind, inst);
        apply(&patch, kind, (Changes){.items = &change, .count = change.inst != 0});
    } else if (dead_is_unused(patch.ir, inst)) {
        dead_remove(&patch, inst);
    }
    return patch_finish(&patch);
}

TextEdits rewrite_file(Arena *arena, Module *module, RewriteKind kind) {
    if (ir_first_hiding_ids(module_ir(module)))
        return (TextEdits){0};
    Patch patch = patch_begin(arena, module);
    if (kind == REWRITE_REMOVE) {
        dead_remove_all(&patch);
        return patch_finish(&patch);
    }
    Changes changes = {0};
    for (InstRef inst = ir_at_index(patch.ir, 0); inst && pace_tick(patch.ir->pace);
         inst = ir_next(patch.ir, inst)) {
        Change change = find_change(arena, module, kind, inst);
        if (change.inst && assumes_only_freedoms(change.assumes))
            array_push(&changes, change);
    }
    apply(&patch, kind, changes);
    array_free(&changes);
    return patch_finish(&patch);
}
