/* Structs and blocks. Engines bind blocks of hundreds of members to shaders that read three, so a
 * long block lists only the members that are used. */
#include "analysis/ir/pointer.h"
#include "analysis/print/pseudo/state.h"

#include <inttypes.h>

enum { MAX_MEMBERS_ALWAYS_LISTED = 32, USUAL_MATRIX_STRIDE = 16 };

#define EVERY_MEMBER UINT32_MAX

static int by_member(const void *left, const void *right) {
    const Decoration *a = left, *b = right;
    uint64_t first = map_pair(a->member, a->kind), second = map_pair(b->member, b->kind);
    return (first > second) - (first < second);
}

static void write_layout_comment(Pseudocoder *coder, const Type *type, const Member *member) {
    Builder *out = &coder->result.text;
    if (member->offset == LAYOUT_UNKNOWN)
        return;
    builder_format(out, " // +%" PRIu64, member->offset);
    for (; type_is_array(type); type = type->element)
        builder_format(out, ", stride %" PRIu64, layout_stride(coder->ir, type, NULL, member));
    if (member->matrix_stride && member->matrix_stride != USUAL_MATRIX_STRIDE)
        builder_format(out, ", matrix stride %u", member->matrix_stride);
}

static bool is_buffer_reference(const Ir *ir, const Type *type) {
    IR_EACH_USE (use, ir, layout_is_block(ir, type) ? type->id : 0)
        if (ir_inst(ir, use->inst)->opcode == SpvOpTypePointer &&
            ir_arg_literal(ir, use->inst, 0) == SpvStorageClassPhysicalStorageBuffer)
            return true;
    return false;
}

/* Whether variables declare it, and nothing else needs its name. */
static bool is_only_block(const Ir *ir, const Type *type) {
    if (!layout_is_block(ir, type) || is_buffer_reference(ir, type))
        return false;
    IR_EACH_USE (use, ir, type->id) {
        const Inst *user = ir_inst(ir, use->inst);
        if (!(user->flags & INST_DEBUG) &&
            (!grammar_is_type(user->opcode) || user->opcode == SpvOpTypeStruct))
            return false;
    }
    return true;
}

void structs_note_uses(Pseudocoder *coder, IdRef variable) {
    const Ir *ir = coder->ir;
    const Type *held = type_pointee(ir, type_of(ir, variable)), *block = type_innermost(held);
    if (!type_is(block, TYPE_STRUCT) || block->count <= MAX_MEMBERS_ALWAYS_LISTED)
        return;
    IR_EACH_USE (use, ir, variable) {
        if (pointer_use(ir, use) == POINTER_IGNORED)
            continue;
        IdRef index = ir_arg_id(ir, use->inst, 1U + held->depth - block->depth);
        InstRef constant = ir_sound_definition(ir, index);
        bool picks_one = opcode_is(ir_inst(ir, use->inst)->opcode, FAMILY_CHAIN) &&
                         ir_inst(ir, constant)->opcode == SpvOpConstant;
        uint32_t member = picks_one ? (uint32_t)ir_arg_literal(ir, constant, 0) : EVERY_MEMBER;
        map_put(&coder->used_members, map_pair(block->id, member), 1);
    }
}

void structs_write_members(Pseudocoder *coder, const Type *type) {
    const Ir *ir = coder->ir;
    Builder *out = &coder->result.text;
    InstRef inst = ir_definition(ir, type->id);
    const Member *members = layout_members(&coder->layouts, type);
    Decorations all = annotation_decorations(&coder->arena, ir, type->id);
    Decoration *sorted = arena_copy(&coder->arena, all.items, all.count, sizeof *sorted);
    if (all.count)
        qsort(sorted, all.count, sizeof *sorted, by_member);
    pseudo_mark(coder, inst);
    builder_add(out, printer_name(&coder->printer, type->id));
    builder_text(out, " {\n");
    bool lists_all = type->count <= MAX_MEMBERS_ALWAYS_LISTED || !is_only_block(ir, type) ||
                     map_get(&coder->used_members, map_pair(type->id, EVERY_MEMBER));
    uint32_t unused = 0;
    for (uint32_t i = 0, first = 0, end = 0; i < type->count; i++, first = end) {
        bool is_listed = lists_all || map_get(&coder->used_members, map_pair(type->id, i));
        for (; end < all.count && sorted[end].member == i; end++)
            pseudo_mark(coder, is_listed ? sorted[end].inst : 0);
        unused += !is_listed;
        if (!is_listed)
            continue;
        builder_text(out, "    ");
        qualifiers_write(coder, out, sorted + first, end - first, "");
        printer_declare(out, &coder->printer, ir_arg_id(ir, inst, i), members[i].identifier);
        builder_char(out, ';');
        if (members[i].built_in.length && !str_equal(members[i].built_in, members[i].identifier))
            builder_format(out, " // %.*s", STR_ARG(members[i].built_in));
        write_layout_comment(coder, type->members[i], &members[i]);
        builder_char(out, '\n');
    }
    if (unused)
        builder_format(out, "    // and %u unused\n", unused);
    builder_char(out, '}');
}

void structs_write(Pseudocoder *coder, const Type *type) {
    if (is_only_block(coder->ir, type))
        return;
    builder_text(&coder->result.text, is_buffer_reference(coder->ir, type)
                                          ? "layout(buffer_reference) buffer "
                                          : "struct ");
    structs_write_members(coder, type);
    builder_text(&coder->result.text, ";\n");
}
