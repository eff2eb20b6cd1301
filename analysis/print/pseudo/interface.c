/* The entry points, structs, constants and global variables. Compilers declare these in the order
 * of their first use, which any new statement may change, so they are sorted here. */
#include "analysis/ir/names.h"
#include "analysis/ir/opcode.h"
#include "analysis/print/pseudo/state.h"

/* In the order in which they are written. */
typedef enum {
    GROUP_SPECIALIZATION,
    GROUP_DERIVED, /* from specialization constants, in the order of the text */
    GROUP_STRUCT,
    GROUP_CONSTANT,
    GROUP_RESOURCE,
    GROUP_INPUT,
    GROUP_OUTPUT,
    GROUP_OTHER_VARIABLE,
    GROUP_STRAY, /* instructions that lack their function */
    GROUP_NONE,
} DeclarationGroup;

typedef struct Declaration {
    DeclarationGroup group;
    uint64_t rank;
    Str name;
    uint32_t index;
    InstRef inst;
} Declaration;

static Builder *out_of(Pseudocoder *coder) {
    return &coder->result.text;
}

/* Entry points */

static void write_arguments(Pseudocoder *coder, InstRef inst, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end && i < ir_arg_count(coder->ir, inst); i++) {
        builder_char(out_of(coder), ' ');
        expr_write(out_of(coder), printer_argument(&coder->printer, ir_arg(coder->ir, inst, i)),
                   NULL);
    }
}

static void write_entry_point(Pseudocoder *coder, InstRef entry_point, Map *seen) {
    const Ir *ir = coder->ir;
    Builder *out = out_of(coder);
    IdRef function = ir_arg_id(ir, entry_point, 1);
    pseudo_mark(coder, entry_point);
    builder_text(out, "//");
    write_arguments(coder, entry_point, 0, 1);
    Str name = printer_name(&coder->printer, function);
    builder_format(out, " %.*s", STR_ARG(name));
    if (!str_equal(name, ir_string(&coder->arena, ir, ir_arg(ir, entry_point, 2))))
        write_arguments(coder, entry_point, 2, 3);
    U32Array modes = {0};
    IR_EACH_ANNOTATION (target, ir, map_get(seen, function) ? 0 : function)
        if (ir_info(ir, target->inst)->section == SECTION_EXECUTION_MODES)
            array_push(&modes, target->inst);
    map_put(seen, function, 1);
    ir_sort(ir, &modes);
    ARRAY_EACH (mode, modes) {
        builder_char(out, mode == modes.items ? ':' : ',');
        write_arguments(coder, *mode, 1, UINT32_MAX);
        pseudo_mark(coder, *mode);
    }
    array_free(&modes);
    builder_char(out, '\n');
}

/* Variables */

static const char *storage_word(Layouts *layouts, uint32_t storage, const Type *held) {
    static const struct {
        uint32_t storage;
        const char *word;
    } words[] = {
        {SpvStorageClassUniformConstant, "uniform"},
        {SpvStorageClassUniform, "uniform"},
        {SpvStorageClassPushConstant, "uniform"},
        {SpvStorageClassStorageBuffer, "buffer"},
        {SpvStorageClassShaderRecordBufferKHR, "buffer"},
        {SpvStorageClassInput, "in"},
        {SpvStorageClassOutput, "out"},
        {SpvStorageClassWorkgroup, "shared"},
        {SpvStorageClassPrivate, ""},
        {SpvStorageClassRayPayloadKHR, "rayPayloadEXT"},
        {SpvStorageClassIncomingRayPayloadKHR, "rayPayloadInEXT"},
        {SpvStorageClassHitAttributeKHR, "hitAttributeEXT"},
        {SpvStorageClassCallableDataKHR, "callableDataEXT"},
        {SpvStorageClassIncomingCallableDataKHR, "callableDataInEXT"},
        {SpvStorageClassTaskPayloadWorkgroupEXT, "taskPayloadSharedEXT"},
    };
    if (storage == SpvStorageClassUniform &&
        layout_block_kind(layouts, held) == SpvDecorationBufferBlock)
        return "buffer";
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i].storage == storage)
            return words[i].word;
    return grammar_enumerant_name("StorageClass", storage);
}

