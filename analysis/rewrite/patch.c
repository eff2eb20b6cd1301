#include "analysis/rewrite/patch.h"

typedef struct PatchEdit {
    TextEdit edit;
    uint32_t serial;
} PatchEdit;

Patch patch_begin(Arena *arena, Module *module) {
    const Ir *ir = module_ir(module);
    return (Patch){.arena = arena,
                   .module = module,
                   .ir = ir,
                   .spacing = spacing_of(ir),
                   .fresh = {.arena = arena, .ir = ir}};
}

static int compare_edits(const void *left, const void *right) {
    const PatchEdit *a = left;
    const PatchEdit *b = right;
    uint64_t a_span = map_pair(a->edit.span.start, a->edit.span.end);
    uint64_t b_span = map_pair(b->edit.span.start, b->edit.span.end);
    if (a_span != b_span)
        return a_span < b_span ? -1 : 1;
    return a->serial < b->serial ? -1 : a->serial > b->serial;
}

TextEdits patch_finish(Patch *patch) {
    if (patch->edits.count)
        qsort(patch->edits.items, patch->edits.count, sizeof(PatchEdit), compare_edits);
    TextEdit *items = ARENA_NEW(patch->arena, TextEdit, patch->edits.count);
    uint32_t count = 0;
    ARRAY_EACH (next, patch->edits) {
        /* A run of removed lines becomes one edit. */
        if (count && !next->edit.text.length && items[count - 1].span.end == next->edit.span.start)
            items[count - 1].span.end = next->edit.span.end;
        else
            items[count++] = next->edit;
    }
    fresh_free(&patch->fresh);
    array_free(&patch->minted);
    array_free(&patch->edits);
    map_free(&patch->discarded);
    return (TextEdits){items, count};
}

IdRef patch_mint(Patch *patch, Str wanted) {
    array_push(&patch->minted, fresh_id(&patch->fresh, wanted));
    return patch->ir->ids.count + patch->minted.count - 1;
}

IdRef patch_derive(Patch *patch, IdRef base, const char *suffix) {
    Str name = patch_name(patch, base);
    return patch_mint(patch, str_format(patch->arena, "%.*s_%s", STR_ARG(name), suffix));
}

Str patch_name(const Patch *patch, IdRef id) {
    const Ir *ir = patch->ir;
    return id < ir->ids.count ? ir_id_name(ir, id) : patch->minted.items[id - ir->ids.count];
}

void patch_edit(Patch *patch, TextEdit edit) {
    array_push(&patch->edits, (PatchEdit){edit, patch->edits.count});
}

void patch_set_operand(Patch *patch, const Operand *operand, IdRef id) {
    Str name = str_copy(patch->arena, patch_name(patch, id));
    patch_edit(patch, (TextEdit){ir_operand_span(patch->ir, operand), name});
}

void patch_discard(Patch *patch, InstRef inst) {
    map_put(&patch->discarded, inst, 1);
}

bool patch_is_discarded(const Patch *patch, InstRef inst) {
    return map_get(&patch->discarded, inst);
}

static void remove_text(Patch *patch, InstRef inst) {
    if (patch_is_discarded(patch, inst))
        return;
    patch_discard(patch, inst);
    patch_edit(patch, spacing_remove(patch->arena, patch->ir, inst));
}

void patch_remove(Patch *patch, InstRef inst) {
    const Ir *ir = patch->ir;
    remove_text(patch, inst);
    IR_EACH_ANNOTATION (target, ir, ir_inst(ir, inst)->result) {
        uint32_t opcode = ir_inst(ir, target->inst)->opcode;
        if (opcode != SpvOpGroupDecorate && opcode != SpvOpGroupMemberDecorate) {
            remove_text(patch, target->inst);
            continue;
        }
        patch_edit(patch, spacing_remove_operand(ir, target));
        uint32_t member = (uint32_t)ir_arg_index(ir, target) + 1;
        if (opcode == SpvOpGroupMemberDecorate && member < ir_arg_count(ir, target->inst))
            patch_edit(patch, spacing_remove_operand(ir, ir_arg(ir, target->inst, member)));
    }
}

