/* Swizzles and vector constructors, put back together from the single lanes that compilers move. */
#include "analysis/print/expr.h"

enum { MAX_LANES = 16 };

/* The vector that a swizzle picks from, or else the expression itself with its lanes in order. */
static Expr *source_of(Expr *expr, uint8_t lanes[EXPR_SWIZZLE_LANES]) {
    for (unsigned i = 0; i < EXPR_SWIZZLE_LANES; i++)
        lanes[i] = expr->kind == EXPR_SWIZZLE ? expr->lanes[i] : (uint8_t)i;
    return expr->kind == EXPR_SWIZZLE ? expr->args[0] : expr;
}

/* Whether it lists its lanes, rather than converting a value of another type. */
static bool is_list_of_lanes(const Expr *expr) {
    if (expr->kind != EXPR_CONSTRUCT || expr->numeric.lanes < 2)
        return false;
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < expr->count; i++) {
        Numeric part = expr->args[i]->numeric;
        if (!part.lanes ||
            !numeric_equal((Numeric){part.format, expr->numeric.lanes}, expr->numeric))
            return false;
        lanes += part.lanes;
    }
    return lanes == expr->numeric.lanes || lanes == 1;
}

Expr *expr_splatted(const Expr *expr) {
    return is_list_of_lanes(expr) && expr->count == 1 && expr->args[0]->numeric.lanes == 1
               ? expr->args[0]
               : NULL;
}

/* One lane of a list of lanes. */
static Expr *lane_of(Arena *arena, const Expr *list, uint8_t lane) {
    Expr **part = list->args;
    for (; list->count > 1 && lane >= (*part)->numeric.lanes; part++)
        lane -= (*part)->numeric.lanes;
    return (*part)->numeric.lanes == 1 ? *part : expr_swizzle(arena, *part, &lane, 1);
}

/* Picking from a constructor's parts must not write one of them twice, unless it is a name. */
static bool picks_in_order(const Expr *list, const uint8_t *lanes, uint32_t count) {
    bool is_ascending = true;
    for (uint32_t i = 1; i < count; i++)
        is_ascending &= lanes[i] > lanes[i - 1];
    return is_ascending || list->size == list->count + 1;
}

Expr *expr_swizzle(Arena *arena, Expr *vector, const uint8_t *lanes, uint32_t count) {
    Numeric numeric = {vector->numeric.format, (uint8_t)count};
    if (is_list_of_lanes(vector) && !vector->has_effect && picks_in_order(vector, lanes, count)) {
        Expr *parts[EXPR_SWIZZLE_LANES] = {0};
        for (uint32_t i = 0; i < count; i++)
            parts[i] = lane_of(arena, vector, lanes[i]);
        return expr_vector(arena, numeric, parts, count);
    }
    uint8_t inner[EXPR_SWIZZLE_LANES];
    Expr *source = source_of(vector, inner);
    Expr *swizzle = expr_new(arena, EXPR_SWIZZLE, numeric, &source, 1);
    bool is_whole = count == source->numeric.lanes;
    for (uint32_t i = 0; i < count; i++) {
        swizzle->lanes[i] = inner[lanes[i]];
        is_whole &= swizzle->lanes[i] == i;
    }
    return is_whole ? source : swizzle;
}

/* "a.x, a.y" as "a.xy"; null if they pick from different vectors. */
static Expr *joined(Arena *arena, Expr *first, Expr *second) {
    uint8_t lanes[2 * EXPR_SWIZZLE_LANES];
    uint32_t count = (uint32_t)first->numeric.lanes + second->numeric.lanes;
    if (first->kind != EXPR_SWIZZLE || second->kind != EXPR_SWIZZLE || count > EXPR_SWIZZLE_LANES ||
        (first->args[0] != second->args[0] && !expr_equal(first->args[0], second->args[0])))
        return NULL;
    source_of(first, lanes);
    return expr_swizzle(arena, source_of(second, lanes + first->numeric.lanes), lanes, count);
}

Expr *expr_vector(Arena *arena, Numeric numeric, Expr *const *parts, uint32_t count) {
    if (!count || count > MAX_LANES)
        return expr_new(arena, EXPR_CONSTRUCT, numeric, parts, count);
    bool is_splat = parts[0]->numeric.lanes == 1;
    for (uint32_t i = 1; i < count; i++)
        is_splat = is_splat && (parts[i] == parts[0] || expr_equal(parts[i], parts[0]));
    Expr *kept[MAX_LANES] = {parts[0]};
    uint32_t kept_count = 1;
    for (uint32_t i = 1; i < count && !is_splat; i++) {
        Expr *both = joined(arena, kept[kept_count - 1], parts[i]);
        kept_count += !both;
        kept[kept_count - 1] = both ? both : parts[i];
    }
    if (kept_count == 1 && numeric_equal(kept[0]->numeric, numeric))
        return kept[0];
    return expr_new(arena, EXPR_CONSTRUCT, numeric, kept, kept_count);
}

Expr *expr_assign(Arena *arena, Expr *target, Expr *value) {
    uint8_t changed[EXPR_SWIZZLE_LANES], count = 0;
    Expr *parts[EXPR_SWIZZLE_LANES];
    bool can_mask = is_list_of_lanes(value) && value->count > 1 && !value->has_effect &&
                    value->numeric.lanes <= EXPR_SWIZZLE_LANES &&
                    numeric_equal(target->numeric, value->numeric);
    for (uint8_t lane = 0; can_mask && lane < value->numeric.lanes; lane++) {
        parts[count] = lane_of(arena, value, lane);
        changed[count] = lane;
        count += !expr_equal(parts[count], expr_swizzle(arena, target, &lane, 1));
    }
    if (count && count < value->numeric.lanes) {
        target = expr_swizzle(arena, target, changed, count);
        value = expr_vector(arena, target->numeric, parts, count);
    }
    return expr_binary(arena, OPERATOR_ASSIGN, target, value);
}
