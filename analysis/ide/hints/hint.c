#include "analysis/ide/hints/hint.h"

#include "analysis/flow/uniformity/uniformity.h"
#include "analysis/ide/describe.h"
#include "analysis/ide/hints/kept_notes.h"
#include "analysis/ide/hints/note.h"
#include "analysis/ide/markup.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/names.h"
#include "analysis/ir/pointer.h"
#include "analysis/print/loops/loops.h"

enum { MAX_SCALARS = 16, MAX_OPERAND_SCALARS = 4, MAX_OPERAND = 48, MAX_SENTENCE = 120 };

/* The hints of one instruction. Each label is drafted in the reader, and then kept. */
typedef struct Hinting {
    Reader *reader;
    const Ir *ir;
    InstRef inst;
    const HintOptions *options;
    Builder *label;
} Hinting;

/* Results */

/* Whether a constant's own words already say its value. */
static bool says_its_value(const Ir *ir, InstRef inst, const Value *value) {
    switch (ir_inst(ir, inst)->opcode) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstantNull:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        return !(value->assumes & ASSUMES_PINNED);
    case SpvOpConstant:
    case SpvOpSpecConstant:
        break;
    default:
        return false;
    }
    Str word = text_view(ir->text, ir_operand_span(ir, ir_arg(ir, inst, 0)));
    bool is_hex = memchr(word.data, 'x', word.length) || memchr(word.data, 'X', word.length);
    size_t first = word.length && (word.data[0] == '-' || word.data[0] == '+');
    bool is_octal = !is_hex && word.length > first + 1 && word.data[first] == '0';
    return !(value->assumes & ASSUMES_PINNED) &&
           !(value->type->kind == TYPE_FLOAT ? is_hex : is_octal);
}

static Hint keep_result(const Hinting *hinting, Assumes assumes) {
    describe_basis(hinting->label, assumes);
    return (Hint){.kind = HINT_RESULT, .label = reader_keep(hinting->reader), .assumes = assumes};
}

static Hint value_hint(const Hinting *hinting, const Value *value) {
    if (!hinting->options->fold || !value || says_its_value(hinting->ir, hinting->inst, value))
        return (Hint){0};
    describe_mark(hinting->label, value->assumes);
    value_write(hinting->label, value, MAX_SCALARS);
    return keep_result(hinting, value->assumes);
}

static Hint undefined_hint(const Hinting *hinting, const Undefined *undefined) {
    if (!hinting->options->fold)
        return (Hint){0};
    builder_text(hinting->label, "undefined: ");
    markup_line(hinting->label, str_of(undefined->reason), MAX_SENTENCE);
    return keep_result(hinting, undefined->assumes);
}

static Hint induction_hint(const Hinting *hinting) {
    if (!hinting->options->induction)
        return (Hint){0};
    Evolution evolution = evolution_values(&hinting->reader->arena, hinting->reader->module,
                                           hinting->inst, &hinting->reader->counted);
    if (!evolution.values.length)
        return (Hint){0};
    if (evolution.assumes & ASSUMES_APPROXIMATE)
        describe_mark(hinting->label, evolution.assumes);
    markup_line(hinting->label, evolution.values, MAX_SENTENCE);
    return keep_result(hinting, evolution.assumes);
}

/* Other hints call a load by its variable's name, which says more than the number of what was
 * stored. */
static bool is_known_by_name(const Hinting *hinting, IdRef held) {
    const Ir *ir = hinting->ir;
    IdRef variable = ir_inst(ir, pointer_root(ir, ir_arg_id(ir, hinting->inst, 0)))->result;
    return hinting->options->expressions && ir_is_numbered(ir, held) &&
           (ir_id(ir, variable)->annotations ||
            names_of(&hinting->reader->arena, ir, variable).length);
}

