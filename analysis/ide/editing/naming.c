#include "analysis/ide/editing/naming.h"

#include "analysis/base/ascii.h"
#include "analysis/flow/facts.h"
#include "analysis/ide/editing/format.h"
#include "analysis/ide/navigation/navigation.h"
#include "analysis/ide/role.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/assumption.h"
#include "analysis/rewrite/fresh.h"

enum { MAX_NESTING = 4 };

typedef struct Namer {
    Module *module;
    const Ir *ir;
    Arena *arena;
} Namer;

typedef struct Wish {
    IdRef id;
    Str stem;
} Wish;

typedef ARRAY(Wish) Wishes;

/* Without the mangled parameters of glslang's "blend(vf4;f1;". Empty if it has no letter. */
static Str given_name(const Namer *namer, IdRef id) {
    Str name = annotation_name(namer->arena, namer->ir, id, ANNOTATION_NO_MEMBER);
    bool has_letter = false;
    size_t length = 0;
    for (; length < name.length && name.data[length] != '('; length++)
        has_letter |= ascii_is_letter(name.data[length]);
    return has_letter ? str_slice(name, 0, length) : STR("");
}

/* Writes the outermost level of a type. Returns the type inside it, if that is to follow. */
static IdRef write_type_level(Builder *out, const Namer *namer, IdRef id) {
    const Ir *ir = namer->ir;
    InstRef inst = ir_sound_definition(ir, id);
    const Type *type = type_declared(ir, id);
    Str name = ir_id_name(ir, id);
    name = ir_is_numbered(ir, id) ? given_name(namer, id) : str_slice(name, 1, name.length);
    if (name.length || !type || !inst) {
        builder_add(out, name.length ? name : STR("type"));
        return 0;
    }
    switch (type->kind) {
    case TYPE_POINTER:
        builder_format(out, "ptr_%s", grammar_enumerant_name("StorageClass", type->storage));
        return type->pointee;
    case TYPE_ARRAY:
    case TYPE_RUNTIME_ARRAY:
        builder_text(out, "array");
        if (type->count)
            builder_format(out, "%u", type->count);
        return ir_arg_id(ir, inst, 0);
    case TYPE_FUNCTION:
        builder_text(out, "fn");
        return ir_arg_id(ir, inst, 0);
    case TYPE_STRUCT:
    case TYPE_OTHER:
        name = str_of(grammar_opcode(ir_inst(ir, inst)->opcode)->name);
        builder_add(out, str_slice(name, strlen("OpType"), name.length));
        return 0;
    default:
        type_write(out, ir, id);
        return 0;
    }
}

static void write_type(Builder *out, const Namer *namer, IdRef id) {
    for (unsigned level = 0; id && level < MAX_NESTING; level++) {
        builder_text(out, level ? "_" : "");
        id = write_type_level(out, namer, id);
    }
}

/* The default of a specialization constant is not its value, so it stays out of the name. */
static void write_constant(Builder *out, const Namer *namer, InstRef inst) {
    const Inst *constant = ir_inst(namer->ir, inst);
    const Value *value = constant->function ? NULL : facts_of(namer->module, inst).value;
    bool is_spec = opcode_has(constant->opcode, OP_SPEC_CONSTANT);
    bool is_short = !is_spec && value_is_exact(value) && value->type->scalars <= FRESH_MAX_SCALARS;
    if (is_short && value->type->kind == TYPE_BOOL) {
        value_write(out, value, 1);
        return;
    }
    if (!is_short)
        builder_text(out, is_spec ? "spec_" : "const_");
    write_type(out, namer, constant->type);
    if (is_short) {
        builder_char(out, '_');
        fresh_write_value(out, value);
    }
}

static void write_variable(Builder *out, const Namer *namer, IdRef id) {
    const Ir *ir = namer->ir;
    Decoration built_in = annotation_find(ir, id, ANNOTATION_NO_MEMBER, SpvDecorationBuiltIn);
    const Type *type = type_of(ir, id);
    if (built_in.inst) {
        uint64_t value = annotation_parameter(ir, built_in);
        builder_text(out, grammar_enumerant_name("BuiltIn", (uint32_t)value));
    } else if (type_is(type, TYPE_POINTER) && type->pointee) {
        builder_text(out, "var_");
        write_type(out, namer, type->pointee);
    }
}

static Str entry_point_name(const Namer *namer, IdRef id) {
    const Ir *ir = namer->ir;
    InstRef first = 0;
    IR_EACH_USE (use, ir, id)
        if (ir_inst(ir, use->inst)->opcode == SpvOpEntryPoint)
            first = ir_earlier(ir, first, use->inst);
    return ir_string(namer->arena, ir, ir_arg(ir, first, 2));
}