/* What its layout says beside its decorations. */
static const char *layout_word(Pseudocoder *coder, uint32_t storage, const Type *held) {
    InstRef type = held ? ir_definition(coder->ir, held->id) : 0;
    uint32_t format = ir_inst(coder->ir, type)->opcode == SpvOpTypeImage
                          ? (uint32_t)ir_arg_literal(coder->ir, type, 6)
                          : 0;
    if (!format)
        return storage == SpvStorageClassPushConstant            ? "push_constant"
               : storage == SpvStorageClassShaderRecordBufferKHR ? "shaderRecordEXT"
                                                                 : "";
    /* "Rgba8Snorm" is "rgba8_snorm". */
    const char *name = grammar_enumerant_name("ImageFormat", format);
    char *word = ARENA_NEW(&coder->arena, char, 2 * strlen(name) + 1), *end = word;
    for (const char *at = name; *at; at++) {
        bool is_capital = *at >= 'A' && *at <= 'Z';
        if (is_capital && at != name)
            *end++ = '_';
        *end++ = (char)(is_capital ? *at - 'A' + 'a' : *at);
    }
    return word;
}

/* GLSL declares these itself. */
static bool is_predeclared(Pseudocoder *coder, IdRef id, const Type *held) {
    Decorations own = annotation_decorations(&coder->arena, coder->ir, id);
    bool is_block = type_is(held, TYPE_STRUCT) && held->count &&
                    layout_members(&coder->layouts, held)->built_in.length;
    Decorations members = annotation_decorations(&coder->arena, coder->ir, is_block ? held->id : 0);
    ARRAY_EACH (decoration, own)
        if (qualifiers_shows(decoration->kind) && decoration->kind != SpvDecorationPatch)
            return false;
    ARRAY_EACH (decoration, members)
        if (qualifiers_shows(decoration->kind))
            return false;
    Str name = printer_name(&coder->printer, id);
    if (is_block)
        return str_starts_with(layout_members(&coder->layouts, held)->identifier, STR("gl_")) &&
               (layout_is_anonymous(&coder->layouts, id) || str_starts_with(name, STR("gl_")));
    return str_starts_with(name, STR("gl_")) && annotation_has(coder->ir, id, SpvDecorationBuiltIn);
}

static void write_variable(Pseudocoder *coder, InstRef inst) {
    const Ir *ir = coder->ir;
    Builder *out = out_of(coder);
    const Inst *variable = ir_inst(ir, inst);
    bool is_typed = variable->opcode == SpvOpVariable;
    const Type *pointer = type_declared(ir, variable->type);
    IdRef type = !is_typed ? ir_arg_id(ir, inst, 1) : pointer ? pointer->pointee : 0;
    IdRef initializer = ir_arg_id(ir, inst, is_typed ? 1 : 2);
    const Type *held = type_innermost(type_declared(ir, type));
    uint32_t storage = (uint32_t)ir_arg_literal(ir, inst, 0);
    if (!initializer && is_predeclared(coder, variable->result, held))
        return;
    pseudo_mark(coder, inst);
    Decorations decorations = annotation_decorations(&coder->arena, ir, variable->result);
    ARRAY_EACH (decoration, decorations)
        pseudo_mark(coder, decoration->inst);
    qualifiers_write(coder, out, decorations.items, decorations.count,
                     layout_word(coder, storage, held));
    const char *word = storage_word(&coder->layouts, storage, held);
    builder_format(out, "%s%s", word, *word ? " " : "");
    Str name = printer_name(&coder->printer, variable->result);
    Slot *block =
        slot_of(coder, layout_block_kind(&coder->layouts, held) ? ir_definition(ir, held->id) : 0);
    /* Many variables may share one block, whose members are then listed once. */
    if (block == coder->slots || block->is_omitted) {
        printer_declare(out, &coder->printer, type, name);
    } else {
        block->is_omitted = true;
        structs_write_members(coder, held);
        Builder declared = {0};
        printer_declare(&declared, &coder->printer, type, name);
        if (!layout_is_anonymous(&coder->layouts, variable->result))
            builder_text(out, strchr(declared.data, ' '));
        builder_free(&declared);
    }
    if (initializer) {
        builder_text(out, " = ");
        expr_write(out, printer_operand(&coder->printer, initializer), NULL);
    }
    builder_char(out, ';');
    Decoration built_in =
        annotation_find(ir, variable->result, ANNOTATION_NO_MEMBER, SpvDecorationBuiltIn);
    if (built_in.inst && !str_starts_with(name, STR("gl_")))
        builder_format(
            out, " // %s",
            names_built_in(&coder->arena, (uint32_t)annotation_parameter(ir, built_in)).data);
    builder_char(out, '\n');
}

