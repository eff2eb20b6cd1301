/* Operators, comparisons, conversions and built-in functions. SPIR-V says in the opcode whether an
 * integer is signed, and GLSL in its type, so operands are cast to what the opcode reads. */
#include "analysis/ir/annotation.h"
#include "analysis/print/spelling.h"

enum { MAX_OPERANDS = 4 };

typedef struct Arguments {
    Expr *items[MAX_OPERANDS];
    uint32_t count;
} Arguments;

static bool is_literal(const Expr *expr) {
    return expr->kind == EXPR_NUMBER ||
           (expr->kind == EXPR_CONSTRUCT && expr->count && expr->args[0]->kind == EXPR_NUMBER &&
            expr->size == expr->count + 1);
}

/* Where signedness makes no difference: the one that needs the fewest casts. */
static NumberEncoding common_signedness(const Spelled *at, const Arguments *args, uint32_t count) {
    NumberEncoding found = NUMBER_NONE;
    NumberEncoding result =
        numeric_is_integer(numeric_of(at->type)) ? at->type->format.encoding : NUMBER_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const Expr *arg = args->items[i];
        if (!numeric_is_integer(arg->numeric) || is_literal(arg))
            continue;
        if (found && found != arg->numeric.format.encoding)
            return result ? result : found;
        found = arg->numeric.format.encoding;
    }
    return found ? found : result ? result : args->items[0]->numeric.format.encoding;
}

/* Reads the operands, and casts them. Returns the signedness in which GLSL then computes. */
static NumberEncoding read_arguments(const Spelled *at, bool by_sign, Arguments *args) {
    unsigned traits = at->row->traits;
    uint32_t alike = args->count = at->count;
    for (uint32_t i = 0; i < at->count; i++)
        args->items[i] = spelled_argument(at, i);
    if (traits & (SPELLING_SHIFT | SPELLING_INT_TAIL))
        alike = at->count == MAX_OPERANDS ? 2 : 1;
    NumberEncoding encoding = by_sign ? spelled_signedness(at) : common_signedness(at, args, alike);
    for (uint32_t i = 0; i < at->count; i++) {
        bool is_pointer = type_is(type_of(at->ir, spelled_id(at, i)), TYPE_POINTER);
        if (!is_pointer && (i < alike || traits & SPELLING_INT_TAIL))
            args->items[i] =
                expr_cast(at->arena, args->items[i], i < alike ? encoding : NUMBER_SIGNED);
    }
    return encoding;
}

static bool has_arguments(const Spelled *at) {
    return at->count && at->count <= MAX_OPERANDS;
}

/* "v * vec3(s)" is "v * s". One operand must stay a vector. */
static void drop_splats(Arguments *args, unsigned which) {
    for (uint32_t i = 0; i < args->count; i++)
        if (which >> i & 1 && !expr_splatted(args->items[i]))
            return;
    for (uint32_t i = 0; i < args->count; i++)
        if (which >> i & 1)
            args->items[i] = expr_splatted(args->items[i]);
}

static Expr *compare(const Spelled *at, Operator op, Expr *left, Expr *right) {
    static const char *const names[] = {
        "lessThan", "greaterThanEqual", "greaterThan", "lessThanEqual", "equal", "notEqual"};
    if (!type_is(at->type, TYPE_VECTOR))
        return expr_binary(at->arena, op, left, right);
    return expr_call(at->arena, str_of(names[op - OPERATOR_LESS]), numeric_of(at->type),
                     (Expr *[]){left, right}, 2);
}

/* GLSL's && and || take no vectors. */
static Expr *connect(const Spelled *at, Operator op, Expr *left, Expr *right) {
    Numeric bools = numeric_of(at->type), bits = {NUMBER_WORD, bools.lanes};
    if (!type_is(at->type, TYPE_VECTOR) || !bools.lanes)
        return expr_binary(at->arena, op, left, right);
    Expr *both = expr_binary(at->arena, op == OPERATOR_AND ? OPERATOR_BIT_AND : OPERATOR_BIT_OR,
                             expr_new(at->arena, EXPR_CONSTRUCT, bits, &left, 1),
                             expr_new(at->arena, EXPR_CONSTRUCT, bits, &right, 1));
    return expr_new(at->arena, EXPR_CONSTRUCT, bools, &both, 1);
}

