/* Where an access chain points: its path, its binding, and its offset in bytes. */
#include "analysis/ide/hover/page.h"
#include "analysis/ir/pointer.h"

enum { MAX_LINKS = 8 };

typedef struct ByteOffset {
    Reader *reader;
    InstRef place;
    const Type *type, *parent;
    const Member *member; /* the innermost so far */
    uint64_t constant;
    Expr *terms[MAX_LINKS];
    uint32_t term_count;
} ByteOffset;

static bool add_index(ByteOffset *offset, IdRef index) {
    Reader *reader = offset->reader;
    const Type *type = offset->type;
    const Value *value = reader_value(reader, index);
    bool is_known = value_is_exact(value) && value->type->kind == TYPE_INT;
    bool is_member = type_is(type, TYPE_STRUCT);
    /* An access chain reads every index as signed. */
    uint64_t number =
        is_known ? (uint64_t)number_signed(value->bits, value->type->format.width) : 0;
    const Type *inner = type ? type_member(type, number) : NULL;
    if (!inner || (is_member && !is_known))
        return false;
    if (is_member)
        offset->member = &layout_members(&reader->layouts, type)[number];
    uint64_t stride =
        is_member ? 1 : layout_stride(reader->ir, type, offset->parent, offset->member);
    uint64_t count = is_member ? offset->member->offset : number;
    offset->parent = type;
    offset->type = inner;
    /* An array of blocks is an array of separate buffers. */
    if (!is_member && layout_is_block(reader->ir, type_innermost(type)))
        return true;
    if (!stride || count > UINT32_MAX || stride * count > INT64_MAX - offset->constant ||
        offset->term_count == MAX_LINKS)
        return false;
    offset->constant += stride * count;
    if (!is_known)
        offset->terms[offset->term_count++] =
            expr_binary(&reader->arena, OPERATOR_MULTIPLY, expr_count(&reader->arena, stride),
                        view_operand(reader_viewer(reader), index, offset->place));
    return true;
}

/* "16 + 32 * i"; null without an explicit layout. */
static Expr *byte_offset(Reader *reader, InstRef last) {
    const Ir *ir = reader->ir;
    InstRef links[MAX_LINKS], base = last;
    uint32_t count = 0;
    for (; count < MAX_LINKS && opcode_is(ir_inst(ir, base)->opcode, FAMILY_CHAIN); count++) {
        links[count] = base;
        base = ir_sound_definition(ir, ir_arg_id(ir, base, 0));
    }
    const Type *pointer = type_declared(ir, ir_inst(ir, base)->type);
    if (!type_is(pointer, TYPE_POINTER) || !layout_is_explicit(pointer->storage) ||
        (!opcode_is(ir_inst(ir, base)->opcode, FAMILY_VARIABLE) &&
         (pointer->storage != SpvStorageClassPhysicalStorageBuffer || pointer_derives(ir, base))))
        return NULL;
    ByteOffset offset = {.reader = reader, .place = last, .type = type_pointee(ir, pointer)};
    while (count--)
        for (uint32_t i = 1; i < ir_arg_count(ir, links[count]); i++)
            if (!add_index(&offset, ir_arg_id(ir, links[count], i)))
                return NULL;
    Expr *sum = offset.member ? expr_count(&reader->arena, offset.constant) : NULL;
    for (uint32_t i = 0; sum && i < offset.term_count; i++)
        sum = expr_binary(&reader->arena, OPERATOR_ADD, sum, offset.terms[i]);
    return sum;
}

void hover_place_write(Page *page, InstRef chain) {
    const Ir *ir = page->ir;
    Builder *draft = &page->reader->draft;
    Expr *offset = byte_offset(page->reader, chain);
    const Inst *root = ir_inst(ir, pointer_root(ir, ir_inst(ir, chain)->result));
    hover_write_binding(draft, ir, opcode_is(root->opcode, FAMILY_VARIABLE) ? root->result : 0);
    if (!draft->length && !offset)
        return;
    page_item(page, "Place: ");
    if (offset)
        builder_text(draft, draft->length ? ", byte " : "byte ");
    page_draft_text(page);
    if (!offset)
        return;
    expr_write(draft, offset, NULL);
    if (offset->count)
        page_draft_code(page);
    else
        page_draft_text(page);
}
