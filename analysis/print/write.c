#include "analysis/print/expr.h"
#include "analysis/syntax/number_float.h"

#include <inttypes.h>
#include <math.h>

/* GLSL's levels of precedence, from the loosest. */
typedef enum {
    BINDS_ASSIGNMENT,
    BINDS_CHOICE,
    BINDS_OR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_ORDER,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_PREFIX,
    BINDS_POSTFIX,
} Precedence;

static const struct {
    const char *symbol;
    Precedence precedence;
} operators[] = {
    [OPERATOR_NONE] = {"", BINDS_POSTFIX},        [OPERATOR_NEGATE] = {"-", BINDS_PREFIX},
    [OPERATOR_COMPLEMENT] = {"~", BINDS_PREFIX},  [OPERATOR_NOT] = {"!", BINDS_PREFIX},
    [OPERATOR_ADDRESS] = {"&", BINDS_PREFIX},     [OPERATOR_DEREFERENCE] = {"*", BINDS_PREFIX},
    [OPERATOR_MULTIPLY] = {"*", BINDS_PRODUCT},   [OPERATOR_DIVIDE] = {"/", BINDS_PRODUCT},
    [OPERATOR_MODULO] = {"%", BINDS_PRODUCT},     [OPERATOR_ADD] = {"+", BINDS_SUM},
    [OPERATOR_SUBTRACT] = {"-", BINDS_SUM},       [OPERATOR_SHIFT_LEFT] = {"<<", BINDS_SHIFT},
    [OPERATOR_SHIFT_RIGHT] = {">>", BINDS_SHIFT}, [OPERATOR_BIT_AND] = {"&", BINDS_BIT_AND},
    [OPERATOR_BIT_XOR] = {"^", BINDS_BIT_XOR},    [OPERATOR_BIT_OR] = {"|", BINDS_BIT_OR},
    [OPERATOR_LESS] = {"<", BINDS_ORDER},         [OPERATOR_GREATER_EQUAL] = {">=", BINDS_ORDER},
    [OPERATOR_GREATER] = {">", BINDS_ORDER},      [OPERATOR_LESS_EQUAL] = {"<=", BINDS_ORDER},
    [OPERATOR_EQUAL] = {"==", BINDS_EQUALITY},    [OPERATOR_NOT_EQUAL] = {"!=", BINDS_EQUALITY},
    [OPERATOR_AND] = {"&&", BINDS_AND},           [OPERATOR_OR] = {"||", BINDS_OR},
    [OPERATOR_ASSIGN] = {"=", BINDS_ASSIGNMENT},
};

enum { SMALLEST_HEX = 0x7FFFFFFF };

typedef struct Pen {
    Builder *out;
    ExprSpans *spans;
    size_t indent; /* of the lines that a chain is broken into; 0 keeps it on one */
} Pen;

static void write_within(Pen pen, Expr *expr, Precedence least);

/* Numbers */

void numeric_write(Builder *out, Numeric numeric) {
    NumberFormat format = numeric.format;
    if (!format.encoding) {
        builder_char(out, '?');
    } else if (numeric.lanes > 1) {
        type_write_prefix(out, format);
        builder_text(out, "vec");
        builder_number(out, numeric.lanes);
    } else if (format.encoding == NUMBER_FLOAT && format.width == 16) {
        builder_text(out, "float16_t");
    } else {
        type_write_scalar(out, format);
        bool is_plain = format.width == 1 || format.width == 32 || format.encoding == NUMBER_FLOAT;
        builder_text(out, is_plain ? "" : "_t");
    }
}

/* Null where GLSL has no literal of that type. */
static const char *suffix_of(NumberFormat format) {
    static const char *const suffixes[][3] = {[NUMBER_UNSIGNED] = {"us", "u", "ul"},
                                              [NUMBER_SIGNED] = {"s", "", "l"},
                                              [NUMBER_FLOAT] = {"hf", "", "lf"}};
    bool exists = format.encoding <= NUMBER_FLOAT &&
                  (format.width == 16 || format.width == 32 || format.width == 64);
    return exists ? suffixes[format.encoding][format.width / 32] : NULL;
}

static bool is_finite(const Expr *number) {
    NumberFormat format = number->numeric.format;
    return !number_is_float(format) || isfinite(number_to_double(format, number->bits));
}

