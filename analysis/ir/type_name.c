/* Short names of types, in the manner of GLSL. */
#include "analysis/ir/annotation.h"
#include "analysis/ir/type.h"

/* Deeper types, and cycles through pointers, end in an id. */
enum { MAX_NESTING = 6, MAX_PARAMETERS = 8, MAX_NAME_BYTES = 80 };

static void write_nested(Builder *out, const Ir *ir, IdRef id, unsigned nesting);

static void write_with_width(Builder *out, const char *word, NumberFormat format) {
    builder_text(out, word);
    if (format.width != 32 && format.encoding < NUMBER_E4M3)
        builder_number(out, format.width);
}

void type_write_scalar(Builder *out, NumberFormat format) {
    static const char *const names[] = {
        [NUMBER_UNSIGNED] = "uint",   [NUMBER_SIGNED] = "int",     [NUMBER_FLOAT] = "float",
        [NUMBER_BFLOAT16] = "bfloat", [NUMBER_E4M3] = "floate4m3", [NUMBER_E5M2] = "floate5m2"};
    if (format.width == 1)
        builder_text(out, "bool");
    else if (format.encoding == NUMBER_FLOAT && format.width != 32)
        builder_text(out, format.width == 16 ? "half" : "double");
    else
        write_with_width(out, names[format.encoding], format);
}

void type_write_prefix(Builder *out, NumberFormat format) {
    static const char *const prefixes[] = {
        [NUMBER_UNSIGNED] = "u",  [NUMBER_SIGNED] = "i",   [NUMBER_FLOAT] = "f",
        [NUMBER_BFLOAT16] = "bf", [NUMBER_E4M3] = "fe4m3", [NUMBER_E5M2] = "fe5m2"};
    if (format.width == 1)
        builder_char(out, 'b');
    else if (format.encoding == NUMBER_FLOAT && format.width != 16)
        builder_text(out, format.width == 32 ? "" : "d");
    else
        write_with_width(out, prefixes[format.encoding], format);
}

/* The outermost length comes first, as in C. */
static void write_array(Builder *out, const Ir *ir, const Type *type, unsigned nesting) {
    const Type *element = type_innermost(type);
    write_nested(out, ir, element->id, nesting + 1);
    for (; type != element; type = type->element) {
        Str length = ir_id_name(ir, ir_arg_id(ir, ir_definition(ir, type->id), 1));
        if (type->count)
            builder_format(out, "[%u]", type->count);
        else
            builder_format(out, "[%.*s]", STR_ARG(length));
    }
}

/* A name is used only if it is plain, so that no caller has to escape a type. */
static void write_struct(Builder *out, const Ir *ir, IdRef id) {
    Arena arena = {0};
    Str name = annotation_name(&arena, ir, id, ANNOTATION_NO_MEMBER);
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    bool usable =
        name.length && name.length <= MAX_NAME_BYTES && strspn(name.data, plain) == name.length;
    builder_add(out, usable ? name : ir_id_name(ir, id));
    arena_free(&arena);
}

static void write_function(Builder *out, const Ir *ir, InstRef inst, unsigned nesting) {
    write_nested(out, ir, ir_arg_id(ir, inst, 0), nesting + 1);
    builder_char(out, '(');
    for (uint32_t i = 1; i < ir_arg_count(ir, inst) && i <= MAX_PARAMETERS; i++) {
        builder_text(out, i > 1 ? ", " : "");
        write_nested(out, ir, ir_arg_id(ir, inst, i), nesting + MAX_NESTING / 2);
    }
    builder_text(out, ir_arg_count(ir, inst) > MAX_PARAMETERS + 1 ? ", …)" : ")");
}

static void write_image(Builder *out, const Ir *ir, InstRef image, const char *noun) {
    const Type *texel = type_declared(ir, ir_arg_id(ir, image, 0));
    if (type_is_scalar(texel))
        type_write_prefix(out, texel->format);
    builder_format(out, "%s%s%s%s%s", noun,
                   grammar_enumerant_name("Dim", (uint32_t)ir_arg_literal(ir, image, 1)),
                   ir_arg_literal(ir, image, 4) ? "MS" : "",
                   ir_arg_literal(ir, image, 3) ? "Array" : "",
                   ir_arg_literal(ir, image, 2) == 1 ? "Shadow" : "");
}

static void write_other(Builder *out, const Ir *ir, IdRef id) {
    InstRef inst = ir_definition(ir, id), image = ir_sound_definition(ir, ir_arg_id(ir, inst, 0));
    unsigned opcode = ir_inst(ir, inst)->opcode;
    if (opcode == SpvOpTypeImage)
        write_image(out, ir, inst, ir_arg_literal(ir, inst, 5) == 1 ? "texture" : "image");
    else if (opcode == SpvOpTypeSampledImage && ir_inst(ir, image)->opcode == SpvOpTypeImage)
        write_image(out, ir, image, "sampler");
    else if (opcode == SpvOpTypeSampler)
        builder_text(out, "sampler");
    else if (!ir_arg_count(ir, inst))
        builder_text(out, grammar_opcode(opcode)->name + strlen("OpType"));
    else
        builder_add(out, ir_id_name(ir, id));
}

static void write_nested(Builder *out, const Ir *ir, IdRef id, unsigned nesting) {
    const Type *type = type_declared(ir, id);
    if (!type || nesting >= MAX_NESTING) {
        builder_add(out, id ? ir_id_name(ir, id) : STR("?"));
        return;
    }
    switch ((TypeKind)type->kind) {
    case TYPE_VOID:
        builder_text(out, "void");
        break;
    case TYPE_BOOL:
    case TYPE_INT:
    case TYPE_FLOAT:
        type_write_scalar(out, type->format);
        break;
    case TYPE_VECTOR:
        type_write_prefix(out, type->format);
        builder_format(out, "vec%u", type->count);
        break;
    case TYPE_MATRIX:
        type_write_prefix(out, type->format);
        builder_format(out, "mat%u", type->count);
        if (type->count != type->element->count)
            builder_format(out, "x%u", type->element->count);
        break;
    case TYPE_ARRAY:
    case TYPE_RUNTIME_ARRAY:
        write_array(out, ir, type, nesting);
        break;
    case TYPE_STRUCT:
        write_struct(out, ir, id);
        break;
    case TYPE_POINTER:
        builder_format(out, "%s ", grammar_enumerant_name("StorageClass", type->storage));
        if (type->pointee)
            write_nested(out, ir, type->pointee, nesting + 1);
        builder_text(out, type->pointee ? "*" : "void*");
        break;
    case TYPE_FUNCTION:
        write_function(out, ir, ir_definition(ir, id), nesting);
        break;
    case TYPE_OTHER:
        write_other(out, ir, id);
        break;
    }
}

void type_write(Builder *out, const Ir *ir, IdRef id) {
    write_nested(out, ir, id, 0);
}
