/* What hover says about an entry point: what a pipeline must supply to run it. */
#include "analysis/ir/entry_point.h"
#include "analysis/ide/describe.h"
#include "analysis/ide/hover/page.h"
#include "analysis/ir/annotation.h"

enum { DIMENSIONS = 3, MAX_VARIABLES = 32 };

void hover_write_binding(Builder *out, const Ir *ir, IdRef variable) {
    static const struct {
        SpvDecoration kind;
        const char *word;
    } rows[] = {{SpvDecorationDescriptorSet, "set"},
                {SpvDecorationBinding, "binding"},
                {SpvDecorationLocation, "location"},
                {SpvDecorationComponent, "component"},
                {SpvDecorationBuiltIn, "built-in"}};
    size_t start = out->length;
    for (size_t i = 0; variable && i < COUNT_OF(rows); i++) {
        Decoration found = annotation_find(ir, variable, ANNOTATION_NO_MEMBER, rows[i].kind);
        if (!found.inst || ir_inst(ir, found.inst)->flags & INST_OPAQUE)
            continue;
        uint32_t value = (uint32_t)annotation_parameter(ir, found);
        builder_format(out, "%s%s ", out->length > start ? ", " : "", rows[i].word);
        if (rows[i].kind == SpvDecorationBuiltIn)
            builder_text(out, grammar_enumerant_name("BuiltIn", value));
        else
            builder_format(out, "%u", value);
    }
}

/* The workgroup size */

static void write_workgroup(Page *page, IdRef function) {
    Reader *reader = page->reader;
    InstRef mode = workgroup_mode(page->ir, function);
    const U32Array *overrides = &facts_globals(reader->module)->workgroup_sizes;
    IdRef constant = overrides->count ? overrides->items[0] : 0;
    if (!mode && !constant)
        return;
    Assumes assumes = 0;
    page_item(page, "Workgroup size: ");
    for (uint32_t i = 0; i < DIMENSIONS; i++) {
        IdRef id = ir_arg_id(page->ir, mode, 2 + i);
        const Value *value = constant
                                 ? value_part(&reader->arena, reader_value(reader, constant), i)
                                 : reader_value(reader, id);
        builder_text(&reader->draft, i ? "x" : "");
        if (constant || id)
            value_write(&reader->draft, value, 1);
        else
            builder_format(&reader->draft, "%u", (uint32_t)ir_arg_literal(page->ir, mode, 2 + i));
        assumes |= value ? value->assumes : 0;
    }
    describe_basis(&reader->draft, assumes);
    page_draft_text(page);
    if (constant) {
        markup_text(&page->markup, STR(", from the built-in "));
        page_id(page, constant);
        markup_text(&page->markup, mode ? STR(", which overrides the execution mode") : STR(""));
    }
}

/* Variables */

static void write_variables(Page *page, const U32Array *variables) {
    const Ir *ir = page->ir;
    Builder *draft = &page->reader->draft;
    for (uint32_t i = 0; i < variables->count && i < MAX_VARIABLES; i++) {
        IdRef id = variables->items[i];
        const Type *pointer = type_of(ir, id);
        page_item(page, grammar_enumerant_name("StorageClass", pointer->storage));
        markup_text(&page->markup, STR(" "));
        if (pointer->pointee) {
            type_write(draft, ir, pointer->pointee);
            builder_char(draft, ' ');
        }
        describe_name(draft, ir, id);
        page_draft_code(page);
        hover_write_binding(draft, ir, id);
        markup_text(&page->markup, draft->length ? STR(": ") : STR(""));
        page_draft_text(page);
    }
    if (variables->count > MAX_VARIABLES) {
        markup_item(&page->markup);
        markup_format(&page->markup, "and %u more", variables->count - MAX_VARIABLES);
    }
}

static void write_interface(Page *page, InstRef entry_point) {
    U32Array variables = {0};
    for (uint32_t i = ENTRY_POINT_FIRST_VARIABLE; i < ir_arg_count(page->ir, entry_point); i++) {
        IdRef id = ir_arg_id(page->ir, entry_point, i);
        const Type *type = type_of(page->ir, id);
        if (type_is(type, TYPE_POINTER) && !entry_point_is_resource(type->storage) &&
            type->storage != SpvStorageClassPrivate)
            array_push(&variables, id);
    }
    write_variables(page, &variables);
    array_free(&variables);
}

static void write_resources(Page *page, InstRef function) {
    CallGraph calls = calls_graph(page->ir);
    U32Array variables = entry_point_resources(page->ir, &calls, function);
    write_variables(page, &variables);
    array_free(&variables);
    calls_graph_free(&calls);
}

void hover_entry_point_write(Page *page, InstRef entry_point) {
    const Ir *ir = page->ir;
    if (ir_inst(ir, entry_point)->flags & INST_OPAQUE)
        return;
    uint32_t model = (uint32_t)ir_arg_literal(ir, entry_point, 0);
    IdRef function = ir_arg_id(ir, entry_point, 1);
    page_item(page, "Entry point ");
    markup_code(&page->markup, ir_string(&page->reader->arena, ir, ir_arg(ir, entry_point, 2)));
    markup_format(&page->markup, ", stage %s", grammar_enumerant_name("ExecutionModel", model));
    if (workgroup_is_in_model(model))
        write_workgroup(page, function);
    write_interface(page, entry_point);
    write_resources(page, entry_point_function(ir, entry_point));
}
