/* Rewrites the nested statements into the forms that a person would have written. Each rewrite
 * keeps the meaning, and none moves a label. */
#include "analysis/print/pseudo/state.h"

enum {
    MAX_CHOICE_SIZE = 40,
    MAX_MERGED_SIZE = 56,
    MAX_STEP_SIZE = 7,
    MAX_UNFOLDED_DEPTH = 8,
    MAX_LOOKED_BACK = 16
};

static void tidy_list(Pseudocoder *coder, Statements *list);

static Statement *only(const Statements *list) {
    return list->first == list->last ? list->first : NULL;
}

static void drop(Statements *list, Statement *statement) {
    statements_cut(list, statement, statement);
}

/* The line of the statement that is kept then shows both instructions. */
static void absorb(Pseudocoder *coder, const Statement *kept, const Statement *gone) {
    if (gone->inst && gone->inst != kept->inst)
        slot_of(coder, gone->inst)->absorbed_by = kept->inst;
}

static void count_mention(void *data, Expr *word) {
    (void)data;
    word->local->mentions++;
}

/* Counts the mentions of locals, and drops the labels that no goto names. */
static void prepare(Pseudocoder *coder, Statements *list) {
    for (Statement *at = list->first, *next; at; at = next) {
        next = at->next;
        if (at->kind == STATEMENT_LABEL && !coder->labels[at->block])
            drop(list, at);
        locals_visit(at->expr, count_mention, NULL);
        prepare(coder, &at->body);
        prepare(coder, &at->other);
    }
}

typedef struct LocalSearch {
    const Local *local;
    bool is_found;
} LocalSearch;

static void note_found(void *data, Expr *word) {
    LocalSearch *search = data;
    search->is_found |= word->local == search->local;
}

static bool mentions(Expr *expr, const Local *local) {
    LocalSearch search = {local, false};
    locals_visit(expr, note_found, &search);
    return search.is_found;
}

