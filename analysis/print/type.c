/* Types in GLSL's words. No name depends on how ids are numbered, unless the Printer's own do. */
#include "analysis/print/printer.h"

enum { MAX_NESTING = 6, MAX_OPERANDS = 6 };

static void write_type(Builder *out, Printer *printer, IdRef id, unsigned nesting);

/* The outermost length comes first. */
static void write_lengths(Builder *out, Printer *printer, const Type *type) {
    const Ir *ir = printer->ir;
    for (; type_is_array(type); type = type->element) {
        IdRef length = ir_arg_id(ir, ir_definition(ir, type->id), 1);
        builder_char(out, '[');
        if (type->count)
            builder_number(out, type->count);
        else if (ir_inst(ir, ir_definition(ir, length))->opcode == SpvOpConstant)
            builder_number(out, ir_arg_literal(ir, ir_definition(ir, length), 0));
        else if (length)
            builder_add(out, printer_name(printer, length));
        builder_char(out, ']');
    }
}

static void write_image(Builder *out, const Ir *ir, InstRef image, bool has_sampler) {
    const Type *texel = type_declared(ir, ir_arg_id(ir, image, 0));
    uint32_t dim = (uint32_t)ir_arg_literal(ir, image, 1);
    if (type_is_scalar(texel))
        type_write_prefix(out, texel->format);
    if (dim == SpvDimSubpassData) {
        builder_text(out, "subpassInput");
    } else {
        builder_text(out, has_sampler                         ? "sampler"
                          : ir_arg_literal(ir, image, 5) == 1 ? "texture"
                                                              : "image");
        builder_text(out, dim == SpvDimRect ? "2DRect" : grammar_enumerant_name("Dim", dim));
    }
    builder_text(out, ir_arg_literal(ir, image, 4) ? "MS" : "");
    builder_text(out, ir_arg_literal(ir, image, 3) ? "Array" : "");
    builder_text(out, has_sampler && ir_arg_literal(ir, image, 2) == 1 ? "Shadow" : "");
}

/* "CooperativeMatrixKHR<float, 3, 16, 16, 0>". */
static void write_generic(Builder *out, Printer *printer, InstRef inst, unsigned nesting) {
    const Ir *ir = printer->ir;
    builder_text(out, grammar_opcode(ir_inst(ir, inst)->opcode)->name + strlen("OpType"));
    uint32_t count = ir_arg_count(ir, inst);
    for (uint32_t i = 0; i < count && i < MAX_OPERANDS; i++) {
        builder_text(out, i ? ", " : "<");
        IdRef id = ir_arg_id(ir, inst, i);
        InstRef definition = ir_definition(ir, id);
        if (!id)
            expr_write(out, printer_argument(printer, ir_arg(ir, inst, i)), NULL);
        else if (grammar_is_type(ir_inst(ir, definition)->opcode))
            write_type(out, printer, id, nesting + MAX_NESTING / 2);
        else if (ir_inst(ir, definition)->opcode == SpvOpConstant)
            builder_number(out, ir_arg_literal(ir, definition, 0));
        else
            builder_add(out, printer_name(printer, id));
    }
    builder_text(out, count > MAX_OPERANDS ? ", …>" : count ? ">" : "");
}

static void write_other(Builder *out, Printer *printer, InstRef inst, unsigned nesting) {
    const Ir *ir = printer->ir;
    InstRef image = ir_definition(ir, ir_arg_id(ir, inst, 0));
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    if (opcode == SpvOpTypeImage)
        write_image(out, ir, inst, false);
    else if (opcode == SpvOpTypeSampledImage && ir_inst(ir, image)->opcode == SpvOpTypeImage)
        write_image(out, ir, image, true);
    else if (opcode == SpvOpTypeSampler)
        builder_text(out, "sampler");
    else if (opcode == SpvOpTypeAccelerationStructureKHR)
        builder_text(out, "accelerationStructureEXT");
    else if (opcode == SpvOpTypeRayQueryKHR)
        builder_text(out, "rayQueryEXT");
    else if (opcode == SpvOpTypeStruct)
        builder_add(out, printer_name(printer, ir_inst(ir, inst)->result));
    else
        write_generic(out, printer, inst, nesting);
}

static void write_pointer(Builder *out, Printer *printer, const Type *type, unsigned nesting) {
    if (type->pointee)
        write_type(out, printer, type->pointee, nesting + 1);
    else
        builder_text(out, "void");
    /* GLSL names a buffer reference by its block. */
    if (type->storage != SpvStorageClassPhysicalStorageBuffer ||
        !layout_block_kind(printer->layouts, type_pointee(printer->ir, type)))
        builder_char(out, '*');
}

static void write_type(Builder *out, Printer *printer, IdRef id, unsigned nesting) {
    const Ir *ir = printer->ir;
    const Type *type = type_declared(ir, id);
    if (!type || nesting >= MAX_NESTING) {
        builder_add(out, type ? STR("…") : id ? ir_id_name(ir, id) : STR("?"));
    } else if (numeric_of(type).lanes) {
        numeric_write(out, numeric_of(type));
    } else if (type_is_array(type)) {
        write_type(out, printer, type_innermost(type)->id, nesting + 1);
        write_lengths(out, printer, type);
    } else if (type->kind == TYPE_POINTER) {
        write_pointer(out, printer, type, nesting);
    } else if (type->kind == TYPE_VOID || type->kind == TYPE_MATRIX || type->kind == TYPE_VECTOR) {
        type_write(out, ir, id);
    } else {
        write_other(out, printer, ir_definition(ir, id), nesting);
    }
}

Str printer_type(Printer *printer, IdRef type) {
    Builder text = {0};
    write_type(&text, printer, type, 0);
    return builder_finish(&text, printer->arena);
}

void printer_declare(Builder *out, Printer *printer, IdRef type, Str name) {
    const Type *declared = type_declared(printer->ir, type);
    write_type(out, printer, declared ? type_innermost(declared)->id : type, 0);
    builder_char(out, ' ');
    builder_add(out, name);
    write_lengths(out, printer, declared);
}
