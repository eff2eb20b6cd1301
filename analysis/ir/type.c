#include "analysis/ir/annotation.h"
#include "analysis/ir/store/store.h"

const Type *type_declared(const Ir *ir, IdRef id) {
    return ir->store->types.items[ir_id(ir, id)->type];
}

const Type *type_of(const Ir *ir, IdRef id) {
    if (ir_is_duplicate(ir, id))
        return NULL;
    return type_declared(ir, ir_inst(ir, ir_definition(ir, id))->type);
}

const Type *type_member(const Type *type, uint64_t index) {
    if (type_is(type, TYPE_STRUCT))
        return index < type->count ? type->members[index] : NULL;
    return type && (index < type->count || !type->count) ? type->element : NULL;
}

static NumberFormat float_format(const Ir *ir, InstRef inst, uint8_t width) {
    NumberEncoding encoding = NUMBER_NONE;
    uint64_t named = ir_arg_literal(ir, inst, 1);
    if (ir_arg_count(ir, inst) < 2)
        encoding = width == 16 || width == 32 || width == 64 ? NUMBER_FLOAT : NUMBER_NONE;
    else if (named == SpvFPEncodingBFloat16KHR && width == 16)
        encoding = NUMBER_BFLOAT16;
    else if (named == SpvFPEncodingFloat8E4M3EXT && width == 8)
        encoding = NUMBER_E4M3;
    else if (named == SpvFPEncodingFloat8E5M2EXT && width == 8)
        encoding = NUMBER_E5M2;
    return (NumberFormat){(uint8_t)encoding, encoding ? width : 0};
}

NumberFormat type_format_of(const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    uint64_t width = ir_arg_literal(ir, ref, 0);
    if (inst->flags & INST_OPAQUE || !width || width > 64)
        return (NumberFormat){0};
    if (inst->opcode == SpvOpTypeInt)
        return (NumberFormat){ir_arg_literal(ir, ref, 1) ? NUMBER_SIGNED : NUMBER_UNSIGNED,
                              (uint8_t)width};
    return inst->opcode == SpvOpTypeFloat ? float_format(ir, ref, (uint8_t)width)
                                          : (NumberFormat){0};
}

/* Only earlier types count, which rules out cycles. A pointer may be declared forward. */
static const Type *part_type(const Ir *ir, InstRef inst, uint32_t arg) {
    IdRef id = ir_arg_id(ir, inst, arg);
    InstRef definition = ir_sound_definition(ir, id);
    if (!ir_is_before(ir, definition, inst) &&
        ir_inst(ir, definition)->opcode != SpvOpTypePointer &&
        ir_inst(ir, definition)->opcode != SpvOpTypeUntypedPointerKHR)
        return NULL;
    const Type *part = type_declared(ir, id);
    return part && part->depth < TYPE_MAX_DEPTH ? part : NULL;
}

static uint32_t array_length(const Ir *ir, InstRef inst) {
    InstRef length = ir_sound_definition(ir, ir_arg_id(ir, inst, 1));
    if (ir_inst(ir, length)->opcode != SpvOpConstant)
        return 0;
    NumberFormat format = type_format_of(ir, ir_sound_definition(ir, ir_inst(ir, length)->type));
    uint64_t count = ir_arg_literal(ir, length, 0);
    bool positive = format.encoding == NUMBER_UNSIGNED ||
                    (format.encoding == NUMBER_SIGNED && number_signed(count, format.width) > 0);
    return positive && count <= UINT32_MAX ? (uint32_t)count : 0;
}

static uint32_t saturated(uint64_t count) {
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static void describe_sequence(Type *type, TypeKind kind, const Type *element, uint64_t count) {
    bool is_array = kind == TYPE_ARRAY || kind == TYPE_RUNTIME_ARRAY;
    bool fits = kind == TYPE_VECTOR ? type_is_scalar(element) : type_is(element, TYPE_VECTOR);
    if (is_array ? !element : !fits || !count)
        return;
    type->kind = (uint8_t)kind;
    type->depth = element->depth + 1;
    type->element = element;
    type->has_volatile_member = element->has_volatile_member;
    type->count = (uint32_t)count;
    if (!is_array)
        type->format = element->format;
    if (count)
        type->scalars = saturated(count * element->scalars);
}

static void note_volatile(void *found, Decoration decoration) {
    *(bool *)found |= decoration.kind == SpvDecorationVolatile;
}

static void describe_struct(const Ir *ir, InstRef inst, Type *type) {
    const Type **members = (const Type **)(type + 1);
    uint64_t scalars = 0;
    uint8_t depth = 0;
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
        members[i] = part_type(ir, inst, i);
        if (!members[i])
            return;
        scalars += members[i]->scalars;
        type->has_volatile_member |= members[i]->has_volatile_member;
        depth = members[i]->depth < depth ? depth : members[i]->depth + 1;
    }
    annotation_visit(ir, type->id, note_volatile, &type->has_volatile_member);
    type->kind = TYPE_STRUCT;
    type->depth = depth;
    type->members = members;
    type->count = ir_arg_count(ir, inst);
    type->scalars = saturated(scalars);
}

