/* Operands: literals, and the names of globals. */
#include "analysis/print/printer.h"

enum { MAX_LITERAL_SCALARS = 16, MAX_STRING = 200 };

void printer_open(Printer *printer) {
    const Ir *ir = printer->ir;
    InstList preamble = ir_preamble(ir);
    ARRAY_EACH (inst, preamble) {
        if (ir_inst(ir, *inst)->opcode != SpvOpMemoryModel)
            continue;
        uint64_t model = ir_arg_literal(ir, *inst, 0);
        printer->has_addresses =
            model == SpvAddressingModelPhysical32 || model == SpvAddressingModelPhysical64;
        break;
    }
}

void printer_close(Printer *printer) {
    arena_free(&printer->lasting);
    map_free(&printer->places);
    array_free(&printer->globals);
    builder_free(&printer->draft);
}

/* A global may have thousands of uses and of annotations, so its word is made once. */
static const Expr *global_word(Printer *printer, IdRef id) {
    uint32_t place = map_get(&printer->places, id);
    if (!place) {
        const Ir *ir = printer->ir;
        Str name = str_copy(&printer->lasting, printer->name(printer, id));
        Expr word = {.kind = EXPR_WORD, .size = 1, .id = id, .text = name};
        word.is_implicit = opcode_is(ir_inst(ir, ir_definition(ir, id))->opcode, FAMILY_VARIABLE) &&
                           layout_is_anonymous(printer->layouts, id);
        array_push(&printer->globals, word);
        place = printer->globals.count;
        map_put(&printer->places, id, place);
    }
    return &printer->globals.items[place - 1];
}

Str printer_name(Printer *printer, IdRef id) {
    return global_word(printer, id)->text;
}

bool printer_is_reference(const Printer *printer, InstRef inst) {
    const Inst *at = ir_inst(printer->ir, inst);
    if (at->opcode != SpvOpFunctionParameter)
        return opcode_is(at->opcode, FAMILY_VARIABLE);
    const Type *type = type_declared(printer->ir, at->type);
    return !printer->has_addresses && type_is(type, TYPE_POINTER) && type->pointee &&
           type->storage != SpvStorageClassPhysicalStorageBuffer;
}

Expr *printer_named(Printer *printer, Expr *word, IdRef id) {
    const Type *type = type_of(printer->ir, id);
    bool is_reference = printer_is_reference(printer, ir_definition(printer->ir, id));
    word->numeric = numeric_of(is_reference ? type_pointee(printer->ir, type) : type);
    return is_reference ? expr_prefix(printer->arena, OPERATOR_ADDRESS, word) : word;
}

/* Its parts must be shallower than itself, since text that is being typed may hold a cycle. */
static bool is_small_composite(const Ir *ir, InstRef inst, const Type *type) {
    uint32_t count = ir_arg_count(ir, inst);
    if (!type->scalars || type->scalars > MAX_LITERAL_SCALARS || count > type->count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Type *part = type_of(ir, ir_arg_id(ir, inst, i));
        const Type *wanted = type_member(type, i);
        if (!part || !wanted || part->depth >= type->depth || part->scalars != wanted->scalars)
            return false;
    }
    return true;
}

bool printer_goes_by_name(const Ir *ir, InstRef constant) {
    const Inst *inst = ir_inst(ir, constant);
    const Type *type = type_declared(ir, inst->type);
    if (!type || ir_sound_definition(ir, inst->result) != constant)
        return true;
    switch (inst->opcode) {
    case SpvOpConstant:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
        return !type_is_scalar(type);
    case SpvOpConstantNull:
    case SpvOpUndef:
        return false;
    case SpvOpConstantComposite:
    case SpvOpConstantCompositeReplicateEXT:
        return !is_small_composite(ir, constant, type);
    default:
        return true;
    }
}

Expr *printer_operand(Printer *printer, IdRef id) {
    const Ir *ir = printer->ir;
    InstRef inst = ir_definition(ir, id);
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    if (!id)
        return expr_word(printer->arena, STR("?"), 0);
    if (!printer_goes_by_name(ir, inst))
        return printer_instruction(printer, inst);
    if (!inst || (!ir_is_global(ir, inst) && opcode != SpvOpFunction))
        return printer->local(printer, id);
    if (grammar_is_type(opcode))
        return expr_word(printer->arena, printer_type(printer, id), id);
    if (opcode == SpvOpString || opcode == SpvOpExtInstImport) {
        Builder text = {0};
        printer_write_string(&text, ir_string(printer->arena, ir, ir_arg(ir, inst, 0)), MAX_STRING);
        return expr_word(printer->arena, builder_finish(&text, printer->arena), id);
    }
    return printer_named(printer,
                         arena_copy(printer->arena, global_word(printer, id), 1, sizeof(Expr)), id);
}
