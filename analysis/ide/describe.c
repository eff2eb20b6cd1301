#include "analysis/ide/describe.h"

#include "analysis/ide/markup.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/names.h"
#include "analysis/syntax/lexer.h"

#include <inttypes.h>

enum { MAX_LINE = 160, MAX_WORD = 60, MAX_PARAMETERS = 12, MAX_SCALARS = 16 };

void describe_inst(Builder *out, const Ir *ir, InstRef inst) {
    describe_words(out, ir, ir_span(ir, inst));
}

void describe_words(Builder *out, const Ir *ir, Span span) {
    Str source = text_view(ir->text, span);
    size_t start = out->length;
    for (Span word = lexer_next(source, 0).span; word.end > word.start;
         word = lexer_next(source, word.end).span) {
        if (out->length > start)
            builder_char(out, ' ');
        if (out->length - start > MAX_LINE) {
            builder_text(out, "…");
            break;
        }
        markup_line(out, str_slice(source, word.start, word.end), MAX_WORD);
    }
}

static void write_signature(Builder *out, const Ir *ir, InstRef function) {
    type_write(out, ir, ir_inst(ir, function)->type);
    builder_char(out, '(');
    InstRef type = ir_sound_definition(ir, ir_arg_id(ir, function, 1));
    uint32_t count = ir_inst(ir, type)->opcode == SpvOpTypeFunction ? ir_arg_count(ir, type) : 0;
    for (uint32_t i = 1; i < count && i <= MAX_PARAMETERS; i++) {
        builder_text(out, i > 1 ? ", " : "");
        type_write(out, ir, ir_arg_id(ir, type, i));
    }
    builder_text(out, count > MAX_PARAMETERS + 1 ? ", …)" : ")");
}

static void write_constant(Builder *out, Module *module, InstRef inst) {
    const Value *value = facts_of(module, inst).value;
    if (!value)
        return;
    builder_char(out, ' ');
    describe_value(out, value, MAX_SCALARS);
}

static void write_debug(Builder *out, const Ir *ir, InstRef inst) {
    builder_text(out, names_debug_entry(ir, inst)->name);
    InstRef name = names_debug_string(ir, inst);
    if (name) {
        builder_char(out, ' ');
        describe_words(out, ir, ir_operand_span(ir, ir_arg(ir, name, 0)));
    }
}

void describe_id(Builder *out, Module *module, IdRef id) {
    const Ir *ir = module_ir(module);
    InstRef definition = ir_definition(ir, id);
    const Inst *inst = ir_inst(ir, definition);
    const GrammarEntry *opcode = grammar_opcode(inst->opcode);
    if (!definition || !opcode)
        return;
    Builder text = {0};
    if (inst->opcode == SpvOpLabel)
        builder_text(&text, "label");
    else if (inst->opcode == SpvOpFunction)
        write_signature(&text, ir, definition);
    else if (inst->opcode == SpvOpString || inst->opcode == SpvOpExtInstImport)
        builder_add(&text, text_view(ir->text, ir_arg_count(ir, definition)
                                                   ? ir_operand_span(ir, ir_arg(ir, definition, 0))
                                                   : ir_opcode_span(ir, definition)));
    else if (grammar_is_type(inst->opcode))
        type_write(&text, ir, id);
    else if (names_debug_entry(ir, definition))
        write_debug(&text, ir, definition);
    else if (inst->type)
        type_write(&text, ir, inst->type);
    else
        builder_text(&text, opcode->name);
    if (grammar_is_constant(inst->opcode) && !inst->function)
        write_constant(&text, module, definition);
    markup_line(out, builder_view(&text), MAX_LINE);
    builder_free(&text);
}

void describe_name(Builder *out, const Ir *ir, IdRef id) {
    Arena arena = {0};
    Str name = annotation_name(&arena, ir, id, ANNOTATION_NO_MEMBER);
    markup_line(out, name.length ? name : ir_id_name(ir, id), MAX_WORD);
    arena_free(&arena);
}

void describe_type(Builder *out, const Ir *ir, IdRef id, size_t most) {
    Builder name = {0};
    type_write(&name, ir, id);
    markup_line(out, builder_view(&name), most);
    builder_free(&name);
}

void describe_value(Builder *out, const Value *value, uint32_t most_scalars) {
    describe_mark(out, value->assumes);
    value_write(out, value, most_scalars);
    describe_basis(out, value->assumes);
}

void describe_mark(Builder *out, Assumes assumes) {
    builder_text(out, assumes & ASSUMES_APPROXIMATE ? "≈ " : "= ");
}

void describe_basis(Builder *out, Assumes assumes) {
    if (assumes & ASSUMES_SPEC_DEFAULTS)
        builder_text(out, assumes & ASSUMES_PINNED ? " (pinned, spec default)" : " (spec default)");
    else if (assumes & ASSUMES_PINNED)
        builder_text(out, " (pinned)");
}

void describe_count(Builder *out, uint64_t count, const char *noun) {
    builder_format(out, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}
