/* What hover says about calls: what a function does, and what its callers pass. */
#include "analysis/ide/describe.h"
#include "analysis/ide/hover/page.h"

enum { MAX_SCALARS = 16 };

/* Parameters */

static void write_site(Page *page, InstRef call, uint32_t index) {
    const Ir *ir = page->ir;
    Builder *draft = &page->reader->draft;
    const Value *value = facts_argument(page->reader->module, call, index);
    markup_item(&page->markup);
    page_id(page, ir_inst(ir, ir_inst(ir, call)->function)->result);
    markup_format(&page->markup, ", line %u, passes ", ir_line_number(ir, call));
    IdRef argument = ir_arg_id(ir, call, index + 1);
    builder_add(draft, argument ? ir_id_name(ir, argument) : STR("nothing"));
    if (value) {
        builder_char(draft, ' ');
        describe_value(draft, value, MAX_SCALARS);
    }
    page_draft_code(page);
}

void hover_callers_write(Page *page, InstRef parameter) {
    const Ir *ir = page->ir;
    InstRef function = ir_inst(ir, parameter)->function;
    uint32_t index = 0, sites = 0;
    for (InstRef inst = function; function && inst != parameter; inst = ir_next(ir, inst))
        index += ir_inst(ir, inst)->opcode == SpvOpFunctionParameter;
    CallList callers =
        function ? calls_incoming(&page->reader->arena, ir, function) : (CallList){0};
    ARRAY_EACH (caller, callers)
        ARRAY_EACH (call, caller->sites)
            if (sites++ < PAGE_MAX_ITEMS)
                write_site(page, *call, index);
    if (sites > PAGE_MAX_ITEMS) {
        markup_item(&page->markup);
        markup_format(&page->markup, "and %u more", sites - PAGE_MAX_ITEMS);
    }
}

/* Functions */

typedef struct NameList {
    Page *page;
    const char *label;
    uint32_t count;
} NameList;

static void list_next(NameList *list) {
    if (list->count++)
        markup_text(&list->page->markup, STR(", "));
    else
        page_item(list->page, list->label);
}

static void list_id(NameList *list, IdRef id) {
    if (list->count >= PAGE_MAX_ITEMS) {
        markup_text(&list->page->markup, list->count++ == PAGE_MAX_ITEMS ? STR(", …") : STR(""));
        return;
    }
    list_next(list);
    page_id(list->page, id);
}

/* Lists the variables whose usage, within the mask, is the wanted one. Returns how many. */
static uint32_t write_variables(Page *page, InstRef function, const char *label, Usage mask,
                                Usage wanted) {
    const Ir *ir = page->ir;
    const Summary *summary = facts_summary(page->reader->module, function);
    const Globals *globals = facts_globals(page->reader->module);
    NameList list = {page, label, 0};
    InstRef inst = function;
    for (uint32_t i = 0; i < summary->parameter_count; inst = ir_next(ir, inst)) {
        IdRef id = ir_inst(ir, inst)->result;
        if (ir_inst(ir, inst)->opcode == SpvOpFunctionParameter &&
            (summary->parameters[i++] & mask) == wanted && type_is(type_of(ir, id), TYPE_POINTER))
            list_id(&list, id);
    }
    for (uint32_t i = 0; i < globals->followed.count; i++) {
        Usage usage = (global_set_has(&summary->reads, i) ? USAGE_READS : 0) |
                      (global_set_has(&summary->writes, i) ? USAGE_WRITES : 0) |
                      (global_set_has(&summary->always_writes, i) ? USAGE_ALWAYS_WRITES : 0);
        if ((usage & mask) == wanted)
            list_id(&list, globals->followed.items[i]);
    }
    return list.count;
}

static void write_effects(Page *page, OpcodeFlags flags) {
    static const struct {
        OpcodeFlags flags;
        const char *text;
    } effects[] = {
        {OP_MAY_END, "end the invocation"},
        {OP_READS, "read memory that changes"},
        {OP_WRITES, "write other memory"},
        {OP_BARRIER, "pass a barrier"},
        {OP_NEEDS_QUAD, "take derivatives"},
        {OP_NEEDS_SUBGROUP, "work with its subgroup"},
        {OP_PRINTS, "print"},
        {OP_SIDE_EFFECT, "have other effects"},
    };
    NameList list = {page, "May ", 0};
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        if (flags & effects[i].flags) {
            list_next(&list);
            markup_text(&page->markup, str_of(effects[i].text));
        }
    }
}

/* What all its returns that can run agree on. */
static void write_result(Page *page, InstRef function) {
    const Ir *ir = page->ir;
    Reader *reader = page->reader;
    const Cfg *cfg = facts_cfg(reader->module, function);
    const Value *result = NULL;
    Assumes assumes = 0;
    for (BlockRef block = 1; block <= cfg->reachable_count && !cfg->incomplete; block++) {
        InstRef last = cfg->blocks[block].terminator;
        if (ir_inst(ir, last)->opcode != SpvOpReturnValue)
            continue;
        Liveness liveness = facts_liveness(reader->module, function, block);
        assumes |= liveness.assumes;
        if (!liveness.executable)
            continue;
        const Value *value = reader_value(reader, ir_arg_id(ir, last, 0));
        result = result ? value_meet(&reader->arena, result, value) : value;
        if (!result)
            return;
    }
    if (!result)
        return;
    page_item(page, "Returns ");
    describe_value(&reader->draft, value_assuming(&reader->arena, result, assumes), MAX_SCALARS);
    page_draft_code(page);
}

void hover_summary_write(Page *page, InstRef function) {
    static const char *const unknown[] = {
        [SUMMARY_KNOWN] = "Holds something of which the effects are not known",
        [SUMMARY_IMPORTED] = "Is defined elsewhere",
        [SUMMARY_RECURSIVE] = "Leads to recursion",
        [SUMMARY_TOO_LARGE] = "Is too large to summarise",
        [SUMMARY_BROKEN] = "Has an error",
    };
    const Summary *summary = facts_summary(page->reader->module, function);
    if (summary->flags & OP_UNKNOWN) {
        page_item(page, unknown[summary->kind]);
        markup_text(&page->markup, STR(", so a call may do anything"));
        return;
    }
    const Usage writes = USAGE_WRITES | USAGE_ALWAYS_WRITES;
    write_variables(page, function, "Reads ", USAGE_READS, USAGE_READS);
    uint32_t written = write_variables(page, function, "Always writes ", writes, writes);
    written += write_variables(page, function, "May write ", writes, USAGE_WRITES);
    write_effects(page, summary->flags);
    if (summary->is_repeatable && !written && summary->has_outputs)
        page_item(page, "Pure: equal inputs give an equal result");
    write_result(page, function);
}
