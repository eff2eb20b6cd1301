#include "analysis/ide/hover/page.h"

#include "analysis/ide/describe.h"
#include "analysis/ide/markup.h"

#include <inttypes.h>

enum { MAX_MEMBERS = 40, MAX_NAME = 60, COMMENT_COLUMN = 28 };

static void declare_member(Builder *out, const Ir *ir, const Type *type, uint32_t index,
                           const Member *member) {
    size_t start = out->length;
    builder_text(out, "    ");
    describe_type(out, ir, ir_arg_id(ir, ir_definition(ir, type->id), index), MAX_NAME);
    builder_char(out, ' ');
    if (member->name.length)
        markup_line(out, member->name, MAX_NAME);
    else
        builder_format(out, "_%u", index);
    builder_char(out, ';');
    if (member->offset != LAYOUT_UNKNOWN) {
        while (out->length - start < COMMENT_COLUMN)
            builder_char(out, ' ');
        builder_format(out, " // %u: offset %" PRIu64, index, member->offset);
        const Type *held = type->members[index];
        uint64_t stride = type_is_array(held) ? layout_stride(ir, held, NULL, member) : 0;
        if (stride)
            builder_format(out, ", stride %" PRIu64, stride);
        if (member->matrix_stride)
            builder_format(out, ", %s stride %u", member->row_major ? "row" : "column",
                           member->matrix_stride);
    }
    builder_char(out, '\n');
}

void hover_write_struct(Builder *out, Layouts *layouts, const Type *type) {
    const Member *members = layout_members(layouts, type);
    builder_text(out, "struct ");
    describe_type(out, layouts->ir, type->id, MAX_NAME);
    builder_text(out, " {\n");
    for (uint32_t i = 0; i < type->count && i < MAX_MEMBERS; i++)
        declare_member(out, layouts->ir, type, i, &members[i]);
    if (type->count > MAX_MEMBERS)
        builder_format(out, "    // and %u more\n", type->count - MAX_MEMBERS);
    builder_text(out, "};");
    uint64_t size = layout_size(layouts, type);
    if (size == LAYOUT_UNKNOWN)
        return;
    bool open_ended = type_is(type->members[type->count - 1], TYPE_RUNTIME_ARRAY);
    builder_format(out, " // %" PRIu64 " bytes%s", size, open_ended ? " before the array" : "");
}