static Hint simplified_hint(const Hinting *hinting, Fact fact) {
    /* A copy's own words say what it is equal to. */
    if (!hinting->options->simplified ||
        ir_inst(hinting->ir, hinting->inst)->opcode == SpvOpCopyObject)
        return (Hint){0};
    Simplified form =
        facts_simplified(&hinting->reader->arena, hinting->reader->module, hinting->inst);
    SimplifiedOperand held = {.id = ir_inst(hinting->ir, fact.redundant_with)->result};
    if (held.id && !value_is_exact(fact.value) &&
        ir_inst(hinting->ir, hinting->inst)->opcode == SpvOpLoad &&
        !is_known_by_name(hinting, held.id))
        form = (Simplified){SpvOpCopyObject, &held, 1, 0};
    if (!form.opcode)
        return (Hint){0};
    describe_mark(hinting->label, form.assumes);
    Expr *tree = view_simplified(reader_viewer(hinting->reader), hinting->inst, &form);
    Hint hint = note_of_tree(hinting->reader, tree, hinting->options->width);
    builder_add(hinting->label, hint.label);
    hint.label = keep_result(hinting, form.assumes).label;
    hint.kind = HINT_RESULT;
    hint.assumes = form.assumes;
    return hint;
}

/* Only where that is known. In a large module it waits until the idle checks have found it. */
static Hint divergence_hint(const Hinting *hinting) {
    Module *module = hinting->reader->module;
    const Uniformity *uniformity = uniformity_at_hand(module);
    if (!(uniformity_variance(uniformity, hinting->inst) & VARIES_IN_WORKGROUP))
        return (Hint){0};
    Variance variance = uniformity_agreement(module, uniformity, hinting->inst).variance;
    if (variance & VARIES_IN_WORKGROUP)
        builder_text(hinting->label,
                     variance & VARIES_IN_SUBGROUP ? "diverges" : "diverges between subgroups");
    return keep_result(hinting, 0);
}

/* The most telling thing that is known of the result. */
static Hint result_hint(const Hinting *hinting) {
    const HintOptions *options = hinting->options;
    const Inst *inst = ir_inst(hinting->ir, hinting->inst);
    if (options->expressions &&
        (inst->opcode == SpvOpBranchConditional || inst->opcode == SpvOpSwitch))
        return divergence_hint(hinting);
    if (!inst->result || !inst->type || inst->flags & INST_DEBUG || inst->opcode == SpvOpFunction ||
        !(options->fold || options->simplified || options->induction))
        return (Hint){0};
    Fact fact = facts_of(hinting->reader->module, hinting->inst);
    if (fact.undefined)
        return undefined_hint(hinting, fact.undefined);
    if (!inst->function || (fact.value && fact.value->complete))
        return value_hint(hinting, fact.value);
    Hint hint = fact.is_in_loop ? induction_hint(hinting) : (Hint){0};
    if (!hint.label.length)
        hint = simplified_hint(hinting, fact);
    /* What is known of a construction's parts is already said of its operands. */
    if (hint.label.length || inst->opcode == SpvOpCompositeConstruct)
        return hint;
    return value_hint(hinting, fact.value);
}

/* Operands */

static void write_constant(const Hinting *hinting, IdRef id) {
    const Value *value = reader_value(hinting->reader, id);
    if (!value || !value->complete || value->type->scalars > MAX_OPERAND_SCALARS)
        return;
    if (value->assumes & ASSUMES_APPROXIMATE)
        describe_mark(hinting->label, value->assumes);
    value_write(hinting->label, value, MAX_OPERAND_SCALARS);
    describe_basis(hinting->label, value->assumes);
}

static void write_short_string(const Hinting *hinting, InstRef string) {
    Span span = ir_span(hinting->ir, string);
    span.start += ir_arg(hinting->ir, string, 0)->offset;
    if (span.end - span.start <= MAX_OPERAND)
        markup_line(hinting->label, text_view(hinting->ir->text, span), MAX_OPERAND);
}

static void write_name(const Hinting *hinting, IdRef id, bool is_result) {
    const Ir *ir = hinting->ir;
    Str name = names_in_source(&hinting->reader->arena, ir, id);
    /* A DebugValue may give the name to another value before this use. */
    if (!is_result && !ir_id(ir, id)->annotations &&
        !opcode_is(ir_inst(ir, ir_definition(ir, id))->opcode, FAMILY_VARIABLE))
        name = (Str){0};
    else if (!name.length)
        name = names_of(&hinting->reader->arena, ir, id);
    const Type *type = type_declared(ir, id);
    /* A pointer's type is long, and the instructions that make or use one say the same. */
    if (name.length || !type || is_result || type->kind == TYPE_POINTER ||
        type->kind == TYPE_FUNCTION || type->kind == TYPE_STRUCT) {
        markup_line(hinting->label, name, MAX_OPERAND);
        return;
    }
    Builder text = {0};
    type_write(&text, ir, id);
    if (!str_equal(builder_view(&text), ir_id_name(ir, id)))
        markup_line(hinting->label, builder_view(&text), MAX_OPERAND);
    builder_free(&text);
}