static void write_value(Pseudocoder *coder, InstRef ref) {
    Builder *out = out_of(coder);
    const Inst *inst = ir_inst(coder->ir, ref);
    pseudo_mark(coder, ref);
    if (inst->result && inst->type) {
        qualifiers_write_of(coder, out, inst->result);
        builder_text(out, grammar_is_constant(inst->opcode) ? "const " : "");
        printer_declare(out, &coder->printer, inst->type,
                        printer_name(&coder->printer, inst->result));
        builder_text(out, " = ");
    }
    Expr *value = printer_instruction(&coder->printer, ref);
    expr_write_wrapped(out, value, value->kind == EXPR_CALL ? strlen("    ") : 0);
    builder_text(out, ";\n");
}

/* Order */

static uint64_t decorated(const Ir *ir, IdRef id, SpvDecoration kind) {
    Decoration decoration = annotation_find(ir, id, ANNOTATION_NO_MEMBER, kind);
    return decoration.inst ? (uint32_t)annotation_parameter(ir, decoration) : UINT32_MAX;
}

static DeclarationGroup group_of_variable(const Ir *ir, InstRef inst, uint64_t *rank) {
    IdRef id = ir_inst(ir, inst)->result;
    uint64_t storage = ir_arg_literal(ir, inst, 0);
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput) {
        *rank = decorated(ir, id, SpvDecorationLocation) << 32 |
                decorated(ir, id, SpvDecorationComponent);
        return storage == SpvStorageClassInput ? GROUP_INPUT : GROUP_OUTPUT;
    }
    *rank = decorated(ir, id, SpvDecorationDescriptorSet) << 32 |
            decorated(ir, id, SpvDecorationBinding);
    return *rank != UINT64_MAX || storage == SpvStorageClassPushConstant ? GROUP_RESOURCE
                                                                         : GROUP_OTHER_VARIABLE;
}

static DeclarationGroup group_of(const Ir *ir, InstRef ref, uint64_t *rank) {
    const Inst *inst = ir_inst(ir, ref);
    const Type *type = type_declared(ir, grammar_is_type(inst->opcode) ? inst->result : inst->type);
    *rank = ir_index(ir, ref);
    if (inst->flags & INST_DEBUG || grammar_is_type(inst->opcode)) {
        *rank = type ? type->depth : 0;
        return inst->opcode == SpvOpTypeStruct && type_is(type, TYPE_STRUCT) &&
                       ir_definition(ir, inst->result) == ref
                   ? GROUP_STRUCT
                   : GROUP_NONE;
    }
    if (opcode_is(inst->opcode, FAMILY_VARIABLE) && inst->result)
        return group_of_variable(ir, ref, rank);
    if (inst->result && decorated(ir, inst->result, SpvDecorationSpecId) != UINT32_MAX) {
        *rank = decorated(ir, inst->result, SpvDecorationSpecId);
        return GROUP_SPECIALIZATION;
    }
    if (inst->result && !printer_goes_by_name(ir, ref))
        return annotation_has(ir, inst->result, SpvDecorationBuiltIn) ? GROUP_DERIVED : GROUP_NONE;
    if (grammar_is_constant(inst->opcode) && numeric_of(type).lanes)
        return GROUP_DERIVED;
    if (grammar_is_constant(inst->opcode)) {
        *rank = type ? type->depth : 0;
        return GROUP_CONSTANT;
    }
    bool is_stray = ir_info(ir, ref)->section >= SECTION_GLOBALS && inst->opcode != SpvOpNop &&
                    inst->opcode != SpvOpTypeForwardPointer;
    return is_stray ? GROUP_STRAY : GROUP_NONE;
}

