/* Rewrites the nested statements into the forms that a person would have written. Each rewrite
 * keeps the meaning, and none moves a label. */
#include "analysis/print/pseudo/state.h"

enum {
    MAX_CHOICE_SIZE = 40,

    MAX_STEP_SIZE = 7,
    MAX_UNFOLDED_DEPTH = 8,
    MAX_LOOKED_BACK = 16
};

static void tidy_list(Pseudocoder *coder, Statements *list);

static Statement *only(const Statements *list) {
    return list->first == list->last ? list->first : NULL;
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
            statements_drop(list, at);
        locals_visit(at->expr, count_mention, NULL);
        prepare(coder, &at->body);
        prepare(coder, &at->other);
    }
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
    statements_absorb(coder, choice, first);
    statements_absorb(coder, choice, second);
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
        statements_drop(list, choice);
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
                statements_drop(list, at);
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
        statements_drop(&once->body, last);
        once->breaks--;
    }
    if (!once->breaks) {
        statements_splice(list, once, &once->body);
        statements_drop(list, once);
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
    statements_drop(&test->body, test->body.last);
    statements_splice(list, loop, &test->body);
    loop->expr = expr_not(&coder->arena, test->expr);
    loop->breaks--;
    statements_absorb(coder, test, loop);
    loop->inst = test->inst;
    statements_drop(within, test);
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
        if (locals_mention(at->expr, counter) || (at->expr->has_effect && counter->is_variable))
            return;
        at = at->previous;
    }
}

/* "i = 0; while (i < n) { ...; i++; }" is a for. */
static void find_step(Statement *loop) {
    Statement *last = loop->body.last;
    Local *counter = statement_assigns(last);
    if (counter && counter == statement_assigns(loop->previous) &&
        last->expr->size <= MAX_STEP_SIZE && locals_mention(loop->expr, counter))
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
            (counter && locals_mention(loop->expr, counter)) ||
            (has_plain_step && only(step) && step->first->expr->size <= MAX_STEP_SIZE);
        Statement *last_moved = is_counted ? step->last->previous : step->last;
        Statements moved =
            last_moved ? statements_cut(step, step->first, last_moved) : (Statements){0};
        Statement *first_moved = moved.first;
        statements_splice(body, body->last, &moved);
        if (first_moved)
            merge_previous(coder, body, first_moved);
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
        if (merge_argument(coder, list, at))
            continue;
        merge_lanes(coder, list, at);
        while (merge_previous(coder, list, at)) {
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
        statements_drop(body, last);
}