Expr *spell_operator(const Spelled *at) {
    Operator op = at->row->op;
    Arguments args;
    if (at->count != (op < OPERATOR_MULTIPLY ? 1 : 2))
        return NULL;
    read_arguments(at, at->row->traits & SPELLING_BY_SIGN, &args);
    if (op == OPERATOR_NOT)
        return expr_not(at->arena, args.items[0]);
    if (at->count == 1)
        return spelled_result(at, expr_prefix(at->arena, op, args.items[0]));
    if (op == OPERATOR_AND || op == OPERATOR_OR)
        return connect(at, op, args.items[0], args.items[1]);
    if (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL)
        return compare(at, op, args.items[0], args.items[1]);
    if (at->row->scalars && args.items[0]->numeric.lanes > 1)
        drop_splats(&args, 2);
    if (at->row->scalars && args.items[1]->numeric.lanes > 1 && !(at->row->traits & SPELLING_SHIFT))
        drop_splats(&args, 1);
    Expr *expr = expr_binary(at->arena, op, args.items[0], args.items[1]);
    Numeric result = numeric_of(at->type);
    expr->numeric = numeric_is_integer(result) && args.items[0]->numeric.lanes
                        ? (Numeric){args.items[0]->numeric.format, result.lanes}
                        : result;
    return spelled_result(at, expr);
}

Expr *spell_function(const Spelled *at) {
    Arguments args;
    if (!has_arguments(at))
        return NULL;
    unsigned traits = at->row->traits;
    NumberEncoding encoding = read_arguments(at, traits & SPELLING_BY_SIGN, &args);
    drop_splats(&args, at->row->scalars);
    Numeric numeric = numeric_of(at->type);
    if (numeric_is_integer(numeric))
        numeric.format.encoding = traits & SPELLING_GIVES_INT    ? NUMBER_SIGNED
                                  : traits & SPELLING_GIVES_UINT ? NUMBER_UNSIGNED
                                                                 : (uint8_t)encoding;
    return spelled_result(
        at, expr_call(at->arena, str_of(at->row->name), numeric, args.items, args.count));
}

/* The ways to compare for which GLSL has one operator. Only != holds for a NaN. */
static Operator comparison_for(OpcodeFlags holds, bool is_float) {
    switch (holds) {
    case OP_IF_LESS:
        return OPERATOR_LESS;
    case OP_IF_LESS | OP_IF_EQUAL:
        return OPERATOR_LESS_EQUAL;
    case OP_IF_GREATER:
        return OPERATOR_GREATER;
    case OP_IF_GREATER | OP_IF_EQUAL:
        return OPERATOR_GREATER_EQUAL;
    case OP_IF_EQUAL:
        return OPERATOR_EQUAL;
    case OP_IF_LESS | OP_IF_GREATER:
        return is_float ? OPERATOR_NONE : OPERATOR_NOT_EQUAL;
    case OP_IF_LESS | OP_IF_GREATER | OP_IF_UNORDERED:
        return OPERATOR_NOT_EQUAL;
    default:
        return OPERATOR_NONE;
    }
}

static bool compares_floats(Code code) {
    return opcode_operand(opcode_info(code), 0) & SHAPE_FLOAT;
}

bool spell_compares_twice(Code code) {
    OpcodeFlags holds = opcode_info(code)->flags & OP_COMPARES;
    return compares_floats(code) &&
           (holds == (OP_IF_LESS | OP_IF_GREATER) || holds == (OP_IF_EQUAL | OP_IF_UNORDERED));
}

Expr *spell_comparison(const Spelled *at) {
    OpcodeFlags holds = opcode_info(at->code)->flags & OP_COMPARES;
    bool is_float = compares_floats(at->code);
    bool is_negated = holds & OP_IF_UNORDERED && !comparison_for(holds, is_float);
    Operator op = comparison_for(is_negated ? holds ^ OP_COMPARES : holds, is_float);
    if (at->count != 2 || !(op || spell_compares_twice(at->code)))
        return NULL;
    Arguments args;
    read_arguments(at, op < OPERATOR_EQUAL, &args);
    Expr *left = args.items[0], *right = args.items[1];
    Expr *test = op ? compare(at, op, left, right)
                    : connect(at, OPERATOR_OR, compare(at, OPERATOR_LESS, left, right),
                              compare(at, OPERATOR_GREATER, left, right));
    return is_negated ? expr_not(at->arena, test) : test;
}

/* GLSL's % is OpSMod. */
Expr *spell_remainder(const Spelled *at) {
    Arguments args;
    if (at->count != 2)
        return NULL;
    read_arguments(at, true, &args);
    Expr *quotient = expr_binary(at->arena, OPERATOR_DIVIDE, args.items[0], args.items[1]);
    Expr *multiple = expr_binary(at->arena, OPERATOR_MULTIPLY, quotient, args.items[1]);
    return spelled_result(at, expr_binary(at->arena, OPERATOR_SUBTRACT, args.items[0], multiple));
}

/* "Bitcast<u16vec2>(x)", where the name alone would not say what comes out. */
static Expr *with_type(const Spelled *at, Expr *call) {
    Str type = printer_type(at->printer, ir_inst(at->ir, at->inst)->type);
    call->text = str_format(at->arena, "%.*s<%.*s>", STR_ARG(call->text), STR_ARG(type));
    return call;
}

