/* What GLSL has no syntax for: enumerants, strings, and instructions that read as calls. */
#include "analysis/base/utf8.h"
#include "analysis/ir/opcode.h"
#include "analysis/print/printer.h"

#include <inttypes.h>

enum { MAX_WORD = 200, FIRST_EXTENSION = 4096, MAX_CASTS = 4 };

static bool takes_ray_flags(const Ir *ir, const Operand *operand) {
    uint32_t opcode = ir_inst(ir, operand->inst)->opcode;
    const GrammarEntry *entry = opcode >= FIRST_EXTENSION ? grammar_opcode(opcode) : NULL;
    ptrdiff_t slot = operand - ir_operands(ir, operand->inst);
    const char *name = entry && slot < entry->slot_count ? entry->slots[slot].name : "";
    return !strcmp(name, "Ray Flags") || !strcmp(name, "RayFlags");
}

KindRef printer_enumerant_kind(const Ir *ir, const Operand *operand) {
    if (operand->form != FORM_ID)
        return 0;
    if (operand->kind == grammar.scope_id)
        return grammar_kind_named("Scope");
    if (operand->kind == grammar.semantics_id)
        return grammar_kind_named("MemorySemantics");
    return takes_ray_flags(ir, operand) ? grammar_kind_named("RayFlags") : 0;
}

static void write_enumerant(Builder *out, KindRef kind, uint32_t value) {
    const GrammarEntry *entry = grammar_by_value(&grammar.kinds[kind].enumerants, value);
    if (entry)
        builder_text(out, entry->name);
    else
        builder_format(out, "0x%" PRIx32, value);
}

void printer_write_enumerants(Builder *out, KindRef kind, uint32_t value) {
    if (!value && !strcmp(grammar.kinds[kind].name, "MemorySemantics")) {
        builder_text(out, "Relaxed");
    } else if (!value || grammar.kinds[kind].category != KIND_MASK) {
        write_enumerant(out, kind, value);
    } else {
        for (uint32_t rest = value; rest; rest &= rest - 1) {
            builder_text(out, rest == value ? "" : "|");
            write_enumerant(out, kind, rest & (0U - rest));
        }
    }
}

static void write_escaped(Builder *out, Str text, size_t most) {
    size_t at = 0;
    while (at < text.length && at < most) {
        char byte = text.data[at];
        size_t length = printable_length(text, at);
        if (byte == '\n' || byte == '\t')
            builder_text(out, byte == '\n' ? "\\n" : "\\t");
        else if (byte == '"' || byte == '\\')
            builder_format(out, "\\%c", byte);
        else if (length)
            builder_add(out, str_slice(text, at, at + length));
        else
            builder_format(out, "\\%03o", (unsigned char)byte);
        at += length ? length : 1;
    }
    builder_text(out, at < text.length ? "…" : "");
}

void printer_write_string(Builder *out, Str text, size_t most) {
    builder_char(out, '"');
    write_escaped(out, text, most);
    builder_char(out, '"');
}

static Expr *drafted_word(Printer *printer, IdRef id) {
    Str text = str_copy(printer->arena, builder_view(&printer->draft));
    builder_truncate(&printer->draft, 0);
    return expr_word(printer->arena, text, id);
}

/* "gl_RayFlagsOpaqueEXT | gl_RayFlagsSkipAABBEXT"; null if GLSL lacks one of them. */
static Expr *ray_flags(Printer *printer, uint32_t value) {
    static const char *const names[] = {"Opaque",
                                        "NoOpaque",
                                        "TerminateOnFirstHit",
                                        "SkipClosestHitShader",
                                        "CullBackFacingTriangles",
                                        "CullFrontFacingTriangles",
                                        "CullOpaque",
                                        "CullNoOpaque",
                                        "SkipTriangles",
                                        "SkipAABB",
                                        "ForceOpacityMicromap2State"};
    Arena *arena = printer->arena;
    Expr *all = value ? NULL : expr_word(arena, STR("gl_RayFlagsNoneEXT"), 0);
    for (unsigned bit = 0; bit < COUNT_OF(names) && !(value >> COUNT_OF(names)); bit++) {
        if (!(value >> bit & 1))
            continue;
        Expr *flag = expr_word(arena, str_format(arena, "gl_RayFlags%sEXT", names[bit]), 0);
        all = all ? expr_binary(arena, OPERATOR_BIT_OR, all, flag) : flag;
    }
    return all;
}

static Expr *enumerants(Printer *printer, const Operand *operand) {
    const Ir *ir = printer->ir;
    KindRef kind = printer_enumerant_kind(printer->ir, operand);
    InstRef constant = kind ? ir_sound_definition(ir, operand->value) : 0;
    uint64_t value = ir_arg_literal(ir, constant, 0);
    if (ir_inst(ir, constant)->opcode != SpvOpConstant || value > UINT32_MAX)
        return NULL;
    if (takes_ray_flags(ir, operand))
        return ray_flags(printer, (uint32_t)value);
    printer_write_enumerants(&printer->draft, kind, (uint32_t)value);
    return drafted_word(printer, 0);
}

