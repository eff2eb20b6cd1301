#include "analysis/rewrite/declare.h"

#include "analysis/base/ascii.h"

enum { MAX_VISITED_TYPES = 4096 };

static bool allows_number(const Ir *ir, NumberFormat format) {
    if (format.encoding == NUMBER_FLOAT)
        return format.width != 16 || ir_declares_capability(ir, SpvCapabilityFloat16);
    if (format.encoding != NUMBER_SIGNED && format.encoding != NUMBER_UNSIGNED)
        return false;
    return format.width >= 32 ||
           ir_declares_capability(ir, format.width == 8 ? SpvCapabilityInt8 : SpvCapabilityInt16);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than TYPE_MAX_DEPTH */
static bool allows(const Ir *ir, const Type *type, uint32_t *budget) {
    if (!type || !*budget)
        return false;
    --*budget;
    switch (type->kind) {
    case TYPE_BOOL:
        return true;
    case TYPE_INT:
    case TYPE_FLOAT:
        return allows_number(ir, type->format);
    case TYPE_VECTOR:
    case TYPE_MATRIX:
    case TYPE_ARRAY:
        return allows(ir, type->element, budget);
    case TYPE_STRUCT:
        for (uint32_t i = 0; i < type->count; i++) {
            if (!allows(ir, type->members[i], budget))
                return false;
        }
        return type->count; /* so that the count of scalars bounds a value's size */
    case TYPE_POINTER:
        return type->storage == SpvStorageClassPhysicalStorageBuffer ||
               ir_declares_capability(ir, SpvCapabilityAddresses);
    default:
        return false;
    }
}

bool declare_allows(const Ir *ir, const Type *type) {
    uint32_t budget = MAX_VISITED_TYPES;
    return allows(ir, type, &budget);
}

/* A path through the trie is an opcode, a type or 0, and then one step for each id or two for each
 * number. */
static uint32_t step(Declarations *declarations, uint32_t from, uint32_t word) {
    uint32_t to = map_get(&declarations->steps, map_pair(from, word));
    if (!to) {
        to = declarations->steps.count + 1;
        map_put(&declarations->steps, map_pair(from, word), to);
    }
    return to;
}

static uint32_t step_number(Declarations *declarations, uint32_t from, uint64_t bits) {
    return step(declarations, step(declarations, from, (uint32_t)bits), (uint32_t)(bits >> 32));
}

static uint32_t first_steps(Declarations *declarations, uint32_t opcode, IdRef type) {
    return step(declarations, step(declarations, 0, opcode), type);
}

static bool is_decorated(const Ir *ir, IdRef id) {
    IR_EACH_ANNOTATION (target, ir, id) {
        if (ir_inst(ir, target->inst)->opcode != SpvOpName)
            return true;
    }
    return false;
}

/* A decorated constant, such as the built-in workgroup size, or a pinned one means more than its
 * value, so it is not reused. */
static void record(Declarations *declarations, InstRef ref) {
    const Ir *ir = declarations->patch->ir;
    const Inst *inst = ir_inst(ir, ref);
    bool is_type = inst->opcode == SpvOpTypeBool || inst->opcode == SpvOpTypeInt;
    bool is_value = grammar_is_constant(inst->opcode) || inst->opcode == SpvOpUndef;
    if (ir_sound_definition(ir, inst->result) != ref || inst->flags & INST_PINNED ||
        !(is_type || (is_value && !is_decorated(ir, inst->result))))
        return;
    uint32_t path = first_steps(declarations, inst->opcode, inst->type);
    for (uint32_t i = 0; i < ir_arg_count(ir, ref); i++) {
        IdRef id = ir_arg_id(ir, ref, i);
        path = id ? step(declarations, path, id)
                  : step_number(declarations, path, ir_arg_literal(ir, ref, i));
    }
    if (!map_get(&declarations->ids, path))
        map_put(&declarations->ids, path, inst->result);
}

static uint32_t path_of(Declarations *declarations, uint32_t opcode, IdRef type) {
    const Ir *ir = declarations->patch->ir;
    if (!declarations->lines.patch) {
        InstRef inst = ir_at_index(ir, 0);
        for (; inst && !ir_inst(ir, inst)->function; inst = ir_next(ir, inst)) {
            record(declarations, inst);
            /* A last OpLine belongs to the function after it. */
            if (ir_inst(ir, inst)->opcode != SpvOpLine || !declarations->last_global)
                declarations->last_global = inst;
        }
        declarations->lines = lines_like(declarations->patch, declarations->last_global);
    }
    return first_steps(declarations, opcode, type);
}

/* Starts the declaration at the end of `path`; the caller adds what follows its type. */
static IdRef start(Declarations *declarations, uint32_t path, Str name, uint32_t opcode,
                   IdRef type) {
    IdRef id = patch_mint(declarations->patch, name);
    map_put(&declarations->ids, path, id);
    LINES_ADD(&declarations->lines, id, opcode, type);
    return id;
}

static const Type *scalar_type(Declarations *declarations, IdRef id, TypeKind kind, uint8_t width) {
    const Patch *patch = declarations->patch;
    if (id < patch->ir->ids.count && type_is(type_declared(patch->ir, id), kind))
        return type_declared(patch->ir, id);
    Type *type = ARENA_NEW(patch->arena, Type, 1);
    *type = (Type){.id = id, .kind = kind, .format = {NUMBER_UNSIGNED, width}, .scalars = 1};
    return type;
}

const Type *declare_bool(Declarations *declarations) {
    uint32_t path = path_of(declarations, SpvOpTypeBool, 0);
    IdRef id = map_get(&declarations->ids, path);
    if (!id)
        id = start(declarations, path, STR("bool"), SpvOpTypeBool, 0);
    return scalar_type(declarations, id, TYPE_BOOL, 1);
}

const Type *declare_unsigned(Declarations *declarations, uint8_t width) {
    Arena *arena = declarations->patch->arena;
    uint32_t path = path_of(declarations, SpvOpTypeInt, 0);
    path = step_number(declarations, step_number(declarations, path, width), 0);
    IdRef id = map_get(&declarations->ids, path);
    if (!id) {
        Str name = width == 32 ? STR("uint") : str_format(arena, "uint%u", width);
        id = start(declarations, path, name, SpvOpTypeInt, 0);
        lines_word(&declarations->lines, str_format(arena, "%u 0", width));
    }
    return scalar_type(declarations, id, TYPE_INT, width);
}

/* As spirv-dis names constants: "int_n1", "float_0_5". */
static Str name_after(Declarations *declarations, const Type *type, Str text) {
    const Patch *patch = declarations->patch;
    Str type_name = patch_name(patch, type->id);
    Builder name = {0};
    if (type_name.length > 1 && ascii_is_digit(type_name.data[1]))
        type_write(&name, patch->ir, type->id);
    else
        builder_add(&name, type_name);
    builder_char(&name, ' ');
    builder_add(&name, text);
    return builder_finish(&name, patch->arena);
}

static Str name_of_value(Declarations *declarations, const Value *value) {
    if (value->type->scalars > FRESH_MAX_SCALARS)
        return name_after(declarations, value->type, STR("constant"));
    Builder text = {0};
    fresh_write_value(&text, value);
    Str name = name_after(declarations, value->type, builder_view(&text));
    builder_free(&text);
    return name;
}

static IdRef declare_without_operands(Declarations *declarations, uint32_t opcode, const Type *type,
                                      Str word) {
    uint32_t path = path_of(declarations, opcode, type->id);
    IdRef id = map_get(&declarations->ids, path);
    if (id)
        return id;
    bool is_truth = opcode == SpvOpConstantTrue || opcode == SpvOpConstantFalse;
    Str name = is_truth ? word : name_after(declarations, type, word);
    return start(declarations, path, name, opcode, type->id);
}

IdRef declare_undefined(Declarations *declarations, const Type *type) {
    return declare_without_operands(declarations, SpvOpUndef, type, STR("undef"));
}

IdRef declare_scalar(Declarations *declarations, const Type *type, uint64_t bits) {
    Arena *arena = declarations->patch->arena;
    if (type->kind == TYPE_BOOL)
        return declare_without_operands(declarations, bits ? SpvOpConstantTrue : SpvOpConstantFalse,
                                        type, bits ? STR("true") : STR("false"));
    uint32_t path = step_number(declarations, path_of(declarations, SpvOpConstant, type->id), bits);
    IdRef id = map_get(&declarations->ids, path);
    if (!id) {
        Str name = name_of_value(declarations, value_scalar(arena, type, bits, 0));
        id = start(declarations, path, name, SpvOpConstant, type->id);
        builder_char(&declarations->lines.text, ' ');
        number_write_literal(&declarations->lines.text, type->format, bits);
    }
    return id;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than TYPE_MAX_DEPTH */
IdRef declare_constant(Declarations *declarations, const Value *value) {
    Arena *arena = declarations->patch->arena;
    const Type *type = value->type;
    if (value_is_scalar(value))
        return declare_scalar(declarations, type, value->bits);
    IdRef null = map_get(&declarations->ids, path_of(declarations, SpvOpConstantNull, type->id));
    if (value->form == VALUE_ZERO && (null || type->kind != TYPE_VECTOR))
        return declare_without_operands(declarations, SpvOpConstantNull, type, STR("null"));

    IdRef *parts = ARENA_NEW(arena, IdRef, type->count);
    uint32_t path = path_of(declarations, SpvOpConstantComposite, type->id);
    for (uint32_t i = 0; i < type->count; i++) {
        parts[i] = declare_constant(declarations, value_part(arena, value, i));
        path = step(declarations, path, parts[i]);
    }
    IdRef id = map_get(&declarations->ids, path);
    if (!id) {
        Str name = name_of_value(declarations, value);
        id = start(declarations, path, name, SpvOpConstantComposite, type->id);
        for (uint32_t i = 0; i < type->count; i++)
            lines_id(&declarations->lines, parts[i]);
    }
    return id;
}

void declare_finish(Declarations *declarations) {
    lines_insert_after(&declarations->lines, declarations->last_global);
    map_free(&declarations->steps);
    map_free(&declarations->ids);
}
