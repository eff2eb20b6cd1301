/* What hover says about an id: a value, a type, a label or a function. */
#include "analysis/base/scan.h"
#include "analysis/flow/bounds.h"
#include "analysis/ide/describe.h"
#include "analysis/ide/hints/lens.h"
#include "analysis/ide/hints/note.h"
#include "analysis/ide/hover/page.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/names.h"
#include "analysis/print/loops/loops.h"
#include "analysis/syntax/number_float.h"

#include <inttypes.h>

enum { MAX_SCALARS = 64, MAX_NAME = 80, NIBBLE = 4, MAX_EXPRESSION = 2000, WIDTH = 72, INDENT = 4 };

static void write_heading(Page *page, IdRef id, Fact fact) {
    Builder *draft = &page->reader->draft;
    InstRef inst = ir_definition(page->ir, id);
    markup_line(draft, ir_id_name(page->ir, id), MAX_NAME);
    size_t bare = draft->length;
    builder_text(draft, ": ");
    if (fact.value) {
        describe_type(draft, page->ir, ir_inst(page->ir, inst)->type, MAX_NAME);
        builder_char(draft, ' ');
        describe_value(draft, fact.value, MAX_SCALARS);
    } else {
        describe_id(draft, page->reader->module, id);
    }
    /* A struct's description is its name. */
    Str said = str_slice(builder_view(draft), bare + strlen(": "), draft->length);
    Str spelling = ir_id_name(page->ir, id);
    bool is_struct = ir_inst(page->ir, inst)->opcode == SpvOpTypeStruct;
    if (!said.length || (is_struct && (str_equal(said, spelling) ||
                                       str_equal(said, str_slice(spelling, 1, spelling.length)))))
        builder_truncate(draft, bare);
    builder_char(draft, '\n');
    describe_inst(draft, page->ir, inst);
    markup_block(&page->markup, "spvasm", reader_keep(page->reader));
}

static void write_annotations(Page *page, IdRef id) {
    const Ir *ir = page->ir;
    Str name = annotation_name(&page->reader->arena, ir, id, ANNOTATION_NO_MEMBER);
    name = name.length ? name : names_in_source(&page->reader->arena, ir, id);
    Str spelling = ir_id_name(ir, id);
    if (name.length && !str_equal(name, str_slice(spelling, 1, spelling.length))) {
        page_item(page, "Name: ");
        markup_code(&page->markup, name);
    }
    Decorations decorations = annotation_decorations(&page->reader->arena, ir, id);
    uint32_t count = 0;
    ARRAY_EACH (decoration, decorations) {
        if (decoration->member != ANNOTATION_NO_MEMBER || ++count > PAGE_MAX_ITEMS)
            continue;
        if (count == 1)
            page_item(page, "Decorations: ");
        else
            markup_text(&page->markup, STR(", "));
        Span span = ir_span(ir, decoration->inst);
        span.start += ir_arg(ir, decoration->inst, decoration->first_parameter - 1)->offset;
        describe_words(&page->reader->draft, ir, span);
        page_draft_code(page);
    }
    if (count > PAGE_MAX_ITEMS)
        markup_format(&page->markup, " and %u more", count - PAGE_MAX_ITEMS);
}

/* Values */

static void write_assumptions(Page *page, Assumes assumes) {
    assumes_explain(&page->reader->draft, assumes);
    Str lines = reader_keep(page->reader);
    for (size_t at = 0; at < lines.length;) {
        markup_item(&page->markup);
        markup_text(&page->markup, scan_line(lines, &at));
    }
}

/* An integer's bits go in fours; a float's as its sign, exponent and fraction. */
static void write_bits(Page *page, const Value *value) {
    Builder *draft = &page->reader->draft;
    NumberFormat format = value->type->format;
    unsigned width = format.width;
    page_item(page, "Bits: ");
    builder_format(draft, "0x%0*" PRIx64, (int)(width + NIBBLE - 1) / NIBBLE, value->bits);
    page_draft_code(page);
    markup_text(&page->markup, STR(", "));
    for (unsigned bit = width; bit--;) {
        builder_char(draft, value->bits >> bit & 1 ? '1' : '0');
        bool ends_group = value->type->kind == TYPE_FLOAT
                              ? bit == width - 1 || bit == number_float_layout(format).fraction_bits
                              : bit % NIBBLE == 0;
        if (ends_group && bit)
            builder_char(draft, ' ');
    }
    page_draft_code(page);
    if (value->type->kind == TYPE_INT && value->bits >> (width - 1)) {
        if (format.encoding == NUMBER_SIGNED)
            markup_format(&page->markup, "; %" PRIu64 " as unsigned", value->bits);
        else
            markup_format(&page->markup, "; %" PRId64 " as signed",
                          number_signed(value->bits, width));
    }
}