/* Empty if nothing says more than the number does. */
static Str stem_of(const Namer *namer, IdRef id) {
    const Ir *ir = namer->ir;
    InstRef inst = ir_definition(ir, id);
    Str name = given_name(namer, id);
    if (name.length || !ir_sound_definition(ir, id))
        return inst ? name : STR("");
    Builder stem = {0};
    switch (role_of(ir, inst)) {
    case ROLE_FUNCTION:
        return entry_point_name(namer, id);
    case ROLE_IMPORT:
        return ir_string(namer->arena, ir, ir_arg(ir, inst, 0));
    case ROLE_TYPE:
        write_type(&stem, namer, id);
        break;
    case ROLE_CONSTANT:
        write_constant(&stem, namer, inst);
        break;
    case ROLE_VARIABLE:
        write_variable(&stem, namer, id);
        break;
    default:
        break;
    }
    return builder_finish(&stem, namer->arena);
}

static bool touches(Span span, Span word) {
    return span.start == span.end ? word.start <= span.start && span.start <= word.end
                                  : word.start < span.end && span.start < word.end;
}

static Wishes find_wishes(const Namer *namer, Span span, uint32_t most) {
    const Ir *ir = namer->ir;
    Wishes wishes = {0};
    /* Naming one id renumbers others, which raw words may name by number. */
    if (ir_first_hiding_ids(ir))
        return wishes;
    Map seen = {0};
    InstRef inst = ir_at_offset(ir, span.start);
    for (inst = inst ? inst : ir_at_index(ir, 0);
         inst && ir_span(ir, inst).start <= span.end && wishes.count < most && pace_tick(ir->pace);
         inst = ir_next(ir, inst)) {
        for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count && wishes.count < most; i++) {
            const Operand *operand = ir_operands(ir, inst) + i;
            if (operand->form != FORM_ID || !ir_is_numbered(ir, operand->value) ||
                !touches(span, navigation_id_span(ir, operand)) || map_get(&seen, operand->value))
                continue;
            map_put(&seen, operand->value, 1);
            Str stem = stem_of(namer, operand->value);
            if (stem.length)
                array_push(&wishes, (Wish){operand->value, stem});
        }
    }
    map_free(&seen);
    return wishes;
}

uint32_t naming_count(Module *module, Span span, uint32_t most) {
    Arena arena = {0};
    Wishes wishes = find_wishes(&(Namer){module, module_ir(module), &arena}, span, most);
    uint32_t count = wishes.count;
    array_free(&wishes);
    arena_free(&arena);
    return count;
}

/* A definition that was aligned as spirv-dis aligns it stays so. */
static TextEdit edit_mention(Arena *arena, const Ir *ir, const Operand *operand, Str name) {
    Span span = navigation_id_span(ir, operand);
    if (operand->offset || !ir_inst(ir, operand->inst)->result)
        return (TextEdit){span, name};
    uint32_t line = text_line_at(ir->text, span.start).start;
    Str indent = format_indent(span.end - span.start);
    if (!str_equal(text_view(ir->text, (Span){line, span.start}), indent))
        return (TextEdit){span, name};
    indent = format_indent(name.length);
    return (TextEdit){{line, span.end},
                      str_format(arena, "%.*s%.*s", STR_ARG(indent), STR_ARG(name))};
}

TextEdits naming_edits(Arena *arena, Module *module, Span span) {
    const Ir *ir = module_ir(module);
    Wishes wishes = find_wishes(&(Namer){module, ir, arena}, span, UINT32_MAX);
    Fresh fresh = {.arena = arena, .ir = ir};
    Str *names = ARENA_NEW(arena, Str, ir->ids.count);
    ARRAY_EACH (wish, wishes)
        if (pace_tick(ir->pace))
            names[wish->id] = fresh_id(&fresh, wish->stem);
    fresh_free(&fresh);
    array_free(&wishes);

    ARRAY(TextEdit) edits = {0};
    for (InstRef inst = ir_at_index(ir, 0); inst && pace_tick(ir->pace); inst = ir_next(ir, inst))
        for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count; i++) {
            const Operand *operand = ir_operands(ir, inst) + i;
            if (operand->form == FORM_ID && names[operand->value].length)
                array_push(&edits, edit_mention(arena, ir, operand, names[operand->value]));
        }
    CheckedIds checks = {0};
    filecheck_ids(ir, (Span){0, text_length(ir->text)}, &checks);
    assumption_ids(ir, &checks);
    ARRAY_EACH (checked, checks)
        if (names[checked->id].length)
            array_push(&edits, (TextEdit){checked->span, names[checked->id]});
    if (checks.count)
        text_sort_edits(edits.items, edits.count);
    array_free(&checks);
    return (TextEdits){ARENA_TAKE(arena, edits), edits.count};
}
