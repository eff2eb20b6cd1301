/* What hover says about an entry point: what a pipeline must supply to run it. */
#include "analysis/ide/describe.h"
#include "analysis/ide/hover/page.h"
#include "analysis/ir/annotation.h"

enum { DIMENSIONS = 3, FIRST_INTERFACE = 3, MAX_VARIABLES = 32 };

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

static InstRef size_mode(const Ir *ir, IdRef function) {
    InstList preamble = ir_preamble(ir);
    ARRAY_EACH (inst, preamble) {
        uint32_t opcode = ir_inst(ir, *inst)->opcode;
        uint64_t mode = ir_arg_literal(ir, *inst, 1);
        if ((opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId) &&
            ir_arg_id(ir, *inst, 0) == function && !(ir_inst(ir, *inst)->flags & INST_OPAQUE) &&
            (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId))
            return *inst;
    }
    return 0;
}

/* The constant that is decorated as the WorkgroupSize built-in, which overrides any mode. */
static IdRef size_constant(const Ir *ir) {
    for (InstRef inst = ir_at_index(ir, 0); inst && !ir_inst(ir, inst)->function;
         inst = ir_next(ir, inst)) {
        if (!grammar_is_constant(ir_inst(ir, inst)->opcode))
            continue;
        IdRef id = ir_inst(ir, inst)->result;
        Decoration found = annotation_find(ir, id, ANNOTATION_NO_MEMBER, SpvDecorationBuiltIn);
        if (found.inst && annotation_parameter(ir, found) == SpvBuiltInWorkgroupSize)
            return id;
    }
    return 0;
}

static bool has_workgroups(uint64_t model) {
    return model == SpvExecutionModelGLCompute || model == SpvExecutionModelKernel ||
           model == SpvExecutionModelTaskNV || model == SpvExecutionModelMeshNV ||
           model == SpvExecutionModelTaskEXT || model == SpvExecutionModelMeshEXT;
}

static void write_workgroup(Page *page, IdRef function) {
    Reader *reader = page->reader;
    InstRef mode = size_mode(page->ir, function);
    IdRef constant = size_constant(page->ir);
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

typedef struct Call {
    InstRef callee;
    uint32_t next; /* the caller's next call, plus one */
} Call;

/* Marks the function and all that it calls, directly or not. */
static void mark_called(const Ir *ir, InstRef start, Map *called) {
    ARRAY(Call) calls = {0};
    Map first_calls = {0};
    InstList functions = ir_functions(ir);
    ARRAY_EACH (callee, functions)
        IR_EACH_USE (use, ir, ir_inst(ir, *callee)->result) {
            InstRef caller = ir_inst(ir, use->inst)->function;
            if (!caller || ir_inst(ir, use->inst)->flags & INST_DEBUG)
                continue;
            array_push(&calls, (Call){*callee, map_get(&first_calls, caller)});
            map_put(&first_calls, caller, calls.count);
        }
    U32Array pending = {0};
    array_push(&pending, start);
    while (pending.count) {
        InstRef function = pending.items[--pending.count];
        if (!function || map_get(called, function))
            continue;
        map_put(called, function, 1);
        for (uint32_t call = map_get(&first_calls, function); call && calls.items;
             call = calls.items[call - 1].next)
            array_push(&pending, calls.items[call - 1].callee);
    }
    array_free(&pending);
    array_free(&calls);
    map_free(&first_calls);
}

static bool is_used_in(const Ir *ir, IdRef variable, const Map *functions) {
    IR_EACH_USE (use, ir, variable)
        if (!(ir_inst(ir, use->inst)->flags & INST_DEBUG) &&
            map_get(functions, ir_inst(ir, use->inst)->function))
            return true;
    return false;
}

static bool is_resource(uint32_t storage) {
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassAtomicCounter ||
           storage == SpvStorageClassShaderRecordBufferKHR;
}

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
    for (uint32_t i = FIRST_INTERFACE; i < ir_arg_count(page->ir, entry_point); i++) {
        IdRef id = ir_arg_id(page->ir, entry_point, i);
        const Type *type = type_of(page->ir, id);
        if (type_is(type, TYPE_POINTER) && !is_resource(type->storage) &&
            type->storage != SpvStorageClassPrivate)
            array_push(&variables, id);
    }
    write_variables(page, &variables);
    array_free(&variables);
}

/* Before SPIR-V 1.4 an entry point does not list its resources, so they are found by their uses. */
static void write_resources(Page *page, InstRef function) {
    const Ir *ir = page->ir;
    U32Array variables = {0};
    Map called = {0};
    mark_called(ir, function, &called);
    for (InstRef inst = ir_at_index(ir, 0); inst && !ir_inst(ir, inst)->function;
         inst = ir_next(ir, inst)) {
        const Inst *at = ir_inst(ir, inst);
        if (!grammar_is_variable(at->opcode))
            continue;
        const Type *type = type_of(ir, at->result);
        if (type_is(type, TYPE_POINTER) && is_resource(type->storage) &&
            is_used_in(ir, at->result, &called))
            array_push(&variables, at->result);
    }
    write_variables(page, &variables);
    map_free(&called);
    array_free(&variables);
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
    if (has_workgroups(model))
        write_workgroup(page, function);
    write_interface(page, entry_point);
    write_resources(page, ir_definition(ir, function));
}
