/* Constants, paths into memory and into values, and constructors. */
#include "analysis/ir/pointer.h"
#include "analysis/print/spelling.h"

#define UNDEFINED_LANE UINT32_MAX

static Expr *constructor(const Spelled *at, Expr *const *parts, uint32_t count) {
    if (numeric_of(at->type).lanes > 1)
        return expr_vector(at->arena, numeric_of(at->type), parts, count);
    Str type = printer_type(at->printer, ir_inst(at->ir, at->inst)->type);
    return expr_call(at->arena, type, numeric_of(at->type), parts, count);
}

static Expr *undefined_lane(const Spelled *at) {
    Expr *word = expr_word(at->arena, STR("undefined"), 0);
    word->numeric = numeric_of(type_lane(at->type));
    return word;
}

Expr *spell_constant(const Spelled *at) {
    if (!at->type)
        return NULL;
    bool is_true = at->code == SpvOpConstantTrue || at->code == SpvOpSpecConstantTrue;
    NumberFormat format = at->type->format;
    if (!format.width)
        format = (NumberFormat){NUMBER_SIGNED, 32};
    Expr *scalar = at->code == SpvOpUndef
                       ? undefined_lane(at)
                       : expr_number(at->arena, format, is_true ? 1 : spelled_literal(at, 0));
    return type_is_scalar(at->type) ? scalar : constructor(at, &scalar, 1);
}

/* Paths */

static bool is_swizzled(const Type *type) {
    return type_is(type, TYPE_VECTOR) && type->count <= EXPR_SWIZZLE_LANES;
}

/* One step into `*type`, which becomes that of the part. Null if there is no such part. */
static Expr *part_of(const Spelled *at, Expr *whole, const Type **type, Expr *index) {
    const Type *outer = *type;
    bool is_known = index->kind == EXPR_NUMBER;
    /* An index out of bounds is still shown, wherever brackets can say it. */
    *type = !outer || (outer->kind == TYPE_STRUCT && !is_known) ? NULL
            : outer->kind == TYPE_STRUCT                        ? type_member(outer, index->bits)
                                                                : outer->element;
    if (!*type)
        return NULL;
    if (is_swizzled(outer) && is_known && index->bits < outer->count &&
        whole->numeric.lanes == outer->count)
        return expr_swizzle(at->arena, whole, &(uint8_t){(uint8_t)index->bits}, 1);
    Expr *part =
        outer->kind == TYPE_STRUCT
            ? expr_member(at->arena, whole,
                          layout_members(at->printer->layouts, outer)[index->bits].identifier)
            : expr_index(at->arena, whole, index);
    part->numeric = numeric_of(*type);
    return part;
}

static Expr *literal_index(const Spelled *at, uint32_t index) {
    return expr_number(at->arena, NUMBER_WORD, spelled_literal(at, index));
}

static Expr *pointee(const Spelled *at, uint32_t index, const Type *type) {
    const Type *pointer = type_of(at->ir, spelled_id(at, index));
    Expr *value = spelled_operand(at, index);
    if (expr_is(value, OPERATOR_ADDRESS))
        return value->args[0];
    if (pointer->storage == SpvStorageClassPhysicalStorageBuffer &&
        layout_block_kind(at->printer->layouts, type))
        return value;
    Expr *object = expr_prefix(at->arena, OPERATOR_DEREFERENCE, value);
    object->numeric = numeric_of(type);
    return object;
}

Expr *spell_chain(const Spelled *at) {
    bool is_untyped =
        !opcode_is(at->code, FAMILY_CHAIN) && !opcode_is(at->code, FAMILY_POINTER_CHAIN);
    uint32_t next = is_untyped;
    const Type *pointer = type_of(at->ir, spelled_id(at, next));
    if (!type_is(pointer, TYPE_POINTER) || at->count - next > TYPE_MAX_DEPTH)
        return NULL;
    const Type *type = type_declared(at->ir, is_untyped ? spelled_id(at, 0) : pointer->pointee);
    Expr *element = opcode_is(at->code, FAMILY_POINTER_CHAIN) ? spelled_operand(at, 1) : NULL,
         *place;
    if (element && !(element->kind == EXPR_NUMBER && !element->bits)) {
        /* The element may be negative, so its signedness matters. */
        Expr *args[] = {spelled_operand(at, 0), expr_cast(at->arena, element, NUMBER_SIGNED)};
        place = expr_index(at->arena, args[0], args[1]);
        place->numeric = numeric_of(type);
    } else {
        place = pointee(at, next, type);
    }
    for (next += element ? 2 : 1; next < at->count && place; next++)
        place = part_of(at, place, &type, spelled_operand(at, next));
    return place ? expr_prefix(at->arena, OPERATOR_ADDRESS, place) : NULL;
}

