#include "analysis/print/expr.h"

#include "analysis/syntax/number_float.h"

enum { MAX_SIZE = 1 << 30, SMALLEST_HEX_MASK = 16 };

Expr *expr_new(Arena *arena, ExprKind kind, Numeric numeric, Expr *const *args, uint32_t count) {
    Expr *expr = ARENA_NEW(arena, Expr, 1);
    *expr = (Expr){.kind = (uint8_t)kind, .numeric = numeric, .count = count, .size = 1};
    if (count)
        expr->args = (Expr **)arena_copy(arena, (const void *)args, count, sizeof(Expr *));
    for (uint32_t i = 0; i < count; i++) {
        expr->has_effect |= args[i]->has_effect;
        expr->size = expr->size + args[i]->size < MAX_SIZE ? expr->size + args[i]->size : MAX_SIZE;
    }
    return expr;
}

Expr *expr_word(Arena *arena, Str text, IdRef id) {
    Expr *word = expr_new(arena, EXPR_WORD, (Numeric){0}, NULL, 0);
    word->text = text;
    word->id = id;
    return word;
}

Expr *expr_number(Arena *arena, NumberFormat format, uint64_t bits) {
    Expr *number = expr_new(arena, EXPR_NUMBER, (Numeric){format, 1}, NULL, 0);
    number->bits = bits & number_mask(format.width);
    return number;
}

Expr *expr_count(Arena *arena, uint64_t count) {
    Expr *number = expr_number(arena, (NumberFormat){NUMBER_UNSIGNED, 64}, count);
    number->is_bare = true;
    return number;
}

Expr *expr_call(Arena *arena, Str name, Numeric numeric, Expr *const *args, uint32_t count) {
    Expr *call = expr_new(arena, EXPR_CALL, numeric, args, count);
    call->text = name;
    return call;
}

Expr *expr_prefix(Arena *arena, Operator op, Expr *operand) {
    if ((op == OPERATOR_DEREFERENCE && expr_is(operand, OPERATOR_ADDRESS)) ||
        (op == OPERATOR_ADDRESS && expr_is(operand, OPERATOR_DEREFERENCE)))
        return operand->args[0];
    Numeric numeric = op < OPERATOR_ADDRESS ? operand->numeric : (Numeric){0};
    Expr *expr = expr_new(arena, EXPR_PREFIX, numeric, &operand, 1);
    expr->op = (uint8_t)op;
    return expr;
}

/* A count of bits or an index needs no suffix, and a mask reads best in hexadecimal. */
static Expr *respelled(Arena *arena, Expr *operand, bool as_mask) {
    if (operand->kind != EXPR_NUMBER || !numeric_is_integer(operand->numeric))
        return operand;
    NumberFormat format = operand->numeric.format;
    bool is_negative = number_signed(operand->bits, format.width) < 0;
    Expr *number = expr_number(arena, format, operand->bits);
    if (as_mask)
        number->is_hex = operand->bits >= SMALLEST_HEX_MASK &&
                         !(is_negative && format.encoding == NUMBER_SIGNED);
    else
        number->is_bare = !is_negative && operand->bits <= INT32_MAX;
    return number;
}

/* The positive number that a negative one is the opposite of, or null. */
static Expr *opposite_of_negative(Arena *arena, const Expr *number) {
    NumberFormat format = number->numeric.format;
    if (number->kind != EXPR_NUMBER || format.encoding == NUMBER_UNSIGNED)
        return NULL;
    uint64_t sign = UINT64_C(1) << (format.width - 1);
    if (number_is_float(format))
        return number_to_double(format, number->bits) < 0
                   ? expr_number(arena, format, number->bits ^ sign)
                   : NULL;
    return number->bits > sign ? expr_number(arena, format, -number->bits) : NULL;
}

Expr *expr_binary(Arena *arena, Operator op, Expr *left, Expr *right) {
    Expr *opposite = op == OPERATOR_ADD ? opposite_of_negative(arena, right) : NULL;
    if (opposite) {
        op = OPERATOR_SUBTRACT;
        right = opposite;
    } else if (op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT) {
        right = respelled(arena, right, false);
    } else if (op >= OPERATOR_BIT_AND && op <= OPERATOR_BIT_OR) {
        left = respelled(arena, left, true);
        right = respelled(arena, right, true);
    }
    Numeric numeric = right->numeric.lanes > left->numeric.lanes ? right->numeric : left->numeric;
    if (op >= OPERATOR_LESS && op <= OPERATOR_OR)
        numeric = numeric_bool(1);
    Expr *expr = expr_new(arena, EXPR_BINARY, numeric, (Expr *[]){left, right}, 2);
    expr->op = (uint8_t)op;
    return expr;
}