static void write_meaning(const Hinting *hinting, IdRef id, InstRef definition) {
    uint32_t opcode = ir_inst(hinting->ir, definition)->opcode;
    bool is_result = definition == hinting->inst;
    if (hinting->options->names)
        write_name(hinting, id, is_result);
    InstRef debug_name = hinting->options->names && !is_result && !hinting->label->length
                             ? names_debug_string(hinting->ir, definition)
                             : 0;
    if (debug_name)
        write_short_string(hinting, debug_name);
    if (hinting->label->length || !hinting->options->constants || is_result)
        return;
    if (opcode == SpvOpString)
        write_short_string(hinting, definition);
    else if (grammar_is_constant(opcode))
        write_constant(hinting, id);
}

/* A global may have thousands of uses and of annotations, so its label is made once. */
static void write_numbered(const Hinting *hinting, IdRef id) {
    Reader *reader = hinting->reader;
    InstRef definition = ir_definition(reader->ir, id);
    bool is_local = ir_inst(reader->ir, definition)->function != 0;
    if ((is_local && !ir_id(reader->ir, id)->annotations && definition != hinting->inst) ||
        !ir_is_numbered(reader->ir, id) || !ir_sound_definition(reader->ir, id))
        return;
    uint64_t key = map_pair(id, definition == hinting->inst);
    uint32_t place = is_local ? 0 : map_get(&reader->label_places, key);
    if (place) {
        builder_add(hinting->label, reader->labels.items[place - 1]);
        return;
    }
    write_meaning(hinting, id, definition);
    if (!is_local) {
        array_push(&reader->labels, str_copy(&reader->lasting, builder_view(hinting->label)));
        map_put(&reader->label_places, key, reader->labels.count);
    }
}

static void write_member_name(const Hinting *hinting, const Operand *index) {
    const Type *type = type_declared(hinting->ir, ir_arg_id(hinting->ir, hinting->inst, 0));
    if (hinting->options->names && type_is(type, TYPE_STRUCT) && index->value < type->count &&
        ir_arg_literal(hinting->ir, hinting->inst, 2) != SpvDecorationBuiltIn)
        markup_line(hinting->label,
                    layout_members(&hinting->reader->layouts, type)[index->value].name,
                    MAX_OPERAND);
}

/* Debug instructions spell their lines, columns and flags as unsigned constants, which mean nothing
 * without the operand's name. Their result type is always void. */
static bool is_debug_plumbing(const Hinting *hinting, const Operand *operand) {
    const Ir *ir = hinting->ir;
    if (!(ir_inst(ir, hinting->inst)->flags & INST_DEBUG))
        return false;
    if (ir_arg_index(ir, operand) < 0)
        return true;
    const Type *type = type_of(ir, operand->value);
    return !hinting->options->operand_names &&
           ir_inst(ir, ir_definition(ir, operand->value))->opcode == SpvOpConstant &&
           type_is(type, TYPE_INT) && type->format.encoding == NUMBER_UNSIGNED;
}

static void write_hidden(const Hinting *hinting, const Operand *operand) {
    if (operand->form != FORM_ID) {
        if (ir_inst(hinting->ir, hinting->inst)->opcode == SpvOpMemberDecorate &&
            operand->form == FORM_NUMBER && ir_arg_index(hinting->ir, operand) == 1)
            write_member_name(hinting, operand);
    } else if (!is_debug_plumbing(hinting, operand) &&
               !(hinting->options->constants &&
                 reader_write_enumerants(hinting->label, hinting->reader, operand))) {
        write_numbered(hinting, operand->value);
    }
}