static void describe_scalar(Type *type, TypeKind kind, NumberFormat format) {
    if (!format.encoding)
        return;
    type->kind = (uint8_t)kind;
    type->format = format;
    type->scalars = 1;
}

static void describe(const Ir *ir, InstRef inst, Type *type) {
    const Type *first = part_type(ir, inst, 0);
    switch (ir_inst(ir, inst)->opcode) {
    case SpvOpTypeVoid:
        type->kind = TYPE_VOID;
        break;
    case SpvOpTypeBool:
        describe_scalar(type, TYPE_BOOL, (NumberFormat){NUMBER_UNSIGNED, 1});
        break;
    case SpvOpTypeInt:
        describe_scalar(type, TYPE_INT, type_format_of(ir, inst));
        break;
    case SpvOpTypeFloat:
        describe_scalar(type, TYPE_FLOAT, type_format_of(ir, inst));
        break;
    case SpvOpTypeVector:
        describe_sequence(type, TYPE_VECTOR, first, ir_arg_literal(ir, inst, 1));
        break;
    case SpvOpTypeMatrix:
        describe_sequence(type, TYPE_MATRIX, first, ir_arg_literal(ir, inst, 1));
        break;
    case SpvOpTypeArray:
        describe_sequence(type, TYPE_ARRAY, first, array_length(ir, inst));
        break;
    case SpvOpTypeRuntimeArray:
        describe_sequence(type, TYPE_RUNTIME_ARRAY, first, 0);
        break;
    case SpvOpTypeStruct:
        describe_struct(ir, inst, type);
        break;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
        type->kind = TYPE_POINTER;
        type->storage = (uint32_t)ir_arg_literal(ir, inst, 0);
        type->pointee = ir_arg_id(ir, inst, 1);
        break;
    case SpvOpTypeFunction:
        type->kind = TYPE_FUNCTION;
        break;
    default:
        break;
    }
}

static void allocate(Ir *ir, IdRef id) {
    IrStore *store = ir->store;
    uint32_t *slot = &ir->ids.items[id].type;
    if (*slot) {
        free(store->types.items[*slot]);
        store->types.items[*slot] = NULL;
        array_push(&store->spare_types, *slot);
        *slot = 0;
    }
    InstRef inst = ir_sound_definition(ir, id);
    if (!grammar_is_type(ir_inst(ir, inst)->opcode))
        return;
    Type *type = memory_zeroed(1, sizeof *type + ir_arg_count(ir, inst) * sizeof(const Type *));
    *type = (Type){.id = id, .scalars = UINT32_MAX};
    *slot = store->spare_types.count ? store->spare_types.items[--store->spare_types.count]
                                     : store->types.count;
    array_extend_to(&store->types, *slot + 1);
    store->types.items[*slot] = type;
}

/* All are allocated before any is described, so that a struct can hold a later pointer. */
void type_rebuild(Ir *ir, const U32Array *ids) {
    ARRAY_EACH (id, *ids)
        allocate(ir, *id);
    ARRAY_EACH (id, *ids)
        if (ir_id(ir, *id)->type)
            describe(ir, ir_definition(ir, *id), ir->store->types.items[ir_id(ir, *id)->type]);
}

bool types_differ(const Type *a, const Type *b) {
    while (a && b && a != b && a->kind == b->kind && a->count == b->count &&
           (a->kind == TYPE_VECTOR || a->kind == TYPE_MATRIX)) {
        a = a->element;
        b = b->element;
    }
    if (type_is_scalar(a) && type_is_scalar(b))
        return a->kind != b->kind || a->format.encoding != b->format.encoding ||
               a->format.width != b->format.width;
    return a && b && a->id != b->id;
}
