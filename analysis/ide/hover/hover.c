#include "analysis/ide/hover/hover.h"

#include "analysis/ide/describe.h"
#include "analysis/ide/hover/page.h"
#include "analysis/ide/spec.h"

enum { MAX_SOURCE = 200 };

static void write_source_line(Page *page, InstRef inst) {
    Reader *reader = page->reader;
    SourceLine line = source_line_of(page->ir, inst);
    if (!line.file)
        return;
    SourceText source = source_line_text(&reader->arena, &reader->sources, line);
    markup_paragraph(&page->markup);
    markup_text(&page->markup, STR("From "));
    markup_line(&reader->draft, source.file, MAX_SOURCE);
    builder_format(&reader->draft, ":%u", line.number);
    page_draft_code(page);
    if (source.text.length) {
        markup_text(&page->markup, STR(": "));
        markup_code(&page->markup, source.text);
    }
}

/* `id` is the result that the hover is about, or 0. */
static void write_footer(Page *page, InstRef inst, IdRef id) {
    write_source_line(page, inst);
    hover_inlined_write(page, inst);
    markup_paragraph(&page->markup);
    if (id) {
        describe_count(&page->reader->draft, ir_id(page->ir, id)->use_count, "use");
        builder_text(&page->reader->draft, " · ");
        page_draft_text(page);
    }
    markup_format(&page->markup, "%cnstruction index %u", id ? 'i' : 'I', ir_index(page->ir, inst));
}

static void write_id(Page *page, const Operand *operand) {
    IdRef id = operand->value;
    InstRef definition = ir_definition(page->ir, id);
    if (!definition) {
        page_id(page, id);
        markup_text(&page->markup, STR(" is not defined."));
        return;
    }
    hover_id_write(page, id);
    KindRef kind = reader_write_enumerants(&page->reader->draft, page->reader, operand);
    if (kind) {
        const char *name = grammar.kinds[kind].name;
        page_item(page, !strcmp(name, "Scope")      ? "Scope: "
                        : !strcmp(name, "RayFlags") ? "Ray flags: "
                                                    : "Memory semantics: ");
        page_draft_code(page);
    }
    write_footer(page, definition, id);
}

static bool holds(Span span, uint32_t offset) {
    return span.start < span.end && offset >= span.start && offset <= span.end;
}

/* Narrows the word of a mask to the name that the cursor is on. */
static Span name_at(const Ir *ir, Span word, uint32_t offset) {
    Span name = {offset, text_find(ir->text, (Span){offset, word.end}, '|')};
    while (name.start > word.start && text_byte(ir->text, name.start - 1) != '|')
        name.start--;
    return name;
}

static SpecItem item_of(const Ir *ir, const Operand *operand, Span *span, uint32_t offset) {
    const GrammarKind *kind = &grammar.kinds[operand->kind];
    SetRef set = ir_inst(ir, operand->inst)->set;
    if (operand->form != FORM_NAME && operand->form != FORM_NUMBER)
        return (SpecItem){0};
    switch (kind->category) {
    case KIND_ENUM:
    case KIND_MASK:
        *span = name_at(ir, *span, offset);
        return (SpecItem){grammar_by_name(&kind->enumerants, text_view(ir->text, *span)), set,
                          operand->kind};
    case KIND_EXTENDED_OPCODE:
        return (SpecItem){
            set ? grammar_by_value(&grammar.sets[set].instructions, operand->value) : NULL, set, 0};
    case KIND_SPEC_OPCODE:
        return (SpecItem){grammar_opcode(operand->value), 0, 0};
    default:
        return (SpecItem){0};
    }
}

/* Says which operand of its instruction a number or a string is. */
static void write_literal(Page *page, const Operand *operand) {
    const Ir *ir = page->ir;
    const GrammarEntry *opcode = grammar_opcode(ir_inst(ir, operand->inst)->opcode);
    Pattern pattern;
    ir_pattern(ir, operand->inst, (uint32_t)(operand - ir_operands(ir, operand->inst)), &pattern);
    const GrammarSlot *slot = pattern_peek(&pattern);
    if (!slot || !slot->name[0])
        return;
    markup_text(&page->markup, STR("Operand "));
    markup_code(&page->markup, str_of(slot->name));
    markup_text(&page->markup, STR(" of "));
    markup_code(&page->markup, str_of(opcode->name));
    write_footer(page, operand->inst, 0);
}

static void write_item(Page *page, SpecItem item, InstRef inst) {
    if (!item.kind && !ir_inst(page->ir, inst)->result) {
        hover_expression_write(page, inst);
        if (opcode_has(ir_inst(page->ir, inst)->opcode, OP_TERMINATOR))
            hover_uniformity_write(page, inst);
    }
    spec_write(&page->markup, item);
    if (ir_inst(page->ir, inst)->opcode == SpvOpEntryPoint && !item.kind) {
        markup_paragraph(&page->markup);
        hover_entry_point_write(page, inst);
    }
    write_footer(page, inst, 0);
}

static Span write_operand(Page *page, const Operand *operand, uint32_t offset) {
    const Ir *ir = page->ir;
    const Inst *inst = ir_inst(ir, operand->inst);
    Span span = ir_operand_span(ir, operand);
    SpecItem item = item_of(ir, operand, &span, offset);
    bool is_sound = !(inst->flags & INST_OPAQUE);
    if (operand->form == FORM_ID) {
        write_id(page, operand);
    } else if (item.entry) {
        write_item(page, item, operand->inst);
    } else if (is_sound && inst->opcode == SpvOpEntryPoint) {
        write_id(page, ir_arg(ir, operand->inst, 1));
    } else if (is_sound && grammar.kinds[operand->kind].category == KIND_TYPED_NUMBER &&
               inst->result) {
        write_id(page, ir_operands(ir, operand->inst));
    } else if (is_sound && (operand->form == FORM_NUMBER || text_line_of(ir->text, span.start) ==
                                                                text_line_of(ir->text, span.end))) {
        write_literal(page, operand);
    }
    return span;
}

Hover hover_at(Reader *reader, uint32_t offset, bool markdown) {
    const Ir *ir = reader->ir;
    Page page = {reader, ir, {.markdown = markdown}};
    InstRef inst = ir_at_offset(ir, offset);
    if (!inst)
        return (Hover){0};
    const Operand *operand = ir_operand_at(ir, offset);
    Span span = ir_opcode_span(ir, inst);
    if (operand) {
        span = write_operand(&page, operand, offset);
    } else if (holds(span, offset)) {
        const GrammarEntry *opcode = grammar_by_name(&grammar.opcodes, text_view(ir->text, span));
        if (opcode)
            write_item(&page, (SpecItem){.entry = opcode}, inst);
    }
    return (Hover){span, markup_finish(&page.markup, &reader->arena)};
}
