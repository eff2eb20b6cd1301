/* Merges a statement with the one before it, where a compiler split what the source had as one. */
#include "analysis/print/pseudo/state.h"

enum { MAX_MERGED_SIZE = 56, MAX_LOOKED_BACK = 16 };

/* The tree with `value` for the local, if that is evaluated whenever the tree is; else null. */
static Expr *substituted(Arena *arena, Expr *expr, const Local *local, Expr *value) {
    if (expr->kind == EXPR_WORD)
        return expr->local == local ? value : NULL;
    bool is_lazy =
        expr->kind == EXPR_CHOICE || expr_is(expr, OPERATOR_AND) || expr_is(expr, OPERATOR_OR);
    if (expr_is(expr, OPERATOR_ADDRESS))
        return NULL;
    for (uint32_t i = expr_is(expr, OPERATOR_ASSIGN); i < (is_lazy ? 1 : expr->count); i++) {
        Expr *arg = substituted(arena, expr->args[i], local, value);
        if (!arg)
            continue;
        if (expr_is(expr, OPERATOR_NOT))
            return expr_not(arena, arg);
        Expr *copy = arena_copy(arena, expr, 1, sizeof *expr);
        copy->args =
            (Expr **)arena_copy(arena, (const void *)expr->args, expr->count, sizeof(Expr *));
        copy->args[i] = arg;
        copy->size += value->size;
        copy->has_effect |= value->has_effect;
        return copy;
    }
    return NULL;
}

/* "t = a && b; if (t)" becomes "if (a && b)". */
bool merge_previous(Pseudocoder *coder, Statements *list, Statement *at) {
    Local *local = statement_assigns(at->previous);
    bool runs_once = at->kind != STATEMENT_LOOP && at->kind != STATEMENT_REPEAT;
    if (!local || !local->may_dissolve || local->mentions != 2 || !at->expr || !runs_once)
        return false;
    Expr *value = at->previous->expr->args[1];
    Expr *whole = statement_assigns(at) ? at->expr->args[1] : at->expr;
    whole = expr_is(whole, OPERATOR_NOT) ? whole->args[0] : whole;
    /* An effect on either side could be seen by the other, unless the local is all there is. */
    if (whole->kind != EXPR_WORD && (value->has_effect || at->expr->has_effect ||
                                     value->size + at->expr->size > MAX_MERGED_SIZE))
        return false;
    Expr *merged = substituted(&coder->arena, at->expr, local, value);
    if (!merged)
        return false;
    at->expr = merged;
    statements_absorb(coder, at, at->previous);
    statements_drop(list, at->previous);
    return true;
}

static bool assigns_lanes(const Statement *at) {
    return at && at->kind == STATEMENT_EXPRESSION && expr_is(at->expr, OPERATOR_ASSIGN) &&
           at->expr->args[0]->kind == EXPR_SWIZZLE && at->expr->args[1]->kind == EXPR_SWIZZLE &&
           at->expr->args[1]->args[0]->kind == EXPR_WORD;
}

/* Whether assigning to its lanes cannot change which vector it is. */
static bool is_fixed_place(const Expr *place) {
    for (; place->kind == EXPR_MEMBER || place->kind == EXPR_INDEX; place = place->args[0])
        if (place->kind == EXPR_INDEX && place->args[1]->count)
            return false;
    return place->kind == EXPR_WORD;
}