void hover_expression_write(Page *page, InstRef inst) {
    Reader *reader = page->reader;
    if (!view_has_expression(page->ir, inst) ||
        note_path(reader, inst, MAX_EXPRESSION).label.length)
        return;
    Expr *tree = view_instruction(reader_viewer(reader), inst, VIEW_WHOLE);
    const char *keyword = view_keyword(ir_inst(page->ir, inst)->opcode);
    builder_text(&reader->draft, keyword);
    view_fit(reader_viewer(reader), tree, MAX_EXPRESSION + strlen(keyword), &reader->draft);
    if (reader->draft.length > WIDTH) {
        builder_truncate(&reader->draft, strlen(keyword));
        expr_write_wrapped(&reader->draft, tree, INDENT);
    }
    Str text = reader_keep(reader);
    if (!view_is_id(tree) && text.length <= MAX_EXPRESSION + MAX_EXPRESSION)
        markup_block(&page->markup, "glsl", text);
}

/* Returns what the items rest on. */
static Assumes write_in_function(Page *page, InstRef inst, Fact fact) {
    Reader *reader = page->reader;
    const Cfg *cfg = facts_cfg(reader->module, ir_inst(page->ir, inst)->function);
    Simplified form = facts_simplified(&reader->arena, reader->module, inst);
    IdRef same = value_is_exact(fact.value) ? 0 : ir_inst(page->ir, fact.redundant_with)->result;
    if (form.opcode && !(form.opcode == SpvOpCopyObject && same && form.operands[0].id == same)) {
        page_item(page, "Simplifies to ");
        if (form.assumes & ASSUMES_APPROXIMATE)
            describe_mark(&reader->draft, form.assumes);
        expr_write(&reader->draft, view_simplified(reader_viewer(reader), inst, &form), NULL);
        page_draft_code(page);
    }
    if (same) {
        page_item(page, "Same as ");
        page_id(page, same);
    }
    if (fact.reads_unset)
        page_item(page, "Loads a variable that nothing has stored to");
    Evolution evolution = evolution_of(&reader->arena, reader->module, inst, &reader->counted);
    if (evolution.values.length) {
        page_item(page, "By iteration: ");
        markup_code(&page->markup, evolution.values);
    }
    if (evolution.loop) {
        page_item(page, "Recurrence: ");
        markup_code(&page->markup, evolution.text);
    }
    LoopRef invariant = fact.value ? 0 : evolution_invariant_in(reader->module, inst);
    if (invariant) {
        page_item(page, "Does not change in the loop at ");
        page_id(page, ir_inst(page->ir, cfg->blocks[cfg->loops[invariant].header].label)->result);
    }
    return form.assumes | evolution.assumes;
}

/* Returns what it rests on. */
static Assumes write_range(Page *page, InstRef inst) {
    Builder *draft = &page->reader->draft;
    IdRef id = ir_inst(page->ir, inst)->result;
    IntegerBounds bounds = bounds_of(page->reader->module, inst, id, true);
    if (!bounds.is_known)
        return 0;
    page_item(page, "Range: ");
    builder_text(draft, bounds.assumes & ASSUMES_APPROXIMATE ? "≈ " : "");
    bounds_write(draft, bounds.low);
    builder_text(draft, " to ");
    bounds_write(draft, bounds.high);
    if (bounds.is_signed != (type_of(page->ir, id)->format.encoding == NUMBER_SIGNED))
        builder_text(draft, bounds.is_signed ? " as signed" : " as unsigned");
    describe_basis(draft, bounds.assumes);
    page_draft_text(page);
    return bounds.assumes;
}

static void write_value(Page *page, InstRef inst, Fact fact) {
    Assumes assumes = fact.value ? fact.value->assumes : 0;
    if (value_is_scalar(fact.value) && fact.value->type->kind != TYPE_BOOL)
        write_bits(page, fact.value);
    if (fact.undefined) {
        page_item(page, "Undefined: ");
        markup_text(&page->markup, str_of(fact.undefined->reason));
        assumes |= fact.undefined->assumes;
    }
    Str path = note_path(page->reader, inst, MAX_EXPRESSION).label;
    if (path.length) {
        page_item(page, "Path: ");
        markup_code(&page->markup, path);
        hover_place_write(page, inst);
    }
    if (!fact.value)
        assumes |= write_range(page, inst);
    if (ir_inst(page->ir, inst)->opcode == SpvOpFunctionParameter)
        hover_callers_write(page, inst);
    if (ir_inst(page->ir, inst)->block)
        assumes |= write_in_function(page, inst, fact);
    hover_uniformity_write(page, inst);
    write_assumptions(page, assumes);
}

/* Types */

static void write_type(Page *page, const Type *type) {
    Reader *reader = page->reader;
    if (type->kind == TYPE_ARRAY) {
        const Value *length =
            reader_value(reader, ir_arg_id(page->ir, ir_definition(page->ir, type->id), 1));
        if (value_is_scalar(length) && length->assumes) {
            page_item(page, "Length ");
            describe_value(&reader->draft, length, 1);
            page_draft_text(page);
        }
    }
    uint64_t size = layout_size(&reader->layouts, type);
    if (size != LAYOUT_UNKNOWN && type->kind != TYPE_STRUCT) {
        page_item(page, "Size: ");
        describe_count(&reader->draft, size, "byte");
        page_draft_text(page);
    }
}