/* GLSL cannot say how a conversion rounds or saturates, so those become further arguments. */
static Expr *decorated_conversion(const Spelled *at) {
    IdRef id = ir_inst(at->ir, at->inst)->result;
    Decoration rounding =
        annotation_find(at->ir, id, ANNOTATION_NO_MEMBER, SpvDecorationFPRoundingMode);
    bool saturates =
        annotation_has(at->ir, id, SpvDecorationSaturatedConversion) ||
        annotation_has(at->ir, id, SpvDecorationSaturatedToLargestFloat8NormalConversionEXT);
    if (!rounding.inst && !saturates)
        return NULL;
    Expr *call = with_type(at, spell_generic(at));
    Arguments args = {{call->args[0]}, 1};
    if (rounding.inst && ir_arg_count(at->ir, rounding.inst) > rounding.first_parameter)
        args.items[args.count++] =
            printer_argument(at->printer, ir_arg(at->ir, rounding.inst, rounding.first_parameter));
    if (saturates)
        args.items[args.count++] = expr_word(at->arena, STR("Saturated"), 0);
    return expr_call(at->arena, call->text, call->numeric, args.items, args.count);
}

Expr *spell_conversion(const Spelled *at) {
    Expr *decorated = at->count == 1 ? decorated_conversion(at) : NULL;
    if (decorated || at->count != 1)
        return decorated;
    Numeric to = numeric_of(at->type);
    Expr *from = spelled_operand(at, 0);
    if (!to.lanes)
        return expr_call(at->arena, printer_type(at->printer, ir_inst(at->ir, at->inst)->type), to,
                         &from, 1);
    /* Narrowing an integer keeps its low bits, whatever its sign. */
    bool narrows = numeric_is_integer(to) && numeric_is_integer(from->numeric) &&
                   to.format.width < from->numeric.format.width;
    if (!narrows)
        from = expr_cast(at->arena, from, spelled_signedness(at));
    if (numeric_is_integer(to) && !narrows)
        to.format.encoding =
            at->code == SpvOpConvertFToS ? NUMBER_SIGNED : (uint8_t)spelled_signedness(at);
    return spelled_result(at, expr_new(at->arena, EXPR_CONSTRUCT, to, &from, 1));
}

/* Its name in "floatBitsToUint" and "int64BitsToDouble"; null if GLSL has no such function. */
static const char *bits_name(NumberFormat format, bool is_capital) {
    static const char *const names[][2][3] = {
        [NUMBER_UNSIGNED] = {{"uint16", "uint", "uint64"}, {"Uint16", "Uint", "Uint64"}},
        [NUMBER_SIGNED] = {{"int16", "int", "int64"}, {"Int16", "Int", "Int64"}},
        [NUMBER_FLOAT] = {{"float16", "float", "double"}, {"Float16", "Float", "Double"}}};
    bool exists = format.encoding <= NUMBER_FLOAT &&
                  (format.width == 16 || format.width == 32 || format.width == 64);
    return exists ? names[format.encoding][is_capital][format.width / 32] : NULL;
}

Expr *spell_bitcast(const Spelled *at) {
    if (at->count != 1)
        return NULL;
    Expr *operand = spelled_operand(at, 0);
    Numeric from = operand->numeric, to = numeric_of(at->type);
    const char *from_name = bits_name(from.format, false), *to_name = bits_name(to.format, true);
    if (to.lanes && from.lanes == to.lanes && from.format.width == to.format.width) {
        if (numeric_equal(from, to) || (numeric_is_integer(from) && numeric_is_integer(to)))
            return spelled_result(at, operand);
        if (from_name && to_name)
            return expr_call(at->arena, str_format(at->arena, "%sBitsTo%s", from_name, to_name), to,
                             &operand, 1);
    }
    if (numeric_is_integer(from) && numeric_is_integer(to) &&
        (from.lanes == 1) != (to.lanes == 1)) {
        Str name = str_format(at->arena, "%spack%u", to.lanes == 1 ? "" : "un", to.format.width);
        to.format.encoding = from.format.encoding;
        return spelled_result(at, expr_call(at->arena, name, to, &operand, 1));
    }
    return with_type(at, expr_call(at->arena, STR("Bitcast"), to, &operand, 1));
}

Expr *spell_select(const Spelled *at) {
    if (at->count != 3)
        return NULL;
    Expr *condition = spelled_operand(at, 0);
    Expr *if_true = spelled_operand(at, 1), *if_false = spelled_operand(at, 2);
    if (expr_splatted(condition))
        condition = expr_splatted(condition);
    if (condition->numeric.lanes <= 1)
        return expr_choice(at->arena, condition, if_true, if_false);
    return expr_call(at->arena, STR("mix"), numeric_of(at->type),
                     (Expr *[]){if_false, if_true, condition}, 3);
}