Expr *expr_choice(Arena *arena, Expr *condition, Expr *if_true, Expr *if_false) {
    if (expr_is(condition, OPERATOR_NOT))
        return expr_choice(arena, condition->args[0], if_false, if_true);
    Expr *fixed = if_false->kind == EXPR_NUMBER ? if_false : if_true;
    if (fixed->kind != EXPR_NUMBER || !numeric_is_bool(fixed->numeric))
        return expr_new(arena, EXPR_CHOICE, if_true->numeric,
                        (Expr *[]){condition, if_true, if_false}, 3);
    Expr *other = fixed == if_false ? if_true : if_false;
    Expr *first = (fixed == if_true) == (fixed->bits != 0) ? condition : expr_not(arena, condition);
    if (other->kind == EXPR_NUMBER && other->bits != fixed->bits)
        return first;
    return expr_binary(arena, fixed->bits ? OPERATOR_OR : OPERATOR_AND, first, other);
}

Expr *expr_member(Arena *arena, Expr *whole, Str name) {
    if (whole->is_implicit)
        return expr_word(arena, name, whole->id);
    Expr *member = expr_new(arena, EXPR_MEMBER, (Numeric){0}, &whole, 1);
    member->text = name;
    return member;
}

static bool is_sign_cast(const Expr *expr) {
    if (expr->kind != EXPR_CONSTRUCT || expr->count != 1)
        return false;
    Numeric from = expr->args[0]->numeric, to = expr->numeric;
    return numeric_is_integer(from) && numeric_is_integer(to) && from.lanes == to.lanes &&
           from.format.width == to.format.width;
}

Expr *expr_index(Arena *arena, Expr *whole, Expr *index) {
    /* Either signedness picks the same element. */
    index = respelled(arena, is_sign_cast(index) ? index->args[0] : index, false);
    return expr_new(arena, EXPR_INDEX, (Numeric){0}, (Expr *[]){whole, index}, 2);
}

Expr *expr_not(Arena *arena, Expr *operand) {
    if (operand->numeric.lanes > 1)
        return expr_call(arena, STR("not"), operand->numeric, &operand, 1);
    if (expr_is(operand, OPERATOR_NOT))
        return operand->args[0];
    if (operand->kind == EXPR_NUMBER && numeric_is_bool(operand->numeric))
        return expr_number(arena, operand->numeric.format, !operand->bits);
    /* The comparisons come in pairs of opposites. With a NaN, neither a < b nor a >= b holds. */
    bool is_order = operand->op >= OPERATOR_LESS && operand->op < OPERATOR_EQUAL;
    if (expr_is(operand, OPERATOR_EQUAL) || expr_is(operand, OPERATOR_NOT_EQUAL) ||
        (is_order && numeric_is_integer(operand->args[0]->numeric)))
        return expr_binary(arena, OPERATOR_LESS + ((operand->op - OPERATOR_LESS) ^ 1),
                           operand->args[0], operand->args[1]);
    return expr_prefix(arena, OPERATOR_NOT, operand);
}

Expr *expr_cast(Arena *arena, Expr *operand, NumberEncoding encoding) {
    Numeric numeric = operand->numeric;
    if (!numeric_is_integer(numeric) || numeric.format.encoding == encoding ||
        (encoding != NUMBER_SIGNED && encoding != NUMBER_UNSIGNED))
        return operand;
    numeric.format.encoding = (uint8_t)encoding;
    if (operand->kind == EXPR_NUMBER)
        return expr_number(arena, numeric.format, operand->bits);
    if (is_sign_cast(operand))
        return expr_cast(arena, operand->args[0], encoding);
    bool is_literal = operand->kind == EXPR_CONSTRUCT && operand->size == operand->count + 1 &&
                      operand->count <= EXPR_SWIZZLE_LANES;
    Expr *parts[EXPR_SWIZZLE_LANES];
    for (uint32_t i = 0; is_literal && i < operand->count; i++) {
        const Expr *part = operand->args[i];
        is_literal = part->kind == EXPR_NUMBER && numeric_is_integer(part->numeric) &&
                     part->numeric.format.width == numeric.format.width;
        parts[i] = is_literal ? expr_cast(arena, operand->args[i], encoding) : NULL;
    }
    return is_literal ? expr_new(arena, EXPR_CONSTRUCT, numeric, parts, operand->count)
                      : expr_new(arena, EXPR_CONSTRUCT, numeric, &operand, 1);
}

bool expr_equal(const Expr *a, const Expr *b) {
    if (a->has_effect)
        return false;
    if (a == b)
        return true;
    bool is_typed = a->kind == EXPR_NUMBER || a->kind == EXPR_CONSTRUCT;
    if (a->kind != b->kind || a->op != b->op || a->count != b->count || a->id != b->id ||
        a->bits != b->bits || !str_equal(a->text, b->text) ||
        ((is_typed || a->kind == EXPR_SWIZZLE) && !numeric_equal(a->numeric, b->numeric)))
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!expr_equal(a->args[i], b->args[i]))
            return false;
    return true;
}