/* OpenCL's printf takes a pointer to a constant array of bytes. Null if it is anything else. */
static Expr *format_string(Printer *printer, IdRef pointer) {
    const Ir *ir = printer->ir;
    InstRef inst = ir_sound_definition(ir, pointer);
    for (unsigned casts = 0; casts < MAX_CASTS && ir_inst(ir, inst)->opcode != SpvOpVariable;
         casts++) {
        uint32_t first = 0;
        Code code = ir_code(ir, inst, &first);
        bool keeps_place = code == SpvOpBitcast || printer_is_path(ir, inst);
        for (uint32_t i = first + 1; i < ir_arg_count(ir, inst); i++) {
            InstRef index = ir_sound_definition(ir, ir_arg_id(ir, inst, i));
            keeps_place &= !printer_goes_by_name(ir, index) && !ir_arg_literal(ir, index, 0);
        }
        inst = keeps_place ? ir_sound_definition(ir, ir_arg_id(ir, inst, first)) : 0;
    }
    InstRef array = ir_sound_definition(ir, ir_arg_id(ir, inst, 1));
    if (ir_inst(ir, inst)->opcode != SpvOpVariable ||
        ir_arg_literal(ir, inst, 0) != SpvStorageClassUniformConstant ||
        ir_inst(ir, array)->opcode != SpvOpConstantComposite)
        return NULL;
    char bytes[MAX_WORD + 1];
    uint32_t length = 0;
    for (; length < sizeof bytes && length < ir_arg_count(ir, array); length++) {
        IdRef byte = ir_arg_id(ir, array, length);
        if (type_bits(type_of(ir, byte)) != 8 || printer_goes_by_name(ir, ir_definition(ir, byte)))
            return NULL;
        bytes[length] = (char)ir_arg_literal(ir, ir_definition(ir, byte), 0);
        if (!bytes[length])
            break;
    }
    printer_write_string(&printer->draft, (Str){bytes, length}, MAX_WORD);
    return drafted_word(printer, ir_inst(ir, inst)->result);
}

Expr *printer_argument(Printer *printer, const Operand *operand) {
    const Ir *ir = printer->ir;
    KindCategory category = grammar.kinds[operand->kind].category;
    if (operand->form == FORM_ID) {
        Expr *expr = enumerants(printer, operand);
        expr = expr ? expr : printer_operand(printer, operand->value);
        /* GLSL passes variables by reference. */
        return !printer->has_addresses && expr_is(expr, OPERATOR_ADDRESS) ? expr->args[0] : expr;
    }
    if (operand->form == FORM_STRING)
        printer_write_string(&printer->draft, ir_string(printer->arena, ir, operand), MAX_WORD);
    else if (operand->form == FORM_NAME && (category == KIND_ENUM || category == KIND_MASK))
        printer_write_enumerants(&printer->draft, operand->kind, operand->value);
    else
        write_escaped(&printer->draft, text_view(ir->text, ir_operand_span(ir, operand)), MAX_WORD);
    return drafted_word(printer, 0);
}

/* Sets `first` to the first argument that the name does not account for. */
static Str name_of(Printer *printer, InstRef ref, uint32_t *first) {
    const Ir *ir = printer->ir;
    const Inst *inst = ir_inst(ir, ref);
    const GrammarEntry *entry = grammar_opcode(inst->opcode), *inner = NULL;
    *first = 0;
    if (!entry && inst->flags & INST_HOLE)
        return STR("missing");
    if (!entry) {
        write_escaped(&printer->draft, text_view(ir->text, ir_opcode_span(ir, ref)), MAX_WORD);
        return drafted_word(printer, 0)->text;
    }
    if (inst->set && !ir_arg(ir, ref, 1)->error && ir_arg_count(ir, ref) > 1)
        inner = grammar_by_value(&grammar.sets[inst->set].instructions, ir_arg(ir, ref, 1)->value);
    if (inner) {
        *first = 2;
        return strcmp(inner->name, "DebugPrintf") ? str_of(inner->name) : STR("debugPrintfEXT");
    }
    if (inst->opcode == SpvOpSpecConstantOp && ir_arg(ir, ref, 0)->form == FORM_NAME)
        inner = grammar_opcode(ir_arg(ir, ref, 0)->value);
    *first = inner != NULL;
    return str_of((inner ? inner : entry)->name + strlen("Op"));
}

Expr *printer_generic(Printer *printer, InstRef inst) {
    const Ir *ir = printer->ir;
    uint32_t first = 0, unused = 0;
    Str name = name_of(printer, inst, &first);
    uint32_t count = ir_arg_count(ir, inst) - first;
    Expr **args = ARENA_NEW(printer->arena, Expr *, count);
    if (count && ir_code(ir, inst, &unused) == CODE_OPENCL(OpenCLstd_Printf))
        args[0] = format_string(printer, ir_arg_id(ir, inst, first));
    for (uint32_t i = 0; i < count; i++)
        args[i] = args[i] ? args[i] : printer_argument(printer, ir_arg(ir, inst, first + i));
    Numeric numeric = numeric_of(type_declared(ir, ir_inst(ir, inst)->type));
    return expr_call(printer->arena, name, numeric, args, count);
}