void patch_copy_annotation(Patch *patch, const Operand *target, IdRef to) {
    const Ir *ir = patch->ir;
    InstRef inst = target->inst;
    Lines lines = lines_like(patch, inst);
    lines_start_copy(&lines, inst, 0);
    if (ir_inst(ir, inst)->opcode == SpvOpGroupDecorate) {
        lines_operand(&lines, ir_arg(ir, inst, 0), 0);
        lines_id(&lines, to);
    } else {
        lines_id(&lines, to);
        for (uint32_t i = 1; i < ir_arg_count(ir, inst); i++)
            lines_operand(&lines, ir_arg(ir, inst, i), 0);
    }
    lines_insert_after(&lines, inst);
}

void patch_copy_annotations(Patch *patch, IdRef from, IdRef to) {
    IR_EACH_ANNOTATION (target, patch->ir, from)
        patch_copy_annotation(patch, target, to);
}

Lines lines_like(Patch *patch, InstRef model) {
    return (Lines){.patch = patch, .indent = spacing_indent(patch->ir, model)};
}

/* Each line comes with the line end before it, so that operands can still be added. */
static void start_line(Lines *lines, IdRef result, Str indent, Str opcode) {
    Spacing spacing = lines->patch->spacing;
    Str name = result ? patch_name(lines->patch, result) : STR("");
    Str equals = result ? STR(" = ") : STR("");
    builder_add(&lines->text, spacing.line_end);
    if (!spacing.opcode_column)
        builder_add(&lines->text, indent);
    for (size_t i = name.length + equals.length; i < spacing.opcode_column; i++)
        builder_char(&lines->text, ' ');
    builder_add(&lines->text, name);
    builder_add(&lines->text, equals);
    builder_add(&lines->text, opcode);
}

void lines_start(Lines *lines, IdRef result, uint32_t opcode) {
    start_line(lines, result, lines->indent, str_of(grammar_opcode(opcode)->name));
}

void lines_word(Lines *lines, Str word) {
    builder_char(&lines->text, ' ');
    builder_add(&lines->text, word);
}

void lines_id(Lines *lines, IdRef id) {
    lines_word(lines, patch_name(lines->patch, id));
}

void lines_add(Lines *lines, IdRef result, uint32_t opcode, const IdRef *ids) {
    lines_start(lines, result, opcode);
    for (; *ids; ids++)
        lines_id(lines, *ids);
}

void lines_start_copy(Lines *lines, InstRef inst, IdRef result) {
    const Ir *ir = lines->patch->ir;
    start_line(lines, result, spacing_indent(ir, inst),
               text_view(ir->text, ir_opcode_span(ir, inst)));
    if (ir_inst(ir, inst)->type)
        lines_id(lines, ir_inst(ir, inst)->type);
}

void lines_operand(Lines *lines, const Operand *operand, IdRef other) {
    const Ir *ir = lines->patch->ir;
    lines_word(lines, other ? patch_name(lines->patch, other)
                            : text_view(ir->text, ir_operand_span(ir, operand)));
}

void lines_comment(Lines *lines, InstRef inst) {
    const Ir *ir = lines->patch->ir;
    text_append(ir->text, spacing_trailer(ir, inst), &lines->text);
}

void lines_insert_after(Lines *lines, InstRef inst) {
    Patch *patch = lines->patch;
    if (!lines->text.length)
        return;
    if (!spacing_ends_line(patch->ir, inst))
        builder_add(&lines->text, patch->spacing.line_end);
    uint32_t at = spacing_trailer(patch->ir, inst).end;
    patch_edit(patch, (TextEdit){{at, at}, builder_finish(&lines->text, patch->arena)});
}