static int by_order(const void *left, const void *right) {
    const Declaration *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    size_t shared = a->name.length < b->name.length ? a->name.length : b->name.length;
    int order = shared ? memcmp(a->name.data, b->name.data, shared) : 0;
    if (order || a->name.length != b->name.length)
        return order ? order : a->name.length < b->name.length ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

/* The members of a block without a name are names in every function. */
static void reserve_members(Pseudocoder *coder, IdRef variable) {
    if (!layout_is_anonymous(&coder->layouts, variable))
        return;
    const Type *type = type_pointee(coder->ir, type_of(coder->ir, variable));
    const Member *members = layout_members(&coder->layouts, type);
    for (uint32_t i = 0; i < type->count; i++)
        naming_take(coder, &coder->arena, members[i].identifier);
}

static void write_declaration(Pseudocoder *coder, const Declaration *declaration) {
    const Inst *inst = ir_inst(coder->ir, declaration->inst);
    if (declaration->group == GROUP_STRUCT) {
        structs_write(coder, type_declared(coder->ir, inst->result));
    } else if (opcode_is(inst->opcode, FAMILY_VARIABLE) && inst->result) {
        write_variable(coder, declaration->inst);
    } else {
        write_value(coder, declaration->inst);
    }
}

void interface_write(Pseudocoder *coder, bool is_silent) {
    const Ir *ir = coder->ir;
    ARRAY(Declaration) declarations = {0};
    for (InstRef inst = ir_at_index(ir, 0); inst && pace_tick(ir->pace); inst = ir_next(ir, inst)) {
        Declaration declaration = {GROUP_NONE, .index = ir_index(ir, inst), .inst = inst};
        if (ir_is_global(ir, inst))
            declaration.group = group_of(ir, inst, &declaration.rank);
        IdRef id = ir_inst(ir, inst)->result;
        if (declaration.group == GROUP_NONE)
            continue;
        if (opcode_is(ir_inst(ir, inst)->opcode, FAMILY_VARIABLE)) {
            reserve_members(coder, id);
            structs_note_uses(coder, id);
        }
        array_push(&declarations, declaration);
    }
    /* Where two have one name, a variable keeps it before a function or a type. */
    for (int is_struct = 0; is_struct < 2; is_struct++) {
        ARRAY_EACH (declaration, declarations)
            if ((declaration->group == GROUP_STRUCT) == is_struct &&
                ir_inst(ir, declaration->inst)->result)
                declaration->name =
                    printer_name(&coder->printer, ir_inst(ir, declaration->inst)->result);
        InstList functions = is_struct ? (InstList){0} : ir_functions(ir);
        ARRAY_EACH (function, functions)
            printer_name(&coder->printer, ir_inst(ir, *function)->result);
    }
    if (declarations.count)
        qsort(declarations.items, declarations.count, sizeof(Declaration), by_order);
    InstList preamble = is_silent ? (InstList){0} : ir_preamble(ir);
    Map seen = {0};
    ARRAY_EACH (inst, preamble)
        if (ir_inst(ir, *inst)->opcode == SpvOpEntryPoint)
            write_entry_point(coder, *inst, &seen);
    map_free(&seen);
    for (uint32_t i = 0; i < declarations.count && !is_silent && pace_tick(ir->pace); i++) {
        write_declaration(coder, &declarations.items[i]);
        arena_free(&coder->arena);
    }
    array_free(&declarations);
}