Expr *spell_length(const Spelled *at) {
    const Type *type = type_pointee(at->ir, type_of(at->ir, spelled_id(at, 0)));
    Expr *array = type ? part_of(at, pointee(at, 0, type), &type, literal_index(at, 1)) : NULL;
    if (!array || !type_is(at->type, TYPE_INT))
        return NULL;
    Expr *length = expr_new(at->arena, EXPR_MEMBER,
                            (Numeric){{NUMBER_SIGNED, at->type->format.width}, 1}, &array, 1);
    length->text = STR("length()");
    return spelled_result(at, length);
}

Expr *spell_extract(const Spelled *at) {
    const Type *type = type_of(at->ir, spelled_id(at, 0));
    Expr *part = at->count > 1 && at->count <= TYPE_MAX_DEPTH ? spelled_operand(at, 0) : NULL;
    for (uint32_t i = 1; i < at->count && part; i++)
        part = part_of(at, part, &type, literal_index(at, i));
    return part;
}

Expr *spell_element(const Spelled *at) {
    const Type *type = type_of(at->ir, spelled_id(at, 0));
    Expr *vector = spelled_operand(at, 0);
    return part_of(at, vector, &type, spelled_operand(at, 1));
}

Expr *printer_part(Printer *printer, Expr *whole, InstRef insert) {
    const Ir *ir = printer->ir;
    Spelled at = {.printer = printer, .ir = ir, .arena = printer->arena, .inst = insert};
    const Type *type = type_declared(ir, ir_inst(ir, insert)->type);
    for (uint32_t i = 2; i < ir_arg_count(ir, insert) && whole; i++)
        whole = part_of(&at, whole, &type, literal_index(&at, i));
    return whole;
}

/* Vectors */

Expr *spell_insert(const Spelled *at) {
    if (!is_swizzled(at->type) || type_of(at->ir, spelled_id(at, 1)) != at->type ||
        at->count != 3 || spelled_literal(at, 2) >= at->type->count)
        return NULL;
    Expr *part = spelled_operand(at, 0), *whole = spelled_operand(at, 1);
    Expr *lanes[EXPR_SWIZZLE_LANES];
    if (whole->numeric.lanes != at->type->count)
        return NULL;
    for (uint32_t i = 0; i < at->type->count; i++)
        lanes[i] = i == spelled_literal(at, 2)
                       ? part
                       : expr_swizzle(at->arena, whole, &(uint8_t){(uint8_t)i}, 1);
    return constructor(at, lanes, at->type->count);
}

typedef struct Shuffle {
    uint8_t sides[EXPR_SWIZZLE_LANES]; /* the operand that each lane comes from; 2 if undefined */
    uint8_t lanes[EXPR_SWIZZLE_LANES];
} Shuffle;

static bool read_shuffle(const Spelled *at, Shuffle *shuffle) {
    const Type *first = type_of(at->ir, spelled_id(at, 0));
    const Type *second = type_of(at->ir, spelled_id(at, 1));
    if (!is_swizzled(first) || !is_swizzled(second) || !is_swizzled(at->type) ||
        at->count != 2 + at->type->count)
        return false;
    for (uint32_t i = 0; i < at->type->count; i++) {
        uint64_t index = spelled_literal(at, 2 + i);
        if (index != UNDEFINED_LANE && index >= first->count + second->count)
            return false;
        bool is_second = index >= first->count;
        shuffle->lanes[i] = (uint8_t)(is_second ? index - first->count : index);
        shuffle->sides[i] =
            index == UNDEFINED_LANE ? 2 : is_second && spelled_id(at, 0) != spelled_id(at, 1);
    }
    return true;
}

Evaluations spell_shuffle_mention(const Spelled *at, uint32_t index) {
    Shuffle shuffle;
    if (!read_shuffle(at, &shuffle))
        return MENTION_ONCE;
    uint32_t runs = 0;
    for (uint32_t i = 0; i < at->type->count; i++)
        runs += shuffle.sides[i] == index && (!i || shuffle.sides[i - 1] != index);
    return runs > 1 ? MENTION_REPEATED : runs ? MENTION_ONCE : MENTION_NEVER;
}