/* The struct that a type is, holds an array of, or points to. */
static void write_declaration(Page *page, const Type *type) {
    type = type_innermost(type_is(type, TYPE_POINTER) ? type_pointee(page->ir, type) : type);
    if (!type_is(type, TYPE_STRUCT))
        return;
    hover_write_struct(&page->reader->draft, &page->reader->layouts, type);
    markup_block(&page->markup, "glsl", reader_keep(page->reader));
}

/* Blocks and functions */

static void write_blocks(Page *page, const char *label, const Cfg *cfg, BlockList blocks) {
    if (!blocks.count || !blocks.items[0])
        return;
    page_item(page, label);
    for (uint32_t i = 0; i < blocks.count && i < PAGE_MAX_ITEMS; i++) {
        markup_text(&page->markup, i ? STR(", ") : STR(""));
        page_id(page, ir_inst(page->ir, cfg->blocks[blocks.items[i]].label)->result);
    }
    if (blocks.count > PAGE_MAX_ITEMS)
        markup_format(&page->markup, " and %u more", blocks.count - PAGE_MAX_ITEMS);
}

static void write_block(Page *page, const char *label, const Cfg *cfg, BlockRef block) {
    write_blocks(page, label, cfg, (BlockList){&block, 1});
}

static void write_loop(Page *page, const Cfg *cfg, BlockRef block) {
    LoopRef ref = loop_headed_by(cfg, block);
    if (!ref) {
        write_block(page, "In the loop at ", cfg, cfg->loops[cfg->blocks[block].loop].header);
        return;
    }
    const Loop *loop = &cfg->loops[ref];
    page_item(page, "Loop of ");
    describe_count(&page->reader->draft, loop->last - loop->header + 1, "block");
    builder_format(&page->reader->draft, ", at depth %u", loop->depth);
    page_draft_text(page);
    lens_write_loop(&page->reader->draft, page->reader, cfg->function, ref);
    if (page->reader->draft.length) {
        markup_text(&page->markup, STR(": "));
        page_draft_code(page);
    }
    write_block(page, "Continues at ", cfg, loop->continue_target);
    write_block(page, "Merges at ", cfg, loop->merge);
}

static void write_label(Page *page, InstRef label) {
    Module *module = page->reader->module;
    InstRef function = ir_inst(page->ir, label)->function;
    const Cfg *cfg = facts_cfg(module, function);
    BlockRef block = cfg_block(cfg, label);
    if (!block)
        return;
    write_blocks(page, "Predecessors: ", cfg, cfg->blocks[block].predecessors);
    write_blocks(page, "Successors: ", cfg, cfg->blocks[block].successors);
    write_block(page, "Immediate dominator: ", cfg, dom_parent(cfg->dominators, block));
    write_block(page, "Immediate post-dominator: ", cfg,
                dom_parent(facts_post_dominators(module, function), block));
    write_loop(page, cfg, block);
    Liveness liveness = facts_liveness(module, function, block);
    if (cfg->incomplete) {
        page_item(page, "A branch of this function is broken, so edges may be missing.");
    } else if (!cfg_is_reachable(cfg, block)) {
        page_item(page, "Unreachable: no path leads here");
    } else if (!liveness.executable) {
        page_item(page, "Never runs: the branches that lead here go the other way");
        write_assumptions(page, liveness.assumes);
    } else {
        hover_uniformity_write(page, label);
    }
}

static void write_function(Page *page, InstRef function) {
    markup_item(&page->markup);
    lens_write_size(&page->reader->draft, page->reader->module, function);
    page_draft_text(page);
    InstList preamble = ir_preamble(page->ir);
    uint32_t shown = 0;
    ARRAY_EACH (inst, preamble)
        if (ir_inst(page->ir, *inst)->opcode == SpvOpEntryPoint &&
            ir_arg_id(page->ir, *inst, 1) == ir_inst(page->ir, function)->result &&
            shown++ < PAGE_MAX_ITEMS)
            hover_entry_point_write(page, *inst);
    if (!shown)
        hover_summary_write(page, function);
}

void hover_id_write(Page *page, IdRef id) {
    const Ir *ir = page->ir;
    InstRef sound = ir_sound_definition(ir, id);
    const Inst *inst = ir_inst(ir, sound);
    bool is_value = inst->type && inst->opcode != SpvOpFunction;
    Fact fact = is_value ? facts_of(page->reader->module, sound) : (Fact){0};
    const Type *declared = type_declared(ir, id);
    write_heading(page, id, fact);
    hover_expression_write(page, sound);
    if (declared || inst->opcode == SpvOpVariable)
        write_declaration(page, declared ? declared : type_of(ir, id));
    if (ir_is_duplicate(ir, id))
        page_item(page, "Defined more than once; this is the first definition.");
    write_annotations(page, id);
    if (is_value)
        write_value(page, sound, fact);
    else if (declared)
        write_type(page, declared);
    else if (inst->opcode == SpvOpLabel && inst->function)
        write_label(page, sound);
    else if (inst->opcode == SpvOpFunction)
        write_function(page, sound);
}