static bool is_telling(const GrammarSlot *slot) {
    KindCategory category = grammar.kinds[slot->kind].category;
    return slot->name[0] && category != KIND_RESULT_TYPE && category != KIND_EXTENDED_OPCODE &&
           !str_starts_with(str_of(slot->name), STR("Operand"));
}

/* `count` says how many operands may show what they hide. */
static void add_operand_hints(const Hinting *hinting, uint32_t count, Hints *out) {
    const Ir *ir = hinting->ir;
    const Inst *inst = ir_inst(ir, hinting->inst);
    bool names_operands = hinting->options->operand_names && !(inst->flags & INST_OPAQUE);
    uint32_t start = ir_span(ir, hinting->inst).start, first_slot = inst->result ? 1 : 0;
    const GrammarSlot *last = NULL;
    Pattern pattern;
    if (names_operands)
        ir_pattern(ir, hinting->inst, first_slot, &pattern);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Operand *operand = ir_operands(ir, hinting->inst) + i;
        const GrammarSlot *slot = names_operands && i >= first_slot ? pattern_peek(&pattern) : NULL;
        if (slot) {
            if (slot != last && is_telling(slot))
                array_push(out, (Hint){HINT_OPERAND_NAME, start + operand->offset, operand,
                                       .label = str_of(slot->name)});
            last = slot;
            if (grammar.kinds[slot->kind].category == KIND_EXTENDED_OPCODE)
                pattern.import = ir_import(ir, ir_arg_id(ir, hinting->inst, 0));
            pattern_advance(&pattern, operand->value);
        }
        if (i < count)
            write_hidden(hinting, operand);
        if (hinting->label->length)
            array_push(out, (Hint){HINT_OPERAND, ir_operand_span(ir, operand).end, operand,
                                   .label = reader_keep(hinting->reader)});
    }
}

static bool speaks_for_itself(uint32_t opcode) {
    return opcode == SpvOpName || opcode == SpvOpMemberName || opcode == SpvOpLine ||
           opcode == SpvOpSource;
}

/* Its path, or else its expression. */
static Hint note_hint(const Hinting *hinting, bool is_explained) {
    const HintOptions *options = hinting->options;
    Reader *reader = hinting->reader;
    InstRef inst = hinting->inst;
    uint32_t variant =
        options->width << 3 | options->paths << 2 | options->expressions << 1 | is_explained;
    const Hint *kept =
        reader->kept_notes ? kept_notes_get(reader->kept_notes, inst, variant) : NULL;
    if (kept)
        return *kept;
    Hint note = options->paths ? note_path(reader, inst, options->width) : (Hint){0};
    if (options->expressions && !note.label.length)
        note = note_expression(reader, inst, options->width, is_explained);
    if (reader->kept_notes)
        kept_notes_put(reader->kept_notes, inst, variant, note);
    return note;
}

void hints_of(Reader *reader, InstRef inst, const HintOptions *options, Hints *out) {
    const Inst *at = ir_inst(reader->ir, inst);
    Hinting hinting = {reader, reader->ir, inst, options, &reader->draft};
    Hint result = result_hint(&hinting);
    Hint note = note_hint(&hinting, result.label.length);
    bool repeats_arguments = (note.label.length && note.kind == HINT_PATH) ||
                             speaks_for_itself(at->opcode) ||
                             (result.label.length && at->opcode == SpvOpConstantComposite);
    add_operand_hints(&hinting, repeats_arguments ? at->first_arg : at->operand_count, out);
    note.offset = result.offset = ir_span(reader->ir, inst).end;
    if (note.label.length)
        array_push(out, note);
    if (result.label.length)
        array_push(out, result);
}

void hints_in(Reader *reader, Span span, const HintOptions *options, Hints *out) {
    const Ir *ir = reader->ir;
    InstRef first = ir_at_offset(ir, span.start);
    uint32_t kept = out->count;
    for (InstRef inst = first ? first : ir_at_index(ir, 0);
         inst && ir_span(ir, inst).start <= span.end && pace_tick(ir->pace);
         inst = ir_next(ir, inst)) {
        hints_of(reader, inst, options, out);
        for (uint32_t i = kept; i < out->count; i++)
            if (out->items[i].offset >= span.start && out->items[i].offset <= span.end)
                out->items[kept++] = out->items[i];
        out->count = kept;
    }
}