static void write_number(Builder *out, const Expr *number) {
    NumberFormat format = number->numeric.format;
    const char *suffix = number->is_bare ? "" : suffix_of(format);
    if (format.width == 1) {
        builder_text(out, number->bits ? "true" : "false");
    } else if (!suffix) {
        numeric_write(out, number->numeric);
        builder_char(out, '(');
        number_write(out, format, number->bits);
        builder_char(out, ')');
    } else if (!is_finite(number)) {
        static const char *const readers[] = {"uint16BitsToFloat16", "uintBitsToFloat",
                                              "uint64BitsToDouble"};
        builder_format(out, "%s(0x%" PRIX64 "%s)", readers[format.width / 32], number->bits,
                       suffix_of((NumberFormat){NUMBER_UNSIGNED, format.width}));
    } else if (number->is_hex || (format.encoding == NUMBER_UNSIGNED && !number->is_bare &&
                                  number->bits >= SMALLEST_HEX)) {
        builder_format(out, "0x%" PRIX64 "%s", number->bits, suffix);
    } else {
        number_write(out, format, number->bits);
        builder_text(out, suffix);
    }
}

static bool starts_with_minus(const Expr *expr) {
    NumberFormat format = expr->numeric.format;
    return expr_is(expr, OPERATOR_NEGATE) ||
           (expr->kind == EXPR_NUMBER && format.encoding != NUMBER_UNSIGNED &&
            expr->bits >> (format.width - 1) && is_finite(expr));
}

/* Operators */

static Precedence precedence_of(const Expr *expr) {
    if (expr->kind == EXPR_CHOICE)
        return BINDS_CHOICE;
    return expr->kind == EXPR_NUMBER ? BINDS_PREFIX : operators[expr->op].precedence;
}

static Pen on_one_line(Pen pen) {
    pen.indent = 0;
    return pen;
}

static void write_infix(Pen pen, const char *symbol) {
    if (pen.indent)
        builder_format(pen.out, "\n%*s", (int)pen.indent, "");
    else
        builder_char(pen.out, ' ');
    builder_text(pen.out, symbol);
    builder_char(pen.out, ' ');
}

/* "a = a + b" reads "a += b", and "i = i + 1" reads "i++". */
static void write_assignment(Pen pen, Expr *target, Expr *value) {
    write_within(on_one_line(pen), target, BINDS_PREFIX);
    const char *symbol = "";
    if (value->op >= OPERATOR_MULTIPLY && value->op <= OPERATOR_BIT_OR &&
        expr_equal(target, value->args[0])) {
        bool steps = precedence_of(value) == BINDS_SUM;
        symbol = operators[value->op].symbol;
        value = value->args[1];
        if (steps && value->kind == EXPR_NUMBER && numeric_is_integer(value->numeric) &&
            value->bits == 1) {
            builder_text(pen.out, symbol);
            builder_text(pen.out, symbol);
            return;
        }
    }
    builder_char(pen.out, ' ');
    builder_text(pen.out, symbol);
    builder_text(pen.out, "= ");
    write_within(pen, value, BINDS_ASSIGNMENT);
}

static void write_binary(Pen pen, Expr *expr) {
    Precedence own = precedence_of(expr);
    Expr *left = expr->args[0], *right = expr->args[1];
    write_within(precedence_of(left) == own ? pen : on_one_line(pen), left, own);
    write_infix(pen, operators[expr->op].symbol);
    /* Only the logical operators may be regrouped: floats round, and the reader should see how. */
    write_within(on_one_line(pen), right, own == BINDS_AND || own == BINDS_OR ? own : own + 1);
}

static void write_choice(Pen pen, Expr *expr) {
    write_within(on_one_line(pen), expr->args[0], BINDS_OR);
    write_infix(pen, "?");
    write_within(on_one_line(pen), expr->args[1], BINDS_CHOICE);
    write_infix(pen, ":");
    write_within(pen, expr->args[2], BINDS_CHOICE);
}

static size_t column_of(const Builder *out) {
    size_t column = 0;
    while (column < out->length && column <= EXPR_WIDTH &&
           out->data[out->length - 1 - column] != '\n')
        column++;
    return column;
}