/* "a.x = t.x; a.y = t.y" becomes "a.xy = t.xy". */
bool merge_lanes(Pseudocoder *coder, Statements *list, Statement *at) {
    if (!assigns_lanes(at) || !assigns_lanes(at->previous))
        return false;
    Expr **first = at->previous->expr->args, **second = at->expr->args;
    Local *source = second[1]->args[0]->local;
    uint32_t count = (uint32_t)first[0]->numeric.lanes + second[0]->numeric.lanes;
    if (!source || source->is_parameter || locals_mention(first[0], source) ||
        count > EXPR_SWIZZLE_LANES || first[1]->args[0]->local != source ||
        !expr_equal(first[0]->args[0], second[0]->args[0]) || !is_fixed_place(first[0]->args[0]) ||
        second[0]->numeric.lanes != 1 || first[1]->numeric.lanes != count - 1 ||
        second[1]->numeric.lanes != 1 || memchr(first[0]->lanes, second[0]->lanes[0], count - 1))
        return false;
    Expr *sides[2];
    for (unsigned side = 0; side < 2; side++) {
        uint8_t lanes[EXPR_SWIZZLE_LANES];
        memcpy(lanes, first[side]->lanes, sizeof lanes);
        lanes[count - 1] = second[side]->lanes[0];
        sides[side] = expr_swizzle(&coder->arena, first[side]->args[0], lanes, count);
    }
    at->expr = expr_binary(&coder->arena, OPERATOR_ASSIGN, sides[0], sides[1]);
    source->mentions--;
    source->may_dissolve = source->is_made_up && !source->is_variable &&
                           !slot_of(coder, ir_definition(coder->ir, source->id))->qualifiers;
    statements_absorb(coder, at, at->previous);
    statements_drop(list, at->previous);
    return true;
}

/* Calls */

static bool is_argument_copy(const Local *local) {
    return local && local->is_variable && !local->is_parameter && local->mentions <= 3 &&
           (local->is_made_up || str_equal(local->stem, STR("param")));
}

static bool is_literal_place(const Expr *place) {
    for (; place->kind == EXPR_MEMBER || place->kind == EXPR_SWIZZLE || place->kind == EXPR_INDEX;
         place = place->args[0])
        if (place->kind == EXPR_INDEX && place->args[1]->kind != EXPR_NUMBER)
            return false;
    return place->kind == EXPR_WORD;
}

/* The statement "copy = place" above the call, past the copies of its other arguments; else null.
 */
static Statement *copy_in(const Statement *call, const Local *copy, Expr *place) {
    Statement *at = call->previous;
    for (unsigned steps = 0; is_argument_copy(statement_assigns(at)) && !at->expr->has_effect &&
                             steps < MAX_LOOKED_BACK;
         steps++) {
        if (statement_assigns(at) == copy)
            return expr_equal(at->expr->args[1], place) ? at : NULL;
        if (locals_mention(place, statement_assigns(at)))
            break;
        at = at->previous;
    }
    return NULL;
}

static bool is_passed_by_reference(Pseudocoder *coder, InstRef call, const Local *copy) {
    for (uint32_t i = 1; i < ir_arg_count(coder->ir, call); i++)
        if (ir_arg_id(coder->ir, call, i) == copy->id)
            return !callees_takes_value(coder, call, i);
    return false;
}

/* "param = x; f(param); x = param;" is what GLSL means by "f(x)". True if `at` is gone. */
bool merge_argument(Pseudocoder *coder, Statements *list, Statement *at) {
    Statement *above = at->previous;
    if (at->kind != STATEMENT_EXPRESSION || !expr_is(at->expr, OPERATOR_ASSIGN) || !above ||
        above->kind != STATEMENT_EXPRESSION)
        return false;
    Expr *place = at->expr->args[0], *value = at->expr->args[1];
    Local *copy = value->kind == EXPR_WORD ? value->local : NULL,
          *result = statement_assigns(above);
    Expr *call = result ? above->expr->args[1] : above->expr;
    if (!is_argument_copy(copy) || call->kind != EXPR_CALL || !call->id ||
        !is_literal_place(place) ||
        (result && (result->is_variable || locals_mention(place, result))))
        return false;
    Expr **argument = NULL;
    for (uint32_t i = 0; i < call->count; i++) {
        if (call->args[i]->has_effect)
            return false;
        argument = expr_equal(call->args[i], value) ? &call->args[i] : argument;
    }
    Statement *first = copy->mentions == 3 ? copy_in(above, copy, place) : NULL;
    if (!argument || !is_passed_by_reference(coder, above->inst, copy) ||
        (copy->mentions == 3 && !first))
        return false;
    *argument = place;
    statements_absorb(coder, above, at);
    statements_drop(list, at);
    if (first) {
        statements_absorb(coder, above, first);
        statements_drop(list, first);
    }
    if (result)
        result->may_dissolve =
            result->is_made_up && !slot_of(coder, ir_definition(coder->ir, result->id))->qualifiers;
    return true;
}