/* Expressions */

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
static bool dissolve_previous(Pseudocoder *coder, Statements *list, Statement *at) {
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
    absorb(coder, at, at->previous);
    drop(list, at->previous);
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
static bool join_lanes(Pseudocoder *coder, Statements *list, Statement *at) {
    if (!assigns_lanes(at) || !assigns_lanes(at->previous))
        return false;
    Expr **first = at->previous->expr->args, **second = at->expr->args;
    Local *source = second[1]->args[0]->local;
    uint32_t count = (uint32_t)first[0]->numeric.lanes + second[0]->numeric.lanes;
    if (!source || source->is_parameter || mentions(first[0], source) ||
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
    absorb(coder, at, at->previous);
    drop(list, at->previous);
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
        if (mentions(place, statement_assigns(at)))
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
static bool pass_in_place(Pseudocoder *coder, Statements *list, Statement *at) {
    Statement *above = at->previous;
    if (at->kind != STATEMENT_EXPRESSION || !expr_is(at->expr, OPERATOR_ASSIGN) || !above ||
        above->kind != STATEMENT_EXPRESSION)
        return false;
    Expr *place = at->expr->args[0], *value = at->expr->args[1];
    Local *copy = value->kind == EXPR_WORD ? value->local : NULL,
          *result = statement_assigns(above);
    Expr *call = result ? above->expr->args[1] : above->expr;
    if (!is_argument_copy(copy) || call->kind != EXPR_CALL || !call->id ||
        !is_literal_place(place) || (result && (result->is_variable || mentions(place, result))))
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
    absorb(coder, above, at);
    drop(list, at);
    if (first) {
        absorb(coder, above, first);
        drop(list, first);
    }
    if (result)
        result->may_dissolve =
            result->is_made_up && !slot_of(coder, ir_definition(coder->ir, result->id))->qualifiers;
    return true;
}

/* Selections */

static void invert(Pseudocoder *coder, Statement *choice) {
    Statements body = choice->body;
    choice->body = choice->other;
    choice->other = body;
    choice->expr = expr_not(&coder->arena, choice->expr);
}

/* "if (c) t = a; else t = b;" becomes "t = c ? a : b". */
static void make_choice(Pseudocoder *coder, Statement *choice) {
    Statement *first = only(&choice->body), *second = only(&choice->other);
    Local *local = statement_assigns(first);
    if (!local || local != statement_assigns(second) || !local->is_made_up ||
        choice->expr->size + first->expr->size + second->expr->size > MAX_CHOICE_SIZE)
        return;
    Expr *value =
        expr_choice(&coder->arena, choice->expr, first->expr->args[1], second->expr->args[1]);
    choice->expr = expr_binary(&coder->arena, OPERATOR_ASSIGN, first->expr->args[0], value);
    choice->kind = STATEMENT_EXPRESSION;
    absorb(coder, choice, first);
    absorb(coder, choice, second);
    choice->body = choice->other = (Statements){0};
    local->mentions--;
    local->may_dissolve = !slot_of(coder, ir_definition(coder->ir, local->id))->qualifiers;
}

static void tidy_if(Pseudocoder *coder, Statements *list, Statement *choice) {
    bool jumps = statements_end_in_jump(&choice->body);
    bool other_jumps = statements_end_in_jump(&choice->other);
    if (!choice->body.first ||
        (other_jumps && (!jumps || (only(&choice->other) && !only(&choice->body)))))
        invert(coder, choice);
    else if (!jumps && choice->other.first && expr_is(choice->expr, OPERATOR_NOT) &&
             (!only(&choice->other) || choice->other.first->kind != STATEMENT_IF))
        invert(coder, choice);
    if (statements_end_in_jump(&choice->body))
        statements_splice(list, choice, &choice->other);
    else if (!choice->body.first && !choice->expr->has_effect)
        drop(list, choice);
    else
        make_choice(coder, choice);
}

/* Jumps to the end of a construct */

typedef struct Unfolding {
    Pseudocoder *coder;
    StatementKind kind;
    const Statement *target;
    bool applies;
} Unfolding;

/* Counts the jumps that else branches can replace or, if it applies, replaces them. */
static uint32_t unfold(Unfolding how, Statements *list, Statement *from, unsigned depth) {
    for (Statement *at = from; at && depth < MAX_UNFOLDED_DEPTH; at = at->next) {
        if (at->kind == how.kind && at->target == how.target && !at->next) {
            if (how.applies)
                drop(list, at);
            return 1;
        }
        if (at->kind != STATEMENT_IF ||
            (at->next && (at->other.first || !statements_end_in_jump(&at->body))))
            continue;
        Unfolding trial = how;
        trial.applies = false;
        uint32_t count = unfold(trial, &at->body, at->body.first, depth + 1);
        if (at->next && !count)
            continue;
        if (!how.applies)
            return count + (at->next ? unfold(how, list, at->next, depth + 1)
                                     : unfold(how, &at->other, at->other.first, depth + 1));
        Statements rest = statements_cut(list, at->next, list->last);
        statements_splice(&at->other, at->other.last, &rest);
        unfold(how, &at->body, at->body.first, depth + 1);
        count += unfold(how, &at->other, at->other.first, depth + 1);
        tidy_if(how.coder, list, at);
        return count;
    }
    return 0;
}

/* Replaces all `*count` of them, or none. */
static void unfold_all(Pseudocoder *coder, Statements *body, StatementKind kind,
                       const Statement *target, uint32_t *count) {
    Unfolding how = {coder, kind, target, false};
    if (!*count || unfold(how, body, body->first, 0) != *count)
        return;
    how.applies = true;
    unfold(how, body, body->first, 0);
    *count = 0;
}

/* Optimisers turn an early return into a break out of a switch with only a default. */
static void tidy_once(Pseudocoder *coder, Statements *list, Statement *once) {
    once->expr = NULL;
    once->body = once->body.first ? once->body.first->body : once->body;
    unfold_all(coder, &once->body, STATEMENT_BREAK, once, &once->breaks);
    Statement *last = once->body.last;
    if (last && last->kind == STATEMENT_BREAK && last->target == once) {
        drop(&once->body, last);
        once->breaks--;
    }
    if (!once->breaks) {
        statements_splice(list, once, &once->body);
        drop(list, once);
    }
}

/* Loops */

static bool is_exit_test(const Statement *at, const Statement *loop) {
    return at && at->kind == STATEMENT_IF && !at->other.first && at->body.last &&
           at->body.last->kind == STATEMENT_BREAK && at->body.last->target == loop;
}

static bool is_plain(const Statement *first, const Statement *end) {
    for (; first != end; first = first->next)
        if (first->kind != STATEMENT_EXPRESSION)
            return false;
    return true;
}

/* Makes a test the loop's condition. What it does on the way out then follows the loop. */
static bool take_condition(Pseudocoder *coder, Statements *list, Statement *loop,
                           Statements *within, Statement *test) {
    if (!is_exit_test(test, loop) ||
        (!only(&test->body) && (loop->breaks > 1 || !is_plain(test->body.first, test->body.last))))
        return false;
    drop(&test->body, test->body.last);
    statements_splice(list, loop, &test->body);
    loop->expr = expr_not(&coder->arena, test->expr);
    loop->breaks--;
    absorb(coder, test, loop);
    loop->inst = test->inst;
    drop(within, test);
    return true;
}

/* The head of a for cannot hold the step, so it runs first in every iteration but the first. */
static void move_step_to_top(Pseudocoder *coder, Statements *list, Statement *loop) {
    Local *again = naming_helper(coder, "again", 0, 0);
    NumberFormat truth = numeric_bool(1).format;
    Statements start = {0}, top = {0};
    statements_add_assignment(coder, &start, 0, again, expr_number(&coder->arena, truth, false));
    statements_splice(list, loop->previous, &start);
    statements_add(coder, &top, STATEMENT_IF, 0, statements_word(coder, again))->body = loop->other;
    statements_splice(&loop->body, NULL, &top);
    loop->other = (Statements){0};
    loop->carries_results = true;
    statements_add_assignment(coder, &loop->other, 0, again,
                              expr_number(&coder->arena, truth, true));
}

/* Brings the counter's first value down to the loop, past assignments that do not concern it. */
static void find_start(Statements *list, Statement *loop) {
    Local *counter = statement_assigns(loop->other.last);
    Statement *at = loop->previous;
    for (unsigned steps = 0; counter && statement_assigns(at) && steps < MAX_LOOKED_BACK; steps++) {
        if (statement_assigns(at) == counter &&
            (!steps || at->expr->args[1]->kind == EXPR_NUMBER)) {
            Statements start = statements_cut(list, at, at);
            statements_splice(list, loop->previous, &start);
            loop->start = at;
            return;
        }
        if (mentions(at->expr, counter) || (at->expr->has_effect && counter->is_variable))
            return;
        at = at->previous;
    }
}

/* "i = 0; while (i < n) { ...; i++; }" is a for. */
static void find_step(Statement *loop) {
    Statement *last = loop->body.last;
    Local *counter = statement_assigns(last);
    if (counter && counter == statement_assigns(loop->previous) &&
        last->expr->size <= MAX_STEP_SIZE && mentions(loop->expr, counter))
        loop->other = statements_cut(&loop->body, last, last);
}

static void tidy_loop(Pseudocoder *coder, Statements *list, Statement *loop) {
    Statements *body = &loop->body, *step = &loop->other;
    if (only(step) && take_condition(coder, list, loop, step, step->first)) {
        loop->kind = STATEMENT_REPEAT;
        return;
    }
    bool has_plain_step = is_plain(step->first, NULL);
    if (!has_plain_step)
        unfold_all(coder, body, STATEMENT_CONTINUE, loop, &loop->continues);
    if (loop->continues && !has_plain_step)
        move_step_to_top(coder, list, loop);
    bool has_condition = take_condition(coder, list, loop, body, body->first);
    if (!loop->continues && (!has_plain_step || !statements_end_in_jump(body))) {
        Local *counter =
            has_condition && !statements_end_in_jump(body) ? statement_assigns(step->last) : NULL;
        bool is_counted =
            (counter && mentions(loop->expr, counter)) ||
            (has_plain_step && only(step) && step->first->expr->size <= MAX_STEP_SIZE);
        Statement *last_moved = is_counted ? step->last->previous : step->last;
        Statements moved =
            last_moved ? statements_cut(step, step->first, last_moved) : (Statements){0};
        Statement *first_moved = moved.first;
        statements_splice(body, body->last, &moved);
        if (first_moved)
            dissolve_previous(coder, body, first_moved);
        if (!has_condition && !step->first && take_condition(coder, list, loop, body, body->last))
            loop->kind = STATEMENT_REPEAT;
    }
    if (has_condition && !step->first && !loop->continues)
        find_step(loop);
    find_start(list, loop);
}

static void tidy_list(Pseudocoder *coder, Statements *list) {
    for (Statement *at = list->first, *next; at; at = next) {
        /* What a rewrite puts behind the statement has been tidied already. */
        next = at->next;
        tidy_list(coder, &at->body);
        tidy_list(coder, &at->other);
        if (pass_in_place(coder, list, at))
            continue;
        join_lanes(coder, list, at);
        while (dissolve_previous(coder, list, at)) {
        }
        if (at->kind == STATEMENT_IF)
            tidy_if(coder, list, at);
        else if (at->kind == STATEMENT_ONCE)
            tidy_once(coder, list, at);
        else if (at->kind == STATEMENT_LOOP)
            tidy_loop(coder, list, at);
    }
}

void tidy_function(Pseudocoder *coder, Statements *body) {
    prepare(coder, body);
    tidy_list(coder, body);
    Statement *last = body->last;
    if (last && ir_inst(coder->ir, last->inst)->opcode == SpvOpReturn &&
        last->kind == STATEMENT_END && (!last->previous || last->previous->kind != STATEMENT_LABEL))
        drop(body, last);
}