/* When wrapping, an item that would pass the margin starts a new line. */
static void write_list(Pen pen, const Expr *expr, const char *open, const char *between,
                       const char *close) {
    builder_text(pen.out, open);
    for (uint32_t i = 0; i < expr->count; i++) {
        size_t start = pen.out->length;
        builder_text(pen.out, i ? between : "");
        write_within(on_one_line(pen), expr->args[i], BINDS_CHOICE);
        if (pen.indent && expr->count > 1 && column_of(pen.out) > EXPR_WIDTH &&
            (i || expr->args[i]->count)) {
            builder_truncate(pen.out, start);
            builder_format(pen.out, "%s\n%*s", i ? "," : "", (int)pen.indent, "");
            write_within(on_one_line(pen), expr->args[i], BINDS_CHOICE);
        } else if (pen.indent && expr->count == 1 && column_of(pen.out) > EXPR_WIDTH) {
            builder_truncate(pen.out, start);
            write_within(pen, expr->args[i], BINDS_CHOICE);
        }
    }
    builder_text(pen.out, close);
}

static void write_postfix(Pen pen, Expr *expr) {
    Expr *whole = expr->args[0];
    bool is_arrow = expr->kind == EXPR_MEMBER && expr_is(whole, OPERATOR_DEREFERENCE);
    write_within(pen, is_arrow ? whole->args[0] : whole, BINDS_POSTFIX);
    if (expr->kind == EXPR_INDEX) {
        builder_char(pen.out, '[');
        write_within(pen, expr->args[1], BINDS_CHOICE);
        builder_char(pen.out, ']');
        return;
    }
    builder_text(pen.out, is_arrow ? "->" : ".");
    builder_add(pen.out, expr->text);
    for (uint32_t i = 0; expr->kind == EXPR_SWIZZLE && i < expr->numeric.lanes; i++)
        builder_char(pen.out, "xyzw"[expr->lanes[i]]);
}

static void write_node(Pen pen, Expr *expr) {
    Pen flat = on_one_line(pen);
    switch ((ExprKind)expr->kind) {
    case EXPR_WORD:
        builder_add(pen.out, expr->text);
        break;
    case EXPR_NUMBER:
        write_number(pen.out, expr);
        break;
    case EXPR_PREFIX:
        builder_text(pen.out, operators[expr->op].symbol);
        /* "--a" would be a decrement. */
        write_within(flat, expr->args[0],
                     expr_is(expr, OPERATOR_NEGATE) && starts_with_minus(expr->args[0])
                         ? BINDS_POSTFIX
                         : BINDS_PREFIX);
        break;
    case EXPR_BINARY:
        if (expr_is(expr, OPERATOR_ASSIGN))
            write_assignment(pen, expr->args[0], expr->args[1]);
        else
            write_binary(pen, expr);
        break;
    case EXPR_CHOICE:
        write_choice(pen, expr);
        break;
    case EXPR_CALL:
        builder_add(pen.out, expr->text);
        write_list(pen, expr, "(", ", ", ")");
        break;
    case EXPR_CONSTRUCT:
        numeric_write(pen.out, expr->numeric);
        write_list(pen, expr, "(", ", ", ")");
        break;
    case EXPR_MEMBER:
    case EXPR_SWIZZLE:
    case EXPR_INDEX:
        write_postfix(flat, expr);
        break;
    case EXPR_RECURRENCE:
        write_list(flat, expr, "{", ",+,", "}");
        builder_format(pen.out, "<%.*s>", STR_ARG(expr->text));
        break;
    }
}

static void write_within(Pen pen, Expr *expr, Precedence least) {
    bool needs_parentheses = precedence_of(expr) < least;
    if (needs_parentheses)
        builder_char(pen.out, '(');
    uint32_t start = (uint32_t)pen.out->length;
    write_node(needs_parentheses ? on_one_line(pen) : pen, expr);
    if (pen.spans && (expr->id || expr->result))
        array_push(pen.spans, (ExprSpan){expr, {start, (uint32_t)pen.out->length}});
    if (needs_parentheses)
        builder_char(pen.out, ')');
}

void expr_write(Builder *out, Expr *expr, ExprSpans *spans) {
    write_within((Pen){out, spans, 0}, expr, BINDS_ASSIGNMENT);
}

void expr_write_wrapped(Builder *out, Expr *expr, size_t indent) {
    write_within((Pen){out, NULL, indent}, expr, BINDS_ASSIGNMENT);
}