Expr *spell_shuffle(const Spelled *at) {
    Shuffle shuffle;
    if (!read_shuffle(at, &shuffle))
        return NULL;
    Expr *sources[2] = {0}, *parts[EXPR_SWIZZLE_LANES];
    uint32_t count = 0;
    for (uint32_t start = 0, end = 1; start < at->type->count; start = end++) {
        uint8_t side = shuffle.sides[start];
        if (side == 2) {
            parts[count++] = undefined_lane(at);
            continue;
        }
        while (end < at->type->count && shuffle.sides[end] == side)
            end++;
        sources[side] = sources[side] ? sources[side] : spelled_operand(at, side);
        if (sources[side]->numeric.lanes != type_of(at->ir, spelled_id(at, side))->count)
            return NULL;
        parts[count++] = expr_swizzle(at->arena, sources[side], shuffle.lanes + start, end - start);
    }
    return constructor(at, parts, count);
}

bool spell_is_splat(const Spelled *at) {
    if (!type_is(at->type, TYPE_VECTOR) || at->count != at->type->count)
        return false;
    for (uint32_t i = 1; i < at->count; i++)
        if (spelled_id(at, i) != spelled_id(at, 0))
            return false;
    return true;
}

/* The vector that an argument of a constructor is one lane of, if the extraction serves nothing
 * else and has nothing said about it; else 0. */
static IdRef spread_vector(const Ir *ir, InstRef construct, uint32_t index) {
    IdRef id = ir_arg_id(ir, construct, index);
    InstRef extract = ir_sound_definition(ir, id);
    const Inst *inst = ir_inst(ir, extract);
    if (inst->opcode != SpvOpCompositeExtract || ir_id(ir, id)->use_count != 1 ||
        ir_id(ir, id)->annotations || !inst->block ||
        inst->block != ir_inst(ir, construct)->block || !ir_is_before(ir, extract, construct))
        return 0;
    const Type *vector = type_of(ir, ir_arg_id(ir, extract, 0));
    bool is_lane = is_swizzled(vector) && ir_arg_count(ir, extract) == 2 &&
                   ir_arg_literal(ir, extract, 1) < vector->count;
    return is_lane ? ir_arg_id(ir, extract, 0) : 0;
}

/* Compilers write "vec4(a * b, 1.0)" as three extractions from the product. */
static bool continues_spread(const Ir *ir, InstRef construct, uint32_t index) {
    const Inst *inst = ir_inst(ir, construct);
    if (inst->opcode != SpvOpCompositeConstruct || inst->flags & INST_OPAQUE || !index ||
        ir_arg_count(ir, construct) > EXPR_SWIZZLE_LANES ||
        !is_swizzled(type_declared(ir, inst->type)))
        return false;
    IdRef vector = spread_vector(ir, construct, index);
    return vector && vector == spread_vector(ir, construct, index - 1);
}

bool spell_continues_spread(const Spelled *extract) {
    const Ir *ir = extract->ir;
    const Id *id = ir_id(ir, ir_inst(ir, extract->inst)->result);
    const Operand *use = &ir->operands.items[id->uses];
    return id->use_count == 1 && continues_spread(ir, use->inst, (uint32_t)ir_arg_index(ir, use));
}

/* The part that starts at `*index`, which moves past it. */
static Expr *next_part(const Spelled *at, uint32_t *index) {
    uint32_t first = (*index)++;
    while (!at->given && continues_spread(at->ir, at->inst, *index))
        ++*index;
    if (*index == first + 1)
        return spelled_operand(at, first);
    uint8_t lanes[EXPR_SWIZZLE_LANES] = {0};
    for (uint32_t i = first; i < *index; i++)
        lanes[i - first] =
            (uint8_t)ir_arg_literal(at->ir, ir_definition(at->ir, spelled_id(at, i)), 1);
    IdRef id = spread_vector(at->ir, at->inst, first);
    Expr *vector = printer_operand(at->printer, id);
    /* In broken text, a tree may lack the type of its id. */
    if (vector->numeric.lanes != type_of(at->ir, id)->count)
        vector = expr_call(at->arena, printer_type(at->printer, type_of(at->ir, id)->id),
                           numeric_of(type_of(at->ir, id)), &vector, 1);
    return expr_swizzle(at->arena, vector, lanes, *index - first);
}

Expr *spell_construct(const Spelled *at) {
    /* One part for a whole matrix or array would read as something else. */
    if (!at->type || (at->count == 1 && at->type->count > 1 && at->type->kind != TYPE_VECTOR))
        return NULL;
    uint32_t end = at->count && spell_is_splat(at) ? 1 : at->count, count = 0;
    Expr **parts = ARENA_NEW(at->arena, Expr *, end);
    for (uint32_t index = 0; index < end;)
        parts[count++] = next_part(at, &index);
    return constructor(at, parts, count);
}
