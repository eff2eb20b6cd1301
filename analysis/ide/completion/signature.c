#include "analysis/ide/completion/signature.h"

#include "analysis/ide/completion/cursor.h"
#include "analysis/ide/spec.h"
#include "analysis/ir/calls.h"

typedef struct Sheet {
    Builder label;
    ARRAY(Span) parameters;
    const GrammarSlot *last; /* the slot written last */
    uint32_t last_index;     /* its first parameter */
} Sheet;

/* "Operand" for "Operand 1, Operand 2, ...", and the `half`th of "Variable, Parent, ...". */
static Str name_in_list(const char *list, unsigned half) {
    const char *comma = strchr(list, ',');
    if (half && comma)
        list = comma + 1 + (comma[1] == ' ');
    size_t length = strcspn(list, comma ? ",0123456789" : "");
    while (length && list[length - 1] == ' ')
        length--;
    return (Str){list, length};
}

static Str name_of(const GrammarSlot *slot, unsigned half) {
    const GrammarKind *kind = &grammar.kinds[slot->kind];
    if (kind->category == KIND_PAIR)
        kind = &grammar.kinds[kind->parts[half].kind];
    if (kind->category == KIND_RESULT_TYPE)
        return STR("Result Type");
    if (kind != &grammar.kinds[slot->kind] && kind->category != KIND_ID)
        return STR("Literal");
    Str name = name_in_list(slot->name, half);
    if (name.length)
        return name;
    return kind->category == KIND_INTEGER ? STR("Literal")
           : strcmp(kind->name, "IdRef")  ? str_of(kind->name)
                                          : STR("Id");
}

/* Leaves out the '~' with which older grammars mark a subscript. */
static void add_parameter(Sheet *sheet, Str name) {
    uint32_t start = (uint32_t)sheet->label.length;
    builder_char(&sheet->label, '<');
    for (size_t i = 0; i < name.length; i++)
        if (name.data[i] >= ' ' && name.data[i] < '~')
            builder_char(&sheet->label, name.data[i]);
    builder_char(&sheet->label, '>');
    array_push(&sheet->parameters, (Span){start, (uint32_t)sheet->label.length});
}

/* The parameter that stands for the slot. A slot that repeats is written once. */
static uint32_t parameter_for(Sheet *sheet, const GrammarSlot *slot) {
    if (sheet->last && slot == &grammar.kinds[sheet->last->kind].parts[1])
        return sheet->last_index + 1;
    if (slot == sheet->last && slot->quantifier == '*')
        return sheet->last_index;
    sheet->last = slot;
    sheet->last_index = sheet->parameters.count;
    builder_text(&sheet->label, slot->quantifier ? " [" : " ");
    add_parameter(sheet, name_of(slot, 0));
    if (grammar.kinds[slot->kind].category == KIND_PAIR) {
        builder_char(&sheet->label, ' ');
        add_parameter(sheet, name_of(slot, 1));
    }
    builder_text(&sheet->label, slot->quantifier == '*' ? "]..." : slot->quantifier ? "]" : "");
    return sheet->last_index;
}

static void add_callee_parameters(Sheet *sheet, const Ir *ir, InstRef callee) {
    IR_EACH_IN_FUNCTION (ref, ir, callee) {
        const Inst *inst = ir_inst(ir, ref);
        if (inst->block)
            break;
        if (inst->opcode != SpvOpFunctionParameter || !inst->result || !inst->type)
            continue;
        Builder name = {0};
        builder_format(&name, "%.*s: %.*s", STR_ARG(ir_id_name(ir, inst->result)),
                       STR_ARG(ir_id_name(ir, inst->type)));
        builder_char(&sheet->label, ' ');
        add_parameter(sheet, builder_view(&name));
        builder_free(&name);
    }
}

/* A word that names nothing brings no parameters. */
static uint32_t value_of(const Operand *operand, const GrammarSlot *slot) {
    if (operand->form == FORM_NAME)
        return operand->value;
    return grammar.kinds[slot->kind].category == KIND_MASK ? 0 : UINT32_MAX;
}

/* Returns the active parameter, or UINT32_MAX. */
static uint32_t fill(Sheet *sheet, const Ir *ir, const Cursor *cursor, const GrammarEntry *opcode) {
    const Inst *inst = ir_inst(ir, cursor->inst);
    IdRef first = ir_arg_id(ir, cursor->inst, 0);
    InstRef callee = inst->opcode == SpvOpFunctionCall ? calls_function_named(ir, first) : 0;
    Pattern pattern;
    pattern_start(&pattern, opcode);
    pattern.import = ir_import(ir, first);
    uint32_t active = UINT32_MAX;
    for (uint32_t i = cursor->has_result; pattern.count; i++) {
        const GrammarSlot *slot = pattern.pending[pattern.count - 1];
        if (callee && slot->quantifier == '*') {
            add_callee_parameters(sheet, ir, callee);
            return cursor->operand - cursor->has_result;
        }
        uint32_t parameter = parameter_for(sheet, slot);
        if (i == cursor->operand)
            active = parameter;
        if (i < inst->operand_count)
            pattern_advance(&pattern, value_of(ir_operands(ir, cursor->inst) + i, slot));
        else
            pattern.count--;
    }
    return active;
}

Signature signature_at(Arena *arena, const Ir *ir, uint32_t offset) {
    Cursor cursor = cursor_at(ir, offset);
    const Inst *inst = ir_inst(ir, cursor.inst);
    SpecItem item = {.entry = grammar_opcode(inst->opcode)};
    if (cursor.kind != CURSOR_OPERAND || !item.entry)
        return (Signature){0};
    Sheet sheet = {0};
    builder_text(&sheet.label, item.entry->name);
    uint32_t active = fill(&sheet, ir, &cursor, item.entry);
    const Operand *name = ir_arg(ir, cursor.inst, 1);
    const GrammarEntry *extended =
        inst->set && name->form == FORM_NAME
            ? grammar_by_value(&grammar.sets[inst->set].instructions, name->value)
            : NULL;
    Signature signature = {
        .label = builder_finish(&sheet.label, arena),
        .summary = spec_summary(extended ? (SpecItem){.entry = extended, .set = inst->set} : item),
        .parameters = {ARENA_TAKE(arena, sheet.parameters), sheet.parameters.count},
        .active = active};
    return active < signature.parameters.count ? signature : (Signature){0};
}
